// A corner's edges need not be scanned all at once.
// Its list covers a *wedge*: the rays from the wall's face up to the slope that was scanned.
import { withRoom } from '../../../grid/layer.ts';
import type { Box } from '../../../grid/point.ts';
import type { EdgeList } from './edge-list.ts';
import { type EditHistory, OWN_FIELDS, RECORD_SIZE, ScanRecords } from './scan-records.ts';

/** The field of a list's record that says where the list starts in `edges`. */
export const START = OWN_FIELDS;
/** The field that says where it ends. */
export const END = OWN_FIELDS + 1;
/** The field for the slope of its wedge, times STEPS_PER_SLOPE. */
export const WEDGE = OWN_FIELDS + 2;
/** The value of WEDGE if all 90° were scanned. */
export const WHOLE = -1;
/** A wedge's slope is kept in sixteenths, because records hold whole numbers. */
export const STEPS_PER_SLOPE = 16;
/** A wedge up to a greater slope takes in nearly all 90°. */
const WIDEST_WEDGE = 8;
/**
 * In edges. Where the mean list is shorter than this, as in rooms and noise, all 90° are scanned at once.
 * Scanning only a wedge would there save less than a second scan would later cost.
 */
const LONG_LIST = 16;

/** Keeps the edges of each directed corner, until an edit comes within the bounds that they were scanned in. */
export class EdgeCache extends ScanRecords {
  /** All lists, one after another. */
  edges = new Int32Array(4096);
  /** Whether it has ever been emptied for want of room. */
  hasOverflowed = false;
  readonly limit: number;
  /** How many lists have been stored since the cache was last emptied. */
  private lists = 0;
  /** How many edges those lists have. */
  private used = 0;
  /** How many of those edges are in lists that have since been replaced. */
  private wasted = 0;

  constructor(history: EditHistory, limit: number) {
    super(history);
    this.limit = limit;
  }

  /** Does it hold all edges that go out with less than this slope? */
  has(directed: number, slope: number): boolean {
    if (!this.holds(directed)) return false;
    const wedge = this.records[directed * RECORD_SIZE + WEDGE];
    return wedge === WHOLE || slope * STEPS_PER_SLOPE <= wedge;
  }

  startOf(directed: number): number {
    return this.records[directed * RECORD_SIZE + START];
  }

  endOf(directed: number): number {
    return this.records[directed * RECORD_SIZE + END];
  }

  /**
   * The slope to scan up to.
   * In the open, a corner's first scan covers only the wedge that is needed, and its second covers all 90°.
   */
  limitFor(directed: number, slope: number): number {
    const isWhole = slope > WIDEST_WEDGE || this.used < LONG_LIST * this.lists || this.holds(directed);
    return isWhole ? Infinity : Math.ceil(slope * STEPS_PER_SLOPE) / STEPS_PER_SLOPE;
  }

  /**
   * Stores a directed corner's edges, which were scanned up to the slope `limit`.
   * `bounds` is the box round the points that the scan saw.
   * To make room, it may drop all other lists.
   */
  store(directed: number, limit: number, list: EdgeList, bounds: Box): void {
    const at = directed * RECORD_SIZE;
    if (at < this.records.length) this.wasted += this.endOf(directed) - this.startOf(directed);
    if (this.used + list.count > Math.min(this.edges.length, this.limit)) this.makeRoom(list.count);
    this.note(directed, bounds);
    const { records, edges, used } = this;
    for (let index = 0; index < list.count; index++) edges[used + index] = list.edges[index];
    records[at + START] = used;
    records[at + END] = this.used += list.count;
    records[at + WEDGE] = limit < Infinity ? limit * STEPS_PER_SLOPE : WHOLE;
    this.lists++;
  }

  /** Once half of the cache is waste, it is emptied instead of grown. So edits cannot make it grow without end. */
  private makeRoom(count: number): void {
    const isFull = this.used + count > this.limit;
    this.hasOverflowed ||= isFull;
    if (isFull || 2 * this.wasted > this.used) {
      this.records.fill(0);
      this.lists = this.used = this.wasted = 0;
    }
    this.edges = withRoom(this.edges, this.used + count);
  }
}
