// A disc goes round a corner on a quarter circle. The corner's *outline* is a chain of straight sides that touch that
// circle from outside, so it is what a path of straight lines can follow, and is at most 1.3% longer.
//
//      ######|   |       The sides face the two axes and every 22.5° between them. Where another corner's circle
//      ######c   |       all but touches this one, a side faces that corner too. So two outlines overlap only if
//               /        their circles do, and leave open every gap that the disc can pass.
//      -------'
import { distance, norm, type Point, TOLERANCE } from '../../grid/point.ts';
import type { Disc } from './belt.ts';
import { discSweeps } from './sweep.ts';
import { cornersIn, type WallCorner } from './wall-corners.ts';

/** No point of an outline is more than this many radii from its corner. */
export const OUTLINE_REACH = 1.02;

/** The cosine of 22.5°. */
const COS = Math.sqrt(2 + Math.SQRT2) / 2;
/** The sine of 22.5°. */
const SIN = Math.sqrt(2 - Math.SQRT2) / 2;
const NORMALS = [
  { x: 1, y: 0 },
  { x: COS, y: SIN },
  { x: Math.SQRT1_2, y: Math.SQRT1_2 },
  { x: SIN, y: COS },
  { x: 0, y: 1 },
];
export const USUAL_SIDES = NORMALS.length;

/** The directions that the sides face, in order from the x axis to the y axis. */
export function normalsAt({ walls, radius }: Disc, corner: WallCorner): Point[] {
  const { x, y, towardsX, towardsY } = corner;
  const reach = 2 * OUTLINE_REACH * radius;
  const normals = [...NORMALS];
  const left = towardsX > 0 ? x + 1 : x - reach;
  const top = towardsY > 0 ? y + 1 : y - reach;
  for (const other of cornersIn(walls, left, top, left + reach - 1, top + reach - 1)) {
    const gap = distance(corner, other);
    const normal = { x: Math.abs(other.x - x) / gap, y: Math.abs(other.y - y) / gap };
    const isNew = normals.every((known) => Math.abs(known.y - normal.y) > 1e-12);
    const allButTouches = gap >= 2 * radius && gap < reach;
    if (allButTouches && isNew && other.towardsX !== towardsX) normals.push(normal);
  }
  return normals.sort((a, b) => a.y - b.y).map((normal) => ({ x: normal.x * towardsX, y: normal.y * towardsY }));
}

/** Where two neighbouring sides meet. */
export function vertexBetween({ x, y }: Point, radius: number, a: Point, b: Point): Point {
  const scale = radius / (1 + a.x * b.x + a.y * b.y);
  // On a side that faces an axis, rounding must not leave the line of the wall's other corners.
  return {
    x: x + (a.y === 0 ? a.x * radius : (a.x + b.x) * scale),
    y: y + (b.x === 0 ? b.y * radius : (a.y + b.y) * scale),
  };
}

/**
 * A disc may stand between a corner's circle and its outline. It leaves by moving either way round the corner, along
 * a tangent. Returns the points at which it then meets the outline, with `undefined` for each way that is blocked.
 */
export function waysOut(disc: Disc, point: Point): (Point | undefined)[] {
  const { walls, radius, clearance } = disc;
  const reach = OUTLINE_REACH * radius;
  const ways: (Point | undefined)[] = [];
  for (const corner of cornersIn(walls, point.x - reach, point.y - reach, point.x + reach, point.y + reach)) {
    const x = point.x - corner.x;
    const y = point.y - corner.y;
    if (x * corner.towardsX <= 0 || y * corner.towardsY <= 0 || norm(x, y) >= reach) continue;
    const normals = normalsAt(disc, corner);
    const depths = normals.map((normal) => radius - normal.x * x - normal.y * y);
    for (let sign = -1; sign <= 1 && Math.min(...depths) > TOLERANCE / 10; sign += 2) {
      const dx = sign * y;
      const dy = -sign * x;
      const along = Math.min(
        ...normals.map((normal, side) => depths[side] / Math.max(0, normal.x * dx + normal.y * dy)),
      );
      const way = { x: point.x + along * dx, y: point.y + along * dy };
      ways.push(discSweeps(walls, point, way, clearance) ? way : undefined);
    }
  }
  return ways;
}
