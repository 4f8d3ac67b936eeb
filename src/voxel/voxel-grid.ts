import { checkBoolean, checkFinite, checkInteger, checkOptions, checkPoint, refuse } from '../grid/check.ts';
import { Transform } from '../grid/frame.ts';
import { type Point3, Voxels } from './voxels.ts';

const LONGEST_SIDE = 4096;
const MOST_VOXELS = 2 ** 30;

/** Where a voxel grid lies in the world. */
export interface VoxelFrame {
  /** The side of a voxel in world units. Default 1. */
  cellSize?: number;
  /** The world position of the outer corner of voxel (0, 0, 0). Default (0, 0, 0). */
  origin?: Point3;
}

export function checkPoint3(name: string, point: Point3): Point3 {
  return { ...checkPoint(name, point), z: checkFinite(`${name}.z`, point.z) };
}

/** A volume of cubes, each free or a wall, at one bit a voxel. `col`, `row` and `layer` count along x, y and z. */
export class VoxelGrid {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  readonly cellSize: number;
  readonly origin: Point3;
  /** @internal */
  readonly voxels: Voxels;
  /** One for x and y, and one for z, so that points are rounded as they are in 2D. */
  private readonly flat: Transform;
  private readonly upright: Transform;

  /** A volume with every voxel free. The limits are 4,096 voxels a side and 2^30 voxels. */
  constructor(width: number, height: number, depth: number, frame: VoxelFrame = {}) {
    this.width = checkInteger('The width', width, 1, LONGEST_SIDE);
    this.height = checkInteger('The height', height, 1, LONGEST_SIDE);
    this.depth = checkInteger('The depth', depth, 1, LONGEST_SIDE);
    if (width * height * depth > MOST_VOXELS)
      refuse('width × height × depth', `at most ${MOST_VOXELS} voxels`, width * height * depth);
    checkOptions('The frame', frame, ['cellSize', 'origin']);
    const { cellSize = 1, origin = { x: 0, y: 0, z: 0 } } = frame;
    this.origin = Object.freeze(checkPoint3('origin', origin));
    this.flat = new Transform({ cellSize, origin });
    this.upright = new Transform({ cellSize, origin: { x: origin.z, y: 0 } });
    this.cellSize = cellSize;
    this.voxels = new Voxels(width, height, depth);
  }

  /** True for a wall, and for every voxel outside the volume. */
  isBlocked(col: number, row: number, layer: number): boolean {
    checkWhole(col, row, layer);
    return this.voxels.isWall(col, row, layer);
  }

  setBlocked(col: number, row: number, layer: number, blocked: boolean): void {
    checkInteger('col', col, 0, this.width - 1);
    checkInteger('row', row, 0, this.height - 1);
    checkInteger('layer', layer, 0, this.depth - 1);
    this.voxels.setWall(col, row, layer, checkBoolean('blocked', blocked));
  }

  /** The middle of a voxel, in world units. */
  center(col: number, row: number, layer: number): Point3 {
    checkWhole(col, row, layer);
    return this.toWorld({ x: col + 0.5, y: row + 0.5, z: layer + 0.5 });
  }

  /** @internal */
  toVoxels(point: Point3): Point3 {
    return { ...this.flat.toCells(point), z: this.upright.toCells({ x: point.z, y: 0 }).x };
  }

  /** @internal */
  toWorld({ x, y, z }: Point3): Point3 {
    return { ...this.flat.toWorld(x, y), z: this.upright.toWorld(z, 0).x };
  }
}

function checkWhole(col: number, row: number, layer: number): void {
  for (const index of [col, row, layer])
    if (!Number.isInteger(index)) refuse('Each of col, row and layer', 'a whole number', index);
}
