// Basic Theta*: Daniel, Nash, Koenig and Felner, "Theta*: Any-Angle Path Planning on Grids", JAIR 39 (2010).
import { checkBoolean, checkChoice, checkOptions } from '../grid/check.ts';
import { TIE } from '../search/frontier.ts';
import type { PathAlgorithm } from './algorithm.ts';
import { ParentSight } from './lattice/parent-sight.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from './options.ts';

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
      strategy: (search) => new ThetaStar(search, parents),
    },
  );
}

class ThetaStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly sight: ParentSight;
  private readonly parents: ThetaStarOptions['parents'];
  private readonly keyVertices: number[] = [];

  constructor(search: LatticeSearch, parents: ThetaStarOptions['parents']) {
    this.search = search;
    this.sight = new ParentSight(search);
    this.parents = parents;
  }

  expand(vertex: number): void {
    const { search, sight } = this;
    const { frontier, near, work } = search;
    const x = search.x(vertex);
    const y = search.y(vertex);
    const count = search.neighbors(vertex, x, y, false);
    const parent = frontier.parent[vertex];
    if (parent === vertex) {
      search.offerSteps(vertex, x, y, count);
      return;
    }

    const g = frontier.g[vertex];
    const parentG = frontier.g[parent];
    const hurry = !work.watch;
    let turned = false;
    sight.lookFrom(parent);
    work.sightChecks += count;
    for (let index = 0; index < count; index++) {
      const neighbor = near.nodes[index];
      const toX = near.xs[index];
      const toY = near.ys[index];
      const known = frontier.costTo(neighbor);
      // A parent that was tried before has made its offer, and left the neighbour with that or better.
      const tried = hurry && sight.wasTriedOn(neighbor);
      // Neither path beats the straight line from the parent, so often there is nothing to find out.
      if (hurry && (tried ? g + near.lengths[index] : parentG + sight.distanceTo(toX, toY)) >= known - TIE) continue;

      const path1 = g + search.stepCost(x, y, index);
      const path2 = tried ? Infinity : parentG + sight.costTo(neighbor, toX, toY, Math.min(path1, known) + TIE - parentG);
      // On even ground Path 2 never loses if it is clear. With costs it can.
      if (path2 <= path1 + TIE) search.offer(neighbor, toX, toY, parent, path2);
      else if (search.offer(neighbor, toX, toY, vertex, path1)) turned = true;
    }

    if (this.parents === 'grandparent') this.offerFrom(frontier.parent[parent], parent, count);
    if (this.parents === 'key-vertices') {
      for (const key of this.keyVertices) this.offerFrom(key, parent, count);
      if (turned && this.keyVertices.push(vertex) > KEY_VERTICES) this.keyVertices.shift();
    }
  }

  /** Path 2 again, from another candidate than `parent`. */
  private offerFrom(candidate: number, parent: number, count: number): void {
    const { search, sight } = this;
    const { frontier, near, work } = search;
    if (candidate === parent) return;
    const g = frontier.g[candidate];
    sight.lookFrom(candidate);
    for (let index = 0; index < count; index++) {
      const [neighbor, x, y] = [near.nodes[index], near.xs[index], near.ys[index]];
      const known = frontier.costTo(neighbor);
      if (g + sight.distanceTo(x, y) >= known - TIE) continue;
      work.sightChecks++;
      const cost = sight.costTo(neighbor, x, y, known - g);
      if (cost < Infinity) search.offer(neighbor, x, y, candidate, g + cost);
    }
  }
}
