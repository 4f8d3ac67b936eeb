import { checkAtLeast, checkBoolean, checkOptions, checkPoint, refuse } from './check.ts';
import type { Transform } from './frame.ts';
import { type Box, distance, type Point, TOLERANCE } from './point.ts';

/** A stair, a ledge or a teleporter. */
export interface Link {
  remove(): void;
}

export interface LinkOptions {
  /** What it costs to take the link, from 0 up. By default it is the straight distance between the ends. */
  cost?: number;
  /** If `true`, the link leads only from its first end to its second. Default `false`. */
  oneWay?: boolean;
  /** A name for the link. A route that takes the link gives this name in its `links`. */
  id?: string;
}

/** A link as it is stored, in world units. */
export interface LinkData {
  readonly from: Point;
  readonly to: Point;
  readonly cost: number;
  readonly oneWay: boolean;
  readonly id?: string;
}

/** Is a point in world units on the map? A point on the map's border is. */
export function isOnMap(point: Point, transform: Transform, map: Box): boolean {
  const { x, y } = transform.toCells(point);
  return Math.max(-x, -y, x - map.right - 1, y - map.bottom - 1) <= TOLERANCE;
}

/** Both ends must lie on `map`, if that is given. */
export function checkLink(ends: [Point, Point], options: LinkOptions, transform: Transform, map?: Box): LinkData {
  checkOptions('addLink', options, ['cost', 'oneWay', 'id']);
  const [from, to] = ends.map((given, index) => {
    const name = index === 0 ? 'from' : 'to';
    const point = checkPoint(name, given);
    if (map && !isOnMap(point, transform, map))
      throw new RangeError(`The link's end "${name}", (${point.x}, ${point.y}), is off the map.`);
    return point;
  });
  if (distance(from, to) <= TOLERANCE * transform.cellSize) throw new RangeError(`The link's two ends are the same.`);
  const { cost = distance(from, to), oneWay = false, id } = options;
  if (id !== undefined && typeof id !== 'string') refuse(`A link's id`, 'a string', id);
  return {
    from,
    to,
    cost: checkAtLeast(`A link's cost`, cost, 0),
    oneWay: checkBoolean('oneWay', oneWay),
    ...(id !== undefined && { id }),
  };
}

/**
 * For each list of links, `from.x + to.x` of every link. A list never changes, so the sums can be kept.
 * Comparing this one number rules out nearly every link in `linkJoining`.
 */
const sumsOf = new WeakMap<readonly LinkData[], Float64Array>();

/** The cheapest link that leads from one point to the other. Points are in world units. */
export function linkJoining(links: readonly LinkData[], cellSize: number, a: Point, b: Point): LinkData | undefined {
  const tolerance = TOLERANCE * cellSize;
  const joins = (from: Point, to: Point): boolean => distance(from, a) <= tolerance && distance(to, b) <= tolerance;
  let best: LinkData | undefined;
  const sums = sumsOf.get(links) ?? Float64Array.from(links, ({ from, to }) => from.x + to.x);
  if (!sumsOf.has(links)) sumsOf.set(links, sums);
  for (let index = 0, sum = a.x + b.x; index < sums.length; index++) {
    if (Math.abs(sums[index] - sum) > 2 * tolerance) continue;
    const link = links[index];
    const { from, to, cost, oneWay } = link;
    if (cost < (best?.cost ?? Infinity) && (joins(from, to) || (!oneWay && joins(to, from)))) best = link;
  }
  return best;
}

/** The stretches of a path that are walked. A link leads from each to the next. */
export function stretchesOf(path: readonly Point[], links: readonly LinkData[], cellSize: number): Point[][] {
  const stretches: Point[][] = [[]];
  for (const [index, point] of path.entries()) {
    if (index > 0 && linkJoining(links, cellSize, path[index - 1], point)) stretches.push([]);
    stretches[stretches.length - 1].push(point);
  }
  return stretches;
}

/** One direction of a link. */
export type Passage = Pick<LinkData, 'from' | 'to' | 'cost'>;

export function passagesOf(links: readonly LinkData[]): Passage[] {
  return links.flatMap(({ from, to, cost, oneWay }) => [
    { from, to, cost },
    ...(oneWay ? [] : [{ from: to, to: from, cost }]),
  ]);
}
