import type { Flood, Entry, Solution } from '../algorithms/algorithm.ts';
import { checkLimit, checkPoint } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { type Budget, finish, ifBudgetAllows, Meter, type Task } from '../search/budget.ts';
import type { PlannerState, Engine } from './state.ts';
import { findFooting, type Footing } from './endpoint.ts';
import { bestOf } from './plan.ts';
import { type Goal, type Query, QUERY_OPTIONS, type QueryOptions, readQuery } from './query.ts';
import { noPath, type Route, type Stats, statsOf } from './route.ts';
import { goalTargets, type Targets } from './targets.ts';
import { Trip } from './trip.ts';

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
  private readonly maxCost: number;
  private readonly context = new SearchContext();
  /** By their targets. Starts in different regions may have different ones. */
  private readonly floods = new Map<string, Flood>();
  private main: Targets | undefined;
  private version = -1;

  constructor(state: PlannerState, goal: Goal, options: FieldOptions | undefined) {
    state.require('field', 'field()');
    this.state = state;
    this.query = readQuery(state, goal, options, [...QUERY_OPTIONS, 'maxCost']);
    this.maxCost = checkLimit('maxCost', options?.maxCost ?? Infinity);
  }

  get stats(): Stats {
    return statsOf(this.context);
  }

  route(from: Point): Route {
    const meter = (this.context.meter = new Meter());
    const trips = Trip.all(this.state, checkPoint('from', from), this.query, meter, false);
    const solve = (trip: Trip, start: Entry): Task<Solution | undefined> => {
      // A start that is cut off from the goal itself has targets of its own, which its whole region shares.
      const shared =
        !trip.partial && (this.query.within === 0 || trip.targets.entries.every((entry) => this.isMainTarget(entry)));
      return this.flood(trip.engine, shared ? undefined : trip.targets).solveFrom(start);
    };
    const route = finish(bestOf(this.state, trips, this.query, this.context, solve));
    return route.status !== 'no-path' && route.cost > this.maxCost * (1 + 1e-12)
      ? noPath('unreachable', route.algorithm, this.context)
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

  /** The targets that the goal has for no start in particular. */
  private mainTargets(): Targets {
    const { state, query } = this;
    const { map } = state;
    if (this.version !== map.version) {
      this.floods.clear();
      this.main = undefined;
      this.version = map.version;
    }
    const footings = (): (Footing | undefined)[] => query.goals.map((goal) => findFooting(map, goal));
    return (this.main ??= goalTargets({ map, from: undefined, pacer: this.context.meter }, query, footings()));
  }

  private isMainTarget(entry: Point): boolean {
    return this.mainTargets().entries.some(({ x, y }) => x === entry.x && y === entry.y);
  }

  private flood({ solver }: Engine, own: Targets | undefined): Flood {
    const { floods } = this;
    const main = this.mainTargets();
    const key = own ? JSON.stringify(own.entries.map(({ tip }) => tip)) : MAIN;
    const flood = floods.get(key) ?? solver.flood?.(own ?? main, this.maxCost / this.state.costUnit, this.context);
    if (!flood) throw new TypeError('This algorithm has no field().');
    floods.set(key, flood);
    if (floods.size > MOST_FLOODS) floods.delete([...floods.keys()].filter((other) => other !== MAIN)[0]);
    return flood;
  }
}
