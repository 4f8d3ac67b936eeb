import { checkArray, checkInteger, refuse } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';

/** Why there is no path. Of those that apply, the first is given. Only a vehicle can have `'no-room'`. */
export type NoPathReason =
  'start-outside' | 'start-blocked' | 'goal-outside' | 'goal-blocked' | 'unreachable' | 'no-room' | 'too-far';

export interface Stats {
  /** How many vertices were taken off the queue, the goal included. */
  expansions: number;
  /** How often the algorithm asked whether one point sees another, however cheaply that was answered. */
  sightChecks: number;
}

/** The outcome of a query. `'partial'` is the answer to `nearest` when the goal itself cannot be reached. */
export type Route<P = Point> = {
  /**
   * The endpoints and the turns. It is empty if there is no path.
   * No point is repeated. Three points in a row lie on one line only at a stop or beside a link.
   */
  path: P[];
  /** Measured on `path`, in world units, without the links. `Infinity` if there is no path. */
  length: number;
  /** The sum of each piece's length times the cost of its cell, and of the links' costs. */
  cost: number;
  turns: number;
  /** The links that it takes. Each leads from `path[index]` to `path[index + 1]`. */
  links: { index: number; id?: string }[];
  /** With `via`: the index in `path` of each of those points. */
  stops?: number[];
  algorithm: string;
  stats: Stats;
} & ({ status: 'found' | 'partial'; goalIndex: number } | { status: 'no-path'; reason: NoPathReason });

export function checkRoute<P>(route: Route<P>): Route<P> {
  const { path, links, stops = [] } = { ...route };
  if (!Array.isArray(path)) refuse('route', 'the whole result of findPath, not only its path', route);
  checkArray('route.links', links, 'an array, as in the result of findPath');
  checkArray('route.stops', stops, 'an array of indices');
  for (const link of links) checkInteger(`A link's index`, { ...link }.index, 0, path.length - 2);
  for (const stop of stops) checkInteger(`A stop's index`, stop, 0, path.length - 1);
  return route;
}

/** A copy of the counts so far. */
export function statsOf({ expansions, sightChecks }: Stats): Stats {
  return { expansions, sightChecks };
}

export function noPath<P>(reason: NoPathReason, algorithm: string, context: Stats): Route<P> & { status: 'no-path' } {
  return {
    status: 'no-path',
    reason,
    path: [],
    length: Infinity,
    cost: Infinity,
    turns: 0,
    links: [],
    algorithm,
    stats: statsOf(context),
  };
}

/**
 * The better of two routes for one query, or the first if they are equally good.
 * The one that ends nearer to its goal wins. If those distances differ by no more than `tie`, the cheaper one wins.
 */
export function betterOf(first: Route, second: Route, goals: readonly Point[], tie: number): Route {
  const [short, other] = [first, second].map((route) => {
    if (route.status === 'no-path') return Infinity;
    return route.status === 'found' ? 0 : distance(route.path[route.path.length - 1], goals[route.goalIndex]);
  });
  if (Math.abs(short - other) > tie) return other < short ? second : first;
  return second.cost < first.cost * (1 - 1e-12) ? second : first;
}

/** Joins two routes, of which the second begins where the first ends. The result has the second's status and goal. */
export function joined(first: Route, second: Route): Route {
  if (first.status === 'no-path' || second.status === 'no-path') return first.status === 'no-path' ? first : second;
  const offset = first.path.length - 1;
  const path = first.path.concat(second.path.slice(1));
  return {
    ...second,
    path,
    length: first.length + second.length,
    cost: first.cost + second.cost,
    turns: Math.max(0, path.length - 2),
    links: [...first.links, ...second.links.map((taken) => ({ ...taken, index: taken.index + offset }))],
  };
}

/** A point of a route, in world units. */
export interface RoutePoint extends Point {
  /** How many of the query's stops are made here. */
  stops: number;
  /** Whether a link leads here from the point before. */
  byLink: boolean;
}

/**
 * The path with its stops and links marked on the points, so that it can be cut and joined without renumbering them.
 */
export function pointsOf({ path, links, stops = [] }: Route): RoutePoint[] {
  const points = path.map(({ x, y }) => ({ x, y, stops: 0, byLink: false }));
  for (const index of stops) points[index].stops++;
  for (const { index } of links) points[index + 1].byLink = true;
  return points;
}
