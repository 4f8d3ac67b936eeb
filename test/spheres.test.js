// A radius, nearest and escape in 3D, against checks that share no code with the planner.
import assert from 'node:assert/strict';
import { VoxelGrid, VoxelPlanner } from 'anyangle/3d';
import { expect, test } from 'vitest';
import { forAllSeeds, forSeeds } from './support/random.js';

const AXES = ['x', 'y', 'z'];
const at = (x, y, z) => ({ x, y, z });
const each = (valueOf) => at(...AXES.map(valueOf));
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
const along = (a, b, t) => each((axis) => a[axis] + t * (b[axis] - a[axis]));
const samples = (a, b) => Array.from({ length: 101 }, (_, step) => along(a, b, step / 100));

function randomWorld(random) {
  const size = each(() => random.integer(6, 14));
  const grid = new VoxelGrid(size.x, size.y, size.z);
  const voxels = Array.from({ length: size.x * size.y * size.z }, (_, index) =>
    at(index % size.x, Math.floor(index / size.x) % size.y, Math.floor(index / size.x / size.y)),
  );
  const [axis, hole, density] = [random.pick(AXES), random.pick(voxels), random.pick([0, 0.003, 0.02])];
  const width = random.integer(-1, 3);
  const isPartition = (voxel) =>
    voxel[axis] === 3 && AXES.some((other) => other !== axis && Math.abs(voxel[other] - hole[other]) > width);
  const hasPartition = random.next() < 0.6;
  const walls = new Set();
  const set = (voxel, isWall) => {
    grid.setBlocked(voxel.x, voxel.y, voxel.z, isWall);
    walls[isWall ? 'add' : 'delete'](voxel);
  };
  for (const voxel of voxels) set(voxel, random.next() < density || (hasPartition && isPartition(voxel)));
  const room = (point) => {
    let least = Math.min(...AXES.flatMap((name) => [point[name], size[name] - point[name]]));
    const off = (name, wall) => Math.max(0, wall[name] - point[name], point[name] - wall[name] - 1);
    for (const wall of walls) least = Math.min(least, Math.hypot(off('x', wall), off('y', wall), off('z', wall)));
    return least;
  };
  const edit = () =>
    random.next() < 0.5 || walls.size === 0 ? set(random.pick(voxels), true) : set(random.pick([...walls]), false);
  const point = () =>
    each((name) =>
      random.pick([
        random.integer(1, size[name] - 1),
        random.integer(0, size[name] - 1) + 0.5,
        size[name] * random.next(),
      ]),
    );
  return { grid, room, edit, point, centres: voxels.map((voxel) => each((name) => voxel[name] + 0.5)) };
}

/** The centres that a sphere can get to by steps along the axes. */
function reachable(fitting, from) {
  const open = new Map(fitting.map((centre) => [Object.values(centre).join(), centre]));
  const reached = fitting.filter((centre) => AXES.every((axis) => Math.floor(centre[axis]) === Math.floor(from[axis])));
  for (const centre of reached) {
    for (const next of AXES.flatMap((axis) => [-1, 1].map((step) => ({ ...centre, [axis]: centre[axis] + step }))))
      if (open.delete(Object.values(next).join())) reached.push(next);
  }
  return reached;
}

test('a path keeps its radius, is found wherever the sphere fits from centre to centre, and follows edits', () => {
  let found = 0;
  forAllSeeds(120, (random) => {
    const { grid, room, edit, point, centres } = randomWorld(random);
    const options = {
      radius: random.pick([0.25, 0.5, 1, 1.5, 2 * random.next()]),
      algorithm: random.pick(['lazy-theta', 'theta', 'astar']),
    };
    const { radius } = options;
    const planner = new VoxelPlanner(grid, options);
    for (let turn = 0; turn < 3; turn++) {
      const [start, goal] = [point(), point()];
      const search = planner.search(start, goal);
      let sliced;
      while (!(sliced = search.run({ expansions: 60 }))) edit();
      const route = planner.findPath(start, goal);
      assert.deepEqual(route, new VoxelPlanner(grid, options).findPath(start, goal));
      assert.equal(sliced.status, route.status);
      for (const { path } of [route, sliced])
        for (const [index, end] of path.entries())
          for (const sample of samples(path[index - 1] ?? end, end)) assert.ok(room(sample) >= radius - 1e-6);
      found += route.status === 'found';
      if (room(start) >= radius) assert.notEqual(route.reason, 'start-blocked');
      // With a voxel to spare at a point, the sphere fits all through that point's voxel up to its centre.
      const isInReach = () =>
        reachable(
          centres.filter((centre) => room(centre) >= radius),
          start,
        ).some((centre) => gap(centre, goal) < 0.867);
      if (Math.min(room(start), room(goal)) >= radius + 0.867 && isInReach()) assert.equal(route.status, 'found');
    }
  });
  expect(found).toBeGreaterThan(80);
});

test('nearest ends on the nearest centre in reach, and escape begins on one without entering a wall', () => {
  forSeeds(100, (random) => {
    const { grid, room, point, centres } = randomWorld(random);
    const radius = random.pick([0, 0.5, 1, 1.5 * random.next()]);
    const planner = new VoxelPlanner(grid, { radius });
    const [start, goal] = [point(), random.pick([point(), at(-5, 3.2, 40)])];
    const { path, status } = planner.findPath(start, goal, { nearest: true, escape: Infinity });
    const fitting = centres.filter((centre) => room(centre) >= Math.max(radius, 0.5));
    if (status === 'no-path')
      return assert.ok(!fitting.some((centre) => samples(start, centre).every((sample) => room(sample) > 0.2)));
    assert.ok(room(path[0]) >= radius - 1e-6);
    const isInWall = samples(start, path[0]).map((sample) => room(sample) <= 0);
    assert.ok(isInWall.lastIndexOf(true) < isInWall.indexOf(false));
    if (status === 'found') return assert.deepEqual(path.at(-1), goal);
    const shortfall = gap(path.at(-1), goal);
    for (const centre of reachable(fitting, path.at(-1))) assert.ok(gap(centre, goal) >= shortfall - 1e-9);
    assert.equal(planner.findPath(path[0], goal, { nearest: 0.99 * shortfall }).status, 'no-path');
  });
});

test('a volume that is split in two takes expansions in proportion to a face, not to its voxels', () => {
  for (const side of [32, 64, 128]) {
    const grid = new VoxelGrid(side, side, side);
    for (let cell = 0; cell < side * side; cell++)
      grid.setBlocked(side / 2, cell % side, Math.floor(cell / side), true);
    const { reason, stats } = new VoxelPlanner(grid).findPath(at(1, 1, 1), at(side - 1, side - 1, side - 1));
    expect(reason).toBe('unreachable');
    expect(stats.expansions).toBeLessThan(side * side + 200);
  }
});

test('a drone keeps its radius from every point of a cloud', () => {
  forSeeds(20, (random) => {
    const cloud = Array.from({ length: 60 }, () =>
      each(() => random.pick([2 * random.next() - 1, random.integer(-10, 10) / 10])),
    );
    const flat = Float64Array.from([...cloud, at(NaN, NaN, NaN)].flatMap(Object.values));
    const grid = VoxelGrid.fromPoints(random.pick([cloud, flat]), { cellSize: 0.1, padding: 0.8 });
    const { path } = new VoxelPlanner(grid, { radius: 0.15 }).findPath(at(-1.4, -1.4, -1.4), at(1.4, 1.4, 1.4));
    assert.ok(path.length > 1);
    for (const [index, end] of path.slice(1).entries())
      for (const sample of samples(path[index], end))
        assert.ok(cloud.every((point) => gap(point, sample) > 0.15 - 1e-6));
  });
  const from =
    (points, options = { cellSize: 1 }) =>
    () =>
      VoxelGrid.fromPoints(points, options);
  expect(from([])).toThrow(/at least one point/);
  expect(from([{ x: 1, y: 1 }])).toThrow(/points\[0\].z/);
  expect(from(new Float32Array(4))).toThrow(/multiple of 3/);
  expect(from([at(0, 0, 0)], {})).toThrow(/cellSize/);
  expect(from([at(0, 0, 0), at(1e9, 0, 0)])).toThrow(/Raise cellSize/);
});

test('a point at infinity is no return, and is left out', () => {
  const cloud = [at(0, 0, 0), at(Infinity, 0, 0), at(1, -Infinity, 0), at(2, 0, 0)];
  for (const points of [cloud, Float32Array.from(cloud.flatMap(({ x, y, z }) => [x, y, z]))]) {
    const grid = VoxelGrid.fromPoints(points, { cellSize: 1 });
    expect([grid.width, grid.height, grid.isBlocked(1, 0, 0)]).toEqual([3, 1, false]);
  }
});

test.each([3, 4, 5])('a sphere keeps off a wall when another, %d voxels from it, has been freed', (apart) => {
  const grid = new VoxelGrid(40, 40, 40);
  for (const col of [20, 20 + apart]) grid.setBlocked(col, 20, 20, true);
  const planner = new VoxelPlanner(grid, { radius: 2 });
  const ends = [at(22.5, 5.5, 20.5), at(22.5, 35.5, 20.5)];
  planner.findPath(...ends);
  grid.setBlocked(20 + apart, 20, 20, false);
  const { path } = planner.findPath(...ends);
  const gapToWall = (point) =>
    gap(
      point,
      each((axis) => Math.min(21, Math.max(20, point[axis]))),
    );
  const gaps = path.slice(1).flatMap((to, leg) => samples(path[leg], to).map(gapToWall));
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(2 - 1e-6);
  expect(path.at(-1)).toEqual(ends[1]);
});
