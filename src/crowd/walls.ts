// What the walls allow a unit to do. Points and lengths are in world units. Only the grid's own walls are read, so no
// cache needs to be up to date.
import { discSweeps } from '../geometry/disc/sweep.ts';
import { clamp, norm, type Point } from '../grid/point.ts';
import { isWalkable } from '../geometry/is-clear.ts';
import type { Planner } from '../planner/planner.ts';
import type { HalfPlanes } from './half-planes.ts';

export function canWalk({ grid: { transform }, state: { map } }: Planner, from: Point, to: Point): boolean {
  if (map.radius === 0) return isWalkable(map, [from, to]);
  return discSweeps(map.cells.walls, transform.toCells(from), transform.toCells(to), map.clearance);
}

/**
 * Lists limits that keep a disc out of the walls on any move up to `reach` long. A wall cell is convex, so it lies
 * wholly behind the line that touches it at its point nearest the disc.
 */
export function listWalls({ grid, state: { map } }: Planner, position: Point, reach: number, planes: HalfPlanes): void {
  const { walls } = map.cells;
  const { x, y } = grid.transform.toCells(position);
  const range = map.radius + reach / grid.cellSize;
  const left = Math.max(-1, Math.floor(x - range));
  const end = Math.min(walls.width, Math.floor(x + range)) + 1;
  planes.count = 0;
  for (let row = Math.max(-1, Math.floor(y - range)); row <= Math.min(walls.height, y + range); row++) {
    for (let col = walls.next(row, left, true, end); col < end; col = walls.next(row, col + 1, true, end)) {
      const dx = x - clamp(x, col, col + 1);
      const dy = y - clamp(y, row, row + 1);
      // A cell with another wall on its near side lies behind that one's line too.
      if (walls.bit(col + Math.sign(dx), row) && dx !== 0) continue;
      if (walls.bit(col, row + Math.sign(dy)) && dy !== 0) continue;
      const gap = norm(dx, dy);
      if (gap > range) continue;
      const normal = grid.transform.turn({ x: dx / gap, y: dy / gap });
      planes.add(normal.x, normal.y, Math.min(0, map.radius - gap) * grid.cellSize);
    }
  }
}

/** The cost of the ground under a legal point. */
export function groundCost({ grid, state: { map } }: Planner, point: Point): number {
  const { cells } = map;
  if (!cells.costs) return 1;
  const { x, y } = grid.transform.toCells(point);
  const [col, row] = [Math.floor(x), Math.floor(y)];
  const cost = col === x || row === y || cells.walls.isWall(col, row) ? grid.costAt(point) : cells.costOf(col, row);
  // Only rounding puts a point in a wall.
  return cost === Infinity ? 1 : cost;
}
