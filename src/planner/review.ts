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
import { pointsOf, type Route } from './route.ts';
import { goalInSight } from './sight.ts';
import type { Engine, PlannerState } from './state.ts';

/** One try at a trip. */
export interface Attempt extends Versioned {
  /** A review measures it again. */
  route: Route;
  readonly engine: Engine;
  /** Whether a search ran dry, which edits can make it do by mistake. */
  readonly hasFailed: boolean;
  /** For a trip with no stops: `endsOf` as they were last resolved, and whether the route was made for others. */
  ends: string | undefined;
  endsMoved: boolean;
}

/** The ends that edits can move: where an escape begins, and where a partial path stops. */
export function endsOf({ escaped, alternatives }: ResolvedQuery): string {
  const ends = alternatives.map((each) => {
    if ('reason' in each) return [];
    if ('legs' in each) return [escaped && each.legs[0].points[0], each.partial && each.legs[0].points.at(-1)];
    return [escaped && each.start.endpoint, each.partial && each.goals.entries.map(({ endpoint }) => endpoint)];
  });
  return JSON.stringify(ends);
}

/** With `isStrict`, a route is in doubt whenever edits may have opened a better one, whatever the algorithm. */
export function* review(trip: Trip, attempt: Attempt, isStrict: boolean): Task<Verdict> {
  const { state, start, query, context } = trip;
  const { map } = state;
  const { route } = attempt;
  if (route.status === 'no-path') {
    const { reason } = route;
    const ends =
      reason === 'start-blocked'
        ? [start]
        : reason === 'goal-blocked'
          ? [...query.given, ...(query.via ?? [])]
          : undefined;
    const isFreed = ends?.every((end) => isClear(map, [end]));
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

function seesGoal({ state: { map }, query }: Trip, end: Point): boolean {
  return goalInSight(map, { ...query, within: query.within + 1e-6 }, map.toSpace(end)) >= 0;
}

/** A better path would stay inside the ellipse of points whose detour, on the cheapest ground, costs less than this route. */
function mayBeBeaten({ map }: PlannerState, version: number, { path, cost }: Route, query: Query): boolean {
  const [start, end] = [map.toSpace(path[0]), map.toSpace(path[path.length - 1])];
  const shortfall = Math.max(query.within, distance(query.goals[closestGoal(query, end)], end));
  const length = cost / map.costUnit + shortfall;
  const near = query.goals.filter((goal) => distance(start, goal) <= length + 1);
  return map.editsSince(version).some(({ left, top, right, bottom }) => {
    const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
    const spread = distance(middle, { x: left, y: top }) + map.radius + map.costReach + 1;
    return near.some((goal) => distance(start, middle) + distance(middle, goal) - 2 * spread < length);
  });
}
