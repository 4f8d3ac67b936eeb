// Which algorithms the command compare can run on a map with its flags.
import { FEATURES, type PathAlgorithm, type Supports } from '../algorithms/algorithm.ts';
import { algorithms } from '../algorithms/index.ts';
import { VOXEL_ALGORITHMS } from '../voxel/voxel-planner.ts';
import type { Flags } from './flags.ts';
import type { FlatMap, MapFile } from './map-file.ts';
import { tell } from './output.ts';
import { algorithmCalled } from './planners.ts';
import type { PlugIns } from './plug-ins.ts';

/** The names of all that apply. Each of the others gets a note. */
export function applicable(map: MapFile, flags: Flags, goals: number, plugIns: PlugIns): string[] {
  if (map.dimensions === 3) return [...VOXEL_ALGORITHMS];
  return [...Object.keys(algorithms), ...plugIns.keys()].filter((name) => {
    const algorithm = algorithmCalled(name, {}, plugIns);
    const lack = algorithm && whatItLacks(algorithm, map, flags, goals);
    if (lack) tell('note', `The algorithm ${name} does not work with ${lack}.`);
    return !lack;
  });
}

export function whatItLacks(
  { supports, mostCenters = Infinity }: PathAlgorithm,
  map: FlatMap,
  flags: Flags,
  goals: number,
): string | undefined {
  const {
    rule,
    radius = 0,
    margin,
    nearest = false,
    within = 0,
    escape = 0,
  } = { ...map.saved?.state.options, ...flags };
  const { cells } = map.grid;
  cells.measureCosts();
  const needs: Partial<Supports> = {
    centers: rule === 'centers',
    radius: radius > 0,
    margin: margin !== undefined,
    costs: cells.cheapest !== cells.dearest,
    severalGoals: goals > 1,
    nearest: Boolean(nearest) || flags.nearestWithin !== undefined,
    within: within > 0,
    escape: escape > 0,
  };
  const missing = (Object.keys(needs) as (keyof Supports)[]).find((feature) => needs[feature] && !supports[feature]);
  if (missing) return FEATURES[missing];
  return needs.centers && cells.walls.countFree() > mostCenters
    ? `more than ${mostCenters} free cells under ${FEATURES.centers}`
    : undefined;
}
