import type { Grid, Point, Route, Step } from 'anyangle';
import { toCells } from './scenario.ts';

/** A step, with its points in cells. Which of them mean what depends on the type. */
export interface Event {
  type: Step['type'];
  /** Accepted, clear or dropped. */
  yes: boolean;
  /** The vertex, or the far end of a check. An interval runs from here to `third`. */
  at: Point;
  /** The parent, the root, or the near end of a check. */
  from: Point;
  /** The vertex that smoothing looks past, or the bounds of a window. NaN where there is none. */
  third: Point;
  fourth: Point;
  g: number;
  h: number;
  previous: number;
  /** For polishing: the whole path, and what has just been done to it. */
  polish?: Pick<Extract<Step, { type: 'polish' }>, 'stage' | 'path'>;
}

const TYPES: Step['type'][] = ['expand', 'offer', 'sight', 'repair', 'interval', 'window', 'smooth', 'queue', 'polish'];
const NOWHERE = { x: NaN, y: NaN };
/** A search can take a million steps, so they are kept as rows of numbers, in the order of `Event`. */
const ROW = 13;
const FLOAT_ROUNDING = 2 ** -22;
/** Past this many the recording stops. */
const MOST_EVENTS = 2_000_000;

/**
 * A traced search, cut into frames that can be shown in any order.
 * A frame is one expansion, one check of smoothing, or one stage of polishing.
 */
export class Recording {
  route: Route | undefined;
  private readonly grid: Grid;
  private readonly trace: Generator<Step, Route>;
  private rows = new Float32Array(ROW * 1024);
  private count = 0;
  /** For each frame: its first event, the expansions and sight checks before it, and the search that it belongs to. */
  private readonly frames: { first: number; expansions: number; checks: number; search: number }[] = [];
  private expansions = 0;
  private checks = 0;
  /** A trip with links, or with several ways out of a wall, is several searches. This is the first vertex of each. */
  private readonly searches = [0];
  private readonly polishes = new Map<number, Event['polish']>();
  /** The number of each vertex, by its key. Vertices, and Anya's intervals, are numbered as they appear. */
  private readonly vertexAt = new Map<number | string, number>();
  /** For each vertex, the index of the first event that changed it. */
  private readonly firstChange: number[] = [];
  /** For each vertex, the index of the latest event that changed it. */
  private readonly lastChange: number[] = [];
  /** For each event, the event that changed the same vertex before it, or -1. */
  private readonly earlierChange: number[] = [];

  constructor(grid: Grid, trace: Generator<Step, Route>) {
    this.grid = grid;
    this.trace = trace;
  }

  get done(): boolean {
    return this.route !== undefined || this.count >= MOST_EVENTS;
  }

  get frameCount(): number {
    return this.frames.length;
  }

  /** Records until the clock reaches `deadline`. */
  advance(deadline = Infinity): this {
    for (let taken = 1; !this.done && (taken % 64 !== 0 || performance.now() < deadline); taken++) {
      const next = this.trace.next();
      if (next.done) this.route = next.value;
      else this.store(next.value);
    }
    return this;
  }

  /** Frames are counted from 1. Frame 0 is before the search. */
  eventsOf(frame: number): Event[] {
    const first = frame > 0 ? this.endOf(frame - 1) : this.count;
    return Array.from({ length: Math.max(0, this.endOf(frame) - first) }, (_, index) => this.event(first + index));
  }

  countsAt(frame: number): { expansions: number; checks: number } {
    return this.frames.at(frame) ?? { expansions: this.expansions, checks: this.checks };
  }

  /** Visits every vertex that is open or closed after a frame. `event` is the index of its latest change. */
  forEachVertex(frame: number, visit: (x: number, y: number, closed: boolean, event: number) => void): void {
    const { rows } = this;
    this.forEachChange(frame, 0, (event) => {
      const type = TYPES[rows[event * ROW]];
      if (type !== 'queue' && type !== 'interval')
        visit(rows[event * ROW + 2], rows[event * ROW + 3], type !== 'offer', event);
    });
  }

  /**
   * What is on the queue after a frame, best first.
   * Those that tie are in the order in which the search goes on to take them.
   */
  openAt(frame: number): number[] {
    const open: { offer: number; f: number; taken: number }[] = [];
    const isOpen = ({ type }: Event): boolean => type === 'offer' || type === 'queue';
    this.forEachChange(frame, this.searches[this.searchOf(frame)], (offer, vertex) => {
      const event = this.event(offer);
      const last = this.lastChange[vertex];
      if (isOpen(event))
        open.push({ offer, f: event.g + event.h, taken: isOpen(this.event(last)) ? this.count : last });
    });
    open.sort((a, b) => (Math.abs(a.f - b.f) > a.f * FLOAT_ROUNDING ? a.f - b.f : a.taken - b.taken));
    return open.map(({ offer }) => offer);
  }

  /** The path from the start to the vertex that a frame expands, as the parents then stood. */
  trailAt(frame: number): Point[] {
    const own = this.eventsOf(frame).findLast(({ type }) => type === 'expand' || type === 'repair');
    const end = this.endOf(frame);
    const trail = own ? [own.at, own.from] : [];
    while (own && trail.length <= this.firstChange.length) {
      let change = this.lastChange[this.vertexAt.get(keyOf(trail[trail.length - 1], this.searchOf(frame))) ?? -1] ?? -1;
      while (change >= end) change = this.earlierChange[change];
      const { at, from } = this.event(change);
      if (change < 0 || keyOf(at) === keyOf(from)) break;
      trail.push(from);
    }
    return trail;
  }

  /** The last frame up to this one that is an expansion. Those after it smooth or polish the path. */
  lastExpansion(frame = this.frameCount): number {
    let last = Math.min(frame, this.frameCount);
    while (last > 0 && this.countsAt(last).expansions === this.countsAt(last - 1).expansions) last--;
    return last;
  }

  event(index: number): Event {
    const [type, yes, ...rest] = this.rows.subarray(index * ROW, (index + 1) * ROW);
    const point = (at: number): Point => ({ x: rest[at], y: rest[at + 1] });
    return {
      type: TYPES[type],
      yes: yes === 1,
      at: point(0),
      from: point(2),
      third: point(4),
      fourth: point(6),
      g: rest[8],
      h: rest[9],
      previous: rest[10],
      polish: this.polishes.get(index),
    };
  }

  /** Visits the vertices from `first` on that have appeared by the end of a frame, each with its latest change. */
  private forEachChange(frame: number, first: number, visit: (event: number, vertex: number) => void): void {
    const { firstChange, lastChange, earlierChange } = this;
    const end = this.endOf(frame);
    for (let vertex = first; vertex < firstChange.length && firstChange[vertex] < end; vertex++) {
      let event = lastChange[vertex];
      while (event >= end) event = earlierChange[event];
      visit(event, vertex);
    }
  }

  private searchOf(frame: number): number {
    return this.frames[Math.min(frame, this.frameCount) - 1]?.search ?? 0;
  }

  private endOf(frame: number): number {
    return this.frames.at(frame)?.first ?? this.count;
  }

  private store(step: Step): void {
    const [at, from, third = NOWHERE, fourth = NOWHERE] = pointsOf(step).map(
      (point) => point && toCells(this.grid, point),
    );
    if (!at || !from) return;
    // Anya's flat intervals lie on their root's row, and belong to that root's expansion.
    const expands = step.type === 'expand' || (step.type === 'interval' && Math.abs(at.y - from.y) > 1e-7);
    const { expansions, checks } = this;
    const expandsRoot = step.type === 'expand' && step.g === 0 && keyOf(at) === keyOf(from);
    if (expandsRoot && expansions > 0) this.searches.push(this.firstChange.length);
    const search = this.searches.length - 1;
    const refinesPath = step.type === 'smooth' || step.type === 'polish';
    const beginsFrame = this.count === 0 || (expands && expansions > 0) || refinesPath;
    if (beginsFrame) this.frames.push({ first: this.count, expansions, checks, search });
    if (step.type === 'polish')
      this.polishes.set(this.count, { stage: step.stage, path: step.path.map((point) => toCells(this.grid, point)) });
    if (expands) this.expansions++;
    if (step.type === 'sight' || step.type === 'smooth') this.checks++;

    if ((this.count + 1) * ROW > this.rows.length) {
      const larger = new Float32Array(2 * this.rows.length);
      larger.set(this.rows);
      this.rows = larger;
    }
    const yes =
      ('accepted' in step && step.accepted) || ('clear' in step && step.clear) || ('dropped' in step && step.dropped);
    const costs = ['g' in step ? step.g : NaN, 'h' in step ? step.h : NaN, 'previous' in step ? step.previous : NaN];
    this.rows.set(
      [
        TYPES.indexOf(step.type),
        Number(yes),
        at.x,
        at.y,
        from.x,
        from.y,
        third.x,
        third.y,
        fourth.x,
        fourth.y,
        ...costs,
      ],
      this.count * ROW,
    );

    const isAcceptedOffer = step.type === 'offer' && yes;
    const changes = expands || step.type === 'repair' || step.type === 'queue' || isAcceptedOffer;
    const key = 'root' in step ? [at, from, third].map((point) => keyOf(point, search)).join() : keyOf(at, search);
    const vertex = changes ? this.vertexAt.get(key) : undefined;
    this.earlierChange.push(vertex === undefined ? -1 : this.lastChange[vertex]);
    if (changes && vertex === undefined) this.vertexAt.set(key, this.firstChange.push(this.count) - 1);
    if (changes) this.lastChange[vertex ?? this.firstChange.length - 1] = this.count;
    this.count++;
  }
}

function keyOf({ x, y }: Point, search = 0): number {
  return (search % 128) * 2 ** 46 + Math.round(Math.fround(y) * 256) * 2 ** 23 + Math.round(Math.fround(x) * 256);
}

function pointsOf(step: Step): (Point | undefined)[] {
  switch (step.type) {
    case 'sight':
      return [step.to, step.from];
    case 'smooth':
      return [step.to, step.from, step.at];
    case 'polish':
      return [step.path.at(-1), step.path[0]];
    case 'queue':
    case 'interval':
      return [step.from, step.root, step.to];
    case 'window':
      return [step.at, step.parent, step.low, step.high];
    default:
      return [step.at, step.parent];
  }
}
