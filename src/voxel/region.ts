import { clamp } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import type { Airspace } from './airspace.ts';
import { distance3, fillBits, type Point3, type Voxels } from './voxels.ts';

/**
 * The free centres that are connected to a point. They are flooded by runs, which are stretches of free voxels along x.
 * After edits it may hold too much, but never too little: it takes in what they free, and keeps what they block.
 */
export class Region {
  private readonly space: Airspace;
  private readonly centres: Voxels;
  private readonly source: Point3;
  /** One bit for each index of the volume. The engine gives memory only to the pages that are touched. */
  private readonly flooded: Uint8Array;
  /** The first and the last index of each run that has been found, in turn. */
  private readonly runs: number[] = [];
  /** The place in `runs` of the next run to spread from. */
  private head = 0;
  private version: number;

  constructor(space: Airspace, source: Point3, version: number) {
    const { centres } = space;
    this.space = space;
    this.centres = centres;
    this.source = source;
    this.flooded = new Uint8Array((centres.layerStride * (centres.depth + 2)) / 8 + 1);
    this.version = version;
    this.seed();
  }

  get isComplete(): boolean {
    return this.head === this.runs.length;
  }

  /** Finds the runs beside one more run. */
  spread(): void {
    const { centres, runs } = this;
    if (this.isComplete) return;
    const first = runs[this.head++];
    const last = runs[this.head++];
    for (const step of [centres.rowStride, -centres.rowStride, centres.layerStride, -centres.layerStride]) {
      const end = last + step + 1;
      for (let at = centres.next(first + step, false, end); at < end; at = centres.next(at, false, end))
        at = this.addRun(at);
    }
  }

  /** Does it hold any of these centres? */
  holdsAny(points: readonly Point3[]): boolean {
    return points.some(({ x, y, z }) => this.has(this.centres.indexOf(x | 0, y | 0, z | 0)));
  }

  /** Floods to the end, on the volume as it then is. Returns false if there have been too many edits to follow. */
  *complete(context: SearchContext): Task<boolean> {
    const { space } = this;
    while (!this.isComplete || this.version !== space.walls.version) {
      if (this.version !== space.walls.version) {
        yield* space.update(context);
        if (!this.followEdits()) return false;
      }
      this.spread();
      if (context.mustPauseAfter(1)) yield;
    }
    return true;
  }

  /** Its centre that is nearest to a point, if it has any. */
  nearestTo(point: Point3): Point3 | undefined {
    const { runs, centres } = this;
    const { rowStride, layerStride } = centres;
    let best: Point3 | undefined;
    for (let at = 0, least = Infinity; at < runs.length; at += 2) {
      const first = (runs[at] % rowStride) - 1;
      const col = clamp(Math.floor(point.x), first, first + runs[at + 1] - runs[at]);
      const row = Math.floor((runs[at] % layerStride) / rowStride) - 1;
      const layer = Math.floor(runs[at] / layerStride) - 1;
      const centre = { x: col + 0.5, y: row + 0.5, z: layer + 0.5 };
      const gap = distance3(centre, point);
      if (gap < least && !centres.isWall(col, row, layer)) {
        best = centre;
        least = gap;
      }
    }
    return best;
  }

  private has(index: number): boolean {
    return ((this.flooded[index >> 3] >> (index & 7)) & 1) === 1;
  }

  private seed(): void {
    for (const { x, y, z } of this.space.centresNear(this.source))
      this.addRun(this.centres.indexOf(x | 0, y | 0, z | 0));
  }

  /** Adds the run that holds a free voxel, unless that voxel is flooded already. Returns the index after the run. */
  private addRun(index: number): number {
    const { centres } = this;
    const end = centres.next(index + 1, true, Infinity);
    if (this.has(index)) return end;
    let first = index;
    while (!centres.bit(first - 1)) first--;
    fillBits(this.flooded, first, end - 1, true);
    this.runs.push(first, end - 1);
    return end;
  }

  private followEdits(): boolean {
    const { space, centres } = this;
    const edits = space.walls.editsSince(this.version);
    const steps = [1, centres.rowStride, centres.layerStride];
    this.version = space.walls.version;
    for (const voxel of edits ?? []) {
      const [least, greatest] = centres.blockRound(voxel, space.reach);
      for (let z = least.z; z <= greatest.z; z++) {
        for (let y = least.y; y <= greatest.y; y++) {
          for (let at = centres.indexOf(least.x, y, z); at <= centres.indexOf(greatest.x, y, z); at++) {
            if (centres.bit(at)) continue;
            const touchesFlood = this.has(at) || steps.some((step) => this.has(at + step) || this.has(at - step));
            if (!touchesFlood) continue;
            // A voxel that was flooded, blocked and freed again may join runs that were apart when the flood passed.
            fillBits(this.flooded, at, at, false);
            this.addRun(at);
          }
        }
      }
    }
    this.seed();
    return edits !== undefined;
  }
}
