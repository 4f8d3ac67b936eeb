import { distance, lerp, type Point } from '../grid/point.ts';
import type { Planner } from '../planner/planner.ts';
import { pointsOf, type Route, type RoutePoint } from '../planner/route.ts';
import { canWalk } from './walls.ts';

export interface Waypoint extends RoutePoint {
  /** The way from here to the end, on foot. */
  rest: number;
  /** It is no turn of a route, and is dropped as soon as the unit sees past it. */
  isLoose: boolean;
}

/** The search for the furthest point in sight on an old line makes this many tests. */
const HALVINGS = 6;

/**
 * What is left of a unit's route, in world units. The invariant: the unit can walk straight to the next waypoint.
 * If a push takes that out of sight, a loose waypoint is added, so that crowding never calls for a search.
 *
 *     was o- - - - - - -o- - - - - - -o next
 *         |        _.-'  #######
 *     now o-----'        #######
 */
export class Course {
  private readonly planner: Planner;
  /** The last is the next. */
  private points: Waypoint[] = [];

  constructor(planner: Planner) {
    this.planner = planner;
  }

  get size(): number {
    return this.points.length;
  }

  get end(): Waypoint | undefined {
    return this.points.at(0);
  }

  /** The next waypoint, or the one that many after it. */
  ahead(count = 0): Waypoint | undefined {
    return this.points.length > count ? this.points[this.points.length - 1 - count] : undefined;
  }

  /** The waypoints in order. */
  list(): Waypoint[] {
    return this.points.slice().reverse();
  }

  lengthFrom(position: Point): number {
    const next = this.ahead();
    return next ? distance(position, next) + next.rest : 0;
  }

  pass(): Waypoint | undefined {
    return this.points.pop();
  }

  /** Starts afresh, with at most one waypoint. */
  reset(only?: Point): void {
    this.points = [];
    if (only) this.putFirst(only, true);
  }

  /** Appends a route that begins where the course ends. */
  extend(route: Route): void {
    const added = pointsOf(route).map(({ x, y, byLink, stops }) => ({ x, y, rest: 0, byLink, stops, isLoose: false }));
    added[0].isLoose = true;
    this.setList([...this.list().slice(0, -1), ...added]);
  }

  /** Keeps only the first stretch: as much as is clear, up to `length`, and before any link or stop. Returns its end. */
  cutShort(position: Point, length: number): Point {
    const kept: Waypoint[] = [];
    let [from, left] = [{ x: position.x, y: position.y }, length];
    for (const next of this.list()) {
      const gap = distance(from, next);
      const to = gap > left ? lerp(from, next, left / gap) : next;
      if (left <= 0 || next.byLink || (to === next && next.stops > 0) || !canWalk(this.planner, from, to)) break;
      kept.push({ ...next, x: to.x, y: to.y, stops: 0 });
      [from, left] = [to, left - gap];
    }
    if (kept.length > 0) this.setList(kept);
    else this.reset(from);
    return { x: from.x, y: from.y };
  }

  /** Drops the waypoints that the unit can see past. On uneven ground, that is only those that it is `near` or has passed. */
  cutCorners(position: Point, near: number, isEven: boolean): boolean {
    const before = this.size;
    for (let next = this.ahead(), after = this.ahead(1); next && after; next = after, after = this.ahead(1)) {
      if (after.byLink || next.stops > 0) break;
      const isPast = (position.x - next.x) * (after.x - next.x) + (position.y - next.y) * (after.y - next.y) > 0;
      const mayGo = isEven || next.isLoose || isPast || distance(position, next) < near;
      if (!mayGo || !canWalk(this.planner, position, after)) break;
      this.pass();
    }
    return this.size < before;
  }

  /** Restores the invariant after a straight move off the course. */
  keepInSight(was: Point, now: Point): void {
    const next = this.ahead();
    if (!next || canWalk(this.planner, now, next)) return;
    let [seen, hidden] = [0, 1];
    for (let halving = 0; halving < HALVINGS; halving++) {
      const middle = (seen + hidden) / 2;
      if (canWalk(this.planner, now, lerp(was, next, middle))) seen = middle;
      else hidden = middle;
    }
    const point = lerp(was, next, seen);
    const after = this.ahead(1);
    if (next.isLoose && next.stops === 0 && after && !after.byLink && canWalk(this.planner, point, after)) this.pass();
    this.putFirst(point, true);
  }

  private putFirst({ x, y }: Point, isLoose: boolean): void {
    this.points.push({ x, y, rest: this.lengthFrom({ x, y }), byLink: false, stops: 0, isLoose });
  }

  private setList(list: Waypoint[]): void {
    const points = (this.points = list.reverse());
    for (const [index, point] of points.entries()) {
      const after = index > 0 ? points[index - 1] : undefined;
      point.rest = after ? after.rest + (after.byLink ? 0 : distance(point, after)) : 0;
    }
  }
}
