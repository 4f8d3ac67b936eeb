// A body that would soon run into another steps aside, and slows down behind one that goes its way.
//
//        . . . . . . . . . . . . . . . .        The lane is as wide as both bodies, and runs along the velocity
//      (a) ------------>        (b)             that a has against b. The sooner a would reach b, and the
//        . . . . . . . . . . . . . . . .        heavier b is, the more a steps to the side where b is not.
import { norm } from '../../grid/point.ts';
import { HORIZON, type Pairs } from './pairs.ts';
import {
  ASIDE_X,
  ASIDE_Y,
  BLOCKER,
  END_X,
  END_Y,
  FLAGS,
  HOLDING,
  ID,
  IS_LED,
  MASS,
  MODE,
  NEAREST,
  QUARRY,
  RADIUS,
  TEAM,
  THROTTLE,
  VX,
  VY,
  WALKING,
  WISH_X,
  WISH_Y,
  X,
  Y,
} from './records.ts';

/** The lane is this much wider than the two bodies. */
const ELBOW_ROOM = 1.08;
/**
 * A body steps to the side where the other is not, but prefers one side so that both choose alike.
 * It keeps to that side even if the other body is this far over on it, as a share of the lane's half-width.
 */
const KEEP_RIGHT = 0.03;
/** In a queue, a body keeps this many seconds behind the one in front. */
const HEADWAY = 0.12;
/** However close it is, it still presses on with this share of its speed. */
const PRESSING = 0.65;

export function anticipate(records: Float64Array, { pairs, end }: Pairs, seconds: number): void {
  const perSecond = 1 / seconds;
  for (let pair = 0; pair < end; pair += 2) {
    const a = pairs[pair];
    const b = pairs[pair + 1];
    const dx = records[b + X] - records[a + X];
    const dy = records[b + Y] - records[a + Y];
    // A body with no wish, and one that has the other behind it, has nothing to do.
    if (dx * records[a + WISH_X] + dy * records[a + WISH_Y] > 0) heed(records, a, b, perSecond);
    if (dx * records[b + WISH_X] + dy * records[b + WISH_Y] < 0) heed(records, b, a, perSecond);
  }
}

/** Lets `a` react to `b`, which is ahead of it. This may set the `BLOCKER`, `THROTTLE` and `ASIDE` fields of `a`. */
function heed(records: Float64Array, a: number, b: number, stepsPerSecond: number): void {
  const dx = records[b + X] - records[a + X];
  const dy = records[b + Y] - records[a + Y];
  const wishX = records[a + WISH_X];
  const wishY = records[a + WISH_Y];
  const touching = records[a + RADIUS] + records[b + RADIUS];
  const squared = wishX * wishX + wishY * wishY;
  const offLine = wishX * dy - wishY * dx;
  const depth = touching * touching * squared - offLine * offLine;
  if (depth > 0) {
    const gap = (wishX * dx + wishY * dy - Math.sqrt(depth)) / Math.sqrt(squared);
    if (gap < records[a + NEAREST] && 9 * depth > touching * touching * squared) {
      records[a + NEAREST] = gap;
      records[a + BLOCKER] = b;
    }
    if (records[b + MODE] === WALKING && wishX * records[b + WISH_X] + wishY * records[b + WISH_Y] > 0) {
      const following = (wishX * records[b + VX] + wishY * records[b + VY]) / squared;
      const throttle =
        Math.max(0, following) + Math.max(0, gap) / (HEADWAY * stepsPerSecond * Math.sqrt(squared)) + PRESSING;
      if (throttle < records[a + THROTTLE]) records[a + THROTTLE] = throttle;
    }
  }
  if (records[a + MODE] !== WALKING || records[a + FLAGS] & IS_LED) return;

  const closingX = wishX - records[b + VX];
  const closingY = wishY - records[b + VY];
  const width = ELBOW_ROOM * touching;
  const closing2 = closingX * closingX + closingY * closingY;
  const ahead = closingX * dx + closingY * dy;
  const across = closingX * dy - closingY * dx;
  const room = width * width * closing2 - across * across;
  if (ahead <= 0 || room <= 0) return;
  const speed = Math.sqrt(squared);
  const soon = 1 - Math.max(0, ahead - Math.sqrt(room)) / closing2 / Math.max(HORIZON * stepsPerSecond, width / speed);
  if (soon <= 0) return;
  const share = shareOf(records, a, b);
  const closing = Math.sqrt(closing2);
  const side = across / (closing * width);
  // It need not step aside faster than it closes in.
  const step = share * soon * Math.min(1, 2.5 * (1 - Math.abs(side))) * Math.min(1.5 * speed, 2 * closing);
  const push = (side > -KEEP_RIGHT ? step : -step) / closing;
  records[a + ASIDE_X] += push * closingY;
  records[a + ASIDE_Y] -= push * closingX;
}

/** The share of the stepping aside that falls to `a`, from 0 to 1. */
function shareOf(records: Float64Array, a: number, b: number): number {
  const dx = records[b + X] - records[a + X];
  const dy = records[b + Y] - records[a + Y];
  const touching = records[a + RADIUS] + records[b + RADIUS];
  const toEnd = norm(records[a + END_X] - records[a + X], records[a + END_Y] - records[a + Y]);
  const isChasing = records[a + QUARRY] === records[b + ID];
  const isNearlyThere = toEnd < 2 * records[a + RADIUS];
  if (isChasing || isNearlyThere || norm(dx, dy) - touching > toEnd) return 0;
  const standsOnEnd =
    records[b + MODE] <= HOLDING &&
    norm(records[a + END_X] - records[b + X], records[a + END_Y] - records[b + Y]) < ELBOW_ROOM * touching;
  if (standsOnEnd) return 0;
  if (records[b + MODE] === HOLDING || records[a + TEAM] !== records[b + TEAM]) return 1;
  return Math.min(1, (2 * records[b + MASS]) / (records[a + MASS] + records[b + MASS]));
}
