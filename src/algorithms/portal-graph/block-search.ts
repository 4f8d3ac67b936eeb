// Dijkstra's search inside one block, over the sixteen steps of the lattice.
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import { lowestBit } from '../../grid/bit-grid.ts';
import { withRoom } from '../../grid/layer.ts';
import { ONWARD_OF_SIXTEEN, WAYS_IN } from '../flood/onward.ts';
import { type BlockSteps, DELTAS, NODES } from './block-steps.ts';

/**
 * The number of lists in the queue.
 * It is enough for a winding path over ground five times as dear as the block's cheapest.
 */
const BUCKETS = 256;
/** The `wayIn` of a seed, which none of the steps 0 to 15 led to. */
const SEEDED = 16;

/** For each vertex of a block, the cost and the first step of its cheapest way to a seed. */
export interface BlockTree {
  readonly g: Float64Array;
  readonly parent: Int16Array;
}

/**
 * The search begins at *seeds*: vertices that are given a cost from outside.
 *
 * The queue is Dial's: one list for each range of g, and each range as wide as the cheapest step.
 * No vertex can improve another in its own list, so the order within a list does not matter.
 * A vertex that is too dear for the last list waits until all lists are empty.
 * The lists then start again from the cheapest vertex that waits.
 */
export class BlockSearch {
  readonly g = new Float64Array(new ArrayBuffer(10 * NODES), 0, NODES);
  /** A seed is its own parent. */
  readonly parent = new Int16Array(this.g.buffer, 8 * NODES);
  readonly steps: BlockSteps;
  /** For each vertex: the step that it was reached by. */
  private readonly wayIn = new Uint8Array(NODES);
  /** For each list: the index of its first pair in `queue`, or -1. */
  private readonly heads = new Int32Array(BUCKETS);
  /** The items of all lists. Each is a pair: a vertex, and the index of the next pair of its list. */
  private queue = new Int32Array(16 * NODES);
  private queued = 0;
  /** The vertices that wait outside the lists: new seeds, and those too dear for the last list. */
  private unlisted: number[] = [];
  private readonly isWaiting = new Uint8Array(NODES);

  constructor(steps: BlockSteps) {
    this.steps = steps;
  }

  /** Begins a search of a whole block. Call `seed` for each seed, and then `spread`. */
  open(block: number, terrain: Terrain, direction: Direction): void {
    this.steps.load(block, terrain);
    this.steps.priceSteps(terrain, direction);
    this.begin();
  }

  spread(): BlockTree {
    this.run(Infinity);
    // Two views of one buffer take half as long to make as two arrays.
    const copy = this.g.buffer.slice(0);
    return { g: new Float64Array(copy, 0, NODES), parent: new Int16Array(copy, 8 * NODES) };
  }

  begin(): void {
    this.g.fill(Infinity);
    this.unlisted = [];
  }

  /** Returns whether the seed is the best that the node has had. */
  seed(node: number, g: number): boolean {
    if (g >= this.g[node]) return false;
    this.g[node] = g;
    this.parent[node] = node;
    this.wayIn[node] = SEEDED;
    this.isWaiting[node] = 1;
    this.unlisted.push(node);
    return true;
  }

  /** Runs until every node that costs up to `limit` has its final g. */
  run(limit: number): void {
    const { g, isWaiting } = this;
    while (this.unlisted.length > 0) {
      const nodes = this.unlisted;
      let base = Infinity;
      for (const node of nodes) if (isWaiting[node] && g[node] < base) base = g[node];
      if (!(base <= limit) || base === Infinity) return;
      this.heads.fill(-1);
      this.queued = 0;
      this.unlisted = [];
      for (const node of nodes) if (isWaiting[node]) this.enqueue(node, (g[node] - base) / this.steps.cheapest);
      this.emptyLists(base, limit);
    }
  }

  private emptyLists(base: number, limit: number): void {
    const { g, steps, heads, isWaiting, parent, wayIn } = this;
    const { costs, legal, unevenness, withoutLanes } = steps;
    const perBucket = 1 / this.steps.cheapest;
    const last = Math.min(BUCKETS - 1, (limit - base) * perBucket);
    for (let bucket = 0, done = 0; bucket <= last && done < this.queued; bucket++) {
      for (let pair = heads[bucket]; pair >= 0; pair = heads[bucket]) {
        const node = this.queue[pair];
        heads[bucket] = this.queue[pair + 1];
        done += 2;
        if (!isWaiting[node]) continue;
        isWaiting[node] = 0;
        const from = g[node];
        const onward = ONWARD_OF_SIXTEEN[WAYS_IN * unevenness[node] + wayIn[node]];
        for (let open = legal[node] & onward; open !== 0; open &= open - 1) {
          const step = lowestBit(open);
          let offer = from + costs[16 * node + step];
          const next = node + DELTAS[step];
          if (!(offer < g[next])) continue;
          if ((withoutLanes[node] >> step) & 1) offer = from + steps.priceAmongLanes(node, step);
          if (!(offer < g[next])) continue;
          g[next] = offer;
          parent[next] = node;
          wayIn[next] = step;
          isWaiting[next] = 1;
          this.enqueue(next, Math.max(bucket, (offer - base) * perBucket));
        }
      }
    }
  }

  private enqueue(node: number, bucket: number): void {
    const pair = this.queued;
    if (bucket >= BUCKETS) {
      this.unlisted.push(node);
      return;
    }
    if (pair === this.queue.length) this.queue = withRoom(this.queue, pair + 2);
    this.queue[pair] = node;
    this.queue[pair + 1] = this.heads[bucket | 0];
    this.heads[bucket | 0] = pair;
    this.queued += 2;
  }
}

/** The nodes at which the path from a node back to its seed turns, with both of those. */
export function turnsFrom(parent: Int16Array, node: number): number[] {
  const turns = [node];
  for (let at = node; parent[at] !== at; at = parent[at]) {
    const next = parent[at];
    if (parent[next] - next !== next - at) turns.push(next);
  }
  return turns;
}
