// Angles, by arithmetic alone. The engines' own Math.atan2, Math.sin and Math.cos differ in their last bits, and games in
// lockstep need the same bits everywhere. These are right to about 1e-15.
import type { Point } from '../grid/point.ts';

const QUARTER_TURN = Math.PI / 2;
// The power series multiply by these tables, since dividing takes several times as long.
/** 1 / n. */
const INVERSES = Float64Array.from({ length: 24 }, (_, n) => 1 / n);
/** 1 / (n × (n + 1)). */
const PAIR_INVERSES = Float64Array.from({ length: 17 }, (_, n) => 1 / (n * (n + 1)));

/** The angle of a vector, from -π to π. */
export function angleOf(x: number, y: number): number {
  const across = Math.abs(x);
  const up = Math.abs(y);
  if (up === 0) return x < 0 ? Math.PI : 0;
  const inQuadrant = up <= across ? arcTangent(up / across) : QUARTER_TURN - arcTangent(across / up);
  return Math.sign(y) * (x < 0 ? Math.PI - inQuadrant : inQuadrant);
}

/** The angle of a slope from 0 to 1. The angle is halved twice, so that the power series needs few terms. */
function arcTangent(slope: number): number {
  const half = slope / (1 + Math.sqrt(1 + slope * slope));
  const quarter = half / (1 + Math.sqrt(1 + half * half));
  let sum = 0;
  for (let power = 23; power > 0; power -= 2) sum = INVERSES[power] - quarter * quarter * sum;
  return 4 * quarter * sum;
}

/** The vector of length 1 at an angle: its cosine and its sine. */
export function directionOf(angle: number): Point {
  const quarters = Math.round(angle / QUARTER_TURN);
  const rest = angle - quarters * QUARTER_TURN;
  let cos = 1;
  let sin = 1;
  for (let power = 16; power > 0; power -= 2) {
    cos = 1 - rest * rest * PAIR_INVERSES[power - 1] * cos;
    sin = 1 - rest * rest * PAIR_INVERSES[power] * sin;
  }
  sin *= rest;
  const quadrant = quarters & 3;
  if (quadrant === 0) return { x: cos, y: sin };
  if (quadrant === 1) return { x: 0 - sin, y: cos };
  return quadrant === 2 ? { x: -cos, y: 0 - sin } : { x: sin, y: -cos };
}

export function headingOf(from: Point, to: Point): number {
  return angleOf(to.x - from.x, to.y - from.y);
}

/** The shorter turn from one heading to another, from -π to π. */
export function turnBetween(from: number, to: number): number {
  const turn = to - from;
  return turn - 2 * Math.PI * Math.round(turn / (2 * Math.PI));
}
