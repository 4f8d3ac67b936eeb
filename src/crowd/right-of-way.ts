// Avoidance alone lets two crowds stand nose to nose in a door for ever. So a unit that is held up loses its patience:
// it walks on at those whom it outranks, and pushes them aside. The highest rank always gets on, and so in turn do all.
// The constants of this folder were chosen on the scenes in test/support/scenes.js, for quick arrival and little jostling.
import { clamp, distance } from '../grid/point.ts';
import type { Body } from './body.ts';

/** The delay at which a unit begins to push, and that at which it slips through whoever cannot make way. */
const PUSHES_AFTER = 1;
const SLIPS_AFTER = 12;
/** It slips through those who go its own way only after this much more, since they are mostly a queue. */
const LONGEST_QUEUE = 120;
/** A unit is being held up while it gains less than this share of its pace. */
const SLOW = 0.4;
/** How much more readily a unit is moved by one who outranks it. */
const WEIGHT = 8;
/** Bodies are in touch up to this many times their summed radii. */
const TOUCHING = 1.25;

export function areInTouch(a: Body, b: Body): boolean {
  return distance(a, b) < TOUCHING * (a.radius + b.radius);
}

function goSameWay(a: Body, b: Body): boolean {
  return a.preferred.x * b.preferred.x + a.preferred.y * b.preferred.y > 0;
}

/** Walkers outrank those who stand. Among walkers the older order wins, and then the shorter way to go. */
function outranks(a: Body, b: Body): boolean {
  if (!a.isWalking || !b.isWalking) return a.isWalking;
  return (a.rank - b.rank || a.remaining - b.remaining || a.id - b.id) < 0;
}

/** Does `a` leave it to `b` to get out of the way? */
export function pushes(a: Body, b: Body): boolean {
  return a.delay > PUSHES_AFTER && outranks(a, b);
}

/** The last resort, as in a passage that is one body wide and blocked: for a moment the two pass through each other. */
export function slips(a: Body, b: Body): boolean {
  if (a.delay <= SLIPS_AFTER && b.delay <= SLIPS_AFTER) return false;
  const senior = outranks(a, b) ? a : b;
  const patience = goSameWay(a, b) ? LONGEST_QUEUE : a.isWalking && b.isWalking ? 0 : SLIPS_AFTER;
  return senior.delay > SLIPS_AFTER && senior.standstill >= patience;
}

/** The share of an overlap that `a` must undo. Larger bodies are heavier, and no chaser shoves its quarry along. */
export function shareOfPush(a: Body, b: Body): number {
  if ((a.quarry === b) !== (b.quarry === a)) return a.quarry === b ? 1 : 0;
  const own = a.radius * (pushes(a, b) ? WEIGHT : 1);
  const other = b.radius * (pushes(b, a) ? WEIGHT : 1);
  return other / (own + other);
}

/** Those who are held up together, and go the same way, share the best rank among them. So a whole queue wins or yields. */
export function updateRank(body: Body): void {
  if (body.delay === 0) body.rank = body.seniority;
  else
    for (const other of body.neighbors)
      if (other.rank < body.rank && other.isWalking && goSameWay(body, other) && areInTouch(body, other))
        body.rank = other.rank;
}

/** After a step in which it could have gained `stride`. */
export function updateDelay(body: Body, stride: number): void {
  const gain = clamp(body.remaining - body.course.lengthFrom(body), 0, stride);
  body.lastDelay = (SLOW * stride - gain) / body.radius;
  body.delay = Math.max(0, body.delay + body.lastDelay);
  // Once it slips, it goes on doing so for a few radii, or it would be pushed back out of whoever it is passing.
  if (body.delay > SLIPS_AFTER && body.lastDelay > 0) body.delay = SLIPS_AFTER + 2.5;
  body.standstill = body.delay > SLIPS_AFTER ? body.standstill + Math.max(0, body.lastDelay) : 0;
}
