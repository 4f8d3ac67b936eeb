import type { Command } from 'commander';
import { PlannerPool } from '../workers/pool.ts';
import {
  type Flags,
  toNumber,
  withAgentFlags,
  withAlgorithmFlags,
  withMapFlags,
  withPlugInFlag,
  withQueryFlags,
} from './flags.ts';
import { openMap } from './map-file.ts';
import { print, tell, toCsv, withProgress } from './output.ts';
import { type AnyRoute, coordinatesOf, makeRouter, queryOptions } from './planners.ts';
import { loadPlugIns } from './plug-ins.ts';
import { type Job, readJobs } from './query-file.ts';

/** Queries are answered and printed in groups. The groups double in size until one takes this long. */
const GROUP_MS = 200;

export function addBatchCommand(program: Command): void {
  const command = program
    .command('batch')
    .description('answer a list of queries, one row each')
    .argument('<map>')
    .argument('<queries>', 'a MovingAI scenario, or a CSV file of start_x, start_y, goal_x, goal_y')
    .option('--json', 'print JSON Lines, with the paths')
    .option('--workers <count>', 'answer on this many threads', toNumber);
  withMapFlags(withPlugInFlag(withAlgorithmFlags(withAgentFlags(withQueryFlags(command))))).action(run);
}

async function run(mapFile: string, queryFile: string, flags: Flags & { workers?: number }): Promise<void> {
  const map = await openMap(mapFile, flags);
  const router = makeRouter(map, flags, await loadPlugIns(flags.plugin));
  const { planner } = router;
  if (flags.workers !== undefined && !planner) throw new Error('--workers does not apply to a 3D map.');
  const jobs = await readJobs(map, queryFile, flags);
  for (const note of map.notes) tell('note', note);

  const pool =
    planner && flags.workers !== undefined ? await PlannerPool.create(planner, { workers: flags.workers }) : undefined;
  const options = map.dimensions === 2 ? queryOptions(map, flags) : {};
  try {
    await withProgress('planning', async (report) => {
      for (let done = 0, size = flags.workers ?? 1; done < jobs.length;) {
        const group = jobs.slice(done, done + size);
        const began = performance.now();
        const routes =
          (await pool?.findPaths(group.map(({ start, goal }) => ({ start, goal, options })))) ??
          group.map(({ start, goal }) => router.route(start, [goal]));
        if (performance.now() - began < GROUP_MS) size *= 2;
        await print(flags.json ? toJsonLines(group, routes) : toCsvRows(group, routes, done === 0));
        done += group.length;
        // On a terminal the rows themselves show the progress.
        if (!process.stdout.isTTY) report(done / jobs.length);
      }
    });
  } finally {
    await pool?.close();
  }
}

function toJsonLines(jobs: Job[], routes: AnyRoute[]): string {
  return jobs.map((job, index) => `${JSON.stringify({ ...job, ...routes[index] })}\n`).join('');
}

function toCsvRows(jobs: Job[], routes: AnyRoute[], withHeader: boolean): string {
  const records = jobs.map(({ line, name, start, goal }, index) => {
    const route = routes[index];
    const found = route.status !== 'no-path';
    const ends = Object.entries({ start, goal }).flatMap(([end, point]) =>
      coordinatesOf(point).map((value, axis) => [`${end}_${'xyz'[axis]}`, value] as const),
    );
    return {
      line,
      ...(name !== undefined && { name }),
      ...Object.fromEntries(ends),
      status: route.status,
      reason: found ? '' : route.reason,
      length: found ? route.length : '',
      cost: found ? route.cost : '',
      turns: found ? route.turns : '',
      expansions: route.stats.expansions,
      sight_checks: route.stats.sightChecks,
    };
  });
  return toCsv([...(withHeader ? [Object.keys(records[0])] : []), ...records.map((record) => Object.values(record))]);
}
