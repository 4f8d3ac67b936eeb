import { checkPath, checkPoint, refuse } from '../grid/check.ts';
import { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { runToEnd, type Task } from '../search/budget.ts';
import type { Step } from '../search/step.ts';
import { type Field, type FieldOptions, GrowingField } from './field.ts';
import { isClear } from './is-clear.ts';
import { bySearch, plan } from './plan.ts';
import { prepare, type PrepareOptions } from './prepare.ts';
import { type Goal, type QueryOptions, readQuery } from './query.ts';
import type { Route } from './route.ts';
import { type Search, SlicedSearch } from './search.ts';
import { type PlannerOptions, PlannerState } from './state.ts';
import { trace } from './trace.ts';

/**
 * Plans paths on a grid for one kind of agent. Keep it: it learns the map as it is asked, and follows the
 * grid's edits by itself. Points, lengths and costs are in the grid's world units.
 */
export class Planner {
  readonly grid: Grid;
  /** @internal */
  readonly state: PlannerState;

  constructor(grid: Grid, options: PlannerOptions = {}) {
    if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
    this.grid = grid;
    this.state = new PlannerState(grid, options);
  }

  /** The path from `start` to `goal`, or the reason why there is none. */
  findPath(start: Point, goal: Goal, options?: QueryOptions): Route {
    return runToEnd(this.plan(start, goal, options, new SearchContext()));
  }

  /** `findPath` in slices. Nothing is done before the first `run`. */
  search(start: Point, goal: Goal, options?: QueryOptions): Search {
    return this.sliced(start, goal, options, new SearchContext());
  }

  /** `findPath`, watched step by step, with no short cuts. The generator returns the route. */
  trace(start: Point, goal: Goal, options?: QueryOptions): Generator<Step, Route> {
    const context = new SearchContext();
    return trace(this.state.map, this.sliced(start, goal, options, context), context);
  }

  /** One search that serves every start. */
  field(goal: Goal, options?: FieldOptions): Field {
    return new GrowingField(this.state, goal, options);
  }

  /** Can this agent follow the path on the grid as it is now? */
  isClear(path: readonly Point[]): boolean {
    this.grid.catchUp();
    return isClear(this.state.map, checkPath(path));
  }

  /** Builds an index that makes queries several times faster, until the next edit. */
  prepare(options: PrepareOptions = {}): void {
    prepare(this.state, options);
  }

  /** True from `prepare` until the next edit. */
  get prepared(): boolean {
    return this.state.preparation !== undefined;
  }

  private plan(start: Point, goal: Goal, options: QueryOptions | undefined, context: SearchContext): Task<Route> {
    const { state } = this;
    return plan(state, checkPoint('start', start), readQuery(state, goal, options), context, bySearch(state, context));
  }

  private sliced(start: Point, goal: Goal, options: QueryOptions | undefined, context: SearchContext): Search {
    return new SlicedSearch(
      this.plan(start, goal, options, context),
      context,
      this.state.keeper.beforeEachSlice(context),
    );
  }
}
