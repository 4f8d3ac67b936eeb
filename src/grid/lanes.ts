// Ground that has a direction. Moving along the unit vector u costs 1 + (against - 1) × max(0, -u · d) times as much,
// where d is the lane's own unit direction.
//
//                1
//                |             That is convex, so within one lane a straight line is always the cheapest way:
//     against ---+---> 1       nothing is gained by tacking.
//                |    d
//                1
import type { Box, Point } from './point.ts';

/**
 * A lane as one vector along the grid's axes: its unit direction times `against` - 1.
 * A vector of no length is no lane.
 */
export type Drift = Point;

export const NO_DRIFT: Drift = { x: 0, y: 0 };

/** Whether some cells have no lane, all have the same one, or differ. */
export type LaneSurvey = 'none' | 'one' | 'mixed';

/** The drift of every cell of a grid. Cells are numbered row by row. */
export class Lanes {
  /** How many cells have a lane. */
  count = 0;
  private readonly width: number;
  private readonly height: number;
  /** The x and y of each cell's drift. The engine gives memory only to the pages that are written. */
  private readonly drifts: Float64Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.drifts = new Float64Array(2 * width * height);
  }

  copy(): Lanes {
    const copy = new Lanes(this.width, this.height);
    for (let cell = 0; copy.count < this.count; cell++) if (this.has(cell)) copy.set(cell, this.get(cell));
    return copy;
  }

  /** How many times its own cost a cell charges for moving along a unit vector. A vector of NaN pays nothing more. */
  factor(cell: number, x: number, y: number): number {
    const along = x * this.drifts[2 * cell] + y * this.drifts[2 * cell + 1];
    return along < 0 ? 1 - along : 1;
  }

  has(cell: number): boolean {
    return this.drifts[2 * cell] !== 0 || this.drifts[2 * cell + 1] !== 0;
  }

  areAlike(cell: number, other: number): boolean {
    const { drifts } = this;
    return drifts[2 * cell] === drifts[2 * other] && drifts[2 * cell + 1] === drifts[2 * other + 1];
  }

  get(cell: number): Drift {
    return { x: this.drifts[2 * cell], y: this.drifts[2 * cell + 1] };
  }

  set(cell: number, { x, y }: Drift): void {
    this.count -= +this.has(cell);
    this.drifts[2 * cell] = x;
    this.drifts[2 * cell + 1] = y;
    this.count += +this.has(cell);
  }

  /** Compares the lanes of the cells in a box. Any part of the box that is off the map is ignored. */
  surveyOf(box: Box): LaneSurvey {
    const { width, height } = this;
    const left = Math.max(0, box.left);
    const top = Math.max(0, box.top);
    const right = Math.min(width - 1, box.right);
    const bottom = Math.min(height - 1, box.bottom);
    if (left > right || top > bottom) return 'none';
    const first = top * width + left;
    for (let row = top; row <= bottom; row++)
      for (let col = left; col <= right; col++) if (!this.areAlike(first, row * width + col)) return 'mixed';
    return this.has(first) ? 'one' : 'none';
  }

  /** Four numbers for each run of cells with one lane: its first cell, its length, and the drift's x and y. */
  toRuns(): Float64Array {
    const runs: number[] = [];
    for (let cell = 0; cell < this.width * this.height; cell++) {
      if (!this.has(cell)) continue;
      if (cell > 0 && this.areAlike(cell, cell - 1)) runs[runs.length - 3]++;
      else runs.push(cell, 1, this.drifts[2 * cell], this.drifts[2 * cell + 1]);
    }
    return Float64Array.from(runs);
  }
}
