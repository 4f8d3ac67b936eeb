import { BitGrid } from './bit-grid.ts';
import { EditLog } from './edit-log.ts';
import { DirtyRows } from './layer.ts';

/** What a grid stores: walls, costs and recent edits. Nothing here checks its arguments. */
export class Cells {
  readonly width: number;
  readonly height: number;
  readonly walls: BitGrid;
  readonly log: EditLog;
  /** Row by row, and absent while every cost is 1. Under a wall it is 1, so that no path depends on what was there before. */
  costs: Float64Array | undefined;
  /** The costs that walls stand on, for when they are removed. Absent while those are all 1. */
  private buried: Float64Array | undefined;
  /** The least and greatest cost of a free cell, as of the last `measureCosts`. */
  cheapest = 1;
  dearest = 1;
  private rows: { dirty: DirtyRows; cheapest: Float64Array; dearest: Float64Array; changed: boolean } | undefined;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.walls = new BitGrid(width, height);
    this.log = new EditLog(width, height);
  }

  /** The cost of a cell on the map, whether or not a wall stands on it. */
  groundCost(col: number, row: number): number {
    return (this.walls.bit(col, row) ? this.buried : this.costs)?.[row * this.width + col] ?? 1;
  }

  setWall(col: number, row: number, wall: boolean): void {
    if (this.walls.isWall(col, row) === wall) return;
    const cost = this.groundCost(col, row);
    this.store(col, row, 1);
    this.walls.fill(row, col, col, wall);
    this.store(col, row, cost);
    this.edited(col, row, true);
  }

  setGroundCost(col: number, row: number, cost: number): void {
    if (this.groundCost(col, row) === cost) return;
    this.store(col, row, cost);
    this.edited(col, row, false);
  }

  /** `groundCost` for every cell, row by row, or nothing if no cost was ever set. */
  groundCosts(): Float64Array | undefined {
    const { costs, buried } = this;
    return buried ? buried.map((cost, cell) => cost * (costs?.[cell] ?? 1)) : costs;
  }

  /** Brings `cheapest` and `dearest` up to date, reading only the rows that were edited. */
  measureCosts(): void {
    while (this.measureNextRow() > 0);
  }

  /** One step of `measureCosts`. Returns the number of cells read, or 0 once it is done. */
  measureNextRow(): number {
    const { costs, width, height, walls } = this;
    if (!costs) return 0;
    const rows = (this.rows ??= {
      dirty: new DirtyRows(width, height),
      cheapest: new Float64Array(height),
      dearest: new Float64Array(height),
      changed: false,
    });
    const isMended = rows.dirty.mendNext((row) => {
      let low = Infinity;
      let high = 0;
      for (let col = 0; col < width; col++) {
        if (walls.bit(col, row)) continue;
        const cost = costs[row * width + col];
        if (cost < low) low = cost;
        if (cost > high) high = cost;
      }
      rows.cheapest[row] = low;
      rows.dearest[row] = high;
      rows.changed = true;
    });
    if (isMended) return width;
    if (rows.changed) {
      this.dearest = rows.dearest.reduce((a, b) => Math.max(a, b)) || 1;
      this.cheapest = rows.cheapest.reduce((a, b) => Math.min(a, b), this.dearest);
      rows.changed = false;
    }
    return 0;
  }

  private store(col: number, row: number, cost: number): void {
    const layer = this.walls.bit(col, row) ? 'buried' : 'costs';
    if (cost === 1 && !this[layer]) return;
    (this[layer] ??= new Float64Array(this.width * this.height).fill(1))[row * this.width + col] = cost;
  }

  private edited(col: number, row: number, wall: boolean): void {
    this.log.record(col, row, wall);
    this.rows?.dirty.mark({ left: col, top: row, right: col, bottom: row }, 0);
  }
}
