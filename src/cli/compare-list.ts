// The command compare over a list of queries: one row of means for each algorithm.
import { visibilityGraph } from '../algorithms/visibility-graph/index.ts';
import { whatItLacks } from './contenders.ts';
import type { Flags } from './flags.ts';
import type { MapFile } from './map-file.ts';
import { EXIT_NO_PATH, printRecords, tell, tidy, withProgress } from './output.ts';
import { type AnyRoute, makeRouter, type Router } from './planners.ts';
import type { Job } from './query-file.ts';

/** Queries are asked before the timed run, for this long, so that the code is compiled by then. */
const WARM_UP_MS = 100;

type Result = Pick<AnyRoute, 'cost' | 'turns' | 'stats'> & { ms: number };

export async function compareOverList(
  map: MapFile,
  routers: Map<string, Router>,
  jobs: Job[],
  flags: Flags,
  patience: number,
): Promise<void> {
  if (jobs.length === 0) throw new Error('None of the queries could be read.');
  const runs = new Map<string, Result[]>();
  await withProgress('comparing', (report) => {
    for (const [index, [name, router]] of [...routers].entries()) {
      const results = answerAll(router, jobs, patience, (share) => {
        report((index + share) / routers.size);
      });
      if (results) runs.set(name, results);
      else
        tell(
          'note',
          `The algorithm ${name} was stopped after ${patience} seconds. Name it in --algorithms to wait for it.`,
        );
    }
  });

  const costs = [...runs.values()].map((results) => results.map(({ cost }) => cost));
  if (map.dimensions === 2 && !whatItLacks(visibilityGraph(), map, flags, 1)) {
    const exact = makeRouter(map, { ...flags, algorithm: 'visibility-graph' }, new Map());
    if (!runs.has('visibility-graph')) costs.push(jobs.map(({ start, goal }) => exact.route(start, [goal]).cost));
  } else
    tell(
      'note',
      'No algorithm is exact here, so each query is compared with the cheapest path that any of these found.',
    );
  const least = jobs.map((_, job) => Math.min(...costs.map((each) => each[job])));
  if (least.every((cost) => cost === Infinity)) process.exitCode ??= EXIT_NO_PATH;

  const summaries = Array.from(runs, ([algorithm, results]) => {
    const withPath = results.flatMap((result, job) => (result.cost < Infinity ? { ...result, least: least[job] } : []));
    return {
      algorithm,
      paths: withPath.length,
      ms: mean(results.map(({ ms }) => ms)),
      overShortest: mean(withPath.map((result) => (result.least > 0 ? result.cost / result.least : 1))),
      expansions: mean(results.map(({ stats }) => stats.expansions)),
      turns: mean(withPath.map(({ turns }) => turns)),
      sightChecks: mean(results.map(({ stats }) => stats.sightChecks)),
    };
  });
  const tenths = (value: number): string => value.toFixed(1);
  await printRecords(flags, summaries, {
    algorithm: [(row) => row.algorithm],
    paths: [(row) => row.paths, (count) => `${count} of ${jobs.length}`],
    ms: [(row) => row.ms, (ms) => tidy(ms, 3)],
    'over shortest': [(row) => row.overShortest, (ratio) => ratio.toFixed(5)],
    expansions: [(row) => row.expansions, tenths],
    turns: [(row) => row.turns, tenths],
    'sight checks': [(row) => row.sightChecks, tenths],
  });
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Nothing if it takes longer than `seconds`. */
function answerAll(
  router: Router,
  jobs: Job[],
  seconds: number,
  report: (share: number) => void,
): Result[] | undefined {
  const began = performance.now();
  for (
    let job = 0, left = WARM_UP_MS;
    left > 0;
    job = (job + 1) % jobs.length, left = began + WARM_UP_MS - performance.now()
  )
    router.search(jobs[job].start, [jobs[job].goal]).run({ ms: left });
  const results: Result[] = [];
  for (const { start, goal } of jobs) {
    const before = performance.now();
    const route = router.search(start, [goal]).run({ ms: Math.max(0, began + 1000 * seconds - before) });
    if (!route) return undefined;
    report(
      results.push({ cost: route.cost, turns: route.turns, stats: route.stats, ms: performance.now() - before }) /
        jobs.length,
    );
  }
  return results;
}
