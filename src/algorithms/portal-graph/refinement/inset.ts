// A line on the border between two cells is charged the cheaper one, but a game that reads the cost under a unit
// finds whichever cell `cellAt` gives. So the path is moved a thousandth of a cell into the ground that it pays for.
//
//      ~~~~~~ dear ~~~~~~~~~          ~~~~~~ dear ~~~~~~~~~
//        o--------------o       →      . o--------------o .
//       /     cheap      \            /      cheap         \
import type { AgentMap } from '../../../geometry/agent-map.ts';
import { locate } from '../../../geometry/free-space.ts';
import { straighten } from '../../../geometry/polyline.ts';
import { sees } from '../../../geometry/sight.ts';
import type { Terrain } from '../../../geometry/terrain.ts';
import { distance, lerp, type Point } from '../../../grid/point.ts';

/**
 * How far a point is moved, in cells. The two are tried in order.
 * The first is about a thousandth, and adds to a coordinate without rounding.
 * The second is for a disc that touches a wall, and so has only the tolerance to spare.
 */
const INSETS = [2 ** -10, 2 ** -22];
/**
 * Moving a point may add this share of the mean cost of one cell's length on its two legs.
 * If the legs together are shorter than a cell, it may add this share of their whole cost.
 * A move that adds more has made a leg clip dear ground.
 */
const MOST_ADDED = 0.01;
const STILL: Point = { x: 0, y: 0 };

export function insetPath(map: AgentMap, terrain: Terrain, given: Point[]): Point[] {
  const { space } = map;
  const points = [...given];
  straighten(points);
  const path: Point[] = [points[0]];
  /** For each leg of `path`, the direction in which it should move. */
  const sides: Point[] = [];
  for (let index = 1; index < points.length; index++)
    addLeg(terrain, space.shift, points[index - 1], points[index], path, sides);

  const moved = (before: Point, point: Point, after: Point, way: Point, insets = INSETS): Point | undefined => {
    const old = map.price(before, point) + map.price(point, after);
    const limit = old + (MOST_ADDED * old) / Math.max(1, distance(before, point) + distance(point, after));
    return insets
      .map((inset) => ({ x: point.x + inset * way.x, y: point.y + inset * way.y }))
      .find(
        (to) =>
          locate(space, to.x, to.y) &&
          sees(space, before.x, before.y, to.x, to.y) &&
          sees(space, to.x, to.y, after.x, after.y) &&
          map.price(before, to) + map.price(to, after) <= limit,
      );
  };
  const result = [path[0]];
  for (let index = 1; index < path.length; index++) {
    const before = result[result.length - 1];
    const point = path[index];
    const after = path.at(index + 1);
    const way = after && wayToMove(terrain, space.shift, before, point, after, sides[index - 1], sides[index]);
    const end = (after && way && moved(before, point, after, way)) ?? point;
    // If both ends of a leg stay on the border, or nearly on it, the leg is bent in its middle instead.
    const side = sides[index - 1];
    const offBorder = (at: Point): number => Math.abs(side.x * (at.x - point.x) + side.y * (at.y - point.y));
    const furthest = side === STILL ? Infinity : Math.max(offBorder(before), offBorder(end));
    const insets = INSETS.filter((inset) => inset > 2 * furthest);
    const middle = insets.length > 0 ? moved(before, lerp(before, end, 0.5), end, side, insets) : undefined;
    result.push(...(middle ? [middle, end] : [end]));
  }
  return result;
}

/** Adds a leg, with the side that it should move to. A leg on a border is cut wherever the cheaper side changes. */
function addLeg(terrain: Terrain, shift: number, a: Point, b: Point, path: Point[], sides: Point[]): void {
  const isLevel = a.y === b.y && Number.isInteger(a.y + shift);
  const isUpright = a.x === b.x && Number.isInteger(a.x + shift);
  let side = 0;
  const endPiece = (end: Point): void => {
    path.push(end);
    if (side === 0) sides.push(STILL);
    else sides.push(isLevel ? { x: 0, y: side } : { x: side, y: 0 });
  };
  if (isLevel !== isUpright) {
    const [from, to, line] = isLevel
      ? [a.x + shift, b.x + shift, a.y + shift]
      : [a.y + shift, b.y + shift, a.x + shift];
    const step = Math.sign(to - from);
    for (let edge = step > 0 ? Math.floor(from) : Math.ceil(from); (to - edge) * step > 0; edge += step) {
      const cell = step > 0 ? edge : edge - 1;
      const behind = isLevel ? terrain.rateOf(cell, line - 1, step, 0) : terrain.rateOf(line - 1, cell, 0, step);
      const ahead = isLevel ? terrain.rateOf(cell, line, step, 0) : terrain.rateOf(line, cell, 0, step);
      let cheaper = side;
      if (behind !== ahead) cheaper = behind < ahead ? -1 : 1;
      if (side !== 0 && cheaper !== side) endPiece(isLevel ? { x: edge - shift, y: a.y } : { x: a.x, y: edge - shift });
      side = cheaper;
    }
  }
  endPiece(b);
}

/**
 * The direction in which a turn should move, if any. It follows the sides of its two legs, `first` and `second`.
 * A turn on a corner counts as lying in the cell on its +x and +y side.
 * If that cell is dearer than the ground of both legs, the turn moves away from it.
 */
function wayToMove(
  terrain: Terrain,
  shift: number,
  before: Point,
  point: Point,
  after: Point,
  first: Point,
  second: Point,
): Point | undefined {
  const way = { x: Math.sign(first.x + second.x), y: Math.sign(first.y + second.y) };
  if (way.x !== 0 || way.y !== 0) return way;
  if (first !== STILL || !Number.isInteger(point.x + shift) || !Number.isInteger(point.y + shift)) return undefined;
  const costAt = (towards: Point): number =>
    terrain.costOf(point.x + shift - +(towards.x < point.x), point.y + shift - +(towards.y < point.y));
  if (costAt(point) <= Math.max(costAt(before), costAt(after))) return undefined;
  return { x: -1, y: -1 };
}
