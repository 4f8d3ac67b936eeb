import { withRoom } from '../grid/layer.ts';

/** Which of two vertices with equal f is expanded first. */
export type TieBreak = 'smaller-g' | 'larger-g';

/** Sums closer than this are equal: mathematically equal lengths often differ in their last bits. */
export const TIE = 1e-9;
/** Adding this rounds a value to a multiple of 2^-30, so that near ties become true ones and the order stays total. */
const ROUNDER = 2 ** 22;
const CLOSED = -1;

/**
 * The open and closed sets of one search, over nodes numbered from 0. The open set is a binary indexed
 * heap ordered by f, then by g, then first come, first served.
 *
 * The arrays are never cleared. Every accepted offer gets a rising serial number, and a node whose
 * serial dates from before this search has not been reached.
 */
export class Frontier {
  g: Float64Array;
  /** A root is its own parent. */
  parent: Int32Array;
  /** The number of open nodes. */
  size = 0;
  private serial: Uint32Array;
  /** A node's place in the heap, or CLOSED. */
  private slot: Int32Array;
  private heapNodes = new Int32Array(256);
  private heapKeys = new Float64Array(256);
  private firstSerial = 1;
  private nextSerial = 1;
  private smallerFirst = true;

  constructor(nodes: number) {
    this.g = new Float64Array(nodes);
    this.parent = new Int32Array(nodes);
    this.serial = new Uint32Array(nodes);
    this.slot = new Int32Array(nodes);
  }

  reset(tieBreak: TieBreak): void {
    if (this.nextSerial > 2 ** 28) {
      this.serial.fill(0);
      this.nextSerial = 1;
    }
    this.firstSerial = this.nextSerial;
    this.size = 0;
    this.smallerFirst = tieBreak === 'smaller-g';
  }

  /** Makes room for nodes 0 to `nodes - 1`. It may replace `g` and `parent`. */
  reserve(nodes: number): void {
    if (nodes <= this.g.length) return;
    this.g = withRoom(this.g, nodes);
    this.parent = withRoom(this.parent, nodes);
    this.serial = withRoom(this.serial, nodes);
    this.slot = withRoom(this.slot, nodes);
  }

  isReached(node: number): boolean {
    return this.serial[node] >= this.firstSerial;
  }

  isClosed(node: number): boolean {
    return this.serial[node] >= this.firstSerial && this.slot[node] === CLOSED;
  }

  /**
   * The serial number of the offer that a reached node last accepted. It identifies the node at its present g.
   * No other search uses the same number, until the numbers run out and `firstStamp` is 1 again.
   */
  stamp(node: number): number {
    return this.serial[node];
  }

  /** Every stamp of this search is at least this. Every stamp of an earlier search is less. */
  get firstStamp(): number {
    return this.firstSerial;
  }

  /** The node's g, or Infinity if it has not been reached. */
  costTo(node: number): number {
    return this.serial[node] >= this.firstSerial ? this.g[node] : Infinity;
  }

  /** The least f in the open set, or Infinity if it is empty. */
  get leastF(): number {
    return this.size > 0 ? this.heapKeys[0] - ROUNDER : Infinity;
  }

  /** The open node that `pop` would return. */
  get best(): number {
    return this.heapNodes[0];
  }

  /** Opens or reopens a node, or lowers the g of an open one. */
  open(node: number, parent: number, g: number, h: number): void {
    let at = this.isReached(node) ? this.slot[node] : CLOSED;
    this.g[node] = g;
    this.parent[node] = parent;
    this.serial[node] = this.nextSerial++;
    const key = g + h + ROUNDER;
    if (at === CLOSED) {
      at = this.size++;
      if (at === this.heapNodes.length) this.growHeap();
    }
    this.siftUp(at, node, key);
  }

  /** Closes the best open node and returns it. */
  pop(): number {
    const { heapNodes, heapKeys, slot } = this;
    const best = heapNodes[0];
    const size = --this.size;
    const node = heapNodes[size];
    const key = heapKeys[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      const left = heapKeys[child];
      const right = heapKeys[child + 1];
      // The lesser child is found by arithmetic, since a branch would be mispredicted half the time. The slot past
      // the heap's end still holds the node that is moving down, so a missing right child needs no test.
      child += +(right < left);
      if (left === right && this.winsTie(heapNodes[child + 1], heapNodes[child])) child++;
      const childKey = heapKeys[child];
      const childNode = heapNodes[child];
      // The node stays here if it comes before the child, or if the child is the node itself, past the heap's end.
      if (key <= childKey && (key < childKey || child === size || this.winsTie(node, childNode))) break;
      heapNodes[at] = childNode;
      heapKeys[at] = childKey;
      slot[childNode] = at;
      at = child;
    }
    heapNodes[at] = node;
    heapKeys[at] = key;
    slot[node] = at;
    slot[best] = CLOSED;
    return best;
  }

  /** The nodes from a root down to `node`. */
  chain(node: number): number[] {
    const nodes = [node];
    for (let at = node; this.parent[at] !== at; at = this.parent[at]) nodes.push(this.parent[at]);
    return nodes.reverse();
  }

  private growHeap(): void {
    this.heapNodes = withRoom(this.heapNodes, this.size);
    this.heapKeys = withRoom(this.heapKeys, this.size);
  }

  private siftUp(from: number, node: number, key: number): void {
    const { heapNodes, heapKeys, slot } = this;
    let at = from;
    while (at > 0) {
      const above = (at - 1) >> 1;
      const aboveKey = heapKeys[above];
      const aboveNode = heapNodes[above];
      if (aboveKey < key || (aboveKey === key && this.winsTie(aboveNode, node))) break;
      heapNodes[at] = aboveNode;
      heapKeys[at] = aboveKey;
      slot[aboveNode] = at;
      at = above;
    }
    heapNodes[at] = node;
    heapKeys[at] = key;
    slot[node] = at;
  }

  private winsTie(a: number, b: number): boolean {
    const difference = this.g[a] - this.g[b];
    if (difference > TIE || difference < -TIE) return difference < 0 === this.smallerFirst;
    return this.serial[a] < this.serial[b];
  }
}
