// The file format is described in docs/prepared.md.
import type { IndexData, IndexArray, PathAlgorithm } from '../algorithms/algorithm.ts';
import { type AlgorithmName, algorithms } from '../algorithms/index.ts';
import { type Cells, checkCost, groundCosts } from '../grid/cells.ts';
import { checkInteger, checkPoint, refuse } from '../grid/check.ts';
import type { Frame } from '../grid/frame.ts';
import { checkSize, frameOf, Grid } from '../grid/grid.ts';
import type { LinkData } from '../grid/link.ts';
import { STATE } from '../grid/state.ts';
import type { PlannerOptions } from './state.ts';
import { Planner } from './planner.ts';
import { useIndex } from './prepare.ts';

const MAGIC = 'ANYANGLE';
const FORMAT_VERSION = 3;
/**
 * The version of an index for this agent. It rises whenever the meaning of such an index changes.
 * A file with another version still opens, and its index is built again.
 */
function indexVersionFor({ radius }: PlannerOptions, kind: string): number {
  if (kind === 'portal-landmarks') return 3;
  return radius ? 2 : 1;
}

/**
 * The bytes before the header: the magic number, then four 32-bit words.
 * Those are the format's version, the checksum, the file's length and the header's length.
 */
const PREAMBLE = 24;
/** The checksum covers the file from this byte on, which is the first after the checksum itself. */
const CHECKED_FROM = 16;
const ARRAY_TYPES = { Int32Array, Float32Array, Float64Array };

interface Header {
  grid: {
    width: number;
    height: number;
    frame: Frame;
    hasCosts: boolean;
    hasUnknown?: boolean;
    links?: readonly LinkData[];
    laneRuns?: number;
  };
  options: Omit<PlannerOptions, 'algorithm'> & { algorithm?: { name: AlgorithmName; options: object } };
  index?: { version: number; kind: IndexData['kind']; arrays: { type: keyof typeof ARRAY_TYPES; length: number }[] };
}

/** One buffer with the grid, the planner's options and whatever is prepared. */
export function savePlanner(planner: Planner): Uint8Array {
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
  planner[STATE].require('save');
  const { width, height } = planner.grid;
  const { cells, unknown } = planner.grid[STATE];
  const { algorithm, ...options } = planner[STATE].options;
  const index = planner[STATE].preparation?.data;
  const costs = groundCosts(cells);
  const lanes = cells.lanes?.toRuns() ?? new Float64Array(0);
  const header: Header = {
    grid: {
      width,
      height,
      frame: frameOf(planner.grid),
      hasCosts: costs !== undefined,
      hasUnknown: unknown !== undefined,
      links: cells.links,
      laneRuns: lanes.length / 4,
    },
    options: {
      ...options,
      algorithm: algorithm && { name: algorithm.name as AlgorithmName, options: algorithm.options },
    },
    index: index && {
      version: indexVersionFor(options, index.kind),
      kind: index.kind,
      arrays: index.arrays.map((array) => ({ type: array[Symbol.toStringTag], length: array.length })),
    },
  };
  const ascii = JSON.stringify(header).replace(
    /[^ -~]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const text = Uint8Array.from(ascii, (letter) => letter.charCodeAt(0));
  const sections = [
    text,
    cells.walls.words,
    ...(costs ? [costs] : []),
    ...(unknown ? [toBits(unknown)] : []),
    lanes,
    ...(index?.arrays ?? []),
  ];
  const bytes = new Uint8Array(sections.reduce((sum, section) => sum + padded(section.byteLength), PREAMBLE));
  let at = PREAMBLE;
  for (const section of sections) {
    bytes.set(new Uint8Array(section.buffer, section.byteOffset, section.byteLength), at);
    at += padded(section.byteLength);
  }
  bytes.set(Array.from(MAGIC, (letter) => letter.charCodeAt(0)));
  const words = new Uint32Array(bytes.buffer);
  words.set([FORMAT_VERSION, 0, bytes.length, text.length], 2);
  words[3] = checksum(bytes);
  return bytes;
}

export function isSavedPlanner(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, MAGIC.length)) === MAGIC;
}

/**
 * The planner that `savePlanner` wrote, on a new grid.
 * Bytes in a `SharedArrayBuffer` are used in place. Other bytes are copied.
 */
export function loadPlanner(given: Uint8Array | ArrayBuffer): Planner {
  const saved = given instanceof ArrayBuffer ? new Uint8Array(given) : given;
  if (!(saved instanceof Uint8Array))
    refuse('bytes', 'the result of savePlanner, as a Uint8Array or an ArrayBuffer', saved);
  if (!isSavedPlanner(saved)) throw new Error(`This is not a saved planner: it does not begin with "${MAGIC}".`);
  if (saved.length < PREAMBLE) throw new Error(`The saved planner is truncated: it has only ${saved.length} bytes.`);
  const inPlace = saved.buffer[Symbol.toStringTag] === 'SharedArrayBuffer' && saved.byteOffset % 8 === 0;
  const bytes = inPlace ? saved : new Uint8Array(saved);
  const [, , version, sum, length, headerLength] = new Uint32Array(bytes.buffer, bytes.byteOffset, PREAMBLE / 4);
  if (version > FORMAT_VERSION) {
    throw new Error(
      `The saved planner has format version ${version}, newer than the ${FORMAT_VERSION} that this anyangle reads. Upgrade anyangle.`,
    );
  }
  if (bytes.length < length)
    throw new Error(`The saved planner is truncated: it has ${bytes.length} of its ${length} bytes.`);
  if (version < 1 || bytes.length > length || sum !== checksum(bytes)) {
    throw new Error('The saved planner is corrupt: its checksum does not match. Save it again.');
  }
  try {
    return readSections(bytes, version, headerLength);
  } catch (cause) {
    throw new Error(`The saved planner is corrupt: ${(cause as Error).message}`, { cause });
  }
}

function readSections(bytes: Uint8Array, version: number, headerLength: number): Planner {
  let at = PREAMBLE + padded(headerLength);
  const next = (type: keyof typeof ARRAY_TYPES, length: number): IndexArray => {
    const Kind = ARRAY_TYPES[type];
    const start = at;
    at += padded(length * Kind.BYTES_PER_ELEMENT);
    if (at > bytes.length) throw new Error('a section runs past its end.');
    return new Kind(bytes.buffer as ArrayBuffer, bytes.byteOffset + start, length);
  };
  const text = Array.from(bytes.subarray(PREAMBLE, PREAMBLE + headerLength), (code) => String.fromCharCode(code)).join(
    '',
  );
  const { grid: shape, options, index } = JSON.parse(text) as Header;
  // The checksum does not cover the version, so check that against the header: `laneRuns` is there from version 3 on.
  if (version >= 3 !== 'laneRuns' in shape) throw new Error(`its header is not that of format version ${version}.`);
  const { width, height } = shape;
  checkSize(width, height);
  const walls = next('Int32Array', ((width >> 5) + 2) * (height + 2));
  const grid = new Grid(width, height, shape.frame);
  const { words } = grid[STATE].cells.walls;
  for (let word = 0; word < words.length; word++) words[word] |= walls[word];
  if (shape.hasCosts) {
    const costs = next('Float64Array', width * height);
    for (let row = 0; row < height; row++) {
      for (let col = 0; col < width; col++)
        grid[STATE].cells.setGroundCost(col, row, checkCost(col, row, costs[row * width + col]));
    }
  }
  if (shape.hasUnknown) {
    const bits = next('Int32Array', Math.ceil((width * height) / 32));
    grid[STATE].unknown = new Uint8Array(width * height).map((_, cell) => (bits[cell >> 5] >>> cell) & 1);
  }
  readLanes(grid[STATE].cells, next('Float64Array', 4 * (shape.laneRuns ?? 0)));
  for (const { from, to, ...rest } of shape.links ?? []) grid.addLink(from, to, rest);

  const planner = new Planner(grid, { ...options, algorithm: options.algorithm && makeAlgorithm(options.algorithm) });
  if (index && index.version === indexVersionFor(planner[STATE].options, index.kind))
    useIndex(planner[STATE], { kind: index.kind, arrays: index.arrays.map(({ type, length }) => next(type, length)) });
  if (index && !planner.prepared) planner.prepare();
  return planner;
}

function readLanes(cells: Cells, runs: IndexArray): void {
  const { width, height } = cells;
  for (let at = 0, end = 0; at < runs.length; at += 4) {
    const first = checkInteger(`A lane's first cell`, runs[at], end, width * height - 1);
    end = first + checkInteger(`A lane's length`, runs[at + 1], 1, width * height - first);
    const drift = checkPoint('A lane', { x: runs[at + 2], y: runs[at + 3] });
    for (let cell = first; cell < end; cell++) cells.setDrift(cell % width, Math.floor(cell / width), drift);
  }
}

function makeAlgorithm({ name, options }: NonNullable<Header['options']['algorithm']>): PathAlgorithm {
  if (!Object.hasOwn(algorithms, name))
    throw new Error(`there is no algorithm ${JSON.stringify(name)}. A newer anyangle may have it.`);
  return (algorithms[name] as (options: object) => PathAlgorithm)(options);
}

function toBits(flags: Uint8Array): Int32Array {
  const bits = new Int32Array(Math.ceil(flags.length / 32));
  for (let cell = 0; cell < flags.length; cell++) bits[cell >> 5] |= flags[cell] << cell;
  return bits;
}

/** Every section starts at a multiple of eight, so that any typed array can be laid over it. */
function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** Each step is invertible, so no change to a single word goes unnoticed. The rotation carries high bits down. */
function checksum(bytes: Uint8Array): number {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, Math.floor(bytes.length / 4));
  let sum = 0;
  for (let at = CHECKED_FROM / 4; at < words.length; at++)
    sum = Math.imul(((sum << 13) | (sum >>> 19)) ^ words[at], 0x9e3779b1);
  return sum >>> 0;
}
