import { checkLimit, checkOptions } from '../grid/check.ts';
import type { Pacer } from '../grid/layer.ts';

declare const performance: { now(): number };

/** How much one call may do. It stops at whichever limit it meets first. */
export interface Budget {
  /** Milliseconds. */
  ms?: number;
  /** Vertices taken off the queue. Set-up work counts too, at about a thousand cells to one expansion. */
  expansions?: number;
}

/** Work that yields whenever its budget is spent, and is resumed with a new one. */
export type Task<T> = Generator<undefined, T, undefined>;

/** An expansion that scans or tests sight takes about as long as this many plain visits to a cell. */
const CELLS_PER_EXPANSION = 1024;
/** Every slice may set up this many cells, so that repairs after an edit cannot eat a tiny budget for ever. */
const SET_UP_ALLOWANCE = 16 * CELLS_PER_EXPANSION;
const OUT_OF_BUDGET = new Error('The budget ran out during set-up.');

/** What is left of one budget. Several searches may draw on it in turn. */
export class Meter implements Pacer {
  private expansions = Infinity;
  private deadline = Infinity;
  private ticks = 0;
  private allowance = SET_UP_ALLOWANCE;
  private cellsSetUp = 0;
  private cellsUncharged = 0;

  constructor(budget?: Budget) {
    if (budget === undefined) return;
    checkOptions('The budget', budget, ['ms', 'expansions']);
    if (budget.expansions !== undefined) this.expansions = checkLimit('expansions', budget.expansions);
    if (budget.ms !== undefined) this.deadline = performance.now() + checkLimit('ms', budget.ms);
  }

  get spent(): boolean {
    return this.expansions <= 0 || this.late;
  }

  get late(): boolean {
    return this.deadline !== Infinity && performance.now() >= this.deadline;
  }

  /** Takes one expansion if there is one left. The clock is read only at every fourth. */
  take(): boolean {
    if (this.expansions <= 0 || ((++this.ticks & 3) === 0 && this.late)) return false;
    this.expansions--;
    return true;
  }

  /** Charges work that has been done. */
  spend(expansions: number): void {
    this.expansions -= expansions;
  }

  /** Lets this slice set up `times` the usual allowance before its budget counts. */
  raiseAllowance(times: number): void {
    this.allowance = Math.max(this.allowance, times * SET_UP_ALLOWANCE);
  }

  checkpoint(cells: number): void {
    if (this.cellsSetUp >= this.allowance) {
      if (this.spent) throw OUT_OF_BUDGET;
      this.expansions -= cells / CELLS_PER_EXPANSION;
    }
    this.cellsSetUp += cells;
  }

  /** A checkpoint for work that depends on what other planners have done, and so must not count as expansions. */
  checkClock(cells: number): void {
    if ((this.cellsUncharged += cells) >= this.allowance && this.late) throw OUT_OF_BUDGET;
  }
}

/**
 * Runs set-up code that has checkpoints. Returns nothing if the budget cut it short.
 *
 * A search pauses by yielding, and goes on from its queue. Set-up pauses by throwing, and starts again from the
 * top with what it has cached. That way it stays plain functions, and its result is never half from before an edit.
 */
export function ifBudgetAllows<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error !== OUT_OF_BUDGET) throw error;
    return undefined;
  }
}

/** A task that is done already. */
// eslint-disable-next-line require-yield -- it never pauses
export function* answered<T>(result: T): Task<T> {
  return result;
}

/** Runs a task whose meter has no limit. */
export function runToEnd<T>(task: Task<T>): T {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}

/** Runs work that may throw at a checkpoint, slice after slice, until it gets through. */
export function* whenBudgetAllows<T extends object>(work: () => T): Task<T> {
  for (;;) {
    const result = ifBudgetAllows(work);
    if (result) return result;
    yield;
  }
}
