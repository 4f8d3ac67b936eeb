import type { AgentMap } from '../geometry/agent-map.ts';
import { isClear } from '../geometry/is-clear.ts';
import type { Point } from '../grid/point.ts';

/**
 * Throws if a plug-in's search has given a wrong answer, so that its mistake never passes for a route. The goal is
 * known to be in reach, except in a trace or beyond a limit on the cost.
 */
export function checkRoute(map: AgentMap, route: { path: Point[]; algorithm: string }, mustFind: boolean): void {
  const { path, algorithm } = route;
  if (path.length === 0 && mustFind)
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
