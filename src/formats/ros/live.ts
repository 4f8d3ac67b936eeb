// Maps that arrive as messages, and keep changing.
import { checkOptions } from '../../grid/check.ts';
import { distance } from '../../grid/point.ts';
import type { MapReading, RosOptions } from '../reading.ts';
import {
  type Costmap,
  type CostmapUpdate,
  isRaw,
  isUpdate,
  type OccupancyGrid,
  type OccupancyGridUpdate,
  type Patch,
  readLayout,
  readUpdate,
} from './messages.ts';
import { frameDifferenceOf, fromOccupancy, mapOf, type Occupancy, type OccupancyMap } from './occupancy.ts';

export type CostmapOptions = Pick<RosOptions, 'unknown' | 'weight'>;

type Layout = Omit<Occupancy, 'values'>;

/**
 * Two maps lie in the same place if their cells are off by at most this share of a cell.
 * That allows for the rounding of 32-bit floats.
 */
const SAME_PLACE = 0.01;

/**
 * A grid in metres from a `nav_msgs/OccupancyGrid` message, as roslibjs delivers it.
 * For a costmap, use `fromCostmap`.
 */
export function fromOccupancyGrid(message: OccupancyGrid, options: RosOptions = {}): MapReading {
  const layout = readLayout(message);
  return fromOccupancy(
    { ...layout, values: layout.values() },
    isRaw(message) ? { ...options, costmap: true } : options,
  );
}

/**
 * A grid in metres from a Nav2 costmap.
 * Lethal cells are walls, and the inflation round them becomes cost, so plan with the robot's radius.
 */
export function fromCostmap(message: OccupancyGrid | Costmap, options: CostmapOptions = {}): MapReading {
  checkOptions('fromCostmap', options, ['weight', 'unknown']);
  return fromOccupancyGrid(message as OccupancyGrid, { ...options, costmap: true });
}

/**
 * Does a whole map's message have the size, place and frame of a reading?
 * If so, `updateOccupancyGrid` only edits cells.
 */
export function hasSameLayout(reading: MapReading, message: OccupancyGrid | Costmap): boolean {
  const { source } = mapOf('reading', reading);
  const layout = readLayout(message);
  return differenceOf(source, layout) === undefined && coversTheSame(source, layout);
}

/**
 * Edits a reading's grid in place to match a message, which may be a whole map or an update.
 * The options that the map was first read with still apply.
 *
 * - Edits by hand to the cells that the message covers are undone. Zones stay.
 * - A whole map of another size or origin reframes the grid.
 * - If it throws, no cell has changed.
 *
 * Returns the number of cells whose cost has changed. After a reframe, that is all of them.
 */
export function updateOccupancyGrid(
  reading: MapReading,
  message: OccupancyGrid | OccupancyGridUpdate | Costmap | CostmapUpdate,
): number {
  const map = mapOf('reading', reading);
  const { source } = map;
  if (isUpdate(message)) return applyPatch(map, partOf(source, message));
  const layout = readLayout(message);
  const difference = differenceOf(source, layout);
  if (difference) throw new Error(`${difference} Read it afresh, as a map of its own.`);
  const values = layout.values();
  if (coversTheSame(source, layout)) return applyPatch(map, { ...layout, left: 0, bottom: 0, values });
  const frame = { ...source.frame, origin: layout.frame.origin };
  map.cover({ ...layout, frame, frameId: source.frameId || layout.frameId, values });
  return values.length;
}

function applyPatch(map: OccupancyMap, { left, bottom, width, height, values }: Patch): number {
  const { source } = map;
  let changed = 0;
  for (let row = bottom, next = 0; row < bottom + height; row++) {
    for (let col = left, cell = row * source.width + left; col < left + width; col++, cell++, next++)
      if (values[next] !== source.values[cell] && map.setValue(col, row, values[next])) changed++;
  }
  return changed;
}

function partOf(source: Occupancy, message: unknown): Patch {
  const patch = readUpdate(message);
  const { left, bottom, width, height } = patch;
  const difference = frameDifferenceOf(source.frameId, 'message', patch.frameId);
  if (difference) throw new Error(difference);
  if (left + width > source.width || bottom + height > source.height)
    throw new Error(
      `The update of ${width} × ${height} cells at (${left}, ${bottom}) reaches off the map, which is ${source.width} × ${source.height}. If the map has grown, pass its whole message first.`,
    );
  return patch;
}

function coversTheSame(old: Occupancy, next: Layout): boolean {
  const isInPlace = distance(next.frame.origin, old.frame.origin) <= SAME_PLACE * old.frame.cellSize;
  return isInPlace && next.width === old.width && next.height === old.height;
}

/** Says why the old map's grid cannot take the new map: another resolution, yaw or TF frame. Nothing if it can. */
function differenceOf(old: Occupancy, next: Layout): string | undefined {
  const was = old.frame;
  const now = next.frame;
  const allowed = SAME_PLACE / Math.max(next.width, next.height);
  if (Math.abs(now.cellSize / was.cellSize - 1) > allowed)
    return `The message has a resolution of ${now.cellSize}, but the map has ${was.cellSize}.`;
  if (Math.abs(Math.sin((now.rotation - was.rotation) / 2)) > allowed / 2)
    return `The message's origin has a yaw of ${now.rotation}, but the map's has ${was.rotation}.`;
  return frameDifferenceOf(old.frameId, 'message', next.frameId);
}
