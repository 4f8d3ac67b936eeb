// Who passes before whom. Plans have times, but robots keep only to the order: each waits until all that were planned
// earlier on its ground have passed. So a robot that is late costs time, and never safety (Hönig, Kiesel, Tinka, Durham
// and Ayanian, "Persistent and robust execution of MAPF schedules in warehouses", 2019).
import { grown } from '../../grid/point.ts';
import type { Site } from '../site.ts';
import { StepIndex } from './step-index.ts';
import { HEADWAY, type Step, type Track } from './track.ts';

export class PassingOrder {
  index: StepIndex;

  constructor(site: Site) {
    this.index = new StepIndex(site);
  }

  /** Files all steps anew, for another site. */
  moveTo(site: Site, tracks: Iterable<Track>): void {
    this.index = new StepIndex(site);
    for (const { steps } of tracks) for (const step of steps) this.index.add(step);
  }

  /** Appends a step to its track. Returns false if it would have to come before one that is cleared already. */
  add(step: Step): boolean {
    const { index } = this;
    let isInTime = true;
    step.track.steps.push(step);
    index.add(step);
    index.beside(step, (other) => {
      const isFirst = step.from <= other.from;
      const later = isFirst ? other : step;
      const earlier = isFirst ? step : other;
      if (isKnownToFollow(later, earlier) || !index.meet(step, other)) return;
      follow(later, earlier);
      if (isFirst && other.index < other.track.cleared) isInTime = false;
    });
    return isInTime;
  }

  /** The robot has finished its first step. */
  pass(track: Track): void {
    const step = track.steps.shift() as Step;
    this.retire(step, 'passed');
    track.passed++;
    track.cleared--;
    track.share = 0;
    track.anchor = step.b;
    track.anchoredAt = step.to;
  }

  /**
   * Drops all but the first steps of a track.
   * Others may be planned to pass where it then ends, so follow it with a plan or with `evictFrom`.
   */
  drop(track: Track, keep: number): void {
    if (!track.isSimulated) track.withdrawn.add(track.steps.slice(keep, track.cleared));
    for (const step of track.steps.splice(keep)) this.retire(step, 'dropped');
    track.cleared = Math.min(track.cleared, keep);
  }

  /**
   * Ends a track early. Each robot that was planned to pass there afterwards now ends its own just before, and so on.
   * Returns all tracks that have changed.
   */
  cut(track: Track, keep: number): Set<Track> {
    this.shorten(track, keep);
    return this.evictFrom(track);
  }

  /** Cuts the tracks that would run into a robot where its own ends. */
  evictFrom(first: Track): Set<Track> {
    const { index } = this;
    const changed = new Set<Track>();
    const waiting = [first];
    for (let track = waiting.pop(); track; track = waiting.pop()) {
      const { end, radius, isEscaping, steps } = track;
      const since = isEscaping && steps.length === 1 ? -Infinity : (steps.at(-1)?.from ?? -Infinity);
      const stander = track;
      const keeps = new Map<Track, number>();
      changed.add(track);
      index.near(grown({ left: end.x, top: end.y, right: end.x, bottom: end.y }, radius), (step) => {
        if (step.track === stander || step.from < since || !step.comesNear(end, index.reach(stander, step.track)))
          return;
        // A dwell goes on. The one that has come too close must move.
        if (step.kind === 'dwell' && step.index === 0 && step.track.cleared > 0) return;
        keeps.set(step.track, Math.min(step.index, keeps.get(step.track) ?? Infinity));
      });
      for (const [other, keep] of keeps) {
        this.shorten(other, keep);
        waiting.push(other);
      }
    }
    return changed;
  }

  /** The steps of others that must be passed before this one. */
  ahead(step: Step): readonly Step[] {
    if (step.after.every(({ status }) => status === 'ahead')) return step.after;
    const hasLostOne = step.after.some(({ status }) => status === 'dropped');
    step.after = step.after.filter(({ status }) => status === 'ahead');
    // A step that was dropped stood for the earlier ones of its track too, so those are looked up again.
    if (hasLostOne) {
      this.index.beside(step, (other) => {
        if (other.from < step.from && !isKnownToFollow(step, other) && this.index.meet(step, other))
          follow(step, other);
      });
    }
    return step.after;
  }

  /** Gives every step the earliest time that the order allows. `startOf` says when a track's first step can begin. */
  retime<T extends Track>(tracks: readonly T[], startOf: (track: T) => number): void {
    for (const { steps } of tracks) for (const step of steps) this.ahead(step);
    const starts = new Map(tracks.map((track) => [track, startOf(track)]));
    for (const { steps } of tracks) for (const step of steps) step.from = NaN;
    // Each round times every track as far as the steps that it waits for have been timed.
    let unfinished = tracks.map((track) => ({ track, timed: 0 }));
    while (unfinished.length > 0) {
      for (const entry of unfinished) {
        const { steps } = entry.track;
        for (; entry.timed < steps.length; entry.timed++) {
          const step = steps[entry.timed];
          let from = entry.timed > 0 ? steps[entry.timed - 1].to + step.pause : (starts.get(entry.track) ?? 0);
          for (const earlier of step.after) from = Math.max(from, earlier.to + HEADWAY);
          if (Number.isNaN(from)) break;
          step.from = from;
        }
      }
      unfinished = unfinished.filter(({ track, timed }) => timed < track.steps.length);
    }
  }

  /** With no step left, the robot stays where it really is. */
  private shorten(track: Track, keep: number): void {
    this.drop(track, keep);
    if (keep > 0) return;
    track.anchor = track.position;
    track.share = 0;
    track.isUnsettled = true;
  }

  private retire(step: Step, status: Step['status']): void {
    this.index.remove(step);
    step.status = status;
    step.after = [];
  }
}

function isKnownToFollow(later: Step, earlier: Step): boolean {
  for (const { track, number, status } of later.after)
    if (track === earlier.track) return status === 'ahead' && number >= earlier.number;
  return false;
}

function follow(later: Step, earlier: Step): void {
  const at = later.after.findIndex(({ track }) => track === earlier.track);
  later.after[at < 0 ? later.after.length : at] = earlier;
}
