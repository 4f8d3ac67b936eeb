import type { Point } from '../grid/point.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';

/** The arguments of one `findPath`. */
export interface PathQuery {
  start: Point;
  goal: Goal;
  options?: QueryOptions;
}

/** A query without its `sight`, which is given as an index in `sights`, or as -1 for the planner's own grid. */
export interface SentQuery extends PathQuery {
  sight?: number;
}

/** A worker has one request at a time, and answers each with one reply. */
export interface Request {
  /** A saved planner, to replace the worker's own. */
  saved?: Uint8Array;
  /** Edited cells, as col, row and cost. */
  edits: number[];
  /** The grids that the queries' `sight` names, other than the planner's own, each as a saved planner. */
  sights: Uint8Array[];
  queries: SentQuery[];
}

export type Reply = { routes: Route[] } | { error: unknown };
