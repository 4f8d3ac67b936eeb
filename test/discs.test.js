// A body with a radius, against an oracle of tangents and arcs.
import assert from 'node:assert/strict';
import { algorithms, defineAlgorithm, Grid, loadPlanner, Planner, savePlanner } from 'anyangle';
import { expect, test } from 'vitest';
import { discCase } from './support/disc-cases.js';
import { discLengths } from './support/disc-oracle.js';
import { between, clearance, gap } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { assertClose, assertKeepsClear, at, plannerOn, runTrace } from './support/routes.js';

const PLUG_IN = defineAlgorithm({
  name: 'my-theta',
  expand(search, vertex) {
    const parent = search.parent(vertex);
    for (const next of search.neighbors(vertex)) search.offer(next, search.sees(parent, next) ? parent : vertex);
  },
});
const OTHERS = [...Object.values(algorithms).map((make) => make()), PLUG_IN].filter(({ supports }) => supports.radius);
const WITH_COSTS = OTHERS.filter(({ supports }) => supports.costs);

const withCosts = (random, rows) => rows.map((row) => row.replace(/\./g, () => random.pick('....3')));
const copyOf = (grid) => Grid.fromCosts(grid.width, grid.height, (col, row) => grid.getCost(col, row));

test.each([
  ['.../.#./.#.', 0.5, at(0.5, 2.5), at(2.5, 2.5), 5.5708],
  ['..#.../..#.../....../....#./....#./....#.', 0.6, at(1, 4.5), at(4.5, 1), 4.9767],
])('on %s, a disc of radius %d takes its shortest way', (map, radius, start, goal, shortest) => {
  const { length } = plannerOn(map, { radius }).findPath(start, goal);
  expect(length).toBeGreaterThan(shortest - 1e-4);
  expect(length).toBeLessThan(1.005 * shortest);
});

test('every disc up to the widest passes a diagonal gap', () => {
  const isWall = (col, row) => col + row >= 50 && col + row <= 70 && Math.abs(col - row) >= 7;
  const grid = Grid.fromCosts(60, 60, (col, row) => (isWall(col, row) ? Infinity : 1));
  for (let tenths = 1; tenths <= 35; tenths++)
    expect(new Planner(grid, { radius: tenths / 10 }).findPath(at(8, 20), at(52, 40)).status).toBe('found');
});

test.each([0.1, 0.5, 1.3, 4])('a right angle with room takes four points at radius %d', (radius) => {
  const grid = Grid.fromCosts(40, 40, (col, row) => (col >= 20 && row >= 20 ? Infinity : 1));
  const { path } = new Planner(grid, { radius }).findPath(at(20 - radius, 35), at(35, 20 - radius));
  expect(path.length).toBe(2 + 4);
});

test('the default planner finds a path exactly when there is one, all but the shortest, and strands no agent', () => {
  const excess = [];
  forSeeds(2000, (random, seed) => {
    const { radius, rows, fits, point } = discCase(random);
    const frame = random.frame();
    const { toWorld, toCells, cellSize } = framing(frame);
    let planner = new Planner(Grid.fromRows(rows, frame), { radius: radius * cellSize });
    if (seed % 3 === 0) planner.prepare();
    if (seed % 6 === 0) planner = loadPlanner(savePlanner(planner));
    const shortestBetween = discLengths(rows, radius);
    for (let trip = 0; trip < 2; trip++) {
      const [start, goal] = [point(), point()];
      const shortest = shortestBetween(start, goal);
      const context = `radius ${radius}, ${rows.join('/')} ${JSON.stringify([start, goal])}`;
      const reason = !fits(start) ? 'start-blocked' : !fits(goal) ? 'goal-blocked' : 'unreachable';
      const routes = [
        planner.findPath(toWorld(start), toWorld(goal)),
        planner.field(toWorld(goal)).route(toWorld(start)),
      ];
      for (const { reason: given, path, length, stats } of routes) {
        assert.equal(given, shortest === Infinity ? reason : undefined, context);
        if (given) assert.equal(stats.expansions, 0, context);
        if (given) continue;
        assert.deepEqual([path[0], path.at(-1)], [toWorld(start), toWorld(goal)]);
        assertKeepsClear(rows, path.map(toCells), radius, context);
        assert.ok(planner.isClear(path), context);
        const most = radius > 0.5 ? 1.014 * shortest + 1e-4 : 1.02 * shortest + radius;
        assert.ok(length / cellSize > shortest - 1e-4 && length / cellSize <= most, context);
        if (path.length > 2) excess.push(length / cellSize / shortest - 1);
      }
      const { path } = routes[0];
      for (let index = 1; index < path.length; index++) {
        const onTheWay = between(path[index - 1], path[index], random.pick([0, 0.5, random.next()]));
        assert.equal(planner.findPath(onTheWay, toWorld(goal)).status, 'found', `stranded. ${context}`);
      }
    }
  });
  expect(excess.reduce((sum, value) => sum + value) / excess.length).toBeLessThan(0.005);
}, 120_000);

test('every algorithm that takes a radius, with costs or without, passes the same gaps', () => {
  forSeeds(1000, (random, seed) => {
    const { radius, rows, point } = discCase(random, seed % 10 === 0 ? 3 : 1);
    const hasCosts = seed % 4 < 2;
    const grid = Grid.fromRows(hasCosts ? withCosts(random, rows) : rows);
    const reference = new Planner(Grid.fromRows(rows), { radius });
    const planners = [new Planner(grid, { radius, algorithm: random.pick(hasCosts ? WITH_COSTS : OTHERS) })];
    if (hasCosts) planners.push(new Planner(grid, { radius }));
    if (seed % 4 === 0) planners[1].prepare();
    for (let trip = 0; trip < 3; trip++) {
      const [start, goal] = [point(), point()];
      const { status } = reference.findPath(start, goal);
      for (const planner of planners) {
        const traced = runTrace(planner.trace(start, goal)).route;
        for (const route of [planner.findPath(start, goal), planner.field(goal).route(start), traced]) {
          const context = `${route.algorithm}, radius ${radius}, ${rows.join('/')} ${JSON.stringify([start, goal])}`;
          assert.equal(route.status, status, context);
          assertKeepsClear(rows, route.path, radius, context);
        }
      }
    }
  });
}, 120_000);

test('isClear agrees with the oracle', () => {
  forSeeds(1500, (random) => {
    const { radius, rows, point } = discCase(random, random.pick([1, 2]));
    const [a, b] = [point(), point()];
    const isClear = new Planner(Grid.fromRows(rows), { radius }).isClear([a, b]);
    assert.equal(isClear, clearance(rows, a, b, radius) >= radius - 1e-6);
  });
});

test('nearest, within and escape choose among all the places where the disc fits', () => {
  forSeeds(500, (random, seed) => {
    const { radius, rows, fits, point } = discCase(random, seed % 10 === 0 ? 2 : 1);
    const hasCosts = seed % 3 === 0;
    const grid = Grid.fromRows(hasCosts ? withCosts(random, rows) : rows);
    const algorithm = random.pick([undefined, random.pick(hasCosts ? WITH_COSTS : OTHERS)]);
    const planner = new Planner(grid, { radius, algorithm });
    const [start, goal] = [point(), random.point(rows)];
    if (!fits(start)) return;
    const context = `radius ${radius}, ${rows.join('/')} ${JSON.stringify([start, goal])}`;
    /** Legal points round the goal that are nearer to it than `limit`. */
    const nearer = (limit) =>
      Array.from({ length: 150 }, () => {
        const [angle, reach] = [7 * random.next(), (limit - 1e-5) * (1 - random.next() ** 3)];
        return at(goal.x + reach * Math.cos(angle), goal.y + reach * Math.sin(angle));
      }).filter((other) => limit > 1e-5 && fits(other));

    const { path } = planner.findPath(start, goal, { nearest: true });
    const least = gap(path.at(-1), goal);
    assertKeepsClear(rows, path, radius, context);
    assertClose(gap(planner.field(goal, { nearest: true }).route(start).path.at(-1), goal), least, 1e-5, context);
    for (const other of nearer(least)) assert.equal(planner.findPath(start, other).status, 'no-path', context);

    for (const within of [least + 1e-4, Math.max(0, least - 1e-4), random.length(5)]) {
      for (const route of [planner.findPath(start, goal, { within }), planner.field(goal, { within }).route(start)]) {
        if (Math.abs(within - least) > 1e-5) assert.equal(route.status === 'found', within > least, context);
        assertKeepsClear(rows, route.path, radius, context);
        if (route.status === 'found') assert.ok(gap(route.path.at(-1), goal) <= within, context);
      }
    }

    // From a free cell, a hop may not pass a wall.
    const escaped = planner.findPath(goal, start, { escape: 20, nearest: true }).path;
    assertKeepsClear(rows, escaped, radius, context);
    const hop = escaped.length > 0 ? gap(escaped[0], goal) - 0.25 : 20;
    for (const other of nearer(hop)) assert.equal(clearance(rows, goal, other, 1), 0, context);
  });
}, 120_000);

test('over edits that open and close tight gaps, every answer is that of a fresh planner', () => {
  forSeeds(60, (random, seed) => {
    const { radius, rows, point } = discCase(random, seed % 3 === 0 ? 4 : 2);
    const grid = Grid.fromRows(seed % 4 === 0 ? withCosts(random, rows) : rows);
    const options = { radius, algorithm: random.pick([undefined, undefined, algorithms.theta()]) };
    const planner = new Planner(grid, options);
    const built = [];
    for (let round = 0; round < 25; round++) {
      const query = [point(), point(), { nearest: true, escape: 3 }];
      const search = planner.search(...query);
      const early = search.run({ expansions: random.integer(0, 5) });
      // A new wall about one body's width from an old one makes a tight gap.
      const near = built.length > 0 && random.next() < 0.7 ? random.pick(built) : query[0];
      const [angle, reach] = [7 * random.next(), 2 * radius + 1.5 * random.next() + 0.5];
      const within = (value, size) => Math.max(0, Math.min(size - 1, Math.floor(value)));
      const cell = at(
        within(near.x + reach * Math.cos(angle), grid.width),
        within(near.y + reach * Math.sin(angle), grid.height),
      );
      if (random.next() < 0.3 && built.length > 0) grid.setBlocked(built[0].x, built.shift().y, false);
      else grid.setBlocked(cell.x, cell.y, built.push(cell) > 0);
      assert.ok(early || planner.isClear(search.run().path));
      assert.deepEqual(planner.findPath(...query).path, new Planner(copyOf(grid), options).findPath(...query).path);
    }
  });
}, 120_000);

test('maxCost in a field counts the rounded path', () => {
  const planner = plannerOn('.../.#./.#.', { radius: 0.5 });
  const costWithin = (maxCost) => planner.field(at(2.5, 2.5), { maxCost }).cost(at(0.5, 2.5));
  expect([costWithin(5.6), costWithin(5.5)]).toEqual([expect.closeTo(5.59, 2), Infinity]);
});
