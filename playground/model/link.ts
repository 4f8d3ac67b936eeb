// A link is "#v1." and then the state as JSON, compressed with zlib and written in base64url. See docs/playground.md.
import { algorithms, Grid } from 'anyangle';
import { unzlibSync, zlibSync } from 'fflate';
import * as v from 'valibot';
import { plugIns } from './plug-ins.ts';
import { costsOf, makeAlgorithm, type Scenario } from './scenario.ts';

const VERSION = 1;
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
const Stored = v.object({
  view: v.picklist(['race', 'learn', '3d']),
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
  }),
  yUp: v.boolean(),
  start: Point,
  goal: Point,
  rule: v.picklist(['touch', 'squeeze', 'centers']),
  radius: distance,
  margin: v.optional(v.object({ distance, cost: distance })),
  query: v.object({ nearest: v.optional(v.boolean()), within: v.optional(distance), escape: v.optional(distance) }),
  entrants: v.strictTuple([Runner, Runner]),
});

/** `frame` is null at the end of the race, and `camera` is null when the whole map is shown. */
export interface LinkState extends Pick<v.InferOutput<typeof Stored>, 'view' | 'frame' | 'camera'> {
  scenario: Scenario;
}

export function costRuns(grid: Grid): number[] {
  const runs: number[] = [];
  for (const cost of costsOf(grid)) {
    const stored = cost === Infinity ? 0 : cost;
    if (runs.at(-2) === stored) runs[runs.length - 1]++;
    else runs.push(stored, 1);
  }
  return runs;
}

/** Nothing if the map is too detailed for a link. */
export function toLink({ scenario: { grid, ...rest }, ...view }: LinkState, runs = costRuns(grid)): string | undefined {
  const { width, height, cellSize, origin, rotation, yUp } = grid;
  const json = new TextEncoder().encode(
    JSON.stringify({ ...view, ...rest, yUp, map: { width, height, cellSize, origin, rotation, runs } }),
  );
  if (json.length >= MOST_JSON_BYTES) return undefined;
  const text = btoa(Array.from(zlibSync(json), (byte) => String.fromCharCode(byte)).join(''));
  return text.length > LONGEST_LINK
    ? undefined
    : `#v${VERSION}.${text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (letter) => letter.charCodeAt(0));
}

export function fromLink(link: string): LinkState {
  const [, version = '', data = ''] = /^#v(\d+)\.(.*)$/.exec(link) ?? [];
  if (Number(version) > VERSION) throw new Error(`This link has format ${version}, and needs a newer playground.`);
  let missing: string | undefined;
  try {
    const packed = fromBase64(link.length > 2 * LONGEST_LINK ? '' : data);
    const json = unzlibSync(packed, { out: new Uint8Array(Math.min(MOST_JSON_BYTES, 1100 * packed.length)) });
    if (zlibSync(json, { level: 0 }).subarray(-4).join() !== packed.subarray(-4).join())
      throw new Error('The checksum does not match.');
    const { view, frame, camera, map, yUp, ...rest } = v.parse(Stored, JSON.parse(new TextDecoder().decode(json)));
    missing = rest.entrants.find(
      ({ algorithm: name }) => name !== 'default' && !Object.hasOwn(algorithms, name) && !plugIns.has(name),
    )?.algorithm;
    rest.entrants.forEach(makeAlgorithm);
    return { view, frame, camera, scenario: { ...rest, grid: toGrid(map, yUp) } };
  } catch (cause) {
    if (missing !== undefined)
      throw new Error(`This link needs the plug-in ${missing.slice(0, 40)}. Start anyangle play with --plugin.`, {
        cause,
      });
    throw new Error('This link is damaged, or was cut short when it was copied.', { cause });
  }
}

function toGrid({ width, height, runs, ...frame }: v.InferOutput<typeof Stored>['map'], yUp: boolean): Grid {
  const cells = runs.reduce((sum, count, index) => (index % 2 === 1 ? sum + count : sum), 0);
  if (cells !== width * height || cells > MOST_CELLS) throw new Error('The cells do not match the size.');
  let [at, left] = [-2, 0];
  const nextCost = (): number => {
    while (left <= 0) left = runs[(at += 2) + 1];
    left--;
    return runs[at] || Infinity;
  };
  return Grid.fromCosts(width, height, nextCost, { ...frame, yUp });
}
