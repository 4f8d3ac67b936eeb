import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { readQuery } from '../../planner/query.ts';
import { isInRange } from '../../planner/range.ts';
import { goalInSight } from '../../planner/sight.ts';
import type { Member, Order } from './model.ts';

/**
 * A chaser has caught its quarry at the first of these multiples of the distance at which they touch, and keeps it up
 * to the second.
 */
export const CAUGHT = 1.02;
export const KEPT = 1.1;

/**
 * The index of a goal that a unit has in range from a point, and in sight if the order asks that, or -1.
 * A plain point has no range.
 */
export function goalInRange(member: Member, order: Order, slack: number, from: Point = member): number {
  const { quarry, options, planner } = order.aim;
  const { within, sight } = options;
  if (quarry) {
    const gap = distance(from, quarry);
    if (gap > Math.max(slack * member.touchingRange(quarry), slack === KEPT ? within : 0.95 * within)) return -1;
    if (gap > within) return order.hasStopsLeft ? -1 : 0;
  } else if (within === 0) return -1;
  if (order.hasStopsLeft) return -1;
  const goals = quarry ? [quarry.position] : order.aim.goals;
  const index = goals.findIndex((goal) => isInRange(from, goal, within));
  if (index < 0 || !sight) return index;
  const state = planner[STATE];
  return goalInSight(state.map, readQuery(state, goals, { within, sight }), state.map.toSpace(from));
}
