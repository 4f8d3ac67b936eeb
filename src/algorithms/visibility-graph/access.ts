// The straight lines by which a place is joined to the corners, or to another place.
import { towardsCentre } from '../../geometry/circle.ts';
import { type Entry, entryAt } from '../../geometry/free-space.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Solution } from '../algorithm.ts';
import type { GoalSet } from '../goal-set.ts';
import type { Access, DirectWay } from '../graph/exits.ts';
import type { CornerGraph } from './graph/corner-graph.ts';
import type { Corners } from './graph/corners.ts';

const NO_EDGES = new Int32Array(0);

/** The straight lines from an entry, or from the rim of a circle round it, to some directed corners. */
export class CornerAccess implements Access {
  readonly entry: Entry;
  readonly range: number;
  readonly edges: Int32Array;
  readonly size: number;
  private readonly corners: Corners;

  constructor(corners: Corners, entry: Entry, range = 0, edges: Int32Array = NO_EDGES, size = edges.length) {
    this.size = size;
    this.corners = corners;
    this.entry = entry;
    this.range = range;
    this.edges = edges;
  }

  nodeAt(index: number): number {
    return this.edges[index] >> 1;
  }

  costOf(corner: number): number {
    return Math.max(0, this.corners.distanceTo(corner, this.entry) - this.range) + this.entry.leadCost;
  }

  wayFrom(corner: number): Solution {
    const point = this.corners.point(corner);
    const goal = this.range > 0 ? entryAt(towardsCentre(point, this.entry, this.range)) : this.entry;
    return { points: [point, goal], goal };
  }
}

/** The shortest edge between two places, as the graph has them, if it is below `limit`. */
export function directWay(
  graph: CornerGraph,
  from: GoalSet,
  to: GoalSet,
  limit: number,
  context: SearchContext,
): DirectWay | undefined {
  let best: DirectWay | undefined;
  for (const start of from.entries) {
    const line = to.directLine(start, (best?.cost ?? limit) - start.leadCost, lineCostFrom(graph, start, context));
    if (line) best = { start, points: [start, line.goal], goal: line.goal, cost: start.leadCost + line.cost };
  }
  return best;
}

export function lineCostFrom(graph: CornerGraph, from: Point, context: SearchContext): (to: Point) => number {
  return (to) => {
    const clear = graph.sees(from, to) && graph.standsAt(to);
    context.sightChecks++;
    context.watch?.({ type: 'sight', from, to, clear });
    return clear ? distance(from, to) : Infinity;
  };
}
