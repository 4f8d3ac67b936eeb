// The agent's true shape, a disc, against the grid's true walls. Coordinates are those of the grid.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { clamp, gapSquared, type Point } from '../../grid/point.ts';

/** Over open ground, this many rows are tested as one box. */
const LEAP = 8;

/** Can a disc slide from `a` to `b` without overlapping a wall or leaving the map? */
export function discSweeps(walls: BitGrid, a: Point, b: Point, radius: number): boolean {
  const top = Math.min(a.y, b.y);
  const bottom = Math.max(a.y, b.y);
  if (top < radius || bottom > walls.height - radius) return false;
  if (Math.min(a.x, b.x) < radius || Math.max(a.x, b.x) > walls.width - radius) return false;
  const slope = a.y === b.y ? 0 : (b.x - a.x) / (b.y - a.y);
  for (let row = Math.floor(top - radius), nextLeap = row; row < bottom + radius; row++) {
    if (row >= nextLeap && row + LEAP < bottom + radius) {
      const first = a.x + slope * (clamp(row - radius, top, bottom) - a.y);
      const last = a.y === b.y ? b.x : a.x + slope * (clamp(row + LEAP + radius, top, bottom) - a.y);
      const left = Math.floor(Math.min(first, last) - radius);
      if (!walls.anyWallInRows(row, LEAP, left, Math.ceil(Math.max(first, last) + radius) - 1)) {
        row += LEAP - 1;
        continue;
      }
      nextLeap = row + LEAP;
    }
    // Only the part of the segment that is level with this row, give or take the radius, can come near it.
    const entry = a.x + slope * (clamp(row - radius, top, bottom) - a.y);
    const exit = a.y === b.y ? b.x : a.x + slope * (clamp(row + 1 + radius, top, bottom) - a.y);
    const end = Math.ceil(Math.max(entry, exit) + radius);
    let col = Math.floor(Math.min(entry, exit) - radius);
    for (col = walls.next(row, col, true, end); col < end; col = walls.next(row, col + 1, true, end)) {
      if (comesWithin(a, b, col, row, radius)) return false;
    }
  }
  return true;
}

function comesWithin(a: Point, b: Point, col: number, row: number, radius: number): boolean {
  const limit = radius * radius;
  if (gapSquared(a, col, row, 1) < limit || gapSquared(b, col, row, 1) < limit) return true;
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const lengthSquared = dx * dx + dy * dy;
  if (lengthSquared === 0) return false;
  let sides = 0;
  for (let corner = 0; corner < 4; corner++) {
    const x = col + (corner & 1) - a.x;
    const y = row + (corner >> 1) - a.y;
    const along = x * dx + y * dy;
    const across = x * dy - y * dx;
    if (along > 0 && along < lengthSquared && across * across < limit * lengthSquared) return true;
    sides |= across < 0 ? 1 : 2;
  }
  // What is left is a segment that runs through the cell, well clear of its corners.
  const overlapsInX = Math.min(a.x, b.x) < col + 1 && Math.max(a.x, b.x) > col;
  const overlapsInY = Math.min(a.y, b.y) < row + 1 && Math.max(a.y, b.y) > row;
  return sides === 3 && overlapsInX && overlapsInY;
}
