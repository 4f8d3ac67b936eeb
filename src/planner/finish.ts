// The last step of a query: from a solver's points to a route in world units.
import type { PathAlgorithm, Solution } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { cutInRange } from '../geometry/circle.ts';
import { EPSILON } from '../geometry/free-space.ts';
import { lengthOf, straighten } from '../geometry/polyline.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';
import { closestGoal, type Query } from './query.ts';
import { intoRange } from './range.ts';
import { type Answer, directPath, type Problem } from './resolve.ts';
import { noPath, type Route, type Stats, statsOf } from './route.ts';

/** The whole path: the solver's with the links at both ends, or the direct line if that is no dearer. */
export function completePath(
  map: AgentMap,
  query: Query,
  problem: Problem,
  solution: Solution | undefined,
  algorithm: PathAlgorithm,
): Answer {
  const { start, partial, direct } = problem;
  if (!solution) {
    // Inside a cell that is walled in on all sides, a lattice may have no vertex to step on.
    const line = direct ?? directPath(map, start.endpoint, query);
    return line ? { points: line, partial } : { reason: 'unreachable' };
  }
  const { points, goal } = solution;
  if (points.length === 1) points.push(points[0]);
  // A link that only rounding made is no turn.
  if (start.leadCost > 0) points.splice(0, distance(start, start.endpoint) < TOLERANCE / 10 ? 1 : 0, start.endpoint);
  if (goal && goal.leadCost > 0)
    points.splice(distance(goal, goal.endpoint) < TOLERANCE / 10 ? -1 : points.length, 1, goal.endpoint);
  if (query.within > 0 && !partial && map.rule !== 'centers') cutInRange(points, query.goals, query.within);
  const takesDirect = direct && algorithm.paths !== 'grid' && map.pricePath(direct) <= map.pricePath(points) + EPSILON;
  return { points: takesDirect ? direct : points, partial };
}

/** The path begins and ends at the very points that the caller gave, where it can. After an escape there is no `start`. */
export function finish(
  map: AgentMap,
  start: Point | undefined,
  query: Query,
  answer: Answer,
  algorithm: string,
  stats: Stats,
): Route {
  if ('reason' in answer) return noPath(answer.reason, algorithm, stats);
  const { points, partial } = answer;
  straighten(points);
  const goalIndex = closestGoal(query, points[points.length - 1]);
  const endsAtGoal = query.within === 0 && !partial;
  const path = points.map((point) => map.toWorld(point));
  if (endsAtGoal) path[path.length - 1] = { ...query.given[goalIndex] };
  if (start) path[0] = { ...start };
  if (path.length === 2 && (endsAtGoal ? distance(path[0], path[1]) : distance(points[0], points[1])) === 0) path.pop();
  if (query.within > 0 && !partial) {
    const end = intoRange(path[path.length - 1], query.given[goalIndex], query.range);
    if (end !== path[path.length - 1]) path.splice(Math.max(1, path.length - 1), 1, end);
  }
  const length = lengthOf(path);
  const cost = map.terrain ? map.pricePath(points) * map.costUnit : length * map.cells.cheapest;
  const turns = Math.max(0, path.length - 2);
  return {
    status: partial ? 'partial' : 'found',
    goalIndex,
    path,
    length,
    cost,
    turns,
    algorithm,
    stats: statsOf(stats),
  };
}
