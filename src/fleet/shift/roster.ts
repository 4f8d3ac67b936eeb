// The robots of a fleet, with their tracks and the timetable in which new plans are made. It keeps the two alike.
import type { Task } from '../../search/budget.ts';
import { Scratch } from '../safe-intervals.ts';
import { type Site, siteFor } from '../site.ts';
import { Timetable } from '../timetable.ts';
import { book, changeOf } from './booking.ts';
import type { Member } from './member.ts';
import { PassingOrder } from './passing-order.ts';
import { HEADWAY, type Step, type Track } from './track.ts';

/** All steps get new times once some robot is this many seconds early or late. */
const MOST_DRIFT = 4;

/** A plan that is being made. It may take several updates, and meanwhile the robots drive on. */
export interface Work {
  readonly member: Member;
  readonly task: Task<void>;
  /** The map has been edited since it began. */
  isEdited: boolean;
  /** The steps that it has put on the tracks. */
  readonly steps: Step[];
}

export class Roster {
  /** In the order in which they were added. */
  readonly members: Member[] = [];
  readonly scratch = new Scratch();
  /** The seconds since the fleet was made. */
  clock = 0;
  work: Work | undefined;
  private keptSite: Site | undefined;
  private keptOrder: PassingOrder | undefined;
  private table: Timetable<Member> | undefined;
  /** Those whose tracks are no longer what the timetable has. */
  private readonly changed = new Set<Member>();

  get order(): PassingOrder {
    const site = (this.keptSite ??= siteFor(this.members, HEADWAY));
    const order = (this.keptOrder ??= new PassingOrder(site));
    if (order.index.site !== site) order.moveTo(site, this.members);
    return order;
  }

  add(member: Member): void {
    this.members.push(member);
    this.forgetSite();
    if (this.members.some(({ steps }) => steps.length > 0)) this.evictFrom(member);
  }

  remove(member: Member): void {
    this.abandonWork();
    this.order.drop(member, 0);
    this.members.splice(this.members.indexOf(member), 1);
    for (const other of this.members) if (other.lastFailure?.blocker === member) other.lastFailure = undefined;
    this.changed.delete(member);
    this.table = undefined;
  }

  /** Call it when the robots' sizes or the frames of their grids have changed. */
  forgetSite(): void {
    this.abandonWork();
    this.keptSite = this.table = undefined;
  }

  /** Ends a robot's track after some steps, and those of the robots that it is then in the way of. */
  cut(track: Track, keep: number): void {
    this.noteChanges(this.order.cut(track, keep));
  }

  /** Call it after a robot's track has been given another end without a plan. */
  evictFrom(member: Member): void {
    this.noteChanges(this.order.evictFrom(member));
  }

  /**
   * Call it when something has given way, so that robots which have failed try again, and others look for a shorter
   * way.
   */
  ease(): void {
    for (const member of this.members) {
      if (member.failure) member.failure.retryAt = -Infinity;
      member.mayShorten = true;
    }
  }

  abandonWork(): void {
    this.work?.task.return();
    this.work = undefined;
    this.table?.undoTo(0);
    for (const member of this.members) member.clearableUntil = Infinity;
  }

  /** Gives all steps new times, if the old ones are far out. No work may be under way. Returns whether it has. */
  keepTime(): boolean {
    if (!this.members.some((member) => this.hasDrifted(member))) return false;
    this.order.retime(this.members, (member) => this.startOf(member));
    for (const member of this.members) member.anchoredAt = -Infinity;
    this.table = undefined;
    return true;
  }

  /** The timetable, brought up to date. No work may have begun to change it. */
  *openTimetable(): Task<Timetable<Member>> {
    const { members, changed, scratch } = this;
    if (!this.table) for (const member of members) changed.add(member);
    const table = (this.table ??= new Timetable<Member>(this.order.index.site, scratch));
    for (const member of changed) {
      if (scratch.meter.late) yield;
      table.file(member, member.pathOver(0, member.steps.length, this.clock));
      table.hold(member, member.pathOver(0, member.cleared, this.clock));
      changed.delete(member);
    }
    if (table.now !== this.clock)
      for (const member of members) table.hold(member, member.pathOver(0, member.cleared, this.clock));
    table.now = this.clock;
    return table;
  }

  /**
   * Puts the timetable's changes on the tracks.
   * Returns false, and changes nothing, if a robot has meanwhile been cleared further than its new path keeps to the
   * old.
   */
  commit(table: Timetable<Member>): boolean {
    const changes = [...table.changesSince(0)].map(([member, path]) => changeOf(member, path));
    table.undoTo(0);
    if (changes.some(({ member, keep }) => keep < member.cleared)) return false;
    for (const { member, keep } of changes) this.order.drop(member, keep);
    const unfinished = changes.filter((change) => !book(change, this.order));
    for (const { member, keep } of changes) {
      this.changed.add(member);
      for (const step of member.steps.slice(keep)) this.work?.steps.push(step);
    }
    for (const { member } of unfinished) this.noteChanged(this.order.evictFrom(member));
    return true;
  }

  private noteChanges(tracks: ReadonlySet<Track>): void {
    this.abandonWork();
    this.noteChanged(tracks);
  }

  private noteChanged(tracks: ReadonlySet<Track>): void {
    for (const member of this.members.filter((each) => tracks.has(each))) {
      this.changed.add(member);
      if (member.steps.length > 0) continue;
      member.velocity = 0;
      member.loseDwell();
    }
  }

  /**
   * When its first step begins, or would have begun at the planned pace.
   * One that has stalled is expected to stall as long again.
   */
  private startOf({ steps, share, stalledFor, velocity }: Member): number {
    const step = steps.at(0);
    if (!step) return this.clock;
    const isAtRest = share === 0 && velocity === 0 && stalledFor === 0;
    return this.clock + stalledFor - share * step.duration + (isAtRest ? step.pause : 0);
  }

  private hasDrifted(member: Member): boolean {
    const step = member.steps.at(0);
    if (!step || member.isHalted) return false;
    const lateness = this.startOf(member) - step.from;
    const isEarly = member.cleared > 0 && -lateness > MOST_DRIFT + step.pause;
    return isEarly || lateness > MOST_DRIFT + step.pause + member.stalledFor / 2;
  }
}
