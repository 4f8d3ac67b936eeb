// Searches that share one budget. Each is for some owners, who get no second one meanwhile.
import { STATE } from '../../grid/state.ts';
import { PathQueue } from '../../planner/path-queue.ts';
import type { Planner } from '../../planner/planner.ts';
import { type Search, SlicedSearch } from '../../planner/search.ts';
import { SearchContext } from '../../search/best-first.ts';
import type { Budget, Task } from '../../search/budget.ts';

export interface Job {
  readonly owners: readonly object[];
  /** Somebody stands until it is done, so it goes before all that only better a way. */
  readonly isUrgent: boolean;
  /** Could anybody still use its result? */
  readonly isWanted: () => boolean;
  /**
   * It is a planner's own search.
   * Any other numbers the vertices of one frame of a grid, and cannot be finished in another.
   */
  readonly outlastsFrames?: boolean;
}

export class Jobs {
  private queue = new PathQueue();
  /** Each with the function that cancels it. */
  private readonly running = new Map<Job, () => void>();
  private readonly owners = new Set<object>();

  get size(): number {
    return this.running.size;
  }

  isBusy(owner: object): boolean {
    return this.owners.has(owner);
  }

  work(budget: Budget): void {
    this.queue.update(budget);
  }

  /** Drops them all, and with them what the queue remembers of whose turn it is. */
  reset(): void {
    this.drop(() => true);
    this.queue = new PathQueue();
  }

  drop(isDropped: (job: Job) => boolean): void {
    for (const [job, cancel] of this.running) {
      if (!isDropped(job)) continue;
      cancel();
      this.finish(job);
    }
  }

  addSearch<R>(job: Job, search: Search<R>, use: (result: R) => void): void {
    const onDone = (result: R): void => {
      this.finish(job);
      if (job.isWanted()) use(result);
    };
    const onError = (error: unknown): never => {
      this.finish(job);
      throw error;
    };
    this.running.set(job, this.queue.enqueue(search, job.isUrgent ? 1 : 0, onDone, onError));
    for (const owner of job.owners) this.owners.add(owner);
  }

  /** The planner's map is brought up to date before each slice of the task. */
  addTask(job: Job, planner: Planner, makeTask: (context: SearchContext) => Task<void>): void {
    const { map, keeper } = planner[STATE];
    const context = new SearchContext();
    // The lattice must be among the map's layers before they are brought up to date.
    map.useLattice();
    const task = whileWanted(makeTask(context), job.isWanted);
    this.addSearch(job, new SlicedSearch(task, context, Infinity, keeper.beforeEachSlice(context)), () => undefined);
  }

  private finish(job: Job): void {
    this.running.delete(job);
    for (const owner of job.owners) this.owners.delete(owner);
  }
}

/** An earlier job of the same update may have made a task needless. */
function* whileWanted(task: Task<void>, isWanted: () => boolean): Task<true> {
  try {
    while (isWanted() && !task.next().done) yield;
  } finally {
    task.return();
  }
  return true;
}
