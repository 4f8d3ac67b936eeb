// A query from end to end: resolve, solve, finish.
import type { Solution } from '../algorithms/algorithm.ts';
import { EPSILON } from '../geometry/free-space.ts';
import { distance, type Point } from '../grid/point.ts';
import { acrossEdits, type Attempt, type Verdict } from '../search/across-edits.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { completePath, finish } from './finish.ts';
import { isClear } from './is-clear.ts';
import { checkPlugInRoute } from './plug-in-check.ts';
import { closestGoal, type Query } from './query.ts';
import { type Problem, resolve, type ResolvedQuery } from './resolve.ts';
import { betterOf, type Route, statsOf } from './route.ts';
import type { Engine, PlannerState } from './state.ts';

/** The one step that differs between a search and a field. */
export type Solve = (engine: Engine, problem: Problem) => Task<Solution | undefined>;

interface QueryAttempt extends Attempt<Route> {
  readonly engine: Engine;
  readonly resolved: ResolvedQuery;
}

/** Solves by the index if there is one that takes these goals, and otherwise by a search. A trace always searches. */
export function bySearch(state: PlannerState, context: SearchContext): Solve {
  return ({ solver }, { start, goals }) => {
    const index = context.watch ? undefined : state.preparation?.index;
    return (index?.accepts(goals) ? index : solver).solve(start, goals, context);
  };
}

export function plan(
  state: PlannerState,
  start: Point,
  query: Query,
  context: SearchContext,
  solve: Solve,
): Task<Route> {
  const { map, keeper } = state;

  const begin = (): QueryAttempt => {
    const { meter: pacer, watch } = context;
    const engine = state.engine(pacer);
    // A trace shows the search failing, unless regions are needed to say where to go instead.
    const skipReachability = watch !== undefined && !query.nearest && query.within === 0;
    const resolved = resolve(map, start, query, {
      reachableFrom: (from) =>
        skipReachability && !from.isLone ? undefined : { from, regions: keeper.regions, pacer },
      takesDirectLine: engine.algorithm.paths === 'shortest' && !skipReachability,
    });
    return {
      version: map.version,
      engine,
      resolved,
      task: answer(state, start, query, context, solve, engine, resolved),
    };
  };

  const review = (route: Route, made: QueryAttempt, next: QueryAttempt): Verdict => {
    route.stats = statsOf(context);
    if (route.status === 'no-path' || endsOf(made) !== endsOf(next) || !isClear(map, route.path)) return 'broken';
    const needsOptimal = next.engine.algorithm.paths === 'shortest' || map.terrain !== undefined;
    const isOutdated = next.engine !== made.engine || (needsOptimal && mayBeBeaten(state, made.version, route, query));
    return isOutdated ? 'in-doubt' : 'holds';
  };
  return acrossEdits(map, begin, review);
}

/** Solves and finishes each alternative, and keeps the best route. */
function* answer(
  { map, grid }: PlannerState,
  start: Point,
  query: Query,
  context: SearchContext,
  solve: Solve,
  engine: Engine,
  resolved: ResolvedQuery,
): Task<Route> {
  const { algorithm } = engine;
  const { version } = map;
  let best: Route | undefined;
  for (const each of resolved.alternatives) {
    const solved = 'goals' in each && (each.start.isLone ? overSummit(each) : yield* solve(engine, each));
    const path = 'goals' in each ? completePath(map, query, each, solved || undefined, algorithm) : each;
    const route = finish(map, resolved.escaped ? undefined : start, query, path, algorithm.name, context);
    if (algorithm.isPlugIn && 'goals' in each && version === map.version) checkPlugInRoute(map, route, query, context);
    best = best ? { ...betterOf(best, route, query.given, EPSILON * grid.cellSize), stats: route.stats } : route;
  }
  return best as Route;
}

/** In a pocket with no way out, the lead-ins of start and goal meet at its summit. */
function overSummit({ start, goals }: Problem): Solution {
  const goal = goals.entries.reduce((best, entry) => (entry.leadCost < best.leadCost ? entry : best));
  return { points: [start, goal], goal };
}

/** The ends that edits can move: where an escape begins, and where a partial path stops. */
function endsOf({ resolved: { escaped, alternatives } }: QueryAttempt): string {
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
