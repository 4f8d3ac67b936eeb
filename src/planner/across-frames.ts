// A query in slices, on a grid that may be reframed between them.
import { STATE } from '../grid/state.ts';
import { Meter, type Task } from '../search/budget.ts';
import { plan, type Source } from './plan.ts';
import { reframed, spanOf, type Trip } from './query.ts';
import type { Route } from './route.ts';
import { type Search, SlicedSearch } from './search.ts';
import type { PlannerState, StateHolder } from './state.ts';

/** The work on a trip in one frame of the grid. */
interface Run {
  readonly state: PlannerState;
  readonly task: Task<Route>;
  /** Brings the map up to date, and returns false if that used up the budget. */
  prepareSlice(): boolean;
}

/**
 * `plan` in slices. A `reframe` makes all its work useless, so it begins again. If that happens a second time it runs
 * to the end at once, since a window that rolls in every frame would otherwise never let it finish.
 */
export function searchFor(planner: StateHolder, trip: Trip, makeSource?: () => Source): Search {
  const { context } = trip;
  let run: Run | undefined;
  let hasBegunAgain = false;

  function begin(state: PlannerState): Run {
    const source = makeSource?.();
    const update = state.keeper.beforeEachSlice(context);
    return {
      state,
      task: plan({ ...trip, state, query: reframed(state, trip.query) }, source),
      prepareSlice() {
        const isUpToDate = update();
        if (isUpToDate) source?.noteEdits();
        return isUpToDate;
      },
    };
  }

  function prepareSlice(): boolean {
    if (run && !run.state.isCurrent) {
      abandon();
      if (hasBegunAgain) context.meter = new Meter();
      hasBegunAgain = true;
    }
    run ??= begin(planner[STATE]);
    return run.prepareSlice();
  }

  /** Ending a task runs its `finally` blocks, which hand back the scratch memory. */
  function abandon(): void {
    (run?.task as Task<unknown> | undefined)?.return(undefined);
    run = undefined;
  }

  function* latestRun(): Task<Route> {
    try {
      for (;;) {
        const step = run?.task.next();
        if (step?.done) return step.value;
        yield;
      }
    } finally {
      abandon();
    }
  }

  return new SlicedSearch(latestRun(), context, spanOf(trip.state, trip.start, trip.query), prepareSlice);
}
