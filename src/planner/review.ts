// What edits have done to a route that was planned while they went on.
import { distance, type Point } from '../grid/point.ts';
import type { Verdict, Versioned } from '../search/across-edits.ts';
import type { Task } from '../search/budget.ts';
import { whenBudgetAllows } from '../search/set-up.ts';
import { canFollow, isClear } from '../geometry/is-clear.ts';
import { beginTrip, bySearch } from './leg.ts';
import { along } from './measure.ts';
import { closestGoal, isTooFar, type Query, type Trip } from './query.ts';
import type { ResolvedQuery } from './resolve.ts';
import { type NoPathReason, pointsOf, type Route } from './route.ts';
import { goalInSight } from './sight.ts';
import type { Engine, PlannerState } from './state.ts';

/** One try at a trip. */
export interface Attempt extends Versioned {
  /** A review replaces this with the same path, measured on the edited grid. */
  route: Route;
  readonly engine: Engine;
  /** Whether a search ran dry, which edits can make it do by mistake. */
  readonly hasFailed: boolean;
  /** The result of `endsOf` when the trip was last resolved. Only a trip with no stops has it. */
  ends: string | undefined;
  /** Whether the route was made for other ends than those that the trip has now. */
  endsMoved: boolean;
}

/** A key for the ends that edits can move: where the path begins after an escape, and where a partial path stops. */
export function endsOf({ escaped, alternatives }: ResolvedQuery): string {
  const ends = alternatives.map((each) => {
    if ('reason' in each) return [];
    if ('legs' in each) return [escaped && each.legs[0].points[0], each.partial && each.legs[0].points.at(-1)];
    return [escaped && each.start.endpoint, each.partial && each.goals.entries.map(({ endpoint }) => endpoint)];
  });
  return JSON.stringify(ends);
}

/**
 * Says whether an attempt still holds on the grid as it is now.
 * With `isStrict`, a route is in doubt whenever edits may have opened a better one, whatever the algorithm.
 */
export function* review(trip: Trip, attempt: Attempt, isStrict: boolean): Task<Verdict> {
  const { state, start, query, context } = trip;
  const { map } = state;
  const { route } = attempt;
  if (route.status === 'no-path') {
    const { reason } = route;
    const isFreed = blockedEnds(trip, reason)?.every((end) => isClear(map, [end]));
    return isFreed || (attempt.hasFailed && reason !== 'too-far') ? 'broken' : 'in-doubt';
  }

  // A clear path from the start to a goal needs no more proof. Other ends are resolved again.
  if (attempt.ends !== undefined && (route.status === 'partial' || distance(route.path[0], start) > 0)) {
    const leg = yield* whenBudgetAllows(context, (setUp) => beginTrip(trip, bySearch, setUp));
    const ends = endsOf(leg.resolved);
    attempt.endsMoved = ends !== attempt.ends;
    attempt.ends = ends;
  }
  const engine = yield* whenBudgetAllows(context, () => state.engine(context.meter));
  const { path } = route;
  attempt.endsMoved ||= !!query.sight && route.status === 'found' && !seesGoal(trip, path[path.length - 1]);
  const points = pointsOf(route);
  if (attempt.endsMoved || !canFollow(map, points)) return 'broken';
  attempt.route = along(map, route, points);
  if (!isTooFar(route, query) && isTooFar(attempt.route, query)) return 'broken';
  if (attempt.ends === undefined || map.cells.links.length > 0 || engine !== attempt.engine) return 'in-doubt';
  const needsOptimal = isStrict || engine.algorithm.paths === 'shortest' || map.terrain !== undefined;
  return needsOptimal && mayBeBeaten(state, attempt.version, attempt.route, query) ? 'in-doubt' : 'holds';
}

/** The points that a reason blames, if it says that an end is blocked. */
function blockedEnds({ start, query }: Trip, reason: NoPathReason): Point[] | undefined {
  if (reason === 'start-blocked') return [start];
  return reason === 'goal-blocked' ? [...query.given, ...(query.via ?? [])] : undefined;
}

function seesGoal({ state: { map }, query }: Trip, end: Point): boolean {
  return goalInSight(map, { ...query, within: query.within + 1e-6 }, map.toSpace(end)) >= 0;
}

/**
 * Might an edit since `version` have opened a better path?
 * A path through a point costs at least the straight way from the start to that point and on to a goal, on the cheapest
 * ground. So a better path stays inside an ellipse round the start and that goal, and only edits that reach it matter.
 */
function mayBeBeaten({ map }: PlannerState, version: number, { path, cost }: Route, query: Query): boolean {
  const start = map.toSpace(path[0]);
  const end = map.toSpace(path[path.length - 1]);
  const shortfall = Math.max(query.within, distance(query.goals[closestGoal(query, end)], end));
  const length = cost / map.costUnit + shortfall;
  const near = query.goals.filter((goal) => distance(start, goal) <= length + 1);
  return map.editsSince(version).some(({ left, top, right, bottom }) => {
    const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
    const spread = distance(middle, { x: left, y: top }) + map.radius + map.costReach + 1;
    return near.some((goal) => distance(start, middle) + distance(middle, goal) - 2 * spread < length);
  });
}
