// The flags that several commands share. Each has the name of the library option that it sets.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseDocument } from 'yaml';
import { algorithms } from '../algorithms/index.ts';
import { type MapOptions, quoted, TILED_OPTIONS } from '../formats/reading.ts';
import type { Point } from '../grid/point.ts';
import type { PlannerOptions } from '../planner/state.ts';
import type { QueryOptions } from '../planner/query.ts';

export const ALGORITHM_FLAGS = [
  'heuristic',
  'heuristicWeight',
  'tieBreak',
  'neighbors',
  'reexpand',
  'parents',
] as const;
export const PLANNER_FLAGS = ['rule', 'radius', 'margin'] as const;
/** With any of these flags, the command `path` plans for a vehicle. */
export const VEHICLE_FLAGS = ['footprint', 'reverse', 'reverseCost'] as const;
export const QUERY_FLAGS = ['nearest', 'nearestWithin', 'within', 'escape', 'sight', 'via', 'maxCost'] as const;
export const MAP_FLAGS = ['unknown', 'threshold', 'costmap', 'weight', ...TILED_OPTIONS, 'level', 'values'] as const;

export interface Flags extends MapOptions, Omit<PlannerOptions, 'algorithm'>, Omit<QueryOptions, 'sight' | 'via'> {
  nearestWithin?: number;
  sight?: boolean;
  via?: number[][];
  algorithm?: string;
  plugin?: string[];
  heuristic?: string;
  heuristicWeight?: number;
  tieBreak?: string;
  neighbors?: number;
  reexpand?: boolean;
  parents?: string;
  footprint?: Point[];
  reverse?: boolean;
  reverseCost?: number;
  yawWithin?: number;
  turnRadius?: number;
  startYaw?: number;
  goalYaw?: number;
  cells?: boolean;
  json?: boolean;
  csv?: boolean;
  out?: string;
}

export interface EndFlags extends Flags {
  from: number[];
  to: number[][];
}

/** The flags among `names` that were given. */
export function pick<K extends keyof Flags>(flags: Flags, names: readonly K[]): Pick<Flags, K> {
  return Object.fromEntries(
    names.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]),
  ) as Pick<Flags, K>;
}

export function toNumber(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function toNumbers(text: string, counts: number[] | undefined, example: string): number[] {
  const parts = text.replace(/^\s*[([](.*)[)\]]\s*$/, '$1').split(',');
  if (
    parts.some((part) => part.trim() === '' || !Number.isFinite(Number(part))) ||
    (counts && !counts.includes(parts.length))
  ) {
    throw new InvalidArgumentError(`It must look like ${example}.`);
  }
  return parts.map(Number);
}

const toCoordinates = (text: string): number[] =>
  toNumbers(text, [2, 3], `12,7.5 (or 12,7.5,3 on a 3D map, or with a vehicle's yaw)`);

function toMargin(text: string): Flags['margin'] {
  const [distance, cost] = toNumbers(text, [2], '0.5,3');
  return { distance, cost };
}

/**
 * Reads a footprint as Nav2 writes it: a string that holds a YAML list of pairs.
 * The user may have copied the string's quotes too.
 */
function toFootprint(text: string): Point[] {
  const document = parseDocument(text.replace(/^\s*(["'])(.*)\1\s*$/s, '$2'));
  const pairs: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  const isPair = (pair: unknown): pair is number[] =>
    Array.isArray(pair) && pair.length === 2 && pair.every(Number.isFinite);
  if (!Array.isArray(pairs) || !pairs.every(isPair))
    throw new InvalidArgumentError('It must look like "[[0.5, 0.3], [0.5, -0.3], [-0.5, -0.3], [-0.5, 0.3]]".');
  return pairs.map(([x, y]) => ({ x, y }));
}

const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];
const collectCoordinates = (text: string, earlier: number[][] = []): number[][] => [...earlier, toCoordinates(text)];

/**
 * Makes it an error to give two different values to a flag that takes only one.
 * Left alone, the parser would keep the last and drop the other.
 */
export function refuseRepeats(command: Command): void {
  const collectors: unknown[] = [collect, collectCoordinates];
  for (const option of command.options.filter((flag) => flag.required && !collectors.includes(flag.parseArg))) {
    let first: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      if ((first ??= value) !== value)
        throw new Error(`--${option.name()} takes one value, but is given ${quoted(first)} and ${quoted(value)}.`);
    });
  }
}

/** The flags that may be followed by a number, each with the hidden flag that takes it. */
const WITH_NUMBER = new Map([
  ['--nearest', '--nearest-within'],
  ['--reverse', '--reverse-cost'],
]);

/**
 * Rewrites `--nearest 5` as `--nearest-within 5`, and likewise for the other flags of `WITH_NUMBER`.
 * A single flag with an optional value would not do: it would swallow a file's name that follows it.
 */
export function withNumbersSplit(words: string[]): string[] {
  return words.map((word, index) => {
    const [name] = word.split('=');
    const hasNumber = name !== word || /^\.?\d[\d.]*(e[+-]?\d+)?$/i.test(words.at(index + 1) ?? '');
    return hasNumber ? word.replace(name, () => WITH_NUMBER.get(name) ?? name) : word;
  });
}

export function withEnds(command: Command, mandatory = true): Command {
  const from = new Option('--from <x,y>', 'the start').argParser(toCoordinates);
  const to = new Option('--to <x,y>', 'the goal; repeat it for several, of which the cheapest wins').argParser(
    collectCoordinates,
  );
  return command.addOption(from.makeOptionMandatory(mandatory)).addOption(to.makeOptionMandatory(mandatory));
}

export function withPlugInFlag(command: Command): Command {
  return command.option(
    '--plugin <file>',
    'a module that exports algorithms, your own or built-in ones with options; repeat it for several',
    collect,
  );
}

export function withQueryFlags(command: Command): Command {
  return command
    .optionsGroup('Query:')
    .option('--cells', `read coordinates as cell indices, and use those cells' centres`)
    .option(
      '--nearest',
      'if there is no path, go to the reachable point nearest the goal; with a distance, only if it is that close',
    )
    .addOption(new Option('--nearest-within <distance>').argParser(toNumber).hideHelp())
    .option('--within <distance>', 'any point this close to the goal will do', toNumber)
    .option('--escape <distance>', 'move an illegal start up to this far', toNumber)
    .option('--sight', 'with --within: the end must also see the goal')
    .option('--via <x,y>', 'a point to visit on the way; repeat it for several', collectCoordinates)
    .option('--max-cost <cost>', 'give up on a route that costs more', toNumber);
}

export function withAgentFlags(command: Command): Command {
  return command
    .optionsGroup('Agent:')
    .addOption(
      new Option('--rule <rule>', 'what a path may do (default: touch)').choices(['touch', 'squeeze', 'centers']),
    )
    .option('--radius <distance>', `the agent's radius, in the map's units`, toNumber)
    .option('--margin <distance,cost>', 'make ground near walls dearer, by up to this factor', toMargin);
}

export function withVehicleFlags(command: Command): Command {
  return command
    .optionsGroup('Vehicle (it needs --turn-radius and --start-yaw):')
    .option(
      '--footprint <corners>',
      `its body, as in Nav2: "[[0.5, 0.3], [0.5, -0.3], [-0.5, -0.3], [-0.5, 0.3]]"`,
      toFootprint,
    )
    .option('--reverse', 'it may drive backwards; with a number, at that many times the cost (default: 2)')
    .addOption(new Option('--reverse-cost <factor>').argParser(toNumber).hideHelp())
    .option('--yaw-within <radians>', 'any heading this close to --goal-yaw will do', toNumber);
}

export function withAlgorithmFlags(command: Command): Command {
  return withAlgorithmOptions(
    command
      .optionsGroup('Algorithm:')
      .option(
        '--algorithm <name>',
        `a plug-in's name, or ${Object.keys(algorithms).join(', ')} (default: the plug-in, or else the best for the map)`,
      ),
  );
}

export function withAlgorithmOptions(command: Command): Command {
  return command
    .optionsGroup('Algorithm:')
    .option('--heuristic <name>', 'octile or euclidean')
    .option('--heuristic-weight <factor>', 'the factor on the heuristic', toNumber)
    .option('--tie-break <order>', 'smaller-g or larger-g')
    .option('--neighbors <count>', '4, 8 or 16', toNumber)
    .option('--reexpand', 'theta: reopen closed vertices')
    .option('--parents <kind>', 'theta: parent, grandparent or key-vertices');
}

export function withMapFlags(command: Command): Command {
  return command
    .optionsGroup('Map:')
    .option('--unknown <state>', 'ROS: unexplored space is blocked (default), free, or of this cost', (text) =>
      text === 'blocked' || text === 'free' || Number.isNaN(Number(text)) ? text : toNumber(text),
    )
    .option('--threshold <occupancy>', 'ROS: walls start at this occupancy (default: 65)', toNumber)
    .option('--costmap', 'ROS: read it as a Nav2 costmap, in which 100 is a wall and 1 to 99 are costs')
    .option('--weight <cost>', 'ROS costmap: a value of 99 costs 1 plus this (default: 2)', toNumber)
    .option('--layer <name>', 'Tiled, LDtk: the layer with the walls; repeat it for several', collect)
    .option('--property <name>', 'Tiled: tiles with this property are walls; repeat it for several', collect)
    .option('--tiles <ids>', 'Tiled: tiles with these ids are walls', (text) => toNumbers(text, undefined, '3,4,17'))
    .option('--shapes', `Tiled: the tiles' collision shapes are walls`)
    .option('--conventions', 'Tiled: keep the walls that are marked clearly, so that the flags above only add walls')
    .option(
      '--overlap <rule>',
      'Tiled: where a free tile lies over a wall, the top one decides (top), or it blocks (any)',
    )
    .option('--cost-property <name>', 'Tiled: the tile property that holds costs')
    .option('--project <file>', `Tiled: the project file, for its classes' default properties`)
    .option('--subdivide <count>', 'Tiled: split each tile into this many cells a side', toNumber)
    .option('--level <name>', 'LDtk: the level; repeat it to join several', collect)
    .option('--values <list>', 'LDtk: the IntGrid values that are walls', (text) =>
      text.split(',').map((value) => value.trim()),
    );
}
