// What the planner asks of an algorithm. Everything here is in cells, on the floor.
import type { FreePoint } from '../geometry/free-space.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';

/** A way of planning, made by a factory such as `thetaStar()`. One value can serve any number of planners. */
export interface PathAlgorithm {
  readonly name: string;
  /** @internal The factory's options, from which a saved planner makes the algorithm again. */
  readonly options: object;
  /** @internal */
  readonly abilities: Abilities;
  /** @internal */
  solver(map: AgentMap): Solver;
}

export interface Abilities {
  /** The `'centers'` rule. */
  readonly centers?: true;
  /** A radius, the query options and several goals. */
  readonly agents?: true;
  readonly field?: true;
  readonly costs?: true;
  /** Its paths may run at any angle. */
  readonly anyAngle?: true;
  /** It returns the shortest path, so an edit elsewhere can outdate a path that is still clear. */
  readonly shortest?: true;
}

/** A start or a goal. `linkCost` is the cost between this point and the true endpoint, if that is off the floor. */
export interface Entry extends FreePoint {
  readonly linkCost: number;
}

/** A path may end at any of `entries`, or anywhere within `radius` of one of `centres`. */
export interface GoalSet {
  readonly entries: readonly Entry[];
  readonly centres: readonly Point[];
  readonly radius: number;
}

/** A path from the start. `entry` is the goal that it ends at, unless it ends in a circle. */
export interface Solution {
  points: Point[];
  entry: Entry | undefined;
}

/** An algorithm at work on one world. Costs are lengths on the cheapest ground. */
export interface Solver {
  solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined>;
  /** Searches outward from the goals, up to the cost `limit`. */
  flood?(goals: GoalSet, limit: number, context: SearchContext): Flood;
  /** Builds an index of the grid as it is, in at most `maxBytes`. */
  buildIndex?(maxBytes: number, onProgress: (fraction: number) => void): IndexData;
  /** Uses an index from now until the next edit. Returns false if it does not fit this world. */
  useIndex?(index: IndexData): boolean;
}

export interface Flood {
  /** Grows to the limit. It need not be run to its end. */
  complete(): Task<void>;
  /** Grows as far as this start needs. */
  solveFrom(start: Entry): Task<Solution | undefined>;
}

/** What `prepare` builds, as flat arrays that a file or a worker can take as they are. */
export interface IndexData {
  readonly kind: 'none' | 'hub-labels' | 'corner-landmarks' | 'lattice-landmarks';
  readonly arrays: readonly IndexArray[];
}

export type IndexArray = Int32Array | Float32Array | Float64Array;

export const NO_INDEX: IndexData = { kind: 'none', arrays: [] };
