import { checkLimit, checkOptions } from '../grid/check.ts';
import type { Clock, Pacer } from '../grid/layer.ts';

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
/**
 * The clock is read once for each batch of expansions.
 * If a batch takes fewer milliseconds than this, the next is twice as large. Otherwise the next is a single expansion.
 */
const QUICK_MS = 0.02;
/** The most expansions between two readings of the clock. */
const LARGEST_BATCH = 32;
const OUT_OF_BUDGET = new Error('The budget ran out during set-up.');

/** What is left of one budget. Several searches may draw on it in turn. */
export class Meter implements Pacer, Clock {
  private expansions = Infinity;
  private deadline = Infinity;
  private ms = Infinity;
  /** When `grant` last read the clock. */
  private lastReading = 0;
  /** How many expansions that reading granted. */
  private batch = 0;
  /** How many of those are left. */
  private unwatched = 0;
  /** How many cells this slice may set up before its budget counts. */
  private allowance = SET_UP_ALLOWANCE;
  /** The cells that `checkpoint` has been told of. */
  private cellsSetUp = 0;
  /** The cells that `checkClock` has been told of. They never count as expansions. */
  private cellsUncharged = 0;

  constructor(budget?: Budget) {
    if (budget === undefined) return;
    checkOptions('The budget', budget, ['ms', 'expansions']);
    if (budget.expansions !== undefined) this.expansions = checkLimit('expansions', budget.expansions);
    if (budget.ms !== undefined) this.deadline = performance.now() + (this.ms = checkLimit('ms', budget.ms));
  }

  get isLimited(): boolean {
    return this.countsExpansions || this.deadline !== Infinity;
  }

  get countsExpansions(): boolean {
    return this.expansions !== Infinity;
  }

  get spent(): boolean {
    return this.expansions <= 0 || this.late;
  }

  get late(): boolean {
    return this.deadline !== Infinity && performance.now() >= this.deadline;
  }

  /** How many expansions may be made before asking again. They are charged by `spend`. */
  grant(): number {
    if (this.expansions <= 0) return 0;
    if (this.deadline === Infinity) return Math.min(2 ** 30, Math.ceil(this.expansions));
    if (this.unwatched <= 0) {
      const now = performance.now();
      // The first expansion is granted however late it is, so that every slice makes progress.
      if (now >= this.deadline && this.lastReading > 0) return 0;
      this.unwatched = this.batch = now - this.lastReading < QUICK_MS ? Math.min(LARGEST_BATCH, 2 * this.batch) : 1;
      this.lastReading = now;
    }
    return Math.ceil(Math.min(this.expansions, this.unwatched));
  }

  /** Takes one expansion if there is one left. */
  take(): boolean {
    if (this.grant() === 0) return false;
    this.spend(1);
    return true;
  }

  /** Charges work that has been done. */
  spend(expansions: number): void {
    this.expansions -= expansions;
    this.unwatched -= expansions;
  }

  /** Lets this slice set up `times` the usual allowance before its budget counts. */
  raiseAllowance(times: number): void {
    this.allowance = Math.max(this.allowance, times * SET_UP_ALLOWANCE);
  }

  /** Ends the slice when a share of its time is still left. */
  keepBack(share: number): void {
    if (this.ms < Infinity) this.deadline -= share * this.ms;
  }

  /** Gives the slice half of its time again, from now. */
  grantOvertime(): void {
    this.deadline = performance.now() + this.ms / 2;
  }

  checkpoint(cells: number): void {
    if (this.cellsSetUp >= this.allowance) {
      if (this.spent) throw OUT_OF_BUDGET;
      this.expansions -= cells / CELLS_PER_EXPANSION;
    }
    this.cellsSetUp += cells;
  }

  checkClock(cells: number): void {
    if ((this.cellsUncharged += cells) >= this.allowance && this.late) throw OUT_OF_BUDGET;
  }
}

/** Runs set-up code that has checkpoints. Returns nothing if the budget cut it short. */
export function ifBudgetAllows<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error !== OUT_OF_BUDGET) throw error;
    return undefined;
  }
}

/** A task whose result goes through a function. */
export function* mapped<T, R>(task: Task<T>, change: (result: T) => R): Task<R> {
  return change(yield* task);
}

/** Runs a task whose meter has no limit. */
export function runToEnd<T>(task: Task<T>): T {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}

/**
 * Calls `getsThrough` once in each slice, until it returns true.
 * It is for work on state that others may advance between two slices.
 */
export function* afreshEachSlice(getsThrough: () => boolean): Task<void> {
  while (!getsThrough()) yield;
}
