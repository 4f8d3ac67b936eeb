import { readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { VoxelPlanner } from '../../dist/3d.js';
import { readQueries } from '../../dist/formats.js';
import {
  anya,
  aStar,
  jumpPoint,
  loadPlanner,
  Planner,
  savePlanner,
  strictThetaStar,
  thetaStar,
} from '../../dist/index.js';
import { loadMap, loadVoxelMap } from '../../dist/node.js';
import { seeded } from '../support/random.js';
import { corpus } from './folder.js';

const namesIn = (folder, ending) => readdirSync(corpus(folder)).filter((name) => name.endsWith(ending));
const worst = (lengths, expected) => Math.max(...lengths.map((length, index) => Math.abs(length - expected[index])));

function prepared(grid) {
  const planner = new Planner(grid);
  planner.prepare();
  return loadPlanner(savePlanner(planner));
}

describe.each(namesIn('benchmark', '.map'))('%s', async (name) => {
  const { grid } = await loadMap(corpus('benchmark', name));
  const { rows } = await readQueries(corpus('benchmark', `${name}.scen`), readFile);
  const shortest = readFileSync(corpus('benchmark', name.replace('.map', '.shortest.txt')), 'utf8')
    .trim()
    .split('\n')
    .map(Number);
  const lengths = (planner, offset) =>
    rows.map(
      ({ start, goal }) =>
        planner.findPath(...[start, goal].map(([x, y]) => ({ x: x + offset, y: y + offset }))).length,
    );

  test.each([
    ['the default planner', () => new Planner(grid)],
    ['a prepared planner', () => prepared(grid)],
    ['Anya', () => new Planner(grid, { algorithm: anya() })],
  ])('%s matches every shortest length', (_, make) => {
    expect(rows).toHaveLength(shortest.length);
    expect(worst(lengths(make(), 0), shortest)).toBeLessThan(1e-6);
  });

  test('both Strict variants have under half of the excess of Theta*', () => {
    const [theta, ...strict] = [thetaStar(), strictThetaStar(), strictThetaStar({ recursive: true })].map((algorithm) =>
      lengths(new Planner(grid, { algorithm }), 0).reduce(
        (sum, length, index) => sum + length / shortest[index] - 1,
        0,
      ),
    );
    expect(Math.max(...strict)).toBeLessThan(theta / 2);
  });

  test.each([aStar(), jumpPoint()])('$name on centres matches the scenario', (algorithm) => {
    expect(
      worst(
        lengths(new Planner(grid, { rule: 'centers', algorithm }), 0.5),
        rows.map((row) => row.length),
      ),
    ).toBeLessThan(0.01);
  });
});

test('the Iron Harvest map prepares and answers', async () => {
  const { grid } = await loadMap(corpus('formats/movingai/scene_mp_2p_01.map.gz'));
  const random = seeded(1);
  const point = () => ({ x: random.next() * grid.width, y: random.next() * grid.height });
  const queries = Array.from({ length: 100 }, () => [point(), point(), { escape: Infinity, nearest: true }]);
  const [plain, quick] = [new Planner(grid), prepared(grid)].map((planner) =>
    queries.map((query) => planner.findPath(...query).length),
  );
  expect(worst(quick, plain)).toBeLessThan(1e-6);
});

test.each(namesIn('formats/movingai3d', '.3dmap'))(
  '%s: A* matches the published lengths, and Lazy Theta* is 6% shorter',
  async (name) => {
    const { grid } = await loadVoxelMap(corpus('formats/movingai3d', name));
    const rows = (await readQueries(corpus('formats/movingai3d', `${name}.3dscen`), readFile, 3)).rows.slice(0, 100);
    const [onGrid, lazy] = ['astar', 'lazy-theta']
      .map((algorithm) => new VoxelPlanner(grid, { algorithm }))
      .map((planner) =>
        rows.map(({ start, goal }) => planner.findPath(grid.center(...start), grid.center(...goal)).length),
      );
    expect(
      worst(
        onGrid,
        rows.map((row) => row.length),
      ),
    ).toBeLessThan(1e-5);
    expect(lazy.reduce((sum, length, index) => sum + length / onGrid[index], 0) / rows.length).toBeLessThan(0.94);
  },
);
