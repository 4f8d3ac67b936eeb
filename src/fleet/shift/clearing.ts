// Gives each robot the ground that it may drive next. This alone keeps robots apart.
import type { Waypoint } from '../../geometry/polyline.ts';
import { turnBetween } from '../../geometry/angles.ts';
import { distance } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isBend } from '../mover.ts';
import type { Member } from './member.ts';
import type { Roster } from './roster.ts';
import type { Step } from './track.ts';

/** A robot is cleared for this many seconds of driving, and for its braking distance. */
const HORIZON = 3;
/**
 * A stretch ends before a sharper bend, in radians.
 * Otherwise a report could not tell the way out from the way back.
 */
const SHARPEST_BEND = 2.5;

export function clearAhead(member: Member, roster: Roster): void {
  const { steps } = member;
  if (member.isUnsettled) return;
  member.heldUpBy = undefined;
  if (member.isHalted) return;
  let wanted = HORIZON + member.speed / member.acceleration / 2 + member.share * (steps.at(0)?.duration ?? 0);
  for (let index = 0; index < steps.length && wanted > 0; wanted -= steps[index++].duration) {
    if (index < member.cleared) continue;
    const step = steps[index];
    if (step.number >= member.clearableUntil || (index > 0 && endsStretch(steps[index - 1], step))) return;
    if (step.stop?.dwell === Infinity && isAwaitingPlans(member, roster)) return;
    member.heldUpBy =
      (roster.order.ahead(step).at(0)?.track as Member | undefined) ??
      brakingOn(step, roster) ??
      bodyOn(step, member, roster);
    if (member.heldUpBy) return;
    member.cleared++;
  }
}

/** A robot is cleared beyond a stop only once it has dwelt there, and a link is a stretch of its own. */
function endsStretch(before: Step, step: Step): boolean {
  return (
    !before.isDriven || step.kind === 'link' || Math.abs(turnBetween(before.heading, step.heading)) > SHARPEST_BEND
  );
}

/** A robot that stays cannot be moved again. So it first lets those plan that were given their jobs with it. */
function isAwaitingPlans({ orderedAt }: Member, { members }: Roster): boolean {
  return members.some((other) => other.orderedAt === orderedAt && other.isUnplanned);
}

function brakingOn(step: Step, { members, order }: Roster): Member | undefined {
  if (step.track.isSimulated) return undefined;
  const meets = (old: Step): boolean => order.index.meet(step, old);
  return members.find((other) => other !== step.track && other.withdrawn.some(meets));
}

/**
 * The order goes by tracks, but a real robot may stand a little beside its own. If it is in the way there and is going
 * nowhere, its track begins anew where it really is, and the others are planned round that.
 */
function bodyOn(step: Step, member: Member, roster: Roster): Member | undefined {
  const { index } = roster.order;
  const { x, y } = step.b;
  const far = step.length + member.radius + index.site.largestRadius;
  for (const other of roster.members) {
    const { position } = other;
    if (Math.abs(position.x - x) > far || Math.abs(position.y - y) > far || other === member) continue;
    // Two that overlap already may part.
    const reach = Math.min(index.reach(member, other), distance(step.a, position) - index.site.tolerance);
    if (!step.comesNear(position, reach)) continue;
    if (member.cleared === 0 && other.cleared === 0) roster.cut(other, 0);
    return other;
  }
  return undefined;
}

/** From where a robot is, the turns of what it may drive. */
export function clearedStretch(member: Member): Waypoint[] {
  const { position, steps, cleared, planner } = member;
  const points: Waypoint[] = [{ ...position }];
  // One that is beside its track comes back to it within a step.
  const isBeside = distance(position, member.place) > 1e-9 * member.planner.grid.cellSize;
  const isTurn = (index: number): boolean =>
    index === cleared - 1 ||
    (index === 0 && isBeside) ||
    !steps[index + 1].isDriven ||
    isBend(steps[index].heading, steps[index + 1].heading);
  for (const [index, { a, b, kind }] of steps.slice(0, cleared).entries()) {
    // One that has stopped short of a link or of a wall's corner first drives up to it.
    const isShort = index === 0 && isBeside && member.share === 0 && distance(position, a) <= member.size;
    if (isShort && (kind === 'link' || (kind === 'drive' && !canWalk(planner, position, b)))) points.push({ ...a });
    if (kind === 'link') points.push({ ...b, byLink: true });
    else if (kind !== 'dwell' && isTurn(index) && distance(b, points[points.length - 1]) > 0) points.push({ ...b });
  }
  return points;
}
