// The flow on ground with costs. When a block is first asked about, one search spreads the flood's costs from its
// portals to all its vertices. Their ways are then straightened by the rule of Theta*: a turn is skipped if the line
// past it is clear and no dearer. A point heads for the cheapest turn of the vertices round it.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { findEntry, movesStraight, withLeads } from '../../geometry/endpoint.ts';
import { entryAt, locate } from '../../geometry/free-space.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import type { Solution, Turn } from '../algorithm.ts';
import { Flow, SAME_PLACE, turnOf } from '../graph/flow.ts';
import type { Source } from '../graph/search.ts';
import { type BlockTree, turnsFrom } from './block-search.ts';
import type { PortalSearch } from './search.ts';

/** No line is made longer than this many cells, so that pricing one takes constant time. */
const LONGEST_LINE = 48;
/** Of each way beside it, a point tries all turns that are this near, in cells, and so many more. */
const [NEAR, LOOK_AHEAD] = [1.5, 2];
/** A turn is eased by the vertices that are this near. Those further back inherit it. */
const EASED_WITHIN = 12;

/** With how the way goes on from each seed. */
interface Tree extends BlockTree {
  readonly seeds: Map<number, () => Turn>;
}

export class PortalFlow extends Flow<PortalSearch> {
  private readonly trees = new Map<number, Tree | undefined>();
  private readonly atVertex = new Map<number, Turn | undefined>();
  private readonly atPortal: (Turn | undefined)[] = [];
  private readonly atSource = new Map<Source, Turn>();

  // eslint-disable-next-line require-yield -- blocks are surveyed as they are asked about
  protected *survey(): Task<void> {
    this.trees.clear();
    this.atVertex.clear();
  }

  protected read(point: Point): Turn | undefined {
    const { map, search, reach } = this;
    const { graph } = search;
    const entry = findEntry(map, point);
    if (!entry || entry.isLone || this.job.links.pockets.length > 0) return undefined;
    const near = entry.gates
      ? [this.fromPortal(graph.numberOfWaypoint(entry))]
      : graph.blocks.lattice.verticesNear(entry).map((vertex) => this.fromVertex(vertex));
    let best = turnOf(point, Infinity);
    if (near.length === 0) return undefined;
    if (reach < Infinity && near.includes(undefined)) return best;
    const tried: Turn[] = [];
    for (const first of near) {
      let next = first && entry.leadCost > 0 ? this.along([...(entry.leadTurns ?? []), entry], first, false) : first;
      for (let left = LOOK_AHEAD; next && left > 0; next = next.hop ? undefined : next.next) {
        const length = distance(point, next);
        if (length > NEAR + map.radius) left--;
        if (tried.includes(next) || (length < SAME_PLACE && next.next && !next.hop)) continue;
        tried.push(next);
        // Of two ways that tie, the one with the longer first line wins.
        const toBeat = best.cost + (best.next && length > distance(point, best.next) ? TIE : -TIE);
        const cost = next.cost + this.lineCost(entry.endpoint, next, toBeat - next.cost);
        if (cost < toBeat) best = turnOf(point, cost, next);
      }
    }
    return best;
  }

  private get map(): AgentMap {
    return this.search.graph.map;
  }

  /** Infinity if the line is blocked, or costs more than `limit`. */
  private lineCost(a: Point, b: Point, limit: number): number {
    const { map } = this;
    const { cheapest } = map.cells;
    if (distance(a, b) > limit) return Infinity;
    const cost = (map.terrain as Terrain).along(a.x, a.y, b.x, b.y, limit * cheapest) / cheapest;
    return cost <= limit && movesStraight(map, a, b) ? cost : Infinity;
  }

  /** The turn at the first of some points, whose way leads through them to `end`. */
  private along(points: readonly Point[], end: Turn, straightens = true): Turn {
    return points.reduceRight<Turn>((next, point) => {
      if (distance(point, next) === 0) return next;
      let cost = this.map.price(point, next) + next.cost;
      while (straightens && next.next && !next.hop && distance(point, next.next) <= LONGEST_LINE) {
        const past = next.next.cost + this.lineCost(point, next.next, cost - next.next.cost + TIE);
        if (past === Infinity) break;
        [cost, next] = [past, next.next];
      }
      const turn = turnOf(point, cost, next);
      return straightens ? this.eased(turn, next) : turn;
    }, end);
  }

  /** The cheapest ways turn at the corners of cells. So a next turn at a centre moves to a corner, or as far as walls allow, if that gains. */
  private eased(turn: Turn, middle: Turn): Turn {
    const { x, y, next, hop } = middle;
    const { space } = this.map;
    if (!next || hop || (x + space.shift) % 1 !== 0.5 || distance(turn, middle) > EASED_WITHIN) return turn;
    let best = turn;
    for (let step = 1; step < 8; step += 2) {
      const [dx, dy] = [STEP_X[step], STEP_Y[step]];
      const reach = locate(space, x + dx / 2, y + dy / 2) ? 0.5 : 0.5 - space.inflation;
      const corner = { x: x + reach * dx, y: y + reach * dy };
      const cost = next.cost + this.lineCost(corner, next, best.cost - next.cost);
      const whole = cost + this.lineCost(turn, corner, best.cost - cost - TIE);
      if (whole < best.cost) best = turnOf(turn, whole, turnOf(corner, cost, next));
    }
    return best;
  }

  private fromVertex(vertex: number): Turn | undefined {
    if (this.atVertex.has(vertex)) return this.atVertex.get(vertex);
    const { blocks, blockSearch, map } = this.search.graph;
    const point = { x: blocks.lattice.x(vertex), y: blocks.lattice.y(vertex) };
    let [least, best] = [this.reach * map.cells.cheapest, -1];
    for (const block of blocks.holding(point)) {
      const g = this.treeOf(block)?.g[blockSearch.nodeAt(block, point)] ?? Infinity;
      if (g < least) [least, best] = [g, block];
    }
    const tree = this.trees.get(best);
    const nodes = tree ? turnsFrom(tree.parent, blockSearch.nodeAt(best, point)) : [];
    const seed = tree?.seeds.get(nodes[nodes.length - 1]);
    const points = nodes.map((node) => blockSearch.pointOf(best, node));
    // The ways of a block's vertices join, so all but the first line are known after a while.
    const rest = points.length > 2 ? this.fromVertex(blocks.lattice.vertexOn(points[1])) : undefined;
    const turn = rest ? this.along([point], rest) : seed && this.along(points, seed());
    this.atVertex.set(vertex, turn);
    return turn;
  }

  private fromPortal(first: number): Turn | undefined {
    const { search, atPortal } = this;
    const { frontier, graph, roots } = search;
    if (!frontier.isClosed(first) || frontier.g[first] >= this.reach) return undefined;
    const unknown: number[] = [];
    for (let portal = first; portal >= 0 && !atPortal[portal]; portal = frontier.parent[portal]) unknown.push(portal);
    for (const portal of unknown.reverse()) {
      const [parent, points] = [frontier.parent[portal], [graph.point(portal)]];
      if (parent >= 0) graph.addChain(points, [portal, parent], graph.map.terrain as Terrain);
      atPortal[portal] =
        parent >= 0
          ? this.along(points, atPortal[parent] as Turn)
          : this.toSource(roots[~parent].access.wayFrom(portal), roots[~parent].source);
    }
    return atPortal[first];
  }

  /** The turn at the start of a way that ends at a source. */
  private toSource({ points, goal }: Solution, source: Source): Turn {
    const whole = withLeads(entryAt(points[0]), [...points], goal);
    const end = whole[whole.length - 1];
    const { hop, arrival } = source;
    if (!hop || !arrival) return this.along(whole, turnOf(end, 0));
    if (!this.atSource.has(source)) {
      const next = this.search.legsTo(arrival).reduceRight<Turn | undefined>((next, leg) => {
        const points = withLeads(leg.start, leg.points, leg.goal);
        const cost = leg.hop && next ? leg.hop.cost + next.cost : 0;
        return this.along(points, turnOf(points[points.length - 1], cost, next, leg.hop));
      }, undefined) as Turn;
      this.atSource.set(source, turnOf(end, hop.cost + next.cost, next, hop));
    }
    return this.along(whole, this.atSource.get(source) as Turn);
  }

  private treeOf(block: number): Tree | undefined {
    if (!this.trees.has(block)) this.trees.set(block, this.growTree(block));
    return this.trees.get(block);
  }

  private growTree(block: number): Tree | undefined {
    const { search, reach } = this;
    const { graph, frontier } = search;
    const { blockSearch, map } = graph;
    const { cheapest } = map.cells;
    const offers: [node: number, g: number, turn: () => Turn][] = [];
    for (const portal of graph.outlineOf(block, map.terrain as Terrain).portals) {
      if (!frontier.isClosed(portal) || frontier.g[portal] >= reach) continue;
      const node = blockSearch.nodeAt(block, graph.point(portal));
      offers.push([node, frontier.g[portal] * cheapest, () => this.fromPortal(portal) as Turn]);
    }
    for (const { access, source } of search.roots) {
      // A link that saves nothing may lead back to itself.
      if (access.block !== block || source.g >= reach || !search.isUseful(source)) continue;
      for (const [node, lead] of access.search().leads) {
        const way = { points: [blockSearch.pointOf(block, node), ...lead.points], goal: lead.goal };
        offers.push([node, source.g * cheapest + lead.cost, () => this.toSource(way, source)]);
      }
    }
    if (offers.length === 0) return undefined;
    const seeds = new Map<number, () => Turn>();
    blockSearch.open(block, map.terrain as Terrain);
    for (const [node, g, turn] of offers) if (node >= 0 && blockSearch.seed(node, g)) seeds.set(node, turn);
    return { ...blockSearch.spread(), seeds };
  }
}
