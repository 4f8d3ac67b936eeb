// On ground that is nearly all of one cost, the shortest path is tried first. It is many times quicker to find.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { lengthOf } from '../../geometry/polyline.ts';
import type { Leg } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';

/** With no more than this share of other ground, a path of a few hundred cells misses all of it more often than not. */
const ODD_SHARE = 0.01;
/** A path is good enough if cheaper cells could save at most this share of its cost. */
const NEGLIGIBLE = 0.005;

/** The usual cost, as a multiple of the cheapest, if nearly all cells have it and no lane. */
export function usualGround({ cells, costReach, terrain }: AgentMap): number | undefined {
  const most = (1 - ODD_SHARE) * cells.freeCount + (cells.lanes?.count ?? 0);
  if (!terrain || costReach > 0) return terrain ? undefined : 1;
  if (cells.cheapestCount >= most) return 1;
  return cells.secondCount >= most ? cells.secondCheapest / cells.cheapest : undefined;
}

/**
 * Is the shortest route, `legs`, also the cheapest, or as good as that?
 * It is if it crosses no dear ground, and cells cheaper than `usual` are too few or too far away to help.
 */
export function isCheapest(map: AgentMap, legs: Leg[], goals: GoalSet, usual: number, hasLinks: boolean): boolean {
  let ideal = 0;
  let price = 0;
  for (const { points, hop } of legs) {
    ideal += usual * lengthOf(points) + (hop?.cost ?? 0);
    price += map.pricePath(points) + (hop?.cost ?? 0);
  }
  // Is the route good enough if a rival could use this many cheap cells? A path spends no more than a diagonal in each.
  const mayDo = (cheapCells: number): boolean =>
    price <= (ideal - Math.SQRT2 * cheapCells * (usual - 1)) * (usual > 1 ? 1 + NEGLIGIBLE : 1 + 1e-12);
  const { cells } = map;
  if (mayDo(cells.cheapestCount)) return true;
  if (hasLinks || !mayDo(0)) return false;
  // A better path stays in an ellipse round the two ends or, with several goals, in a circle round the start.
  const length = (price + Math.SQRT2 * cells.cheapestCount * (usual - 1)) / usual;
  const a = legs[0].points[0];
  const b = goals.only?.endpoint ?? a;
  const reach = (across: number): number =>
    2 + (goals.only ? Math.sqrt(Math.max(0, length * length - across * across)) / 2 : length);
  const x = (a.x + b.x) / 2;
  const y = (a.y + b.y) / 2;
  const wide = reach(a.y - b.y);
  const high = reach(a.x - b.x);
  return mayDo(cells.countCheapestIn({ left: x - wide, top: y - high, right: x + wide, bottom: y + high }));
}
