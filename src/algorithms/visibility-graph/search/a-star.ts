import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { Entry } from '../../../geometry/free-space.ts';
import { distance, type Point } from '../../../grid/point.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import { TIE } from '../../../search/frontier.ts';
import type { Solution } from '../../algorithm.ts';
import type { Exit, GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { type CornerGuide, GOAL, makeSearchPool, ROOT } from './corner-search.ts';

/** A query asks only this many of an index's landmarks. With half or twice as many, it was slower. */
const ACTIVE_LANDMARKS = 8;

/** A* over the corners, from a start to the nearest goal. */
export function* searchCorners(
  map: AgentMap,
  graph: CornerGraph,
  [start, goals, context]: [Entry, GoalSet, SearchContext],
  guide?: CornerGuide,
): Task<Solution | undefined> {
  const pool = map.shared(makeSearchPool);
  const search = pool.take().begin(graph);
  const { frontier, exits } = search;
  const { watch } = context;
  const { space } = graph.scan.runs;
  search.guide = guide;
  const { only } = goals;
  const looksForGoal = only !== undefined && search.headFor(only);
  if (!only) search.goals = goals;
  search.root = start;
  search.watch = watch;
  let best = goals.directExit(space, start, Infinity, context);
  const isDirectBest = best !== undefined && best.cost <= goals.lowerBound(start.x, start.y, false) + TIE;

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
      if (isDirectBest) return false;
      const { edges, count } = search.look(start);
      if (guide && count > 0) guide.bound.focus(graph.corners.nearestOf(edges, count, start), ACTIVE_LANDMARKS);
      search.offerFrom(start, 0, ROOT, edges, count);
      return false;
    }
    search.expand(node);
    if (exits.has(node)) offerExit(node, exits.of(node));
    if (goals.centres.length > 0)
      offerExit(
        node,
        goals.directExit(space, search.point(node), frontier.costTo(GOAL) - frontier.g[node], context, []),
      );
    else search.runOn(context, goals.limit);
    return false;
  };

  try {
    // Of many goals, most are too far to matter. Each is scanned from only when f has risen to its distance.
    const waiting = isDirectBest || looksForGoal ? [] : byDistanceFrom(start, goals.entries);
    frontier.open(ROOT, ROOT, 0, 0);
    let end = EXHAUSTED;
    for (let next = 0; end === EXHAUSTED && next <= waiting.length; next++) {
      const goal = waiting.at(next);
      if (!goal || (next > 0 && !guide)) {
        const limit = goal ? Math.min(goals.limit, distance(start, goal) - 2 * TIE) : goals.limit;
        end = yield* bestFirst(frontier, visit, context, limit);
      }
      if (!goal || end !== EXHAUSTED || distance(start, goal) > goals.limit) continue;
      search.addExits(goal, (corner) => {
        offerExit(corner, exits.of(corner));
      });
      if (next > 0 && context.mustPauseAfter(1)) yield;
    }
    if (end === EXHAUSTED || !best) return undefined;
    const points = frontier.chain(frontier.parent[GOAL]).map((node) => search.point(node));
    points.push(best.goal);
    return { points, goal: best.goal };
  } finally {
    pool.giveBack(search);
  }
}

function byDistanceFrom(start: Point, entries: readonly Entry[]): readonly Entry[] {
  return entries.length > 1 ? [...entries].sort((a, b) => distance(start, a) - distance(start, b)) : entries;
}
