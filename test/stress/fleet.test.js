import { Grid, Planner } from 'anyangle';
import { planFleet } from 'anyangle/fleet';
import { expect, test } from 'vitest';
import { assertApart } from '../support/fleet-judge.js';
import { seeded } from '../support/random.js';
import { at } from '../support/routes.js';

test('a far detour is found on a large map, and a sealed goal is given up', () => {
  const grid = Grid.fromCosts(600, 600, (col, row) => (row === 300 && col !== 150 && col !== 300 ? Infinity : 1));
  const trip = {
    planner: new Planner(grid, { radius: 0.4 }),
    start: at(300.5, 295.5),
    goal: at(300.5, 305.5),
    speed: 1,
  };
  const [near, far] = [300.5, 150.5].map((x) => ({ radius: 0.4, points: [{ x, y: 300.5, time: 0 }] }));
  const [round] = planFleet([trip], { obstacles: [near] });
  expect([round.status, trip.planner.isClear(round.points)]).toEqual(['found', true]);
  assertApart([round], { obstacles: [near] });
  expect(planFleet([trip], { obstacles: [near, far] })[0].reason).toBe('crowded');
});

test.each([45, 60, 100])('%d robots on a floor of 100 cells keep apart, whether or not they arrive', (count) => {
  const [grid, random] = [new Grid(10, 10), seeded(1)];
  const [starts, goals] = [0, 1].map(() =>
    Array.from({ length: 100 }, (_, cell) => [random.next(), grid.center(cell % 10, Math.floor(cell / 10))]).sort(
      ([a], [b]) => a - b,
    ),
  );
  const planner = new Planner(grid, { radius: 0.4 });
  const schedules = planFleet(
    starts.slice(0, count).map(([, start], index) => ({ planner, start, goal: goals[index][1], speed: 1 })),
  );
  assertApart(schedules);
  expect(schedules.every(({ status }) => status === 'found')).toBe(count === 45);
});
