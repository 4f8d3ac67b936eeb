import { refuse } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';

/** Why there is no path. Of those that apply, the first is given. */
export type NoPathReason = 'start-outside' | 'start-blocked' | 'goal-outside' | 'goal-blocked' | 'unreachable';

export interface Stats {
  /** Vertices taken off the queue, the goal included. */
  expansions: number;
  /** Times that the algorithm asked whether one point sees another, however cheaply it was answered. */
  sightChecks: number;
}

/** The outcome of a query. `'partial'` is the answer to `nearest` when the goal itself cannot be reached. */
export type Route<P = Point> = {
  /** The endpoints and the turns, with no repeated or collinear points. Empty if there is no path. */
  path: P[];
  /** Measured on `path`, in world units. `Infinity` if there is no path. */
  length: number;
  /** The sum of each piece's length times the cost of its cell. */
  cost: number;
  turns: number;
  algorithm: string;
  stats: Stats;
} & ({ status: 'found' | 'partial'; goalIndex: number } | { status: 'no-path'; reason: NoPathReason });

export function checkRoute(route: Route): Route {
  const hasPath = Array.isArray((route as Partial<Route> | null | undefined)?.path);
  return hasPath ? route : refuse('route', 'the whole result of findPath, not only its path', route);
}

/** A copy of the counts so far. */
export function statsOf({ expansions, sightChecks }: Stats): Stats {
  return { expansions, sightChecks };
}

export function noPath<P>(reason: NoPathReason, algorithm: string, context: Stats): Route<P> {
  return {
    status: 'no-path',
    reason,
    path: [],
    length: Infinity,
    cost: Infinity,
    turns: 0,
    algorithm,
    stats: statsOf(context),
  };
}

/** The better of two routes for one query, or on a tie the first. One that gets there beats one that only gets near. */
export function betterOf(first: Route, second: Route, goals: readonly Point[], tie: number): Route {
  const [short, other] = [first, second].map((route) => {
    if (route.status === 'no-path') return Infinity;
    return route.status === 'found' ? 0 : distance(route.path[route.path.length - 1], goals[route.goalIndex]);
  });
  if (Math.abs(short - other) > tie) return other < short ? second : first;
  return second.cost < first.cost * (1 - 1e-12) ? second : first;
}
