import type { Entry, Solution } from '../algorithms/algorithm.ts';
import { EPSILON } from '../geometry/free-space.ts';
import { distance, type Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import { persist, type Task } from '../search/budget.ts';
import type { PlannerState } from './state.ts';
import { isClear } from './is-clear.ts';
import { closestGoal, type Query } from './query.ts';
import { betterOf, type Route, statsOf } from './route.ts';
import { Trip } from './trip.ts';

/**
 * Answers a query for the grid as it is when the answer comes. The search carries on across edits, and
 * its path is then checked. If the path is blocked, it starts again. If an edit may have made another
 * one better, it starts again once; after that a clear path is good enough, so that steady edits cannot starve it.
 */
export function* plan(state: PlannerState, start: Point, query: Query, context: SearchContext): Task<Route> {
  // Only regions can say where to go instead of a goal that is out of reach.
  const blind = context.watch !== undefined && !query.nearest && query.within === 0;
  const setOut = (): Trip[] => Trip.all(state, start, query, context.meter, blind);
  let doubts = 0;
  let fallback: Route | undefined;
  for (let trips = yield* persist(setOut); ;) {
    const task = bestOf(state, trips, query, context, (trip, from) =>
      trip.engine.solver.solve(from, trip.targets, context),
    );
    if (fallback) {
      // What is left of this slice may still be enough for the shortest path.
      const step = task.next();
      (task as Task<unknown>).return(undefined);
      return step.done ? step.value : { ...fallback, stats: statsOf(context) };
    }
    const route = yield* task;
    const before = trips;
    if (before[0].version === state.map.version) return route;

    trips = yield* persist(setOut);
    if (route.status === 'no-path' || !hasSameEnds(before, trips) || !isClear(state, route.path)) continue;
    const { engine } = trips[0];
    const isChoosy = engine.algorithm.abilities.shortest || state.map.terrain !== undefined;
    const isInDoubt = isChoosy && before.some((trip) => mayBeBeaten(state, trip, route, query));
    if (engine === before[0].engine && !isInDoubt) return route;
    if (++doubts > 1) fallback = route;
  }
}

/** Solves each trip, and keeps the best route. */
export function* bestOf(
  state: PlannerState,
  trips: readonly Trip[],
  query: Query,
  context: SearchContext,
  solve: (trip: Trip, from: Entry) => Task<Solution | undefined>,
): Task<Route> {
  const routes: Route[] = [];
  for (const trip of trips) routes.push(trip.route(trip.from && (yield* solve(trip, trip.from)), context));
  const best = routes.reduce((first, second) => betterOf(first, second, query.given, EPSILON * state.grid.cellSize));
  best.stats = statsOf(context);
  return best;
}

function hasSameEnds(before: Trip[], now: Trip[]): boolean {
  const [was, is] = [before, now].map((trips) =>
    JSON.stringify(
      trips.map(({ start, partial, targets }) => [start?.tip, partial && targets.entries.map(({ tip }) => tip)]),
    ),
  );
  return was === is;
}

/** A better path would stay inside the ellipse of points whose detour, on the cheapest ground, costs less than this route. */
function mayBeBeaten(state: PlannerState, { version, start }: Trip, route: Route, query: Query): boolean {
  const { cells, radius } = state.map;
  const end = state.toSpace(route.path[route.path.length - 1]);
  const shortfall = distance(query.goals[closestGoal(query, end)], end);
  const length = route.cost / state.costUnit + shortfall;
  const reach = 2 * radius + 1 + (state.options.margin?.distance ?? 0) / state.grid.cellSize;
  return cells.log.since(version).some(({ left, top, right, bottom }) => {
    const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
    const spread = distance(middle, { x: left, y: top }) + reach;
    return query.goals.some(
      (goal) => distance(start?.tip ?? goal, middle) + distance(middle, goal) - 2 * spread < length,
    );
  });
}
