import type { Layer } from '../grid/layer.ts';
import { type Box, norm, type Point } from '../grid/point.ts';
import type { FreeSpace } from './free-space.ts';
import { sees } from './sight.ts';

/**
 * The sixteen steps. The first eight are the short ones, clockwise from east (y points down), so the even ones follow
 * an axis. The last eight are the long ones, a knight's move each.
 */
export const STEP_X = [1, 1, 0, -1, -1, -1, 0, 1, 2, 1, -1, -2, -2, -1, 1, 2];
export const STEP_Y = [0, 1, 1, 1, 0, -1, -1, -1, 1, 2, 2, 1, -1, -2, -2, -1];
export const STEP_LENGTH = STEP_X.map((dx, step) => norm(dx, STEP_Y[step]));
export const AXIS_STEPS = 0b01010101;

/** The legal steps from a cell corner, one bit each, given the walls that `BitGrid.around` reports. */
export function cornerMoves(walls: number): number {
  const northWest = ~walls & 1;
  const northEast = (~walls >> 1) & 1;
  const southWest = (~walls >> 2) & 1;
  const southEast = (~walls >> 3) & 1;
  const diagonals = (southEast << 1) | (southWest << 3) | (northWest << 5) | (northEast << 7);
  // An axis step needs one of the two cells beside it.
  return diagonals | (diagonals >> 1) | ((diagonals << 1) & 0xff) | northEast;
}

/**
 * The vertices that grid planners step between, numbered row by row: the cells' corners where paths may
 * touch walls, and the cells' centres where they may not.
 */
export class Lattice implements Layer {
  readonly space: FreeSpace;
  /** A vertex lies this far into its cell along each axis: 0 or 0.5. */
  readonly offset: number;
  readonly across: number;
  readonly down: number;
  readonly size: number;
  /** What each step adds to a vertex's number. */
  readonly deltas: Int32Array;
  /** Each vertex's legal steps; 0 until they are first asked for. */
  private readonly known: Uint8Array;

  constructor(space: FreeSpace) {
    const extra = space.inflation > 0 ? 0 : 1;
    this.space = space;
    this.offset = extra ? 0 : 0.5;
    this.across = space.walls.width + extra;
    this.down = space.walls.height + extra;
    this.size = this.across * this.down;
    this.deltas = Int32Array.from(STEP_X, (dx, step) => STEP_Y[step] * this.across + dx);
    this.known = new Uint8Array(this.size);
  }

  invalidate(box: Box): void {
    const from = Math.max(0, box.left - 1);
    const end = Math.min(this.across, box.right + 3);
    for (let row = Math.max(0, box.top - 1); row < Math.min(this.down, box.bottom + 3); row++) {
      this.known.fill(0, row * this.across + from, row * this.across + end);
    }
  }

  x(vertex: number): number {
    return (vertex % this.across) + this.offset;
  }

  y(vertex: number): number {
    return ((vertex / this.across) | 0) + this.offset;
  }

  /** One bit for each of the eight short steps that is legal. None leads to a pinch that paths may not cross. */
  moves(vertex: number): number {
    return this.known[vertex] || this.findMoves(vertex);
  }

  /** Like `moves`, by the vertex's column and row, which must be in range. It is 0 where no path may turn. */
  movesAt(col: number, row: number): number {
    const vertex = row * this.across + col;
    if (this.known[vertex]) return this.known[vertex];
    const isInner = col > 0 && row > 0 && col < this.across - 2 && row < this.down - 2;
    if (isInner && !this.space.walls.anyWallInRows(row - 2, 4, col - 2, col + 1)) return (this.known[vertex] = 0xff);
    return this.vertexAt(col, row) < 0 ? 0 : this.findMoves(vertex);
  }

  /** The number of the vertex at these indices, or -1 if no path may turn there. */
  vertexAt(col: number, row: number): number {
    const { walls, squeeze } = this.space;
    const isOffLattice = col < 0 || row < 0 || col >= this.across || row >= this.down;
    if (isOffLattice) return -1;
    if (this.offset > 0) return walls.bit(col, row) ? -1 : row * this.across + col;
    const isClosed = walls.around(col, row) === 0b1111 || (!squeeze && walls.pinch(col, row) !== 0);
    return isClosed ? -1 : row * this.across + col;
  }

  /** The vertex that lies exactly at a point, or -1. */
  vertexOn({ x, y }: Point): number {
    const onVertex = Number.isInteger(x - this.offset) && Number.isInteger(y - this.offset);
    return onVertex ? this.vertexAt(x - this.offset, y - this.offset) : -1;
  }

  /** Of the vertices round the lattice squares that a point of the free space lies in, those that the point sees. */
  verticesNear({ x, y }: Point): number[] {
    const { offset } = this;
    const near: number[] = [];
    for (let row = Math.ceil(y - offset) - 1; row <= y - offset + 1; row++) {
      for (let col = Math.ceil(x - offset) - 1; col <= x - offset + 1; col++) {
        const vertex = this.vertexAt(col, row);
        if (vertex >= 0 && sees(this.space, x, y, col + offset, row + offset)) near.push(vertex);
      }
    }
    return near;
  }

  private findMoves(vertex: number): number {
    const { walls, squeeze } = this.space;
    const col = vertex % this.across;
    const row = (vertex / this.across) | 0;
    let moves = 0;
    if (this.offset === 0) {
      moves = cornerMoves(walls.around(col, row));
      for (let step = 0; step < 8 && !squeeze; step++) {
        if ((moves >> step) & 1 && walls.pinch(col + STEP_X[step], row + STEP_Y[step]) !== 0) moves ^= 1 << step;
      }
    } else {
      for (let step = 0; step < 8; step++) {
        const toCol = col + STEP_X[step];
        const toRow = row + STEP_Y[step];
        if (!(walls.bit(toCol, toRow) | walls.bit(toCol, row) | walls.bit(col, toRow))) moves |= 1 << step;
      }
    }
    if (this.vertexAt(col, row) >= 0) this.known[vertex] = moves;
    return moves;
  }
}
