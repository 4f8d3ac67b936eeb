// A trip with no stops, from end to end: resolve, solve, finish.
import type { Job, Leg } from '../algorithms/algorithm.ts';
import { EPSILON } from '../geometry/free-space.ts';
import type { Task } from '../search/budget.ts';
import { type SetUp, whenBudgetAllows } from '../search/set-up.ts';
import { cutShort, finish } from './finish.ts';
import type { Trip } from './query.ts';
import { Reach } from './reach.ts';
import { type Answer, type Problem, resolve, type ResolvedQuery } from './resolve.ts';
import { betterOf, type Route } from './route.ts';
import type { Engine } from './state.ts';

/** The one step that differs between a search and a field. */
export type Solve = (engine: Engine, job: Job, partial: boolean) => Task<Leg[] | undefined>;

export const bySearch: Solve = ({ router }, job) => router.route(job);

/** A trip that has been resolved for the grid as it is, and the task that answers it. */
export interface Begun {
  readonly engine: Engine;
  readonly resolved: ResolvedQuery;
  readonly task: Task<Route>;
}

/** Resolves a trip, and returns the task that solves and finishes it. It may throw at a checkpoint. */
export function beginTrip(trip: Trip, solve: Solve, setUp: SetUp): Begun {
  const { state, start, query, context } = trip;
  const { meter, watch } = context;
  const engine = state.engine(meter);
  // A trace always searches, so it uses no index.
  const index = watch ? undefined : state.index(meter);
  const links = state.links(meter);
  // A trace also skips the regions, so that it shows a hopeless search failing.
  // It cannot skip them where they are needed to say where to go instead.
  const needsRegions = query.nearest !== 0 || query.within !== 0 || links.hops.length > 0;
  const showsFailure = watch !== undefined && !needsRegions;
  const resolved = resolve(state.map, start, query, setUp, (from) =>
    showsFailure && !from.isLone ? undefined : new Reach(from, state.keeper.regions, links, meter),
  );
  const task = answer(trip, engine, resolved, ({ start, goals, partial }) =>
    solve(engine, { start, goals, context, links, index }, partial),
  );
  return { engine, resolved, task };
}

export function* planTrip(trip: Trip, solve = bySearch): Task<Route> {
  const { task } = yield* whenBudgetAllows(trip.context, (setUp) => beginTrip(trip, solve, setUp));
  return yield* task;
}

/** Solves and finishes each alternative, and keeps the best route. */
function* answer(
  trip: Trip,
  { algorithm }: Engine,
  resolved: ResolvedQuery,
  solve: (problem: Problem) => ReturnType<Solve>,
): Task<Route> {
  const { state, start, query, context } = trip;
  const { map, grid } = state;
  const { version } = map;
  let best: Route | undefined;
  for (const each of resolved.alternatives) {
    let path = each as Answer;
    if ('start' in each) {
      const legs = yield* solve(each);
      if (!legs) context.failures++;
      else if (!each.partial) cutShort(map, query, legs[legs.length - 1].points);
      if (legs) path = { legs, partial: each.partial };
      else path = { reason: query.maxCost < Infinity ? 'too-far' : 'unreachable' };
    }
    const route = finish(map, resolved.escaped ? undefined : start, query, path, algorithm.name, context);
    if ('start' in each && version === map.version)
      algorithm.checkRoute?.(map, route, !context.watch && query.maxCost === Infinity);
    best = best ? betterOf(best, route, query.given, EPSILON * grid.cellSize) : route;
  }
  return best as Route;
}
