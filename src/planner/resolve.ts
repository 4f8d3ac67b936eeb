// The first step of a query: all that can be settled without a search.
import type { Leg } from '../algorithms/algorithm.ts';
import type { GoalSet } from '../algorithms/goal-set.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { type Entry, EPSILON } from '../geometry/free-space.ts';
import type { Reachable } from '../geometry/nearest.ts';
import { distance, type Point } from '../grid/point.ts';
import type { SetUp } from '../search/set-up.ts';
import { findEntry, isOutside } from '../geometry/endpoint.ts';
import { escapesFrom } from './escape.ts';
import { goalEntries, goalsInReach, goalSetOf, nearestInReach } from './goals.ts';
import { closestGoal, type Query } from './query.ts';
import { isInRange } from './range.ts';
import type { NoPathReason } from './route.ts';
import { goalInSight } from './sight.ts';

/** A whole path in the free space, or why there is none. `partial` means that it only gets as near as it can. */
export type Answer = { legs: Leg[]; partial: boolean } | { reason: NoPathReason };

/** What is left for a router to do. */
export interface Problem {
  readonly start: Entry;
  readonly goals: GoalSet;
  readonly partial: boolean;
}

export interface ResolvedQuery {
  /** The start was illegal, and has been moved. */
  readonly escaped: boolean;
  /** One for each place where the path may begin. There are several only after an escape. */
  readonly alternatives: (Answer | Problem)[];
}

/**
 * Places the start and the goals, and answers at once where no search is needed.
 * `reachFrom` says what a start can reach. If it returns nothing, every goal counts as reachable.
 */
export function resolve(
  map: AgentMap,
  given: Point,
  query: Query,
  setUp: SetUp,
  reachFrom: (start: Entry) => Reachable | undefined,
): ResolvedQuery {
  const point = map.toSpace(given);
  const legal = findEntry(map, point);
  let starts: Entry[] = [];
  if (legal) starts = [legal];
  else if (query.escape > 0) starts = escapesFrom(map, point, query.escape, setUp);
  if (starts.length === 0)
    return { escaped: false, alternatives: [{ reason: isOutside(map, point) ? 'start-outside' : 'start-blocked' }] };
  const ends = goalEntries(map, query, setUp);
  const alternatives = starts.map(
    (start) =>
      stayPut(map, start.endpoint, given, query) ?? resolveFrom(map, start, ends, query, setUp, reachFrom(start)),
  );
  return { escaped: !legal, alternatives };
}

/**
 * The answer if the agent is in range already.
 * Under `'centers'`, an agent that is between two centres first finishes its step.
 */
function stayPut(map: AgentMap, point: Point, given: Point, query: Query): Answer | undefined {
  if (query.sight) {
    const stop = stopsRound(map, point).find((at) => goalInSight(map, query, at) >= 0);
    return stop && { legs: [{ points: [point, stop] }], partial: false };
  }
  const closest = closestGoal(query, point);
  const gapFrom = (at: Point): number => (closest < 0 ? Infinity : distance(query.goals[closest], at));
  const gap = gapFrom(point);
  if (gap > query.within + EPSILON) return undefined;
  // So near the edge of the range, the caller's own units decide.
  if (gap > query.within && !isInRange(given, query.given[closest], query.range)) return undefined;
  const stop = (gap > 0 ? stopsRound(map, point) : [point]).find((at) => gapFrom(at) <= query.within + EPSILON);
  return stop && { legs: [{ points: [point, stop] }], partial: false };
}

/**
 * Where an agent at a legal point may come to a halt, the nearest first.
 * That is the point itself, unless the rule is `'centers'` and the point is no centre. Then it is the centres round it.
 */
function stopsRound(map: AgentMap, point: Point): Point[] {
  const lattice = map.rule === 'centers' ? map.useLattice() : undefined;
  if (!lattice || lattice.vertexOn(point) >= 0) return [point];
  const centres = lattice.verticesNear(point).map((vertex) => ({ x: lattice.x(vertex), y: lattice.y(vertex) }));
  return centres.sort((a, b) => distance(a, point) - distance(b, point));
}

function resolveFrom(
  map: AgentMap,
  start: Entry,
  ends: (Entry | undefined)[],
  query: Query,
  setUp: SetUp,
  reachable: Reachable | undefined,
): Answer | Problem {
  const point = start.endpoint;
  const goals = goalsInReach(map, query, ends, setUp, reachable);
  if (goals.entries.length > 0) return { start, goals, partial: false };

  if (query.nearest > 0 && query.goals.length > 0) {
    const { entries, gap } = nearestInReach(map, query, setUp, reachable);
    const isNearest = distance(query.goals[closestGoal(query, point)], point) <= gap + EPSILON;
    if (isNearest && (entries.length === 0 || stopsRound(map, point)[0] === point))
      return { legs: [{ points: [point, point] }], partial: true };
    if (entries.length > 0) return { start, goals: goalSetOf(map, query, entries), partial: true };
  }
  if (query.isList || ends[0]) return { reason: 'unreachable' };
  return { reason: isOutside(map, query.goals[0]) ? 'goal-outside' : 'goal-blocked' };
}
