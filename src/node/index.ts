/**
 * Reads maps from disk.
 *
 * @module anyangle/node
 */
import { fileURLToPath } from 'node:url';
import { readMap, readVoxelMap } from '../formats/read-map.ts';
import type { MapOptions, MapReading } from '../formats/reading.ts';
import type { VoxelGrid } from '../voxel/voxel-grid.ts';
import { readLocalFile } from './read-file.ts';

const toPath = (path: string | URL): string => (path instanceof URL ? fileURLToPath(path) : path);

/** Reads a map of any known format from disk, with the files that it links to. */
export function loadMap(path: string | URL, options?: MapOptions): Promise<MapReading> {
  return readMap(toPath(path), readLocalFile, options);
}

/** Reads a MovingAI `.3dmap` from disk. */
export function loadVoxelMap(path: string | URL): Promise<{ grid: VoxelGrid; notes: string[] }> {
  return readVoxelMap(toPath(path), readLocalFile);
}
