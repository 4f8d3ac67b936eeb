// Vehicles: beside Nav2's Smac Hybrid-A* on the trips that --vehicles names, and a small car on the benchmark maps.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Grid, Planner, type Point, thetaStar } from 'anyangle';
import { loadMap } from 'anyangle/node';
import { type Pose, type VehicleOptions, VehiclePlanner, type VehicleRoute } from 'anyangle/vehicle';
import Papa from 'papaparse';
import type { BenchMap } from '../maps.ts';
import { asking, type Contender, mean, medianMs, race, sum, timed } from '../measure.ts';
import { seeded } from '../random.ts';
import { byMap, printByMap } from '../report.ts';

const box = (back: number, front: number, half: number): Point[] => [
  { x: back, y: -half },
  { x: front, y: -half },
  { x: front, y: half },
  { x: back, y: half },
];
const VEHICLES: Record<string, VehicleOptions & { footprint: Point[] }> = {
  forklift: { footprint: box(-0.4, 1.6, 0.45), turnRadius: 1.2, reverse: true },
  car: { footprint: box(-0.15, 0.55, 0.22), turnRadius: 0.6, reverse: true },
  forwards: { footprint: box(-0.15, 0.55, 0.22), turnRadius: 0.6 },
};
const MARGIN = { distance: 0.3, cost: 3 };
/** As in a Nav2 costmap, the cost falls off by this much a metre, out to this many metres from the body's side. */
const COST_SCALING = 3;
const INFLATION = 0.55;

interface Trip {
  start: Pose;
  goal: Pose;
}

/** What Smac made of a trip, if it found a path. Its time is in units of `thetaStar()`'s mean on the same file. */
interface SmacTrip extends Trip {
  smac?: { length: number; cusps: number; time: number; touches: boolean };
}

/** `folder` has the files MAP-VEHICLE.csv, and the maps are in ../formats/ros/MAP. */
export async function vehicles(maps: BenchMap[], folder: string | undefined): Promise<void> {
  printByMap('A car of 1.5 × 0.6 cells that reverses, between random headings', byMap(maps, smallCar));
  if (folder === undefined) return;
  const paths = new Map<string, Record<string, number>>();
  const times = new Map<string, Record<string, number>>();
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.csv'))) {
    const [, map, kind] = /(.*)-(\w+)\.csv/.exec(file) ?? [];
    const mapFolder = join(folder, '../formats/ros', map);
    const { grid } = await loadMap(
      join(mapFolder, readdirSync(mapFolder).find((name) => name.endsWith('.yaml')) ?? ''),
    );
    const trips = readTrips(join(folder, file));
    const planner = new VehiclePlanner(grid, VEHICLES[kind]);
    const routes = trips.map(({ start, goal }) => planner.findPath(start, goal));
    paths.set(`${map}, ${kind}`, comparePaths(trips, routes));
    times.set(`${map}, ${kind}`, compareTimes(grid, VEHICLES[kind], trips, routes));
  }
  const totalOf = (column: string): number => sum([...paths.values()].map((row) => row[column]));
  const totals = Object.fromEntries(Object.keys([...paths.values()][0]).map((column) => [column, totalOf(column)]));
  printByMap('Paths beside Smac. Lengths and cusps are over the trips that both solve.', paths.set('All', totals));
  console.log(`\nIn all, paths are ${(totals['length, m'] / totals['Smac, m']).toFixed(3)} times as long as Smac's.`);
  printByMap('Mean times, over the trips that Smac solves', times);
}

function readTrips(file: string): SmacTrip[] {
  const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
  return Papa.parse<Record<string, number>>(readFileSync(file, 'utf8'), options).data.map((row) => ({
    start: { x: row.start_x, y: row.start_y, yaw: row.start_yaw },
    goal: { x: row.goal_x, y: row.goal_y, yaw: row.goal_yaw },
    smac: row.smac_length
      ? { length: row.smac_length, cusps: row.smac_cusps, time: row.smac_time, touches: row.smac_touches === 1 }
      : undefined,
  }));
}

function comparePaths(trips: SmacTrip[], routes: VehicleRoute[]): Record<string, number> {
  const both = trips.flatMap(({ smac }, index) =>
    smac && routes[index].status === 'found' ? [{ smac, own: routes[index] }] : [],
  );
  return {
    solved: routes.filter(({ status }) => status === 'found').length,
    'Smac solved': trips.filter(({ smac }) => smac).length,
    'clear of walls': trips.filter(({ smac }) => smac && !smac.touches).length,
    'of those solved': both.filter(({ smac }) => !smac.touches).length,
    'length, m': sum(both.map(({ own }) => own.length)),
    'Smac, m': sum(both.map(({ smac }) => smac.length)),
    cusps: sum(both.map(({ own }) => own.cusps)),
    'Smac cusps': sum(both.map(({ smac }) => smac.cusps)),
  };
}

function driving(planner: VehiclePlanner): Contender<Trip> {
  return ({ start, goal }) => planner.findPath(start, goal).length;
}

function compareTimes(
  grid: Grid,
  vehicle: (typeof VEHICLES)[string],
  trips: SmacTrip[],
  routes: VehicleRoute[],
): Record<string, number> {
  const halfWidth = Math.max(...vehicle.footprint.map(({ y }) => y));
  const solved = trips.filter(({ smac }) => smac);
  const planner = new VehiclePlanner(grid, vehicle);
  const { theta } = race({ theta: asking(new Planner(grid, { algorithm: thetaStar(), radius: halfWidth })) }, trips);
  const { plain, margin, costmap } = race(
    {
      plain: driving(planner),
      margin: driving(new VehiclePlanner(grid, { ...vehicle, margin: MARGIN })),
      costmap: driving(new VehiclePlanner(inflated(grid, halfWidth), vehicle)),
    },
    solved,
  );
  const smacMs = theta.ms * mean(solved.map(({ smac }) => smac?.time ?? 0));
  const hopeless = trips.filter((_, index) => routes[index].status === 'no-path');
  return {
    'set-up, ms': setUpMs(grid, vehicle, trips[0].start),
    ms: plain.ms,
    'Smac, ms': smacMs,
    'faster ×': smacMs / plain.ms,
    'with a margin ×': margin.ms / plain.ms,
    'on a costmap ×': costmap.ms / plain.ms,
    'slowest with no path, in means':
      Math.max(...hopeless.map((trip) => medianMs(() => driving(planner)(trip)))) / plain.ms,
  };
}

/** A trip that ends where it starts needs all of the set-up, and no search. */
function setUpMs(grid: Grid, vehicle: VehicleOptions, pose: Pose): number {
  const copy = grid.clone();
  return timed(() => new VehiclePlanner(copy, vehicle).findPath(pose, pose)).ms;
}

/** The map with the costs that Nav2's inflation layer would give it, as `fromCostmap` reads them. */
function inflated(grid: Grid, halfWidth: number): Grid {
  const { width, height, cellSize, origin, rotation } = grid;
  const gaps = new Float32Array(width * height).fill(Infinity);
  const reach = Math.ceil((halfWidth + INFLATION) / cellSize);
  const isFace = (col: number, row: number): boolean =>
    grid.isBlocked(col, row) &&
    [-1, 1].some((step) => !grid.isBlocked(col + step, row) || !grid.isBlocked(col, row + step));
  for (let row = 0; row < height; row++) {
    for (let col = 0; col < width; col++) {
      if (!isFace(col, row)) continue;
      for (let y = Math.max(0, row - reach); y <= Math.min(height - 1, row + reach); y++)
        for (let x = Math.max(0, col - reach); x <= Math.min(width - 1, col + reach); x++)
          gaps[y * width + x] = Math.min(gaps[y * width + x], cellSize * Math.hypot(x - col, y - row) - halfWidth);
    }
  }
  const costOf = (col: number, row: number): number => {
    const gap = Math.max(0, gaps[row * width + col]);
    return (
      grid.getCost(col, row) * (gap > INFLATION ? 1 : 1 + (2 * Math.round(99 * Math.exp(-COST_SCALING * gap))) / 99)
    );
  };
  return Grid.fromCosts(width, height, costOf, { cellSize, origin, rotation });
}

function smallCar({ grid, queries }: BenchMap): Record<string, number> {
  const car = { footprint: box(-0.4, 1.1, 0.3), turnRadius: 1.5, reverse: true };
  const planner = new VehiclePlanner(grid, car);
  const random = seeded(1);
  const poseAt = ({ x, y }: Point): Pose => ({ x: x + 0.5, y: y + 0.5, yaw: 2 * Math.PI * random() });
  const trips = queries
    .map(({ start, goal }) => ({ start: poseAt(start), goal: poseAt(goal) }))
    .filter(({ start, goal }) => planner.isClear(start) && planner.isClear(goal))
    .slice(0, 40);
  const { ms, lengths } = race({ car: driving(planner) }, trips).car;
  const shortest = trips.map(asking(new Planner(grid, { radius: 0.3 }))) as number[];
  const found = lengths.flatMap((length, index) => (length < Infinity ? [index] : []));
  return {
    'set-up, ms': setUpMs(grid, car, trips[0].start),
    ms,
    'found, %': (100 * found.length) / trips.length,
    'longer than a disc, %':
      100 * (sum(found.map((index) => lengths[index])) / sum(found.map((index) => shortest[index])) - 1),
  };
}
