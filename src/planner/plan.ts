// A query as a whole: one leg, or several that stops and links join, kept right across edits.
import type { Point } from '../grid/point.ts';
import { acrossEdits } from '../search/across-edits.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { whenBudgetAllows } from '../search/set-up.ts';
import { beginLeg, bySearch, type Solve } from './leg.ts';
import { planTrip } from './links/plan.ts';
import { mend } from './mend.ts';
import { type Query, queryTo, spanOf } from './query.ts';
import { type Attempt, endsOf, review, type Trip } from './review.ts';
import { joined, noPath, type Route, statsOf } from './route.ts';
import { type Search, SlicedSearch } from './search.ts';
import type { PlannerState } from './state.ts';

/** A field answers from what it has found before, perhaps on an older version of the grid. */
export interface Source {
  /** Begins an attempt, after `earlier` others. */
  solverFor(earlier: number): Solve;
  /** The oldest version that this attempt has drawn on. */
  readonly version: number;
  /** Called before each slice, once the map is up to date. */
  noteEdits(): void;
}

export function* plan(trip: Trip, source?: Source): Task<Route> {
  const { state, query, context } = trip;
  const { route } = yield* acrossEdits<Attempt>(state.map, context, {
    search: (earlier) => attempt(trip, source?.solverFor(earlier) ?? bySearch(state, context), source),
    review: (answer) => review(trip, answer, source !== undefined),
    mend: (answer) => mend(trip, answer),
  });
  if (route.status !== 'no-path' && route.cost > query.maxCost * (1 + 1e-12))
    return noPath('too-far', route.algorithm, context);
  route.stats = statsOf(context);
  return route;
}

/** `plan` in slices. */
export function searchFor(trip: Trip, source?: Source): Search {
  const { state, start, query, context } = trip;
  const update = state.keeper.beforeEachSlice(context);
  return new SlicedSearch(plan(trip, source), context, spanOf(state, start, query), () => {
    const isUpToDate = update();
    if (isUpToDate) source?.noteEdits();
    return isUpToDate;
  });
}

function* attempt({ state, start, query, context }: Trip, solve: Solve, source: Source | undefined): Task<Attempt> {
  const { failures } = context;
  let version = 0;
  const { engine, resolved, task } = yield* whenBudgetAllows(context, (setUp) => {
    const engine = state.engine(context.meter);
    if (!setUp.isResumed) version = state.map.version;
    return query.via || state.map.cells.links.length > 0
      ? { engine, resolved: undefined, task: planStops(state, start, query, context, solve) }
      : beginLeg(state, start, query, context, solve, setUp);
  });
  const route = yield* task;
  version = Math.min(version, source?.version ?? version);
  const ends = resolved && version !== state.map.version ? endsOf(resolved) : undefined;
  return { route, version, engine, ends, hasFailed: context.failures > failures, endsMoved: false };
}

/** `escape` applies to the first leg, and the options about the goal to the last. */
function* planStops(
  state: PlannerState,
  start: Point,
  query: Query,
  context: SearchContext,
  solve: Solve,
): Task<Route> {
  const { via = [] } = query;
  const stops: number[] = [];
  let route: Route | undefined;
  for (let index = 0; index <= via.length && route?.status !== 'no-path'; index++) {
    const own = index === 0 ? query : { ...query, escape: 0 };
    const from = index === 0 ? start : via[index - 1];
    const part = yield* index < via.length
      ? planTrip(state, from, queryTo(state, via[index], own), context, bySearch(state, context))
      : planTrip(state, from, own, context, solve);
    route = route ? joined(route, part) : part;
    if (index < via.length) stops.push(route.path.length - 1);
  }
  const whole = { ...(route as Route) };
  return query.via ? { ...whole, stops: whole.status === 'no-path' ? [] : stops } : whole;
}
