// Drives to a dock that is out of sight, with a costmap that rolls along. One planner and one keep-out zone serve throughout.
import { Planner, type Point, resample } from 'anyangle';
import { fromCostmap, updateOccupancyGrid } from 'anyangle/formats';
import { ROBOT_RADIUS, windowAt } from './costmaps.ts';

const DOCK = { x: 11, y: 4.5 };
/** A wet floor, which lies beyond the first window. */
const SPILL = { x: 6.5, y: 3.2, radius: 0.8 };
/** The seconds between messages, and the metres that the robot drives in that time. */
const PERIOD = 0.2;
const STRIDE = 0.1;

const gap = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

let robot = { x: 1, y: 2.4 };
const map = fromCostmap(windowAt(0, robot));
const planner = new Planner(map.grid, { radius: ROBOT_RADIUS });
map.grid.addZone({ circle: SPILL });

let ticks = 0;
let touches = 0;
let wetTicks = 0;
while (gap(robot, DOCK) > 0.01) {
  updateOccupancyGrid(map, windowAt(++ticks * PERIOD, robot));
  // Until the dock is in the window, `nearest` leads to the point of the window that is closest to it.
  const route = planner.findPath(robot, DOCK, { nearest: true });
  if (route.status === 'no-path') throw new Error(`No path: ${route.reason}`);
  robot = resample(route, STRIDE).at(1) ?? robot;
  if (!planner.isClear([robot])) touches++;
  if (gap(robot, SPILL) < SPILL.radius + ROBOT_RADIUS) wetTicks++;
}
console.log(`Arrived after ${ticks} windows, with ${touches} touches, and ${wetTicks} ticks in the keep-out zone.`);
