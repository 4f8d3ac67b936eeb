// The command compare over lists of queries, on one map or on many.
import { basename } from 'node:path';
import { visibilityGraph } from '../algorithms/visibility-graph/index.ts';
import { messageOf } from '../formats/reading.ts';
import { type Contender, contendersOn, whatItLacks } from './contenders.ts';
import { type Flags, pick, PLANNER_FLAGS, QUERY_FLAGS } from './flags.ts';
import { type MapFile, openMap } from './map-file.ts';
import type { Pair } from './map-folder.ts';
import { EXIT_BAD_INPUT, EXIT_NO_PATH, tell, tellOnce, withProgress } from './output.ts';
import { coordinatesOf, makeRouter } from './planners.ts';
import { writePlot } from './plot.ts';
import type { PlugIns } from './plug-ins.ts';
import { type Job, readJobs } from './query-file.ts';
import { type Outcome, type Question, race, type Timing } from './race.ts';
import { printRows, printSummaries, type Row, summariesOf } from './summaries.ts';

export interface ListFlags extends Flags {
  algorithms?: string[];
  time: Timing;
  perQuery?: boolean;
  /** The seconds that an algorithm may take to go through a list of queries once, before it is stopped. */
  patience: number;
}

/** This many of an algorithm's failures are listed. The rest are only counted. */
const MOST_REPORTED = 5;

export async function compareOverLists(pairs: Pair[], flags: ListFlags, plugIns: PlugIns): Promise<void> {
  const isSeveral = pairs.length > 1;
  /** The rows of each map. A map that has several scenarios collects the rows of all of them. */
  const byMap = new Map<string, Row[]>();
  await withProgress('comparing', async (report) => {
    for (const [index, pair] of pairs.entries()) {
      const opened = await open(pair, flags).catch((error: unknown) => {
        if (!isSeveral) throw error;
        tell('error', messageOf(error));
        process.exitCode = EXIT_BAD_INPUT;
      });
      if (!opened) continue;
      const contenders = contendersOn(opened.map, flags, plugIns, {
        goals: 1,
        mustRun: !!flags.algorithms && !isSeveral,
      });
      const rows = rowsOf(pair, opened, contenders, flags, (share) => {
        report((index + share) / pairs.length);
      });
      byMap.set(pair.mapFile, [...(byMap.get(pair.mapFile) ?? []), ...rows]);
    }
  });
  const rows = [...byMap.values()].flat();
  if (!rows.some(({ cost }) => cost < Infinity)) process.exitCode ??= EXIT_NO_PATH;
  const overall = summariesOf(isSeveral ? rows.map((row) => ({ ...row, map: 'all' })) : rows);
  if (flags.perQuery) await printRows(flags, rows);
  else
    await printSummaries(
      flags,
      isSeveral ? [...[...byMap.values()].flatMap(summariesOf), ...overall] : overall,
      isSeveral,
    );
  // An algorithm that found fewer paths may have a better mean for that reason alone, so its label says so.
  const most = Math.max(...overall.map(({ paths }) => paths));
  const dots = overall.map((each) => {
    const name = each.paths < most ? `${each.algorithm} (only ${each.paths} of ${most})` : each.algorithm;
    return { ...each, name, excess: each.overShortest - 1 };
  });
  writePlot(flags.out, dots, flags.time, 'shortest');
}

async function open({ mapFile, queryFile }: Pair, flags: Flags): Promise<{ map: MapFile; jobs: Job[] }> {
  const map = await openMap(mapFile, flags);
  const jobs = await readJobs(map, queryFile, flags);
  if (jobs.length === 0) throw new Error(`None of the queries in ${queryFile} could be read.`);
  for (const note of map.notes) tellOnce(note);
  return { map, jobs };
}

function rowsOf(
  { mapFile, queryFile }: Pair,
  { map, jobs }: { map: MapFile; jobs: Job[] },
  contenders: Contender[],
  flags: ListFlags,
  report: (share: number) => void,
): Row[] {
  const { time: timing, patience } = flags;
  const questions = jobs.map(({ start, goal }) => ({ start, goals: [goal] }));
  const outcomes = race(contenders, questions, { timing, patience, report });
  reportFailures(outcomes, questions, (index) => `${queryFile}, line ${jobs[index].line}`);

  const isExact = map.dimensions === 2 && !whatItLacks(visibilityGraph(), map, flags, 1);
  if (!isExact)
    tellOnce('Where no algorithm is exact, each query is compared with the cheapest path that any of these found.');
  const exactFlags = { ...pick(flags, [...PLANNER_FLAGS, ...QUERY_FLAGS, 'cells']), algorithm: 'visibility-graph' };
  const exact = isExact ? makeRouter(map, exactFlags, new Map()) : undefined;
  const costOf = (outcome: Outcome): number => ('route' in outcome ? outcome.route.cost : Infinity);
  const shortest = questions.map(({ start, goals }, index) =>
    Math.min(
      exact?.route(start, goals).cost ?? Infinity,
      ...Array.from(outcomes.values(), (each) => costOf(each[index])),
    ),
  );
  return [...outcomes].flatMap(([algorithm, each]) =>
    each.map((outcome, index) => {
      const cost = costOf(outcome);
      const least = shortest[index];
      const ratio = least > 0 ? cost / least : 1;
      const { route, ms = NaN } = 'route' in outcome ? outcome : {};
      return {
        map: basename(mapFile),
        ...jobs[index],
        algorithm,
        status: route?.status === 'no-path' ? route.reason : (route?.status ?? 'failed'),
        error: 'error' in outcome ? outcome.error : undefined,
        timing,
        ms,
        length: route?.length ?? Infinity,
        cost,
        overShortest: cost === Infinity ? NaN : ratio,
        turns: route && cost < Infinity ? route.turns : NaN,
        expansions: route?.stats.expansions ?? NaN,
        sightChecks: route?.stats.sightChecks ?? NaN,
      };
    }),
  );
}

export function reportFailures(
  outcomes: Map<string, Outcome[]>,
  questions: Question[],
  placeOf: (index: number) => string,
): void {
  for (const [name, each] of outcomes) {
    const failures = each.flatMap((outcome, index) => ('error' in outcome ? { ...outcome, index } : []));
    for (const { error, index } of failures.slice(0, MOST_REPORTED)) {
      const { start, goals } = questions[index];
      const ends = [
        `--from ${coordinatesOf(start).join()}`,
        ...goals.map((goal) => `--to ${coordinatesOf(goal).join()}`),
      ];
      tell('error', `${placeOf(index)}: ${name} failed on ${ends.join(' ')}. ${error}`);
      process.exitCode = EXIT_BAD_INPUT;
    }
    if (failures.length > MOST_REPORTED)
      tell('error', `${name} failed on ${failures.length - MOST_REPORTED} more. --per-query lists them.`);
  }
}
