// From ROS's occupancies, 0 to 100 or unknown, to a grid.
import { checkAtLeast, checkBoolean, checkInteger, checkOptions, refuse } from '../../grid/check.ts';
import { LEAST_COST, MOST_COST } from '../../grid/cells.ts';
import type { Frame } from '../../grid/frame.ts';
import { Grid } from '../../grid/grid.ts';
import { STATE } from '../../grid/state.ts';
import { offering } from '../choices.ts';
import { type MapReading, quoted, type RosOptions } from '../reading.ts';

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

/** Stands for the value of a cell that has been edited by hand. It equals no value of a message. */
export const BY_HAND = -2;

/** A grid that remembers the values that it was read from, so that it can follow messages and serve as a mask. */
export class OccupancyMap extends Grid {
  /** Its values are those of the latest message. */
  source: Occupancy;
  /** The cost of each value, at the index `value - UNKNOWN`. */
  private readonly costs: Float64Array;
  /** When this map serves as a keep-out mask, values from this one up are walls. */
  readonly keepsOutFrom: number;
  /** For each cell that was edited by hand, the value that BY_HAND replaced. It comes back if the edit is undone. */
  private readonly replaced = new Map<number, number>();

  constructor(source: Occupancy, costs: Float64Array, keepsOutFrom = LETHAL) {
    super(1, 1, { ...source.frame, yUp: true });
    this.source = source;
    this.costs = costs;
    this.keepsOutFrom = keepsOutFrom;
    this.cover(source);
  }

  /** Takes the size, the origin and the values of a whole map. */
  cover(source: Occupancy): void {
    const { costs } = this;
    const { width, height, values, frame } = source;
    super.reframe(width, height, (col, row) => costs[values[row * width + col] - UNKNOWN], { origin: frame.origin });
    this.remember(source);
  }

  override reframe(...args: Parameters<Grid['reframe']>): void {
    super.reframe(...args);
    const { width, height, origin, source } = this;
    const values = new Int8Array(width * height).fill(BY_HAND);
    this.remember({ ...source, width, height, frame: { ...source.frame, origin }, values });
  }

  override setBlocked(col: number, row: number, blocked: boolean): void {
    super.setBlocked(col, row, blocked);
    this.noteEdit(col, row);
  }

  override setCost(col: number, row: number, cost: number): void {
    super.setCost(col, row, cost);
    this.noteEdit(col, row);
  }

  /** Gives a cell a message's value, and says whether that has changed its cost. */
  setValue(col: number, row: number, value: number): boolean {
    const cell = row * this.width + col;
    const cost = this.costs[value - UNKNOWN];
    const isChanged = cost !== this[STATE].ground.costOf(col, row);
    if (isChanged) super.setCost(col, row, cost);
    this.source.values[cell] = value;
    // The reading and the grid's views share this array.
    (this[STATE].unknown as Uint8Array)[cell] = +(value === UNKNOWN);
    return isChanged;
  }

  /** The factor that zones and edits by hand put on a cell. It is Infinity if they make a wall. */
  addedFactor(col: number, row: number): number {
    const byHand = this.source.values[row * this.width + col] === BY_HAND ? this[STATE].ground.costOf(col, row) : 1;
    return this[STATE].zones?.costOver(byHand, col, row) ?? byHand;
  }

  private remember(source: Occupancy): void {
    const { values } = source;
    const unknown = new Uint8Array(values.length);
    for (let cell = 0; cell < values.length; cell++) unknown[cell] = +(values[cell] === UNKNOWN);
    this[STATE].unknown = unknown;
    this.source = source;
    this.replaced.clear();
  }

  private noteEdit(col: number, row: number): void {
    const cell = row * this.width + col;
    const { values } = this.source;
    if (values[cell] !== BY_HAND) this.replaced.set(cell, values[cell]);
    const value = this.replaced.get(cell) as number;
    const cost = this[STATE].ground.costOf(col, row);
    values[cell] = cost < Infinity && cost === this.costs[value - UNKNOWN] ? value : BY_HAND;
  }
}

export function mapOf(name: string, reading: MapReading): OccupancyMap {
  const grid = (reading as Partial<MapReading> | null | undefined)?.grid;
  return grid instanceof OccupancyMap
    ? grid
    : refuse(name, 'the whole result of reading a ROS map or message', reading);
}

/** The error's text if a message or a mask is in another TF frame than the map. An unknown frame, '', matches any. */
export function frameDifferenceOf(mapFrame: string, name: string, frame: string): string | undefined {
  const differs = mapFrame !== '' && frame !== '' && mapFrame !== frame;
  return differs ? `The ${name} is in the frame ${quoted(frame)}, but the map is in ${quoted(mapFrame)}.` : undefined;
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
    if (isCostmap) return gradedCost(value, weight);
    return value >= threshold ? Infinity : 1;
  });

  const counts = new Uint32Array(LETHAL + 2);
  for (const value of occupancy.values) counts[value - UNKNOWN]++;
  const [unknownCount, , oneCount, ...higher] = counts;
  const gradedCount = higher.slice(0, -1).reduce((sum, count) => sum + count, oneCount);
  const choices = { unknown: ['blocked', 'free'], costmap: [], [isCostmap ? 'weight' : 'threshold']: [] };
  const isOneTheHighest = oneCount > 0 && !higher.some(Boolean);
  const mayBeBinary = !isCostmap && options.threshold === undefined && isOneTheHighest;
  const grid = offering(choices, () => {
    if (!mayBeBinary) return new OccupancyMap(occupancy, costs, options.threshold);
    throw new Error(
      'No occupancy is above 1, so 1 may mean a wall, or 1%. Set the option threshold to 1 if it is a wall, or else to 65.',
    );
  });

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
  return offering(choices, () => ({
    grid,
    notes,
    get unknown() {
      return grid[STATE].unknown;
    },
  }));
}

function costOfUnknown(unknown: RosOptions['unknown']): number {
  if (unknown === 'blocked' || unknown === Infinity) return Infinity;
  if (unknown === 'free') return 1;
  const isCost = typeof unknown === 'number' && unknown >= LEAST_COST && unknown <= MOST_COST;
  return isCost ? unknown : refuse('unknown', '"blocked", "free" or a positive cost', unknown);
}
