import { checkOptions, refuse } from '../grid/check.ts';
import { STATE } from '../grid/state.ts';
import { isSavedPlanner, loadPlanner } from '../planner/saved.ts';
import type { VoxelGrid } from '../voxel/voxel-grid.ts';
import { readCsvMatrix } from './csv-matrix.ts';
import { checkLines, naming, readBytes, toText } from './files.ts';
import { decodeImage, fromImage } from './images/index.ts';
import { readLdtk } from './ldtk/index.ts';
import { checkJsonMatrix, readJsonMatrix, readLetterRows, readNavGrid } from './matrix.ts';
import {
  fromHeader,
  MAP_HEADER,
  readMovingAiMap,
  readMovingAiVoxels,
  SCENARIO_NAME,
  scenarioLines,
  VOXEL_HEADER,
} from './moving-ai.ts';
import type { MapOptions, MapReading, Read } from './reading.ts';
import { fromOccupancyGrid } from './ros/live.ts';
import { readRosMap } from './ros/map-file.ts';
import type { OccupancyGrid } from './ros/messages.ts';
import { fromTiled } from './tiled/index.ts';
import { embedLinks, readProject } from './tiled/links.ts';
import { parseJsonOrTmx } from './tiled/tmx.ts';

/**
 * Reads a map of any known format, which it tells from the content.
 * `read` supplies the file and those that it links to.
 */
export async function readMap(name: string, read: Read, options: MapOptions = {}): Promise<MapReading> {
  checkSource(name, read);
  const bytes = await readBytes(name, read);
  return naming(name, () => readContent(name, bytes, read, options));
}

/** Reads a MovingAI `.3dmap`. */
export async function readVoxelMap(name: string, read: Read): Promise<{ grid: VoxelGrid; notes: string[] }> {
  checkSource(name, read);
  const bytes = await readBytes(name, read);
  return naming(name, () => {
    const lines = fromHeader(toText(bytes), VOXEL_HEADER);
    if (!lines) throw new Error('A voxel map must begin with "voxel X Y Z".');
    return { grid: readMovingAiVoxels(lines), notes: [] };
  });
}

export function isVoxelMap(bytes: Uint8Array): boolean {
  return fromHeader(new TextDecoder().decode(bytes.subarray(0, 1024)), VOXEL_HEADER) !== undefined;
}

function checkSource(name: string, read: Read): void {
  if (typeof name !== 'string') refuse('The path', 'a string', name);
  if (typeof read !== 'function') refuse('read', 'a function from a path to a promise of bytes', read);
}

async function readContent(name: string, bytes: Uint8Array, read: Read, options: MapOptions): Promise<MapReading> {
  const plain = (kind: string, reading: MapReading): MapReading => {
    checkOptions(kind, options, []);
    return reading;
  };
  if (isSavedPlanner(bytes)) {
    const { grid } = loadPlanner(bytes);
    const notes = ['Only the grid of this saved planner is read.'];
    return plain('A saved planner', { grid, notes, ...(grid[STATE].unknown && { unknown: grid[STATE].unknown }) });
  }
  const image = decodeImage(bytes);
  if (image) return plain('An image', fromImage(image));

  const text = toText(bytes);
  if (text.trim() === '') throw new Error('The file is empty.');
  // A .txt, .csv or .tsv file may have a title that looks like the start of YAML, JSON or XML.
  // It needs clearer signs to be read as one of those.
  const isPlain = /\.(txt|csv|tsv)(\.gz)?$/i.test(name);
  if (/\.ya?ml(\.gz)?$/i.test(name) || (!isPlain && /^(image|resolution)\s*:/m.test(text.slice(0, 4096))))
    return readRosMap(name, text, read, options);
  if (isPlain ? /^\s*(\[\s*[["]|{\s*"|<\?xml)/.test(text) : /^\s*[<[{]/.test(text)) {
    if (/^\s*\[/.test(text)) checkJsonMatrix(text);
    const json = parseJsonOrTmx(text) as object;
    if (Array.isArray(json)) return plain('A matrix', readJsonMatrix(json));
    if ('layerInstances' in json || 'defs' in json) return readLdtk(name, json, read, options);
    if ('info' in json || ('metadata' in json && 'data' in json))
      return fromOccupancyGrid(json as OccupancyGrid, options);
    if ('nodeSizeMeters' in json) return plain('A PathPlanner grid', readNavGrid(json));
    if ('maps' in json || 'patterns' in json)
      throw new Error('This is a Tiled world, which only says where several maps lie. Open one of those maps.');
    if ('propertyTypes' in json)
      throw new Error('This is a Tiled project. Open one of its maps, and name this file in the option project.');
    if (!('layers' in json))
      throw new Error(
        'This is not a Tiled map, an LDtk project, an OccupancyGrid or an array of rows. If it is a tileset, open the map that uses it.',
      );
    await embedLinks(json, name, read);
    const { project } = options;
    return fromTiled(
      json,
      typeof project === 'string' ? { ...options, project: await readProject(name, project, read) } : options,
    );
  }
  if (isVoxelMap(bytes)) throw new Error('This is a 3D map. The library reads it with readVoxelMap or loadVoxelMap.');
  checkLines(text);
  if (SCENARIO_NAME.test(name) || scenarioLines(name, text))
    throw new Error('This is a scenario, a list of queries. Open the map that goes with it.');
  const lines = fromHeader(text, MAP_HEADER);
  return lines
    ? plain('A MovingAI map', readMovingAiMap([...lines]))
    : plain('A text map', readLetterRows(text) ?? readCsvMatrix(text));
}
