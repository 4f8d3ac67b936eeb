import { clamp, distance, norm, type Point } from '../grid/point.ts';

/** A point this close to the line through its neighbours, in cells, is no turn. */
const STRAIGHT = 5e-10;

/** Drops repeated and collinear points in place. The first and the last point stay. */
export function straighten(points: Point[]): void {
  let kept = 1;
  for (let index = 1; index < points.length; index++) {
    const next = points[index];
    for (; kept > 1; kept--) {
      const from = points[kept - 2];
      const dx = next.x - from.x;
      const dy = next.y - from.y;
      const cross = (points[kept - 1].x - from.x) * dy - (points[kept - 1].y - from.y) * dx;
      if (cross * cross > STRAIGHT * STRAIGHT * (dx * dx + dy * dy)) break;
      // Sight is judged along x.
      // Beside a line that is all but level, a tiny distance is a long way in x, so the point stays.
      if (Math.abs(cross) > Math.abs(dy) / 8 + STRAIGHT / 100) break;
    }
    points[kept++] = next;
  }
  if (kept < points.length) points.length = kept;
}

export function lengthOf(points: readonly Point[]): number {
  let length = 0;
  for (let index = 1; index < points.length; index++) {
    length += distance(points[index - 1], points[index]);
  }
  return length;
}

/** Where a segment comes nearest to a point: 0 at `a`, and 1 at `b`. */
export function shareAlong(point: Point, a: Point, b: Point): number {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  return clamp(((point.x - a.x) * dx + (point.y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
}

export function gapToSegment(point: Point, a: Point, b: Point): number {
  const along = shareAlong(point, a, b);
  return norm(a.x + (b.x - a.x) * along - point.x, a.y + (b.y - a.y) * along - point.y);
}

/** A point of a way. `byLink` says that a link leads to it. */
export type Waypoint = Point & { byLink?: boolean };

/** The distance from a point to a way. Where the way takes a link, only the link's two ends count. */
export function gapToWay(point: Point, way: readonly Waypoint[]): number {
  return way.reduce(
    (least, to, index) => Math.min(least, gapToSegment(point, to.byLink || index === 0 ? to : way[index - 1], to)),
    Infinity,
  );
}
