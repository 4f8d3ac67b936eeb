// A course is the way that a robot would take if it were alone.
import type { AgentMap } from '../geometry/agent-map.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import type { Waypoint } from '../geometry/polyline.ts';
import type { Point } from '../grid/point.ts';
import { effortOf, type Piece, piecesAlong, pointsAlong } from './pace.ts';
import type { TimedPoint } from './schedule.ts';

/** A point of a course, with the leg that leads to it. */
interface Turn extends Point {
  readonly cost: number;
  readonly pieces: readonly Piece[];
  readonly byLink: boolean;
}

export type Course = readonly Turn[];

/** Makes a course of a way that is clear of walls, by finding the cost and the pieces of each leg. */
export function courseAlong(map: AgentMap, way: readonly Waypoint[]): Course {
  return way.map(({ x, y, byLink = false }, index): Turn => {
    const to = { x, y };
    const from = way[index - 1] ?? to;
    const link = byLink ? linkBetween(map, from, to) : undefined;
    if (link) return { x, y, cost: link.cost, pieces: [{ end: 1, effort: link.cost }], byLink };
    const a = map.toSpace(from);
    const b = map.toSpace(to);
    return { x, y, cost: index > 0 ? map.price(a, b) * map.costUnit : 0, pieces: piecesAlong(map, a, b), byLink };
  });
}

export function costOf(course: Course): number {
  return course.reduce((sum, { cost }) => sum + cost, 0);
}

/** The seconds that it takes to drive a course without a stop. */
export function durationOf(course: Course, speed: number): number {
  return effortOf(course.flatMap(({ pieces }) => pieces)) / speed;
}

/** The points after a course's first, if it is driven without a stop from `departure` on. */
export function drivenFrom(course: Course, departure: number, speed: number): TimedPoint[] {
  const points: TimedPoint[] = [];
  for (const [index, turn] of course.slice(1).entries()) {
    for (const point of pointsAlong(course[index], turn, turn.pieces, points.at(-1)?.time ?? departure, speed))
      points.push(turn.byLink ? { ...point, byLink: true } : point);
  }
  return points;
}
