// The default planner's router for costs: a rough path over portals, whose legs are then polished.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { roundCorners } from '../../geometry/disc/round-corners.ts';
import type { Entry } from '../../geometry/free-space.ts';
import { lengthOf } from '../../geometry/polyline.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import type { Point } from '../../grid/point.ts';
import { afreshEachSlice, type Task } from '../../search/budget.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import type { Flood, Job, Leg, PathAlgorithm, Router, Solution } from '../algorithm.ts';
import { ANY_QUERY, COSTS, supporting } from '../algorithm.ts';
import { FloodBound } from '../flood/bound.ts';
import { CellFlow } from '../flood/flow.ts';
import type { GoalSet } from '../goal-set.ts';
import type { RoughLeg } from '../graph/search.ts';
import { byLegs } from '../links/by-legs.ts';
import { NO_LINKS } from '../links/links.ts';
import { walk } from '../on-foot.ts';
import { aimedAtMiddle } from '../open-circle.ts';
import { CORNER_INDEXING } from '../visibility-graph/indexes/index.ts';
import { cornerRouterOf } from '../visibility-graph/router.ts';
import { EarnedLandmarks } from './earned-landmarks.ts';
import { type PortalGraph, portalGraphOf } from './graph.ts';
import { PORTAL_INDEXING, PortalIndex } from './landmarks.ts';
import { isCheapest, usualGround } from './nearly-even.ts';
import { insetPath } from './refinement/inset.ts';
import { refine } from './refinement/refine.ts';
import { PortalSearch } from './search.ts';

/** Landmarks guide a search with at most this many goals. They need the ways to every goal before the search begins. */
const MOST_GUIDED_GOALS = 16;
/**
 * In cells: on a shorter walk, the detours to portals are so large a share that a rough path cannot choose among links.
 */
const SHORT_WALK = 48;

/** A flood guides only a trip of at least this many cells. */
const LEAST_FLOODED_TRIP = 48;

export const PORTAL_GRAPH: PathAlgorithm = {
  name: 'portal-graph',
  options: {},
  supports: supporting(...ANY_QUERY, ...COSTS, 'lanes', 'prepare'),
  paths: 'any-angle',
  indexing: {
    build: (map, ...rest) => (usualGround(map) ? CORNER_INDEXING : PORTAL_INDEXING).build(map, ...rest),
    load: (map, data) => (usualGround(map) ? CORNER_INDEXING : PORTAL_INDEXING).load(map, data),
  },
  solver: (map) => map.shared(makeRouter),
};

const makeRouter = (map: AgentMap): Router => new PortalRouter(map);

class PortalRouter implements Router {
  private readonly map: AgentMap;
  private readonly graph: PortalGraph;
  private readonly landmarks: EarnedLandmarks;
  private readonly corners: Router;
  private readonly searches = new ScratchPool(() => new PortalSearch());

  constructor(map: AgentMap) {
    this.map = map;
    this.graph = portalGraphOf(map);
    this.landmarks = new EarnedLandmarks(this.graph);
    this.corners = cornerRouterOf(map);
  }

  *route(given: Job): Task<Leg[] | undefined> {
    const { map } = this;
    const job = aimedAtMiddle(map, given);
    const { terrain } = map;
    const ground = usualGround(map);
    const legs = ground && (yield* this.corners.route({ ...job, ground }));
    if (!terrain || (ground && !legs)) return legs || undefined;
    if (legs && isCheapest(map, legs, job.goals, ground, job.links.hops.length > 0))
      return legs.map(({ points, hop }) => ({ points: insetPath(map, terrain, points), hop }));
    return yield* this.polished(terrain, job, this.search(terrain, job));
  }

  /**
   * A field has two floods, and each grows only if it is read.
   * Routes come from a flood over the portals, which are few. The flow must know every cell, so it floods the cells.
   */
  flood(job: Omit<Job, 'start'>): Flood<Leg[]> {
    const { terrain } = this.map;
    if (!terrain) return this.corners.flood(job);
    const search = new PortalSearch().begin(this.graph, terrain, job.context).flood(job);
    const flow = new CellFlow(this.map, job);
    return {
      complete: () => afreshEachSlice(() => flow.flood.growPast(Infinity) && search.floodTo(Infinity) > 0),
      flow,
      solveFrom: (start) => this.polished(terrain, { ...job, start }, search.solveFrom(start)),
    };
  }

  /**
   * Polishes each leg of the rough route that `search` finds.
   * The portal graph lacks a disc's pockets, and misjudges short walks. In those cases, `byLegs` chooses the links by
   * the costs of polished walks instead.
   */
  private *polished(terrain: Terrain, job: Job, search: Task<RoughLeg[] | undefined>): Task<Leg[] | undefined> {
    const { start, goals, context, links } = job;
    const rough = start.isLone || links.pockets.length > 0 ? undefined : yield* search;
    const walked = rough?.reduce((sum, { points }) => sum + lengthOf(points), 0) ?? 0;
    if (links.pockets.length > 0 || (links.hops.length > 0 && walked < SHORT_WALK))
      return yield* byLegs(this.map, job, this, (leg) => this.walk(terrain, leg));
    const legs: Leg[] = [];
    for (const leg of rough ?? [undefined]) {
      const part = { start: leg?.start ?? start, goals: leg?.hop?.from.place ?? goals, context, links };
      const points = yield* this.walk(terrain, part, [leg]);
      if (!points) return undefined;
      legs.push({ points, hop: leg?.hop });
    }
    return legs;
  }

  /** Polishes the rough path in `found`. Without `found`, it first searches for one. */
  private walk(terrain: Terrain, job: Job, found?: (RoughLeg | undefined)[]): Task<Point[] | undefined> {
    const { map } = this;
    const solve = (start: Entry, goals: GoalSet): Task<Solution | undefined> =>
      this.solve(terrain, { ...job, start, goals }, found);
    return walk(map, job, solve, (points) => roundCorners(map, points, job.goals));
  }

  private *solve(terrain: Terrain, job: Job, found?: (RoughLeg | undefined)[]): Task<Solution | undefined> {
    const rough = found ?? (yield* this.search(terrain, job));
    return yield* refine(this.map, terrain, rough?.[0], [job.start, job.goals, job.context]);
  }

  private *search(terrain: Terrain, job: Job): Task<RoughLeg[] | undefined> {
    const { start, goals, index, links, context } = job;
    const size = goals.range > 0 ? goals.centres.length * (1 + goals.range / 4) : goals.entries.length;
    const mayGuide = size <= MOST_GUIDED_GOALS;
    const isOnFoot = links.hops.length === 0;
    // A trace, and the slices of a budget in expansions, must not depend on what was asked before.
    const mayEarn = mayGuide && !context.watch && !context.meter.countsExpansions;
    const guide =
      (mayGuide && isOnFoot && index instanceof PortalIndex ? index.makeGuide() : undefined) ??
      (mayEarn ? this.landmarks.makeGuide() : undefined);
    const search = this.searches.take().begin(this.graph, terrain, context);
    const { expansions } = context;
    try {
      const mayFlood = mayEarn && isOnFoot && !guide;
      const flood = mayFlood && this.isWorthFlooding(job) ? new FloodBound(this.map, start, goals, context) : undefined;
      const legs = yield* search.search(job, guide, flood);
      // A walk between two links is searched with `NO_LINKS`.
      // Landmarks that were built without the links would overestimate.
      const hasEarned = mayEarn && !guide && links !== NO_LINKS;
      if (hasEarned && search.frontier.size > 0)
        this.landmarks.earn(context.expansions - expansions, search.frontier.best, links, context.meter);
      return legs;
    } finally {
      search.end();
      this.searches.giveBack(search);
    }
  }

  /**
   * Should a flood over cells guide this search?
   * A flood passes over a block many times faster than the block's table is made, and its bound spares most tables.
   * But tables are kept for later searches, and a flood is not. So it pays only where no table has been made yet.
   * This flood cannot pause, so a search with a budget never uses it.
   */
  private isWorthFlooding({ start, goals, context }: Job): boolean {
    const { blocks, tables } = this.graph;
    const reach = goals.lowerBound(start.x, start.y);
    if (context.meter.isLimited || reach < LEAST_FLOODED_TRIP) return false;
    const [goal] = goals.entries;
    const x = (start.x + goal.x) / 2;
    const y = (start.y + goal.y) / 2;
    const between = blocks.overlapping(x - reach / 2, y - reach / 2, x + reach / 2, y + reach / 2);
    return between.every((block) => !tables[block]);
  }
}
