import { naming, readBytes } from '../formats/files.ts';
import { isVoxelMap, readMap, readVoxelMap } from '../formats/read-map.ts';
import { type MapReading, messageOf } from '../formats/reading.ts';
import { referencedFiles } from '../formats/references.ts';
import { checkOptions } from '../grid/check.ts';
import { readLocalFile } from '../node/read-file.ts';
import type { Planner } from '../planner/planner.ts';
import { isSavedPlanner, loadPlanner } from '../planner/saved.ts';
import type { VoxelGrid } from '../voxel/voxel-grid.ts';
import { type Flags, MAP_FLAGS, pick } from './flags.ts';
import { refuseToOverwrite } from './out-file.ts';

export interface FlatMap extends MapReading {
  dimensions: 2;
  path: string;
  /** Set if the file is a saved planner. */
  saved?: Planner;
}

export interface VoxelMap {
  dimensions: 3;
  path: string;
  grid: VoxelGrid;
  notes: string[];
}

/** Whatever a command may be given as `<map>`. */
export type MapFile = FlatMap | VoxelMap;

export async function openMap(path: string, flags: Flags, mayReplacePlanner = false): Promise<MapFile> {
  const options = pick(flags, MAP_FLAGS);
  // The map may be a pipe, which can be read only once.
  const bytes = await readBytes(path, readLocalFile);
  const linked: string[] = [];
  const read = async (wanted: string): Promise<Uint8Array> => {
    if (wanted === path) return bytes;
    linked.push(wanted);
    return readLocalFile(wanted);
  };
  if (!mayReplacePlanner || !isSavedPlanner(bytes)) await refuseToOverwrite(flags.out, () => [path]);
  if (isSavedPlanner(bytes)) {
    checkOptions('A saved planner', options, []);
    const saved = naming(path, () => loadPlanner(bytes));
    return { dimensions: 2, path, grid: saved.grid, notes: [], saved };
  }
  if (!isVoxelMap(bytes)) {
    const reading = await readMap(path, read, options).catch(adviseInFlags);
    await refuseToOverwrite(flags.out, async () => [...(await referencedFiles(path, read)), ...linked]);
    return { dimensions: 2, path, ...reading };
  }
  checkOptions('A 3D map', options, []);
  return { dimensions: 3, path, ...(await readVoxelMap(path, read)) };
}

/**
 * Rewrites the advice in a reader's error for the command line.
 * For example, `["a","b"] as layer` becomes `--layer "a" --layer "b"`.
 */
function adviseInFlags(cause: unknown): never {
  const message = messageOf(cause).replace(
    /(\["(?:[^"\\]|\\.|",")*"\]) as (property|layer)/g,
    (_, list: string, flag: string) =>
      (JSON.parse(list) as string[]).map((value) => `--${flag} ${JSON.stringify(value)}`).join(' '),
  );
  throw new Error(message, { cause });
}
