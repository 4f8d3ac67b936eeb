import type { Point } from '../grid/point.ts';
import type { Planner } from '../planner/planner.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';

/**
 * - `'idle'`: it has no order.
 * - `'planning'`: it waits for a path.
 * - `'moving'`: it is on its way, however slowly the others let it go.
 * - `'arrived'`: it is at its goal; or in range and in sight, if the order asks that; or as near to a plain point as those who stand there let it come.
 * - `'waiting'`: other bodies keep it from its goal. It stands still, and goes on when there is room.
 * - `'blocked'`: no path leads to its goal. It goes on when an edit opens one.
 * - `'holding'` and `'steered'`: after `hold` and `steer`.
 */
export type UnitState = 'idle' | 'planning' | 'moving' | 'arrived' | 'waiting' | 'blocked' | 'holding' | 'steered';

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
  /** Over the last update. Links, teleports and escapes from walls do not count. */
  readonly velocity: Point;
  /** From its position to the end of its route, or empty if it is going nowhere. */
  readonly path: Point[];
  readonly state: UnitState;
  /** What its order names: a point, several, or a unit. In a group it is the unit's own place. */
  readonly goal: Goal | Unit | undefined;
  /** Which of its goals it makes for, or has reached. Nothing while it has found no way. */
  readonly goalIndex: number | undefined;
  /** Set while it takes a link, which lasts the link's cost divided by `speed`. It stays at the near end until then. */
  readonly crossing: Crossing | undefined;
  /** Sends it to a goal, or after another unit of the crowd until it gets a new order. */
  moveTo(goal: Goal | Unit, options?: QueryOptions): void;
  /** Drops its order. */
  stop(): void;
  /** It stands until its next order, and no other unit moves it. */
  hold(): void;
  /** It moves at this velocity, divided by the cost of the ground, until its next order. It still meets walls and bodies. */
  steer(velocity: Point): void;
  /** Puts it at a point, or the nearest at which it fits. It keeps its order. */
  teleport(point: Point): void;
  /** Takes it out of the crowd for good. */
  remove(): void;
}
