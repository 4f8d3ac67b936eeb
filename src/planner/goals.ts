// Turns the goals that the caller asked for into those that a solver can reach, by connected regions alone.
import { GoalSet } from '../algorithms/goal-set.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { rimPoints } from '../geometry/circle.ts';
import { type Entry, entryAt, EPSILON } from '../geometry/free-space.ts';
import { nearestFreePoints, type Reachable } from '../geometry/nearest.ts';
import { distance, type Point } from '../grid/point.ts';
import { isReachable } from './endpoint.ts';
import type { Query } from './query.ts';
import { entriesInSight } from './sight.ts';
import { nearestTightPlaces } from './tight-places.ts';

/** The points at which the query is met. Without `reachable`, every point counts as reachable. */
export function goalsInReach(map: AgentMap, query: Query, ends: (Entry | undefined)[], reachable?: Reachable): GoalSet {
  if (query.sight) return new GoalSet(entriesInSight(map, query, ends, reachable), [], 0, searchLimit(map, query));
  const canReach = (entry: Entry): boolean => isReachable(reachable, entry);
  const entries: Entry[] = [];
  const centres: Point[] = [];
  for (let index = 0; index < ends.length; index++) {
    const goal = query.goals[index];
    const end = ends[index];
    let found = end && canReach(end) ? [end] : [];
    if (query.within > 0) {
      // Under 'centers' the goal itself will do only if no centre does.
      const closest =
        found.length === 0 || map.rule === 'centers'
          ? closestTo(map, goal, query.within, reachable).filter(canReach)
          : [];
      if (closest.length > 0) found = closest;
      if (found.length === 0) continue;
      centres.push(goal);
      if (map.rule !== 'centers')
        found = found.concat(rimPoints(map.space, goal, query.within).map(entryAt).filter(canReach));
    }
    for (const entry of found) entries.push(entry);
  }
  return new GoalSet(entries, centres, query.within, searchLimit(map, query));
}

/** A solver's path can cost more than the route that is made of it: by its steps, square corners and detours to portals. */
export function searchLimit({ costUnit, radius, cells }: AgentMap, { maxCost }: Query): number {
  return (1.5 * maxCost) / costUnit + 4 * radius + (8 * cells.dearest) / cells.cheapest;
}

/** The reachable points that are nearest to any goal, and how near that is. */
export function nearestInReach(map: AgentMap, query: Query, reachable?: Reachable): { entries: Entry[]; gap: number } {
  let entries: Entry[] = [];
  let gap = query.nearest;
  for (const goal of query.goals) {
    for (const entry of closestTo(map, goal, gap, reachable)) {
      if (distance(entry.endpoint, goal) < gap - EPSILON) [entries, gap] = [[], distance(entry.endpoint, goal)];
      entries.push(entry);
    }
  }
  return { entries, gap };
}

/** The legal points that are nearest to a point, and no further than `limit`. */
export function closestTo(map: AgentMap, goal: Point, limit: number, reachable: Reachable | undefined): Entry[] {
  const free = nearestFreePoints(map.space, goal, limit, { reachable }).map(entryAt);
  const tight = nearestTightPlaces(map, goal, free.length > 0 ? distance(free[0], goal) : limit, { reachable });
  const candidates = [...free, ...tight];
  const least = candidates.reduce((best, { endpoint }) => Math.min(best, distance(endpoint, goal)), limit);
  return candidates.filter(({ endpoint }) => distance(endpoint, goal) <= least + EPSILON);
}
