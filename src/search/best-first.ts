import { Meter, type Task } from './budget.ts';
import type { Frontier } from './frontier.ts';
import type { Step } from './step.ts';

/** What one search has done, what it may still do in this slice, and who watches it. */
export class SearchContext {
  expansions = 0;
  sightChecks = 0;
  /** Counts the steps of work, other than expansions, that a later slice need not do again. */
  setUpSteps = 0;
  /** How often a search has found no path where the connected regions promised one. */
  failures = 0;
  meter = new Meter();
  /** Set while tracing. Steps arrive in the algorithm's own units. */
  watch: ((step: Step) => void) | undefined;

  /**
   * Charges a step of a task that takes about as long as this many expansions.
   * The task must yield if it returns true.
   */
  mustPauseAfter(expansions: number): boolean {
    this.setUpSteps++;
    this.meter.spend(expansions);
    return this.meter.spent;
  }
}

/** Handles a node that has just been closed. Returning true ends the search at that node. */
export type Visit = (node: number) => boolean;

export const EXHAUSTED = -1;
const PAUSED = -2;

/**
 * The loop behind every planner.
 * It returns the node at which `visit` stopped it, or EXHAUSTED once no node is left whose f is within `limit`.
 * The frontier holds all of the loop's state, so a second call goes on where the first one stopped.
 */
export function* bestFirst(frontier: Frontier, visit: Visit, context: SearchContext, limit = Infinity): Task<number> {
  for (;;) {
    const outcome = advance(frontier, visit, context, limit);
    if (outcome !== PAUSED) return outcome;
    yield;
  }
}

function advance(frontier: Frontier, visit: Visit, context: SearchContext, limit: number): number {
  const { meter } = context;
  while (frontier.size > 0 && frontier.leastF <= limit) {
    if (!meter.take()) return PAUSED;
    const node = frontier.pop();
    context.expansions++;
    if (visit(node)) return node;
  }
  return EXHAUSTED;
}
