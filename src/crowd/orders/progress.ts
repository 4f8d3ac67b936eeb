// What each step means for a unit's order: it may have made a stop, arrived, got stuck, or been freed.
import { distance } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isFixed, type Waypoint } from '../guidance/way.ts';
import { IS_STALE } from '../motion/records.ts';
import { goOnMakingWay } from '../standstill/making-way.ts';
import { hasAnyGone, isStuck } from '../standstill/obstacles.ts';
import { askWhy, runInto } from '../standstill/why.ts';
import { settle } from './heaps.ts';
import { enterLink } from './links.ts';
import { keepWayGood, takeLineToQuarry } from './looking.ts';
import type { Member, Order } from './model.ts';
import { CAUGHT, goalInRange, KEPT } from './range.ts';

/** A unit looks round about this often, in seconds. */
const LOOK_EVERY = 0.15;
/** In a crowd, a goal counts as reached from this many radii, and from one radius by a unit that is stuck. */
const AT_GOAL = 0.3;
/** For a stop or a link, the same. */
const AT_STOP = 2.2;
const AT_STOP_IF_STUCK = 6;
/** A waiting unit goes on once it is this many times their summed radii from the one that it waits for. */
const PARTED = 1.5;
/** In radii: by how much a unit must beat its record to have got somewhere. */
const GAIN = 0.25;
const GAIN_IN_MELEE = 8;

export function afterStep(member: Member): void {
  const { order, world } = member;
  if (order && !member.isLed) {
    const { state } = member;
    if (state === 'moving') afterWalking(member, order);
    else if (member.quarry && order.restsAt) watchQuarry(member, order);
  }
  if (world.clock < member.lookAt || member.crossing) return;
  member.mark(IS_STALE);
  // Units look in different frames, so that no frame has all the work.
  member.isFarOff = order !== undefined && isFarOff(member, order);
  const period = member.isFarOff ? 2 * LOOK_EVERY : LOOK_EVERY;
  member.lookAt = world.clock + period * (0.8 + (member.id % 17) / 40);
  if (member.isMakingWay) goOnMakingWay(member);
  else if (order && !member.isLed) look(member, order);
}

/** Is it so far from its quarry that it cannot catch that before it next looks round? */
function isFarOff(member: Member, { aim: { quarry, options } }: Order): boolean {
  if (!quarry || member.way?.end.kind !== 'goal') return false;
  const closing = member.topSpeed / member.ground + quarry.topSpeed / quarry.ground;
  return distance(member, quarry) > options.within + 4 * (member.radius + quarry.radius) + 4 * LOOK_EVERY * closing;
}

function afterWalking(member: Member, order: Order): void {
  const { way } = member;
  const reached = member.isFarOff ? -1 : goalInRange(member, order, CAUGHT);
  if (reached >= 0) settle(member, order, reached);
  else if (way && isFixed(way) && hasReached(member, order, way)) reach(member, order, way);
  else if (member.blocker && (!member.isFarOff || member.world.hasGivenUp)) runInto(member, order, member.blocker);
}

/** A unit that nobody disturbs comes to the very point. */
function hasReached(member: Member, order: Order, point: Waypoint): boolean {
  const gap = distance(member, point);
  if (gap === 0 || !member.isCrowded) return gap === 0;
  const { radius } = member;
  if (!point.next)
    return !order.hasRange && gap <= (member.touches > 0 && (isStuck(member) || !order.group) ? 1 : AT_GOAL) * radius;
  const groupReach = point.stops > 0 ? (order.group?.reach ?? 0) : 0;
  const isNear = gap <= groupReach + (isStuck(member) ? AT_STOP_IF_STUCK : AT_STOP) * radius;
  return isNear && canWalk(member.planner, member, point);
}

/** Acts on a stop, a link or the end of the way. */
function reach(member: Member, order: Order, way: Waypoint): void {
  const { next, stops, end } = way;
  order.stopsMade = Math.min(order.via.length, order.stopsMade + stops);
  const isAtGoal = end.kind === 'goal';
  const mustGoOn = order.needsWay || (isAtGoal && (member.quarry ?? (order.place && distance(order.place, way) > 0)));
  if (next?.byLink) enterLink(member, { ...way, stops: 0 }, next);
  else if (next) member.setWay(next);
  else if (mustGoOn) {
    order.isAlone ||= order.place !== undefined;
    member.replan(false);
  } else settle(member, order, end.goalIndex);
}

/** A chaser that has come to rest sets off again when its quarry gets away. */
function watchQuarry(member: Member, order: Order): void {
  const quarry = order.aim.quarry as Member;
  if (member.state === 'blocked') {
    const moved = distance(order.plannedFor ?? quarry, quarry);
    if (moved > member.radius + quarry.radius + member.planner.grid.cellSize / 2) member.replan(false);
  } else if (goalInRange(member, order, KEPT) < 0 && !takeLineToQuarry(member, order)) member.replan(false);
}

function look(member: Member, order: Order): void {
  const { state, waitsFor } = member;
  if (state === 'moving') {
    noteRecord(member, order);
    if (hasAnyGone(order.obstacles)) member.replan();
    keepWayGood(member, order);
    if (member.state === 'moving') askWhy(member, order);
  } else if (state === 'waiting') {
    const reached = goalInRange(member, order, CAUGHT);
    if (reached >= 0) settle(member, order, reached);
    else if (!waitsFor || distance(member, waitsFor) > PARTED * (member.radius + waitsFor.radius)) goOn(member, order);
    else if (!member.world.hasGivenUp && hasAnyGone(order.obstacles)) goOn(member, order);
  }
}

function goOn(member: Member, order: Order): void {
  order.obstacles = [];
  member.release();
  member.forgetStall();
  if (member.isTight || !member.way) member.replan();
}

/**
 * Stirs the crowd if the unit has got further than ever before.
 * That can happen only so often, and so a crowd comes to rest.
 */
function noteRecord(member: Member, order: Order): void {
  const { world, remaining, radius, quarry } = member;
  // A quarry may have moved since. Units that only chase each other do not stir the crowd, and so do not renew their records.
  if (quarry && order.recordSince < world.stirredAt) {
    order.record = Infinity;
    order.recordSince = world.clock;
  }
  // Among units that mill round each other, some small gain is always being made by chance.
  if (quarry?.quarry && !member.isFarOff) return;
  const step = (quarry?.quarry ? GAIN_IN_MELEE : GAIN) * radius;
  if (!member.way || !(remaining < order.record - step)) return;
  order.record = remaining;
  if (quarry) world.chasedAt = world.clock;
  else world.stir();
}
