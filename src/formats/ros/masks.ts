// Nav2's costmap filters. A mask is a ROS map of its own, of any size and resolution, in the same TF frame.
import { checkFinite, checkOptions, checkPositive, refuse } from '../../grid/check.ts';
import { Grid, GridView } from '../../grid/grid.ts';
import { STATE } from '../../grid/state.ts';
import type { MapReading } from '../reading.ts';
import { checkWeight, frameDifferenceOf, gradedCost, mapOf, OccupancyMap } from './occupancy.ts';

export interface KeepoutOptions {
  /**
   * A value of 100 is a wall. If the mask was read with a `threshold`, so is every value from that one up.
   * Any other value above 0 raises a cell's cost to at least 1 + `weight` × value / 99. Default 2.
   */
  weight?: number;
}

/**
 * The speed limit on a cell is `base` + `multiplier` × the mask's value there.
 * Take `base` and `multiplier` from the mask's `nav2_msgs/CostmapFilterInfo`.
 */
export interface SpeedMaskOptions {
  base: number;
  multiplier: number;
  /** The robot's top speed, if limits are in metres a second. Without it, they are percentages of that. */
  topSpeed?: number;
}

/** A view of a grid in which the mask's occupied cells are walls. */
export function withKeepoutMask(grid: Grid, mask: MapReading, options: KeepoutOptions = {}): GridView {
  checkOptions('withKeepoutMask', options, ['weight']);
  const weight = checkWeight(options.weight);
  const { keepsOutFrom } = mapOf('mask', mask);
  return masked(grid, mask, (cost, value) =>
    value >= keepsOutFrom ? Infinity : Math.max(cost, gradedCost(value, weight)),
  );
}

/** A view of a grid in which speed limits are costs. Where the mask halves the robot's speed, the cost doubles. */
export function withSpeedMask(grid: Grid, mask: MapReading, options: SpeedMaskOptions): GridView {
  checkOptions('withSpeedMask', options, ['base', 'multiplier', 'topSpeed']);
  const base = checkFinite('base', options.base);
  const multiplier = checkFinite('multiplier', options.multiplier);
  const topSpeed = checkPositive('topSpeed', options.topSpeed ?? 100);
  return masked(grid, mask, (cost, value) => {
    const limit = base + multiplier * value;
    // To Nav2, a limit of 0 means that there is none.
    return limit > 0 && limit < topSpeed ? (cost * topSpeed) / limit : cost;
  });
}

/**
 * A view of `grid` with a mask applied by `costWith`.
 * As in Nav2, a cell takes the mask's value under its centre.
 * If that value is free or unknown, or the centre is off the mask, the cell keeps its cost.
 * Walls and zones that the user has added to the mask's own grid apply to the view too.
 */
function masked(grid: Grid, reading: MapReading, costWith: (cost: number, value: number) => number): GridView {
  if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
  const mask = mapOf('mask', reading);
  const difference = frameDifferenceOf(frameIdOf(grid), 'mask', mask.source.frameId);
  if (difference) throw new Error(`${difference} Transform it to the map's frame first.`);
  return grid.view((col, row, cost) => {
    const { width, height, values } = mask.source;
    const { x, y } = mask[STATE].transform.toCells(grid[STATE].transform.toWorld(col + 0.5, row + 0.5));
    if (x < 0 || y < 0 || x >= width || y >= height) return cost;
    const value = values[Math.floor(y) * width + Math.floor(x)];
    return (value > 0 ? costWith(cost, value) : cost) * mask.addedFactor(Math.floor(x), Math.floor(y));
  });
}

function frameIdOf(grid: Grid): string {
  if (grid instanceof GridView) return frameIdOf(grid.parent);
  return grid instanceof OccupancyMap ? grid.source.frameId : '';
}
