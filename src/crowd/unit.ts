import type { Point } from '../grid/point.ts';
import type { Planner } from '../planner/planner.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';

/**
 * - `'idle'`: it has no order.
 * - `'planning'`: it waits for a path.
 * - `'moving'`: it is on its way, however slowly the others let it go.
 * - `'arrived'`: it has reached its goal, or has come as near as the others who were sent there let it.
 * - `'blocked'`: there is no path. It tries again when an edit may have opened one.
 */
export type UnitState = 'idle' | 'planning' | 'moving' | 'arrived' | 'blocked';

/** A unit's way through a link, for a game to animate. */
export interface Crossing {
  readonly from: Point;
  readonly to: Point;
  readonly id: string | undefined;
  /** From 0 to 1. */
  readonly progress: number;
}

/** One member of a crowd, made by `crowd.add`. Points and lengths are in world units. */
export interface Unit {
  readonly planner: Planner;
  /** The planner's. A unit with none has no body: it neither avoids nor is avoided. */
  readonly radius: number;
  /** In world units a second, on ground of cost 1. It may be changed at any time. */
  speed: number;
  readonly position: Point;
  /** Over the last update. Links and escapes from walls do not count. */
  readonly velocity: Point;
  /** From its position to the end of its route, or empty if it is going nowhere. */
  readonly path: Point[];
  readonly state: UnitState;
  /** Set while it takes a link, which lasts the link's cost divided by `speed`. It stays at the near end until then. */
  readonly crossing: Crossing | undefined;
  /** Sends it to a goal, or after another unit of the crowd until it gets a new order. */
  moveTo(goal: Goal | Unit, options?: QueryOptions): void;
  /** Drops its order. */
  stop(): void;
  /** Takes it out of the crowd for good. */
  remove(): void;
}
