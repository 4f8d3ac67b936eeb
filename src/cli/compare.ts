import { type Command, Option } from 'commander';
import { compareOverLists, type ListFlags, reportFailures } from './compare-list.ts';
import { contendersOn } from './contenders.ts';
import {
  type EndFlags,
  withAgentFlags,
  withAlgorithmOptions,
  withEnds,
  withMapFlags,
  withPlugInFlag,
  withQueryFlags,
} from './flags.ts';
import { openMap } from './map-file.ts';
import { isFolder, pairsIn } from './map-folder.ts';
import { checkExtension, refuseToOverwrite } from './out-file.ts';
import { EXIT_NO_PATH, printRecords, tell, tellOnce, tidy, withProgress } from './output.ts';
import { toPoint } from './planners.ts';
import { writePlot } from './plot.ts';
import { loadPlugIns, type PlugIns } from './plug-ins.ts';
import { race } from './race.ts';

/**
 * How long an algorithm may take on one query, or on a list of them, before it is stopped.
 * The limit is there because Accelerated A* is quadratic, and can take minutes on a large map.
 * It does not apply to algorithms that `--algorithms` names.
 */
const PATIENCE_SECONDS = { query: 10, list: 30 };
const TIMINGS = {
  first: 'Times are of first queries: a planner has seen only those before. For warm planners, pass --time repeated.',
  repeated: 'Times are of repeated queries, which a planner has seen before. For new ones, pass --time first.',
};

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('run every algorithm that applies, on one query, a list or a folder of maps, and show one row each')
    .argument('<map>', 'a map, or a folder of maps with their scenarios')
    .argument('[queries]', 'a MovingAI scenario or a CSV file, in place of --from and --to');
  withEnds(command, false)
    .option('--algorithms <names>', 'only these, such as theta,anya,default', (text) =>
      text.split(',').map((name) => name.trim()),
    )
    .addOption(
      new Option('--time <queries>', 'what is timed (default: first, or repeated for one query)').choices(
        Object.keys(TIMINGS),
      ),
    )
    .option('--per-query', 'give a row for each query and algorithm')
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--out <file>', 'also draw time against length, as .svg');
  withMapFlags(withAgentFlags(withQueryFlags(withAlgorithmOptions(withPlugInFlag(command))))).action(run);
}

async function run(file: string, queryFile: string | undefined, given: Partial<EndFlags & ListFlags>): Promise<void> {
  const { from, to } = given;
  const isList = queryFile !== undefined || isFolder(file);
  if (isList ? (from ?? to) : !from || !to)
    throw new Error('compare takes either a file of queries, or both --from and --to.');
  if (isFolder(file) && queryFile !== undefined)
    throw new Error('A folder of maps brings its own scenarios, and takes no file of queries.');
  if (given.out !== undefined) checkExtension(given.out, ['.svg']);
  await refuseToOverwrite(given.out, () => (queryFile === undefined ? [] : [queryFile]), 'holds the queries');
  const plugIns = await loadPlugIns(given.plugin);
  const patience = given.algorithms ? Infinity : PATIENCE_SECONDS[isList ? 'list' : 'query'];
  const flags = { time: isList ? ('first' as const) : ('repeated' as const), ...given, patience };
  if (!isList) await compareOnce(file, flags as EndFlags & ListFlags, plugIns);
  else await compareOverLists(queryFile === undefined ? pairsIn(file) : [{ mapFile: file, queryFile }], flags, plugIns);
  tellOnce(TIMINGS[flags.time]);
}

async function compareOnce(file: string, flags: EndFlags & ListFlags, plugIns: PlugIns): Promise<void> {
  const { time: timing, patience } = flags;
  const map = await openMap(file, flags);
  const question = {
    start: toPoint(map, flags.from, flags.cells),
    goals: flags.to.map((goal) => toPoint(map, goal, flags.cells)),
  };
  const contenders = contendersOn(map, flags, plugIns, { goals: flags.to.length, mustRun: !!flags.algorithms });
  for (const note of map.notes) tell('note', note);
  const outcomes = await withProgress('comparing', (report) =>
    race(contenders, [question], { timing, patience, report }),
  );
  reportFailures(outcomes, [question], () => file);
  const results = [...outcomes].flatMap(([name, [outcome]]) =>
    'route' in outcome ? { ...outcome.route, name, ms: outcome.ms, timing } : [],
  );
  if (results.every(({ status }) => status === 'no-path')) process.exitCode ??= EXIT_NO_PATH;
  const least = Math.min(...results.map(({ cost }) => cost));
  const excessOf = ({ cost }: { cost: number }): number => (cost === least && cost < Infinity ? 0 : cost / least - 1);
  const fixed = (value: number): string => value.toFixed(4);
  await printRecords(flags, results, {
    algorithm: [(route) => route.name],
    status: [(route) => (route.status === 'no-path' ? route.reason : route.status)],
    length: [(route) => route.length, fixed],
    cost: [(route) => route.cost, fixed],
    'over best': [excessOf, (share) => `${(100 * share).toFixed(2)}%`],
    turns: [(route) => route.turns],
    expansions: [(route) => route.stats.expansions],
    'sight checks': [(route) => route.stats.sightChecks],
    ms: [(route) => route.ms, (ms) => tidy(ms, 2)],
  });
  writePlot(
    flags.out,
    results.map((route) => ({ ...route, excess: excessOf(route) })),
    timing,
    'best',
  );
}
