import { Meter, type Task } from './budget.ts';
import type { Frontier } from './frontier.ts';
import type { Step } from './step.ts';

/** What one search has done, what it may still do in this slice, and who watches it. */
export class SearchContext {
  expansions = 0;
  sightChecks = 0;
  meter = new Meter();
  /** Set while tracing. Steps arrive in the algorithm's own units. */
  watch: ((step: Step) => void) | undefined;
}

/** Handles a node that has just been closed. Returning true ends the search at that node. */
export type Visit = (node: number) => boolean;

export const EXHAUSTED = -1;
const PAUSED = -2;

/**
 * The loop behind every planner. It returns the node at which `visit` stopped it, or EXHAUSTED. The
 * frontier holds all of its state, so it can also be called again to go on from there.
 */
export function* bestFirst(frontier: Frontier, visit: Visit, context: SearchContext): Task<number> {
  for (;;) {
    const outcome = advance(frontier, visit, context);
    if (outcome !== PAUSED) return outcome;
    yield;
  }
}

function advance(frontier: Frontier, visit: Visit, context: SearchContext): number {
  const { meter } = context;
  while (frontier.size > 0) {
    if (!meter.take()) return PAUSED;
    const node = frontier.pop();
    context.expansions++;
    if (visit(node)) return node;
  }
  return EXHAUSTED;
}
