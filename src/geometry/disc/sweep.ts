// The agent's true shape, a disc, against the grid's true walls. Coordinates are those of the grid.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { clamp, distance, gapSquared, lerp, type Point } from '../../grid/point.ts';

/** Can a disc slide from `a` to `b` without overlapping a wall or leaving the map? */
export function discSweeps(walls: BitGrid, a: Point, b: Point, radius: number): boolean {
  const top = Math.min(a.y, b.y);
  const bottom = Math.max(a.y, b.y);
  if (top < radius || bottom > walls.height - radius) return false;
  if (Math.min(a.x, b.x) < radius || Math.max(a.x, b.x) > walls.width - radius) return false;
  const slope = a.y === b.y ? 0 : (b.x - a.x) / (b.y - a.y);
  for (let row = Math.floor(top - radius); row < bottom + radius; row++) {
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
  return sides === 3 && overlapsInX && Math.min(a.y, b.y) < row + 1 && Math.max(a.y, b.y) > row;
}

/** For each wall that a disc at `point` overlaps, where the disc comes to rest if pushed straight off it. */
export function pushedOffWalls(walls: BitGrid, point: Point, radius: number): Point[] {
  const rests: Point[] = [];
  const lastRow = Math.min(walls.height, Math.floor(point.y + radius));
  const lastCol = Math.min(walls.width, Math.floor(point.x + radius));
  for (let row = Math.max(-1, Math.floor(point.y - radius)); row <= lastRow; row++) {
    for (let col = Math.max(-1, Math.floor(point.x - radius)); col <= lastCol; col++) {
      if (!walls.bit(col, row)) continue;
      const contact = { x: clamp(point.x, col, col + 1), y: clamp(point.y, row, row + 1) };
      const gap = distance(contact, point);
      const exposed = !walls.isWall(col + Math.sign(point.x - contact.x), row + Math.sign(point.y - contact.y));
      if (exposed && gap < radius) rests.push(lerp(contact, point, radius / gap));
    }
  }
  return rests;
}
