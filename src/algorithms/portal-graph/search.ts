// The search over the portals. Its path is rough: it crosses each border at a portal.
import type { Terrain } from '../../geometry/terrain.ts';
import { withRoom } from '../../grid/layer.ts';
import type { Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import type { Job } from '../algorithm.ts';
import { GoalSet, roughLimit } from '../goal-set.ts';
import type { DirectWay } from '../graph/exits.ts';
import { GraphSearch, type Part, type RoughLeg } from '../graph/search.ts';
import type { LandmarkBound } from '../landmarks.ts';
import { accessesTo, type BlockAccess } from './access.ts';
import { PORTAL_SPACING, SIDE } from './blocks.ts';
import type { PortalGraph } from './graph.ts';

/** The way between an endpoint and a portal may waste this share of the trip's length. Polishing wins nearly all of it back. */
const ACCESS_TOLERANCE = 0.04;

/** What an index can tell a search. `rowOf` is a portal's row in the landmarks' table, or -1 if an edit has made the portal. */
export interface PortalGuide {
  bound: LandmarkBound;
  rowOf(portal: number): number;
}

/** It is also its own scratch memory. */
export class PortalSearch extends GraphSearch<BlockAccess> {
  private graph!: PortalGraph;
  private terrain!: Terrain;
  private guide: PortalGuide | undefined;
  private estimates = new Float64Array(256);
  /** If few cells are of the cheapest kind, a path costs its length times `usualCost`, less at most `saving`. */
  private usualCost = 1;
  private saving = 0;
  private readonly accesses = new WeakMap<GoalSet, BlockAccess[]>();

  begin(graph: PortalGraph, terrain: Terrain, context: SearchContext): this {
    this.reset(context);
    this.graph = graph;
    this.terrain = terrain;
    this.guide = undefined;
    graph.refresh();
    this.makeRoom();
    return this;
  }

  search(job: Job, guide?: PortalGuide): Task<RoughLeg[] | undefined> {
    const { goals, links } = job;
    const start = new GoalSet([job.start]);
    const { graph, terrain } = this;
    const { cheapest, secondCheapest, cheapestCount } = graph.map.cells;
    this.usualCost = links.hops.length > 0 ? 1 : secondCheapest / cheapest;
    this.saving = Math.SQRT2 * cheapestCount * (this.usualCost - 1);
    const { x, y } = job.start;
    // Among links, a trip may be much shorter than its straight line.
    const tolerance = links.hops.length > 0 ? 0 : ACCESS_TOLERANCE * goals.lowerBound(x, y, false);
    for (const place of [start, goals]) this.accesses.set(place, accessesTo(graph, terrain, place, tolerance));
    const exits = guide
      ? this.accessesTo(goals).flatMap((access) => access.nodes.map((node) => ({ access, node })))
      : [];
    this.guide = exits.every(({ node }) => guide && guide.rowOf(node) >= 0) ? guide : undefined;
    for (const { access, node } of exits) this.guide?.bound.addExit(this.guide.rowOf(node), access.costOf(node));
    return this.route(start, goals, job, true);
  }

  point(portal: number): Point {
    return this.graph.point(portal);
  }

  expand(portal: number): number {
    const { graph, frontier } = this;
    const first = graph.firstEdge(portal, this.terrain);
    const end = graph.endOfEdges(portal);
    const { targets, costs } = graph;
    const isWatched = this.context.watch !== undefined;
    this.makeRoom();
    const g = frontier.g[portal];
    for (let edge = first; edge < end; edge++) {
      const offer = g + costs[edge];
      if (offer < frontier.costTo(targets[edge]) - TIE || isWatched) this.offer(targets[edge], portal, offer);
    }
    return 0;
  }

  protected get key(): object {
    return this.graph;
  }

  protected limitFor(goals: GoalSet): number {
    return roughLimit(this.graph.map, goals, 1.25, PORTAL_SPACING);
  }

  protected partsOf(place: GoalSet): Part<BlockAccess>[] {
    return this.accessesTo(place).map((access) => ({ access: () => access }));
  }

  /** The way that stays in one block. */
  protected directWay(from: GoalSet, to: GoalSet, limit: number): DirectWay | undefined {
    const [start] = from.entries;
    if (to.lowerBound(start.x, start.y, false) > Math.SQRT2 * (SIDE + 2)) return undefined;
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
    const { heuristic, guide } = this;
    if (!heuristic) return 0;
    const { positions } = this.graph;
    const length = heuristic.lowerBound(positions[2 * portal], positions[2 * portal + 1], false);
    const h = Math.max(length, this.usualCost * length - this.saving);
    return guide ? Math.max(h, guide.bound.from(guide.rowOf(portal))) : h;
  }

  protected addChain(points: Point[], portals: number[]): void {
    this.graph.addChain(points, portals, this.terrain);
  }

  private offer(portal: number, parent: number, g: number): void {
    const { frontier } = this;
    const previous = frontier.costTo(portal);
    if (previous === Infinity) this.estimates[portal] = this.estimate(portal);
    if (g < previous - TIE) frontier.open(portal, parent, g, this.estimates[portal]);
    if (this.context.watch)
      this.report('offer', this.point(portal), this.parentPoint(parent), g, this.estimates[portal], previous);
  }

  private accessesTo(place: GoalSet): BlockAccess[] {
    const accesses = this.accesses.get(place) ?? accessesTo(this.graph, this.terrain, place, 0);
    this.accesses.set(place, accesses);
    return accesses;
  }

  /** Tables number new portals, which need room in every array. */
  private makeRoom(): void {
    if (this.graph.count <= this.estimates.length) return;
    this.estimates = withRoom(this.estimates, this.graph.count);
    this.frontier.reserve(this.estimates.length);
  }
}
