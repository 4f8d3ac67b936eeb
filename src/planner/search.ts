import { refuse } from '../grid/check.ts';
import type { SearchContext } from '../search/best-first.ts';
import { type Budget, Meter, type Task } from '../search/budget.ts';
import type { Route } from './route.ts';

/** A query that is answered in slices. */
export interface Search<R = Route> {
  /** Works until the budget is spent, or to the end if there is none. `undefined` means: not done, call again. */
  run(budget?: Budget): R | undefined;
  /** Gives the search up and frees its memory. It cannot be run again. */
  cancel(): void;
}

/** Drives a task with one budget after another. */
export class SlicedSearch<R> implements Search<R> {
  /**
   * The straight distance from the start to the nearest goal, in cells.
   * A queue uses it to guess how much work this is.
   */
  readonly span: number;
  isCancelled = false;
  private readonly context: SearchContext;
  private readonly prepareSlice: () => boolean;
  private task: Task<R> | undefined;
  private result: R | undefined;

  /** `prepareSlice` runs before each slice, and returns false if it used up the budget. */
  constructor(task: Task<R>, context: SearchContext, span: number, prepareSlice: () => boolean) {
    this.task = task;
    this.context = context;
    this.span = span;
    this.prepareSlice = prepareSlice;
  }

  run(budget?: Budget): R | undefined {
    return this.advance(new Meter(budget));
  }

  advance(meter: Meter): R | undefined {
    const { task } = this;
    if (!task && this.result === undefined)
      throw new Error('This search was cancelled or has failed. Start another with planner.search().');
    this.context.meter = meter;
    if (!task || !this.prepareSlice()) return this.result;
    // If the task throws, it is over.
    this.task = undefined;
    const step = task.next();
    if (step.done) this.result = step.value;
    else this.task = task;
    return this.result;
  }

  cancel(): void {
    // Ending the task runs its `finally` blocks, which hand back the scratch memory.
    (this.task as Task<unknown> | undefined)?.return(undefined);
    this.task = undefined;
    this.isCancelled = true;
  }
}

/** Runs a search as part of a larger task. Each slice draws on the meter that `work` has at that moment. */
export function* resultOf<R>(given: Search<R>, work: { readonly meter: Meter }): Task<R> {
  const search = sliced(given);
  try {
    for (;;) {
      const result = search.advance(work.meter);
      if (result !== undefined) return result;
      yield;
    }
  } finally {
    search.cancel();
  }
}

/** The `SlicedSearch` behind a `Search`. Its `advance` lets several searches draw on one budget. */
export function sliced<R>(search: Search<R>): SlicedSearch<R> {
  if (!(search instanceof SlicedSearch)) refuse('search', 'the result of planner.search()', search);
  return search as SlicedSearch<R>;
}
