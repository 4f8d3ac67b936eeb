// Line of sight, a row of cells at a time. All the cells that a segment meets in a row are tested at once.
import type { BitGrid } from '../grid/bit-grid.ts';
import { distance, lerp, type Point, TOLERANCE } from '../grid/point.ts';
import { crossings, freeCellsAt } from '../grid/walk.ts';
import { closedPinch, EPSILON, type FreeSpace, leavesOnPlusSide, locate } from './free-space.ts';

/** Over open ground, several rows are tested as one box, which is a *leap*. It spans at least this many rows. */
const SHORTEST_LEAP = 3;
/** A leap spans at most this many rows. */
const LONGEST_LEAP = 8;

/** May a path run straight between two points of the free space? An end on a pinch belongs to its +row side. */
export function sees(space: FreeSpace, x0: number, y0: number, x1: number, y1: number): boolean {
  const first = closedPinch(space, x0, y0);
  if (first !== 0 && !leavesOnPlusSide(first, x1 - x0, y1 - y0)) return false;
  const second = closedPinch(space, x1, y1);
  if (second !== 0 && !leavesOnPlusSide(second, x0 - x1, y0 - y1)) return false;
  return isOpen(space, x0, y0, x1, y1, EPSILON);
}

/** Like `sees`, but blind to pinches at the two ends. A wall may be clipped by `slack`, measured along x. */
export function isOpen(space: FreeSpace, ax: number, ay: number, bx: number, by: number, slack: number): boolean {
  const x0 = ay > by ? bx : ax;
  const x1 = ay > by ? ax : bx;
  const y0 = Math.min(ay, by);
  const y1 = Math.max(ay, by);
  if (space.inflation > 0) return keepsOff(space.walls, x0, y0, x1, y1, space.inflation - slack);
  if (y0 === y1) return isOpenAlongRow(space, Math.min(x0, x1), Math.max(x0, x1), y0, slack);

  const { walls, squeeze } = space;
  const slope = (x1 - x0) / (y1 - y0);
  const lastRow = (Math.ceil(y1) | 0) - 1;
  for (let row = y0 | 0, nextLeap = row + 1; row <= lastRow; row++) {
    const entry = x0 + slope * Math.max(0, row - y0);
    if (row >= nextLeap && row + SHORTEST_LEAP <= lastRow) {
      const rows = Math.min(LONGEST_LEAP, lastRow - row);
      const landing = entry + slope * rows;
      const left = ((Math.min(entry, landing) + 1 - slack) | 0) - 1;
      if (!walls.anyWallInRows(row, rows, left, (Math.max(entry, landing) + slack) | 0)) {
        row += rows - 1;
        continue;
      }
      nextLeap = row + LONGEST_LEAP;
    }
    const exit = x1 - slope * Math.max(0, y1 - (row + 1));
    const from = (Math.min(entry, exit) + slack) | 0;
    const to = ((Math.max(entry, exit) + 1 - slack) | 0) - 1;
    // With `to` before `from`, the segment follows the grid line between them, and needs one free side.
    if (from <= to ? walls.anyWall(row, from, to) : (walls.bit(from, row) & walls.bit(to, row)) !== 0) return false;
    if (!squeeze && row < lastRow) {
      const vertex = (exit + slack) | 0;
      if (exit - vertex <= slack && walls.pinch(vertex, row + 1) !== 0) return false;
    }
  }
  return true;
}

function isOpenAlongRow({ walls, squeeze }: FreeSpace, left: number, right: number, y: number, slack: number): boolean {
  const from = Math.floor(left + slack);
  const to = Math.ceil(right - slack) - 1;
  if (from > to) return true;
  const row = Math.floor(y);
  if (!walls.anyWall(row, from, to)) return true;
  if (row !== y) return false;
  for (let col = from; col <= to; col++) {
    if (walls.bit(col, row - 1) & walls.bit(col, row)) return false;
    if (!squeeze && col > from && walls.pinch(col, row) !== 0) return false;
  }
  return true;
}

/** Does a segment with y0 ≤ y1 stay out of the walls, each grown by `inflation`? */
function keepsOff(walls: BitGrid, x0: number, y0: number, x1: number, y1: number, inflation: number): boolean {
  const slope = y1 > y0 ? (x1 - x0) / (y1 - y0) : 0;
  const lastRow = Math.floor(y1 + inflation) | 0;
  for (let row = Math.floor(y0 - inflation) | 0; row <= lastRow; row++) {
    const entry = x0 + slope * Math.max(0, row - inflation - y0);
    const exit = x1 - slope * Math.max(0, y1 - (row + 1 + inflation));
    const from = ((Math.min(entry, exit) - inflation + 1) | 0) - 1;
    const to = (Math.max(entry, exit) + inflation) | 0;
    if (walls.anyWall(row, from, to)) return false;
  }
  return true;
}

/**
 * Like `sees`, in a space with no inflation, from a point that may lie in a wall.
 * The line may leave that wall, but enter none.
 */
export function seesOutOfWall(space: FreeSpace, from: Point, to: Point): boolean {
  if (locate(space, from.x, from.y) && sees(space, from.x, from.y, to.x, to.y)) return true;
  const { beyond } = exitFromWall(space.walls, from, to);
  return !beyond || sees(space, beyond.x, beyond.y, to.x, to.y);
}

/**
 * Can a target that lies in a wall be seen from a point? Its own body does not hide it, but other walls do, even those
 * that touch it. The body is taken to be the target's cell, and as much wall as lies evenly round the target:
 *
 *     # # # #              To the east the line leaves the wall after one cell.
 *     # # # # b b          To the west it would run through five, and there is only one on the opposite side.
 *     # # # # b b          So the four cells marked b are the body, and the cliff hides it from the west.
 *     # # # #
 */
export function seesIntoWall(space: FreeSpace, eye: Point, target: Point): boolean {
  const { walls } = space;
  const { face, beyond } = exitFromWall(walls, target, eye);
  if (beyond && !sees(space, beyond.x, beyond.y, eye.x, eye.y)) return false;
  const isInOwnCell = (axis: 'x' | 'y'): boolean =>
    face[axis] >= Math.ceil(target[axis]) - 1 - EPSILON && face[axis] <= Math.floor(target[axis]) + 1 + EPSILON;
  if (isInOwnCell('x') && isInOwnCell('y')) return true;
  const opposite = lerp(target, face, -1 + TOLERANCE / distance(target, face));
  // All beyond the map is wall, but it is no part of a body that stands on the map.
  const isOnMap = ({ x, y }: Point): boolean => x >= 0 && y >= 0 && x <= walls.width && y <= walls.height;
  return (isOnMap(opposite) || !isOnMap(target)) && !exitFromWall(walls, target, opposite).beyond;
}

/**
 * Follows a line out of the wall that it begins in.
 * `face` is where it leaves the wall, and `beyond` is a point of the line in the first free cell.
 * If the line never leaves the wall, `face` is its end, and there is no `beyond`.
 */
function exitFromWall(walls: BitGrid, from: Point, to: Point): { face: Point; beyond?: Point } {
  // Most lines leave the wall soon, so a longer and longer part of the line is searched for where that is.
  for (let share = Math.min(1, 2 / distance(from, to)); ; share = Math.min(1, 4 * share)) {
    const end = share < 1 ? lerp(from, to, share) : to;
    const cuts = crossings(walls, from, end);
    for (let cut = 1; cut < cuts.length - +(share < 1); cut++) {
      const beyond = lerp(from, end, (cuts[cut - 1] + cuts[cut]) / 2);
      if (freeCellsAt(walls, beyond).length > 0) return { face: lerp(from, end, cuts[cut - 1]), beyond };
    }
    if (share === 1) return { face: to };
  }
}
