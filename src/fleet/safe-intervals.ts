// Any-angle safe-interval path planning (Yakovlev and Andreychuk, ICAPS 2017): Theta* whose states are a vertex and an
// interval in which the robot may stand there. To be early is never worse, since it can wait, so g is the time of arrival.
// As in Lazy Theta*, a move is tested against walls and traffic only when it comes off the queue.
//
// A margin or cheap ground makes the robot prefer one way to another that takes as long. So arrivals are compared by a
// score: their time, plus a penalty for what their way has cost beyond its effort. On other ground the two are the same.
import { headingOf } from '../geometry/angles.ts';
import type { Point } from '../grid/point.ts';
import { Meter, type Task } from '../search/budget.ts';
import { Frontier } from '../search/frontier.ts';
import { CostToGo, type Outset } from './cost-to-go.ts';
import { costOf, type Course, courseAlong } from './course.ts';
import type { Interval } from './encounter.ts';
import { pauseAt, stopsAtBends } from './mover.ts';
import { effortOf, type Piece, piecesAlong, pointsAlong } from './pace.ts';
import { gapBetween, Roadmaps, type Vertex } from './roadmap.ts';
import type { TimedPoint } from './schedule.ts';

/**
 * A robot that waits for another lets it gain this many cells more than it must, so that rounding cannot undo the wait.
 */
const EXTRA_GAP = 1e-6;
/** A state is expanded again only for an arrival that is earlier by at least this many steps of the lattice. */
const WORTH_REOPENING = 1;
/**
 * While the goal is not yet free, all states that could reach it early enough would tie.
 * This share of the time to go is added to break the tie, in favour of states near the goal.
 */
const EAGERNESS = 0.1;
/** The factor on the heuristic. It saves nearly half of the expansions, and robots arrive about as early. */
const WEIGHT = 1.04;

/** A second round of a search accepts an arrival this many seconds later. Each further round triples that. */
const CONCESSION = 10;

/** An expansion of the heuristic's search counts as this share of an expansion of the timed search. */
const QUICK_EXPANSION = 0.25;

/** A vertex, and one interval of time in which the robot may stand there. */
interface State extends Readonly<Interval> {
  readonly vertex: Vertex;
  /** The least score that the way from here to the goal adds. */
  readonly toGo: number;
  /** The best arrival that is known. */
  best: Arrival | undefined;
  /** The score that a new arrival must beat. */
  toBeat: number;
  /** The last arrival from which the straight way here was tried. */
  tried: Arrival | undefined;
}

/** A way to reach a state: wait at the parent until `departure`, and then go straight. */
interface Arrival {
  readonly state: State;
  readonly parent: Arrival | undefined;
  readonly departure: number;
  readonly time: number;
  /** In seconds, for the whole way from the start. It is negative after cheap ground. */
  readonly penalty: number;
  /** The leg from the parent. A link has none. */
  readonly pieces: readonly Piece[] | undefined;
}

/** A step along an edge that has not been tested, with a guess at the time and the penalty of its arrival. */
interface Offer {
  readonly state: State;
  readonly via: Arrival;
  readonly cost: number;
  readonly time: number;
  readonly penalty: number;
}

const scoreOf = ({ time, penalty }: Arrival | Offer): number => time + penalty;

/** The memory that searches reuse, one after another. */
export class Scratch {
  /** The work of all those searches together. */
  expansions = 0;
  /** A search pauses whenever this is spent. */
  meter = new Meter();
  readonly forward = new Frontier(1024);
  readonly backward = new Frontier(1024);
  readonly roadmaps = new Roadmaps();
}

export interface Search extends Outset {
  /** The robot stands at its start from this time on, so the start must be safe from then until it leaves. */
  readonly since: number;
  /** Where it faces at its start. */
  readonly yaw: number;
  /** The expansions that each round may take. Later rounds are content with later arrivals. */
  readonly patiences: readonly number[];
  readonly scratch: Scratch;
}

/** What a robot wants at the end of its course. */
export interface Visit {
  /** For how many seconds it must be able to stay. */
  readonly dwell: number;
  /** It must be able to stay until after this time too. */
  readonly beyond?: number;
  /**
   * The robot may pass where another will park later.
   * If it turns out too slow for that, the search takes long to find out.
   */
  readonly outruns?: boolean;
  /** A later arrival is of no use. */
  readonly before?: number;
  /** It gives up at once if the way round the bodies that stand for ever costs more than this. */
  readonly mostCost?: number;
}

/** Where a search may end, and how far off that is. */
interface Target {
  /** The least cost from a vertex. It may be Infinity if that is above `most`. */
  costFrom(vertex: Vertex, most: number): number;
  /** When the target opens to a robot that could reach it at `time`. Infinity if it never does. */
  opensAt(time: number): number;
  accepts(state: State, time: number): boolean;
}

/** An early way for one robot through the traffic, to the end of its course. It begins with the departure. */
export function findTimedPath(search: Search, course: Course, visit: Visit): Task<TimedPoint[] | undefined> {
  const { roadmap, traffic, mover, scratch } = search;
  const { dwell, beyond = -Infinity, before = Infinity, mostCost = Infinity } = visit;
  const fits = ({ from, to }: Interval, time: number): boolean =>
    to > beyond && Math.max(from, time) + dwell <= to && Math.max(from, time) < before;
  return roadmap.withCourse(course, function* (turns) {
    const [start] = turns;
    const goal = turns[turns.length - 1];
    const slots = traffic.safeIntervals(goal, mover.radius).filter((slot) => fits(slot, search.start.time));
    if (slots.length === 0) return undefined;
    const costToGo = new CostToGo(search, scratch.backward, start, goal, visit.outruns ? costOf(course) : undefined);
    while (costToGo.stepTowards(start, mostCost)) {
      scratch.expansions += QUICK_EXPANSION;
      while (!scratch.meter.take()) yield;
    }
    if (costToGo.from(start, mostCost) === Infinity) return undefined;
    let contentWith = -Infinity;
    const target: Target = {
      costFrom: (vertex, most) => costToGo.from(vertex, most),
      opensAt(time) {
        for (const slot of slots) if (fits(slot, time)) return Math.max(slot.from, contentWith);
        return Infinity;
      },
      accepts: (state, time) => state.vertex === goal && fits(state, time),
    };
    // While others wait round the goal, a search for the earliest arrival floods all that it can reach until they leave.
    // So one that takes long begins again, content with a later arrival. That makes it head straight for the goal.
    for (const [round, patience] of search.patiences.entries()) {
      const timed = new TimedSearch(search, target);
      const way = yield* timed.run(start, patience);
      if (way || scratch.forward.size === 0) return way;
      contentWith = timed.earliest + CONCESSION * 3 ** round;
    }
    return undefined;
  });
}

/** The way to the allowed place that a robot can reach soonest and stay at for ever. It begins with the departure. */
export function findRest(search: Search, isAllowed: (place: Point) => boolean): Task<TimedPoint[] | undefined> {
  const { roadmap } = search;
  const target: Target = {
    costFrom: () => 0,
    opensAt: () => -Infinity,
    accepts: ({ vertex, to }) => to === Infinity && isAllowed(vertex),
  };
  return roadmap.withCourse(courseAlong(roadmap.map, [search.start]), ([start]) =>
    new TimedSearch(search, target).run(start, search.patiences[0]),
  );
}

class TimedSearch {
  private readonly search: Search;
  private readonly target: Target;
  private readonly states = new Map<Vertex, State[]>();
  /** What each node of the frontier stands for. */
  private readonly queued: (Arrival | Offer)[] = [];
  /** The score of one cell of the cheapest ground. */
  private readonly tick: number;

  constructor(search: Search, target: Target) {
    this.search = search;
    this.target = target;
    this.tick = search.roadmap.map.costUnit / search.mover.speed;
    search.scratch.forward.reset('larger-g');
  }

  /** No arrival that is still to be found is earlier. */
  get earliest(): number {
    const { scratch, start } = this.search;
    return start.time + scratch.forward.leastF * this.tick;
  }

  *run(start: Vertex, patience: number): Task<TimedPoint[] | undefined> {
    const { since, scratch, roadmap } = this.search;
    const departure = this.search.start.time;
    const first = this.statesAt(start, Infinity).find(({ from, to }) => from <= since && departure <= to);
    if (!first) return undefined;
    this.keep({ state: first, parent: undefined, departure, time: departure, penalty: 0, pieces: undefined });
    const limit = scratch.expansions + patience;
    while (scratch.forward.size > 0 && scratch.expansions < limit) {
      const next = this.queued[scratch.forward.pop()];
      const { state } = next;
      if ('via' in next) {
        if (scoreOf(next) < state.toBeat) this.test(next);
      } else if (next === state.best) {
        if (this.target.accepts(state, next.time)) return this.pointsTo(next);
        state.toBeat = scoreOf(next) - WORTH_REOPENING * roadmap.spacing * this.tick;
        scratch.expansions++;
        while (!scratch.meter.take()) yield;
        this.expand(next);
      }
    }
    return undefined;
  }

  private expand(here: Arrival): void {
    const { roadmap, mover } = this.search;
    const { vertex, to: latest } = here.state;
    const { neighbours, costs, costsBack, efforts, hops } = roadmap.joined(vertex);
    const parent = here.pieces && here.parent;
    const corner = parent?.state.vertex;
    const driven = corner ? gapBetween(corner, vertex) : 0;
    for (let index = 0; index < neighbours.length; index++) {
      const next = neighbours[index];
      const cost = costs[index];
      const duration = efforts[index] / mover.speed;
      let guess = here.time + duration;
      let penalty = here.penalty + cost / mover.speed - duration;
      if (corner) {
        // The guess is that the straight way from the parent is free, and has the same ground as the way by here.
        const share = gapBetween(corner, next) / (driven + gapBetween(vertex, next));
        guess = here.departure + share * (here.time - here.departure + duration);
        penalty = parent.penalty + share * (penalty - parent.penalty);
      }
      for (const state of this.statesAt(next, here.state.toGo * mover.speed + costsBack[index])) {
        const time = Math.max(guess, state.from);
        if (time + penalty < state.toBeat && time <= state.to && state.from <= latest + duration)
          this.enqueue({ state, via: here, cost, time, penalty });
      }
    }
    for (const { from, to, cost } of hops) {
      for (const state of from === vertex ? this.statesAt(to, Infinity) : []) {
        // The robot holds both ends for as long as the link takes.
        const departure = Math.max(here.time, this.after(state.from));
        const time = departure + cost / mover.speed;
        if (time <= Math.min(latest, state.to))
          this.keep({ state, parent: here, departure, time, penalty: here.penalty, pieces: undefined });
      }
    }
  }

  /** Tries Theta*'s two ways to a state: straight from the parent of `via`, and by way of `via` itself. */
  private test({ state, via, cost }: Offer): void {
    const { parent } = via;
    if (parent && via.pieces && parent !== state.tried) {
      state.tried = parent;
      this.drive(parent, state, this.search.roadmap.costBetween(parent.state.vertex, state.vertex));
    }
    this.drive(via, state, cost);
  }

  /** Leaves at the first time at which the whole way is free, if that is soon enough. */
  private drive(parent: Arrival, state: State, cost: number): void {
    const { roadmap, mover } = this.search;
    if (cost === Infinity || scoreOf(parent) + cost / mover.speed > state.toBeat) return;
    const { vertex } = parent.state;
    const pieces = piecesAlong(roadmap.map, vertex.inSpace, state.vertex.inSpace);
    const duration = effortOf(pieces) / mover.speed;
    const penalty = parent.penalty + cost / mover.speed - duration;
    const latest = Math.min(parent.state.to, state.to - duration, state.toBeat - penalty - duration);
    let departure = Math.max(parent.time + this.pauseFor(parent, state.vertex), this.after(state.from) - duration);
    while (departure <= latest && departure + duration < Infinity) {
      const until = this.blockedUntil(vertex, state.vertex, pieces, departure);
      if (until === -Infinity) {
        this.keep({ state, parent, departure, time: departure + duration, penalty, pieces });
        return;
      }
      departure = this.after(until);
    }
  }

  /** Returns -Infinity if the leg is free at this departure. Otherwise, a time until which departures are blocked. */
  private blockedUntil(from: Vertex, to: Vertex, pieces: readonly Piece[], departure: number): number {
    const { traffic, mover } = this.search;
    const dx = to.x - from.x;
    const dy = to.y - from.y;
    let start = 0;
    let elapsed = 0;
    for (const { end, effort } of pieces) {
      const line = { x: from.x + start * dx, y: from.y + start * dy, dx: (end - start) * dx, dy: (end - start) * dy };
      const until = traffic.blockedUntil(line, departure + elapsed, effort / mover.speed, mover.radius);
      if (until > -Infinity) return Math.max(departure, until - elapsed);
      start = end;
      elapsed += effort / mover.speed;
    }
    return -Infinity;
  }

  private keep(arrival: Arrival): void {
    const { state } = arrival;
    const score = scoreOf(arrival);
    if (score > state.toBeat) return;
    state.best = arrival;
    state.toBeat = score - this.hair(score);
    this.enqueue(arrival);
  }

  private enqueue(entry: Arrival | Offer): void {
    const { scratch, start } = this.search;
    const { time, penalty, state } = entry;
    const opening = this.target.opensAt(time + state.toGo);
    if (opening === Infinity) return;
    const finish = Math.max(time + WEIGHT * state.toGo, opening + EAGERNESS * state.toGo);
    const node = this.queued.push(entry) - 1;
    scratch.forward.reserve(node + 1);
    scratch.forward.open(node, node, (time + penalty - start.time) / this.tick, (finish - time) / this.tick);
  }

  /** The seconds that the robot needs at the end of one leg, before it can set out for a vertex. */
  private pauseFor(here: Arrival, next: Vertex): number {
    const { mover, yaw } = this.search;
    if (!stopsAtBends(mover)) return 0;
    let last = here;
    while (last.parent && !last.pieces) last = last.parent;
    const facing = last.parent ? headingOf(last.parent.state.vertex, last.state.vertex) : yaw;
    return pauseAt(mover, facing, headingOf(here.state.vertex, next));
  }

  /** A length of time that is too short to matter, but that rounding near `time` cannot swallow. */
  private hair(time: number): number {
    return Number.isFinite(time) ? EXTRA_GAP * this.tick + 4 * Number.EPSILON * Math.abs(time) : 0;
  }

  private after(time: number): number {
    return time + this.hair(time);
  }

  /** `mostToGo` is a bound on the vertex's cost to go, which holds unless a parked body is in the way. */
  private statesAt(vertex: Vertex, mostToGo: number): State[] {
    let states = this.states.get(vertex);
    if (states) return states;
    const { traffic, mover } = this.search;
    const toGo = this.target.costFrom(vertex, mostToGo) / mover.speed;
    if (toGo === Infinity) return [];
    const intervals = traffic.safeIntervals(vertex, mover.radius);
    states = intervals.map(({ from, to }) => ({
      vertex,
      from,
      to,
      toGo,
      best: undefined,
      toBeat: Infinity,
      tried: undefined,
    }));
    this.states.set(vertex, states);
    return states;
  }

  private pointsTo(last: Arrival): TimedPoint[] {
    const { start, mover } = this.search;
    const chain: Arrival[] = [];
    for (let arrival = last; arrival.parent; arrival = arrival.parent) chain.push(arrival);
    const points: TimedPoint[] = [];
    for (const { state, departure, time, pieces } of chain.reverse()) {
      const before = points.at(-1) ?? start;
      if (departure > (points.at(-1)?.time ?? -Infinity)) points.push({ x: before.x, y: before.y, time: departure });
      if (pieces) points.push(...pointsAlong(before, state.vertex, pieces, departure, mover.speed));
      else points.push({ x: state.vertex.x, y: state.vertex.y, time, byLink: true });
    }
    return points;
  }
}
