// Strict and Recursive Strict Theta*: Oh and Leong, "Strict Theta*: Shorter Motion Path Planning Using Taut Paths", ICAPS 2016.
//
// A shortest path is taut: it turns only to wrap round a wall. Theta* often settles for a path that is not, because
// that reaches a vertex first. Here such an offer bears a penalty, which holds the vertex back until a taut one can come.
//
//        p ------- u                p ------- u
//            ######  \                         \
//            ######   v                          v
//           taut at u                  not taut: a short cut exists
import { checkBoolean, checkOptions } from '../grid/check.ts';
import { norm } from '../grid/point.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { type OrderOptions, readOrder } from './options.ts';

export interface StrictThetaStarOptions extends OrderOptions {
  /**
   * Go back along the parents until the path is taut: Recursive Strict Theta*, whose paths are shorter still.
   * Default `false`.
   */
  recursive?: boolean;
}

/** The paper's penalty, in cells. It is just over √2 - 1. */
const PENALTY = 0.42;
/**
 * The patterns of walls round a vertex that a path can wrap round: one cell, or two that meet diagonally.
 * The bits are those of `BitGrid.around`.
 */
const OUTER_CORNERS = [0b0001, 0b0010, 0b0100, 0b1000, 0b0110, 0b1001];

/** Theta* that favours taut paths, which are much nearer to the shortest. */
export function strictThetaStar(options: StrictThetaStarOptions = {}): PathAlgorithm {
  checkOptions('strictThetaStar', options, ['heuristicWeight', 'tieBreak', 'recursive']);
  const recursive = checkBoolean('recursive', options.recursive ?? false);
  const Variant = recursive ? RecursiveStrictThetaStar : StrictThetaStar;
  return latticeAlgorithm(
    {
      name: recursive ? 'recursive-strict-theta' : 'strict-theta',
      options,
      supports: supporting('field'),
      paths: 'any-angle',
    },
    { ...readOrder(options, 'smaller-g'), skipsVertices: true, strategy: (search) => new Variant(search) },
  );
}

class StrictThetaStar implements Strategy {
  protected readonly search: LatticeSearch;

  constructor(search: LatticeSearch) {
    this.search = search;
  }

  /** The penalty only delays a vertex. It comes off when the vertex is expanded. */
  settle(vertex: number): boolean {
    const { search } = this;
    const parent = search.frontier.parent[vertex];
    if (parent !== vertex) search.frontier.g[vertex] = this.gBy(parent, search.x(vertex), search.y(vertex));
    return true;
  }

  expand(vertex: number): void {
    const { search } = this;
    const { frontier, near } = search;
    const count = search.neighbors(vertex, search.x(vertex), search.y(vertex));
    for (let index = 0; index < count; index++) {
      const neighbor = near.nodes[index];
      // By the triangle inequality, a neighbour with the same parent has nothing to gain.
      if (!frontier.isReached(neighbor) || frontier.parent[neighbor] !== frontier.parent[vertex])
        this.relax(vertex, neighbor, near.xs[index], near.ys[index]);
    }
  }

  /** Theta*'s Path 2 if it is clear, and else its Path 1. */
  protected relax(vertex: number, neighbor: number, x: number, y: number): void {
    const parent = this.parentSees(vertex, x, y) ? this.search.frontier.parent[vertex] : vertex;
    this.search.offer(neighbor, x, y, parent, this.gBy(parent, x, y) + (this.isTaut(parent, x, y) ? 0 : PENALTY));
  }

  protected parentSees(vertex: number, x: number, y: number): boolean {
    const parent = this.search.frontier.parent[vertex];
    return parent !== vertex && this.search.lineCost(parent, x, y) < Infinity;
  }

  /** The g of the point (x, y) if it takes this parent, with no penalty. */
  protected gBy(parent: number, x: number, y: number): number {
    const { search } = this;
    return search.frontier.g[parent] + norm(x - search.x(parent), y - search.y(parent));
  }

  /** Does the path from the parent of `turn`, by `turn`, to (x, y) run straight on, or have a wall inside its bend? */
  protected isTaut(turn: number, x: number, y: number): boolean {
    const { search } = this;
    const parent = search.frontier.parent[turn];
    if (parent === turn) return true;
    const turnX = search.x(turn);
    const turnY = search.y(turn);
    const backX = search.x(parent) - turnX;
    const backY = search.y(parent) - turnY;
    const onX = x - turnX;
    const onY = y - turnY;
    const bend = backX * onY - backY * onX;
    if (bend === 0) return backX * onX + backY * onY < 0;
    // Both legs are clear, so a cell at the turn lies inside the bend if its diagonal does.
    const walls = turn < search.lattice.size ? search.space.walls.around(turnX, turnY) : 0;
    for (let cell = 0; walls >> cell !== 0; cell++) {
      const dx = cell & 1 ? 1 : -1;
      const dy = cell & 2 ? 1 : -1;
      if ((walls >> cell) & 1 && (backX * dy - backY * dx) * bend > 0 && (dx * onY - dy * onX) * bend > 0) return true;
    }
    return false;
  }
}

class RecursiveStrictThetaStar extends StrictThetaStar {
  /** Goes back along the parents for as long as the path is not taut and the next one sees the neighbour. */
  protected override relax(vertex: number, neighbor: number, x: number, y: number): void {
    const { search } = this;
    const { parent } = search.frontier;
    let turn = vertex;
    let isTaut = this.isTaut(turn, x, y);
    while (!isTaut && this.parentSees(turn, x, y)) {
      turn = parent[turn];
      isTaut = this.isTaut(turn, x, y);
    }
    const g = this.gBy(turn, x, y) + (isTaut ? 0 : PENALTY);
    // A path that is taut where there is no corner runs straight on. Leaving that vertex out keeps the way back short.
    search.offer(neighbor, x, y, isTaut && !this.isOuterCorner(turn) ? parent[turn] : turn, g);
  }

  private isOuterCorner(vertex: number): boolean {
    const { search } = this;
    return (
      vertex < search.lattice.size &&
      OUTER_CORNERS.includes(search.space.walls.around(search.x(vertex), search.y(vertex)))
    );
  }
}
