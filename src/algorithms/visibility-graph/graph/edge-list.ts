import { withRoom } from '../../../grid/layer.ts';

/** The edges from one point, each as the directed corner that it leads to. */
export class EdgeList {
  edges = new Int32Array(256);
  count = 0;

  /** Makes room for this many more, and returns the array. */
  reserve(more: number): Int32Array {
    if (this.count + more > this.edges.length) this.edges = withRoom(this.edges, this.count + more);
    return this.edges;
  }

  reverseFrom(first: number): void {
    const { edges } = this;
    for (let low = first, high = this.count - 1; low < high; low++, high--) {
      const edge = edges[low];
      edges[low] = edges[high];
      edges[high] = edge;
    }
  }
}
