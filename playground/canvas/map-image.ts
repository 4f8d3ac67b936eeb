import type { Cell, Grid } from 'anyangle';
import { unknownOf } from '../model/scenario.ts';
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

/** Walls are a picture of their own, so that whatever is shaded can go under them. */
export interface MapImages {
  ground: CellImage;
  walls: CellImage;
}

interface Painted extends MapImages {
  theme: string;
  /** Cells that were edited since they were painted. */
  stale: Cell[];
}

const painted = new WeakMap<Grid, Painted>();

export function markStale(grid: Grid, cells: Cell[]): void {
  for (const cell of cells) painted.get(grid)?.stale.push(cell);
}

mapEdit.subscribe(({ grid, cells = [] }) => {
  markStale(grid, cells);
});

/** The walls and costs of a map. Only edited cells are painted again. */
export function imagesOf(grid: Grid, palette: Palette): MapImages {
  const known = painted.get(grid);
  if (known?.theme === palette.ground && known.stale.length === 0) return known;
  const { ground, walls } = known ?? {
    ground: new CellImage(grid.width, grid.height),
    walls: new CellImage(grid.width, grid.height),
  };
  const unknown = unknownOf.get(grid);
  const wall = pixelOf(palette.wall);
  const unknownWall = pixelOf(palette.unknown);
  const plain = pixelOf(palette.ground);
  const unknownGround = pixelOf(palette.ground, palette.unknown, 0.4);
  const tint = (cost: number): number =>
    pixelOf(
      palette.ground,
      cost > 1 ? palette.dear : palette.cheap,
      Math.min(1, 0.15 + Math.abs(Math.log(cost)) / 2.6),
    );
  const paint = (col: number, row: number): void => {
    const cost = grid.getCost(col, row);
    const cell = row * grid.width + col;
    if (unknown?.[cell]) {
      walls.pixels[cell] = cost < Infinity ? 0 : unknownWall;
      ground.pixels[cell] = unknownGround;
    } else {
      walls.pixels[cell] = cost < Infinity ? 0 : wall;
      ground.pixels[cell] = cost === 1 || cost === Infinity ? plain : tint(cost);
    }
  };
  if (known?.theme === palette.ground) for (const { col, row } of known.stale) paint(col, row);
  else for (let row = 0; row < grid.height; row++) for (let col = 0; col < grid.width; col++) paint(col, row);
  ground.show();
  walls.show();
  painted.set(grid, { ground, walls, theme: palette.ground, stale: [] });
  return { ground, walls };
}
