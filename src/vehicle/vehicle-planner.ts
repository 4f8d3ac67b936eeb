import { checkPose, moveBetween, type Move, type Pose, type Stance } from '../geometry/moves.ts';
import { refuse } from '../grid/check.ts';
import { Grid } from '../grid/grid.ts';
import { distance, norm } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { acrossFrames } from '../planner/across-frames.ts';
import type { Search } from '../planner/search.ts';
import { SearchContext } from '../search/best-first.ts';
import { Meter } from '../search/budget.ts';
import { Driver } from './driver.ts';
import { stanceOf } from './ends.ts';
import { readQuery, readVehicle, type VehicleGoal, type VehicleOptions, type VehicleQueryOptions } from './options.ts';
import { SAME_POSE, type VehicleRoute } from './route.ts';
import { Trip } from './trip.ts';
import type { Vehicle } from './vehicle.ts';

/**
 * Plans paths on a grid for one kind of vehicle. The whole body keeps clear of the walls, and no turn is tighter than the
 * turning radius. Keep it: its first query measures the map, and it follows the grid's edits by itself.
 */
export class VehiclePlanner {
  readonly grid: Grid;
  readonly #vehicle: Vehicle;
  #latest: Driver | undefined;

  constructor(grid: Grid, options: VehicleOptions) {
    if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
    this.grid = grid;
    this.#vehicle = readVehicle(options, grid.cellSize);
  }

  /** After a `reframe`, it starts afresh. */
  get #driver(): Driver {
    if (this.#latest?.grid !== this.grid[STATE]) this.#latest = new Driver(this.grid[STATE], this.#vehicle);
    return this.#latest;
  }

  /** The path from `start` to `goal`, or the reason why there is none. */
  findPath(start: Pose, goal: VehicleGoal, options?: VehicleQueryOptions): VehicleRoute {
    return this.search(start, goal, options).run() as VehicleRoute;
  }

  /**
   * `findPath` in slices.
   * Nothing is done before the first `run`.
   * Its path is clear on the grid as it is when it ends.
   */
  search(start: Pose, goal: VehicleGoal, options: VehicleQueryOptions = {}): Search<VehicleRoute> {
    const query = readQuery(start, goal, options);
    const context = new SearchContext();
    const span = query.goals.reduce((least, each) => Math.min(least, distance(query.start, each)), Number.MAX_VALUE);
    return acrossFrames(context, span / this.grid.cellSize, () => {
      const driver = this.#driver;
      return {
        task: new Trip(driver, query, context).plan(),
        isCurrent: () => driver.grid === this.grid[STATE],
        prepareSlice: driver.beforeEachSlice(context),
      };
    });
  }

  /**
   * Is the body clear of the walls at a pose, or all the way along some? From each pose to the next it moves at a steady
   * speed and rate of turn. Whether the vehicle can steer so is not checked.
   */
  isClear(poses: Pose | readonly Pose[]): boolean {
    const stances = this.#stancesOf(poses);
    const { sweep } = this.#driver;
    return stances.every((to, index) =>
      index === 0 ? sweep.fits(to) : sweep.isClear(stances[index - 1], moveBetween(stances[index - 1], to)),
    );
  }

  /** What it costs to drive along some poses, on the grid as it is now. `Infinity` unless they are clear. */
  costOf(poses: readonly Pose[]): number {
    if (!this.isClear(poses)) return Infinity;
    const stances = this.#stancesOf(poses);
    const { tariff } = this.#driver;
    const costs = stances.slice(1).map((to, index) => tariff.costOf(stances[index], drivenMove(stances[index], to)));
    return this.grid.cellSize * costs.reduce((sum, cost) => sum + cost, 0);
  }

  /** Checks a caller's poses, and brings the driver up to date with the grid. */
  #stancesOf(poses: Pose | readonly Pose[]): Stance[] {
    if (!Array.isArray(poses) && 'path' in Object(poses))
      refuse('poses', 'a pose or an array of poses, such as route.path', poses);
    const given = Array.isArray(poses)
      ? Array.from(poses as Pose[], (pose, index) => checkPose(`poses[${index}]`, pose))
      : [checkPose('pose', poses as Pose)];
    const driver = this.#driver;
    driver.keeper.update(new Meter());
    return given.map((pose) => stanceOf(driver, pose));
  }
}

/**
 * The move between two stances, as one that a vehicle can drive. A slip counts as driving that far.
 * A turn on the spot may seem to go backwards by a rounding error, which must not count as reversing.
 */
function drivenMove(from: Stance, to: Stance): Move {
  const { length, turn, slip = 0 } = moveBetween(from, to);
  return { length: (length < -SAME_POSE ? -1 : 1) * norm(length, slip), turn };
}
