// The cheapest chain of legs and links, by lazy shortest paths (Dellin and Srinivasa, ICAPS 2016).
//
// A leg that has not been planned is taken to be a straight line on the cheapest ground, which is never too much.
// The cheapest chain is found at those prices, and one of its legs is planned. Once a cheapest chain has only
// planned legs, no other can beat it.
import { norm } from '../../grid/point.ts';
import type { End, Hop } from './network.ts';

/** Links cost this much more in the search, in cells: a little for each, so that of chains that tie, always the same one wins. */
const TIE_BREAK = 1e-9;
const GOLDEN = (Math.sqrt(5) - 1) / 2;
const NONE = -1;

export interface Prices {
  /** The least cost of a unit of length, and the cost of one cell's length of that. */
  readonly cheapest: number;
  readonly unit: number;
  /** The cost of the last leg from an end, or a lower bound. It never falls. */
  toGoal(from: End): number;
}

export class ChainSearch {
  private readonly hops: readonly Hop[];
  private readonly prices: Prices;
  private readonly tolls: Float64Array;
  /** For each hop, a lower bound on the cost from its far end to the goal. */
  private readonly estimates: Float64Array;
  /** For each hop, the cost from the start to its far end, and the hop before it. */
  private readonly g: Float64Array;
  private readonly parents: Int32Array;

  /** No chain that costs more than `limit` is of interest. */
  constructor(hops: readonly Hop[], prices: Prices, limit: number) {
    this.hops = hops;
    this.prices = prices;
    this.tolls = new Float64Array(hops.length);
    this.estimates = new Float64Array(hops.length);
    this.g = new Float64Array(hops.length);
    this.parents = new Int32Array(hops.length);
    for (let index = 0; index < hops.length; index++) {
      this.tolls[index] = hops[index].link.cost + TIE_BREAK * prices.unit * (1 + ((index * GOLDEN) % 1));
      this.estimates[index] = prices.toGoal(hops[index].to);
    }
    this.searchBackwards(limit + 2 * TIE_BREAK * prices.unit * hops.length);
  }

  /** A* over the hops, at the prices known so far. The chain is empty if walking is cheapest, and absent if nothing leads there. */
  cheapestChain(start: End): Hop[] | undefined {
    const { hops, g, parents, estimates, prices, tolls } = this;
    const open = [...hops.keys()];
    let [least, last] = [prices.toGoal(start), NONE];
    g.fill(Infinity);
    for (let [from, parent, cost] = [start, NONE, 0]; ;) {
      let best = NONE;
      let bestF = least;
      for (let at = 0; at < open.length; at++) {
        const hop = open[at];
        const toBeat = Math.min(g[hop], least - estimates[hop]) - cost - tolls[hop];
        const walk = this.legCost(from, hops[hop].from, toBeat);
        if (walk < toBeat) {
          g[hop] = cost + walk + tolls[hop];
          parents[hop] = parent;
        }
        if (g[hop] + estimates[hop] < bestF) bestF = g[hop] + estimates[open[(best = at)]];
      }
      if (best === NONE) break;
      parent = open.splice(best, 1)[0];
      [from, cost] = [hops[parent].to, g[parent]];
      if (cost + prices.toGoal(from) < least) [least, last] = [cost + prices.toGoal(from), parent];
    }
    const chain: Hop[] = [];
    for (let hop = last; hop !== NONE; hop = parents[hop]) chain.unshift(hops[hop]);
    return least < Infinity ? chain : undefined;
  }

  /** Dijkstra's search from the goal, which makes the estimates. Those that it leaves are above the limit. */
  private searchBackwards(limit: number): void {
    const { hops, estimates, tolls } = this;
    const open = [...hops.keys()];
    for (let settled = NONE; open.length > 0;) {
      let best = 0;
      for (let at = 0; at < open.length; at++) {
        const hop = open[at];
        if (settled !== NONE) {
          const rest = tolls[settled] + estimates[settled];
          const walk = this.legCost(hops[hop].to, hops[settled].from, estimates[hop] - rest);
          estimates[hop] = Math.min(estimates[hop], walk + rest);
        }
        if (estimates[hop] + tolls[hop] < estimates[open[best]] + tolls[open[best]]) best = at;
      }
      settled = open.splice(best, 1)[0];
      if (!(estimates[settled] + tolls[settled] <= limit)) return;
    }
  }

  /** If it is not below `toBeat`, the answer may be Infinity. */
  private legCost(from: End, to: End, toBeat: number): number {
    if (toBeat <= 0 || from.region !== to.region) return Infinity;
    const bound = this.prices.cheapest * norm(from.x - to.x, from.y - to.y);
    return bound < toBeat ? (from.legs.get(to)?.cost ?? bound) : Infinity;
  }
}
