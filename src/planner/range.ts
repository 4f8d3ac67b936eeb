// `within` is a promise in world units, so its last word is spoken there, after every conversion has rounded.
import { lerp, type Point } from '../grid/point.ts';

/** Callers measure with `hypot`, with a square root or with squares. Those agree on a point that is this much inside. */
const SAFELY_INSIDE = 1 - 2 ** -49;

/** Is a point in range, however the caller measures it? */
export function isInRange(point: Point, goal: Point, range: number): boolean {
  const dx = point.x - goal.x;
  const dy = point.y - goal.y;
  const squaresAreExact = dx === 0 || dy === 0 || (Math.fround(dx) === dx && Math.fround(dy) === dy);
  return dx * dx + dy * dy <= range * range * (squaresAreExact ? 1 : SAFELY_INSIDE);
}

/** Moves a point that rounding has left just out of range towards the goal, by no more than it takes. */
export function intoRange(point: Point, goal: Point, range: number): Point {
  let moved = point;
  for (let share = Number.EPSILON; share < 1; share *= 2) {
    if (isInRange(moved, goal, range)) return moved;
    moved = lerp(point, goal, share);
  }
  return { ...goal };
}
