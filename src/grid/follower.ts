// Keeps a view's cells in step with those of its parent.
import { COSTS, isCost } from './cells.ts';
import { refuse } from './check.ts';
import type { Clock } from './layer.ts';
import { type Box, cellsIn } from './point.ts';
import type { GridState } from './state.ts';

/** Asking a view's function and storing its answer takes about as long as this many plain visits to a cell. */
const VIEW_EFFORT = 4;

/** From a cell and its cost in the parent grid to its cost in the view. `Infinity` is a wall. */
export type ViewFunction = (col: number, row: number, cost: number) => number;

export class Follower {
  readonly parent: GridState;
  readonly costOf: ViewFunction;
  private readonly view: GridState;
  /** The version of the parent that has been noted. At first there is none, so the whole map is read. */
  private version = -1;
  /** The boxes of the parent's edits that are still to be read. */
  private unread: Box[] = [];
  /** True while the view's function runs. It may ask the view for a cell, which must not start another read. */
  private isReading = false;

  constructor(parent: GridState, view: GridState, costOf: ViewFunction) {
    this.parent = parent;
    this.view = view;
    this.costOf = costOf;
  }

  /** Reads the parent's edits. It may throw at a checkpoint. */
  catchUp(clock?: Clock): void {
    this.parent.catchUp(clock);
    const { log, width, height } = this.parent.cells;
    if (this.isReading) return;
    if (log.version !== this.version) {
      this.unread = this.unread.concat(log.since(this.version));
      if (cellsIn(this.unread) > width * height) this.unread = [{ ...log.whole }];
      this.version = log.version;
      this.inheritLinks();
    }
    // A row leaves the list only once it has been read, so an error comes again at the next use.
    for (let box = this.unread.at(-1); box; box = this.unread.at(-1)) {
      clock?.checkClock(VIEW_EFFORT * (box.right - box.left + 1));
      this.read([{ ...box, bottom: box.top }]);
      if (++box.top > box.bottom) this.unread.pop();
    }
  }

  /** Asks the view's function for each cell of the boxes. All costs are checked first, so a bad one changes nothing. */
  read(boxes: Box[]): void {
    const { costOf } = this;
    const { cells } = this.parent;
    const costs = new Float64Array(cellsIn(boxes));
    let next = 0;
    this.isReading = true;
    try {
      for (const { left, top, right, bottom } of boxes) {
        for (let row = top; row <= bottom; row++) {
          for (let col = left; col <= right; col++) {
            const cost = costOf(col, row, cells.costOf(col, row));
            if (cost !== Infinity && !isCost(cost)) refuse(`The view's cost at col ${col}, row ${row}`, COSTS, cost);
            costs[next++] = cost;
          }
        }
      }
    } finally {
      this.isReading = false;
    }
    this.inheritLanes(boxes);
    this.view.fill(boxes, costs);
  }

  private inheritLanes(boxes: Box[]): void {
    const { cells } = this.parent;
    const { ground } = this.view;
    for (const { left, top, right, bottom } of (cells.lanes ?? ground.lanes) ? boxes : [])
      for (let row = top; row <= bottom; row++)
        for (let col = left; col <= right; col++) ground.setDrift(col, row, cells.driftOf(col, row));
  }

  private inheritLinks(): void {
    const { links } = this.parent.cells;
    if (links === this.view.inheritedLinks) return;
    this.view.inheritedLinks = links;
    this.view.listLinks();
  }
}
