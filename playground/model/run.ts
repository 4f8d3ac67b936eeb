import { type Grid, Planner, type Route, type Search } from 'anyangle';
import { Recording } from './recording.ts';
import { type Entrant, plannerOptions, type Scenario } from './scenario.ts';
import { messageOf } from './words.ts';

/** A planner learns its map, so the last few are kept for as long as the map is. */
const planners = new WeakMap<Grid, Map<string, Planner>>();
const KEPT_PLANNERS = 4;
/** A short query is timed again, for this long and this often, since a browser's clock is coarse and a first run is slow. */
const TIMING_MS = 1.5;
const TIMINGS = 12;
const SHORT_QUERY_EXPANSIONS = 2000;
const SHORT_QUERY_MS = 50;

function plannerFor(scenario: Scenario, runner: Entrant): Planner {
  const { grid, rule, radius, margin } = scenario;
  const kept = planners.get(grid) ?? new Map<string, Planner>();
  const key = JSON.stringify([runner, rule, radius, margin]);
  const planner = kept.get(key) ?? new Planner(grid, plannerOptions(scenario, runner));
  kept.delete(key);
  planners.set(grid, new Map([...kept.set(key, planner)].slice(-KEPT_PLANNERS)));
  return planner;
}

/** One entrant's go at one scenario: first its answer, then the recording of how it got there. Both come in slices. */
export class Run {
  route: Route | undefined;
  recording: Recording | undefined;
  /** Why it cannot run. */
  problem: string | undefined;
  ms = 0;
  private readonly scenario: Scenario;
  private readonly runner: Entrant;
  private timings = 0;
  private search: Search | undefined;

  constructor(scenario: Scenario, runner: Entrant) {
    this.scenario = scenario;
    this.runner = runner;
  }

  /** Returns whether there is nothing left to do. */
  solve(ms: number): boolean {
    if (this.route ?? this.problem) return true;
    const { start, goal, query } = this.scenario;
    try {
      const planner = plannerFor(this.scenario, this.runner);
      const began = performance.now();
      this.route = (this.search ??= planner.search(start, goal, query)).run({ ms });
      this.ms += performance.now() - began;
    } catch (error) {
      this.problem = messageOf(error);
    }
    return (this.route ?? this.problem) !== undefined;
  }

  /** Returns whether there is nothing left to do. */
  record(ms: number): boolean {
    if (!this.route) return true;
    const { grid, start, goal, query } = this.scenario;
    this.recording ??= new Recording(grid, plannerFor(this.scenario, this.runner).trace(start, goal, query));
    return this.recording.advance(performance.now() + ms).done;
  }

  /** Returns whether there is nothing left to do. */
  retime(): boolean {
    const { start, goal, query } = this.scenario;
    if (!this.route || this.route.stats.expansions > SHORT_QUERY_EXPANSIONS || this.ms > SHORT_QUERY_MS) return true;
    const planner = plannerFor(this.scenario, this.runner);
    this.ms = Math.min(
      this.ms || Infinity,
      meanMs(() => planner.findPath(start, goal, query)),
    );
    return ++this.timings >= TIMINGS;
  }

  cancel(): void {
    this.search?.cancel();
  }
}

function meanMs(query: () => unknown): number {
  const began = performance.now();
  for (let runs = 1; ; runs++) {
    query();
    if (performance.now() - began >= TIMING_MS) return (performance.now() - began) / runs;
  }
}
