// Dubins curves: the ways between two poses for an agent that only goes forwards, and turns no tighter than a radius.
// This file draws them as chords.
import { angleOf } from '../../geometry/angles.ts';
import { forEachCurve } from '../../geometry/curves.ts';
import { type Pivot, pivotAt } from '../../geometry/disc/belt.ts';
import { after, type Stance } from '../../geometry/moves.ts';
import { distance, norm, type Point } from '../../grid/point.ts';
import { arcPoints, leadsOn } from './arcs.ts';

/** A point of a path, with its heading as a unit vector. */
export interface Pose extends Point {
  readonly dx: number;
  readonly dy: number;
  /** The radius of the turn there: Infinity on a line, and 0 at a kink, which has no heading. */
  readonly radius: number;
}

export interface Curve {
  readonly length: number;
  /** The poses along the curve, with both ends. */
  poses(): Pose[];
  /** A few of its points, by which most curves that are not clear can be ruled out before they are drawn. */
  marks(): Point[];
}

/**
 * An arc begins and ends with a chord of this many radians, so that the path's first and last lines show its headings.
 */
const END_CHORD = 2 ** -10;

export function poseOn({ x, y, radius }: Pivot, point: Point): Pose {
  return { x: point.x, y: point.y, dx: (y - point.y) / radius, dy: (point.x - x) / radius, radius: Math.abs(radius) };
}

/** The circle that a pose follows if it turns with a signed radius. */
export const circleOf = ({ x, y, dx, dy }: Omit<Pose, 'radius'>, radius: number): Pivot =>
  pivotAt(x - dy * radius, y + dx * radius, radius);

/** The point further round a circle, by the angle with this cosine and sine. */
export function turned({ x, y, radius }: Pivot, from: Point, cos: number, sin: number): Point {
  const dx = from.x - x;
  const dy = from.y - y;
  const signed = Math.sign(radius) * sin;
  return { x: x + dx * cos - dy * signed, y: y + dx * signed + dy * cos };
}

/** An arc of up to a whole turn, with both ends. */
export function arcFrom(circle: Pivot, from: Point, to: Point): Pose[] {
  const marks = marksOn(circle, from, to);
  const bend = { ...circle, through: undefined };
  const points = marks.slice(1).flatMap((mark, index) => arcPoints(bend, marks[index], mark).slice(1));
  return [from, ...marks.slice(0, 1), ...points, to].map((point) => poseOn(circle, point));
}

/** The points that an arc is drawn through, between its ends. A tiny arc has none. */
function marksOn(circle: Pivot, from: Point, to: Point): Point[] {
  const radius = Math.abs(circle.radius);
  if (distance(from, to) <= 4 * END_CHORD * radius && leadsOn(circle, from, to)) return [];
  const cos = Math.sqrt(1 - END_CHORD * END_CHORD);
  const marks = [turned(circle, from, cos, END_CHORD)];
  const end = turned(circle, to, cos, -END_CHORD);
  // `arcPoints` draws less than half a turn, so a long arc goes by quarters.
  for (let last = marks[0]; !leadsOn(circle, last, end) || distance(last, end) > 1.9 * radius;)
    marks.push((last = turned(circle, last, 0, 1)));
  return [...marks, end];
}

export function curvesBetween(from: Pose, to: Pose, radius: number): Curve[] {
  const curves: Curve[] = [];
  const start = stanceOf(from);
  forEachCurve(start, stanceOf(to), radius, false, (firstTurn, line, middleTurn, lastTurn) => {
    const turns = [firstTurn, middleTurn, lastTurn];
    const arcs = (): [Pivot, Point, Point][] => {
      let stance = start;
      return turns.flatMap((turn, index): [Pivot, Point, Point][] => {
        const first = stance;
        const isLine = index === 1 && turn === 0;
        stance = after(first, { length: isLine ? line : radius * Math.abs(turn), turn });
        if (isLine) return [];
        const circle = circleOf({ x: first.x, y: first.y, dx: first.cos, dy: first.sin }, turn < 0 ? -radius : radius);
        return [[circle, first, index === 2 ? to : stance]];
      });
    };
    curves.push({
      length: turns.reduce((sum, turn) => sum + radius * Math.abs(turn), line),
      poses: () => arcs().flatMap((arc) => arcFrom(...arc)),
      marks: () => arcs().flatMap((arc) => marksOn(...arc)),
    });
  });
  return curves;
}

function stanceOf({ x, y, dx, dy }: Pose): Stance {
  return { x, y, yaw: angleOf(dx, dy), cos: dx, sin: dy };
}

export function poseTowards(from: Point, to: Point, at: Point = from): Pose {
  const length = norm(to.x - from.x, to.y - from.y);
  return { x: at.x, y: at.y, dx: (to.x - from.x) / length, dy: (to.y - from.y) / length, radius: Infinity };
}
