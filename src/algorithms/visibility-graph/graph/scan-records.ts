// The result of a scan can be kept until an edit touches the cells that the scan depended on.
// An edit only adds its box to a history. Each scan is compared with the new boxes when it is next asked for.
import { type Layer, withRoom } from '../../../grid/layer.ts';
import type { Box } from '../../../grid/point.ts';

/** A scan that has missed more edits than this is done again instead of being compared with them. */
const REMEMBERED_EDITS = 256;

/** The latest edits of a map's walls. */
export class EditHistory implements Layer {
  count = 0;
  readonly boxes: Box[] = [];

  /** Marks what has been checked against all edits so far. It is never 0. */
  get stamp(): number {
    return this.count + 1;
  }

  invalidate(box: Box): void {
    this.boxes[this.count++ % REMEMBERED_EDITS] = box;
  }
}

// The fields of a scan's record.
/** The history's stamp when the scan was last checked. */
export const CHECKED = 0;
/** This field and the next three are the box of cells that the scan depended on. */
export const LEFT = 1;
export const TOP = 2;
export const RIGHT = 3;
export const BOTTOM = 4;
/** A subclass may use the fields from here on. All that an expansion reads then lies in one cache line. */
export const OWN_FIELDS = 5;
export const RECORD_SIZE = 8;

/** Knows which numbered scans still hold: those that no edit has come within the bounds of. */
export class ScanRecords {
  readonly history: EditHistory;
  records = new Int32Array(512 * RECORD_SIZE);

  constructor(history: EditHistory) {
    this.history = history;
  }

  holds(scan: number): boolean {
    const at = scan * RECORD_SIZE;
    return at < this.records.length && (this.records[at + CHECKED] === this.history.stamp || this.outlivesEdits(at));
  }

  /** Records that a scan has just been made. `bounds` is the box round the points that it saw. */
  note(scan: number, bounds: Box): void {
    const at = scan * RECORD_SIZE;
    if (at >= this.records.length) this.records = withRoom(this.records, at + RECORD_SIZE);
    const { records } = this;
    records[at + CHECKED] = this.history.stamp;
    records[at + LEFT] = Math.floor(bounds.left) - 2;
    records[at + TOP] = Math.floor(bounds.top) - 2;
    records[at + RIGHT] = Math.ceil(bounds.right) + 1;
    records[at + BOTTOM] = Math.ceil(bounds.bottom) + 1;
  }

  private outlivesEdits(at: number): boolean {
    const { records } = this;
    const { count, boxes } = this.history;
    const checked = records[at + CHECKED] - 1;
    if (checked < 0 || count - checked > REMEMBERED_EDITS) return false;
    for (let edit = checked; edit < count; edit++) {
      const { left, top, right, bottom } = boxes[edit % REMEMBERED_EDITS];
      const isBeside = right < records[at + LEFT] || left > records[at + RIGHT];
      if (!isBeside && bottom >= records[at + TOP] && top <= records[at + BOTTOM]) return false;
    }
    records[at + CHECKED] = this.history.stamp;
    return true;
  }
}
