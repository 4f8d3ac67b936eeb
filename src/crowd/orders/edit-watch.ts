// Acts on what has changed in a crowd's grids since its last update.
import type { Grid } from '../../grid/grid.ts';
import { Edits } from './edits.ts';
import type { World } from './model.ts';

/** Those that the units walk on, and those that they look through. */
export function gridsOf({ planners, sightedAims }: World): Set<Grid> {
  const grids = new Set(planners.map(({ grid }) => grid));
  for (const { options } of sightedAims) if (options.sight) grids.add(options.sight);
  return grids;
}

/** Returns whether any grid has been reframed. */
export function catchUp(world: World): boolean {
  // A view may throw as it is read. So all grids are read before any is marked as seen.
  const edited = new Map<Grid, Edits>();
  for (const grid of gridsOf(world)) {
    const seen = world.edits.seen.get(grid);
    if (seen && world.edits.hasNews(grid)) edited.set(grid, new Edits(grid, seen));
  }
  for (const [grid, edits] of edited) {
    world.edits.see(grid);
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
