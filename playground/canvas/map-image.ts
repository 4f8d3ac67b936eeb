import type { Cell, Grid } from 'anyangle';
import { mapEdit } from '../model/store.ts';
import { type Palette, pixelOf } from './palette.ts';

/** A picture with one pixel to a cell. */
export class CellImage {
  readonly canvas = document.createElement('canvas');
  readonly pixels: Int32Array;
  private readonly data: ImageData;

  constructor(width: number, height: number) {
    Object.assign(this.canvas, { width, height });
    this.data = new ImageData(width, height);
    this.pixels = new Int32Array(this.data.data.buffer);
  }

  /** The canvas, with the pixels as they now are. */
  show(): HTMLCanvasElement {
    this.canvas.getContext('2d')?.putImageData(this.data, 0, 0);
    return this.canvas;
  }
}

interface Painted {
  image: CellImage;
  theme: string;
  /** Cells that were edited since they were painted. */
  stale: Cell[];
}

const painted = new WeakMap<Grid, Painted>();

mapEdit.subscribe(({ grid, cells = [] }) => {
  for (const cell of cells) painted.get(grid)?.stale.push(cell);
});

/** The walls and costs of a map. Only edited cells are painted again. */
export function imageOf(grid: Grid, palette: Palette): HTMLCanvasElement {
  const known = painted.get(grid);
  if (known?.theme === palette.ground && known.stale.length === 0) return known.image.canvas;
  const image = known?.image ?? new CellImage(grid.width, grid.height);
  const [wall, ground] = [pixelOf(palette.wall), pixelOf(palette.ground)];
  const paint = (col: number, row: number): void => {
    const cost = grid.getCost(col, row);
    const tint = (): number =>
      pixelOf(
        palette.ground,
        cost > 1 ? palette.dear : palette.cheap,
        Math.min(1, 0.15 + Math.abs(Math.log(cost)) / 2.6),
      );
    image.pixels[row * grid.width + col] = cost === Infinity ? wall : cost === 1 ? ground : tint();
  };
  if (known?.theme === palette.ground) for (const { col, row } of known.stale) paint(col, row);
  else for (let row = 0; row < grid.height; row++) for (let col = 0; col < grid.width; col++) paint(col, row);
  painted.set(grid, { image, theme: palette.ground, stale: [] });
  return image.show();
}
