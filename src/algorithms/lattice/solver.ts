import { towardsCentre } from '../../geometry/circle.ts';
import { locate } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { AgentMap } from '../../geometry/agent-map.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import { Aim } from '../goal-set.ts';
import {
  type Abilities,
  type Flood,
  type GoalSet,
  type IndexData,
  NO_INDEX,
  type PathAlgorithm,
  type Entry,
  type Solver,
  type Solution,
} from '../algorithm.ts';
import { buildLatticeLandmarks, LatticeLandmarks } from './landmarks.ts';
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
  return { name, options: { ...options }, abilities, solver: (map) => new LatticeSolver(map, settings) };
}

export class LatticeSolver implements Solver {
  private readonly map: AgentMap;
  private readonly settings: LatticeSettings;
  private readonly pool: ScratchPool<LatticeScratch>;
  private landmarks: LatticeLandmarks | undefined;

  constructor(map: AgentMap, settings: LatticeSettings) {
    this.map = map;
    this.settings = settings;
    this.pool = new ScratchPool(() => new LatticeScratch(map.lattice.size));
  }

  *solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined> {
    const search = new LatticeSearch(this.map, this.settings, this.pool.take(), context);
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
      if (this.landmarks?.version !== this.map.version) this.landmarks = undefined;
      search.aimAt(new Aim(goals), context.watch ? undefined : this.landmarks?.guide(search, ends));
      frontier.open(root, root, 0, 0);

      const visit = (node: number): boolean => {
        if (context.watch) {
          const at = search.point(node);
          const h = search.estimate(node, at.x, at.y);
          context.watch({ type: 'expand', at, parent: search.point(frontier.parent[node]), g: frontier.g[node], h });
        }
        if (strategy.settle && !strategy.settle(node)) return false;
        if (scratch.flags[node] & GOAL) return true;
        strategy.expand(node);
        return false;
      };
      const end = yield* bestFirst(frontier, visit, context);
      if (end === EXHAUSTED) return undefined;
      const chain = frontier.chain(end).map((node) => search.point(node));
      return { points: strategy.polish ? yield* strategy.polish(chain) : chain, entry: search.entries.get(end) };
    } finally {
      strategy.release?.();
      search.clearFlags();
      this.pool.giveBack(scratch);
    }
  }

  flood(goals: GoalSet, limit: number, context: SearchContext): Flood {
    const scratch = new LatticeScratch(this.map.lattice.size);
    return new LatticeFlood(new LatticeSearch(this.map, this.settings, scratch, context), goals, limit);
  }

  buildIndex(maxBytes: number, onProgress: (fraction: number) => void): IndexData {
    // On even ground a guide would make paths longer, which preparing must not.
    return this.map.terrain ? buildLatticeLandmarks(this.map, maxBytes, onProgress) : NO_INDEX;
  }

  useIndex(index: IndexData): boolean {
    this.landmarks = LatticeLandmarks.from(this.map, index);
    return index.kind === 'none' || this.landmarks !== undefined;
  }
}

/** Adds the point at which the start would enter each circle head on, so that open ground is crossed in one line. */
function withStraightIn({ space, map }: LatticeSearch, start: Entry, goals: GoalSet): GoalSet {
  if (map.rule === 'centers') return goals;
  const entries = goals.centres.flatMap((centre) => {
    const { x, y } = towardsCentre(start, centre, goals.radius);
    const located = locate(space, x, y);
    return located && sees(space, start.x, start.y, x, y) ? [{ ...located, linkCost: 0 }] : [];
  });
  return entries.length > 0 ? { ...goals, entries: [...goals.entries, ...entries] } : goals;
}
