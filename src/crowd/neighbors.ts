import { withRoom } from '../grid/layer.ts';
import { norm } from '../grid/point.ts';
import type { Body } from './body.ts';

/** Six equal discs can touch one. The rest are for looking ahead. */
const MOST_NEIGHBORS = 10;
/** The side of a bucket's square, in mean radii. */
const SIDE = 5;

/** Finds the bodies near one, by a hash table of squares. A body is listed in every square that it overlaps. */
export class NeighborFinder {
  private bodies: readonly Body[] = [];
  private perSide = 1;
  /** For each bucket its first pair, or -1. A pair is a body's index and the next pair. */
  private heads = new Int32Array(0);
  private pairs = new Int32Array(0);
  /** The x, y and radius of each body, and the last search that has met it. */
  private discs = new Float64Array(0);
  private met = new Int32Array(0);
  private searches = 0;
  private readonly gaps = new Float64Array(MOST_NEIGHBORS + 1);
  private readonly nearest = new Int32Array(MOST_NEIGHBORS + 1);

  load(bodies: readonly Body[]): void {
    this.bodies = bodies;
    this.perSide = bodies.length / (SIDE * bodies.reduce((sum, { radius }) => sum + radius, 0));
    const buckets = 8 << (32 - Math.clz32(bodies.length));
    this.heads = (this.heads.length === buckets ? this.heads : new Int32Array(buckets)).fill(-1);
    this.met = withRoom(this.met, bodies.length).fill((this.searches = 0));
    const discs = (this.discs = withRoom(this.discs, 3 * bodies.length));
    const { heads, perSide } = this;
    for (let index = 0, pair = 0; index < bodies.length; index++) {
      const { x, y, radius } = bodies[index];
      discs[3 * index] = x;
      discs[3 * index + 1] = y;
      discs[3 * index + 2] = radius;
      for (let row = Math.floor((y - radius) * perSide); row <= (y + radius) * perSide; row++) {
        for (let col = Math.floor((x - radius) * perSide); col <= (x + radius) * perSide; col++, pair += 2) {
          const bucket = this.bucketOf(col, row);
          const pairs = (this.pairs = withRoom(this.pairs, pair + 2));
          pairs[pair] = index;
          pairs[pair + 1] = heads[bucket];
          heads[bucket] = pair;
        }
      }
    }
  }

  /** Fills a body's `neighbors` with the nearest of those whose edges come within `range` of its centre. */
  find(body: Body, range: number): void {
    const { heads, pairs, discs, met, gaps, nearest, perSide, bodies } = this;
    const { x, y, neighbors } = body;
    const search = ++this.searches;
    let count = 0;
    let limit = range;
    for (let row = Math.floor((y - range) * perSide); row <= (y + limit) * perSide; row++) {
      for (let col = Math.floor((x - limit) * perSide); col <= (x + limit) * perSide; col++) {
        for (let pair = heads[this.bucketOf(col, row)]; pair >= 0; pair = pairs[pair + 1]) {
          const other = pairs[pair];
          if (met[other] === search) continue;
          met[other] = search;
          const gap = norm(discs[3 * other] - x, discs[3 * other + 1] - y) - discs[3 * other + 2];
          if (gap >= limit || bodies[other] === body) continue;
          let at = count;
          for (; at > 0 && gaps[at - 1] > gap; at--) {
            gaps[at] = gaps[at - 1];
            nearest[at] = nearest[at - 1];
          }
          gaps[at] = gap;
          nearest[at] = other;
          if (count < MOST_NEIGHBORS) count++;
          if (count === MOST_NEIGHBORS) limit = gaps[count - 1];
        }
      }
    }
    for (let at = 0; at < count; at++) neighbors[at] = bodies[nearest[at]];
    if (neighbors.length > count) neighbors.length = count;
  }

  private bucketOf(col: number, row: number): number {
    return (Math.imul(row | 0, 0x9e3779b1) + col) & (this.heads.length - 1);
  }
}
