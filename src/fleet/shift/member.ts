// A robot as its fleet knows it: its track, its job, and how its planning stands.
import { distance, type Point } from '../../grid/point.ts';
import type { NoPathReason } from '../../planner/route.ts';
import type { Stop } from './stops.ts';
import { type Step, Track } from './track.ts';

export type RobotState = 'idle' | 'planning' | 'driving' | 'waiting' | 'dwelling' | 'halted' | 'blocked';

/** Why no plan was found for a stop. */
export interface Failure {
  /** Nothing if it was making for its park. */
  readonly stop: Stop | undefined;
  readonly reason: NoPathReason | 'crowded';
  readonly blocker: Member | undefined;
  /** How many tries in a row have failed. */
  readonly count: number;
  /** When it tries again, unless the map or the fleet changes before. */
  retryAt: number;
}

export class Member extends Track {
  park: Point | undefined = undefined;
  stops: readonly Stop[] = [];
  /** When it was given them. */
  orderedAt = 0;
  stopsMade = 0;
  /** The dwells of its next stops, as far as those are planned. */
  private visits: Step[] = [];
  /** When it was expected at its next stop, the last time that it looked for a way there. */
  promisedFor = Infinity;
  /** A way has opened since then, which may be shorter. */
  mayShorten = false;
  /** The number of the step before which it last tried to get past a queue. */
  overtookAt = -1;
  /** Its job has ended, and nobody has looked yet whether it must leave the last stop. */
  mayStay = false;
  lastFailure: Failure | undefined = undefined;
  /** No step from this number on is cleared, since a plan is being made that replaces them. */
  clearableUntil = Infinity;

  /** It is too deep in a wall to drive out, or outside the frame. */
  isBuried = false;
  isHalted = false;
  /** The stop at which it dwells. */
  dwellingAt: Stop | undefined = undefined;
  /** How fast a simulated robot drives. */
  velocity = 0;
  /** For how many seconds a real robot has not got on, though it was cleared to. */
  stalledFor = 0;
  /** Who has yet to leave the ground of its next step. */
  heldUpBy: Member | undefined = undefined;

  /** The dwells of the stops that are planned and not yet made. */
  get booked(): readonly Step[] {
    // A track is cut from its end.
    while (this.visits.at(-1)?.status === 'dropped') this.visits.pop();
    return this.visits;
  }

  /** The first stop that has no plan. */
  get unbooked(): Stop | undefined {
    return this.stops.at(this.stopsMade + this.booked.length);
  }

  /** Nothing if the last failure was for another stop than that. */
  get failure(): Failure | undefined {
    return this.lastFailure?.stop === this.unbooked ? this.lastFailure : undefined;
  }

  get isIdle(): boolean {
    return this.stopsMade === this.stops.length && !this.dwellingAt;
  }

  /** It has a stop to go to, and has not yet been tried for it. */
  get isUnplanned(): boolean {
    return !this.isFixed && this.booked.length === 0 && this.unbooked !== undefined && !this.failure;
  }

  /** No plan may move it. */
  get isFixed(): boolean {
    return this.isHalted || this.isUnsettled || this.dwellingAt?.dwell === Infinity;
  }

  /** It is on its way to a stop at which it will stay. */
  get isGoingToStay(): boolean {
    return this.booked.at(-1)?.stop?.dwell === Infinity;
  }

  /** Notes a new dwell of its track, if that is for its next stop. One for an earlier job is no stop any more. */
  book(dwell: Step): void {
    if (dwell.stop !== this.unbooked) return;
    if (this.booked.length === 0) this.promisedFor = dwell.from;
    this.visits.push(dwell);
  }

  /** Called when it comes to a dwell. */
  arriveAt(dwell: Step): void {
    if (dwell !== this.booked[0]) return;
    this.visits.shift();
    this.stopsMade++;
    this.dwellingAt = dwell.stop;
    this.promisedFor = this.booked.at(0)?.from ?? Infinity;
    this.lastFailure = undefined;
  }

  /** Called when it has finished a dwell. */
  leave(): void {
    if (!this.dwellingAt || this.dwellingAt.dwell === Infinity) return;
    this.dwellingAt = undefined;
    this.mayStay = this.isIdle;
  }

  /** Called when its whole track is dropped. One that has broken down has not been served, and must make its stop again. */
  loseDwell(): void {
    if (this.isHalted && this.dwellingAt && this.dwellingAt.dwell < Infinity) this.undoStop();
    else this.leave();
  }

  /** One that was to stay at a stop, and is found elsewhere, has that stop to make again. */
  returnIfDisplaced(): void {
    const stop = this.dwellingAt;
    if (stop?.dwell !== Infinity || stop.places.some((place) => distance(place, this.position) <= this.size)) return;
    this.undoStop();
  }

  private undoStop(): void {
    this.dwellingAt = undefined;
    this.stopsMade--;
  }

  /** Its track stays as it is until the new job has a plan, but it dwells at none of the old stops. */
  take(stops: readonly Stop[], now: number): void {
    for (const step of this.steps)
      if (step.kind === 'dwell') step.duration = Math.max(0, Math.min(step.duration, now - step.from));
    this.stops = stops;
    this.orderedAt = now;
    this.stopsMade = 0;
    this.visits = [];
    this.mayStay = stops.length === 0;
    this.dwellingAt = this.lastFailure = undefined;
  }

  /** What it is doing, and for whom it waits. */
  describe(): { state: RobotState; waitsFor: Member | undefined } {
    const isMoving = this.cleared > 0 && !this.dwellingAt && !this.isHalted;
    const state = this.stateIf(isMoving);
    if (isMoving || (state !== 'waiting' && state !== 'idle')) return { state, waitsFor: undefined };
    return { state, waitsFor: this.heldUpBy ?? (state === 'waiting' ? this.failure?.blocker : undefined) };
  }

  private stateIf(isMoving: boolean): RobotState {
    if (this.isHalted) return 'halted';
    if (this.dwellingAt) return 'dwelling';
    if (this.isIdle) return 'idle';
    if (this.isUnsettled) return this.isBuried ? 'blocked' : this.heldUpBy ? 'waiting' : 'planning';
    if (this.booked.length === 0 && !this.failure) return 'planning';
    if (this.booked.length === 0 && this.failure?.reason !== 'crowded') return 'blocked';
    if (isMoving) return 'driving';
    // With nobody to name, its next step is kept back for a plan that is being made.
    return (this.heldUpBy ?? (this.booked.length === 0 && this.failure?.blocker)) ? 'waiting' : 'planning';
  }
}
