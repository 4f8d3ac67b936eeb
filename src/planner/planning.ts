import { distance, type Point } from '../grid/point.ts';
import type { Work } from '../search/best-first.ts';
import { persist, type Task } from '../search/budget.ts';
import type { Agent } from './agent.ts';
import { isClear } from './is-clear.ts';
import { closestGoal, type Query } from './query.ts';
import { type Route, statsOf } from './route.ts';
import { Trip } from './trip.ts';

/**
 * Answers a query for the grid as it is when the answer comes. The search carries on across edits, and
 * its path is then checked. If the path is blocked, it starts again. If an edit may have made another
 * one better, it starts again once; after that a clear path is good enough, so that steady edits cannot starve it.
 */
export function* plan(agent: Agent, start: Point, query: Query, work: Work): Task<Route> {
  // Only regions can say where to go instead of a goal that is out of reach.
  const blind = work.watch !== undefined && !query.nearest && query.within === 0;
  const setOut = (): Trip => new Trip(agent, start, query, work.meter, blind);
  let doubts = 0;
  let fallback: Route | undefined;
  for (let trip = yield* persist(setOut); ;) {
    const task = trip.from && trip.engine.solver.solve(trip.from, trip.targets, work);
    if (task && fallback) {
      // What is left of this slice may still be enough for the shortest path.
      const step = task.next();
      task.return(undefined);
      return step.done ? trip.route(step.value, work) : { ...fallback, stats: statsOf(work) };
    }
    const trail = task && (yield* task);
    if (trip.version === agent.world.version) return trip.route(trail, work);

    const before = trip;
    trip = yield* persist(setOut);
    const route = before.route(trail, work);
    if (route.status === 'no-path' || !hasSameEnds(before, trip) || !isClear(agent, route.path)) continue;
    const { engine } = trip;
    const isChoosy = engine.algorithm.abilities.shortest || agent.world.terrain !== undefined;
    if (engine === before.engine && !(isChoosy && mayBeBeaten(agent, before, route, query))) return route;
    if (++doubts > 1) fallback = route;
  }
}

function hasSameEnds(before: Trip, now: Trip): boolean {
  const [was, is] = [before, now].map(({ start, partial, targets }) =>
    JSON.stringify([start?.tip, partial && targets.places.map(({ tip }) => tip)]),
  );
  return was === is;
}

/** A better path would stay inside the ellipse of points whose detour, on the cheapest ground, costs less than this route. */
function mayBeBeaten(agent: Agent, { version, start }: Trip, route: Route, query: Query): boolean {
  const { cells, radius } = agent.world;
  const end = agent.toFloor(route.path[route.path.length - 1]);
  const shortfall = distance(query.goals[closestGoal(query, end)], end);
  const length = route.cost / agent.costUnit + shortfall;
  const reach = 2 * radius + 1 + (agent.options.margin?.distance ?? 0) / agent.grid.cellSize;
  return cells.log.since(version).some(({ left, top, right, bottom }) => {
    const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
    const spread = distance(middle, { x: left, y: top }) + reach;
    return query.goals.some(
      (goal) => distance(start?.tip ?? goal, middle) + distance(middle, goal) - 2 * spread < length,
    );
  });
}
