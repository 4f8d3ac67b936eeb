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
  if (isInRange(point, goal, range)) return point;
  // A round coordinate is likely to be a wall's face, so at first the point only slides along it.
  const slide = (from: number, to: number): number => (Math.fround(from) === from ? from : to);
  const alongWall = { x: slide(point.x, goal.x), y: slide(point.y, goal.y) };
  for (const [target, furthest] of [
    [alongWall, 2 ** -36],
    [goal, 1],
  ] as const) {
    for (let share = Number.EPSILON; share < furthest; share *= 2) {
      const moved = lerp(point, target, share);
      if (isInRange(moved, goal, range)) return moved;
    }
  }
  return { ...goal };
}
