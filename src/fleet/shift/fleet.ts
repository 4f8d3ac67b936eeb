import {
  checkAtLeast,
  checkBoolean,
  checkFinite,
  checkOptions,
  checkPoint,
  checkPositive,
  checkRate,
  refuse,
} from '../../grid/check.ts';
import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { Planner } from '../../planner/planner.ts';
import { type Budget, Meter } from '../../search/budget.ts';
import { clearAhead } from './clearing.ts';
import { Dispatcher } from './dispatcher.ts';
import { advance } from './driving.ts';
import { EditWatch } from './edits.ts';
import { Member } from './member.ts';
import { refresh, Robot, type RobotPose, type Shift } from './robot.ts';
import { Roster } from './roster.ts';
import { settle } from './settling.ts';
import type { Step } from './track.ts';

export interface ShiftOptions {
  /** The least distance between two robots' bodies, in world units. Default 0. */
  gap?: number;
  /** With `false`, only `report` moves a robot, and the fleet is a traffic manager for real ones. Default `true`. */
  simulate?: boolean;
}

export interface RobotOptions {
  /** The most that it drives, in world units a second. On ground of a cost above 1, it is divided by that cost. */
  speed: number;
  /** In world units a second, each second, for speeding up and for braking. By default there is no limit. */
  acceleration?: number;
  /** In radians a second, on the spot. By default there is no limit. */
  turnRate?: number;
  /** Where it goes whenever it is idle. */
  park?: Point;
}

/**
 * Simulated robots are cleared anew at least this often, in seconds, unless one update would take more than the most
 * ticks.
 */
const LONGEST_TICK = 0.1;
const MOST_TICKS = 100_000;
/**
 * Planning stops when this share of a budget's time is left.
 * Booking a plan and moving the robots cannot be paused, and need it.
 */
const KEPT_BACK = 0.3;
/** A new robot may overlap another by this share of their radii, since a measured pose is never exact. */
const MEASURING_ERROR = 0.1;

/** Runs the robots of a site: it plans their jobs, and clears each for a few seconds of its way at a time. */
export class Fleet {
  private readonly shift: Shift;
  private readonly gap: number;
  private readonly isSimulated: boolean;
  private readonly dispatcher: Dispatcher;
  private readonly edits = new EditWatch();

  constructor(options: ShiftOptions = {}) {
    checkOptions('Fleet', options, ['gap', 'simulate']);
    this.gap = checkAtLeast('gap', options.gap ?? 0, 0);
    this.isSimulated = checkBoolean('simulate', options.simulate ?? true);
    this.shift = { roster: new Roster(), robots: new Map() };
    this.dispatcher = new Dispatcher(this.shift.roster);
  }

  /** In the order in which they were added. */
  get robots(): Robot[] {
    return [...this.shift.robots.values()];
  }

  /**
   * The planner gives the robot's map and radius.
   * It throws if the robot overlaps another, or ground that another is cleared for.
   */
  add(planner: Planner, pose: RobotPose, options: RobotOptions): Robot {
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    checkOptions('fleet.add', options, ['speed', 'acceleration', 'turnRate', 'park']);
    const limits = {
      speed: checkPositive('speed', options.speed),
      acceleration: checkRate('acceleration', options.acceleration ?? Infinity),
      turnRate: checkRate('turnRate', options.turnRate ?? Infinity),
      isSimulated: this.isSimulated,
    };
    const position = checkPoint('pose', pose);
    const member = new Member(
      planner,
      planner.radius + this.gap / 2,
      limits,
      position,
      checkFinite('pose.yaw', pose.yaw ?? 0),
    );
    member.park = options.park === undefined ? undefined : checkPoint('park', options.park);
    this.checkRoom(member);

    const { shift } = this;
    const robot = new Robot(shift, member);
    shift.robots.set(member, robot);
    shift.roster.add(member);
    return robot;
  }

  /**
   * Plans within the budget, or to the end if there is none, and lets some seconds pass.
   * Returns the robots whose `state` or `stopsMade` has changed.
   */
  update(seconds: number, budget?: Budget): Robot[] {
    checkAtLeast('seconds', seconds, 0);
    const meter = new Meter(budget);
    meter.keepBack(KEPT_BACK);
    const { robots } = this;
    const states = robots.map(({ state }) => state);
    const stops = robots.map(({ stopsMade }) => stopsMade);
    if (robots.length > 0) this.run(seconds, meter);
    else this.shift.roster.clock += seconds;
    for (const robot of robots) refresh(robot);
    return robots.filter(({ state, stopsMade }, index) => state !== states[index] || stopsMade !== stops[index]);
  }

  private run(seconds: number, meter: Meter): void {
    const { isSimulated } = this;
    const { roster } = this.shift;
    const { members } = roster;
    this.edits.catchUp(roster);
    const ticks = isSimulated ? Math.max(1, Math.min(MOST_TICKS, Math.ceil(seconds / LONGEST_TICK - 1e-9))) : 1;
    for (let tick = 0; tick < ticks; tick++) {
      for (const member of members) if (member.isUnsettled) settle(member, roster);
      if (tick === 0 || !meter.spent) this.dispatcher.work(meter);
      for (const member of members) clearAhead(member, roster);
      roster.clock += seconds / ticks;
      for (const member of members) {
        advance(member, seconds / ticks, roster.order);
        member.withdrawn.wait(seconds / ticks);
        const isToDrive = !isSimulated && member.cleared > 0 && member.steps[0].isDriven;
        member.stalledFor = isToDrive ? member.stalledFor + seconds : 0;
      }
    }
    // So that a robot which has just come to the end of its stretch shows what it waits for.
    for (const member of members) if (member.cleared === 0 && member.booked.length > 0) clearAhead(member, roster);
  }

  private checkRoom(member: Member): void {
    const { position, planner } = member;
    for (const [index, robot] of this.robots.entries()) {
      const other = robot[STATE].member;
      const where = `The new robot at (${position.x}, ${position.y})`;
      const radii = planner.radius + other.planner.radius;
      const gap = distance(position, other.position);
      if (gap < (1 - MEASURING_ERROR) * radii)
        throw new RangeError(
          `${where} overlaps robots[${index}]: they are ${gap} apart, and the radii add up to ${radii}.`,
        );
      const reach = (member.radius + other.radius) * (1 - 1e-9);
      const isInTheWay = (step: Step): boolean => step.kind !== 'dwell' && step.comesNear(position, reach);
      if (other.steps.slice(0, other.cleared).some(isInTheWay) || other.withdrawn.some(isInTheWay))
        throw new RangeError(
          `${where} would overlap ground that robots[${index}] is cleared for. Add it once that has passed.`,
        );
    }
  }
}
