// Why does a unit stand? It names the body that it waits for, that one names another, and so on. The chain ends at:
//
//   one that gets on             It is a queue, and nothing needs doing.
//   the heap at its goal         It has arrived.
//   one that cannot be moved     That is a wall. The unit finds a way round, or waits until it has gone.
//   one that can, or at itself   Somebody must make way. If nobody can, or they are only a few, it is solved as a knot.
import { gapToWay } from '../../geometry/polyline.ts';
import { distance } from '../../grid/point.ts';
import { stretchOf } from '../guidance/way.ts';
import { IS_AT_WALL, WALKING } from '../motion/records.ts';
import { tradePlaces } from '../orders/groups.ts';
import { isInHeapOf, middleOfHeap, settle } from '../orders/heaps.ts';
import type { Member, Order } from '../orders/model.ts';
import {
  areFellows,
  getsOn,
  hasAnyGone,
  isInPass,
  isStuck,
  isWallFor,
  LONG_PATIENCE,
  mayAsk,
  touching,
  wait,
} from './obstacles.ts';

/** A unit names the one in front after this share of its patience. */
const HELD_UP = 0.25;
/** It joins a heap at once where that stays round, and anywhere after this many times its patience. */
const JOINING_ANYWHERE = 6;
/** In a press, it looks for who holds it up beside it after this many times its patience. */
const IN_PRESS = 3;
/** A wall within this many of its radii along its way is what holds a unit up, whoever stands between. */
const AHEAD = 12;

/** Called whenever a walking unit looks round. */
export function askWhy(member: Member, order: Order): void {
  if (member.asksFor) return;
  const ahead = member.blocker;
  member.waitsFor = undefined;
  member.isInPass = ahead !== undefined && ahead.mode !== WALKING && isInPass(member);
  if (ahead && tradePlaces(member, ahead)) return;
  // Units that chase each other in a ring would walk round it for ever.
  const neighbour = member.quarry?.quarry && member.world.hasGivenUp ? touching(member).at(0) : undefined;
  if (neighbour) wait(member, order, neighbour);
  else if (ahead && isStuck(member, HELD_UP)) followChain(member, order, ahead);
  else if (isStuck(member, member.isCrowded ? IN_PRESS : 1)) {
    const beside = touching(member).at(0);
    if (beside) followChain(member, order, beside);
    else if (member.has(IS_AT_WALL) || (member.vx === 0 && member.vy === 0)) {
      // No body holds it up, so its way is at fault.
      order.isAlone = true;
      member.forgetStall();
      member.replan();
    }
  }
}

function followChain(member: Member, order: Order, blocker: Member): void {
  const { hasGivenUp } = member.world;
  member.waitsFor = blocker;
  if (joinsHeap(member, order, blocker)) return;
  // Two who face each other in a pass gain nothing by patience.
  const isFacing = !hasGivenUp && meetInPass(member, blocker);
  if (!isFacing && !isStuck(member)) return;
  if (hasGivenUp) wait(member, order, blocker);
  else if (isInQueueBehind(member, blocker)) wait(member, order, blocker, member.quarry ? [] : wallsOf(blocker));
  else actOnChain(member, blocker, isFacing ? member : endOfChain(member, blocker));
}

/** Walls come first. One that is making for a wall needs a way round it, and no room would help it. */
function actOnChain(member: Member, blocker: Member, last: Member | undefined): void {
  const isRing = last === member;
  // A chain need not lead to that wall: the one in front may have turned back from it already.
  const followsBlocker = areFellows(member, blocker) && !blocker.isTight;
  if ((isRing || (!followsBlocker && isStuck(member, LONG_PATIENCE))) && turnsFromWall(member)) return;
  if (!last || (isRing && turnsFromWall(blocker))) return;
  const endsAtWall = !isRing && isWallFor(member, last) && liesAhead(member, last);
  if (isWallFor(member, blocker) || endsAtWall) ask(member, 'detour');
  else if ((isRing || blocker.mode !== WALKING) && !mustQueue(member, blocker)) ask(member, 'room');
}

function meetInPass(member: Member, blocker: Member): boolean {
  const isOpposed = blocker.blocker === member && !blocker.isLed && !areFellows(member, blocker);
  return isOpposed && mayAsk(member, blocker) && isInPass(member);
}

/** The first of the chain that stands, or the unit itself if the chain comes back to it. Nothing if it is a queue. */
function endOfChain(member: Member, blocker: Member): Member | undefined {
  const chain = new Set([member]);
  let last: Member | undefined = blocker;
  for (; last && !chain.has(last); last = last.waitsFor) {
    // One that is led, and stands at the end of its way, only waits for its turn.
    if (getsOn(last) && !(last.isLed && !last.way?.next && last.remaining === 0)) return undefined;
    if (!last.isOnItsWay || last.isMakingWay || isWallFor(member, last)) return last;
    chain.add(last);
  }
  // A ring that it is not part of is for its members to undo, unless they have given up.
  return last === member ? member : blocker.state === 'waiting' ? blocker : undefined;
}

/** Has the one in front been sent to the same goal, and found that there is no way? */
function isInQueueBehind(member: Member, blocker: Member): boolean {
  const isFellow = areFellows(member, blocker) && blocker.radius <= member.radius;
  return (
    isFellow &&
    blocker.state === 'waiting' &&
    !blocker.isMakingWay &&
    blocker.waitsFor !== member &&
    !hasAnyGone(blocker.order?.obstacles ?? [])
  );
}

/** What one at the head of a queue waits for. The whole queue goes on when any of those has gone. */
function wallsOf({ order }: Member): Member[] {
  return (order?.obstacles ?? []).flatMap(({ member, state }) => (member && state !== 'moving' ? [member] : []));
}

/** Fellows sort themselves out by pushing, unless they have failed to for long. */
function mustQueue(member: Member, blocker: Member): boolean {
  return (
    areFellows(member, blocker) &&
    (blocker.state === 'moving' || blocker.isMakingWay) &&
    !isStuck(member, 3 * LONG_PATIENCE)
  );
}

/** If a body that counts as a wall lies just ahead on its way, it asks for a way round that. Returns whether it has. */
function turnsFromWall(member: Member): boolean {
  if (member.state !== 'moving' || member.isLed) return false;
  const isWall = (other: Member): boolean =>
    other.mode !== WALKING && isWallFor(member, other) && liesAhead(member, other);
  const wall = member.world.neighbours.meeting(member, member, AHEAD * member.radius).find(isWall);
  if (!wall) return false;
  member.waitsFor = wall;
  ask(member, 'detour');
  return true;
}

function liesAhead(member: Member, other: Member): boolean {
  const { radius } = member;
  return gapToWay(other, stretchOf(member, member.way, AHEAD * radius)) < radius + other.radius;
}

/**
 * Returns true if a heap at its goal is what holds it up.
 * In a pass it first pushes the heap on, so as not to stay in the way.
 */
function joinsHeap(member: Member, order: Order, blocker: Member): boolean {
  if (order.hasRange && member.way?.end.kind !== 'nearest') return false;
  const isMate = (other: Member): boolean => isInHeapOf(member, order, other);
  const mate = isMate(blocker)
    ? blocker
    : isStuck(member, JOINING_ANYWHERE)
      ? touching(member).find(isMate)
      : undefined;
  const end = member.way?.end;
  if (!mate?.order || !end) return false;
  if (mate.order.heapRadius > 0 && isStuck(member, JOINING_ANYWHERE)) settle(member, order, end.goalIndex);
  return true;
}

/**
 * Called when a walking unit has run into a body.
 * If that leaves a heap round, the unit joins it at once, and does not push it off its goal.
 */
export function runInto(member: Member, order: Order, blocker: Member): void {
  const end = member.way?.end;
  if (!end || !blocker.order || !isInHeapOf(member, order, blocker)) {
    // A chaser first tries to get round the queue, since there may be room on the far side of its quarry.
    const mayQueue = member.touches > 0 && !order.hasRange && !member.isTight;
    if (mayQueue && isInQueueBehind(member, blocker)) wait(member, order, blocker, wallsOf(blocker));
    else if (member.world.hasGivenUp) giveUp(member, order, blocker);
    return;
  }
  // One that has only just arrived may be sent on at once, and makes no heap yet.
  if (blocker.order.heapRadius === 0) return;
  const isRound = distance(member, middleOfHeap(order, end)) < blocker.order.heapRadius + member.radius;
  const isHeldUp = isStuck(member, HELD_UP) || (member.touches > 0 && !order.group);
  const joins = isRound && isHeldUp && !tradePlaces(member, blocker) && !isInPass(member);
  if (joins || member.world.hasGivenUp) settle(member, order, end.goalIndex);
}

function ask(member: Member, what: 'detour' | 'room'): void {
  member.asksFor = what;
  member.world.needy.add(member);
}

/** Once a crowd has given up, nobody pushes: a unit waits for any body that does not go its way. */
function giveUp(member: Member, order: Order, blocker: Member): void {
  const goesAlong = blocker.mode === WALKING && blocker.wishX * member.wishX + blocker.wishY * member.wishY > 0;
  if (!goesAlong && blocker !== member.quarry) wait(member, order, blocker);
}

/** One that had arrived is no longer at its goal. If a friend has pushed it off, they may have to change places. */
export function goBack(member: Member): void {
  const order = member.order as Order;
  const isPushing = (other: Member): boolean =>
    other.state === 'moving' && other.blocker === member && !other.isLed && !other.asksFor && mayAsk(other, member);
  const pusher = order.hasRange || member.world.hasGivenUp ? undefined : touching(member).find(isPushing);
  member.replan(false);
  // Going back is a new order, and so gives way to all that are under way.
  if (order.aim.members.size === 1) member.seniority = member.world.ordered++;
  if (!pusher || areFellows(member, pusher)) return;
  member.makeWayFor(pusher);
  pusher.waitsFor = member;
  ask(pusher, 'room');
}
