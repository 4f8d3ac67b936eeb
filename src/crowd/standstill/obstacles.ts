// What the bodies round a unit are to it, and how it remembers those that are in its way.
import { distance, norm } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { HOLDING, WALKING } from '../motion/records.ts';
import { IMMOVABLE } from '../motion/contacts.ts';
import type { Member, Order, Sighting, UnitState } from '../orders/model.ts';

/** A unit is stuck once it has got no further for this many seconds, and for as long as it takes to turn round. */
const PATIENCE = 0.35;
/** Where the right of way can part two, it has this many times a unit's patience to do so. */
export const LONG_PATIENCE = 5;
/** Two bodies are in touch up to this many times their summed radii apart. */
const IN_TOUCH = 1.35;

export function isStuck(member: Member, times = 1): boolean {
  return member.stuckFor > times * PATIENCE + Math.PI / member.turnRate;
}

/** Does it walk, and get further? */
export function getsOn(member: Member): boolean {
  if (member.mode <= HOLDING) return false;
  return member.mode === WALKING ? !isStuck(member) : member.vx !== 0 || member.vy !== 0;
}

/** Have two been sent to the same goal, or in the same group? */
export function areFellows({ order: one }: Member, { order: other }: Member): boolean {
  return one !== undefined && one.aim.key === other?.aim.key;
}

/** The older order goes first, and of two with one order the unit that was added first. */
export function outranks(a: Member, b: Member): boolean {
  return a.seniority < b.seniority || (a.seniority === b.seniority && a.id < b.id);
}

/** Is `other` as good as a wall to a unit? */
export function isWallFor(member: Member, other: Member): boolean {
  if (getsOn(other) || other === member.quarry) return false;
  // Of two foes who are stuck on each other only one gives way, or both would turn back and meet again elsewhere.
  if (other.teamNumber !== member.teamNumber) return other.mode !== WALKING || other.id < member.id;
  const { state, order } = other;
  if (state === 'holding' || state === 'steered') return true;
  if (state === 'arrived' && order?.hasRange && areFellows(member, other)) return true;
  return (state === 'idle' || state === 'arrived') && other.mass > IMMOVABLE * member.mass;
}

/** Can a unit ask `other` to make way? */
export function mayAsk(member: Member, other: Member): boolean {
  const { state } = other;
  const isFree = state !== 'holding' && state !== 'steered' && other.speed > 0 && !other.knock;
  return isFree && other.teamNumber === member.teamNumber && other !== member.quarry && !isWallFor(member, other);
}

/** Those in touch with it, with the one that is most in its way first. */
export function touching(member: Member): Member[] {
  const { radius, wishX, wishY } = member;
  const behindness = (other: Member): number =>
    ((member.x - other.x) * wishX + (member.y - other.y) * wishY) / (distance(member, other) || 1);
  return member.world.neighbours
    .meeting(member, member, 2 * radius)
    .filter((other) => distance(member, other) < IN_TOUCH * (radius + other.radius))
    .sort((a, b) => behindness(a) - behindness(b));
}

/** Do walls leave no room to walk past it on either side? */
export function isInPass({ planner, position, radius, wishX, wishY }: Member): boolean {
  const share = (1.5 * radius) / norm(wishX, wishY);
  const hasRoom = (side: number): boolean =>
    canWalk(planner, position, { x: position.x - side * share * wishY, y: position.y + side * share * wishX });
  return share < Infinity && !hasRoom(1) && !hasRoom(-1);
}

/** It stands until the one in front, or any of some others, has gone. */
export function wait(member: Member, order: Order, blocker: Member, others: readonly Member[] = []): void {
  const { quarry } = order.aim;
  member.state = 'waiting';
  member.waitsFor = blocker;
  member.asksFor = undefined;
  order.obstacles = [...new Set([blocker, ...others, ...(quarry ? [quarry] : [])])].map(sightingOf);
}

export function sightingOf(member: Member): Sighting {
  return { member, x: member.x, y: member.y, state: roleOf(member) };
}

export function hasAnyGone(sightings: readonly Sighting[]): boolean {
  return sightings.some((sighting) => {
    const { member, state } = sighting;
    if (!member?.world.members.has(member) || member.crossing) return true;
    return distance(member, sighting) > member.radius || roleOf(member) !== state;
  });
}

/** One that tries again and gives up again has changed nothing for others. */
function roleOf(member: Member): UnitState {
  return member.isOnItsWay ? 'moving' : member.state;
}
