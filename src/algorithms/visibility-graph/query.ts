import { towardsCentre } from '../../geometry/circle.ts';
import { type Floor, locate } from '../../geometry/floor.ts';
import { sees } from '../../geometry/sight.ts';
import { distance, type Point } from '../../grid/point.ts';
import { bestFirst, EXHAUSTED, type Work } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import { Aim } from '../aim.ts';
import type { Goals, Place, Trail } from '../algorithm.ts';
import { EDGE_SIZE, LENGTH, TURN } from './graph.ts';
import { type CornerSearch, GOAL, ROOT } from './search.ts';

/** The last leg of a path. */
export interface Exit {
  cost: number;
  end: Point;
  place: Place | undefined;
}

/** The cheapest straight line from a point to one of `places` or into a circle, if one costs less than `limit`. */
export function straightExit(
  floor: Floor,
  from: Point,
  places: readonly Place[],
  goals: Goals,
  limit: number,
  work: Work,
): Exit | undefined {
  let best: Exit | undefined;
  const consider = (end: Point, place: Place | undefined): void => {
    const cost = distance(from, end) + (place?.tail ?? 0);
    if (cost >= (best?.cost ?? limit) - TIE || (!place && !locate(floor, end.x, end.y))) return;
    const clear = sees(floor, from.x, from.y, end.x, end.y);
    work.sightChecks++;
    work.watch?.({ type: 'sight', from, to: end, clear });
    if (clear) best = { cost, end, place };
  };
  for (const place of places) consider(place, place);
  for (const centre of goals.centres) consider(towardsCentre(from, centre, goals.radius), undefined);
  return best;
}

/** A* from a start to the nearest goal, on a search that has just begun. */
export function* findTrail(search: CornerSearch, start: Place, goals: Goals, work: Work): Task<Trail | undefined> {
  const { frontier, graph } = search;
  const { floor } = graph.scan.runs;
  const aim = (search.aim = new Aim(goals));
  search.root = start;
  search.watch = work.watch;
  const direct = straightExit(floor, start, goals.places, goals, Infinity, work);
  const onlyWay = direct !== undefined && direct.cost <= aim.from(start.x, start.y, false) + TIE;

  // Sight is symmetric, so a scan from each goal finds the corners that lead straight to it.
  const exits = new Map<number, Exit>();
  for (const place of onlyWay ? [] : goals.places) {
    const size = graph.look(place.x, place.y);
    for (let edge = 0; edge < size; edge += EDGE_SIZE) {
      const corner = graph.seen[edge + TURN] >> 1;
      const cost = graph.seen[edge + LENGTH] + place.tail;
      if (cost < (exits.get(corner)?.cost ?? Infinity)) exits.set(corner, { cost, end: place, place });
      search.addExit(corner, cost);
    }
    if (work.meter.late && goals.places.length > 1) yield;
  }

  let best = direct;
  const offerExit = (node: number, exit: Exit | undefined): void => {
    if (!exit) return;
    const g = frontier.g[node] + exit.cost;
    const previous = frontier.costTo(GOAL);
    const accepted = g < previous - TIE;
    work.watch?.({ type: 'offer', at: exit.end, parent: search.point(node), g, h: 0, previous, accepted });
    if (!accepted) return;
    frontier.open(GOAL, node, g, 0);
    best = exit;
  };
  const visit = (node: number): boolean => {
    if (work.watch) {
      const at = node === GOAL && best ? best.end : search.point(node);
      work.watch({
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
        straightExit(floor, search.point(node), [], goals, frontier.costTo(GOAL) - frontier.g[node], work),
      );
    }
    return false;
  };
  frontier.open(ROOT, ROOT, 0, 0);
  if ((yield* bestFirst(frontier, visit, work)) === EXHAUSTED || !best) return undefined;
  const points = frontier.chain(frontier.parent[GOAL]).map((node) => search.point(node));
  points.push(best.end);
  return { points, place: best.place };
}
