// npm run bench:3d -- <folder of .3dmap files, each with its .3dmap.3dscen>
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type VoxelAlgorithm, type VoxelGrid, VoxelPlanner, type VoxelRoute } from 'anyangle/3d';
import { readQueries } from 'anyangle/formats';
import { loadVoxelMap } from 'anyangle/node';
import { checkLengths, mean, sum, timed } from './measure.ts';
import { printByMap, progress } from './report.ts';

const ROWS = 100;

interface Row {
  start: number[];
  goal: number[];
  length?: number;
}

function run(grid: VoxelGrid, rows: Row[], algorithm: VoxelAlgorithm): { ms: number; routes: VoxelRoute[] } {
  const planner = new VoxelPlanner(grid, { algorithm });
  const answer = ({ start: [a, b, c], goal: [d, e, f] }: Row): VoxelRoute =>
    planner.findPath(grid.center(a, b, c), grid.center(d, e, f));
  rows.slice(0, 10).forEach(answer);
  const { result, ms } = timed(() => rows.map(answer));
  return { ms: ms / rows.length, routes: result };
}

const folder = process.argv.at(2);
if (folder === undefined) throw new Error('Name a folder of .3dmap files: npm run bench:3d -- <folder>');
const maps = [];
for (const name of readdirSync(folder).filter((file) => file.endsWith('.3dmap'))) {
  const { grid } = await loadVoxelMap(join(folder, name));
  const { rows: all } = await readQueries(join(folder, `${name}.3dscen`), (file) => readFile(file), 3);
  const rows = all.slice(0, ROWS).flatMap((row) => ('error' in row ? [] : row));
  maps.push({ name, grid, rows, lazy: run(grid, rows, 'lazy-theta') });
}
console.log(
  `Peak memory after loading every map and running the default planner: ${Math.round(process.resourceUsage().maxRSS / 1000)} MB`,
);

const table = new Map<string, Record<string, number>>();
for (const { name, grid, rows, lazy } of maps) {
  progress(name);
  const [theta, onGrid] = [run(grid, rows, 'theta'), run(grid, rows, 'astar')];
  checkLengths(
    name,
    onGrid.routes.map((route) => route.length),
    rows.map((row) => row.length),
    1e-5,
  );
  const checks = ({ routes }: typeof lazy): number => sum(routes.map((route) => route.stats.sightChecks));
  table.set(name, {
    'Lazy Theta* ms': lazy.ms,
    'Theta* ms': theta.ms,
    'A* ms': onGrid.ms,
    'Lazy is faster than A* ×': onGrid.ms / lazy.ms,
    'shorter than A*, %': 100 * mean(lazy.routes.map((route, index) => 1 - route.length / onGrid.routes[index].length)),
    'fewer sight checks than Theta* ×': checks(theta) / checks(lazy),
  });
}
printByMap(`The first ${ROWS} queries of each scenario`, table);
