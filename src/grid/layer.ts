import type { Box } from './point.ts';

/** Lets set-up work keep to a budget. */
export interface Pacer {
  /**
   * Announces work on about this many cells, and throws if the budget is spent. The caller is then
   * run again from the top in the next slice, so it must be consistent here and keep what it has built.
   */
  checkpoint(cells: number): void;
}

/**
 * Like a `Pacer`, but only time stops it.
 * It is for work whose amount depends on what other planners have done, which must not count as expansions.
 */
export interface Clock {
  checkClock(cells: number): void;
}

/** A box of cells that have been edited. */
export interface Edit extends Box {
  /** False if only costs have changed in it. */
  walls: boolean;
}

/** Data derived from the grid, which follows its edits locally. */
export interface Layer {
  /** Unless this is set, the layer is not told of edits that change only costs. */
  readonly readsCosts?: true;
  /** Marks or drops whatever depends on these cells. */
  invalidate(edit: Edit): void;
  /** Told where the repairs have changed a disc's passages, which may be some way from the edit. */
  passagesChanged?(box: Box): void;
  /**
   * Rebuilds one row of what was marked. Returns the work done, in cell visits, or 0 if nothing was left.
   * A layer that fills itself on demand has no need of it.
   */
  repairRow?(): number;
}

/** For each row, the stretch of columns that awaits repair. At first that is all of them. */
export class DirtyRows {
  private readonly width: number;
  private readonly from: Int32Array;
  private readonly to: Int32Array;
  private readonly waiting: number[] = [];

  constructor(width: number, height: number) {
    this.width = width;
    this.from = new Int32Array(height);
    this.to = new Int32Array(height).fill(-1);
    this.mark({ left: 0, top: 0, right: width - 1, bottom: height - 1 }, 0);
  }

  mark(box: Box, reach: number): void {
    const left = Math.max(0, box.left - reach);
    const right = Math.min(this.width - 1, box.right + reach);
    const top = Math.max(0, box.top - reach);
    for (let row = Math.min(this.to.length - 1, box.bottom + reach); row >= top; row--) {
      const fresh = this.to[row] < 0;
      if (fresh) this.waiting.push(row);
      this.from[row] = fresh ? left : Math.min(left, this.from[row]);
      this.to[row] = Math.max(right, this.to[row]);
    }
  }

  /** Hands one marked row to `mend`. Returns the number of its cells, or 0 if no row is marked. */
  mendNext(mend: (row: number, from: number, to: number) => void): number {
    const row = this.waiting.pop();
    if (row === undefined) return 0;
    const from = this.from[row];
    const to = this.to[row];
    this.to[row] = -1;
    mend(row, from, to);
    return to - from + 1;
  }
}

/** A copy of `array` with room for at least `length` entries, or `array` itself if it has that room. */
export function withRoom<T extends Float64Array | Int32Array | Uint32Array | Uint8Array>(array: T, length: number): T {
  if (length <= array.length) return array;
  const Kind = array.constructor as new (length: number) => T;
  const larger = new Kind(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}
