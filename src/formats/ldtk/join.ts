// Lays the levels of one world side by side, as one grid. Lengths are in pixels.
import { Grid } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { quoted } from '../reading.ts';
import type { Layer } from './schema.ts';

/** The wall layer of one level. */
export interface Piece {
  readonly name: string;
  readonly layer: Layer;
  readonly values: ArrayLike<number> & Iterable<number>;
  readonly origin: Point;
  /** In pixels, as is `height`. A level need not be a whole number of cells, so its layer may reach further. */
  readonly width: number;
  readonly height: number;
}

/**
 * One grid for all the pieces. `walls` are the IntGrid values that block, and what no piece covers is wall too.
 * If the pieces' cells do not line up, the grid has smaller cells that do.
 */
export function join(pieces: readonly Piece[], walls: readonly number[]): Grid {
  refuseOverlaps(pieces);
  const left = Math.min(...pieces.map(({ origin }) => origin.x));
  const top = Math.min(...pieces.map(({ origin }) => origin.y));
  const right = Math.max(...pieces.map(({ origin, layer }) => origin.x + layer.__cWid * layer.__gridSize));
  const bottom = Math.max(...pieces.map(({ origin, layer }) => origin.y + layer.__cHei * layer.__gridSize));
  const cellSize = pieces
    .flatMap(({ origin, layer }) => [layer.__gridSize, origin.x - left, origin.y - top])
    .reduce(greatestCommonDivisor);
  if (!(cellSize > 0)) throw new Error(`The IntGrid layer has a grid size of ${cellSize}.`);
  const inCells = (pixels: number): number => Math.round(pixels / cellSize);
  const grid = new Grid(inCells(right - left), inCells(bottom - top), { cellSize, origin: { x: left, y: top } });

  const bits = grid[STATE].cells.walls;
  for (let row = 0; row < bits.height; row++) bits.fill(row, 0, bits.width - 1, true);
  for (const { layer, values, origin, width, height } of pieces) {
    const firstCol = inCells(origin.x - left);
    const firstRow = inCells(origin.y - top);
    const split = inCells(layer.__gridSize);
    for (let row = 0; (row + 1) * cellSize <= height; row++) {
      for (let col = 0; (col + 1) * cellSize <= width; col++) {
        const value = values[Math.floor(row / split) * layer.__cWid + Math.floor(col / split)];
        if (!walls.includes(value)) bits.fill(firstRow + row, firstCol + col, firstCol + col, false);
      }
    }
  }
  return grid;
}

function refuseOverlaps(pieces: readonly Piece[]): void {
  for (const [index, a] of pieces.entries()) {
    for (const b of pieces.slice(0, index)) {
      const across = Math.min(a.origin.x + a.width, b.origin.x + b.width) - Math.max(a.origin.x, b.origin.x);
      const down = Math.min(a.origin.y + a.height, b.origin.y + b.height) - Math.max(a.origin.y, b.origin.y);
      if (across > 0 && down > 0)
        throw new Error(
          `The levels ${quoted(b.name)} and ${quoted(a.name)} overlap by ${across} × ${down} pixels, so they cannot be one map.`,
        );
    }
  }
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
