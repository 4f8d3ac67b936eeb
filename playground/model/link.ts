// A link is "#v", its format and a dot, and then the state as JSON, compressed with zlib and written in base64url. See docs/playground.md.
import { algorithms, Grid } from 'anyangle';
import { unzlibSync, zlibSync } from 'fflate';
import * as v from 'valibot';
import { plugIns } from './plug-ins.ts';
import { costsOf, layOut, makeAlgorithm, type Scenario, unknownOf } from './scenario.ts';

/**
 * The newest format. Format 2 adds the map's links, and format 3 its lanes and the view of robots.
 * A link is written in the oldest format that can hold it.
 */
const VERSION = 3;
const MOST_JSON_BYTES = 16_000_000;
/** Browsers refuse addresses of much more. */
const LONGEST_LINK = 1_000_000;
export const MOST_CELLS = 2 ** 24;

const finite = v.pipe(v.number(), v.finite());
const distance = v.pipe(finite, v.minValue(0));
const Point = v.object({ x: finite, y: finite });
const Runner = v.object({
  algorithm: v.string(),
  options: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
});
export const VIEWS = ['race', 'learn', 'crowd', 'robots', '3d'] as const;
const Flow = v.object({ direction: Point, against: v.pipe(v.number(), v.minValue(1), v.maxValue(1e100)) });

const Stored = v.object({
  view: v.picklist(VIEWS),
  frame: v.nullable(v.pipe(distance, v.integer())),
  camera: v.nullable(v.object({ ...Point.entries, zoom: v.pipe(finite, v.minValue(1)) })),
  title: v.string(),
  /** `runs` is cost, count, cost, count... row by row, with 0 for a wall. */
  map: v.object({
    width: distance,
    height: distance,
    cellSize: finite,
    origin: Point,
    rotation: finite,
    runs: v.array(distance),
    /** Runs of the same form, with 1 for unknown space and 0 for the rest. */
    unknown: v.optional(v.array(distance)),
  }),
  yUp: v.boolean(),
  start: Point,
  goal: Point,
  rule: v.picklist(['touch', 'squeeze', 'centers']),
  radius: distance,
  margin: v.optional(v.object({ distance, cost: distance })),
  query: v.object({ nearest: v.optional(v.boolean()), within: v.optional(distance), escape: v.optional(distance) }),
  links: v.optional(
    v.array(v.object({ from: Point, to: Point, cost: distance, oneWay: v.boolean(), id: v.optional(v.string()) })),
  ),
  lanes: v.optional(v.array(v.object({ from: Point, to: Point, width: distance, flow: v.optional(Flow) }))),
  entrants: v.strictTuple([Runner, Runner]),
});

/** `frame` is null at the end of the race, and `camera` is null when the whole map is shown. */
export interface LinkState extends Pick<v.InferOutput<typeof Stored>, 'view' | 'frame' | 'camera'> {
  scenario: Scenario;
}

export type StoredMap = v.InferOutput<typeof Stored>['map'];

function runsOf(values: Iterable<number>): number[] {
  const runs: number[] = [];
  for (const value of values) {
    const stored = value === Infinity ? 0 : value;
    if (runs.at(-2) === stored) runs[runs.length - 1]++;
    else runs.push(stored, 1);
  }
  return runs;
}

export const costRuns = (grid: Grid): number[] => runsOf(costsOf(grid));

export function storedMap(grid: Grid): StoredMap {
  const { width, height, cellSize, origin, rotation } = grid;
  const unknown = unknownOf.get(grid);
  return {
    width,
    height,
    cellSize,
    origin,
    rotation,
    runs: costRuns(grid),
    ...(unknown && { unknown: runsOf(unknown) }),
  };
}

/** All that a link holds, but the map. */
export function storedSettings({ scenario: { grid, ...rest }, ...view }: LinkState): object {
  return { ...view, ...rest, yUp: grid.yUp };
}

/** Nothing if the map is too detailed for a link. */
export function toLink(state: LinkState, map = storedMap(state.scenario.grid)): string | undefined {
  if (2 * map.runs.length >= MOST_JSON_BYTES) return undefined;
  const json = new TextEncoder().encode(JSON.stringify({ ...storedSettings(state), map }));
  if (json.length >= MOST_JSON_BYTES) return undefined;
  const text = btoa(Array.from(zlibSync(json), (byte) => String.fromCharCode(byte)).join(''));
  return text.length > LONGEST_LINK
    ? undefined
    : `#v${versionOf(state)}.${text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

function versionOf({ view, scenario: { links = [], lanes = [] } }: LinkState): number {
  if (lanes.length > 0 || view === 'robots') return 3;
  return links.length > 0 ? 2 : 1;
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
}

export function fromLink(link: string): LinkState {
  const [, version = '', data = ''] = /^#v(\d+)\.(.*)$/.exec(link) ?? [];
  if (Number(version) > VERSION) throw new Error(`This link has format ${version}, and needs a newer playground.`);
  try {
    const packed = fromBase64(link.length > 2 * LONGEST_LINK ? '' : data);
    const json = unzlibSync(packed, { out: new Uint8Array(Math.min(MOST_JSON_BYTES, 1100 * packed.length)) });
    if (zlibSync(json, { level: 0 }).subarray(-4).join() !== packed.subarray(-4).join())
      throw new Error('The checksum does not match.');
    return fromStored(JSON.parse(new TextDecoder().decode(json)));
  } catch (cause) {
    if (cause instanceof MissingPlugIn) throw cause;
    throw new Error('This link is damaged, or was cut short when it was copied.', { cause });
  }
}

class MissingPlugIn extends Error {}

export function fromStored(stored: unknown): LinkState {
  const { view, frame, camera, map, yUp, ...rest } = v.parse(Stored, stored);
  for (const { algorithm: name } of rest.entrants)
    if (name !== 'default' && !Object.hasOwn(algorithms, name) && !plugIns.has(name))
      throw new MissingPlugIn(`This link needs the plug-in ${name.slice(0, 40)}. Start anyangle play with --plugin.`);
  rest.entrants.forEach(makeAlgorithm);
  const scenario = { ...rest, grid: toGrid(map, yUp) };
  layOut(scenario);
  return { view, frame, camera, scenario };
}

function toGrid({ width, height, runs, unknown, ...frame }: StoredMap, yUp: boolean): Grid {
  /** Makes the function that gives one cell's value after another. */
  const readerOf = (list: number[]): (() => number) => {
    const cells = list.reduce((sum, count, index) => (index % 2 === 1 ? sum + count : sum), 0);
    if (cells !== width * height || cells > MOST_CELLS) throw new Error('The cells do not match the size.');
    let at = -2;
    let left = 0;
    return () => {
      while (left <= 0) left = list[(at += 2) + 1];
      left--;
      return list[at];
    };
  };
  const nextCost = readerOf(runs);
  const grid = Grid.fromCosts(width, height, () => nextCost() || Infinity, { ...frame, yUp });
  if (unknown) unknownOf.set(grid, new Uint8Array(width * height).map(readerOf(unknown)));
  return grid;
}
