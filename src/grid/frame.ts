import { checkFinite, checkOptions, checkPoint, refuse } from './check.ts';
import { clamp, type Point, SNAP, snap } from './point.ts';

/** Where a grid lies in the world. */
export interface Frame {
  /** The side of a cell in world units. Default 1. */
  cellSize?: number;
  /** The world position of the outer corner of cell (0, 0). Default (0, 0). */
  origin?: Point;
  /** The turn about `origin` in radians, +x towards +y. Default 0. */
  rotation?: number;
  /** Pictures draw row 0 at the bottom, as for a ROS map. It changes no coordinate. Default `false`. */
  yUp?: boolean;
}

/** Further than this many cells from zero, a double no longer resolves a millionth of a cell. */
const FARTHEST = 1e9;

/** Converts between world units and cell units. */
export class Transform {
  readonly cellSize: number;
  readonly origin: Point;
  readonly rotation: number;
  private readonly cos: number;
  private readonly sin: number;
  /** The most that a round trip through world units can move a point, in cells. */
  private readonly noise: number;

  constructor(frame: Frame) {
    checkOptions('The frame', frame, ['cellSize', 'origin', 'rotation', 'yUp']);
    const { cellSize = 1, origin = { x: 0, y: 0 }, rotation = 0 } = frame;
    if (!(typeof cellSize === 'number' && cellSize >= 1e-100 && cellSize <= 1e100)) {
      refuse('cellSize', 'a number from 1e-100 to 1e100', cellSize);
    }
    this.cellSize = cellSize;
    this.origin = Object.freeze(checkPoint('origin', origin));
    this.rotation = checkFinite('rotation', rotation);
    this.cos = Math.cos(rotation);
    this.sin = Math.sin(rotation);
    const offset = Math.max(Math.abs(origin.x), Math.abs(origin.y)) / cellSize;
    if (offset > FARTHEST) refuse('The distance of origin from zero, in cells,', `at most ${FARTHEST}`, offset);
    this.noise = Math.max(SNAP, offset * Number.EPSILON);
  }

  /** A point that only rounding keeps off a grid line comes back exactly on it. */
  toCells(point: Point): Point {
    const reach = 1e3 * FARTHEST * this.cellSize;
    const dx = clamp(point.x - this.origin.x, -reach, reach);
    const dy = clamp(point.y - this.origin.y, -reach, reach);
    return {
      x: snap((dx * this.cos + dy * this.sin) / this.cellSize, this.noise),
      y: snap((dy * this.cos - dx * this.sin) / this.cellSize, this.noise),
    };
  }

  /** Turns a direction from the grid's axes to the world's. Adding 0 turns -0 into 0. */
  turn({ x, y }: Point): Point {
    return { x: x * this.cos - y * this.sin + 0, y: x * this.sin + y * this.cos + 0 };
  }

  /** Turns a direction from the world's axes to the grid's. */
  turnBack({ x, y }: Point): Point {
    return { x: x * this.cos + y * this.sin + 0, y: y * this.cos - x * this.sin + 0 };
  }

  toWorld(x: number, y: number): Point {
    return {
      x: this.origin.x + (x * this.cos - y * this.sin) * this.cellSize,
      y: this.origin.y + (x * this.sin + y * this.cos) * this.cellSize,
    };
  }
}
