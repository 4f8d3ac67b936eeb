// Four kinds of ground to lay over a map's free cells.
import { Grid } from 'anyangle';
import { type Random, seeded } from './random.ts';

type Surface = (x: number, y: number) => number;

/** Smooth noise from 0 to 1, with features of about `size` cells. */
function hills({ width, height }: Grid, size: number, random: Random): Surface {
  const across = Math.ceil(width / size) + 2;
  const peaks = Float64Array.from({ length: across * (Math.ceil(height / size) + 2) }, random);
  const blend = (from: number, to: number, share: number): number =>
    from + (to - from) * share * share * (3 - 2 * share);
  return (x, y) => {
    const at = Math.floor(y / size) * across + Math.floor(x / size);
    const [east, south] = [(x % size) / size, (y % size) / size];
    return blend(blend(peaks[at], peaks[at + 1], east), blend(peaks[at + across], peaks[at + across + 1], east), south);
  };
}

function covered(grid: Grid, cost: Surface): Grid {
  return Grid.fromCosts(grid.width, grid.height, (col, row) => (grid.isBlocked(col, row) ? Infinity : cost(col, row)));
}

/** Patches of cost 3. */
export function mud(grid: Grid): Grid {
  const height = hills(grid, 20, seeded(11));
  return covered(grid, (x, y) => (height(x, y) > 0.76 ? 3 : 1));
}

/** Winding roads of cost 0.5, a few cells wide, and forests of cost 2. A road follows a contour line. */
export function roads(grid: Grid): Grid {
  const random = seeded(12);
  const [land, trees] = [hills(grid, 90, random), hills(grid, 28, random)];
  return covered(grid, (x, y) => {
    const steepness = Math.hypot(land(x + 1, y) - land(x, y), land(x, y + 1) - land(x, y));
    if (Math.abs(land(x, y) - 0.5) < 1.3 * steepness) return 0.5;
    return trees(x, y) > 0.65 ? 2 : 1;
  });
}

/** A different cost in every cell, from 1 to 4. */
function slopes(grid: Grid): Grid {
  const height = hills(grid, 32, seeded(13));
  return covered(grid, (x, y) => 1 + 3 * height(x, y));
}

/** A robot's costmap: nearly 3 beside a wall, falling to 1 at eight cells. */
function inflated(grid: Grid): Grid {
  const reach = 8;
  return covered(grid, (x, y) => {
    let nearest = reach * reach;
    for (let dy = -reach; dy <= reach; dy++)
      for (let dx = -reach; dx <= reach; dx++)
        if (dx * dx + dy * dy < nearest && grid.isBlocked(x + dx, y + dy)) nearest = dx * dx + dy * dy;
    return 3 - (2 * Math.sqrt(nearest)) / reach;
  });
}

export const TERRAINS = { mud, roads, slopes, inflated };
