import type { Entry } from '../../geometry/free-space.ts';
import { withRoom } from '../../grid/layer.ts';
import type { Solution } from '../algorithm.ts';

/** The ways between a place and the nodes of a graph that it is joined to. */
export interface Access {
  readonly size: number;
  nodeAt(index: number): number;
  /** Infinity if it turns out that there is no way. */
  costOf(node: number): number;
  /** From the node, which is the first point, to the place. */
  wayFrom(node: number): Solution;
}

/** A way between two places that passes no node. */
export interface DirectWay extends Solution {
  readonly start: Entry;
  readonly cost: number;
}

/** For each node, the accesses that lead from it to some numbered places. A place in the open is joined to hundreds, so none of this allocates. */
export class Exits<A extends Access> {
  readonly accesses: A[] = [];
  readonly places: number[] = [];
  /** For each node its latest exit, or 0. An exit is three numbers in `lists`: its node, its access and the exit before it. */
  private heads = new Int32Array(256);
  private lists = new Int32Array(256);
  private used = 3;

  clear(): void {
    if (this.accesses.length === 0) return;
    for (; this.used > 3; this.used -= 3) this.heads[this.lists[this.used - 3]] = 0;
    this.accesses.length = this.places.length = 0;
  }

  add(access: A, place: number): void {
    const number = this.accesses.push(access) - 1;
    const lists = (this.lists = withRoom(this.lists, this.used + 3 * access.size));
    this.places.push(place);
    for (let index = 0; index < access.size; index++, this.used += 3) {
      const node = access.nodeAt(index);
      if (node >= this.heads.length) this.heads = withRoom(this.heads, node + 1);
      lists[this.used] = node;
      lists[this.used + 1] = number;
      lists[this.used + 2] = this.heads[node];
      this.heads[node] = this.used;
    }
  }

  /** A node's first exit, and the one after another. They end with 0. */
  first(node: number): number {
    return node < this.heads.length ? this.heads[node] : 0;
  }

  next(exit: number): number {
    return this.lists[exit + 2];
  }

  /** An index in `accesses` and `places`. */
  numberOf(exit: number): number {
    return this.lists[exit + 1];
  }
}
