import { checkOptions, refuse } from '../grid/check.ts';
import { type Budget, Meter } from '../search/budget.ts';
import { type Search, SlicedSearch } from './search.ts';

/** The part of an `AbortSignal` that the queue uses. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

interface Job {
  /** Returns false if the budget ran out first. */
  advance(meter: Meter): boolean;
}

/** Spends one frame budget on the searches of any planners, oldest first. */
export class PathQueue {
  private readonly jobs = new Set<Job>();

  /** The number of searches that are not answered yet. */
  get size(): number {
    return this.jobs.size;
  }

  /** The promise is settled in a later `update`. An abort cancels the search, and rejects with the signal's reason. */
  add<R>(search: Search<R>, options: { signal?: Signal } = {}): Promise<R> {
    checkOptions('PathQueue.add', options, ['signal']);
    if (!(search instanceof SlicedSearch)) refuse('search', 'the result of planner.search()', search);
    const sliced = search as SlicedSearch<R>;
    const { signal } = options;
    if (signal !== undefined && typeof (signal as Partial<Signal> | null)?.addEventListener !== 'function')
      refuse('signal', 'an AbortSignal, such as controller.signal', signal);
    return new Promise<R>((resolve, reject) => {
      const leave = (): void => {
        this.jobs.delete(job);
        signal?.removeEventListener('abort', abort);
      };
      const abort = (): void => {
        leave();
        sliced.cancel();
        reject(signal?.reason);
      };
      const job: Job = {
        advance(meter) {
          try {
            const result = sliced.advance(meter);
            if (result === undefined) return false;
            resolve(result);
          } catch (error) {
            reject(error);
          }
          leave();
          return true;
        },
      };
      this.jobs.add(job);
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
    });
  }

  /** Call it once a frame. */
  update(budget: Budget): void {
    const meter = new Meter(budget);
    for (const job of this.jobs) if (!job.advance(meter) || meter.spent) return;
  }
}
