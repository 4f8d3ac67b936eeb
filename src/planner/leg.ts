// A trip on foot, from end to end: resolve, solve, finish. Most queries are one such leg.
import type { Solution } from '../algorithms/algorithm.ts';
import { EPSILON } from '../geometry/free-space.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { type SetUp, whenBudgetAllows } from '../search/set-up.ts';
import { completePath, finish } from './finish.ts';
import { checkPlugInRoute } from './plug-in-check.ts';
import type { Trip } from './query.ts';
import { type Problem, resolve, type ResolvedQuery } from './resolve.ts';
import { betterOf, type Route } from './route.ts';
import type { Engine, PlannerState } from './state.ts';

/** The one step that differs between a search and a field. */
export type Solve = (engine: Engine, problem: Problem) => Task<Solution | undefined>;

/** A leg that has been resolved for the grid as it is, and the task that answers it. */
export interface Leg {
  readonly engine: Engine;
  readonly resolved: ResolvedQuery;
  readonly task: Task<Route>;
}

/** Solves by the index if there is one that takes these goals, and otherwise by a search. A trace always searches. */
export function bySearch(state: PlannerState, context: SearchContext): Solve {
  return ({ solver }, { start, goals }) => {
    const preparation = context.watch ? undefined : state.lastPreparation;
    return preparation?.solve(solver, start, goals, context) ?? solver.solve(start, goals, context);
  };
}

/** It may throw at a checkpoint. */
export function beginLeg(trip: Trip, solve: Solve, setUp: SetUp): Leg {
  const { state, start, query, context } = trip;
  const { meter: pacer, watch } = context;
  const { regions } = state.keeper;
  const engine = state.engine(pacer);
  // A trace shows the search failing, unless regions are needed to say where to go instead.
  const skipReachability = watch !== undefined && query.nearest === 0 && query.within === 0;
  const resolved = resolve(state.map, start, query, {
    reachableFrom: (from) => (skipReachability && !from.isLone ? undefined : { from, regions, pacer }),
    setUp,
    takesDirectLine: engine.algorithm.paths === 'shortest' && !skipReachability,
  });
  return { engine, resolved, task: answer(trip, solve, engine, resolved) };
}

export function* planLeg(trip: Trip, solve: Solve): Task<Route> {
  const { task } = yield* whenBudgetAllows(trip.context, (setUp) => beginLeg(trip, solve, setUp));
  return yield* task;
}

/** Solves and finishes each alternative, and keeps the best route. */
function* answer(
  { state, start, query, context }: Trip,
  solve: Solve,
  engine: Engine,
  resolved: ResolvedQuery,
): Task<Route> {
  const { map, grid } = state;
  const { algorithm } = engine;
  const { version } = map;
  let best: Route | undefined;
  for (const each of resolved.alternatives) {
    const solved = 'goals' in each && (each.start.isLone ? overSummit(each) : yield* solve(engine, each));
    if (solved === undefined) context.failures++;
    const path = 'goals' in each ? completePath(map, query, each, solved || undefined, algorithm) : each;
    const route = finish(map, resolved.escaped ? undefined : start, query, path, algorithm.name, context);
    if (algorithm.isPlugIn && 'goals' in each && version === map.version) checkPlugInRoute(map, route, query, context);
    best = best ? betterOf(best, route, query.given, EPSILON * grid.cellSize) : route;
  }
  return best as Route;
}

/** In a pocket with no way out, the lead-ins of start and goal meet at its summit. */
function overSummit({ start, goals }: Problem): Solution {
  const goal = goals.entries.reduce((best, entry) => (entry.leadCost < best.leadCost ? entry : best));
  return { points: [start, goal], goal };
}
