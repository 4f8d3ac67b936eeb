import type { Entry } from '../../../geometry/free-space.ts';
import type { Point } from '../../../grid/point.ts';
import type { SearchContext } from '../../../search/best-first.ts';
import { answered, type Task } from '../../../search/budget.ts';
import type { Index, IndexData, Solution } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { slopeFrom } from '../graph/directed-corners.ts';
import { EdgeList } from '../graph/edge-list.ts';
import { SightLists } from './sight-lists.ts';

/** Joining labels cannot be sliced, so with more goals than this the search is used. */
const MOST_JOINED_GOALS = 16;
/** Stands for an entry when the corner in sight is itself the hub. */
const AT_HUB = -1;

/**
 * Shortest paths with no search. Every corner lists a few hubs with its distance to each, such that any two
 * corners share a hub on their shortest path. A query joins the labels of the corners that its two ends see.
 *
 * Entries are grouped by directed corner and sorted by the slope of their first edge, so that a query reads only those
 * that continue its own line tautly.
 */
export class HubLabels implements Index {
  private readonly graph: CornerGraph;
  /** Without these, a query scans from both ends. */
  private readonly sightLists: SightLists | undefined;
  private readonly fromStart = new EdgeList();
  private readonly fromGoal = new EdgeList();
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

  private constructor(
    graph: CornerGraph,
    arrays: [Int32Array, Int32Array, Float32Array, Float64Array, Int32Array],
    sightLists: SightLists | undefined,
  ) {
    const { count } = graph.corners;
    this.graph = graph;
    this.sightLists = sightLists;
    [this.starts, this.hubs, this.slopes, this.distances, this.ways] = arrays;
    this.lengths = new Float64Array(count).fill(Infinity);
    this.entries = new Int32Array(count);
    this.reached = new Int32Array(count);
  }

  static load(
    graph: CornerGraph,
    { kind, arrays: [starts, hubs, slopes, distances, ways, ...rest] }: IndexData,
  ): HubLabels | undefined {
    if (kind !== 'hub-labels' || !(starts instanceof Int32Array) || starts.length !== 2 * graph.corners.count + 1)
      return undefined;
    const fits =
      hubs instanceof Int32Array &&
      slopes instanceof Float32Array &&
      distances instanceof Float64Array &&
      ways instanceof Int32Array;
    return fits
      ? new HubLabels(graph, [starts, hubs, slopes, distances, ways], SightLists.load(graph, rest))
      : undefined;
  }

  accepts(goals: GoalSet): boolean {
    return goals.range === 0 && goals.entries.length <= MOST_JOINED_GOALS;
  }

  solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined> {
    return answered(this.join(start, goals, context));
  }

  private join(start: Entry, goals: GoalSet, context: SearchContext): Solution | undefined {
    const { graph, sightLists, starts, hubs, slopes, distances, lengths, entries } = this;
    const { corners } = graph;
    const direct = goals.directExit(graph.scan.runs.space, start, Infinity, context);
    if (direct && goals.entries.length === 1) return { points: [start, direct.goal], goal: direct.goal };

    const fromStart = (sightLists ?? graph).look(start, this.fromStart);
    const reachedCount = this.spread(start, fromStart);
    let least = direct?.cost ?? Infinity;
    let bestHub = -1;
    let startEntry = AT_HUB;
    let goalEntry = AT_HUB;
    let bestGoal = direct?.goal;
    for (const goal of goals.entries) {
      const before = least;
      const fromGoal = (sightLists ?? graph).look(goal, this.fromGoal);
      for (let edge = 0; edge < fromGoal.count; edge++) {
        const directed = fromGoal.edges[edge];
        const leg = corners.distanceTo(directed >> 1, goal) + goal.leadCost;
        const slope = slopeFrom(corners, directed, goal);
        if (leg + lengths[directed >> 1] < least) {
          least = leg + lengths[directed >> 1];
          bestHub = directed >> 1;
          goalEntry = AT_HUB;
        }
        for (let entry = starts[directed], end = starts[directed + 1]; entry < end && slopes[entry] < slope; entry++) {
          const length = leg + distances[entry] + lengths[hubs[entry]];
          if (length >= least) continue;
          least = length;
          bestHub = hubs[entry];
          goalEntry = entry;
        }
      }
      if (least < before) startEntry = entries[bestHub];

      const turn = sightLists?.turnAtNotch(start, fromStart, goal, fromGoal, least - goal.leadCost) ?? -1;
      if (turn >= 0) {
        least = corners.distanceTo(turn, start) + corners.distanceTo(turn, goal) + goal.leadCost;
        bestHub = turn;
        startEntry = goalEntry = AT_HUB;
      }
      if (least < before || turn >= 0) bestGoal = goal;
    }
    for (let index = 0; index < reachedCount; index++) lengths[this.reached[index]] = Infinity;
    if (!bestGoal) return undefined;
    if (bestHub < 0) return { points: [start, bestGoal], goal: bestGoal };

    const points = this.wayToHub(start, startEntry);
    points.push(corners.point(bestHub));
    const back = this.wayToHub(bestGoal, goalEntry);
    for (let index = back.length - 1; index >= 0; index--) points.push(back[index]);
    return { points, goal: bestGoal };
  }

  /** Fills `lengths` and `entries` for the hubs of the corners that the start sees. Returns how many it lists in `reached`. */
  private spread(start: Point, { edges, count: size }: EdgeList): number {
    const { graph, starts, hubs, slopes, distances, lengths, entries, reached } = this;
    let count = 0;
    for (let edge = 0; edge < size; edge++) {
      const directed = edges[edge];
      const leg = graph.corners.distanceTo(directed >> 1, start);
      const slope = slopeFrom(graph.corners, directed, start);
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
