// The timed paths of all robots, on which no two meet. Each ends where its robot can stay for ever, so a robot that gets
// no further plan is still safe (Ma, Li, Kumar and Koenig, "Lifelong multi-agent path finding for online pickup and
// delivery tasks", 2017). Changes can be undone, so that a plan for several robots is made whole or not at all.
import { headingOf } from '../geometry/angles.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { Task } from '../search/budget.ts';
import { type Course, drivenFrom } from './course.ts';
import { type Mover, stopsAtBends } from './mover.ts';
import { findRest, findTimedPath, type Scratch, type Search, type Visit } from './safe-intervals.ts';
import { followedBy, type TimedPoint } from './schedule.ts';
import type { Site } from './site.ts';
import { type Sweep, sweepsOf, Traffic } from './traffic.ts';

/** The expansions that each round of a search for a goal may take. */
const PATIENCES = [600, 1000, 2000, 4000, 40_000];
/** The same for a search for a place to rest, which has one round. */
const PATIENCE_FOR_REST = [5000];

export type Path = readonly TimedPoint[];

/** A robot's visit ends at this point. */
export interface EndOfVisit extends TimedPoint {
  readonly visit: Visit;
}

export class Timetable<M extends Mover> {
  readonly traffic: Traffic;
  readonly scratch: Scratch;
  /** Nobody sets out from the end of its path before then. */
  now = -Infinity;
  /** The fineness of the roadmaps that searches use. See `Roadmaps.for`. */
  fineness = 0;
  private readonly entries = new Map<M, { path: Path; sweeps: Sweep[]; held: Sweep[] }>();
  /** For each change that can be undone, the path that was there before. */
  private journal: [M, Path][] = [];

  constructor(site: Site, scratch: Scratch) {
    this.traffic = new Traffic(site);
    this.scratch = scratch;
  }

  get movers(): M[] {
    return [...this.entries.keys()];
  }

  /** A bookmark of the timetable as it is, to pass to `undoTo` or `changesSince` later. */
  get mark(): number {
    return this.journal.length;
  }

  pathOf(mover: M): Path {
    return this.entries.get(mover)?.path ?? [];
  }

  /** Where a robot stays in the end. */
  endOf(mover: M): TimedPoint {
    return lastOf(this.pathOf(mover));
  }

  /** Sets a robot's path. Unlike `change`, this cannot be undone. */
  file(mover: M, path: Path): void {
    const { sweeps: old = [], held = [] } = this.entries.get(mover) ?? {};
    const sweeps = sweepsOf({ radius: mover.radius, points: [...path] });
    this.traffic.remove(old);
    this.traffic.add(sweeps);
    this.entries.set(mover, { path, sweeps, held });
  }

  /** Reserves the first part of a robot's path, which it may already drive. Others can pass there only after it. */
  hold(mover: M, start: Path): void {
    const entry = this.entries.get(mover);
    if (!entry) return;
    this.traffic.remove(entry.held);
    entry.held = sweepsOf({ radius: mover.radius, points: [...start] }, -Infinity, true).slice(0, -1);
    this.traffic.add(entry.held);
  }

  change(mover: M, path: Path): void {
    this.journal.push([mover, this.pathOf(mover)]);
    this.file(mover, path);
  }

  changesSince(mark: number): Map<M, Path> {
    return new Map(this.journal.slice(mark).map(([mover]) => [mover, this.pathOf(mover)]));
  }

  undoTo(mark: number): void {
    for (const [mover, path] of new Map(this.journal.splice(mark).reverse())) this.file(mover, path);
  }

  /** Could a robot stay for ever at a point of its path? */
  canStay(mover: M, at = this.endOf(mover)): boolean {
    const own = this.sweepsOf(mover);
    this.traffic.remove(own);
    const until = this.freeUntil(mover, at);
    this.traffic.add(own);
    return until === Infinity;
  }

  /**
   * Plans a robot along a course, which begins at the end of `start`. That is its present path, or the first part of it.
   * If it cannot stay at the course's end after its visit, it goes on to the nearest place where it can. Returns when it
   * arrives, or nothing if no way was found.
   */
  *send(mover: M, start: Path, course: Course, visit: Visit): Task<number | undefined> {
    const found = yield* this.without(mover, this.findVisit(mover, start, course, visit));
    if (found) this.change(mover, found.path);
    return found?.arrival;
  }

  /** Plans a robot from the end of its path to the nearest allowed place where it can stay. */
  *sendAside(mover: M, isAllowed: (place: Point) => boolean): Task<boolean> {
    const start = this.pathOf(mover);
    const way = yield* this.without(mover, findRest(this.searchFrom(mover, start, PATIENCE_FOR_REST), isAllowed));
    if (way) this.change(mover, followedBy(start, way));
    return way !== undefined;
  }

  /** A new timetable that holds only `mover`, standing at `at`, and `others`, standing at the ends of their paths. */
  among(mover: M, at: Point, others: readonly M[]): Timetable<M> {
    const table = new Timetable<M>(this.traffic.site, this.scratch);
    table.fineness = this.fineness;
    for (const other of [...others, mover]) {
      const { x, y } = other === mover ? at : this.endOf(other);
      table.file(other, [{ x, y, time: 0 }]);
    }
    return table;
  }

  private *findVisit(
    mover: M,
    start: Path,
    course: Course,
    visit: Visit,
  ): Task<{ path: Path; arrival: number } | undefined> {
    const search = this.searchFrom(mover, start, PATIENCES);
    let way = this.ownWay(search, course, visit) ?? (yield* findTimedPath(search, course, visit));
    while (way) {
      const { x, y, time: arrival } = way.at(-1) ?? search.start;
      const end: EndOfVisit = { x, y, time: visit.dwell < Infinity ? arrival + visit.dwell : arrival, visit };
      const path = [...followedBy(start, way.length > 0 ? way : [search.start]), end];
      const until = this.freeUntil(mover, end);
      if (until === Infinity) return { path, arrival };
      const onward = yield* findRest(this.searchFrom(mover, path, PATIENCE_FOR_REST), () => true);
      if (onward) return { path: followedBy(path, onward), arrival };
      // The next robot to come here would shut this one in, so this one must visit after it.
      way = yield* findTimedPath(search, course, { ...visit, beyond: Math.max(until, end.time) });
    }
    return undefined;
  }

  /**
   * The course itself, driven without a stop, if that meets nobody.
   * A course rounds corners by many small bends, so it is not used for a robot that must stop at each bend.
   */
  private ownWay({ mover, start }: Search, course: Course, { dwell }: Visit): TimedPoint[] | undefined {
    if (stopsAtBends(mover) && course.length > 1) return undefined;
    const points = [start, ...drivenFrom(course, start.time, mover.speed)];
    const end = lastOf(points);
    const moves = sweepsOf({ radius: mover.radius, points }).slice(1, -1);
    return this.freeUntil(mover, end) >= end.time + dwell && this.traffic.admits(moves) ? points : undefined;
  }

  /** Until when a robot can stay at a point that it reaches at a time. */
  private freeUntil({ radius }: Mover, at: TimedPoint): number {
    const intervals = this.traffic.safeIntervals(at, radius);
    return intervals.find(({ from, to }) => from <= at.time && at.time <= to)?.to ?? -Infinity;
  }

  private searchFrom(mover: M, path: Path, patiences: readonly number[]): Search {
    const { traffic, scratch } = this;
    const { x, y, time: arrival } = lastOf(path);
    const time = path === this.pathOf(mover) ? Math.max(arrival, this.now) : arrival;
    const roadmap = scratch.roadmaps.for(mover.planner[STATE].map, this.fineness);
    return {
      roadmap,
      traffic,
      mover,
      start: { x, y, time },
      since: time,
      yaw: yawAfter(mover, path),
      patiences,
      scratch,
    };
  }

  /** Takes a robot out of the traffic during some work, so that it is not in its own way. */
  private *without<T>(mover: M, work: Task<T>): Task<T> {
    const own = this.sweepsOf(mover);
    this.traffic.remove(own);
    try {
      return yield* work;
    } finally {
      this.traffic.add(own);
    }
  }

  private sweepsOf(mover: M): Sweep[] {
    const { sweeps = [], held = [] } = this.entries.get(mover) ?? {};
    return [...sweeps, ...held];
  }
}

export function lastOf<T>(list: readonly T[]): T {
  return list[list.length - 1];
}

function yawAfter(mover: Mover, path: Path): number {
  for (let index = path.length - 1; index > 0; index--)
    if (!path[index].byLink && distance(path[index - 1], path[index]) > 0)
      return headingOf(path[index - 1], path[index]);
  return mover.yaw ?? 0;
}
