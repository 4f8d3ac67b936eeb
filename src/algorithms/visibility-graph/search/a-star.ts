import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { Entry } from '../../../geometry/free-space.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import { TIE } from '../../../search/frontier.ts';
import type { Solution } from '../../algorithm.ts';
import type { Exit, GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { type CornerGuide, GOAL, makeSearchPool, ROOT } from './corner-search.ts';

/** A* over the corners, from a start to the nearest goal. */
export function* searchCorners(
  map: AgentMap,
  graph: CornerGraph,
  [start, goals, context]: [Entry, GoalSet, SearchContext],
  guide?: CornerGuide,
): Task<Solution | undefined> {
  const pool = map.shared(makeSearchPool);
  const search = pool.take().begin(graph);
  const { frontier } = search;
  const { watch } = context;
  search.goals = goals;
  search.guide = guide;
  search.root = start;
  search.watch = watch;
  let best = goals.directExit(map.space, start, Infinity, context);
  const isDirectBest = best !== undefined && best.cost <= goals.lowerBound(start.x, start.y, false) + TIE;
  /** The last leg from each corner that sees a goal. */
  const exits = new Map<number, Exit>();

  const offerExit = (node: number, exit: Exit | undefined): void => {
    if (!exit) return;
    const g = frontier.g[node] + exit.cost;
    const previous = frontier.costTo(GOAL);
    const accepted = g < previous - TIE;
    watch?.({ type: 'offer', at: exit.goal, parent: search.point(node), g, h: 0, previous, accepted });
    if (!accepted) return;
    frontier.open(GOAL, node, g, 0);
    best = exit;
  };
  const visit = (node: number): boolean => {
    if (watch) {
      const at = node === GOAL && best ? best.goal : search.point(node);
      const h = goals.lowerBound(at.x, at.y, false);
      watch({ type: 'expand', at, parent: search.point(frontier.parent[node]), g: frontier.g[node], h });
    }
    if (node === GOAL) return true;
    if (node === ROOT) {
      offerExit(ROOT, best);
      if (!isDirectBest) search.offerFrom(start, 0);
      return false;
    }
    search.expand(node);
    if (search.isExit(node)) offerExit(node, exits.get(node));
    if (goals.centres.length > 0)
      offerExit(
        node,
        goals.directExit(map.space, search.point(node), frontier.costTo(GOAL) - frontier.g[node], context, []),
      );
    return false;
  };

  try {
    for (const goal of isDirectBest ? [] : goals.entries) {
      search.addExits(goal, exits);
      if (context.meter.late && goals.entries.length > 1) yield;
    }
    frontier.open(ROOT, ROOT, 0, 0);
    if ((yield* bestFirst(frontier, visit, context, goals.limit)) === EXHAUSTED || !best) return undefined;
    const points = frontier.chain(frontier.parent[GOAL]).map((node) => search.point(node));
    points.push(best.goal);
    return { points, goal: best.goal };
  } finally {
    pool.giveBack(search);
  }
}
