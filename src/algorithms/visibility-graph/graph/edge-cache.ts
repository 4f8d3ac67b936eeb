import { withRoom } from '../../../grid/layer.ts';
import type { Box } from '../../../grid/point.ts';
import { type EditHistory, Views } from './views.ts';

/** The cache grows by pages of this many numbers, so that no slice has to copy all of it. */
const PAGE = 2 ** 14;

/** For each list: its page, and where it starts and ends there. */
const SPAN_SIZE = 3;
const PAGE_NUMBER = 0;
const START = 1;
const END = 2;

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
  private readonly views: Views;

  constructor(history: EditHistory, limit: number) {
    this.history = history;
    this.limit = limit;
    this.views = new Views(history);
  }

  has(list: number): boolean {
    return this.views.holds(list);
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
    this.wasted += spans[at + END] - spans[at + START];
    if (this.filled + size > (this.pages.at(-1)?.length ?? -1)) this.addPage(size);
    spans[at + PAGE_NUMBER] = this.pages.length - 1;
    spans[at + START] = this.filled;
    spans[at + END] = this.filled += size;
    this.used += size;
    this.views.note(list, view);
  }

  /** Once half of the cache is waste, it is emptied instead of grown. So edits can at most double its size. */
  private addPage(size: number): void {
    const isFull = this.used + size > this.limit;
    this.hasOverflowed ||= isFull;
    if (isFull || 2 * this.wasted > this.used) {
      this.spans.fill(0);
      this.views.clear();
      this.pages = [];
      this.used = this.wasted = 0;
    }
    this.pages.push(new Float64Array(Math.max(PAGE, size)));
    this.filled = 0;
  }
}
