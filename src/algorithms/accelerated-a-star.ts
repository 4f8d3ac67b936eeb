// Accelerated A*: Šišlák, Volf and Pěchouček, 2009.
import { EPSILON } from '../geometry/free-space.ts';
import { STEP_X, STEP_Y } from '../geometry/lattice.ts';
import { SteppedScan } from '../geometry/stepped-scan.ts';
import { sees } from '../geometry/sight.ts';
import { BitGrid, lowestBit } from '../grid/bit-grid.ts';
import { checkOptions } from '../grid/check.ts';
import { norm } from '../grid/point.ts';
import { TIE } from '../search/frontier.ts';
import { ScratchPool } from '../search/scratch-pool.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';
import { GOAL, type LatticeSearch, type Strategy } from './lattice/search.ts';
import { LatticeSolver } from './lattice/solver.ts';
import { fourMoves } from './lattice/variants.ts';

/**
 * Strides across open ground, and tries every closed vertex as a parent.
 * Nearly always shortest, and slow in clutter.
 */
export function acceleratedAStar(options: Record<string, never> = {}): PathAlgorithm {
  checkOptions('acceleratedAStar', options, []);
  return {
    name: 'accelerated-astar',
    options: {},
    supports: supporting(),
    paths: 'any-angle',
    solver(map) {
      const scan = new SteppedScan(map.useRuns());
      const pool = new ScratchPool(() => new BitGrid(map.cells.width + 1, map.cells.height + 1));
      const strategy = (search: LatticeSearch): Strategy => new AcceleratedAStar(search, scan, pool);
      return new LatticeSolver(map, { weight: 1, tieBreak: 'larger-g', moves: fourMoves, strategy });
    },
  };
}

class AcceleratedAStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly scan: SteppedScan;
  private readonly pool: ScratchPool<BitGrid>;
  /** The closed vertices, listed so that `release` can clear their bits. */
  private readonly closedList: number[] = [];
  /** One bit for each vertex, which is set once the vertex is closed. */
  private readonly closed: BitGrid;
  private root = -1;
  /** The vertices that a stride must not pass over: the goal, or those that lead to it. */
  private stops: number[] = [];

  constructor(search: LatticeSearch, scan: SteppedScan, pool: ScratchPool<BitGrid>) {
    this.search = search;
    this.scan = scan;
    this.pool = pool;
    this.closed = pool.take();
  }

  release(): void {
    for (const vertex of this.closedList) this.mark(vertex, false);
    this.pool.giveBack(this.closed);
  }

  expand(node: number): void {
    const { search } = this;
    const { frontier, lattice, joins, entries, scratch } = search;
    if (this.root < 0) {
      this.root = node;
      const goals = [...entries.keys()].filter((end) => scratch.flags[end] & GOAL);
      this.stops = goals.flatMap((goal) => (goal < lattice.size ? [goal] : (joins.get(goal) ?? [])));
    }
    const successors = [...(joins.get(node) ?? [])];
    if (node < lattice.size) {
      this.closedList.push(node);
      this.mark(node, true);
      const stride = Math.max(1, this.freeSquare(lattice.x(node), lattice.y(node)));
      for (let step = 0; step < 8; step += 2) {
        if ((lattice.moves(node) >> step) & 1)
          successors.push(node + stride * (STEP_Y[step] * lattice.across + STEP_X[step]));
      }
    }
    for (const successor of successors) if (!frontier.isClosed(successor)) this.offerBestParent(successor, node);
  }

  private mark(vertex: number, closed: boolean): void {
    const { lattice } = this.search;
    this.closed.fill(lattice.y(vertex), lattice.x(vertex), lattice.x(vertex), closed);
  }

  /** The largest k for which the 2k × 2k cells round the vertex are free, and no stop lies nearer than k. */
  private freeSquare(x: number, y: number): number {
    const { search } = this;
    const { walls } = search.space;
    let most = Math.min(x, y, walls.width - x, walls.height - y);
    for (const stop of this.stops)
      most = Math.min(most, Math.floor(Math.max(Math.abs(search.x(stop) - x), Math.abs(search.y(stop) - y))));
    for (let rows = 0; rows < most; rows++) {
      const isFree = (k: number): boolean =>
        !walls.anyWall(y + rows, x - k, x + k - 1) && !walls.anyWall(y - rows - 1, x - k, x + k - 1);
      if (isFree(most)) continue;
      for (most = rows; isFree(most + 1);) most++;
    }
    return most;
  }

  /**
   * The paper tests the closed vertices for sight one by one.
   * A scan from the successor finds the same ones at once.
   */
  private offerBestParent(successor: number, from: number): void {
    const { search, closed, root } = this;
    const { frontier, lattice, context } = search;
    const x = search.x(successor);
    const y = search.y(successor);
    const via = (node: number): number => frontier.g[node] + norm(search.x(node) - x, search.y(node) - y);
    let parent = from;
    let g = via(from);
    const consider = (node: number, offer: number): void => {
      if (offer >= g - TIE) return;
      context.sightChecks++;
      context.watch?.({ type: 'sight', from: search.point(node), to: { x, y }, clear: true });
      parent = node;
      g = offer;
    };
    if (sees(search.space, search.x(root), search.y(root), x, y)) {
      consider(root, via(root));
    } else {
      this.scan.spansAround(x, y, (line, left, right) => {
        // The successor sees this stretch of a row. Its closed vertices are read 32 at a time.
        const row = this.scan.runs.lines[line] | 0;
        const end = Math.floor(right + EPSILON) + 1;
        for (let word = Math.ceil(left - EPSILON) | 0; word < end; word = (word | 31) + 1) {
          for (let bits = closed.words[closed.wordAt(word, row)] & (-1 << word); bits !== 0; bits &= bits - 1) {
            const col = (word & ~31) + lowestBit(bits);
            const node = row * lattice.across + col;
            const offer = col < end ? frontier.g[node] + norm(col - x, row - y) : Infinity;
            if (offer < g - TIE) consider(node, offer);
          }
        }
      });
    }
    search.offer(successor, x, y, parent, g);
  }
}
