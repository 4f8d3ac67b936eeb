import type { Point } from '../grid/point.ts';
import { ABOVE, BELOW, BEYOND, LEFT, RIGHT, RUN_SIZE, type Runs } from './runs.ts';

/**
 * The fields of a run, which has the same index here as in `Runs.table`. Runs are numbered in depth-first order,
 * so a run and its descendants have the numbers from FIRST up to END.
 */
const FIRST = 0;
const END = 1;
/** The run above it in the tree, if the link between them is a bridge, else -1. */
const MOUTH = 2;
/** The lowest number that it or a descendant links to. */
const LOWEST = 3;

/**
 * The parts of the map that have a single mouth. A shortest path enters one only to end there, since it could
 * otherwise cut straight across the mouth, so a scan may leave the others out. The mouths are the bridges of
 * the graph of runs, found by Tarjan's depth-first search. It holds for the runs as they were when it was made.
 */
export class Pockets {
  private readonly runs: Runs;
  private readonly tree: Int32Array;
  private count = 0;
  /** The number of the run that the path is bound for. */
  private bound = 0;

  constructor(runs: Runs) {
    const { table, starts } = runs;
    this.runs = runs;
    this.tree = new Int32Array(table.length);
    for (const start of starts) {
      for (let run = start; table[run + LEFT] !== BEYOND; run += RUN_SIZE)
        if (this.tree[run + FIRST] === 0) this.explore(run);
    }
  }

  headFor({ x, y }: Point): this {
    const { runs } = this;
    const below = runs.runAt(runs.bandFrom(y, 1), x);
    this.bound = this.tree[(below >= 0 ? below : runs.runAt(runs.bandFrom(y, -1), x)) + FIRST];
    return this;
  }

  /** Does the step between two linked runs lead into a pocket that the path is not bound for? */
  leadsNowhere(from: number, to: number): boolean {
    const { tree, bound } = this;
    if (tree[to + MOUTH] === from) return bound < tree[to + FIRST] || bound >= tree[to + END];
    return tree[from + MOUTH] === to && bound >= tree[from + FIRST] && bound < tree[from + END];
  }

  private explore(root: number): void {
    const { tree } = this;
    const { table, shared } = this.runs;
    // Pairs of a run and the run that leads to it. A complemented run is one that is being left.
    const stack = [root, -1];
    for (let top = 2; top > 0;) {
      const parent = stack[--top];
      const run = stack[--top];
      if (run < 0) {
        tree[~run + END] = this.count + 1;
        tree[~run + MOUTH] = tree[~run + LOWEST] === tree[~run + FIRST] ? parent : -1;
        if (parent >= 0) tree[parent + LOWEST] = Math.min(tree[parent + LOWEST], tree[~run + LOWEST]);
      } else if (tree[run + FIRST] > 0) {
        tree[parent + LOWEST] = Math.min(tree[parent + LOWEST], tree[run + FIRST]);
      } else {
        tree[run + FIRST] = tree[run + LOWEST] = ++this.count;
        stack[top++] = ~run;
        stack[top++] = parent;
        for (let side = ABOVE; side <= BELOW; side++) {
          const link = table[run + side];
          for (
            let next = link < 0 ? ~link : link;
            table[next + LEFT] + shared <= table[run + RIGHT];
            next += RUN_SIZE
          ) {
            if (next === parent) continue;
            stack[top++] = next;
            stack[top++] = run;
          }
        }
      }
    }
  }
}
