import type { Grid } from 'anyangle';
import type { Scenario } from '../model/scenario.ts';
import { settledEdit } from '../model/store.ts';
import { CellImage } from './map-image.ts';
import { type Palette, pixelOf } from './palette.ts';

/** The opacity of the shade right beside a wall. */
const STRONGEST = 0.45;

let last: { key: unknown[]; image: HTMLCanvasElement } | undefined;

/**
 * Shades the ground that a margin makes dearer, more strongly near a wall.
 * While the user draws, the image is not updated until the stroke has ended.
 */
export function marginImage({ grid, radius, margin }: Scenario, palette: Palette): HTMLCanvasElement | undefined {
  if (!margin || margin.cost === 1) return undefined;
  const key = [grid, settledEdit.value, radius, margin.distance, palette.rival];
  if (last?.key.every((part, index) => part === key[index])) return last.image;
  const image = new CellImage(grid.width, grid.height);
  const color = pixelOf(palette.rival) & 0xffffff;
  for (const [cell, steps] of stepsToWalls(grid).entries()) {
    const closeness = Math.min(1, 1 - ((steps - 0.5) * grid.cellSize - radius) / margin.distance);
    if (closeness > 0) image.pixels[cell] = color | ((255 * STRONGEST * closeness) << 24);
  }
  last = { key, image: image.show() };
  return last.image;
}

/** Each cell's distance to the nearest wall in straight and diagonal steps, by one sweep down the map and one back. */
function stepsToWalls(grid: Grid): Float32Array {
  const { width, height } = grid;
  const steps = new Float32Array(width * height).map((_, cell) =>
    grid.isBlocked(cell % width, Math.floor(cell / width)) ? 0 : Infinity,
  );
  const at = (col: number, row: number): number =>
    col < 0 || row < 0 || col >= width || row >= height ? 0 : steps[row * width + col];
  for (const way of [1, -1]) {
    for (let count = 0; count < steps.length; count++) {
      const cell = way > 0 ? count : steps.length - 1 - count;
      const col = cell % width;
      const row = Math.floor(cell / width);
      const straight = Math.min(at(col - way, row), at(col, row - way)) + 1;
      steps[cell] = Math.min(
        steps[cell],
        straight,
        Math.min(at(col - 1, row - way), at(col + 1, row - way)) + Math.SQRT2,
      );
    }
  }
  return steps;
}
