// From ROS's occupancies, 0 to 100 or unknown, to a grid.
import { checkAtLeast, checkBoolean, checkInteger, checkOptions, refuse } from '../../grid/check.ts';
import { LEAST_COST, MOST_COST } from '../../grid/cells.ts';
import type { Frame } from '../../grid/frame.ts';
import { Grid } from '../../grid/grid.ts';
import { offering } from '../choices.ts';
import type { MapReading, RosOptions } from '../reading.ts';

export const UNKNOWN = -1;
export const LETHAL = 100;
/** In a costmap: the robot's inscribed circle would touch a wall here. */
export const INSCRIBED = 99;
/** As in Nav2's 2D planner, where it is `cost_travel_multiplier`. */
const DEFAULT_WEIGHT = 2;

/** A map as ROS has it, bottom row first. */
export interface Occupancy {
  readonly width: number;
  readonly height: number;
  readonly frame: Required<Omit<Frame, 'yUp'>>;
  /** Its TF frame, or '' if that is not known. */
  readonly frameId: string;
  readonly values: Int8Array;
}

/** What a grid was read from, as later messages have changed it, and the cost of each value, from UNKNOWN on. */
interface Source extends Occupancy {
  readonly costs: Float64Array;
}

const sources = new WeakMap<Grid, Source>();

export function sourceOf(name: string, reading: MapReading): Source {
  const grid = (reading as Partial<MapReading> | null | undefined)?.grid;
  return (grid && sources.get(grid)) ?? refuse(name, 'the whole result of reading a ROS map or message', reading);
}

/** The cost of a costmap's value. */
export function gradedCost(value: number, weight: number): number {
  return value === LETHAL ? Infinity : 1 + (weight * value) / INSCRIBED;
}

export function checkWeight(weight = DEFAULT_WEIGHT): number {
  return checkAtLeast('weight', weight, 0) < MOST_COST ? weight : refuse('weight', 'below 1e100', weight);
}

export function fromOccupancy(occupancy: Occupancy, options: RosOptions): MapReading {
  const isCostmap = checkBoolean('costmap', (options as RosOptions | null)?.costmap ?? false);
  checkOptions(isCostmap ? 'A costmap' : 'A ROS map', options, [
    'unknown',
    isCostmap ? 'weight' : 'threshold',
    'costmap',
  ]);
  const { unknown: unknownIs = 'blocked', threshold = 65 } = options;
  const weight = checkWeight(options.weight);
  checkInteger('threshold', threshold, 1, LETHAL);
  const costs = Float64Array.from({ length: LETHAL + 2 }, (_, index) => {
    const value = index + UNKNOWN;
    if (value === UNKNOWN) return costOfUnknown(unknownIs);
    return isCostmap ? gradedCost(value, weight) : value >= threshold ? Infinity : 1;
  });

  const { width, height, frame, values } = occupancy;
  const unknown = new Uint8Array(values.length);
  let [unknownCount, gradedCount] = [0, 0];
  const cost = (col: number, row: number): number => {
    const value = values[row * width + col];
    if (value === UNKNOWN) unknownCount += unknown[row * width + col] = 1;
    else if (value > 0 && value < LETHAL) gradedCount++;
    return costs[value - UNKNOWN];
  };
  const grid = Grid.fromCosts(width, height, cost, { ...frame, yUp: true });
  grid.unknown = unknown;
  sources.set(grid, { ...occupancy, costs });

  const cellCount = (count: number): string => `${count} cell${count === 1 ? '' : 's'}`;
  const notes: string[] = [];
  if (unknownCount > 0) {
    const meaning = typeof unknownIs === 'number' ? `ground of cost ${unknownIs}` : unknownIs;
    notes.push(`Unknown space, ${cellCount(unknownCount)}, counts as ${meaning} (option: unknown).`);
  }
  if (isCostmap) notes.push(`Only lethal cells are walls, so plan with the robot's radius.`);
  else if (gradedCount > 0)
    notes.push(
      `The occupancy is from 1 to 99 in ${cellCount(gradedCount)}. From ${threshold} up it is wall, and below that free (option: threshold). A Nav2 costmap needs fromCostmap, or the option costmap.`,
    );
  if (grid.rotation !== 0)
    notes.push(`The origin has a yaw of ${grid.rotation} rad, which is applied. Nav2's costmap ignores it.`);
  const choices = { unknown: ['blocked', 'free'], costmap: [], [isCostmap ? 'weight' : 'threshold']: [] };
  return offering(choices, () => ({ grid, notes, unknown }));
}

function costOfUnknown(unknown: RosOptions['unknown']): number {
  if (unknown === 'blocked' || unknown === Infinity) return Infinity;
  if (unknown === 'free') return 1;
  const isCost = typeof unknown === 'number' && unknown >= LEAST_COST && unknown <= MOST_COST;
  return isCost ? unknown : refuse('unknown', '"blocked", "free" or a positive cost', unknown);
}
