import { distance, lerp, type Point } from '../../grid/point.ts';
import { pointsOf, type Route } from '../../planner/route.ts';

/** A point of a way, in world units. A way is a list that never changes, so any number of units can share its end. */
export interface Waypoint extends Point {
  readonly next: Waypoint | undefined;
  /** What is left to walk from here. */
  readonly rest: number;
  /** Whether it is reached by a link. */
  readonly byLink: boolean;
  /** How many of the order's stops lie here. */
  readonly stops: number;
  readonly end: WayEnd;
}

/** A way ends at a goal, or as near to that as it can get. */
export interface WayEnd extends Point {
  readonly kind: 'goal' | 'nearest';
  readonly goalIndex: number;
}

/** A way that begins at a new point, and goes on along `next`. */
export function before(next: Waypoint, { x, y }: Point, stops = 0, byLink = false): Waypoint {
  return { x, y, next, rest: next.rest + (next.byLink ? 0 : distance({ x, y }, next)), byLink, stops, end: next.end };
}

export function lastPoint(
  { x, y }: Point,
  kind: WayEnd['kind'],
  goalIndex: number,
  stops = 0,
  byLink = false,
): Waypoint {
  return { x, y, next: undefined, rest: 0, byLink, stops, end: { x, y, kind, goalIndex } };
}

export function wayOf(route: Route & { goalIndex: number }): Waypoint {
  const [last, ...others] = pointsOf(route).reverse();
  const end = lastPoint(last, route.status === 'found' ? 'goal' : 'nearest', route.goalIndex, last.stops, last.byLink);
  return others.reduce<Waypoint>((next, point) => before(next, point, point.stops, point.byLink), end);
}

/** A way through some points, and then on along another. */
export function wayThrough(points: readonly Point[], onward: Waypoint): Waypoint {
  return points.reduceRight<Waypoint>((next, point) => before(next, point), onward);
}

/** From a position, the first part of a way: up to some length, and no further than a stop or a link. */
export function stretchOf(position: Point, way: Waypoint | undefined, length: number): Point[] {
  const points = [{ x: position.x, y: position.y }];
  for (let point = way, left = length; point && left > 0; point = isFixed(point) ? undefined : point.next) {
    const last = points[points.length - 1];
    const gap = distance(last, point);
    points.push(gap > left ? lerp(last, point, left / gap) : { x: point.x, y: point.y });
    left -= gap;
  }
  return points;
}

export function listOf(way: Waypoint | undefined): Waypoint[] {
  const points: Waypoint[] = [];
  for (let point = way; point; point = point.next) points.push(point);
  return points;
}

/** A unit must come to this point itself, and may not cut past it. */
export const isFixed = ({ next, stops }: Waypoint): boolean => !next || next.byLink || stops > 0;
