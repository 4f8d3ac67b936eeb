// A body with a turn rate goes only where it faces, like a tank.
import { angleOf, directionOf, turnBetween } from '../../geometry/angles.ts';
import { norm, type Point } from '../../grid/point.ts';
import type { Body } from './body.ts';
import { FACE_X, FACE_Y, FOLLOWS_WAY, TARGET_X, TARGET_Y } from './records.ts';

/**
 * With this many radians or more left to turn, a body turns on the spot.
 * With less it drives while it turns, and speeds up as the angle shrinks.
 */
const ON_THE_SPOT = 0.5;

/** Turns a body towards the move (x, y). Returns the move that it can make, which is at most `most` long. */
export function turnAndGo(body: Body, x: number, y: number, most: number, seconds: number): Point {
  const length = norm(x, y);
  if (length === 0) return { x, y };
  const yaw = angleOf(body.get(FACE_X), body.get(FACE_Y));
  const turn = turnBetween(yaw, angleOf(x, y));
  const left = Math.abs(turn) - body.turnRate * seconds;
  const face =
    left > 0 ? directionOf(yaw + Math.sign(turn) * body.turnRate * seconds) : { x: x / length, y: y / length };
  body.set(FACE_X, face.x);
  body.set(FACE_Y, face.y);
  if (left <= 0 && length <= most) return { x, y };
  // It must turn faster than the bearing of its next point changes, or it would circle that for ever.
  const gap = norm(body.get(TARGET_X) - body.x, body.get(TARGET_Y) - body.y);
  const tightest = left > 0 && body.has(FOLLOWS_WAY) ? body.turnRate * seconds * gap : Infinity;
  const driven = Math.min(most, tightest, length * Math.max(0, Math.min(1, 1 - left / ON_THE_SPOT)));
  return { x: driven * face.x + 0, y: driven * face.y + 0 };
}
