import { checkFinite, checkPoint } from '../../grid/check.ts';
import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Schedule } from '../schedule.ts';
import { clearedStretch } from './clearing.ts';
import { stepsToStop } from './driving.ts';
import type { Member, RobotState } from './member.ts';
import { takeReport } from './reports.ts';
import type { Roster } from './roster.ts';
import { checkStops, type FleetStop } from './stops.ts';

/** Where a robot is, and where it faces. */
export interface RobotPose extends Point {
  /** In radians from +x towards +y. */
  yaw?: number;
}

/** What the robots of one fleet share. */
export interface Shift {
  readonly roster: Roster;
  readonly robots: Map<Member, Robot>;
}

/**
 * What is behind a `Robot`.
 * Its state is that after the last update or the last call on it, so that `update` can tell of every other change.
 */
interface Seat {
  readonly shift: Shift;
  readonly member: Member;
  state: RobotState;
  waitsFor: Member | undefined;
}

/** One robot of a `Fleet`, made by `fleet.add`. */
export class Robot {
  /** @internal */
  readonly [STATE]: Seat;

  /** @internal */
  constructor(shift: Shift, member: Member) {
    this[STATE] = { shift, member, state: 'idle', waitsFor: undefined };
  }

  /** `'blocked'` means that the map has no way to its stop. It goes on when one opens. */
  get state(): RobotState {
    return this[STATE].state;
  }

  get position(): Point {
    return { ...this[STATE].member.position };
  }

  get yaw(): number {
    return this[STATE].member.yaw;
  }

  /** How many stops of its job it has arrived at. */
  get stopsMade(): number {
    return this[STATE].member.stopsMade;
  }

  /** The robot that it stands and waits for. */
  get waitsFor(): Robot | undefined {
    const { shift, waitsFor } = this[STATE];
    return waitsFor && shift.robots.get(waitsFor);
  }

  /**
   * The stretch that it may drive now, from its position on. It must be able to stop at the last point.
   * The first point has the robot's `yaw`. A link leads to a point with `byLink`.
   */
  get cleared(): (RobotPose & { byLink?: boolean })[] {
    const { member } = this[STATE];
    const ahead = member.isHalted && !member.isSimulated ? [] : clearedStretch(member).slice(1);
    return [{ ...member.position, yaw: member.yaw }, ...ahead];
  }

  /** What is expected after `cleared`, as far as it is planned. Times are the seconds since the fleet was made. */
  get schedule(): Schedule {
    const { shift, member } = this[STATE];
    const { radius } = member.planner;
    const path = member.pathOver(member.cleared, member.steps.length, shift.roster.clock);
    const points = path.map(({ x, y, time, byLink }) => (byLink ? { x, y, time, byLink } : { x, y, time }));
    const lacksPlan = member.booked.length === 0 && !member.isIdle;
    const reason = member.isBuried ? 'start-blocked' : member.failure?.reason;
    return lacksPlan && reason ? { status: 'no-path', reason, radius, points } : { status: 'found', radius, points };
  }

  /** Replaces its job. It first drives what it has been cleared for. */
  go(stops: readonly FleetStop[]): void {
    const { member, roster } = partsOf(this);
    const checked = checkStops(member.planner, stops);
    if (roster.work?.member === member) roster.abandonWork();
    if (member.dwellingAt?.dwell === Infinity || member.isGoingToStay) roster.ease();
    member.take(checked, roster.clock);
    refresh(this);
  }

  /** Says where it really is. If that is off its course, it is planned again from there. */
  report(pose: RobotPose): void {
    const { member, roster } = partsOf(this);
    const position = checkPoint('pose', pose);
    if (pose.yaw !== undefined) member.yaw = checkFinite('pose.yaw', pose.yaw);
    if (!member.isSimulated) takeReport(member, position, roster);
    else if (distance(position, member.position) > 0) {
      member.position = position;
      roster.cut(member, 0);
    }
    member.returnIfDisplaced();
  }

  /** Stops it as soon as it can. It keeps its job, and others go round it. */
  halt(): void {
    const { member, roster } = partsOf(this);
    if (member.isHalted) return;
    member.isHalted = true;
    roster.cut(member, stepsToStop(member));
    refresh(this);
  }

  resume(): void {
    const { member, roster } = partsOf(this);
    if (!member.isHalted) return;
    member.isHalted = false;
    roster.ease();
    refresh(this);
  }

  /** Takes it off the site. Its other methods then throw. */
  remove(): void {
    const { shift, member } = this[STATE];
    if (!shift.robots.delete(member)) return;
    shift.roster.remove(member);
    shift.roster.ease();
    member.take([], shift.roster.clock);
    refresh(this);
  }
}

/** Brings what a robot shows up to date. */
export function refresh(robot: Robot): void {
  Object.assign(robot[STATE], robot[STATE].member.describe());
}

function partsOf(robot: Robot): { member: Member; roster: Roster } {
  const { shift, member } = robot[STATE];
  if (!shift.robots.has(member)) throw new Error('This robot has been removed. Add a new one.');
  return { member, roster: shift.roster };
}
