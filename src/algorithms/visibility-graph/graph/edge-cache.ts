import { type Layer, withRoom } from '../../../grid/layer.ts';
import type { Box } from '../../../grid/point.ts';

/** A cached scan that has missed more edits than this is done again instead of being compared with them. */
const REMEMBERED_EDITS = 256;
/** The cache grows by pages of this many numbers, so that no slice has to copy all of it. */
const PAGE = 2 ** 14;

/** For each list: its page, where it starts and ends there, and 1 + the number of edits that it was checked against. */
const SPAN_SIZE = 4;
const PAGE_NUMBER = 0;
const START = 1;
const END = 2;
const CHECKED = 3;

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

/** Keeps a list of numbers for each directed corner, until an edit comes into the view that it was scanned in. */
export class EdgeCache {
  /** Whether it has ever been emptied for want of room. */
  hasOverflowed = false;
  readonly limit: number;
  readonly history: EditHistory;
  private pages: Float64Array[] = [];
  /** The numbers in use on the last page, on all pages, and in lists that have since been replaced. */
  private filled = 0;
  private used = 0;
  private wasted = 0;
  private spans = new Int32Array(512 * SPAN_SIZE);
  /** For each list, the cells that its scan depended on: left, top, right, bottom. */
  private views = new Int32Array(512 * 4);

  constructor(history: EditHistory, limit: number) {
    this.history = history;
    this.limit = limit;
  }

  has(list: number): boolean {
    const at = list * SPAN_SIZE;
    return at < this.spans.length && (this.spans[at + CHECKED] === this.history.count + 1 || this.outlivesEdits(list));
  }

  pageOf(list: number): Float64Array {
    return this.pages[this.spans[list * SPAN_SIZE + PAGE_NUMBER]];
  }

  startOf(list: number): number {
    return this.spans[list * SPAN_SIZE + START];
  }

  endOf(list: number): number {
    return this.spans[list * SPAN_SIZE + END];
  }

  /** Makes room for a list, which the caller then fills. It may drop all others. `view` bounds the points that were seen. */
  allocate(list: number, size: number, view: Box): void {
    const at = list * SPAN_SIZE;
    const spans = (this.spans = withRoom(this.spans, at + SPAN_SIZE));
    const views = (this.views = withRoom(this.views, 4 * list + 4));
    this.wasted += spans[at + END] - spans[at + START];
    if (this.filled + size > (this.pages.at(-1)?.length ?? -1)) this.addPage(size);
    spans[at + PAGE_NUMBER] = this.pages.length - 1;
    spans[at + START] = this.filled;
    spans[at + END] = this.filled += size;
    spans[at + CHECKED] = this.history.count + 1;
    this.used += size;
    views[4 * list] = Math.floor(view.left) - 2;
    views[4 * list + 1] = Math.floor(view.top) - 2;
    views[4 * list + 2] = Math.ceil(view.right) + 1;
    views[4 * list + 3] = Math.ceil(view.bottom) + 1;
  }

  /** Once half of the cache is waste, it is emptied instead of grown. So edits can at most double its size. */
  private addPage(size: number): void {
    const isFull = this.used + size > this.limit;
    this.hasOverflowed ||= isFull;
    if (isFull || 2 * this.wasted > this.used) {
      this.spans.fill(0);
      this.pages = [];
      this.used = this.wasted = 0;
    }
    this.pages.push(new Float64Array(Math.max(PAGE, size)));
    this.filled = 0;
  }

  private outlivesEdits(list: number): boolean {
    const { views } = this;
    const { count, boxes } = this.history;
    const checked = this.spans[list * SPAN_SIZE + CHECKED] - 1;
    if (checked < 0 || count - checked > REMEMBERED_EDITS) return false;
    for (let edit = checked, at = 4 * list; edit < count; edit++) {
      const { left, top, right, bottom } = boxes[edit % REMEMBERED_EDITS];
      if (right >= views[at] && bottom >= views[at + 1] && left <= views[at + 2] && top <= views[at + 3]) return false;
    }
    this.spans[list * SPAN_SIZE + CHECKED] = count + 1;
    return true;
  }
}
