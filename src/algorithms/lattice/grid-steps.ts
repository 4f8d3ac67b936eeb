import type { LatticeSearch, Strategy } from './search.ts';

/** The strategy of grid A* and Dijkstra: each visible neighbour is offered the step to it. */
export function gridSteps(search: LatticeSearch): Strategy {
  return {
    expand(node) {
      const x = search.x(node);
      const y = search.y(node);
      search.offerSteps(node, x, y, search.neighbors(node, x, y));
    },
  };
}
