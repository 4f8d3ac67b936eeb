// A planner's "traits" are all that decides its answers, as text.
// A saved crowd holds them, so that loading can refuse planners that differ.
import type { Cells } from '../../grid/cells.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';

export type PlannerTraits = Record<string, string>;

/** The hash of each grid's costs, as of some version. */
const hashes = new WeakMap<Cells, { version: number; hash: number }>();
const bits = new DataView(new ArrayBuffer(8));

/** The formats differ in how they hash a grid's cells and its links. */
interface Hashing {
  readonly ofCosts: (cells: Cells) => string;
  /** It is given one text for each link, in the order in which they were added. */
  readonly ofLinks: (links: string[]) => string;
}

/** A world that streams adds its links in the order in which the player comes by, so that order must not count. */
const FORMAT_2: Hashing = { ofCosts: hashOfCosts, ofLinks: (links) => hashOf(links.sort().join()) };

export function traitsOf(planner: Planner, hash: Hashing = FORMAT_2): PlannerTraits {
  const { grid, options } = planner[STATE];
  const { width, height, cellSize, origin, rotation, links } = grid;
  return {
    radius: String(options.radius),
    rule: String(options.rule),
    margin: [options.margin?.distance, options.margin?.cost].join(),
    algorithm: options.algorithm?.name ?? 'default',
    "grid's size or frame": [width, height, cellSize, origin.x, origin.y, rotation].join(),
    "grid's walls or costs": hash.ofCosts(grid[STATE].cells),
    "grid's links": hash.ofLinks(
      links.map(({ from, to, cost, oneWay }) => [from.x, from.y, to.x, to.y, cost, oneWay].join()),
    ),
  };
}

/** The hash is a sum over the cells, so after an edit only the changed cells are read. */
function hashOfCosts(cells: Cells): string {
  const { width, height } = cells;
  const known = hashes.get(cells);
  const changes = new Map<number, number>();
  const hashNow = (cell: number): number => hashOfCell(cell, cells.costOf(cell % width, Math.floor(cell / width)));
  let hash = 0;
  if (known && cells.listChanges(known.version, changes)) {
    hash = known.hash;
    for (const [cell, before] of changes) hash = (hash - hashOfCell(cell, before) + hashNow(cell)) | 0;
  } else for (let cell = 0; cell < width * height; cell++) hash = (hash + hashNow(cell)) | 0;
  hashes.set(cells, { version: cells.log.version, hash });
  return (hash >>> 0).toString(16);
}

function hashOfCell(cell: number, cost: number): number {
  bits.setFloat64(0, cost);
  return mix(mix(mix(cell + 1) ^ bits.getInt32(0)) ^ bits.getInt32(4));
}

function mix(value: number): number {
  const product = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  return Math.imul(product ^ (product >>> 13), 0xc2b2ae35);
}

/** FNV-1a. */
export function hashOf(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16);
}

export function checkTraits(
  saved: readonly [number, PlannerTraits][],
  planners: readonly Planner[],
  traits = traitsOf,
): void {
  for (const [index, wanted] of saved) {
    if (index >= planners.length)
      throw new Error(`The saved crowd needs planners[${index}], but ${planners.length} were given.`);
    const own = traits(planners[index]);
    const other = Object.keys(wanted).find((name) => wanted[name] !== own[name]);
    if (other)
      throw new Error(`planners[${index}] is not the one that the crowd was saved with: it differs in its ${other}.`);
  }
}
