import type { Box } from './point.ts';

/** Lets set-up work keep to a budget. */
export interface Pacer {
  /**
   * Announces work on about this many cells, and throws if the budget is spent. The caller is then
   * run again from the top in the next slice, so it must be consistent here and keep what it has built.
   */
  checkpoint(cells: number): void;
}

/** Data derived from the grid, which follows its edits locally. */
export interface Layer {
  /** Marks or drops whatever depends on these cells. */
  invalidate(box: Box): void;
  /** Rebuilds what was marked. A layer that fills itself on demand has no need of it. */
  repair?(pacer: Pacer): void;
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

  get clean(): boolean {
    return this.waiting.length === 0;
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

  /** `effort` is the work that `mend` spends on a cell, in plain cell visits. */
  repair(pacer: Pacer | undefined, effort: number, mend: (row: number, from: number, to: number) => void): void {
    while (this.waiting.length > 0) {
      const row = this.waiting[this.waiting.length - 1];
      pacer?.checkpoint(effort * (this.to[row] - this.from[row] + 1));
      mend(row, this.from[row], this.to[row]);
      this.to[row] = -1;
      this.waiting.pop();
    }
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
