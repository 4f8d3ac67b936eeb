import { type Planner } from 'anyangle';
import type { Query } from './maps.ts';

/** One way of answering a query. It returns the path's length, and may charge only part of its time by returning that too. */
export type Contender<Q = Query> = (query: Q) => number | { length: number; ms: number };

export interface Score {
  /** The mean over the queries, in the median round. */
  ms: number;
  lengths: number[];
}

const ROUNDS = 5;
/** A contender repeats the queries for at least this long in each round, and sits out later rounds once it has used ten times as much. */
const ROUND_MS = 60;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const mean = (values: number[]): number => sum(values) / values.length;
export const geometricMean = (values: number[]): number => Math.exp(mean(values.map(Math.log)));
export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];

export function timed<T>(work: () => T): { result: T; ms: number } {
  const began = performance.now();
  const result = work();
  return { result, ms: performance.now() - began };
}

export const medianMs = (work: () => unknown, runs = 3): number =>
  quantile(
    Array.from({ length: runs }, () => timed(work).ms),
    0.5,
  );

export function asking(planner: Planner): Contender {
  return (query) => planner.findPath(query.start, query.goal).length;
}

export function pricing(planner: Planner): Contender {
  return (query) => planner.findPath(query.start, query.goal).cost;
}

/** The default planner caches what it scans, so it is timed once it has seen the queries. */
export function warm(planner: Planner, queries: Query[]): Contender {
  queries.forEach(asking(planner));
  return asking(planner);
}

/** Each pass over the queries gets a new planner on a new grid, and is charged for all but making those. */
export function firstTime(make: () => Planner, queries: Query[]): Contender {
  let planner: Planner;
  return (query) => {
    if (query === queries[0]) planner = make();
    const { result, ms } = timed(() => planner.findPath(query.start, query.goal));
    return { length: result.length, ms };
  };
}

/** The contenders take turns, round after round, so that a change in the machine's speed hits them all alike. */
export function race<K extends string, Q = Query>(contenders: Record<K, Contender<Q>>, queries: Q[]): Record<K, Score> {
  const entries = Object.entries<Contender<Q>>(contenders).map(([name, answer]) => ({
    name,
    answer,
    used: 0,
    rounds: [] as number[],
    lengths: [] as number[],
  }));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const entry of entries) {
      if (round > 1 && entry.used > 10 * ROUND_MS) continue;
      // Round 0 warms up. For slow contenders a few queries are enough.
      const began = performance.now();
      let [passes, charged] = [0, 0];
      do {
        entry.lengths = [];
        for (const query of queries) {
          const answer = entry.answer(query);
          entry.lengths.push(typeof answer === 'number' ? answer : answer.length);
          if (typeof answer !== 'number') charged += answer.ms;
          if (round === 0 && entry.lengths.length % 8 === 0 && performance.now() - began > 10 * ROUND_MS) break;
        }
        passes++;
      } while (performance.now() - began < ROUND_MS);
      const elapsed = performance.now() - began;
      if (round === 0) continue;
      entry.used += elapsed;
      entry.rounds.push((charged || elapsed) / passes / queries.length);
    }
  }
  return Object.fromEntries(
    entries.map(({ name, rounds, lengths }) => [name, { ms: quantile(rounds, 0.5), lengths }]),
  ) as Record<K, Score>;
}

/** The bytes that the result of `make` keeps alive. */
export function weighed<T>(make: () => T): { result: T; bytes: number } {
  const inUse = (): number => {
    // Buffers are freed one collection after their owners.
    for (let pass = 0; pass < 3; pass++) globalThis.gc?.();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  const before = inUse();
  const result = make();
  return { result, bytes: Math.max(0, inUse() - before) };
}

export function checkLengths(
  what: string,
  actual: number[],
  expected: (number | undefined)[],
  tolerance: number,
): void {
  const wrong = actual.findIndex((length, index) => Math.abs(length - (expected[index] ?? length)) > tolerance);
  if (wrong >= 0) throw new Error(`${what}: query ${wrong} has length ${actual[wrong]}, not ${expected[wrong]}.`);
}
