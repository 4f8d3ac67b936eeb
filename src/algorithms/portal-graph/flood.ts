import type { Entry } from '../../geometry/free-space.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { bestFirst, type SearchContext } from '../../search/best-first.ts';
import { afreshEachSlice, type Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import type { Flood, Solution } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import { type Access, accessTo, type BlockEnds, endsByBlock, SearchedAccess } from './access.ts';
import type { PortalGraph } from './graph.ts';
import { PortalTree } from './portal-tree.ts';
import { refine } from './refinement/refine.ts';

/** A rough path is dearer than its polished form: by this factor at most, and by a detour of a few cells to a portal. */
const ROUGHNESS = 1.25;
const DETOUR = 8;
const NO_PORTAL = 0;
/** A search through a block takes about as long as this many expansions. */
const ACCESS_EFFORT = 8;

/** Dijkstra's search over the portals, outward from the goals. Each start's path is then polished for it. */
export class PortalFlood implements Flood {
  private readonly graph: PortalGraph;
  private readonly terrain: Terrain;
  private readonly tree: PortalTree;
  private readonly goals: GoalSet;
  private readonly limit: number;
  private readonly context: SearchContext;
  private readonly goalEnds: Map<number, BlockEnds>;
  /** The way to a goal from each portal that is a seed. */
  private readonly exits = new Map<number, Access>();
  /** Shared by all callers, so that set-up which one budget left half done is taken up by the next. */
  private readonly rooting: Task<void>;

  constructor(graph: PortalGraph, terrain: Terrain, goals: GoalSet, limit: number, context: SearchContext) {
    const { cheapest, dearest } = graph.map.cells;
    this.graph = graph;
    this.terrain = terrain;
    this.tree = new PortalTree(graph, terrain);
    this.goals = goals;
    this.limit = ROUGHNESS * limit + (DETOUR * dearest) / cheapest;
    this.context = context;
    this.goalEnds = endsByBlock(graph, goals);
    this.rooting = this.offerFirstPortals();
  }

  *complete(): Task<void> {
    yield* this.growTo(() => this.limit);
  }

  *solveFrom(start: Entry): Task<Solution | undefined> {
    const { graph, terrain, tree, goals } = this;
    let inside: (Solution & { cost: number }) | undefined;
    const legs = new Map<number, { cost: number; access: Access }>();
    for (const block of graph.blocks.holding(start)) {
      const access = accessTo(
        graph,
        terrain,
        block,
        { entries: [{ ...start, leadCost: 0 }], centres: [] },
        undefined,
        0,
      );
      for (const [portal, cost] of access.costs)
        if (cost < (legs.get(portal)?.cost ?? Infinity)) legs.set(portal, { cost, access });
      const ends = this.goalEnds.get(block);
      const way = ends && new SearchedAccess(graph, terrain, block, ends, goals, start).inside;
      if (way && way.cost < (inside?.cost ?? Infinity)) inside = way;
    }

    // No portal that is still open can beat the best path through those that are closed.
    const through = (portal: number): number =>
      tree.costTo(portal) <= this.limit ? tree.costTo(portal) + (legs.get(portal)?.cost ?? Infinity) : Infinity;
    let least = inside?.cost ?? Infinity;
    yield* afreshEachSlice(() => {
      for (const portal of legs.keys()) least = Math.min(least, through(portal));
      return this.growTo((closed) => Math.min(this.limit, (least = Math.min(least, through(closed)))));
    });

    let rough: Solution | undefined = inside && inside.cost <= least + TIE ? inside : undefined;
    const first = [...legs.keys()].find((portal) => through(portal) <= least + TIE);
    if (!rough && first !== undefined && least < Infinity) {
      const portals = tree.chainFrom(first);
      const points = legs.get(first)?.access.wayFrom(first).points.reverse() ?? [];
      graph.addChain(points, portals, terrain);
      const last = portals[portals.length - 1];
      const exit = this.exits.get(last)?.wayFrom(last);
      rough = exit && { points: points.concat(exit.points), goal: exit.goal };
    }
    return yield* refine(graph.map, terrain, rough, [start, goals, this.context]);
  }

  private *offerFirstPortals(): Task<void> {
    for (const [block, ends] of this.goalEnds) {
      const access = accessTo(this.graph, this.terrain, block, ends, this.goals, 0);
      for (const [portal, cost] of access.costs) if (this.tree.seed(portal, cost)) this.exits.set(portal, access);
      if (this.context.mustPauseAfter(ACCESS_EFFORT)) yield;
    }
  }

  /** Grows until every open portal costs more than `bound`, which is asked again as each portal closes. */
  private *growTo(bound: (closed: number) => number): Task<void> {
    const { tree } = this;
    while (!this.rooting.next().done) yield;
    const done = (closed: number): boolean => tree.frontier.leastF > bound(closed) + 2 * TIE;
    if (!done(NO_PORTAL)) yield* bestFirst(tree.frontier, (node) => done(tree.expand(node)), this.context);
  }
}
