import { BitGrid } from '../grid/bit-grid.ts';
import { DirtyRows, type Layer, withRoom } from '../grid/layer.ts';
import type { Box } from '../grid/point.ts';
import type { FreeSpace } from './free-space.ts';

// The fields of a run in `Runs.table`.
/** The run's first column. */
export const LEFT = 0;
/** The column after its last. */
export const RIGHT = 1;
/**
 * The index of the first run that a ray can pass into, in the band above.
 * Unless there is exactly one such run, the index is complemented (`~index`), and so negative.
 */
export const ABOVE = 2;
/** The same for the band below. */
export const BELOW = 3;
export const RUN_SIZE = 4;
/** A column beyond any map. Every band has a last, *closing* run, which starts and ends here. */
export const BEYOND = 0x7fff;

/**
 * The free space cut into horizontal bands, and each band into runs of free cells, joined to the runs above and
 * below. With no inflation a band is a row. With one, each boundary between two rows gets a band of its own,
 * in which the walls of both rows count. A run's ends lie `inflation` inside its columns.
 *
 * Band `b` lies between `lines[b]` and `lines[b + 1]`. The first and last bands are solid wall.
 */
export class Runs implements Layer {
  readonly space: FreeSpace;
  readonly lines: Float64Array;
  /** Where each band's runs begin in `table`. */
  readonly starts: Int32Array;
  /** How many runs each band has. */
  readonly counts: Int32Array;
  table: Int32Array;
  /** Runs in neighbouring bands must share this many columns for a ray to pass. */
  readonly shared: number;
  private readonly capacities: Int32Array;
  private used = RUN_SIZE;
  private readonly dirty: DirtyRows;
  /** One row of scratch, for the union of two rows of walls. */
  private readonly band: BitGrid;

  constructor(space: FreeSpace) {
    const { width, height } = space.walls;
    const bands = space.inflation > 0 ? 2 * height + 1 : height + 2;
    this.space = space;
    this.shared = space.squeeze ? 0 : 1;
    this.lines = Float64Array.from({ length: bands + 1 }, (_, line) => {
      return space.inflation > 0 ? (line >> 1) + (line & 1 ? space.inflation : -space.inflation) : line - 1;
    });
    this.starts = new Int32Array(bands);
    this.counts = new Int32Array(bands);
    this.capacities = new Int32Array(bands);
    // Until it is built, every band shares this one closing run.
    this.table = new Int32Array(16 * bands).fill(BEYOND, 0, RUN_SIZE);
    this.dirty = new DirtyRows(width, height);
    this.band = new BitGrid(width, 1);
  }

  /** A snapshot of the runs and their walls. The copy is only to be read, and must not be repaired. */
  copy(): Runs {
    const { walls, inflation, shift, squeeze } = this.space;
    const copy = new Runs({ walls: new BitGrid(walls.width, walls.height), inflation, shift, squeeze });
    copy.space.walls.words.set(walls.words);
    copy.starts.set(this.starts);
    copy.counts.set(this.counts);
    copy.table = this.table.slice(0, this.used);
    return copy;
  }

  invalidate(box: Box): void {
    this.dirty.mark({ ...box, left: 0, right: this.space.walls.width - 1 }, 0);
  }

  repairRow(): number {
    return this.dirty.mendNext((row) => {
      if (this.space.inflation === 0) this.build(row + 1, row, row);
      else for (let side = -1; side <= 1; side++) this.build(2 * row + 1 + side, row, row + side);
    });
  }

  /** The band that holds `y`, which must lie on the map. A line belongs to the band after it. */
  bandAt(y: number): number {
    const { inflation } = this.space;
    if (inflation === 0) return (y | 0) + 1;
    const band = 2 * (y | 0) + 1;
    if (y < this.lines[band]) return band - 1;
    return y >= this.lines[band + 1] ? band + 1 : band;
  }

  /** The band that a ray from `y` enters, going up (-1) or down (1). */
  bandFrom(y: number, direction: number): number {
    const band = this.bandAt(y);
    return direction < 0 && this.lines[band] === y ? band - 1 : band;
  }

  /** The first run of a band whose right end is not before `x`. It may be the closing run. */
  runFrom(band: number, x: number): number {
    const { table } = this;
    const start = this.starts[band];
    const least = x + this.space.inflation;
    let low = 0;
    for (let high = this.counts[band]; low < high;) {
      const middle = (low + high) >> 1;
      if (table[start + middle * RUN_SIZE + RIGHT] < least) low = middle + 1;
      else high = middle;
    }
    return start + low * RUN_SIZE;
  }

  /** The run of a band that holds `x`, ends included, or -1. */
  runAt(band: number, x: number): number {
    const run = this.runFrom(band, x);
    return this.table[run + LEFT] + this.space.inflation <= x ? run : -1;
  }

  private build(band: number, row: number, otherRow: number): void {
    const { walls } = this.space;
    const { width, stride, words } = walls;
    for (let word = 0; word < stride; word++) {
      this.band.words[stride + word] = words[(row + 1) * stride + word] | words[(otherRow + 1) * stride + word];
    }
    const ends: number[] = [];
    for (let col = this.band.next(0, 0, false, width); col < width; col = this.band.next(0, col, false, width)) {
      ends.push(col, (col = this.band.next(0, col, true, width)));
    }
    this.counts[band] = ends.length / 2;
    ends.push(BEYOND, BEYOND);
    const start = this.allocate(band, 2 * ends.length);
    for (let end = 0; end < ends.length; end += 2) {
      this.table[start + 2 * end + LEFT] = ends[end];
      this.table[start + 2 * end + RIGHT] = ends[end + 1];
    }
    for (const other of [band - 1, band + 1]) {
      if (other < 0 || other >= this.starts.length) continue;
      this.join(band, other);
      this.join(other, band);
    }
  }

  /**
   * Returns where the band starts in `table`, with room for `size` numbers.
   * A band that outgrows its place moves to the end with at least twice the room, so the waste stays in proportion.
   */
  private allocate(band: number, size: number): number {
    if (size > this.capacities[band]) {
      this.capacities[band] = Math.max(size, 2 * this.capacities[band]);
      this.starts[band] = this.used;
      this.used += this.capacities[band];
      this.table = withRoom(this.table, this.used);
    }
    return this.starts[band];
  }

  private join(band: number, other: number): void {
    const { table } = this;
    const field = other < band ? ABOVE : BELOW;
    const { shared } = this;
    let next = this.starts[other];
    for (let run = this.starts[band]; table[run + LEFT] !== BEYOND; run += RUN_SIZE) {
      while (table[next + RIGHT] - shared < table[run + LEFT]) next += RUN_SIZE;
      const last = table[run + RIGHT] - shared;
      table[run + field] = table[next + LEFT] <= last && table[next + RUN_SIZE + LEFT] > last ? next : ~next;
    }
  }
}
