import { type Layer, withRoom } from '../../../grid/layer.ts';
import type { Box } from '../../../grid/point.ts';

/** A scan that has missed more edits than this is done again instead of being compared with them. */
const REMEMBERED_EDITS = 256;

/** The latest edits of a map's free space and passages. */
export class EditHistory implements Layer {
  count = 0;
  readonly boxes: Box[] = [];

  invalidate(box: Box): void {
    this.boxes[this.count++ % REMEMBERED_EDITS] = box;
  }

  passagesChanged(box: Box): void {
    this.invalidate(box);
  }
}

/** Knows which numbered scans still hold: those that no edit has come into the view of. */
export class Views {
  private readonly history: EditHistory;
  /** For each scan, 1 + the number of edits that it was checked against, and the cells that it depended on: left, top, right, bottom. */
  private checked = new Int32Array(512);
  private boxes = new Int32Array(512 * 4);

  constructor(history: EditHistory) {
    this.history = history;
  }

  holds(scan: number): boolean {
    return scan < this.checked.length && (this.checked[scan] === this.history.count + 1 || this.outlivesEdits(scan));
  }

  /** `view` bounds the points that were seen. */
  note(scan: number, view: Box): void {
    const boxes = (this.boxes = withRoom(this.boxes, 4 * scan + 4));
    this.checked = withRoom(this.checked, scan + 1);
    this.checked[scan] = this.history.count + 1;
    boxes[4 * scan] = Math.floor(view.left) - 2;
    boxes[4 * scan + 1] = Math.floor(view.top) - 2;
    boxes[4 * scan + 2] = Math.ceil(view.right) + 1;
    boxes[4 * scan + 3] = Math.ceil(view.bottom) + 1;
  }

  clear(): void {
    this.checked.fill(0);
  }

  private outlivesEdits(scan: number): boolean {
    const { boxes: views } = this;
    const { count, boxes } = this.history;
    const checked = this.checked[scan] - 1;
    if (checked < 0 || count - checked > REMEMBERED_EDITS) return false;
    for (let edit = checked, at = 4 * scan; edit < count; edit++) {
      const { left, top, right, bottom } = boxes[edit % REMEMBERED_EDITS];
      if (right >= views[at] && bottom >= views[at + 1] && left <= views[at + 2] && top <= views[at + 3]) return false;
    }
    this.checked[scan] = count + 1;
    return true;
  }
}
