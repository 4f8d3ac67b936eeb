// Fleets on real maps. The limits on the sum of arrival times are those of the authors' C++ program.
import { readFileSync } from 'node:fs';
import { Planner } from 'anyangle';
import { planFleet } from 'anyangle/fleet';
import { loadMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { assertApart } from '../support/fleet-judge.js';
import { gap } from '../support/oracle.js';
import { seeded } from '../support/random.js';
import { ShiftJudge } from '../support/shift-judge.js';
import { jobsAlone, playJobs, shuffled } from '../support/shifts.js';
import { corpus } from './folder.js';

function sumOfArrivals(planner, ends) {
  const schedules = planFleet(ends.map(([start, goal]) => ({ planner, start, goal, speed: 1 })));
  expect(schedules.filter(({ status, points }) => status !== 'found' || !planner.isClear(points))).toEqual([]);
  assertApart(schedules);
  return schedules.reduce((sum, { points }) => sum + points.at(-1).time, 0);
}

test.each([
  ['warehouse-10-20-10-2-1', 100, 8584],
  ['warehouse-10-20-10-2-2', 100, 8606],
  ['room-64-64-8', 100, 6145],
  ['den312d', 100, 4855],
  ['warehouse-10-20-10-2-2', 500, 40746],
])('on %s, %d robots arrive in a sum of %d seconds', async (name, count, most) => {
  const { grid } = await loadMap(corpus(`fleet/${name}.map`));
  const lines = readFileSync(corpus(`fleet/${name}.scen`), 'utf8')
    .split('\n')
    .slice(1, count + 1);
  const ends = lines
    .map((line) => line.split('\t').map(Number))
    .map((row) => [4, 6].map((at) => grid.center(row[at], row[at + 1])));
  expect(sumOfArrivals(new Planner(grid, { radius: 0.4 }), ends)).toBeLessThanOrEqual(most);
});

test.each(['depot/depot', 'aws-warehouse/map'])('on %s, 20 robots of 0.3 m arrive', async (name) => {
  const { grid } = await loadMap(corpus(`formats/ros/${name}.yaml`));
  const planner = new Planner(grid, { radius: 0.3 });
  for (const random of [1, 2, 3, 4, 5].map(seeded)) {
    const ends = [];
    while (ends.length < 20) {
      const pair = [0, 1].map(() => grid.center(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)));
      if (planner.connected(...pair) && ends.every((other) => pair.every((end, at) => gap(end, other[at]) > 0.6)))
        ends.push(pair);
    }
    const alone = ends.reduce((sum, pair) => sum + planner.findPath(...pair).cost, 0);
    expect(sumOfArrivals(planner, ends)).toBeLessThan(1.25 * alone);
  }
});

/** Stations lie in the second column and the last but one. Shelves are the cells beside a rack. */
async function warehouse(robots) {
  const { grid } = await loadMap(corpus('fleet/warehouse-10-20-10-2-1.map'));
  const cells = Array.from({ length: 159 * 59 }, (_, cell) => [1 + (cell % 159), 2 + Math.floor(cell / 159)]);
  const shelves = cells
    .filter(([col, row]) => !grid.isBlocked(col, row) && (grid.isBlocked(col, row - 1) || grid.isBlocked(col, row + 1)))
    .map((cell) => grid.center(...cell));
  const stations = Array.from({ length: robots / 5 }, (_, index) =>
    grid.center(index % 2 ? 159 : 1, 1 + Math.floor((61 * (2 * (index >> 1) + 1) * 5) / robots)),
  );
  return { planner: new Planner(grid, { radius: 0.4 }), shelves, stations, robots };
}

async function depot() {
  const { grid } = await loadMap(corpus('formats/ros/depot/depot.yaml'));
  const [planner, random] = [new Planner(grid, { radius: 0.3 }), seeded(1)];
  const middle = planner.nearestPoint(grid.center(grid.width >> 2, grid.height >> 1));
  const places = [];
  while (places.length < 104) {
    const place = grid.center(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1));
    if (planner.connected(middle, place) && places.every((other) => gap(other, place) > 0.7)) places.push(place);
  }
  return { planner, shelves: places.slice(4), stations: places.slice(0, 4), robots: 20 };
}

function start({ planner, shelves, robots }, options, limits) {
  const judge = new ShiftJudge(options);
  for (const place of shuffled(seeded(2), shelves).slice(0, robots)) judge.add(planner, place, { speed: 1, ...limits });
  return judge;
}

test.each([
  [20, 0.95, 3600],
  [100, 0.85, 900],
])('in a warehouse, %d robots do %d of the jobs of robots that meet nobody', async (robots, share, seconds) => {
  const site = await warehouse(robots);
  const judge = start(site);
  const alone = jobsAlone(judge, site, seconds);
  expect(playJobs(judge, site, seconds)).toBeGreaterThan(share * alone);
});

test('in the depot, 20 robots do 900 jobs an hour', async () => {
  const site = await depot();
  expect(playJobs(start(site), site, 1800)).toBeGreaterThan(450);
});

test.each([
  ['warehouse', () => warehouse(20)],
  ['depot', depot],
])('real robots in the %s stall, break down and find an aisle shut, and end every job', async (_, makeSite) => {
  const site = await makeSite();
  const { grid } = site.planner;
  const judge = start(site, { simulate: false }, { acceleration: 0.5, turnRate: 1 });
  const { robots } = judge.fleet;
  const random = seeded(3);
  let broken = robots[0];
  let wall;
  const jobs = playJobs(judge, site, 1200, (tick) => {
    if (tick % 150 === 0)
      judge.records.get(random.pick(robots)).driver.stalledUntil = judge.seconds + 60 * random.next();
    if (tick % 1200 !== 0) return;
    broken.resume();
    (broken = random.pick(robots)).halt();
    wall?.remove();
    wall = grid.addZone({ circle: { ...random.pick(site.shelves), radius: 0.4 } });
    judge.excuse();
  });
  broken.resume();
  wall.remove();
  judge.until(() => robots.every(({ state }) => state === 'idle'), 900);
  expect(jobs).toBeGreaterThan(2 * robots.length);
});
