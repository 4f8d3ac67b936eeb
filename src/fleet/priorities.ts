// Prioritised planning: robots are planned one by one, each round those before it. One that finds no way goes to the
// front, and those whose plans then meet it go to the back and are planned again.
import { gapToWay } from '../geometry/polyline.ts';
import { runToEnd } from '../search/budget.ts';
import { findTimedPath, type Scratch } from './safe-intervals.ts';
import { followedBy, type Obstacle, type TimedPoint } from './schedule.ts';
import type { Site } from './site.ts';
import { type Sweep, sweepOf, sweepsOf, Traffic } from './traffic.ts';
import { aloneFrom, type Robot } from './trips.ts';

/**
 * The settings of a robot's search, by how often the robot has failed.
 * - `fineness`: a finer lattice finds tighter places to give way.
 * - `patience`: the most expansions. More of them find longer ways round.
 * - `delay`: the robot sets out late by this share of the fleet's longest trip, so that others can get out of its way.
 */
const TRIES = [
  { fineness: 0, patience: 20_000, delay: 0 },
  { fineness: 0, patience: 60_000, delay: 0 },
  { fineness: 1, patience: 60_000, delay: 0 },
  { fineness: 1, patience: 60_000, delay: 1 / 8 },
  { fineness: 2, patience: 60_000, delay: 1 / 2 },
  { fineness: 2, patience: 60_000, delay: 2 },
];
/**
 * Nobody gets another try once this many expansions have been in vain.
 * They are counted from the last time that more robots had a plan than ever before.
 */
const EFFORT_IN_VAIN = 30_000;
/** That limit grows by this many expansions for each robot of the fleet. */
const EFFORT_IN_VAIN_EACH = 300;
/** The limit is this many times higher while no robot has used up its tries. */
const WHILE_ALL_MAY_ARRIVE = 4;
/** The expansions that each round of a search may take, once that limit has been passed. */
const LAST_PATIENCES = [500, 1000, 2000, 4000];
/** The expansions that may then be spent on making plans better. */
const TIDYING_EFFORT = 30_000;
/** Others keep off the start of a robot that is not yet planned, for as long as it takes to drive this many radii. */
const HEAD_START = 4;

/** A robot, and how its planning stands. */
interface Entry {
  readonly robot: Robot;
  failures: number;
  points: TimedPoint[] | undefined;
  /** The moves that are booked for this robot in the traffic. */
  sweeps: Sweep[];
}

const durationOf = ({ robot }: Entry): number => robot.duration;
const arrivalOf = (points: TimedPoint[] | undefined): number => points?.at(-1)?.time ?? Infinity;

type Plans = (TimedPoint[] | undefined)[];

/**
 * The points of each robot that gets a plan. On a packed floor, a robot may use up its tries only because others keep
 * going before it. If so, and there is effort to spare, all is planned once more with no limit on those tries,
 * for as long as the first time took.
 */
export function planByPriority(
  robots: readonly Robot[],
  obstacles: readonly Obstacle[],
  site: Site,
  scratch: Scratch,
  report: (share: number) => void,
): Plans {
  const first = new Priorities(robots, obstacles, site, scratch, undefined);
  const plans = first.plan(report);
  if (first.isHopeless || !first.hasRunOutOfTries) return plans;
  const again = new Priorities(robots, obstacles, site, scratch, 2 * scratch.expansions).plan(report);
  return again.filter(Boolean).length > plans.filter(Boolean).length ? again : plans;
}

class Priorities {
  /** Further tries are not worth their time. */
  isHopeless = false;
  /** Some robot has failed with every entry of `TRIES`. */
  hasRunOutOfTries = false;
  /** If set, a robot may go to the front again and again, until there have been this many expansions in all. */
  private readonly persistsUntil: number | undefined;
  private readonly entries: Entry[];
  private readonly traffic: Traffic;
  /**
   * Planning begins at the earliest start time.
   * Where an obstacle was before then does not matter, even if a robot starts there.
   */
  private readonly now: number;
  /** The seconds that the longest trip takes alone, plus the slack. */
  private readonly longestTrip: number;
  private readonly scratch: Scratch;
  /** The robots that have a plan, by priority. */
  private planned: Entry[] = [];
  /** The robots that wait for a plan. One that is in neither list stays at its start. */
  private waiting: Entry[] = [];

  constructor(
    robots: readonly Robot[],
    obstacles: readonly Obstacle[],
    site: Site,
    scratch: Scratch,
    persistsUntil: number | undefined,
  ) {
    this.persistsUntil = persistsUntil;
    this.scratch = scratch;
    this.entries = robots.map((robot) => ({ robot, failures: 0, points: undefined, sweeps: [] }));
    this.traffic = new Traffic(site);
    this.now = robots.reduce((first, { startTime }) => Math.min(first, startTime), Infinity);
    this.longestTrip = this.withPaths().reduce((most, entry) => Math.max(most, durationOf(entry)), 0) + site.slack;
    for (const obstacle of obstacles) this.traffic.add(sweepsOf(obstacle));
  }

  plan(report: (share: number) => void): Plans {
    const { entries, scratch } = this;
    const effortInVain = EFFORT_IN_VAIN + EFFORT_IN_VAIN_EACH * entries.length;
    let record = { planned: 0, expansions: scratch.expansions };
    this.keepOwnPaths();
    for (let entry = this.waiting.shift(); entry; entry = this.waiting.shift()) {
      const isAnyLeft = entries.some(({ failures }) => failures >= TRIES.length);
      this.isHopeless ||=
        scratch.expansions > record.expansions + (isAnyLeft ? 1 : WHILE_ALL_MAY_ARRIVE) * effortInVain;
      if (this.persistsUntil !== undefined && ++scratch.expansions > this.persistsUntil) return [];
      if (this.findPlan(entry)) this.planned.push(entry);
      else if (this.isHopeless) this.leave(entry);
      else this.promote(entry);
      if (this.planned.length > record.planned)
        record = { planned: this.planned.length, expansions: scratch.expansions };
      report(1 - this.waiting.length / entries.length);
    }
    if (entries.some(({ failures }) => failures >= TRIES.length || TRIES[failures].delay > 0)) this.tidy();
    this.returnToOwnPaths();
    return entries.map(({ points }) => points);
  }

  /** The robots that have a path when alone, shortest trip first. */
  private withPaths(): Entry[] {
    return this.entries.filter(({ robot }) => !robot.reason).sort((a, b) => durationOf(a) - durationOf(b));
  }

  /** Robots whose own paths meet nobody else's keep them. The others wait their turn. */
  private keepOwnPaths(): void {
    for (const entry of this.entries) {
      const { robot } = entry;
      this.book(entry, sweepsOf({ radius: robot.radius, points: aloneFrom(robot, robot.startTime) }));
    }
    for (const entry of this.withPaths()) (this.takeOwnPath(entry) ? this.planned : this.waiting).push(entry);
    for (const entry of this.waiting) this.holdStart(entry);
  }

  /** Plans a robot among all that is in the traffic. */
  private findPlan(entry: Entry): boolean {
    const departure = entry.robot.startTime + TRIES[entry.failures].delay * this.longestTrip;
    const alone = aloneFrom(entry.robot, departure);
    this.book(entry, []);
    this.settle(entry, this.admits(entry, alone) ? alone : this.search(entry, departure));
    return entry.points !== undefined;
  }

  /**
   * Moves a robot that has failed to the front: it gets a plan that heeds no other robot's plan.
   * If even that fails, it is left at its start. Either way, the plans that now meet it are undone.
   */
  private promote(failed: Entry): void {
    const others = this.planned;
    for (const entry of others) this.holdStart(entry);
    if (failed.failures < TRIES.length - 1 || this.persistsUntil === undefined) failed.failures++;
    this.hasRunOutOfTries ||= failed.failures === TRIES.length;
    while (failed.failures < TRIES.length && !this.findPlan(failed)) failed.failures++;
    this.planned = failed.points ? [failed] : [];
    for (const entry of [...others, ...this.waiting]) this.book(entry, []);
    const undone: Entry[] = [];
    for (const entry of others) {
      const stays = entry.points !== undefined && this.admits(entry, entry.points);
      if (stays) this.settle(entry, entry.points);
      else entry.points = undefined;
      (stays ? this.planned : undone).push(entry);
    }
    this.waiting = [...undone, ...this.waiting];
    for (const entry of this.waiting) this.holdStart(entry);
  }

  /** Leaves a robot at its start, and undoes the plans that pass there. */
  private leave(failed: Entry): void {
    const { start, radius } = failed.robot;
    const reach = radius - this.traffic.site.tolerance;
    const undone = this.planned.filter(({ robot, points = [] }) => gapToWay(start, points) < reach + robot.radius);
    failed.failures = TRIES.length;
    this.planned = this.planned.filter((entry) => !undone.includes(entry));
    this.waiting.push(...undone);
    for (const entry of undone) {
      entry.points = undefined;
      this.holdStart(entry);
    }
  }

  /**
   * Plans the robots again, one at a time, while that helps. There are two things to gain:
   * - A plan may wait for a robot that has since been planned anew, or left at its start.
   * - A robot that was left at its start may have a way after all.
   */
  private tidy(): void {
    const until = this.scratch.expansions + TIDYING_EFFORT;
    const entries = this.withPaths().sort((a, b) => Number(!b.points) - Number(!a.points));
    for (let isBetter = true; isBetter;) {
      isBetter = false;
      for (const entry of entries) if (this.scratch.expansions < until && this.improve(entry)) isBetter = true;
    }
  }

  /** A robot may have gone round a plan that has since changed. If its own path is now free, it takes that. */
  private returnToOwnPaths(): void {
    let others = this.withPaths();
    for (let count = Infinity; others.length < count;) {
      count = others.length;
      others = others.filter((entry) => !this.takeOwnPath(entry));
    }
  }

  /** Says whether the robot's own path meets nobody in the traffic. If so, it is now the robot's plan. */
  private takeOwnPath(entry: Entry): boolean {
    const points = aloneFrom(entry.robot, entry.robot.startTime);
    this.traffic.remove(entry.sweeps);
    const isFree = this.admits(entry, points);
    if (isFree) {
      entry.points = points;
      entry.sweeps = sweepsOf({ radius: entry.robot.radius, points });
    }
    this.traffic.add(entry.sweeps);
    return isFree;
  }

  /** Plans a robot again among all the others, and says whether it then arrives sooner. */
  private improve(entry: Entry): boolean {
    const { robot, points } = entry;
    const step = (robot.map.cellSize + robot.radius) / robot.speed;
    if (arrivalOf(points) < robot.startTime + durationOf(entry) + step) return false;
    this.book(entry, []);
    const found = this.search(entry, robot.startTime);
    const isBetter = arrivalOf(found) < arrivalOf(points) - step / 100;
    this.settle(entry, isBetter ? found : points);
    return isBetter;
  }

  private search({ robot, failures }: Entry, departure: number): TimedPoint[] | undefined {
    const { traffic, scratch, now } = this;
    const { fineness, patience } = TRIES[failures] ?? TRIES[1];
    const roadmap = scratch.roadmaps.for(robot.map, fineness);
    const start = { ...robot.start, time: departure };
    const search = {
      roadmap,
      traffic,
      mover: robot,
      start,
      since: now,
      yaw: 0,
      patiences: this.isHopeless ? LAST_PATIENCES : [patience],
      scratch,
    };
    const way = runToEnd(findTimedPath(search, robot.course, { dwell: Infinity, outruns: true }));
    return way && followedBy([{ ...robot.start, time: robot.startTime }], way);
  }

  private admits({ robot: { radius } }: Entry, points: TimedPoint[]): boolean {
    return this.traffic.admits(sweepsOf({ radius, points }, this.now));
  }

  /** With no points, the robot stands at its start for ever. */
  private settle(entry: Entry, points: TimedPoint[] | undefined): void {
    const { radius, start, startTime } = entry.robot;
    entry.points = points;
    this.book(entry, sweepsOf({ radius, points: points ?? [{ ...start, time: startTime }] }));
  }

  /** Books only the robot's start, until it has had its `HEAD_START`. */
  private holdStart(entry: Entry): void {
    const { start, startTime, radius, speed } = entry.robot;
    this.book(entry, [sweepOf(start, start, -Infinity, startTime + (HEAD_START * radius) / speed, radius)]);
  }

  /** Replaces what the traffic holds for a robot. */
  private book(entry: Entry, sweeps: Sweep[]): void {
    this.traffic.remove(entry.sweeps);
    this.traffic.add((entry.sweeps = sweeps));
  }
}
