// Finds the pairs of bodies that are near each other.
import { withRoom } from '../../grid/layer.ts';
import { norm } from '../../grid/point.ts';
import * as R from './records.ts';
import type { Throng } from './throng.ts';

/** A body looks this many seconds ahead. */
export const HORIZON = 0.5;
/** One that touches this many others does not look ahead, since it could not act on what it saw. */
const HEMMED_IN = 2;
/** A chaser looks only this share as far. */
const RECKLESS = 0.4;

export class Pairs {
  /** The offsets of two records for each pair of bodies of which either has the other in range. */
  pairs = new Int32Array(1024);
  end = 0;
  /** Five numbers a body: x, y, how far it looks, its record's offset, and its id. */
  private spots = new Float64Array(0);
  /**
   * The first four of those numbers, sorted by bucket and then by id, so that nothing depends on the records'
   * order.
   */
  private sorted = new Float64Array(0);
  /** The id of each body in `sorted`. */
  private ids = new Float64Array(0);
  /** Where each bucket begins in `sorted`. */
  private starts = new Int32Array(0);
  private count = 0;

  /** The records of the last layer, with neighbours side by side. */
  get order(): number[] {
    return Array.from({ length: this.count }, (_, index) => this.sorted[4 * index + 3]);
  }

  /** Adds the pairs of one layer. */
  find({ records, end, bodies }: Throng, layer: number): void {
    const spots = (this.spots = withRoom(this.spots, 5 * bodies.length));
    let count = 0;
    for (let at = 0; at < end; at += R.RECORD) {
      if (!(records[at + R.FLAGS] & R.IS_SOLID) || records[at + R.LAYER] !== layer) continue;
      const radius = records[at + R.RADIUS];
      const looks = records[at + R.MODE] === R.WALKING && records[at + R.TOUCHES] < HEMMED_IN;
      const speed = norm(records[at + R.VELOCITY_X], records[at + R.VELOCITY_Y]);
      const foresight = records[at + R.QUARRY] < 0 ? 1 : RECKLESS;
      const ahead = looks ? 2 * radius + HORIZON * foresight * speed : 0;
      spots[5 * count] = records[at + R.X];
      spots[5 * count + 1] = records[at + R.Y];
      spots[5 * count + 2] = Math.max(2 * (1 + R.LONGEST_MOVE) * radius, ahead);
      spots[5 * count + 3] = at;
      spots[5 * count++ + 4] = records[at + R.ID];
      records[at + R.TOUCHES] = 0;
    }
    this.count = count;
    if (count > 0) this.sortIntoBuckets(count);
  }

  /** Sorts the bodies into square buckets, row by row, so that those in a stretch of a row lie side by side. */
  private sortIntoBuckets(count: number): void {
    const { spots } = this;
    const sorted = (this.sorted = withRoom(this.sorted, 4 * count));
    const ids = (this.ids = withRoom(this.ids, count).fill(-1, 0, count));
    let left = Infinity;
    let top = Infinity;
    let right = -Infinity;
    let bottom = -Infinity;
    let longest = 0;
    for (let at = 0; at < 5 * count; at += 5) {
      if (spots[at] < left) left = spots[at];
      if (spots[at] > right) right = spots[at];
      if (spots[at + 1] < top) top = spots[at + 1];
      if (spots[at + 1] > bottom) bottom = spots[at + 1];
      if (spots[at + 2] > longest) longest = spots[at + 2];
    }
    // The ranges are rounded to whole numbers, whose sum does not depend on the order of the records.
    let ranges = 0;
    for (let at = 0; at < 5 * count; at += 5) ranges += Math.ceil((1024 * spots[at + 2]) / longest);
    // However far apart the bodies are, there are only a few buckets for each.
    const width = right - left;
    const height = bottom - top;
    const meanRange = (ranges * longest) / (1024 * count);
    const perSide = 1 / Math.max(meanRange, Math.sqrt((width * height) / (4 * count)), (width + height) / (4 * count));
    const across = Math.floor(width * perSide) + 1;
    const down = Math.floor(height * perSide) + 1;
    const starts = (this.starts = withRoom(this.starts, across * down + 2).fill(0, 0, across * down + 2));
    const bucketAt = (at: number): number =>
      (((spots[at + 1] - top) * perSide) | 0) * across + (((spots[at] - left) * perSide) | 0);
    for (let at = 0; at < 5 * count; at += 5) starts[bucketAt(at) + 2] += 4;
    for (let bucket = 2; bucket < across * down + 2; bucket++) starts[bucket] += starts[bucket - 1];
    const firsts = starts.slice(1, across * down + 1);
    for (let at = 0; at < 5 * count; at += 5) {
      const bucket = bucketAt(at);
      let to = (starts[bucket + 1] += 4) - 4;
      for (; to > firsts[bucket] && ids[(to >> 2) - 1] > spots[at + 4]; to -= 4) {
        ids[to >> 2] = ids[(to >> 2) - 1];
        for (let field = 0; field < 4; field++) sorted[to + field] = sorted[to - 4 + field];
      }
      ids[to >> 2] = spots[at + 4];
      for (let field = 0; field < 4; field++) sorted[to + field] = spots[at + field];
    }
    this.listPairs(count, left, top, perSide, across, down);
  }

  /** Lists each pair once: from the body that comes first in `sorted`, unless only the other body has it in range. */
  private listPairs(count: number, left: number, top: number, perSide: number, across: number, down: number): void {
    const { sorted, starts } = this;
    let { pairs } = this;
    let end = this.end;
    for (let a = 0; a < 4 * count; a += 4) {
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
    this.end = end;
  }
}
