// A drone flies down a corridor. It hovers while a person blocks the way, and flies on once its scans show that they have gone.
import { resample } from 'anyangle';
import { type Point3, VoxelGrid, VoxelPlanner } from 'anyangle/3d';
import { fromPointCloud2, type PointCloud2 } from 'anyangle/formats';

/** In metres. */
const CORRIDOR = { min: { x: 0, y: 0, z: 0 }, max: { x: 10, y: 1, z: 2 } };
const GOAL = { x: 9, y: 0.5, z: 1.2 };
const STRIDE = 0.5;
/** The depth camera's pixels a side, and the bytes of each: x, y and z as 32-bit floats, and padding. */
const PIXELS = 200;
const POINT_STEP = 16;
const AXES = ['x', 'y', 'z'] as const;

/** Stands in for a depth camera that looks down the corridor. From the second to the sixth second, a person stands at x = 5. */
function cloudAt(seconds: number, camera: Point3): PointCloud2 {
  const data = new DataView(new ArrayBuffer(PIXELS * PIXELS * POINT_STEP));
  for (let pixel = 0; pixel < PIXELS * PIXELS; pixel++) {
    const ray = {
      x: 1,
      y: ((pixel % PIXELS) + 0.5) / PIXELS - 0.5,
      z: (Math.floor(pixel / PIXELS) + 0.5) / PIXELS - 0.5,
    };
    const toWalls = AXES.map(
      (axis) => ((ray[axis] > 0 ? CORRIDOR.max : CORRIDOR.min)[axis] - camera[axis]) / ray[axis],
    );
    const toPerson = 5.05 - camera.x;
    const isOnPerson = Math.abs(camera.y + toPerson * ray.y - 0.5) < 0.28 && camera.z + toPerson * ray.z < 1.78;
    const depth = Math.min(...toWalls, seconds >= 2 && seconds <= 6 && isOnPerson ? toPerson : Infinity);
    for (const [index, axis] of AXES.entries())
      data.setFloat32(pixel * POINT_STEP + 4 * index, camera[axis] + depth * ray[axis], true);
  }
  return {
    width: PIXELS,
    height: PIXELS,
    fields: AXES.map((name, index) => ({ name, offset: 4 * index, datatype: 7, count: 1 })),
    is_bigendian: false,
    point_step: POINT_STEP,
    row_step: PIXELS * POINT_STEP,
    data: new Uint8Array(data.buffer),
  };
}

const grid = VoxelGrid.fromPoints([], { cellSize: 0.1, bounds: CORRIDOR });
const planner = new VoxelPlanner(grid, { radius: 0.2 });

let drone = { x: 1, y: 0.5, z: 1.2 };
let isHovering = false;
for (let seconds = 0; GOAL.x - drone.x > 0.01; seconds++) {
  grid.addScan(drone, fromPointCloud2(cloudAt(seconds, drone)), { range: 6 });
  const route = planner.findPath(drone, GOAL);
  const isBlocked = route.status === 'no-path';
  if (isBlocked !== isHovering) console.log(`${seconds} s: the drone ${isBlocked ? 'hovers' : 'flies on'}`);
  isHovering = isBlocked;
  if (!isBlocked) drone = resample(route, STRIDE)[1];
}
console.log('Arrived.');
