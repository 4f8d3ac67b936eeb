// Lanes: ground that has a direction.
import assert from 'node:assert/strict';
import { algorithms, costMatrix, Grid, loadPlanner, Planner, savePlanner, smooth, thetaStar } from 'anyangle';
import { Crowd } from 'anyangle/crowd';
import { planFleet } from 'anyangle/fleet';
import { toPng, toSvg } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { commandIn, folderWith } from './support/cli.js';
import { addLane, gridWithLanes, randomLane, ratesOf } from './support/lanes.js';
import { between, gap, isLegalPath, pathCost } from './support/oracle.js';
import { forSeeds, seeded } from './support/random.js';
import { assertClose, assertKeepsClear, at, legalPoint, runTrace } from './support/routes.js';
import { mixedCase, walk } from './support/walks.js';

const [EAST, WEST] = [at(1, 0), at(-1, 0)];
const rect = (x, y, width, height) => ({ rect: { x, y, width, height } });

/** Two aisles round a rack. The upper one leads east. */
function aisles(lane = {}) {
  const grid = Grid.fromRows(['............', '.##########.', '............']);
  const zone = grid.addZone(rect(1, 0, 10, 1), { direction: EAST, ...lane });
  return { grid, zone, west: at(0.5, 0.5), east: at(11.5, 0.5) };
}

const anyangle = commandIn(folderWith({ 'aisles.planner': savePlanner(new Planner(aisles().grid)) }));

test.each([
  [EAST, 1],
  [at(0, 1), 1],
  [at(0.6, 0.8), 1],
  [WEST, 10],
  [at(-0.6, 0.8), 6.4],
])('in a lane to the east, a unit of length along %j costs %d', (heading, cost) => {
  const grid = new Grid(9, 9, { rotation: 0.5, origin: at(0, -6) });
  grid.addZone({ circle: { x: 0, y: 0, radius: 99 } }, { direction: at(7, 0) });
  const from = grid.center(4, 4);
  expect(new Planner(grid).costOf([from, at(from.x + heading.x, from.y + heading.y)])).toBeCloseTo(cost, 9);
});

test('a path takes a one-way aisle one way, goes round it the other, and backs out if it must', () => {
  const { grid, zone, west, east } = aisles();
  const planner = new Planner(grid, { radius: 0.4 });
  expect(planner.findPath(west, east)).toMatchObject({ path: [west, east], cost: 11 });
  expect(planner.findPath(east, west).path.some(({ y }) => y > 2)).toBe(true);
  grid.setBlocked(6, 0, true);
  expect(planner.findPath(at(3.5, 0.5), west).cost).toBeCloseTo(25.5, 9);
  grid.setBlocked(6, 0, false);
  zone.remove();
  expect(planner.findPath(east, west)).toMatchObject({ path: [east, west], algorithm: 'visibility-graph' });
});

test('where lanes overlap, only the last added counts, and other zones stack with it', () => {
  const grid = new Grid(4, 1);
  const planner = new Planner(grid);
  const costs = () => costMatrix(planner, [at(1, 0.5), at(2, 0.5)]).flat();
  const first = grid.addZone(rect(0, 0, 4, 1), { direction: EAST, cost: 0.5 });
  const second = grid.addZone(rect(0, 0, 4, 1), { direction: WEST, against: 4, cost: 0.25 });
  grid.addZone(rect(0, 0, 4, 1), { cost: 2 });
  first.move(rect(0, 0, 3, 1));
  expect(costs()).toEqual([0, 2, 0.5, 0]);
  second.remove();
  expect(costs()).toEqual([0, 1, 10, 0]);
});

test('a view has the lanes of its parent under its own, and a clone keeps them', () => {
  const { grid, zone } = aisles();
  const view = grid.view((_col, _row, cost) => 2 * cost);
  const westwards = (map) => new Planner(map).costOf([at(6, 0.5), at(5, 0.5)]);
  const clone = grid.clone();
  expect(westwards(view)).toBe(20);
  const own = view.addZone(rect(0, 0, 12, 1), { direction: WEST });
  expect([westwards(view), westwards(grid)]).toEqual([2, 10]);
  own.remove();
  expect(westwards(view)).toBe(20);
  zone.remove();
  expect([westwards(view), westwards(clone)]).toEqual([2, 10]);
});

test.each([
  [{ direction: at(0, 0) }, /direction must have a length/],
  [{ direction: at(NaN, 1) }, /direction.x must be/],
  [{ direction: [1, 0] }, /direction/],
  [{ direction: EAST, against: 0.5 }, /against must be a finite number from 1/],
  [{ direction: EAST, against: Infinity }, /against must be a finite number from 1/],
  [{ direction: EAST, against: NaN }, /against must be a finite number from 1/],
  [{ direction: EAST, cost: Infinity }, /a wall has no direction/],
  [{ against: 5 }, /against needs a direction/],
])('a zone with %j is refused, and changes nothing', (options, message) => {
  const planner = new Planner(new Grid(3, 3));
  const before = savePlanner(planner);
  expect(() => planner.grid.addZone(rect(0, 0, 3, 3), options)).toThrow(message);
  expect(savePlanner(planner)).toEqual(before);
});

test('an algorithm that cannot price lanes says so, and works again once they are gone', () => {
  const { grid, zone, west, east } = aisles();
  const planner = new Planner(grid, { algorithm: algorithms.anya() });
  expect(() => planner.findPath(west, east)).toThrow('The algorithm anya does not work with lanes.');
  zone.remove();
  expect(planner.findPath(west, east).cost).toBe(11);
});

test('within one lane a path is a straight line in every direction, and so does not tack', () => {
  forSeeds(60, (random) => {
    const rows = random.rows(70, 70, 0);
    const lane = { ...randomLane(random, 70, 70), left: 0, top: 0, across: 70, down: 70 };
    const planner = new Planner(gridWithLanes(rows, [lane]), { radius: random.pick([0, 0.4, 1]) });
    const [start, goal] = [0, 1].map(() => planner.nearestPoint(random.point(rows)));
    for (const route of [planner.findPath(start, goal), planner.field(goal).route(start)])
      assert.deepEqual(route.path, gap(start, goal) > 0 ? [start, goal] : [start]);
  });
});

/** What a game finds that reads the cell under its unit at every small step. */
function walkedCost(rates, path) {
  let sum = 0;
  for (const [index, to] of path.slice(1).entries()) {
    const from = path[index];
    const steps = Math.ceil(2000 * gap(from, to));
    for (let step = 0; step < steps; step++) {
      const { x, y } = between(from, to, (step + 0.5) / steps);
      sum += (rates(Math.floor(x), Math.floor(y), to.x - from.x, to.y - from.y) * gap(from, to)) / steps;
    }
  }
  return sum;
}

test.each([
  ['two sides of a road', [EAST, WEST]],
  ['a road with the sides swapped', [WEST, EAST]],
  ['a lane beside open ground', [EAST]],
])('a path along the border of %s is priced as it will be walked, in both directions', (_, directions) => {
  const rows = seeded(0).rows(40, 4, 0);
  const lanes = directions.map((direction, side) => ({ left: 0, top: 2 * side, across: 40, down: 2, direction }));
  const planner = new Planner(gridWithLanes(rows, lanes));
  for (const ends of [
    [at(1, 2), at(39, 2)],
    [at(39, 2), at(1, 2)],
  ]) {
    const { path, cost } = planner.findPath(...ends);
    expect([cost, walkedCost(ratesOf(rows, lanes), path)]).toEqual([expect.closeTo(38, 1), expect.closeTo(38, 1)]);
  }
});

test('a short trip upstream crosses its lane square on, to where going back is cheaper', () => {
  const grid = new Grid(3, 5);
  grid.addZone(rect(0, 0, 3, 3), { direction: WEST });
  grid.addZone(rect(0, 3, 3, 2), { direction: WEST, against: 3.5 });
  // That is 1 down to the border, 0.056 along it at 3.5, and 0.011 back up. The straight line costs 1.49.
  for (const trip of [
    [at(1.5, 2), at(1.556, 2.989)],
    [at(1.444, 2.989), at(1.5, 2)],
  ])
    expect(new Planner(grid).findPath(...trip).cost).toBeLessThan(1.25);
});

test('a body takes either side of a narrow two-way road, and not a plain way that is a little longer', () => {
  const grid = Grid.fromCosts(100, 14, (col, row) =>
    row < 2 || (col > 1 && col < 98 && row > 3 && row < 12) ? Infinity : 1,
  );
  grid.addZone(rect(2, 2, 96, 1), { direction: WEST });
  grid.addZone(rect(2, 3, 96, 1), { direction: EAST });
  const planner = new Planner(grid, { radius: 0.5 });
  const [west, east] = [at(1, 6), at(99, 6)];
  for (const trip of [
    [west, east],
    [east, west],
  ])
    expect(planner.findPath(...trip).cost).toBeLessThan(105);
});

test('a goal tight against a corner is priced for coming to it, which goes with the lane, and not for leaving it', () => {
  const grid = Grid.fromRows(['..........', '..#..#....', '..........', '..........', '..........']);
  grid.addZone(rect(0, 0, 10, 5), { direction: EAST, against: 1000 });
  const route = new Planner(grid, { radius: 0.5 }).findPath(at(0.5, 0.5), [at(9.5, 3.5), at(4.62, 2.33)]);
  expect(route.goalIndex).toBe(1);
});

test('the command line plans among the lanes of a saved planner', () => {
  expect(JSON.parse(anyangle('path aisles.planner --from 11.5,0.5 --to 0.5,0.5 --json').stdout).cost).toBeGreaterThan(
    12,
  );
  expect(anyangle('path aisles.planner --from 0.5,2.5 --to 2.5,2.5').stdout).toContain('→ → →');
  expect(anyangle('path aisles.planner --from 0.5,2.5 --to 2.5,2.5 --algorithm anya').stderr).toMatch(
    /not work with lanes/,
  );
  expect(JSON.parse(anyangle('info aisles.planner --json').stdout).laneCells).toBe(10);
});

/** The route is clear by the oracle, and costs what the oracle says. */
function assertPriced({ rows, lanes, radius, rule, planner, cellSize, toCells }, route) {
  const starts = [0, ...route.links.map(({ index }) => index + 1)];
  let cost = 0;
  for (const [at, first] of starts.entries()) {
    const stretch = route.path.slice(first, starts[at + 1]).map(toCells);
    if (radius > 0) assertKeepsClear(rows, stretch, radius - 1e-8);
    else assert.ok(isLegalPath(rows, rule, stretch));
    cost += cellSize * pathCost(ratesOf(rows, lanes), stretch);
    if (at > 0) cost += fareOf(planner.grid, route.path[first - 1], route.path[first]);
  }
  assertClose(route.cost, cost, 1e-5 * (cellSize + cost), JSON.stringify(route.path.map(toCells)));
}

function fareOf({ links }, a, b) {
  const joins = ({ from, to, oneWay }) =>
    gap(from, a) + gap(to, b) === 0 || (!oneWay && gap(from, b) + gap(to, a) === 0);
  return Math.min(...links.filter(joins).map(({ cost }) => cost));
}

test('with a radius, costs, links, frames and ranges, every way of asking gives a clear route at the price of the oracle', () => {
  const sums = { own: 0, theta: 0 };
  forSeeds(300, (random) => {
    const scene = mixedCase(random, { hasLanes: true });
    const { planner, goals, within, rule } = scene;
    const trip = [scene.point(), goals, { within }];
    const route = planner.findPath(...trip);
    const search = planner.search(...trip);
    while (!search.run({ expansions: 3 }));
    assert.deepEqual(search.run().path, route.path);
    assert.deepEqual(runTrace(planner.trace(...trip)).route.path, route.path);
    const byField = planner.field(goals, { within }).route(trip[0]);
    const theta = new Planner(planner.grid, { rule, radius: planner.radius, algorithm: thetaStar() }).findPath(...trip);
    planner.prepare();
    const prepared = loadPlanner(savePlanner(planner)).findPath(...trip);
    assert.deepEqual(prepared.path, planner.findPath(...trip).path);
    for (const found of [route, byField, theta, prepared]) {
      assert.equal(found.status, route.status);
      if (found.status === 'found') assertPriced(scene, found);
    }
    if (route.status !== 'found') return;
    assertPriced(scene, smooth(planner, route, { turnRadius: scene.cellSize }));
    assert.equal(planner.findPath(trip[0], goals, { within, maxCost: route.cost * (1 + 1e-9) }).status, 'found');
    for (const { cost } of [route, byField])
      assert.ok(cost <= 1.1 * theta.cost + 1e-6, `${cost} against ${theta.cost}`);
    sums.own += route.cost / scene.cellSize;
    sums.theta += theta.cost / scene.cellSize;
  });
  expect(sums.own).toBeLessThan(sums.theta);
});

test.each(['theta', 'astar', 'astar-smoothed', 'dijkstra'])(
  '%s and its fields go with the lanes, under every rule',
  (name) => {
    for (const rule of ['touch', 'squeeze', 'centers']) {
      const { grid, west, east } = aisles();
      const planner = new Planner(grid, { rule, algorithm: algorithms[name]() });
      for (const find of [(a, b) => planner.findPath(a, b), (a, b) => planner.field(b).route(a)]) {
        expect(find(west, east).cost).toBeLessThan(11.5);
        expect(find(east, west).cost).toBeLessThan(15.5);
      }
    }
  },
);

test('after edits of lanes, walls and costs, through a view, every answer is that of a fresh planner', () => {
  forSeeds(40, (random) => {
    const rows = random.rows(random.integer(10, 60), random.integer(10, 60), 0.05, random.pick(['.', '....3']));
    const grid = Grid.fromRows(rows);
    const view = grid.view((_col, _row, cost) => cost);
    const options = random.pick([{}, { radius: 0.3 }, { radius: 1 }, { margin: { distance: 2, cost: 2 } }]);
    const planner = new Planner(view, options);
    const goal = random.point(rows);
    const query = { nearest: true, escape: 4 };
    const field = planner.field(goal, query);
    const zones = [];
    const edits = [
      () => zones.push(addLane(random.pick([grid, view]), randomLane(random, grid.width, grid.height))),
      () => zones.push(addLane(grid, randomLane(random, grid.width, grid.height))),
      () => zones.shift()?.remove(),
      () => zones.at(-1)?.move(rect(random.length(20), random.length(20), 14, 3)),
      () => grid.setCost(random.integer(0, 9), random.integer(0, 9), random.pick([Infinity, 1, 4])),
      () => planner.prepare(),
    ];
    for (let round = 0; round < 12; round++) {
      const start = random.point(rows);
      const search = planner.search(start, goal, query);
      const early = search.run({ expansions: random.integer(0, 20) });
      random.pick(edits)();
      const late = early ?? search.run();
      if (!early && late.path.length > 0) assertClose(late.cost, planner.costOf(late.path), 1e-6 * (1 + late.cost));
      const fresh = new Planner(view.clone(), options);
      assert.deepEqual(planner.findPath(start, goal, query).path, fresh.findPath(start, goal, query).path);
      assert.deepEqual(field.next(start), fresh.field(goal, query).next(start));
    }
  });
});

test('landmarks, earned or prepared, change no path among lanes, and save expansions', () => {
  forSeeds(4, (random) => {
    const rows = random.rows(110, 110, 0.03);
    const lanes = Array.from({ length: 40 }, () => ({ ...randomLane(random, 110, 110), cost: 1 }));
    const options = { radius: random.pick([0, 0.4]) };
    const [warm, prepared, fresh] = [0, 1, 2].map(() => new Planner(gridWithLanes(rows, lanes), options));
    const point = () => fresh.nearestPoint(random.point(rows));
    prepared.prepare();
    for (let trip = 0; trip < 400; trip++) warm.findPath(point(), point());
    const sums = [0, 0, 0];
    for (let trip = 0; trip < 60; trip++) {
      const ends = [point(), point()];
      // A budget in expansions takes no landmarks.
      const routes = [
        warm.findPath(...ends),
        prepared.findPath(...ends),
        fresh.search(...ends).run({ expansions: 1e9 }),
      ];
      for (const [index, { path, stats }] of routes.entries()) {
        assert.deepEqual(path, routes[2].path);
        sums[index] += stats.expansions;
      }
    }
    assert.ok(Math.max(sums[0], sums[1]) < 0.7 * sums[2], sums.join());
    // A lane with no `against` frees the ground under it, so the landmarks would now overestimate.
    for (const { grid } of [prepared, fresh]) grid.addZone(rect(0, 20, 110, 70), { direction: EAST, against: 1 });
    for (let trip = 0; trip < 30; trip++) {
      const ends = [point(), point()];
      assert.deepEqual(prepared.findPath(...ends).path, fresh.findPath(...ends).path);
    }
  });
});

test('walking by next among lanes is clear, reaches the goal, and costs at most 3% more than the route on average', () => {
  const sum = { walked: 0, planned: 0 };
  forSeeds(300, (random) => {
    const scene = mixedCase(random, { hasLanes: true });
    const field = scene.planner.field(scene.goals, { within: scene.within });
    for (let trip = 0; trip < 6; trip++) {
      const start = scene.point();
      const { status, cost } = field.route(start);
      if (status === 'no-path') continue;
      sum.walked += walk(scene, field, start, random) / scene.cellSize;
      sum.planned += cost / scene.cellSize;
    }
  });
  expect(sum.walked / sum.planned).toBeLessThanOrEqual(1.03);
});

test('a walk by next gets across lanes that lie askew, however dear it is to go against them', () => {
  forSeeds(150, (random) => {
    const rows = random.rows(30, 30, random.pick([0, 0.03]));
    const lanes = Array.from({ length: 5 }, () => {
      const angle = 7 * random.next();
      const direction = at(Math.cos(angle), Math.sin(angle));
      return {
        ...randomLane(random, 30, 30),
        across: random.integer(4, 20),
        down: random.integer(4, 20),
        direction,
        against: 1000,
      };
    });
    const goal = legalPoint(random, rows, 'touch');
    const field = new Planner(gridWithLanes(rows, lanes)).field(goal);
    for (let trip = 0; trip < 6; trip++) {
      let here = legalPoint(random, rows, 'touch');
      for (let steps = 0, next; (next = field.next(here)) && gap(here, next) > 0; steps++) {
        assert.ok(steps < 1000, `it goes round for ever near ${JSON.stringify(here)}`);
        here = gap(here, next) > 0.3 ? between(here, next, 0.3 / gap(here, next)) : next;
      }
    }
  });
});

test('the loop to a goal yaw goes with the lanes', () => {
  for (const side of [1, -1]) {
    // The goal faces back west. The loop may go out on either side, but only one of them leads east.
    const grid = new Grid(30, 20);
    grid.addZone(rect(0, 11, 30, 9), { direction: at(side, 0) });
    grid.addZone(rect(0, 0, 30, 9), { direction: at(-side, 0) });
    const planner = new Planner(grid);
    const { path } = smooth(planner, planner.findPath(at(2, 10), at(20, 10)), { turnRadius: 2, goalYaw: Math.PI });
    const furthest = path.reduce((best, point) => (Math.abs(point.y - 10) > Math.abs(best.y - 10) ? point : best));
    expect(Math.sign(furthest.y - 10)).toBe(side);
  }
});

test('ten units ride a belt within a third of the planned time, and go round it on their way back', () => {
  const grid = new Grid(52, 12);
  grid.addZone(rect(4, 5, 44, 2), { direction: EAST, cost: 0.4 });
  const planner = new Planner(grid, { radius: 0.3 });
  const crowd = new Crowd();
  const units = Array.from({ length: 10 }, (_, index) =>
    crowd.add(planner, at(1 + (index % 3), 4 + Math.floor(index / 3)), { speed: 2 }),
  );
  for (const goal of [at(50, 6), at(2, 6)]) {
    const planned = Math.max(...units.map(({ position }) => planner.findPath(position, goal).cost)) / 2;
    for (const unit of units) unit.moveTo(goal);
    let seconds = 0;
    for (; seconds < 99 && units.some(({ state }) => state !== 'arrived'); seconds += 1 / 30) crowd.update(1 / 30);
    expect(seconds / planned).toBeGreaterThan(0.85);
    expect(seconds / planned).toBeLessThan(4 / 3);
  }
});

test('against a lane a unit loses what a belt gives and no more, and it leaves its way when a lane is laid against it', () => {
  const secondsFor = (map, { laidAt, cost }) => {
    const grid = Grid.fromRows(map);
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(grid, { radius: 0.3 }), at(11.5, 0.5), { speed: 1 });
    unit.moveTo(at(0.5, 0.5));
    let frames = 0;
    for (; unit.state !== 'arrived' && frames < 3000; frames++) {
      if (frames === laidAt) grid.addZone(rect(1, 0, 10, 1), { direction: EAST, against: 1e6, cost });
      crowd.update(1 / 30);
    }
    return frames / 30;
  };
  expect(secondsFor(['............'], { laidAt: 0, cost: 0.4 })).toBeCloseTo(11, 0);
  // The way round takes 14 s.
  expect(secondsFor(['............', '.##########.', '............'], { laidAt: 5 })).toBeCloseTo(14, 0);
});

test('a unit doubles back by the other side of the road, and does not cut that corner against its lane', () => {
  const grid = new Grid(40, 5);
  grid.addZone(rect(0, 0, 40, 2), { direction: WEST, against: 100 });
  grid.addZone(rect(0, 2, 40, 3), { direction: EAST, against: 100 });
  const crowd = new Crowd();
  const unit = crowd.add(new Planner(grid, { radius: 0.4 }), at(10, 3), { speed: 4 });
  unit.moveTo(at(9, 3));
  let top = Infinity;
  for (let frame = 0; frame < 60; frame++) {
    crowd.update(1 / 30);
    top = Math.min(top, unit.position.y);
  }
  expect([unit.state, top < 2.3]).toEqual(['arrived', true]);
});

test('robots keep to one-way aisles round each other, and a lane never changes their speed', () => {
  const grid = Grid.fromRows(['............', '............', '.##########.', '............', '............']);
  grid.addZone(rect(1, 0, 10, 2), { direction: EAST });
  grid.addZone(rect(1, 3, 10, 2), { direction: WEST });
  const planner = new Planner(grid, { radius: 0.4 });
  const trips = [0, 1, 3].flatMap((row) => [
    { planner, speed: 1 + row, start: grid.center(0, row), goal: grid.center(11, 4 - row - (row === 3 ? -1 : 0)) },
    { planner, speed: 2, start: grid.center(11, row), goal: grid.center(0, 4 - row - (row === 3 ? -1 : 0)) },
  ]);
  for (const { status, points } of planFleet(trips)) {
    const moves = points.slice(1).map((to, index) => [points[index], to]);
    const price = moves.reduce((sum, move) => sum + planner.costOf(move) - gap(...move), 0);
    // One may back a cell into an aisle to let another pass.
    expect([status, price <= 9]).toEqual(['found', true]);
  }
  const corridor = new Grid(12, 1);
  corridor.addZone(rect(0, 0, 12, 1), { direction: EAST });
  const trip = { planner: new Planner(corridor, { radius: 0.4 }), speed: 2, start: at(11.5, 0.5), goal: at(0.5, 0.5) };
  expect(planFleet([trip])[0].points.at(-1).time).toBeCloseTo(5.5, 9);
});

test('a robot that must wait a moment still takes its one-way aisle, and not the way round', () => {
  const grid = Grid.fromRows(['............', ...Array(4).fill('.##########.'), '............']);
  grid.addZone(rect(1, 0, 10, 1), { direction: EAST });
  const trip = { planner: new Planner(grid, { radius: 0.4 }), speed: 1, start: at(0.5, 0.5), goal: at(11.5, 0.5) };
  // One body stands in the aisle until 7.5 s, and another comes to the start at 2 s. So the robot must wait on its way.
  const obstacles = [
    [
      { x: 6, y: 0.5, time: 7.5 },
      { x: 6, y: -9, time: 8 },
    ],
    [
      { x: 0.5, y: -9, time: 1.5 },
      { x: 0.5, y: 0.2, time: 2 },
    ],
  ].map((points) => ({ radius: 0.4, points }));
  const { time } = planFleet([trip], { obstacles })[0].points.at(-1);
  expect([time > 12, time < 15]).toEqual([true, true]);
});

test.each([false, true])('pictures draw an arrow in each cell of a lane, pointing its way, with yUp %s', (yUp) => {
  const grid = new Grid(2, 3, { yUp });
  const bare = toPng(grid);
  grid.addZone(rect(0, 0, 1, 3), { direction: at(0, 1) });
  const [, outline] = /<path d="([^"]*)" fill="none"/.exec(toSvg(grid));
  const arrows = outline
    .slice(1)
    .split('M')
    .map((arrow) => arrow.split(' ').map((point) => Number(point.split(',')[1])));
  expect(arrows.map(([barb, tip]) => Math.sign(tip - barb))).toEqual(Array(3).fill(yUp ? -1 : 1));
  expect(toPng(grid)).not.toEqual(bare);
});

test(`getLane gives a cell's lane in the world's axes, and nothing beside it or off the map`, () => {
  const grid = new Grid(3, 2, { rotation: 1 });
  grid.addZone({ circle: { ...grid.center(0, 1), radius: 0.1 } }, { direction: at(3, -4), against: 6 });
  expect(grid.getLane(0, 1)).toEqual({
    direction: at(expect.closeTo(0.6), expect.closeTo(-0.8)),
    against: expect.closeTo(6),
  });
  expect([grid.getLane(1, 1), grid.getLane(3, 0)]).toEqual([undefined, undefined]);
});
