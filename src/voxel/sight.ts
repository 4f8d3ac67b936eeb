import type { Point3, Voxels } from './voxels.ts';

/** Moves a segment that lies in a face into each of the two voxels that share it. */
const NUDGE = 2 ** -32;

/** Does a point touch no wall, not even at an edge or a corner? */
export function isFree(voxels: Voxels, { x, y, z }: Point3): boolean {
  for (let layer = Math.ceil(z) - 1; layer <= z; layer++) {
    for (let row = Math.ceil(y) - 1; row <= y; row++) {
      for (let col = Math.ceil(x) - 1; col <= x; col++) if (voxels.isWall(col, row, layer)) return false;
    }
  }
  return true;
}

/**
 * Does the segment between two free points touch no wall? It walks from voxel to voxel. The moment of each
 * crossing is scaled by 2 |dx dy dz|, which between two centres makes it an integer, so the test is exact
 * there. Where crossings tie, the segment meets an edge or a corner, and every voxel round that is tested.
 */
export function sees(voxels: Voxels, x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): boolean {
  const dx = x1 - x0;
  const dy = y1 - y0;
  const dz = z1 - z0;
  // One order for both directions keeps the answer symmetric for real endpoints too.
  if ((dx || dy || dz) < 0) return sees(voxels, x1, y1, z1, x0, y0, z0);
  if (dx === 0 && Number.isInteger(x0))
    return [x0 - NUDGE, x0 + NUDGE].every((x) => sees(voxels, x, y0, z0, x, y1, z1));
  if (dy === 0 && Number.isInteger(y0))
    return [y0 - NUDGE, y0 + NUDGE].every((y) => sees(voxels, x0, y, z0, x1, y, z1));
  if (dz === 0 && Number.isInteger(z0))
    return [z0 - NUDGE, z0 + NUDGE].every((z) => sees(voxels, x0, y0, z, x1, y1, z));

  const spanX = dx || 1;
  const spanY = Math.abs(dy) || 1;
  const spanZ = Math.abs(dz) || 1;
  const perX = 2 * spanY * spanZ;
  const perY = 2 * spanX * spanZ;
  const perZ = 2 * spanX * spanY;
  // Crossings this close count as tied. Between two centres they are integers, so there only true ties do.
  const slack = perX * spanX * 1e-12;
  const end = perX * spanX - slack;
  const col = x0 | 0;
  const row = y0 | 0;
  const layer = z0 | 0;
  let nextX = dx === 0 ? Infinity : (col + 1 - x0) * perX;
  let nextY = dy === 0 ? Infinity : (dy > 0 ? row + 1 - y0 : y0 - row) * perY;
  let nextZ = dz === 0 ? Infinity : (dz > 0 ? layer + 1 - z0 : z0 - layer) * perZ;
  const stepY = dy > 0 ? voxels.rowStride : -voxels.rowStride;
  const stepZ = dz > 0 ? voxels.layerStride : -voxels.layerStride;

  for (let index = voxels.indexOf(col, row, layer); ;) {
    const nearerOfXY = nextX < nextY ? nextX : nextY;
    const now = nearerOfXY < nextZ ? nearerOfXY : nextZ;
    if (now >= end) return true;
    let x = 0;
    let y = 0;
    let z = 0;
    if (nextX <= now + slack) {
      x = 1;
      nextX += perX;
    }
    if (nextY <= now + slack) {
      y = stepY;
      nextY += perY;
    }
    if (nextZ <= now + slack) {
      z = stepZ;
      nextZ += perZ;
    }
    const step = x + y + z;
    if (voxels.bit(index + step)) return false;
    if (step !== x && step !== y && step !== z) {
      const faces = voxels.bit(index + x) | voxels.bit(index + y) | voxels.bit(index + z);
      if (faces | voxels.bit(index + x + y) | voxels.bit(index + x + z) | voxels.bit(index + y + z)) return false;
    }
    index += step;
  }
}
