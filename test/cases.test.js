// Small inputs with known answers. Most restate a fault that users have reported against other planners.
import { algorithms, Grid, Planner, thetaStar } from 'anyangle';
import { expect, test } from 'vitest';
import { between } from './support/oracle.js';
import { forSeeds } from './support/random.js';
import { at, plannerOn } from './support/routes.js';

test.each(Object.keys(algorithms))('a search by %s does not dirty the grid', (name) => {
  const planner = plannerOn('.../.../...', { algorithm: algorithms[name]() });
  const first = planner.findPath(at(0.5, 0.5), at(2.5, 2.5));
  expect(first.length).toBeCloseTo(2.8284, 4);
  expect(planner.findPath(at(0.5, 0.5), at(2.5, 2.5))).toEqual(first);
});

test('a sight test cuts no wall', () => {
  const query = [at(0.5, 1.5), at(2.5, 0.5)];
  expect(plannerOn('.#./...').findPath(...query)).toMatchObject({
    path: [query[0], at(2, 1), query[1]],
    length: expect.closeTo(2.2882, 4),
  });
  expect(plannerOn('.#./...', { rule: 'centers' }).findPath(...query).length).toBe(3);
});

test.each([
  ['touch', 5.1306],
  ['squeeze', 3.7025],
  ['centers', 6.2361],
])('between diagonal walls, %s gives %d', (rule, length) => {
  expect(plannerOn('..../.#../..#./...#', { rule }).findPath(at(1.5, 3.5), at(3.5, 0.5)).length).toBeCloseTo(length, 4);
});

test('the seam between two walls is not followed', () => {
  expect(plannerOn('..#../..#../.....').findPath(at(0, 1), at(4, 1)).length).toBeCloseTo(4.6503, 4);
});

test(`the map's edge does not lead past a wall, and finding that out takes no search`, () => {
  expect(plannerOn('.#./.#.').findPath(at(0.5, 0), at(2.5, 0))).toEqual({
    status: 'no-path',
    reason: 'unreachable',
    path: [],
    length: Infinity,
    cost: Infinity,
    turns: 0,
    links: [],
    algorithm: 'visibility-graph',
    stats: { expansions: 0, sightChecks: 0 },
  });
});

test('a click off the map has an answer', () => {
  const planner = new Planner(new Grid(14, 5));
  expect(planner.findPath(at(0.5, 0.5), at(6, 6)).reason).toBe('goal-outside');
  expect(planner.findPath(at(0.5, 0.5), at(6, 6), { nearest: true })).toMatchObject({
    status: 'partial',
    path: [at(0.5, 0.5), at(6, 5)],
  });
  expect(planner.findPath(at(0.5, 0.5), at(1e300, -1e300), { nearest: true }).path.at(-1)).toEqual(at(14, 0));
});

test('nearest means the nearest reachable point, not the nearest free one', () => {
  const route = plannerOn('..../.##./.#.#/.##.').findPath(at(0.5, 0.5), at(3.5, 3.5), { nearest: true });
  expect([route.status, route.path.at(-1), route.length]).toEqual(['partial', at(3.5, 2), expect.closeTo(3.6675, 4)]);
});

test.each([undefined, thetaStar()])('an agent stops at range from a walled-in goal', (algorithm) => {
  const route = plannerOn('...../...../.###./.#.#./.###.', { algorithm }).findPath(at(0.5, 0.5), at(2.5, 3.5), {
    within: 2,
  });
  expect([route.status, route.length]).toEqual(['found', expect.closeTo(1.6056, 4)]);
});

test.each([undefined, thetaStar()])('cost is charged by distance, not by step', (algorithm) => {
  // In the second map a far corner differs, so that costs are integrated.
  for (const corner of [3, 9]) {
    const planner = new Planner(
      Grid.fromCosts(14, 14, (col, row) => (col + row === 26 ? corner : 3)),
      { algorithm },
    );
    forSeeds(100, (random) => {
      const route = planner.findPath(
        at(12 * random.next(), 12 * random.next()),
        at(12 * random.next(), 12 * random.next()),
      );
      expect([route.path.length, route.cost]).toEqual([2, expect.closeTo(3 * route.length, 9)]);
    });
  }
});

test('costs below 1 do not break the heuristic', () => {
  const { cost, algorithm } = new Planner(Grid.fromCosts(8, 3, (_, row) => (row === 2 ? 0.2 : 1))).findPath(
    at(0.5, 0.5),
    at(7.5, 0.5),
  );
  expect(algorithm).toBe('portal-graph');
  expect(cost).toBeGreaterThan(4.3393);
  expect(cost).toBeLessThanOrEqual(4.6);
});

test.each([false, true])('no answer is stale after an edit (prepared: %s)', (prepared) => {
  const planner = plannerOn('.../.../...');
  if (prepared) planner.prepare();
  const lengths = [false, true, false].map((blocked) => {
    planner.grid.setBlocked(1, 1, blocked);
    return planner.findPath(at(0.5, 1.5), at(2.5, 1.5)).length;
  });
  expect(lengths).toEqual([2, expect.closeTo(2.4142, 4), 2]);
  expect(planner.prepared).toBe(false);
});

test.each([undefined, thetaStar()])('an exact fit is not refused, round a bend too', (algorithm) => {
  const grid = Grid.fromCosts(30, 30, (col, row) => (row < 7 || col >= 23 ? 1 : Infinity), { cellSize: 0.02 });
  const planner = new Planner(grid, { radius: 0.07, algorithm });
  expect(planner.findPath(at(0.07, 0.07), at(0.53, 0.07)).status).toBe('found');
  expect(planner.findPath(at(0.07, 0.07), at(0.53, 0.53)).status).toBe('found');
  expect(new Planner(grid, { radius: 0.0701 }).findPath(at(0.07, 0.07), at(0.53, 0.07)).reason).toBe('start-blocked');
});

test('an escape does not tunnel through a wall', () => {
  expect(
    plannerOn('.#.../.#.../.#...', { radius: 0.6 }).findPath(at(0.9, 1.5), at(3.5, 1.5), { escape: 3 }).reason,
  ).toBe('start-blocked');
});

test('an escape from beside a corner goes straight away from it', () => {
  const { path } = plannerOn('...../.#.../...../...../.....', { radius: 0.5 }).findPath(at(2.3, 2.3), at(4, 4), {
    escape: 0.1,
  });
  expect(path[0].x).toBeCloseTo(2 + 0.5 * Math.SQRT1_2, 9);
});

test.each([undefined, thetaStar()])('an agent is not stranded on its own path', (algorithm) => {
  const planner = plannerOn('..#./.#../..../...#', { radius: 0.6, algorithm });
  const { path, status } = planner.findPath(at(3.35, 1.55), at(2, 2.75));
  const points = path
    .slice(1)
    .flatMap((point, index) => Array.from({ length: 101 }, (_, step) => between(path[index], point, step / 100)));
  expect(points.map((point) => planner.findPath(point, at(2, 2.75)).status)).toEqual(points.map(() => status));
});
