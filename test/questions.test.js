// Questions that need no search, and the options sight, via and maxCost.
import assert from 'node:assert/strict';
import { algorithms, costMatrix, Grid, Planner } from 'anyangle';
import { expect, test } from 'vitest';
import {
  between,
  clearance,
  costsOf,
  gap,
  isLegalPoint,
  isLegalSegment,
  isWall,
  pathCost,
  shortestFrom,
} from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { assertClose, at, legalPoint, plannerOn, RULES } from './support/routes.js';

function anyAgent(random) {
  const radius = random.pick([0, 0, 0.5, 1, 0.1 + random.length(1.5)]);
  const rule = radius > 0 ? 'touch' : random.pick(RULES);
  const side = () => random.integer(3, 10) + Math.ceil(4 * radius);
  const rows = random.rows(side(), side(), 0.3 / (1 + 2 * radius) ** 2, random.pick(['.', '...3']));
  const frame = random.frame();
  const { toWorld, toCells, cellSize } = framing(frame);
  const planner = new Planner(Grid.fromRows(rows, frame), { rule, radius: radius * cellSize });
  const point = () => toWorld(random.point(rows));
  return { radius, rule, rows, frame, planner, point, toWorld, toCells, cellSize };
}

test('raycast stops at the first wall and says which, and slide always ends where the agent fits', () => {
  forSeeds(3000, (random) => {
    const { radius, rule, rows, planner, point, toWorld, toCells, cellSize } = anyAgent(random);
    let from = point();
    for (let move = 0; move < 6; move++) {
      const to = random.pick([point(), toWorld(at(-3 + random.length(20), toCells(from).y))]);
      const context = `${rule} ${radius} ${rows.join('/')} ${JSON.stringify([from, to].map(toCells))}`;
      const hit = planner.raycast(from, to);
      assert.equal(hit === undefined, planner.isClear([from, to]), context);
      if (hit && planner.isClear([from])) {
        const { point: stop, normal, cell } = hit;
        const { x, y } = toCells(stop);
        const outside = (value, low) => Math.max(low - value, value - low - 1, 0);
        assert.ok(planner.isClear([from, stop]), context);
        assertClose(gap(from, stop) + gap(stop, to), gap(from, to), 1e-5 * cellSize, context);
        assert.ok(isWall(rows, cell.col, cell.row), context);
        assertClose(Math.hypot(outside(x, cell.col), outside(y, cell.row)), radius, 1.1e-3, context);
        assertClose(Math.hypot(normal.x, normal.y), 1, 1e-9, context);
        assert.ok(normal.x * (to.x - from.x) + normal.y * (to.y - from.y) < 1e-9, context);
      }
      const next = planner.slide(from, to);
      assert.equal(planner.isClear([next]), planner.nearestPoint(from) !== undefined, context);
      if (planner.isClear([from]))
        assert.ok(planner.connected(from, next) && gap(next, from) <= gap(from, to) + 1e-5 * cellSize, context);
      from = next;
    }
  });
});

test.each([0, 0.5])('at radius %d, a move into a wall goes on along it, and ends in the corner', (radius) => {
  const planner = plannerOn('.....#/.....#/######', { radius });
  expect(planner.raycast(at(1, 1), at(5, 5))).toMatchObject({
    point: { y: 2 - radius },
    normal: at(0, -1),
    cell: { row: 2 },
  });
  expect(planner.slide(at(1, 1), at(4, 4))).toEqual(at(expect.closeTo(4, 9), 2 - radius));
  expect(planner.slide(at(1, 1), at(40, 20))).toEqual(at(5 - radius, 2 - radius));
});

test('connected, nearestPoint, costOf and costMatrix agree with findPath', () => {
  forSeeds(600, (random) => {
    const { rule, radius, rows, planner, point, toCells, cellSize } = anyAgent(random);
    const [a, b] = [point(), point()];
    const route = planner.findPath(a, b);
    assert.equal(planner.connected(a, b), route.status === 'found');
    if (route.status === 'found') {
      assertClose(planner.costOf(route.path), route.cost, 1e-5 * route.cost);
      // Under 'centers', a field's Theta* can end differently from a search's.
      if (rule !== 'centers') assertClose(costMatrix(planner, [a, b])[0][1], route.cost, 0.1 * route.cost + 1e-9);
    }
    const straight = planner.isClear([a, b]) ? cellSize * pathCost(costsOf(rows), [a, b].map(toCells)) : Infinity;
    assertClose(planner.costOf([a, b]), straight, 1e-5 * cellSize);

    const near = planner.nearestPoint(b, { reachableFrom: a });
    const end = planner.findPath(a, b, { nearest: true }).path.at(-1);
    assert.equal(near === undefined, end === undefined);
    if (near && rule !== 'centers') assertClose(gap(near, b), gap(end, b), 1e-5 * cellSize);
    const any = planner.nearestPoint(b);
    assert.ok(!near || (planner.isClear([any]) && gap(any, b) <= gap(near, b) + 1e-9));
    if (any && gap(any, b) > 0) assert.equal(planner.nearestPoint(b, { within: 0.99 * gap(any, b) }), undefined);

    for (const without of [0, 1].map(() => ({ circle: { ...point(), radius: random.length(2) * cellSize } }))) {
      const copy = planner.grid.clone();
      copy.addZone(without);
      const { status } = new Planner(copy, { rule, radius: radius * cellSize }).findPath(a, b);
      assert.equal(planner.connected(a, b, { without }), status === 'found');
      planner.grid.setBlocked(0, 0, true);
    }
  });
});

test('asking without a shape leaves the index', () => {
  const planner = plannerOn('.....');
  planner.prepare();
  const without = { rect: { x: 2, y: 0, width: 1, height: 1 } };
  expect([planner.connected(at(0, 0), at(5, 1), { without }), planner.prepared]).toEqual([false, true]);
});

test('with sight, a path ends in range and in view, and no point of a raster is much cheaper', () => {
  forSeeds(500, (random) => {
    const rows = random.rows(random.integer(4, 10), random.integer(4, 10), 0.25);
    const seen = random.pick([rows, random.rows(rows[0].length, rows.length, 0.25)]);
    const [start, goal] = [legalPoint(random, rows, 'touch'), legalPoint(random, seen, 'touch')];
    if (!isLegalPoint(rows, 'touch', start) || clearance(seen, goal, goal, 1) === 0) return;
    const options = { within: 0.5 + random.length(5), sight: Grid.fromRows(seen) };
    const planner = new Planner(Grid.fromRows(rows));
    const shortest = shortestFrom(rows, 'touch', start);
    const centres = rows.flatMap((row, y) => [...row].map((_, x) => at(x + 0.5, y + 0.5)));
    const inView = centres.filter(
      (point) => gap(point, goal) < options.within && isLegalSegment(seen, 'touch', point, goal),
    );
    const least = Math.min(...inView.map(shortest));
    for (const { status, path, length } of [
      planner.findPath(start, goal, options),
      planner.field(goal, options).route(start),
    ]) {
      const context = `${rows.join('/')} ${seen.join('/')} ${JSON.stringify([start, goal, options.within, path])}`;
      assert.ok(length <= least + 1, context);
      if (status !== 'found') continue;
      assert.ok(planner.isClear(path) && gap(path.at(-1), goal) <= options.within, context);
      assert.ok(new Planner(options.sight).isClear([between(path.at(-1), goal, 1e-5), goal]), context);
    }
  });
});

test.each([
  ['a cliff', { x: 10, y: 4, width: 4, height: 12 }],
  ['a thin wall', { x: 13, y: 4, width: 1, height: 12 }],
])('a tower that stands against %s is not seen through it', (_, rect) => {
  const grid = new Grid(30, 20);
  grid.addZone({ rect });
  grid.addZone({ rect: { x: 14, y: 9, width: 2, height: 2 } });
  const { status, path } = new Planner(grid).findPath(at(2, 10), at(15, 10), { within: 8, sight: grid });
  expect(status).toBe('found');
  expect(path.at(-1).x).toBeGreaterThan(13);
});

test('a building that is aimed at in its middle is seen from every side, and never through a wall that touches it', () => {
  forSeeds(300, (random) => {
    const [width, height] = [random.integer(1, 6), random.integer(1, 6)];
    const grid = new Grid(20, 20);
    grid.addZone({ rect: { x: 8, y: 8, width, height } });
    const middle = at(8 + width / 2, 8 + height / 2);
    const planner = new Planner(grid);
    const eye = planner.nearestPoint(random.point(Array(20).fill('.'.repeat(20))));
    const isSeen = () => planner.findPath(eye, middle, { within: 30, sight: grid }).length === 0;
    assert.ok(isSeen(), `${width} × ${height} from ${JSON.stringify(eye)}`);
    grid.addZone({ rect: { x: 7, y: 0, width: 1, height: 20 } });
    assert.ok(eye.x > 7 || !isSeen(), `${width} × ${height} through the wall from ${JSON.stringify(eye)}`);
  });
});

test('an archer steps out from behind a rock, and a tower does not hide itself', () => {
  const planner = plannerOn('......./..#..../..#...#/.......', { radius: 0.4 });
  const [start, tower] = [at(1.5, 2), at(6.5, 2.5)];
  expect(planner.findPath(start, tower, { within: 6 }).length).toBe(0);
  const { path, length } = planner.findPath(start, tower, { within: 6, sight: planner.grid });
  expect([length > 1 && length < 1.3, path.at(-1).y > 3]).toEqual([true, true]);
  expect(() => planner.findPath(start, tower, { sight: planner.grid })).toThrow('needs within');
});

test('via visits its points in order, at the cost of the legs', () => {
  forSeeds(400, (random) => {
    const { planner, point } = anyAgent(random);
    const points = Array.from({ length: random.integer(2, 5) }, point);
    const via = points.slice(1, -1);
    const legs = points.slice(1).map((to, index) => planner.findPath(points[index], to));
    const route = planner.findPath(points[0], points.at(-1), { via });
    assert.equal(route.reason, legs.find(({ reason }) => reason)?.reason);
    assertClose(
      route.cost,
      legs.reduce((sum, { cost }) => sum + cost, 0),
      1e-9,
    );
    if (route.reason) return;
    assert.deepEqual(
      route.stops.map((index) => route.path[index]),
      via,
    );
    assert.ok(planner.isClear(route.path));
  });
});

test('maxCost refuses exactly the routes that cost more, for every algorithm, and in fields and their cells', () => {
  forSeeds(800, (random) => {
    const { rule, radius, planner: usual, point, cellSize } = anyAgent(random);
    const algorithm = random.pick(Object.values(algorithms))();
    const { supports } = algorithm;
    const fits = supports.costs && supports.radius && (supports.centers || rule !== 'centers');
    const planner = fits ? new Planner(usual.grid, { rule, radius: radius * cellSize, algorithm }) : usual;
    const [start, goal] = [point(), point()];
    const ways = [
      (options) => planner.findPath(start, goal, options),
      (options) => planner.field(goal, options).route(start),
    ];
    for (const ask of ways) {
      const { cost, path, reason } = ask({});
      assert.deepEqual(ask({ maxCost: cost }).path, path);
      const maxCost = Math.min(1e9, 0.999 * cost);
      const tighter = ask({ maxCost });
      // With costs, a field may know a second way, which is the route where only that is cheap enough.
      const isSecondWay = ask === ways[1] && tighter.algorithm === 'portal-graph' && tighter.cost <= maxCost;
      if (cost > 0 && !isSecondWay) assert.equal(tighter.reason, reason ?? 'too-far');
    }
    const maxCost = random.length(6) * cellSize;
    const { grid } = planner;
    const whole = planner.field(goal);
    const all = Array.from({ length: grid.width * grid.height }, (_, cell) => {
      const [col, row] = [cell % grid.width, Math.floor(cell / grid.width)];
      return { col, row, cost: whole.cost(grid.center(col, row)) };
    });
    // With costs, the list is read from the flow. flow.test.js checks that.
    if (whole.route(start).algorithm === 'portal-graph') return;
    const listed = [...planner.field(goal, { maxCost }).cells()];
    const expected = all.filter(({ cost }) => cost <= maxCost * (1 + 1e-12));
    assert.deepEqual(...[listed, expected].map((cells) => cells.map(({ col, row }) => [col, row])));
    for (const [index, { cost }] of listed.entries())
      assertClose(
        cost,
        expected[index].cost,
        1e-7 * cellSize + (radius > 0 ? 0.02 * cost + radius * grid.costAt(goal) : 0),
      );
  });
});

test('a search stops soon after maxCost', () => {
  const grid = Grid.fromCosts(300, 300, (col, row) => (col === 150 && row < 299 ? Infinity : 1));
  const planner = new Planner(grid, { algorithm: algorithms.theta() });
  const { reason, stats } = planner.findPath(at(148, 5), at(153, 5), { maxCost: 10 });
  expect([reason, stats.expansions < 400]).toEqual(['too-far', true]);
});

test('from far off the map, a free cell along its edge is nearer than one straight ahead', () => {
  const isFree = (col, row) => (col === 20 && row === 16) || (col === 0 && row === 64);
  const planner = new Planner(Grid.fromCosts(100, 100, (col, row) => (isFree(col, row) ? 1 : Infinity)));
  expect(planner.nearestPoint(at(-100, 16))).toEqual(at(0, 64));
});
