// A disc's shortest path is a belt: it wraps round the circles at some of the walls' corners, with tangents between.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { norm, type Point } from '../../grid/point.ts';
import { discSweeps } from './sweep.ts';

/**
 * A circle that the belt wraps round.
 * The radius is negative if the belt turns from +y to +x there. It is 0 for a plain point, such as an end of the path.
 */
export interface Pivot extends Point {
  readonly radius: number;
}

/** A straight part of a belt, with its unit direction. */
export interface Tangent {
  readonly from: Point;
  readonly to: Point;
  readonly dx: number;
  readonly dy: number;
  readonly length: number;
}

/** A disc among walls. */
export interface Disc {
  readonly walls: BitGrid;
  /** Belts lie this far from the corners. */
  readonly radius: number;
  /** Every line keeps this far from the walls. It is a little less than `radius`. */
  readonly clearance: number;
}

/**
 * The cosine of the widest turn that a path makes at one point, 23°.
 * A right angle then takes four points, and is 1.3% longer than its arc.
 */
const WIDEST_TURN = 0.92;
/** After this many halvings, a point stands off its arc by less than the tolerance. */
const MOST_HALVINGS = 16;

export function pivotAt(x: number, y: number, radius: number): Pivot {
  return { x, y, radius };
}

/**
 * The straight part of a belt from one pivot to the next.
 * Pivots that overlap by a rounding error get one of no length.
 */
export function tangent(a: Pivot, b: Pivot): Tangent {
  const x = b.x - a.x;
  const y = b.y - a.y;
  const offset = b.radius - a.radius;
  const length = Math.sqrt(Math.max(0, x * x + y * y - offset * offset));
  const scale = Math.sqrt((x * x + y * y) * (length * length + offset * offset));
  const dx = (length * x + offset * y) / scale;
  const dy = (length * y - offset * x) / scale;
  return {
    from: { x: a.x + a.radius * dy, y: a.y - a.radius * dx },
    to: { x: b.x + b.radius * dy, y: b.y - b.radius * dx },
    dx,
    dy,
    length,
  };
}

/** The sine of the angle by which the belt turns from one tangent to the next. */
export function turnBetween(first: Tangent, second: Tangent): number {
  return first.dx * second.dy - first.dy * second.dx;
}

/**
 * A path of straight lines that follows a belt just outside its arcs, or nothing if the belt is not clear or not taut.
 */
export function followBelt(disc: Disc, pivots: readonly Pivot[]): Point[] | undefined {
  const { walls, clearance } = disc;
  const points: Point[] = [{ x: pivots[0].x, y: pivots[0].y }];
  let before: Tangent | undefined;
  for (let index = 1; index < pivots.length; index++) {
    const pivot = pivots[index - 1];
    const line = tangent(pivot, pivots[index]);
    if (before && pivot.radius * turnBetween(before, line) < 0) return undefined;
    if (!discSweeps(walls, line.from, line.to, clearance)) return undefined;
    if (before && pivot.radius === 0) points.push(line.from);
    else if (before && !addArc(disc, pivot, before.to, line.from, 0, points)) return undefined;
    before = line;
  }
  if (before) points.push(before.to);
  return points;
}

/**
 * Adds the point where the tangents at an arc's ends meet.
 * If that is a wide turn or too near a wall, the arc is halved.
 */
function addArc(disc: Disc, centre: Pivot, from: Point, to: Point, halvings: number, points: Point[]): boolean {
  const x = from.x + to.x - 2 * centre.x;
  const y = from.y + to.y - 2 * centre.y;
  // For an arc of the angle θ, `spread` is 2 cos(θ / 2).
  const spread = norm(x, y) / disc.radius;
  if (spread * spread >= 2 + 2 * WIDEST_TURN) {
    const point = { x: centre.x + (2 * x) / (spread * spread), y: centre.y + (2 * y) / (spread * spread) };
    if (isArcClear(disc, from, point, to)) {
      points.push(point);
      return true;
    }
  }
  const middle = { x: centre.x + x / spread, y: centre.y + y / spread };
  return (
    halvings < MOST_HALVINGS &&
    spread > 1 &&
    addArc(disc, centre, from, middle, halvings + 1, points) &&
    addArc(disc, centre, middle, to, halvings + 1, points)
  );
}

/** A disc that is at most a cell wide fits all round every corner. */
function isArcClear({ walls, radius, clearance }: Disc, from: Point, point: Point, to: Point): boolean {
  return radius < 0.5 || (discSweeps(walls, from, point, clearance) && discSweeps(walls, point, to, clearance));
}
