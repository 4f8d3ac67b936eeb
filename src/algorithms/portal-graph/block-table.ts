// Joins the portals of one block.
// The result depends on that block's cells alone, so an edit elsewhere leaves it as it is.
import { sees } from '../../geometry/sight.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { distance, type Point } from '../../grid/point.ts';
import { type BlockSearch, turnsFrom } from './block-search.ts';
import type { Blocks } from './blocks.ts';

/**
 * A block's edges, one after another. Each has the fields below.
 *
 * In a block with no lane, an edge leads both ways.
 * In a block with lanes, it leads only from its first portal to its second. A negative cost marks that.
 */
export type BlockTable = Float64Array;
/** The edge's first portal, as a vertex of the lattice. */
export const FROM = 0;
/** Its second portal, likewise. */
export const TO = 1;
export const COST = 2;
export const TURN_COUNT = 3;
/** Where its turns begin. They are nodes of a `BlockSearch`, in order from the first portal to the second. */
export const TURNS = 4;

/**
 * An edge is dropped if two cheaper ones join its ends for at most this many times its cost.
 * Searches then have fewer edges to read, and polishing mends the difference.
 */
const MATCH = 1.005;
/** A straight line needs no search if it costs at most this many times the least that is possible. */
const STRAIGHT_ENOUGH = 1.01;

export function joinPortals(blocks: Blocks, search: BlockSearch, terrain: Terrain, block: number): BlockTable {
  const { lattice } = blocks;
  const { steps } = search;
  const portals = blocks.portalsOf(block, terrain);
  const count = portals.length;
  if (count < 2) return new Float64Array(0);
  steps.load(block, terrain);
  const points = portals.map((vertex) => ({ x: lattice.x(vertex), y: lattice.y(vertex) }));
  const nodes = points.map((point) => steps.nodeAt(block, point));
  const isEven = steps.cheapest === steps.dearest;
  const isDirected = steps.lanes !== 'none';
  /**
   * The first portal to pair this one with.
   * In a block with no lane, edges lead both ways, so only later portals are needed.
   */
  const firstPartner = (portal: number): number => (isDirected ? 0 : portal + 1);
  const lineCost = (a: Point, b: Point): number => {
    if (!steps.isOpen && !sees(lattice.space, a.x, a.y, b.x, b.y)) return Infinity;
    return isEven && !isDirected ? steps.cheapest * distance(a, b) : terrain.along(a.x, a.y, b.x, b.y, Infinity);
  };

  const costs = new Array<number>(count * count).fill(Infinity);
  /** For each pair of portals: whether it is *in doubt*, which means that a search may beat its straight line. */
  const doubts = new Array<boolean>(count * count).fill(false);
  /** For each portal: how many of its pairs are in doubt. */
  const doubtsOf = new Array<number>(count).fill(0);
  const setCost = (a: number, b: number, cost: number): void => {
    costs[a * count + b] = cost;
    if (!isDirected) costs[b * count + a] = cost;
  };
  const setDoubt = (a: number, b: number, doubt: boolean): void => {
    doubts[a * count + b] = doubt;
    doubtsOf[a] += doubt ? 1 : -1;
    if (isDirected) return;
    doubts[b * count + a] = doubt;
    doubtsOf[b] += doubt ? 1 : -1;
  };
  const enough = STRAIGHT_ENOUGH * steps.fair;
  for (let from = 0; from < count; from++) {
    for (let to = firstPartner(from); to < count; to++) {
      if (to === from) continue;
      const cost = lineCost(points[from], points[to]);
      setCost(from, to, cost);
      if (cost > enough * distance(points[from], points[to])) setDoubt(from, to, true);
    }
  }

  // One search settles all of a portal's doubts, so the portal with the most goes first.
  const ways = new Array<number[] | undefined>(count * count);
  const { g, parent } = search;
  for (let searches = 0; ; searches++) {
    let from = 0;
    for (let other = 1; other < count; other++) if (doubtsOf[other] > doubtsOf[from]) from = other;
    // The search need go no further than the dearest straight line that it could beat.
    let limit = 0;
    for (let to = 0; to < count; to++) if (doubts[from * count + to]) limit = Math.max(limit, costs[from * count + to]);
    if (limit === 0) break;
    if (searches === 0) steps.priceSteps(terrain, 'forwards');
    search.begin();
    search.seed(nodes[from], 0);
    search.run(limit);
    for (let a = 0; a < count; a++) {
      for (let b = firstPartner(a); b < count && doubtsOf[a] > 0; b++) {
        if (!doubts[a * count + b]) continue;
        // The way between two portals costs at least the difference between their costs in this search.
        const rise = Math.min(g[nodes[b]], limit) - Math.min(g[nodes[a]], limit);
        const gap = isDirected ? rise : Math.abs(rise);
        const isOwn = a === from || (b === from && !isDirected);
        if (isOwn || costs[a * count + b] <= STRAIGHT_ENOUGH * gap) setDoubt(a, b, false);
        const end = nodes[a + b - from];
        if (!isOwn || !(g[end] < costs[a * count + b] * (1 - 1e-9))) continue;
        setCost(a, b, g[end]);
        ways[a * count + b] = a === from ? turnsFrom(parent, end).reverse() : turnsFrom(parent, end);
      }
    }
  }

  const table: number[] = [];
  for (let from = 0; from < count; from++) {
    for (let to = firstPartner(from); to < count; to++) {
      const cost = costs[from * count + to];
      if (cost === Infinity || isMatched(costs, count, from, to)) continue;
      const way = ways[from * count + to];
      const smooth = way && smoothed(way, (a, b) => lineCost(steps.pointOf(block, a), steps.pointOf(block, b)));
      const least = Math.min(cost, smooth?.cost ?? cost);
      table.push(portals[from], portals[to], isDirected ? -least : least, smooth?.turns.length ?? 0);
      if (smooth) table.push(...smooth.turns);
    }
  }
  return new Float64Array(table);
}

/**
 * Do two edges by way of a third portal do about as well as this edge?
 * Each of the two must be cheaper than it. Otherwise two edges could each be dropped for the other.
 */
function isMatched(costs: number[], count: number, from: number, to: number): boolean {
  const cost = costs[from * count + to];
  for (let via = 0; via < count; via++) {
    const first = costs[from * count + via];
    const second = costs[via * count + to];
    if (first + second <= MATCH * cost && first < cost && second < cost) return true;
  }
  return false;
}

/**
 * Drops each turn where a straight line past it costs no more.
 * The turns that it returns leave out the way's two ends.
 */
function smoothed(way: number[], lineCost: (a: number, b: number) => number): { turns: number[]; cost: number } {
  const turns: number[] = [];
  let anchor = way[0];
  // The cost up to the anchor, which is the last point that was kept.
  let before = 0;
  // The cost of the leg from the anchor on.
  let leg = lineCost(way[0], way[1]);
  for (let index = 2; index < way.length; index++) {
    const next = lineCost(way[index - 1], way[index]);
    const straight = lineCost(anchor, way[index]);
    if (straight <= leg + next) leg = straight;
    else {
      turns.push((anchor = way[index - 1]));
      before += leg;
      leg = next;
    }
  }
  return { turns, cost: before + leg };
}
