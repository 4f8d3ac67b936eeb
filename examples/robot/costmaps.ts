// Stands in for Nav2: the costmap of a hall, in which a cart rolls across and a door shuts.
import type { OccupancyGrid, OccupancyGridUpdate } from 'anyangle/formats';

const [WIDTH, HEIGHT, RESOLUTION] = [240, 120, 0.05];
export const ROBOT_RADIUS = 0.22;
const INFLATION_RADIUS = 0.8;

/** Left, bottom, right and top, in metres. */
type Box = [number, number, number, number];

function obstaclesAt(seconds: number): Box[] {
  const cart = Math.min(2.6, 0.4 + 0.6 * seconds);
  return [
    [0, 0, 12, 0.1],
    [0, 5.9, 12, 6],
    [0, 0, 0.1, 6],
    [11.9, 0, 12, 6],
    [8, 0, 8.15, 0.8],
    [8, 1.9, 8.15, seconds < 9 ? 3.9 : 6],
    [8, 5, 8.15, 6],
    [3.6, cart - 0.3, 4.4, cart + 0.7],
  ];
}

/** Nav2's inflation: 100 in an obstacle, 99 within the robot's radius of one, and then falling away. */
function valuesAt(seconds: number, corner = { x: 0, y: 0 }, width = WIDTH, height = HEIGHT): Int8Array {
  const obstacles = obstaclesAt(seconds);
  return new Int8Array(width * height).map((_, cell) => {
    const x = corner.x + ((cell % width) + 0.5) * RESOLUTION;
    const y = corner.y + (Math.floor(cell / width) + 0.5) * RESOLUTION;
    const gaps = obstacles.map(([left, bottom, right, top]) =>
      Math.hypot(Math.max(left - x, 0, x - right), Math.max(bottom - y, 0, y - top)),
    );
    const gap = Math.min(...gaps);
    if (gap <= ROBOT_RADIUS) return gap === 0 ? 100 : 99;
    return gap > INFLATION_RADIUS ? 0 : 98 * Math.exp(-4 * (gap - ROBOT_RADIUS));
  });
}

/** The costmap of the whole hall, or of a part of it. */
export function costmapAt(seconds: number, corner = { x: 0, y: 0 }, width = WIDTH, height = HEIGHT): OccupancyGrid {
  const origin = { position: corner, orientation: { x: 0, y: 0, z: 0, w: 1 } };
  return {
    header: { frame_id: 'map' },
    info: { width, height, resolution: RESOLUTION, origin },
    data: valuesAt(seconds, corner, width, height),
  };
}

/** A rolling window of 8 m a side, with the robot in its middle. It moves by whole cells. */
export function windowAt(seconds: number, robot: { x: number; y: number }): OccupancyGrid {
  const side = 8 / RESOLUTION;
  const [x, y] = [robot.x, robot.y].map((at) => (Math.round(at / RESOLUTION) - side / 2) * RESOLUTION);
  return costmapAt(seconds, { x, y }, side, side);
}

/** The rows that have changed between two times. */
export function updateBetween(before: number, now: number): OccupancyGridUpdate {
  const [old, values] = [valuesAt(before), valuesAt(now)];
  const rows = [...values.keys()].filter((cell) => values[cell] !== old[cell]).map((cell) => Math.floor(cell / WIDTH));
  const [y, end] = rows.length > 0 ? [rows[0], rows[rows.length - 1] + 1] : [0, 0];
  return {
    header: { frame_id: 'map' },
    x: 0,
    y,
    width: WIDTH,
    height: end - y,
    data: values.slice(y * WIDTH, end * WIDTH),
  };
}
