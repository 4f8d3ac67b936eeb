import type { Entry } from '../../geometry/free-space.ts';
import { withRoom } from '../../grid/layer.ts';
import type { Solution } from '../algorithm.ts';

/** The ways between a place and the nodes of a graph that it is joined to. */
export interface Access {
  /** How many nodes the place is joined to. */
  readonly size: number;
  nodeAt(index: number): number;
  /** The cost of the way between the node and the place. It is Infinity if there turns out to be no way. */
  costOf(node: number): number;
  /** The way from the node to the place. Its first point is the node. */
  wayFrom(node: number): Solution;
}

/** A way between two places that passes no node. */
export interface DirectWay extends Solution {
  readonly start: Entry;
  readonly cost: number;
}

/**
 * For each node of a graph, its *exits*: the accesses that lead from that node to some numbered places.
 *
 * A place in the open is joined to hundreds of nodes.
 * So the exits are linked lists inside typed arrays, and no object is made for an exit.
 */
export class Exits<A extends Access> {
  readonly accesses: A[] = [];
  /** For each access, the number of the place that it leads to. */
  readonly places: number[] = [];
  /** For each node, where its latest exit lies in `lists`, or 0 if it has none. */
  private heads = new Int32Array(256);
  /** Three numbers for each exit: its node, the index of its access, and the node's exit before it. */
  private lists = new Int32Array(256);
  /** How much of `lists` is in use. The first three numbers stay empty, so that 0 can stand for no exit. */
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

  /** A node's first exit, or 0 if it has none. */
  first(node: number): number {
    return node < this.heads.length ? this.heads[node] : 0;
  }

  /** The same node's next exit, or 0 after the last. */
  next(exit: number): number {
    return this.lists[exit + 2];
  }

  /** The exit's index in `accesses` and `places`. */
  numberOf(exit: number): number {
    return this.lists[exit + 1];
  }
}
