import { type Point3, VoxelGrid, VoxelPlanner, type VoxelRoute } from 'anyangle/3d';
import * as v from 'valibot';
import { kept } from '../model/kept.ts';
import { seeded } from '../model/generators.ts';

/** z points up. */
export const SIZE: Point3 = { x: 28, y: 20, z: 12 };

/** In voxel indices. */
export type Ends = Record<'start' | 'goal', Point3>;
export type Routes = Record<'astar' | 'theta' | 'lazy', VoxelRoute>;

/** The scene of the lesson's figure. Its factors on the heuristics are the library's defaults. */
export const OPENING = {
  seed: 1,
  ends: { start: { x: 0, y: 2, z: 0 }, goal: { x: 27, y: 15, z: 7 } },
  weights: { lazy: 1.1, astar: 1 },
};

const whole = v.pipe(v.number(), v.integer(), v.minValue(0));
const weight = v.pipe(v.number(), v.finite(), v.minValue(0));
const Voxel = v.object({ x: whole, y: whole, z: whole });
const Settings = v.object({
  seed: whole,
  ends: v.object({ start: Voxel, goal: Voxel }),
  weights: v.object({ lazy: weight, astar: weight }),
});
export const settings = kept('3d', Settings, OPENING);

/** Towers of random heights, with the two ends of the volume left free. */
export function makeScene(seed: number): VoxelGrid {
  const below = seeded(seed);
  const grid = new VoxelGrid(SIZE.x, SIZE.y, SIZE.z);
  for (let left = 3; left + 5 < SIZE.x; left += 6) {
    for (let front = 0; front + 4 < SIZE.y; front += 5) {
      const col = left + below(2);
      const row = front + below(3);
      const height = 2 + below(SIZE.z - 3);
      for (let voxel = 0; voxel < 9 * height; voxel++)
        grid.setBlocked(col + (voxel % 3), row + (Math.floor(voxel / 3) % 3), Math.floor(voxel / 9), true);
    }
  }
  return grid;
}

export function routesBetween(grid: VoxelGrid, ends: Ends, weights = OPENING.weights): Routes {
  const [start, goal] = [ends.start, ends.goal].map(({ x, y, z }) => grid.center(x, y, z));
  const [astar, theta, lazy] = (['astar', 'theta', 'lazy-theta'] as const).map((algorithm) =>
    new VoxelPlanner(grid, {
      algorithm,
      heuristicWeight: algorithm === 'astar' ? weights.astar : weights.lazy,
    }).findPath(start, goal),
  );
  return { astar, theta, lazy };
}
