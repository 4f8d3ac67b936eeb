import assert from 'node:assert/strict';
import { algorithms, Grid, Planner, smooth } from 'anyangle';
import { expect, test } from 'vitest';
import { clearance, gap, isLegalPath, pathLength } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { assertClose, assertKeepsClear, at, plannerOn } from './support/routes.js';

/** The angle at each inner point, and the radius of the circle through it and its neighbours. */
function turnsOf(path) {
  return path.slice(1, -1).map((point, index) => {
    const [a, b] = [path[index], path[index + 2]];
    const [ux, uy, vx, vy] = [point.x - a.x, point.y - a.y, b.x - point.x, b.y - point.y];
    const angle = Math.abs(Math.atan2(ux * vy - uy * vx, ux * vx + uy * vy));
    return { angle, radius: gap(a, b) / (2 * Math.sin(angle)) };
  });
}

test('a smoothed path is clear, has no kink, and turns no tighter than tightestTurn', () => {
  forSeeds(250, (random) => {
    const frame = random.frame();
    const { toWorld, toCells, cellSize } = framing(frame);
    const rows = random.rows(
      random.integer(6, 24),
      random.integer(6, 24),
      random.pick([0.03, 0.1, 0.2]),
      random.pick(['.', '...3', '..9']),
    );
    const radius = random.pick([0, 0.25, 0.5, 0.1 + random.next()]);
    const margin = random.pick([undefined, { distance: cellSize, cost: 3 }]);
    const algorithm = random.pick([undefined, undefined, algorithms.theta(), algorithms.astar()]);
    const planner = new Planner(Grid.fromRows(rows, frame), { radius: radius * cellSize, margin, algorithm });
    const route = planner.findPath(toWorld(random.point(rows)), toWorld(random.point(rows)), {
      nearest: true,
      escape: Infinity,
    });
    const turnRadius = cellSize * (random.length(3) || 0.1);
    const { path, tightestTurn, length, cost } = smooth(planner, route, { turnRadius });
    assert.deepEqual([path[0], path.at(-1)], [route.path[0], route.path.at(-1)]);
    assert.ok(planner.isClear(path));
    if (radius > 0) assertKeepsClear(rows, path.map(toCells), radius);
    else if (!frame.origin) assert.ok(isLegalPath(rows, 'touch', path.map(toCells)));
    if (path.length < 2) return;
    assertClose(length, pathLength(path), 1e-9);
    assertClose(cost, planner.costOf(path), 1e-9);
    assert.ok(cost <= 1.05 * route.cost + 1e-9, `${cost / route.cost} times as dear`);
    const spareOf = (points) =>
      Math.min(...points.slice(1).map((point, leg) => clearance(rows, toCells(points[leg]), toCells(point), 12))) -
      radius;
    assert.ok(spareOf(path) >= spareOf(route.path) / 2 - 1e-6, `${spareOf(path)} of ${spareOf(route.path)}`);
    assert.ok(tightestTurn <= turnRadius || tightestTurn === Infinity);
    // Only an agent that touches walls on both sides can be left with a turn on the spot.
    if (tightestTurn === 0) return assert.ok(radius === 0 || radius === 0.5 || algorithm, 'a kink');
    for (const turn of turnsOf(path)) {
      assert.ok(turn.angle < 0.101, `a kink of ${turn.angle}`);
      assert.ok(turn.radius >= 0.999 * tightestTurn || turn.angle < 1e-5, `${turn.radius} is below ${tightestTurn}`);
    }
  });
});

test('in the open a corner becomes an arc of the radius, and only a narrow turn is tighter', () => {
  const grid = Grid.fromCosts(40, 40, (col, row) => (col < 20 && row >= 20 ? Infinity : 1));
  const planner = new Planner(grid, { radius: 0.5 });
  const route = planner.findPath(at(2, 18), at(22, 38));
  const { path, tightestTurn, length } = smooth(planner, route, { turnRadius: 3 });
  expect(tightestTurn).toBe(3);
  assertClose(Math.min(...turnsOf(path).map(({ radius }) => radius)), 3, 1e-6);
  expect(length).toBeLessThan(1.02 * route.length);

  const narrow = plannerOn('......../#######./#######./#######./#######.', { radius: 0.4 });
  const tight = smooth(narrow, narrow.findPath(at(0.5, 0.5), at(7.5, 4.5)), { turnRadius: 3 }).tightestTurn;
  expect(tight).toBeGreaterThanOrEqual(0.4);
  expect(tight).toBeLessThan(1.1);
});

test('it drives through its stops, and keeps its links', () => {
  const grid = Grid.fromCosts(41, 20, (col) => (col === 20 ? Infinity : 1));
  grid.addLink(at(18, 18), at(23, 2), { id: 'lift', cost: 1 });
  const planner = new Planner(grid, { radius: 0.4 });
  const via = [at(12, 4), at(35, 6)];
  const route = smooth(planner, planner.findPath(at(2, 3), at(36, 17), { via }), { turnRadius: 2 });
  const [{ index, id }] = route.links;
  expect([route.stops.map((stop) => route.path[stop]), route.tightestTurn]).toEqual([via, 2]);
  expect([route.path[index], route.path[index + 1], id]).toEqual([at(18, 18), at(23, 2), 'lift']);
});

test('a straight route or none is left as it is, and a blocked one is refused', () => {
  const planner = plannerOn('...#.');
  const [route, none] = [at(2, 0.5), at(4.5, 0.5)].map((goal) => planner.findPath(at(0, 0.5), goal));
  for (const each of [route, none])
    expect(smooth(planner, each, { turnRadius: 1 })).toEqual({ ...each, tightestTurn: Infinity });
  expect(() => smooth(planner, route, { turnRadius: 0 })).toThrow(/turnRadius/);
  expect(() => smooth(planner, route.path, { turnRadius: 1 })).toThrow(/whole result/);
  planner.grid.setBlocked(1, 0, true);
  expect(() => smooth(planner, route, { turnRadius: 1 })).toThrow(/not clear/);
});

test('a start that only rounding keeps out of range has a path of one point, and any leg may be of no length', () => {
  const planner = new Planner(new Grid(40, 40, { cellSize: 0.05 }), { radius: 0.2 });
  const route = planner.findPath(at(0.3, 1), at(0.4, 1), { within: 0.1 });
  expect(smooth(planner, route, { turnRadius: 1 }).path).toEqual([at(expect.closeTo(0.3, 14), 1)]);
  expect(gap(route.path[0], at(0.4, 1))).toBeLessThanOrEqual(0.1);
  for (const via of [[], [at(1, 1 + 1e-15), at(1, 1)]]) {
    const tiny = planner.findPath(at(0.3, 1), at(0.1 + 0.2, 1), { via });
    const { path, stops } = smooth(planner, tiny, { turnRadius: 0.1 });
    expect([path[0], path.at(-1), stops.length]).toEqual([at(0.3, 1), at(0.1 + 0.2, 1), via.length]);
  }
});

test('it turns tighter instead of cutting across dear ground', () => {
  const grid = new Grid(30, 30);
  grid.addZone({ rect: { x: 0, y: 0, width: 28, height: 28 } }, { cost: 1000 });
  const planner = new Planner(grid);
  const { cost, tightestTurn } = smooth(planner, planner.findPath(at(1, 29), at(29, 1)), { turnRadius: 10 });
  expect(cost).toBeLessThan(55);
  expect(tightestTurn).toBeGreaterThan(1);
  expect(tightestTurn).toBeLessThan(10);
});

test('a route that lacks a part gets an error that names it', () => {
  const planner = plannerOn('...');
  const route = planner.findPath(at(0, 0), at(3, 1));
  const using = (parts) => () => smooth(planner, { ...route, ...parts }, { turnRadius: 1 });
  expect(using({ links: undefined })).toThrow(/route.links must be an array/);
  expect(using({ links: [{ index: 1 }] })).toThrow(/link's index/);
  expect(using({ stops: [2] })).toThrow(/stop's index/);
});
