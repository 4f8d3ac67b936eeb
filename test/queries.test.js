// Query options at round values, where rounding decides.
import assert from 'node:assert/strict';
import { aStar, Grid, Planner, resample, thetaStar } from 'anyangle';
import { toNavPath } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { gap } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { at, plannerOn, RULES } from './support/routes.js';

test.each([undefined, thetaStar()])('a round range on ground with costs is answered', (algorithm) => {
  const grid = new Grid(30, 30);
  grid.setCost(0, 29, 2);
  const route = new Planner(grid, { algorithm }).findPath(at(1, 1), at(20, 20), { within: 7 });
  expect([route.status, route.length]).toEqual(['found', expect.closeTo(19.8701, 4)]);
});

test('within never ends out of range, not even by a rounding error', () => {
  const goal = at(707, 435);
  const planner = new Planner(new Grid(40, 40, { cellSize: 32 }), { radius: 10 });
  const end = planner.findPath(at(40, 898), goal, { within: 192 }).path.at(-1);
  expect(gap(end, goal)).toBeLessThanOrEqual(192);
  expect(gap(end, goal)).toBeCloseTo(192, 10);
  expect(planner.findPath(end, goal, { within: 192 }).path).toEqual([end]);
});

test('round ranges, radii and points end in range, with and without costs', () => {
  forSeeds(1500, (random) => {
    const rows = random.rows(
      random.integer(3, 30),
      random.integer(3, 30),
      random.pick([0, 0.03, 0.15]),
      random.pick(['.', '.'.repeat(40) + '2', '..3']),
    );
    const frame = random.frame();
    const { toWorld, cellSize } = framing(frame);
    const agent = random.pick([
      ...RULES.map((rule) => ({ rule })),
      { radius: cellSize * random.pick([0.25, 0.3125, 0.5, 1, random.next()]) },
      { margin: { distance: 2 * cellSize, cost: 3 } },
    ]);
    const algorithm = random.pick([undefined, undefined, thetaStar(), aStar()]);
    const planner = new Planner(Grid.fromRows(rows, frame), { ...agent, algorithm });
    const [start, goal] = [toWorld(random.point(rows)), toWorld(random.point(rows))];
    const within = cellSize * random.length(12);
    const options = { within, escape: cellSize };
    const search = planner.search(start, goal, options);
    while (!search.run({ expansions: 50 }));
    for (const { status, path } of [search.run(), planner.field(goal, options).route(start)]) {
      if (status !== 'found') continue;
      const [dx, dy] = [path.at(-1).x - goal.x, path.at(-1).y - goal.y];
      assert.ok(Math.hypot(dx, dy) <= within && dx * dx + dy * dy <= within * within, JSON.stringify(path));
      assert.ok(planner.isClear(path));
      assert.equal(planner.findPath(path.at(-1), goal, options).length, 0);
    }
  });
});

test(`under 'centers', nearest and within end on a centre, and escape begins on one`, () => {
  const planner = plannerOn('.../..#', { rule: 'centers', algorithm: aStar({ neighbors: 4 }) });
  expect(planner.findPath(at(0.5, 0.5), at(2.5, 1.5), { nearest: true }).path).toEqual([at(0.5, 0.5), at(2.5, 0.5)]);
  expect(planner.findPath(at(0.5, 0.5), at(2.5, 0.5), { within: 1.2 }).path).toEqual([at(0.5, 0.5), at(1.5, 0.5)]);
  expect(planner.findPath(at(1.7, 0.5), at(2.5, 0.5), { within: 1.2 }).path).toEqual([at(1.7, 0.5), at(1.5, 0.5)]);
  expect(planner.findPath(at(2.1, 1.5), at(0.5, 1.5), { escape: 1 }).path).toEqual([at(1.5, 1.5), at(0.5, 1.5)]);
  // With no centre in range, the goal itself is still reached.
  expect(planner.findPath(at(0.5, 0.5), at(1, 1), { within: 0.1 }).path.at(-1)).toEqual(at(1, 1));
});

test.each([undefined, thetaStar()])('an escape takes the side with the cheapest way to the goal', (algorithm) => {
  const open = plannerOn('......./.#...../.......', { radius: 0.4, algorithm });
  const door = new Planner(Grid.fromRows(['.#.'], { cellSize: 32 }), { radius: 10, algorithm });
  for (const [planner, start, goal, escape, from, length] of [
    [open, at(1.5, 1.5), at(5.5, 1.5), 1, 2.4, 3.1],
    [door, at(47, 16), at(80, 16), 64, 74, 6],
    [door, at(47, 16), at(16, 16), 64, 22, 6],
  ]) {
    for (const route of [planner.findPath(start, goal, { escape }), planner.field(goal, { escape }).route(start)])
      expect([route.path[0], route.length]).toEqual([at(expect.closeTo(from, 4), start.y), expect.closeTo(length, 4)]);
  }
  expect(door.findPath(at(47, 16), at(80, 16), { escape: 64, nearest: true }).status).toBe('found');
  // The far side is more than a quarter of a cell further.
  expect(door.findPath(at(42, 16), at(80, 16), { escape: 64 }).reason).toBe('unreachable');
});

test('an escape goes straight out of a long wall, wherever the goal lies along it', () => {
  const { path } = plannerOn('........./#########/#########/#########').findPath(at(4.4, 2.5), at(8, 0.5), {
    escape: 3,
  });
  expect(path[0]).toEqual(at(4.4, 1));
});

test.each(['touch', 'centers'])('under %s, a vast cost does not overflow an index', (rule) => {
  const rows = ['.9..9', '99...', '9....'];
  const planner = new Planner(
    Grid.fromCosts(5, 3, (col, row) => (rows[row][col] === '9' ? 1e39 : 1)),
    { rule },
  );
  const query = rule === 'touch' ? [at(5, 1), at(5, 3)] : [at(2.5, 0.5), at(2.5, 2.5)];
  planner.prepare();
  expect(planner.findPath(...query).cost).toBeCloseTo(2, 5);
});

test('a wall on former mud gives the same bits as on a fresh grid', () => {
  forSeeds(300, (random) => {
    const rows = random.rows(random.integer(4, 20), random.integer(4, 20), 0.1, '.'.repeat(20) + '3');
    const edited = Grid.fromRows(rows.map((row) => row.replaceAll('#', '7')));
    const options = random.pick([{}, { algorithm: thetaStar() }, { margin: { distance: 1, cost: 2 } }]);
    const planner = new Planner(edited, options);
    const query = [random.point(rows), random.point(rows)];
    planner.findPath(...query);
    rows.forEach((letters, row) => [...letters].forEach((letter, col) => edited.setBlocked(col, row, letter === '#')));
    assert.deepEqual(planner.findPath(...query), new Planner(Grid.fromRows(rows), options).findPath(...query));
  });
});

const yawsOf = ({ poses }) => poses.map(({ pose: { orientation } }) => 2 * Math.atan2(orientation.z, orientation.w));

test('resample and toNavPath keep the third coordinate', () => {
  const path = [
    { x: 0, y: 0, z: 1 },
    { x: 0, y: 0, z: 3 },
    { x: 0, y: 1, z: 3 },
  ];
  expect(resample(path, 1)).toEqual([path[0], { x: 0, y: 0, z: 2 }, path[1], path[2]]);
  const message = toNavPath({ path }, { frameId: 'map', spacing: 2 });
  expect(message.poses.map(({ pose }) => pose.position)).toEqual(path);
  expect(yawsOf(message)).toEqual(Array(3).fill(expect.closeTo(Math.PI / 2)));
  expect(() => resample([path[0], at(1, 1)], 1)).toThrow(/path\[1\].z/);
});

test('a repeated point keeps the heading', () => {
  const path = [at(1, 1), at(1, 4), at(1, 4), at(1, 8), at(1, 8)];
  const yaws = yawsOf(toNavPath({ path }, { frameId: 'map' }));
  expect(yaws.length).toBeGreaterThan(70);
  for (const yaw of yaws) expect(yaw).toBeCloseTo(Math.PI / 2);
});

test(`a goal on a wall's face is not seen through that wall`, () => {
  const planner = plannerOn('..###../..###../.......');
  for (const x of [5, 5 - 1e-7]) {
    const { path } = planner.findPath(at(0.5, 0.5), at(x, 0.5), { within: 6, sight: planner.grid });
    expect(gap(path.at(-1), at(5, 2))).toBeLessThan(1);
    expect(path.at(-1).x).toBeGreaterThan(4.999);
  }
});
