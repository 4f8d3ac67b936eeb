// What the planner asks of an algorithm. Points are in the free space, and costs are lengths on the cheapest ground.
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Entry } from '../geometry/free-space.ts';
import type { Changes } from '../grid/changes.ts';
import type { Box, Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import type { GoalSet } from './goal-set.ts';
import type { Hop, Links } from './links/links.ts';

/**
 * A way of planning, made by a factory such as `thetaStar()` or by `defineAlgorithm`.
 * One value can serve any number of planners.
 */
export interface PathAlgorithm {
  readonly name: string;
  /** What it works with. A planner throws if it is asked for anything else. */
  readonly supports: Supports;
  /** Under the rule `'centers'`, the most free cells that it takes, if it has such a limit. */
  readonly mostCenters?: number;
  /** @internal The factory's options, from which a saved planner makes the algorithm again. */
  readonly options: object;
  /** @internal What its paths are: the shortest, near that at any angle, or along the grid's steps. */
  readonly paths: 'shortest' | 'any-angle' | 'grid';
  /** @internal A plug-in's code is not ours, so its answers are checked. */
  readonly checkRoute?: (map: AgentMap, route: { path: Point[]; algorithm: string }, mustFind: boolean) => void;
  /** @internal A plug-in's own definition, with some of its options changed. */
  readonly withOptions?: (options: object) => PathAlgorithm;
  /** @internal */
  readonly indexing?: Indexing;
  /** @internal */
  solver(map: AgentMap): Solver | Router;
}

/** One flag for each feature. Every algorithm works under the rules `'touch'` and `'squeeze'`. */
export interface Supports {
  /** The rule `'centers'`. */
  readonly centers: boolean;
  readonly radius: boolean;
  /** Cells of different costs. */
  readonly costs: boolean;
  /** Zones with a `direction`. */
  readonly lanes: boolean;
  readonly margin: boolean;
  readonly severalGoals: boolean;
  readonly nearest: boolean;
  readonly within: boolean;
  readonly escape: boolean;
  readonly field: boolean;
  readonly prepare: boolean;
  /** `savePlanner`, and with it `PlannerPool`. */
  readonly save: boolean;
}

/** Each feature as an error message calls it. */
export const FEATURES: Record<keyof Supports, string> = {
  centers: `the rule 'centers'`,
  radius: 'a radius',
  costs: 'cells of different costs',
  lanes: 'lanes',
  margin: 'a margin',
  severalGoals: 'several goals',
  nearest: 'the option nearest',
  within: 'the option within',
  escape: 'the option escape',
  field: 'field()',
  prepare: 'prepare()',
  save: 'saved planners or pools, which carry no code',
};

/** The features of an algorithm that can plan in any free space and to any `GoalSet`. */
export const ANY_QUERY = ['radius', 'severalGoals', 'nearest', 'within', 'escape', 'field'] as const;
export const COSTS = ['costs', 'margin'] as const;

export function supporting(...features: (keyof Supports)[]): Supports {
  const flags = Object.keys(FEATURES).map((name) => [
    name,
    name === 'save' || features.includes(name as keyof Supports),
  ]);
  return Object.freeze(Object.fromEntries(flags) as Supports);
}

/** A path from the start. `goal` is the entry that it ends at, unless it ends at a vertex that is in range. */
export interface Solution {
  points: Point[];
  goal: Entry | undefined;
}

/** One of the papers' algorithms, at work on one map. It plans between entries, for a point, and takes no links. */
export interface Solver {
  solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined>;
  flood?(goals: GoalSet, context: SearchContext): Flood<Solution>;
}

/** A stretch on foot, from endpoint to endpoint, and the link that is taken at its end. */
export interface Leg {
  readonly points: Point[];
  readonly hop?: Hop | undefined;
}

/** What the planner works with: it plans whole trips, with their links, for the agent's true shape. */
export interface Router {
  route(job: Job): Task<Leg[] | undefined>;
  flood(job: Omit<Job, 'start'>): Flood<Leg[]>;
  /** Can an index answer this job with no search? If so, `route` is quicker than any flood. */
  needsNoSearch?(job: Job): boolean;
}

/** What a router is asked. Planners share routers, so each job brings its planner's own links and index. */
export interface Job {
  readonly start: Entry;
  readonly goals: GoalSet;
  readonly context: SearchContext;
  readonly links: Links;
  readonly index?: Index | undefined;
  /** What a unit of length costs, if the router is to take the ground for even. Links are priced against it. */
  readonly ground?: number;
}

/** A search outward from the goals, up to their limit. */
export interface Flood<T> {
  /** Grows the flood as far as it goes. The caller may stop before the task has ended. */
  complete(): Task<void>;
  /** Grows the flood as far as this start needs, and returns the way from there. */
  solveFrom(start: Entry): Task<T | undefined>;
  /** If a flood has no flow, only `solveFrom` can tell where to head for. */
  readonly flow?: Flow;
}

/**
 * Reads a flood as a flow field, which tells with no search where any point should head for.
 * If an answer needs more of the flood, the flood grows at once, within that call.
 */
export interface Flow {
  /** The turn at a point. Its `next` is in plain sight. If it returns nothing, only `solveFrom` can tell the way. */
  turnAt(point: Point): Turn | undefined;
  /**
   * The one target that all points in a box can head for, if there is one.
   * The box lies in the free space, and inside the grid's cell at `col` and `row`.
   */
  signpostFor(col: number, row: number, box: Box): Signpost | undefined;
  /** The most that the route from a turn of this cost can cost. */
  routeCostAtMost(cost: number): number;
}

export interface Signpost {
  readonly target: Turn;
  /** No turn in the box costs more. */
  readonly cost: number;
}

/** A point that is this near to a turn, in cells, has reached it. */
export const SAME_PLACE = 1e-7;

export function turnOf({ x, y }: Point, cost: number, next?: Turn, hop?: Hop): Turn {
  return { x, y, cost, next, hop };
}

/** A point on the way to the goals. */
export interface Turn extends Point {
  /** The cost of the rest of the way. It is 0 at a goal, and Infinity if there is no way within the flood's limit. */
  readonly cost: number;
  readonly next?: Turn | undefined;
  /** The link that is taken here. */
  readonly hop?: Hop | undefined;
}

/** How an algorithm is prepared. */
export interface Indexing {
  /** Builds an index of the map as it is, in at most `maxBytes`. Returns nothing if none fits. */
  build(map: AgentMap, maxBytes: number, onProgress: (fraction: number) => void): IndexData | undefined;
  /** Returns nothing if the data is not of this kind, or does not fit this map. */
  load(map: AgentMap, data: IndexData): Index | undefined;
}

/** What `prepare()` has made. Its router reads `changes` to tell whether the index still holds after edits. */
export interface Index {
  readonly changes: Changes;
}

/** An index as flat arrays, which a file or a worker can take as they are. */
export interface IndexData {
  readonly kind: string;
  readonly arrays: readonly IndexArray[];
}

export type IndexArray = Int32Array | Float32Array | Float64Array;
