// ROS map files: map_server's YAML with an image.
import * as v from 'valibot';
import { parse as parseYaml } from 'yaml';
import { type LinkedFile, linkedPaths, naming, readLinked } from '../files.ts';
import type { GreyImage } from '../images/image.ts';
import { decodeImage } from '../images/index.ts';
import { type MapReading, messageOf, parse, type Read, type RosOptions } from '../reading.ts';
import { fromOccupancy, UNKNOWN } from './occupancy.ts';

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
  const frame = { cellSize: file.resolution, origin: { x, y }, rotation: yaw ?? 0 };
  const { width, height } = image;
  const reading = fromOccupancy({ width, height, frame, frameId: '', values: occupancyOf(image, file) }, options);
  reading.notes.unshift(...notes);
  if (savesUnknownAsGrey(file) && occupancyOfGrey(SAVER_GREY, file) !== UNKNOWN && image.grey.includes(SAVER_GREY)) {
    reading.notes.push(
      `Grey 205, which map savers write for unexplored space, is read as unknown, although map_server would not with free_thresh ${file.free_thresh}.`,
    );
  }
  if (file.mode !== 'trinary')
    reading.notes.push(
      `The mode is ${file.mode}. If this is a costmap or a speed mask, its values are not plain obstacles.`,
    );
  return reading;
}

/**
 * Reads the map's image from its stated path, or else from beside the YAML file.
 * Map savers write the path that they were given, which is wrong once the two files have moved.
 */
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

/** The occupancy of a grey level, by current Nav2's rule and in its 32-bit arithmetic. */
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
