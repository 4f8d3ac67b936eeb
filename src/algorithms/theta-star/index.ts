// Basic Theta*: Daniel, Nash, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", JAIR 39 (2010).
import { checkBoolean, checkChoice, checkOptions } from '../../grid/check.ts';
import { norm } from '../../grid/point.ts';
import { TIE } from '../../search/frontier.ts';
import type { PathAlgorithm } from '../algorithm.ts';
import type { LatticeSearch, Strategy } from '../lattice/search.ts';
import { latticeAlgorithm } from '../lattice/solver.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from '../options.ts';
import { TunedThetaStar } from './tuned.ts';

export interface ThetaStarOptions extends OrderOptions, NeighborOptions {
  /** Reopen closed vertices that get a better offer: a little shorter, and slower. Default `false`. */
  reexpand?: boolean;
  /**
   * Who else is tried as a parent. `'grandparent'` adds the parent's parent (the paper's three paths).
   * `'key-vertices'` adds the eight vertices that most recently became turning points. Default `'parent'`.
   */
  parents?: 'parent' | 'grandparent' | 'key-vertices';
}

const KEY_VERTICES = 8;

/** A* in which a vertex may take its neighbour's parent, if it sees it. Its paths are near the shortest. */
export function thetaStar(options: ThetaStarOptions = {}): PathAlgorithm {
  checkOptions('thetaStar', options, ['heuristicWeight', 'tieBreak', 'neighbors', 'reexpand', 'parents']);
  const { reexpand = false, parents = 'parent' } = options;
  checkChoice('parents', parents, ['parent', 'grandparent', 'key-vertices']);
  return latticeAlgorithm(
    'theta',
    options,
    { centers: true, agents: true, field: true, costs: true, anyAngle: true },
    {
      ...readOrder(options, 'smaller-g'),
      neighbors: readNeighbors(options),
      reexpand: checkBoolean('reexpand', reexpand),
      skipsVertices: true,
      strategy(search) {
        const plain = new ThetaStar(search, parents);
        const isBasic = search.settings.neighbors === 8 && !reexpand && parents === 'parent';
        return isBasic && !search.work.watch ? new TunedThetaStar(search, plain) : plain;
      },
    },
  );
}

class ThetaStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly parents: ThetaStarOptions['parents'];
  private readonly keyVertices: number[] = [];

  constructor(search: LatticeSearch, parents: ThetaStarOptions['parents']) {
    this.search = search;
    this.parents = parents;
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

    if (this.parents === 'grandparent') this.offerFrom(frontier.parent[parent], parent, count);
    if (this.parents === 'key-vertices') {
      for (const key of this.keyVertices) this.offerFrom(key, parent, count);
      if (turned && this.keyVertices.push(vertex) > KEY_VERTICES) this.keyVertices.shift();
    }
  }

  /** Path 2 again, from another candidate than `parent`. Sight is tested only where the offer could win. */
  private offerFrom(candidate: number, parent: number, count: number): void {
    const { search } = this;
    const { frontier, near } = search;
    const g = frontier.g[candidate];
    for (let index = 0; index < count && candidate !== parent; index++) {
      const x = near.xs[index];
      const y = near.ys[index];
      if (g + norm(x - search.x(candidate), y - search.y(candidate)) >= frontier.costTo(near.nodes[index]) - TIE)
        continue;
      const cost = search.lineCost(candidate, x, y);
      if (cost < Infinity) search.offer(near.nodes[index], x, y, candidate, g + cost);
    }
  }
}
