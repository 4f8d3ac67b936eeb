import type { Grid, Point } from 'anyangle';
import type { LinkState } from '../model/link.ts';

/** The cell in the middle of the canvas, and how many times larger the map is than when all of it fits. */
export type Camera = LinkState['camera'];

const PADDING = 14;
const LARGEST_CELL = 96;

/** Converts between cells and the canvas's CSS pixels. */
export class Viewport {
  readonly width: number;
  readonly height: number;
  /** Pixels to a cell. */
  readonly scale: number;
  /** -1 if y points up. */
  readonly flip: number;
  private readonly middle: Point;
  private readonly zoom: number;
  private readonly size: Point;

  constructor(width: number, height: number, grid: Grid, camera: Camera) {
    this.width = width;
    this.height = height;
    this.size = { x: grid.width, y: grid.height };
    this.middle = camera ?? { x: grid.width / 2, y: grid.height / 2 };
    this.zoom = camera?.zoom ?? 1;
    this.scale =
      this.zoom * Math.max(1e-3, Math.min((width - 2 * PADDING) / grid.width, (height - 2 * PADDING) / grid.height));
    this.flip = grid.yUp ? -1 : 1;
  }

  toScreen({ x, y }: Point): Point {
    return {
      x: this.width / 2 + (x - this.middle.x) * this.scale,
      y: this.height / 2 + (y - this.middle.y) * this.scale * this.flip,
    };
  }

  toCells({ x, y }: Point): Point {
    return {
      x: this.middle.x + (x - this.width / 2) / this.scale,
      y: this.middle.y + ((y - this.height / 2) / this.scale) * this.flip,
    };
  }

  /** The camera that is `factor` times closer, and shows at `to` what is now at `from`. */
  moved(factor: number, from: Point = { x: this.width / 2, y: this.height / 2 }, to = from): Camera {
    const zoom = this.zoom * Math.min(factor, Math.max(1, LARGEST_CELL / this.scale));
    if (zoom <= 1.001) return null;
    const scale = (this.scale * zoom) / this.zoom;
    const held = this.toCells(from);
    const within = (value: number, size: number): number => Math.max(0, Math.min(size, value));
    return {
      zoom,
      x: within(held.x - (to.x - this.width / 2) / scale, this.size.x),
      y: within(held.y - ((to.y - this.height / 2) / scale) * this.flip, this.size.y),
    };
  }
}
