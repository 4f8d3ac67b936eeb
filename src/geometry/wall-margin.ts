import type { Cells } from '../grid/cells.ts';
import { DirtyRows, type Layer } from '../grid/layer.ts';
import type { Box } from '../grid/point.ts';

/** Keeps an agent off the walls by making the ground near them dearer. */
export interface Margin {
  /** How far beyond the agent's radius the extra cost reaches, in world units. */
  distance: number;
  /** The factor on a cell's cost where the agent would touch a wall. It falls linearly to 1 at `distance`. */
  cost: number;
}

/** Each cell's cost times the margin's factor at its centre. Lengths are in cells. */
export class WallMargin implements Layer {
  readonly readsCosts = true;
  readonly costs: Float64Array;
  /** How many cells away a wall can change a cost. */
  readonly reach: number;
  private readonly cells: Cells;
  private readonly radius: number;
  private readonly margin: Margin;
  private readonly dirty: DirtyRows;
  /** For the row under repair: how far each column's nearest wall is, up or down. Column -1 comes first. */
  private readonly upright: Float64Array;

  constructor(cells: Cells, radius: number, margin: Margin) {
    this.cells = cells;
    this.radius = radius;
    this.margin = margin;
    this.reach = Math.ceil(Math.min(radius + margin.distance, cells.width, cells.height)) + 1;
    this.costs = new Float64Array(cells.width * cells.height);
    this.dirty = new DirtyRows(cells.width, cells.height);
    this.upright = new Float64Array(cells.width + 2);
  }

  invalidate(box: Box): void {
    this.dirty.mark(box, this.reach);
  }

  repairRow(): number {
    return 2 * this.reach * this.dirty.mendNext(this.priceRow.bind(this));
  }

  private priceRow(row: number, from: number, to: number): void {
    const { cells, reach, upright, radius, margin } = this;
    const { walls } = cells;
    for (let col = Math.max(-1, from - reach); col <= Math.min(cells.width, to + reach); col++) {
      let steps = 0;
      while (steps < reach && !walls.bit(col, row - steps) && !walls.bit(col, row + steps)) steps++;
      upright[col + 1] = Math.max(0, steps - 0.5);
    }
    for (let col = from; col <= to; col++) {
      let squared = upright[col + 1] * upright[col + 1];
      // The border is a wall, so this ends before it leaves the array.
      for (let steps = 1; (steps - 0.5) * (steps - 0.5) < squared; steps++) {
        const up = Math.min(upright[col + 1 - steps], upright[col + 1 + steps]);
        squared = Math.min(squared, (steps - 0.5) * (steps - 0.5) + up * up);
      }
      const closeness = 1 - Math.max(0, Math.sqrt(squared) - radius) / margin.distance;
      this.costs[row * cells.width + col] =
        (cells.costs?.[row * cells.width + col] ?? 1) * (1 + (margin.cost - 1) * Math.max(0, closeness));
    }
  }
}
