import { checkArray, checkFinite, checkObject, checkPoint, refuse } from '../grid/check.ts';
import { lerp, type Point } from '../grid/point.ts';
import type { NoPathReason } from '../planner/route.ts';

export interface TimedPoint {
  x: number;
  y: number;
  /** In seconds. */
  time: number;
  /** A link leads here from the point before. The body holds both ends meanwhile. */
  byLink?: boolean;
}

/**
 * A disc that moves straight, at a steady speed, from each of its points to the next.
 * It stands at the first point until that point's time, and stays at the last for ever.
 */
export interface Obstacle {
  radius: number;
  points: TimedPoint[];
}

/**
 * Where one robot is at each time. Two points in a row at the same place mean that it waits there.
 * A robot with no path has one point: its start.
 */
export type Schedule = Obstacle &
  (
    | { status: 'found'; reason?: undefined }
    | {
        status: 'no-path';
        /** `'crowded'`: there is a path, but none was found that keeps clear of the others. */
        reason: NoPathReason | 'crowded';
      }
  );

/** Where a robot or an obstacle is at a time. In a link it is at the near end, until it arrives at the far one. */
export function positionAt(schedule: Obstacle, time: number): Point {
  const { points } = { ...schedule };
  checkArray('schedule.points', points, 'an array of { x, y, time }');
  if (points.length === 0) refuse('schedule.points', 'at least one point', points);
  if (typeof time !== 'number' || Number.isNaN(time)) refuse('time', 'a number', time);
  let passed = 0;
  for (let ahead = points.length; ahead - passed > 1;) {
    const middle = (passed + ahead) >> 1;
    if (checkTimedPoint('schedule', points, middle).time <= time) passed = middle;
    else ahead = middle;
  }
  const from = checkTimedPoint('schedule', points, passed);
  const to = passed + 1 < points.length ? checkTimedPoint('schedule', points, passed + 1) : undefined;
  if (!to || to.byLink || time <= from.time) return { x: from.x, y: from.y };
  return lerp(from, to, (time - from.time) / (to.time - from.time));
}

/** A timed path, and then a way that begins at its end. */
export function followedBy<P extends TimedPoint>(points: readonly P[], way: readonly P[]): P[] {
  const leavesAtOnce = way.at(0)?.time === points[points.length - 1].time;
  return [...points, ...way.slice(leavesAtOnce ? 1 : 0)];
}

/** A checked copy of one of a body's points. */
export function checkTimedPoint(owner: string, points: readonly TimedPoint[], index: number): TimedPoint {
  const name = `${owner}.points[${index}]`;
  const point = points[index];
  checkObject(name, point, 'an object { x, y, time }');
  const { x, y } = checkPoint(name, point);
  return { x, y, time: checkFinite(`${name}.time`, point.time), byLink: point.byLink };
}
