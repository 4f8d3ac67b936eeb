import { type Command, Option } from 'commander';
import { compareOverList } from './compare-list.ts';
import { applicable } from './contenders.ts';
import { type EndFlags, withAgentFlags, withEnds, withMapFlags, withPlugInFlag, withQueryFlags } from './flags.ts';
import { type MapFile, openMap } from './map-file.ts';
import { EXIT_NO_PATH, printRecords, tell, tidy, withProgress } from './output.ts';
import { type AnyRoute, makeRouter, type Router, toPoint } from './planners.ts';
import { loadPlugIns } from './plug-ins.ts';
import { readJobs } from './query-file.ts';

interface CompareFlags extends Partial<EndFlags> {
  algorithms?: string[];
}

/** Each algorithm is run again for about this long, so that its time is that of a warm planner. */
const TIMING_MS = 100;
/** Accelerated A* is quadratic, and can take minutes on a large map. Algorithms that were asked for by name are waited for. */
const PATIENCE_SECONDS = { query: 10, list: 30 };

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('run every algorithm that applies, on one query or on a list, and show one row each')
    .argument('<map>')
    .argument('[queries]', 'a MovingAI scenario or a CSV file, in place of --from and --to');
  withEnds(command, false)
    .option('--algorithms <names>', 'only these, such as theta,anya,default', (text) =>
      text.split(',').map((name) => name.trim()),
    )
    .option('--json', 'print JSON')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'));
  withMapFlags(withAgentFlags(withQueryFlags(withPlugInFlag(command)))).action(run);
}

async function run(file: string, queryFile: string | undefined, flags: CompareFlags): Promise<void> {
  const { from, to } = flags;
  if (queryFile === undefined ? !from || !to : (from ?? to))
    throw new Error('compare takes either a file of queries, or both --from and --to.');
  const map = await openMap(file, flags);
  const plugIns = await loadPlugIns(flags.plugin);
  const routerOf = (algorithm: string): Router => makeRouter(map, { ...flags, algorithm }, plugIns);
  const names = flags.algorithms ?? applicable(map, flags, to?.length ?? 1, plugIns);
  const routers = new Map(names.map((name) => [name, routerOf(name)]));
  for (const note of map.notes) tell('note', note);
  const patience = flags.algorithms ? Infinity : PATIENCE_SECONDS[queryFile === undefined ? 'query' : 'list'];
  if (queryFile !== undefined)
    await compareOverList(map, routers, await readJobs(map, queryFile, flags), flags, patience);
  else await compareOnce(map, routers, flags as EndFlags, patience);
}

async function compareOnce(
  map: MapFile,
  routers: Map<string, Router>,
  flags: EndFlags,
  patience: number,
): Promise<void> {
  const start = toPoint(map, flags.from, flags.cells);
  const goals = flags.to.map((goal) => toPoint(map, goal, flags.cells));
  const results = await withProgress('comparing', (report) =>
    [...routers].flatMap(([name, router], index) => {
      report(index / routers.size);
      const result = timed(() => router.search(start, goals).run({ ms: 1000 * patience }));
      if (!result)
        tell(
          'note',
          `The algorithm ${name} was stopped after ${patience} seconds. Name it in --algorithms to wait for it.`,
        );
      return result ? { name, result } : [];
    }),
  );
  if (results.every(({ result }) => result.status === 'no-path')) process.exitCode = EXIT_NO_PATH;
  const least = Math.min(...results.map(({ result }) => result.cost));
  const fixed = (value: number): string => value.toFixed(4);
  await printRecords(
    flags,
    results.map(({ result }) => result),
    {
      algorithm: [(_, index) => results[index].name],
      status: [(route) => (route.status === 'no-path' ? route.reason : route.status)],
      length: [(route) => route.length, fixed],
      cost: [(route) => route.cost, fixed],
      'over best': [
        ({ cost }) => (cost === least && cost < Infinity ? 0 : cost / least - 1),
        (share) => `${(100 * share).toFixed(2)}%`,
      ],
      turns: [(route) => route.turns],
      expansions: [(route) => route.stats.expansions],
      'sight checks': [(route) => route.stats.sightChecks],
      ms: [(route) => route.ms, (ms) => tidy(ms, 2)],
    },
  );
}

function timed(query: () => AnyRoute | undefined): (AnyRoute & { ms: number }) | undefined {
  const began = performance.now();
  for (let ms = Infinity; ;) {
    const before = performance.now();
    const route = query();
    ms = Math.min(ms, performance.now() - before);
    if (performance.now() - began > TIMING_MS) return route && { ...route, ms };
  }
}
