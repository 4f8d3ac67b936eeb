import { checkOptions } from '../grid/check.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { type NeighborOptions, readNeighbors } from './options.ts';

/** The path of fewest steps, whatever their lengths. */
export function breadthFirst(options: NeighborOptions = {}): PathAlgorithm {
  checkOptions('breadthFirst', options, ['neighbors']);
  const settings = {
    weight: 0,
    tieBreak: 'larger-g',
    moves: readNeighbors(options),
    strategy: countSteps,
  } as const;
  return latticeAlgorithm({ name: 'bfs', options, supports: supporting('centers'), paths: 'grid' }, settings);
}

/** With g counting steps and no heuristic, the frontier is first in, first out. */
function countSteps(search: LatticeSearch): Strategy {
  const { frontier, near } = search;
  return {
    expand(node) {
      const count = search.neighbors(node, search.x(node), search.y(node));
      for (let index = 0; index < count; index++) {
        search.offer(near.nodes[index], near.xs[index], near.ys[index], node, frontier.g[node] + 1);
      }
    },
  };
}
