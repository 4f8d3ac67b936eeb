// ROS maps: map_server's YAML with an image, and live nav_msgs/OccupancyGrid messages.
import * as v from 'valibot';
import { parse as parseYaml } from 'yaml';
import { checkChoice, checkInteger, checkOptions } from '../grid/check.ts';
import type { Frame } from '../grid/frame.ts';
import { checkSize, Grid } from '../grid/grid.ts';
import { type LinkedFile, linkedPaths, naming, readLinked } from './files.ts';
import type { GreyImage } from './images/image.ts';
import { decodeImage } from './images/index.ts';
import { type MapReading, messageOf, parse, type Read, type RosOptions } from './reading.ts';

const UNKNOWN = -1;
/** The grey that map savers write for unexplored space. */
const SAVER_GREY = 205;

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));
/** Some tools quote their numbers. */
const numeric = v.pipe(v.union([v.number(), v.pipe(v.string(), v.trim(), v.nonEmpty(), v.transform(Number))]), finite);
const share = v.pipe(numeric, v.minValue(0), v.maxValue(1));
const nanAsNull = (value: unknown): unknown => (/^[+-]?\.?nan$/i.test(String(value)) ? null : (value ?? NaN));

const MapFile = v.object({
  image: v.pipe(v.string(), v.nonEmpty()),
  resolution: v.pipe(numeric, positive),
  origin: v.tuple([numeric, numeric, v.pipe(v.unknown(), v.transform(nanAsNull), v.nullable(numeric))]),
  negate: v.pipe(
    v.unknown(),
    v.transform((flag) => String(flag).toLowerCase()),
    v.picklist(['0', '1', 'false', 'true', 'no', 'yes']),
    v.transform((flag) => ['1', 'true', 'yes'].includes(flag)),
  ),
  occupied_thresh: share,
  free_thresh: share,
  mode: v.optional(v.pipe(v.string(), v.toLowerCase(), v.picklist(['trinary', 'scale', 'raw'])), 'trinary'),
});
type MapFile = v.InferOutput<typeof MapFile>;

const Message = v.object({
  info: v.object({
    width: finite,
    height: finite,
    resolution: positive,
    origin: v.object({
      position: v.object({ x: finite, y: finite }),
      orientation: v.object({ x: finite, y: finite, z: finite, w: finite }),
    }),
  }),
  data: v.custom<ArrayLike<number>>((data) => Array.isArray(data) || ArrayBuffer.isView(data)),
});

/** The parts of a `nav_msgs/OccupancyGrid` that are read. */
export interface OccupancyGrid {
  info: {
    width: number;
    height: number;
    resolution: number;
    origin: { position: { x: number; y: number }; orientation: { x: number; y: number; z: number; w: number } };
  };
  data: ArrayLike<number>;
}

export async function readRosMap(name: string, text: string, read: Read, options: RosOptions): Promise<MapReading> {
  const file = parse(MapFile, readYaml(text), 'The ROS map');
  if (file.free_thresh > file.occupied_thresh)
    throw new Error(`free_thresh (${file.free_thresh}) must not be above occupied_thresh (${file.occupied_thresh}).`);
  const notes: string[] = [];
  const { path, bytes } = await readImageFile(name, file.image, read, notes);
  const image = naming(path, () => decodeImage(bytes));
  if (!image) throw new Error(`${path} is not a PGM, PNG or BMP image.`);

  const [x, y, yaw] = file.origin;
  if (yaw === null) notes.push(`The origin's yaw is NaN, which ROS 1's map saver can write. It is read as 0.`);
  const reading = fromOccupancy(
    image.width,
    image.height,
    occupancyOf(image, file),
    { cellSize: file.resolution, origin: { x, y }, rotation: yaw ?? 0 },
    options,
  );
  reading.notes.unshift(...notes);
  if (savesUnknownAsGrey(file) && occupancyOfGrey(SAVER_GREY, file) !== UNKNOWN && image.grey.includes(SAVER_GREY)) {
    reading.notes.push(
      `Grey 205, which map savers write for unexplored space, is read as unknown, although map_server would not with free_thresh ${file.free_thresh}.`,
    );
  }
  if (file.mode !== 'trinary')
    reading.notes.push(`The mode is ${file.mode}. If this is a speed mask, its values are not obstacles.`);
  return reading;
}

/** A grid in metres from a `nav_msgs/OccupancyGrid` message, as roslibjs delivers it. */
export function fromOccupancyGrid(message: OccupancyGrid, options: RosOptions = {}): MapReading {
  const { info, data } = parse(Message, message, 'The OccupancyGrid');
  const { width, height, origin } = info;
  checkSize(width, height);
  if (data.length !== width * height)
    throw new Error(`The OccupancyGrid is ${width} × ${height}, but its data has ${data.length} values.`);
  const occupancy = Int8Array.from(data, (value, index) => {
    // An unsigned view shows -1 as 255.
    return value === 255
      ? UNKNOWN
      : Number.isInteger(value) && value >= UNKNOWN && value <= 100
        ? value
        : checkInteger(`data[${index}]`, value, UNKNOWN, 100);
  });
  const { x, y, z, w } = origin.orientation;
  const rotation = Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
  // The resolution is a 32-bit float, so 0.05 arrives as 0.05000000074505806.
  const short = Number(info.resolution.toPrecision(6));
  const cellSize = Math.fround(short) === info.resolution ? short : info.resolution;
  return fromOccupancy(width, height, occupancy, { cellSize, origin: origin.position, rotation }, options);
}

/** Savers write the path that they were given, which is stale once the two files have moved. */
async function readImageFile(name: string, image: string, read: Read, notes: string[]): Promise<LinkedFile> {
  try {
    return await readLinked(name, image, read);
  } catch (error) {
    const ownName = image.split(/[/\\]/).at(-1) ?? image;
    const mayHaveMoved = ownName !== image && linkedPaths(name, image).length > 0;
    const beside = mayHaveMoved ? await readLinked(name, ownName, read).catch(() => undefined) : undefined;
    if (!beside) throw error;
    notes.push(`The image ${image} cannot be read, so ${ownName} beside the map is read instead.`);
    return beside;
  }
}

function readYaml(text: string): unknown {
  try {
    return parseYaml(text, { logLevel: 'error' });
  } catch (cause) {
    throw new Error(`The YAML is damaged: ${messageOf(cause).split('\n')[0].replace(/:$/, '.')}`, { cause });
  }
}

const savesUnknownAsGrey = ({ mode, negate }: MapFile): boolean => mode === 'trinary' && !negate;

/** Current Nav2's rule, in its 32-bit arithmetic. */
function occupancyOfGrey(grey: number, file: MapFile): number {
  if (file.mode === 'raw') return grey <= 100 ? grey : UNKNOWN;
  const [free, occupied, light] = [file.free_thresh, file.occupied_thresh, grey / 255].map(Math.fround);
  const likelihood = file.negate ? light : Math.fround(1 - light);
  if (likelihood <= free) return 0;
  if (likelihood >= occupied) return 100;
  return file.mode === 'trinary' ? UNKNOWN : Math.round((100 * (likelihood - free)) / (occupied - free));
}

/** The data that map_server would publish, bottom row first, except that the savers' grey stays unknown. */
function occupancyOf({ width, height, grey, alpha }: GreyImage, file: MapFile): Int8Array {
  const byGrey = Int8Array.from({ length: 256 }, (_, level) => occupancyOfGrey(level, file));
  if (savesUnknownAsGrey(file)) byGrey[SAVER_GREY] = UNKNOWN;
  const occupancy = new Int8Array(width * height);
  for (let row = 0, cell = 0; row < height; row++) {
    for (let pixel = (height - 1 - row) * width; cell < (row + 1) * width; pixel++, cell++) {
      occupancy[cell] = file.mode !== 'raw' && alpha && alpha[pixel] < 255 ? UNKNOWN : byGrey[grey[pixel]];
    }
  }
  return occupancy;
}

function fromOccupancy(
  width: number,
  height: number,
  occupancy: Int8Array,
  frame: Frame,
  options: RosOptions,
): MapReading {
  checkOptions('A ROS map', options, ['unknown', 'threshold']);
  const { unknown: unknownIs = 'blocked', threshold = 65 } = options;
  checkChoice('unknown', unknownIs, ['blocked', 'free']);
  checkInteger('threshold', threshold, 1, 100);
  const unknown = new Uint8Array(occupancy.length);
  let unknownCount = 0;
  let gradedCount = 0;
  const cost = (col: number, row: number): number => {
    const value = occupancy[row * width + col];
    if (value === UNKNOWN) unknownCount += unknown[row * width + col] = 1;
    else if (value > 0 && value < 100) gradedCount++;
    return (value === UNKNOWN ? unknownIs === 'blocked' : value >= threshold) ? Infinity : 1;
  };
  const grid = Grid.fromCosts(width, height, cost, { ...frame, yUp: true });
  const cellCount = (count: number): string => `${count} cell${count === 1 ? '' : 's'}`;
  const notes: string[] = [];
  if (unknownCount > 0)
    notes.push(`Unknown space, ${cellCount(unknownCount)}, counts as ${unknownIs} (option: unknown).`);
  if (gradedCount > 0)
    notes.push(
      `The occupancy is from 1 to 99 in ${cellCount(gradedCount)}. From ${threshold} up it is wall, and below that free (option: threshold).`,
    );
  if (grid.rotation !== 0)
    notes.push(`The origin has a yaw of ${grid.rotation} rad, which is applied. Nav2's costmap ignores it.`);
  grid.unknown = unknown;
  return { grid, notes, unknown };
}
