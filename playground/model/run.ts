import { type Grid, Planner, type Route, type Search } from 'anyangle';
import { Recording } from './recording.ts';
import { type Entrant, labelOf, plannerOptions, type Scenario } from './scenario.ts';
import { messageOf } from './words.ts';

/** A planner learns its map, so the last few are kept for as long as the map is. */
const planners = new WeakMap<Grid, Map<string, Planner>>();
const KEPT_PLANNERS = 4;
// A browser's clock is coarse and a first run is slow, so a query is timed again after it has been answered.
/** One timing of a short query repeats it for this many milliseconds. */
const TIMING_MS = 1.5;
/** A short query gets this many timings. */
const TIMINGS = 12;
/** A query is short if it takes at most this many expansions, and at most `SHORT_QUERY_MS`. */
const SHORT_QUERY_EXPANSIONS = 2000;
const SHORT_QUERY_MS = 50;
/** A long query is run again this many times, in slices. */
const LONG_TIMINGS = 2;

function plannerFor(scenario: Scenario, runner: Entrant): Planner {
  const { grid, rule, radius, margin } = scenario;
  const kept = planners.get(grid) ?? new Map<string, Planner>();
  const key = JSON.stringify([runner, rule, radius, margin]);
  const planner = kept.get(key) ?? new Planner(grid, plannerOptions(scenario, runner));
  kept.delete(key);
  planners.set(grid, new Map([...kept.set(key, planner)].slice(-KEPT_PLANNERS)));
  return planner;
}

/**
 * One entrant's go at one scenario: first its answer, then the recording of how it got there.
 * `solve`, `record` and `retime` each do a slice of work, and return true once there is none left.
 */
export class Run {
  route: Route | undefined;
  recording: Recording | undefined;
  /** Why it cannot run. */
  problem: string | undefined;
  ms = 0;
  private readonly scenario: Scenario;
  private readonly runner: Entrant;
  private timings = 0;
  private planner: Planner | undefined;
  private search: Search | undefined;
  private rerun: { search: Search; ms: number } | undefined;

  constructor(scenario: Scenario, runner: Entrant) {
    this.scenario = scenario;
    this.runner = runner;
  }

  solve(ms: number): boolean {
    const { start, goal, query } = this.scenario;
    return this.slice((planner) => {
      if (this.route) return true;
      const began = performance.now();
      this.route = (this.search ??= planner.search(start, goal, query)).run({ ms });
      this.ms += performance.now() - began;
      return this.route !== undefined;
    });
  }

  record(ms: number): boolean {
    const { grid, start, goal, query } = this.scenario;
    return this.slice((planner) => {
      this.recording ??= new Recording(grid, planner.trace(start, goal, query));
      return this.recording.advance(performance.now() + ms).done;
    });
  }

  /**
   * Times the query again, and keeps the best time.
   * A first run includes the planner's set-up and the browser's compiling.
   */
  retime(ms: number): boolean {
    const { start, goal, query } = this.scenario;
    return this.slice((planner) => {
      const isShort = this.ms <= SHORT_QUERY_MS && (this.route?.stats.expansions ?? 0) <= SHORT_QUERY_EXPANSIONS;
      if (!this.route || this.timings >= (isShort ? TIMINGS : LONG_TIMINGS)) return true;
      const took = isShort ? meanMs(() => planner.findPath(start, goal, query)) : this.runAgain(planner, ms);
      if (took === undefined) return false;
      this.ms = Math.min(this.ms || Infinity, took);
      this.timings++;
      return false;
    });
  }

  cancel(): void {
    this.search?.cancel();
    this.rerun?.search.cancel();
  }

  /** One slice of another run. Returns the time of all its slices once it has ended. */
  private runAgain(planner: Planner, ms: number): number | undefined {
    const { start, goal, query } = this.scenario;
    const rerun = (this.rerun ??= { search: planner.search(start, goal, query), ms: 0 });
    const began = performance.now();
    const route = rerun.search.run({ ms });
    rerun.ms += performance.now() - began;
    if (route) this.rerun = undefined;
    return route && rerun.ms;
  }

  /** Returns whether there is nothing left to do. An algorithm that throws at any stage has no figures at all. */
  private slice(work: (planner: Planner) => boolean): boolean {
    try {
      return this.problem !== undefined || work((this.planner ??= plannerFor(this.scenario, this.runner)));
    } catch (error) {
      this.problem = `${labelOf(this.runner.algorithm)} failed. ${messageOf(error)}`;
      this.route = this.recording = undefined;
      return true;
    }
  }
}

function meanMs(query: () => unknown): number {
  const began = performance.now();
  for (let runs = 1; ; runs++) {
    query();
    if (performance.now() - began >= TIMING_MS) return (performance.now() - began) / runs;
  }
}
