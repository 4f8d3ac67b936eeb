// What the walls and the ground allow a unit to do. Points and lengths are in world units. Only the grid's own cells are
// read, so no cache needs to be up to date.
import { withRoom } from '../../grid/layer.ts';
import { clamp, norm, type Point, TOLERANCE } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { freeCellsAt } from '../../grid/walk.ts';
import type { Planner } from '../../planner/planner.ts';

/** Others do not crowd a body onto ground that is this many times dearer than where it is and where it is going. */
export const VERGE = 1.9;

/** A disc looks for walls this many cells further than it must, so that it need not look in every step. */
const LOOK_ROUND = 0.5;
/** It allows this many cells for rounding. */
const SAFETY = 1e-4;

/** Does the whole body lie on the part of the world that the grid now covers? The radius is in cells. */
export function isInFrame(planner: Planner, point: Point, radius = planner[STATE].map.radius): boolean {
  const { cells } = planner[STATE].map;
  const { x, y } = planner.grid[STATE].transform.toCells(point);
  return Math.min(x, y, cells.width - x, cells.height - y) >= radius - TOLERANCE;
}

/** Does a body at this point reach into a part of the world that a reframed grid does not cover now? */
export function isBeyondWindow(planner: Planner, point: Point): boolean {
  return planner.grid[STATE].isWindow && !isInFrame(planner, point);
}

/**
 * The cost of the ground under a legal point, for a unit that wants to move by (`dx`, `dy`). On a border the cheaper side
 * counts. Going against a lane takes away what cheap ground gives, and no more: a vast `against` must not make a unit crawl.
 */
export function groundCost(planner: Planner, point: Point, dx: number, dy: number): number {
  const { grid, map } = planner[STATE];
  const { cells } = map;
  if (!cells.costs) return 1;
  const { transform } = grid[STATE];
  const at = transform.toCells(point);
  const costIn = (col: number, row: number): number => {
    const cost = cells.costOf(col, row);
    if (!cells.lanes || cost >= 1) return cost;
    const { x, y } = transform.turnBack({ x: dx / norm(dx, dy), y: dy / norm(dx, dy) });
    return Math.min(1, cost * cells.lanes.factor(row * cells.width + col, x, y));
  };
  const col = Math.floor(at.x);
  const row = Math.floor(at.y);
  if (col !== at.x && row !== at.y && !cells.walls.isWall(col, row)) return costIn(col, row);
  const costs = freeCellsAt(cells.walls, at).map((cell) => costIn(cell.col, cell.row));
  // Only rounding puts a point in a wall.
  return costs.length > 0 ? Math.min(...costs) : 1;
}

/**
 * Limits that keep discs out of the walls. A wall cell is convex, so it lies wholly behind the line that touches it at
 * its point nearest the disc. A move is safe if it crosses none of those lines, and so is any part of it.
 */
export class WallLimits {
  /**
   * Three numbers for each limit: the x and y of its normal, and the least that a move may advance along that
   * normal.
   */
  private limits = new Float64Array(768);
  /** The end of the last limit that was listed. */
  end = 0;

  /** Lists the limits on a disc's moves of up to `reach`. Returns how far the disc can go before it could have any. */
  add(planner: Planner, position: Point, reach: number): number {
    const { grid, map } = planner[STATE];
    const { walls } = map.cells;
    const { x, y } = grid[STATE].transform.toCells(position);
    const range = map.radius + reach / grid.cellSize;
    let nearest = range + LOOK_ROUND;
    const left = Math.max(-1, Math.floor(x - nearest));
    const end = Math.min(walls.width, Math.floor(x + nearest)) + 1;
    const top = Math.max(-1, Math.floor(y - nearest));
    const bottom = Math.min(walls.height, Math.floor(y + nearest));
    if (!walls.anyWallInRows(top, bottom - top + 1, left, end - 1)) return (LOOK_ROUND - SAFETY) * grid.cellSize;
    for (let row = top; row <= bottom; row++) {
      for (let col = walls.next(row, left, true, end); col < end; col = walls.next(row, col + 1, true, end)) {
        const dx = x - clamp(x, col, col + 1);
        const dy = y - clamp(y, row, row + 1);
        // A cell with another wall on its near side lies behind that one's line too.
        if (dx !== 0 && walls.bit(col + Math.sign(dx), row)) continue;
        if (dy !== 0 && walls.bit(col, row + Math.sign(dy))) continue;
        const gap = norm(dx, dy);
        nearest = Math.min(nearest, gap);
        if (gap > range || gap === 0) continue;
        const normal = grid[STATE].transform.turn({ x: dx / gap, y: dy / gap });
        const limits = (this.limits = withRoom(this.limits, this.end + 3));
        limits[this.end++] = normal.x;
        limits[this.end++] = normal.y;
        limits[this.end++] = Math.min(0, map.radius - gap) * grid.cellSize;
      }
    }
    return (nearest - range - SAFETY) * grid.cellSize;
  }

  /**
   * Makes the move (`moves[index]`, `moves[index + 1]`) obey the limits from `first` to `end`.
   * It first slides along them, and then stops short of any that it still crosses. Returns whether it changed.
   */
  restrict(first: number, end: number, moves: Float64Array, index: number): boolean {
    const { limits } = this;
    let x = moves[index];
    let y = moves[index + 1];
    const rounding = 1e-13 * (Math.abs(x) + Math.abs(y));
    let hasSlid = false;
    for (let at = first; at < end; at += 3) {
      const depth = limits[at + 2] - x * limits[at] - y * limits[at + 1];
      if (depth <= rounding) continue;
      x += depth * limits[at];
      y += depth * limits[at + 1];
      hasSlid = true;
    }
    if (!hasSlid) return false;
    let share = 1;
    for (let at = first; at < end; at += 3) {
      const along = x * limits[at] + y * limits[at + 1];
      if (along < limits[at + 2] - rounding) share = Math.min(share, limits[at + 2] / along);
    }
    moves[index] = share * x;
    moves[index + 1] = share * y;
    return true;
  }
}
