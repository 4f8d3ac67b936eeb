import { TOLERANCE } from '../grid/point.ts';
import { between } from '../routes/resample.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { VoxelErosion } from './erosion.ts';
import { isFree, sees } from './sight.ts';
import { sphereSweeps, staysAmongCentres } from './sphere.ts';
import { distance3, type Point3, type Voxels } from './voxels.ts';

/** A volume as one size of agent finds it. Coordinates are in voxels. */
export class Airspace {
  readonly walls: Voxels;
  /**
   * A voxel is free here if the agent may turn at its centre.
   * A step between two centres is legal if every voxel of the step's bounding box is free.
   */
  readonly centres: Voxels;
  /** How many voxels away an edit to `walls` can change `centres`. */
  readonly reach: number;
  /** The sight test on `centres`, for segments of any length. */
  readonly sees: typeof sees;
  private readonly clearance: number;
  private readonly erosion: VoxelErosion | undefined;

  constructor(walls: Voxels, radius: number) {
    this.walls = walls;
    this.clearance = Math.max(radius - TOLERANCE / 2, radius / 2);
    this.erosion = radius > 0 ? new VoxelErosion(walls, this.clearance) : undefined;
    this.centres = this.erosion?.eroded ?? walls;
    this.reach = this.erosion?.reach ?? 0;
    this.sees = this.erosion ? staysAmongCentres : sees;
  }

  /** Brings `centres` up to date. */
  *update(context: SearchContext): Task<void> {
    if (this.erosion) yield* this.erosion.update(context);
  }

  fits(point: Point3): boolean {
    return this.erosion ? sphereSweeps(this.walls, point, point, this.clearance) : isFree(this.walls, point);
  }

  /** May the agent fly straight between two legal points that are near each other? */
  links(a: Point3, b: Point3): boolean {
    return this.erosion
      ? sphereSweeps(this.walls, a, b, this.clearance)
      : sees(this.walls, a.x, a.y, a.z, b.x, b.y, b.z);
  }

  /** Like `links`, for two points that are any distance apart. */
  canFly(a: Point3, b: Point3): boolean {
    const pieces = this.erosion ? Math.ceil(distance3(a, b) / 2) : 1;
    const after = (piece: number): Point3 => (piece === pieces ? b : (between(a, b, piece / pieces) as Point3));
    for (let piece = 0; piece < pieces; piece++) if (!this.links(after(piece), after(piece + 1))) return false;
    return true;
  }

  /** The free centres round a legal point that it can fly straight to. */
  centresNear(point: Point3): Point3[] {
    const { x, y, z } = point;
    if (isCentre(point)) return [point];
    const near: Point3[] = [];
    for (let layer = Math.ceil(z - 1.5); layer <= z + 0.5; layer++) {
      for (let row = Math.ceil(y - 1.5); row <= y + 0.5; row++) {
        for (let col = Math.ceil(x - 1.5); col <= x + 0.5; col++) {
          const centre = { x: col + 0.5, y: row + 0.5, z: layer + 0.5 };
          if (!this.centres.isWall(col, row, layer) && this.links(point, centre)) near.push(centre);
        }
      }
    }
    return near;
  }

  /** Is a path that a search has found still clear? For any other path, use `canFly`. */
  isClear(path: readonly Point3[]): boolean {
    return path.every((b, index) => {
      const a = path[index - 1] ?? b;
      return (
        this.fits(b) && (areClose(a, b) ? this.links(a, b) : this.sees(this.centres, a.x, a.y, a.z, b.x, b.y, b.z))
      );
    });
  }
}

export function isCentre({ x, y, z }: Point3): boolean {
  return x % 1 === 0.5 && y % 1 === 0.5 && z % 1 === 0.5;
}

export function areClose(a: Point3, b: Point3): boolean {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y), Math.abs(a.z - b.z)) <= 1;
}
