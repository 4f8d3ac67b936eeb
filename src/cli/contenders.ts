// Which algorithms the command `compare` runs on a map, and with which options.
import { FEATURES, type PathAlgorithm, type Supports } from '../algorithms/algorithm.ts';
import { algorithms } from '../algorithms/index.ts';
import { countFree } from '../grid/bit-grid.ts';
import { STATE } from '../grid/state.ts';
import { loadPlanner, savePlanner } from '../planner/saved.ts';
import { VOXEL_ALGORITHMS } from '../voxel/voxel-planner.ts';
import { ALGORITHM_FLAGS, type Flags, pick } from './flags.ts';
import type { FlatMap, MapFile } from './map-file.ts';
import { tellOnce } from './output.ts';
import { algorithmCalled, asFlag, makeRouter, type Router } from './planners.ts';
import type { PlugIns } from './plug-ins.ts';

export interface Contender {
  readonly name: string;
  /** A new planner on a grid of its own, since planners on one grid share what they learn. */
  fresh(): Router;
}

/**
 * The algorithms that `--algorithms` names, or else all of them.
 * One that cannot run on this map is left out with a note. With `mustRun`, that is an error.
 */
export function contendersOn(
  map: MapFile,
  flags: Flags & { algorithms?: string[] },
  plugIns: PlugIns,
  { goals, mustRun }: { goals: number; mustRun: boolean },
): Contender[] {
  const all = map.dimensions === 3 ? VOXEL_ALGORITHMS : [...Object.keys(algorithms), ...plugIns.keys()];
  return [...new Set(flags.algorithms ?? all)].flatMap((name) => {
    const own = { ...flags, algorithm: name };
    if (map.dimensions === 3) return { name, fresh: () => makeRouter(map, own, plugIns) };
    const algorithm = algorithmCalled(name, {}, plugIns);
    const lack = algorithm && whatItLacks(algorithm, map, flags, goals);
    if (lack && mustRun) throw new Error(`The algorithm ${name} does not work with ${lack}.`);
    if (lack) {
      tellOnce(`The algorithm ${name} does not work with ${lack}.`);
      return [];
    }
    for (const option of ALGORITHM_FLAGS) {
      const isSet = (plugIns.get(name)?.options as Flags | undefined)?.[option] !== undefined;
      if (flags[option] === undefined || (!isSet && takes(name, pick(flags, [option]), plugIns))) continue;
      tellOnce(
        `The algorithm ${name} ${isSet ? 'has its own' : 'takes no'} ${asFlag(option)}, and runs without the flag.`,
      );
      own[option] = undefined;
    }
    return { name, fresh: () => makeRouter(copyOf(map), own, plugIns) };
  });
}

/** Does the algorithm have this option? It does even if the value is wrong, so that the value is reported later. */
function takes(name: string, option: Flags, plugIns: PlugIns): boolean {
  // A plug-in's heuristic is a function, which no flag can give.
  if (name === 'default' || (option.heuristic !== undefined && plugIns.get(name)?.withOptions)) return false;
  try {
    algorithmCalled(name, option, plugIns);
  } catch (error) {
    return !String(error).includes('has no option');
  }
  return true;
}

function copyOf(map: FlatMap): FlatMap {
  const saved = map.saved && loadPlanner(savePlanner(map.saved));
  return { ...map, saved, grid: saved?.grid ?? map.grid.clone() };
}

/** Names a feature that the map or the flags need and the algorithm does not support, if there is one. */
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
  } = { ...map.saved?.[STATE].options, ...flags };
  const { cells } = map.grid[STATE];
  cells.measureCosts();
  const needs: Partial<Supports> = {
    centers: rule === 'centers',
    radius: radius > 0,
    margin: margin !== undefined,
    lanes: cells.lanes !== undefined,
    costs: cells.cheapest !== cells.dearest,
    severalGoals: goals > 1,
    nearest: Boolean(nearest) || flags.nearestWithin !== undefined,
    within: within > 0,
    escape: escape > 0,
  };
  const missing = (Object.keys(needs) as (keyof Supports)[]).find((feature) => needs[feature] && !supports[feature]);
  if (missing) return FEATURES[missing];
  return needs.centers && countFree(cells.walls) > mostCenters
    ? `more than ${mostCenters} free cells under ${FEATURES.centers}`
    : undefined;
}
