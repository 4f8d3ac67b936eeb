// Answers a whole query. A query with stops is cut into several trips, whose routes are joined.
// If the grid is edited meanwhile, the answer is reviewed, and then mended or searched for again.
import { distance, SNAP } from '../grid/point.ts';
import { acrossEdits } from '../search/across-edits.ts';
import { runToEnd, type Task } from '../search/budget.ts';
import { SetUp, whenBudgetAllows } from '../search/set-up.ts';
import { beginTrip, type Begun, bySearch, planTrip, type Solve } from './leg.ts';
import { splitWalksAtLinks } from './measure.ts';
import { mend } from './mend.ts';
import { closestGoal, isTooFar, queryTo, type Trip } from './query.ts';
import { type Attempt, endsOf, review } from './review.ts';
import { joined, noPath, type Route, statsOf } from './route.ts';
import type { Engine } from './state.ts';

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
  const { state, context } = trip;
  const { route } = yield* acrossEdits<Attempt>(state.map, context, {
    search: (earlier) => attempt(trip, source?.solverFor(earlier) ?? bySearch, source),
    review: (answer) => review(trip, answer, source !== undefined),
    mend: (answer) => mend(trip, answer),
  });
  return handOver(trip, route);
}

/**
 * `plan` with no budget, and so with no review: nothing can pause it to edit the grid.
 * The exception is a plug-in algorithm, whose own code might, so that goes through `plan`.
 */
export function planAtOnce(trip: Trip): Route {
  const { state, context } = trip;
  if (state.options.algorithm?.checkRoute) return runToEnd(plan(trip));
  return handOver(trip, runToEnd(begin(trip, state.engine(context.meter), bySearch, new SetUp(context)).task));
}

/** The last touches to a route before the caller gets it. */
function handOver({ state: { map }, query, context }: Trip, route: Route): Route {
  // If only rounding keeps the start out of range, the agent need not move.
  // The path is then a single point: its end, which is in range.
  const staysPut = query.within > 0 && route.path.length === 2 && route.length < SNAP * map.cellSize;
  if (staysPut && route.links.length === 0 && !query.via)
    Object.assign(route, { path: route.path.slice(1), length: 0, cost: 0 });
  if (route.status !== 'no-path' && isTooFar(route, query)) return noPath('too-far', route.algorithm, context);
  splitWalksAtLinks(map, route);
  route.stats = statsOf(context);
  return route;
}

/**
 * Chooses how to answer a trip, and returns the task that does so.
 * With stops, each part is resolved only when the task comes to it.
 * The map must be up to date. It may throw at a checkpoint.
 */
function begin(trip: Trip, engine: Engine, solve: Solve, setUp: SetUp): Omit<Begun, 'resolved'> & Partial<Begun> {
  const { via, sight, goals } = trip.query;
  if (via) return { engine, task: planStops(trip, solve) };
  const looksForSeveral = sight && goals.length > 1;
  const triesNearestFirst = looksForSeveral && solve === bySearch && trip.state.map.cells.links.length === 0;
  return triesNearestFirst ? { engine, task: planNearestFirst(trip) } : beginTrip(trip, solve, setUp);
}

function* attempt(trip: Trip, solve: Solve, source: Source | undefined): Task<Attempt> {
  const { state, context } = trip;
  const { failures } = context;
  let version = 0;
  const { engine, resolved, task } = yield* whenBudgetAllows(context, (setUp) => {
    const engine = state.engine(context.meter);
    if (!setUp.isResumed) version = state.map.version;
    return begin(trip, engine, solve, setUp);
  });
  const route = yield* task;
  version = Math.min(version, source?.version ?? version);
  const ends = resolved && version !== state.map.version ? endsOf(resolved) : undefined;
  return { route, version, engine, ends, hasFailed: context.failures > failures, endsMoved: false };
}

/** `escape` applies to the first leg, and the options about the goal to the last. */
function* planStops(trip: Trip, solve: Solve): Task<Route> {
  const { state, start, query } = trip;
  const { via = [] } = query;
  const stops: number[] = [];
  let route: Route | undefined;
  for (let index = 0; index <= via.length && route?.status !== 'no-path'; index++) {
    const own = index === 0 ? query : { ...query, escape: 0 };
    const from = index === 0 ? start : via[index - 1];
    const part = yield* index < via.length
      ? planTrip({ ...trip, start: from, query: queryTo(state, via[index], own) })
      : planTrip({ ...trip, start: from, query: own }, solve);
    route = route ? joined(route, part) : part;
    if (index < via.length) stops.push(route.path.length - 1);
  }
  const whole = route as Route;
  return { ...whole, stops: whole.status === 'no-path' ? [] : stops };
}

/**
 * For `sight` with several goals. It is slow to find the places from which a goal is seen.
 * So the nearest goal is tried first, and then only the goals that are near enough to beat it.
 */
function* planNearestFirst(trip: Trip): Task<Route> {
  const { state, query } = trip;
  const start = state.map.toSpace(trip.start);
  const within = (reach: number): boolean[] => query.goals.map((goal) => distance(start, goal) <= reach);
  const nearest = within(distance(start, query.goals[closestGoal(query, start)]));
  const first = yield* planTrip({ ...trip, query: { ...query, tried: nearest, nearest: 0 } });
  const tried = within(first.cost / state.map.costUnit + query.within + query.escape);
  return tried.some((isTried, index) => isTried && !nearest[index]) || first.status !== 'found'
    ? yield* planTrip({ ...trip, query: { ...query, tried } })
    : first;
}
