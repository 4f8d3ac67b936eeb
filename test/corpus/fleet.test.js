// Fleets on real maps. The limits on the sum of arrival times are those of the authors' C++ program.
import { readFileSync } from 'node:fs';
import { Planner } from 'anyangle';
import { planFleet } from 'anyangle/fleet';
import { loadMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { assertApart } from '../support/fleet-judge.js';
import { gap } from '../support/oracle.js';
import { seeded } from '../support/random.js';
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
