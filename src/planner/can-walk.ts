import { discSweeps } from '../geometry/disc/sweep.ts';
import { isWalkable } from '../geometry/is-clear.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { Planner } from './planner.ts';

/** In cells. The clearance is reduced by this much, so that rounding cannot fail a segment that only just fits. */
const ROUNDING = 1e-10;

/**
 * Can the agent move straight between two points, in world units?
 * Only the grid's own cells are read, so no cache needs to be up to date.
 */
export function canWalk(planner: Planner, from: Point, to: Point): boolean {
  const { map } = planner[STATE];
  const { transform } = planner.grid[STATE];
  if (map.radius === 0) return isWalkable(map, [from, to]);
  return discSweeps(map.cells.walls, transform.toCells(from), transform.toCells(to), map.clearance - ROUNDING);
}
