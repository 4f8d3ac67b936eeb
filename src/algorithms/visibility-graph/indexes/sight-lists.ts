// Sight is symmetric. So a scan from every corner, made once, tells each run which corners can be seen from it.
//
//        c########
//         \`.  ###
//          \  `.            The run lists c with the cone that entered it. A run has no walls inside,
//     +-----\----`.---+     so p sees c exactly if it lies in that cone.
//     |      \  p  `. |
//     +---------------+
import { closedPinch, EPSILON } from '../../../geometry/free-space.ts';
import { RUN_SIZE, type Runs } from '../../../geometry/runs.ts';
import { sees } from '../../../geometry/sight.ts';
import { withRoom } from '../../../grid/layer.ts';
import type { Point } from '../../../grid/point.ts';
import type { IndexArray } from '../../algorithm.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { FIRST_CORNER } from '../graph/corners.ts';
import { ALL_BUT, canTurnTo, leavesTowardsY, scanWedge, slopeAt, slopeFrom } from '../graph/directed-corners.ts';
import type { EdgeList } from '../graph/edge-list.ts';

const BYTES_PER_CONE = 20;

/** Numbers the lists by the map alone: two for each run, of the cones that come down into it and of those that come up. */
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
  /** Where each list starts. An entry is a directed corner, and the two slopes of its cone. */
  private readonly starts: Int32Array;
  private readonly corners: Int32Array;
  private readonly slopes: Float64Array;

  private constructor(graph: CornerGraph, numbers: ListNumbers, arrays: [Int32Array, Int32Array, Float64Array]) {
    this.graph = graph;
    this.numbers = numbers;
    [this.starts, this.corners, this.slopes] = arrays;
  }

  static load(graph: CornerGraph, [starts, corners, slopes]: readonly IndexArray[]): SightLists | undefined {
    const numbers = new ListNumbers(graph.scan.runs);
    const fits = starts instanceof Int32Array && corners instanceof Int32Array && slopes instanceof Float64Array;
    return fits && starts.length === numbers.count + 1
      ? new SightLists(graph, numbers, [starts, corners, slopes])
      : undefined;
  }

  look({ x, y }: Point, list: EdgeList): EdgeList {
    const { graph, starts, corners, slopes } = this;
    const { scan } = graph;
    const { positions } = graph.corners;
    const pinchSide = closedPinch(scan.runs.space, x, y);
    list.count = 0;
    scan.clear(x, y);
    scan.level(x, y, pinchSide);
    graph.addFound(list);
    for (let direction = -1; direction <= (pinchSide === 0 ? 1 : -1); direction += 2) {
      const band = scan.runs.bandFrom(y, -direction);
      const run = scan.runs.runAt(band, x);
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
   * Where one end lies in a corner's notch, the other end's list may lack that corner, as a dead end. A path with two
   * turns or more is safe, since each end's first corner leads on to another, and so is no dead end. This finds the paths
   * with one turn: it returns the corner of the shortest, or -1 if none is shorter than `limit`.
   */
  turnAtNotch(start: Point, fromStart: EdgeList, goal: Point, fromGoal: EdgeList, limit: number): number {
    const { corners, deadEnds, scan } = this.graph;
    let best = -1;
    let least = limit;
    for (let side = 0; deadEnds && side < 2; side++) {
      const end = side === 0 ? start : goal;
      const other = side === 0 ? goal : start;
      const { edges, count } = side === 0 ? fromStart : fromGoal;
      for (let edge = 0; edge < count; edge++) {
        const directed = edges[edge];
        if (!deadEnds.hides(directed, end) || !canTurnTo(corners, directed, slopeFrom(corners, directed, end), other))
          continue;
        const length = corners.distanceTo(directed >> 1, end) + corners.distanceTo(directed >> 1, other);
        if (
          length >= least ||
          !sees(scan.runs.space, corners.positions[directed & ~1], corners.positions[directed | 1], other.x, other.y)
        )
          continue;
        best = directed >> 1;
        least = length;
      }
    }
    return best;
  }
}

/** The arrays of `SightLists`, or none if they do not fit, or if the agent is a disc with passages. */
export function buildSightLists({ corners, scan, deadEnds }: CornerGraph, maxBytes: number): IndexArray[] {
  const numbers = new ListNumbers(scan.runs);
  const room = (maxBytes - 4 * (numbers.count + 1)) / BYTES_PER_CONE;
  if (!deadEnds || room < 0) return [];
  const starts = new Int32Array(numbers.count + 1);
  /** Four numbers a cone: its list, the corner as a path from there would wrap it, and its slopes. */
  let cones = new Float64Array(1024);
  let count = 0;
  for (let directed = 2 * FIRST_CORNER; directed < 2 * corners.count; directed++) {
    // Two wedges need the corner in their lists: its notch, and the points from which it is no dead end. A path from
    // those wraps it the other way, where slopes are measured from the other face, and so are the inverse of these.
    const limit = Math.max(deadEnds.leastSlope(directed), 1 / deadEnds.leastSlope(directed ^ 1));
    const direction = leavesTowardsY(corners, directed);
    // Only the cones matter here, and not the corners that they find.
    scan.count = 0;
    scanWedge(scan, corners, directed, limit, (band, run, low, high) => {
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
  }

  // A counting sort: each start is first put at its list's end, and moves down as the list is filled.
  for (let number = 0; number < numbers.count; number++) starts[number + 1] += starts[number];
  const [targets, slopes] = [new Int32Array(count), new Float64Array(2 * count)];
  for (let cone = count - 1; cone >= 0; cone--) {
    const entry = --starts[cones[4 * cone]];
    targets[entry] = cones[4 * cone + 1];
    slopes[2 * entry] = cones[4 * cone + 2];
    slopes[2 * entry + 1] = cones[4 * cone + 3];
  }
  return [starts, targets, slopes];
}
