// A search measures a way as the agent will walk it, and nothing but the grid decides what it finds.
import assert from 'node:assert/strict';
import { costMatrix, Grid, Planner, savePlanner } from 'anyangle';
import { expect, test } from 'vitest';
import { rooms } from './support/maps.js';
import { forSeeds, seeded } from './support/random.js';
import { at, runTrace } from './support/routes.js';

const gridOf = (size, isFree) => Grid.fromCosts(size, size, (col, row) => (isFree(col, row) ? 1 : Infinity));
const isStair = (col, row) => col === row || col === row + 1;

test('a disc walks a staircase rather than take a dearer link', () => {
  const grid = gridOf(14, isStair);
  const [start, goal] = [at(0.5, 0.5), at(13.5, 13.5)];
  grid.addLink(start, goal, { cost: 25.07 });
  const planner = new Planner(grid, { radius: 0.5 });
  for (const options of [{}, { maxCost: 21.1 }])
    for (const route of [planner.findPath(start, goal, options), planner.field(goal, options).route(start)])
      expect(route).toMatchObject({ links: [], cost: expect.closeTo(20.89, 1) });
});

test('a long staircase wins over a way with one turn, which is shorter only for a square', () => {
  const grid = gridOf(60, (col, row) => isStair(col, row) || col === 0 || row === 59 || row - col > 50);
  const planner = new Planner(grid, { radius: 0.5 });
  const length = () => planner.findPath(at(0.5, 0.5), at(59.5, 59.5)).length;
  expect(length()).toBeLessThan(94.09);
  planner.prepare();
  expect(length()).toBeLessThan(94.09);
});

test('reading `prepared` amid thousands of edits that are undone changes no path', () => {
  const planners = [0, 1].map(() => new Planner(rooms(96, { room: 8 })));
  for (const [index, planner] of planners.entries()) {
    planner.prepare();
    for (let edit = 0; edit < 8400; edit++) {
      planner.grid.setBlocked(3, 3, edit % 2 === 0);
      if (index === 0 && edit === 4199) expect(planner.prepared).toBe(false);
    }
  }
  const random = seeded(1);
  for (let trip = 0; trip < 300; trip++) {
    const ends = [0, 1].map(() => at(random.integer(1, 95), random.integer(1, 95)));
    expect(planners[0].findPath(...ends).path).toEqual(planners[1].findPath(...ends).path);
  }
});

test('no query, question or getter changes a later path', () => {
  forSeeds(120, (random) => {
    const radius = random.pick([0, 0, 0.3, 0.5, 0.6, 1]);
    const ground = random.pick(['.', '.', '...3', `${'2'.repeat(300)}.`, `${'.'.repeat(300)}5`]);
    const rows = random.rows(random.integer(8, 50), random.integer(8, 50), radius > 0.5 ? 0.03 : 0.15, ground);
    const planners = [0, 1].map(() => new Planner(Grid.fromRows(rows), { radius }));
    const [asked, quiet] = planners;
    const point = () => random.point(rows);
    const options = () => random.pick([{}, { nearest: true, escape: 2 }, { within: random.length(4) }, { maxCost: 9 }]);
    const pastimes = [
      () => asked.findPath(point(), [point(), point()], options()),
      () => asked.search(point(), point()).run({ expansions: random.integer(0, 20) }),
      () => asked.field(point(), options()).route(point()),
      () => asked.field(point()).run({ expansions: 30 }),
      () => runTrace(asked.trace(point(), point(), { maxCost: 9 })),
      () => [asked.connected(point(), point()), asked.nearestPoint(point()), asked.costOf([point(), point()])],
      () => asked.connected(point(), point(), { without: { circle: { ...point(), radius: 2 } } }),
      () => [asked.prepared, asked.raycast(point(), point()), asked.slide(point(), point())],
      () => [savePlanner(asked), costMatrix(asked, [point(), point()])],
      () => new Planner(asked.grid, { radius }).prepare({ maxBytes: 50_000 }),
    ];
    const undoes = [];
    for (let step = 0; step < 25; step++) {
      const [col, row] = [random.integer(0, rows[0].length - 1), random.integer(0, rows.length - 1)];
      const [from, to, cost] = [point(), point(), random.pick([Infinity, Infinity, 1, 2, 4])];
      const setCost = ({ grid }, old = grid.getCost(col, row)) => (
        grid.setCost(col, row, cost),
        () => grid.setCost(col, row, old)
      );
      const addLink =
        ({ grid }, link = from.x !== to.x && grid.addLink(from, to, { cost: 2 })) =>
        () =>
          link && link.remove();
      const act = random.pick([setCost, setCost, addLink, 'undo', 'undo', step % 8 === 0 ? 'prepare' : 'undo']);
      if (act === 'prepare') for (const planner of planners) planner.prepare();
      else if (act === 'undo') for (const undo of undoes.pop() ?? []) undo();
      else undoes.push(planners.map((planner) => act(planner)));
      for (let count = 0; count < 2; count++) random.pick(pastimes)();
      if (step % 6 !== 0) continue;
      for (let trip = 0; trip < (step === 24 ? 10 : 1); trip++) {
        const query = [point(), point(), options()];
        assert.deepEqual(asked.findPath(...query).path, quiet.findPath(...query).path, `step ${step}`);
      }
    }
  });
});

test('walks that were planned for even ground are not taken for those with costs', () => {
  const grid = new Grid(100, 10);
  grid.setCost(50, 5, 50);
  grid.addLink(at(1.5, 5.5), at(48.5, 5.5), { cost: 0 });
  grid.addLink(at(52.5, 5.5), at(98.5, 5.5), { cost: 0 });
  const planner = new Planner(grid);
  planner.prepare();
  expect(planner.findPath(at(0.5, 5.5), at(99.5, 5.5)).cost).toBeCloseTo(6.16, 2);
});

test(`a maxCost of just a route's cost keeps that route, whatever else is asked`, () => {
  forSeeds(600, (random) => {
    const rows = random.rows(random.integer(4, 14), random.integer(4, 14), 0.15, random.pick(['.', '.', '..4']));
    const grid = Grid.fromRows(rows);
    if (random.next() < 0.3) grid.addLink(at(0.5, 0.5), at(3.5, 3.5), { cost: 1 });
    const planner = new Planner(grid, { radius: random.pick([0, 0, 0.3, 0.5, 0.6]) });
    const options = random.pick([{}, { within: 2 }, { within: 3, sight: grid }, { nearest: true }]);
    const [start, goal] = [random.point(rows), random.point(rows)];
    for (const ask of [
      (more) => planner.findPath(start, goal, more),
      (more) => planner.field(goal, more).route(start),
    ]) {
      const { status, cost } = ask(options);
      assert.equal(ask({ ...options, maxCost: cost + 1e-9 }).status, status);
    }
  });
});

test('a wide disc comes into range in the cusp between two corners', () => {
  const isWall = (col, row) => (col === 9 && row === 6) || (row === 11 && col >= 4 && col <= 8);
  const planner = new Planner(
    gridOf(19, (col, row) => !isWall(col, row)),
    { radius: Math.sqrt(17) / 2 },
  );
  const [start, goal, options] = [at(5, 7.5), at(13, 10.1147), { within: 5.32 }];
  for (const route of [planner.findPath(start, goal, options), planner.field(goal, options).route(start)])
    expect(route.cost).toBeLessThan(3.2);
});

test('a radius that is all but an exact fit either fits or does not, for every question alike', () => {
  const grid = Grid.fromRows(['...#...', '...#...', '.......', '.......', '...#...']);
  for (const more of [0, 3e-7, 5e-7, 7e-7, 9e-7, 2e-6]) {
    const planner = new Planner(grid, { radius: 1 + more });
    const ends = [at(1.5, 3), at(5.5, 3)];
    const answers = [planner.connected(...ends), planner.isClear(ends), planner.findPath(...ends).status === 'found'];
    expect(answers).toEqual(new Array(3).fill(more < 4e-7));
  }
});
