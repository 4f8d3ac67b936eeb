import { checkFinite, checkOptions, refuse } from '../grid/check.ts';
import { type Budget, Meter } from '../search/budget.ts';
import type { Route } from './route.ts';
import { type Search, sliced } from './search.ts';

/** The part of an `AbortSignal` that the queue uses. */
export interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

export interface QueueOptions<R = Route> {
  /** An abort cancels the search, and rejects its promise with the signal's reason. */
  signal?: Signal;
  /** A search gets a turn only when none with a higher priority is waiting. Default 0. */
  priority?: number;
  /** Called inside `update` with the answer. With it, the promise of a search that was cancelled may go unhandled. */
  onDone?: (route: R) => void;
}

interface Job {
  readonly priority: number;
  /** The number of updates before it was added. */
  readonly arrival: number;
  readonly span: number;
  /** How often a budget has run out on it. */
  turns: number;
  /** Returns false if the budget ran out first. */
  advance(meter: Meter): boolean;
}

/** In one update of this many the oldest search goes first, so that new ones cannot keep it waiting for ever. */
const OLDEST_EVERY = 3;

/**
 * A search that has had few turns may be a short one, and so may one whose ends are close. Turns count in pairs,
 * since the first may be only what others have left of a frame.
 */
function byTurn(a: Job, b: Job): number {
  return b.priority - a.priority || (a.turns >> 1) - (b.turns >> 1) || b.arrival - a.arrival || a.span - b.span;
}

/** Spends one frame budget on the searches of any planners. It is fair: a short search does not wait for long ones. */
export class PathQueue {
  /** In the order in which they were added. */
  private readonly jobs = new Set<Job>();
  private updates = 0;

  /** The number of searches that are not answered yet. */
  get size(): number {
    return this.jobs.size;
  }

  /** The promise is settled in a later `update`. */
  add<R>(search: Search<R>, options: QueueOptions<R> = {}): Promise<R> {
    checkOptions('PathQueue.add', options, ['signal', 'priority', 'onDone']);
    const own = sliced(search);
    const { signal, priority = 0, onDone } = options;
    if (signal !== undefined && typeof (signal as Partial<Signal> | null)?.addEventListener !== 'function')
      refuse('signal', 'an AbortSignal, such as controller.signal', signal);
    if (onDone !== undefined && typeof onDone !== 'function') refuse('onDone', 'a function', onDone);
    checkFinite('priority', priority);

    let unlisten = (): void => undefined;
    const promise = new Promise<R>((resolve, reject) => {
      const fail = (reason: unknown): void => {
        unlisten();
        // The promise may not exist yet, but does before its rejection is noticed.
        if (onDone && own.isCancelled) void Promise.resolve().then(() => promise.catch(() => undefined));
        reject(reason);
      };
      const finish = (route: R): void => {
        unlisten();
        resolve(route);
        onDone?.(route);
      };
      const withdraw = this.enqueue(own, priority, finish, fail);
      const abort = (): void => {
        withdraw();
        fail(signal?.reason);
      };
      unlisten = () => signal?.removeEventListener('abort', abort);
      signal?.addEventListener('abort', abort);
      if (signal?.aborted) abort();
    });
    return promise;
  }

  /** @internal Either callback runs inside `update`. Returns the function that cancels the search, and calls neither. */
  enqueue<R>(
    given: Search<R>,
    priority: number,
    onDone: (route: R) => void,
    onError: (error: unknown) => void,
  ): () => void {
    const search = sliced(given);
    const advance = (meter: Meter): boolean => {
      let route: R | undefined;
      try {
        route = search.advance(meter);
      } catch (error) {
        this.jobs.delete(job);
        onError(error);
        return true;
      }
      if (route === undefined) return false;
      this.jobs.delete(job);
      // An answer from an index or a straight line expands nothing, and is not free either.
      meter.spend(1);
      onDone(route);
      return true;
    };
    const job: Job = { priority, arrival: this.updates, span: search.span, turns: 0, advance };
    this.jobs.add(job);
    return () => {
      this.jobs.delete(job);
      search.cancel();
    };
  }

  /** Call it once a frame. An error that `onDone` throws ends the update, and the other searches stay queued. */
  update(budget: Budget): void {
    const meter = new Meter(budget);
    const line = [...this.jobs].sort(byTurn);
    if (++this.updates % OLDEST_EVERY === 0) {
      const oldest = [...this.jobs].find(({ priority }) => priority === line[0].priority);
      if (oldest) line.unshift(oldest);
    }
    for (const job of line) {
      if (this.jobs.has(job) && !job.advance(meter)) {
        job.turns++;
        return;
      }
      if (meter.spent) return;
    }
  }
}
