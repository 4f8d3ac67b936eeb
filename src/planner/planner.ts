import { checkPath, checkPoint, refuse } from '../grid/check.ts';
import { Grid } from '../grid/grid.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { SearchContext } from '../search/best-first.ts';
import type { Step } from '../search/step.ts';
import { searchFor } from './across-frames.ts';
import { type Field, type FieldOptions, GrowingField } from './field.ts';
import { isClear } from '../geometry/is-clear.ts';
import { planAtOnce } from './plan.ts';
import { prepare, type PrepareOptions } from './prepare.ts';
import { type Goal, type QueryOptions, readQuery, type Trip } from './query.ts';
import { connected, type ConnectedOptions, costOf, nearestPoint, type NearestPointOptions } from './questions.ts';
import { type Hit, raycast } from './raycast.ts';
import type { Route } from './route.ts';
import type { Search } from './search.ts';
import { slide } from './slide.ts';
import { type PlannerOptions, PlannerState } from './state.ts';
import { trace } from './trace.ts';

/**
 * The key under which a planner stores its state.
 * Read it through `[STATE]`, which replaces it after `grid.reframe`.
 */
const LATEST = Symbol('anyangle latest state');

/**
 * Plans paths on a grid for one kind of agent. Keep it: it learns the map as it is asked, and follows the
 * grid's edits by itself. Points, lengths and costs are in the grid's world units.
 */
export class Planner {
  readonly grid: Grid;
  /** The agent's radius, in world units. It is 0 for a point. */
  readonly radius: number;
  /** @internal */
  private [LATEST]: PlannerState;

  constructor(grid: Grid, options: PlannerOptions = {}) {
    if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
    this.grid = grid;
    this[LATEST] = new PlannerState(grid, options);
    this.radius = options.radius ?? 0;
  }

  /** @internal After a `reframe`, a planner starts afresh. */
  get [STATE](): PlannerState {
    if (!this[LATEST].isCurrent) this[LATEST] = new PlannerState(this.grid, this[LATEST].options);
    return this[LATEST];
  }

  /** The path from `start` to `goal`, or the reason why there is none. */
  findPath(start: Point, goal: Goal, options?: QueryOptions): Route {
    return planAtOnce(tripFor(this[STATE], start, goal, options));
  }

  /** A `findPath` that can be spread over several frames. Nothing is done until you call the search's `run`. */
  search(start: Point, goal: Goal, options?: QueryOptions): Search {
    return searchFor(this, tripFor(this[STATE], start, goal, options));
  }

  /**
   * `findPath`, watched step by step, without the shortcuts by which `findPath` avoids a search.
   * The generator yields each step, and returns the route.
   */
  trace(start: Point, goal: Goal, options?: QueryOptions): Generator<Step, Route> {
    const trip = tripFor(this[STATE], start, goal, options);
    return trace(this, searchFor(this, trip), trip.context);
  }

  /** One search, outward from the goal, that serves every start. It can be used as a flow field. */
  field(goal: Goal, options?: FieldOptions): Field {
    return new GrowingField(this, goal, options);
  }

  /** Can this agent follow the path on the grid as it is now? */
  isClear(path: readonly Point[]): boolean {
    this.grid[STATE].catchUp();
    return isClear(this[STATE].map, checkPath(path));
  }

  /** What this agent pays to follow the path, or `Infinity` if it is not clear. */
  costOf(path: readonly Point[]): number {
    return costOf(this[STATE], checkPath(path));
  }

  /** Is there a path from `a` to `b`? It needs no search. */
  connected(a: Point, b: Point, options: ConnectedOptions = {}): boolean {
    return connected(this[STATE], checkPoint('a', a), checkPoint('b', b), options);
  }

  /** The nearest point at which this agent fits, which is `point` itself if it does. */
  nearestPoint(point: Point, options: NearestPointOptions = {}): Point | undefined {
    return nearestPoint(this[STATE], checkPoint('point', point), options);
  }

  /** Where this agent is first stopped on the straight line from `from` to `to`, if it is. */
  raycast(from: Point, to: Point): Hit | undefined {
    const { map } = this[STATE];
    this.grid[STATE].catchUp();
    const hit = raycast(map, map.toSpace(checkPoint('from', from)), map.toSpace(checkPoint('to', to)));
    return (
      hit && { point: map.toWorld(hit.point), normal: this.grid[STATE].transform.turn(hit.normal), cell: hit.cell }
    );
  }

  /**
   * Moves this agent towards `to` as far as it can, sliding along the walls that it meets, and returns where it ends.
   * If the agent does not fit at `from`, it starts from the nearest point at which it does.
   */
  slide(from: Point, to: Point): Point {
    const { map } = this[STATE];
    const goal = checkPoint('to', to);
    const start = this.isClear([checkPoint('from', from)]) ? from : this.nearestPoint(from);
    if (!start) return { x: from.x, y: from.y };
    const target = map.toSpace(goal);
    const end = slide(map, map.toSpace(start), target);
    // If nothing was in the way, the caller gets its own point, with no rounding from the change of units.
    return end === target ? goal : map.toWorld(end);
  }

  /**
   * Builds an index that makes queries several times faster.
   * The index still helps after edits that add walls or raise costs, and after edits that are undone.
   */
  prepare(options: PrepareOptions = {}): void {
    prepare(this[STATE], options);
  }

  /**
   * True from `prepare` until the next edit.
   * The index may still help after that edit, but it is no longer saved or sent to workers.
   */
  get prepared(): boolean {
    return this[STATE].preparation !== undefined;
  }
}

function tripFor(state: PlannerState, start: Point, goal: Goal, options: QueryOptions | undefined): Trip {
  return {
    state,
    start: checkPoint('start', start),
    query: readQuery(state, goal, options),
    context: new SearchContext(),
  };
}
