// The search over the portals. Its path is rough: it crosses each border at a portal.
//
// Landmarks change the order in which portals are expanded, and a planner earns them by being asked. The path must not
// depend on that order. So costs are compared exactly, every way that ties with the best is followed, and a tie goes to
// the portal that comes first on the map.
import type { Terrain } from '../../geometry/terrain.ts';
import { withRoom } from '../../grid/layer.ts';
import type { Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import type { Job } from '../algorithm.ts';
import type { FloodBound } from '../flood/bound.ts';
import { GoalSet, roughLimit } from '../goal-set.ts';
import type { DirectWay } from '../graph/exits.ts';
import { type Arrival, GraphSearch, type Part, type RoughLeg } from '../graph/search.ts';
import type { LandmarkBound } from '../landmarks.ts';
import { boundAmong } from '../links/bound.ts';
import { accessesTo, type BlockAccess } from './access.ts';
import { PORTAL_SPACING, SIDE } from './blocks.ts';
import type { PortalGraph } from './graph.ts';

/**
 * The way between an endpoint and a portal may waste this share of the trip's length.
 * Polishing wins nearly all of it back.
 */
const ACCESS_TOLERANCE = 0.04;

/**
 * How much the way between an endpoint and a portal may waste.
 * Among links, a trip may be much shorter than its straight line.
 */
function toleranceFor({ x, y }: Point, { goals, links }: Omit<Job, 'start'>): number {
  const bound = links.hops.length > 0 ? boundAmong(links.hops, goals, 1) : goals;
  return ACCESS_TOLERANCE * bound.lowerBound(x, y);
}

/** What landmarks can tell a search. */
export interface PortalGuide {
  readonly bound: LandmarkBound;
  /**
   * Each portal's row in the landmarks' table, if that is not its own number.
   * A portal that an edit has made has no row.
   */
  readonly rows?: Int32Array;
}

/** One object serves search after search, and so is its own scratch memory. `begin` readies it for the next. */
export class PortalSearch extends GraphSearch<BlockAccess> {
  graph!: PortalGraph;
  private terrain!: Terrain;
  private bound: LandmarkBound | undefined;
  private floodBound: FloodBound | undefined;
  private floodJob: Omit<Job, 'start'> | undefined;
  private rows: Int32Array | undefined;
  private estimates = new Float64Array(256);
  // If few cells are of the cheapest kind, a path costs at least its length times `usualCost`, less `saving`.
  /** The second cheapest cost, as a multiple of the cheapest. It is 1 among links. */
  private usualCost = 1;
  /** The most that all the cheapest cells together can save a path. */
  private saving = 0;
  /** The ends of links stay the same places until the next edit, and so are joined only once. */
  private readonly accesses = new WeakMap<GoalSet, BlockAccess[]>();

  begin(graph: PortalGraph, terrain: Terrain, context: SearchContext): this {
    this.reset(context);
    this.graph = graph;
    this.terrain = terrain;
    this.bound = this.floodBound = undefined;
    graph.refresh();
    this.makeRoom();
    return this;
  }

  search(job: Job, guide?: PortalGuide, flood?: FloodBound): Task<RoughLeg[] | undefined> {
    const { goals, links } = job;
    const start = GoalSet.origin(job.start);
    const { graph, terrain } = this;
    const { cheapest, secondCheapest, cheapestCount } = graph.map.cells;
    this.usualCost = links.hops.length > 0 ? 1 : secondCheapest / cheapest;
    this.saving = Math.SQRT2 * cheapestCount * (this.usualCost - 1);
    const tolerance = toleranceFor(job.start, job);
    for (const place of [start, goals]) this.accesses.set(place, accessesTo(graph, terrain, place, tolerance));
    this.bound = guide?.bound;
    this.rows = guide?.rows;
    this.floodBound = flood;
    for (const access of guide ? this.accessesTo(goals) : []) {
      // Landmarks know only the ways to a goal through its block's portals.
      // They miss a way straight from a link in that block.
      if (links.hops.some(({ to }) => graph.blocks.isNear(access.block, to.entry))) this.bound = undefined;
      for (const node of access.nodes) {
        if (this.rowOf(node) < 0) this.bound = undefined;
        this.bound?.addExit(this.rowOf(node), access.costOf(node));
      }
    }
    return this.route(start, goals, job, true);
  }

  override flood(job: Omit<Job, 'start'>): this {
    this.floodJob = job;
    return super.flood(job);
  }

  /** A flood's bound holds memory for the whole map, which an idle search must not keep. */
  end(): void {
    this.floodBound = undefined;
  }

  point(portal: number): Point {
    return this.graph.point(portal);
  }

  expand(portal: number): number {
    const { graph, frontier } = this;
    const first = graph.firstEdge(portal, this.terrain, this.direction);
    const end = graph.endOfEdges(portal, this.direction);
    const { targets, costs } = graph;
    this.makeRoom();
    const g = frontier.g[portal];
    // A trace shows the offers that lose, too.
    const isWatched = this.context.watch !== undefined;
    for (let edge = first; edge < end; edge++)
      if (g + costs[edge] <= frontier.costTo(targets[edge]) || isWatched)
        this.offer(targets[edge], portal, g + costs[edge]);
    return 0;
  }

  protected get key(): object {
    return this.graph;
  }

  protected limitFor(goals: GoalSet): number {
    // A field need not allow for the worst detour to a portal, since its flow serves any start that the portals miss.
    const detour = this.direction === 'forwards' ? PORTAL_SPACING : PORTAL_SPACING / 2;
    return roughLimit(this.graph.map, goals, 1.25, detour);
  }

  protected partsOf(place: GoalSet): Part<BlockAccess>[] {
    return this.accessesTo(place).map((access) => ({ access: () => access }));
  }

  /** The way that stays in one block. */
  protected directWay(from: GoalSet, to: GoalSet, limit: number): DirectWay | undefined {
    const [start] = from.entries;
    if (to.lowerBound(start.x, start.y) > Math.SQRT2 * (SIDE + 2)) return undefined;
    const blocks = this.graph.blocks.holding(start);
    let best: DirectWay | undefined;
    for (const access of this.accessesTo(to)) {
      const way = blocks.includes(access.block) ? access.wayInside(start) : undefined;
      if (way && way.cost < (best?.cost ?? limit)) best = way;
    }
    return best;
  }

  protected setOut(access: BlockAccess, g: number, parent: number): void {
    this.makeRoom();
    for (const portal of access.nodes)
      if (access.costOf(portal) < Infinity) this.offer(portal, parent, g + access.costOf(portal));
  }

  protected estimate(portal: number): number {
    const { heuristic, bound } = this;
    if (!heuristic) return 0;
    const { positions } = this.graph;
    const length = heuristic.lowerBound(positions[2 * portal], positions[2 * portal + 1]);
    const h = Math.max(length, this.usualCost * length - this.saving);
    if (this.floodBound) return Math.max(h, this.floodBound.from(this.point(portal)));
    return bound ? Math.max(h, bound.from(this.rowOf(portal))) : h;
  }

  protected addChain(points: Point[], portals: number[]): void {
    this.graph.addChain(points, portals, this.terrain);
  }

  protected override get seesAllTies(): boolean {
    return true;
  }

  protected override beats(g: number, arrival: Arrival, previous: number, rival: Arrival | undefined): boolean {
    if (g !== previous || !rival) return g < previous;
    return 'node' in arrival && 'node' in rival && this.comesFirst(arrival.node, rival.node);
  }

  /**
   * Should `parent` replace the portal's present parent, when both give it exactly the same cost?
   * A way straight from the start is never replaced.
   */
  private isBetterParent(parent: number, portal: number): boolean {
    const { g, parent: parents } = this.frontier;
    // Beside a vast g, an edge may round to nothing. Two portals must not then become each other's parents.
    return parent >= 0 && parents[portal] >= 0 && g[parent] < g[portal] && this.comesFirst(parent, parents[portal]);
  }

  /**
   * Does `portal` come before `other` in reading order?
   * Their numbers will not do, since portals are numbered as searches meet them.
   */
  private comesFirst(portal: number, other: number): boolean {
    const a = this.point(portal);
    const b = this.point(other);
    return (a.y - b.y || a.x - b.x) < 0;
  }

  private offer(portal: number, parent: number, g: number): void {
    const { frontier } = this;
    const previous = frontier.costTo(portal);
    if (previous === Infinity) this.estimates[portal] = this.estimate(portal);
    if (g < previous) frontier.open(portal, parent, g, this.estimates[portal]);
    else if (g === previous && this.isBetterParent(parent, portal)) frontier.parent[portal] = parent;
    if (this.context.watch)
      this.report('offer', this.point(portal), this.parentPoint(parent), g, this.estimates[portal], previous);
  }

  private rowOf(portal: number): number {
    const { rows } = this;
    if (rows === undefined) return portal;
    return portal < rows.length ? rows[portal] : -1;
  }

  private accessesTo(place: GoalSet): BlockAccess[] {
    // A flood's target is each of its starts in turn. No start comes twice, so its accesses are not kept.
    if (this.floodJob && place === this.target)
      return accessesTo(this.graph, this.terrain, place, toleranceFor(place.entries[0], this.floodJob));
    const accesses = this.accesses.get(place) ?? accessesTo(this.graph, this.terrain, place, 0);
    this.accesses.set(place, accesses);
    return accesses;
  }

  /** Reading a block's table numbers new portals, which need room in every array. */
  private makeRoom(): void {
    if (this.graph.count <= this.estimates.length) return;
    this.estimates = withRoom(this.estimates, this.graph.count);
    this.frontier.reserve(this.estimates.length);
  }
}
