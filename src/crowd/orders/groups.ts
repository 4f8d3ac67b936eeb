// Who gets which place round a group's goal. Those in front should take the far places, or they would block the rest.
// Both at the start and on the way, that follows from making the sum of the squared distances small.
import { distance, type Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import { lastPoint } from '../guidance/way.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isInFrame } from '../motion/walls.ts';
import { Places, radiusOf } from '../spread.ts';
import { isCutOff } from './cut-off.ts';
import type { Member } from './member.ts';

/** A unit changes places this often at most. */
const MOST_TRADES = 24;
/** The radii between places that are laid out unseen. */
const UNSEEN_SPACING = 2.5;

/** A unit's own place, and the middle of its part of the group. */
export interface Post {
  readonly place: Point;
  readonly centre: Point;
}

/** The largest units get the middle, or each its offset. Those for whom there is no room are sent to the middle itself. */
export function postsFor(members: readonly Member[], goal: Point, offsets?: Map<Member, Point>): Map<Member, Post> {
  const planners = [...new Set(members.map(({ planner }) => planner))].sort((a, b) => radiusOf(b) - radiusOf(a));
  if (!isInFrame(planners[0], goal, 0)) return postsUnseen(members, goal, radiusOf(planners[0]), offsets);
  const places = new Places(radiusOf(planners[0]), offsets !== undefined);
  const posts = new Map<Member, Post>();
  for (const planner of planners) {
    const kind = members.filter((member) => member.planner === planner);
    const parties = planner.isClear([goal]) ? [{ party: kind, centre: goal }] : partiesAtWall(planner, kind, goal);
    for (const { party, centre } of parties) {
      for (const member of party) posts.set(member, { place: centre, centre });
      if (!planner.isClear([centre])) continue;
      if (offsets)
        takeOffsets(
          planner,
          party,
          centre,
          (member) => ({ x: goal.x + (offsets.get(member)?.x ?? 0), y: goal.y + (offsets.get(member)?.y ?? 0) }),
          places,
          posts,
        );
      else {
        const own = places.take(planner, centre, party.length);
        match(party.slice(0, own.length), own, (member, place) => posts.set(member, { place, centre }));
      }
    }
  }
  return posts;
}

/** Nothing is known of the walls round a goal outside the frame. So the places are a square, and move if a wall turns up there. */
function postsUnseen(
  members: readonly Member[],
  goal: Point,
  radius: number,
  offsets?: Map<Member, Point>,
): Map<Member, Post> {
  const side = Math.ceil(Math.sqrt(members.length));
  const offsetOf = (line: number): number => (line - (side - 1) / 2) * UNSEEN_SPACING * radius;
  return new Map(
    members.map((member, index) => {
      const { x, y } = offsets?.get(member) ?? { x: offsetOf(index % side), y: offsetOf(Math.floor(index / side)) };
      return [member, { place: { x: goal.x + x, y: goal.y + y }, centre: goal }];
    }),
  );
}

/** Those who can reach the wall that a goal lies in gather at their own side of it. Those who are cut off choose their places last. */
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
function takeOffsets(
  planner: Planner,
  party: Member[],
  centre: Point,
  wanted: (member: Member) => Point,
  places: Places,
  posts: Map<Member, Post>,
): void {
  const moved = party.filter((member) => {
    const place = wanted(member);
    const fits = planner.connected(centre, place) && places.claim(place, radiusOf(planner));
    if (fits) posts.set(member, { place, centre });
    return !fits;
  });
  for (const member of moved) {
    const nearest = planner.nearestPoint(wanted(member), { reachableFrom: centre }) ?? centre;
    posts.set(member, { place: places.take(planner, nearest, 1).at(0) ?? nearest, centre });
  }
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

/** Cuts both lists in half across x or y, again and again, so that each unit keeps its part of the formation. */
function match(
  members: Member[],
  places: Point[],
  pair: (member: Member, place: Point) => void,
  axis: 'x' | 'y' = 'x',
): void {
  if (members.length === 1) pair(members[0], places[0]);
  if (members.length < 2) return;
  members.sort((a, b) => a[axis] - b[axis]);
  places.sort((a, b) => a[axis] - b[axis]);
  const half = members.length >> 1;
  match(members.slice(0, half), places.slice(0, half), pair, axis === 'x' ? 'y' : 'x');
  match(members.slice(half), places.slice(half), pair, axis === 'x' ? 'y' : 'x');
}

/**
 * Lets a unit exchange places with one of its group and kind who is in its way, if each then has less far to go. If it
 * `isHeldUp` by one who has arrived, that one moves up in any case. Returns whether they did.
 */
export function tradePlaces(member: Member, other: Member, isHeldUp: boolean): boolean {
  const [{ order, planner, radius }, its] = [member, other.order];
  if (!order?.place || !its?.place || its.aim !== order.aim || order.group?.isFormation || other.crossing) return false;
  if (order.trades >= MOST_TRADES || distance(member, order.place) < 1.5 * radius) return false;
  const gain =
    (other.x - member.x) * (order.place.x - its.place.x) + (other.y - member.y) * (order.place.y - its.place.y);
  const isNear = member.remaining < 2 * (order.group?.reach ?? 0) + 4 * radius;
  if (
    other.state === 'arrived'
      ? !isHeldUp && gain <= 0
      : gain <= radius * radius || !isNear || !isOnLastLeg(member) || !isOnLastLeg(other)
  )
    return false;
  [order.place, its.place] = [its.place, order.place];
  order.trades++;
  for (const each of [member, other]) {
    const own = each === member ? order : its;
    const place = own.place as Point;
    [own.best, own.futileFor, each.stalledFor] = [Infinity, 0, 0];
    each.restAt(undefined);
    if (canWalk(planner, each, place)) {
      each.setWay(lastPoint(place, 'goal', 0));
      each.state = 'moving';
    } else each.replan(false);
  }
  return true;
}

const isOnLastLeg = ({ state, way, lead }: Member): boolean => state === 'moving' && !lead && !way?.next;
