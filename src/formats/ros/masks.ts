// Nav2's costmap filters. A mask is a ROS map of its own, of any size and resolution, in the same TF frame.
import { checkFinite, checkOptions, checkPositive, refuse } from '../../grid/check.ts';
import { Grid, type GridView } from '../../grid/grid.ts';
import type { MapReading } from '../reading.ts';
import { checkWeight, gradedCost, sourceOf } from './occupancy.ts';

export interface KeepoutOptions {
  /** A value from 1 to 99 costs at least what it would in a costmap of this weight. Default 2. */
  weight?: number;
}

/** The limit is `base` + `multiplier` × the mask's value, as the mask's `nav2_msgs/CostmapFilterInfo` gives them. */
export interface SpeedMaskOptions {
  base: number;
  multiplier: number;
  /** The robot's top speed, if limits are in metres a second. Without it they are percentages. */
  topSpeed?: number;
}

/** A view of a grid in which the mask's occupied cells are walls. */
export function withKeepoutMask(grid: Grid, mask: MapReading, options: KeepoutOptions = {}): GridView {
  checkOptions('withKeepoutMask', options, ['weight']);
  const weight = checkWeight(options.weight);
  return masked(grid, mask, (cost, value) => Math.max(cost, gradedCost(value, weight)));
}

/** A view of a grid in which ground is as much dearer as the mask makes the robot slower. */
export function withSpeedMask(grid: Grid, mask: MapReading, options: SpeedMaskOptions): GridView {
  checkOptions('withSpeedMask', options, ['base', 'multiplier', 'topSpeed']);
  const [base, multiplier] = [checkFinite('base', options.base), checkFinite('multiplier', options.multiplier)];
  const topSpeed = checkPositive('topSpeed', options.topSpeed ?? 100);
  return masked(grid, mask, (cost, value) => {
    const limit = base + multiplier * value;
    // To Nav2, a limit of 0 means that there is none.
    return limit > 0 && limit < topSpeed ? (cost * topSpeed) / limit : cost;
  });
}

/** As in Nav2, a cell takes the value under its centre. Where that is free, unknown or off the mask, it keeps its cost. */
function masked(grid: Grid, mask: MapReading, costWith: (cost: number, value: number) => number): GridView {
  if (!(grid instanceof Grid)) refuse('grid', 'a Grid (the readers return it as { grid })', grid);
  const { width, height, values } = sourceOf('mask', mask);
  return grid.view((col, row, cost) => {
    const { x, y } = mask.grid.transform.toCells(grid.transform.toWorld(col + 0.5, row + 0.5));
    const value = x >= 0 && y >= 0 && x < width && y < height ? values[Math.floor(y) * width + Math.floor(x)] : 0;
    return value > 0 ? costWith(cost, value) : cost;
  });
}
