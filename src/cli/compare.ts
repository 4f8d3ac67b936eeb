import type { Command } from 'commander';
import { type AlgorithmName, algorithms } from '../algorithms/index.ts';
import { messageOf } from '../formats/reading.ts';
import { VOXEL_ALGORITHMS } from '../voxel/voxel-planner.ts';
import { type EndFlags, withAgentFlags, withEnds, withMapFlags, withQueryFlags } from './flags.ts';
import { openMap } from './map-file.ts';
import { EXIT_NO_PATH, print, tell, tidy, toTable, withProgress } from './output.ts';
import { type AnyRoute, makeRouter, toPoint } from './planners.ts';

/** Each algorithm is run again for about this long, so that its time is that of a warm planner. */
const TIMING_MS = 100;
/** Accelerated A* is quadratic, and can take minutes on a large map. */
const PATIENCE_SECONDS = 10;

export function addCompareCommand(program: Command): void {
  const command = withEnds(
    program.command('compare').description('run every algorithm that applies, and show one table').argument('<map>'),
  );
  withMapFlags(withAgentFlags(withQueryFlags(command.option('--json', 'print the routes as JSON')))).action(run);
}

async function run(file: string, flags: EndFlags): Promise<void> {
  const map = await openMap(file, flags);
  const start = toPoint(map, flags.from, flags.cells);
  const goals = flags.to.map((goal) => toPoint(map, goal, flags.cells));

  const names = map.dimensions === 2 ? (Object.keys(algorithms) as AlgorithmName[]) : VOXEL_ALGORITHMS;
  const results: (AnyRoute & { ms: number })[] = [];
  const skipped: string[] = [];
  await withProgress('comparing', (report) => {
    for (const [index, algorithm] of names.entries()) {
      report(index / names.length);
      try {
        const router = makeRouter(map, { ...flags, algorithm });
        const result = timed(() => router.search(start, goals).run({ ms: 1000 * PATIENCE_SECONDS }));
        if (result) results.push(result);
        else
          skipped.push(
            `The algorithm ${algorithm} was stopped after ${PATIENCE_SECONDS} seconds. The command path would wait for it.`,
          );
      } catch (error) {
        // Theta* has every ability, so whatever it refuses is the caller's mistake.
        if (algorithm === 'theta') throw error;
        skipped.push(messageOf(error).replace(/ Use .*/, ''));
      }
    }
  });
  for (const note of [...map.notes, ...skipped]) tell('note', note);
  if (results.every((route) => route.status === 'no-path')) process.exitCode = EXIT_NO_PATH;
  const least = Math.min(...results.map((route) => route.cost));
  const rows = results.map((route) => [
    route.algorithm,
    route.status === 'no-path' ? route.reason : route.status,
    ...[route.length, route.cost].map((value) => (Number.isFinite(value) ? value.toFixed(4) : '-')),
    Number.isFinite(route.cost) ? `${(100 * (route.cost / least - 1) || 0).toFixed(2)}%` : '-',
    ...[route.turns, route.stats.expansions, route.stats.sightChecks].map(String),
    tidy(route.ms, 2),
  ]);
  const header = ['algorithm', 'status', 'length', 'cost', 'over best', 'turns', 'expansions', 'sight checks', 'ms'];
  await print(flags.json ? `${JSON.stringify(results)}\n` : toTable([header, ...rows]));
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
