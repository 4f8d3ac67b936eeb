// Drives across a changing costmap to a dock, plans again from its pose whenever the way ahead is blocked, and draws it all in replay.png.
import { writeFileSync } from 'node:fs';
import { Planner, restOf, type Route, smooth } from 'anyangle';
import { fromCostmap, toPng, updateOccupancyGrid } from 'anyangle/formats';
import { costmapAt, ROBOT_RADIUS, updateBetween } from './costmaps.ts';
import { type Pose, pursue } from './robot.ts';

const START: Pose = { x: 1, y: 2.4, yaw: Math.PI / 2 };
const DOCK: Pose = { x: 11, y: 4.5, yaw: 0 };
/** Seconds between messages, and the controller's ticks in that time. */
const [PERIOD, TICKS] = [0.5, 10];
/** How far the controller may stray from the path, in metres. */
const TRACKING_ERROR = 0.05;

const map = fromCostmap(costmapAt(0));
const planner = new Planner(map.grid, { radius: ROBOT_RADIUS + TRACKING_ERROR });
const body = new Planner(map.grid, { radius: ROBOT_RADIUS });
const plans: Route[] = [];
const driven = [START];

function planFrom(pose: Pose, seconds: number): Route {
  const shortest = planner.findPath(pose, DOCK, { escape: TRACKING_ERROR });
  const route = smooth(planner, shortest, { turnRadius: 0.5, startYaw: pose.yaw, goalYaw: DOCK.yaw });
  if (route.status === 'no-path') throw new Error(`No path: ${route.reason}`);
  console.log(`${seconds} s: planned ${route.length.toFixed(1)} m, with turns of ${route.tightestTurn} m`);
  plans.push(route);
  return route;
}

let [pose, route] = [START, planFrom(START, 0)];
let [sharpest, touches] = [0, 0];
for (let tick = 1; route.length > 0.02; tick++) {
  const next = pursue(pose, route);
  sharpest = Math.max(sharpest, Math.abs(next.yaw - pose.yaw));
  if (!body.isClear([pose, next])) touches++;
  driven.push((pose = next));
  route = restOf(route, pose);
  if (tick % TICKS !== 0) continue;
  const seconds = (tick / TICKS) * PERIOD;
  const changed = updateOccupancyGrid(map, updateBetween(seconds - PERIOD, seconds));
  if (changed > 0 && !planner.isClear(route.path)) route = planFrom(pose, seconds);
}

writeFileSync('replay.png', toPng(map, [...plans, { ...plans[0], path: driven }]));
const degrees = (radians: number): string => `${Math.abs((radians * 180) / Math.PI).toFixed(0)}°`;
const offBy = Math.atan2(Math.sin(pose.yaw - DOCK.yaw), Math.cos(pose.yaw - DOCK.yaw));
console.log(
  `Arrived with ${touches} touches, ${degrees(offBy)} off the dock's heading. No tick turned by over ${degrees(sharpest)}.`,
);
console.log('replay.png shows the last costmap, each plan, and on top the way that was driven.');
