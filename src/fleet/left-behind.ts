// The last resort of `planFleet`, for robots that prioritised planning has left at their starts.
// Each is planned together with a few robots near its way. Such a group is a "knot": see untangle.ts.
import type { Point } from '../grid/point.ts';
import { pointsOf } from '../planner/route.ts';
import { runToEnd } from '../search/budget.ts';
import { courseAlong } from './course.ts';
import type { Scratch } from './safe-intervals.ts';
import type { Obstacle, TimedPoint } from './schedule.ts';
import type { Site } from './site.ts';
import { type Path, Timetable } from './timetable.ts';
import type { Robot } from './trips.ts';
import { knotsRound, type Tangled, untangle } from './untangle.ts';

/** No further knot is tried after this many expansions. */
const EFFORT = 30_000;

type Plan = TimedPoint[] | undefined;

/**
 * Returns the plans, with one added for each further robot that can be brought to its goal.
 * Other robots may leave their goals to let it by, and then come back.
 */
export function fetchLeftBehind(
  robots: readonly Robot[],
  plans: readonly Plan[],
  obstacles: readonly Obstacle[],
  site: Site,
  scratch: Scratch,
): readonly Plan[] {
  const left = new Set(robots.filter((robot, index) => !robot.reason && !plans[index]));
  if (left.size === 0) return plans;
  const table = new Timetable<Robot>(site, scratch);
  for (const { radius, points } of obstacles) table.file({ ...robots[0], radius, reason: 'unreachable' }, points);
  for (const [index, robot] of robots.entries())
    table.file(robot, plans[index] ?? [{ ...robot.start, time: robot.startTime }]);
  // A robot with no path must stay at its start, and so must one that an obstacle runs into there.
  const now = robots.reduce((first, { startTime }) => Math.min(first, startTime), Infinity);
  const movable = robots.filter(
    (robot) => !robot.reason && (!left.has(robot) || table.canStay(robot, { ...robot.start, time: now })),
  );
  const until = scratch.expansions + EFFORT;
  for (const robot of left) {
    if (!movable.includes(robot)) continue;
    for (const knot of knotsRound(table, robot, robot.course, movable)) {
      if (scratch.expansions >= until) break;
      const solve = (fineness: number): boolean => {
        table.fineness = fineness;
        return runToEnd(
          untangle(
            table,
            knot.map((each) => tangled(each, table.endOf(each))),
          ),
        );
      };
      if (!solve(0) && !(robot.map.radius >= 2 && solve(2))) continue;
      for (const each of knot) left.delete(each);
      break;
    }
  }
  return robots.map((robot) => (robot.reason || left.has(robot) ? undefined : plainPoints(table.pathOf(robot))));
}

function tangled(mover: Robot, from: Point): Tangled<Robot> {
  return { mover, course: courseAlong(mover.map, pointsOf(mover.planner.findPath(from, mover.goal))) };
}

/** A path without the `EndOfVisit` points that the timetable adds. In `planFleet`, a visit takes no time. */
function plainPoints(path: Path): TimedPoint[] {
  return path.filter((point) => !('visit' in point));
}
