import {
  checkArray,
  checkAtLeast,
  checkBoolean,
  checkFinite,
  checkInteger,
  checkLimit,
  checkObject,
  checkOptions,
  checkPoint,
  checkPositive,
  refuse,
} from '../grid/check.ts';
import { Transform } from '../grid/frame.ts';
import { snap } from '../grid/point.ts';
import { applyScan } from './scan.ts';
import { type Point3, Voxels } from './voxels.ts';

/** In voxels: a bound on the rounding that `cellAt` allows for, which grows with the origin's distance from zero. */
const ROUNDING = 1e-3;
const LONGEST_SIDE = 4096;
const MOST_VOXELS = 2 ** 30;
const AXES = ['x', 'y', 'z'] as const;

/** Where a voxel grid lies in the world. */
export interface VoxelFrame {
  /** The side of a voxel in world units. Default 1. */
  cellSize?: number;
  /** The world position of the outer corner of voxel (0, 0, 0). Default (0, 0, 0). */
  origin?: Point3;
}

export interface PointCloudOptions {
  /** The side of a voxel in world units. */
  cellSize: number;
  /** The free space round the points on every side, in world units. Beyond it is wall. Default 0. */
  padding?: number;
  /**
   * The box that the volume must hold, for a cloud that will grow. By default it is the box round the points.
   * Points outside the volume, or on its far faces, are left out.
   */
  bounds?: { min: Point3; max: Point3 };
}

export interface ScanOptions {
  /**
   * How far the sensor is trusted, in world units.
   * A point further away blocks nothing, and its ray frees voxels only up to this distance.
   */
  range?: number;
}

/** Points as objects, or x, y and z in turn in a typed array. */
export type PointCloud = readonly Point3[] | Float32Array | Float64Array;

export function checkPoint3(name: string, point: Point3): Point3 {
  checkObject(name, point, 'a point such as { x: 1, y: 2, z: 3 }');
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

  /**
   * A volume round a point cloud, in which each voxel that holds a point is a wall. The points are objects, or x, y and z
   * in turn in a typed array. Those with a NaN or an infinity, which sensors send for "no return", are left out.
   */
  static fromPoints(points: PointCloud, options: PointCloudOptions): VoxelGrid {
    checkOptions('fromPoints', options, ['cellSize', 'padding', 'bounds']);
    const cellSize = checkPositive('cellSize', options.cellSize);
    const padding = checkAtLeast('padding', options.padding ?? 0, 0);
    const [least, greatest] = [Infinity, -Infinity].map((bound) => ({ x: bound, y: bound, z: bound }));
    // As in `cellAt`, a point that only rounding keeps off a face lies on it, and belongs to the voxel beyond.
    const include = (point: Point3, isOpen = false): void => {
      for (const axis of AXES) {
        const far = (point[axis] + padding) / cellSize;
        least[axis] = Math.min(least[axis], Math.floor(snap((point[axis] - padding) / cellSize)));
        greatest[axis] = Math.max(greatest[axis], isOpen ? Math.ceil(snap(far)) - 1 : Math.floor(far + ROUNDING));
      }
    };
    if (options.bounds === undefined) forEachPoint(points, include);
    else {
      checkOptions('bounds', options.bounds, ['min', 'max']);
      const min = checkPoint3('bounds.min', options.bounds.min);
      const max = checkPoint3('bounds.max', options.bounds.max);
      for (const axis of AXES)
        if (!(max[axis] > min[axis])) refuse(`bounds.max.${axis}`, `above bounds.min.${axis}`, max[axis]);
      include(min);
      include(max, true);
    }
    if (least.x === Infinity) refuse('points', 'at least one point', points);
    const [width, height, depth] = AXES.map((axis) => greatest[axis] - least[axis] + 1);
    if (Math.max(width, height, depth) > LONGEST_SIDE || width * height * depth > MOST_VOXELS)
      throw new RangeError(
        `The points span ${width} × ${height} × ${depth} voxels, but the limits are ${LONGEST_SIDE} a side and ${MOST_VOXELS} in all. Raise cellSize, or leave out stray points.`,
      );
    const origin = { x: least.x * cellSize, y: least.y * cellSize, z: least.z * cellSize };
    const grid = new VoxelGrid(width, height, depth, { cellSize, origin });
    grid.addPoints(points);
    return grid;
  }

  /**
   * Makes a wall of each voxel that holds a point, and leaves out those outside.
   * Returns how many voxels have changed.
   */
  addPoints(points: PointCloud): number {
    const { voxels } = this;
    const before = voxels.blocked;
    // A bad point must be refused before any is added.
    if (!ArrayBuffer.isView(points)) forEachPoint(points, () => undefined);
    forEachPoint(points, (point) => {
      const cell = this.cellAt(point);
      if (voxels.holds(cell.col, cell.row, cell.layer)) voxels.setWall(cell.col, cell.row, cell.layer, true);
    });
    return voxels.blocked - before;
  }

  /**
   * Takes in what a sensor at `origin` has seen. It frees the voxels that the rays to the points cross, and blocks those
   * that hold a point. A voxel that is both crossed and hit is blocked. Returns how many voxels have changed.
   */
  addScan(origin: Point3, points: PointCloud, options: ScanOptions = {}): number {
    const sensor = this.toVoxels(checkPoint3('origin', origin));
    checkOptions('addScan', options, ['range']);
    const range = checkLimit('range', options.range ?? Infinity);
    const ends: Point3[] = [];
    forEachPoint(points, (point) => ends.push(this.toVoxels(point)));
    return applyScan(this.voxels, sensor, ends, range / this.cellSize);
  }

  /** The voxel that holds a point. It may lie outside the volume. */
  cellAt(point: Point3): { col: number; row: number; layer: number } {
    const { x, y, z } = this.toVoxels(checkPoint3('point', point));
    return { col: Math.floor(x), row: Math.floor(y), layer: Math.floor(z) };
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
    const { x, y } = this.flat.toCells(point);
    return { x, y, z: this.upright.toCells({ x: point.z, y: 0 }).x };
  }

  /** @internal */
  toWorld({ x, y, z }: Point3): Point3 {
    return { ...this.flat.toWorld(x, y), z: this.upright.toWorld(z, 0).x };
  }
}

function forEachPoint(points: PointCloud, visit: (point: Point3) => void): void {
  const isFlat = points instanceof Float32Array || points instanceof Float64Array;
  if (!isFlat) checkArray('points', points, 'an array of points, or a Float32Array or Float64Array');
  else if (points.length % 3 !== 0) refuse('The length of points', 'a multiple of 3', points.length);
  for (let index = 0; index < points.length / (isFlat ? 3 : 1); index++) {
    const point = isFlat ? { x: points[3 * index], y: points[3 * index + 1], z: points[3 * index + 2] } : points[index];
    if (!((point as unknown) instanceof Object)) checkPoint3(`points[${index}]`, point);
    const { x, y, z } = point;
    if (Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z)) visit(point);
    else if ([x, y, z].some((value) => typeof value !== 'number')) checkPoint3(`points[${index}]`, point);
  }
}

function checkWhole(col: number, row: number, layer: number): void {
  for (const index of [col, row, layer])
    if (!Number.isInteger(index)) refuse('Each of col, row and layer', 'a whole number', index);
}
