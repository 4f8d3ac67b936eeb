// Where a sphere may fly. Coordinates are in voxels.
import { clamp } from '../grid/point.ts';
import type { Point3, Voxels } from './voxels.ts';

/** Enough to find the nearest approach of a short segment to well within the tolerance. */
const HALVINGS = 30;

/**
 * Can a sphere slide from `a` to `b` without overlapping a wall?
 * The test is exact. It looks at every wall near the segment's bounding box.
 */
export function sphereSweeps(walls: Voxels, a: Point3, b: Point3, radius: number): boolean {
  const left = Math.min(a.x, b.x) - radius;
  const right = Math.max(a.x, b.x) + radius;
  const top = Math.min(a.y, b.y) - radius;
  const bottom = Math.max(a.y, b.y) + radius;
  const low = Math.min(a.z, b.z) - radius;
  const high = Math.max(a.z, b.z) + radius;
  if (Math.min(left, top, low, walls.width - right, walls.height - bottom, walls.depth - high) < 0) return false;
  for (let z = Math.floor(low); z < high; z++) {
    for (let y = Math.floor(top); y < bottom; y++) {
      const start = walls.indexOf(0, y, z);
      const end = start + Math.ceil(right);
      for (let at = walls.next(start + Math.floor(left), true, end); at < end; at = walls.next(at + 1, true, end))
        if (comesWithin(a, b, at - start, y, z, radius)) return false;
    }
  }
  return true;
}

/**
 * Does the segment come within `radius` of a voxel?
 * The distance to a cube is convex along a line, so its least is found by halving towards the side where it falls.
 */
function comesWithin(a: Point3, b: Point3, col: number, row: number, layer: number, radius: number): boolean {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const dz = b.z - a.z;
  const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
  for (let t = 0.5, step = 0.5, halving = 0; halving < HALVINGS; halving++) {
    const x = a.x + t * dx - col;
    const y = a.y + t * dy - row;
    const z = a.z + t * dz - layer;
    const offX = x - clamp(x, 0, 1);
    const offY = y - clamp(y, 0, 1);
    const offZ = z - clamp(z, 0, 1);
    const gap = Math.sqrt(offX * offX + offY * offY + offZ * offZ);
    if (gap < radius) return true;
    if (gap - step * length >= radius) return false;
    step /= 2;
    t += offX * dx + offY * dy + offZ * dz > 0 ? -step : step;
  }
  return false;
}

/**
 * A quick test for long segments, which errs on the safe side. If a sphere fits at the centres round a point, up to
 * eight, then it fits at the point: along each axis, a wall is no nearer to the point than to one of the centres beside it.
 * So this walks through the cubes whose corners are centres, and asks that those corners be free in `eroded`.
 */
export function staysAmongCentres(
  eroded: Voxels,
  x0: number,
  y0: number,
  z0: number,
  x1: number,
  y1: number,
  z1: number,
): boolean {
  const dx = x1 - x0;
  const dy = y1 - y0;
  const dz = z1 - z0;
  const firstOf = (from: number, change: number): number =>
    change < 0 ? Math.ceil(from - 0.5) - 1 : Math.floor(from - 0.5);
  const col = firstOf(x0, dx);
  const row = firstOf(y0, dy);
  const layer = firstOf(z0, dz);
  // A segment that lies in a plane of centres needs none off that plane.
  const toX = dx === 0 && x0 - 0.5 === col ? 0 : 1;
  const toY = dy === 0 && y0 - 0.5 === row ? 0 : eroded.rowStride;
  const toZ = dz === 0 && z0 - 0.5 === layer ? 0 : eroded.layerStride;
  const crossingOf = (first: number, from: number, change: number): number =>
    change === 0 ? Infinity : (first + (change > 0 ? 1.5 : 0.5) - from) / change;
  let nextX = crossingOf(col, x0, dx);
  let nextY = crossingOf(row, y0, dy);
  let nextZ = crossingOf(layer, z0, dz);
  for (let index = eroded.indexOf(col, row, layer); ;) {
    const lower = eroded.bit(index) | eroded.bit(index + toX) | eroded.bit(index + toY) | eroded.bit(index + toX + toY);
    const above = index + toZ;
    if (lower | eroded.bit(above) | eroded.bit(above + toX) | eroded.bit(above + toY) | eroded.bit(above + toX + toY))
      return false;
    const now = Math.min(nextX, nextY, nextZ) + 1e-11;
    if (now >= 1) return true;
    if (nextX <= now) {
      index += Math.sign(dx);
      nextX += 1 / Math.abs(dx);
    }
    if (nextY <= now) {
      index += Math.sign(dy) * toY;
      nextY += 1 / Math.abs(dy);
    }
    if (nextZ <= now) {
      index += Math.sign(dz) * toZ;
      nextZ += 1 / Math.abs(dz);
    }
  }
}
