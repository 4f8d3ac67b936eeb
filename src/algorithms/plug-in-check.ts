import type { AgentMap } from '../geometry/agent-map.ts';
import type { SearchContext } from '../search/best-first.ts';
import { isClear } from './is-clear.ts';
import type { Query } from './query.ts';
import type { Route } from './route.ts';

/** Throws if a plug-in's search has given a wrong answer, so that its mistake never passes for a route. */
export function checkPlugInRoute(map: AgentMap, route: Route, query: Query, context: SearchContext): void {
  const { path, algorithm } = route;
  // The goal is known to be in reach, except in a trace or beyond a limit on the cost.
  if (route.status === 'no-path' && !context.watch && query.maxCost === Infinity)
    throw new Error(
      `The algorithm ${algorithm} found no path, but there is one. Offer every neighbour a parent that it sees.`,
    );
  const end = path.findIndex((point, index) => index > 0 && !isClear(map, [path[index - 1], point]));
  if (end < 0) return;
  const [from, to] = [path[end - 1], path[end]].map(({ x, y }) => `(${x}, ${y})`);
  throw new Error(
    `The algorithm ${algorithm} gave an illegal path: ${from} does not see ${to}. Check each parent with sees().`,
  );
}
