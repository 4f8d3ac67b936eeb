import type { IndexData } from '../algorithms/algorithm.ts';
import { checkLimit, checkOptions, checkPath, checkPoint, refuse } from '../grid/check.ts';
import { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';
import { SearchContext } from '../search/best-first.ts';
import { finish, ifBudgetAllows, Meter } from '../search/budget.ts';
import type { Step } from '../search/step.ts';
import { PlannerState, type PlannerOptions } from './state.ts';
import { type Field, type FieldOptions, GrowingField } from './field.ts';
import { isClear } from './is-clear.ts';
import { plan } from './plan.ts';
import { type Goal, type QueryOptions, readQuery } from './query.ts';
import type { Route } from './route.ts';
import { type Search, SlicedSearch } from './search.ts';
import { trace } from './trace.ts';

export interface PrepareOptions {
  /** The most that the index may take. Default 64 MB. */
  maxBytes?: number;
  /** Called with rising fractions, and last with 1. */
  onProgress?: (fraction: number) => void;
}

const DEFAULT_MAX_BYTES = 64_000_000;

/**
 * Plans paths on a grid for one kind of agent. Keep it: it learns the map as it is asked, and follows the
 * grid's edits by itself. Points, lengths and costs are in the grid's world units.
 */
export class Planner {
  readonly grid: Grid;
  /** @internal */
  readonly state: PlannerState;
  private index: { built: IndexData; version: number } | undefined;

  constructor(grid: Grid, options: PlannerOptions = {}) {
    if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
    this.grid = grid;
    this.state = new PlannerState(grid, options);
  }

  /** The path from `start` to `goal`, or the reason why there is none. */
  findPath(start: Point, goal: Goal, options?: QueryOptions): Route {
    return finish(
      plan(this.state, checkPoint('start', start), readQuery(this.state, goal, options), new SearchContext()),
    );
  }

  /** `findPath` in slices. Nothing is done before the first `run`. */
  search(start: Point, goal: Goal, options?: QueryOptions): Search {
    return this.sliced(start, goal, options, new SearchContext());
  }

  /** `findPath`, watched step by step, with no short cuts. The generator returns the route. */
  trace(start: Point, goal: Goal, options?: QueryOptions): Generator<Step, Route> {
    const context = new SearchContext();
    return trace(this.state, this.sliced(start, goal, options, context), context);
  }

  /** One search that serves every start. */
  field(goal: Goal, options?: FieldOptions): Field {
    return new GrowingField(this.state, goal, options);
  }

  /** Can this agent follow the path on the grid as it is now? */
  isClear(path: readonly Point[]): boolean {
    return isClear(this.state, checkPath(path));
  }

  /** Builds an index that makes queries several times faster, until the next edit. */
  prepare(options: PrepareOptions = {}): void {
    checkOptions('prepare', options, ['maxBytes', 'onProgress']);
    const { maxBytes = DEFAULT_MAX_BYTES, onProgress = (): void => undefined } = options;
    checkLimit('maxBytes', maxBytes);
    if (typeof onProgress !== 'function') refuse('onProgress', 'a function', onProgress);
    const { algorithm, solver } = this.state.engine(new Meter());
    if (!solver.buildIndex || (this.state.options.algorithm && !algorithm.abilities.shortest)) {
      throw new TypeError(
        `The algorithm ${algorithm.name} has nothing to prepare here. Use the default algorithm, or leave prepare() out.`,
      );
    }
    const { version } = this.grid.cells.log;
    const index = solver.buildIndex(maxBytes, (fraction) => {
      if (fraction < 1) onProgress(fraction);
      if (version !== this.grid.cells.log.version)
        throw new Error('The grid was edited during prepare(). Edit it before or after.');
    });
    this.useIndex(index);
    onProgress(1);
  }

  /** True from `prepare` until the next edit. */
  get prepared(): boolean {
    return this.currentIndex !== undefined;
  }

  /** @internal */
  get currentIndex(): IndexData | undefined {
    if (this.index?.version !== this.grid.cells.log.version) this.index = undefined;
    return this.index?.built;
  }

  /** @internal */
  useIndex(index: IndexData): void {
    const fits = this.state.engine(new Meter()).solver.useIndex?.(index);
    this.index = fits ? { built: index, version: this.grid.cells.log.version } : undefined;
  }

  private sliced(start: Point, goal: Goal, options: QueryOptions | undefined, context: SearchContext): Search {
    const { state } = this;
    const task = plan(state, checkPoint('start', start), readQuery(state, goal, options), context);
    const sync = (): true => {
      state.map.sync(context.meter);
      return true;
    };
    // Edits can call for more repair than a slice may do. Each slice that is lost to them lets later ones do more.
    const { log } = this.grid.cells;
    let before = { version: log.version, expansions: -1 };
    let lostSlices = 0;
    return new SlicedSearch(task, context, () => {
      if (log.version !== before.version && context.expansions === before.expansions) lostSlices++;
      before = { version: log.version, expansions: context.expansions };
      context.meter.extendAllowance(lostSlices);
      return ifBudgetAllows(sync) ?? false;
    });
  }
}
