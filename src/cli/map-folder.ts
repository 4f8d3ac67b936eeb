// A folder of maps, each with its scenario beside it.
import { readdirSync, statSync } from 'node:fs';
import { join, parse, win32 } from 'node:path';
import { tell } from './output.ts';

export interface Pair {
  mapFile: string;
  queryFile: string;
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** Compares two maps' names without folders and extensions, since the path in a scenario is often out of date. */
export function isSameMap(name: string, other: string): boolean {
  const stemOf = (path: string): string => win32.parse(path.replace(/\.gz$/i, '')).name.toLowerCase();
  return stemOf(name) === stemOf(other);
}

/**
 * Pairs each scenario in a folder with its map, ignoring letter case.
 * The scenarios of city.map are city.map.scen, city.scen, and any such as city-random-1.scen.
 */
export function pairsIn(folder: string): Pair[] {
  // Names that begin with a dot are what an operating system has left behind.
  const names = readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort();
  const scenarios = names.filter((name) => /\.(3d)?scen$/i.test(name));
  const others = names.filter((name) => !scenarios.includes(name));
  const maps = others.filter((name) => /\.(3d)?map$/i.test(name)).sort((a, b) => b.length - a.length);
  const pairs = scenarios.flatMap((scenario) => {
    const stem = parse(scenario).name.toLowerCase();
    const map =
      others.find((name) => [stem, `${stem}.map`].includes(name.toLowerCase())) ??
      others.find((name) => parse(name).name.toLowerCase() === stem) ??
      // Of maze.map and maze-32.map, the longer name is the map of maze-32-random-1.scen.
      maps.find((name) => stem.startsWith(`${parse(name).name.toLowerCase()}-`));
    if (map === undefined) tell('note', `${scenario} is left out, since no map of that name is beside it.`);
    return map === undefined ? [] : { mapFile: join(folder, map), queryFile: join(folder, scenario) };
  });
  if (pairs.length === 0)
    throw new Error(`${folder} holds no map with a scenario, such as city.map with city.map.scen.`);
  for (const name of maps)
    if (!pairs.some(({ mapFile }) => mapFile === join(folder, name)))
      tell('note', `${name} is left out, since it has no scenario.`);
  return pairs;
}
