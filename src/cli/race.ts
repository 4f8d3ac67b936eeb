// Times algorithms on the same queries, so that none gains from its place in the list.
import { messageOf } from '../formats/reading.ts';
import type { Contender } from './contenders.ts';
import { tell } from './output.ts';
import type { AnyPoint, AnyRoute, Router } from './planners.ts';

/** `'first'`: the planner has seen only the queries before this one. `'repeated'`: it has seen them all. */
export type Timing = 'first' | 'repeated';

export interface Question {
  start: AnyPoint;
  goals: AnyPoint[];
}

/** `ms` is the median over the rounds. */
export type Outcome = { route: AnyRoute; ms: number } | { error: string };

/** Each warms up twice for this long, so that the code which they share is compiled for all of them before any is timed. */
const WARM_UP_MS = 60;
/** A turn is long enough that the processor's caches, which the turn before has filled, matter little. */
const TURN_MS = 20;
/** Each goes through the queries again, until it has taken this long or had this many rounds. */
const ENOUGH_MS = 500;
const MOST_ROUNDS = 101;
/** A median needs three rounds, which it gets unless that takes longer than this. */
const LONGEST_MS = 3000;

export function quantile(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const at = share * (sorted.length - 1);
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

/** Each contender's outcomes, in the order given. One whose first round takes over `patience` seconds is left out, with a note. */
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
  private readonly patience: number;
  private router: Router;
  /** For each query, its route or its error, and its time in each round. */
  private readonly answers: (AnyRoute | string)[] = [];
  private readonly times: number[][];
  private asked = 0;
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

  /** From 0 to 1. It is done at the end of a round, once it has had the rounds that it needs, and enough time or all its rounds. */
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
      const [index, isFirstRound] = [this.asked % questions.length, this.asked < questions.length];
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

  /** A trip of no length makes the planner take in the map, which is no part of any query. */
  private freshRouter(): Router {
    const router = this.contender.fresh();
    const [{ start }] = this.questions;
    this.answer(router, { start, goals: [start] }, this.patience);
    return router;
  }

  /** Nothing if it takes longer than `ms`. A wrong flag throws here, since it is no one query's fault. */
  private answer(router: Router, { start, goals }: Question, ms: number): AnyRoute | string | undefined {
    const search = router.search(start, goals);
    try {
      return search.run({ ms });
    } catch (error) {
      return messageOf(error);
    }
  }
}
