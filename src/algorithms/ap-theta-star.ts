// Angle-Propagation Theta*: Daniel, Nash, Koenig and Felner, JAIR 39 (2010).
import { cornerMoves, STEP_X, STEP_Y } from '../geometry/lattice.ts';
import { checkOptions } from '../grid/check.ts';
import { norm, type Point } from '../grid/point.ts';
import { ScratchPool } from '../search/scratch-pool.ts';
import { type PathAlgorithm, supporting } from './algorithm.ts';
import type { LatticeSearch, Strategy } from './lattice/search.ts';
import { LatticeSolver } from './lattice/solver.ts';
import { type OrderOptions, readOrder } from './options.ts';

/**
 * Theta* with constant work per expansion: each vertex keeps a window of angles in which its parent is known to see.
 */
export function apThetaStar(options: OrderOptions = {}): PathAlgorithm {
  checkOptions('apThetaStar', options, ['heuristicWeight', 'tieBreak']);
  const order = readOrder(options, 'smaller-g');
  return {
    name: 'ap-theta',
    options: { ...options },
    supports: supporting('field'),
    paths: 'any-angle',
    solver(map) {
      const pool = new ScratchPool(() => new Int16Array(4 * map.useLattice().size));
      return new LatticeSolver(map, { ...order, strategy: (search) => new ApThetaStar(search, pool) });
    },
  };
}

// A vertex's window is four numbers: x and y of its low bound, then of its high bound. These are their offsets.
const LOW = 0;
const HIGH = 2;

/**
 * Angles are never computed. A bound is the lattice vector from the parent that produced it, or (0, 0) for none,
 * and the paper's Θ(s, parent, v) has the sign of the cross product of s - parent with v - parent.
 */
class ApThetaStar implements Strategy {
  private readonly search: LatticeSearch;
  private readonly pool: ScratchPool<Int16Array>;
  private readonly windows: Int16Array;
  /** Where the window of the vertex that is being expanded lies in `windows`. */
  private at = 0;
  /** The vector from that vertex's parent to the vertex. */
  private ux = 0;
  private uy = 0;

  constructor(search: LatticeSearch, pool: ScratchPool<Int16Array>) {
    this.search = search;
    this.pool = pool;
    this.windows = pool.take();
  }

  release(): void {
    this.pool.giveBack(this.windows);
  }

  expand(vertex: number): void {
    const { search } = this;
    const { frontier, lattice, near } = search;
    const x = search.x(vertex);
    const y = search.y(vertex);
    const count = search.neighbors(vertex, x, y);
    const parent = frontier.parent[vertex];
    // The rules need integers, so an endpoint between vertices is joined to the lattice by Path 1.
    if (parent === vertex || parent >= lattice.size) {
      search.offerSteps(vertex, x, y, count);
      return;
    }
    const parentX = lattice.x(parent);
    const parentY = lattice.y(parent);
    this.at = 4 * vertex;
    this.ux = x - parentX;
    this.uy = y - parentY;
    this.windows.fill(0, this.at, this.at + 4);
    this.avoidWalls(x, y);
    this.consultNeighbors(vertex, x, y, parent);
    if (search.context.watch) this.report({ x, y }, { x: parentX, y: parentY });

    for (let index = 0; index < count; index++) {
      const neighbor = near.nodes[index];
      const toX = near.xs[index];
      const toY = near.ys[index];
      if (neighbor < lattice.size && !this.excludes(toX - parentX, toY - parentY)) {
        search.offer(neighbor, toX, toY, parent, frontier.g[parent] + norm(toX - parentX, toY - parentY));
      } else {
        search.offer(neighbor, toX, toY, vertex, frontier.g[vertex] + near.lengths[index]);
      }
    }
  }

  /** Rule 1: a wall at the vertex that lies wholly on one side of the ray closes that side. */
  private avoidWalls(x: number, y: number): void {
    const { ux, uy } = this;
    const { walls } = this.search.space;
    for (let cell = 0; cell < 4; cell++) {
      const left = (cell & 1) - 1;
      const top = (cell >> 1) - 1;
      const isColOffMap = x + left < 0 || x + left >= walls.width;
      const isRowOffMap = y + top < 0 || y + top >= walls.height;
      if (isColOffMap || isRowOffMap || !walls.bit(x + left, y + top)) continue;
      let allBelow = true;
      let allAbove = true;
      for (let corner = 0; corner < 4; corner++) {
        const vx = ux + left + (corner & 1);
        const vy = uy + top + (corner >> 1);
        const side = ux * vy - uy * vx;
        if (side === 0 && vx * vx + vy * vy <= ux * ux + uy * uy) continue;
        allBelow &&= side < 0;
        allAbove &&= side > 0;
      }
      if (allBelow) this.narrow(LOW, ux, uy);
      if (allAbove) this.narrow(HIGH, ux, uy);
    }
  }

  private consultNeighbors(vertex: number, x: number, y: number, parent: number): void {
    const { ux, uy, windows } = this;
    const { frontier, lattice, space } = this.search;
    const moves = cornerMoves(space.walls.around(x, y));
    for (let step = 0; step < 8; step++) {
      const neighbor = vertex + lattice.deltas[step];
      if (((moves >> step) & 1) === 0 || neighbor === parent) continue;
      const vx = ux + STEP_X[step];
      const vy = uy + STEP_Y[step];
      if (frontier.isClosed(neighbor) && frontier.parent[neighbor] === parent) {
        // Rule 2: a sibling's bounds hold here too.
        this.narrow(LOW, windows[4 * neighbor + LOW], windows[4 * neighbor + LOW + 1]);
        this.narrow(HIGH, windows[4 * neighbor + HIGH], windows[4 * neighbor + HIGH + 1]);
      } else if (vx * vx + vy * vy < ux * ux + uy * uy && ux * vy !== uy * vx) {
        // Rule 3: nothing is known beyond any other neighbour that lies nearer to the parent.
        this.narrow(ux * vy < uy * vx ? LOW : HIGH, vx, vy);
      }
    }
  }

  /** Moves a bound in to the direction (vx, vy), provided that it stays on its own side of the vertex. */
  private narrow(bound: number, vx: number, vy: number): void {
    const { ux, uy, windows } = this;
    const outward = bound === LOW ? -1 : 1;
    const side = outward * (ux * vy - uy * vx);
    if (side < 0 || (side === 0 && ux * vx + uy * vy <= 0)) return;
    if (outward * (windows[this.at + bound] * vy - windows[this.at + bound + 1] * vx) > 0) return;
    windows[this.at + bound] = vx;
    windows[this.at + bound + 1] = vy;
  }

  /** Does the direction (vx, vy) from the parent lie outside the window? */
  private excludes(vx: number, vy: number): boolean {
    const outward = Math.sign(this.ux * vy - this.uy * vx);
    const bound = this.at + (outward < 0 ? LOW : HIGH);
    return outward * (this.windows[bound] * vy - this.windows[bound + 1] * vx) > 0;
  }

  private report(at: Point, parent: Point): void {
    const [low, high] = [LOW, HIGH].map((bound) => {
      const [dx, dy] = this.windows.subarray(this.at + bound);
      return dx === 0 && dy === 0 ? undefined : { x: parent.x + dx, y: parent.y + dy };
    });
    this.search.context.watch?.({ type: 'window', at, parent, ...(low && { low }), ...(high && { high }) });
  }
}
