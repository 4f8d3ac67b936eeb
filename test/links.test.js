// Links, against a brute-force search over the oracle's distances between all their ends.
import assert from 'node:assert/strict';
import { algorithms, costMatrix, Grid, loadPlanner, Planner, resample, savePlanner, smooth } from 'anyangle';
import { Crowd } from 'anyangle/crowd';
import { toNavPath, toSvg } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { windingCase } from './support/disc-cases.js';
import { discLengths } from './support/disc-oracle.js';
import { cheapestFrom, gap, isLegalPoint, pathLength, shortestFrom } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { assertClose, at, legalPoint, plannerOn, runTrace, tieFor } from './support/routes.js';

function anyLinks(random, rows, rule) {
  return Array.from({ length: random.integer(1, 6) }, (_, index) => {
    const [from, to] = [
      legalPoint(random, rows, rule),
      random.pick([legalPoint(random, rows, rule), random.point(rows)]),
    ];
    const cost = random.pick([0, gap(from, to), random.length(6)]);
    return { from, to, cost, oneWay: random.pick([false, true]), id: `é${index}` };
  }).filter(({ from, to }) => gap(from, to) > 0.01);
}

/** `walksFrom(a)(b)` is the cost on foot. Returns the function that gives the cost from `start` to any point. */
function cheapestByLinks(walksFrom, links, start) {
  const hops = links.flatMap((link) => (link.oneWay ? [link] : [link, { ...link, from: link.to, to: link.from }]));
  const places = [start, ...hops.map(({ to }) => to)].map((point, index) => ({
    walk: walksFrom(point),
    cost: index ? Infinity : 0,
  }));
  const costTo = (point) => Math.min(...places.map(({ walk, cost }) => cost + walk(point)));
  for (let round = 0; round < hops.length; round++)
    for (const [index, hop] of hops.entries()) places[index + 1].cost = costTo(hop.from) + hop.cost;
  return costTo;
}

/** The route's own figures must follow from its path and its links. */
function assertConsistent(planner, links, route, toWorld = (point) => point) {
  const { path } = route;
  let length = pathLength(path);
  for (const { index, id } of route.links) {
    const { from, to, oneWay } = links.find((link) => link.id === id);
    const ends = JSON.stringify(path.slice(index, index + 2));
    const ways = [[from, to], ...(oneWay ? [] : [[to, from]])];
    assert.ok(ways.some((way) => JSON.stringify(way.map(toWorld)) === ends));
    length -= gap(path[index], path[index + 1]);
  }
  assertClose(route.length, length, 1e-6);
  assert.ok(planner.isClear(path));
  assertClose(planner.costOf(path), route.cost, 1e-5 * (1 + route.cost));
}

test.each(['touch', 'squeeze'])('under %s, every way of asking gives the exact cost', (rule) => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(3, 12), random.integer(3, 12), random.pick([0.1, 0.3, 0.45]));
    const frame = random.frame();
    const { toWorld, cellSize } = framing(frame);
    const grid = Grid.fromRows(rows, frame);
    const links = anyLinks(random, rows, rule);
    for (const { from, to, cost, ...rest } of links)
      grid.addLink(toWorld(from), toWorld(to), { ...rest, cost: cost * cellSize });
    const [planner, prepared] = [new Planner(grid, { rule }), new Planner(grid, { rule })];
    prepared.prepare();
    const loaded = loadPlanner(savePlanner(prepared));
    for (let trip = 0; trip < 3; trip++) {
      const start = random.pick([legalPoint(random, rows, rule), links.at(0)?.from ?? at(0, 0)]);
      const goals = Array.from({ length: random.pick([1, 1, 3]) }, () => legalPoint(random, rows, rule));
      const walksFrom = (point) => (isLegalPoint(rows, rule, point) ? shortestFrom(rows, rule, point) : () => Infinity);
      const least = Math.min(...goals.map(cheapestByLinks(walksFrom, links, start)));
      const query = [toWorld(start), goals.map(toWorld)];
      const search = planner.search(...query);
      while (!search.run({ expansions: 2 }));
      const routes = [planner, prepared, loaded].map((each) => each.findPath(...query));
      assert.deepEqual(routes[0].path, new Planner(grid.clone(), { rule }).findPath(...query).path);
      assert.equal(
        query[1].some((goal) => planner.connected(query[0], goal)),
        least < Infinity,
      );
      if (least === Infinity) assert.equal(routes[0].stats.expansions, 0);
      for (const route of [
        ...routes,
        search.run(),
        planner.field(query[1]).route(query[0]),
        runTrace(planner.trace(...query)).route,
      ]) {
        assertClose(route.cost / cellSize, least, 1e-6, `${rows.join('/')} ${JSON.stringify([links, start, goals])}`);
        if (least < Infinity) assertConsistent(planner, links, route, toWorld);
      }
    }
  });
});

test('with costs, routes keep their bounds, and every algorithm takes links', () => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(4, 9), random.integer(4, 9), 0.3, '..39');
    const grid = Grid.fromRows(rows);
    const links = anyLinks(random, rows, 'touch').slice(0, 3);
    for (const { from, to, ...rest } of links) grid.addLink(from, to, rest);
    const walksFrom = (from) => cheapestFrom(rows, 'touch', from);
    const [start, goal] = [legalPoint(random, rows, 'touch'), legalPoint(random, rows, 'touch')];
    const least = cheapestByLinks(walksFrom, links, start)(goal);
    const planner = new Planner(grid);
    const route = planner.findPath(start, goal);
    assert.equal(route.status === 'found', least < Infinity);
    assert.ok(route.cost <= 1.03 * least + 1e-3, `${route.cost} for ${least}`);
    if (least < Infinity) assertConsistent(planner, links, route);

    const even = grid.view((_, __, cost) => (cost < Infinity ? 1 : cost));
    const other = new Planner(even, { algorithm: random.pick(Object.values(algorithms))() });
    const exact = new Planner(even);
    assert.equal(other.findPath(start, goal).status, exact.findPath(start, goal).status);
    // Anya is exact too, and chooses its links leg by leg.
    assertClose(
      new Planner(even, { algorithm: algorithms.anya() }).findPath(start, goal).cost,
      exact.findPath(start, goal).cost,
      1e-7,
    );
    const options = { within: random.pick([0, random.length(3)]), nearest: true, escape: 2 };
    const radius = random.pick([0, 0.3, 0.5, 0.6]);
    const [best, rough] = [undefined, algorithms.theta()].map((algorithm) =>
      new Planner(even, { radius, algorithm }).findPath(start, goal, options),
    );
    assert.ok(best.status === rough.status && best.cost <= (radius > 0.5 ? 1.014 : 1) * rough.cost + tieFor(radius));
  });
});

test(`on winding ways, a disc's route is within its bound however it is asked for, and each link that is added keeps it so`, () => {
  forSeeds(24, (random, seed) => {
    const { radius, rows, ends } = windingCase(random);
    const grid = Grid.fromRows(rows);
    const [measure, known] = [discLengths(rows, radius), new Map()];
    const lengthBetween = (...pair) => {
      const key = JSON.stringify(pair);
      return known.get(key) ?? known.set(key, measure(...pair)).get(key);
    };
    const [start, goal] = [ends[0], ends.at(-1)];
    const links = [];
    for (let count = 0; count < 4; count++) {
      const least = cheapestByLinks((from) => (to) => lengthBetween(from, to), links, start)(goal);
      const planner = new Planner(grid, { radius });
      if (seed % 2) planner.prepare();
      for (const route of [planner.findPath(start, goal), planner.field(goal).route(start)]) {
        const context = `${route.cost} for ${least}, radius ${radius}, ${rows.join('/')} ${JSON.stringify([ends, links])}`;
        assert.ok(route.cost >= least - 1e-4 && route.cost <= 1.02 * least + radius, context);
        if (least < Infinity) assertConsistent(planner, links, route);
      }
      // A link that costs about as much as the walk is taken or left by the search's own measure.
      const [from, to] = count === 0 ? [start, goal] : [random.pick(ends), random.pick(ends)];
      const cost = lengthBetween(from, to) * random.pick([0.9, 0.95, 1, 1.05, 1.1, 1.2]);
      if (!(cost > 0 && cost < Infinity)) continue;
      grid.addLink(from, to, { cost, id: `${count}` });
      links.push({ from, to, cost, id: `${count}` });
    }
  });
});

test('nearest, within, escape, via and maxCost reach across links', () => {
  const planner = plannerOn('...#...#...');
  planner.grid.addLink(at(2.5, 0.5), at(4.5, 0.5), { cost: 1, oneWay: true });
  const [start, goal] = [at(0.5, 0.5), at(10.5, 0.5)];
  expect(planner.findPath(start, goal, { nearest: true })).toMatchObject({ status: 'partial', cost: 5.5, length: 4.5 });
  expect(planner.findPath(start, goal, { nearest: 3 }).reason).toBe('unreachable');
  expect(planner.findPath(start, goal, { within: 4 })).toMatchObject({ cost: 5, links: [{ index: 1 }] });
  expect(planner.findPath(at(-1, 0.5), at(5, 0.5), { escape: 2 }).cost).toBe(4);
  expect(planner.findPath(start, at(6, 0.5), { via: [at(5, 0)] })).toMatchObject({ stops: [3], links: [{ index: 1 }] });
  expect([3.5, 3.4].map((maxCost) => planner.findPath(start, at(5, 0.5), { maxCost }).reason)).toEqual([
    undefined,
    'too-far',
  ]);
  expect(planner.nearestPoint(goal, { reachableFrom: start })).toEqual(at(7, 0.5));
  expect(costMatrix(planner, [start, at(5, 0.5)])).toEqual([
    [0, 3.5],
    [Infinity, 0],
  ]);
  const near = [...planner.field(at(4.5, 0.5), { maxCost: 2 }).cells()];
  expect(near.map(({ col, cost }) => `${col}:${cost}`)).toEqual(['1:2', '2:1', '4:0', '5:1', '6:2']);
});

test(`a view has its parent's links and its own, and a search under way follows a link's removal`, () => {
  const grid = Grid.fromRows(['....#...', '.#..#...', '....#...']);
  const view = grid.view((_, __, cost) => cost);
  const [start, goal] = [at(0.5, 1.5), at(7, 1)];
  const [outer, inner] = [new Planner(grid), new Planner(view)];
  const reasons = () => [outer, inner].map((planner) => planner.findPath(start, goal).reason);
  const own = view.addLink(at(3, 1), at(6, 1));
  expect(reasons()).toEqual(['unreachable', undefined]);
  own.remove();
  const shared = grid.addLink(at(3, 1.5), at(6, 1));
  expect(reasons()).toEqual([undefined, undefined]);
  const { path } = inner.findPath(start, goal);
  const search = inner.search(start, goal);
  expect(search.run({ expansions: 1 })).toBeUndefined();
  shared.remove();
  expect([search.run().reason, inner.isClear(path), ...reasons()]).toEqual([
    'unreachable',
    false,
    'unreachable',
    'unreachable',
  ]);
});

test.each([
  [[at(0, 0), at(4, 1)], /end "to", \(4, 1\), is off the map/],
  [[at(0, NaN), at(1, 1)], /from\.y/],
  [[at(1, 1), at(1, 1)], /ends are the same/],
  [[at(0, 0), at(3, 1), { cost: -1 }], /link's cost/],
  [[at(0, 0), at(3, 1), { id: 7 }], /link's id/],
  [[at(0, 0), at(3, 1), { oneway: true }], /no option "oneway"/],
])('the link %j is refused, and nothing changes', (link, message) => {
  const planner = plannerOn('.#.');
  expect(() => planner.grid.addLink(...link)).toThrow(message);
  expect(planner.connected(at(0, 0), at(3, 1))).toBe(false);
});

test('cells, resampled points and poses jump at a link, and lie nowhere along it', () => {
  const planner = plannerOn('..#..#..');
  planner.grid.addLink(at(1.5, 0.5), at(6.5, 0.5));
  const route = planner.findPath(at(0.5, 0.5), at(7.5, 0.5));
  expect(planner.grid.cellsAlong(route.path).map(({ col }) => col)).toEqual([0, 1, 6, 7]);
  const xs = [0.5, 1, 1.5, 6.5, 7, 7.5];
  expect(resample(route.path, 0.5, route.links).map(({ x }) => x)).toEqual(xs);
  expect(toNavPath(route, { frameId: 'map', spacing: 0.5 }).poses.map(({ pose }) => pose.position.x)).toEqual(xs);
  expect(() => resample(route.path, 0.5, route)).toThrow(/links must be an array/);
});

test('a picture dashes links, and draws a body on foot alone', () => {
  const planner = plannerOn('..#..', { radius: 0.4 });
  planner.grid.addLink(at(1.5, 0.5), at(3.5, 0.5));
  const svg = toSvg(planner.grid, planner.findPath(at(0.5, 0.5), at(4.5, 0.5)), { radius: 0.4 });
  expect(svg.match(/<path d="M1.5,0.5 [^"]* 3.5,0.5"/g)).toHaveLength(2);
  expect(svg.match(/<polyline/g)).toHaveLength(4);
});

test(`a walk between a link's ends is not taken for the link`, () => {
  const grid = new Grid(10, 3);
  const [start, goal] = [at(2.5, 1.5), at(8.5, 1.5)];
  grid.addLink(start, goal, { cost: 100 });
  const planner = new Planner(grid, { radius: 0.3 });
  const bent = planner.findPath(at(0.5, 0.5), at(9.5, 0.5), { via: [start, goal] });
  expect(bent.stops.map((index) => bent.path[index])).toEqual([start, goal]);
  const walks = [planner.findPath(start, goal), planner.field(goal).route(start)];
  walks.push(smooth(planner, walks[0], { turnRadius: 1 }));
  const paths = JSON.parse(JSON.stringify(walks.map(({ path }) => path)));
  const crowd = new Crowd();
  const unit = crowd.add(planner, start, { speed: 1 });
  unit.moveTo(goal);
  for (const path of paths) expect([grid.cellsAlong(path).length, planner.costOf(path)]).toEqual([7, 6]);
  crowd.update(0);

  grid.addZone({ rect: { x: 4, y: 0, width: 1, height: 3 } });
  for (const path of [...paths, bent.path]) expect(planner.isClear(path)).toBe(false);
  expect(planner.isClear(planner.findPath(start, goal).path)).toBe(true);
  for (let frame = 0; frame < 70; frame++) {
    crowd.update(0.1);
    expect(planner.isClear([unit.position]) || unit.state === 'link').toBe(true);
    expect(unit.state).not.toBe('arrived');
  }
});

test('resample takes a route, and jumps at its links', () => {
  const planner = plannerOn('..#..');
  planner.grid.addLink(at(1.5, 0.5), at(3.5, 0.5));
  const route = planner.findPath(at(0.5, 0.5), at(4.5, 0.5));
  expect(resample(route, 0.5).map(({ x }) => x)).toEqual([0.5, 1, 1.5, 3.5, 4, 4.5]);
});

test('free links keep within a maxCost of nothing', () => {
  const planner = plannerOn('.2#.#.');
  const [a, b, c] = [0, 3, 5].map((col) => planner.grid.center(col, 0));
  planner.grid.addLink(a, b, { cost: 0 });
  planner.grid.addLink(b, c, { cost: 0 });
  for (const route of [planner.findPath(a, c, { maxCost: 0 }), planner.field(c, { maxCost: 0 }).route(a)])
    expect(route).toMatchObject({ status: 'found', cost: 0 });
});

test(`a resampled walk whose points fall on a link's ends costs what the walk does`, () => {
  const planner = plannerOn('.........');
  planner.grid.addLink(at(2.5, 0.5), at(4.5, 0.5), { cost: 100 });
  expect(planner.costOf(resample(planner.findPath(at(0.5, 0.5), at(8.5, 0.5)), 2))).toBe(8);
});
