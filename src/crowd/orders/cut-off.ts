import { distance, lerp, type Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import { isInFrame } from '../motion/walls.ts';

/**
 * Is a goal cut off from `nearest`, which is as near to it as a unit can come? It is if there is ground that the unit
 * cannot reach at the goal, or before it, or if the goal is outside the frame.
 * Otherwise the goal lies in the very wall that the unit stands at.
 */
export function isCutOff(planner: Planner, nearest: Point, goal: Point): boolean {
  if (!isInFrame(planner, goal, 0)) return true;
  const steps = Math.ceil((2 * distance(nearest, goal)) / planner.grid.cellSize);
  for (let step = 1; step < steps; step++) {
    const point = lerp(nearest, goal, step / steps);
    if (planner.isClear([point]) && !planner.connected(nearest, point)) return true;
  }
  return planner.isClear([goal]);
}
