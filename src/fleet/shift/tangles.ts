// The last resort for a robot that cannot get to its stop: it and those nearest to its way are solved as a knot.
import type { Task } from '../../search/budget.ts';
import { type Course, courseAlong } from '../course.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { lastOf, type Timetable } from '../timetable.ts';
import { knotsRound, type Tangled, untangle } from '../untangle.ts';
import type { StopVisit } from './booking.ts';
import { findCourse, standersOn, wayPast } from './making-way.ts';
import type { Member } from './member.ts';
import { giveUpPlan } from './overtaking.ts';
import type { Stop } from './stops.ts';

type Table = Timetable<Member>;

/** The course begins at the end of the robot's path. */
export function* solveTangle(table: Table, member: Member, course: Course, stop: Stop): Task<boolean> {
  const isTaken = standersOn(table, { member, way: [lastOf(course)] }).some((other) => other.isGoingToStay);
  if (isTaken || !(yield* wayPast(table, member, course, (other) => other.isFixed))) return false;
  const others = table.movers.filter((other) => !other.isFixed);
  for (const knot of knotsRound(table, member, course, others)) {
    const { mark } = table;
    if (yield* solveFor(table, knot, [lastOf(course)], stop)) return true;
    table.undoTo(mark);
  }
  return false;
}

/** The first of the knot is the robot that is stuck. */
function* solveFor(table: Table, knot: readonly Member[], places: Point[], stop: Stop): Task<boolean> {
  const goals = new Map([[knot[0], { places, stop }]]);
  // One that is going to stay cannot leave again. So all give up their plans, and make for their next stops together.
  if (knot.some((member) => member.isGoingToStay)) {
    for (const member of knot) {
      const next = member.booked.at(0);
      if (next && next.index < member.cleared) {
        if (member.isGoingToStay) return false;
        continue;
      }
      if (next?.stop) goals.set(member, { places: [next.b], stop: next.stop });
      giveUpPlan(table, member);
    }
    if (!knot.every((member) => table.canStay(member))) return false;
  }

  const tangled: Tangled<Member>[] = [];
  for (const mover of knot) {
    const goal = goals.get(mover);
    const found = goal && (yield* findCourse(mover, table.endOf(mover), goal.places, table));
    if (found && 'reason' in found) return false;
    tangled.push({ mover, course: found?.course });
  }
  if (!(yield* untangle(table, tangled))) return false;
  for (const [member, goal] of goals) {
    const visit: StopVisit = { dwell: goal.stop.dwell, stop: goal.stop };
    const here = courseAlong(member.planner[STATE].map, [table.endOf(member)]);
    yield* table.send(member, table.pathOf(member), here, visit);
  }
  return true;
}
