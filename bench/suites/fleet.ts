// Fleets, beside the authors' C++ program for any-angle safe-interval planning (AA-SIPP(m)).
import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { type Grid, Planner, thetaStar } from 'anyangle';
import { planFleet } from 'anyangle/fleet';
import { readQueries } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { centred, fleetQueries, type Query } from '../maps.ts';
import { asking, race, sum } from '../measure.ts';
import { printTable } from '../report.ts';

/** That program's sum of arrival times, and its running time over that of Theta* for the same trips, one by one. */
const PUBLISHED = [
  { name: 'warehouse-10-20-10-2-1', robots: 100, arrivals: 8584, ratio: 25 },
  { name: 'warehouse-10-20-10-2-2', robots: 100, arrivals: 8606, ratio: 36 },
  { name: 'room-64-64-8', robots: 100, arrivals: 6145, ratio: 57 },
  { name: 'den312d', robots: 100, arrivals: 4855, ratio: 64 },
  { name: 'warehouse-10-20-10-2-2', robots: 500, arrivals: 40746, ratio: 81 },
];

/** `folder` holds the MovingAI multi-agent maps, each with its scenario random-1 as NAME.scen. */
export async function fleet(folder: string | undefined, rosMaps: string[]): Promise<void> {
  const rows: string[][] = [];
  for (const { name, robots, arrivals, ratio } of folder === undefined ? [] : PUBLISHED) {
    const path = join(folder ?? '', name);
    const { grid } = await loadMap(`${path}.map`);
    const queries = (await readQueries(`${path}.scen`, (file) => readFile(file))).rows
      .slice(0, robots)
      .flatMap((row) => {
        if ('error' in row) return [];
        const [start, goal] = [row.start, row.goal].map(([x, y]) => centred({ x, y }));
        return { start, goal };
      });
    rows.push([name, ...measure(grid, 0.4, queries), `${arrivals}`, `${ratio}`]);
  }
  for (const file of rosMaps) {
    const { grid } = await loadMap(file);
    rows.push([basename(file, '.yaml'), ...measure(grid, 0.3, fleetQueries(grid, 0.3, 20)), '', '']);
  }
  const header = ['Map', 'Arrive', 'Sum alone', 'Sum of arrivals', 'ms', 'Over Theta*', 'C++: sum', 'C++: over Theta*'];
  if (rows.length > 0) printTable('Fleets at speed 1', header, rows);
}

function measure(grid: Grid, radius: number, queries: Query[]): string[] {
  const planner = new Planner(grid, { radius });
  const trips = queries.map((query) => ({ ...query, planner, speed: 1 }));
  const ask = asking(new Planner(grid, { radius, algorithm: thetaStar() }));
  const { together, theta } = race(
    { together: () => planFleet(trips).length, theta: () => sum(queries.map((query) => Number(ask(query)))) },
    [queries[0]],
  );
  const arrived = planFleet(trips).filter(({ status }) => status === 'found');
  return [
    `${arrived.length} of ${trips.length}`,
    sum(queries.map(({ start, goal }) => planner.findPath(start, goal).cost)).toFixed(0),
    sum(arrived.map(({ points }) => points[points.length - 1].time)).toFixed(0),
    together.ms.toFixed(0),
    (together.ms / theta.ms).toFixed(1),
  ];
}
