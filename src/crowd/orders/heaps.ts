// Where units come to rest. Only one fits on a goal, so the others arrive in a heap round it. A unit belongs to the heap
// for as long as bodies that have arrived there join it to the goal. That is worked out from where the bodies are.
import { distance, type Point } from '../../grid/point.ts';
import type { WayEnd } from '../guidance/way.ts';
import { isCutOff } from './cut-off.ts';
import type { Member, Order, World } from './model.ts';
import { goalInRange, KEPT } from './range.ts';

/** The heaps are worked out this often, in seconds. */
const EVERY = 0.1;
/** Two bodies of a heap are joined up to this many times their summed radii apart. */
const JOINED = 1.4;
/** A goal in the middle of three bodies is this many radii from each, or less, if they are joined. */
const BETWEEN_BODIES = 1.7;
/** Bodies cover about this share of the ground in a heap. */
const PACKING = 0.65;

/** It stays where it is. If its goal is cut off, it has not arrived. */
export function settle(member: Member, order: Order, goalIndex: number): void {
  const { quarry, goals } = order.aim;
  const goal = order.place ?? quarry?.position ?? goals[goalIndex];
  const end = member.way?.end;
  const isShort = end?.kind === 'nearest' && goalInRange(member, order, KEPT) < 0;
  member.state = isShort && (quarry || isCutOff(member.planner, end, goal)) ? 'blocked' : 'arrived';
  member.release();
  member.setWay(undefined);
  member.forgetStall();
  member.isInPass = false;
  order.goalIndex = goalIndex;
  order.restsAt = isShort ? { x: end.x, y: end.y } : goal;
  order.isShort = isShort;
  order.heapRadius = 0;
  order.needsWay = false;
  order.obstacles = [];
}

/** Does `other` rest in the heap that a unit makes for? */
export function isInHeapOf(member: Member, order: Order, other: Member): boolean {
  const end = member.way?.end;
  if (!end || order.hasStopsLeft) return false;
  return shareHeap(member, endOf(order, end), end.kind === 'nearest', other);
}

/** The middle of the heap that a unit makes for. */
export function middleOfHeap(order: Order, end: WayEnd): Point {
  return end.kind === 'goal' && order.group ? order.aim.goals[0] : end;
}

function endOf({ place }: Order, end: WayEnd): Point {
  return end.kind === 'goal' ? (place ?? end) : end;
}

/**
 * May a unit count as arrived because it stands against `other`, which has come to rest?
 * `other` may have stopped short of its goal, as a large body does at a door. A unit that can get through must not stop with it.
 */
function shareHeap(member: Member, end: Point, isShort: boolean, other: Member): boolean {
  const own = member.order as Order;
  const its = other.order;
  if (!its?.restsAt || (own.hasRange && !isShort) || (its.hasRange && !its.isShort)) return false;
  if (other.state === 'blocked' && !isShort) return false;
  if (member.state === 'blocked' && !its.isShort) return false;
  if (own.group && own.group === its.group && isShort === its.isShort) return isShort || own.group.formation === 'none';
  return distance(end, its.restsAt) < member.radius + other.radius;
}

/** Returns those who have arrived, and are now neither at their goals nor in a heap. */
export function findStrays(world: World): Member[] {
  if (world.clock < world.heapsDue) return [];
  world.heapsDue = world.clock + EVERY;
  const strays: Member[] = [];
  const offGoals: Member[] = [];
  for (const member of world.all) {
    const { order } = member;
    if (!order?.restsAt || member.crossing) continue;
    if (order.hasRange && !order.isShort) {
      if (!member.quarry && goalInRange(member, order, KEPT) < 0) strays.push(member);
    } else if (gapToGoal(member) > 1) offGoals.push(member);
    else
      order.heapRadius = Math.max(
        member.radius / Math.sqrt(PACKING),
        order.group?.formation === 'none' ? (order.group.reach ?? 0) : 0,
      );
  }
  const seen = new Set<Member>();
  for (const first of offGoals) {
    if (seen.has(first)) continue;
    const heap = new Set([first]);
    for (const member of heap) for (const other of joinedTo(member)) heap.add(other);
    const members = [...heap];
    const isAtGoal = members.some((member) => gapToGoal(member) <= (heap.size > 2 ? BETWEEN_BODIES : 1));
    const heapRadius = Math.sqrt(members.reduce((sum, { radius }) => sum + radius * radius, 0) / PACKING);
    for (const member of members) {
      (member.order as Order).heapRadius = heapRadius;
      if (!isAtGoal && !seen.has(member) && member.state === 'arrived') strays.push(member);
      seen.add(member);
    }
  }
  return strays;
}

function joinedTo(member: Member): Member[] {
  const { world, radius } = member;
  const { restsAt, isShort } = member.order as Order;
  const isJoined = (other: Member): boolean =>
    distance(member, other) <= JOINED * (radius + other.radius) && shareHeap(member, restsAt as Point, isShort, other);
  return world.neighbours.meeting(member, member, 2 * radius).filter(isJoined);
}

/** In its own radii. */
function gapToGoal(member: Member): number {
  const gap = distance(member, (member.order as Order).restsAt as Point);
  return gap === 0 ? 0 : gap / member.radius;
}
