// The maps that benchmarks run on: a folder of MovingAI maps, or generated ones.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Grid, Planner, type Point } from 'anyangle';
import { readQueries } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { below, type Random, seeded } from './random.ts';

/** The ends are the top-left corners of two free cells. */
export interface Query {
  start: Point;
  goal: Point;
  /** The true shortest length, and the shortest between the cells' centres in eight directions, where they are published. */
  shortest?: number;
  octile?: number;
}

export interface BenchMap {
  name: string;
  grid: Grid;
  queries: Query[];
}

const QUERIES = 200;

export async function loadMaps(folder: string | undefined): Promise<BenchMap[]> {
  if (folder === undefined) {
    const grids = { caves: caves(512), rooms: rooms(512), noise: noise(256) };
    return Object.entries(grids).map(([name, grid]) => ({ name, grid, queries: randomQueries(grid, QUERIES) }));
  }
  const names = readdirSync(folder).filter((file) => file.endsWith('.map'));
  if (names.length === 0) throw new Error(`There are no .map files in ${folder}.`);
  return Promise.all(names.sort().map((file) => loadOne(join(folder, file), file.slice(0, -4))));
}

async function loadOne(path: string, name: string): Promise<BenchMap> {
  const { grid } = await loadMap(path);
  if (!existsSync(`${path}.scen`)) return { name, grid, queries: randomQueries(grid, QUERIES) };
  const lengthFile = path.replace(/\.map$/, '.shortest.txt');
  const lengths = existsSync(lengthFile) ? readFileSync(lengthFile, 'utf8').trim().split(/\s+/).map(Number) : [];
  const { rows } = await readQueries(`${path}.scen`, (file) => readFile(file));
  const queries = rows.flatMap((row, index) => {
    if ('error' in row || grid.isBlocked(row.start[0], row.start[1]) || grid.isBlocked(row.goal[0], row.goal[1]))
      return [];
    return {
      start: { x: row.start[0], y: row.start[1] },
      goal: { x: row.goal[0], y: row.goal[1] },
      shortest: lengths.at(index),
      octile: row.length,
    };
  });
  return { name, grid, queries: spread(queries, QUERIES) };
}

/** At most `count` items, evenly spaced. */
export function spread<T>(items: T[], count: number): T[] {
  return items.length <= count
    ? items
    : Array.from({ length: count }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / count)]);
}

export function freeCorner(grid: Grid, random: Random): Point {
  for (;;) {
    const point = { x: below(random, grid.width), y: below(random, grid.height) };
    if (!grid.isBlocked(point.x, point.y)) return point;
  }
}

export function randomQueries(grid: Grid, count: number): Query[] {
  const random = seeded(1);
  const planner = new Planner(grid);
  const queries: Query[] = [];
  while (queries.length < count) {
    const [start, goal] = [freeCorner(grid, random), freeCorner(grid, random)];
    if (planner.findPath(start, goal).status === 'found') queries.push({ start, goal });
  }
  return queries;
}

/** Between the centres of cells that a robot can drive between, in world units. */
export function robotQueries(grid: Grid, radius: number, count: number): Query[] {
  const random = seeded(7);
  const place = (): Point => {
    const { x, y } = freeCorner(grid, random);
    return grid.center(x, y);
  };
  const scout = new Planner(grid, { radius });
  const queries: Query[] = [];
  while (queries.length < count) {
    const [start, goal] = [place(), place()];
    if (scout.connected(start, goal)) queries.push({ start, goal });
  }
  return queries;
}

/** Like `robotQueries`, but no two starts overlap, and no two goals. */
export function fleetQueries(grid: Grid, radius: number, count: number): Query[] {
  const isApart = (a: Point, b: Point): boolean => Math.hypot(a.x - b.x, a.y - b.y) >= 2 * radius;
  return robotQueries(grid, radius, 2 * count)
    .filter(({ start, goal }, index, all) =>
      all.slice(0, index).every((other) => isApart(start, other.start) && isApart(goal, other.goal)),
    )
    .slice(0, count);
}

export const centred = ({ x, y }: Point): Point => ({ x: x + 0.5, y: y + 0.5 });

/** Smooth random hills, cut off at one height. */
export function caves(side: number, feature = 16): Grid {
  const random = seeded(3);
  const across = Math.ceil(side / feature) + 1;
  const heights = Float64Array.from({ length: across * across }, random);
  return Grid.fromCosts(side, side, (col, row) => {
    const at = Math.floor(row / feature) * across + Math.floor(col / feature);
    const [u, v] = [(col % feature) / feature, (row % feature) / feature];
    const height =
      (heights[at] * (1 - u) + heights[at + 1] * u) * (1 - v) +
      (heights[at + across] * (1 - u) + heights[at + across + 1] * u) * v;
    return height > 0.62 ? Infinity : 1;
  });
}

/** Square rooms with a door in most walls. */
export function rooms(side: number, room = 32): Grid {
  const random = seeded(4);
  const grid = Grid.fromCosts(side, side, (col, row) => (col % room === 0 || row % room === 0 ? Infinity : 1));
  for (let top = 0; top + room <= side; top += room) {
    for (let left = 0; left + room <= side; left += room) {
      const [across, down] = [1 + below(random, room - 3), 1 + below(random, room - 3)];
      const [north, west] = [random() < 0.8, random() < 0.8];
      for (const step of [0, 1]) {
        if (north) grid.setBlocked(left + across + step, top, false);
        if (west) grid.setBlocked(left, top + down + step, false);
      }
    }
  }
  return grid;
}

function noise(side: number): Grid {
  const random = seeded(5);
  return Grid.fromCosts(side, side, () => (random() < 0.2 ? Infinity : 1));
}
