// The inner loop of the commonest search: one goal, no trace, links, index or budget, and edges that are in the cache.
//
// This does what `CornerSearch.follow` and `offer` would do, and must give the same result. It reads the caches'
// arrays itself, because V8 inlines only so much code into one function, and the heap needs all of that.
import { norm, type Point } from '../../../grid/point.ts';
import { type Frontier, TIE } from '../../../search/frontier.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { FIRST_CORNER } from '../graph/corners.ts';
import { type DeadEnds, LOOKS_PER_DEAD_END, NOTCH_DEPTH, notchMayHold } from '../graph/dead-ends.ts';
import { slopeAt } from '../graph/directed-corners.ts';
import { END, START, STEPS_PER_SLOPE, WEDGE, WHOLE } from '../graph/edge-cache.ts';
import { BOTTOM, CHECKED, LEFT, RECORD_SIZE, RIGHT, TOP } from '../graph/views.ts';

/** The parts of a `CornerSearch` that the loop works on. */
interface SearchState {
  readonly graph: CornerGraph;
  readonly frontier: Frontier;
  readonly directedCorners: Int32Array;
  readonly slopes: Float64Array;
  credit: number;
}

/** Expands one corner after another, up to the f `limit`, until one needs a scan or may see the goal. Returns their number. */
export function expandCached(search: SearchState, deadEnds: DeadEnds, goal: Point, limit: number): number {
  const { frontier, directedCorners, slopes } = search;
  const { corners, cache } = search.graph;
  const { positions } = corners;
  const { edges, records } = cache;
  const { stamp } = cache.history;
  // Adding 0 tells V8 that these are numbers.
  const goalX = goal.x + 0;
  const goalY = goal.y + 0;
  const col = goalX | 0;
  const row = goalY | 0;
  let { credit } = search;
  let expansions = 0;
  for (; frontier.size > 0 && frontier.leastF <= limit; expansions++) {
    const parent = frontier.best;
    const directedParent = directedCorners[parent];
    const slopeIn = slopes[parent];
    // The first two tests are `cache.has`, and the third is `cache.mayHaveSeen` for the goal's cell.
    const at = directedParent * RECORD_SIZE;
    if (parent < FIRST_CORNER || at >= records.length || records[at + CHECKED] !== stamp) break;
    if (records[at + WEDGE] !== WHOLE && slopeIn * STEPS_PER_SLOPE > records[at + WEDGE]) break;
    const across = (col - records[at + LEFT]) | (records[at + RIGHT] - col);
    if ((across | (row - records[at + TOP]) | (records[at + BOTTOM] - row)) >= 0) break;

    frontier.pop();
    const x = positions[2 * parent];
    const y = positions[2 * parent + 1];
    const parentG = frontier.g[parent];
    for (let edge = records[at + START], end = records[at + END]; edge < end; edge++) {
      const directed = edges[edge];
      const toX = positions[directed & ~1];
      const toY = positions[directed | 1];
      if (slopeAt(directedParent, toX - x, toY - y) >= slopeIn) break;
      const g = parentG + norm(toX - x, toY - y);
      if (g >= frontier.costTo(directed >> 1) - TIE) continue;
      const slope = slopeAt(directed, toX - x, toY - y);
      if (credit >= 0) {
        if (2 * directed >= deadEnds.slopes.length || deadEnds.slopes[2 * directed] !== stamp)
          deadEnds.update(directed);
        const isDead =
          slope <= deadEnds.slopes[2 * directed + 1] &&
          (Math.abs(toY - goalY) > NOTCH_DEPTH || !notchMayHold(corners, directed, slope, goal));
        credit += isDead ? LOOKS_PER_DEAD_END : -1;
        if (isDead) continue;
      }
      frontier.open(directed >> 1, parent, g, norm(toX - goalX, toY - goalY));
      directedCorners[directed >> 1] = directed;
      slopes[directed >> 1] = slope;
    }
  }
  search.credit = credit;
  return expansions;
}
