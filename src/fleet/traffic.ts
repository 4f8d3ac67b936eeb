// The moves of all bodies that a robot must keep clear of.
// A coarse grid of square buckets covers the site, and each move is filed in every bucket that it comes near.
import { clamp, norm, type Point } from '../grid/point.ts';
import { comesWithin, findUnsafe, type Interval, type Line, type Move } from './encounter.ts';
import type { Obstacle } from './schedule.ts';
import type { Site } from './site.ts';

/** A move of a disc. */
export interface Sweep extends Move {
  readonly radius: number;
  /** The robot may already be driving this move, so others can pass there only after it. */
  readonly isHeld: boolean;
}

/** A sweep as one bucket files it, with the interval in which it is near that bucket. */
interface Filed extends Readonly<Interval> {
  readonly sweep: Sweep;
}

export function sweepOf(a: Point, b: Point, from: number, to: number, radius: number, isHeld = false): Sweep {
  return { x: a.x, y: a.y, dx: b.x - a.x, dy: b.y - a.y, from, to, radius, isHeld };
}

/**
 * All that a body does from `since` on, with the standing before its first point and after its last.
 * During a link, or a leg that takes no time, the body stands at both ends.
 */
export function sweepsOf({ radius, points }: Obstacle, since = -Infinity, isHeld = false): Sweep[] {
  const stand = (at: Point, from: number, to: number): Sweep => sweepOf(at, at, from, to, radius, isHeld);
  const first = points[0];
  const last = points[points.length - 1];
  const legs = points.slice(1).flatMap((b, index) => {
    const a = points[index];
    if (b.byLink || a.time === b.time) return [stand(a, a.time, b.time), stand(b, a.time, b.time)];
    return sweepOf(a, b, a.time, b.time, radius, isHeld);
  });
  return [stand(first, since, first.time), ...legs, stand(last, last.time, Infinity)];
}

/** A safe interval leaves out the very instant at which another body comes or goes, since a link may take no time. */
const justAfter = (time: number): number => time + 1e-12 + Math.abs(time) * Number.EPSILON;
const justBefore = (time: number): number => time - 1e-12 - Math.abs(time) * Number.EPSILON;

const NONE: readonly never[] = [];

export class Traffic {
  readonly site: Site;
  private readonly across: number;
  private readonly down: number;
  private readonly buckets: (Filed[] | undefined)[];
  /** For each bucket, the bodies near it that stand for ever. */
  private readonly parked: (Sweep[] | undefined)[];
  private readonly unsafe: Interval = { from: 0.5, to: 0.5 };

  constructor(site: Site) {
    const { bounds, side } = site;
    this.site = site;
    this.across = Math.floor((bounds.right - bounds.left) / side) + 1;
    this.down = Math.floor((bounds.bottom - bounds.top) / side) + 1;
    this.buckets = new Array<undefined>(this.across * this.down).fill(undefined);
    this.parked = new Array<undefined>(this.across * this.down).fill(undefined);
  }

  add(sweeps: readonly Sweep[]): void {
    const { largestRadius, slack } = this.site;
    for (const sweep of sweeps) {
      const span = sweep.dx === 0 && sweep.dy === 0 ? 0 : sweep.to - sweep.from;
      this.visit(sweep, sweep.radius + largestRadius, (bucket, enter, leave) => {
        const from = sweep.isHeld ? -Infinity : sweep.from + enter * span - slack;
        const to = sweep.to - (1 - leave) * span + slack;
        (this.buckets[bucket] ??= []).push({ sweep, from, to });
      });
      this.visitParked(sweep, (bucket) => (this.parked[bucket] ??= []).push(sweep));
    }
  }

  remove(sweeps: readonly Sweep[]): void {
    for (const sweep of sweeps) {
      this.visit(sweep, sweep.radius + this.site.largestRadius, (bucket) => {
        takeOut(this.buckets[bucket], (filed) => filed.sweep === sweep);
      });
      this.visitParked(sweep, (bucket) => {
        takeOut(this.parked[bucket], (other) => other === sweep);
      });
    }
  }

  /** Do these sweeps keep clear of all traffic? */
  admits(sweeps: readonly Sweep[]): boolean {
    return sweeps.every((sweep) => {
      if (sweep.dx !== 0 || sweep.dy !== 0)
        return this.blockedUntil(sweep, sweep.from, sweep.to - sweep.from, sweep.radius) === -Infinity;
      return this.safeIntervals(sweep, sweep.radius).some(({ from, to }) => from <= sweep.from && sweep.to <= to);
    });
  }

  /**
   * Returns -Infinity if a disc can drive the line at this departure.
   * Otherwise, a time until which it cannot set out.
   */
  blockedUntil(line: Line, departure: number, duration: number, radius: number): number {
    const { unsafe } = this;
    const { slack } = this.site;
    let until = -Infinity;
    let last: Sweep | undefined;
    this.visit(line, 0, (bucket, enter, leave) => {
      const files = this.buckets[bucket];
      if (!files) return;
      const from = departure + enter * duration;
      const to = departure + leave * duration;
      for (const filed of files) {
        if (filed.from > to || filed.to < from || filed.sweep === last) continue;
        last = filed.sweep;
        this.meet(line, duration, last, radius);
        if (unsafe.from - slack <= departure && departure <= unsafe.to + slack)
          until = Math.max(until, unsafe.to + slack);
      }
    });
    return until;
  }

  /** The intervals in which a disc may stand at a point, in order. */
  safeIntervals({ x, y }: Point, radius: number): Interval[] {
    const { unsafe } = this;
    const { slack } = this.site;
    const line = { x, y, dx: 0, dy: 0 };
    const safe: Interval[] = [{ from: -Infinity, to: Infinity }];
    for (const { sweep } of this.buckets[this.bucketAt(x, y)] ?? NONE) {
      this.meet(line, 0, sweep, radius);
      if (unsafe.from <= unsafe.to) cutOut(safe, justBefore(unsafe.from - slack), justAfter(unsafe.to + slack));
    }
    return safe;
  }

  /** A move from this point that is no longer than the result meets no body that stands for ever. */
  roomAt({ x, y }: Point, radius: number): number {
    let room = this.site.side / 2;
    for (const other of this.parked[this.bucketAt(x, y)] ?? NONE)
      room = Math.min(room, norm(other.x - x, other.y - y) - radius - other.radius);
    return room;
  }

  /** The time from which a disc can never again move from one point to another. */
  closingTime({ x, y }: Point, to: Point, radius: number): number {
    const { tolerance, slack } = this.site;
    const line = { x, y, dx: to.x - x, dy: to.y - y };
    let time = Infinity;
    this.visit(line, 0, (bucket) => {
      for (const other of this.parked[bucket] ?? NONE) {
        const reach = Math.max(0, radius + other.radius - tolerance);
        if (comesWithin(x - other.x, y - other.y, line.dx, line.dy, reach)) time = Math.min(time, other.from - slack);
      }
    });
    return time;
  }

  /** A parked body is filed half a bucket further than it reaches, for the sake of `roomAt`. */
  private visitParked(sweep: Sweep, call: (bucket: number) => void): void {
    const { largestRadius, side } = this.site;
    if (sweep.to === Infinity) this.visit(sweep, sweep.radius + largestRadius + side / 2, call);
  }

  /** Sets `unsafe` to the times of departure at which a line runs into a sweep. */
  private meet(line: Line, duration: number, sweep: Sweep, radius: number): void {
    const { unsafe } = this;
    findUnsafe(line, duration, sweep, radius + sweep.radius - this.site.tolerance, unsafe);
    if (sweep.isHeld && unsafe.from <= unsafe.to) unsafe.from = -Infinity;
  }

  private bucketAt(x: number, y: number): number {
    const { bounds, side } = this.site;
    const col = clamp(Math.floor((x - bounds.left) / side), 0, this.across - 1);
    return clamp(Math.floor((y - bounds.top) / side), 0, this.down - 1) * this.across + col;
  }

  /**
   * Calls back for each bucket that a line comes within `reach` of.
   * `enter` and `leave` are the fractions of the line's length between which it may be that near.
   */
  private visit(line: Line, reach: number, call: (bucket: number, enter: number, leave: number) => void): void {
    const { bounds, side } = this.site;
    const x = (line.x - bounds.left) / side;
    const y = (line.y - bounds.top) / side;
    const dx = line.dx / side;
    const dy = line.dy / side;
    const grow = reach / side + 1e-6;
    // The line crosses a row's middle at the fraction `atRow`, and is near that row for `halfRow` before and after.
    // Columns work the same way.
    const halfRow = (0.5 + grow) / Math.abs(dy);
    const halfCol = (0.5 + grow) / Math.abs(dx);
    const lastRow = Math.min(this.down - 1, y + Math.max(0, dy) + grow);
    for (let row = Math.max(0, Math.floor(y + Math.min(0, dy) - grow)); row <= lastRow; row++) {
      const atRow = dy === 0 ? 0 : (row + 0.5 - y) / dy;
      const enter = Math.max(0, atRow - halfRow);
      const leave = Math.min(1, atRow + halfRow);
      const lastCol = Math.min(this.across - 1, x + Math.max(enter * dx, leave * dx) + grow);
      for (let col = Math.max(0, Math.floor(x + Math.min(enter * dx, leave * dx) - grow)); col <= lastCol; col++) {
        const atCol = dx === 0 ? 0 : (col + 0.5 - x) / dx;
        call(row * this.across + col, Math.max(enter, atCol - halfCol), Math.min(leave, atCol + halfCol));
      }
    }
  }
}

/** Removes one item in place, and puts the last where it was. */
export function takeOut<T>(list: T[] | undefined, isIt: (item: T) => boolean): void {
  const at = list?.findIndex(isIt) ?? -1;
  if (!list || at < 0) return;
  list[at] = list[list.length - 1];
  list.pop();
}

/** Takes all between two times out of some intervals, which are in order. */
function cutOut(intervals: Interval[], from: number, to: number): void {
  for (let index = intervals.length - 1; index >= 0 && intervals[index].to > from; index--) {
    const interval = intervals[index];
    if (interval.from >= to) continue;
    if (interval.from < from && interval.to > to) intervals.splice(index + 1, 0, { from: to, to: interval.to });
    if (interval.from < from) interval.to = from;
    else if (interval.to > to) interval.from = to;
    else intervals.splice(index, 1);
  }
}
