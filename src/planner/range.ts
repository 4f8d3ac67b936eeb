// `within` promises a distance in world units, but converting a point from cells rounds it.
// So a path's end is checked once more in world units, and moved into range if need be.
import { lerp, type Point } from '../grid/point.ts';

/**
 * A factor on the squared range. Callers may measure with `hypot`, with a square root or with squares.
 * These round differently, but all agree that a point within the reduced range is in range.
 */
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
  // A coordinate with few binary digits is likely to lie on a wall's face.
  // So the first try keeps it, and slides along it.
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
