// Gives a unit the route that a search has found. Under a budget, the unit and its order may have moved on meanwhile.
import { distance, type Point } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Route } from '../../planner/route.ts';
import { wayOf } from '../guidance/way.ts';
import type { Aim, Member, Order } from './model.ts';

/** How an order stood when its search began. */
export interface Asked {
  readonly aim: Aim;
  readonly place?: Point | undefined;
  readonly quarryAt: Point | undefined;
  readonly stopsMade: number;
}

/** If the route is of no use any more, the order still needs a way. */
export function takeRoute(member: Member, order: Order, route: Route, asked: Asked): void {
  if (!member.isFree || order.stopsMade !== asked.stopsMade) return;
  const isCurrent = order.aim === asked.aim && (!('place' in asked) || order.place === asked.place);
  if (route.status === 'no-path') {
    if (isCurrent) refuse(member, order, asked);
    return;
  }
  const { planner } = member;
  const way = wayOf(route);
  const { next } = way;
  const isAtStart = distance(member, way) === 0;
  const skipsStart = next && !next.byLink && way.stops === 0 && (isAtStart || canWalk(planner, member, next));
  if (!skipsStart && !isAtStart && !canWalk(planner, member, way)) {
    member.replan(false);
    return;
  }
  member.follow(skipsStart ? next : way);
  order.plannedFor = asked.quarryAt;
  if (!isCurrent) member.replan();
}

function refuse(member: Member, order: Order, { quarryAt }: Asked): void {
  member.state = 'blocked';
  member.release();
  member.setWay(undefined);
  order.needsWay = false;
  order.goalIndex = undefined;
  order.plannedFor = quarryAt;
  order.restsAt = member.position;
  order.isShort = true;
}
