// Vehicles' paths on seeded maps, checked by a judge that shares no code with the planner.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { VehiclePlanner } from 'anyangle/vehicle';
import { expect, test } from 'vitest';
import { gridWithLanes, randomLanes, ratesOf } from './support/lanes.js';
import { randomPose, randomVehicle, randomYard } from './support/mixed-vehicles.js';
import { pathCost } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { box, dubinsLength, VehicleJudge } from './support/vehicle-judge.js';

function mixed(random) {
  const [rows, frame] = [randomYard(random, random.pick(['.', '.', '......25'])), random.frame()];
  const lanes = random.next() < 0.3 ? randomLanes(random, rows) : [];
  const grid = gridWithLanes(rows, lanes, frame);
  const { cellSize } = grid;
  const margin = random.pick([undefined, undefined, { distance: cellSize * (0.5 + random.length(2)), cost: 3 }]);
  const vehicle = { ...randomVehicle(random, cellSize), margin };
  const judge = new VehicleJudge(grid, vehicle);
  const pose = (tries = 20) => {
    const drawn = randomPose(random, rows, frame);
    return tries > 0 && judge.hits(drawn, 1e-6) ? pose(tries - 1) : drawn;
  };
  const place = ({ x, y, yaw } = pose()) => (random.next() < 0.7 ? { x, y, yaw } : { x, y });
  const sometimes = (value) => (random.next() < 0.25 ? value : undefined);
  const query = () => [
    pose(random.pick([20, 20, 20, 0])),
    sometimes([place(), place(), place()]) ?? place(),
    {
      within: sometimes(cellSize * random.length(4)),
      yawWithin: sometimes(random.pick([0.1, 1, 4])),
      escape: sometimes(cellSize * random.length(3)),
      via: sometimes([place(), place()].slice(random.integer(0, 2))),
    },
  ];
  const edit = () => {
    const [col, row] = [random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)];
    grid.setBlocked(col, row, random.next() < 0.7);
  };
  return { rows, frame, lanes, grid, vehicle, judge, query, edit, planner: new VehiclePlanner(grid, vehicle) };
}

test('a path touches no wall, turns no tighter than it may, never slips, and meets its poses', () => {
  let [asked, found] = [0, 0];
  forSeeds(300, (random) => {
    const { judge, query, edit, planner } = mixed(random);
    for (let count = 0; count < 3; count++, asked++) {
      const [start, goal, options] = query();
      const route = planner.findPath(start, goal, options);
      if (route.status === 'found') {
        found++;
        judge.check(route, start, goal, options);
        assert.ok(planner.isClear(route.path));
      } else if (route.reason.startsWith('start')) assert.ok(judge.hits(start, -1e-4), 'the start is clear');
      else
        assert.ok(options.escape > 0 || !judge.hits(start), `the start is blocked, but the reason is ${route.reason}`);
      for (let edits = 0; edits < 5; edits++) edit();
    }
  });
  expect(found).toBeGreaterThan(asked / 3);
});

test('it pays for the ground and the lanes under its origin, and more for reversing', () => {
  forSeeds(200, (random) => {
    const { rows, frame, lanes, grid, query } = mixed(random);
    const vehicle = {
      footprint: box(-0.3, 0.6, 0.3).map(({ x, y }) => ({ x: x * grid.cellSize, y: y * grid.cellSize })),
      turnRadius: grid.cellSize,
      reverse: 3,
    };
    const [start, goal] = query();
    const { path, cost, status } = new VehiclePlanner(grid, vehicle).findPath(start, goal);
    if (status !== 'found') return;
    const { toCells } = framing(frame);
    const paid = path
      .slice(1)
      .map((to, index) => (to.reverse ? 3 : 1) * pathCost(ratesOf(rows, lanes), [path[index], to].map(toCells)));
    const expected = grid.cellSize * paid.reduce((sum, each) => sum + each, 0);
    assert.ok(Math.abs(cost - expected) <= 1e-3 * expected, `${cost} against ${expected}`);
  });
});

test('in open space, a path forwards is the shortest Dubins curve', () => {
  const grid = new Grid(120, 120);
  forSeeds(400, (random) => {
    const vehicle = { footprint: box(-1, 3, 1), turnRadius: 0.5 + random.length(8) };
    const near = random.pick([3, 10, 40]);
    const [start, goal] = [0, 1].map(() => ({
      x: 40 + random.length(near),
      y: 40 + random.length(near),
      yaw: random.pick([(random.integer(0, 3) * Math.PI) / 2, 7 * random.next()]),
    }));
    const route = new VehiclePlanner(grid, vehicle).findPath(start, goal);
    new VehicleJudge(grid, vehicle).check(route, start, goal);
    assert.ok(route.length <= 1.000001 * dubinsLength(start, goal, vehicle.turnRadius), `${route.length}`);
  });
});

test('where a random drive has gone with a little room to spare, it finds a way too', () => {
  forSeeds(300, (random) => {
    const { grid, vehicle, judge, query, planner } = mixed(random);
    const [start] = query();
    const spare = -0.3;
    if (judge.hits(start, spare)) return;
    let goal = start;
    for (let moves = 0; moves < 25; moves++) {
      const length = grid.cellSize * 5 * random.next() * (vehicle.reverse ? random.pick([1, 1, -1]) : 1);
      const turn = random.pick([0, 1, -1]) * Math.min(2, Math.abs(length) / vehicle.turnRadius / 1.2);
      const chord = turn === 0 ? length : (2 * length * Math.sin(turn / 2)) / turn;
      const { x, y, yaw } = goal;
      const next = {
        x: x + chord * Math.cos(yaw + turn / 2),
        y: y + chord * Math.sin(yaw + turn / 2),
        yaw: yaw + turn,
      };
      if (!judge.sweepHits([goal, next], spare, 0.2)) goal = next;
    }
    judge.check(planner.findPath(start, goal), start, goal);
  });
});

test(`for a disc, 'unreachable' is what a Planner says`, () => {
  forSeeds(300, (random) => {
    const rows = random.rows(14, 14, random.pick([0.1, 0.25]));
    const grid = Grid.fromRows(rows);
    const radius = random.pick([0.3, 0.5, 0.6, 1]);
    const disc = new Planner(grid, { radius });
    const [start, goal] = [0, 1].map(() => disc.nearestPoint(random.point(rows)));
    if (!start) return;
    const { reason } = new VehiclePlanner(grid, { radius, turnRadius: 0 }).findPath({ ...start, yaw: 0 }, goal);
    assert.equal(reason === 'unreachable', !disc.connected(start, goal));
  });
});

test('the same query gives the same path whatever was asked and edited before, and in slices too', () => {
  forSeeds(100, (random) => {
    const { grid, vehicle, query, edit, planner } = mixed(random);
    planner.findPath(...query());
    for (let edits = 0; edits < 10; edits++) edit();
    const asked = query();
    const search = planner.search(...asked);
    let route;
    while (!route) route = search.run({ expansions: 50 });
    assert.deepEqual(route, new VehiclePlanner(grid.clone(), vehicle).findPath(...asked));
  });
});

test('a sliced search ends although the grid is edited in every slice, and its path is clear by then', () => {
  forSeeds(150, (random) => {
    const { judge, query, edit, planner } = mixed(random);
    const [start, goal, options] = query();
    const search = planner.search(start, goal, { ...options, escape: 0 });
    let route = search.run({ expansions: 200 });
    for (let slices = 0; !route; slices++) {
      assert.ok(slices < 5000);
      edit();
      route = search.run({ expansions: 200 });
    }
    if (route.status === 'found') judge.check(route, start, goal, options);
  });
});
