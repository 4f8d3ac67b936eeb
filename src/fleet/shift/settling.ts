// A robot that has been put somewhere without a plan may overlap a wall or a neighbour. It first drives clear of them.
import { directionOf, headingOf } from '../../geometry/angles.ts';
import { gapToSegment } from '../../geometry/polyline.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { pauseAt } from '../mover.ts';
import { topSpeedAlong } from '../pace.ts';
import type { Member } from './member.ts';
import type { Roster } from './roster.ts';
import { Step } from './track.ts';

/** A robot that is deeper in a wall than this share of its radius stays there. */
const DEEPEST = 0.5;
/** It is pushed out of its neighbours and of the walls by turns, at most this often. */
const MOST_PUSHES = 32;

export function settle(member: Member, roster: Roster): void {
  const { position, planner } = member;
  const { index } = roster.order;
  const neighbourAt = (place: Point): Member | undefined =>
    roster.members.find((other) => other !== member && distance(standOf(other), place) < index.reach(member, other));
  const isInWall = !canWalk(planner, position, position);
  const neighbour = neighbourAt(position);
  member.heldUpBy = undefined;
  member.isBuried = false;
  if (!isInWall && !neighbour) {
    member.isUnsettled = false;
    return;
  }
  const within = DEEPEST * member.size;
  const offWalls = isInWall ? planner.nearestPoint(position, { within }) : position;
  member.isBuried = !offWalls;
  const mayMove = !member.isHalted && !member.dwellingAt;
  const place = offWalls && mayMove ? offNeighbours(member, offWalls, neighbourAt) : undefined;
  if (place) escape(member, place, roster);
  else if (offWalls) {
    // Then the neighbour must be the one to move.
    member.heldUpBy = neighbour ?? neighbourAt(offWalls);
    if (member.heldUpBy && !member.heldUpBy.isUnsettled && member.heldUpBy.cleared === 0)
      roster.cut(member.heldUpBy, 0);
  }
}

/** One that is escaping counts as being out already. */
function standOf(member: Member): Point {
  return member.isEscaping ? member.steps[0].b : member.position;
}

function offNeighbours(
  member: Member,
  start: Point,
  neighbourAt: (place: Point) => Member | undefined,
): Point | undefined {
  const { planner, position, radius } = member;
  let place: Point | undefined = start;
  for (let push = 0; place && push < MOST_PUSHES; push++) {
    const other = neighbourAt(place);
    if (!other) return canWalk(planner, start, place) ? place : undefined;
    const centre = standOf(other);
    const gap = distance(centre, place);
    const facing = directionOf(member.yaw);
    const away = gap > 0 ? place : { x: place.x - facing.x, y: place.y - facing.y };
    // A little further than it must, so that two pushes at an angle soon end.
    const pushed = lerp(centre, away, (1.001 * (radius + other.radius)) / distance(centre, away));
    const comesNearer =
      gapToSegment(centre, position, pushed) < 0.99 * Math.min(distance(centre, position), radius + other.radius);
    place = comesNearer ? undefined : planner.nearestPoint(pushed, { within: radius });
  }
  return undefined;
}

function escape(member: Member, place: Point, roster: Roster): void {
  const step = new Step(member, 'escape', member.position, place);
  step.heading = headingOf(step.a, place);
  step.pause = pauseAt(member, member.yaw, step.heading);
  step.topSpeed = topSpeedAlong(member.planner[STATE].map, step.a, place, member.speed);
  step.from = roster.clock;
  step.duration = step.length / step.topSpeed;
  member.isUnsettled = false;
  // Those that are planned to pass its new place must give way before it can be cleared for that.
  member.steps.push(step);
  roster.evictFrom(member);
  // That may have cut this robot's own track too. If not, the step now takes its place in the order.
  if (member.steps.pop()) roster.order.add(step);
  member.cleared = member.steps.length;
}
