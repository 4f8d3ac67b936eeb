import type { Entry } from '../../../geometry/free-space.ts';
import type { Point } from '../../../grid/point.ts';
import type { SearchContext } from '../../../search/best-first.ts';
import { answered, type Task } from '../../../search/budget.ts';
import type { Index, IndexData, Solution } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { EdgeList } from '../graph/edge-list.ts';

/** Joining labels cannot be sliced, so with more goals than this the search is used. */
const MOST_JOINED_GOALS = 16;
/** Stands for an entry when the corner in sight is itself the hub. */
const AT_HUB = -1;

/**
 * Shortest paths with no search. Every corner lists a few hubs with its distance to each, such that any two
 * corners share a hub on their shortest path. A query joins the labels of the corners that its two ends see.
 *
 * Entries are grouped by directed corner and sorted by the slope of their first edge, so that a query reads only those
 * that continue its own line tautly. Most corners in sight have none.
 */
export class HubLabels implements Index {
  private readonly graph: CornerGraph;
  private readonly seen = new EdgeList();
  /** Where each directed corner's entries start. */
  private readonly starts: Int32Array;
  private readonly hubs: Int32Array;
  private readonly slopes: Float32Array;
  private readonly distances: Float64Array;
  /** Two numbers an entry: its corner, and the entry of the next corner on the way to the hub. */
  private readonly ways: Int32Array;
  /** For each hub, the best way to it from the start. Between queries every length is Infinity. */
  private readonly lengths: Float64Array;
  private readonly entries: Int32Array;
  private readonly reached: Int32Array;

  private constructor(graph: CornerGraph, arrays: [Int32Array, Int32Array, Float32Array, Float64Array, Int32Array]) {
    const { count } = graph.corners;
    this.graph = graph;
    [this.starts, this.hubs, this.slopes, this.distances, this.ways] = arrays;
    this.lengths = new Float64Array(count).fill(Infinity);
    this.entries = new Int32Array(count);
    this.reached = new Int32Array(count);
  }

  static load(
    graph: CornerGraph,
    { kind, arrays: [starts, hubs, slopes, distances, ways] }: IndexData,
  ): HubLabels | undefined {
    if (kind !== 'hub-labels' || !(starts instanceof Int32Array) || starts.length !== 2 * graph.corners.count + 1)
      return undefined;
    const fits =
      hubs instanceof Int32Array &&
      slopes instanceof Float32Array &&
      distances instanceof Float64Array &&
      ways instanceof Int32Array;
    return fits ? new HubLabels(graph, [starts, hubs, slopes, distances, ways]) : undefined;
  }

  accepts(goals: GoalSet): boolean {
    return goals.range === 0 && goals.entries.length <= MOST_JOINED_GOALS;
  }

  solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined> {
    return answered(this.join(start, goals, context));
  }

  private join(start: Entry, goals: GoalSet, context: SearchContext): Solution | undefined {
    const { graph, starts, hubs, slopes, distances, lengths } = this;
    const direct = goals.directExit(graph.scan.runs.space, start, Infinity, context);
    if (direct && goals.entries.length === 1) return { points: [start, direct.goal], goal: direct.goal };

    const reachedCount = this.spreadFrom(start);
    let least = direct?.cost ?? Infinity;
    let bestHub = -1;
    let bestEntry = AT_HUB;
    let bestGoal = direct?.goal;
    for (const goal of goals.entries) {
      const { edges: seen, count: size } = graph.look(goal, this.seen);
      for (let edge = 0; edge < size; edge++) {
        const directed = seen[edge];
        const leg = graph.corners.distanceTo(directed >> 1, goal) + goal.leadCost;
        const slope = graph.corners.slopeFrom(directed, goal);
        if (leg + lengths[directed >> 1] < least) {
          least = leg + lengths[directed >> 1];
          bestHub = directed >> 1;
          bestEntry = AT_HUB;
          bestGoal = goal;
        }
        for (let entry = starts[directed], end = starts[directed + 1]; entry < end && slopes[entry] < slope; entry++) {
          const length = leg + distances[entry] + lengths[hubs[entry]];
          if (length >= least) continue;
          least = length;
          bestHub = hubs[entry];
          bestEntry = entry;
          bestGoal = goal;
        }
      }
    }
    for (let index = 0; index < reachedCount; index++) lengths[this.reached[index]] = Infinity;
    if (!bestGoal) return undefined;
    if (bestHub < 0) return { points: [start, bestGoal], goal: bestGoal };

    const points = this.wayToHub(start, this.entries[bestHub]);
    points.push(graph.corners.point(bestHub));
    const back = this.wayToHub(bestGoal, bestEntry);
    for (let index = back.length - 1; index >= 0; index--) points.push(back[index]);
    return { points, goal: bestGoal };
  }

  /** Fills `lengths` and `entries` for the hubs of the corners that the start sees. Returns how many it lists in `reached`. */
  private spreadFrom(start: Point): number {
    const { graph, starts, hubs, slopes, distances, lengths, entries, reached } = this;
    const { edges: seen, count: size } = graph.look(start, this.seen);
    let count = 0;
    for (let edge = 0; edge < size; edge++) {
      const directed = seen[edge];
      const leg = graph.corners.distanceTo(directed >> 1, start);
      const slope = graph.corners.slopeFrom(directed, start);
      if (lengths[directed >> 1] === Infinity) reached[count++] = directed >> 1;
      lengths[directed >> 1] = leg;
      entries[directed >> 1] = AT_HUB;
      for (let entry = starts[directed], end = starts[directed + 1]; entry < end && slopes[entry] < slope; entry++) {
        const hub = hubs[entry];
        const length = leg + distances[entry];
        if (length >= lengths[hub]) continue;
        if (lengths[hub] === Infinity) reached[count++] = hub;
        lengths[hub] = length;
        entries[hub] = entry;
      }
    }
    return count;
  }

  private wayToHub(from: Point, first: number): Point[] {
    const points = [from];
    for (let entry = first; entry !== AT_HUB; entry = this.ways[2 * entry + 1])
      points.push(this.graph.corners.point(this.ways[2 * entry]));
    return points;
  }
}
