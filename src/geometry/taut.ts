// Pulls one turn of a path taut, as a string that is let go there would come to rest on the walls.
//
//              turn
//             /    \             The two legs are clear, so a wall in the triangle can only reach in across
//            / o--o \            its third side. The string comes to rest on the convex hull of those
//           /.'####'.\           walls' corners.
//         a    ####    b
import { clamp, distance, type Point } from '../grid/point.ts';
import { EPSILON, type FreeSpace, locate } from './free-space.ts';

/** In cells: how far along each leg `isTaut` steps, to find a point just inside the bend. */
const PROBE = 1e-4;

/** Does the turn rest on a wall? Then a point just inside the bend, half way between the legs, is in that wall. */
export function isTaut(space: FreeSpace, a: Point, turn: Point, b: Point): boolean {
  const first = PROBE / distance(a, turn);
  const second = PROBE / distance(b, turn);
  const x = turn.x + first * (a.x - turn.x) + second * (b.x - turn.x);
  const y = turn.y + first * (a.y - turn.y) + second * (b.y - turn.y);
  return locate(space, x, y) === undefined;
}

/** Pulls a turn taut. Returns the corners that the path from `a` to `b` turns at instead, in order. */
export function pullTaut({ walls, inflation }: FreeSpace, a: Point, turn: Point, b: Point): Point[] {
  const side = Math.sign(cross(a, b, turn.x, turn.y));
  const reach = inflation - 10 * EPSILON;
  const corners: number[] = [];
  const addCorners = (x: number, row: number): void => {
    if (side * cross(a, b, x, row - inflation) > EPSILON) corners.push(x, row - inflation);
    if (side * cross(a, b, x, row + 1 + inflation) > EPSILON) corners.push(x, row + 1 + inflation);
  };
  // The triangle's points from the top down.
  let [top, middle, bottom] = a.y <= b.y ? [a, turn, b] : [b, turn, a];
  if (middle.y < top.y) [top, middle] = [middle, top];
  else if (middle.y > bottom.y) [middle, bottom] = [bottom, middle];
  const longSlope = (bottom.x - top.x) / (bottom.y - top.y);
  const upperSlope = (middle.x - top.x) / (middle.y - top.y);
  const lowerSlope = (bottom.x - middle.x) / (bottom.y - middle.y);
  const shortSideAt = (y: number): number => {
    if (y === middle.y) return middle.x;
    return middle.x + (y - middle.y) * (y < middle.y ? upperSlope : lowerSlope);
  };

  for (let row = Math.floor(top.y - reach); side !== 0 && row < bottom.y + reach; row++) {
    const from = clamp(row - reach, top.y, bottom.y);
    const to = clamp(row + 1 + reach, top.y, bottom.y);
    const first = top.x + (from - top.y) * longSlope;
    const second = top.x + (to - top.y) * longSlope;
    const third = shortSideAt(from);
    const fourth = shortSideAt(to);
    const fifth = middle.y >= from && middle.y <= to ? middle.x : first;
    const end = Math.ceil(Math.max(first, second, third, fourth, fifth) + reach);
    let col = walls.next(row, Math.floor(Math.min(first, second, third, fourth, fifth) - reach), true, end);
    while (col < end) {
      const after = walls.next(row, col, false, end);
      addCorners(col - inflation, row);
      addCorners(after + inflation, row);
      col = walls.next(row, after, true, end);
    }
  }

  // Gift wrapping: from each point, the next is the corner that lies furthest round towards the turn.
  const hull: Point[] = [];
  for (let at = a; hull.length < corners.length;) {
    let next = b;
    for (let index = 0; index < corners.length; index += 2) {
      const x = corners[index];
      const y = corners[index + 1];
      const isAhead = side * cross(at, b, x, y) > EPSILON;
      if (isAhead && side * cross(at, next, x, y) > EPSILON) next = { x, y };
    }
    if (next === b) break;
    hull.push((at = next));
  }
  return hull;
}

/** Positive if (x, y) lies on one side of the line from `a` to `b`, and negative on the other. */
function cross(a: Point, b: Point, x: number, y: number): number {
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}
