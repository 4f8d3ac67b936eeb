// Times algorithms on the same queries, so that none gains from its place in the list.
// A round is one pass of one algorithm through all the queries.
// The algorithms take short turns, and a round may last for many turns.
import { messageOf } from '../formats/reading.ts';
import type { Contender } from './contenders.ts';
import { tell } from './output.ts';
import type { AnyPoint, AnyRoute, Router } from './planners.ts';

/**
 * Which queries are timed.
 * With `'first'`, the planner has seen only the queries that come earlier in the list.
 * With `'repeated'`, it has answered the whole list before.
 */
export type Timing = 'first' | 'repeated';

export interface Question {
  start: AnyPoint;
  goals: AnyPoint[];
}

/** `ms` is the median over the rounds. */
export type Outcome = { route: AnyRoute; ms: number } | { error: string };

/**
 * Each algorithm warms up twice for this long.
 * The code that they share is then compiled for all of them before any is timed.
 */
const WARM_UP_MS = 60;
/**
 * The length of a turn.
 * It is long enough that what the last algorithm left in the processor's caches matters little.
 */
const TURN_MS = 20;
/** An algorithm goes through the queries again until it has taken this long in all. */
const ENOUGH_MS = 500;
/** A fast algorithm stops after this many rounds, even before `ENOUGH_MS`. */
const MOST_ROUNDS = 101;
/** A median needs three timed rounds. An algorithm that has taken this long makes do with fewer. */
const LONGEST_MS = 3000;

export function quantile(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const at = share * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

/**
 * Returns each contender's outcomes, in the order given.
 * A contender whose first round takes over `patience` seconds is left out, with a note.
 */
export function race(
  contenders: Contender[],
  questions: Question[],
  { timing, patience, report }: { timing: Timing; patience: number; report: (share: number) => void },
): Map<string, Outcome[]> {
  const runners = contenders.map((contender) => new Runner(contender, questions, timing, 1000 * patience));
  let running = [...runners].sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const runner of [...running, ...running]) runner.warmUp();
  while (running.length > 0) {
    // The one that is furthest behind goes next, so that a change in the machine's speed hits all alike.
    const next = running.reduce((least, runner) => (runner.progress < least.progress ? runner : least));
    report(next.progress);
    next.takeTurn();
    running = running.filter(({ progress }) => progress < 1);
  }
  for (const { name } of runners.filter(({ isStopped }) => isStopped))
    tell(
      'note',
      `The algorithm ${name} was stopped after ${patience} seconds. Name it in --algorithms to wait for it.`,
    );
  return new Map(runners.filter(({ isStopped }) => !isStopped).map((runner) => [runner.name, runner.outcomes()]));
}

class Runner {
  readonly name: string;
  isStopped = false;
  private readonly contender: Contender;
  private readonly questions: Question[];
  private readonly timing: Timing;
  /** In milliseconds. */
  private readonly patience: number;
  private router: Router;
  /** For each query, its route or the message of its error. */
  private readonly answers: (AnyRoute | string)[] = [];
  /** For each query, its milliseconds in each timed round. */
  private readonly times: number[][];
  /** The number of queries asked so far, over all rounds. */
  private asked = 0;
  /** The milliseconds used so far, with those for making planners. */
  private spent = 0;

  constructor(contender: Contender, questions: Question[], timing: Timing, patience: number) {
    this.name = contender.name;
    this.contender = contender;
    this.questions = questions;
    this.timing = timing;
    this.patience = patience;
    this.router = this.freshRouter();
    this.times = questions.map(() => []);
  }

  /**
   * From 0 to 1. It reaches 1 only at the end of a round, once all of these hold:
   * - One round has been timed.
   * - Three rounds have been timed, or `LONGEST_MS` have been spent.
   * - `MOST_ROUNDS` have been run, or `ENOUGH_MS` have been spent.
   *
   * A runner that was stopped is at 1 too.
   */
  get progress(): number {
    const rounds = this.asked / this.questions.length;
    // For repeated queries, the first round is not timed.
    const least = this.timing === 'first' ? 1 : 2;
    const share = Math.min(
      rounds / least,
      Math.max(rounds / (least + 2), this.spent / LONGEST_MS),
      Math.max(rounds / MOST_ROUNDS, this.spent / ENOUGH_MS),
    );
    return this.isStopped ? 1 : Math.min(share, rounds / (Math.ceil(rounds) || 1));
  }

  warmUp(): void {
    const until = performance.now() + WARM_UP_MS;
    for (let asked = 0; performance.now() < until; asked++) {
      if (asked % this.questions.length === 0 && this.timing === 'first') this.router = this.freshRouter();
      this.answer(this.router, this.questions[asked % this.questions.length], Math.max(0, until - performance.now()));
    }
  }

  takeTurn(): void {
    const began = performance.now();
    const { questions, timing } = this;
    while (this.progress < 1 && performance.now() - began < TURN_MS) {
      const index = this.asked % questions.length;
      const isFirstRound = this.asked < questions.length;
      const beforeSetUp = performance.now();
      if (index === 0 && timing === 'first') this.router = this.freshRouter();
      const before = performance.now();
      const answer = this.answer(
        this.router,
        questions[index],
        isFirstRound ? Math.max(0, this.patience - this.spent) : Infinity,
      );
      const ms = performance.now() - before;
      if (timing === 'first' || !isFirstRound) this.times[index].push(ms);
      if (answer === undefined) this.isStopped = true;
      else if (typeof this.answers[index] !== 'string') this.answers[index] = answer;
      this.spent += performance.now() - beforeSetUp;
      this.asked++;
    }
  }

  outcomes(): Outcome[] {
    return this.answers.map((answer, index) =>
      typeof answer === 'string' ? { error: answer } : { route: answer, ms: quantile(this.times[index], 0.5) },
    );
  }

  /** A new planner that has answered one trip of no length. That makes it take in the map before any query is timed. */
  private freshRouter(): Router {
    const router = this.contender.fresh();
    const [{ start }] = this.questions;
    this.answer(router, { start, goals: [start] }, this.patience);
    return router;
  }

  /**
   * Returns the route, or the message of the search's error, or nothing if it takes longer than `ms`.
   * An error from a wrong flag is thrown instead, since it is not the fault of this query.
   */
  private answer(router: Router, { start, goals }: Question, ms: number): AnyRoute | string | undefined {
    const search = router.search(start, goals);
    try {
      return search.run({ ms });
    } catch (error) {
      return messageOf(error);
    }
  }
}
