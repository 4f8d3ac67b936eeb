// Makes a body's move, and notes how well it is getting on.
import { norm } from '../../grid/point.ts';
import { RESTLESS } from './contacts.ts';
import * as R from './records.ts';

/** A body has stalled below this share of its speed. */
const STALLED = 0.2;
/** A body's `SLOWNESS` is an average over about this many seconds. */
const MEMORY = 0.6;
/** A body has made progress when it is this many radii further than before. */
const PROGRESS = 0.5;
/** A body that was pushed back must first make up for that, but for no more than this many radii. */
const MOST_OWED = 2;
/** A second in which a resting body is left alone makes up for this many of being pushed. */
const CALMING = 0.5;

export function makeMove(records: Float64Array, at: number, seconds: number): void {
  const mode = records[at + R.MODE];
  const wishX = records[at + R.WISH_X];
  const wishY = records[at + R.WISH_Y];
  let x = records[at + R.MOVE_X];
  let y = records[at + R.MOVE_Y];
  const length = norm(x, y);
  // Where pushes cancel out, rounding must not keep a crowd awake.
  if (mode <= R.HOLDING && length < 1e-9 * records[at + R.RADIUS]) x = y = 0;
  const isOnCourse = x === wishX && y === wishY;
  let flags = isOnCourse ? records[at + R.FLAGS] | R.IS_ON_COURSE : records[at + R.FLAGS] & ~R.IS_ON_COURSE;
  if (mode === R.WALKING && !isOnCourse && records[at + R.BLOCKER] >= 0) flags |= R.IS_BENT;
  records[at + R.FLAGS] = flags;
  records[at + R.X] += x;
  records[at + R.Y] += y;
  records[at + R.VELOCITY_X] = x / seconds;
  records[at + R.VELOCITY_Y] = y / seconds;
  records[at + R.CLEAR_FOR] -= length;
  if (mode < R.HOLDING && (x !== 0 || y !== 0)) records[at + R.RESTLESS_FOR] += seconds;
  // Time without a push lowers the count, so that the pushes which a growing heap gets now and then do not add up.
  else if (records[at + R.RESTLESS_FOR] <= RESTLESS)
    records[at + R.RESTLESS_FOR] = Math.max(0, records[at + R.RESTLESS_FOR] - CALMING * seconds);
  const along = x * wishX + y * wishY;
  if (along > 0 && !(flags & (R.MUST_TURN | R.IS_THROWN))) {
    records[at + R.FACE_X] = x;
    records[at + R.FACE_Y] = y;
  }
  if (mode === R.WALKING) noteProgress(records, at, along / norm(wishX, wishY) || 0, isOnCourse, seconds);
}

function noteProgress(records: Float64Array, at: number, gained: number, isOnCourse: boolean, seconds: number): void {
  const radius = records[at + R.RADIUS];
  const pace = records[at + R.SPEED] / records[at + R.GROUND];
  const headway = isOnCourse ? 1 : gained / (pace * seconds) || 0;
  const stalledFor = records[at + R.STALLED_FOR];
  const lost = Math.min(1, Math.max(0, 1 - headway));
  const gain = Math.max(-MOST_OWED * radius, records[at + R.GAIN] + gained);
  const hasProgressed = gain >= PROGRESS * radius;
  records[at + R.RESTLESS_FOR] = 0;
  records[at + R.STALLED_FOR] = headway < STALLED ? stalledFor + seconds : Math.max(0, stalledFor - 4 * seconds);
  records[at + R.SLOWNESS] += (lost - records[at + R.SLOWNESS]) * Math.min(1, seconds / MEMORY);
  records[at + R.GAIN] = hasProgressed ? 0 : gain;
  if (hasProgressed) records[at + R.STUCK_FOR] = 0;
  // Time counts in full for a body that can walk its own width in a second. A slower body is given longer.
  else if (!isOnCourse) records[at + R.STUCK_FOR] += seconds * Math.min(1, pace / (2 * radius));
}
