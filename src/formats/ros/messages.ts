// Checks the messages that carry a map or a part of one, and brings them to one form.
import * as v from 'valibot';
import { checkInteger } from '../../grid/check.ts';
import { checkSize } from '../../grid/grid.ts';
import { parse } from '../reading.ts';
import { bytes, count, finite, fromBase64 } from './fields.ts';
import { INSCRIBED, LETHAL, type Occupancy, UNKNOWN } from './occupancy.ts';

/** The parts of a `geometry_msgs/Pose` that are read. */
export interface Pose {
  position: { x: number; y: number };
  orientation: { x: number; y: number; z: number; w: number };
}

/** What every map message has. */
export interface MapMessage {
  header?: { frame_id: string };
  /** Row by row from the bottom: numbers, or bytes in base64. */
  data: ArrayLike<number> | string;
}

/** The parts of a `nav_msgs/OccupancyGrid` that are read. */
export interface OccupancyGrid extends MapMessage {
  info: { width: number; height: number; resolution: number; origin: Pose };
}

/** A `map_msgs/OccupancyGridUpdate`. */
export interface OccupancyGridUpdate extends MapMessage {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A `nav2_msgs/Costmap`, as on the topic `costmap_raw`. Its values run from 0 to 255. */
export interface Costmap extends MapMessage {
  metadata: { size_x: number; size_y: number; resolution: number; origin: Pose };
}

/** A `nav2_msgs/CostmapUpdate`. */
export interface CostmapUpdate extends MapMessage {
  x: number;
  y: number;
  size_x: number;
  size_y: number;
}

/** A block of cells, from (`left`, `bottom`) on. */
export interface Patch extends Omit<Occupancy, 'frame'> {
  readonly left: number;
  readonly bottom: number;
}

const common = {
  header: v.optional(v.object({ frame_id: v.optional(v.string(), '') }), {}),
  data: bytes,
};
const placement = {
  resolution: v.pipe(finite, v.gtValue(0)),
  origin: v.object({
    position: v.object({ x: finite, y: finite }),
    orientation: v.object({ x: finite, y: finite, z: finite, w: finite }),
  }),
};
const GridMessage = v.object({ info: v.object({ width: finite, height: finite, ...placement }), ...common });
const RawMessage = v.object({ metadata: v.object({ size_x: finite, size_y: finite, ...placement }), ...common });
const GridUpdate = v.object({ x: count, y: count, width: count, height: count, ...common });
const RawUpdate = v.object({ x: count, y: count, size_x: count, size_y: count, ...common });

/** Nav2's own table, from a costmap's byte to the value that it publishes in an OccupancyGrid. */
const FROM_RAW = Int8Array.from({ length: 256 }, (_, raw) =>
  raw > 252 ? [INSCRIBED, LETHAL, UNKNOWN][raw - 253] : raw && 1 + Math.floor((97 * (raw - 1)) / 251),
);

const has = (message: unknown, field: string): boolean =>
  typeof message === 'object' && message !== null && field in message;

export const isUpdate = (message: unknown): boolean => has(message, 'x') && !has(message, 'info');
export const isRaw = (message: unknown): boolean => has(message, 'metadata') || has(message, 'size_x');

/** Reads a whole map's size, place and frame. The cells are decoded only when `values()` is called. */
export function readLayout(message: unknown): Omit<Occupancy, 'values'> & { values: () => Int8Array } {
  if (isUpdate(message))
    throw new Error('This is an update to a map. Read a whole map first, and pass this to updateOccupancyGrid.');
  const name = isRaw(message) ? 'The Costmap' : 'The OccupancyGrid';
  const read = isRaw(message) ? parse(RawMessage, message, name) : parse(GridMessage, message, name);
  const info =
    'info' in read ? read.info : { ...read.metadata, width: read.metadata.size_x, height: read.metadata.size_y };
  const { width, height, origin, resolution } = info;
  checkSize(width, height);
  const { x, y, z, w } = origin.orientation;
  const rotation = Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  // The resolution is a 32-bit float, so 0.05 arrives as 0.05000000074505806.
  const short = Number(resolution.toPrecision(6));
  const cellSize = Math.fround(short) === resolution ? short : resolution;
  const values = (): Int8Array => readValues(name, read.data, width, height, isRaw(message));
  return { width, height, frame: { cellSize, origin: origin.position, rotation }, frameId: frameIdOf(read), values };
}

export function readUpdate(message: unknown): Patch {
  const name = isRaw(message) ? 'The CostmapUpdate' : 'The OccupancyGridUpdate';
  const read = isRaw(message) ? parse(RawUpdate, message, name) : parse(GridUpdate, message, name);
  const [width, height] = 'width' in read ? [read.width, read.height] : [read.size_x, read.size_y];
  const values = readValues(name, read.data, width, height, isRaw(message));
  return { left: read.x, bottom: read.y, width, height, frameId: frameIdOf(read), values };
}

/** The name of the TF frame, without the slash that ROS 1 may put in front. */
function frameIdOf({ header }: Required<MapMessage>): string {
  return header.frame_id.replace(/^\//, '');
}

function readValues(name: string, given: MapMessage['data'], width: number, height: number, raw: boolean): Int8Array {
  const data = typeof given === 'string' ? fromBase64(name, given) : given;
  if (data.length !== width * height)
    throw new Error(`${name} is ${width} × ${height}, but its data has ${data.length} values.`);
  const values = new Int8Array(data.length);
  const [least, most] = raw ? [0, 255] : [UNKNOWN, LETHAL];
  for (let index = 0; index < values.length; index++) {
    // An unsigned view shows -1 as 255.
    const value = !raw && data[index] === 255 ? UNKNOWN : data[index];
    if ((value | 0) !== value || value < least || value > most) checkInteger(`data[${index}]`, value, least, most);
    values[index] = raw ? FROM_RAW[value] : value;
  }
  return values;
}
