// The last step of a query: from a solver's points to a route in world units.
import type { PathAlgorithm, Solution } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { cutInRange } from '../geometry/circle.ts';
import { type Entry, EPSILON } from '../geometry/free-space.ts';
import { lengthOf, straighten } from '../geometry/polyline.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';
import { movesStraight } from './endpoint.ts';
import { closestGoal, type Query } from './query.ts';
import { intoRange } from './range.ts';
import { type Answer, directPath, type Problem } from './resolve.ts';
import { aimIntoRange, roundCorners } from './round-corners.ts';
import { noPath, type Route, type Stats, statsOf } from './route.ts';
import { cutInSight, goalInSight } from './sight.ts';

/** A path that comes back past its start does so within this many points: the lead-in, a gate, and the passage. */
const LONGEST_BACKTRACK = 6;

/** The whole path: the solver's with the lead-ins at both ends, or the direct line if that is no dearer. */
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
    return line ? { points: line, partial } : { reason: query.maxCost < Infinity ? 'too-far' : 'unreachable' };
  }
  const { goal } = solution;
  let points = withLeads(start, solution);
  const endsInRange = query.within > 0 && !partial && map.rule !== 'centers' && !query.sight;
  if (endsInRange) cutInRange(points, query.goals, query.within);
  if (map.disc && algorithm.roundsCorners) {
    const ends = endsInRange ? points.slice(-1) : problem.goals.entries.map(({ endpoint }) => endpoint);
    points = roundCorners(map, map.disc, points, ends);
    if (endsInRange) points = aimIntoRange(map, points, query);
  } else if (map.passages && algorithm.paths !== 'grid') {
    if (start.leadCost > 0) cutBacktrack(map, points);
    if (goal && goal.leadCost > 0) cutBacktrack(map, points.reverse()).reverse();
  }
  if (query.sight && !partial && map.rule !== 'centers') cutInSight(map, query, points);
  const takesDirect = direct && algorithm.paths !== 'grid' && map.pricePath(direct) <= map.pricePath(points) + EPSILON;
  return { points: takesDirect ? direct : points, partial };
}

function withLeads(start: Entry, { points, goal }: Solution): Point[] {
  if (points.length === 1) points.push(points[0]);
  if (start.leadCost === 0 && !goal?.leadCost) return points;
  const leadOf = (entry: Entry | undefined): Point[] =>
    entry && entry.leadCost > 0 ? [entry.endpoint, ...(entry.leadTurns ?? [])] : [];
  const whole = [...leadOf(start), ...points, ...leadOf(goal).reverse()];
  // A leg that only rounding made is no turn.
  const isApart = (a: Point, b: Point): boolean => distance(a, b) >= TOLERANCE / 10;
  const last = whole[whole.length - 1];
  const turns = whole.filter((point, index) => index > 0 && isApart(point, whole[index - 1]) && isApart(point, last));
  return [whole[0], ...turns, last];
}

/** A lead-in may leave a passage at the wrong end, so that the path comes back past its own start. */
function cutBacktrack(map: AgentMap, points: Point[]): Point[] {
  for (let next = Math.min(LONGEST_BACKTRACK, points.length - 1); next > 1; next--) {
    if (!movesStraight(map, points[0], points[next])) continue;
    if (map.price(points[0], points[next]) > map.pricePath(points.slice(0, next + 1))) continue;
    points.splice(1, next - 1);
    break;
  }
  return points;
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
  const seen = query.sight ? goalInSight(map, query, points[points.length - 1]) : -1;
  const goalIndex = seen >= 0 ? seen : closestGoal(query, points[points.length - 1]);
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
    links: [],
    algorithm,
    stats: statsOf(stats),
  };
}
