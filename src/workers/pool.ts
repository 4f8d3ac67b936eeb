import { checkArray, checkInteger, checkOptions, checkPoint, refuse } from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { type Goal, type QueryOptions, readQuery } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';
import { savePlanner } from '../planner/saved.ts';
import type { PathQuery, Reply, Request } from './messages.ts';
import { type CopyState, Mirror } from './mirror.ts';
import { startThread, type Thread } from './thread.ts';

export interface PoolOptions {
  /** From 1 to 64. Default 2. */
  workers?: number;
  /**
   * Where a copy of `anyangle/worker.js` is served, for a page whose Content Security Policy forbids `blob:` workers.
   * It is a string, a `URL` or a `TrustedScriptURL`.
   */
  workerUrl?: string | { toString(): string };
}

interface Job {
  queries: PathQuery[];
  resolve(routes: Route[]): void;
  reject(reason: unknown): void;
}

/** The place of one worker. If the worker dies, the seat is empty until the next job starts a new one. */
interface Seat {
  thread?: Thread;
  copy?: CopyState;
  job?: Job;
}

/** A batch is cut into jobs of at most this many queries, and into at least four for each worker. */
const LARGEST_JOB = 256;
const DIED = 'A worker of the PlannerPool died, and its queries with it. Ask them again.';
const CLOSED = 'The PlannerPool is closed.';

/** Answers a planner's queries on other threads. Edits to its grid reach the workers before the next query. */
export class PlannerPool {
  private readonly planner: Planner;
  private readonly workerUrl: PoolOptions['workerUrl'];
  private readonly mirror: Mirror;
  private readonly seats: Seat[];
  private waiting: Job[] = [];
  private nextJob = 0;
  private closed = false;

  private constructor(planner: Planner, workers: number, workerUrl: PoolOptions['workerUrl']) {
    if (typeof workers !== 'number') throw new TypeError('Make a pool with await PlannerPool.create(planner).');
    this.planner = planner;
    this.workerUrl = workerUrl;
    this.mirror = new Mirror(planner);
    this.seats = Array.from({ length: workers }, () => ({}));
  }

  /** Resolves once every worker has loaded the planner. */
  static async create(planner: Planner, options: PoolOptions = {}): Promise<PlannerPool> {
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    planner[STATE].require('save');
    checkOptions('PlannerPool', options, ['workers', 'workerUrl']);
    const { workers = 2, workerUrl } = options;
    const isUrl = /^\[object (String|URL|TrustedScriptURL)]$/.test(Object.prototype.toString.call(workerUrl));
    if (workerUrl !== undefined && !isUrl) refuse('workerUrl', 'a URL, a TrustedScriptURL or a string', workerUrl);
    const pool = new PlannerPool(planner, checkInteger('workers', workers, 1, 64), workerUrl);
    try {
      await Promise.all(pool.seats.map(() => pool.submit([])));
    } catch (cause) {
      await pool.close();
      throw new Error(`A worker of the PlannerPool could not load. ${loadingAdvice(workerUrl)}`, { cause });
    }
    return pool;
  }

  async findPath(start: Point, goal: Goal, options?: QueryOptions): Promise<Route> {
    return (await this.findPaths([{ start, goal, options }]))[0];
  }

  /** The routes are in the order of the queries. */
  async findPaths(queries: readonly PathQuery[], ...misplaced: never[]): Promise<Route[]> {
    checkArray('queries', queries, 'an array of { start, goal, options }');
    if (misplaced.length > 0) throw new TypeError('findPaths takes options in each query: { start, goal, options }.');
    const copies = queries.map((query) => this.copyOf(query));
    const jobs: Promise<Route[]>[] = [];
    // Jobs shrink towards the end, so that the workers finish together.
    for (let at = 0; at < copies.length;) {
      const size = Math.min(LARGEST_JOB, Math.ceil((copies.length - at) / (4 * this.seats.length)));
      jobs.push(this.submit(copies.slice(at, (at += size))));
    }
    return (await Promise.all(jobs)).flat();
  }

  /** Stops the workers, and rejects the queries that are not answered yet. */
  async close(): Promise<void> {
    this.closed = true;
    for (const job of this.waiting.splice(this.nextJob)) job.reject(new Error(CLOSED));
    await Promise.all(this.seats.map((seat) => this.vacate(seat, new Error(CLOSED))));
  }

  /** Checks and copies a query. Mistakes throw here, not in a worker, so that the stack still shows the caller. */
  private copyOf(query: PathQuery): PathQuery {
    checkOptions('A query', query, ['start', 'goal', 'options']);
    const start = checkPoint('start', query.start);
    const { given, isList, via } = readQuery(this.planner[STATE], query.goal, query.options);
    return { start, goal: isList ? given : given[0], options: query.options && { ...query.options, via } };
  }

  private submit(queries: PathQuery[]): Promise<Route[]> {
    if (this.closed) return Promise.reject(new Error(CLOSED));
    return new Promise((resolve, reject) => {
      this.waiting.push({ queries, resolve, reject });
      this.dispatch();
    });
  }

  private dispatch(): void {
    for (const seat of this.seats) {
      if (seat.job || this.nextJob >= this.waiting.length) continue;
      seat.job = this.waiting[this.nextJob++];
      try {
        seat.thread ??= this.startFor(seat);
        seat.thread.send({ ...this.mirror.updateFor(seat.copy), ...packed(seat.job.queries, this.planner.grid) });
        seat.copy = this.mirror.state;
      } catch (error) {
        void this.vacate(seat, error);
      }
    }
    // Drop the jobs that have been handed out, once they are more than half of the list.
    if (2 * this.nextJob > this.waiting.length) {
      this.waiting = this.waiting.slice(this.nextJob);
      this.nextJob = 0;
    }
  }

  private startFor(seat: Seat): Thread {
    const onReply = (reply: Reply): void => {
      if (seat.thread !== thread) return;
      if ('routes' in reply) {
        seat.job?.resolve(reply.routes);
      } else {
        seat.job?.reject(reply.error);
        // The error may have left the worker's copy half updated, so the next job sends the whole planner.
        seat.copy = undefined;
      }
      seat.job = undefined;
      this.dispatch();
    };
    const thread = startThread(this.workerUrl, onReply, (cause) => {
      if (seat.thread === thread) void this.vacate(seat, new Error(DIED, { cause }));
    });
    return thread;
  }

  private async vacate(seat: Seat, reason: unknown): Promise<void> {
    const { thread, job } = seat;
    seat.thread = seat.copy = seat.job = undefined;
    job?.reject(reason);
    await thread?.stop();
    this.dispatch();
  }
}

/** Makes queries fit for posting. A grid cannot be posted, so each grid that `sight` names goes as a saved planner. */
function packed(given: PathQuery[], own: Grid): Pick<Request, 'sights' | 'queries'> {
  const grids: Grid[] = [];
  const queries = given.map((query) => {
    const { sight, ...options } = query.options ?? {};
    if (sight && sight !== own && !grids.includes(sight)) grids.push(sight);
    return { ...query, options, sight: sight && grids.indexOf(sight) };
  });
  return { queries, sights: grids.map((grid) => savePlanner(new Planner(grid))) };
}

function loadingAdvice(workerUrl: PoolOptions['workerUrl']): string {
  if (workerUrl !== undefined)
    return `Check that workerUrl, ${workerUrl.toString()}, leads to a copy of anyangle/worker.js on the page's own origin.`;
  return `If the page has a Content Security Policy, add blob: to its worker-src, or serve a copy of anyangle/worker.js and pass its address as workerUrl.`;
}
