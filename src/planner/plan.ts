// A query as a whole: one leg, or several that stops and links join, kept right across edits.
import { distance, type Point } from '../grid/point.ts';
import { acrossEdits, type Attempt, type Verdict } from '../search/across-edits.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { isClear } from './is-clear.ts';
import { beginLeg, bySearch, type Leg, planLeg, type Solve } from './leg.ts';
import { planWithLinks } from './links/plan.ts';
import { closestGoal, type Query, queryTo } from './query.ts';
import { joined, noPath, type Route, statsOf } from './route.ts';
import type { PlannerState } from './state.ts';

interface QueryAttempt extends Attempt<Route> {
  /** Absent if there may be several. */
  readonly leg: Leg | undefined;
  readonly links: unknown;
}

export function* plan(
  state: PlannerState,
  start: Point,
  query: Query,
  context: SearchContext,
  solve: Solve,
): Task<Route> {
  const { map } = state;

  const begin = (): QueryAttempt => {
    const { links } = state.grid.cells;
    if (query.via || links.length > 0) {
      state.engine(context.meter);
      return { version: map.version, links, leg: undefined, task: planStops(state, start, query, context, solve) };
    }
    const leg = beginLeg(state, start, query, context, solve);
    return { version: map.version, links, leg, task: leg.task };
  };

  const review = (route: Route, { leg, links, version }: QueryAttempt, next: QueryAttempt): Verdict => {
    route.stats = statsOf(context);
    if (route.status === 'no-path') return route.reason === 'too-far' ? 'in-doubt' : 'broken';
    if (!isClear(map, route.path) || (links !== next.links && route.links.length > 0)) return 'broken';
    if (!leg || !next.leg) return 'in-doubt';
    if (endsOf(leg) !== endsOf(next.leg)) return 'broken';
    const needsOptimal = next.leg.engine.algorithm.paths === 'shortest' || map.terrain !== undefined;
    const isOutdated = next.leg.engine !== leg.engine || (needsOptimal && mayBeBeaten(state, version, route, query));
    return isOutdated ? 'in-doubt' : 'holds';
  };
  const route = yield* acrossEdits(map, begin, review);
  const isTooFar = route.status !== 'no-path' && route.cost > query.maxCost * (1 + 1e-12);
  return isTooFar ? noPath('too-far', route.algorithm, context) : route;
}

/** `escape` applies to the first leg, and the options about the goal to the last. */
function* planStops(
  state: PlannerState,
  start: Point,
  query: Query,
  context: SearchContext,
  solve: Solve,
): Task<Route> {
  const planPart = state.grid.cells.links.length > 0 ? planWithLinks : planLeg;
  const { via = [] } = query;
  const stops: number[] = [];
  let route: Route | undefined;
  for (let index = 0; index <= via.length && route?.status !== 'no-path'; index++) {
    const own = index === 0 ? query : { ...query, escape: 0 };
    const from = index === 0 ? start : via[index - 1];
    const part = yield* index < via.length
      ? planPart(state, from, queryTo(state, via[index], own), context, bySearch(state, context))
      : planPart(state, from, own, context, solve);
    route = route ? joined(route, part) : part;
    if (index < via.length) stops.push(route.path.length - 1);
  }
  const whole = { ...(route as Route), stats: statsOf(context) };
  return query.via ? { ...whole, stops: whole.status === 'no-path' ? [] : stops } : whole;
}

/** The ends that edits can move: where an escape begins, and where a partial path stops. */
function endsOf({ resolved: { escaped, alternatives } }: Leg): string {
  const ends = alternatives.map((each) => {
    if ('reason' in each) return [];
    if ('points' in each) return [escaped && each.points[0], each.partial];
    return [escaped && each.start.endpoint, each.partial && each.goals.entries.map(({ endpoint }) => endpoint)];
  });
  return JSON.stringify(ends);
}

/** A better path would stay inside the ellipse of points whose detour, on the cheapest ground, costs less than this route. */
function mayBeBeaten({ map }: PlannerState, version: number, { path, cost }: Route, query: Query): boolean {
  const [start, end] = [map.toSpace(path[0]), map.toSpace(path[path.length - 1])];
  const length = cost / map.costUnit + distance(query.goals[closestGoal(query, end)], end);
  return map.editsSince(version).some(({ left, top, right, bottom }) => {
    const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
    const spread = distance(middle, { x: left, y: top }) + map.radius + map.costReach + 1;
    return query.goals.some((goal) => distance(start, middle) + distance(middle, goal) - 2 * spread < length);
  });
}
