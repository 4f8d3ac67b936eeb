// A query in slices, on a grid that may be reframed between them.
import { STATE } from '../grid/state.ts';
import type { SearchContext } from '../search/best-first.ts';
import { Meter, type Task } from '../search/budget.ts';
import { plan, type Source } from './plan.ts';
import { reframed, spanOf, type Trip } from './query.ts';
import { type Search, SlicedSearch } from './search.ts';
import type { StateHolder } from './state.ts';

/** The work on a query in one frame of the grid. */
export interface Run<R> {
  readonly task: Task<R>;
  /** False once the grid has been reframed. */
  isCurrent(): boolean;
  /** Brings the map up to date, and returns false if that used up the budget. */
  prepareSlice(): boolean;
}

/** A search that runs `plan` in slices, and begins again if the grid is reframed. */
export function searchFor(planner: StateHolder, trip: Trip, makeSource?: () => Source): Search {
  return acrossFrames(trip.context, spanOf(trip.state, trip.start, trip.query), () => {
    const state = planner[STATE];
    const source = makeSource?.();
    const update = state.keeper.beforeEachSlice(trip.context);
    return {
      task: plan({ ...trip, state, query: reframed(state, trip.query) }, source),
      isCurrent: () => state.isCurrent,
      prepareSlice() {
        const isUpToDate = update();
        if (isUpToDate) source?.noteEdits();
        return isUpToDate;
      },
    };
  });
}

/**
 * A `reframe` makes all the work of a search useless, so it begins again. If that happens a second time it runs
 * to the end at once, since a window that rolls in every frame would otherwise never let it finish.
 */
export function acrossFrames<R>(context: SearchContext, span: number, begin: () => Run<R>): Search<R> {
  let run: Run<R> | undefined;
  let hasBegunAgain = false;

  function prepareSlice(): boolean {
    if (run && !run.isCurrent()) {
      abandon();
      if (hasBegunAgain) context.meter = new Meter();
      hasBegunAgain = true;
    }
    run ??= begin();
    return run.prepareSlice();
  }

  /** Ending a task runs its `finally` blocks, which hand back the scratch memory. */
  function abandon(): void {
    (run?.task as Task<unknown> | undefined)?.return(undefined);
    run = undefined;
  }

  const task = stepsOfLatest(() => run, abandon);
  return new SlicedSearch(task, context, span, prepareSlice);
}

/**
 * Takes each step on the run that is the latest at that moment.
 * It is declared here, since the engine is slow to make a new generator function for each search.
 */
function* stepsOfLatest<R>(latest: () => Run<R> | undefined, abandon: () => void): Task<R> {
  try {
    for (;;) {
      const step = latest()?.task.next();
      if (step?.done) return step.value;
      yield;
    }
  } finally {
    abandon();
  }
}
