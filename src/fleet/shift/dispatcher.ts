// Decides which robot is planned next, and for what. One plan is made at a time, within the budget.
import { distance, type Point } from '../../grid/point.ts';
import type { NoPathReason } from '../../planner/route.ts';
import type { Meter, Task } from '../../search/budget.ts';
import { costOf, durationOf } from '../course.ts';
import { lastOf, type Path, type Timetable } from '../timetable.ts';
import { knotsRound } from '../untangle.ts';
import type { StopVisit } from './booking.ts';
import { review } from './edits.ts';
import { findCourse, isMovable, reach, standersOn } from './making-way.ts';
import type { Member } from './member.ts';
import { breakUpQueue, isBehindQueue } from './overtaking.ts';
import type { Roster } from './roster.ts';
import type { Stop } from './stops.ts';
import { solveTangle } from './tangles.ts';

type Table = Timetable<Member>;

/** So many of a job's stops are planned ahead, so that a robot does not end its plan at a shelf in an aisle. */
const STOPS_AHEAD = 2;
/** A robot looks for another way once it is expected this many seconds later than when it last did. */
const MUCH_LATER = 5;
/** It takes that way if it saves this many seconds, so that it does not dither between two. */
const WORTH_CHANGING = 2;
/** A robot that has failed tries again after this many seconds, and then twice as many each time, up to the most. */
const FIRST_RETRY = 0.5;
const LONGEST_RETRY = 16;

export class Dispatcher {
  private readonly roster: Roster;
  /** Those that wait for a plan, first come first served. */
  private readonly queue = new Set<Member>();

  constructor(roster: Roster) {
    this.roster = roster;
  }

  /** Plans until nobody needs it, or the budget is spent. */
  work(meter: Meter): void {
    const { roster } = this;
    roster.scratch.meter = meter;
    if (!roster.work && roster.keepTime() && meter.late) return;
    do {
      if (!this.takeUpWork()) return;
      let isOver = true;
      try {
        isOver = roster.work?.task.next().done ?? true;
      } finally {
        if (isOver) this.finishWork();
      }
      if (!isOver) return;
    } while (!meter.spent);
  }

  /** Returns false if there is none. */
  private takeUpWork(): boolean {
    const { roster, queue } = this;
    if (roster.work) return true;
    for (const member of roster.members) if (this.taskFor(member)) queue.add(member);
    for (const member of queue) {
      const task = roster.members.includes(member) ? this.taskFor(member) : undefined;
      queue.delete(member);
      if (!task) continue;
      roster.work = { member, task, isEdited: false, steps: [] };
      return true;
    }
    return false;
  }

  private finishWork(): void {
    const { roster } = this;
    const { work } = roster;
    roster.abandonWork();
    if (!work) return;
    if (work.isEdited) review(work.steps, roster);
    // With no plan for its new job, it should not drive on to the stops of the old one.
    const { member } = work;
    const isStranded = member.booked.length === 0 && (member.failure !== undefined || member.isIdle);
    if (isStranded && member.steps.slice(member.cleared).some(({ stop }) => stop)) roster.cut(member, member.cleared);
  }

  /** What a robot needs planned, if anything. Nothing is done before the task is run. */
  private taskFor(member: Member): Task<void> | undefined {
    if (member.isFixed) return undefined;
    const { booked, unbooked, park, failure } = member;
    const mayTry = (failure?.retryAt ?? -Infinity) <= this.roster.clock;
    if (unbooked && booked.length < STOPS_AHEAD && mayTry) return this.planStop(member, unbooked);
    const next = booked.at(0);
    const mayChange = next !== undefined && next.index > member.cleared && member.stalledFor < MUCH_LATER;
    if (mayChange && (member.mayShorten || next.from > member.promisedFor + MUCH_LATER)) return this.planSooner(member);
    const isNewlyHeldUp = mayChange && member.overtookAt !== member.passed;
    if (isNewlyHeldUp && isBehindQueue(member, this.roster.members)) return this.planOvertaking(member);
    if (!member.isIdle) return undefined;
    if (park && distance(member.end, park) > 0 && mayTry) return this.planPark(member, park);
    return member.mayStay ? this.planStay(member) : undefined;
  }

  private *planStop(member: Member, stop: Stop): Task<void> {
    const { roster } = this;
    const table = yield* roster.openTimetable();
    const isNext = member.booked.length === 0;
    const keep = Math.max(member.cleared, (member.booked.at(-1)?.index ?? -1) + 1);
    const visit: StopVisit = { dwell: stop.dwell, stop };
    table.fineness = Math.min(2, member.failure?.count ?? 0);
    let outcome = yield* this.planVisit(table, member, this.branch(table, member, keep), stop.places, visit);
    // Others may be close behind it, but at the end of its track it has all the time that it needs.
    if (outcome === 'crowded' && keep < member.steps.length)
      outcome = yield* this.planVisit(table, member, table.pathOf(member), stop.places, visit);
    let blocker: Member | undefined;
    const found =
      outcome === 'crowded' && isNext ? yield* findCourse(member, member.end, stop.places, table) : undefined;
    if (found && 'course' in found) {
      const standers = standersOn(table, { member, way: found.course });
      blocker =
        standers.find((other) => !isMovable(other)) ?? knotsRound(table, member, found.course, table.movers).at(0)?.[1];
      if (yield* solveTangle(table, member, found.course, stop)) outcome = undefined;
    }
    if (outcome) this.fail(member, outcome, blocker);
    else yield* this.commit(table, member);
  }

  /** Looks for a way on which a robot is at its next stop sooner. */
  private *planSooner(member: Member): Task<void> {
    const [next] = member.booked;
    const stop = next.stop as Stop;
    const isLate = next.from > member.promisedFor + MUCH_LATER;
    member.mayShorten = false;
    member.promisedFor = next.from;
    if (!isLate) {
      const rest = member.steps.slice(member.cleared, next.index);
      const cost = rest.reduce((sum, step) => sum + step.cost, 0);
      const found = yield* findCourse(member, rest[0].a, stop.places, this.roster);
      if ('reason' in found || costOf(found.course) > cost - MUCH_LATER * member.speed) return;
    }
    const table = yield* this.roster.openTimetable();
    if (next !== member.booked[0] || next.index <= member.cleared) return;
    const visit: StopVisit = { dwell: stop.dwell, stop, before: next.from - WORTH_CHANGING };
    table.fineness = 0;
    const start = this.branch(table, member, member.cleared);
    if (!(yield* this.planVisit(table, member, start, stop.places, visit))) yield* this.commit(table, member);
  }

  private *planOvertaking(member: Member): Task<void> {
    const table = yield* this.roster.openTimetable();
    const next = member.booked.at(0);
    member.overtookAt = member.passed;
    const yielding = next && next.index > member.cleared ? breakUpQueue(table, member) : undefined;
    if (!next || !yielding) return;
    const turnOf = ({ booked }: Member): number => booked.at(0)?.from ?? Number.MAX_VALUE;
    yielding.sort((a, b) => turnOf(a) - turnOf(b));
    const stop = next.stop as Stop;
    const visit: StopVisit = { dwell: stop.dwell, stop, before: next.from - MUCH_LATER };
    table.fineness = 0;
    if (yield* this.planVisit(table, member, table.pathOf(member), stop.places, visit)) return;
    yield* this.commit(table, member);
    for (const other of yielding) this.queue.add(other);
  }

  /** Nobody makes way for a robot that only wants to park. */
  private *planPark(member: Member, park: Point): Task<void> {
    const table = yield* this.roster.openTimetable();
    const start = this.branch(table, member, member.cleared);
    table.fineness = 0;
    const found = yield* findCourse(member, lastOf(start), [park], table);
    if ('reason' in found) this.fail(member, found.reason, undefined);
    else if ((yield* table.send(member, start, found.course, { dwell: Infinity })) === undefined)
      this.fail(member, 'crowded', undefined);
    else yield* this.commit(table, member);
    member.mayStay &&= member.failure !== undefined;
  }

  /** A plan leads on from the last stop if others were to come there. If they no longer are, the robot stays. */
  private *planStay(member: Member): Task<void> {
    const { roster } = this;
    member.mayStay = false;
    if (member.cleared === member.steps.length) return;
    const table = yield* roster.openTimetable();
    const start = this.branch(table, member, member.cleared);
    while (!roster.scratch.meter.take()) yield;
    if (table.canStay(member, lastOf(start))) {
      table.change(member, start);
      roster.commit(table);
    }
  }

  /** The path up to some step, after which nothing is cleared until the plan is made. */
  private branch(table: Table, member: Member, keep: number): Path {
    if (keep === member.steps.length) return table.pathOf(member);
    member.clearableUntil = member.passed + keep;
    return member.pathOver(0, keep, table.now);
  }

  /** Plans a robot to whichever place it reaches soonest. Returns the reason if it reaches none. */
  private *planVisit(
    table: Table,
    member: Member,
    start: Path,
    places: readonly Point[],
    visit: StopVisit,
  ): Task<NoPathReason | 'crowded' | undefined> {
    const from = lastOf(start);
    const { mark } = table;
    const untried = [...places];
    let { before = Infinity } = visit;
    let best: Map<Member, Path> | undefined;
    // The places are tried from the nearest on, until even the way alone would take too long.
    while (untried.length > 0) {
      const found = yield* findCourse(member, from, untried, table);
      if ('reason' in found && untried.length === places.length) return found.reason;
      if ('reason' in found || Math.max(from.time, table.now) + durationOf(found.course, member.speed) >= before) break;
      untried.splice(found.goalIndex, 1);
      const arrival = yield* reach(table, member, start, found.course, { ...visit, before });
      if (arrival !== undefined && arrival < before) {
        if (untried.length === 0) return undefined;
        before = arrival;
        best = table.changesSince(mark);
      }
      table.undoTo(mark);
    }
    for (const [changed, path] of best ?? []) table.change(changed, path);
    return best ? undefined : 'crowded';
  }

  private *commit(table: Table, member: Member): Task<void> {
    if (table.scratch.meter.late) yield;
    if (this.roster.commit(table)) member.lastFailure = undefined;
  }

  private fail(member: Member, reason: NoPathReason | 'crowded', blocker: Member | undefined): void {
    const { roster } = this;
    const count = (member.failure?.count ?? 0) + 1;
    // Where there is no way at all, only an edit helps. A later stop is tried again when the one before is made.
    const isWorthRetrying = reason === 'crowded' && member.booked.length === 0;
    const wait = isWorthRetrying ? Math.min(LONGEST_RETRY, FIRST_RETRY * 2 ** (count - 1)) : Infinity;
    member.lastFailure = { stop: member.unbooked, reason, blocker, count, retryAt: roster.clock + wait };
  }
}
