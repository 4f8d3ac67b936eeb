import { towardsCentre } from '../../geometry/circle.ts';
import { locate } from '../../geometry/floor.ts';
import { sees } from '../../geometry/sight.ts';
import type { World } from '../../geometry/world.ts';
import { bestFirst, EXHAUSTED, type Work } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Spare } from '../../search/spare.ts';
import { Aim } from '../aim.ts';
import {
  type Abilities,
  type Flood,
  type Goals,
  type Index,
  NO_INDEX,
  type PathAlgorithm,
  type Place,
  type Solver,
  type Trail,
} from '../algorithm.ts';
import { buildCostLandmarks, CostLandmarks } from './cost-landmarks.ts';
import { addEndpoint, addGoals, areLinked } from './endpoints.ts';
import { LatticeFlood } from './flood.ts';
import { GOAL, LatticeScratch, LatticeSearch, type LatticeSettings } from './search.ts';

/** Makes an algorithm out of a strategy. Endpoints, budgets, tracing and fields come with it. */
export function latticeAlgorithm(
  name: string,
  options: object,
  abilities: Abilities,
  settings: LatticeSettings,
): PathAlgorithm {
  return { name, options: { ...options }, abilities, solver: (world) => new LatticeSolver(world, settings) };
}

export class LatticeSolver implements Solver {
  private readonly world: World;
  private readonly settings: LatticeSettings;
  private readonly spare: Spare<LatticeScratch>;
  private landmarks: CostLandmarks | undefined;

  constructor(world: World, settings: LatticeSettings) {
    this.world = world;
    this.settings = settings;
    this.spare = new Spare(() => new LatticeScratch(world.lattice.size));
  }

  *solve(start: Place, goals: Goals, work: Work): Task<Trail | undefined> {
    const search = new LatticeSearch(this.world, this.settings, this.spare.take(), work);
    const { frontier, scratch, lattice } = search;
    const strategy = this.settings.strategy(search);
    try {
      const ends = yield* addGoals(search, withStraightIn(search, start, goals));
      const root = addEndpoint(search, start);
      for (const end of ends) {
        search.flag(end, GOAL);
        if (end >= lattice.size && root >= lattice.size && areLinked(search, start, search.point(end)))
          search.link(root, end);
      }
      if (this.landmarks?.version !== this.world.version) this.landmarks = undefined;
      search.aimAt(new Aim(goals), work.watch ? undefined : this.landmarks?.guide(search, ends));
      frontier.open(root, root, 0, 0);

      const visit = (node: number): boolean => {
        if (work.watch) {
          const at = search.point(node);
          const h = search.estimate(node, at.x, at.y);
          work.watch({ type: 'expand', at, parent: search.point(frontier.parent[node]), g: frontier.g[node], h });
        }
        if (strategy.verify && !strategy.verify(node)) return false;
        if (scratch.flags[node] & GOAL) return true;
        strategy.expand(node);
        return false;
      };
      const end = yield* bestFirst(frontier, visit, work);
      if (end === EXHAUSTED) return undefined;
      const chain = frontier.chain(end).map((node) => search.point(node));
      return { points: strategy.polish ? yield* strategy.polish(chain) : chain, place: search.places.get(end) };
    } finally {
      strategy.release?.();
      search.clearFlags();
      this.spare.giveBack(scratch);
    }
  }

  flood(goals: Goals, limit: number, work: Work): Flood {
    const scratch = new LatticeScratch(this.world.lattice.size);
    return new LatticeFlood(new LatticeSearch(this.world, this.settings, scratch, work), goals, limit);
  }

  buildIndex(maxBytes: number, onProgress: (fraction: number) => void): Index {
    // On even ground a guide would make paths longer, which preparing must not.
    return this.world.terrain ? buildCostLandmarks(this.world, maxBytes, onProgress) : NO_INDEX;
  }

  useIndex(index: Index): boolean {
    this.landmarks = CostLandmarks.from(this.world, index);
    return index.kind === 'none' || this.landmarks !== undefined;
  }
}

/** Adds the point at which the start would enter each circle head on, so that open ground is crossed in one line. */
function withStraightIn({ floor, world }: LatticeSearch, start: Place, goals: Goals): Goals {
  if (world.rule === 'centers') return goals;
  const entries = goals.centres.flatMap((centre) => {
    const { x, y } = towardsCentre(start, centre, goals.radius);
    const spot = locate(floor, x, y);
    return spot && sees(floor, start.x, start.y, x, y) ? [{ ...spot, tail: 0 }] : [];
  });
  return entries.length > 0 ? { ...goals, places: [...goals.places, ...entries] } : goals;
}
