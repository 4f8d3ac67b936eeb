// The variants of Basic Theta*, from the same paper.
import { checkBoolean, checkChoice, checkOptions } from '../../grid/check.ts';
import { norm } from '../../grid/point.ts';
import { TIE } from '../../search/frontier.ts';
import type { PathAlgorithm } from '../algorithm.ts';
import type { LatticeSearch } from '../lattice/search.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from '../options.ts';
import { BASIC_SETTINGS, ThetaStar, thetaStarWith } from './basic.ts';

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
  const Variant = parents === 'grandparent' ? ThreePaths : KeyVertices;
  return thetaStarWith(options, {
    ...BASIC_SETTINGS,
    ...readOrder(options, 'smaller-g'),
    moves: readNeighbors(options),
    reexpand: checkBoolean('reexpand', reexpand),
    ...(parents !== 'parent' && { strategy: (search) => new Variant(search) }),
  });
}

class ThreePaths extends ThetaStar {
  protected override offerMore(vertex: number, count: number): void {
    const { parent } = this.search.frontier;
    offerFrom(this.search, parent[parent[vertex]], parent[vertex], count);
  }
}

class KeyVertices extends ThetaStar {
  private readonly keys: number[] = [];

  protected override offerMore(vertex: number, count: number, turned: boolean): void {
    const { search, keys } = this;
    const parent = search.frontier.parent[vertex];
    for (const key of keys) offerFrom(search, key, parent, count);
    if (turned && keys.push(vertex) > KEY_VERTICES) keys.shift();
  }
}

/** Path 2 again, from another candidate than `parent`. Sight is tested only where the offer could win. */
function offerFrom(search: LatticeSearch, candidate: number, parent: number, count: number): void {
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
