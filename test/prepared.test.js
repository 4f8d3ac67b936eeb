import { readFileSync } from 'node:fs';
import { aStar, Grid, loadPlanner, Planner, savePlanner, thetaStar } from 'anyangle';
import { readMap } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { stateOf } from './support/inside.js';
import { forSeeds, seeded } from './support/random.js';
import { assertClose, at, plannerOn, tieFor } from './support/routes.js';

test('prepared answers equal unprepared ones, whichever index fits', () => {
  const kinds = new Set();
  forSeeds(250, (random) => {
    const radius = random.pick([0, 0, 0.3, 0.5, 0.9]);
    const options = { radius, rule: radius > 0 ? 'touch' : random.pick(['touch', 'squeeze']) };
    const rows = random.rows(
      random.integer(5, 45),
      random.integer(5, 45),
      random.pick([0.03, 0.15, 0.3, 0.4]) / (radius > 0.5 ? 4 : 1),
    );
    const plain = new Planner(Grid.fromRows(rows), options);
    const source = new Planner(Grid.fromRows(rows), options);
    const maxBytes = random.pick([undefined, undefined, 30_000, 0]);
    source.prepare({ maxBytes });
    const prepared = loadPlanner(savePlanner(source));
    const { kind, arrays } = stateOf(prepared).preparation.data;
    kinds.add(kind);
    expect(arrays.reduce((sum, array) => sum + array.byteLength, 0)).toBeLessThanOrEqual(maxBytes ?? 64e6);
    for (let query = 0; query < 60; query++) {
      const goals = Array.from({ length: random.pick([1, 1, 1, 3]) }, () => random.point(rows));
      const asked = [
        random.point(rows),
        goals,
        { escape: 2, nearest: query % 2 === 0, within: query % 10 === 0 ? 2 : 0 },
      ];
      const route = prepared.findPath(...asked);
      assertClose(
        route.length,
        plain.findPath(...asked).length,
        tieFor(radius),
        `${kind} on ${rows.join('/')} ${JSON.stringify(asked)}`,
      );
      expect(prepared.isClear(route.path)).toBe(true);
    }
  });
  expect([...kinds].sort()).toEqual(['corner-landmarks', 'hub-labels', 'none']);
});

test('a prepared planner gives the shortest path after walls are added, removed and put back, and after costs', () => {
  forSeeds(120, (random) => {
    const radius = random.pick([0, 0, 0, 0.25, 0.5, 0.9]);
    const options = { radius, rule: radius > 0 ? 'touch' : random.pick(['touch', 'touch', 'squeeze']) };
    const rows = random.rows(random.integer(4, 30), random.integer(4, 30), random.pick([0, 0.05, 0.15, 0.3]));
    const grid = Grid.fromRows(rows);
    const [plain, prepared] = [new Planner(grid, options), new Planner(grid, options)];
    prepared.prepare({ maxBytes: random.pick([undefined, undefined, 20_000]) });
    const edits = [];
    for (let step = 0; step < 12; step++) {
      const cell = [random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)];
      const cost = random.pick([Infinity, Infinity, Infinity, Infinity, Infinity, 'undo', 'undo', 1, 3]);
      if (cost !== 'undo') {
        edits.push([...cell, grid.getCost(...cell)]);
        grid.setCost(...cell, cost);
      } else if (edits.length > 0) grid.setCost(...edits.pop());
      for (let query = 0; query < 8; query++) {
        const goals = Array.from({ length: random.pick([1, 1, 3]) }, () => random.point(rows));
        const asked = [random.point(rows), goals, { escape: 2, nearest: query % 2 === 0 }];
        const route = prepared.findPath(...asked);
        assertClose(route.cost, plain.findPath(...asked).cost, tieFor(radius), JSON.stringify([rows, edits, asked]));
        expect(prepared.isClear(route.path)).toBe(true);
      }
    }
  });
});

test('the index answers past new walls and after an undone edit, but not through a pinch or while a wall is missing', () => {
  const planner = plannerOn('......../......../..###.../..###.../..###.../..###.../..###...');
  const { grid } = planner;
  const ask = () => planner.findPath(at(0.5, 6.5), at(7.5, 6.5));
  planner.prepare();
  const { length } = ask();
  grid.setBlocked(7, 0, true);
  expect([planner.prepared, ask().length, ask().stats.expansions]).toEqual([false, length, 0]);
  grid.setBlocked(1, 1, true);
  expect(ask().length).toBeGreaterThan(length + 1);
  grid.setBlocked(1, 1, false);
  grid.setBlocked(2, 2, false);
  expect(ask().length).toBeLessThan(length);
  grid.setBlocked(2, 2, true);
  expect([ask().length, ask().stats.expansions]).toEqual([length, 0]);
});

test.each(['.', '.559'])('preparing ground of "%s" saves most expansions, and reports its progress', (ground) => {
  const rows = seeded(3).rows(140, 140, 0.2, ground);
  const planner = new Planner(Grid.fromRows(rows));
  const expansions = () => planner.findPath(at(2, 2), at(137, 120), { escape: 3, nearest: true }).stats.expansions;
  const before = expansions();
  const fractions = [];
  planner.prepare({ onProgress: (fraction) => fractions.push(fraction) });
  expect([planner.prepared, fractions.at(-1), fractions.length > 5]).toEqual([true, 1, true]);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(expansions()).toBeLessThan(before / 3);
});

test('an edit that changes nothing keeps the index', () => {
  const planner = plannerOn('.#./...');
  planner.prepare();
  planner.grid.setBlocked(1, 0, true);
  expect(planner.prepared).toBe(true);
});

test(`a saved planner keeps the frame, the options, and the costs under its walls`, () => {
  const grid = Grid.fromRows(['..3..', '.....', '..7..'], { cellSize: 0.3, origin: at(-2, 9), rotation: 0.4 });
  grid.setBlocked(2, 2, true);
  for (const options of [
    { algorithm: aStar({ neighbors: 4 }), rule: 'centers' },
    { radius: 0.1, margin: { distance: 0.4, cost: 2 } },
  ]) {
    const planner = new Planner(grid, options);
    // A Node Buffer may start at any byte of its pool.
    const loaded = loadPlanner(Buffer.concat([Buffer.alloc(3), savePlanner(planner)]).subarray(3));
    expect(loaded.findPath(grid.center(0, 0), grid.center(4, 2))).toEqual(
      planner.findPath(grid.center(0, 0), grid.center(4, 2)),
    );
    loaded.grid.setBlocked(2, 2, false);
    expect([loaded.grid.getCost(2, 2), grid.getCost(2, 2), loaded.prepared]).toEqual([7, Infinity, false]);
  }
});

const fixture = (name) => new Uint8Array(readFileSync(new URL(`fixtures/${name}.anyangle`, import.meta.url)));

test('files of format version 1 open whole', () => {
  const walls = loadPlanner(fixture('v1-walls'));
  expect(walls.grid).toMatchObject({ width: 8, height: 4, cellSize: 32, origin: at(-16, 8) });
  expect([walls.prepared, walls.findPath(at(4, 108), at(214, 118)).length]).toEqual([
    true,
    expect.closeTo(305.5567, 3),
  ]);
  const costs = loadPlanner(fixture('v1-costs'));
  expect([costs.grid.getCost(1, 0), costs.findPath(at(0.5, 0.5), at(3.5, 0.5))]).toMatchObject([
    5,
    { algorithm: 'theta', cost: expect.closeTo(4.4142, 3) },
  ]);
  expect(stateOf(costs).options).toMatchObject({
    rule: 'squeeze',
    algorithm: { options: thetaStar({ neighbors: 16 }).options },
  });
});

test.each(['v1-cost-landmarks', 'v1-portal-landmarks'])(
  '%s opens prepared, and answers as a new planner does',
  (name) => {
    const loaded = loadPlanner(fixture(name));
    const fresh = new Planner(loaded.grid);
    fresh.prepare();
    const [route, expected] = [loaded, fresh].map((planner) => planner.findPath(at(0.5, 1.5), at(35.5, 1.5)));
    expect([loaded.prepared, loaded.grid.getCost(5, 1), route]).toEqual([true, 3, expected]);
  },
);

test('a file of format version 2 opens with its links, zones and unknown space', async () => {
  const planner = loadPlanner(fixture('v2-links'));
  const { cost, links } = planner.findPath(at(0.5, 0.5), at(4.5, 0.5));
  expect([planner.prepared, cost, links]).toEqual([true, expect.closeTo(3.25, 2), [{ index: 1, id: 'élévateur' }]]);
  expect(planner.connected(at(4.5, 0.5), at(0.5, 0.5))).toBe(false);
  const { unknown } = await readMap('a', async () => fixture('v2-links'));
  expect([...unknown]).toEqual([0, 0, 1, 0, 0]);
});

test('a file of format version 3 opens prepared, with its lanes', () => {
  const planner = loadPlanner(fixture('v3-lanes'));
  const [west, east] = [at(1, 3), at(79, 3)];
  // A belt of cost 0.5 leads east, and the way back is four times as dear. The lane below it leads north-west.
  expect([planner.prepared, planner.costOf([west, east]), planner.costOf([east, west])]).toEqual([true, 39, 156]);
  expect(planner.costOf([at(11, 9), at(12, 10)])).toBeCloseTo(10 * Math.SQRT2, 9);
  const fresh = new Planner(planner.grid.clone(), { radius: 0.6 });
  for (const trip of [
    [west, east],
    [east, west],
  ])
    expect(planner.findPath(...trip).path).toEqual(fresh.findPath(...trip).path);
});

test.each(['v1-hub-labels', 'v2-sight-lists'])('%s opens with its index, and answers as a new planner does', (name) => {
  const loaded = loadPlanner(fixture(name));
  const fresh = new Planner(loaded.grid);
  expect(stateOf(loaded).preparation.data.arrays).toHaveLength(name === 'v1-hub-labels' ? 5 : 8);
  forSeeds(40, (random) => {
    const [start, goal] = [0, 1].map(() => fresh.nearestPoint(at(random.length(24), random.length(24))));
    const route = loaded.findPath(start, goal);
    expect([route.length, route.stats.expansions]).toEqual([expect.closeTo(fresh.findPath(start, goal).length, 9), 0]);
  });
});

test.each([
  ['v2-wide-disc', 31.23],
  ['v2-nearly-even', 26.18],
  ['v2-disc-costs', 38.79],
])('%s opens prepared, and answers as it did', (name, cost) => {
  const planner = loadPlanner(fixture(name));
  expect([planner.prepared, planner.findPath(at(2, 2), at(22, 10)).cost]).toEqual([true, expect.closeTo(cost, 1)]);
});

test('an index that cannot be read is built again', () => {
  const bytes = Buffer.from(fixture('v1-walls'));
  bytes.write('"version":9', bytes.indexOf('"version":1'));
  let sum = 0;
  for (let offset = 16; offset < bytes.length; offset += 4)
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ bytes.readInt32LE(offset), 0x9e3779b1);
  bytes.writeInt32LE(sum, 12);
  const planner = loadPlanner(bytes);
  expect([planner.prepared, planner.findPath(at(4, 108), at(214, 118)).length]).toEqual([
    true,
    expect.closeTo(305.5567, 3),
  ]);
});

test('a truncated, corrupt or newer file gets a clear error', () => {
  const bytes = fixture('v1-walls');
  for (let length = 8; length < bytes.length; length++)
    expect(() => loadPlanner(bytes.slice(0, length))).toThrow(/truncated/);
  for (let index = 0; index < bytes.length; index++) {
    expect(() => loadPlanner(bytes.with(index, bytes[index] ^ (1 << (index % 7))))).toThrow(
      /not a saved planner|corrupt|truncated|newer/,
    );
  }
  expect(() => loadPlanner(bytes.with(8, 4))).toThrow(/format version 4, newer/);
  expect(() => loadPlanner([...bytes])).toThrow(/Uint8Array or an ArrayBuffer/);
});

test('a saved planner opens from an ArrayBuffer, as a download gives it', () => {
  const bytes = Uint8Array.from(fixture('v1-walls'));
  expect(savePlanner(loadPlanner(bytes.buffer))).toEqual(savePlanner(loadPlanner(bytes)));
});
