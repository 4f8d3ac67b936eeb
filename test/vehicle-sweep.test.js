// Whether a vehicle is clear of the walls, against a judge that samples its sweep.
import assert from 'node:assert/strict';
import { Grid } from 'anyangle';
import { VehiclePlanner } from 'anyangle/vehicle';
import { expect, test } from 'vitest';
import { randomBody, randomPose, randomYard } from './support/mixed-vehicles.js';
import { forSeeds, framing } from './support/random.js';
import { box, VehicleJudge } from './support/vehicle-judge.js';

function setUp(random) {
  const [rows, frame] = [randomYard(random), random.frame()];
  const grid = Grid.fromRows(rows, frame);
  const vehicle = { ...randomBody(random, grid.cellSize), turnRadius: 0 };
  return { rows, frame, grid, planner: new VehiclePlanner(grid, vehicle), judge: new VehicleJudge(grid, vehicle) };
}

test('a pose is clear just if the body overlaps no wall, also where it touches one', () => {
  forSeeds(400, (random) => {
    const { rows, frame, grid, planner, judge } = setUp(random);
    // A disc of no radius counts as a tiny one, which may not touch a wall.
    const depth = judge.reach === 0 ? -1e-5 : 1e-6;
    for (let count = 0; count < 60; count++) {
      if (count % 10 === 9)
        grid.setBlocked(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), random.next() < 0.8);
      const pose = randomPose(random, rows, frame);
      assert.equal(planner.isClear(pose), !judge.hits(pose, depth), JSON.stringify(pose));
    }
  });
});

test('a sweep is refused if it overlaps a wall, and passed if it keeps off them, whatever the two poses', () => {
  forSeeds(400, (random) => {
    const { rows, frame, grid, planner, judge } = setUp(random);
    const { toWorld, toCells } = framing(frame);
    for (let count = 0; count < 20; count++) {
      const from = randomPose(random, rows, frame);
      const { x, y } = toCells(from);
      const [dx, dy] = [0, 1].map(() => random.pick([0, 1, -1]) * random.length(6));
      const to = {
        ...toWorld({ x: x + dx, y: y + dy }),
        yaw: from.yaw + random.pick([0, 1e-9, 0.05, 6 * random.next() - 3]),
      };
      const name = `${JSON.stringify([from, to])} on ${grid.width} × ${grid.height}`;
      // Between two of the judge's looks, no point of the body moves by more than 0.04 of a cell.
      if (planner.isClear([from, to])) assert.ok(!judge.sweepHits([from, to], 1e-5, 0.04), `it hits a wall: ${name}`);
      else assert.ok(judge.sweepHits([from, to], -0.021, 0.04), `it is clear: ${name}`);
    }
  });
});

test('a body slides along a wall, and through a gap of its own width', () => {
  const grid = Grid.fromRows(['....##....', '..........', '..........', '....##....']);
  const along = (y) => [1.5, 8.5].map((x) => ({ x, y, yaw: 0 }));
  for (const body of [{ footprint: box(-1, 1, 1) }, { radius: 1 }]) {
    const planner = new VehiclePlanner(grid, { ...body, turnRadius: 0 });
    expect([2, 2.0001, 1.9999].map((y) => planner.isClear(along(y)))).toEqual([true, false, false]);
  }
});

test('a wall that lies wholly under the body counts, and one between the tines of a fork does not', () => {
  const grid = new Grid(20, 20);
  grid.setBlocked(12, 10, true);
  const pose = { x: 10, y: 10.5, yaw: 0 };
  const fork = [
    [-2, -3],
    [5, -3],
    [5, -2],
    [0, -2],
    [0, 2],
    [5, 2],
    [5, 3],
    [-2, 3],
  ].map(([x, y]) => ({ x, y }));
  const isClear = (footprint, poses) => new VehiclePlanner(grid, { footprint, turnRadius: 0 }).isClear(poses);
  expect(isClear(box(-2, 5, 3), pose)).toBe(false);
  expect(isClear(fork, [{ ...pose, x: 3 }, pose])).toBe(true);
  expect(isClear(fork, [pose, { ...pose, yaw: 1.5 }])).toBe(false);
  expect(isClear(fork, [])).toBe(true);
});

test('a new wall counts at once, wherever on a large map it is built', () => {
  const grid = new Grid(100, 100);
  const planner = new VehiclePlanner(grid, { footprint: box(-6, 6, 5), turnRadius: 0 });
  for (let place = 15; place < 85; place++) {
    for (const [dx, dy] of [
      [5, 0],
      [-5, 0],
      [0, 4],
      [0, -4],
    ]) {
      for (const isBlocked of [true, false]) {
        grid.setBlocked(place, place, isBlocked);
        assert.equal(planner.isClear({ x: place + 0.5 + dx, y: place + 0.5 + dy, yaw: 0 }), !isBlocked);
      }
    }
  }
});
