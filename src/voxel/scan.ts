// What a range sensor's scan says about voxels. Points and lengths are in voxels.
import { distance3, type Point3, type Voxels } from './voxels.ts';

/**
 * Frees the voxels that the rays from `origin` cross, and blocks those in which they end. A ray longer than `range` is
 * cut there, and blocks nothing. Returns how many voxels have changed.
 */
export function applyScan(voxels: Voxels, origin: Point3, ends: readonly Point3[], range: number): number {
  const before = voxels.version;
  const hits = new Set<number>();
  for (const end of ends) {
    const col = Math.floor(end.x);
    const row = Math.floor(end.y);
    const layer = Math.floor(end.z);
    if (!voxels.holds(col, row, layer) || distance3(origin, end) > range) continue;
    voxels.setWall(col, row, layer, true);
    hits.add(voxels.indexOf(col, row, layer));
  }
  // A ray that grazes a surface crosses voxels that its neighbours hit. Those stay, or every floor would get holes.
  for (const end of ends) clearRay(voxels, origin, end, Math.min(1, range / distance3(origin, end)), hits);
  return voxels.version - before;
}

/**
 * Walks the line origin + t × (end - origin) from voxel to voxel, up to t = `share`. Each step crosses the nearest of
 * the three next faces (Amanatides and Woo, "A fast voxel traversal algorithm for ray tracing", 1987).
 */
function clearRay(voxels: Voxels, origin: Point3, end: Point3, share: number, hits: ReadonlySet<number>): void {
  const x = new Axis(origin.x, end.x, voxels.width);
  const y = new Axis(origin.y, end.y, voxels.height);
  const z = new Axis(origin.z, end.z, voxels.depth);
  let t = Math.max(0, x.entry, y.entry, z.entry);
  const last = Math.min(share, x.exit, y.exit, z.exit);
  for (const axis of [x, y, z]) axis.startAt(t);
  while (t < last) {
    const nearerOfYZ = y.next <= z.next ? y : z;
    const nearest = x.next <= y.next && x.next <= z.next ? x : nearerOfYZ;
    // Only a voxel that the ray leaves again has been seen through. One that it touches at an edge has not.
    if (nearest.next > share) return;
    const index = voxels.indexOf(x.cell, y.cell, z.cell);
    if (voxels.bit(index) === 1 && nearest.next > t && !hits.has(index)) voxels.setWall(x.cell, y.cell, z.cell, false);
    t = nearest.next;
    nearest.step();
  }
}

/** A ray's progress along one axis. */
class Axis {
  /** The values of t between which the ray is inside the volume along this axis. */
  readonly entry: number;
  readonly exit: number;
  cell = 0;
  /** The value of t at which the ray leaves `cell`. */
  next = Infinity;
  private readonly from: number;
  private readonly span: number;
  private readonly size: number;

  constructor(from: number, to: number, size: number) {
    const span = to - from;
    this.from = from;
    this.span = span;
    this.size = size;
    if (span === 0) {
      const isInside = from >= 0 && from < size;
      this.entry = isInside ? 0 : Infinity;
      this.exit = Infinity;
    } else {
      this.entry = ((span > 0 ? 0 : size) - from) / span;
      this.exit = ((span > 0 ? size : 0) - from) / span;
    }
  }

  startAt(t: number): void {
    this.moveTo(Math.max(0, Math.min(this.size - 1, Math.floor(this.from + t * this.span))));
  }

  step(): void {
    this.moveTo(this.cell + Math.sign(this.span));
  }

  private moveTo(cell: number): void {
    const { from, span } = this;
    this.cell = cell;
    if (span !== 0) this.next = (cell + (span > 0 ? 1 : 0) - from) / span;
  }
}
