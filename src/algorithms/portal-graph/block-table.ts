// Joins the portals of one block. The result depends on that block's cells alone, so an edit elsewhere leaves it as it is.
import { sees } from '../../geometry/sight.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { distance, type Point } from '../../grid/point.ts';
import { type BlockSearch, turnsFrom } from './block-search.ts';
import type { Blocks } from './blocks.ts';

/**
 * A block's edges, one after another. Each is its two portals as vertices of the lattice, its cost, the number
 * of its turns, and those turns as nodes of a `BlockSearch`, from the first portal to the second.
 */
export type BlockTable = Float64Array;
export const [FROM, TO, COST, TURN_COUNT, TURNS] = [0, 1, 2, 3, 4];

/** An edge is dropped if two shorter ones match it this closely. Searches then have fewer to read, and polishing mends the rest. */
const MATCH = 1.002;
/** A straight line that is this close to the least possible cost needs no search. */
const STRAIGHT_ENOUGH = 1.01;

export function joinPortals(blocks: Blocks, search: BlockSearch, terrain: Terrain, block: number): BlockTable {
  const { lattice } = blocks;
  const portals = blocks.portalsOf(block, terrain);
  const count = portals.length;
  if (count < 2) return new Float64Array(0);
  search.load(block, terrain);
  const points = portals.map((vertex) => ({ x: lattice.x(vertex), y: lattice.y(vertex) }));
  const nodes = points.map((point) => search.nodeAt(block, point));
  const isEven = search.cheapest === search.dearest;
  const lineCost = (a: Point, b: Point): number => {
    if (!search.isOpen && !sees(lattice.space, a.x, a.y, b.x, b.y)) return Infinity;
    return isEven ? search.cheapest * distance(a, b) : terrain.along(a.x, a.y, b.x, b.y, Infinity);
  };

  const costs = new Float64Array(count * count).fill(Infinity);
  const ways = new Map<number, number[]>();
  let isPriced = false;
  for (let from = 0; from < count; from++) {
    // The search need go no further than the dearest straight line that it could beat.
    let limit = 0;
    for (let to = from + 1; to < count; to++) {
      const cost = (costs[from * count + to] = costs[to * count + from] = lineCost(points[from], points[to]));
      if (cost > STRAIGHT_ENOUGH * search.cheapest * distance(points[from], points[to])) limit = Math.max(limit, cost);
    }
    if (limit === 0) continue;
    if (!isPriced) search.priceSteps();
    isPriced = true;
    search.begin();
    search.seed(nodes[from], 0);
    search.run(limit);
    for (let to = from + 1; to < count; to++) {
      const cost = search.g[nodes[to]];
      if (!(cost < costs[from * count + to] * (1 - 1e-9))) continue;
      costs[from * count + to] = costs[to * count + from] = cost;
      ways.set(from * count + to, turnsFrom(search.parent, nodes[to]).reverse());
    }
  }

  const table: number[] = [];
  for (let from = 0; from < count; from++) {
    for (let to = from + 1; to < count; to++) {
      const cost = costs[from * count + to];
      if (cost === Infinity || isMatched(costs, count, from, to)) continue;
      const way = ways.get(from * count + to);
      const smooth = way && smoothed(way, (a, b) => lineCost(search.pointOf(block, a), search.pointOf(block, b)));
      table.push(
        portals[from],
        portals[to],
        Math.min(cost, smooth?.cost ?? cost),
        smooth?.turns.length ?? 0,
        ...(smooth?.turns ?? []),
      );
    }
  }
  return Float64Array.from(table);
}

/** Both of the two must be cheaper than the edge, or two edges could each be dropped for the other. */
function isMatched(costs: Float64Array, count: number, from: number, to: number): boolean {
  const cost = costs[from * count + to];
  for (let via = 0; via < count; via++) {
    const first = costs[from * count + via];
    const second = costs[to * count + via];
    if (first + second <= MATCH * cost && first < cost && second < cost) return true;
  }
  return false;
}

/** Drops each turn that a straight line does as well without. The result leaves out the two ends. */
function smoothed(way: number[], lineCost: (a: number, b: number) => number): { turns: number[]; cost: number } {
  const turns: number[] = [];
  let [anchor, before, leg] = [way[0], 0, lineCost(way[0], way[1])];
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
