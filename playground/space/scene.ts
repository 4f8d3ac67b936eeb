import { type Point3, VoxelGrid, VoxelPlanner, type VoxelRoute } from 'anyangle/3d';
import { seeded } from '../model/generators.ts';

/** z points up. */
export const SIZE: Point3 = { x: 28, y: 20, z: 12 };

/** In voxel indices. */
export type Ends = Record<'start' | 'goal', Point3>;
export type Routes = Record<'astar' | 'theta' | 'lazy', VoxelRoute>;

export const OPENING_ENDS: Ends = { start: { x: 0, y: 2, z: 0 }, goal: { x: 27, y: 15, z: 7 } };

/** Towers of random heights, with the two ends of the volume left free. */
export function makeScene(seed: number): VoxelGrid {
  const below = seeded(seed);
  const grid = new VoxelGrid(SIZE.x, SIZE.y, SIZE.z);
  for (let left = 3; left + 5 < SIZE.x; left += 6) {
    for (let front = 0; front + 4 < SIZE.y; front += 5) {
      const [col, row, height] = [left + below(2), front + below(3), 2 + below(SIZE.z - 3)];
      for (let voxel = 0; voxel < 9 * height; voxel++)
        grid.setBlocked(col + (voxel % 3), row + (Math.floor(voxel / 3) % 3), Math.floor(voxel / 9), true);
    }
  }
  return grid;
}

export function routesBetween(grid: VoxelGrid, ends: Ends): Routes {
  const [start, goal] = [ends.start, ends.goal].map(({ x, y, z }) => grid.center(x, y, z));
  const [astar, theta, lazy] = (['astar', 'theta', 'lazy-theta'] as const).map((algorithm) =>
    new VoxelPlanner(grid, { algorithm }).findPath(start, goal),
  );
  return { astar, theta, lazy };
}
