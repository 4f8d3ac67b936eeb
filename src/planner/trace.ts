import type { AgentMap } from '../geometry/agent-map.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Step } from '../search/step.ts';
import type { Route } from './route.ts';
import type { Search } from './search.ts';
import type { StateHolder } from './state.ts';

/** Runs a search one expansion at a time, and reports what it does in world units. */
export function* trace(planner: StateHolder, search: Search, context: SearchContext): Generator<Step, Route> {
  const steps: Step[] = [];
  context.watch = (step) => steps.push(inWorldUnits(planner[STATE].map, step));
  try {
    for (;;) {
      const route = search.run({ expansions: 1 });
      yield* steps.splice(0);
      if (route) return route;
    }
  } finally {
    search.cancel();
  }
}

/** Every number in a step is a cost, and every object a point or a list of them. */
function inWorldUnits(map: AgentMap, step: Step): Step {
  const fields = Object.entries(step).map(([key, value]: [string, unknown]) => {
    if (typeof value === 'number') return [key, value * map.costUnit];
    if (Array.isArray(value)) return [key, value.map((point: Point) => map.toWorld(point))];
    return [key, typeof value === 'object' ? map.toWorld(value as Point) : value];
  });
  return Object.fromEntries(fields) as Step;
}
