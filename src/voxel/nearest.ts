// The ends that the options `nearest` and `escape` choose. Coordinates are in voxels.
import { clamp } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { sees } from './sight.ts';
import { distance3, norm3, type Point3, type Voxels } from './voxels.ts';

/** Trying this many voxels takes about as long as an expansion. */
const VOXELS_PER_EXPANSION = 64;
/** How far past a face a hop is sampled, to find the voxel beyond. */
const PAST = 1e-7;

/**
 * The free centre nearest to a point, up to `limit` away.
 * It searches hollow cubes of growing size, until a whole cube lies further off than the best centre so far.
 */
export function* nearestCentre(
  centres: Voxels,
  point: Point3,
  limit: number,
  context: SearchContext,
  accept: (centre: Point3) => boolean = () => true,
): Task<Point3 | undefined> {
  const { width, height, depth } = centres;
  const inside = { x: clamp(point.x, 0, width), y: clamp(point.y, 0, height), z: clamp(point.z, 0, depth) };
  const middle = { x: Math.floor(inside.x), y: Math.floor(inside.y), z: Math.floor(inside.z) };
  const outside = distance3(point, inside);
  let best: Point3 | undefined;
  let least = limit;
  for (
    let ring = 0;
    ring <= Math.max(width, height, depth) && norm3(outside, Math.max(0, ring - 0.5), 0) <= least;
    ring++
  ) {
    const [low, high] = centres.blockRound(middle, ring);
    for (let layer = low.z; layer <= high.z; layer++) {
      for (let row = low.y; row <= high.y; row++) {
        const isFace = Math.abs(layer - middle.z) === ring || Math.abs(row - middle.y) === ring;
        for (let col = isFace ? low.x : middle.x - ring; col <= high.x; col += isFace ? 1 : 2 * ring) {
          if (centres.isWall(col, row, layer)) continue;
          const centre = { x: col + 0.5, y: row + 0.5, z: layer + 0.5 };
          const gap = distance3(centre, point);
          const isNearer = best ? gap < least : gap <= least;
          if (isNearer && accept(centre)) {
            best = centre;
            least = gap;
          }
        }
        if (context.mustPauseAfter((isFace ? high.x - low.x + 1 : 2) / VOXELS_PER_EXPANSION)) yield;
      }
    }
  }
  return best;
}

/** A hop to a free centre may leave a wall, but enter none. */
export function canHop(walls: Voxels, from: Point3, to: Point3): boolean {
  const change = [to.x - from.x, to.y - from.y, to.z - from.z];
  const sizes = [walls.width, walls.height, walls.depth];
  const length = distance3(from, to);
  for (let done = 0; done < 1;) {
    done += Math.max(PAST / length, 1e-15);
    const point = [from.x, from.y, from.z].map((start, axis) => start + done * change[axis]);
    const [x, y, z] = point;
    if (!walls.isWall(Math.floor(x), Math.floor(y), Math.floor(z))) return sees(walls, x, y, z, to.x, to.y, to.z);
    // On to the next face, or from outside to the volume's own.
    const faces = point.map((at, axis) =>
      change[axis] > 0 ? Math.max(0, Math.floor(at) + 1) : Math.min(sizes[axis], Math.ceil(at) - 1),
    );
    done += Math.min(
      ...faces.map((face, axis) => (change[axis] === 0 ? Infinity : (face - point[axis]) / change[axis])),
    );
  }
  return true;
}
