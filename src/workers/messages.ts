import type { Point } from '../grid/point.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';

/** The arguments of one `findPath`. */
export interface PathQuery {
  start: Point;
  goal: Goal;
  options?: QueryOptions;
}

/** A query as it is posted to a worker. A grid cannot be posted, so the option `sight` is taken out of `options`. */
export interface SentQuery extends PathQuery {
  /** The grid of the option `sight`: an index in the request's `sights`, or -1 for the planner's own grid. */
  sight?: number;
}

/** A worker has one request at a time, and answers each with one reply. */
export interface Request {
  /** A saved planner, to replace the worker's own. */
  saved?: Uint8Array;
  /** Three numbers for each edited cell: its column, its row and its cost. */
  edits: number[];
  /** The grids that the queries' `sight` names, other than the planner's own, each as a saved planner. */
  sights: Uint8Array[];
  queries: SentQuery[];
}

export type Reply = { routes: Route[] } | { error: unknown };
