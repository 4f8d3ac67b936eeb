// A folder of maps, each with its scenario beside it.
import { readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { tell } from './output.ts';

export interface Pair {
  mapFile: string;
  queryFile: string;
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** The scenario of city.map is city.map.scen or city.scen, in any letter case. */
export function pairsIn(folder: string): Pair[] {
  // Names that begin with a dot are what an operating system has left behind.
  const names = readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort();
  const scenarios = names.filter((name) => /\.(3d)?scen$/i.test(name));
  const others = names.filter((name) => !scenarios.includes(name));
  const pairs = scenarios.flatMap((scenario) => {
    const stem = parse(scenario).name.toLowerCase();
    const map =
      others.find((name) => [stem, `${stem}.map`].includes(name.toLowerCase())) ??
      others.find((name) => parse(name).name.toLowerCase() === stem);
    if (map === undefined) tell('note', `${scenario} is left out, since no map of that name is beside it.`);
    return map === undefined ? [] : { mapFile: join(folder, map), queryFile: join(folder, scenario) };
  });
  if (pairs.length === 0)
    throw new Error(`${folder} holds no map with a scenario, such as city.map with city.map.scen.`);
  for (const name of others.filter((other) => /\.(3d)?map$/i.test(other)))
    if (!pairs.some(({ mapFile }) => mapFile === join(folder, name)))
      tell('note', `${name} is left out, since it has no scenario.`);
  return pairs;
}
