// Pulls a disc's path taut. Each turn that nothing holds is let go, and the belt comes to rest on the circles of the
// corners that it sweeps towards. This is `geometry/taut.ts` for a body with a radius.
import type { Point } from '../../grid/point.ts';
import { type Disc, type Pivot, pivotAt, type Tangent, tangent, turnBetween } from './belt.ts';
import { cornersNear } from './wall-corners.ts';

/** A circle that reaches over a line by less than this only touches it. */
const GRAZE = 1e-8;
/**
 * A pivot needs to be let go only a few times.
 * This limit, for each pivot, ends the work if rounding makes two of them replace each other for ever.
 */
const MOST_RELEASES_EACH = 16;

/** The path must be clear, and have no point twice in a row. */
export function pullBelt(disc: Disc, path: readonly Pivot[]): Pivot[] {
  const done = [path[0]];
  const ahead = path.slice(1).reverse();
  for (let releases = MOST_RELEASES_EACH * path.length; ahead.length > 1;) {
    const before = done[done.length - 1];
    const pivot = ahead.pop() as Pivot;
    const after = ahead[ahead.length - 1];
    const first = tangent(before, pivot);
    const second = tangent(pivot, after);
    const isHeld = pivot.radius * turnBetween(first, second) > 0;
    if (isHeld || releases-- <= 0) {
      done.push(pivot);
      continue;
    }
    // A path that has gone out and come back meets the same pivot twice.
    if (before.x === after.x && before.y === after.y) {
      if (ahead.length > 1) ahead.pop();
      else if (done.length > 1) done.pop();
    } else ahead.push(...released(disc, before, first, second, after).reverse());
    // The pivot before has a new neighbour, and may no longer be held.
    if (done.length > 1) ahead.push(done.pop() as Pivot);
  }
  return [...done, ...ahead];
}

/** Clears a belt that cuts a little into some circles. The belt is laid round those circles, the deepest cut first. */
export function pushBelt({ walls, radius }: Disc, path: readonly Pivot[]): Pivot[] {
  const done = [path[0]];
  const ahead = path.slice(1).reverse();
  for (let pushes = MOST_RELEASES_EACH * (walls.width + walls.height); ahead.length > 0;) {
    const { from, to, dx, dy, length } = tangent(done[done.length - 1], ahead[ahead.length - 1]);
    let deepest: Pivot | undefined;
    let least = radius - GRAZE;
    for (const { x, y } of cornersNear(walls, [from, to], radius)) {
      const along = dx * (x - from.x) + dy * (y - from.y);
      const offset = dx * (y - from.y) - dy * (x - from.x);
      if (along > 0 && along < length && Math.abs(offset) < least) {
        deepest = pivotAt(x, y, Math.sign(offset) * radius);
        least = Math.abs(offset);
      }
    }
    if (deepest && pushes-- > 0) ahead.push(deepest);
    else done.push(ahead.pop() as Pivot);
  }
  return done;
}

/** The circles that the belt rests on between two pivots, once the one between them has let go. */
function released({ walls, radius }: Disc, before: Pivot, first: Tangent, second: Tangent, after: Pivot): Pivot[] {
  const side = Math.sign(turnBetween(first, second));
  const base = tangent(before, after);
  /** How far a point lies from a line, on the side that the belt is drawn to. */
  const depth = ({ from, dx, dy }: Tangent, { x, y }: Point): number => side * (dx * (y - from.y) - dy * (x - from.x));
  const isAbreast = ({ from, dx, dy, length }: Tangent, { x, y }: Point): boolean => {
    const along = dx * (x - from.x) + dy * (y - from.y);
    return along > 0 && along < length;
  };
  // The old lines are clear. So a circle is in the way if it reaches over the new line, or lies between that and them.
  const swept = [base.from, first.from, first.to, second.from, second.to, base.to];
  const obstacles = (side === 0 ? [] : cornersNear(walls, swept, radius)).filter((corner) => {
    const gap = depth(base, corner);
    if (gap >= radius - GRAZE) return false;
    if (gap > GRAZE - radius && isAbreast(base, corner)) return true;
    return gap < 0 && depth(first, corner) > 0 && depth(second, corner) > 0;
  });

  // Quickhull: the circle that reaches furthest over a line is on the belt.
  const hull: Pivot[] = [];
  const addHull = (from: Pivot, to: Pivot, candidates: Point[]): void => {
    const line = tangent(from, to);
    const over = candidates.filter((corner) => {
      const gap = depth(line, corner);
      return gap < radius - GRAZE && (gap < 0 || isAbreast(line, corner));
    });
    if (over.length === 0) return;
    const furthest = over.reduce((best, corner) => (depth(line, corner) < depth(line, best) ? corner : best));
    const pivot = pivotAt(furthest.x, furthest.y, side * radius);
    const others = over.filter((corner) => corner !== furthest);
    addHull(from, pivot, others);
    hull.push(pivot);
    addHull(pivot, to, others);
  };
  const isAt = (pivot: Pivot, { x, y }: Point): boolean => x === pivot.x && y === pivot.y;
  const isEnd = (corner: Point): boolean => isAt(before, corner) || isAt(after, corner);
  const between = obstacles.filter((corner) => !isEnd(corner));
  if (between.length > 0) addHull(before, after, between);
  return hull;
}
