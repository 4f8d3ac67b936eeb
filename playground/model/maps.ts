// Brings in the user's maps: dropped files, generated ones, and the one that `anyangle play` was given.
import { type Grid, loadPlanner, Planner, type Point } from 'anyangle';
import type { MapOptions } from 'anyangle/formats';
import { fromBase64, MOST_CELLS } from './link.ts';
import { firstPlugIn } from './plug-ins.ts';
import { entrant, type Scenario, snapped, toCells } from './scenario.ts';

export interface OpenedMap {
  name: string;
  grid: Grid;
  /** From a saved planner. */
  agent?: Partial<Pick<Scenario, 'rule' | 'radius' | 'margin'>>;
  notes: string[];
}

/** Of files dropped together, the map is the one that links to the others. Earlier patterns win. */
const MAP_NAMES = [
  /\.(ya?ml|tmx|tmj|ldtk)$/i,
  /^(?!.*tileset).*\.json$/i,
  /\.(map|gz|anyangle|txt|csv|tsv|ldtkl)$/i,
  /./,
];
const TRIES = 24;

export async function openFiles(files: File[], options: MapOptions): Promise<OpenedMap> {
  const { readMap } = await import('anyangle/formats');
  const pattern = MAP_NAMES.find((candidate) => files.some((file) => candidate.test(file.name)));
  const read = async (path: string): Promise<Uint8Array> => {
    // A browser gives no folders, so links are matched by the file's own name.
    const file = files.find(({ name }) => name.normalize() === path.split('/').at(-1)?.normalize());
    if (!file) throw new Error('choose or drop it together with the map.');
    return new Uint8Array(await file.arrayBuffer());
  };
  // A tileset in JSON looks like a map from outside, so each candidate is tried.
  const failures: unknown[] = [];
  for (const { name } of files.filter((file) => pattern?.test(file.name))) {
    try {
      return { name, ...(await readMap(name, read, options)) };
    } catch (error) {
      failures.push(error);
    }
  }
  throw failures.find((error) => !String(error).includes('If it is a tileset')) ?? failures[0];
}

export async function fetchServedMap(): Promise<OpenedMap> {
  const response = await fetch('./map.json');
  if (!response.ok) throw new Error('This playground was started without a map.');
  const { saved, ...rest } = (await response.json()) as Omit<OpenedMap, 'grid'> & { saved: string };
  return { ...rest, grid: loadPlanner(fromBase64(saved)).grid };
}

/** The same race on another map, between two points that are far apart and connected. */
export function onMap(scenario: Scenario, { name, grid, agent }: OpenedMap): Scenario {
  if (grid.width * grid.height > MOST_CELLS)
    throw new Error(`${name} has more than ${MOST_CELLS.toLocaleString('en')} cells, which is too many to show.`);
  const moved = { ...scenario, title: name, grid, radius: 0, margin: undefined, query: {}, ...agent };
  return { ...moved, ...settledEnds(moved, farApart(grid)) };
}

/** Puts two points on the scenario's vertices. One where the agent does not fit moves to the nearest room, if that is close by. */
export function settledEnds(scenario: Scenario, ends: Point[]): Pick<Scenario, 'start' | 'goal'> {
  const { grid, radius } = scenario;
  const planner = radius > 0 ? new Planner(grid, { radius }) : undefined;
  const [start, goal] = ends.map((end) => {
    const point = snapped(scenario, toCells(grid, end));
    if (!planner || planner.isClear([point])) return point;
    return planner.findPath(point, point, { escape: 4 * radius, nearest: true }).path.at(0) ?? point;
  });
  return { start, goal };
}

/** A map from a file is shown with the planners that one would use on it. */
export function forRealMap(scenario: Scenario): Scenario {
  return { ...scenario, rule: 'touch', entrants: [entrant('default'), entrant(firstPlugIn() ?? 'theta')] };
}

function farApart(grid: Grid): Point[] {
  const stride = Math.ceil(Math.sqrt((grid.width * grid.height) / 4096));
  const free: { point: Point; along: number; room: number }[] = [];
  for (let row = 0; row < grid.height; row += stride) {
    for (let col = 0; col < grid.width; col += stride) {
      const walls = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].filter((dx) => grid.isBlocked(col + dx, row + dy)));
      if (!grid.isBlocked(col, row))
        free.push({ point: grid.center(col, row), along: col - row, room: 9 - walls.length });
    }
  }
  const roomy = free.filter(({ room }) => room === 9);
  const points = (roomy.length > free.length / 3 ? roomy : free)
    .sort((a, b) => a.along - b.along)
    .map(({ point }) => point);
  const planner = new Planner(grid);
  // With no expansions to spend, a search answers only if the goal is out of reach or needs none.
  const connects = (a: Point, b: Point): boolean => {
    const search = planner.search(a, b);
    let route;
    for (let slice = 0; !route && slice < 4096; slice++) route = search.run({ expansions: 0 });
    search.cancel();
    return route?.status !== 'no-path';
  };
  for (let attempt = 0; attempt < TRIES && points.length > 0; attempt++) {
    const skip = Math.floor(points.length * (attempt / TRIES) ** 2 * 0.5);
    const pair = [points[skip], points[points.length - 1 - skip]];
    if (connects(pair[0], pair[1])) return pair;
  }
  return [points.at(0) ?? grid.center(0, 0), points.at(-1) ?? grid.center(0, 0)];
}
