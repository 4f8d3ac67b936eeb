// Turns what the caller asked for into points that an algorithm can aim at, by regions alone.
import type { GoalSet } from '../algorithms/algorithm.ts';
import { rimPoints } from '../geometry/circle.ts';
import { EPSILON } from '../geometry/free-space.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import type { Pacer } from '../grid/layer.ts';
import { type Cell, distance, type Point } from '../grid/point.ts';
import { type Anchor, type Footing, onFloor, restingPlaces } from './endpoint.ts';
import type { Query } from './query.ts';

export interface Target extends Anchor {
  readonly goalIndex: number;
  /** Whether the path then ends at the very point that the caller gave. */
  readonly exact: boolean;
}

export interface Targets extends GoalSet {
  readonly entries: readonly Target[];
}

/** Which points count as reachable: those connected to a cell, or with no cell, all. */
export interface Reach {
  readonly map: AgentMap;
  readonly from: Cell | undefined;
  readonly pacer: Pacer;
}

/** The reachable points at which the query is met. */
export function goalTargets(reach: Reach, query: Query, footings: readonly (Footing | undefined)[]): Targets {
  const entries: Target[] = [];
  const centres: Point[] = [];
  for (let goalIndex = 0; goalIndex < footings.length; goalIndex++) {
    const goal = query.goals[goalIndex];
    const anchor = footings[goalIndex]?.anchor;
    const count = entries.length;
    if (query.within > 0 && reach.map.rule === 'centers') {
      // The goal itself will do only if no centre does.
      const centre = closestTo(reach, goal, query.within).at(0);
      const entry = centre ?? (anchor && isReachable(reach, anchor) ? anchor : undefined);
      if (!entry) continue;
      entries.push(target(entry, goalIndex, !centre));
      centres.push(goal);
      continue;
    }
    if (anchor && isReachable(reach, anchor)) entries.push(target(anchor, goalIndex, true));
    if (query.within === 0) continue;
    const others = entries.length > count ? [] : closestTo(reach, goal, query.within);
    if (entries.length === count && others.length === 0) continue;
    const rim = rimPoints(reach.map.space, goal, query.within).filter((located) => isReachable(reach, located));
    for (const other of [...others, ...rim.map(onFloor)]) entries.push(target(other, goalIndex, false));
    centres.push(goal);
  }
  return { entries, centres, radius: query.within };
}

/** The reachable points that are nearest to any goal. */
export function nearestTargets(reach: Reach, query: Query): Targets {
  let entries: Target[] = [];
  let least = Infinity;
  for (const [goalIndex, goal] of query.goals.entries()) {
    for (const anchor of closestTo(reach, goal, least)) {
      if (distance(anchor.tip, goal) < least - EPSILON) [entries, least] = [[], distance(anchor.tip, goal)];
      entries.push(target(anchor, goalIndex, false));
    }
  }
  return { entries, centres: [], radius: 0 };
}

function target({ x, y, col, row, linkCost, tip }: Anchor, goalIndex: number, exact: boolean): Target {
  return { x, y, col, row, linkCost, tip, goalIndex, exact };
}

function isReachable({ map, from, pacer }: Reach, cell: Cell): boolean {
  return !from || map.regions.connected(from, cell, pacer);
}

function closestTo(reach: Reach, goal: Point, limit: number): Anchor[] {
  const { map, from, pacer } = reach;
  const candidates = [
    ...nearestFreePoints(map.space, goal, limit, { reachable: from && { from, regions: map.regions, pacer } }).map(
      onFloor,
    ),
    ...restingPlaces(map, goal).filter((anchor) => isReachable(reach, anchor)),
  ];
  const least = candidates.reduce((best, { tip }) => Math.min(best, distance(tip, goal)), limit);
  return candidates.filter(({ tip }) => distance(tip, goal) <= least + EPSILON);
}
