// Drives across a changing costmap, plans again whenever the way ahead is blocked, and draws it all in replay.png.
import { writeFileSync } from 'node:fs';
import { Planner, type Point, resample, type Route, smooth } from 'anyangle';
import { fromCostmap, toPng, updateOccupancyGrid } from 'anyangle/formats';
import { firstCostmap, ROBOT_RADIUS, updateBetween } from './costmaps.ts';

const [START, GOAL] = [
  { x: 1, y: 2.4 },
  { x: 11, y: 4.5 },
];
/** Seconds between messages, and the metres that the robot drives in that time. */
const [PERIOD, STRIDE] = [0.5, 0.25];

const map = fromCostmap(firstCostmap());
const planner = new Planner(map.grid, { radius: ROBOT_RADIUS });
const plans: Route[] = [];
const driven = [START];

function planFrom(position: Point, seconds: number): Point[] {
  const route = smooth(planner, planner.findPath(position, GOAL, { escape: 0.1 }), { turnRadius: 0.5 });
  if (route.status === 'no-path') throw new Error(`No path: ${route.reason}`);
  console.log(`${seconds} s: planned ${route.length.toFixed(1)} m, with turns of ${route.tightestTurn} m`);
  plans.push(route);
  return resample(route.path, STRIDE / 5);
}

for (let seconds = 0, ahead = planFrom(START, 0); ahead.length > 1; seconds += PERIOD) {
  for (let left = STRIDE; left > 0 && ahead.length > 1; driven.push(ahead[0])) {
    const [from, to] = ahead;
    left -= Math.hypot(to.x - from.x, to.y - from.y);
    ahead = ahead.slice(1);
  }
  const changed = updateOccupancyGrid(map, updateBetween(seconds, seconds + PERIOD));
  if (changed > 0 && !planner.isClear(ahead)) ahead = planFrom(ahead[0], seconds + PERIOD);
}

writeFileSync('replay.png', toPng(map, [...plans, { ...plans[0], path: driven }]));
console.log('Arrived. replay.png shows the last costmap, each plan, and on top the way that was driven.');
