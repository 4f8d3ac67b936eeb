// The last step of a query: from a router's legs to a route in world units.
import type { AgentMap } from '../geometry/agent-map.ts';
import { cutInRange } from '../geometry/circle.ts';
import { lengthOf, straighten } from '../geometry/polyline.ts';
import { distance, type Point } from '../grid/point.ts';
import { closestGoal, type Query } from './query.ts';
import { intoRange } from './range.ts';
import type { Answer } from './resolve.ts';
import { noPath, type Route, type Stats, statsOf } from './route.ts';
import { cutInSight, goalInSight } from './sight.ts';

/**
 * Cuts the last leg, in place, where it first comes `within` range of a goal, and with `sight` also sees it.
 * Under `'centers'` nothing is cut, since the path must end on a cell's centre.
 */
export function cutShort(map: AgentMap, query: Query, points: Point[]): void {
  if (query.within === 0 || map.rule === 'centers') return;
  if (query.sight) cutInSight(map, query, points);
  else cutInRange(points, query.goals, query.within);
}

/**
 * Turns an answer into a route. Where it can, each leg begins and ends at exactly the points that the caller gave.
 * After an escape, `start` is `undefined`, since the path begins somewhere else.
 */
export function finish(
  map: AgentMap,
  start: Point | undefined,
  query: Query,
  answer: Answer,
  algorithm: string,
  stats: Stats,
): Route {
  if ('reason' in answer) return noPath(answer.reason, algorithm, stats);
  const { legs, partial } = answer;
  const last = legs[legs.length - 1].points;
  const seen = query.sight ? goalInSight(map, query, last[last.length - 1]) : -1;
  const goalIndex = seen >= 0 ? seen : closestGoal(query, last[last.length - 1]);
  const goal = query.given[goalIndex];
  const endsAtGoal = query.within === 0 && !partial;
  const exactGoal = endsAtGoal ? goal : undefined;
  const links: Route['links'] = [];
  let path: Point[] = [];
  let length = 0;
  let cost = 0;
  let first = start;
  for (const { points, hop } of legs) {
    straighten(points);
    const end = hop ? hop.from.given : exactGoal;
    const leg = points.map((point) => map.toWorld(point));
    if (end) leg[leg.length - 1] = { x: end.x, y: end.y };
    if (first) leg[0] = { x: first.x, y: first.y };
    if (leg.length === 2 && (end ? distance(leg[0], leg[1]) : distance(points[0], points[1])) === 0) leg.pop();
    if (!end && !partial) {
      const inRange = intoRange(leg[leg.length - 1], goal, query.range);
      if (inRange !== leg[leg.length - 1]) leg.splice(Math.max(1, leg.length - 1), 1, inRange);
    }
    const walked = lengthOf(leg);
    length += walked;
    cost += map.terrain ? map.pricePath(points) * map.costUnit : walked * map.cells.cheapest;
    if (path.length === 0) path = leg;
    else for (const point of leg) path.push(point);
    if (!hop) continue;
    links.push({ index: path.length - 1, ...(hop.link.id !== undefined && { id: hop.link.id }) });
    cost += hop.link.cost;
    first = hop.to.given;
  }
  const turns = Math.max(0, path.length - 2);
  return {
    status: partial ? 'partial' : 'found',
    goalIndex,
    path,
    length,
    cost,
    turns,
    links,
    algorithm,
    stats: statsOf(stats),
  };
}
