// Friends who stand in a unit's lane, or come against it, are led to lay-bys beside the lane. They go on when it has passed.
//
//     # # # # # b . .          u leaves the dead end. a and b back out, and wait beside its mouth.
//     u > a b . . . .
//     # # # # # a . .
import { gapToWay } from '../../geometry/polyline.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { listOf, stretchOf } from '../guidance/way.ts';
import { WALKING } from '../motion/records.ts';
import type { Member } from '../orders/model.ts';
import { explore, Ground } from './ground.ts';
import { areFellows, isStuck, isWallFor, mayAsk, outranks } from './obstacles.ts';

/** In radii of the unit that wants to pass: how far its lane is cleared, and how far lay-bys keep off it. */
const CLEARED = 24;
const KEPT_FREE = 96;
/** The search for a lay-by gives up after this many spots. */
const MOST_SPOTS = 512;

/**
 * One that `isCornered` cannot back off, and so goes before all others. Returns false, and changes nothing, if the one that is
 * directly in the way has nowhere to go.
 */
export function* clearLane(
  passer: Member,
  blocker: Member,
  isCornered: boolean,
  context: SearchContext,
): Task<boolean> {
  const { world, radius, order } = passer;
  const near = stretchOf(passer, passer.way, CLEARED * radius);
  const isInTheWay = (other: Member): boolean =>
    other !== blocker &&
    gapToWay(other, near) < radius + other.radius &&
    (other.x - passer.x) * passer.wishX + (other.y - passer.y) * passer.wishY > 0 &&
    !goesAlong(other, near) &&
    !areFellows(passer, other) &&
    !other.knot &&
    mayAsk(passer, other);
  const others = world.neighbours.meeting(passer, passer, CLEARED * radius).filter(isInTheWay);
  const errands = new Map<Member, Point[]>();
  const isFree = (member: Member, spot: Point): boolean =>
    [...errands].every(([other, way]) => distance(spot, way[way.length - 1]) >= member.radius + other.radius) &&
    world.neighbours
      .meeting(member, spot, 0.9 * member.radius)
      .every((other) => other.mode === WALKING || errands.has(other));
  for (const other of [blocker, ...others]) {
    // An older order gives way only if it would keep the first from getting out.
    const isBehindBlocker = gapToWay(other, errands.get(blocker) ?? []) < other.radius + blocker.radius;
    if (other !== blocker && !isCornered && other.state === 'moving' && outranks(other, passer) && !isBehindBlocker)
      continue;
    const way = yield* findLayBy(other, passer, (spot) => isFree(other, spot), context);
    if (way) errands.set(other, way);
    else if (other === blocker) return false;
  }
  if (passer.order !== order || !passer.isOnItsWay) return true;
  passer.release();
  passer.forgetStall();
  for (const [other, way] of errands) {
    if (!world.members.has(other) || !passer.canMeet(other) || !mayAsk(passer, other)) continue;
    other.release();
    // The way begins where it stands, which may also be where it ends.
    other.lead(way.length > 1 ? way.slice(1) : way);
    other.makeWayFor(passer);
    // Others with the same order would push it back again.
    if (isCornered && other.seniority <= passer.seniority) passer.seniority = other.seniority - 1;
  }
  return true;
}

/** Would a unit have room to let another pass, were there nobody else? */
export function* hasLayBy(member: Member, passer: Member, context: SearchContext): Task<boolean> {
  return (yield* findLayBy(member, passer, () => true, context)) !== undefined;
}

/** Does it walk towards the end of a lane? */
function goesAlong(other: Member, lane: readonly Point[]): boolean {
  const end = lane[lane.length - 1];
  return other.mode === WALKING && (end.x - other.x) * other.wishX + (end.y - other.y) * other.wishY > 0;
}

/** The way to the nearest free spot that is off a lane. */
function* findLayBy(
  member: Member,
  passer: Member,
  isFree: (spot: Point) => boolean,
  context: SearchContext,
): Task<Point[] | undefined> {
  const lane = stretchOf(passer, passer.way, KEPT_FREE * passer.radius);
  const touching = member.radius + passer.radius;
  const ground = new Ground(member, (other) => other === passer || isWallFor(member, other));
  // One that must come back may not go past where the other will stay, or that would be in its way in turn.
  const end = member.isOnItsWay && passer.way && !passer.quarry ? passer.way.end : undefined;
  const isPastEnd = (spot: Point): boolean => end !== undefined && distance(spot, end) < 0.75 * touching;
  const way = yield* explore<Point>(
    {
      starts: [member.position],
      stepsFrom: (from) =>
        ground
          .verticesFrom(from)
          .filter((spot) => !isPastEnd(spot))
          .map((spot) => [spot, ground.price(from, spot)]),
      isEnd: (spot) => gapToWay(spot, lane) >= touching && isFree(spot),
      most: MOST_SPOTS,
    },
    context,
  );
  return way && ground.straighten(way);
}

/** Called whenever a unit that makes way looks round. */
export function goOnMakingWay(member: Member): void {
  const { world, waitsFor: passer } = member;
  if (member.isLed) {
    const isThere = member.remaining <= member.radius / 4;
    if (isThere || isStuck(member, 3) || (!member.isOnCourse && !member.keepInSight())) member.endLead();
  }
  if (world.hasGivenUp) member.release();
  else if (!passer || !isComing(passer, member)) {
    member.waitsFor = member.isLed ? passer : goesFirst(member);
    if (!member.waitsFor || (member.isLed && !member.isOnItsWay)) member.release();
  }
}

/** Will it yet come nearer to a unit's lay-by? */
function isComing(passer: Member, member: Member): boolean {
  if (!passer.isOnItsWay || passer.crossing) return false;
  if (passer.isMakingWay) return !waitsOn(passer, member);
  if (passer.state === 'waiting' || passer.speed === 0 || passer.waitsFor === member) return false;
  const layBy = member.isLed && member.way ? member.way.end : member;
  const lane = stretchOf(passer, passer.way, KEPT_FREE * passer.radius);
  return !passer.way || gapToWay(layBy, lane) < distance(layBy, passer) - member.radius / 4;
}

/** One that must pass over a unit's goal to reach its own. Those who were parked in a pass go back deepest first. */
function goesFirst(member: Member): Member | undefined {
  const { way, world, radius } = member;
  // Of many with one goal, none has a place of its own to be kept from.
  if (!way || !member.isOnItsWay || member.order?.aim.members.size !== 1) return undefined;
  const passesOver = (one: Member, other: Member): boolean =>
    other.way !== undefined && gapToWay(other.way.end, [one, ...listOf(one.way)]) < one.radius + other.radius;
  const isBehind = (other: Member): boolean =>
    other.remaining - distance(other.way?.end ?? other, way.end) > member.remaining - 2 * (radius + other.radius);
  const mustGoFirst = (other: Member): boolean => {
    if (other.teamNumber !== member.teamNumber || !other.isOnItsWay || waitsOn(other, member)) return false;
    // Where one has no way home yet, it cannot be told.
    if (other.isMakingWay && (other.isLed || !other.way)) return other.waitsFor === member.waitsFor;
    const willGo = other.isMakingWay || (other.state === 'moving' && !other.isLed && other.waitsFor !== member);
    return willGo && isBehind(other) && passesOver(other, member) && !passesOver(member, other);
  };
  return world.neighbours.meeting(member, member, CLEARED * radius).find(mustGoFirst);
}

/** Does the chain of those that one makes way for lead to another? */
function waitsOn(first: Member, other: Member): boolean {
  const chain = new Set([first]);
  for (const { isMakingWay, waitsFor } of chain) if (isMakingWay && waitsFor) chain.add(waitsFor);
  return chain.has(other);
}
