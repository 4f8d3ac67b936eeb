import type { Flood, Job, Leg } from '../algorithms/algorithm.ts';
import type { GoalSet } from '../algorithms/goal-set.ts';
import { keyOf } from '../geometry/disc/passage-graph.ts';
import { STATE } from '../grid/state.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { SetUp } from '../search/set-up.ts';
import { goalEntries, goalsInReach } from './goals.ts';
import type { Query } from './query.ts';
import type { Engine, PlannerState } from './state.ts';

/** Each flood may hold memory for the whole map, so only this many are kept beside the main one. */
const MOST_FLOODS = 7;

/**
 * What a field has found since it last started afresh. One flood from the goals themselves serves most starts. A
 * start that is cut off from them makes for the nearest points of its own region instead, and each such set of
 * points has a flood too. Floods carry on across edits, so their paths must then be reviewed.
 */
export class Floods {
  /** The latest version at which the grid is known to be the same as when the floods began. */
  version: number;
  /** Whether the floods have been used on a grid that differs from the one they began on. */
  isStale = false;
  private readonly state: PlannerState;
  private readonly query: Query;
  private readonly context: SearchContext;
  private readonly engine: Engine;
  /** The unit in which the floods' costs are measured. */
  private readonly costUnit: number;
  /** The version of the `sight` grid for which the goals were placed. */
  private readonly sightVersion: number | undefined;
  /** The grid's list of links when the floods began. It is only compared by identity. */
  private readonly links: unknown;
  /** Shared by all callers, so that what one budget left half done is taken up by the next. */
  private readonly setUp: SetUp;
  private main: { goals: GoalSet; flood: Flood<Leg[]> } | undefined;
  private readonly mainEntries = new Set<string>();
  private readonly others = new Map<string, Flood<Leg[]>>();

  /** The map must be up to date. */
  constructor(state: PlannerState, query: Query, context: SearchContext, engine: Engine) {
    this.state = state;
    this.query = query;
    this.context = context;
    this.engine = engine;
    this.version = state.map.version;
    this.costUnit = state.map.costUnit;
    this.sightVersion = query.sight?.[STATE].cells.log.version;
    this.links = state.map.cells.links;
    this.setUp = new SetUp(context);
  }

  /** Can the floods still be used on the map as it is now? */
  suit(engine: Engine): boolean {
    const { state, query } = this;
    return (
      engine === this.engine &&
      state.map.costUnit === this.costUnit &&
      query.sight?.[STATE].cells.log.version === this.sightVersion
    );
  }

  /** Call this before the floods are used. Edits that have been undone by then do not make them stale. */
  noteEdits(): void {
    const { cells, version } = this.state.map;
    if (this.isStale || version === this.version) return;
    const changes = new Map<number, number>();
    const hasSameWays = cells.links === this.links && cells.lanesVersion <= this.version;
    if (hasSameWays && cells.listChanges(this.version, changes) && changes.size === 0) this.version = version;
    else this.isStale = true;
  }

  *mainFlood(): Task<Flood<Leg[]>> {
    const { state, context } = this;
    const { map } = state;
    while (!this.main) {
      this.main = this.setUp.attempt((setUp) => {
        const goals = goalsInReach(map, this.query, goalEntries(map, this.query, setUp), setUp);
        const links = state.links(context.meter);
        const index = state.index(context.meter);
        return { goals, flood: this.engine.router.flood({ goals, context, links, index }) };
      });
      if (!this.main) yield;
    }
    return this.main.flood;
  }

  *floodFor(job: Job, partial: boolean): Task<Flood<Leg[]>> {
    const { goals } = job;
    const { others, mainEntries } = this;
    // The main flood lacks the goals that lie in a disc's pockets.
    if (!partial && !goals.entries.some(({ isLone }) => isLone)) {
      const main = yield* this.mainFlood();
      if (this.query.within === 0) return main;
      if (mainEntries.size === 0) for (const entry of this.main?.goals.entries ?? []) mainEntries.add(keyOf(entry));
      // After edits, the circles round the goals have other entries.
      // A path to an old entry will do, since it is reviewed and mended afterwards.
      if (this.isStale || goals.entries.every((entry) => mainEntries.has(keyOf(entry)))) return main;
    }
    const key = goals.entries.map(({ endpoint }) => keyOf(endpoint)).join();
    const flood = others.get(key) ?? this.engine.router.flood(job);
    others.set(key, flood);
    if (others.size > MOST_FLOODS) others.delete([...others.keys()][0]);
    return flood;
  }
}
