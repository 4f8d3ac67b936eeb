// Questions about the map that need no search. Points are in world units.
import { checkLimit, checkOptions, checkPoint } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import type { Shape } from '../grid/shape.ts';
import { Meter } from '../search/budget.ts';
import { findEntry } from '../geometry/endpoint.ts';
import { closestTo } from './goals.ts';
import { isClear, isWalkable, linkBetween } from '../geometry/is-clear.ts';
import { costOfWalk } from './measure.ts';
import { Reach } from './reach.ts';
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

/**
 * For each planner that has been asked with `without`: the same agent on a view of the grid.
 * Walls can be tried out on that view without editing the grid itself.
 */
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
  const reach = reachFrom(state, a);
  const goal = findEntry(state.map, state.map.toSpace(b));
  return !!goal && !!reach?.has(goal);
}

const wallsOnly = (_col: number, _row: number, cost: number): number => (cost === Infinity ? cost : 1);

/** What the agent can reach from a point, or nothing if it cannot stand there. This brings the map up to date. */
function reachFrom(state: PlannerState, point: Point): Reach | undefined {
  const { map, keeper } = state;
  const meter = new Meter();
  keeper.update(meter);
  const entry = findEntry(map, map.toSpace(point));
  return entry && new Reach(entry, keeper.regions, state.links(meter), meter);
}

export function nearestPoint(state: PlannerState, point: Point, options: NearestPointOptions): Point | undefined {
  checkOptions('nearestPoint', options, ['within', 'reachableFrom']);
  const { map, keeper } = state;
  const limit = checkLimit('within', options.within ?? Infinity) / map.cellSize;
  keeper.update(new Meter());
  const { reachableFrom } = options;
  const reach = reachableFrom === undefined ? undefined : reachFrom(state, checkPoint('reachableFrom', reachableFrom));
  if (reachableFrom !== undefined && !reach) return undefined;
  const target = map.toSpace(point);
  const own = findEntry(map, target);
  if (own && (reach?.has(own) ?? true)) return point;
  const nearest = closestTo(map, target, limit, reach)
    .map(({ endpoint }) => endpoint)
    .sort((a, b) => distance(a, target) - distance(b, target))
    .at(0);
  return nearest && map.toWorld(nearest);
}

export function costOf({ map, keeper }: PlannerState, path: readonly Point[]): number {
  keeper.update(new Meter());
  if (!isClear(map, path)) return Infinity;
  const costTo = (to: Point, from: Point): number => {
    const link = linkBetween(map, from, to);
    return Math.min(
      link?.cost ?? Infinity,
      link && !isWalkable(map, [from, to]) ? Infinity : costOfWalk(map, from, to),
    );
  };
  return path.slice(1).reduce((sum, to, index) => sum + costTo(to, path[index]), 0);
}
