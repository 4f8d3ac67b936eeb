// Points on the circles that a smoothed path follows. They are found by halving, which needs only square roots.
import type { Pivot } from '../../geometry/disc/belt.ts';
import { distance, norm, type Point } from '../../grid/point.ts';

/** A circle that may stand in for one turn of a path. With no radius, it is the turn itself. */
export interface Bend extends Pivot {
  /** The turn, if it lies on the circle. */
  readonly through: Point | undefined;
}

/** A chord spans at most this many radians of its circle, which is under 6°. */
const WIDEST_CHORD = 0.1;
/** Points of a circle that are closer than this many radians are one. */
const SAME_POINT = 1e-7;

/** Is it less than half way round from `from` to `to`, in the circle's direction? */
export function leadsOn({ x, y, radius }: Pivot, from: Point, to: Point): boolean {
  const sine = (((from.x - x) * (to.y - y) - (from.y - y) * (to.x - x)) * Math.sign(radius)) / (radius * radius);
  return sine > SAME_POINT || distance(from, to) <= SAME_POINT * Math.abs(radius);
}

export function passesThrough(bend: Bend, from: Point, to: Point): boolean {
  return bend.radius === 0 || (!!bend.through && leadsOn(bend, from, bend.through) && leadsOn(bend, bend.through, to));
}

/**
 * The points of an arc, with both ends.
 * If the arc passes through the bend's turn, that is one of the points, so that no chord cuts inside the turn.
 */
export function arcPoints(bend: Bend, from: Point, to: Point, widestChord = WIDEST_CHORD): Point[] {
  const radius = Math.abs(bend.radius);
  const points = [from];
  const addUpTo = (end: Point): void => {
    const last = points[points.length - 1];
    const chord = distance(last, end);
    if (chord > widestChord * radius) {
      const dx = last.x + end.x - 2 * bend.x;
      const dy = last.y + end.y - 2 * bend.y;
      const scale = radius / norm(dx, dy);
      addUpTo({ x: bend.x + dx * scale, y: bend.y + dy * scale });
      addUpTo(end);
    } else if (chord > SAME_POINT * radius) points.push(end);
    else if (end === bend.through) points[points.length - 1] = end;
  };
  if (bend.through && passesThrough(bend, from, to)) addUpTo(bend.through);
  if (radius > 0) addUpTo(to);
  return points;
}

/**
 * The circles of one radius that can take a path round a turn: the fillet between its legs, and three that pass through
 * the turn, for when a wall or a short leg leaves no room inside it.
 *
 *     ----.,_  o        ------o.           -----o-.          ___.--o
 *            \ |     ___.-'   | \               |  \                \
 *             ||              |  |              |  |                |
 *       fillet            middle             begins there       ends there
 */
export function bendsAt(before: Point, turn: Point, after: Point, radius: number): Bend[] {
  const inLength = distance(before, turn);
  const outLength = distance(turn, after);
  const inX = (turn.x - before.x) / inLength;
  const inY = (turn.y - before.y) / inLength;
  const outX = (after.x - turn.x) / outLength;
  const outY = (after.y - turn.y) / outLength;
  const signed = inX * outY - inY * outX < 0 ? -radius : radius;
  const beside = (dx: number, dy: number, scale: number, through: Point | undefined): Bend => ({
    x: turn.x - dy * scale * signed,
    y: turn.y + dx * scale * signed,
    radius: signed,
    through,
  });
  // For a turn by θ, `spread` is 2 cos(θ / 2).
  const spread = norm(inX + outX, inY + outY);
  if (!(spread > SAME_POINT)) return [];
  return [
    beside(inX + outX, inY + outY, 2 / (spread * spread), undefined),
    beside(inX + outX, inY + outY, 1 / spread, turn),
    beside(inX, inY, 1, turn),
    beside(outX, outY, 1, turn),
  ];
}
