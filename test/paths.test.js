// Every algorithm, with every option and rule that it accepts, against the oracle.
import assert from 'node:assert/strict';
import { algorithms, Grid, Planner, visibilityGraph } from 'anyangle';
import { test } from 'vitest';
import { between, costsOf, isLegalPath, isLegalPoint, isPinch, pathCost, shortestFrom } from './support/oracle.js';
import { forAllSeeds, forSeeds, framing } from './support/random.js';
import { assertClose, assertSound, legalPoint, RULES, runTrace } from './support/routes.js';

const order = { heuristicWeight: [1, 1, 0, 0.5, 2], tieBreak: ['smaller-g', 'larger-g'] };
const neighbors = [8, 4, 16];
const aStarOptions = { ...order, neighbors, heuristic: ['euclidean', undefined] };
const OPTIONS = {
  theta: { ...order, neighbors, reexpand: [false, true], parents: ['parent', 'grandparent', 'key-vertices'] },
  'lazy-theta': { ...order, neighbors },
  'ap-theta': order,
  'strict-theta': order,
  'recursive-strict-theta': order,
  astar: aStarOptions,
  'astar-smoothed': aStarOptions,
  dijkstra: { neighbors },
  bfs: { neighbors },
};
const STRICT = ['strict-theta', 'recursive-strict-theta'];
const CORNERS_ONLY = [...STRICT, 'ap-theta', 'field-d', 'accelerated-astar', 'anya', 'portal-graph'];
const EXACT = ['visibility-graph', 'anya'];
const WITH_COSTS = ['theta', 'lazy-theta', 'astar', 'astar-smoothed', 'dijkstra', 'field-d', 'portal-graph'];
const WITH_FIELD = [...WITH_COSTS, ...STRICT, 'visibility-graph', 'ap-theta'];

const anyOptions = (random, name) =>
  Object.fromEntries(Object.entries(OPTIONS[name] ?? {}).map(([key, values]) => [key, random.pick(values)]));
const namesFor = (rule, names = Object.keys(algorithms)) =>
  names.filter((name) => rule !== 'centers' || !CORNERS_ONLY.includes(name));

test.each(RULES)(
  'under %s, all paths are legal, all planners agree on reachability, and the exact ones equal brute force',
  (rule) => {
    forSeeds(1000, (random) => {
      const rows = random.rows(random.integer(1, 9), random.integer(1, 9));
      const grid = Grid.fromRows(rows);
      const start = legalPoint(random, rows, rule);
      const shortest = shortestFrom(rows, rule, start);
      const planners = namesFor(rule).map(
        (name) => new Planner(grid, { rule, algorithm: algorithms[name](anyOptions(random, name)) }),
      );
      if (rule !== 'centers') planners.push(new Planner(grid, { rule }));
      if (rule !== 'centers') planners.at(-1).prepare();
      for (const goal of [random.point(rows), legalPoint(random, rows, rule), legalPoint(random, rows, rule)]) {
        const best = shortest(goal);
        const reason = !isLegalPoint(rows, rule, start)
          ? 'start-blocked'
          : !isLegalPoint(rows, rule, goal)
            ? 'goal-blocked'
            : 'unreachable';
        for (const planner of planners) {
          const route = planner.findPath(start, goal);
          const context = `${route.algorithm} on ${rows.join('/')} ${JSON.stringify([start, goal, route.path])}`;
          assert.equal(route.reason, best === Infinity ? reason : undefined, context);
          if (best === Infinity) continue;
          assertSound(planner, rows, rule, route, start, goal);
          if (EXACT.includes(route.algorithm)) assertClose(route.length, best, 1e-8, context);
          else assert.ok(route.length >= best - 1e-8, context);
        }
      }
    });
  },
);

test.each(RULES)('under %s, findPath, search and trace give one answer, and a field a legal one', (rule) => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(4, 40), random.integer(4, 40), random.pick([0.02, 0.1, 0.2, 0.3]));
    const grid = Grid.fromRows(rows);
    const [start, goal] = [legalPoint(random, rows, rule), legalPoint(random, rows, rule)];
    const lengths = {};
    for (const name of namesFor(rule)) {
      const planner = new Planner(grid, { rule, algorithm: algorithms[name](anyOptions(random, name)) });
      const route = planner.findPath(start, goal);
      lengths[name] = new Planner(grid, { rule, algorithm: algorithms[name]() }).findPath(start, goal).length;
      const search = planner.search(start, goal);
      while (!search.run({ expansions: 7 }));
      assert.deepEqual(search.run(), route);
      const traced = runTrace(planner.trace(start, goal)).route;
      assert.deepEqual(traced.path, route.path, name);
      assert.equal(route.length === Infinity, lengths['visibility-graph'] === Infinity, name);
      if (route.status === 'found') assertSound(planner, rows, rule, route, start, goal);
      if (route.status === 'found') assert.deepEqual(traced.stats, route.stats, name);
      if (!WITH_FIELD.includes(name)) continue;

      const fromField = planner.field(goal).route(start);
      assert.equal(fromField.reason, route.reason, name);
      if (route.status === 'found') assertSound(planner, rows, rule, fromField, start, goal);
      if (name === 'visibility-graph') assertClose(fromField.length, route.length, 1e-8);
      const grown = planner.field(goal);
      assert.ok(grown.run());
      assert.deepEqual(grown.route(start).path, fromField.path, `${name} depends on how far its field has grown`);
    }
    assertClose(lengths.jps, lengths.astar, 1e-8, 'jps');
    assertClose(lengths.dijkstra, lengths.astar, 1e-8, 'dijkstra');
    assertClose(lengths.anya ?? lengths['visibility-graph'], lengths['visibility-graph'], 1e-8, 'anya');
    assert.ok(lengths.theta <= lengths.astar + 1e-8 && lengths['astar-smoothed'] <= lengths.astar + 1e-8);
  });
});

test.each(RULES)('under %s, costs are exact integrals, and neither Theta* nor smoothing is dearer than A*', (rule) => {
  forSeeds(300, (random) => {
    const ground = random.pick(['.........3', '.29', '22222225', '.'.repeat(60) + '4']);
    const rows = random.rows(random.integer(2, 24), random.integer(2, 24), random.pick([0, 0.1, 0.25]), ground);
    const grid = Grid.fromRows(rows);
    const [start, goal] = [legalPoint(random, rows, rule), legalPoint(random, rows, rule)];
    const costWith = (algorithm) => new Planner(grid, { rule, algorithm }).findPath(start, goal).cost;
    const onGrid = costWith(algorithms.astar());
    const costs = [costWith(algorithms.theta()), costWith(algorithms['astar-smoothed']())];
    // Here the default planner is Theta*.
    if (rule === 'centers') costs.push(costWith(undefined));
    for (const cost of costs) assert.ok(cost <= onGrid + 1e-7, `${cost} is dearer than ${onGrid}`);
    assertClose(costWith(algorithms.dijkstra()), onGrid, 1e-7);
    for (const name of namesFor(rule, WITH_COSTS)) {
      const planner = new Planner(grid, { rule, algorithm: algorithms[name](anyOptions(random, name)) });
      const routes = [planner.findPath(start, goal), planner.field(goal).route(start)];
      assert.deepEqual(runTrace(planner.trace(start, goal)).route.path, routes[0].path, name);
      for (const route of routes) {
        assert.equal(route.status === 'found', onGrid < Infinity, name);
        if (route.status !== 'found') continue;
        assertSound(planner, rows, rule, route, start, goal);
        assertClose(route.cost, pathCost(costsOf(rows), route.path), 1e-6, `${name} ${JSON.stringify(route.path)}`);
      }
    }
  });
});

test.each(RULES)('under %s, a frame changes only the units, and no point of a path strands the agent', (rule) => {
  forSeeds(500, (random) => {
    const rows = random.rows(random.integer(2, 14), random.integer(2, 14));
    const frame = random.pick([
      random.frame(),
      { cellSize: 0.05, origin: { x: 5e5, y: 5e6 }, rotation: 1 },
      { cellSize: 1e-30 },
    ]);
    const { toWorld, cellSize } = framing(frame);
    const [start, goal] = [legalPoint(random, rows, rule), legalPoint(random, rows, rule)];
    const plain = new Planner(Grid.fromRows(rows), { rule, algorithm: visibilityGraph() }).findPath(start, goal);
    const planner = new Planner(Grid.fromRows(rows, frame), { rule, algorithm: visibilityGraph() });
    const { path, length, reason } = planner.findPath(toWorld(start), toWorld(goal));
    assert.equal(reason, plain.reason);
    assertClose(length / cellSize, plain.length, 1e-6);
    assert.ok(planner.isClear(path));
    for (let index = 1; index < path.length; index++) {
      const point = between(path[index - 1], path[index], random.pick([0, 0.5, random.next()]));
      assert.equal(planner.findPath(point, toWorld(goal)).status, 'found');
      assert.ok(planner.isClear([point, ...path.slice(index)]));
    }
  });
});

test.each(RULES)('under %s, isClear agrees with the oracle', (rule) => {
  forSeeds(3000, (random) => {
    const rows = random.rows(random.integer(1, 7), random.integer(1, 7));
    const path = Array.from({ length: random.integer(1, 3) }, () => legalPoint(random, rows, rule));
    if (path.length === 3 && isPinch(rows, path[1].x, path[1].y)) return;
    assert.equal(
      new Planner(Grid.fromRows(rows), { rule }).isClear(path),
      isLegalPath(rows, rule, path),
      `${rows.join('/')} ${JSON.stringify(path)}`,
    );
  });
});

test.each(['touch', 'squeeze'])('under %s, the Strict variants are nearer to the shortest than Theta*', (rule) => {
  const excessAmong = (blockSide) => {
    const excess = [0, 0, 0];
    forAllSeeds(100, (random) => {
      const blocks = random.rows(48 / blockSide, 48 / blockSide, 0.25);
      const rows = blocks.flatMap((row) => Array(blockSide).fill(row.replace(/./g, (cell) => cell.repeat(blockSide))));
      const ends = [legalPoint(random, rows, rule), legalPoint(random, rows, rule)];
      const [shortest, ...lengths] = ['anya', 'theta', ...STRICT].map(
        (name) => new Planner(Grid.fromRows(rows), { rule, algorithm: algorithms[name]() }).findPath(...ends).length,
      );
      for (const [index, length] of lengths.entries()) excess[index] += length - shortest || 0;
    });
    return excess;
  };
  const [theta, ...strict] = excessAmong(6);
  assert.ok(Math.max(...strict) < theta / 2);
  const [, plain, recursive] = excessAmong(1);
  assert.ok(recursive < plain);
});
