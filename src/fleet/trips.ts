// Checks what planFleet is given, and finds the path that each robot would take alone.
import type { AgentMap } from '../geometry/agent-map.ts';
import {
  checkArray,
  checkAtLeast,
  checkFinite,
  checkObject,
  checkOptions,
  checkPoint,
  checkPositive,
  refuse,
} from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { type NoPathReason, pointsOf } from '../planner/route.ts';
import { type Course, courseAlong, drivenFrom, durationOf } from './course.ts';
import { checkTimedPoint, type Obstacle, type TimedPoint } from './schedule.ts';

export interface FleetTrip {
  /** It gives the robot's map and radius. Robots may share one. */
  planner: Planner;
  start: Point;
  goal: Point;
  /** The most that it drives, in world units a second. On ground of a cost above 1, it is divided by that cost. */
  speed: number;
  /** The robot stands at its start until then. Default 0. */
  startTime?: number;
  /**
   * The caller's own, and not read.
   * A trip may have no field that is not listed here, except a `radius` that equals the planner's.
   */
  id?: unknown;
  /** The caller's own, and not read. */
  name?: unknown;
  /** The caller's own, and not read. */
  data?: unknown;
}

export interface FleetOptions {
  /** Bodies whose ways are fixed, such as patrols, or the schedules of an earlier call. */
  obstacles?: readonly Obstacle[];
  /** No two touch even if any of them runs up to this many seconds late. Default 0. */
  slack?: number;
  /** Is told the share of the work that is done, from 0 to 1. */
  onProgress?: (fraction: number) => void;
}

type CheckedTrip = Required<Omit<FleetTrip, 'id' | 'name' | 'data'>>;

/** A checked trip, with the robot's own path: the one that it would take alone. */
export interface Robot extends CheckedTrip {
  readonly map: AgentMap;
  readonly radius: number;
  /** Empty if there is no path. */
  readonly course: Course;
  /** Why there is no path, if there is none. */
  readonly reason: NoPathReason | undefined;
  /** The seconds that its own path takes. */
  readonly duration: number;
}

const TRIP_FIELDS = ['planner', 'start', 'goal', 'speed', 'startTime', 'radius', 'id', 'name', 'data'];

export function checkTrips(trips: readonly FleetTrip[]): CheckedTrip[] {
  checkArray('trips', trips, 'an array of { planner, start, goal, speed }');
  return Array.from(trips, (trip, index) => {
    const name = `trips[${index}]`;
    checkObject(name, trip, 'an object { planner, start, goal, speed }');
    const { planner, startTime = 0 } = trip;
    if (!(planner instanceof Planner)) refuse(`${name}.planner`, 'a Planner', planner);
    checkOptions(name, trip, TRIP_FIELDS);
    const { radius = planner.radius } = trip as { radius?: number };
    if (radius !== planner.radius) refuse(`${name}.radius`, `that of its planner, ${planner.radius}`, radius);
    return {
      planner,
      start: checkPoint(`${name}.start`, trip.start),
      goal: checkPoint(`${name}.goal`, trip.goal),
      speed: checkPositive(`${name}.speed`, trip.speed),
      startTime: checkFinite(`${name}.startTime`, startTime),
    };
  });
}

export function checkFleetOptions(options: FleetOptions): Required<FleetOptions> {
  checkOptions('planFleet', options, ['obstacles', 'slack', 'onProgress']);
  const { obstacles = [], slack = 0, onProgress = () => undefined } = options;
  checkArray('obstacles', obstacles, 'an array of { radius, points }');
  if (typeof onProgress !== 'function') refuse('onProgress', 'a function', onProgress);
  return { obstacles: Array.from(obstacles, checkObstacle), slack: checkAtLeast('slack', slack, 0), onProgress };
}

function checkObstacle(obstacle: Obstacle, index: number): Obstacle {
  const name = `obstacles[${index}]`;
  checkObject(name, obstacle, 'an object { radius, points }');
  const { radius, points } = obstacle;
  if (!Array.isArray(points) || points.length === 0)
    refuse(`${name}.points`, 'an array of at least one { x, y, time }', points);
  return {
    radius: checkAtLeast(`${name}.radius`, radius, 0),
    points: Array.from(points, (_, at) => {
      const point = checkTimedPoint(name, points, at);
      if (at > 0 && point.time < points[at - 1].time)
        refuse(`${name}.points[${at}].time`, `no earlier than the time before it, ${points[at - 1].time}`, point.time);
      return point;
    }),
  };
}

/**
 * Throws if two robots would overlap at their starts, or at their goals.
 * A goal that cannot be reached does not count.
 */
export function checkApart(robots: readonly Robot[], tolerance: number): void {
  const brief = (length: number): number => Number(length.toPrecision(10));
  const widest = robots.reduce((most, { radius }) => Math.max(most, radius), 0);
  for (const end of ['start', 'goal'] as const) {
    const ends = robots.map((robot, index) => ({ ...robot[end], radius: robot.radius, index }));
    const byX = ends.filter(({ index }) => end === 'start' || !robots[index].reason).sort((a, b) => a.x - b.x);
    for (const [at, a] of byX.entries()) {
      for (let next = at + 1; next < byX.length && byX[next].x - a.x < 2 * widest; next++) {
        const b = byX[next];
        if (distance(a, b) >= a.radius + b.radius - tolerance) continue;
        throw new RangeError(
          `The ${end}s of trips[${Math.min(a.index, b.index)}] and trips[${Math.max(a.index, b.index)}] overlap: they are ${brief(distance(a, b))} apart, and the radii add up to ${brief(a.radius + b.radius)}.`,
        );
      }
    }
  }
}

export function robotFor(trip: CheckedTrip): Robot {
  const { planner, speed } = trip;
  const { map } = planner[STATE];
  const route = planner.findPath(trip.start, trip.goal);
  const course = courseAlong(map, pointsOf(route));
  const reason = route.status === 'no-path' ? route.reason : undefined;
  return { ...trip, map, radius: planner.radius, course, reason, duration: durationOf(course, speed) };
}

/** The robot's own path, driven without a stop from `departure` on. */
export function aloneFrom({ course, start, startTime, speed }: Robot, departure: number): TimedPoint[] {
  const points: TimedPoint[] = [{ ...start, time: startTime }];
  if (departure > startTime && course.length > 1) points.push({ ...start, time: departure });
  return [...points, ...drivenFrom(course, departure, speed)];
}
