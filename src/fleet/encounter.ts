// When may one disc set out on a straight move, so as not to run into another that makes a move of its own?
//
// Let s and u be how far each has come, from 0 to 1. They overlap inside an ellipse of the (s, u) square. Each point of
// it rules out one time of departure, which is linear in s and u. So the times that are ruled out form one interval,
// whose ends come from where the ellipse cuts the square's sides, or from where it touches a line of equal time.
//
//      u  +------x---x--+
//         |    /     /  |        x  cuts a side
//         |   o     /   |        o  touches a line of equal time
//         |   \___o      |
//         +-------------+  s
import { norm } from '../grid/point.ts';

/** Both ends are included. It is empty if `from > to`. */
export interface Interval {
  from: number;
  to: number;
}

/** A straight line from (x, y) to (x + dx, y + dy). A body that stands has one of no length. */
export interface Line {
  readonly x: number;
  readonly y: number;
  readonly dx: number;
  readonly dy: number;
}

/** A line that is followed at a steady speed over an interval of time. Only a line of no length may last for ever. */
export interface Move extends Line, Readonly<Interval> {}

/** Scratch memory for `comesWithin`. */
const near: Interval = { from: 0.5, to: 0.5 };

/** Does the line come within `reach` of (0, 0)? If so, `near` says between which fractions of its length. */
export function comesWithin(x: number, y: number, dx: number, dy: number, reach: number): boolean {
  const squared = dx * dx + dy * dy;
  if (squared === 0) {
    near.from = 0;
    near.to = 1;
    return x * x + y * y < reach * reach;
  }
  const across = x * dy - y * dx;
  const depth = reach * reach * squared - across * across;
  if (depth <= 0) return false;
  const half = Math.sqrt(depth) / squared;
  const middle = -(x * dx + y * dy) / squared;
  near.from = Math.max(0, middle - half);
  near.to = Math.min(1, middle + half);
  return near.from < near.to;
}

function include(interval: Interval, from: number, to: number): void {
  if (from < interval.from) interval.from = from;
  if (to > interval.to) interval.to = to;
}

/**
 * A disc drives along `line` in `duration` seconds.
 * Sets `unsafe` to the times of departure at which its middle would come within `reach` of the other's.
 */
export function findUnsafe(line: Line, duration: number, other: Move, reach: number, unsafe: Interval): void {
  const { dx, dy } = line;
  const x = line.x - other.x;
  const y = line.y - other.y;
  unsafe.from = Infinity;
  unsafe.to = -Infinity;
  if (reach <= 0) return;
  if (other.dx === 0 && other.dy === 0) {
    if (comesWithin(x, y, dx, dy, reach))
      include(unsafe, other.from - near.to * duration, other.to - near.from * duration);
    return;
  }

  const span = other.to - other.from;
  if (dx === 0 && dy === 0) {
    if (comesWithin(-x, -y, other.dx, other.dy, reach))
      include(unsafe, other.from + near.from * span - duration, other.from + near.to * span);
    return;
  }
  for (let end = 0; end < 2; end++) {
    const left = other.from - end * duration;
    if (comesWithin(-x - end * dx, -y - end * dy, other.dx, other.dy, reach))
      include(unsafe, left + near.from * span, left + near.to * span);
    const passes = other.from + end * span;
    if (comesWithin(x - end * other.dx, y - end * other.dy, dx, dy, reach))
      include(unsafe, passes - near.to * duration, passes - near.from * duration);
  }

  // Discs graze when the line between their middles is at right angles to the one's velocity relative to the other.
  const cross = dx * other.dy - dy * other.dx;
  if (cross === 0) return;
  const relativeX = dx * span - other.dx * duration;
  const relativeY = dy * span - other.dy * duration;
  const scale = reach / norm(relativeX, relativeY);
  for (let side = -1; side < 2; side += 2) {
    const gapX = -side * scale * relativeY - x;
    const gapY = side * scale * relativeX - y;
    const s = (gapX * other.dy - gapY * other.dx) / cross;
    const u = ((s * dx - gapX) * other.dx + (s * dy - gapY) * other.dy) / (other.dx * other.dx + other.dy * other.dy);
    const time = other.from + u * span - s * duration;
    const isInSquare = s > 0 && s < 1 && u > 0 && u < 1;
    if (isInSquare) include(unsafe, time, time);
  }
}
