import { AgentMap, type AgentKind } from '../geometry/agent-map.ts';
import { Regions } from '../grid/regions.ts';
import type { GridState } from '../grid/state.ts';
import type { SearchContext } from './best-first.ts';
import { ifBudgetAllows, type Meter } from './budget.ts';

/**
 * A grid keeps the maps of this many kinds of agent, for planners that are made later.
 * Most games have fewer sizes of unit than this.
 */
const KINDS_KEPT = 8;
/** Repairs are charged in steps of this many cell visits, which take some microseconds. */
const STEP = 4096;

const mapsByGrid = new WeakMap<GridState, Map<string, AgentMap>>();

function sharedMap(grid: GridState, kind: AgentKind): AgentMap {
  const maps = mapsByGrid.get(grid) ?? new Map<string, AgentMap>();
  const key = JSON.stringify(kind);
  const map = maps.get(key) ?? new AgentMap(grid.cells, grid.transform, kind);
  maps.delete(key);
  mapsByGrid.set(grid, new Map([...maps.set(key, map)].slice(-KINDS_KEPT)));
  return map;
}

/**
 * Keeps a shared map up to date for one planner, within that planner's budgets.
 *
 * In a lockstep game, the frame in which a search ends must not depend on what other planners were asked. So a
 * budget in expansions is charged what the repairs would cost if the planner had the map to itself, even if
 * another has made them already. The connected regions are charged as they are explored, and so are not shared.
 */
export class MapKeeper {
  readonly map: AgentMap;
  readonly regions: Regions;
  private readonly grid: GridState;
  /** The version of the grid that has been charged for. */
  private version: number;
  /** What the repair of one cell is charged, in cell visits. */
  private readonly effort: number;
  /** The cell visits that are still to be charged. */
  private owed = 0;

  /** A planner that adds layers which no other could use brings a map of its own. */
  constructor(grid: GridState, kind: AgentKind, map = sharedMap(grid, kind)) {
    this.grid = grid;
    this.map = map;
    const { space, passages } = this.map;
    this.regions = new Regions(space.walls, space.squeeze, passages?.graph.bridgesFrom.bind(passages.graph));
    this.version = grid.cells.log.version;
    this.effort = 1 + this.map.spaceReach + 2 * this.map.costReach;
    this.charge(Infinity);
  }

  /** Charges the repair of this many cells, and never of more than the whole map. */
  charge(cells: number): void {
    const { width, height } = this.map.cells;
    this.owed = Math.min(this.owed + cells * this.effort, width * height * this.effort);
  }

  /**
   * Returns a function to call before each slice. It brings the map up to date, and says whether the search may run.
   *
   * Steady edits can call for more repair than one slice may do, and the search would then never get a turn.
   * Two things prevent that:
   * - Each slice that is spent wholly on repairs lets later slices repair more before their budget counts.
   * - If repairs use up the time of the next slice as well, the search gets some overtime.
   */
  beforeEachSlice(context: SearchContext): () => boolean {
    const { grid } = this;
    let before = { editCount: grid.editCount, progress: -1 };
    let slicesSpentOnRepairs = 0;
    const update = (): true => {
      this.update(context.meter);
      return true;
    };
    return () => {
      const progress = context.expansions + context.setUpSteps;
      const isEdited = grid.editCount !== before.editCount;
      const isStarved = isEdited && progress === before.progress;
      if (isStarved) slicesSpentOnRepairs++;
      const { meter } = context;
      meter.raiseAllowance(1 + slicesSpentOnRepairs);
      const isUpToDate = ifBudgetAllows(update);
      before = { editCount: grid.editCount, progress };
      if (!isUpToDate) return false;
      if (!isEdited || !meter.late) return true;
      if (isStarved) meter.grantOvertime();
      return isStarved;
    };
  }

  /** Brings the map up to date. It may throw at a checkpoint, and goes on from there when it is called again. */
  update(meter: Meter): void {
    const { map } = this;
    this.grid.catchUp(meter);
    if (this.version !== map.cells.log.version) {
      const border = 1 + 2 * map.costReach;
      // More edits than the log holds are reported as the whole map. They are still charged by their number.
      const side = border + 2 * map.spaceReach;
      const most = (map.cells.log.version - this.version) * side * side;
      for (const edit of map.editsSince(this.version)) {
        if (edit.walls) this.regions.invalidate(edit);
        this.charge(Math.min(most, (edit.right - edit.left + border) * (edit.bottom - edit.top + border)));
      }
      this.version = map.cells.log.version;
    }
    for (let step = Math.min(STEP, this.owed); step > 0; step = Math.min(STEP, this.owed)) {
      meter.checkpoint(step);
      this.owed -= step;
      let done = 0;
      for (let effort = 1; effort > 0 && done < step; done += effort) effort = map.repairRow();
      meter.checkClock(Math.max(0, done - step));
    }
    for (let effort = map.repairRow(); effort > 0; effort = map.repairRow()) meter.checkClock(effort);
  }
}
