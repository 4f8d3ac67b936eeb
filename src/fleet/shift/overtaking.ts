// A queue for a busy stop must block nobody. A robot that is held up by one may have its members give up their plans.
// They then stand, and so can be sent aside like any robot that stands. They plan again afterwards, in their old order.
import { gapToWay } from '../../geometry/polyline.ts';
import { distance } from '../../grid/point.ts';
import type { Timetable } from '../timetable.ts';
import type { Member } from './member.ts';

/** More robots than this do not give up their plans for one. */
const MOST_TO_YIELD = 32;

/** Does a robot stand behind one that queues for a stop other than its own? */
export function isBehindQueue(
  { heldUpBy: other, booked, cleared, radius }: Member,
  members: readonly Member[],
): boolean {
  const stop = cleared === 0 && other?.cleared === 0 ? other.booked.at(0)?.b : undefined;
  if (!stop || distance(stop, booked[0].b) < radius) return false;
  return members.some((third) => third.dwellingAt && distance(third.position, stop) < third.radius + radius);
}

/**
 * Ends the paths of a robot, of the queue that holds it up, and of all that would then run into one of those, where their
 * clearances end. Returns those robots, or nothing if they are too many or one of them cannot stop in time.
 */
export function breakUpQueue(table: Timetable<Member>, member: Member): Member[] | undefined {
  const yielding = new Set([member]);
  for (const { heldUpBy: next } of yielding) if (next?.cleared === 0 && !next.isFixed) yielding.add(next);
  for (const each of yielding) {
    if (yielding.size > MOST_TO_YIELD) return undefined;
    giveUpPlan(table, each);
    if (table.canStay(each)) continue;
    const end = table.endOf(each);
    for (const other of table.movers) {
      const isComing = gapToWay(end, table.pathOf(other)) < each.radius + other.radius;
      if (isComing && !other.isFixed) yielding.add(other);
    }
  }
  return [...yielding].every((each) => table.canStay(each)) ? [...yielding] : undefined;
}

/** Ends a robot's path where its clearance does, and clears it no further meanwhile. */
export function giveUpPlan(table: Timetable<Member>, member: Member): void {
  member.clearableUntil = member.passed + member.cleared;
  table.change(member, member.pathOver(0, member.cleared, table.now));
}
