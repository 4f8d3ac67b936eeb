// Makes planners and points out of flags, for maps of either dimension.
import type { PathAlgorithm } from '../algorithms/algorithm.ts';
import { type AlgorithmName, algorithms } from '../algorithms/index.ts';
import { checkChoice } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import type { Goal, QueryOptions } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';
import type { Search } from '../planner/search.ts';
import type { VoxelAlgorithm } from '../voxel/search.ts';
import { VoxelPlanner } from '../voxel/voxel-planner.ts';
import type { Point3 } from '../voxel/voxels.ts';
import { ALGORITHM_FLAGS, type Flags, pick, PLANNER_FLAGS, QUERY_FLAGS } from './flags.ts';
import type { FlatMap, MapFile } from './map-file.ts';
import type { PlugIns } from './plug-ins.ts';

export type AnyPoint = Point & Partial<Point3>;
export type AnyRoute = Route<AnyPoint>;

/** A planner with its query options, which takes points of the map's dimension. */
export interface Router {
  route(start: AnyPoint, goals: AnyPoint[]): AnyRoute;
  search(start: AnyPoint, goals: AnyPoint[]): Search<AnyRoute>;
  /** Absent in 3D. */
  planner?: Planner;
}

const FLAGS_IN_3D = ['heuristicWeight', 'radius', 'nearest', 'nearestWithin', 'escape'];

export const asFlag = (name: string): string => `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** The algorithm of a name, or nothing for "default". */
export function algorithmCalled(name: string, options: object, plugIns: PlugIns): PathAlgorithm | undefined {
  checkChoice('The algorithm', name, ['default', ...Object.keys(algorithms), ...plugIns.keys()]);
  const own = plugIns.get(name);
  if (own?.withOptions) return own.withOptions(options);
  if (name !== 'default')
    return (algorithms[(own?.name ?? name) as AlgorithmName] as (options: object) => PathAlgorithm)({
      ...own?.options,
      ...options,
    });
  const [stray] = Object.keys(options);
  if (stray) throw new Error(`${asFlag(stray)} belongs to a built-in algorithm. Name one, such as --algorithm theta.`);
  return undefined;
}

/** Flags override a saved planner's options. The saved planner, with its index, is used only if they change nothing. */
export function makePlanner({ grid, saved }: FlatMap, flags: Flags, plugIns: PlugIns = new Map()): Planner {
  if (flags.algorithm === undefined && plugIns.size > 1)
    throw new Error(`The plug-ins define ${[...plugIns.keys()].join(', ')}. Choose one with --algorithm.`);
  const name = flags.algorithm ?? [...plugIns.keys()].at(0);
  const algorithm = algorithmCalled(name ?? 'default', pick(flags, ALGORITHM_FLAGS), plugIns);
  const options = {
    ...saved?.[STATE].options,
    ...pick(flags, PLANNER_FLAGS),
    ...(name !== undefined && { algorithm }),
  };
  return saved && JSON.stringify(options) === JSON.stringify(saved[STATE].options) ? saved : new Planner(grid, options);
}

export function queryOptions(map: FlatMap, flags: Flags): QueryOptions {
  const { nearest, nearestWithin, within, escape, sight, via, maxCost } = flags;
  const stops = via?.map((point) => toPoint(map, point, flags.cells));
  return {
    nearest: nearestWithin ?? nearest,
    within,
    escape,
    sight: sight ? map.grid : undefined,
    via: stops,
    maxCost,
  };
}

export function makeRouter(map: MapFile, flags: Flags, plugIns: PlugIns): Router {
  if (map.dimensions === 2) {
    const planner = makePlanner(map, flags, plugIns);
    const options = queryOptions(map, flags);
    const oneOrAll = (goals: Point[]): Goal => (goals.length > 1 ? goals : goals[0]);
    return {
      planner,
      route: (start, goals) => planner.findPath(start, oneOrAll(goals), options),
      search: (start, goals) => planner.search(start, oneOrAll(goals), options),
    };
  }
  const given = Object.keys(
    pick(flags, [...ALGORITHM_FLAGS, ...PLANNER_FLAGS, ...QUERY_FLAGS, 'plugin', 'turnRadius', 'startYaw', 'goalYaw']),
  );
  const stray = given.find((name) => !FLAGS_IN_3D.includes(name) && !(name === 'rule' && flags.rule === 'centers'));
  if (stray)
    throw new Error(
      `${asFlag(stray)} does not apply to a 3D map, which takes only --algorithm, --heuristic-weight, --radius, --nearest and --escape.`,
    );
  const { algorithm, heuristicWeight, radius, nearest, nearestWithin, escape } = flags;
  const planner = new VoxelPlanner(map.grid, { algorithm: algorithm as VoxelAlgorithm, heuristicWeight, radius });
  const options = { nearest: nearestWithin ?? nearest, escape };
  const only = (goals: AnyPoint[]): Point3 => {
    if (goals.length > 1) throw new Error('A 3D map takes one --to.');
    return goals[0] as Point3;
  };
  return {
    route: (start, goals) => planner.findPath(start as Point3, only(goals), options),
    search: (start, goals) => planner.search(start as Point3, only(goals), options),
  };
}

export function toPoint(map: MapFile, coordinates: number[], asCell: boolean | undefined): AnyPoint {
  const [x, y, z] = coordinates;
  if (coordinates.length !== map.dimensions)
    throw new Error(`The point ${coordinates.join()} must be ${map.dimensions === 2 ? 'x,y' : 'x,y,z'} on this map.`);
  if (!asCell) return map.dimensions === 2 ? { x, y } : { x, y, z };
  if (!coordinates.every(Number.isInteger)) throw new Error(`The cell ${coordinates.join()} must be whole numbers.`);
  return map.dimensions === 2 ? map.grid.center(x, y) : map.grid.center(x, y, z);
}

export function coordinatesOf({ x, y, z }: AnyPoint): number[] {
  return z === undefined ? [x, y] : [x, y, z];
}
