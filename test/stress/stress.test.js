// Long runs, odd maps and large ones, on the built package. These tests need a collector that they can call.
import { setTimeout as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { stateOf } from '../support/inside.js';
import { algorithms, Grid, Planner, thetaStar } from '../../dist/index.js';
import { seeded } from '../support/random.js';

const at = (x, y) => ({ x, y });

function megabytesInUse() {
  for (let pass = 0; pass < 3; pass++) globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return (heapUsed + arrayBuffers) / 1e6;
}

test('a million mixed queries and edits leave memory flat', () => {
  const random = seeded(1);
  const rows = random.rows(64, 48, 0.12);
  const grid = Grid.fromRows(rows);
  const planners = [
    {},
    { radius: 0.4 },
    { rule: 'squeeze' },
    { algorithm: thetaStar(), margin: { distance: 2, cost: 2 } },
    { radius: 0.8 },
    { margin: { distance: 2, cost: 2 } },
  ].map((options) => new Planner(grid, options));
  const field = planners[0].field(at(30, 20), { nearest: true });
  const readings = [];
  let [unclear, abandoned] = [0, undefined];
  for (let turn = 1; turn <= 1e6; turn++) {
    const chance = random.next();
    const planner = planners[chance > 0.98 ? random.integer(3, 5) : random.integer(0, 2)];
    const start = random.point(rows);
    const query = [
      start,
      at(start.x + random.integer(-12, 12), start.y + random.integer(-12, 12)),
      { nearest: true, escape: 1 },
    ];
    if (chance < 0.5) grid.setBlocked(random.integer(0, 63), random.integer(0, 47), random.next() < 0.12);
    else if (chance < 0.502) unclear += !planners[0].isClear(field.route(start).path);
    else if (chance < 0.53)
      (abandoned = random.next() < 0.5 && abandoned ? abandoned : planner.search(...query)).run({ expansions: 3 });
    else unclear += !planner.isClear(planner.findPath(...query).path);
    if (turn % 1e5 === 0) readings.push(megabytesInUse());
  }
  expect(unclear).toBe(0);
  // Caches fill and are dropped in turn, so the later readings are compared with the highest early one.
  expect(Math.min(...readings.slice(-3))).toBeLessThan(Math.max(...readings.slice(0, 3)) + 2);
}, 900_000);

test.each([0, 0.4])('steady edits do not make a planner of radius %s grow', (radius) => {
  const random = seeded(2);
  const rows = random.rows(96, 96, 0.05);
  const grid = Grid.fromRows(rows);
  const planner = new Planner(grid, { radius });
  const ask = () => planner.findPath(random.point(rows), random.point(rows));
  for (let query = 0; query < 1000; query++) ask();
  const before = megabytesInUse();
  let most = 0;
  for (let turn = 1; turn <= 4000; turn++) {
    grid.setBlocked(random.integer(0, 95), random.integer(0, 95), random.next() < 0.05);
    for (let query = 0; query < 4; query++) ask();
    if (turn % 200 === 0) most = Math.max(most, megabytesInUse());
  }
  expect(most - before).toBeLessThan(3);
});

test('ten thousand reframes leave memory flat', () => {
  const cost = (x, y) => (x % 7 === 3 && y % 5 > 1 ? Infinity : 1 + (y % 9 === 0));
  const grid = Grid.fromCosts(32, 32, cost);
  const planners = [grid, grid.view((_col, _row, own) => own)].map((each) => new Planner(each, { radius: 0.4 }));
  const field = planners[0].field(at(20, 20), { nearest: true });
  const zone = grid.addZone({ circle: { x: 0, y: 0, radius: 2 } });
  grid.addLink(at(1, 1), at(30, 30));
  const readings = [];
  for (let move = 1; move <= 10_000; move++) {
    const x = move % 64;
    grid.reframe(32, 32, (col, row) => cost(x + col, row), { origin: at(x, 0) });
    zone.move({ circle: { x: x + 16, y: 16, radius: 2 } });
    for (const planner of planners) planner.search(at(x + 2, 1), at(x + 30, 30)).run({ expansions: 5 });
    field.next(at(x + 2, 1));
    if (move % 1000 === 0) readings.push(megabytesInUse());
  }
  expect(readings.at(-1)).toBeLessThan(readings[1] + 1);
});

test('a planner that is no longer referenced is collected, while its grid lives on', async () => {
  const grid = new Grid(50, 50);
  const held = (() => {
    const planner = new Planner(grid, { radius: 1 });
    planner.findPath(at(5, 5), at(40, 40));
    return [planner, stateOf(planner)].map((part) => new WeakRef(part));
  })();
  await nextTurn(0);
  megabytesInUse();
  expect([...held.map((reference) => reference.deref()), grid.width]).toEqual([undefined, undefined, 50]);
});

test('a view that is dropped and a zone that is removed are collected, while their grid lives on', async () => {
  const grid = new Grid(50, 50);
  const held = (() => {
    const view = grid.view((_, __, cost) => cost);
    const zone = grid.addZone({ circle: { x: 20, y: 20, radius: 5 } });
    new Planner(view, { radius: 1 }).findPath(at(5, 5), at(40, 40));
    const parts = Object.values(stateOf(grid).zones);
    const [[overlay]] = parts.find((part) => part instanceof Map && [...part.values()][0]?.[0]?.footprint).values();
    zone.remove();
    return [view, zone, overlay].map((part) => new WeakRef(part));
  })();
  await nextTurn(0);
  megabytesInUse();
  expect([held.filter((reference) => reference.deref()), grid.getCost(20, 20)]).toEqual([[], 1]);
});

function spiral(side) {
  return Grid.fromCosts(side, side, (col, row) => {
    const ring = Math.min(col, row, side - 1 - col, side - 1 - row);
    const isDoor = col === ring && row === ring + 1;
    return (ring % 2 === 1) !== isDoor ? Infinity : 1;
  });
}

test.each(Object.keys(algorithms))('%s copes with odd maps', (name) => {
  const ask = (grid, start, goal, rule) => {
    const planner = new Planner(grid, { rule, algorithm: algorithms[name]() });
    const route = planner.findPath(start, goal);
    expect(planner.isClear(route.path)).toBe(true);
    return route.reason ?? route.length;
  };
  const board = Grid.fromCosts(201, 201, (col, row) => ((col + row) % 2 ? Infinity : 1));
  expect([
    ask(new Grid(1, 1), at(0, 0), at(1, 1)),
    ask(new Grid(16384, 1), at(0, 0), at(16384, 0)),
    ask(new Grid(1, 16384), at(1, 16384), at(1, 0)),
    ask(
      Grid.fromCosts(9, 9, () => Infinity),
      at(3, 3),
      at(5, 5),
    ),
    ask(board, at(0.5, 0.5), at(200.5, 200.5)),
    ask(board, at(0, 0), at(201, 201), 'squeeze'),
    ask(spiral(101), at(0.5, 0.5), at(50.5, 50.5)),
  ]).toEqual([
    expect.closeTo(Math.SQRT2),
    ...Array(2).fill(name === 'bfs' ? expect.closeTo(16384, -1) : 16384),
    'start-blocked',
    'unreachable',
    expect.closeTo(201 * Math.SQRT2),
    expect.toSatisfy((length) => length > 4800 && length < 5600),
  ]);
});

test.each([0, 0.3, 1e9, 1e-9])('odd maps prepare, and answer every option, with radius %d', (radius) => {
  for (const grid of [
    new Grid(1, 1),
    new Grid(300, 1),
    Grid.fromCosts(9, 9, () => Infinity),
    Grid.fromCosts(99, 99, (col, row) => ((col + row) % 2 ? Infinity : 1 + (col % 3))),
    spiral(101),
  ]) {
    const planner = new Planner(grid, { radius });
    planner.prepare();
    const fits = radius < 1 && !grid.isBlocked(0, 0);
    for (const options of [
      { nearest: true, escape: Infinity },
      { within: Infinity, escape: 5 },
    ]) {
      expect(planner.findPath(at(-1, -1), at(50, 50), options).status !== 'no-path').toBe(fits);
      expect(planner.field(at(50, 50), options).route(at(-1, -1)).status !== 'no-path').toBe(fits);
    }
  }
});

test('in a field of pillars, where the graph grows quadratically, the cache stays capped', () => {
  const random = seeded(2);
  const grid = Grid.fromCosts(1500, 1500, () => (random.next() < 0.002 ? Infinity : 1));
  const before = megabytesInUse();
  const planner = new Planner(grid);
  const field = planner.field(at(0, 0));
  expect(field.run()).toBe(true);
  expect(field.cost(at(1500, 1400))).toBeCloseTo(planner.findPath(at(1500, 1400), at(0, 0)).length, 6);
  expect(megabytesInUse() - before).toBeLessThan(100);
  planner.prepare();
  expect(field.cost(at(1500, 1400))).toBeCloseTo(planner.findPath(at(1500, 1400), at(0, 0)).length, 6);
});

test.each([{}, { radius: 1.2 }, { algorithm: thetaStar() }])(
  'a map at the size limit is planned on to its far corner',
  (options) => {
    const grid = new Grid(16384, 8192);
    for (let row = 8100; row < 8188; row++) grid.setBlocked(16370, row, true);
    const planner = new Planner(grid, options);
    const route = planner.findPath(options.algorithm ? at(16300, 8150) : at(2, 2), at(16375, 8180));
    expect([route.turns > 0, planner.isClear(route.path)]).toEqual([true, true]);
  },
);

test.each([
  { cellSize: 1e-100 },
  { cellSize: 1e100, rotation: 2 },
  { cellSize: 0.01, origin: at(8e5, 9.9e6), rotation: -0.7 },
])('the frame %j changes only the units', (frame) => {
  const rows = seeded(4).rows(60, 60, 0.1);
  for (const radius of [0, 0.5]) {
    const [plain, framed] = [{}, frame].map((each) => {
      const grid = Grid.fromRows(rows, each);
      const planner = new Planner(grid, { radius: radius * grid.cellSize });
      const { path, length } = planner.findPath(grid.center(1, 1), grid.center(58, 50), {
        escape: 3 * grid.cellSize,
        nearest: true,
      });
      expect(planner.isClear(path)).toBe(true);
      return length / grid.cellSize;
    });
    expect(framed).toBeCloseTo(plain, 4);
  }
});
