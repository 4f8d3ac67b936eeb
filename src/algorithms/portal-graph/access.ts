// Joins starts and goals to the portal graph, by a search through each block that they lie in.
import { type Entry, EPSILON, locate } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { distance, gapSquared, type Point } from '../../grid/point.ts';
import type { Solution } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import { turnsFrom } from './block-search.ts';
import { SIDE } from './blocks.ts';
import type { PortalGraph } from './graph.ts';

/** The part of a set of endpoints that lies in one block. */
export interface BlockEnds {
  readonly entries: Entry[];
  readonly centres: Point[];
}

/** The way from a vertex to an endpoint near it, without the vertex. Costs here are the grid's own. */
interface Lead extends Solution {
  cost: number;
}

/** Sorts endpoints by block. A circle belongs to the blocks along its rim, where paths come into range. */
export function endsByBlock({ blocks }: PortalGraph, { entries, centres, range }: GoalSet): Map<number, BlockEnds> {
  const ends = new Map<number, BlockEnds>();
  const endsIn = (block: number): BlockEnds => {
    if (!ends.has(block)) ends.set(block, { entries: [], centres: [] });
    return ends.get(block) as BlockEnds;
  };
  for (const entry of entries) for (const block of blocks.holding(entry)) endsIn(block).entries.push(entry);
  const { offset } = blocks.lattice;
  const reach = range + Math.SQRT2;
  for (const centre of centres) {
    const [x, y] = [centre.x - offset, centre.y - offset];
    for (const block of blocks.overlapping(x - reach, y - reach, x + reach, y + reach)) {
      const gap = Math.sqrt(gapSquared({ x, y }, blocks.left(block), blocks.top(block), SIDE));
      if (gap <= reach && gap >= range - 2 * SIDE) endsIn(block).centres.push(centre);
    }
  }
  return ends;
}

/** The ways between a block's portals and the endpoints in it. */
export interface Access {
  /** The portals that have a way, and its cost. */
  readonly costs: ReadonlyMap<number, number>;
  /** From a portal, which is the first point, to the endpoint. */
  wayFrom(portal: number): Solution;
}

/** `tolerance` is how much dearer than the cheapest a way may be. Within that, straight lines save a search. */
export function accessTo(
  graph: PortalGraph,
  terrain: Terrain,
  block: number,
  ends: BlockEnds,
  goals: GoalSet | undefined,
  tolerance: number,
): Access {
  const isSingle = ends.entries.length === 1 && ends.centres.length === 0 && !ends.entries[0].gates;
  return (
    (isSingle ? straightAccess(graph, terrain, block, ends.entries[0], tolerance) : undefined) ??
    new SearchedAccess(graph, terrain, block, ends, goals)
  );
}

function straightAccess(
  graph: PortalGraph,
  terrain: Terrain,
  block: number,
  entry: Entry,
  tolerance: number,
): Access | undefined {
  const { portals, cheapest } = graph.outlineOf(block, terrain);
  const { space, cells } = graph.map;
  const costs = new Map<number, number>();
  let nearest = Infinity;
  for (const portal of portals) {
    const point = graph.point(portal);
    if (!sees(space, entry.x, entry.y, point.x, point.y)) continue;
    const limit = cheapest * distance(point, entry) + (tolerance + EPSILON) * cells.cheapest;
    const cost = terrain.along(point.x, point.y, entry.x, entry.y, limit);
    if (cost > limit) continue;
    nearest = Math.min(nearest, cost / cells.cheapest);
    costs.set(portal, cost / cells.cheapest + entry.leadCost);
  }
  // Any other portal is reached through the block's table, at worst by going to the nearest and back again.
  if (costs.size < portals.length && 2 * nearest > tolerance) return undefined;
  return { costs, wayFrom: (portal) => ({ points: [graph.point(portal), entry], goal: entry }) };
}

/** The cheapest way from every vertex of a block to the endpoints in it. */
export class SearchedAccess implements Access {
  readonly costs = new Map<number, number>();
  /** The cheapest way from `other`, which is a point in the same block, that stays in the block. */
  readonly inside: Lead | undefined;
  private readonly graph: PortalGraph;
  private readonly terrain: Terrain;
  private readonly block: number;
  private readonly parent: Int16Array;
  private readonly leads = new Map<number, Lead>();
  private readonly nodes = new Map<number, number>();
  /** The endpoints that lie at a waypoint outside the free space, which is a portal itself. */
  private readonly atWaypoints = new Map<number, Entry>();

  constructor(
    graph: PortalGraph,
    terrain: Terrain,
    block: number,
    { entries, centres }: BlockEnds,
    goals?: GoalSet,
    other?: Entry,
  ) {
    const { blockSearch: search, map } = graph;
    const { portals } = graph.outlineOf(block, terrain);
    this.graph = graph;
    this.terrain = terrain;
    this.block = block;
    search.load(block, terrain);
    search.priceSteps();
    search.begin();
    for (const entry of entries) for (const [vertex, lead] of this.leadsTo(entry)) this.seed(vertex, lead);
    for (const centre of goals ? centres : []) this.seedRim(centre, goals as GoalSet);
    search.run(Infinity);
    this.parent = search.parent.slice();
    for (const portal of portals) {
      const node = search.nodeAt(graph.point(portal));
      if (search.g[node] === Infinity) continue;
      this.costs.set(portal, search.g[node] / map.cells.cheapest);
      this.nodes.set(portal, node);
    }
    for (const entry of entries) {
      const portal = entry.gates && graph.numberOfWaypoint(entry);
      if (portal === undefined || entry.leadCost >= (this.costs.get(portal) ?? Infinity)) continue;
      this.costs.set(portal, entry.leadCost);
      this.atWaypoints.set(portal, entry);
    }
    for (const [vertex, lead] of other ? this.leadsTo(other) : []) {
      const node = search.nodeAt(vertex);
      const cost = node < 0 ? Infinity : (search.g[node] + lead.cost) / map.cells.cheapest;
      if (cost >= (this.inside?.cost ?? Infinity)) continue;
      const { points, goal } = this.wayFromNode(node);
      this.inside = { points: [...lead.points.reverse(), ...points], goal, cost };
    }
  }

  wayFrom(portal: number): Solution {
    const goal = this.atWaypoints.get(portal);
    return goal ? { points: [goal], goal } : this.wayFromNode(this.nodes.get(portal) as number);
  }

  private wayFromNode(node: number): Solution {
    const turns = turnsFrom(this.parent, node);
    const { points, goal } = this.leads.get(turns[turns.length - 1]) as Lead;
    return { points: [...turns.map((turn) => this.graph.blockSearch.pointOf(this.block, turn)), ...points], goal };
  }

  private seed(vertex: Point, lead: Lead): void {
    const node = this.graph.blockSearch.nodeAt(vertex);
    if (node >= 0 && this.graph.blockSearch.seed(node, lead.cost)) this.leads.set(node, lead);
  }

  private price(a: Point, b: Point): number {
    return this.terrain.along(a.x, a.y, b.x, b.y, Infinity);
  }

  /** From a dear cell, it can be cheaper to step straight to a side first, and then go along that. */
  private leadsTo(entry: Entry): [vertex: Point, lead: Lead][] {
    const { lattice } = this.graph.blocks;
    const { space } = lattice;
    const leadCost = entry.leadCost * this.graph.map.cells.cheapest;
    const [left, top] = [
      Math.floor(entry.x + space.shift) - space.shift,
      Math.floor(entry.y + space.shift) - space.shift,
    ];
    const sides = [
      ...[left, left + 1].map((x) => ({ x, y: entry.y })),
      ...[top, top + 1].map((y) => ({ x: entry.x, y })),
    ].filter(({ x, y }) => distance({ x, y }, entry) > 0 && locate(space, x, y) && sees(space, entry.x, entry.y, x, y));
    return lattice.verticesNear(entry).map((vertex) => {
      const at = { x: lattice.x(vertex), y: lattice.y(vertex) };
      let lead: Lead = { points: [entry], goal: entry, cost: this.price(at, entry) + leadCost };
      for (const side of sides) {
        const cost = this.price(at, side) + this.price(side, entry) + leadCost;
        if (cost < 0.99 * lead.cost && sees(space, at.x, at.y, side.x, side.y))
          lead = { points: [side, entry], goal: entry, cost };
      }
      return [at, lead];
    });
  }

  /** A vertex in range is a goal itself, and one just outside goes straight in. */
  private seedRim(centre: Point, goals: GoalSet): void {
    const { blocks } = this.graph;
    const { lattice } = blocks;
    const [left, top] = [blocks.left(this.block), blocks.top(this.block)];
    for (let row = top; row <= top + SIDE; row++) {
      for (let col = left; col <= left + SIDE; col++) {
        const at = { x: col + lattice.offset, y: row + lattice.offset };
        const beyond = distance(at, centre) - goals.range;
        const vertex = beyond < Math.SQRT2 ? lattice.vertexAt(col, row) : -1;
        const goal = vertex < 0 ? undefined : goals.rangeEntry(lattice.space, at, centre);
        if (goal && sees(lattice.space, at.x, at.y, goal.x, goal.y))
          this.seed(at, { points: [goal], goal, cost: this.price(at, goal) });
      }
    }
  }
}
