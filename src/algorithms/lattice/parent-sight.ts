import { sees } from '../../geometry/sight.ts';
import { norm } from '../../grid/point.ts';
import type { LatticeSearch } from './search.ts';

/** What a node knows of the last parent that it was tested against. The two low bits of its witness hold one of these. */
const BLOCKED = 0;
const SEEN = 1;
/** Seen, and across nothing but the cheapest ground. */
const PLAIN = 2;

/** The diagonal step that leads back against (dx, dy), indexed by (dx > 0) + 2 (dy > 0). */
const STEP_BACK = [1, 3, 7, 5];

/**
 * The Theta* family's question, "does this parent see this node?", mostly answered without a walk.
 *
 *                    ___...--- a · · n        If p sees a and b, nothing stands between them: the triangle
 *        ___...---'''          |  .'          is thinner than a cell. The line to n runs inside it, and then
 *     p ---------------------- b'             through the last square. So if that is free, p sees n.
 *
 * The same argument shows when a line crosses only the cheapest ground, and so needs no integral.
 */
export class ParentSight {
  private readonly search: LatticeSearch;
  private parent = -1;
  /** The parent's stamp, shifted to make room for the verdict. */
  private stamp = 0;
  private x = 0.5;
  private y = 0.5;

  constructor(search: LatticeSearch) {
    this.search = search;
  }

  lookFrom(parent: number): void {
    this.parent = parent;
    this.stamp = this.search.frontier.stamp(parent) << 2;
    this.x = this.search.x(parent);
    this.y = this.search.y(parent);
  }

  distanceTo(x: number, y: number): number {
    return norm(x - this.x, y - this.y);
  }

  wasTriedOn(node: number): boolean {
    return (this.search.scratch.witness[node] & ~3) === this.stamp;
  }

  /** The cost of the straight line to the node at (x, y), or Infinity if it is blocked. Above `limit` it may be Infinity too. */
  costTo(node: number, x: number, y: number, limit: number): number {
    const { search, stamp } = this;
    const { witness } = search.scratch;
    let verdict = this.wasTriedOn(node) ? witness[node] & 3 : this.infer(node, x, y);
    if (verdict < 0) verdict = sees(search.floor, this.x, this.y, x, y) ? SEEN : BLOCKED;
    let cost = verdict === BLOCKED ? Infinity : this.distanceTo(x, y);
    if (search.terrain && verdict === SEEN) {
      const length = cost;
      cost = search.terrain.along(this.x, this.y, x, y, limit / search.rate) * search.rate;
      if (cost <= length * (1 + 1e-14)) verdict = PLAIN;
    }
    witness[node] = stamp | verdict;
    search.work.watch?.({ type: 'sight', from: search.point(this.parent), to: { x, y }, clear: verdict !== BLOCKED });
    return cost;
  }

  /** The verdict that follows from the two vertices before the node, or -1 if none does. */
  private infer(node: number, x: number, y: number): number {
    const { lattice, scratch, terrain, rate } = this.search;
    const dx = x - this.x;
    const dy = y - this.y;
    const shallow = Math.abs(dx) >= Math.abs(dy);
    if (node >= lattice.size || Math.abs(shallow ? dx : dy) <= 1) return -1;
    const back = STEP_BACK[(dx > 0 ? 1 : 0) + (dy > 0 ? 2 : 0)];
    if (((lattice.moves(node) >> back) & 1) === 0) return -1;
    const a = scratch.witness[node + (shallow ? (dx > 0 ? -1 : 1) : dy > 0 ? -lattice.across : lattice.across)] - this.stamp;
    const b = scratch.witness[node + lattice.deltas[back]] - this.stamp;
    if (a < SEEN || a > PLAIN || b < SEEN || b > PLAIN) return -1;
    if (!terrain || a !== PLAIN || b !== PLAIN) return SEEN;
    return terrain.dearestUnder(dx > 0 ? x - 1 : x, dy > 0 ? y - 1 : y) * rate <= 1 + 1e-15 ? PLAIN : SEEN;
  }
}
