// The bodies of one step as records in one flat array, and the pairs of them that are near each other. With thousands of
// bodies, a step spends its time waiting for memory, so nothing between loading and unloading touches an object.
import { withRoom } from '../../grid/layer.ts';
import { norm } from '../../grid/point.ts';
import { type Body, WALKING } from './body.ts';

/** In one step no body moves further than this many of its radii, so none can pass through another. */
export const LONGEST_MOVE = 0.6;
/** A body looks this many seconds ahead, unless it touches so many others that it could not act on what it saw. A chaser is more reckless. */
export const HORIZON = 0.5;
const HEMMED_IN = 2;

/** The fields of a record. Most are those of `Body`. Velocities are moves, over one step. */
export const X = 0;
export const Y = 1;
export const RADIUS = 2;
export const MODE = 3;
/** The move that it is about to make. */
export const MOVE_X = 4;
export const MOVE_Y = 5;
export const WISH_X = 6;
export const WISH_Y = 7;
export const VX = 8;
export const VY = 9;
/** What it adds to its wish to get past others, and the most of its wish that the queue in front leaves it. */
export const ASIDE_X = 10;
export const ASIDE_Y = 11;
export const THROTTLE = 12;
/** Its blocker's record or -1, and the gap to that. */
export const BLOCKER = 13;
export const NEAREST = 14;
export const MASS = 15;
/** Where its way ends, from where it stands. */
export const END_X = 16;
export const END_Y = 17;
export const ID = 18;
export const QUARRY = 19;
export const RANK = 20;
export const SENIORITY = 21;
export const STALLED_FOR = 22;
export const BORROWED_FOR = 23;
export const YIELD_X = 24;
export const YIELD_Y = 25;
export const SPEED = 26;
/** The speed of the fastest that touches it, or its own. Once moves are proposed, the longest that it may make. */
export const LIMIT = 27;
export const RESTLESS_FOR = 28;
export const TOUCHES = 29;
export const GROUND = 30;
/** By how much its move may differ from the last. */
export const AGILITY = 31;
export const FLAGS = 32;
/** Where its limits end in `WallLimits`. They start where those of the record before end. */
export const LAST_LIMIT = 33;
export const RECORD = 34;

export const [IS_EXACT, WAS_AT_WALL, IS_AT_WALL, IS_BENT, HAS_VERGES] = [1, 2, 4, 8, 16];

export class Throng {
  bodies: Body[] = [];
  records = new Float64Array(0);
  /** The offsets of two records for each pair of bodies of which either has the other in range. */
  pairs = new Int32Array(1024);
  pairsEnd = 0;
  /** Four numbers a body: x, y, how far it looks, and its record's offset. Once as they came, and once by bucket. */
  private spots = new Float64Array(0);
  private sorted = new Float64Array(0);
  private starts = new Int32Array(0);

  clear(most: number): void {
    this.bodies = [];
    this.records = withRoom(this.records, RECORD * most);
    this.spots = withRoom(this.spots, 4 * most);
    this.sorted = withRoom(this.sorted, 4 * most);
  }

  /** Returns the offset of its record. */
  add(body: Body, seconds: number): number {
    const { records, spots } = this;
    const index = this.bodies.push(body) - 1;
    const at = RECORD * index;
    const { x, y, radius, mode, vx, vy } = body;
    const ahead =
      mode === WALKING && body.touches < HEMMED_IN ? 2 * radius + HORIZON * (body.quarry ? 0.4 : 1) * norm(vx, vy) : 0;
    spots[4 * index] = records[at + X] = x;
    spots[4 * index + 1] = records[at + Y] = y;
    spots[4 * index + 2] = Math.max(2 * (1 + LONGEST_MOVE) * radius, ahead);
    spots[4 * index + 3] = at;
    records[at + RADIUS] = radius;
    records[at + MODE] = mode;
    records[at + MOVE_X] =
      records[at + MOVE_Y] =
      records[at + ASIDE_X] =
      records[at + ASIDE_Y] =
      records[at + TOUCHES] =
        0;
    records[at + WISH_X] = body.wishX;
    records[at + WISH_Y] = body.wishY;
    records[at + VX] = vx * seconds;
    records[at + VY] = vy * seconds;
    records[at + THROTTLE] = 1;
    records[at + BLOCKER] = -1;
    records[at + NEAREST] = 0.5 * radius;
    records[at + MASS] = body.mass;
    records[at + END_X] = body.endX - x;
    records[at + END_Y] = body.endY - y;
    records[at + ID] = body.id;
    records[at + QUARRY] = body.quarry ? body.quarry.id : -1;
    records[at + SENIORITY] = body.seniority;
    records[at + STALLED_FOR] = body.stalledFor;
    records[at + SPEED] = records[at + LIMIT] = body.topSpeed;
    records[at + RESTLESS_FOR] = body.restlessFor;
    records[at + GROUND] = body.ground;
    records[at + AGILITY] = body.agility * seconds * seconds;
    records[at + FLAGS] = (body.isExact ? IS_EXACT : 0) | (body.isAtWall ? WAS_AT_WALL : 0);
    return at;
  }

  /** Sorts the bodies into square buckets, row by row, so that those in a stretch of a row lie side by side. */
  findPairs(): void {
    const { spots, sorted } = this;
    const count = this.bodies.length;
    let [left, top, right, bottom, ranges] = [Infinity, Infinity, -Infinity, -Infinity, 0];
    for (let at = 0; at < 4 * count; at += 4) {
      if (spots[at] < left) left = spots[at];
      if (spots[at] > right) right = spots[at];
      if (spots[at + 1] < top) top = spots[at + 1];
      if (spots[at + 1] > bottom) bottom = spots[at + 1];
      ranges += spots[at + 2];
    }
    // However far apart the bodies are, there are only a few buckets for each.
    const [width, height] = [right - left, bottom - top];
    const perSide =
      1 / Math.max(ranges / count, Math.sqrt((width * height) / (4 * count)), (width + height) / (4 * count));
    const [across, down] = [Math.floor(width * perSide) + 1, Math.floor(height * perSide) + 1];
    const starts = (this.starts = withRoom(this.starts, across * down + 2).fill(0, 0, across * down + 2));
    const bucketAt = (at: number): number =>
      (((spots[at + 1] - top) * perSide) | 0) * across + (((spots[at] - left) * perSide) | 0);
    for (let at = 0; at < 4 * count; at += 4) starts[bucketAt(at) + 2] += 4;
    for (let bucket = 2; bucket < across * down + 2; bucket++) starts[bucket] += starts[bucket - 1];
    for (let at = 0; at < 4 * count; at += 4) {
      const to = (starts[bucketAt(at) + 1] += 4) - 4;
      for (let field = 0; field < 4; field++) sorted[to + field] = spots[at + field];
    }
    this.listPairs(left, top, perSide, across, down);
  }

  /** A pair is listed by the one that comes first, unless only the other has it in range. */
  private listPairs(left: number, top: number, perSide: number, across: number, down: number): void {
    const { sorted, starts } = this;
    let { pairs } = this;
    let end = 0;
    for (let a = 0; a < 4 * this.bodies.length; a += 4) {
      const x = sorted[a];
      const y = sorted[a + 1];
      const range = sorted[a + 2];
      const own = sorted[a + 3] | 0;
      const firstCol = Math.max(0, ((x - range - left) * perSide) | 0);
      const lastCol = Math.min(across - 1, ((x + range - left) * perSide) | 0);
      const lastRow = Math.min(down - 1, ((y + range - top) * perSide) | 0);
      for (let row = Math.max(0, ((y - range - top) * perSide) | 0); row <= lastRow; row++) {
        const from = starts[row * across + firstCol];
        const to = starts[row * across + lastCol + 1];
        if (end + to - from + 2 > pairs.length) pairs = this.pairs = withRoom(pairs, end + to - from + 2);
        for (let b = from; b < to; b += 4) {
          const dx = sorted[b] - x;
          const dy = sorted[b + 1] - y;
          const squared = dx * dx + dy * dy;
          // Every pair is written, and only one in range is counted, since a branch would often be mispredicted.
          pairs[end] = own;
          pairs[end + 1] = sorted[b + 3];
          end += 2 * (+(squared < range * range) & (+(b > a) | +(squared >= sorted[b + 2] * sorted[b + 2])));
        }
      }
    }
    this.pairsEnd = end;
  }
}
