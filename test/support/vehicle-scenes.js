// Small rooms for vehicles, in metres, with cells of 0.05. Each can be turned, so that its walls do not lie along the grid.
import { Grid } from 'anyangle';
import { CAR, CART, FORKLIFT } from './vehicle-judge.js';

const CELL = 0.05;

/** A room of a width and a height, with walls where `isWall` says. `pose` places a pose in it. */
export function room(width, height, isWall, angle = 0) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [across, down] = [width * cos + height * sin, width * sin + height * cos].map((side) =>
    Math.ceil(side / CELL - 1e-9),
  );
  const left = height * sin;
  const grid = Grid.fromCosts(
    across,
    down,
    (col, row) => {
      const [u, v] = [(col + 0.5) * CELL - left, (row + 0.5) * CELL];
      const [x, y] = [u * cos + v * sin, v * cos - u * sin];
      return x < 0 || y < 0 || x > width || y > height || isWall(x, y) ? Infinity : 1;
    },
    { cellSize: CELL },
  );
  return { grid, pose: (x, y, yaw) => ({ x: left + x * cos - y * sin, y: x * sin + y * cos, yaw: yaw + angle }) };
}

/** Two halls, with a door or a passage between them. */
export function door(random, { width, depth = 0.1, angle, vehicle = CART }) {
  const isWall = (x, y) => x > 4 && x < 4 + depth && !(y > 2 && y < 2 + width);
  const { grid, pose } = room(8 + depth, 5, isWall, angle);
  const [start, goal] = [1, 5 + depth].map((left) =>
    pose(left + 2 * random.next(), 1 + 3 * random.next(), 7 * random.next()),
  );
  return { grid, vehicle, start, goal };
}

/** An aisle 3.5 wide, and a bay 1.3 wide in its racking. */
export function bay(angle) {
  const { grid, pose } = room(14, 6, (x, y) => y > 3.5 && !(x > 7 && x < 8.3), angle);
  return { grid, vehicle: FORKLIFT, start: pose(2, 1.75, 0), goal: pose(7.65, 4.2, Math.PI / 2) };
}

/** Two cars along a wall, with 1.15 between them. */
export function parking(angle) {
  const { grid, pose } = room(6, 2.2, (x, y) => y < 0.5 && ((x > 1.7 && x < 2.4) || (x > 3.55 && x < 4.25)), angle);
  return { grid, vehicle: CAR, start: pose(0.6, 1.1, 0), goal: pose(2.775, 0.29, 0) };
}
