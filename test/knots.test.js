// A few robots that must shunt to and fro, by planFleet and by a Fleet.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { planFleet } from 'anyangle/fleet';
import { describe, test } from 'vitest';
import { assertApart, assertDrivable } from './support/fleet-judge.js';
import { forSeeds } from './support/random.js';
import { at } from './support/routes.js';
import { ShiftJudge } from './support/shift-judge.js';
import { puzzle } from './support/shifts.js';

function byPlanFleet({ rows, starts, goals, radius }) {
  const planner = new Planner(Grid.fromRows(rows), { radius });
  const trips = starts.map((start, index) => ({ planner, start, goal: goals[index], speed: 1 }));
  const schedules = planFleet(trips);
  assertApart(schedules);
  for (const [index, schedule] of schedules.entries()) {
    assert.equal(schedule.status, 'found');
    assertDrivable(schedule, trips[index], { rows });
  }
}

const byFleet =
  (dwell, options, limits) =>
  ({ rows, starts, goals, radius }) => {
    const planner = new Planner(Grid.fromRows(rows), { radius });
    const judge = new ShiftJudge(options);
    const robots = starts.map((start) => judge.add(planner, start, { speed: 1, ...limits }));
    for (const [index, robot] of robots.entries()) robot.go([{ at: goals[index], dwell }]);
    judge.until(() => robots.every(({ stopsMade }) => stopsMade === 1), 900);
    if (dwell === Infinity)
      assert.deepEqual(
        robots.map(({ position }) => position),
        goals,
      );
  };

describe.each([
  ['planFleet', byPlanFleet],
  ['a Fleet whose robots visit', byFleet(1)],
  ['a Fleet whose robots stay', byFleet(Infinity)],
  [
    'real robots that stay, under a budget',
    byFleet(Infinity, { simulate: false, budget: { expansions: 500 } }, { acceleration: 1, turnRate: 2 }),
  ],
])('%s', (_, solve) => {
  test('two swap any two cells of a lane with a bay', () => {
    for (let first = 0.5; first < 9; first++) {
      for (let second = first + 1; second < 9; second++) {
        const starts = [at(first, 1.5), at(second, 1.5)];
        solve({ rows: ['####.####', '.........'], starts, goals: starts.toReversed(), radius: 0.35 });
      }
    }
  });

  test('two swap in a dead end', () => {
    const starts = [at(2.5, 4.5), at(2.5, 3.5)];
    solve({ rows: ['.....', '.....', '##.##', '##.##', '##.##'], starts, goals: starts.toReversed(), radius: 0.4 });
  });

  test('two to four arrive whenever a search of their joint positions says that they can', () => {
    forSeeds(600, (random) => {
      const drawn = puzzle(random);
      if (drawn) solve(drawn);
    });
  });
});
