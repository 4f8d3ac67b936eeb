// Searches and fields in slices, while the world moves. Everything is counted in expansions and frames.
import assert from 'node:assert/strict';
import { algorithms, Grid, PathQueue, Planner, thetaStar } from 'anyangle';
import { expect, test } from 'vitest';
import { rooms } from './support/maps.js';
import { gap, pathLength } from './support/oracle.js';
import { forSeeds, seeded } from './support/random.js';
import { assertClose, at } from './support/routes.js';

/** Calls `slice` until it returns something, and `edit` before each call but the first. */
function countFrames(slice, edit = () => {}, most = 20_000) {
  for (let frames = 1; frames <= most; frames++) {
    const result = slice();
    if (result) return { frames, result };
    edit(frames);
  }
  return { frames: Infinity };
}

/** One-cell walls, of which each takes a step in every tenth frame. They keep away from some points. */
function movingWalls(grid, count, avoided) {
  const random = seeded(5);
  const isFree = (col, row) => !grid.isBlocked(col, row) && avoided.every((point) => gap(point, at(col, row)) > 3);
  const walls = [];
  while (walls.length < count) {
    const [col, row] = [random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)];
    if (isFree(col, row) && walls.push([col, row])) grid.setBlocked(col, row, true);
  }
  return (frame) => {
    for (let index = frame % 10; index < count; index += 10) {
      const [col, row] = walls[index];
      const next = [col + random.integer(-1, 1), row + random.integer(-1, 1)];
      if (!isFree(...next)) continue;
      grid.setBlocked(col, row, false);
      grid.setBlocked(...(walls[index] = next), true);
    }
  };
}

test.each([
  ['a point', {}],
  ['a disc', { radius: 0.4 }],
  ['Theta*', { algorithm: thetaStar() }],
])('among 3,000 moving walls, the search of %s ends within five times its quiet frames', (_, options) => {
  const [start, goal] = [at(5.5, 5.5), at(500.5, 500.5)];
  const grid = rooms(512);
  grid.setCost(100, 400, 3);
  const step = movingWalls(grid, 3000, [start, goal]);
  const planner = new Planner(grid, options);
  const budget = { expansions: Math.ceil(planner.findPath(start, goal).stats.expansions / 100) };
  const [quiet, moving] = [undefined, step].map((edit) => {
    const search = planner.search(start, goal);
    return countFrames(() => search.run(budget), edit, 1000);
  });
  expect(quiet.frames).toBeGreaterThan(90);
  expect(moving.frames).toBeLessThanOrEqual(5 * quiet.frames);
  expect(planner.isClear(moving.result.path)).toBe(true);
  expect(moving.result.cost).toBeLessThan(1.15 * planner.findPath(start, goal).cost);
});

test('under edits in every frame, every kind of query ends with a route that is legal and rightly measured', () => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(15, 40), random.integer(15, 40), 0.06, random.pick(['.', '.....3']));
    const grid = Grid.fromRows(rows);
    const cell = () => [random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)];
    const point = () => random.pick([random.point(rows), grid.center(...cell())]);
    const addLink = (id) => grid.addLink(point(), point(), { cost: random.length(9), id: String(id) });
    const links = random.next() < 0.3 ? [0, 1, 2].map(addLink) : [];
    const agent = random.pick([{}, { rule: 'squeeze' }, { rule: 'centers' }, { radius: 0.4 }, { radius: 0.6 }]);
    const algorithm = random.pick([undefined, undefined, algorithms.theta(), algorithms.astar()]);
    const planner = new Planner(grid, { ...agent, algorithm });
    const within = random.pick([0, 0, random.length(4)]);
    const via = random.pick([undefined, undefined, [point(), point()]]);
    const sight = within > 0 && random.next() < 0.3 ? grid : undefined;
    const options = { within, via, sight, nearest: random.next() < 0.5, escape: random.pick([0, 2, Infinity]) };
    const [start, goals] = [point(), Array.from({ length: random.pick([1, 1, 2, 6]) }, point)];
    const search =
      random.next() < 0.3 ? planner.field(goals, options).search(start) : planner.search(start, goals, options);
    const [built, costsMove] = [[], random.next() < 0.3];
    const edit = (frame) => {
      built.push(cell());
      grid.setBlocked(...built.at(-1), true);
      if (built.length > 30) grid.setBlocked(...built.shift(), false);
      if (costsMove) grid.setCost(...cell(), random.pick([1, 1, 9]));
      if (links.length === 0 || frame % 40 > 0) return;
      links.shift().remove();
      links.push(addLink(frame));
    };
    const { result: route } = countFrames(() => search.run({ expansions: 8 }), edit, 4000);
    assert.ok(route, 'starved');
    if (!via && links.length === 0 && goals.length < 5 && !sight)
      assert.equal(route.status, planner.findPath(start, goals, options).status);
    if (route.status === 'no-path') return;
    const { path } = route;
    assert.ok(planner.isClear(path));
    if (!options.escape) assert.deepEqual(path[0], start);
    if (route.status === 'found') assert.ok(gap(path.at(-1), goals[route.goalIndex]) <= within);
    assert.deepEqual(
      route.stops?.map((index) => path[index]),
      via,
    );
    const jumps = route.links.reduce((sum, { index }) => sum + gap(path[index], path[index + 1]), 0);
    assertClose(route.length, pathLength(path) - jumps, 1e-9);
    assertClose(route.cost, planner.costOf(path), 1e-5);
  });
});

test.each([1, 3])(
  'with a swinging door, a field on ground of cost %i ends within three times its quiet frames',
  (cost) => {
    const grid = rooms(256, { room: 16 });
    for (let col = 40; col < 200; col++)
      for (let row = 100; row < 110; row++) if (!grid.isBlocked(col, row)) grid.setCost(col, row, cost);
    const planner = new Planner(grid);
    const [start, goal] = [at(250, 250), at(5, 5)];
    const { path } = planner.findPath(start, goal);
    const door = grid.cellsAlong(path).filter(({ col, row }) => col % 16 === 0 || row % 16 === 0)[8];
    const swing = (frame) => frame % 5 === 0 && grid.setBlocked(door.col, door.row, frame % 10 === 5);
    const budget = { expansions: 20 };
    const [quiet, swinging] = [undefined, swing].map((edit) => {
      const field = planner.field(goal);
      return { field, ...countFrames(() => field.run(budget), edit) };
    });
    expect(quiet.frames).toBeGreaterThan(30);
    expect(swinging.frames).toBeLessThanOrEqual(3 * quiet.frames);

    const search = swinging.field.search(start);
    const { frames, result } = countFrames(() => search.run(budget), swing);
    expect(frames).toBeLessThanOrEqual(3 * quiet.frames);
    expect(planner.isClear(result.path)).toBe(true);
    expect(swinging.field.cost(start)).toBe(planner.field(goal).cost(start));
  },
);

test('an edit that is undone, or is far from a route, does not make a field start again', () => {
  const grid = rooms(256);
  const planner = new Planner(grid, { radius: 0.4 });
  const field = planner.field(at(5, 5));
  field.run();
  const [{ expansions }, far] = [field.stats, field.route(at(250, 250))];
  grid.addZone({ rect: { x: 100, y: 100, width: 9, height: 9 } }).remove();
  grid.setCost(7, 7, 4);
  grid.setCost(7, 7, 1);
  expect(field.run({ expansions: 1 })).toBe(true);
  expect(field.route(at(250, 250)).path).toEqual(far.path);
  grid.setBlocked(200, 200, true);
  expect(field.route(at(40, 40)).path).toEqual(planner.findPath(at(40, 40), at(5, 5)).path);
  expect(field.stats.expansions).toBe(expansions);
});

test('the searches of a field share its flood, keep to the budget, and give what route does', () => {
  forSeeds(40, (random) => {
    const rows = random.rows(random.integer(10, 50), random.integer(10, 50), 0.15, random.pick(['.', '...4']));
    const options = random.pick([{}, { radius: 0.4 }, { algorithm: thetaStar() }, { rule: 'centers' }]);
    const planner = new Planner(Grid.fromRows(rows), options);
    const query = [random.point(rows), { nearest: true, within: random.pick([0, 2]) }];
    const [field, other] = [planner.field(...query), planner.field(...query)];
    const queue = new PathQueue();
    const answers = [];
    for (const start of Array.from({ length: 8 }, () => random.point(rows)))
      queue.add(field.search(start), { onDone: ({ path }) => answers.push([path, other.route(start).path]) });
    while (queue.size > 0) {
      const before = field.stats.expansions;
      queue.update({ expansions: 7 });
      assert.ok(field.stats.expansions - before <= 7);
    }
    assert.equal(answers.length, 8);
    for (const [sliced, whole] of answers) assert.deepEqual(sliced, whole);
    assert.equal(field.stats.expansions, other.stats.expansions);
  });
});

test('a hopeless escape is cut into slices, and ends although edits go on', () => {
  const grid = rooms(256, { room: 16 });
  for (let cell = 0; cell < 4; cell++) grid.setBlocked(3 + 3 * cell, 8, true);
  for (let col = 0; col <= 16; col++) for (const row of [6, 9]) grid.setBlocked(col, row, true);
  const planner = new Planner(grid, { radius: 2 });
  planner.findPath(at(40, 40), at(41, 41));
  const search = planner.search(at(7.5, 7.5), at(200, 200), { escape: Infinity });
  grid.setBlocked(6, 7, true);
  grid.setBlocked(9, 7, true);
  const edit = (frame) => grid.setBlocked(100, 100, frame % 2 === 0);
  const { frames, result } = countFrames(() => search.run({ expansions: 100 }), edit);
  expect(result.reason).toBe('start-blocked');
  expect(frames).toBeGreaterThan(50);
  expect(frames).toBeLessThan(300);
});

test('a long escape in slices is that of findPath', () => {
  const grid = Grid.fromCosts(120, 90, (col, row) => (col < 100 && row < 75 ? Infinity : 1));
  for (const radius of [0, 0.4, 1.2]) {
    const planner = new Planner(grid, { radius });
    const query = [at(40.5, 30.25), at(110, 5), { escape: Infinity }];
    const search = planner.search(...query);
    const { result } = countFrames(() => search.run({ expansions: 20 }));
    expect(result).toEqual(planner.findPath(...query));
    assertClose(gap(result.path[0], at(40.5, 75 + radius)), 0, 1e-6);
  }
});

test.each([
  ['a field of 1,000 goals with within', 1000, { within: 3 }, (planner, ...query) => planner.field(...query)],
  ['a search for them', 1000, { within: 3 }, (planner, ...query) => planner.search(at(3, 3), ...query)],
  [
    'a search with sight over a long range',
    1,
    { within: 150, sight: true },
    (planner, ...query) => planner.search(at(3, 3), ...query),
  ],
])('the set-up of %s is charged, and cut into slices', (_, count, { within, sight }, begin) => {
  const random = seeded(3);
  const grid = rooms(256);
  const planner = new Planner(grid);
  planner.findPath(at(3, 3), at(250, 250));
  const goals = Array.from({ length: count }, () => at(100 + 150 * random.next(), 100 + 150 * random.next()));
  const work = begin(planner, goals, { within, sight: sight && grid });
  expect(countFrames(() => work.run({ expansions: 100 })).frames).toBeGreaterThan(40);
});

test('9,000 edits a frame slow a search no more than in proportion to 8,000', () => {
  const [fewer, more] = [8000, 9000].map((edits) => {
    const grid = rooms(512);
    const search = new Planner(grid).search(at(5, 5), at(500, 500));
    const edit = (frame) => {
      for (let cell = 0; cell < edits; cell++) grid.setBlocked(1 + (cell % 10), 481 + (frame % 9), cell % 20 < 10);
    };
    return countFrames(() => search.run({ expansions: 30 }), edit).frames;
  });
  expect(more).toBeLessThan(1.5 * fewer);
});

test.each([50, Infinity])(
  'with a maxCost of %d, a cost that rises under the part that is planned counts',
  (maxCost) => {
    const play = (riseAt) => {
      const grid = new Grid(40, 10);
      grid.setCost(0, 9, 2);
      const planner = new Planner(grid);
      const via = [10.5, 20.5, 30.5].map((x) => at(x, 0.5));
      const search = planner.search(at(0.5, 0.5), at(39.5, 0.5), { via, maxCost });
      const edit = (frame) => {
        grid.setCost(39, 9, 2 + (frame % 2));
        if (frame === riseAt) grid.addZone({ rect: { x: 0, y: 0, width: 5, height: 10 } }, { cost: 20 });
      };
      return { planner, ...countFrames(() => search.run({ expansions: 1 }), edit) };
    };
    for (let riseAt = 1, { frames } = play(0); riseAt < frames; riseAt++) {
      const { planner, result } = play(riseAt);
      if (maxCost < Infinity) assert.equal(result.reason, 'too-far');
      else assertClose(result.cost, planner.costOf(result.path), 1e-9);
    }
  },
);
