// Lockstep games need a path to follow from the map and the query alone, whatever was asked before.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { expect, test } from 'vitest';
import { costsOf } from './support/oracle.js';
import { forAllSeeds, forSeeds, seeded } from './support/random.js';

/** Asks enough long queries for a planner to build whatever it builds by itself. */
function warmUp(planner, random, count) {
  const { width, height } = planner.grid;
  const centre = () => ({ x: random.integer(0, width - 1) + 0.5, y: random.integer(0, height - 1) + 0.5 });
  for (let query = 0; query < count; query++) planner.findPath(centre(), centre());
}

test('round a zone whose two sides tie, a planner takes the same side before and after other queries', () => {
  const grid = new Grid(36, 20);
  grid.addZone({ rect: { x: 24, y: 6, width: 9, height: 10 } }, { cost: 3 });
  const planner = new Planner(grid);
  const ask = () => planner.findPath(grid.center(34, 11), grid.center(23, 10)).path;
  const first = ask();
  for (let round = 0; round < 10; round++) {
    warmUp(planner, seeded(round), 30);
    expect(ask()).toEqual(first);
  }
});

/** Rectangles of walls and costs that are the same when mirrored, or when turned half round, and a point's image. */
function symmetricMap(random) {
  const [width, height] = [0, 1].map(() => random.pick([16, 32, 32, 48, random.integer(12, 50)]));
  const [flipsX, flipsY] = random.pick([
    [true, false],
    [false, true],
    [true, true],
  ]);
  const imageOf = ({ x, y }) => ({ x: flipsX ? width - x : x, y: flipsY ? height - y : y });
  const boxes = Array.from({ length: random.integer(1, 5) }, () => ({
    x: random.pick([flipsX ? width / 2 : 16, random.integer(0, width)]),
    y: random.pick([flipsY ? height / 2 : 16, random.integer(0, height)]),
    reach: { x: random.integer(1, 6), y: random.integer(1, 6) },
    cost: random.pick([0.5, 2, 3, 3, 9, Infinity]),
  }));
  const costAt = (point) => {
    const holds = ({ x, y, reach }) =>
      [point, imageOf(point)].some((at) => Math.abs(at.x - x) < reach.x && Math.abs(at.y - y) < reach.y);
    return boxes.find(holds)?.cost ?? 1;
  };
  const makeGrid = () => Grid.fromCosts(width, height, (col, row) => costAt({ x: col + 0.5, y: row + 0.5 }));
  /** Two ends on opposite sides of a rectangle, so that the ways round it tie. */
  const ends = () => {
    const { x, y, reach } = random.pick(boxes);
    const isAcross = flipsX && flipsY ? random.next() < 0.5 : flipsY;
    const aside = random.pick([0, 0, 0.5]);
    return [-1, 1].map((side) => {
      const gap = random.integer(0, 8) / 2;
      return isAcross
        ? { x: x + side * (reach.x + gap), y: y + side * aside }
        : { x: x + side * aside, y: y + side * (reach.y + gap) };
    });
  };
  return { makeGrid, ends };
}

test('on symmetric maps with costs, where ways tie, a warm planner and a fresh one give the same path', () => {
  forSeeds(100, (random) => {
    const { makeGrid, ends } = symmetricMap(random);
    const options = { radius: random.pick([0, 0, 0.25, 0.5, 1]) };
    const warm = new Planner(makeGrid(), options);
    warmUp(warm, random, 60);
    for (let query = 0; query < 12; query++) {
      const [start, goal] = ends();
      const trip = [start, ...random.pick([[goal], [goal], [goal, { within: 2 }], [[goal, ends()[1]]]])];
      // Planners on one grid share what they learn, so the fresh one needs a grid of its own.
      assert.deepEqual(warm.findPath(...trip).path, new Planner(makeGrid(), options).findPath(...trip).path);
    }
  });
});

/** Patches of walls and of costs, in several sizes, over enough blocks for a new planner to flood before it searches. */
function wideMap(random) {
  const size = random.pick([1, 2, 5, 9]);
  const ground = random.pick(['..3', '.9', '12345', '...........9', '8889']);
  const patches = random.rows(100, 100, random.pick([0, 0.05, size > 1 ? 0.25 : 0.1]), ground);
  const tilt = random.pick([0, 0, 0.01]);
  const costAt = (col, row) => costsOf(patches)(Math.floor(col / size), Math.floor(row / size)) + tilt * col;
  return () => Grid.fromCosts(100, 72, costAt);
}

test('the flood that guides a first trip changes no path', () => {
  const wasGuided = [];
  forSeeds(120, (random) => {
    const makeGrid = wideMap(random);
    const options = random.pick([
      {},
      { rule: 'squeeze' },
      { radius: random.pick([0.25, 0.5, 1, random.length(1.5)]) },
      { margin: { distance: 2, cost: 3 } },
    ]);
    const end = (left) => ({ x: left + random.length(20), y: random.length(72) });
    const trip = [
      end(0),
      random.pick([end(80), [end(80), end(80)]]),
      { escape: 3, nearest: true, within: random.pick([0, 0, random.length(12)]) },
    ];
    const guided = new Planner(makeGrid(), options).findPath(...trip);
    // Under a budget in expansions, a search takes no guide.
    const plain = new Planner(makeGrid(), options).search(...trip).run({ expansions: 1e9 });
    assert.deepEqual(guided.path, plain.path);
    wasGuided.push(guided.stats.expansions !== plain.stats.expansions);
  });
  expect(wasGuided.filter(Boolean).length).toBeGreaterThan(wasGuided.length / 2);
});

test('among links, a planner that is asked often takes fewer steps to the same paths', () => {
  const sums = { warm: 0, plain: 0 };
  forAllSeeds(10, (random) => {
    const makeGrid = wideMap(random);
    // Links come in mirrored pairs and at round places, so that ways tie.
    const place = () => ({ x: random.integer(1, 199) / 2, y: random.integer(1, 143) / 2 });
    const links = Array.from({ length: random.pick([2, 6]) }, () => {
      const from = place();
      const near = { x: (from.x + 7) % 100 || 1, y: from.y };
      const [to, options] = [
        random.pick([near, place()]),
        { cost: random.pick([0, 2, undefined]), oneWay: random.next() < 0.03 },
      ];
      return [0, 1].map((flip) => [...[from, to].map(({ x, y }) => ({ x, y: flip ? 72 - y : y })), options]);
    }).flat();
    const options = { radius: random.pick([0, 0.5]) };
    const hasLane = random.next() < 0.3;
    const [warm, plain] = [makeGrid(), makeGrid()].map((grid) => {
      for (const link of links) grid.addLink(...link);
      if (hasLane) grid.addZone({ rect: { x: 30, y: 20, width: 40, height: 30 } }, { direction: { x: 1, y: 0 } });
      return new Planner(grid, options);
    });
    warmUp(warm, random, 500);
    for (let query = 0; query < 100; query++) {
      const trip = [
        random.pick([place(), random.pick(links)[0]]),
        random.pick([place(), place(), random.pick(links)[1]]),
      ];
      // Under a budget in expansions, a search takes no landmarks.
      const routes = [warm.findPath(...trip), plain.search(...trip).run({ expansions: 1e9 })];
      assert.deepEqual(routes[0].path, routes[1].path);
      sums.warm += routes[0].stats.expansions;
      sums.plain += routes[1].stats.expansions;
    }
  });
  expect(sums.warm).toBeLessThan(0.8 * sums.plain);
});

test.each([0, 1, 2, 3])(
  'where two doors on the way to a link tie, a warm planner takes the same as a fresh one, on map %d',
  (map) => {
    const middle = 6 + 16 * map;
    const makePlanner = () => {
      const isWall = (col, row) => col === 60 || ((col === 15 || col === 16) && ![-3, -2, 1, 2].includes(row - middle));
      const grid = Grid.fromCosts(128, 64, (col, row) =>
        isWall(col, row) ? Infinity : col > 90 && row % 16 < 8 ? 3 : 1,
      );
      grid.addLink({ x: 24, y: middle }, { x: 64, y: 30 }, { cost: 1 });
      return new Planner(grid);
    };
    const warm = makePlanner();
    warmUp(warm, seeded(map), 400);
    const trip = [
      { x: 8, y: middle },
      { x: 126, y: 60 },
    ];
    expect(warm.findPath(...trip).path).toEqual(makePlanner().findPath(...trip).path);
  },
);
