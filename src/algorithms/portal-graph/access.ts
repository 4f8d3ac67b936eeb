// Joins starts and goals to the portal graph, by a search through each block that they lie in.
import { type Entry, EPSILON } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import { distance, gapSquared, type Point } from '../../grid/point.ts';
import type { Solution } from '../algorithm.ts';
import { leadFinder } from '../flood/leads.ts';
import type { GoalSet } from '../goal-set.ts';
import type { Access, DirectWay } from '../graph/exits.ts';
import { type BlockTree, turnsFrom } from './block-search.ts';
import { SIDE } from './blocks.ts';
import type { PortalGraph } from './graph.ts';

/** The part of a set of endpoints that lies in one block. */
interface BlockEnds {
  readonly entries: Entry[];
  readonly centres: Point[];
}

/**
 * The way from a vertex to an endpoint near it.
 * Its points leave out the vertex.
 * Its cost is in the grid's own units.
 */
interface Lead extends Solution {
  cost: number;
}

/** Sorts endpoints by block. A circle belongs to the blocks along its rim, where paths come into range. */
export function accessesTo(graph: PortalGraph, terrain: Terrain, place: GoalSet, tolerance: number): BlockAccess[] {
  const { blocks } = graph;
  const { entries, centres, range } = place;
  const ends = new Map<number, BlockEnds>();
  const endsIn = (block: number): BlockEnds => {
    if (!ends.has(block)) ends.set(block, { entries: [], centres: [] });
    return ends.get(block) as BlockEnds;
  };
  for (const entry of entries) for (const block of blocks.holding(entry)) endsIn(block).entries.push(entry);
  const { offset } = blocks.lattice;
  const reach = range + Math.SQRT2;
  for (const centre of centres) {
    const x = centre.x - offset;
    const y = centre.y - offset;
    for (const block of blocks.overlapping(x - reach, y - reach, x + reach, y + reach)) {
      const gap = Math.sqrt(gapSquared({ x, y }, blocks.left(block), blocks.top(block), SIDE));
      if (gap <= reach && gap >= range - 2 * SIDE) endsIn(block).centres.push(centre);
    }
  }
  return [...ends].map(([block, own]) => new BlockAccess(graph, terrain, block, own, place, tolerance));
}

/**
 * The ways between a block's portals and the endpoints in that block.
 * They are worked out when first asked for, since a search with many goals never comes near most of them.
 */
export class BlockAccess implements Access {
  readonly block: number;
  readonly nodes: number[];
  private readonly graph: PortalGraph;
  private readonly terrain: Terrain;
  private readonly ends: BlockEnds;
  private readonly place: GoalSet;
  /**
   * How much dearer than the cheapest a way may be.
   * If straight lines are that good, the block need not be searched.
   */
  private readonly tolerance: number;
  /**
   * For each of `nodes`, the cost of the straight line between it and the endpoint.
   * It is null if straight lines will not do, and undefined until that is known.
   */
  private straight: number[] | null | undefined;
  /** The cheapest way from every vertex of the block, once it has been searched. */
  private tree: (BlockTree & { leads: Map<number, Lead> }) | undefined;

  constructor(graph: PortalGraph, terrain: Terrain, block: number, ends: BlockEnds, place: GoalSet, tolerance: number) {
    this.graph = graph;
    this.terrain = terrain;
    this.block = block;
    this.ends = ends;
    this.place = place;
    this.tolerance = tolerance;
    // An endpoint may lie at a waypoint outside the free space, which is a portal itself.
    const waypoints = ends.entries.filter(({ gates }) => gates).map((entry) => graph.numberOfWaypoint(entry));
    this.nodes = graph.outlineOf(block, terrain).portals.concat(waypoints);
  }

  /** The block is searched outward from the endpoints. That is forwards from a start, and backwards from a goal. */
  private get direction(): Direction {
    return this.place.isOrigin ? 'forwards' : 'backwards';
  }

  get size(): number {
    return this.nodes.length;
  }

  nodeAt(index: number): number {
    return this.nodes[index];
  }

  costOf(portal: number): number {
    if (this.straight === undefined) this.straight = this.priceStraightLines();
    if (this.straight) return this.straight[this.nodes.indexOf(portal)];
    return Math.min(this.entryAt(portal)?.leadCost ?? Infinity, this.searchedFrom(portal));
  }

  wayFrom(portal: number): Solution {
    const point = this.graph.point(portal);
    if (this.straight) return { points: [point, this.ends.entries[0]], goal: this.ends.entries[0] };
    const goal = this.entryAt(portal);
    return goal && goal.leadCost < this.searchedFrom(portal)
      ? { points: [point], goal }
      : this.wayFromNode(this.graph.blockSteps.nodeAt(this.block, point));
  }

  /** The cheapest way from a point in the same block that stays in the block. */
  wayInside(start: Entry): DirectWay | undefined {
    const { graph, block } = this;
    const { g } = this.search();
    let best: DirectWay | undefined;
    for (const [vertex, lead] of this.leadsTo(start, 'forwards')) {
      const node = graph.blockSteps.nodeAt(block, vertex);
      const cost = node < 0 ? Infinity : (g[node] + lead.cost) / graph.map.cells.cheapest;
      if (cost >= (best?.cost ?? Infinity)) continue;
      const { points, goal } = this.wayFromNode(node);
      best = { start, points: [...lead.points.reverse(), ...points], goal, cost };
    }
    return best;
  }

  private priceStraightLines(): number[] | null {
    const { graph, terrain, tolerance } = this;
    const { entries, centres } = this.ends;
    const [entry] = entries;
    if (entries.length !== 1 || centres.length > 0 || entry.gates) return null;
    const { fair, hasLanes } = graph.outlineOf(this.block, terrain);
    const { space, cells } = graph.map;
    const costs = this.nodes.map((portal) => {
      const point = graph.point(portal);
      if (!sees(space, entry.x, entry.y, point.x, point.y)) return Infinity;
      const limit = fair * distance(point, entry) + (tolerance + EPSILON) * cells.cheapest;
      const cost = terrain.alongIn(this.direction, entry, point, limit);
      return cost > limit ? Infinity : cost / cells.cheapest;
    });
    // Any other portal is reached through the block's table, at worst by going to the nearest and back again.
    const thereAndBack = 1 + (hasLanes ? cells.mostAgainst : 1);
    if (costs.includes(Infinity) && thereAndBack * Math.min(...costs) > tolerance) return null;
    return costs.map((cost) => cost + entry.leadCost);
  }

  private searchedFrom(portal: number): number {
    const { graph } = this;
    const node = graph.blockSteps.nodeAt(this.block, graph.point(portal));
    return node < 0 ? Infinity : this.search().g[node] / graph.map.cells.cheapest;
  }

  /** Of the entries that lie at this portal, outside the free space, the one with the cheapest lead-in. */
  private entryAt(portal: number): Entry | undefined {
    let best: Entry | undefined;
    for (const entry of this.ends.entries) {
      const isCheaper = entry.leadCost < (best?.leadCost ?? Infinity);
      if (entry.gates && isCheaper && this.graph.numberOfWaypoint(entry) === portal) best = entry;
    }
    return best;
  }

  search(): NonNullable<BlockAccess['tree']> {
    if (this.tree) return this.tree;
    const { blockSearch: search } = this.graph;
    const leads = new Map<number, Lead>();
    const seed = (vertex: Point, lead: Lead): void => {
      const node = search.steps.nodeAt(this.block, vertex);
      if (node >= 0 && search.seed(node, lead.cost)) leads.set(node, lead);
    };
    search.open(this.block, this.terrain, this.direction);
    for (const entry of this.ends.entries)
      for (const [vertex, lead] of this.leadsTo(entry, this.direction)) seed(vertex, lead);
    for (const centre of this.ends.centres) this.seedRim(centre, seed);
    return (this.tree = { ...search.spread(), leads });
  }

  private wayFromNode(node: number): Solution {
    const { parent, leads } = this.search();
    const turns = turnsFrom(parent, node);
    const { points, goal } = leads.get(turns[turns.length - 1]) as Lead;
    return { points: [...turns.map((turn) => this.graph.blockSteps.pointOf(this.block, turn)), ...points], goal };
  }

  private price(a: Point, b: Point): number {
    return this.terrain.along(a.x, a.y, b.x, b.y, Infinity);
  }

  private leadsTo(entry: Entry, direction: Direction): [vertex: Point, lead: Lead][] {
    const { map, blocks } = this.graph;
    const { lattice } = blocks;
    const leadTo = leadFinder(map, entry, direction);
    return lattice.verticesNear(entry).map((vertex) => {
      const at = { x: lattice.x(vertex), y: lattice.y(vertex) };
      const { turn, cost } = leadTo(at);
      return [
        at,
        { points: turn ? [turn, entry] : [entry], goal: entry, cost: (cost + entry.leadCost) * map.cells.cheapest },
      ];
    });
  }

  /** Seeds the search for a circle. A vertex in range is a goal itself, and one just outside goes straight in. */
  private seedRim(centre: Point, seed: (vertex: Point, lead: Lead) => void): void {
    const { blocks } = this.graph;
    const goals = this.place;
    const { lattice } = blocks;
    const left = blocks.left(this.block);
    const top = blocks.top(this.block);
    for (let row = top; row <= top + SIDE; row++) {
      for (let col = left; col <= left + SIDE; col++) {
        const at = { x: col + lattice.offset, y: row + lattice.offset };
        const beyond = distance(at, centre) - goals.range;
        const vertex = beyond < Math.SQRT2 ? lattice.vertexAt(col, row) : -1;
        const goal = vertex < 0 ? undefined : goals.rangeEntry(lattice.space, at, centre);
        if (goal && sees(lattice.space, at.x, at.y, goal.x, goal.y))
          seed(at, { points: [goal], goal, cost: this.price(at, goal) });
      }
    }
  }
}
