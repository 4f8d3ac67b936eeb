import assert from 'node:assert/strict';
import { algorithms, Grid, Planner } from 'anyangle';
import { VoxelGrid, VoxelPlanner } from 'anyangle/3d';
import { expect, test } from 'vitest';
import { sees } from '../src/voxel/sight.ts';
import { forSeeds } from './support/random.js';
import { assertClose, legalPoint } from './support/routes.js';

const NAMES = ['astar', 'theta', 'lazy-theta'];
const AXES = ['x', 'y', 'z'];
const at = (x, y, z) => ({ x, y, z });

/** The oracle: does a segment meet the closed box of a voxel? */
function touches(a, b, corner) {
  let [enter, leave] = [0, 1];
  for (const axis of AXES) {
    const [low, high, step] = [corner[axis] - 1e-11 - a[axis], corner[axis] + 1 + 1e-11 - a[axis], b[axis] - a[axis]];
    if (step === 0 && (low > 0 || high < 0)) return false;
    if (step !== 0)
      [enter, leave] = [
        Math.max(enter, Math.min(low / step, high / step)),
        Math.min(leave, Math.max(low / step, high / step)),
      ];
  }
  return enter <= leave;
}

function randomVolume(random, longest) {
  const size = at(...AXES.map(() => random.integer(1, longest)));
  const grid = new VoxelGrid(size.x, size.y, size.z);
  const density = random.pick([0.05, 0.2, 0.5]);
  const walls = [];
  for (let z = -1; z <= size.z; z++) {
    for (let y = -1; y <= size.y; y++) {
      for (let x = -1; x <= size.x; x++) {
        if (!grid.isBlocked(x, y, z) && random.next() < density) grid.setBlocked(x, y, z, true);
        if (grid.isBlocked(x, y, z)) walls.push(at(x, y, z));
      }
    }
  }
  const isClear = (a, b) => !walls.some((wall) => touches(a, b, wall));
  const anywhere = () => {
    const centred = random.next() < 0.5;
    return at(
      ...AXES.map((axis) =>
        centred
          ? random.integer(0, size[axis] - 1) + 0.5
          : random.pick([random.integer(0, 4 * size[axis]) / 4, random.next() * size[axis]]),
      ),
    );
  };
  const point = () =>
    Array.from({ length: 8 }, anywhere).find((candidate) => isClear(candidate, candidate)) ?? anywhere();
  return { grid, isClear, point };
}

function isConnected(grid, a, b) {
  const key = (point) => AXES.map((axis) => Math.floor(point[axis])).join();
  const seen = new Map([[key(a), a]]);
  for (const point of seen.values()) {
    for (const next of AXES.flatMap((axis) => [-1, 1].map((step) => ({ ...point, [axis]: point[axis] + step })))) {
      if (!seen.has(key(next)) && !grid.isBlocked(...AXES.map((axis) => Math.floor(next[axis]))))
        seen.set(key(next), next);
    }
  }
  return seen.has(key(b));
}

test('the sight test agrees with the oracle, from either end', () => {
  forSeeds(400, (random) => {
    const { grid, isClear, point } = randomVolume(random, 7);
    for (let line = 0; line < 20; line++) {
      const [a, b] = [point(), point()];
      if (!isClear(a, a) || !isClear(b, b)) continue;
      for (const [p, q] of [
        [a, b],
        [b, a],
      ])
        assert.equal(sees(grid.voxels, p.x, p.y, p.z, q.x, q.y, q.z), isClear(a, b), JSON.stringify([p, q]));
    }
  });
});

test('paths touch no wall, and exist just when the ends are connected', () => {
  forSeeds(700, (random) => {
    const { grid, isClear, point } = randomVolume(random, 10);
    const [start, goal] = [point(), point()];
    const reason = !isClear(start, start)
      ? 'start-blocked'
      : !isClear(goal, goal)
        ? 'goal-blocked'
        : isConnected(grid, start, goal)
          ? undefined
          : 'unreachable';
    for (const algorithm of NAMES) {
      const planner = new VoxelPlanner(grid, { algorithm, heuristicWeight: random.pick([undefined, 0, 1, 2]) });
      const route = planner.findPath(start, goal);
      assert.equal(route.reason, reason);
      if (reason) continue;
      assert.deepEqual([route.path[0], route.path.at(-1)], [start, goal]);
      assert.ok(route.path.every((end, index) => isClear(route.path[index - 1] ?? end, end)));
      const search = planner.search(start, goal);
      while (!search.run({ expansions: 3 }));
      assert.deepEqual(search.run(), route);
    }
  });
});

test.each(NAMES)('with weight 1, one layer gives %s the lengths of 2D on centres', (name) => {
  forSeeds(300, (random) => {
    const rows = random.rows(random.integer(2, 24), random.integer(2, 24), random.pick([0.1, 0.25]));
    const volume = new VoxelGrid(rows[0].length, rows.length, 1);
    rows.forEach((letters, row) =>
      [...letters].forEach((letter, col) => volume.setBlocked(col, row, 0, letter === '#')),
    );
    const [start, goal] = [legalPoint(random, rows, 'centers'), legalPoint(random, rows, 'centers')];
    const flat = new Planner(Grid.fromRows(rows), { rule: 'centers', algorithm: algorithms[name]() }).findPath(
      start,
      goal,
    );
    assertClose(
      new VoxelPlanner(volume, { algorithm: name, heuristicWeight: 1 }).findPath(
        { ...start, z: 0.5 },
        { ...goal, z: 0.5 },
      ).length,
      flat.length,
      1e-8,
    );
  });
});

test.each(NAMES)('%s finds a goal sealed in without flooding the volume', (algorithm) => {
  const grid = new VoxelGrid(300, 300, 300);
  for (let voxel = 0; voxel < 125; voxel++) {
    const offsets = [voxel % 5, Math.floor(voxel / 5) % 5, Math.floor(voxel / 25)];
    grid.setBlocked(
      ...offsets.map((offset) => 200 + offset),
      offsets.some((offset) => offset % 4 === 0),
    );
  }
  const route = new VoxelPlanner(grid, { algorithm }).findPath(at(9, 9, 9), at(202.5, 202.5, 202.5));
  expect([route.reason, route.stats.expansions < 200]).toEqual(['unreachable', true]);
});

test('a search notices a wall that goes up behind it, in world units', () => {
  const grid = new VoxelGrid(20, 3, 3, { cellSize: 0.5, origin: at(-1, 2, 10) });
  const search = new VoxelPlanner(grid).search(grid.center(0, 1, 1), grid.center(19, 1, 1));
  search.run({ expansions: 15 });
  grid.setBlocked(3, 1, 1, true);
  const { path, length } = search.run();
  expect([path[0], path.length > 2, length > 9.5 && length < 10]).toEqual([at(-0.75, 2.75, 10.75), true, true]);
});

test('under steady edits, a search says unreachable just when no door has opened', () => {
  for (const doorOpensAt of [Infinity, ...Array.from({ length: 30 }, (_, frame) => frame)]) {
    const grid = new VoxelGrid(9, 6, 6);
    for (let index = 0; index < 36; index++) grid.setBlocked(4, index % 6, Math.floor(index / 6), true);
    const search = new VoxelPlanner(grid).search(grid.center(1, 3, 3), grid.center(7, 3, 3));
    let route;
    for (let frame = 0; frame < 200 && !route; frame++) {
      grid.setBlocked(0, 0, 0, frame % 2 === 0);
      if (frame === doorOpensAt) grid.setBlocked(4, 3, 3, false);
      route = search.run({ expansions: 15 });
    }
    expect(route?.status).toBe(grid.isBlocked(4, 3, 3) ? 'no-path' : 'found');
  }
});

test('mistakes are named', () => {
  const planner = new VoxelPlanner(new VoxelGrid(2, 2, 2));
  expect(() => new VoxelGrid(4096, 4096, 4096)).toThrow(/at most 1073741824 voxels/);
  expect(() => new VoxelPlanner(planner.grid, { algorithm: 'anya' })).toThrow(/"lazy-theta", "theta", "astar"/);
  expect(() => planner.findPath({ x: 1, y: 1 }, at(1, 1, 1))).toThrow(/start.z/);
  expect(() => planner.findPath(at(1, 1, 1), at(1, 1, 1), { within: 1 })).toThrow(/no option "within"/);
  expect(planner.findPath(at(1, 1, 1), at(1, 1, 3)).reason).toBe('goal-outside');
});

test('a volume that is given its points scan by scan equals one made at once, and so do its planners', () => {
  forSeeds(40, (random) => {
    const cellSize = random.pick([1, 0.1, 0.3]);
    const point = () => Object.fromEntries(['x', 'y', 'z'].map((axis) => [axis, cellSize * (random.length(12) - 3)]));
    const bounds = {
      min: { x: -2 * cellSize, y: -2 * cellSize, z: 0 },
      max: { x: 8 * cellSize, y: 8 * cellSize, z: 7.5 * cellSize },
    };
    const [live, all] = [VoxelGrid.fromPoints([], { cellSize, bounds }), []];
    assert.deepEqual([live.width, live.depth], [10, 8]);
    const options = { radius: cellSize * random.pick([0, 0.5, random.next()]) };
    const planner = new VoxelPlanner(live, options);
    const wallsOf = (grid) =>
      Array.from({ length: 800 }, (_, at) => grid.isBlocked(at % 10, Math.floor(at / 10) % 10, Math.floor(at / 100)));
    for (let scan = 0; scan < 5; scan++) {
      const [start, goal] = [point(), point()];
      const old = planner.findPath(start, goal, { escape: Infinity, nearest: true });
      const [points, before] = [Array.from({ length: 12 }, point), wallsOf(live).filter(Boolean).length];
      all.push(...points);
      const changed = live.addPoints(scan % 2 ? points : Float64Array.from(points.flatMap(({ x, y, z }) => [x, y, z])));
      const whole = VoxelGrid.fromPoints(all, { cellSize, bounds });
      assert.deepEqual([wallsOf(live), changed], [wallsOf(whole), wallsOf(whole).filter(Boolean).length - before]);
      for (const { col, row, layer } of points.map((each) => live.cellAt(each)))
        assert.ok(live.isBlocked(col, row, layer));
      const [route, fresh] = [planner, new VoxelPlanner(whole, options)].map((each) =>
        each.findPath(start, goal, { escape: Infinity, nearest: true }),
      );
      assert.deepEqual(route.path, fresh.path);
      assert.ok(planner.isClear(route.path));
      if (old.path.length < 2) continue;
      const middle = Object.fromEntries(
        ['x', 'y', 'z'].map((axis) => [axis, (old.path[0][axis] + old.path[1][axis]) / 2]),
      );
      if (scan < 4) continue;
      live.addPoints([middle]);
      assert.ok(!planner.isClear(old.path));
    }
  });
});

test('a bad point or bad bounds are refused, and add nothing', () => {
  const grid = new VoxelGrid(2, 2, 2);
  const inside = { x: 1, y: 1, z: 1 };
  expect(() => grid.addPoints([inside, { x: 0, y: 0 }])).toThrow('points[1].z');
  expect(grid.addPoints([inside, inside, { x: 9, y: 0, z: 0 }, { x: NaN, y: 0, z: 0 }])).toBe(1);
  expect(() => VoxelGrid.fromPoints([], { cellSize: 1, bounds: { min: inside, max: inside } })).toThrow('bounds.max.x');
  expect(
    new VoxelPlanner(grid).isClear([
      { x: 0.5, y: 0.5, z: 0.5 },
      { x: 1e9, y: 0.5, z: 0.5 },
    ]),
  ).toBe(false);
});

test('a cloud far from the origin loses no point on a face', () => {
  for (let step = 0; step < 100; step++) {
    const point = { x: 0, y: 5e6 + step / 10, z: 0 };
    const grid = VoxelGrid.fromPoints([point], { cellSize: 0.1 });
    const { col, row, layer } = grid.cellAt(point);
    expect([row >= 0 && row < grid.height, grid.isBlocked(col, row, layer)]).toEqual([true, true]);
  }
});
