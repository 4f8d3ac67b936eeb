import type { Flood } from '../algorithms/algorithm.ts';
import type { GoalSet } from '../algorithms/goal-set.ts';
import { checkPoint } from '../grid/check.ts';
import { type Cell, distance, type Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { type Budget, ifBudgetAllows, Meter, runToEnd } from '../search/budget.ts';
import { findEntry } from './endpoint.ts';
import { goalsInReach } from './goals.ts';
import type { Solve } from './leg.ts';
import { plan } from './plan.ts';
import { type Goal, type Query, type QueryOptions, readQuery } from './query.ts';
import { type Route, type Stats, statsOf } from './route.ts';
import type { Engine, PlannerState } from './state.ts';

/** With `maxCost`, the field stops growing there. */
export type FieldOptions = QueryOptions;

/** One search, outward from the goal, that serves every start. It grows on demand, and starts afresh after an edit. */
export interface Field {
  route(from: Point): Route;
  /** The cost of `route(from)`: `Infinity` if there is none. */
  cost(from: Point): number;
  /** Every cell from whose centre the goal can be reached within `maxCost`, row by row, with the cost of that route. */
  cells(): Iterable<Cell & { cost: number }>;
  /** Grows the field ahead of need, and says whether it is complete. */
  run(budget?: Budget): boolean;
  /** The work of the whole field so far. */
  readonly stats: Stats;
}

/** Each flood may hold memory for the whole map, so only this many are kept. */
const MOST_FLOODS = 8;
const MAIN = '';

export class GrowingField implements Field {
  private readonly state: PlannerState;
  private readonly query: Query;
  private readonly context = new SearchContext();
  /**
   * One flood from the goals themselves serves most starts. A start that is cut off from them makes for the
   * nearest points of its own region instead, and each such set of points has a flood too.
   */
  private readonly floods = new Map<string, Flood>();
  private main: { version: number; goals: GoalSet } | undefined;

  constructor(state: PlannerState, goal: Goal, options: FieldOptions | undefined) {
    state.require('field');
    this.state = state;
    this.query = readQuery(state, goal, options);
  }

  get stats(): Stats {
    return statsOf(this.context);
  }

  route(from: Point): Route {
    const { state, query, context } = this;
    const solve: Solve = (engine, { start, goals, partial }) => {
      const isMain = (entry: Point): boolean =>
        this.mainGoals().entries.some(({ x, y }) => x === entry.x && y === entry.y);
      const usesMain = !partial && (query.within === 0 || goals.entries.every(isMain));
      return this.flood(engine, usesMain ? undefined : goals).solveFrom(start);
    };
    context.meter = new Meter();
    return runToEnd(plan(state, checkPoint('from', from), query, context, solve));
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
    const meter = (this.context.meter = new Meter(budget));
    const engine = ifBudgetAllows(() => this.state.engine(meter));
    return engine !== undefined && this.flood(engine, undefined).complete().next().done === true;
  }

  /** The goals for no start in particular. After an edit, all floods start afresh. */
  private mainGoals(): GoalSet {
    const { map } = this.state;
    // Both versions only rise, so their sum changes whenever either does.
    const version = map.version + (this.query.sight?.cells.log.version ?? 0);
    if (this.main?.version !== version) {
      const ends = this.query.goals.map((goal) => findEntry(map, goal));
      this.main = { version, goals: goalsInReach(map, this.query, ends) };
      this.floods.clear();
    }
    return this.main.goals;
  }

  private flood({ solver }: Engine, own: GoalSet | undefined): Flood {
    const { floods } = this;
    const main = this.mainGoals();
    const key = own ? JSON.stringify(own.entries.map(({ endpoint }) => endpoint)) : MAIN;
    const { costUnit, disc } = this.state.map;
    const limit = this.query.maxCost / costUnit;
    // A solver takes a disc round square corners and by way of gates, so it finds the way longer than it turns out to be.
    const roughLimit = disc ? 1.5 * limit + 4 * disc.radius + 2 : limit;
    const flood = floods.get(key) ?? solver.flood?.(own ?? main, roughLimit, this.context);
    if (!flood) throw new TypeError('This algorithm has no field().');
    floods.set(key, flood);
    if (floods.size > MOST_FLOODS) floods.delete([...floods.keys()].filter((other) => other !== MAIN)[0]);
    return flood;
  }
}
