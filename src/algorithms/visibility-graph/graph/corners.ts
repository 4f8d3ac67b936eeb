import { cornerKey, cornerLine, cornerX, wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import { LEFT, RIGHT, RUN_SIZE, BEYOND, type Runs } from '../../../geometry/runs.ts';
import { withRoom } from '../../../grid/layer.ts';
import { norm, type Point } from '../../../grid/point.ts';

/** No corner has a lower number, so that 0 can stand for none. Saved indexes depend on it. */
export const FIRST_CORNER = 2;

/** No corner's key is this large. */
const KEYS = 2 ** 31;
/** Corners are listed in tiles of this many bands and columns. */
const STRIP = 16;

/** Numbers the corners of walls as they are met. A corner keeps its number across edits. */
export class Corners {
  count = FIRST_CORNER;
  keys = new Int32Array(256);
  /** x and y of each corner. */
  positions = new Float64Array(512);
  private readonly runs: Runs;
  /**
   * A hash table with open addressing.
   * A slot is a corner's key and then its number.
   * An empty slot has the number 0.
   */
  private slots = new Int32Array(2048);

  constructor(runs: Runs) {
    this.runs = runs;
  }

  numberOf(key: number): number {
    const slot = this.slotOf(key);
    return this.slots[slot + 1] || this.addAt(slot, key);
  }

  /**
   * Gives a new number to a point at which a path turns round the corner with this key.
   * The point is not put in the hash table.
   */
  add(key: number, x: number, y: number): number {
    const corner = this.count++;
    this.keys = withRoom(this.keys, this.count);
    this.positions = withRoom(this.positions, 2 * this.count);
    this.keys[corner] = key;
    this.positions[2 * corner] = x;
    this.positions[2 * corner + 1] = y;
    return corner;
  }

  /** Has an edit taken this corner's wall away? */
  hasGone(corner: number): boolean {
    const { runs } = this;
    const key = this.keys[corner];
    const x = cornerX(runs, key);
    const y = runs.lines[cornerLine(runs, key)];
    return !runs.space.walls.isWall(Math.floor(x + wallSideX(key) / 2), Math.floor(y + wallSideY(key) / 2));
  }

  distanceTo(corner: number, { x, y }: Point): number {
    return norm(this.positions[2 * corner] - x, this.positions[2 * corner + 1] - y);
  }

  /** The corner that is nearest to a point, among some directed corners. */
  nearestOf(directed: Int32Array, point: Point): number {
    let nearest = directed[0] >> 1;
    for (let index = 1; index < directed.length; index++)
      if (this.distanceTo(directed[index] >> 1, point) < this.distanceTo(nearest, point))
        nearest = directed[index] >> 1;
    return nearest;
  }

  point(corner: number): Point {
    return { x: this.positions[2 * corner], y: this.positions[2 * corner + 1] };
  }

  /** `count` corners that are spread evenly over the numbers, and so, once all are listed, over the map. */
  sample(count: number): number[] {
    const corners = this.count - FIRST_CORNER;
    return Array.from(
      { length: corners > 0 ? count : 0 },
      (_, at) => FIRST_CORNER + Math.floor(((at + 0.5) / count) * corners),
    );
  }

  /**
   * The corners of the map, sixteen bands at a time.
   * If none was numbered before, their numbers depend on the map alone, so an index can refer to them.
   */
  *byStrip(): Generator<number[]> {
    for (let first = 0; first < this.runs.starts.length; first += STRIP) yield this.listStrip(first);
  }

  private listStrip(first: number): number[] {
    const all: number[] = [];
    const { table, starts, space } = this.runs;
    const { squeeze, walls } = space;
    for (let band = Math.max(1, first); band < Math.min(first + STRIP, starts.length - 1); band++) {
      for (let other = band - 1; other <= band + 1; other += 2) {
        let beside = starts[other];
        for (let run = starts[band]; table[run + LEFT] !== BEYOND; run += RUN_SIZE) {
          for (let end = LEFT; end <= RIGHT; end++) {
            const col = table[run + end];
            // The other band must be free beside the wall and, unless pinches may be crossed, beside the run.
            const least = end === RIGHT && squeeze ? col : col - 1;
            const last = end === LEFT && squeeze ? col - 1 : col;
            while (table[beside + RIGHT] <= last) beside += RUN_SIZE;
            if (table[beside + LEFT] <= least)
              all.push(Math.floor(col / STRIP) * KEYS + cornerKey(band, col, end === RIGHT, other < band, walls.width));
          }
        }
      }
    }
    // Corners that are near each other get near numbers, which halves the time of a search on a large graph.
    return Array.from(Float64Array.from(all).sort(), (tileAndKey) => this.numberOf((tileAndKey % KEYS) | 0));
  }

  private slotOf(key: number): number {
    const { slots } = this;
    const mask = slots.length - 2;
    let slot = (Math.imul(key, 0x9e3779b1) >>> Math.clz32(mask)) & mask;
    while (slots[slot + 1] !== 0 && slots[slot] !== key) slot = (slot + 2) & mask;
    return slot;
  }

  private addAt(slot: number, key: number): number {
    const corner = this.add(key, cornerX(this.runs, key), this.runs.lines[cornerLine(this.runs, key)]);
    this.slots[slot] = key;
    this.slots[slot + 1] = corner;
    if (4 * this.count > this.slots.length) {
      this.slots = new Int32Array(2 * this.slots.length);
      for (let known = FIRST_CORNER; known < this.count; known++) {
        const at = this.slotOf(this.keys[known]);
        this.slots[at] = this.keys[known];
        this.slots[at + 1] = known;
      }
    }
    return corner;
  }
}
