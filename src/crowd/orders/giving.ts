// Gives units their orders, and takes them away. A held button repeats an order in every frame, and a dragged one moves
// its goal a little. Neither may stop the unit, so an order that differs little from the last goes on from it.
import { distance, type Point } from '../../grid/point.ts';
import { join, leave } from './aims.ts';
import { type Aim, type Group, type Member, Order, type UnitState } from './model.ts';

/** A goal that has moved by up to this share of the way to it is still much the same. */
export const DRIFT = 0.2;
/** An order that is given again within this many seconds comes from a button that is held down. */
const HELD_FOR = 0.3;

export interface Command {
  readonly aim: Aim;
  readonly isList: boolean;
  readonly via: readonly Point[];
  readonly group?: Group;
  readonly offset?: Point;
}

export function give(member: Member, { aim, isList, via, group, offset }: Command): void {
  const { world, order: old } = member;
  const hasSameStops =
    old?.via.length === via.length && via.every((stop, index) => distance(stop, old.via[index]) === 0);
  if (old?.aim === aim && hasSameStops && isRepeatable(member, old)) {
    old.givenAt = world.clock;
    return;
  }
  const [from, to] = old ? [middleOf(old.aim, old.group), middleOf(aim, group)] : [];
  const goesOn = member.isOnItsWay && hasSameStops && from && to && distance(from, to) <= DRIFT * distance(member, to);
  if (!goesOn) {
    dismiss(member, member.isBuried ? 'blocked' : 'planning');
    member.seniority = aim.seniority;
  }
  // A search that is under way belongs to the order, so one that goes on keeps the same object.
  const order = (member.order ??= new Order(aim));
  if (goesOn) leave(order.aim, member);
  const stopsMade = order.stopsMade;
  Object.assign(order, new Order(aim), { isList, via, stopsMade, group, offset, givenAt: world.clock });
  join(aim, member);
  member.quarry = aim.quarry;
  member.isFarOff = false;
  world.hasRegrouped ||= group !== undefined || goesOn === true;
  member.replan();
  world.stir();
}

/**
 * Would its order, given again, change nothing?
 * One that has arrived starts anew, and so tells of its arrival again.
 */
export function isRepeatable({ state, world }: Member, order: Order): boolean {
  return state !== 'arrived' || world.clock - order.givenAt <= HELD_FOR;
}

/** Gives it another aim for the same order. */
export function reaim(member: Member, order: Order, aim: Aim): void {
  leave(order.aim, member);
  order.aim = aim;
  join(aim, member);
}

export function dismiss(member: Member, state: UnitState): void {
  const { order, world } = member;
  if (order || state !== member.state) world.stir();
  if (order) leave(order.aim, member);
  if (order?.group) world.hasRegrouped = true;
  if (order?.restsAt) world.heapsDue = world.clock;
  world.bereft.delete(member);
  member.order = member.quarry = member.steering = undefined;
  member.state = state;
  member.release();
  member.seniority = Infinity;
  member.isInPass = false;
  member.forgetStall();
  member.setWay(undefined);
}

function middleOf({ quarry, goals }: Aim, group: Group | undefined): Point | undefined {
  return group?.goal ?? quarry ?? goals.at(0);
}
