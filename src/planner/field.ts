import type { Flood } from '../algorithms/algorithm.ts';
import type { GoalSet } from '../algorithms/goal-set.ts';
import { checkPoint } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { type Budget, ifBudgetAllows, Meter, runToEnd } from '../search/budget.ts';
import { findEntry } from './endpoint.ts';
import { goalsInReach } from './goals.ts';
import { plan, type Solve } from './plan.ts';
import { type Goal, type Query, QUERY_OPTIONS, type QueryOptions, readQuery } from './query.ts';
import { noPath, type Route, type Stats, statsOf } from './route.ts';
import type { Engine, PlannerState } from './state.ts';

export interface FieldOptions extends QueryOptions {
  /** The field stops growing here. A start that would cost more is `'unreachable'`. */
  maxCost?: number;
}

/** One search, outward from the goal, that serves every start. It grows on demand, and starts afresh after an edit. */
export interface Field {
  route(from: Point): Route;
  /** The cost of `route(from)`: `Infinity` if there is none. */
  cost(from: Point): number;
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
    this.query = readQuery(state, goal, options, [...QUERY_OPTIONS, 'maxCost']);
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
    const route = runToEnd(plan(state, checkPoint('from', from), query, context, solve));
    return route.cost > query.maxCost * (1 + 1e-12) && route.status !== 'no-path'
      ? noPath('unreachable', route.algorithm, context)
      : route;
  }

  cost(from: Point): number {
    return this.route(from).cost;
  }

  run(budget?: Budget): boolean {
    const meter = (this.context.meter = new Meter(budget));
    const engine = ifBudgetAllows(() => this.state.engine(meter));
    return engine !== undefined && this.flood(engine, undefined).complete().next().done === true;
  }

  /** The goals for no start in particular. After an edit, all floods start afresh. */
  private mainGoals(): GoalSet {
    const { map } = this.state;
    if (this.main?.version !== map.version) {
      const ends = this.query.goals.map((goal) => findEntry(map, goal));
      this.main = { version: map.version, goals: goalsInReach(map, this.query, ends) };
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
