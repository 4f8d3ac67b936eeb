// A* over the corners and the links together. It says which links the shortest path takes.
import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { Entry } from '../../../geometry/free-space.ts';
import { sees } from '../../../geometry/sight.ts';
import { distance, norm } from '../../../grid/point.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import { TIE } from '../../../search/frontier.ts';
import type { LinkChooser, LinkEdge } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { EdgeList } from '../graph/edge-list.ts';
import { GOAL, makeSearchPool, ROOT } from './corner-search.ts';

/** Each link costs this much more, so that one which saves nothing is not taken. */
const TOLL = 8 * TIE;

/** What a point sees: edges to corners, and the near ends of links, as pairs of an index and the distance. */
interface Outlook {
  readonly edges: Int32Array;
  readonly entrances: number[];
}

/** It holds until the next edit. A link is a node, whose g is the cost at its far end. */
export class CornerLinks implements LinkChooser {
  private readonly map: AgentMap;
  private readonly graph: CornerGraph;
  private readonly links: readonly LinkEdge[];
  private readonly useful: number[];
  private readonly nodes: number[];
  private readonly outlooks: (Outlook | undefined)[] = [];
  private readonly seen = new EdgeList();
  private readonly linkAt = new Map<number, number>();
  /** For each corner, the links whose near end it sees, as in an `Outlook`. */
  private readonly entrances = new Map<number, number[]>();
  /** The corners whose notch holds a link's near end, so that a path may have to enter it. */
  private readonly besideEntrances = new Set<number>();
  private scannedEntrances = 0;
  /** The links that cost less than a straight line. The others leave the usual heuristic a lower bound. */
  private readonly shortCuts: LinkEdge[];

  constructor(map: AgentMap, graph: CornerGraph, links: readonly LinkEdge[]) {
    this.map = map;
    this.graph = graph;
    this.links = links;
    // No waypoint lies off the map, so these numbers are free.
    this.nodes = links.map((_, index) => graph.corners.numberOfWaypoint({ x: index, y: -1 }));
    this.shortCuts = links.filter(({ from, to, cost }) => cost < distance(from.endpoint, to.endpoint) - TIE);
    // On even ground, a link saves nothing if its own line can be walked for as little.
    this.useful = [...links.keys()].filter((index) => {
      const { from, to, cost } = links[index];
      return (
        cost < distance(from, to) - TIE ||
        from.leadCost + to.leadCost > 0 ||
        !sees(map.space, from.x, from.y, to.x, to.y)
      );
    });
    for (const index of this.useful) this.linkAt.set(this.nodes[index], index);
  }

  *choose(start: Entry, goals: GoalSet, context: SearchContext): Task<number[] | undefined> {
    const { map, links, nodes, linkAt, entrances } = this;
    while (this.scannedEntrances < this.useful.length) {
      this.scanEntrance(this.useful[this.scannedEntrances++]);
      if (context.mustPauseAfter(1)) yield;
    }
    const heuristic = yield* this.heuristicFor(goals, context);
    const pool = map.shared(makeSearchPool);
    const search = pool.take().begin(this.graph);
    const { frontier, exits } = search;
    const { only } = goals;
    const looksForGoal = only !== undefined && search.headFor(only, this.besideEntrances);
    if (!only || heuristic !== goals) search.goals = heuristic;

    const offerGoal = (parent: number, cost = Infinity): void => {
      if (frontier.g[parent] + cost < frontier.costTo(GOAL) - TIE)
        frontier.open(GOAL, parent, frontier.g[parent] + cost, 0);
    };
    const offerLinks = (parent: number, pairs: number[] = []): void => {
      for (let at = 0; at < pairs.length; at += 2) {
        const { from, to, cost } = links[pairs[at]];
        const g = frontier.g[parent] + pairs[at + 1] + from.leadCost + cost + TOLL + to.leadCost;
        if (g < frontier.costTo(nodes[pairs[at]]) - TIE)
          frontier.open(nodes[pairs[at]], parent, g, heuristic.lowerBound(to.x, to.y, false));
      }
    };
    /** From the start, or from the far end of a link. */
    const setOut = (node: number, point: Entry, { edges, entrances: inSight }: Outlook): void => {
      const g = frontier.g[node];
      offerGoal(node, goals.directExit(map.space, point, frontier.costTo(GOAL) - g, context)?.cost);
      search.offerFrom(point, g, node, edges, edges.length);
      offerLinks(node, inSight);
    };
    const visit = (node: number): boolean => {
      if (node === GOAL) return true;
      const index = search.graph.corners.isWaypoint(node) ? linkAt.get(node) : undefined;
      if (node === ROOT || index !== undefined) {
        const point = index === undefined ? start : links[index].to;
        setOut(
          node,
          point,
          index === undefined ? this.outlookFrom(point) : (this.outlooks[index] ??= this.outlookFrom(point)),
        );
        return false;
      }
      search.expand(node);
      if (exits.has(node)) offerGoal(node, exits.of(node)?.cost);
      if (goals.centres.length > 0)
        offerGoal(
          node,
          goals.directExit(map.space, search.point(node), frontier.costTo(GOAL) - frontier.g[node], context, [])?.cost,
        );
      offerLinks(node, entrances.get(node));
      return false;
    };

    try {
      for (const goal of looksForGoal ? [] : goals.entries) {
        search.addExits(goal);
        if (goals.entries.length > 1 && context.mustPauseAfter(1)) yield;
      }
      frontier.open(ROOT, ROOT, 0, 0);
      if ((yield* bestFirst(frontier, visit, context, goals.limit)) === EXHAUSTED) return undefined;
      return frontier.chain(GOAL).flatMap((node) => linkAt.get(node) ?? []);
    } finally {
      pool.giveBack(search);
    }
  }

  private scanEntrance(index: number): void {
    const { from } = this.links[index];
    const { edges, count } = this.graph.look(from, this.seen);
    for (let edge = 0; edge < count; edge++) {
      const corner = edges[edge] >> 1;
      if (this.graph.deadEnds?.hides(edges[edge], from)) this.besideEntrances.add(corner);
      if (!this.entrances.has(corner)) this.entrances.set(corner, []);
      this.entrances.get(corner)?.push(index, this.graph.corners.distanceTo(corner, from));
    }
  }

  private outlookFrom(point: Entry): Outlook {
    const { edges, count } = this.graph.look(point, this.seen);
    const { left, top, right, bottom } = this.graph.scan;
    const entrances: number[] = [];
    for (const index of this.useful) {
      const { x, y } = this.links[index].from;
      const wasScanned = x >= left - TIE && x <= right + TIE && y >= top - TIE && y <= bottom + TIE;
      if (wasScanned && sees(this.map.space, point.x, point.y, x, y))
        entrances.push(index, norm(x - point.x, y - point.y));
    }
    return { edges: edges.slice(0, count), entrances };
  }

  /** The straight line to a goal, or to a short cut from which straight lines and short cuts lead there for less. */
  private *heuristicFor(goals: GoalSet, context: SearchContext): Task<Pick<GoalSet, 'lowerBound'>> {
    const open = this.shortCuts.map(({ from, to, cost }) => {
      const own = from.leadCost + cost + to.leadCost;
      return { x: from.x, y: from.y, toX: to.x, toY: to.y, own, rest: own + goals.lowerBound(to.x, to.y, false) };
    });
    // Dijkstra's search from the goals. A short cut is kept only if it lowers the bound at its own near end.
    const kept: number[] = [];
    const lowerBound = (x: number, y: number): number => {
      let least = goals.lowerBound(x, y, false);
      for (let at = 0; at < kept.length && kept[at + 2] < least; at += 3) {
        const dx = x - kept[at];
        const dy = y - kept[at + 1];
        const room = least - kept[at + 2];
        if (dx * dx + dy * dy < room * room) least = norm(dx, dy) + kept[at + 2];
      }
      return least;
    };
    while (open.length > 0) {
      if (open.length % 32 === 0 && context.mustPauseAfter(open.length / 32)) yield;
      let best = 0;
      for (let at = 1; at < open.length; at++) if (open[at].rest < open[best].rest) best = at;
      const { x, y, rest } = open[best];
      open[best] = open[open.length - 1];
      open.pop();
      if (rest >= lowerBound(x, y)) continue;
      kept.push(x, y, rest);
      for (const other of open)
        other.rest = Math.min(other.rest, other.own + norm(x - other.toX, y - other.toY) + rest);
    }
    return kept.length > 0 ? { lowerBound } : goals;
  }
}
