import { distance, type Point } from '../../grid/point.ts';
import { pointsOf, type Route } from '../../planner/route.ts';

/** A point of a way, in world units. A way is a list that never changes, so any number of units can share its end. */
export interface Waypoint extends Point {
  readonly next: Waypoint | undefined;
  /** What is left to walk from here. */
  readonly rest: number;
  /** Whether it is reached by a link, and how many of the order's stops lie here. */
  readonly byLink: boolean;
  readonly stops: number;
  readonly end: WayEnd;
}

/** A way ends at a goal, as near to that as it can get, or where the unit must ask again. */
export interface WayEnd extends Point {
  readonly kind: 'goal' | 'nearest' | 'open';
  readonly goalIndex: number;
}

export function before(next: Waypoint, { x, y }: Point, stops = 0, byLink = false): Waypoint {
  return { x, y, next, rest: next.rest + (next.byLink ? 0 : distance({ x, y }, next)), byLink, stops, end: next.end };
}

export function lastPoint(
  { x, y }: Point,
  kind: WayEnd['kind'],
  goalIndex: number,
  stops = 0,
  byLink = false,
  rest = 0,
): Waypoint {
  return { x, y, next: undefined, rest, byLink, stops, end: { x, y, kind, goalIndex } };
}

export function wayOf(route: Route & { goalIndex: number }): Waypoint {
  const [last, ...others] = pointsOf(route).reverse();
  const end = lastPoint(last, route.status === 'found' ? 'goal' : 'nearest', route.goalIndex, last.stops, last.byLink);
  return others.reduce<Waypoint>((next, point) => before(next, point, point.stops, point.byLink), end);
}

export function listOf(way: Waypoint | undefined): Waypoint[] {
  const points: Waypoint[] = [];
  for (let point = way; point; point = point.next) points.push(point);
  return points;
}

/** A unit must come to this point itself, and may not cut past it. */
export const isFixed = ({ next, stops }: Waypoint): boolean => !next || next.byLink || stops > 0;
