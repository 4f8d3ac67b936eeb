// What is done for a unit that has found out why it stands. These are searches, and so fall under the budget.
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import type { Member, Order } from '../orders/model.ts';
import { findDetour, takeDetour } from './detours.ts';
import { areTooMany, fewRound, tieUp } from './knots.ts';
import { clearLane, hasLayBy } from './making-way.ts';
import { isStuck, isWallFor, LONG_PATIENCE, mayAsk, outranks, wait } from './obstacles.ts';

/** Gets a unit past the one that it waits for. If no room can be made, that one counts as a wall. */
export function* answer(member: Member, order: Order, context: SearchContext): Task<void> {
  const blocker = member.waitsFor;
  if (!blocker) {
    member.asksFor = undefined;
    return;
  }
  const wantsRoom = member.asksFor === 'room';
  if (wantsRoom && (yield* makeRoom(member, blocker, context))) {
    member.asksFor = undefined;
    return;
  }
  const isWall = (other: Member): boolean => isWallFor(member, other) || (wantsRoom && other === blocker);
  const { way, walls } = yield* findDetour(member, order, isWall, context);
  if (member.order !== order || !member.asksFor) return;
  // Two friends who waited for each other would do so for good. So the second pushes on, against one who now stands still.
  const isAwaited = wantsRoom && blocker.state === 'waiting' && blocker.waitsFor === member;
  if (!way && !isAwaited) {
    wait(member, order, blocker, walls);
    return;
  }
  member.asksFor = member.waitsFor = undefined;
  member.forgetStall();
  if (way) takeDetour(member, order, way, walls);
}

function* makeRoom(member: Member, blocker: Member, context: SearchContext): Task<boolean> {
  if (!mayAsk(member, blocker)) return false;
  // The solver never fails a few with goals of their own. Those with one goal have to take turns in any case.
  const few = areTooMany(member, blocker) ? undefined : fewRound(member, blocker);
  const isKnot = few !== undefined && haveOwnGoals(few);
  if (isKnot && (yield* tieUp(few, context))) return true;
  if (yield* takeTurns(member, blocker, context)) return true;
  return !isKnot && (yield* tieUp(few ?? fewRound(member, blocker), context));
}

function haveOwnGoals(members: readonly Member[]): boolean {
  const goals = members.flatMap(({ order }) => (order ? [order.aim.key] : []));
  return new Set(goals).size === goals.length;
}

/** Decides which of two makes way. Returns false if neither can. */
function* takeTurns(member: Member, blocker: Member, context: SearchContext): Task<boolean> {
  if (!blocker.way || !blocker.isOnItsWay) return yield* clearLane(member, blocker, false, context);
  const [senior, junior] = outranks(blocker, member) ? [blocker, member] : [member, blocker];
  if (!(yield* hasLayBy(junior, senior, context)))
    return mayAsk(junior, senior) && (yield* clearLane(junior, senior, true, context));
  // One that stands needs no right of way, and so makes room whatever its order.
  const [passer, other] = blocker.state === 'waiting' ? [member, blocker] : [senior, junior];
  const isLeftToPushing = !isStuck(passer, LONG_PATIENCE) && (blocker.state === 'moving' || blocker.isMakingWay);
  return isLeftToPushing || (mayAsk(passer, other) && (yield* clearLane(passer, other, false, context)));
}
