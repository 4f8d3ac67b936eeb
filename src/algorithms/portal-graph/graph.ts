import type { AgentMap } from '../../geometry/agent-map.ts';
import { keyOf } from '../../geometry/disc/passage-graph.ts';
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import { type Layer, withRoom } from '../../grid/layer.ts';
import type { Box, Point } from '../../grid/point.ts';
import { BlockSearch } from './block-search.ts';
import { BlockSteps } from './block-steps.ts';
import { type BlockTable, COST, FROM, joinPortals, TO, TURN_COUNT, TURNS } from './block-table.ts';
import { Blocks } from './blocks.ts';

/** No portal has a lower number. Saved indexes depend on it. */
export const FIRST_PORTAL = 2;
/** A block's table reads the lattice's steps and the ground up to this many cells from an edit. */
const EDIT_REACH = 2;
/**
 * Each edge costs up to this much more, by a hash of its ends.
 * That makes the cheapest way unique, so that no heuristic can change which way is found.
 */
const TIE_BREAK = 2e-3;
const UNKNOWN = -1;
/** Stands for the block of an edge that is a disc's passage. */
const PASSAGE = -1;

/** What is needed to join an endpoint to a block. */
export interface BlockOutline {
  readonly portals: number[];
  /** A straight line that costs at most this for each cell of its length is surely about the cheapest way. */
  readonly fair: number;
  readonly hasLanes: boolean;
}

/**
 * The portals, and the edges between those of one block. A block's table is made when a search first enters it,
 * and dropped when an edit touches it. A portal is numbered when it is first met, and keeps its number.
 */
export class PortalGraph implements Layer {
  readonly readsCosts = true;
  readonly map: AgentMap;
  readonly blocks: Blocks;
  readonly blockSteps: BlockSteps;
  readonly blockSearch: BlockSearch;
  readonly tables: (BlockTable | undefined)[];
  count = FIRST_PORTAL;
  /** x and y of each portal. */
  positions = new Float64Array(512);
  /**
   * The portal that each edge leads to. A portal's edges from all its blocks lie together.
   * They are copied here from the tables, because a search reads flat arrays twice as fast.
   */
  targets = new Int32Array(1024);
  /** The cost of each of those edges. */
  costs = new Float64Array(1024);
  /** For each of those edges, its block and its place in that block's table. */
  private sources = new Int32Array(2048);
  private readonly outlines = new Map<number, BlockOutline>();
  /**
   * Four indices into `targets` for each portal: the start and end of the edges out of it, then of the edges into it.
   */
  private spans = new Int32Array(1024).fill(UNKNOWN);
  /** How many edges have been copied. */
  private used = 0;
  /** How many of those copies edits have outdated. */
  private stale = 0;
  /** The cost of the cheapest ground. The tables hold the grid's own costs, and the copies are divided by this. */
  private unit = 1;
  /** The portals' numbers: by vertex or, for a disc's waypoints outside the free space, by position. */
  private readonly numbers = new Map<number | string, number>();
  /** The portals whose copied edges include passages. Any edit drops the copied edges of all these portals. */
  private readonly waypoints: number[] = [];

  constructor(map: AgentMap) {
    this.map = map;
    this.blocks = new Blocks(map.useLattice(), map.passages?.graph);
    this.blockSteps = new BlockSteps(this.blocks);
    this.blockSearch = new BlockSearch(this.blockSteps);
    this.tables = new Array<BlockTable | undefined>(this.blocks.across * this.blocks.down).fill(undefined);
  }

  invalidate({ left, top, right, bottom }: Box): void {
    const reach = EDIT_REACH + this.map.costReach;
    for (const portal of this.waypoints.splice(0)) this.forgetEdges(portal);
    for (const block of this.blocks.overlapping(left - reach, top - reach, right + reach, bottom + reach)) {
      this.outlines.delete(block);
      if (!this.tables[block]) continue;
      this.tables[block] = undefined;
      for (const vertex of this.blocks.borderOf(block)) this.forgetEdges(this.numbers.get(vertex));
    }
  }

  passagesChanged(box: Box): void {
    this.invalidate(box);
  }

  /**
   * Call it before a search.
   * Once half of the copied edges are stale, or the cheapest cost has changed, all are dropped.
   */
  refresh(): void {
    const { cheapest } = this.map.cells;
    if (cheapest === this.unit && 2 * this.stale <= this.used) return;
    this.spans.fill(UNKNOWN);
    this.used = 0;
    this.stale = 0;
    this.unit = cheapest;
  }

  /** The number of the portal at a vertex of the lattice. */
  numberOf(vertex: number): number {
    const { lattice } = this.blocks;
    return this.numbers.get(vertex) ?? this.addPortal(vertex, { x: lattice.x(vertex), y: lattice.y(vertex) });
  }

  numberOfWaypoint(point: Point): number {
    const vertex = this.blocks.lattice.vertexOn(point);
    return vertex >= 0
      ? this.numberOf(vertex)
      : (this.numbers.get(keyOf(point)) ?? this.addPortal(keyOf(point), point));
  }

  point(portal: number): Point {
    return { x: this.positions[2 * portal], y: this.positions[2 * portal + 1] };
  }

  /**
   * Where a portal's edges start in `targets` and `costs`. Backwards, they are the edges that lead into it.
   * The call may replace those two arrays, so read them after it.
   */
  firstEdge(portal: number, terrain: Terrain, direction: Direction): number {
    const span = this.spanOf(portal, direction);
    if (this.spans[span] === UNKNOWN) this.copyEdges(portal, terrain, span);
    return this.spans[span];
  }

  /** Where a portal's edges end. Call `firstEdge` first. */
  endOfEdges(portal: number, direction: Direction): number {
    return this.spans[this.spanOf(portal, direction) + 1];
  }

  tableOf(block: number, terrain: Terrain): BlockTable {
    return (this.tables[block] ??= joinPortals(this.blocks, this.blockSearch, terrain, block));
  }

  outlineOf(block: number, terrain: Terrain): BlockOutline {
    let outline = this.outlines.get(block);
    if (!outline) {
      const portals = this.blocks.portalsOf(block, terrain).map((vertex) => this.numberOf(vertex));
      const fair = this.blockSteps.loadGround(block, terrain);
      outline = { portals, fair, hasLanes: this.blockSteps.lanes !== 'none' };
      this.outlines.set(block, outline);
    }
    return outline;
  }

  /** Adds the points of a chain of portals to a path that ends at the first of them. */
  addChain(points: Point[], portals: number[], terrain: Terrain): void {
    for (let index = 1; index < portals.length; index++)
      this.addEdge(points, portals[index - 1], portals[index], terrain);
  }

  /** Adds the turns of the cheapest edge between two portals, and then the second portal. */
  private addEdge(points: Point[], from: number, to: number, terrain: Terrain): void {
    let best = -1;
    for (let edge = this.firstEdge(from, terrain, 'forwards'); edge < this.endOfEdges(from, 'forwards'); edge++)
      if (this.targets[edge] === to && (best < 0 || this.costs[edge] < this.costs[best])) best = edge;
    // An edit during the search may have taken the edge away. The path is then reviewed, and found wanting.
    if (best >= 0 && this.sources[2 * best] !== PASSAGE) {
      const block = this.sources[2 * best];
      const at = this.sources[2 * best + 1];
      const table = this.tableOf(block, terrain);
      const count = table[at + TURN_COUNT];
      const isForwards = count === 0 || this.numbers.get(table[at + FROM]) === from;
      for (let turn = 0; turn < count; turn++)
        points.push(this.blockSteps.pointOf(block, table[at + TURNS + (isForwards ? turn : count - 1 - turn)]));
    }
    points.push(this.point(to));
  }

  /**
   * The index of a portal's edges in `spans`.
   * With no lane, the edges into a portal are those out of it, and share their span.
   */
  private spanOf(portal: number, direction: Direction): number {
    return 4 * portal + (direction === 'backwards' && this.map.cells.lanes ? 2 : 0);
  }

  private forgetEdges(portal: number | undefined): void {
    const { spans } = this;
    for (const span of portal === undefined ? [] : [4 * portal, 4 * portal + 2]) {
      if (spans[span] !== UNKNOWN) this.stale += spans[span + 1] - spans[span];
      spans[span] = UNKNOWN;
    }
  }

  private addPortal(key: number | string, { x, y }: Point): number {
    const portal = this.count++;
    this.numbers.set(key, portal);
    this.positions = withRoom(this.positions, 2 * this.count);
    this.spans = withRoom(this.spans, 4 * this.count);
    this.positions[2 * portal] = x;
    this.positions[2 * portal + 1] = y;
    this.spans[4 * portal] = this.spans[4 * portal + 2] = UNKNOWN;
    return portal;
  }

  private copyEdges(portal: number, terrain: Terrain, span: number): void {
    const direction = span === 4 * portal ? 'forwards' : 'backwards';
    const [own, other] = direction === 'forwards' ? [FROM, TO] : [TO, FROM];
    const point = this.point(portal);
    const vertex = this.blocks.lattice.vertexOn(point);
    const start = this.used;
    for (const block of vertex < 0 ? [] : this.blocks.holding(point)) {
      const table = this.tableOf(block, terrain);
      for (let at = 0; at < table.length; at += TURNS + (table[at + TURN_COUNT] | 0)) {
        const cost = table[at + COST];
        if (table[at + own] === vertex || (table[at + other] === vertex && cost > 0))
          this.copyEdge(portal, this.numberOf(table[at + FROM] + table[at + TO] - vertex), Math.abs(cost), block, at);
      }
    }
    const neighbors = this.map.passages?.graph.neighborsOf(point) ?? [];
    for (const next of neighbors)
      this.copyEdge(portal, this.numberOfWaypoint(next), terrain.alongIn(direction, point, next), PASSAGE, 0);
    if (neighbors.length > 0 || vertex < 0) this.waypoints.push(portal);
    this.spans[span] = start;
    this.spans[span + 1] = this.used;
  }

  /** A number from 1 to 2 that depends on a portal's position alone. */
  private scatter(portal: number): number {
    const mixed = this.positions[2 * portal] * 0.7548776662466927 + this.positions[2 * portal + 1] * 0.5698402909980532;
    return 1 + mixed - Math.floor(mixed);
  }

  private copyEdge(portal: number, target: number, cost: number, block: number, at: number): void {
    if (this.used === this.targets.length) {
      this.targets = withRoom(this.targets, this.used + 1);
      this.costs = withRoom(this.costs, this.targets.length);
      this.sources = withRoom(this.sources, 2 * this.targets.length);
    }
    const mixed = this.scatter(portal) * this.scatter(target) * 1e4;
    this.sources[2 * this.used] = block;
    this.sources[2 * this.used + 1] = at;
    this.targets[this.used] = target;
    this.costs[this.used++] = cost / this.unit + TIE_BREAK * (mixed - Math.floor(mixed));
  }
}

const makeGraph = (map: AgentMap): PortalGraph => map.addLayer(new PortalGraph(map));

/** The graph that follows a map's edits. */
export const portalGraphOf = (map: AgentMap): PortalGraph => map.shared(makeGraph);
