// Basic Theta*: Daniel, Nash, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", JAIR 39 (2010).
import { TIE } from '../../search/frontier.ts';
import type { PathAlgorithm } from '../algorithm.ts';
import type { LatticeSearch, LatticeSettings, Strategy } from '../lattice/search.ts';
import { latticeAlgorithm } from '../lattice/solver.ts';
import { TunedThetaStar } from './tuned.ts';

/** Theta* with the usual settings but for `changes`. The default planner brings only this into a bundle, and no variant. */
export function basicThetaStar(options: object = {}, changes: Partial<LatticeSettings> = {}): PathAlgorithm {
  return latticeAlgorithm(
    'theta',
    options,
    { centers: true, agents: true, field: true, costs: true, anyAngle: true },
    {
      weight: 1,
      tieBreak: 'smaller-g',
      neighbors: 8,
      skipsVertices: true,
      strategy(search) {
        const plain = new ThetaStar(search);
        const { neighbors, reexpand } = search.settings;
        return neighbors === 8 && !reexpand && !search.context.watch ? new TunedThetaStar(search, plain) : plain;
      },
      ...changes,
    },
  );
}

export class ThetaStar implements Strategy {
  protected readonly search: LatticeSearch;

  constructor(search: LatticeSearch) {
    this.search = search;
  }

  expand(vertex: number): void {
    const { search } = this;
    const { frontier, near } = search;
    const x = search.x(vertex);
    const y = search.y(vertex);
    const count = search.neighbors(vertex, x, y);
    const parent = frontier.parent[vertex];
    if (parent === vertex) {
      search.offerSteps(vertex, x, y, count);
      return;
    }

    let turned = false;
    for (let index = 0; index < count; index++) {
      const neighbor = near.nodes[index];
      const path1 = frontier.g[vertex] + search.stepCost(x, y, index);
      const path2 = frontier.g[parent] + search.lineCost(parent, near.xs[index], near.ys[index]);
      // On even ground Path 2 never loses if it is clear. With costs it can.
      if (path2 <= path1 + TIE) search.offer(neighbor, near.xs[index], near.ys[index], parent, path2);
      else if (search.offer(neighbor, near.xs[index], near.ys[index], vertex, path1)) turned = true;
    }
    this.offerMore?.(vertex, count, turned);
  }

  /** A variant's further offers to the `count` neighbours. `turned` says whether any took the vertex as its parent. */
  protected offerMore?(vertex: number, count: number, turned: boolean): void;
}
