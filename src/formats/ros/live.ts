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
import { frameDifferenceOf, fromOccupancy, mapOf, type Occupancy } from './occupancy.ts';

export type CostmapOptions = Pick<RosOptions, 'unknown' | 'weight'>;

/** Two maps lie in the same place if no cell of theirs is further apart than this many cells, which allows for 32-bit floats. */
const SAME_PLACE = 0.01;

/** A grid in metres from a `nav_msgs/OccupancyGrid` message, as roslibjs delivers it. For a costmap, use `fromCostmap`. */
export function fromOccupancyGrid(message: OccupancyGrid, options: RosOptions = {}): MapReading {
  const layout = readLayout(message);
  return fromOccupancy(
    { ...layout, values: layout.values() },
    isRaw(message) ? { ...options, costmap: true } : options,
  );
}

/** A grid in metres from a Nav2 costmap. Lethal cells are walls, and the inflation round them is cost. Plan with the robot's radius. */
export function fromCostmap(message: OccupancyGrid | Costmap, options: CostmapOptions = {}): MapReading {
  checkOptions('fromCostmap', options, ['weight', 'unknown']);
  return fromOccupancyGrid(message as OccupancyGrid, { ...options, costmap: true });
}

/** Does a whole map's message have the size, place and frame of a reading, so that `updateOccupancyGrid` takes it? */
export function hasSameLayout(reading: MapReading, message: OccupancyGrid | Costmap): boolean {
  return differenceOf(mapOf('reading', reading).source, readLayout(message)) === undefined;
}

/**
 * Edits a reading's grid in place to match a whole map or an update, by the options that it was read with. That undoes
 * edits by hand, but leaves zones. Returns the number of cells whose cost has changed. After an error, none has.
 */
export function updateOccupancyGrid(
  reading: MapReading,
  message: OccupancyGrid | OccupancyGridUpdate | Costmap | CostmapUpdate,
): number {
  const map = mapOf('reading', reading);
  const { source } = map;
  const { left, bottom, width, height, values } = isUpdate(message)
    ? partOf(source, message)
    : wholeOf(source, message);
  let changed = 0;
  for (let row = bottom, next = 0; row < bottom + height; row++) {
    for (let col = left, cell = row * map.width + left; col < left + width; col++, cell++, next++)
      if (values[next] !== source.values[cell] && map.setValue(col, row, values[next])) changed++;
  }
  return changed;
}

function wholeOf(source: Occupancy, message: unknown): Patch {
  const layout = readLayout(message);
  const difference = differenceOf(source, layout);
  if (difference) throw new Error(`${difference} Read it afresh. hasSameLayout tells when that is needed.`);
  return { ...layout, left: 0, bottom: 0, values: layout.values() };
}

function partOf(source: Occupancy, message: unknown): Patch {
  const patch = readUpdate(message);
  const { left, bottom, width, height } = patch;
  const difference = frameDifferenceOf(source.frameId, 'message', patch.frameId);
  if (difference) throw new Error(difference);
  if (left + width > source.width || bottom + height > source.height)
    throw new Error(
      `The update of ${width} × ${height} cells at (${left}, ${bottom}) reaches off the map, which is ${source.width} × ${source.height}. If the map has grown, read it afresh.`,
    );
  return patch;
}

function differenceOf(old: Occupancy, next: Omit<Occupancy, 'values'>): string | undefined {
  const [was, now] = [old.frame, next.frame];
  const allowed = SAME_PLACE / Math.max(old.width, old.height);
  if (next.width !== old.width || next.height !== old.height)
    return `The message is ${next.width} × ${next.height} cells, but the map is ${old.width} × ${old.height}.`;
  if (Math.abs(now.cellSize / was.cellSize - 1) > allowed)
    return `The message has a resolution of ${now.cellSize}, but the map has ${was.cellSize}.`;
  const isTurned = Math.abs(Math.sin((now.rotation - was.rotation) / 2)) > allowed / 2;
  const poseOf = ({ origin, rotation }: typeof was): string => `(${origin.x}, ${origin.y}) with a yaw of ${rotation}`;
  if (isTurned || distance(now.origin, was.origin) > SAME_PLACE * was.cellSize)
    return `The message's origin is ${poseOf(now)}, but the map's is ${poseOf(was)}.`;
  return frameDifferenceOf(old.frameId, 'message', next.frameId);
}
