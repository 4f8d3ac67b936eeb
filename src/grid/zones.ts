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
  /** Nothing once it has been removed. */
  footprint?: Footprint;
}

/** Zones are filed by the pieces of rows that they touch. A piece is 2 to this power cells long. */
const PIECE = 4;

/** Keeps the cells that planners read equal to the ground with all zones laid over it. */
export class Zones {
  /** The cells as they are without zones. After an edit to them, call `compose`. */
  readonly ground: Cells;
  private readonly cells: Cells;
  /** Each list is in the order of the factors, so that a product does not depend on the order in which the zones came. */
  private readonly byPiece = new Map<number, Overlay[]>();

  constructor(cells: Cells) {
    this.cells = cells;
    this.ground = cells.copy();
  }

  /** Adds a zone, moves it, or with no footprint removes it. */
  place(overlay: Overlay, footprint?: Footprint): void {
    const [left, covered] = [overlay.footprint, footprint].map((each) => each?.boxes ?? []);
    overlay.footprint = footprint;
    this.refile(left, (list) => list.filter((other) => other !== overlay));
    this.refile(covered, (list) =>
      list.includes(overlay) ? list : [...list, overlay].sort((a, b) => a.factor - b.factor || 0),
    );
    this.compose(left.concat(covered));
  }

  /** A cell that comes out as it was is no edit. */
  compose(boxes: Box[]): void {
    const { ground, cells } = this;
    for (const { left, top, right, bottom } of boxes) {
      for (let row = top; row <= bottom; row++) {
        for (let col = left; col <= right; col++) {
          const own = ground.groundCost(col, row);
          const cost = this.costOver(own, col, row);
          cells.setGroundCost(col, row, cost < Infinity ? cost : own);
          cells.setWall(col, row, cost === Infinity || ground.walls.bit(col, row) === 1);
        }
      }
    }
  }

  /** What the zones on a cell make of a cost. */
  costOver(ground: number, col: number, row: number): number {
    let cost = ground;
    for (const { factor, footprint } of this.byPiece.get(pieceAt(col, row)) ?? []) {
      if (!footprint?.covers(col, row)) continue;
      if (factor === Infinity || cost === Infinity) return Infinity;
      cost = clamp(cost * factor, LEAST_COST, MOST_COST);
    }
    return cost;
  }

  private refile(boxes: Box[], change: (list: Overlay[]) => Overlay[]): void {
    for (const { left, right, top } of boxes) {
      for (let piece = pieceAt(left, top); piece <= pieceAt(right, top); piece++) {
        const list = change(this.byPiece.get(piece) ?? []);
        if (list.length > 0) this.byPiece.set(piece, list);
        else this.byPiece.delete(piece);
      }
    }
  }
}

const pieceAt = (col: number, row: number): number => (row << 14) | (col >> PIECE);
