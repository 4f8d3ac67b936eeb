import type { IndexArray } from '../../algorithm.ts';

/** Entries to a block: enough that a join reads mostly in order, and few enough to waste little on a short label. */
const BLOCK = 64;

/**
 * Hub labels while they are built. Hubs are taken one after another, and each adds at most one entry to a
 * corner's label, so all labels grow at once. They share one set of arrays, which is handed out in blocks:
 *
 *     blocks:   | none | corner 7, full | corner 3 ...  | corner 7 ...  |
 *                                      ^                |        ^ newest[7]
 *                                      '--- earlier ----'
 *
 * A label is read backwards, from its newest entry to the start of that block, and then through the earlier
 * blocks. The arrays are made at their full size, of which only the part in use takes memory.
 */
export class GrowingLabels {
  count = 0;
  /** The distance from the present hub to each of its own hubs, and Infinity to the others. */
  readonly fromHub: Float64Array;
  private hub = 0;
  private readonly hubs: Int32Array;
  private readonly distances: Float64Array;
  private readonly slopes: Float32Array;
  /**
   * For each entry, 2 × next + way.
   * `next` is the entry of the next corner on the path to the hub, and `way` is how this corner is wrapped.
   */
  private readonly nexts: Int32Array;
  /** Each corner's newest entry. Entry 0 stands for none. */
  private readonly newest: Int32Array;
  /** For each block, the last entry of the same label's block before it, or 0. */
  private readonly earlier: Int32Array;
  private blocks = 1;

  constructor(corners: number, mostEntries: number) {
    const size = mostEntries + (corners + 1) * BLOCK;
    this.fromHub = new Float64Array(corners).fill(Infinity);
    this.hubs = new Int32Array(size);
    this.distances = new Float64Array(size);
    this.slopes = new Float32Array(size);
    this.nexts = new Int32Array(size);
    this.newest = new Int32Array(corners);
    this.earlier = new Int32Array(Math.ceil(size / BLOCK));
  }

  /** Makes this the present hub, whose own label is spread out in `fromHub` so that a join needs no look-up. */
  standAt(hub: number): void {
    const { hubs, distances, fromHub, newest } = this;
    for (let entry = newest[this.hub]; entry > 0; entry = this.before(entry)) fromHub[hubs[entry]] = Infinity;
    for (let entry = newest[hub]; entry > 0; entry = this.before(entry)) fromHub[hubs[entry]] = distances[entry];
    this.hub = hub;
  }

  /**
   * The least distance from the present hub to a corner, by way of a hub that is in the labels of both.
   * It stops at the first distance that is at most `enough`.
   */
  throughEarlierHub(corner: number, enough: number): number {
    const { hubs, distances, fromHub, earlier } = this;
    let least = fromHub[corner];
    for (let last = this.newest[corner]; last > 0 && least > enough; last = earlier[(last / BLOCK) | 0]) {
      for (let entry = last, first = last & -BLOCK; entry >= first; entry--) {
        const length = fromHub[hubs[entry]] + distances[entry];
        if (length < least && (least = length) <= enough) break;
      }
    }
    return least;
  }

  /** Gives a directed corner an entry for the present hub, which it reaches by way of the corner `next`. */
  add(directed: number, next: number, slope: number, distance: number): void {
    const { newest } = this;
    let entry = newest[directed >> 1] + 1;
    if (entry === 1 || entry % BLOCK === 0) {
      this.earlier[this.blocks] = entry - 1;
      entry = BLOCK * this.blocks++;
    }
    newest[directed >> 1] = entry;
    this.hubs[entry] = this.hub;
    this.distances[entry] = distance;
    // A query reads the entries whose slope is below its own.
    // So the slope is rounded down, which at worst makes a query read one entry more.
    this.slopes[entry] = slope * (1 - 2 ** -22);
    this.nexts[entry] = 2 * (next === this.hub ? 0 : newest[next]) + (directed & 1);
    this.count++;
  }

  /** The arrays of `HubLabels`: the entries grouped by directed corner, and each group sorted by slope. */
  finish(): IndexArray[] {
    const { count, newest, nexts } = this;
    const starts = new Int32Array(2 * newest.length + 1);
    const hubs = new Int32Array(count);
    const slopes = new Float32Array(count);
    const distances = new Float64Array(count);
    const ways = new Int32Array(2 * count);
    const placeOf = new Int32Array(BLOCK * this.blocks).fill(-1, 0, 1);
    const group = new Int32Array(newest.length);
    for (let directed = 0; directed < 2 * newest.length; directed++) {
      const start = starts[directed];
      let size = 0;
      for (let entry = newest[directed >> 1]; entry > 0; entry = this.before(entry)) {
        if ((nexts[entry] ^ directed) & 1) continue;
        const slope = this.slopes[entry];
        let at = size++;
        for (; at > 0 && slopes[start + at - 1] > slope; at--) {
          group[at] = group[at - 1];
          slopes[start + at] = slopes[start + at - 1];
        }
        group[at] = entry;
        slopes[start + at] = slope;
      }
      for (let at = 0, place = start; at < size; at++, place++) {
        placeOf[group[at]] = place;
        hubs[place] = this.hubs[group[at]];
        distances[place] = this.distances[group[at]];
        ways[2 * place] = directed >> 1;
        ways[2 * place + 1] = nexts[group[at]] >> 1;
      }
      starts[directed + 1] = start + size;
    }
    for (let place = 0; place < count; place++) ways[2 * place + 1] = placeOf[ways[2 * place + 1]];
    return [starts, hubs, slopes, distances, ways];
  }

  private before(entry: number): number {
    return entry % BLOCK === 0 ? this.earlier[entry / BLOCK] : entry - 1;
  }
}
