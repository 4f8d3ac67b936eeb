import { lengthOf } from '../../geometry/polyline.ts';
import { checkOptions, checkPath, checkPositive, refuse } from '../../grid/check.ts';
import { distance, type Point, TOLERANCE } from '../../grid/point.ts';
import { Meter } from '../../search/budget.ts';
import { findEntry } from '../endpoint.ts';
import { isWalkable } from '../is-clear.ts';
import { Planner } from '../planner.ts';
import { checkRoute, type Route } from '../route.ts';
import { chainOfBends } from './chain.ts';

export interface SmoothOptions {
  /** The radius of the turns, in world units. */
  turnRadius: number;
}

export type SmoothRoute = Route & {
  /** The least radius of any turn. It is `Infinity` if there is none, and 0 if the agent must turn on the spot somewhere. */
  tightestTurn: number;
};

/** A stretch on foot: its points, the index there of each of the given points that it keeps, and its tightest turn. */
interface Stretch {
  readonly path: Point[];
  readonly indices: Map<number, number>;
  readonly tightest: number;
}

/**
 * The route with arcs for its corners, as chords of under 6°. It is still clear, and keeps its ends, stops and links.
 * Where walls or other turns leave no room for `turnRadius`, that turn is tighter.
 */
export function smooth(planner: Planner, route: Route, options: SmoothOptions): SmoothRoute {
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
  checkOptions('smooth', options, ['turnRadius']);
  const turnRadius = checkPositive('turnRadius', options.turnRadius);
  const given = checkPath(checkRoute(route).path);
  if (given.length < 2) return { ...route, path: given, tightestTurn: Infinity };
  planner.state.keeper.update(new Meter());
  if (!planner.isClear(given))
    throw new Error('The route is not clear for this planner on the grid as it is now. Plan it again.');

  const { links, stops } = route;
  const ends = [...links.map(({ index }) => index), given.length - 1];
  const indices = new Map<number, number>();
  let [path, length, tightestTurn] = [[] as Point[], 0, Infinity];
  for (const [count, last] of ends.entries()) {
    const first = count === 0 ? 0 : ends[count - 1] + 1;
    const ownStops = new Set(stops?.map((index) => index - first));
    const stretch = smoothStretch(planner, given.slice(first, last + 1), ownStops, turnRadius);
    for (const [old, index] of stretch.indices) indices.set(first + old, path.length + index);
    path = path.concat(stretch.path);
    length += lengthOf(stretch.path);
    tightestTurn = Math.min(tightestTurn, stretch.tightest);
  }
  const moved = (index: number): number => indices.get(index) as number;
  return {
    ...route,
    path,
    length,
    cost: planner.costOf(path),
    turns: path.length - 2,
    links: links.map((link) => ({ ...link, index: moved(link.index) })),
    ...(stops && { stops: stops.map(moved) }),
    tightestTurn,
  };
}

function smoothStretch(
  { state: { map } }: Planner,
  given: Point[],
  stops: ReadonlySet<number>,
  turnRadius: number,
): Stretch {
  const turns = given.map((point) => findEntry(map, map.toSpace(point))?.endpoint ?? map.toSpace(point));
  const chain = chainOfBends(map, turns, stops, turnRadius / map.cellSize);
  const path: Point[] = [];
  const indices = new Map<number, number>();
  let tightest = Infinity;
  for (const [index, { bend, turn }] of chain.entries()) {
    const arc = chain.at(index + 1)?.arc ?? [turns[turn]];
    for (const point of arc) {
      const world = point === turns[turn] ? given[turn] : map.toWorld(point);
      if (path.length > 1 && distance(world, path[path.length - 1]) < (TOLERANCE / 100) * map.cellSize) path.pop();
      if (point === turns[turn]) indices.set(turn, path.length);
      path.push(world);
    }
    const share = Math.abs(bend.radius) / (turnRadius / map.cellSize);
    if (index > 0 && index < chain.length - 1) tightest = Math.min(tightest, share * turnRadius);
  }
  // Should rounding have spoilt the arcs, the stretch stays as it was.
  if (isWalkable(map, path) && [...stops].every((stop) => !given[stop] || indices.has(stop)))
    return { path, indices, tightest };
  return { path: given, indices: new Map(given.map((_, index) => [index, index])), tightest: 0 };
}
