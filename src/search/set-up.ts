// A search pauses by yielding, and goes on from its queue. Set-up pauses by throwing at a checkpoint, and starts
// again from the top with what it has kept. That way it stays plain functions, and costs a short query nothing.
import type { Pacer } from '../grid/layer.ts';
import type { SearchContext } from './best-first.ts';
import { ifBudgetAllows, type Task } from './budget.ts';

/**
 * A list of up to this many items is worked out afresh in each slice.
 * Its results are then never partly from before an edit and partly from after.
 */
const FEW = 4;

/**
 * The progress of the long lists that one stretch of code works through.
 * Each list is found by its name, and by its place in the order of the calls to `flatMap`.
 */
class Scope {
  calls = 0;
  readonly lists = new Map<string, { done: number; results: unknown[]; inner: Scope }>();
}

/** One piece of set-up work, across as many slices as it takes. */
export class SetUp implements Pacer {
  private readonly context: SearchContext;
  private root: Scope | undefined;
  private scope: Scope | undefined;

  constructor(context: SearchContext) {
    this.context = context;
  }

  /** Whether it holds results from an earlier slice, which edits may have outdated. */
  get isResumed(): boolean {
    return this.root !== undefined;
  }

  checkpoint(cells: number): void {
    this.context.meter.checkpoint(cells);
  }

  /**
   * Like `items.flatMap`, but a long list goes on where the last slice left it.
   * Each item of a long list is charged `cells`. `work` is also given the results so far.
   */
  flatMap<T, R>(
    name: string,
    items: readonly T[],
    cells: number,
    work: (item: T, index: number, earlier: readonly R[]) => readonly R[],
  ): R[] {
    if (items.length <= FEW) {
      const results: R[] = [];
      for (let index = 0; index < items.length; index++)
        for (const result of work(items[index], index, results)) results.push(result);
      return results;
    }
    const scope = this.scope ?? (this.root = new Scope());
    const key = `${name} ${scope.calls++}`;
    const list = scope.lists.get(key) ?? { done: 0, results: [], inner: new Scope() };
    const results = list.results as R[];
    scope.lists.set(key, list);
    this.scope = list.inner;
    for (; list.done < items.length; list.done++) {
      this.checkpoint(cells);
      list.inner.calls = 0;
      for (const result of work(items[list.done], list.done, results)) results.push(result);
      list.inner.lists.clear();
      this.context.setUpSteps++;
    }
    this.scope = scope;
    return results;
  }

  /** Runs the work from the top. Returns nothing if the budget cut it short. */
  attempt<T>(work: (setUp: SetUp) => T): T | undefined {
    if ((this.scope = this.root)) this.scope.calls = 0;
    return ifBudgetAllows(() => work(this));
  }
}

/** Runs work that may throw at a checkpoint, slice after slice, until it gets through. */
export function* whenBudgetAllows<T extends object>(context: SearchContext, work: (setUp: SetUp) => T): Task<T> {
  for (const setUp = new SetUp(context); ;) {
    const result = setUp.attempt(work);
    if (result) return result;
    yield;
  }
}
