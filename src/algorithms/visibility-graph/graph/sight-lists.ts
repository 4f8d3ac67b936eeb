// Sight is symmetric. So a scan from every corner, made once, tells each run which corners can be seen from it.
//
//        c########
//         \`.  ###
//          \  `.            The run lists c with the cone that entered it. A run has no walls inside,
//     +-----\----`.---+     so p sees c exactly if it lies in that cone.
//     |      \  p  `. |
//     +---------------+
import { EPSILON } from '../../../geometry/free-space.ts';
import { RUN_SIZE, type Runs } from '../../../geometry/runs.ts';
import { withRoom } from '../../../grid/layer.ts';
import type { Point } from '../../../grid/point.ts';
import type { SearchContext } from '../../../search/best-first.ts';
import type { Task } from '../../../search/budget.ts';
import type { IndexArray } from '../../algorithm.ts';
import type { CornerGraph } from './corner-graph.ts';
import { FIRST_CORNER } from './corners.ts';
import { ALL_BUT, slopeAt, slopeFrom } from './directed-corners.ts';
import type { EdgeList } from './edge-list.ts';

const BYTES_PER_CONE = 20;

/**
 * Numbers the lists, in a way that depends on the map alone.
 * Each run has two lists: one of the cones that come down into it, and one of those that come up.
 */
class ListNumbers {
  private readonly runs: Runs;
  /** For each band, the number of runs before it. */
  private readonly before: Int32Array;
  readonly count: number;

  constructor(runs: Runs) {
    let sum = 0;
    this.runs = runs;
    this.before = runs.counts.map((count) => (sum += count) - count);
    this.count = 2 * sum;
  }

  of(band: number, run: number, direction: number): number {
    return 2 * (this.before[band] + (run - this.runs.starts[band]) / RUN_SIZE) + (direction > 0 ? 0 : 1);
  }
}

/**
 * Takes the place of a scan. Of the corners that a scan would find, it leaves out those that are dead ends
 * from the point, unless the point lies in their notch.
 */
export class SightLists {
  private readonly graph: CornerGraph;
  private readonly numbers: ListNumbers;
  /** The index of each list's first entry. */
  private readonly starts: Int32Array;
  /** For each entry, its directed corner. */
  private readonly corners: Int32Array;
  /** For each entry, the two slopes of its cone. */
  private readonly slopes: Float64Array;

  private constructor(graph: CornerGraph, arrays: readonly IndexArray[]) {
    this.graph = graph;
    this.numbers = new ListNumbers(graph.scan.runs);
    [this.starts, this.corners, this.slopes] = arrays as [Int32Array, Int32Array, Float64Array];
  }

  static load(graph: CornerGraph, arrays: readonly IndexArray[]): SightLists | undefined {
    const lists = new SightLists(graph, arrays);
    return arrays.at(0)?.length === lists.numbers.count + 1 ? lists : undefined;
  }

  /**
   * Adds to `list` the corners whose cones hold a point.
   * Adding `shift` to the point gives its position in the runs.
   */
  gather({ x, y }: Point, shift: number, list: EdgeList, pinchSide = 0): EdgeList {
    const { graph, starts, corners, slopes } = this;
    const { scan } = graph;
    const { positions } = graph.corners;
    for (let direction = -1; direction <= (pinchSide === 0 ? 1 : -1); direction += 2) {
      const band = scan.runs.bandFrom(y + shift, -direction);
      const run = scan.runs.runAt(band, x + shift);
      if (run < 0) continue;
      const number = this.numbers.of(band, run, direction);
      const end = starts[number + 1];
      const edges = list.reserve(end - starts[number]);
      let { count } = list;
      for (let entry = starts[number]; entry < end; entry++) {
        const directed = corners[entry];
        const dx = x - positions[directed & ~1];
        const depth = Math.abs(y - positions[directed | 1]);
        // Every corner is written, and only one in sight is counted, since a branch would often be mispredicted.
        edges[count] = directed;
        count += +(dx >= slopes[2 * entry] * depth - EPSILON) & +(dx <= slopes[2 * entry + 1] * depth + EPSILON);
      }
      list.count = count;
    }
    return list;
  }

  /**
   * Adds the corners in whose notch one end of a path lies to the list of the other end.
   * Seen from that other end, such a corner is a dead end, so the sight lists may have left it out.
   * `edges` are those from `end`, and `list` holds those from `other`.
   */
  addNotches(end: Point, { edges, count }: EdgeList, other: Point, list: EdgeList): void {
    const { graph } = this;
    for (let edge = 0; edge < count; edge++) {
      if (!graph.deadEnds.hides(edges[edge], end)) continue;
      for (const corner of graph.siblingsOf(edges[edge] >> 1)) {
        const directed = graph.wrapFrom(other, corner);
        if (directed !== 2 * corner + (~edges[edge] & 1)) continue;
        if (!graph.deadEnds.mayHold(directed, slopeFrom(graph.corners, directed, other), end)) continue;
        if (graph.sees(graph.corners.point(corner), other)) list.reserve(1)[list.count++] = directed;
      }
    }
  }
}

/**
 * For each directed corner, the slope up to which runs must list it. That slope covers two wedges:
 *
 * - The corner's notch.
 * - The points from which the corner is no dead end. A path from those wraps it the other way.
 *   Slopes are then measured from the other face, so that one is inverted.
 */
export const liveWedges =
  ({ deadEnds }: CornerGraph) =>
  (directed: number): number =>
    Math.max(deadEnds.leastSlope(directed), 1 / deadEnds.leastSlope(directed ^ 1));

/**
 * Builds the arrays of `SightLists`. It returns none if they do not fit in `maxBytes`.
 * `wedgeOf` gives the slope up to which a directed corner is listed, or a negative number to leave the corner out.
 */
export function* buildSightLists(
  graph: CornerGraph,
  maxBytes: number,
  wedgeOf: (directed: number) => number,
  context: SearchContext,
): Task<IndexArray[]> {
  const { corners, scan } = graph;
  const numbers = new ListNumbers(scan.runs);
  const room = (maxBytes - 4 * (numbers.count + 1)) / BYTES_PER_CONE;
  if (room < 0) return [];
  const starts = new Int32Array(numbers.count + 1);
  /** Four numbers for each cone: its list, its corner as a path from that run would wrap it, and its two slopes. */
  let cones = new Float64Array(1024);
  let count = 0;
  for (let directed = 2 * FIRST_CORNER; directed < 2 * corners.count; directed++) {
    const limit = wedgeOf(directed);
    if (limit < 0) continue;
    // Only the cones matter here, and not the corners that they find.
    scan.count = 0;
    graph.scanTurn(directed, limit, (band, run, low, high, direction) => {
      // The ray with exactly that slope is in neither wedge. Left to go on, it would graze every step of a slanting wall.
      if (Math.min(slopeAt(directed, low, 1), slopeAt(directed, high, 1)) >= ALL_BUT * limit) return false;
      const number = numbers.of(band, run, direction);
      if (4 * count === cones.length) cones = withRoom(cones, cones.length + 1);
      cones[4 * count] = number;
      cones[4 * count + 1] = directed ^ 1;
      cones[4 * count + 2] = low;
      cones[4 * count++ + 3] = high;
      starts[number]++;
      return true;
    });
    if (count > room) return [];
    if (context.mustPauseAfter(1)) yield;
  }

  // A counting sort: each start is first put at its list's end, and moves down as the list is filled.
  for (let number = 0; number < numbers.count; number++) starts[number + 1] += starts[number];
  const targets = new Int32Array(count);
  const slopes = new Float64Array(2 * count);
  for (let cone = count - 1; cone >= 0; cone--) {
    const entry = --starts[cones[4 * cone]];
    targets[entry] = cones[4 * cone + 1];
    slopes[2 * entry] = cones[4 * cone + 2];
    slopes[2 * entry + 1] = cones[4 * cone + 3];
  }
  return [starts, targets, slopes];
}
