// Lazy Theta*: Nash, Koenig and Tovey, "Lazy Theta*: Any-Angle Path Planning and Path Length Analysis in 3D", AAAI 2010.
import { checkOptions } from '../grid/check.ts';
import { norm } from '../grid/point.ts';
import { TIE } from '../search/frontier.ts';
import { ANY_QUERY, COSTS, type PathAlgorithm, supporting } from './algorithm.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from './options.ts';

export interface LazyThetaStarOptions extends OrderOptions, NeighborOptions {}

/** Theta* that assumes sight when it makes an offer, and checks once, when the vertex is expanded. */
export function lazyThetaStar(options: LazyThetaStarOptions = {}): PathAlgorithm {
  checkOptions('lazyThetaStar', options, ['heuristicWeight', 'tieBreak', 'neighbors']);
  return latticeAlgorithm(
    { name: 'lazy-theta', options, supports: supporting('centers', ...ANY_QUERY, ...COSTS), paths: 'any-angle' },
    {
      ...readOrder(options, 'smaller-g'),
      moves: readNeighbors(options),
      skipsVertices: true,
      strategy: (search) => new LazyThetaStar(search),
    },
  );
}

class LazyThetaStar implements Strategy {
  private readonly search: LatticeSearch;

  constructor(search: LatticeSearch) {
    this.search = search;
  }

  /** The paper's SetVertex: a vertex that does not see its parent takes the best closed neighbour instead. */
  settle(vertex: number): boolean {
    const { search } = this;
    const { frontier, near, context } = search;
    const assumed = frontier.parent[vertex];
    if (assumed === vertex) return true;
    const x = search.x(vertex);
    const y = search.y(vertex);
    let g = frontier.g[assumed] + search.lineCost(assumed, x, y);
    if (g < Infinity && !search.terrain) return true;

    // With costs the offer was a guess, so a neighbour may do better even when the line is clear.
    let parent = assumed;
    for (let index = 0, count = search.neighbors(vertex, x, y, true); index < count; index++) {
      const neighborG = frontier.g[near.nodes[index]];
      if (neighborG + near.lengths[index] >= g - TIE) continue;
      const viaNeighbor = neighborG + search.stepCost(x, y, index);
      if (viaNeighbor < g - TIE) {
        parent = near.nodes[index];
        g = viaNeighbor;
      }
    }
    frontier.parent[vertex] = parent;
    frontier.g[vertex] = g;
    if (parent !== assumed) context.watch?.({ type: 'repair', at: { x, y }, parent: search.point(parent), g });
    // Only an edit during the search can leave a vertex with no way back.
    return g < Infinity;
  }

  expand(vertex: number): void {
    const { search } = this;
    const { frontier, near } = search;
    const x = search.x(vertex);
    const y = search.y(vertex);
    const parent = frontier.parent[vertex];
    if (parent === vertex) {
      search.offerSteps(vertex, x, y, search.neighbors(vertex, x, y));
      return;
    }
    const parentX = search.x(parent);
    const parentY = search.y(parent);
    const parentG = frontier.g[parent];
    const length = norm(x - parentX, y - parentY);
    const cost = frontier.g[vertex] - parentG;
    for (let index = 0, count = search.neighbors(vertex, x, y); index < count; index++) {
      const toX = near.xs[index];
      const toY = near.ys[index];
      // The new line is taken to cost, for its length, what the way through this vertex costs on average.
      const meanCost = search.terrain ? (cost + search.stepCost(x, y, index)) / (length + near.lengths[index]) : 1;
      search.offer(near.nodes[index], toX, toY, parent, parentG + meanCost * norm(toX - parentX, toY - parentY));
    }
  }
}
