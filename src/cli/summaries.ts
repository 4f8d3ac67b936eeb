// The tables of the command compare: a row for each query, or one for each algorithm.
import type { Flags } from './flags.ts';
import { type Column, oneLine, printRecords, tidy } from './output.ts';
import { coordinatesOf } from './planners.ts';
import type { Job } from './query-file.ts';
import { quantile, type Timing } from './race.ts';

/** A figure that does not apply is NaN. */
interface Figures {
  map: string;
  algorithm: string;
  timing: Timing;
  ms: number;
  overShortest: number;
  expansions: number;
  turns: number;
  sightChecks: number;
}

/** What one algorithm did on one query. */
export interface Row extends Figures, Job {
  status: string;
  error: string | undefined;
  length: number;
  cost: number;
}

/** What one algorithm did on many queries. Each number of `Figures` is a mean over the queries to which it applies. */
export interface Summary extends Figures {
  queries: number;
  paths: number;
  failures: number;
  medianMs: number;
  lowerQuartileMs: number;
  upperQuartileMs: number;
  medianOverShortest: number;
  worstOverShortest: number;
}

export function summariesOf(rows: Row[]): Summary[] {
  return [...new Set(rows.map(({ algorithm }) => algorithm))].map((algorithm) => {
    const own = rows.filter((row) => row.algorithm === algorithm);
    const all = (figure: Exclude<keyof Figures, 'map' | 'algorithm' | 'timing'>): number[] =>
      own.map((row) => row[figure]).filter(Number.isFinite);
    const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
    const times = all('ms');
    const ratios = all('overShortest');
    return {
      map: own[0].map,
      algorithm,
      queries: own.length,
      paths: ratios.length,
      failures: own.length - times.length,
      timing: own[0].timing,
      ms: mean(times),
      medianMs: quantile(times, 0.5),
      lowerQuartileMs: quantile(times, 0.25),
      upperQuartileMs: quantile(times, 0.75),
      overShortest: mean(ratios),
      medianOverShortest: quantile(ratios, 0.5),
      worstOverShortest: quantile(ratios, 1),
      expansions: mean(all('expansions')),
      turns: mean(all('turns')),
      sightChecks: mean(all('sightChecks')),
    };
  });
}

const asMs = (ms: number): string => tidy(ms, 3);
const asRatio = (ratio: number): string => ratio.toFixed(5);
const asCount = (count: number): string => count.toFixed(1);

export function printSummaries(flags: Flags, summaries: Summary[], withMaps: boolean): Promise<void> {
  const times: Record<string, Column<Summary>> = {
    'median ms': [(row) => row.medianMs, asMs],
    'p25 ms': [(row) => row.lowerQuartileMs, asMs],
    'p75 ms': [(row) => row.upperQuartileMs, asMs],
  };
  const ratios: Record<string, Column<Summary>> = {
    'median over': [(row) => row.medianOverShortest, asRatio],
    'worst over': [(row) => row.worstOverShortest, asRatio],
  };
  // In a table, the median and the other statistics stand beside their mean. In CSV they come after all the means.
  return printRecords<Summary>(flags, summaries, {
    ...(withMaps && { map: [(row) => oneLine(row.map)] }),
    algorithm: [(row) => row.algorithm],
    paths: [(row) => (flags.csv ? row.paths : `${row.paths} of ${row.queries}`)],
    ms: [(row) => row.ms, asMs],
    ...(!flags.csv && times),
    'over shortest': [(row) => row.overShortest, asRatio],
    ...(!flags.csv && ratios),
    expansions: [(row) => row.expansions, asCount],
    turns: [(row) => row.turns, asCount],
    'sight checks': [(row) => row.sightChecks, asCount],
    ...(flags.csv && {
      ...times,
      ...ratios,
      queries: [(row) => row.queries],
      failures: [(row) => row.failures],
      timing: [(row) => row.timing],
    }),
  });
}

export function printRows(flags: Flags, rows: Row[]): Promise<void> {
  const axes = rows.some(({ start }) => start.z !== undefined) ? ['x', 'y', 'z'] : ['x', 'y'];
  const ends = (['start', 'goal'] as const).flatMap((end) =>
    axes.map((axis, index): [string, Column<Row>] => [`${end} ${axis}`, [(row) => coordinatesOf(row[end])[index]]]),
  );
  return printRecords<Row>(flags, rows, {
    map: [(row) => oneLine(row.map)],
    line: [(row) => row.line],
    ...(rows.some(({ name }) => name) && { name: [(row) => oneLine(row.name ?? '')] }),
    ...Object.fromEntries(ends),
    algorithm: [(row) => row.algorithm],
    status: [(row) => row.status],
    timing: [(row) => row.timing],
    ms: [(row) => row.ms, asMs],
    length: [(row) => row.length, tidy],
    cost: [(row) => row.cost, tidy],
    'over shortest': [(row) => row.overShortest, asRatio],
    expansions: [(row) => row.expansions],
    turns: [(row) => row.turns],
    'sight checks': [(row) => row.sightChecks],
    ...(rows.some(({ error }) => error) && { error: [(row) => oneLine(row.error ?? '')] }),
  });
}
