// Query options and edits, against the oracle.
import assert from 'node:assert/strict';
import { algorithms, Grid, Planner, visibilityGraph } from 'anyangle';
import { test } from 'vitest';
import {
  clearance,
  gap,
  isLegalPath,
  isLegalPoint,
  isWall,
  pathCost,
  shortestFrom,
  turningPoints,
} from './support/oracle.js';
import { forSeeds } from './support/random.js';
import {
  assertClose,
  assertKeepsClear,
  assertSound,
  at,
  legalPoint,
  plannerOn,
  RULES,
  tieFor,
} from './support/routes.js';

const FOR_AGENTS = ['visibility-graph', 'theta', 'lazy-theta', 'astar', 'astar-smoothed', 'dijkstra'];

/** A fine raster of points, which stands in for all the points at which a path may end. */
const raster = (rows, rule) => (rule === 'centers' ? turningPoints(rows, rule) : quarters(rows));
const quarters = (rows) =>
  Array.from({ length: (4 * rows.length + 1) * (4 * rows[0].length + 1) }, (_, index) =>
    at((index % (4 * rows[0].length + 1)) / 4, Math.floor(index / (4 * rows[0].length + 1)) / 4),
  );

test.each(RULES)('under %s, nearest, within and several goals are not beaten by any point of a raster', (rule) => {
  forSeeds(200, (random) => {
    const rows = random.rows(random.integer(2, 7), random.integer(2, 7), random.pick([0.2, 0.35, 0.5]));
    const grid = Grid.fromRows(rows);
    const start = legalPoint(random, rows, rule);
    if (!isLegalPoint(rows, rule, start)) return;
    const shortest = shortestFrom(rows, rule, start);
    const reachable = raster(rows, rule)
      .map((point) => ({ point, length: shortest(point) }))
      .filter(({ length }) => length < Infinity);
    for (let query = 0; query < 4; query++) {
      const goals = Array.from({ length: random.integer(1, 3) }, () =>
        random.next() < 0.2 ? at(12 * random.next() - 3, -random.next()) : random.point(rows),
      );
      const within = random.pick([0, random.length(3)]);
      const away = (point) => Math.min(...goals.map((goal) => gap(goal, point)));
      const best = Math.min(
        ...goals
          .filter(
            (goal) => rule !== 'centers' || !reachable.some(({ point }) => within > 0 && gap(goal, point) <= within),
          )
          .map(shortest),
        ...reachable.filter(({ point }) => away(point) <= within).map(({ length }) => length),
      );
      const statuses = new Set();
      for (const name of ['visibility-graph', random.pick(FOR_AGENTS.slice(1))]) {
        const planner = new Planner(grid, { rule, algorithm: algorithms[name]() });
        const routes = [
          planner.findPath(start, goals, { nearest: true, within }),
          planner.field(goals, { nearest: true, within }).route(start),
        ];
        for (const route of routes) {
          const end = route.path.at(-1);
          const context = `${name} on ${rows.join('/')} ${JSON.stringify({ start, goals, within, path: route.path })}`;
          assertSound(planner, rows, rule, route, start);
          statuses.add(route.status);
          assertClose(gap(end, goals[route.goalIndex]), away(end), 1e-6, context);
          if (route.status === 'found') assert.ok(away(end) <= within, context);
          else assert.ok(best === Infinity && reachable.every(({ point }) => away(point) >= away(end) - 2e-3), context);
          const isCentre = end.x % 1 === 0.5 && end.y % 1 === 0.5;
          if (rule === 'centers') assert.ok(isCentre || away(end) === 0, context);
          if (name !== 'visibility-graph') continue;
          assertClose(route.length, shortest(end), 1e-6, context);
          if (route.status === 'found') assert.ok(route.length <= best + 1e-7, `${best}: ${context}`);
        }
      }
      assert.equal(statuses.size, 1);
    }
  });
});

test.each(RULES)('under %s, escape begins within a quarter of a cell of the nearest legal point', (rule) => {
  forSeeds(300, (random) => {
    const rows = random.rows(random.integer(2, 7), random.integer(2, 7), 0.6);
    const [start, escape] = [at(9 * random.next() - 1, 9 * random.next() - 1), 3 * random.next()];
    const least = Math.min(
      ...[start, ...raster(rows, rule)]
        .filter((point) => isLegalPoint(rows, rule, point))
        .map((point) => gap(point, start)),
    );
    const route = new Planner(Grid.fromRows(rows), { rule }).findPath(start, random.point(rows), {
      escape,
      nearest: true,
    });
    if (route.status === 'no-path') assert.ok(least > escape - 2e-3);
    else
      assert.ok(
        isLegalPath(rows, rule, route.path) && gap(route.path[0], start) <= Math.min(escape, least + 0.25 + 2e-3),
      );
  });
});

test('a margin multiplies each cost by a factor that falls with the distance from the walls, and follows edits', () => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(6, 40), random.integer(6, 16), 0.04, '....3');
    const [radius, margin] = [
      random.pick([0, 0.3, 0.8]),
      { distance: 0.5 + 4 * random.next(), cost: 1 + 5 * random.next() },
    ];
    const grid = Grid.fromRows(rows.map((row) => row.replace('#', '.')));
    const planner = new Planner(grid, { radius, margin });
    const [start, goal] = [legalPoint(random, rows, 'touch'), legalPoint(random, rows, 'touch')];
    planner.findPath(start, goal);
    rows.forEach((letters, row) => letters.includes('#') && grid.setBlocked(letters.indexOf('#'), row, true));
    const costOf = (col, row) => {
      const room = clearance(rows, at(col + 0.5, row + 0.5), at(col + 0.5, row + 0.5), 6) - radius;
      return grid.getCost(col, row) * (1 + (margin.cost - 1) * Math.min(1, Math.max(0, 1 - room / margin.distance)));
    };
    const route = planner.findPath(start, goal);
    if (route.status === 'found') assertClose(route.cost, pathCost(costOf, route.path), 1e-5);
  });
});

function editAtRandom(random, grid, rows) {
  const [left, top, side, wall] = [
    random.integer(0, grid.width - 1),
    random.integer(0, grid.height - 1),
    random.integer(1, 3),
    random.next() < 0.2,
  ];
  for (let row = top; row < Math.min(grid.height, top + side); row++) {
    for (let col = left; col < Math.min(grid.width, left + side); col++) {
      grid.setBlocked(col, row, wall);
      rows[row] = rows[row].slice(0, col) + (wall ? '#' : '.') + rows[row].slice(col + 1);
    }
  }
}

test('over edits, queries and half-finished searches, every answer is that of a fresh planner', () => {
  forSeeds(40, (random) => {
    const radius = random.pick([0, 0, 0.4, 0.8, 1.3]);
    const options = { radius, rule: radius > 0 ? 'touch' : random.pick(['touch', 'squeeze']) };
    const rows = random.rows(random.integer(10, 70), random.integer(10, 70), radius > 0.5 ? 0.03 : 0.3);
    const grid = Grid.fromRows(rows);
    const [planner, indexed] = [new Planner(grid, options), new Planner(grid, options)];
    const pending = [];
    const fieldGoal = random.point(rows);
    const field = planner.field(fieldGoal, { nearest: true });
    for (let turn = 0; turn < 120; turn++) {
      editAtRandom(random, grid, rows);
      if (random.next() < 0.02) indexed.prepare();
      const fresh = new Planner(Grid.fromRows(rows), options);
      const query = [random.point(rows), random.point(rows), { nearest: random.next() < 0.5, escape: 2 }];
      const route = planner.findPath(...query);
      const slack = tieFor(radius);
      assert.deepEqual(route, fresh.findPath(...query));
      assertClose(indexed.findPath(...query).length, route.length, slack);
      if (turn % 8 === 0)
        assertClose(field.cost(query[0]), fresh.findPath(query[0], fieldGoal, { nearest: true }).cost, slack);

      if (pending.length < 4) pending.push({ query, search: (turn % 2 ? planner : indexed).search(...query) });
      const job = pending.shift();
      const toTheEnd = random.next() < 0.3;
      const answer = job.search.run(toTheEnd ? undefined : { expansions: random.integer(1, 20) });
      if (!answer) pending.push(job);
      if (!answer) continue;
      const expected = fresh.findPath(...job.query);
      assert.equal(answer.status, expected.status);
      if (radius > 0) assertKeepsClear(rows, answer.path, radius);
      else assert.ok(isLegalPath(rows, options.rule, answer.path));
      if (toTheEnd) assertClose(answer.length, expected.length, slack);
    }
  });
});

test.each(Object.keys(algorithms))('%s survives edits in the middle of its searches', (name) => {
  forSeeds(60, (random) => {
    const rows = random.rows(random.integer(8, 36), random.integer(8, 36), 0.25);
    const grid = Grid.fromRows(rows);
    const planner = new Planner(grid, { algorithm: algorithms[name]() });
    const [start, goal] = [legalPoint(random, rows, 'touch'), legalPoint(random, rows, 'touch')];
    const search = planner.search(start, goal);
    let route;
    while (!(route = search.run({ expansions: 12 }))) editAtRandom(random, grid, rows);
    assert.equal(
      route.reason,
      new Planner(Grid.fromRows(rows), { algorithm: visibilityGraph() }).findPath(start, goal).reason,
    );
    if (route.status === 'found') assertSound(planner, rows, 'touch', route, start, goal);
    assert.deepEqual(
      planner.findPath(start, goal),
      new Planner(Grid.fromRows(rows), { algorithm: algorithms[name]() }).findPath(start, goal),
    );
  });
});

test.each(RULES)('under %s, cellsAlong lists free cells, each next to the one before', (rule) => {
  forSeeds(500, (random) => {
    const rows = random.rows(random.integer(2, 12), random.integer(2, 12));
    const grid = Grid.fromRows(rows);
    const { path } = new Planner(grid, { rule }).findPath(
      legalPoint(random, rows, rule),
      legalPoint(random, rows, rule),
    );
    const cells = grid.cellsAlong(path);
    assert.equal(cells.length === 0, path.length === 0);
    for (const [index, { col, row }] of cells.entries()) {
      const last = cells[index - 1] ?? { col: col - 1, row };
      assert.ok(
        !isWall(rows, col, row) && Math.max(Math.abs(col - last.col), Math.abs(row - last.row)) === 1,
        `${rows.join('/')} ${JSON.stringify([path, cells])}`,
      );
      if (index > 0 && rule !== 'squeeze') assert.ok(!isWall(rows, col, last.row) && !isWall(rows, last.col, row));
    }
  });
});

test('endpoints a rounding error off a grid line give paths that are clear and strand nobody', () => {
  const check = (planner, start, goal, options) => {
    const { path } = planner.findPath(start, goal, options);
    assert.ok(path.length === 0 || planner.isClear(path), JSON.stringify(path));
    for (const point of path) assert.notEqual(planner.findPath(point, goal, options).status, 'no-path');
  };
  check(plannerOn('.../.../...', { rule: 'centers' }), at(2.5, 3 - 1e-8), at(1.5, 3), { within: 0.3 });
  check(plannerOn('...#.../#....../.#.###.', { rule: 'squeeze' }), at(6.5, 1 + 4.5e-9), at(0.36, 1.5), { within: 0.5 });
  forSeeds(1000, (random) => {
    const rows = random.rows(random.integer(2, 8), random.integer(2, 8), undefined, random.pick(['.', '...3']));
    const off = () => random.pick([0, 0, 1, -1]) * random.pick([3e-9, 4.5e-9, 7e-9, 1e-8, 1e-7, 1e-6, 3e-6]);
    const [start, goal] = [random.point(rows), random.point(rows)].map(({ x, y }) => at(x + off(), y + off()));
    const agent = random.pick([...RULES.map((rule) => ({ rule })), { radius: 0.25 }, { radius: 0.5 }]);
    const options = { within: random.pick([0, 0.5, 1.5]), nearest: random.next() < 0.3, escape: random.pick([0, 1]) };
    check(new Planner(Grid.fromRows(rows), agent), start, goal, options);
  });
});
