// The modules of --plugin. They are the user's own code, and run with the user's rights.
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { PathAlgorithm } from '../algorithms/algorithm.ts';
import { algorithms } from '../algorithms/index.ts';
import { readBytes } from '../formats/files.ts';
import { messageOf } from '../formats/reading.ts';
import { readLocalFile } from '../node/read-file.ts';

/**
 * Every algorithm that the modules export, by name.
 * A built-in algorithm that a module exports with options goes by the name of that export.
 */
export type PlugIns = ReadonlyMap<string, PathAlgorithm>;

export async function loadPlugIns(files: readonly string[] = []): Promise<PlugIns> {
  const found = new Map<string, PathAlgorithm>();
  for (const file of files) {
    await readBytes(file, readLocalFile);
    const exported = (await import(pathToFileURL(resolve(file)).href).catch((cause: unknown) => {
      throw new Error(`The plug-in ${file} cannot be loaded: ${messageOf(cause)}`, { cause });
    })) as Record<string, unknown>;
    const own = Object.entries(exported).flatMap(([key, value]) =>
      ([value].flat() as (Partial<PathAlgorithm> | undefined)[])
        .filter((each): each is PathAlgorithm => each?.supports !== undefined)
        .map((algorithm) => ({ algorithm, name: algorithm.checkRoute ? algorithm.name : key })),
    );
    if (own.length === 0)
      throw new Error(`The plug-in ${file} exports no result of defineAlgorithm, and no built-in algorithm.`);
    for (const { algorithm, name } of own) {
      if (!algorithm.checkRoute && (name === 'default' || Array.isArray(exported[name])))
        throw new Error(`In the plug-in ${file}, give each built-in algorithm an export with a name of its own.`);
      const isReserved = name === 'default' || Object.hasOwn(algorithms, name);
      if (isReserved || (found.get(name) ?? algorithm) !== algorithm)
        throw new Error(`The plug-in ${file} defines ${name}, but that name is taken. Give it another.`);
      found.set(name, algorithm);
    }
  }
  return found;
}
