// Live ROS messages, costmaps and masks.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import {
  fromCostmap,
  fromOccupancyGrid,
  hasSameLayout,
  readMap,
  toNavPath,
  updateOccupancyGrid,
  withKeepoutMask,
  withSpeedMask,
} from 'anyangle/formats';
import { expect, test } from 'vitest';
import { clearance, gap, isWall } from './support/oracle.js';
import { forAllSeeds, forSeeds } from './support/random.js';
import { assertClose, assertKeepsClear, at } from './support/routes.js';

const pose = (x = 0, y = 0, yaw = 0) => ({
  position: { x, y },
  orientation: { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) },
});
const message = (width, data, info, frame = 'map') => ({
  header: { frame_id: frame },
  info: { width, height: data.length / width, resolution: 1, origin: pose(), ...info },
  data,
});
const base64 = (data) => Buffer.from(data).toString('base64');
const costsOf = (grid) =>
  Array.from({ length: grid.width * grid.height }, (_, cell) =>
    grid.getCost(cell % grid.width, Math.floor(cell / grid.width)),
  );

/** Inflates the walls as Nav2 does. */
function inflated(rows, inscribed) {
  const cells = rows.flatMap((letters, row) => [...letters].map((_, col) => at(col, row)));
  const lethal = cells.filter(({ x, y }) => isWall(rows, x, y));
  return cells.map((cell) => {
    const near = Math.min(...lethal.map((wall) => gap(wall, cell)));
    return near === 0 ? 100 : near <= inscribed ? 99 : Math.floor(98 * Math.exp(inscribed - near));
  });
}

test('a path on a costmap keeps the radius from every lethal cell, and no escape crosses one', () => {
  let escapes = 0;
  forAllSeeds(200, (random) => {
    const rows = random.rows(random.integer(8, 24), random.integer(8, 24), random.pick([0.02, 0.06]));
    if (random.next() < 0.5) rows[4] = '#'.repeat(rows[0].length);
    const radius = random.pick([0.5, 1, 0.3 + random.next()]);
    const { grid } = fromCostmap(message(rows[0].length, inflated(rows, radius)), { weight: random.pick([0, 2, 9]) });
    const start = random.point(rows);
    const { path } = new Planner(grid, { radius }).findPath(start, random.point(rows), { escape: 4, nearest: true });
    assertKeepsClear(rows, path, radius);
    if (path.length === 0 || gap(path[0], start) === 0 || clearance(rows, start, start, 1) === 0) return;
    escapes++;
    for (let step = 0; step <= 200; step++) {
      const [x, y] = ['x', 'y'].map((axis) => start[axis] + ((path[0][axis] - start[axis]) * step) / 200);
      assert.ok(
        [-1e-6, 1e-6].some((dx) => [-1e-6, 1e-6].some((dy) => !isWall(rows, Math.floor(x + dx), Math.floor(y + dy)))),
      );
    }
  });
  expect(escapes).toBeGreaterThan(20);
});

test('a costmap keeps its gradient, in either of its messages', async () => {
  const expected = [1, 1 + 2 / 99, 1 + 100 / 99, 1 + 196 / 99, 3, Infinity, 5];
  const raw = {
    metadata: { size_x: 7, size_y: 1, resolution: 1, origin: pose() },
    data: base64([0, 1, 128, 252, 253, 254, 255]),
  };
  const plain = message(7, [0, 1, 50, 98, 99, 100, -1]);
  const file = (content, options) =>
    readMap('a.json', async () => Buffer.from(JSON.stringify(content)), { unknown: 5, ...options });
  const readings = [
    fromCostmap(plain, { unknown: 5 }),
    fromCostmap(raw, { unknown: 5 }),
    await file(raw),
    await file(plain, { costmap: true }),
  ];
  for (const { grid } of readings) expect(costsOf(grid)).toEqual(expected);
  expect(costsOf(fromCostmap(plain, { weight: 99 }).grid)).toEqual([1, 2, 51, 99, 100, Infinity, Infinity]);
  expect(() => fromCostmap(plain, { threshold: 99 })).toThrow(/no option "threshold"/);
  expect(() => fromCostmap(plain, { unknown: 0 })).toThrow(/"blocked", "free" or a positive cost/);
  expect(() => fromOccupancyGrid(plain, { weight: 1 })).toThrow(/no option "weight"/);
});

test('after any run of updates, a grid and its planner equal those read afresh', () => {
  forSeeds(60, (random) => {
    const [width, height] = [random.integer(1, 24), random.integer(1, 24)];
    const values = (count) =>
      Array.from({ length: count }, () => random.pick([0, 0, 0, 0, 0, 0, 100, -1, random.integer(1, 99)]));
    const options = { unknown: random.pick(['blocked', 'free', 0.5, 4]) };
    const read = random.pick([fromCostmap, fromOccupancyGrid]);
    const info = { resolution: Math.fround(0.05), origin: pose(-3, 2, random.pick([0, 1])) };
    let data = values(width * height);
    const reading = read(message(width, data, info), options);
    const agent = {
      radius: random.pick([0, 0.02, 0.03]),
      margin: random.pick([undefined, { distance: 0.1, cost: 2 }]),
    };
    const planner = new Planner(reading.grid, agent);
    for (let turn = 0; turn < 8; turn++) {
      const encode = random.pick([
        (list) => list,
        (list) => Int8Array.from(list),
        (list) => Uint8Array.from(list),
        base64,
      ]);
      const [x, y] = [random.integer(0, width), random.integer(0, height)];
      const update = {
        header: { frame_id: '/map' },
        x,
        y,
        width: random.integer(0, width - x),
        height: random.integer(0, height - y),
      };
      const patch = values(update.width * update.height);
      data = [...data];
      for (const [index, value] of patch.entries())
        data[(y + Math.floor(index / update.width)) * width + x + (index % update.width)] = value;
      const before = costsOf(reading.grid);
      const sent = random.pick([
        { ...update, data: encode(patch) },
        { ...message(width, data, info), data: encode(data) },
      ]);
      const changed = updateOccupancyGrid(reading, sent);

      const fresh = read(message(width, data, info), options);
      assert.deepEqual([costsOf(reading.grid), reading.unknown], [costsOf(fresh.grid), fresh.unknown]);
      assert.equal(changed, costsOf(fresh.grid).filter((cost, cell) => cost !== before[cell]).length);
      const query = [0, 1].map(() => fresh.grid.center(random.integer(0, width - 1), random.integer(0, height - 1)));
      const routes = [planner, new Planner(fresh.grid, agent)].map((each) =>
        each.findPath(...query, { nearest: true, escape: 1 }),
      );
      assert.deepEqual(routes[0].path, routes[1].path);
    }
  });
});

test('a map that rolls and grows keeps its planner, its zones and its masks', () => {
  forSeeds(100, (random) => {
    const draw = () => {
      const [width, height] = [random.integer(1, 14), random.integer(1, 14)];
      const data = Array.from({ length: width * height }, () => random.pick([0, 0, 0, 0, 0, 100, -1, 40]));
      return message(width, data, { origin: pose(random.integer(-3, 3), random.length(3)) });
    };
    const mask = fromOccupancyGrid(message(3, [0, 100, 0, 0, 0, 100], { origin: pose(2, 2) }));
    const open = (first) => {
      const reading = fromCostmap(first);
      reading.grid.addZone({ circle: { x: 5, y: 6, radius: 1.5 } }, { cost: 3 });
      return { reading, planner: new Planner(withKeepoutMask(reading.grid, mask), { radius: 0.3 }) };
    };
    const live = open(draw());
    for (let turn = 0; turn < 6; turn++) {
      const next = draw();
      if (random.next() < 0.3) live.reading.grid.reframe(next.info.width, next.info.height, () => 7);
      updateOccupancyGrid(live.reading, next);
      const query = [at(random.length(9), random.length(9)), at(random.length(9), 5), { nearest: true, escape: 2 }];
      const [got, wanted] = [live, open(next)].map(({ reading, planner }) => [
        costsOf(planner.grid),
        reading.unknown,
        planner.findPath(...query).path,
      ]);
      assert.deepEqual(got, wanted);
      assert.ok(hasSameLayout(live.reading, next));
    }
  });
});

test.each([
  [message(3, [100, 100, 101]), /data\[2\]/, false],
  [message(2, [100, 100], { resolution: 2 }), /resolution of 2, but the map has 1/, false],
  [message(3, [100, 100, 100], { origin: pose(1, 0) }, 'odom'), /frame "odom"/, false],
  [message(2, [100, 100], { origin: pose(0, 0, 0.5) }), /yaw of 0.5/, false],
  [message(2, [100, 100], {}, 'odom'), /frame "odom", but the map is in "map"/, false],
  [message(2, [100, 101]), /data\[1\]/, true],
  [{ ...message(2, [0, 0]), data: [100] }, /2 × 1, but its data has 1/, true],
  [{ ...message(2, [0, 0]), data: '*' }, /not base64/, true],
  [{ x: 1, y: 0, width: 2, height: 1, data: [100, 100] }, /reaches off the map/],
  [{ x: -1, y: 0, width: 2, height: 1, data: [100, 100] }, /"x"/],
  [{ x: 0, y: 0, size_x: 2, size_y: 1, data: [254, 256] }, /data\[1\]/],
  [{ header: { frame_id: 'odom' }, x: 0, y: 0, width: 1, height: 1, data: [100] }, /frame "odom"/],
  [null, /OccupancyGrid/],
])('a message that does not fit is refused, and changes nothing: %#', (wrong, error, fits) => {
  const reading = fromCostmap(message(2, [0, 0]));
  expect(() => updateOccupancyGrid(reading, wrong)).toThrow(error);
  expect(costsOf(reading.grid)).toEqual([1, 1]);
  if (fits !== undefined) expect(hasSameLayout(reading, wrong)).toBe(fits);
  expect(updateOccupancyGrid(reading, { x: 0, y: 0, size_x: 2, size_y: 1, data: base64([254, 0]) })).toBe(1);
});

test('the wrong kind of argument is named', () => {
  const update = { x: 0, y: 0, width: 1, height: 1, data: [0] };
  expect(() => fromCostmap(update)).toThrow(/pass this to updateOccupancyGrid/);
  expect(() => updateOccupancyGrid({ grid: new Grid(1, 1) }, update)).toThrow(/reading a ROS map/);
});

test('masks of another resolution lie over a map, and its updates show through', () => {
  const reading = fromCostmap(message(8, [0, 0, 0, 0, 99, 0, 0, 0]));
  const mask = fromOccupancyGrid(message(3, [100, 33, -1], { resolution: 2, origin: pose(1, 0) }));
  const keptOut = withKeepoutMask(reading.grid, mask, { weight: 3 });
  updateOccupancyGrid(reading, { x: 7, y: 0, width: 1, height: 1, data: [100] });
  expect(costsOf(keptOut)).toEqual([1, Infinity, Infinity, 2, 3, 1, 1, Infinity]);
  expect(costsOf(withSpeedMask(reading.grid, mask, { base: 100, multiplier: -1 }))).toEqual([
    1,
    1,
    1,
    100 / 67,
    300 / 67,
    1,
    1,
    Infinity,
  ]);
  expect(costsOf(withSpeedMask(reading.grid, mask, { base: 0, multiplier: 0.01, topSpeed: 2 })).slice(0, 2)).toEqual([
    1, 2,
  ]);
  expect(() => withSpeedMask(reading.grid, mask, {})).toThrow(/base/);
  expect(() => withKeepoutMask(reading.grid, mask.grid)).toThrow(/mask must be/);
});

test('goalYaw turns the last pose only', () => {
  const planner = new Planner(new Grid(3, 3));
  const yaws = (goal) =>
    toNavPath(planner.findPath(at(0, 0), goal), { frameId: 'map', goalYaw: 2, spacing: 2 }).poses.map(
      ({
        pose: {
          orientation: { z, w },
        },
      }) => 2 * Math.atan2(z, w),
    );
  assertClose(yaws(at(2, 0))[1], 2, 1e-12);
  expect([yaws(at(2, 0))[0], yaws(at(0, 0)).length, yaws(at(9, 9))]).toEqual([0, 1, []]);
});

test('a mask in another TF frame is refused, under other masks too', () => {
  const map = fromOccupancyGrid(message(2, [0, 0]));
  const mask = (frame) => fromOccupancyGrid(message(2, [0, 100], {}, frame));
  const allowed = withKeepoutMask(map.grid, mask('/map'));
  expect(() => withKeepoutMask(map.grid, mask('odom'))).toThrow(/mask is in the frame "odom".* "map"/);
  expect(() => withSpeedMask(allowed, mask('odom'), { base: 100, multiplier: -1 })).toThrow(/"odom"/);
});

test(`walls and zones on a mask's own grid show at a refresh, whatever lay there`, () => {
  const mask = fromOccupancyGrid(message(7, [0, -1, 70, 0, -1, 100, 0]));
  const floor = new Grid(7, 1);
  const views = [withKeepoutMask(floor, mask), withSpeedMask(floor, mask, { base: 100, multiplier: -1 })];
  for (const col of [0, 1]) mask.grid.setBlocked(col, 0, true);
  mask.grid.addZone({ rect: { x: 2, y: 0, width: 3, height: 1 } });
  mask.grid.setBlocked(5, 0, false);
  mask.grid.addZone({ rect: { x: 6, y: 0, width: 1, height: 1 } }, { cost: 3 });
  for (const view of views) {
    view.refresh();
    expect(costsOf(view)).toEqual([...new Array(5).fill(Infinity), 1, 3]);
  }
});

test('a message undoes edits by hand where it reaches, and leaves zones', () => {
  const costmap = message(4, [100, 0, 0, 100]);
  const map = fromCostmap(costmap);
  map.grid.setBlocked(0, 0, false);
  map.grid.setCost(1, 0, 7);
  map.grid.addZone({ rect: { x: 2, y: 0, width: 1, height: 1 } });
  map.grid.setCost(3, 0, 1);
  expect(updateOccupancyGrid(map, { x: 3, y: 0, width: 1, height: 1, data: [100] })).toBe(1);
  expect(costsOf(map.grid)).toEqual([1, 7, Infinity, Infinity]);
  expect(updateOccupancyGrid(map, costmap)).toBe(2);
  expect(costsOf(map.grid)).toEqual([Infinity, 1, Infinity, Infinity]);
});

test('a map of only 0, 1 and -1 needs a threshold, but a live update never does', () => {
  const binary = message(3, [0, 1, -1]);
  expect(() => fromOccupancyGrid(binary)).toThrow(/1 may mean a wall.* threshold/);
  expect(costsOf(fromOccupancyGrid(binary, { threshold: 1 }).grid)).toEqual([1, Infinity, Infinity]);
  expect(costsOf(fromCostmap(binary).grid)[1]).toBeLessThan(1.1);
  const map = fromOccupancyGrid(message(3, [0, 100, -1]));
  expect(updateOccupancyGrid(map, binary)).toBe(1);
});

test('a stamp may be { sec, nsec }', () => {
  const route = new Planner(new Grid(2, 1)).findPath(at(0, 0), at(1, 1));
  const stamp = { sec: 5, nsec: 7 };
  expect(toNavPath(route, { frameId: 'map', stamp }).header.stamp).toEqual(stamp);
});

test('a keep-out mask has walls from its own threshold up, and an edit that is undone leaves a mask as it was', () => {
  const binary = fromOccupancyGrid(message(3, [0, 1, 0]), { threshold: 1 });
  expect(costsOf(withKeepoutMask(new Grid(3, 1), binary))).toEqual([1, Infinity, 1]);
  const slow = fromOccupancyGrid(message(3, [0, 50, 0]));
  for (const isBlocked of [true, false]) slow.grid.setBlocked(1, 0, isBlocked);
  expect(costsOf(withSpeedMask(new Grid(3, 1), slow, { base: 100, multiplier: -1 }))).toEqual([1, 2, 1]);
});
