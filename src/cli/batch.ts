import type { Command } from 'commander';
import { type QueryRow, readQueries } from '../formats/queries.ts';
import { messageOf } from '../formats/reading.ts';
import { readLocalFile } from '../node/read-file.ts';
import { PlannerPool } from '../workers/pool.ts';
import {
  type Flags,
  pick,
  QUERY_FLAGS,
  toNumber,
  withAgentFlags,
  withAlgorithmFlags,
  withMapFlags,
  withQueryFlags,
} from './flags.ts';
import { type MapFile, openMap } from './map-file.ts';
import { EXIT_BAD_INPUT, print, tell, toCsv, withProgress } from './output.ts';
import { type AnyPoint, type AnyRoute, coordinatesOf, makeRouter, toPoint } from './planners.ts';

interface Job {
  line: number;
  name?: string;
  start: AnyPoint;
  goal: AnyPoint;
}

/** Queries are answered and printed in groups that take about this long. */
const GROUP_MS = 200;

export function addBatchCommand(program: Command): void {
  const command = program
    .command('batch')
    .description('answer a list of queries, one row each')
    .argument('<map>')
    .argument('<queries>', 'a MovingAI scenario, or a CSV file of start_x, start_y, goal_x, goal_y')
    .option('--json', 'print JSON Lines, with the paths')
    .option('--workers <count>', 'answer on this many threads', toNumber);
  withMapFlags(withAlgorithmFlags(withAgentFlags(withQueryFlags(command)))).action(run);
}

async function run(mapFile: string, queryFile: string, flags: Flags & { workers?: number }): Promise<void> {
  const map = await openMap(mapFile, flags);
  const router = makeRouter(map, flags);
  const { planner } = router;
  if (flags.workers !== undefined && !planner) throw new Error('--workers does not apply to a 3D map.');
  const { rows, isScenario } = await readQueries(queryFile, readLocalFile, map.dimensions);
  for (const note of map.notes) tell('note', note);
  // A scenario names cells. Any-angle benchmarks take their corners, which mean nothing to a planner on centres.
  const asCells = flags.cells === true || (isScenario && (planner?.state.options.rule ?? 'centers') === 'centers');
  const jobs = rows.flatMap((row) => {
    try {
      return toJob(map, row, asCells);
    } catch (error) {
      tell('error', `${queryFile}, line ${row.line}: ${messageOf(error)}`);
      process.exitCode = EXIT_BAD_INPUT;
      return [];
    }
  });

  const pool =
    planner && flags.workers !== undefined ? await PlannerPool.create(planner, { workers: flags.workers }) : undefined;
  const options = pick(flags, QUERY_FLAGS);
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

function toJob(map: MapFile, row: QueryRow, asCells: boolean): Job {
  if ('error' in row) throw new Error(row.error);
  const size = [map.grid.width, map.grid.height].join(' × ');
  if (row.mapSize && row.mapSize.join(' × ') !== size)
    throw new Error(`It was made for a map of ${row.mapSize.join(' × ')}, but this one is ${size}.`);
  return {
    line: row.line,
    name: row.name,
    start: toPoint(map, row.start, asCells),
    goal: toPoint(map, row.goal, asCells),
  };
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
