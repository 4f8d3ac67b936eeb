// A Fleet at work for an hour: each robot fetches from a shelf and delivers to a station, again and again.
import { join } from 'node:path';
import { type Grid, Planner, type Point } from 'anyangle';
import { Fleet, type Robot, type RobotOptions } from 'anyangle/fleet';
import { loadMap } from 'anyangle/node';
import { fleetQueries } from '../maps.ts';
import { quantile, sum, timed } from '../measure.ts';
import { below, seeded } from '../random.ts';
import { figure, printTable, progress } from '../report.ts';

const HOUR = 3600;
const TICK = 0.1;
const SHELF_DWELL = 5;
const STATION_DWELL = 8;
const ROBOTS_A_STATION = 5;

interface Site {
  planner: Planner;
  starts: Point[];
  shelves: Point[];
  stations: Point[];
}

/** The cells beside a shelf, and stations spread over the second column and the last but one. */
export function warehouse(grid: Grid, robots: number): Site {
  const { width, height } = grid;
  const shelves: Point[] = [];
  for (let row = 1; row < height - 1; row++) {
    for (let col = 1; col < width - 1; col++) {
      const isBesideShelf = [row - 1, row + 1].some(
        (next) => next > 0 && next < height - 1 && grid.isBlocked(col, next),
      );
      if (isBesideShelf && !grid.isBlocked(col, row)) shelves.push(grid.center(col, row));
    }
  }
  const aSide = robots / ROBOTS_A_STATION / 2;
  const stations = [1, width - 2].flatMap((col) =>
    Array.from({ length: aSide }, (_, index) =>
      grid.center(col, 1 + Math.floor(((index + 0.5) * (height - 2)) / aSide)),
    ),
  );
  const starts = Array.from({ length: robots }, (_, index) => shelves[Math.floor((index * shelves.length) / robots)]);
  return { planner: new Planner(grid, { radius: 0.4 }), starts, shelves, stations };
}

export function depot(grid: Grid): Site {
  const trips = fleetQueries(grid, 0.3, 20);
  const stations = trips.slice(0, 4).map(({ goal }) => goal);
  const shelves = fleetQueries(grid, 0.3, 100).map(({ start }) => start);
  return { planner: new Planner(grid, { radius: 0.3 }), starts: trips.map(({ start }) => start), shelves, stations };
}

/** Each robot has a list of jobs of its own, so that it can be told what it would have done had it met nobody. */
function jobsFor({ shelves, stations }: Site, robot: number): () => [shelf: Point, station: Point] {
  const random = seeded(robot);
  return () => [shelves[below(random, shelves.length)], stations[below(random, stations.length)]];
}

function jobsAlone(site: Site, seconds: number): number {
  let jobs = 0;
  for (const [robot, start] of site.starts.entries()) {
    const nextJob = jobsFor(site, robot);
    for (let time = 0, from = start; ; jobs++) {
      const [shelf, station] = nextJob();
      time += site.planner.findPath(from, station, { via: [shelf] }).cost + SHELF_DWELL + STATION_DWELL;
      from = station;
      if (time > seconds) break;
    }
  }
  return jobs;
}

/** One row for each hour. */
export function play(site: Site, limits: Omit<RobotOptions, 'speed'> = {}, hours = 1): string[][] {
  const fleet = new Fleet();
  const lists = new Map(
    site.starts.map((start, index) => [fleet.add(site.planner, start, { speed: 1, ...limits }), jobsFor(site, index)]),
  );
  const giveJob = (robot: Robot): void => {
    const [shelf, station] = lists.get(robot)?.() ?? [];
    if (shelf && station)
      robot.go([
        { at: shelf, dwell: SHELF_DWELL },
        { at: station, dwell: STATION_DWELL },
      ]);
  };
  for (const robot of fleet.robots) giveJob(robot);
  return Array.from({ length: hours }, (_, hour) => {
    const times: number[] = [];
    let jobs = 0;
    for (let tick = 0; tick < HOUR / TICK; tick++) {
      const { result, ms } = timed(() => fleet.update(TICK, { ms: 5 }));
      times.push(ms);
      for (const robot of result.filter(({ state }) => state === 'idle')) {
        jobs++;
        giveJob(robot);
      }
    }
    const share = jobs / (jobsAlone(site, (hour + 1) * HOUR) - jobsAlone(site, hour * HOUR));
    globalThis.gc?.();
    const figures = [100 * share, sum(times) / 1000, quantile(times, 0.99), process.memoryUsage().heapUsed / 1e6];
    return [String(jobs), ...figures.map(figure)];
  });
}

/** `folder` holds the MovingAI multi-agent maps. */
export async function shift(folder: string | undefined, rosMaps: string[]): Promise<void> {
  const rows: string[][] = [];
  const add = (name: string, hours: string[][]): void => {
    for (const [hour, row] of hours.entries())
      rows.push([hours.length > 1 ? `${name}, hour ${hour + 1}` : name, ...row]);
  };
  if (folder !== undefined) {
    const { grid } = await loadMap(join(folder, 'warehouse-10-20-10-2-1.map'));
    for (const robots of [20, 100, 500]) {
      progress(`${robots} robots`);
      add(`Warehouse, ${robots} robots`, play(warehouse(grid, robots), {}, robots === 100 ? 8 : 1));
    }
    add('Warehouse, 100 that brake and turn', play(warehouse(grid, 100), { acceleration: 0.5, turnRate: 1 }));
  }
  for (const file of rosMaps) add(`${file}, 20 robots`, play(depot((await loadMap(file)).grid)));
  const header = [
    'Site',
    'Jobs an hour',
    '% of robots that meet nobody',
    'Seconds of work',
    '99% of updates, ms',
    'Heap, MB',
  ];
  if (rows.length > 0) printTable('An hour of a shift, in updates of 0.1 s under { ms: 5 }', header, rows);
}
