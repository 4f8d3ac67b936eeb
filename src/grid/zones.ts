import { type Cells, LEAST_COST, MOST_COST } from './cells.ts';
import { type Box, clamp } from './point.ts';
import type { Footprint, Shape } from './shape.ts';

/** A building, a door, a keep-out area or a slow lane, laid over a grid. */
export interface Zone {
  /** Gives it a new shape. It throws once the zone has been removed. */
  move(shape: Shape): void;
  /** Leaves the ground as it would be had the zone never been there. */
  remove(): void;
}

export interface ZoneOptions {
  /** A factor on the cells' own cost. Default `Infinity`, which makes a wall. */
  cost?: number;
}

export interface Overlay {
  readonly factor: number;
  footprint: Footprint;
}

/** Keeps the cells that planners read equal to the ground with all zones laid over it. */
export class Zones {
  /** The cells as they are without zones. After an edit to them, call `compose`. */
  readonly ground: Cells;
  private readonly cells: Cells;
  /** In the order of their factors, so that a product does not depend on the order in which they came. */
  private overlays: Overlay[] = [];

  constructor(cells: Cells) {
    this.cells = cells;
    this.ground = cells.copy();
  }

  has(overlay: Overlay): boolean {
    return this.overlays.includes(overlay);
  }

  add(overlay: Overlay): void {
    const before = this.overlays.findIndex(({ factor }) => factor > overlay.factor);
    this.overlays.splice(before < 0 ? this.overlays.length : before, 0, overlay);
    this.compose(overlay.footprint.boxes);
  }

  move(overlay: Overlay, footprint: Footprint): void {
    const left = overlay.footprint.boxes;
    overlay.footprint = footprint;
    this.compose(left.concat(footprint.boxes));
  }

  remove(overlay: Overlay): void {
    this.overlays = this.overlays.filter((other) => other !== overlay);
    this.compose(overlay.footprint.boxes);
  }

  /** A cell that comes out as it was is no edit. */
  compose(boxes: Box[]): void {
    const { ground, cells } = this;
    for (const { left, top, right, bottom } of boxes) {
      for (let row = top; row <= bottom; row++) {
        const near = this.overlays.filter(({ footprint }) =>
          footprint.spansIn(row).some(([from, to]) => from <= right && to >= left),
        );
        for (let col = left; col <= right; col++) {
          let [cost, isWall] = [ground.groundCost(col, row), ground.walls.bit(col, row) === 1];
          for (const { factor, footprint } of near) {
            if (!footprint.spansIn(row).some(([from, to]) => from <= col && col <= to)) continue;
            if (factor === Infinity) isWall = true;
            else cost = clamp(cost * factor, LEAST_COST, MOST_COST);
          }
          cells.setGroundCost(col, row, cost);
          cells.setWall(col, row, isWall);
        }
      }
    }
  }
}
