import { BitGrid } from '../grid/bit-grid.ts';
import { DirtyRows, type Layer } from '../grid/layer.ts';
import { type Box, TOLERANCE } from '../grid/point.ts';
import type { FreeSpace } from './free-space.ts';

/**
 * The free space of an agent with a radius.
 *
 * An agent that needs k cells of width stands best on cell centres when k is odd, and on corners when k
 * is even. Each such place becomes a cell of the free space. Round it lies a square in which the agent still
 * covers the same k × k cells, and that cell is free when the disc fits everywhere in the square.
 * The gap between two squares is narrower than a wall, so the disc fits there whenever it fits in both.
 * The result is a plain grid whose walls are inflated by half that gap. It is safe, but lacks the tightest
 * places, which `Passages` adds.
 *
 *      |      one cell     |
 *      |--|-------------|--|--|-------------|--|
 *          the square    inflation
 */
export class Erosion implements Layer {
  readonly space: FreeSpace;
  /** How many cells away a wall can block the free space. */
  readonly reach: number;
  /** The radius that it works with, which is less than the true one by half the tolerance. */
  readonly radius: number;
  private readonly walls: BitGrid;
  private readonly dirty: DirtyRows | undefined;

  constructor(walls: BitGrid, trueRadius: number) {
    // Half the tolerance comes off, so that a corridor that fits exactly still has some width. As an odd multiple
    // of 2^-24, the radius adds to any coordinate without rounding, and the inflation is never 0 or a half.
    const radius = Math.min(trueRadius - TOLERANCE / 2, walls.width);
    this.radius = (2 * Math.max(0, Math.floor(radius * 2 ** 23)) + 1) / 2 ** 24;
    const cellsWide = Math.ceil(2 * this.radius);
    this.walls = walls;
    this.reach = cellsWide >> 1;
    this.dirty = cellsWide > 1 ? new DirtyRows(walls.width, walls.height) : undefined;
    this.space = {
      walls: cellsWide > 1 ? new BitGrid(walls.width, walls.height) : walls,
      inflation: this.radius - (cellsWide - 1) / 2,
      shift: cellsWide % 2 === 0 ? 0.5 : 0,
      squeeze: false,
    };
  }

  /** Like every layer, it is told of edits in a box that has already grown by `reach`. */
  invalidate(box: Box): void {
    this.dirty?.mark(box, 0);
  }

  repairRow(): number {
    return this.reach * (this.dirty?.mendNext(this.erodeRow.bind(this)) ?? 0);
  }

  private erodeRow(row: number, from: number, to: number): void {
    const { walls, radius, reach } = this;
    const { walls: eroded, inflation, shift } = this.space;
    // Two cells whose middles are this far apart along an axis have no gap between the wall and the square.
    const touching = 1 - inflation;
    const offMap = row - reach + 2 * shift < 0 || row + reach >= walls.height;
    eroded.fill(row, from, to, offMap);
    if (offMap) return;
    const end = Math.min(walls.width, to + reach) + 1;
    for (let wallRow = row - reach + 2 * shift; wallRow <= row + reach; wallRow++) {
      const gap = Math.max(0, Math.abs(row + shift - wallRow) - touching);
      const spread = Math.sqrt(radius * radius - gap * gap) + touching;
      let col = walls.next(wallRow, Math.max(-1, from - reach), true, end);
      while (col < end) {
        const after = walls.next(wallRow, col, false, end);
        const first = Math.floor(col - shift - spread) + 1;
        const last = Math.ceil(after - 1 - shift + spread) - 1;
        eroded.fill(row, Math.max(from, first), Math.min(to, last), true);
        col = walls.next(wallRow, after, true, end);
      }
    }
  }
}
