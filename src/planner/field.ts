import { checkPoint } from '../grid/check.ts';
import { type Cell, distance, type Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { type Budget, ifBudgetAllows, Meter, runToEnd } from '../search/budget.ts';
import { Floods } from './floods.ts';
import { bySearch } from './leg.ts';
import { plan, searchFor, type Source } from './plan.ts';
import { type Goal, type Query, type QueryOptions, readQuery, type Trip } from './query.ts';
import { type Route, type Stats, statsOf } from './route.ts';
import type { Search } from './search.ts';
import type { Engine, PlannerState } from './state.ts';

/** With `maxCost`, the field stops growing there. */
export type FieldOptions = QueryOptions;

/** One search, outward from the goal, that serves every start. It grows on demand, and follows the grid's edits. */
export interface Field {
  route(from: Point): Route;
  /** `route` in slices, for `run` or a `PathQueue`. All of a field's searches share what it has grown. */
  search(from: Point): Search;
  /** The cost of `route(from)`: `Infinity` if there is none. */
  cost(from: Point): number;
  /** Every cell from whose centre the goal can be reached within `maxCost`, row by row, with the cost of that route. */
  cells(): Iterable<Cell & { cost: number }>;
  /** Grows the field ahead of need, and says whether it is complete. Edits make it start again, but only once before it says so. */
  run(budget?: Budget): boolean;
  /** The work of the whole field so far. */
  readonly stats: Stats;
}

export class GrowingField implements Field {
  private readonly state: PlannerState;
  private readonly query: Query;
  private readonly context = new SearchContext();
  private floods: Floods | undefined;
  /** What `run` is doing: nothing, growing floods, or growing them again because edits spoilt the first. */
  private growth: 'idle' | 'first' | 'second' = 'idle';
  private beforeSlice: (() => boolean) | undefined;

  constructor(state: PlannerState, goal: Goal, options: FieldOptions | undefined) {
    state.require('field');
    this.state = state;
    this.query = readQuery(state, goal, options);
  }

  get stats(): Stats {
    return statsOf(this.context);
  }

  route(from: Point): Route {
    this.context.meter = new Meter();
    return runToEnd(plan(this.trip(from), this.source()));
  }

  search(from: Point): Search {
    return searchFor(this.trip(from), this.source());
  }

  cost(from: Point): number {
    return this.route(from).cost;
  }

  *cells(): Generator<Cell & { cost: number }> {
    const { grid } = this.state;
    const { cells } = grid;
    const { given, range, via, escape, maxCost } = this.query;
    cells.measureCosts();
    // A route's first leg ends at a stop, at a link or in range of a goal, and is no cheaper than a straight line.
    const ends = [...(via?.length ? [via[0]] : given), ...cells.links.flatMap(({ from, to }) => [from, to])];
    const reach = (maxCost / cells.cheapest) * (1 + 1e-9) + range + escape * grid.cellSize;
    const near = new Set<number>();
    for (const end of reach < Infinity ? ends : ends.slice(0, 1)) {
      const { x, y } = grid.transform.toCells(end);
      const side = reach / grid.cellSize;
      for (let row = Math.max(0, Math.floor(y - side)); row <= Math.min(grid.height - 1, y + side); row++)
        for (let col = Math.max(0, Math.floor(x - side)); col <= Math.min(grid.width - 1, x + side); col++)
          if (!cells.walls.bit(col, row) && distance(grid.center(col, row), end) <= reach)
            near.add(row * grid.width + col);
    }
    for (const cell of Int32Array.from(near).sort()) {
      const [col, row] = [cell % grid.width, Math.floor(cell / grid.width)];
      const { status, cost } = this.route(grid.center(col, row));
      if (status === 'found') yield { col, row, cost };
    }
  }

  run(budget?: Budget): boolean {
    const { state, context } = this;
    const meter = (context.meter = new Meter(budget));
    if (this.growth === 'idle') this.beforeSlice = state.keeper.beforeEachSlice(context);
    const wasIdle = this.growth === 'idle';
    if (wasIdle) this.growth = 'first';
    const engine = this.beforeSlice?.() ? ifBudgetAllows(() => state.engine(meter)) : undefined;
    if (!engine) return false;
    if (this.floodsFor(engine).isStale && (this.growth === 'first' || !meter.isLimited)) {
      this.floods = undefined;
      if (!wasIdle) this.growth = 'second';
    }
    const main = this.floodsFor(engine).mainFlood().next();
    const isComplete = main.done === true && main.value.complete().next().done === true;
    if (isComplete) this.growth = 'idle';
    return isComplete;
  }

  private trip(from: Point): Trip {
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
    const { context, floods: asked } = this;
    const used = new Set<Floods>();
    const floodsFor = this.floodsFor.bind(this);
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
        return function* (engine, job, partial) {
          if (engine.router.needsNoSearch?.(job)) return yield* engine.router.route(job);
          const floods = floodsFor(engine);
          used.add(floods);
          return yield* (yield* floods.floodFor(job, partial)).solveFrom(job.start);
        };
      },
    };
  }
}
