// Who gets which place round a group's goal. Those in front should take the far places, or they would block the rest.
// Both at the start and on the way, that follows from making the sum of the squared distances small.
import { distance, type Point } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Planner } from '../../planner/planner.ts';
import { SearchContext } from '../../search/best-first.ts';
import { runToEnd, type Task } from '../../search/budget.ts';
import { lastPoint } from '../guidance/way.ts';
import { IS_STALE } from '../motion/records.ts';
import { isBeyondWindow, isInFrame } from '../motion/walls.ts';
import { Places, placesUnseen, radiusOf } from '../spread.ts';
import { isCutOff } from './cut-off.ts';
import { reaim } from './giving.ts';
import { matched, uncross } from './matching.ts';
import { aimFor } from './aims.ts';
import type { Group, Member, Order, World } from './model.ts';

/** A unit's own place, and the middle of its part of the group. */
interface Post {
  readonly place: Point;
  readonly centre: Point;
}

/**
 * For groups that have been asked for their places before the budget has allowed for them.
 * Nothing else reads these.
 */
const previews = new WeakMap<Group, Map<Member, Post>>();

export function* placeGroup(group: Group, members: readonly Member[], context: SearchContext): Task<void> {
  const posts = yield* postsFor(group, members, context);
  group.reach = 0;
  for (const [member, { place, centre }] of posts) {
    const { order, world, planner } = member;
    if (order?.group !== group) continue;
    group.reach = Math.max(group.reach, distance(place, group.goal));
    if (distance(centre, group.goal) > 0)
      reaim(member, order, aimFor(world, planner, [centre], order.aim.options, order.aim.seniority));
    order.place = place;
    member.replan();
  }
}

/**
 * A group that was sent with `together` moves at the speed of its slowest unit. This sets that speed again when groups have changed.
 * A unit whose speed is 0 does not count, or it would stop them all.
 */
export function paceGroups(world: World): void {
  if (!world.hasRegrouped) return;
  world.hasRegrouped = false;
  const paced = world.all.flatMap((member) => {
    const group = member.order?.group;
    return group && group.speed < Infinity ? [{ member, group }] : [];
  });
  for (const { group } of paced) group.speed = Number.MAX_VALUE;
  for (const { member, group } of paced) {
    group.speed = Math.min(group.speed, member.speed || Infinity);
    member.mark(IS_STALE);
  }
}

/** A unit's place, or the one that it would get now. */
export function placeOf(member: Member, { group, place }: Order): Point | undefined {
  if (!group || group.reach !== undefined) return place;
  const members = (): Member[] => member.world.all.filter(({ order }) => order?.group === group);
  const posts = previews.get(group) ?? runToEnd(postsFor(group, members(), new SearchContext()));
  previews.set(group, posts);
  return posts.get(member)?.place;
}

/**
 * The largest units get the middle, or each an offset.
 * Those for whom there is no room are sent to the middle itself.
 */
function* postsFor(group: Group, members: readonly Member[], context: SearchContext): Task<Map<Member, Post>> {
  const { goal, formation } = group;
  const wanted = new Map<Member, Point>();
  for (const member of members) {
    const offset = member.order?.offset;
    if (offset) wanted.set(member, { x: goal.x + offset.x, y: goal.y + offset.y });
  }
  const planners = [...new Set(members.map(({ planner }) => planner))].sort((a, b) => radiusOf(b) - radiusOf(a));
  const kinds = planners.map((planner) => members.filter((member) => member.planner === planner));
  if (formation === 'given') for (const kind of kinds) yield* uncross(kind, wanted, context);
  if (!isInFrame(planners[0], goal, 0)) return postsUnseen(members, goal, radiusOf(planners[0]), wanted);

  const places = new Places(radiusOf(planners[0]), formation !== 'none');
  const posts = new Map<Member, Post>();
  for (const [index, planner] of planners.entries()) {
    const kind = kinds[index];
    const parties = planner.isClear([goal]) ? [{ party: kind, centre: goal }] : partiesAtWall(planner, kind, goal);
    for (const { party, centre } of parties) {
      const own = !planner.isClear([centre])
        ? undefined
        : formation === 'none'
          ? matched(party, yield* places.take(planner, centre, party.length, context))
          : yield* fitted(party, centre, wanted, places, context);
      for (const member of party) posts.set(member, { place: own?.get(member) ?? centre, centre });
    }
  }
  return posts;
}

/** For a goal outside the frame. The places move later if a wall turns up there. */
function postsUnseen(
  members: readonly Member[],
  goal: Point,
  radius: number,
  wanted: ReadonlyMap<Member, Point>,
): Map<Member, Post> {
  const square = placesUnseen(goal, radius, members.length);
  return new Map(
    members.map((member, index) => [member, { place: wanted.get(member) ?? square[index], centre: goal }]),
  );
}

/**
 * Those who can reach the wall that a goal lies in gather at their own side of it.
 * Those who are cut off choose their places last.
 */
function partiesAtWall(planner: Planner, members: Member[], goal: Point): { party: Member[]; centre: Point }[] {
  const sides = byRegion(planner, members).map((party) => ({
    party,
    centre: planner.nearestPoint(goal, { reachableFrom: party[0] }) ?? goal,
  }));
  const cutOff = sides.filter(({ centre }) => isCutOff(planner, centre, goal));
  return [
    ...sides.filter((side) => !cutOff.includes(side)),
    ...cutOff.map(({ party }) => ({ party, centre: planner.nearestPoint(goal) ?? goal })),
  ];
}

/** Those whose places fit take them first. Each of the others gets the nearest that does. */
function* fitted(
  party: readonly Member[],
  centre: Point,
  wanted: ReadonlyMap<Member, Point>,
  places: Places,
  context: SearchContext,
): Task<Map<Member, Point>> {
  const { planner } = party[0];
  const own = new Map<Member, Point>();
  for (const member of party) {
    const place = wanted.get(member) ?? centre;
    const mayBeReached = isBeyondWindow(planner, place) || planner.connected(centre, place);
    if (mayBeReached && places.claim(place, radiusOf(planner))) own.set(member, place);
  }
  for (const member of party.filter((each) => !own.has(each))) {
    const nearest = planner.nearestPoint(wanted.get(member) ?? centre, { reachableFrom: centre }) ?? centre;
    own.set(member, (yield* places.take(planner, nearest, 1, context)).at(0) ?? nearest);
    if (context.mustPauseAfter(1)) yield;
  }
  return own;
}

function byRegion(planner: Planner, members: Member[]): Member[][] {
  const parties: Member[][] = [];
  for (const member of members) {
    const party = parties.find(([first]) => planner.connected(member, first));
    if (party) party.push(member);
    else parties.push([member]);
  }
  return parties;
}

/**
 * Lets a unit exchange places with one of its group and kind who is in its way, if that makes their ways shorter. One who
 * has arrived moves up in any case, if the unit gets no further. Returns whether they did.
 */
export function tradePlaces(member: Member, other: Member): boolean {
  const { order, planner, radius } = member;
  const its = other.order;
  if (!order?.place || !its?.place || its.aim !== order.aim || order.group?.formation !== 'none') return false;
  if (other.crossing || other.isLed || order.hasStopsLeft || distance(member, order.place) < 1.5 * radius) return false;
  const gain =
    (other.x - member.x) * (order.place.x - its.place.x) + (other.y - member.y) * (order.place.y - its.place.y);
  const isNear = member.remaining < 2 * (order.group.reach ?? 0) + 4 * radius;
  const movesUp = other.state === 'arrived' && (gain > 0 || member.stuckFor > 0.1) && !member.world.hasGivenUp;
  const areCrossing = member.slowness > 0.2 && gain > radius * radius && isOnLastLeg(member) && isOnLastLeg(other);
  if (!movesUp && !(areCrossing && isNear)) return false;
  [order.place, its.place] = [its.place, order.place];
  [order.homePlace, its.homePlace] = [its.homePlace, order.homePlace];
  for (const each of [member, other]) {
    const own = each.order as Order;
    const place = own.place as Point;
    own.isAlone = true;
    each.forgetStall();
    if (canWalk(planner, each, place)) each.follow(lastPoint(place, 'goal', 0));
    else each.replan(false);
  }
  return true;
}

const isOnLastLeg = ({ state, way }: Member): boolean => state === 'moving' && !way?.next;
