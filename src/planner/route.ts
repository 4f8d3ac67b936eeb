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

/** A point this close to the line through its neighbours, in cells, is no turn. */
const STRAIGHT = 5e-10;

/** Drops repeated and collinear points in place. The first and the last point stay. */
export function straighten(points: Point[]): void {
  let kept = 1;
  for (let index = 1; index < points.length; index++) {
    const next = points[index];
    for (; kept > 1; kept--) {
      const from = points[kept - 2];
      const dx = next.x - from.x;
      const dy = next.y - from.y;
      const cross = (points[kept - 1].x - from.x) * dy - (points[kept - 1].y - from.y) * dx;
      if (cross * cross > STRAIGHT * STRAIGHT * (dx * dx + dy * dy)) break;
      // On a line that is all but level, even so slight a turn may keep a long stretch out of a wall.
      if (Math.abs(cross) > Math.abs(dy) / 8 + STRAIGHT / 100) break;
    }
    points[kept++] = next;
  }
  if (kept < points.length) points.length = kept;
}

export function lengthOf(points: readonly Point[]): number {
  let length = 0;
  for (let index = 1; index < points.length; index++) {
    length += distance(points[index - 1], points[index]);
  }
  return length;
}
