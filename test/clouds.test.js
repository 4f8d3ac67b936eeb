// Point clouds, and scans that clear what has gone.
import assert from 'node:assert/strict';
import { VoxelGrid, VoxelPlanner } from 'anyangle/3d';
import { fromPointCloud2 } from 'anyangle/formats';
import { expect, test } from 'vitest';
import { forSeeds } from './support/random.js';

/** The datatypes of `sensor_msgs/PointField`, from 1 on, by the names of Node's `Buffer`. */
const TYPES = ['Int8', 'UInt8', 'Int16', 'UInt16', 'Int32', 'UInt32', 'Float', 'Double'];
const SIZES = [1, 1, 2, 2, 4, 4, 4, 8];
const point = (x, y, z) => ({ x, y, z });

test('a cloud reads the same in any layout, byte order and encoding', () => {
  forSeeds(500, (random) => {
    const [width, height, isBig] = [random.integer(0, 5), random.integer(1, 3), random.next() < 0.5];
    let step = 0;
    const fields = random
      .pick([
        ['x', 'y', 'z'],
        ['intensity', 'z', 'x', 'rgb', 'y'],
      ])
      .map((name) => {
        const [datatype, offset] = [random.pick([7, 7, 8, random.integer(1, 8)]), step + random.integer(0, 3)];
        step = offset + SIZES[datatype - 1];
        return { name, offset, datatype, count: 1 };
      });
    step += random.integer(0, 4);
    const rowStep = width * step + random.integer(0, 5);
    const data = Buffer.alloc(1 + height * rowStep, 0xee).subarray(1);
    const wanted = [];
    for (let index = 0; index < width * height; index++) {
      for (const name of 'xyz') {
        const { offset, datatype } = fields.find((field) => field.name === name);
        const whole = random.integer(datatype % 2 ? -100 : 0, datatype % 2 ? 100 : 250);
        const value = datatype < 7 ? whole : random.pick([whole / 8, NaN]);
        const order = datatype < 3 ? '' : isBig ? 'BE' : 'LE';
        const place = Math.floor(index / width) * rowStep + (index % width) * step + offset;
        data[`write${TYPES[datatype - 1]}${order}`](value, place);
        wanted.push(value);
      }
    }
    const encoded = random.pick([data, [...data], data.toString('base64')]);
    const message = { width, height, fields, is_bigendian: isBig, point_step: step, row_step: rowStep, data: encoded };
    assert.deepEqual(fromPointCloud2(message), Float64Array.from(wanted));
  });
});

const field = (name, offset, datatype = 7) => ({ name, offset, datatype, count: 1 });
test.each([
  [{ fields: [field('x', 0), field('y', 4)] }, /no field "z". It has "x", "y"/],
  [{ fields: [field('x', 0), field('y', 4), field('z', 8, 9)] }, /datatype 9/],
  [{ point_step: 10 }, /"z" ends at byte 12/],
  [{ data: new Uint8Array(23) }, /need 24 bytes, but its data has 23/],
  [{ width: 1e9 }, /but its data has 24/],
  [{ width: 1, height: 2, row_step: 4 }, /row_step is only 4/],
  [{ data: '*' }, /not base64/],
  [{ fields: undefined }, /has no "fields"/],
])('a bad cloud is refused: %#', (change, error) => {
  const fields = [field('x', 0), field('y', 4), field('z', 8)];
  const cloud = { width: 2, height: 1, fields, is_bigendian: false, point_step: 12, row_step: 24 };
  expect(() => fromPointCloud2({ ...cloud, data: new Uint8Array(24), ...change })).toThrow(error);
});

/** Where a line enters and leaves a voxel, as shares of its length. */
function spanIn(voxel, from, to) {
  let [enters, leaves] = [0, Infinity];
  for (const axis of 'xyz') {
    const span = to[axis] - from[axis];
    if (span === 0 && Math.floor(from[axis]) !== voxel[axis]) return [0, 0];
    if (span === 0) continue;
    const faces = [0, 1].map((side) => (voxel[axis] + side - from[axis]) / span);
    enters = Math.max(enters, Math.min(...faces));
    leaves = Math.min(leaves, Math.max(...faces));
  }
  return [enters, leaves];
}

test('a scan frees just what its rays have seen through, and blocks what they hit', () => {
  forSeeds(1500, (random) => {
    const grid = new VoxelGrid(5, 4, 3);
    const voxels = Array.from({ length: 60 }, (_, at) => point(at % 5, Math.floor(at / 5) % 4, Math.floor(at / 20)));
    const before = voxels.map(() => random.next() < 0.7);
    for (const [at, { x, y, z }] of voxels.entries()) grid.setBlocked(x, y, z, before[at]);
    const draw = () => point(random.length(7) - 1, random.length(6) - 1, random.length(5) - 1);
    const [origin, ends, range] = [draw(), [draw(), draw(), draw()], random.pick([Infinity, 5 * random.next()])];
    const changed = grid.addScan(origin, [...ends, point(NaN, 0, 0)], { range });

    const lengthOf = (end) => Math.hypot(end.x - origin.x, end.y - origin.y, end.z - origin.z);
    const wanted = voxels.map((voxel, at) => {
      const isHit = (end) =>
        lengthOf(end) <= range && [...'xyz'].every((axis) => Math.floor(end[axis]) === voxel[axis]);
      const isCrossed = (end) => {
        const [enters, leaves] = spanIn(voxel, origin, end);
        return enters < leaves && leaves <= Math.min(1, range / lengthOf(end));
      };
      return ends.some(isHit) || (before[at] && !ends.some(isCrossed));
    });
    assert.deepEqual(
      voxels.map(({ x, y, z }) => grid.isBlocked(x, y, z)),
      wanted,
    );
    assert.equal(changed, wanted.filter((isWall, at) => isWall !== before[at]).length);
    assert.ok(grid.isBlocked(-1, 0, 0));
  });
});

test('points may have getters, as those of a game engine do', () => {
  const vector = Object.create(point(0.5, 0.5, 0.5));
  expect(new VoxelGrid(1, 1, 1).addPoints([vector])).toBe(1);
});

test('a corridor opens again once a person has passed, and a bad scan changes nothing', () => {
  const grid = new VoxelGrid(20, 1, 1, { cellSize: 0.5 });
  const planner = new VoxelPlanner(grid);
  const [drone, person, wall] = [0.25, 5.25, 9.75].map((x) => point(x, 0.25, 0.25));
  const status = () => planner.findPath(drone, point(9, 0.25, 0.25)).status;
  expect([grid.addScan(drone, [person]), status()]).toEqual([1, 'no-path']);
  expect(() => grid.addScan(drone, [wall, { x: 1, y: 1 }])).toThrow(/points\[1\].z/);
  expect(() => grid.addScan(drone, [wall], { range: -1 })).toThrow(/range/);
  expect([grid.addScan(drone, [wall], { range: 4 }), status()]).toEqual([0, 'no-path']);
  expect([grid.addScan(drone, [wall]), status()]).toEqual([2, 'found']);
});
