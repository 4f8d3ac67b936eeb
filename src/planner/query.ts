import { checkBoolean, checkLimit, checkOptions, checkPoint } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import type { PlannerState } from './state.ts';

/** One goal, or several, of which the cheapest to reach wins. */
export type Goal = Point | readonly Point[];

export interface QueryOptions {
  /** If there is no path, go to the reachable point nearest the goal. The route's status is then `'partial'`. */
  nearest?: boolean;
  /** Any point this close to the goal will do, even if the goal is in a wall or behind one. */
  within?: number;
  /** If the start is illegal, begin at the nearest legal point, up to this far away. The hop never enters a wall.
   * Among hops that are within a quarter of a cell of the shortest, the one with the cheapest way to the goal wins. */
  escape?: number;
}

export const QUERY_OPTIONS = ['nearest', 'within', 'escape'];

/** Where the caller wants to go, checked and copied. Distances are in cells. */
export interface Query {
  /** As the caller gave them, in world units. */
  readonly given: readonly Point[];
  /** The same in the coordinates of the free space. */
  readonly goals: readonly Point[];
  readonly isList: boolean;
  readonly nearest: boolean;
  readonly within: number;
  /** `within` as the caller gave it, in world units. */
  readonly range: number;
  readonly escape: number;
  /** In world units. */
  readonly maxCost: number;
}

/** Longer than any distance to a map, and short enough to square. */
const ANY_DISTANCE = 1e13;

export function readQuery(
  state: PlannerState,
  goal: Goal,
  options: (QueryOptions & { maxCost?: number }) | undefined,
  known = QUERY_OPTIONS,
): Query {
  if (options !== undefined) checkOptions('The query', options, known);
  const { nearest = false, within = 0, escape = 0, maxCost = Infinity } = options ?? {};
  const isList = Array.isArray(goal);
  const given = isList
    ? Array.from(goal as Point[], (point, index) => checkPoint(`goal[${index}]`, point))
    : [checkPoint('goal', goal as Point)];
  if (given.length > 1) state.require('severalGoals');
  if (checkBoolean('nearest', nearest)) state.require('nearest');
  if (checkLimit('within', within) > 0) state.require('within');
  if (checkLimit('escape', escape) > 0) state.require('escape');
  const { cellSize } = state.grid;
  return {
    given,
    goals: given.map((point) => state.map.toSpace(point)),
    isList,
    nearest,
    within: Math.min(within / cellSize, ANY_DISTANCE),
    range: within,
    escape: Math.min(escape / cellSize, ANY_DISTANCE),
    maxCost: checkLimit('maxCost', maxCost),
  };
}

/** The index of the goal nearest to a point, as the crow flies, or -1 if there are none. */
export function closestGoal({ goals }: Query, point: Point): number {
  let closest = goals.length > 0 ? 0 : -1;
  for (let index = 1; index < goals.length; index++)
    if (distance(goals[index], point) < distance(goals[closest], point)) closest = index;
  return closest;
}
