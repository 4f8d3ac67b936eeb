// Prioritised planning: robots are planned one by one, each round those before it. One that finds no way goes to the
// front, and planning begins again.
import type { AgentMap } from '../geometry/agent-map.ts';
import { Roadmap } from './roadmap.ts';
import { findTimedPath, Scratch } from './safe-intervals.ts';
import type { Obstacle, Schedule, TimedPoint } from './schedule.ts';
import { type Sweep, sweepOf, sweepsOf, Traffic } from './traffic.ts';
import {
  aloneFrom,
  checkApart,
  checkFleetOptions,
  checkTrips,
  type FleetOptions,
  type FleetTrip,
  type Robot,
  robotFor,
} from './trips.ts';
import { type Site, siteFor } from './site.ts';

/**
 * What a robot tries each time. A finer lattice finds tighter places to give way, and more vertices find longer ways
 * round. At the front, it sets out late by a share of the fleet's longest trip, so that others have time to get out of its way.
 */
const TRIES = [
  { fineness: 0, vertices: 30_000, delay: 0 },
  { fineness: 0, vertices: 120_000, delay: 0 },
  { fineness: 1, vertices: 120_000, delay: 0 },
  { fineness: 1, vertices: 120_000, delay: 1 / 8 },
  { fineness: 2, vertices: 120_000, delay: 1 / 2 },
  { fineness: 2, vertices: 120_000, delay: 2 },
];
/** Others keep off the start of a robot that is not yet planned, for as long as it takes to drive this many radii. */
const HEAD_START = 4;
/** A roadmap that has grown past this many vertices is dropped, and made anew as it is needed. */
const MOST_VERTICES = 400_000;

/** A robot, and how its planning stands. */
interface Entry {
  readonly robot: Robot;
  failures: number;
  /** Its last plan, which is kept for as long as it meets nobody who comes before it. */
  points: TimedPoint[] | undefined;
  /** What it has in the traffic. */
  sweeps: Sweep[];
}

/**
 * Plans timed paths on which no two robots overlap, in the order of the trips. A robot with no path stays at its start,
 * and all others keep clear of it. It throws if two starts overlap, or two goals.
 */
export function planFleet(trips: readonly FleetTrip[], options: FleetOptions = {}): Schedule[] {
  const checked = checkTrips(trips);
  const { obstacles, slack, onProgress } = checkFleetOptions(options);
  // A tenth of the work is put down to the robots' own paths.
  const robots = checked.map((trip, index) => {
    onProgress((0.1 * index) / checked.length);
    return robotFor(trip);
  });
  const entries: Entry[] = robots.map((robot) => ({ robot, failures: 0, points: undefined, sweeps: [] }));
  if (robots.length > 0) {
    const site = siteFor(robots, slack);
    checkApart(robots, site.tolerance);
    let done = 0;
    new Fleet(entries, obstacles, site).plan((share) => {
      if (share > done) onProgress(0.1 + 0.9 * (done = share));
    });
  }
  onProgress(1);
  return entries.map(({ robot: { radius, reason, start, startTime }, points }) =>
    points
      ? { status: 'found', radius, points }
      : { status: 'no-path', reason: reason ?? 'crowded', radius, points: [{ ...start, time: startTime }] },
  );
}

class Fleet {
  private readonly traffic: Traffic;
  /** The robots that may yet get a path, by priority. */
  private order: Entry[];
  /** In seconds, if it runs late. */
  private readonly longestTrip: number;
  private readonly roadmaps = new Map<AgentMap, Map<number, Roadmap>>();
  private readonly scratch = new Scratch();

  constructor(entries: Entry[], obstacles: readonly Obstacle[], site: Site) {
    this.traffic = new Traffic(site);
    for (const obstacle of obstacles) this.traffic.add(sweepsOf(obstacle));
    for (const entry of entries) this.book(entry, aloneFrom(entry.robot, entry.robot.startTime));
    // Robots that meet nobody come first, and so keep their own paths. Then come the shortest trips.
    const moving = entries.filter(({ robot }) => !robot.reason);
    for (const entry of moving) {
      const points = aloneFrom(entry.robot, entry.robot.startTime);
      this.traffic.remove(entry.sweeps);
      if (this.admits(entry, points)) entry.points = points;
      this.traffic.add(entry.sweeps);
    }
    const durationOf = ({ robot }: Entry): number => robot.cost / robot.speed;
    this.order = moving.sort((a, b) => +!a.points - +!b.points || durationOf(a) - durationOf(b));
    this.longestTrip = moving.reduce((most, entry) => Math.max(most, durationOf(entry)), 0) + site.slack;
  }

  plan(report: (share: number) => void): void {
    for (let failed = this.planInOrder(report); failed; failed = this.planInOrder(report)) {
      const { robot } = failed;
      failed.points = undefined;
      this.order = this.order.filter((entry) => entry !== failed);
      if (++failed.failures < TRIES.length) this.order.unshift(failed);
      else this.book(failed, [{ ...robot.start, time: robot.startTime }]);
    }
    if (this.order.some(({ failures }) => TRIES[failures].delay > 0))
      for (const entry of this.order) this.hasten(entry);
  }

  /** Returns the first robot that finds no way. */
  private planInOrder(report: (share: number) => void): Entry | undefined {
    for (const entry of this.order) {
      const { start, startTime, radius, speed } = entry.robot;
      const until = entry.points ? startTime : startTime + (HEAD_START * radius) / speed;
      this.replace(entry, [sweepOf(start, start, -Infinity, until, radius)]);
    }
    for (const [index, entry] of this.order.entries()) {
      const departure = entry.robot.startTime + TRIES[entry.failures].delay * this.longestTrip;
      this.replace(entry, []);
      const known = [aloneFrom(entry.robot, departure), entry.points];
      entry.points = known.find((points) => points && this.admits(entry, points)) ?? this.search(entry, departure);
      if (!entry.points) return entry;
      this.book(entry, entry.points);
      report(index / this.order.length);
    }
    return undefined;
  }

  /** Plans a robot again among all others, which takes out what it has waited for nothing. */
  private hasten(entry: Entry): void {
    const { robot, points = [] } = entry;
    const arrival = points[points.length - 1].time;
    if (arrival <= robot.startTime + (robot.cost / robot.speed) * (1 + 1e-9)) return;
    this.replace(entry, []);
    const found = this.search(entry, robot.startTime);
    entry.points = found && found[found.length - 1].time < arrival ? found : points;
    this.book(entry, entry.points);
  }

  private search({ robot, failures }: Entry, departure: number): TimedPoint[] | undefined {
    const { fineness, vertices } = TRIES[failures];
    const roadmap = this.roadmapFor(robot.map, fineness);
    return findTimedPath({ roadmap, traffic: this.traffic, robot, departure, vertices, scratch: this.scratch });
  }

  /** Vertices are at first about a radius apart, or a cell for small robots. At the finest, they are a cell apart, or half a cell. */
  private roadmapFor(map: AgentMap, fineness: number): Roadmap {
    const coarse = Math.max(1, Math.floor(map.radius));
    const spacing = [coarse, coarse / 2, Math.min(1, coarse / 2)][fineness];
    const bySpacing = this.roadmaps.get(map) ?? new Map<number, Roadmap>();
    const kept = bySpacing.get(spacing);
    const roadmap = kept && kept.vertices.length < MOST_VERTICES ? kept : new Roadmap(map, spacing);
    this.roadmaps.set(map, bySpacing.set(spacing, roadmap));
    return roadmap;
  }

  /** What obstacles did before the robot's start time is past, and so is no reason to refuse it. */
  private admits({ robot: { radius, startTime } }: Entry, points: TimedPoint[]): boolean {
    return this.traffic.admits(sweepsOf({ radius, points }, startTime));
  }

  private book(entry: Entry, points: TimedPoint[]): void {
    this.replace(entry, sweepsOf({ radius: entry.robot.radius, points }));
  }

  private replace(entry: Entry, sweeps: Sweep[]): void {
    this.traffic.remove(entry.sweeps);
    this.traffic.add((entry.sweeps = sweeps));
  }
}
