import type { Solution } from '../algorithms/algorithm.ts';
import { entersAt, towardsCentre } from '../geometry/circle.ts';
import { EPSILON } from '../geometry/free-space.ts';
import type { Pacer } from '../grid/layer.ts';
import { distance, lerp, type Point, TOLERANCE } from '../grid/point.ts';
import type { PlannerState, Engine } from './state.ts';
import { escapesFrom } from './escape.ts';
import { type Anchor, centresRound, findFooting, type Footing, isOutside, movesStraight } from './endpoint.ts';
import { closestGoal, type Query } from './query.ts';
import { intoRange, isInRange } from './range.ts';
import { lengthOf, noPath, type NoPathReason, type Route, type Stats, statsOf, straighten } from './route.ts';
import { goalTargets, nearestTargets, type Target, type Targets } from './targets.ts';

/** A whole path on the floor, from the start's tip on. */
interface Way {
  points: Point[];
  goalIndex: number;
  /** Whether it ends at the very point that the caller gave. */
  exact: boolean;
}

const NO_TARGETS: Targets = { entries: [], centres: [], radius: 0 };

/**
 * One query against one state of the grid: all that comes before the algorithm's search, and all that comes
 * after it. If `from` is set, the algorithm is to search from there to `targets`.
 */
export class Trip {
  readonly engine: Engine;
  readonly version: number;
  readonly start: Footing | undefined;
  readonly from: Anchor | undefined;
  readonly targets: Targets = NO_TARGETS;
  /** The targets stand in for goals that cannot be reached. */
  readonly partial: boolean = false;
  private readonly state: PlannerState;
  private readonly query: Query;
  /** The start as the caller gave it, unless `escape` has moved it. */
  private readonly given: Point | undefined;
  private readonly footings: readonly (Footing | undefined)[];
  private readonly reason: NoPathReason;
  /** A way that needs no search. */
  private readonly straight: Way | undefined;

  /** One trip, or with `escape` one for each hop. With `blind`, regions are not consulted, so that a trace shows the search failing. */
  static all(state: PlannerState, start: Point, query: Query, pacer: Pacer, blind: boolean): Trip[] {
    const trip = new Trip(state, start, query, pacer, blind, undefined);
    const hops = trip.start || query.escape === 0 ? [] : escapesFrom(state.map, state.toSpace(start), query.escape);
    return hops.length > 0 ? hops.map((hop) => new Trip(state, start, query, pacer, blind, hop)) : [trip];
  }

  private constructor(
    state: PlannerState,
    start: Point,
    query: Query,
    pacer: Pacer,
    blind: boolean,
    hop: Anchor | undefined,
  ) {
    const { map } = state;
    this.state = state;
    this.query = query;
    this.engine = state.engine(pacer);
    this.version = map.version;
    const point = state.toSpace(start);
    this.start = hop ? { tip: hop.tip, anchor: hop } : findFooting(map, point);
    this.given = hop ? undefined : start;
    this.footings = query.goals.map((goal) => findFooting(map, goal));

    if (!this.start) this.reason = isOutside(map, point) ? 'start-outside' : 'start-blocked';
    else if (query.isList || this.footings[0]) this.reason = 'unreachable';
    else this.reason = isOutside(map, query.goals[0]) ? 'goal-outside' : 'goal-blocked';
    if (!this.start) return;

    const { tip, anchor } = this.start;
    const closest = closestGoal(query, tip);
    const gap = closest < 0 ? Infinity : distance(query.goals[closest], tip);
    const isThere =
      gap <= query.within + EPSILON && (gap <= query.within || isInRange(start, query.given[closest], query.range));
    // Under 'centers' an agent between two cells finishes its step before it stops.
    const stops = map.rule === 'centers' && gap > 0 ? centresRound(map, tip) : [tip];
    if (isThere) {
      const stop = stops.find((at) => distance(at, query.goals[closest]) <= query.within + EPSILON);
      if (stop) this.straight = { points: [tip, stop], goalIndex: closestGoal(query, stop), exact: query.within === 0 };
      if (stop) return;
    }
    // A disc can take lines that the floor, with its square corners, does not have.
    if (map.radius > 0) this.straight = this.straightWay(tip);
    if (this.straight && query.goals.length === 1 && this.engine.algorithm.abilities.shortest && !blind) return;

    const reach = { map, from: blind ? undefined : anchor, pacer };
    if (anchor) this.targets = goalTargets(reach, query, this.footings);
    if (query.nearest && !this.straight && this.targets.entries.length === 0 && closest >= 0) {
      this.partial = true;
      if (anchor) this.targets = nearestTargets(reach, query);
      const best = this.targets.entries.at(0);
      if (!best || (stops[0] === tip && gap <= distance(best.tip, query.goals[best.goalIndex]) + EPSILON)) {
        this.straight = { points: [tip, tip], goalIndex: closest, exact: false };
        return;
      }
    }
    if (this.targets.entries.length > 0) this.from = anchor;
  }

  /** The answer, given what the algorithm found. */
  route(trail: Solution | undefined, stats: Stats): Route {
    const { name, abilities } = this.engine.algorithm;
    let way = trail && this.wayAlong(trail);
    if (!way || (this.straight && abilities.anyAngle && this.price(this.straight) <= this.price(way) + EPSILON))
      way = this.straight;
    // Inside a cell that is walled in on all sides, a lattice may have no vertex to step on.
    if (!way && this.from) way = this.straightWay(this.from.tip);
    if (!way) return noPath(this.reason, name, stats);

    const { state } = this;
    const { points, goalIndex, exact } = way;
    straighten(points);
    const path = points.map((point) => state.toWorld(point));
    if (exact) path[path.length - 1] = { ...this.query.given[goalIndex] };
    if (this.given) path[0] = { ...this.given };
    if (path.length === 2 && (exact ? distance(path[0], path[1]) : distance(points[0], points[1])) === 0) path.pop();
    if (this.query.within > 0 && !this.partial) {
      const end = path[path.length - 1];
      const inRange = intoRange(end, this.query.given[goalIndex], this.query.range);
      if (inRange !== end) path.splice(Math.max(1, path.length - 1), 1, inRange);
    }
    const length = lengthOf(path);
    return {
      status: this.partial ? 'partial' : 'found',
      goalIndex,
      path,
      length,
      cost: state.map.terrain ? this.price(way) * state.costUnit : length * state.map.cells.cheapest,
      turns: Math.max(0, path.length - 2),
      algorithm: name,
      stats: statsOf(stats),
    };
  }

  private price({ points }: Way): number {
    let sum = 0;
    for (let index = 1; index < points.length; index++) sum += this.state.map.price(points[index - 1], points[index]);
    return sum;
  }

  /** The cheapest straight line to a goal. */
  private straightWay(from: Point): Way | undefined {
    const { query, state } = this;
    let best: Way | undefined;
    for (const [goalIndex, goal] of query.goals.entries()) {
      const end =
        query.within > 0 ? findFooting(state.map, towardsCentre(from, goal, query.within)) : this.footings[goalIndex];
      if (!end || !movesStraight(state.map, from, end.tip)) continue;
      const way = { points: [from, end.tip], goalIndex, exact: query.within === 0 };
      if (!best || this.price(way) < this.price(best)) best = way;
    }
    return best;
  }

  /** Adds the links at both ends, and with `within`, stops where a goal first comes into range. */
  private wayAlong({ points, entry }: Solution): Way {
    const target = entry && 'goalIndex' in entry ? (entry as Target) : undefined;
    const { from, query } = this;
    if (points.length === 1) points.push(points[0]);
    // A link that only rounding made is no turn.
    if (from && from.linkCost > 0) points.splice(0, distance(from, from.tip) < TOLERANCE / 10 ? 1 : 0, from.tip);
    if (target && target.linkCost > 0)
      points.splice(distance(target, target.tip) < TOLERANCE / 10 ? -1 : points.length, 1, target.tip);
    if (query.within === 0 || this.partial)
      return { points, goalIndex: target?.goalIndex ?? 0, exact: target?.exact ?? false };

    for (let index = 1; index < points.length && this.state.map.rule !== 'centers'; index++) {
      const [a, b] = [points[index - 1], points[index]];
      const entry = query.goals.reduce((least, goal) => Math.min(least, entersAt(a, b, goal, query.within)), Infinity);
      if (entry === Infinity) continue;
      points.length = index;
      if (index === 1 || entry * distance(a, b) > EPSILON)
        points.push((1 - entry) * distance(a, b) > EPSILON ? lerp(a, b, entry) : b);
    }
    return { points, goalIndex: closestGoal(query, points[points.length - 1]), exact: false };
  }
}
