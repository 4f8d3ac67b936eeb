// Turns a path for a disc, which goes round the square corners of the free space, into one that follows the circles.
import { distance, type Point, TOLERANCE } from '../../grid/point.ts';
import type { AgentMap } from '../agent-map.ts';
import { cutInRange, towardsCentre } from '../circle.ts';
import { movesStraight } from '../endpoint.ts';
import { EPSILON, locate } from '../free-space.ts';
import { isTaut } from '../taut.ts';
import { type Disc, followBelt, type Pivot, pivotAt } from './belt.ts';
import { pullBelt } from './pull.ts';

/** `aimIntoRange` tries to head for the goal from each of this many last points. They are enough to span a corner. */
const LAST_POINTS = 6;

/**
 * Pulls each run of turns at walls taut, if that makes it cheaper.
 * A turn that is not at a wall is there for the cost of the ground, and stays.
 */
export function roundCorners(
  map: AgentMap,
  points: Point[],
  goals: { centres: readonly Point[]; range: number },
): Point[] {
  const { space, disc } = map;
  if (!disc) return points;
  cutInRange(points, goals.centres, goals.range);
  const isAtWall = (index: number): boolean =>
    !locate(space, points[index].x, points[index].y) ||
    (map.passages?.graph.waypointsAt(points[index]).length ?? 0) > 0 ||
    isTaut(space, points[index - 1], points[index], points[index + 1]);
  const result = [points[0]];
  for (let from = 0, to = 1; to < points.length; to++) {
    if (to < points.length - 1 && isAtWall(to)) continue;
    const run = points.slice(from, to + 1);
    const taut = pulled(disc, space.shift, run);
    result.push(...(taut !== run && map.pricePath(taut) < map.pricePath(run) ? taut : run).slice(1));
    from = to;
  }
  return aimIntoRange(map, result, goals.centres, goals.range);
}

/**
 * Cuts a rounded path where it first comes into range.
 * Then heads for that goal from an earlier point, if that is cheaper.
 */
export function aimIntoRange(map: AgentMap, points: Point[], centres: readonly Point[], range: number): Point[] {
  if (centres.length === 0) return points;
  cutInRange(points, centres, range);
  const end = points[points.length - 1];
  const centre = centres.reduce((best, other) => (distance(other, end) < distance(best, end) ? other : best));
  let best = points;
  for (let kept = Math.max(1, points.length - LAST_POINTS); kept < points.length; kept++) {
    const other = [...points.slice(0, kept), towardsCentre(points[kept - 1], centre, range)];
    if (movesStraight(map, other[kept - 1], other[kept]) && map.pricePath(other) < map.pricePath(best) - EPSILON)
      best = other;
  }
  return best;
}

/** Pulls a path taut round the corners' circles. If rounding errors spoil the belt, it returns `points` itself. */
export function pulled(disc: Disc, shift: number, points: Point[]): Point[] {
  const pivots: Pivot[] = [];
  for (const [index, { x, y }] of points.entries()) {
    if (index > 0 && distance(points[index - 1], points[index]) < TOLERANCE / 10) pivots.pop();
    pivots.push(pivotAt(x + shift, y + shift, 0));
  }
  const belt = pivots.length < 3 ? undefined : followBelt(disc, pullBelt(disc, pivots));
  if (!belt) return points;
  return [
    points[0],
    ...belt.slice(1, -1).map(({ x, y }) => ({ x: x - shift, y: y - shift })),
    points[points.length - 1],
  ];
}
