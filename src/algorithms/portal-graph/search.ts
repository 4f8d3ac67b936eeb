// A* over the portals. Its path is rough: it crosses each border at a portal.
import type { Entry } from '../../geometry/free-space.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { withRoom } from '../../grid/layer.ts';
import type { Point } from '../../grid/point.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier, TIE } from '../../search/frontier.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import type { Solution } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import type { LandmarkBound } from '../landmarks.ts';
import { type Access, accessTo, endsByBlock, SearchedAccess } from './access.ts';
import { SIDE } from './blocks.ts';
import type { PortalGraph } from './graph.ts';

/** The two nodes that are not portals. */
const ROOT = 0;
const GOAL = 1;
/** The way between an endpoint and a portal may waste this share of the trip's length. Polishing wins nearly all of it back. */
const ACCESS_TOLERANCE = 0.04;

/** What an index can tell a search: a bound, and what rounding may have added to it. */
export interface PortalGuide {
  bound: LandmarkBound;
  rounding: number;
}

/** The state of one search. It is kept for the next, as scratch memory. */
class PortalSearch {
  readonly frontier = new Frontier(256);
  graph!: PortalGraph;
  terrain!: Terrain;
  goals!: GoalSet;
  guide: PortalGuide | undefined;
  watch: SearchContext['watch'];
  /** Where ROOT and GOAL lie, for a trace. */
  readonly ends: Point[] = [];
  private estimates = new Float64Array(256);
  /** If few cells are of the cheapest kind, a path costs its length times `usualCost`, less at most `saving`. */
  private usualCost = 1;
  private saving = 0;

  begin(graph: PortalGraph, terrain: Terrain): this {
    const { cheapest, secondCheapest, cheapestCount } = graph.map.cells;
    this.graph = graph;
    this.terrain = terrain;
    this.usualCost = secondCheapest / cheapest;
    this.saving = Math.SQRT2 * cheapestCount * (this.usualCost - 1);
    this.frontier.reset('larger-g');
    graph.refresh();
    this.makeRoom();
    return this;
  }

  point(node: number): Point {
    return node <= GOAL ? this.ends[node] : this.graph.point(node);
  }

  expand(portal: number): void {
    const { graph, frontier } = this;
    const first = graph.firstEdge(portal, this.terrain);
    const end = graph.endOfEdges(portal);
    const { targets, costs } = graph;
    this.makeRoom();
    const g = frontier.g[portal];
    for (let edge = first; edge < end; edge++) {
      const offer = g + costs[edge];
      if (offer < frontier.costTo(targets[edge]) - TIE || this.watch) this.offer(targets[edge], portal, offer);
    }
  }

  offer(node: number, parent: number, g: number): boolean {
    const { frontier } = this;
    const previous = frontier.costTo(node);
    const accepted = g < previous - TIE;
    if (previous === Infinity) this.estimates[node] = node === GOAL ? 0 : this.estimate(node);
    if (accepted) frontier.open(node, parent, g, this.estimates[node]);
    this.watch?.({
      type: 'offer',
      at: this.point(node),
      parent: this.point(parent),
      g,
      h: this.estimates[node],
      previous,
      accepted,
    });
    return accepted;
  }

  /** Tables number new portals, which need room in every array. */
  makeRoom(): void {
    if (this.graph.count <= this.estimates.length) return;
    this.estimates = withRoom(this.estimates, this.graph.count);
    this.frontier.reserve(this.estimates.length);
  }

  estimate(node: number): number {
    const { goals, guide } = this;
    const { positions } = this.graph;
    const length = goals.lowerBound(positions[2 * node], positions[2 * node + 1], false);
    const h = Math.max(length, this.usualCost * length - this.saving);
    return guide ? Math.max(h, guide.bound.from(node) - guide.rounding) : h;
  }
}

const makePool = (): ScratchPool<PortalSearch> => new ScratchPool(() => new PortalSearch());

export function* searchPortals(
  graph: PortalGraph,
  terrain: Terrain,
  [start, goals, context]: [Entry, GoalSet, SearchContext],
  guide?: PortalGuide,
): Task<Solution | undefined> {
  const pool = graph.map.shared(makePool);
  const search = pool.take().begin(graph, terrain);
  const { frontier } = search;
  const { blocks } = graph;
  const startBlocks = blocks.holding(start);
  const goalEnds = endsByBlock(graph, goals);
  const tolerance = ACCESS_TOLERANCE * goals.lowerBound(start.x, start.y, false);
  /** A goal's block is searched when a portal of it is first expanded, since most of many goals never are. */
  const exits = new Map<number, Access>();
  const exitsOf = (block: number): Access | undefined => {
    const ends = goalEnds.get(block);
    if (ends && !exits.has(block)) exits.set(block, accessTo(graph, terrain, block, ends, goals, tolerance));
    return exits.get(block);
  };
  const insides = startBlocks.map((block) => {
    const ends = goalEnds.get(block);
    const access = ends && new SearchedAccess(graph, terrain, block, ends, goals, start);
    if (access) exits.set(block, access);
    return access?.inside;
  });
  /** The way from the start to each portal that has ROOT for its parent, and the best way on to a goal so far. */
  const entrances = new Map<number, Access>();
  let lastLeg: (() => Solution) | undefined;
  const offerExit = (node: number, cost: number | undefined, way: () => Solution): void => {
    if (cost === undefined) return;
    if (context.watch) search.ends[GOAL] = way().points.at(-1) ?? start;
    if (search.offer(GOAL, node, frontier.g[node] + cost)) lastLeg = way;
  };
  // Only a portal this close to the goals can lie on the border of a goal's block.
  const near = Math.SQRT2 * (SIDE + 2);

  const visit = (node: number): boolean => {
    if (context.watch) {
      if (node === GOAL) search.ends[GOAL] = lastLeg?.().points.at(-1) ?? start;
      const at = search.point(node);
      const h = node === ROOT ? goals.lowerBound(at.x, at.y, false) : node === GOAL ? 0 : search.estimate(node);
      context.watch({ type: 'expand', at, parent: search.point(frontier.parent[node]), g: frontier.g[node], h });
    }
    if (node === GOAL) return true;
    if (node === ROOT) {
      for (const block of startBlocks) {
        const ends = { entries: [{ ...start, leadCost: 0 }], centres: [] };
        const access = accessTo(graph, terrain, block, ends, undefined, tolerance);
        search.makeRoom();
        for (const [portal, cost] of access.costs) if (search.offer(portal, ROOT, cost)) entrances.set(portal, access);
      }
      for (const inside of insides) if (inside) offerExit(ROOT, inside.cost, () => inside);
      return false;
    }
    search.expand(node);
    if (goals.lowerBound(graph.positions[2 * node], graph.positions[2 * node + 1], false) > near) return false;
    for (const block of blocks.holding(graph.point(node))) {
      const access = exitsOf(block);
      if (access) offerExit(node, access.costs.get(node), () => access.wayFrom(node));
    }
    return false;
  };

  try {
    search.goals = goals;
    search.guide = guide;
    search.watch = context.watch;
    search.ends[ROOT] = start;
    for (const block of guide ? goalEnds.keys() : [])
      for (const [portal, cost] of exitsOf(block)?.costs ?? []) guide?.bound.addExit(portal, cost);
    frontier.open(ROOT, ROOT, 0, 0);
    if ((yield* bestFirst(frontier, visit, context, goals.limit)) === EXHAUSTED || !lastLeg) return undefined;
    const portals = frontier.chain(frontier.parent[GOAL]).slice(1);
    const points = entrances.get(portals[0])?.wayFrom(portals[0]).points.reverse() ?? [];
    graph.addChain(points, portals, terrain);
    const { points: rest, goal } = lastLeg();
    return { points: points.concat(rest), goal };
  } finally {
    pool.giveBack(search);
  }
}
