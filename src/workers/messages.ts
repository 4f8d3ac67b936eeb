import type { Point } from '../grid/point.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';

/** The arguments of one `findPath`. */
export interface PathQuery {
  start: Point;
  goal: Goal;
  options?: QueryOptions;
}

/** A worker has one request at a time, and answers each with one reply. */
export interface Request {
  /** A saved planner, to replace the worker's own. */
  saved?: Uint8Array;
  /** Edited cells, as col, row and cost. */
  edits: number[];
  queries: PathQuery[];
}

export type Reply = { routes: Route[] } | { error: unknown };
