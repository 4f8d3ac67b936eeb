import { towardsCentre } from '../../../geometry/circle.ts';
import { type FreeSpace, locate } from '../../../geometry/free-space.ts';
import { sees } from '../../../geometry/sight.ts';
import { distance, type Point } from '../../../grid/point.ts';
import { bestFirst, EXHAUSTED, type SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import { TIE } from '../../../search/frontier.ts';
import { Aim } from '../../goal-set.ts';
import type { GoalSet, Entry, Solution } from '../../algorithm.ts';
import { EDGE_SIZE, LENGTH, TARGET } from '../graph/corner-graph.ts';
import { type CornerSearch, GOAL, ROOT } from './corner-search.ts';

/** The last leg of a path. */
export interface Exit {
  cost: number;
  end: Point;
  entry: Entry | undefined;
}

/** The cheapest straight line from a point to one of `entries` or into a circle, if one costs less than `limit`. */
export function straightExit(
  space: FreeSpace,
  from: Point,
  entries: readonly Entry[],
  goals: GoalSet,
  limit: number,
  context: SearchContext,
): Exit | undefined {
  let best: Exit | undefined;
  const consider = (end: Point, entry: Entry | undefined): void => {
    const cost = distance(from, end) + (entry?.linkCost ?? 0);
    if (cost >= (best?.cost ?? limit) - TIE || (!entry && !locate(space, end.x, end.y))) return;
    const clear = sees(space, from.x, from.y, end.x, end.y);
    context.sightChecks++;
    context.watch?.({ type: 'sight', from, to: end, clear });
    if (clear) best = { cost, end, entry };
  };
  for (const entry of entries) consider(entry, entry);
  for (const centre of goals.centres) consider(towardsCentre(from, centre, goals.radius), undefined);
  return best;
}

/** A* from a start to the nearest goal, on a search that has just begun. */
export function* findTrail(
  search: CornerSearch,
  start: Entry,
  goals: GoalSet,
  context: SearchContext,
): Task<Solution | undefined> {
  const { frontier, graph } = search;
  const { space } = graph.scan.runs;
  const aim = (search.aim = new Aim(goals));
  search.root = start;
  search.watch = context.watch;
  const direct = straightExit(space, start, goals.entries, goals, Infinity, context);
  const onlyWay = direct !== undefined && direct.cost <= aim.from(start.x, start.y, false) + TIE;

  // Sight is symmetric, so a scan from each goal finds the corners that lead straight to it.
  const exits = new Map<number, Exit>();
  for (const entry of onlyWay ? [] : goals.entries) {
    const size = graph.look(entry.x, entry.y);
    for (let edge = 0; edge < size; edge += EDGE_SIZE) {
      const corner = graph.seen[edge + TARGET] >> 1;
      const cost = graph.seen[edge + LENGTH] + entry.linkCost;
      if (cost < (exits.get(corner)?.cost ?? Infinity)) exits.set(corner, { cost, end: entry, entry });
      search.addExit(corner, cost);
    }
    if (context.meter.late && goals.entries.length > 1) yield;
  }

  let best = direct;
  const offerExit = (node: number, exit: Exit | undefined): void => {
    if (!exit) return;
    const g = frontier.g[node] + exit.cost;
    const previous = frontier.costTo(GOAL);
    const accepted = g < previous - TIE;
    context.watch?.({ type: 'offer', at: exit.end, parent: search.point(node), g, h: 0, previous, accepted });
    if (!accepted) return;
    frontier.open(GOAL, node, g, 0);
    best = exit;
  };
  const visit = (node: number): boolean => {
    if (context.watch) {
      const at = node === GOAL && best ? best.end : search.point(node);
      context.watch({
        type: 'expand',
        at,
        parent: search.point(frontier.parent[node]),
        g: frontier.g[node],
        h: aim.from(at.x, at.y, false),
      });
    }
    if (node === GOAL) return true;
    if (node === ROOT) {
      offerExit(ROOT, direct);
      if (!onlyWay) search.offerFrom(start, 0);
      return false;
    }
    search.expand(node);
    if (search.isExit(node)) offerExit(node, exits.get(node));
    if (goals.centres.length > 0) {
      offerExit(
        node,
        straightExit(space, search.point(node), [], goals, frontier.costTo(GOAL) - frontier.g[node], context),
      );
    }
    return false;
  };
  frontier.open(ROOT, ROOT, 0, 0);
  if ((yield* bestFirst(frontier, visit, context)) === EXHAUSTED || !best) return undefined;
  const points = frontier.chain(frontier.parent[GOAL]).map((node) => search.point(node));
  points.push(best.end);
  return { points, entry: best.entry };
}
