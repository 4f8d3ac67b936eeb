// Turns what the caller asked for into points that an algorithm can aim at, by regions alone.
import type { Goals } from '../algorithms/algorithm.ts';
import { rimSpots } from '../geometry/circle.ts';
import { EPSILON } from '../geometry/floor.ts';
import { nearestSpots } from '../geometry/nearest.ts';
import type { World } from '../geometry/world.ts';
import type { Pacer } from '../grid/layer.ts';
import { type Cell, distance, type Point } from '../grid/point.ts';
import { type Anchor, type Footing, onFloor, restingPlaces } from './footing.ts';
import type { Query } from './query.ts';

export interface Target extends Anchor {
  readonly goalIndex: number;
  /** Whether the path then ends at the very point that the caller gave. */
  readonly exact: boolean;
}

export interface Targets extends Goals {
  readonly places: readonly Target[];
}

/** Which points count as reachable: those connected to a cell, or with no cell, all. */
export interface Reach {
  readonly world: World;
  readonly from: Cell | undefined;
  readonly pacer: Pacer;
}

/** The reachable points at which the query is met. */
export function goalTargets(reach: Reach, query: Query, footings: readonly (Footing | undefined)[]): Targets {
  const places: Target[] = [];
  const centres: Point[] = [];
  for (let goalIndex = 0; goalIndex < footings.length; goalIndex++) {
    const goal = query.goals[goalIndex];
    const anchor = footings[goalIndex]?.anchor;
    const count = places.length;
    if (query.within > 0 && reach.world.rule === 'centers') {
      // The goal itself will do only if no centre does.
      const centre = closestTo(reach, goal, query.within).at(0);
      const place = centre ?? (anchor && isReachable(reach, anchor) ? anchor : undefined);
      if (!place) continue;
      places.push(target(place, goalIndex, !centre));
      centres.push(goal);
      continue;
    }
    if (anchor && isReachable(reach, anchor)) places.push(target(anchor, goalIndex, true));
    if (query.within === 0) continue;
    const others = places.length > count ? [] : closestTo(reach, goal, query.within);
    if (places.length === count && others.length === 0) continue;
    const rim = rimSpots(reach.world.floor, goal, query.within).filter((spot) => isReachable(reach, spot));
    for (const other of [...others, ...rim.map(onFloor)]) places.push(target(other, goalIndex, false));
    centres.push(goal);
  }
  return { places, centres, radius: query.within };
}

/** The reachable points that are nearest to any goal. */
export function nearestTargets(reach: Reach, query: Query): Targets {
  let places: Target[] = [];
  let least = Infinity;
  for (const [goalIndex, goal] of query.goals.entries()) {
    for (const anchor of closestTo(reach, goal, least)) {
      if (distance(anchor.tip, goal) < least - EPSILON) [places, least] = [[], distance(anchor.tip, goal)];
      places.push(target(anchor, goalIndex, false));
    }
  }
  return { places, centres: [], radius: 0 };
}

function target({ x, y, col, row, tail, tip }: Anchor, goalIndex: number, exact: boolean): Target {
  return { x, y, col, row, tail, tip, goalIndex, exact };
}

function isReachable({ world, from, pacer }: Reach, cell: Cell): boolean {
  return !from || world.regions.connected(from, cell, pacer);
}

function closestTo(reach: Reach, goal: Point, limit: number): Anchor[] {
  const { world, from, pacer } = reach;
  const candidates = [
    ...nearestSpots(world.floor, goal, limit, { reachable: from && { from, regions: world.regions, pacer } }).map(
      onFloor,
    ),
    ...restingPlaces(world, goal).filter((anchor) => isReachable(reach, anchor)),
  ];
  const least = candidates.reduce((best, { tip }) => Math.min(best, distance(tip, goal)), limit);
  return candidates.filter(({ tip }) => distance(tip, goal) <= least + EPSILON);
}
