// A unit's state after each step: whether it has arrived, must wait, or may go on.
import { distance, norm, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { readQuery } from '../../planner/query.ts';
import { isInRange } from '../../planner/range.ts';
import { goalInSight } from '../../planner/sight.ts';
import { isFixed, type Waypoint } from '../guidance/way.ts';
import { HOLDING } from '../motion/body.ts';
import { IMMOVABLE } from '../motion/contacts.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isCutOff } from './cut-off.ts';
import { tradePlaces } from './groups.ts';
import { enterLink } from './links.ts';
import { type Aim, Member, note, type Order, type World } from './member.ts';

/** In a crowd, a stop or a link counts as reached from this many radii, and a goal from this many. */
const [NEAR_ENOUGH, AT_GOAL] = [2.2, 0.3];
/** A chaser has caught its quarry at the first of these shares of its range, and keeps it up to the second. */
export const [CAUGHT, KEPT] = [1.02, 1.1];
/** One that does not get on waits after this many seconds: on a second try, behind one who stands, and anywhere. */
const [RETRY_PATIENCE, PATIENCE, MOST_PATIENCE] = [1, 2.5, 6];
/** It sets off in vain at most this often until something happens. */
const MOST_TRIES = 3;
/** Once nobody has got anywhere for this many seconds, all give up. */
const SETTLES_WITHIN = 15;
/** A unit measures its progress about this often, in seconds. */
const WATCH_EVERY = 0.05;
/** How fast it veers away from one who stands in its way, and back, in right angles a second; and how far at most. */
const [VEERING, RETURNING, MOST_VEER] = [3, 1.5, 1.25];

/** Bodies cover about this share of the ground in a heap. */
const PACKING = 0.65;

/** How far the heap of those who rest at an aim's goal reaches, whatever their planners. One who was there for a moment makes none. */
function heapOf({ aims, changed }: World, aim: Aim): number {
  let area = 0;
  for (const { settledArea } of aims.get(aim.key) ?? []) area += settledArea;
  for (const { order, radius } of changed.size < 8 ? changed.keys() : [])
    if (order?.settledAt && order.aim.key === aim.key) area -= radius * radius;
  return area > 1e-9 * aim.settledArea ? Math.sqrt(area / PACKING) : 0;
}

export function afterStep(member: Member, order: Order): void {
  const { state } = member;
  if (state === 'moving') afterWalking(member, order);
  else if (state === 'waiting') afterWaiting(member, order);
  else if (order.settledAt) afterResting(member, order);
}

/** The index of a goal that it has in range, and in sight if the order asks that, or -1. A plain point has no range. */
export function goalInRange(
  member: Member,
  { aim, via, stopsMade }: Order,
  slack: number,
  from: Point = member,
): number {
  const { target, options, planner } = aim;
  const { within = 0, sight } = options;
  if (stopsMade < via.length) return -1;
  if (target instanceof Member) {
    const [gap, touching] = [distance(from, target), slack * member.touchingRange(target)];
    if (gap > Math.max(touching, slack === KEPT ? within : 0.95 * within)) return -1;
    if (gap > within) return 0;
  } else if (within === 0) return -1;
  const goals = target instanceof Member ? [target.position] : target;
  const index = goals.findIndex((goal) => isInRange(from, goal, within));
  if (index < 0 || !sight) return index;
  const state = planner[STATE];
  return goalInSight(state.map, readQuery(state, goals, { within, sight }), state.map.toSpace(from));
}

function afterWalking(member: Member, order: Order): void {
  member.advance();
  const { way, lead, isCrowded } = member;
  const reached = member.isFarOff ? -1 : goalInRange(member, order, CAUGHT);
  if (reached >= 0) settle(member, order, reached);
  else if (
    way &&
    !lead &&
    isFixed(way) &&
    distance(member, way) <= (member.isOnCourse && !isCrowded ? 0 : nearEnough(member, order, way))
  )
    reach(member, order);
  else if (lead && distance(member, lead) <= Math.max(member.radius, 0.3 * member.planner.grid.cellSize))
    member.lookAt = 0;
  const seconds = member.world.clock - member.watchedAt;
  if (seconds < WATCH_EVERY * (1 + (member.id & 3) / 4) * (member.isFarOff ? 2 : 1)) return;
  member.watchedAt = member.world.clock;
  if (member.state === 'moving' && !member.crossing && member.speed > 0)
    watchProgress(member, order, Math.min(4 * WATCH_EVERY, seconds));
}

/** How near a unit that others disturb must come to a fixed point. In a jam round a stop or a link, that grows. */
function nearEnough(member: Member, order: Order, point: Waypoint): number {
  if (!member.isCrowded) return 0;
  if (!point.next)
    return member.quarry || (order.aim.options.within ?? 0) > 0
      ? 0
      : (AT_GOAL + Math.min(0.9, 3 * order.futileFor) * +!order.group) * member.radius;
  return canWalk(member.planner, member, point) ? (NEAR_ENOUGH + 4 * Math.min(1, order.futileFor)) * member.radius : 0;
}

/** Acts on a stop, a link or the end of the way. */
function reach(member: Member, order: Order): void {
  const { way } = member;
  if (!way) return;
  order.stopsMade = Math.min(order.via.length, order.stopsMade + way.stops);
  if (way.stops > 0) order.record = order.best = Infinity;
  if (way.next?.byLink) enterLink(member, { ...way, stops: 0 }, way.next);
  else if (way.next) member.setWay(way.next);
  else if (
    order.needsWay ||
    way.end.kind === 'open' ||
    (order.place && way.end.kind === 'goal' && distance(order.place, way) > 0)
  )
    member.replan(false);
  else if (member.quarry && way.end.kind === 'goal') member.replan(false);
  else settle(member, order, way.end.goalIndex);
}

/** It stays where it is. If its goal is cut off, it has not arrived. */
function settle(member: Member, order: Order, goalIndex: number): void {
  const { target } = order.aim;
  const goal = order.place ?? (target instanceof Member ? target.position : target[goalIndex]);
  const end = member.way?.end;
  const isShort = end?.kind === 'nearest' && goalInRange(member, order, KEPT) < 0;
  member.state = isShort && (member.quarry || isCutOff(member.planner, end, goal)) ? 'blocked' : 'arrived';
  order.goalIndex = goalIndex;
  member.restAt(member.position);
  order.needsWay = false;
  order.isDetoured = isShort;
  order.membersSeen = order.aim.members.size;
  member.veer = 0;
  if (order.record > -Infinity) note(member.world, false);
  order.record = -Infinity;
  member.setWay(undefined);
}

function watchProgress(member: Member, order: Order, seconds: number): void {
  const { world, quarry, radius, remaining } = member;
  member.isFarOff =
    !!quarry &&
    distance(member, quarry) >
      (order.aim.options.within ?? 0) +
        4 * (radius + quarry.radius) +
        4 * WATCH_EVERY * (member.topSpeed / member.ground + quarry.topSpeed / quarry.ground);
  if (quarry && distance(order.measuredFor ?? member, quarry) > radius) {
    order.measuredFor = { x: quarry.x, y: quarry.y };
    order.best = order.waitedAt = Infinity;
    // Units that only chase each other must not keep the crowd alive for ever.
    if (world.clock < world.stirredAt + SETTLES_WITHIN) order.record = Infinity;
  }
  // Patience is for those who walk their own width in a second. A slower unit has more.
  const tried = seconds * Math.min(1, member.topSpeed / (2 * radius));
  if (remaining < order.best - radius / 4) [order.best, order.futileFor] = [remaining, 0];
  else if (member.isCrowded || !member.isOnCourse || member.veer !== 0)
    order.futileFor += member.yieldX !== 0 || member.yieldY !== 0 ? tried / 4 : tried;
  if (remaining < order.waitedAt - 3 * radius) order.tries = 0;
  if (remaining < order.record - radius / 4) {
    order.record = remaining;
    note(world, !quarry);
  }

  if (member.lead) watchChart(member, order, seconds);
  if (!member.way) return;

  const blocker = member.blocker as Member | undefined;
  const stander = blocker && blocker.mode <= HOLDING ? blocker : undefined;
  const isHeldUp = member.stalledFor > 0.1 || order.futileFor > 0.3;
  if (blocker && order.group && (member.slowness > 0.2 || stander) && tradePlaces(member, blocker, isHeldUp)) return;
  if (isHeldUp && isCrowdedOut(member, order, stander)) {
    settle(member, order, member.way?.end.goalIndex ?? 0);
    return;
  }
  if (stander && mayMoveUp(stander, order)) stander.movesUpUntil = world.clock + 0.2;
  veer(member, order, isHeldUp || member.veer !== 0 ? stander : undefined, seconds);
  const { within = 0 } = order.aim.options;
  if (
    stander &&
    within > 0 &&
    order.futileFor > 0.5 &&
    order.depth > 0.1 &&
    !order.isDeepest &&
    !member.lead &&
    remaining < 6 * radius
  ) {
    order.depth *= 0.6;
    order.best = Infinity;
    member.replan();
  }
  const isBehindFellow = stander?.order?.aim.key === order.aim.key && !order.group && !mayMoveUp(stander, order);
  const isInQueue =
    isBehindFellow &&
    (order.tries > 0 || isRingFull(member, order) ? isHeldUp : stander.state === 'waiting' && member.stalledFor > 0.5);
  const isHopeless = member.isCrowded && world.clock > world.epochAt + SETTLES_WITHIN;
  if (
    isInQueue ||
    isHopeless ||
    order.futileFor >
      (order.tries > 0 && member.touches > 0
        ? RETRY_PATIENCE
        : stander || (quarry && remaining < 8 * radius)
          ? PATIENCE
          : MOST_PATIENCE)
  )
    wait(member, order);
}

/** Do so many touch its quarry that at most one more could? */
function isRingFull({ quarry, radius }: Member, { aim }: Order): boolean {
  const room =
    quarry && aim.options.within === 0 ? Math.floor((Math.PI * (quarry.radius + radius)) / radius) : Infinity;
  return aim.settledArea > (room - 1.5) * radius * radius;
}

/** A chart is rough, and may lead a unit to and fro. One that gets nowhere with nobody in its way searches for itself. */
function watchChart(member: Member, order: Order, seconds: number): void {
  const { world, planner, radius } = member;
  const step = Math.max(2 * radius, planner.grid.cellSize);
  if (member.touches > 0 || distance(member, order.anchor ?? { x: Infinity, y: 0 }) > step)
    [order.anchor, order.adrift] = [member.position, 0];
  else order.adrift += (seconds * member.topSpeed) / member.ground;
  const isHopeless = world.clock > world.epochAt + SETTLES_WITHIN;
  if (order.adrift < 2.5 * step && !isHopeless) return;
  order.aloneUntil =
    isHopeless || order.aloneUntil > 0 ? Infinity : world.clock + (4 * step * member.ground) / member.topSpeed;
  [order.adrift, order.futileFor, order.best] = [0, 0, Infinity];
  member.replan(false);
}

/** Is it as near to a plain point as those who stand there let it come? It first tries for a place in a round heap. */
function isCrowdedOut(member: Member, order: Order, stander: Member | undefined): boolean {
  const { way, radius, quarry, remaining } = member;
  const { aim, group, via, stopsMade } = order;
  if (!way || stopsMade < via.length || (way.end.kind !== 'nearest' && (quarry || (aim.options.within ?? 0) > 0)))
    return false;
  const heap = heapOf(member.world, aim);
  const isHeap =
    heap > 0 && (!group || way.end.kind === 'nearest') && (!Array.isArray(aim.target) || aim.target.length === 1);
  if (isHeap && remaining < 1.5 * heap + 2 * radius && distance(member, way.end) < 1.1 * heap + 2 * radius) return true;
  const isOver = member.state === 'waiting' || order.futileFor > 0.75 * PATIENCE;
  if (isOver && !member.lead && isAmongFellows(member, order) && remaining < 6 * radius) return true;
  if (!stander) return false;
  const end = way.end.kind === 'nearest' ? way.end : (order.place ?? way.end);
  const touching = radius + stander.radius;
  const other = stander.order;
  const hasSettled = other?.settledAt !== undefined && !member.world.changed.has(stander);
  if (distance(stander, end) < touching && remaining < 2 * touching)
    return hasSettled ? order.futileFor > 0.4 || isOver : isOver && !other;
  if (!other || !hasSettled || !isOver || group?.isFormation) return false;
  if (!restsInHeapOf(member, stander, other)) return false;
  return group
    ? other.group === group
    : !other.group &&
        Array.isArray(other.aim.target) &&
        (other.aim === aim || other.aim.target.some((goal) => distance(goal, end) < touching));
}

/**
 * Could one who has come to rest be part of the heap that a unit makes for? Not if it has stopped at a range, or short
 * of its goal, as a large body does at a door. Only a unit of the same kind, which also falls short, ends there too.
 */
function restsInHeapOf(member: Member, stander: Member, { aim, isDetoured }: Order): boolean {
  const isShort = isDetoured || stander.state === 'blocked';
  if (isShort) return stander.planner === member.planner && member.way?.end.kind === 'nearest';
  return aim.options.within === 0;
}

/** Is it within the heap that its order makes? A formation makes none. */
function isAmongFellows(member: Member, { aim, group, goalIndex = 0 }: Order): boolean {
  const { target, members } = aim;
  const heap = heapOf(member.world, aim);
  if (group) return !group.isFormation && group.size > 1 && distance(member, group.goal) < group.reach + member.radius;
  return (
    Array.isArray(target) &&
    members.size > 1 &&
    heap > 0 &&
    distance(member, target[goalIndex]) < 1.2 * heap + 2 * member.radius
  );
}

/** It feels its way round those who stand, as one follows a wall. Where there is no room for that, it pushes. */
function veer(member: Member, order: Order, stander: Member | undefined, seconds: number): void {
  const { world, wishX, wishY, radius } = member;
  const size = Math.abs(member.veer);
  const isInTheWay =
    stander !== undefined &&
    stander !== member.quarry &&
    (wishX !== 0 || wishY !== 0) &&
    world.clock >= member.pushUntil &&
    (stander.mode === HOLDING || IMMOVABLE * stander.mass > member.mass) &&
    !(order.group && stander.order?.group === order.group) &&
    !mayMoveUp(stander, order) &&
    norm(member.endX - stander.x, member.endY - stander.y) > radius + stander.radius;
  if (size > 0 && member.isAtWall && member.stalledFor > 0.2) [member.veer, member.pushUntil] = [0, world.clock + 1];
  else if (!isInTheWay) member.veer = Math.sign(member.veer) * Math.max(0, size - RETURNING * seconds) + 0;
  else if (size > 0) member.veer = Math.sign(member.veer) * Math.min(MOST_VEER, size + VEERING * seconds);
  else {
    const away = wishX * (stander.y - member.y) - wishY * (stander.x - member.x) > 0 ? -1 : 1;
    const reach = (radius + stander.radius) / norm(wishX, wishY);
    const hasRoom = (side: number): boolean =>
      canWalk(member.planner, member, { x: member.x - side * reach * wishY, y: member.y + side * reach * wishX });
    member.veer = VEERING * seconds * ([away, -away].find(hasRoom) ?? 0);
    if (member.veer === 0) member.pushUntil = world.clock + 0.5;
  }
}

/** One that is in range stays so if it moves up towards the goal, to make room. */
function mayMoveUp(stander: Member, { aim: { key, target, options } }: Order): boolean {
  const goal = Array.isArray(target) ? target[stander.goalIndex ?? 0] : target;
  return (
    (options.within ?? 0) > 0 &&
    stander.state === 'arrived' &&
    stander.order?.aim.key === key &&
    distance(stander, goal) > 4 * stander.radius + ('radius' in goal ? (goal.radius as number) : 0)
  );
}

function wait(member: Member, order: Order): void {
  const { world } = member;
  member.state = 'waiting';
  member.veer = member.stalledFor = 0;
  order.tries = Math.min(MOST_TRIES, order.tries + (isRingFull(member, order) ? 2 : 1));
  order.triedIn = world.epoch;
  order.membersSeen = order.aim.members.size;
  order.waitedAt = Math.min(order.waitedAt, member.way ? member.remaining : Infinity);
  order.retryAt = world.clock + 0.5 * order.tries;
  // A chart is too rough to lead it round a holder that it touches, and does not know where the goal is in sight.
  const { isShared, options } = order.aim;
  const isBeyondChart = member.blocker?.mode === HOLDING || (options.sight && member.remaining < (options.within ?? 0));
  if (!isShared || order.aloneUntil === Infinity || !isBeyondChart) return;
  order.aloneUntil = Infinity;
  member.replan();
}

function afterWaiting(member: Member, order: Order): void {
  const { world } = member;
  const blocker = member.blocker as Member | undefined;
  const reached = goalInRange(member, order, CAUGHT);
  // A fellow has been sent away or removed, so there may be room close by.
  if (order.aim.members.size < order.membersSeen) [order.tries, order.membersSeen] = [0, 0];
  if (reached >= 0) settle(member, order, reached);
  else if (isCrowdedOut(member, order, blocker && blocker.mode <= HOLDING ? blocker : undefined))
    settle(member, order, member.way?.end.goalIndex ?? 0);
  else if (
    world.clock >= order.retryAt &&
    ((order.tries < MOST_TRIES && world.clock < world.epochAt + SETTLES_WITHIN) || order.triedIn !== world.epoch) &&
    hasRoom(member, order, blocker)
  ) {
    member.state = member.way ? 'moving' : 'planning';
    [order.best, order.futileFor] = [Infinity, 0];
    // One that has been pushed far back would have to win all that again before its steps counted.
    if (
      order.triedIn === world.epoch &&
      member.remaining > order.record + 4 * member.radius &&
      order.record > -Infinity &&
      order.pardons++ < MOST_TRIES
    )
      order.record = member.remaining;
    if (!member.way) member.replan();
  }
}

/** One who stands in its way for some other reason may be pushed aside, so that is worth a try too. */
function hasRoom(member: Member, order: Order, blocker: Member | undefined): boolean {
  if (!blocker || blocker.state === 'moving' || (order.tries === 0 && member.remaining < 8 * member.radius))
    return true;
  // In a ring of units that wait for each other, the one that is furthest on goes first.
  if (mayMoveUp(blocker, order) || (blocker.state === 'waiting' && blocker.remaining >= member.remaining)) return true;
  const isFellow = blocker.order?.aim === order.aim || (!!member.quarry && blocker.quarry === member.quarry);
  return (
    !isFellow && blocker.state !== 'holding' && blocker.state !== 'steered' && blocker.mass <= IMMOVABLE * member.mass
  );
}

/** One that has been pushed from its place goes back, and a chaser follows its quarry. */
function afterResting(member: Member, order: Order): void {
  const { quarry, world, state } = member;
  const blocker = member.blocker as Member | undefined;
  if (blocker && world.clock < member.movesUpUntil && mayMoveUp(blocker, order))
    blocker.movesUpUntil = Math.max(blocker.movesUpUntil, member.movesUpUntil);
  const isPushed = member.vx !== 0 || member.vy !== 0;
  if (quarry && state === 'blocked') {
    if (distance(order.plannedFor ?? quarry, quarry) > member.radius + quarry.radius + member.planner.grid.cellSize / 2)
      member.replan(false);
  } else if (!quarry && order.aim.members.size < order.membersSeen) {
    // A fellow has left. One that the heap kept from the goal walks in.
    const { target, options, members } = order.aim;
    order.membersSeen = members.size;
    const isOutside =
      Array.isArray(target) &&
      distance(member, target[order.goalIndex ?? 0]) > NEAR_ENOUGH * member.radius &&
      !isAmongFellows(member, order);
    if (!isOutside || state !== 'arrived' || order.group || order.isDetoured || options.within) return;
    order.record = order.best = Infinity;
    member.replan(false);
  } else if (quarry || (isPushed && state === 'arrived')) {
    const hasRange = !order.isDetoured && (!!quarry || (order.aim.options.within ?? 0) > 0);
    if (
      hasRange
        ? goalInRange(member, order, KEPT) >= 0
        : isAmongFellows(member, order) || distance(member, order.settledAt ?? member) <= member.radius
    )
      return;
    member.replan(false);
    if (!isPushed) return;
    if (order.pardons++ < MOST_TRIES) [order.record, order.tries] = [Infinity, 0];
    // It lets whoever pushes it go by first.
    wait(member, order);
    order.retryAt = world.clock + (quarry ? 0.1 : 0.5);
  }
}
