import type { Grid } from '../../grid/grid.ts';
import { STATE } from '../../grid/state.ts';
import { Edits, type Seen, type Unseen, unseenIn } from './edits.ts';
import type { World } from './world.ts';

/** Knows each grid as the crowd last saw it, and acts on what has changed since. */
export class EditWatch {
  private readonly world: World;
  private readonly seen = new WeakMap<Grid, Seen>();

  constructor(world: World) {
    this.world = world;
  }

  /** Those that the units walk on, and those that they look through. */
  grids(): Set<Grid> {
    const { planners, sightedAims } = this.world;
    const grids = new Set(planners.map(({ grid }) => grid));
    for (const { options } of sightedAims) if (options.sight) grids.add(options.sight);
    return grids;
  }

  /** Begins to watch a grid, unless it does already. */
  watch(grid: Grid): void {
    if (!this.seen.has(grid)) this.see(grid);
  }

  see(grid: Grid, unseen?: Unseen): void {
    const { cells } = grid[STATE];
    this.seen.set(grid, { cells, version: cells.log.version, links: cells.links, unseen });
  }

  hasNews(grid: Grid): boolean {
    const seen = this.seen.get(grid);
    return seen?.unseen !== undefined || grid[STATE].cells.log.version !== seen?.version;
  }

  /** The edits that the next update will act on. */
  unseenIn(grid: Grid): Unseen | undefined {
    const seen = this.seen.get(grid);
    return seen && this.hasNews(grid) ? unseenIn(grid, seen) : undefined;
  }

  /** Returns whether any grid has been reframed. */
  catchUp(): boolean {
    const { world } = this;
    // A view may throw as it is read. So all grids are read before any is marked as seen.
    const edited = new Map<Grid, Edits>();
    for (const grid of this.grids()) {
      const seen = this.seen.get(grid);
      if (seen && this.hasNews(grid)) edited.set(grid, new Edits(grid, seen));
    }
    for (const [grid, edits] of edited) {
      this.see(grid);
      if (edits.isEmpty) continue;
      world.stir();
      for (const member of world.all) if (member.planner.grid === grid) edits.applyTo(member);
      for (const aim of [...world.aims.values()].flat()) {
        if (aim.planner.grid === grid && aim.ways.length > 0) edits.applyToAim(aim);
        if (aim.options.sight === grid) edits.applyToSight(aim);
      }
    }
    return [...edited.values()].some(({ isReframed }) => isReframed);
  }
}
