// Who gets which place round a group's goal. Those in front should take the far places, or they would block the rest.
// Both at the start and on the way, that follows from making the sum of the squared distances small.
import type { Point } from '../grid/point.ts';
import type { Planner } from '../planner/planner.ts';
import type { Body } from './body.ts';
import type { Member } from './member.ts';
import { Places, radiusOf } from './spread.ts';
import { canWalk } from './walls.ts';

/** The largest units get the middle. Those for whom there is no room are sent to the goal itself. */
export function placesFor(members: readonly Member[], goal: Point): Map<Member, Point> {
  const planners = [...new Set(members.map(({ planner }) => planner))].sort((a, b) => radiusOf(b) - radiusOf(a));
  const places = new Places(radiusOf(planners[0]));
  const chosen = new Map(members.map((member) => [member, goal]));
  for (const planner of planners) {
    const kind = members.filter((member) => member.planner === planner);
    // A goal in a wall has a side for each region that the units stand in.
    const fits = planner.isClear([goal]);
    for (const party of fits ? [kind] : byRegion(planner, kind)) {
      const centre = fits ? goal : planner.nearestPoint(goal, { reachableFrom: party[0].body });
      const own = centre ? places.take(planner, centre, party.length) : [];
      match(party.slice(0, own.length), own, (member, place) => chosen.set(member, place));
    }
  }
  return chosen;
}

function byRegion(planner: Planner, members: Member[]): Member[][] {
  const parties: Member[][] = [];
  for (const member of members) {
    const party = parties.find(([first]) => planner.connected(member.body, first.body));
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
  members.sort((a, b) => a.body[axis] - b.body[axis]);
  places.sort((a, b) => a[axis] - b[axis]);
  const half = members.length >> 1;
  match(members.slice(0, half), places.slice(0, half), pair, axis === 'x' ? 'y' : 'x');
  match(members.slice(half), places.slice(half), pair, axis === 'x' ? 'y' : 'x');
}

/** Lets a unit on its last leg exchange places with a neighbour of its group and kind, if they are in each other's way. */
export function tradePlaces(member: Member, members: ReadonlyMap<Body, Member>): void {
  const { body, order } = member;
  if (!order?.group || !order.end || !body.isDeflected || !isOnLastLeg(member)) return;
  for (const neighbor of body.neighbors) {
    const partner = members.get(neighbor) as Member;
    const other = partner.order;
    if (other?.group !== order.group || !other.end || neighbor.planner !== body.planner) continue;
    const gain =
      (neighbor.x - body.x) * (order.end.x - other.end.x) + (neighbor.y - body.y) * (order.end.y - other.end.y);
    if (gain <= body.radius * body.radius || !(partner.state === 'arrived' || isOnLastLeg(partner))) continue;
    if (!canWalk(body.planner, body, other.end) || !canWalk(body.planner, neighbor, order.end)) continue;
    [member.order, partner.order] = [other, order];
    body.course.reset(other.end);
    neighbor.course.reset(order.end);
    partner.state = 'moving';
    return;
  }
}

function isOnLastLeg({ state, body, isSearching, crossing }: Member): boolean {
  return state === 'moving' && body.course.size === 1 && !isSearching && !crossing;
}
