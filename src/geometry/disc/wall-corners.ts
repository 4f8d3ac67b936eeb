// The convex corners of the grid's true walls. A disc goes round each on a quarter circle.
import { type BitGrid, lowestBit } from '../../grid/bit-grid.ts';
import { clamp, type Point } from '../../grid/point.ts';

export interface WallCorner extends Point {
  /** The signs of the direction that the corner points in, away from its wall. */
  readonly towardsX: number;
  readonly towardsY: number;
}

/** `cornersNear` tests this many rows at a time for any wall, before it looks for corners in them. */
const STRIP = 8;

/** The corners in a box, whose sides may be any real numbers, row by row. */
export function cornersIn(
  walls: BitGrid,
  left: number,
  top: number,
  right: number,
  bottom: number,
  corners: WallCorner[] = [],
): WallCorner[] {
  const { words, stride } = walls;
  const from = Math.max(1, Math.ceil(left));
  const to = Math.min(walls.width - 1, Math.floor(right));
  for (let y = Math.max(1, Math.ceil(top)); y <= bottom && y < walls.height; y++) {
    for (let x = from; x <= to; x = (x | 31) + 1) {
      // One bit for each vertex of the line, in each of the four cells round it.
      const at = walls.wordAt(x, y);
      const southEast = words[at];
      const northEast = words[at - stride];
      const southWest = (southEast << 1) | (words[at - 1] >>> 31);
      const northWest = (northEast << 1) | (words[at - stride - 1] >>> 31);
      const inNorth = (northWest ^ northEast) & ~(southWest | southEast);
      const inSouth = (southWest ^ southEast) & ~(northWest | northEast);
      const mask = (-1 << x) & (to < (x | 31) ? -1 >>> (31 - (to & 31)) : -1);
      for (let found = (inNorth | inSouth) & mask; found !== 0; found &= found - 1) {
        const bit = lowestBit(found);
        const towardsX = ((northWest | southWest) >>> bit) & 1 ? 1 : -1;
        corners.push({ x: (x & ~31) + bit, y, towardsX, towardsY: (inNorth >>> bit) & 1 ? 1 : -1 });
      }
    }
  }
  return corners;
}

/** The corners that lie within `reach` of a polygon, and some more. */
export function cornersNear(walls: BitGrid, polygon: readonly Point[], reach: number): WallCorner[] {
  const corners: WallCorner[] = [];
  let top = Infinity;
  let bottom = -Infinity;
  for (const { y } of polygon) {
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
  }
  const lastLine = Math.min(walls.height - 1, Math.floor(bottom + reach));
  for (let line = Math.max(1, Math.ceil(top - reach)); line <= lastLine; line += STRIP) {
    const last = Math.min(lastLine, line + STRIP - 1);
    let left = Infinity;
    let right = -Infinity;
    for (let index = 0; index < polygon.length; index++) {
      const a = polygon[index];
      const b = polygon[index === 0 ? polygon.length - 1 : index - 1];
      if (Math.max(a.y, b.y) < line - reach || Math.min(a.y, b.y) > last + reach) continue;
      const slope = a.y === b.y ? 0 : (b.x - a.x) / (b.y - a.y);
      const first = a.x + slope * (clamp(a.y, line - reach, last + reach) - a.y);
      const second = b.x + slope * (clamp(b.y, line - reach, last + reach) - b.y);
      left = Math.min(left, first, second);
      right = Math.max(right, first, second);
    }
    const from = Math.max(0, Math.ceil(left - reach) - 1);
    const to = Math.min(walls.width - 1, Math.floor(right + reach));
    if (from <= to && walls.anyWallInRows(line - 1, last - line + 2, from, to))
      cornersIn(walls, left - reach, line, right + reach, last, corners);
  }
  return corners;
}

/** Is this offset from a corner within the quarter that it points to? */
export function isBeforeCorner({ towardsX, towardsY }: WallCorner, dx: number, dy: number): boolean {
  return dx * towardsX > -1e-9 && dy * towardsY > -1e-9;
}
