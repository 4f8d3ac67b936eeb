import { checkArray, checkLimit, checkOptions, checkPoint, refuse } from '../grid/check.ts';
import { Grid } from '../grid/grid.ts';
import { distance, type Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { PlannerState } from './state.ts';

/** One goal, or several, of which the cheapest to reach wins. */
export type Goal = Point | readonly Point[];

export interface QueryOptions {
  /**
   * If there is no path, go to the reachable point nearest the goal. The route's status is then `'partial'`.
   * With a number, this happens only if the path can end that close to the goal.
   *
   * A pinch is a point where two walls touch only diagonally. If the nearest point is a pinch that belongs to the
   * other side, the path stops 0.001 of a cell short of it.
   */
  nearest?: boolean | number;
  /**
   * Any point this close to the goal will do, even if the goal is in a wall or behind one.
   * The path never ends further away than this, not even by a rounding error.
   */
  within?: number;
  /**
   * If the start is illegal, begin at the nearest legal point, up to this far away. The hop there never enters a wall.
   * Among hops that are within a quarter of a cell of the shortest, the one with the cheapest way to the goal wins.
   */
  escape?: number;
  /**
   * With `within`: the path must end where it can see the goal, past the walls of this grid.
   *
   * A goal in a wall is not hidden by its own body. That body is its cell, and as much wall as lies evenly round it.
   * So aim at the middle of a building.
   */
  sight?: Grid;
  /** Points to visit on the way, in this order. The route's `stops` gives their indices in `path`. */
  via?: readonly Point[];
  /**
   * If the route would cost more than this, there is none, and the reason is `'too-far'`.
   * The search stops soon after it passes this cost.
   */
  maxCost?: number;
}

const QUERY_OPTIONS = ['nearest', 'within', 'escape', 'sight', 'via', 'maxCost'];

/** Where the caller wants to go, checked and copied. Distances are in cells. */
export interface Query {
  /** The goals as the caller gave them, in world units. */
  readonly given: readonly Point[];
  /** The same in the coordinates of the free space. */
  readonly goals: readonly Point[];
  /** Whether the caller gave an array of goals, even an array of one. */
  readonly isList: boolean;
  /** How far from the goal a partial path may end. With 0 there is none. */
  readonly nearest: number;
  readonly within: number;
  /** `within` as the caller gave it, in world units. */
  readonly range: number;
  readonly escape: number;
  readonly sight: Grid | undefined;
  /** In world units. */
  readonly via: readonly Point[] | undefined;
  /** In world units. */
  readonly maxCost: number;
  /** With `sight`, which goals are worth making for. By default all are. */
  readonly tried?: readonly boolean[];
}

/** One call of `findPath` or the like, or a part of one. The start is in world units. */
export interface Trip {
  readonly state: PlannerState;
  readonly start: Point;
  readonly query: Query;
  readonly context: SearchContext;
}

/** Longer than any distance to a map, and short enough to square. */
const ANY_DISTANCE = 1e13;

export function readQuery(state: PlannerState, goal: Goal, options: QueryOptions | undefined): Query {
  if (options !== undefined) checkOptions('The query', options, QUERY_OPTIONS);
  const { nearest = false, within = 0, escape = 0, sight, via, maxCost = Infinity } = options ?? {};
  const isList = Array.isArray(goal);
  const given = isList
    ? Array.from(goal as Point[], (point, index) => checkPoint(`goal[${index}]`, point))
    : [checkPoint('goal', goal as Point)];
  if (given.length > 1) state.require('severalGoals');
  const shortfall = readNearest(nearest);
  if (nearest) state.require('nearest');
  if (checkLimit('within', within) > 0) state.require('within');
  if (checkLimit('escape', escape) > 0) state.require('escape');
  if (sight !== undefined && !(sight instanceof Grid)) refuse('sight', 'a Grid', sight);
  if (sight && within === 0)
    throw new TypeError('The option sight needs within: how far the agent may stay from the goal.');
  if (via !== undefined) checkArray('via', via, 'an array of points');
  const { cellSize } = state.grid;
  return {
    given,
    goals: given.map((point) => state.map.toSpace(point)),
    isList,
    nearest: shortfall / cellSize,
    within: Math.min(within / cellSize, ANY_DISTANCE),
    range: within,
    escape: Math.min(escape / cellSize, ANY_DISTANCE),
    sight,
    via: via && Array.from(via, (point, index) => checkPoint(`via[${index}]`, point)),
    maxCost: checkLimit('maxCost', maxCost),
  };
}

/** How far from the goal a partial path may end, in world units. */
export function readNearest(nearest: boolean | number = false): number {
  if (typeof nearest === 'boolean') return nearest ? Infinity : 0;
  return typeof nearest === 'number' && nearest >= 0
    ? nearest
    : refuse('nearest', 'true, false or a distance from 0 up', nearest);
}

/** The query for a part of a trip, which ends exactly at a point. It keeps `escape` and `maxCost`. */
export function queryTo({ map }: PlannerState, point: Point, query: Query): Query {
  const goals = [map.toSpace(point)];
  return { ...query, given: [point], goals, isList: false, nearest: 0, within: 0, range: 0, sight: undefined };
}

/** The same query for another frame of the grid. */
export function reframed({ map }: PlannerState, query: Query): Query {
  return { ...query, goals: query.given.map((point) => map.toSpace(point)) };
}

/** Rounding alone does not put a route over `maxCost`. */
export function isTooFar({ cost }: { cost: number }, { maxCost }: Pick<Query, 'maxCost'>): boolean {
  return cost > maxCost * (1 + 1e-12);
}

/** The index of the goal nearest to a point, as the crow flies, or -1 if there are none. */
export function closestGoal({ goals }: Query, point: Point): number {
  let closest = goals.length > 0 ? 0 : -1;
  for (let index = 1; index < goals.length; index++)
    if (distance(goals[index], point) < distance(goals[closest], point)) closest = index;
  return closest;
}

/** The straight distance from a start to the nearest goal. The start is in world units, and the result in cells. */
export function spanOf({ map }: PlannerState, start: Point, { goals }: Query): number {
  const from = map.toSpace(start);
  return goals.reduce((least, goal) => Math.min(least, distance(from, goal)), ANY_DISTANCE);
}
