// Turns the goals that the caller asked for into those that a solver can reach, by connected regions alone.
import { GoalSet } from '../algorithms/goal-set.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { rimPoints } from '../geometry/circle.ts';
import { type Entry, entryAt, EPSILON } from '../geometry/free-space.ts';
import { nearestFreePoints, type Reachable } from '../geometry/nearest.ts';
import { distance, type Point } from '../grid/point.ts';
import type { SetUp } from '../search/set-up.ts';
import { arriving, findEntry, isReachable } from '../geometry/endpoint.ts';
import type { Query } from './query.ts';
import { entriesInSight } from './sight.ts';
import { nearestTightPlaces, tightRimPlaces } from '../geometry/disc/tight-places.ts';

/** What it takes to place a goal, and to follow its circle for each cell of range, in cell visits. */
const GOAL_EFFORT = 1024;

/** Each goal's entry, if the agent can stand there. */
export function goalEntries(map: AgentMap, query: Query, setUp: SetUp): (Entry | undefined)[] {
  if (query.goals.length === 1) return [findEntry(map, query.goals[0])];
  return setUp.flatMap('entries', query.goals, GOAL_EFFORT, (goal) => [findEntry(map, goal)]);
}

/** The points at which the query is met. Without `reachable`, every point counts as reachable. */
export function goalsInReach(
  map: AgentMap,
  query: Query,
  ends: (Entry | undefined)[],
  setUp: SetUp,
  reachable?: Reachable,
): GoalSet {
  const { goals, within } = query;
  if (query.sight) return goalSetOf(map, query, entriesInSight(map, query, ends, setUp, reachable));
  const canReach = (entry: Entry): boolean => isReachable(reachable, entry);
  const effort = GOAL_EFFORT * (1 + Math.min(within, map.cells.width + map.cells.height));
  if (within === 0) {
    const entries = setUp.flatMap('goals', ends, effort, (end) => (end && canReach(end) ? [end] : []));
    return goalSetOf(map, query, entries);
  }
  const circles = setUp.flatMap('circles', goals, effort, (centre, index) => {
    const end = ends[index];
    const own = end && canReach(end) ? [end] : [];
    // Under 'centers' the goal itself will do only if no centre does.
    const closest =
      own.length === 0 || map.rule === 'centers' ? closestTo(map, centre, within, reachable).filter(canReach) : [];
    const inner = closest.length > 0 ? closest : own;
    if (inner.length === 0) return [];
    const rim = map.rule === 'centers' ? [] : rimPoints(map.space, centre, within).map(entryAt);
    return [{ centre, entries: [...inner, ...[...rim, ...tightRimPlaces(map, centre, within)].filter(canReach)] }];
  });
  const entries = setUp.flatMap('rims', circles, 0, (circle) => circle.entries);
  const centres = circles.map(({ centre }) => centre);
  return goalSetOf(map, query, entries, centres);
}

/**
 * The goals as a router takes them.
 * With `centres`, each goal is a circle of radius `query.within` round one of those.
 */
export function goalSetOf(map: AgentMap, query: Query, entries: readonly Entry[], centres?: readonly Point[]): GoalSet {
  const goals = map.cells.lanes ? entries.map((entry) => arriving(map, entry)) : entries;
  return new GoalSet(goals, centres, centres ? query.within : 0, limitOf(map, query));
}

/**
 * `maxCost` as routers measure it, with some room to spare for rounding and for tolls on links.
 * With `sight` it needs more room: the search may aim at a sample some cells beyond where the path is then cut.
 */
function limitOf({ costUnit, cells }: AgentMap, { maxCost, sight }: Query): number {
  const room = sight ? (8 * cells.dearest * cells.mostAgainst) / cells.cheapest : 1e-3;
  return (maxCost / costUnit) * (1 + 1e-9) + room;
}

/** The reachable points that are nearest to any goal, and how near that is. */
export interface Nearest {
  readonly entries: Entry[];
  readonly gap: number;
}

export function nearestInReach(map: AgentMap, query: Query, setUp: SetUp, reachable?: Reachable): Nearest {
  const none: Nearest = { entries: [], gap: query.nearest };
  const soFar = setUp.flatMap<Point, Nearest>('nearest', query.goals, 16 * GOAL_EFFORT, (goal, _, earlier) => {
    let { entries, gap } = earlier.at(-1) ?? none;
    for (const entry of closestTo(map, goal, gap, reachable)) {
      if (distance(entry.endpoint, goal) < gap - EPSILON) {
        entries = [];
        gap = distance(entry.endpoint, goal);
      }
      entries = [...entries, entry];
    }
    return [{ entries, gap }];
  });
  return soFar.at(-1) ?? none;
}

/** The legal points that are nearest to a point, and no further than `limit`. */
export function closestTo(map: AgentMap, goal: Point, limit: number, reachable: Reachable | undefined): Entry[] {
  const free = nearestFreePoints(map.space, goal, limit, { reachable }).map(entryAt);
  const tight = nearestTightPlaces(map, goal, free.length > 0 ? distance(free[0], goal) : limit, { reachable });
  const candidates = [...free, ...tight];
  const least = candidates.reduce((best, { endpoint }) => Math.min(best, distance(endpoint, goal)), limit);
  return candidates.filter(({ endpoint }) => distance(endpoint, goal) <= least + EPSILON);
}
