// Bodies that would overlap after their moves are moved apart, the lighter by more (Weiss, Litteneker, Jiang and
// Terzopoulos, "Position-based multi-agent dynamics", 2017).
import { withRoom } from '../../grid/layer.ts';
import { norm } from '../../grid/point.ts';
import { isYielding, press } from './right-of-way.ts';
import type { Pairs } from './pairs.ts';
import {
  FLAGS,
  HOLDING,
  ID,
  LIMIT,
  MASS,
  MODE,
  MOVE_X,
  MOVE_Y,
  QUARRY,
  RADIUS,
  RANK,
  RESTLESS_FOR,
  SPEED,
  TEAM,
  TOUCHES,
  VX,
  VY,
  WALKING,
  WAS_AT_WALL,
  WISH_X,
  WISH_Y,
  X,
  Y,
} from './records.ts';

// The next four are distances between two bodies' middles, as shares of the sum of their radii.
/** Two standing bodies (resting, waiting or holding) are pushed apart only if they are nearer than this. */
const AT_REST = 0.99;
/** No move may bring two bodies nearer than this. */
const DEEPEST = 0.72;
/** Replaces `DEEPEST` if one of the two stands fast, so that nobody squeezes through too narrow a gap beside it. */
const DEEPEST_IF_FIRM = 0.96;
/** Two bodies that are nearer than this count as touching, and one may claim the right of way. */
const PRESSING = 1.15;

/** A resting body is not moved by a walker that is this many times lighter. */
export const IMMOVABLE = 4;
/**
 * Of two bodies that walk beside a wall, the one in front counts as this many times heavier.
 * Otherwise they would wedge each other in a door.
 */
const IN_FRONT = 6;
/** Where there is no room, those who rest stop pushing each other after this many seconds. */
export const RESTLESS = 12;

/** A body's resistance to being pushed. One that gives way is all but weightless, and one that stands counts half. */
function weightOf(records: Float64Array, at: number): number {
  const mass = records[at + MASS];
  if (isYielding(records, at)) return mass * 0.02;
  return records[at + MODE] > HOLDING ? mass : mass * 0.5;
}

/** Is `b` unable to push `a`? */
function isFirm(records: Float64Array, a: number, b: number): boolean {
  const own = records[a + MODE];
  const other = records[b + MODE];
  if (own === HOLDING) return true;
  if (records[b + QUARRY] === records[a + ID] && records[a + QUARRY] !== records[b + ID]) return true;
  if (records[a + TEAM] !== records[b + TEAM] && other > HOLDING) return own < HOLDING;
  return (
    own < HOLDING &&
    (other > HOLDING ? records[a + MASS] > IMMOVABLE * records[b + MASS] : records[a + RESTLESS_FOR] > RESTLESS)
  );
}

/**
 * How much `a` is to blame for an overlap with `b`, a body of another team.
 * Each is pushed back by its share of the blame.
 * The blame is how far its move closes in. Two tiny terms break ties: if neither closes in, the blame falls on the one
 * that moved in the last step, and if neither did, on both.
 */
function blameOf(records: Float64Array, a: number, b: number): number {
  const dx = records[b + X] - records[a + X];
  const dy = records[b + Y] - records[a + Y];
  const closing = Math.max(0, dx * records[a + MOVE_X] + dy * records[a + MOVE_Y]);
  return closing + records[a + RADIUS] * (1e-6 * norm(records[a + VX], records[a + VY]) + 1e-18 * records[a + RADIUS]);
}

/** The share of a push that moves the first body, or -1 if neither may be moved. */
function shareOf(records: Float64Array, a: number, b: number): number {
  if (isFirm(records, a, b)) return isFirm(records, b, a) ? -1 : 0;
  if (isFirm(records, b, a)) return 1;
  if (records[a + TEAM] !== records[b + TEAM])
    return blameOf(records, a, b) / (blameOf(records, a, b) + blameOf(records, b, a));
  let weight = weightOf(records, a);
  if (
    (records[a + FLAGS] | records[b + FLAGS]) & WAS_AT_WALL &&
    records[a + MODE] === WALKING &&
    records[b + MODE] === WALKING
  ) {
    const lead =
      (records[a + X] - records[b + X]) * (records[a + WISH_X] + records[b + WISH_X]) +
      (records[a + Y] - records[b + Y]) * (records[a + WISH_Y] + records[b + WISH_Y]);
    weight *= lead > 0 ? IN_FRONT : 1 / IN_FRONT;
  }
  return weightOf(records, b) / (weight + weightOf(records, b));
}

/**
 * Records that `b` touches `a`.
 * The speed that limits a push on `a` rises to that of `b`, so that a fast body can part slow ones.
 */
function touch(records: Float64Array, a: number, b: number): void {
  records[a + TOUCHES]++;
  if (records[b + SPEED] > records[a + LIMIT]) records[a + LIMIT] = records[b + SPEED];
  if (records[b + MODE] > HOLDING) records[a + RESTLESS_FOR] = 0;
}

export class Contacts {
  /** The offsets of the two records of each pair that may touch in this step. */
  private ends = new Int32Array(1024);
  /** For each of those pairs, the result of `shareOf`. It is NaN until it is first needed. */
  private shares = new Float64Array(512);
  private count = 0;

  /** Lists the pairs that may touch, and settles who gives way. No move of this step is longer than `longestMove`. */
  find(records: Float64Array, { pairs, end: pairsEnd }: Pairs, longestMove: number): void {
    const ends = (this.ends = withRoom(this.ends, pairsEnd));
    this.shares = withRoom(this.shares, pairsEnd / 2).fill(NaN, 0, pairsEnd / 2);
    let count = 0;
    for (let pair = 0; pair < pairsEnd; pair += 2) {
      const a = pairs[pair];
      const b = pairs[pair + 1];
      const dx = records[b + X] - records[a + X];
      const dy = records[b + Y] - records[a + Y];
      const squared = dx * dx + dy * dy;
      const touching = records[a + RADIUS] + records[b + RADIUS];
      const reach = touching + 2 * longestMove;
      ends[2 * count] = a;
      ends[2 * count + 1] = b;
      count += +(squared < reach * reach);
      if (squared >= PRESSING * PRESSING * touching * touching) continue;
      if (records[a + RANK] < records[b + RANK]) press(records, a, b);
      else if (records[b + RANK] < records[a + RANK]) press(records, b, a);
      touch(records, a, b);
      touch(records, b, a);
    }
    this.count = count;
  }

  /**
   * Makes one pass over the contacts, and pushes apart the pairs that would overlap.
   * Returns 0 if it pushed none, 2 if most of the pushed pairs were at rest, and otherwise 1.
   * The caller looks that up in `PASSES`: bodies at rest need more passes to spread out.
   */
  separate(records: Float64Array): number {
    const { ends, shares, count } = this;
    let pushes = 0;
    let atRest = 0;
    for (let contact = 0; contact < count; contact++) {
      const a = ends[2 * contact];
      const b = ends[2 * contact + 1];
      let dx = records[b + X] + records[b + MOVE_X] - records[a + X] - records[a + MOVE_X];
      let dy = records[b + Y] + records[b + MOVE_Y] - records[a + Y] - records[a + MOVE_Y];
      const touching = records[a + RADIUS] + records[b + RADIUS];
      const areResting = records[a + MODE] <= HOLDING && records[b + MODE] <= HOLDING;
      const least = areResting ? AT_REST * touching : (1 - 1e-9) * touching;
      if (dx * dx + dy * dy >= least * least) continue;
      // Between teams the share is worked out anew, since each pass may change who closes in.
      const isKnown = !Number.isNaN(shares[contact]) && records[a + TEAM] === records[b + TEAM];
      const share = isKnown ? shares[contact] : (shares[contact] = shareOf(records, a, b));
      if (share < 0) continue;
      // Two bodies on one spot part in a direction that depends on the pair.
      if (dx === 0 && dy === 0) {
        dx = 1e-9 * touching * ((contact % 7) - 3.5);
        dy = 1e-9 * touching * ((contact % 5) - 2.5);
      }
      const gap = norm(dx, dy);
      const push = (touching - gap) / gap;
      records[a + MOVE_X] -= share * push * dx;
      records[a + MOVE_Y] -= share * push * dy;
      records[b + MOVE_X] += (1 - share) * push * dx;
      records[b + MOVE_Y] += (1 - share) * push * dy;
      pushes++;
      atRest += +areResting;
    }
    if (pushes === 0) return 0;
    return 2 * atRest > pushes ? 2 : 1;
  }

  /**
   * The last resort: where two bodies would end too deep in each other, the one that closes in more stays where it is.
   * The loop always ends, since at worst every body stays.
   */
  forbidDeepOverlaps(records: Float64Array): void {
    const { ends, shares, count } = this;
    for (let hasStopped = true; hasStopped;) {
      hasStopped = false;
      for (let contact = 0; contact < count; contact++) {
        const a = ends[2 * contact];
        const b = ends[2 * contact + 1];
        const dx = records[b + X] - records[a + X];
        const dy = records[b + Y] - records[a + Y];
        const x = dx + (records[b + MOVE_X] - records[a + MOVE_X]);
        const y = dy + (records[b + MOVE_Y] - records[a + MOVE_Y]);
        // The record of the body that takes none of the push, or -1.
        let firm = -1;
        if (shares[contact] === 0) firm = a;
        else if (shares[contact] === 1) firm = b;
        const touching = records[a + RADIUS] + records[b + RADIUS];
        const isFirm =
          firm >= 0 && records[firm + MODE] <= HOLDING && records[a + b - firm + QUARRY] !== records[firm + ID];
        const least = Math.max(DEEPEST * touching, isFirm ? Math.min(DEEPEST_IF_FIRM * touching, norm(dx, dy)) : 0);
        // A pair that was too close before the move is let be, so that it can move apart.
        if (x * x + y * y >= least * least || dx * dx + dy * dy < 0.999 * least * least) continue;
        const first = dx * records[a + MOVE_X] + dy * records[a + MOVE_Y];
        const second = -dx * records[b + MOVE_X] - dy * records[b + MOVE_Y];
        if (first <= 0 && second <= 0) continue;
        const at = first > second ? a : b;
        records[at + MOVE_X] = records[at + MOVE_Y] = 0;
        hasStopped = true;
      }
    }
  }
}
