import { type Flood, type Flow, type Job, type Leg, SAME_PLACE, type Turn } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { checkPoint } from '../grid/check.ts';
import { type Cell, distance, type Point, snap } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { SearchContext } from '../search/best-first.ts';
import { type Budget, ifBudgetAllows, Meter, runToEnd, type Task } from '../search/budget.ts';
import { searchFor } from './across-frames.ts';
import { Floods } from './floods.ts';
import { bySearch } from './leg.ts';
import { plan, type Source } from './plan.ts';
import {
  closestGoal,
  type Goal,
  isTooFar,
  type Query,
  type QueryOptions,
  readQuery,
  reframed,
  type Trip,
} from './query.ts';
import { intoRange, isInRange } from './range.ts';
import { type Route, type Stats, statsOf } from './route.ts';
import type { Search } from './search.ts';
import { roundedTarget, withoutGoingBack } from './short-cuts.ts';
import { goalInSight } from './sight.ts';
import { Signposts } from './signposts.ts';
import type { Engine, PlannerState, StateHolder } from './state.ts';

/** With `maxCost`, the field stops growing there. */
export type FieldOptions = QueryOptions;

/** One search, outward from the goal, that serves every start. It grows on demand, and follows the grid's edits. */
export interface Field {
  route(from: Point): Route;
  /** `route` in slices, for `run` or a `PathQueue`. All of a field's searches share what it has grown. */
  search(from: Point): Search;
  /** The cost of `route(from)`: `Infinity` if there is none. */
  cost(from: Point): number;
  /**
   * Where to head for from a point, in a straight line that is clear. Walk any part of it and ask again. At a link's near
   * end it is the far end, at the goal it is the goal, and if there is no route it is nothing.
   */
  next(from: Point): Point | undefined;
  /**
   * The cells whose centres the field reaches within `maxCost`, row by row.
   * Each has a route, which costs about `cost`.
   */
  cells(): Iterable<Cell & { cost: number }>;
  /**
   * Grows the field ahead of need, and says whether it is complete.
   * Edits make it start again, but only once before it says so.
   */
  run(budget?: Budget): boolean;
  /** The work of the whole field so far. */
  readonly stats: Stats;
}

/** The flow that a field last read, and the version of the grid that it is right for. */
interface Reading {
  version: number;
  readonly floods: Floods;
  readonly flow: Flow | undefined;
  readonly signposts: Signposts | undefined;
  /** For each cell, the last turn in it that a unit was sent to, and where the way leads from there. */
  readonly turns: Map<number, { turn: Point; after: Point | undefined }>;
}

export class GrowingField implements Field {
  private readonly planner: StateHolder;
  /** These two are for the frame that the grid had when the field was last used. */
  private state: PlannerState;
  private query: Query;
  private readonly context = new SearchContext();
  private floods: Floods | undefined;
  /** What `run` is doing: nothing, growing floods, or growing them again because edits spoilt the first. */
  private growth: 'idle' | 'first' | 'second' = 'idle';
  /** How often a `reframe` has undone that. As for a search, the second time makes it run to the end. */
  private framesLost = 0;
  private reading: Reading | undefined;
  /** The flood that the last route came from. */
  private lastFlood: Flood<Leg[]> | undefined;
  private beforeSlice: (() => boolean) | undefined;

  constructor(planner: StateHolder, goal: Goal, options: FieldOptions | undefined) {
    this.planner = planner;
    this.state = planner[STATE];
    this.state.require('field');
    this.query = readQuery(this.state, goal, options);
  }

  get stats(): Stats {
    return statsOf(this.context);
  }

  route(from: Point): Route {
    this.context.meter = new Meter();
    return runToEnd(plan(this.trip(from), this.source()));
  }

  search(from: Point): Search {
    return searchFor(this.planner, this.trip(from), () => this.source());
  }

  cost(from: Point): number {
    return this.route(from).cost;
  }

  next(given: Point): Point | undefined {
    if (this.query.via) throw new TypeError('next() cannot tell which stops have been passed. Make a field for each.');
    const from = checkPoint('from', given);
    this.followFrame();
    return this.signpostAt(from) ?? this.lookAheadFrom(from);
  }

  *cells(): Generator<Cell & { cost: number }> {
    this.followFrame();
    const { state } = this;
    const { grid, map } = state;
    const { cells } = grid[STATE];
    const { given, range, via, sight, escape, maxCost } = this.query;
    cells.measureCosts();
    // A route's first leg ends at a stop, at a link or in range of a goal, and is no cheaper than a straight line.
    const ends = [...(via?.length ? [via[0]] : given), ...cells.links.flatMap(({ from, to }) => [from, to])];
    const reach = (maxCost / cells.cheapest) * (1 + 1e-9) + range + escape * grid.cellSize;
    const near = new Set<number>();
    for (const end of reach < Infinity ? ends : ends.slice(0, 1)) {
      const { x, y } = grid[STATE].transform.toCells(end);
      const side = reach / grid.cellSize;
      for (let row = Math.max(0, Math.floor(y - side)); row <= Math.min(grid.height - 1, y + side); row++)
        for (let col = Math.max(0, Math.floor(x - side)); col <= Math.min(grid.width - 1, x + side); col++)
          if (!cells.walls.bit(col, row) && distance(grid.center(col, row), end) <= reach)
            near.add(row * grid.width + col);
    }
    for (const cell of Int32Array.from(near).sort()) {
      if (!state.isCurrent) throw new Error('The grid was reframed while its cells were listed. Call cells() again.');
      const col = cell % grid.width;
      const row = Math.floor(cell / grid.width);
      const centre = grid.center(col, row);
      const turn = via || sight ? undefined : this.turnAt(centre);
      // Links have tiny tolls, which must not spoil a round cost.
      const estimate = snap(turn?.cost ?? 0, 1e-7) * map.costUnit;
      if (turn && this.isSure(turn.cost)) yield { col, row, cost: estimate };
      else if (!map.terrain || !isTooFar({ cost: Math.min(estimate, Number.MAX_VALUE) }, this.query)) {
        const { status, cost } = this.route(centre);
        if (status === 'found') yield { col, row, cost };
      }
    }
  }

  run(budget?: Budget): boolean {
    this.followFrame();
    const { state, context } = this;
    const meter = (context.meter = new Meter(this.framesLost < 2 ? budget : undefined));
    if (this.growth === 'idle' || !this.beforeSlice) this.beforeSlice = state.keeper.beforeEachSlice(context);
    const wasIdle = this.growth === 'idle';
    if (wasIdle) this.growth = 'first';
    const engine = this.beforeSlice() ? ifBudgetAllows(() => state.engine(meter)) : undefined;
    if (!engine) return false;
    if (this.floodsFor(engine).isStale && (this.growth === 'first' || !meter.isLimited)) {
      this.floods = undefined;
      if (!wasIdle) this.growth = 'second';
    }
    const main = this.floodsFor(engine).mainFlood().next();
    const isComplete = main.done === true && main.value.complete().next().done === true;
    if (!isComplete) return false;
    this.growth = 'idle';
    this.framesLost = 0;
    return true;
  }

  /** After a `reframe`, the field starts afresh. */
  private followFrame(): void {
    if (this.state.isCurrent) return;
    this.state = this.planner[STATE];
    this.query = reframed(this.state, this.query);
    this.floods = this.reading = this.lastFlood = undefined;
    this.beforeSlice = undefined;
    if (this.growth !== 'idle') this.framesLost++;
  }

  private signpostAt(from: Point): Point | undefined {
    const { signposts } = this.read();
    const { x, y } = this.state.grid[STATE].transform.toCells(from);
    return this.isThere(from) ? undefined : signposts?.at(x, y);
  }

  /** `next` for a point whose cell has no one target. */
  private lookAheadFrom(from: Point): Point | undefined {
    const target = this.lookFrom(from);
    return target && withoutGoingBack(this.state.map, from, target, (turn) => this.targetAfter(turn));
  }

  /** Many units are sent to the same turn, frame after frame. So the answer is kept. */
  private targetAfter(turn: Point): Point | undefined {
    const { turns } = this.read();
    const { grid } = this.state;
    const { x, y } = grid[STATE].transform.toCells(turn);
    const cell = Math.floor(y) * (grid.width + 1) + Math.floor(x);
    let known = turns.get(cell);
    if (known?.turn.x !== turn.x || known.turn.y !== turn.y) {
      known = { turn: { ...turn }, after: this.signpostAt(turn) ?? this.lookFrom(turn) };
      turns.set(cell, known);
    }
    return known.after && { ...known.after };
  }

  private lookFrom(from: Point): Point | undefined {
    const { state, query } = this;
    const { map } = state;
    let turn = this.turnAt(from);
    let isPartial = false;
    if (!turn?.next || !this.isSure(turn.cost)) {
      const { status, path } = this.route(from);
      isPartial = status === 'partial';
      // Polished routes from two points can lead through each other, so the flow is followed wherever there is one.
      if (isPartial) turn = this.lastFlood?.flow?.turnAt(map.toSpace(from));
      if (!turn?.next || path.length < 2 || (map.terrain && turn.cost * map.costUnit > query.maxCost))
        return path.find((point) => distance(point, from) > 0) ?? path.at(0);
    }
    const { next } = turn;
    if (next.hop && distance(turn, next) < SAME_PLACE) return { ...next.hop.to.given };
    if (isPartial && next.cost === 0) return map.toWorld(next);
    return roundedTarget(map, this.reading?.flow, turn, next) ?? this.inWorld(next);
  }

  /** A link's near end and a goal are the very points that the caller gave. */
  private inWorld(turn: Turn): Point {
    const { query } = this;
    const { map } = this.state;
    if (turn.hop) return { ...turn.hop.from.given };
    if (turn.cost > 0) return map.toWorld(turn);
    const goal = query.given[closestGoal(query, turn)];
    return query.within === 0 ? { ...goal } : intoRange(map.toWorld(turn), goal, query.range);
  }

  /** Brings the flow up to date with the grid. */
  private read(): Reading {
    const { state, query, context, reading } = this;
    const { map, grid } = state;
    if (context.meter.isLimited) context.meter = new Meter();
    if (grid[STATE].cells.log.version === reading?.version && reading.floods === this.floods && !query.sight)
      return reading;
    const engine = state.engine(context.meter);
    if (this.floodsFor(engine).isStale) this.floods = undefined;
    const floods = this.floodsFor(engine);
    if (reading?.floods === floods) return Object.assign(reading, { version: map.version });
    const { flow } = runToEnd(floods.mainFlood());
    const signposts =
      flow && new Signposts(map, flow, ({ target, cost }) => (this.isSure(cost) ? this.inWorld(target) : undefined));
    return (this.reading = { version: map.version, floods, flow, signposts, turns: new Map() });
  }

  /** In range of a goal, the way has no length. */
  private isThere(from: Point): boolean {
    const { query } = this;
    const { map } = this.state;
    if (query.sight) return goalInSight(map, query, map.toSpace(from)) >= 0;
    return query.within > 0 && query.given.some((goal) => isInRange(from, goal, query.range));
  }

  private turnAt(from: Point): Turn | undefined {
    const { flow } = this.read();
    return this.isThere(from) ? undefined : flow?.turnAt(this.state.map.toSpace(from));
  }

  /** Has a turn of this cost a route within `maxCost`, for certain? */
  private isSure(cost: number): boolean {
    const most = this.reading?.flow?.routeCostAtMost(cost) ?? Infinity;
    return most * this.state.map.costUnit < this.query.maxCost;
  }

  private trip(from: Point): Trip {
    this.followFrame();
    return { state: this.state, start: checkPoint('from', from), query: this.query, context: this.context };
  }

  private floodsFor(engine: Engine): Floods {
    if (!this.floods?.suit(engine)) this.floods = new Floods(this.state, this.query, this.context, engine);
    this.floods.noteEdits();
    return this.floods;
  }

  /**
   * A route comes from the floods as they are. If edits may have spoilt it, the field starts afresh, unless it has
   * done so since the route was asked for. If even that fails, the start gets a search of its own.
   */
  private source(): Source {
    this.followFrame();
    const { context, floods: asked } = this;
    const used = new Set<Floods>();
    this.lastFlood = undefined;
    return {
      get version() {
        return Math.min(...[...used].map(({ version }) => version));
      },
      noteEdits: () => {
        for (const floods of used) floods.noteEdits();
      },
      solverFor: (earlier) => {
        const { isLimited } = context.meter;
        if (earlier > 0 && this.floods?.isStale && (this.floods === asked || !isLimited)) this.floods = undefined;
        used.clear();
        if (earlier > 1 && isLimited) return bySearch;
        return (engine, job, partial) => this.byFloods(engine, job, partial, used);
      },
    };
  }

  /** Answers a job from the floods, and adds those that it has drawn on to `used`. */
  private *byFloods(engine: Engine, job: Job, partial: boolean, used: Set<Floods>): Task<Leg[] | undefined> {
    if (engine.router.needsNoSearch?.(job)) return yield* engine.router.route(job);
    const { query } = this;
    const { map } = this.state;
    const floods = this.floodsFor(engine);
    used.add(floods);
    const flood = (this.lastFlood = yield* floods.floodFor(job, partial));
    const legs = yield* flood.solveFrom(job.start);
    return map.terrain && query.maxCost < Infinity ? yield* withinLimit(map, query, flood, job, legs) : legs;
  }
}

/**
 * Polishing may settle on a dearer way than the flow's own.
 * If only that one is within `maxCost`, it is the route, so every cell that is listed has one.
 */
function* withinLimit(
  map: AgentMap,
  query: Query,
  flood: Flood<Leg[]>,
  { start }: Job,
  found: Leg[] | undefined,
): Task<Leg[] | undefined> {
  const cost = found?.reduce(
    (sum, leg) => sum + map.pricePath(leg.points) * map.costUnit + (leg.hop?.link.cost ?? 0),
    0,
  );
  if (!isTooFar({ cost: cost ?? Infinity }, query)) return found;
  yield* flood.complete();
  const first = flood.flow?.turnAt(start.endpoint);
  if (!first || first.cost * map.costUnit > query.maxCost) return found;
  const legs: Leg[] = [];
  let points: Point[] = [];
  for (let turn: Turn | undefined = first; turn; turn = turn.next) {
    points.push({ x: turn.x, y: turn.y });
    if (turn.next && !turn.hop) continue;
    legs.push({ points: [points[0], ...points], hop: turn.hop });
    points = [];
  }
  return legs;
}
