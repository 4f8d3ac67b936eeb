// Questions about the map that need no search. Points are in world units.
import type { Entry } from '../geometry/free-space.ts';
import { checkLimit, checkOptions, checkPoint } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import type { Shape } from '../grid/shape.ts';
import { Meter } from '../search/budget.ts';
import { findEntry, isReachable } from './endpoint.ts';
import { closestTo } from './goals.ts';
import { isClear, linkBetween } from './is-clear.ts';
import { costOfWalk } from './measure.ts';
import { PlannerState } from './state.ts';

export interface ConnectedOptions {
  /** Answers as if this area were wall. The grid is not edited. */
  without?: Shape;
}

export interface NearestPointOptions {
  /** Looks no further than this. By default there is no limit. */
  within?: number;
  /** Chooses among the points that the agent can get to from here. */
  reachableFrom?: Point;
}

/** For each planner that has been asked `without`: its agent on a view of its grid, where walls can be tried out. */
const trials = new WeakMap<PlannerState, PlannerState>();

export function connected(state: PlannerState, a: Point, b: Point, options: ConnectedOptions): boolean {
  checkOptions('connected', options, ['without']);
  if (options.without !== undefined) {
    const { rule, radius } = state.options;
    const trial = trials.get(state) ?? new PlannerState(state.grid.view(wallsOnly), { rule, radius });
    trials.set(state, trial);
    const zone = trial.grid.addZone(options.without);
    const answer = connected(trial, a, b, {});
    zone.remove();
    return answer;
  }
  const pacer = new Meter();
  const regions = regionsInReach(state, a, pacer);
  const goal = findEntry(state.map, state.map.toSpace(b));
  return !!goal && regions.some((from) => isReachable({ from, regions: state.keeper.regions, pacer }, goal));
}

const wallsOnly = (_col: number, _row: number, cost: number): number => (cost === Infinity ? cost : 1);

/** One entry in each region that can be reached from a point, on foot and by links. It brings the map up to date. */
function regionsInReach(state: PlannerState, point: Point, pacer: Meter): Entry[] {
  const network = state.links(pacer);
  const entry = findEntry(state.map, state.map.toSpace(point));
  return entry ? network.reachedFrom(network.endAt(point, entry, pacer).region) : [];
}

export function nearestPoint(state: PlannerState, point: Point, options: NearestPointOptions): Point | undefined {
  checkOptions('nearestPoint', options, ['within', 'reachableFrom']);
  const { map, keeper } = state;
  const limit = checkLimit('within', options.within ?? Infinity) / map.cellSize;
  const pacer = new Meter();
  keeper.update(pacer);
  const origin = options.reachableFrom === undefined ? undefined : checkPoint('reachableFrom', options.reachableFrom);
  const choices = origin
    ? regionsInReach(state, origin, pacer).map((from) => ({ from, regions: keeper.regions, pacer }))
    : [undefined];
  const target = map.toSpace(point);
  const own = findEntry(map, target);
  if (own && choices.some((reachable) => !reachable || isReachable(reachable, own))) return point;
  const [nearest] = choices
    .flatMap((reachable) => closestTo(map, target, limit, reachable))
    .map(({ endpoint }) => endpoint)
    .sort((a, b) => distance(a, target) - distance(b, target)) as (Point | undefined)[];
  return nearest && map.toWorld(nearest);
}

export function costOf({ map, keeper }: PlannerState, path: readonly Point[]): number {
  keeper.update(new Meter());
  if (!isClear(map, path)) return Infinity;
  const costTo = (to: Point, from: Point): number => linkBetween(map, from, to)?.cost ?? costOfWalk(map, from, to);
  return path.slice(1).reduce((sum, to, index) => sum + costTo(to, path[index]), 0);
}
