import type { Entry } from '../../../geometry/free-space.ts';
import type { Point } from '../../../grid/point.ts';
import type { IndexArray, IndexData, Job } from '../../algorithm.ts';
import { GoalSet } from '../../goal-set.ts';
import type { DirectWay } from '../../graph/exits.ts';
import type { RoughLeg } from '../../graph/search.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { slopeFrom } from '../graph/directed-corners.ts';
import { EdgeList } from '../graph/edge-list.ts';
import { directWay } from '../access.ts';
import { SightLists } from '../graph/sight-lists.ts';

type LabelArrays = [Int32Array, Int32Array, Float32Array, Float64Array, Int32Array];

/** Stands for an entry when the corner in sight is itself the hub. */
const AT_HUB = -1;

/**
 * Shortest paths with no search. Every corner lists a few hubs with its distance to each, such that any two
 * corners share a hub on their shortest path. A query joins the labels of the corners that its two ends see.
 *
 * Entries are grouped by directed corner and sorted by the slope of their first edge, so that a query reads only those
 * that continue its own line tautly.
 */
export class HubLabels {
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
  /** For each hub, the length of the best way to it from the start. Between queries every length is Infinity. */
  private readonly lengths: Float64Array;
  /** For each hub, the entry with which that way begins, or AT_HUB. */
  private readonly entries: Int32Array;
  /** The hubs whose length has been set, so that only those need be reset. */
  private readonly reached: Int32Array;
  private reachedCount = 0;

  private constructor(graph: CornerGraph, arrays: readonly IndexArray[]) {
    const { count } = graph.corners;
    this.graph = graph;
    this.sightLists = SightLists.load(graph, arrays.slice(5));
    [this.starts, this.hubs, this.slopes, this.distances, this.ways] = arrays as LabelArrays;
    this.lengths = new Float64Array(count).fill(Infinity);
    this.entries = new Int32Array(count);
    this.reached = new Int32Array(count);
  }

  static load(graph: CornerGraph, { kind, arrays }: IndexData): HubLabels | undefined {
    const fits = kind === 'hub-labels' && arrays[0].length === 2 * graph.corners.count + 1;
    return fits ? new HubLabels(graph, arrays) : undefined;
  }

  join({ start: first, goals: given, context }: Job): RoughLeg | undefined {
    const starts = this.graph.placeOf(new GoalSet([first]));
    const goals = this.graph.placeOf(given);
    let best = directWay(this.graph, starts, goals, Infinity, context);
    if (best && starts.only && goals.only) return best;
    for (const start of starts.entries)
      best = this.joinFrom(start, goals, (best?.cost ?? Infinity) - start.leadCost) ?? best;
    return best;
  }

  /** The shortest way by corners, if it is below `limit`. */
  private joinFrom(start: Entry, goals: GoalSet, limit: number): DirectWay | undefined {
    const { graph, sightLists, starts, hubs, slopes, distances, lengths, entries } = this;
    const { corners } = graph;
    const fromStart = graph.look(start, this.fromStart, goals.only, sightLists);
    let spread = 0;
    let least = limit;
    let bestHub = -1;
    let startEntry = AT_HUB;
    let goalEntry = AT_HUB;
    let bestGoal: Entry | undefined;
    for (const goal of goals.entries) {
      const before = least;
      const fromGoal = graph.look(goal, this.fromGoal, start, sightLists);
      sightLists?.addNotches(start, fromStart, goal, fromGoal);
      sightLists?.addNotches(goal, fromGoal, start, fromStart);
      spread = this.spread(start, fromStart, spread);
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
      if (least === before) continue;
      startEntry = entries[bestHub];
      bestGoal = goal;
    }
    while (this.reachedCount > 0) lengths[this.reached[--this.reachedCount]] = Infinity;
    if (!bestGoal) return undefined;

    const points = this.wayToHub(start, startEntry);
    points.push(corners.point(bestHub));
    const back = this.wayToHub(bestGoal, goalEntry);
    for (let index = back.length - 1; index >= 0; index--) points.push(back[index]);
    return { start, points, goal: bestGoal, cost: start.leadCost + least };
  }

  /**
   * Fills `lengths` and `entries` for the hubs of the corners that the start sees.
   * It skips the corners before the index `first`, which an earlier call has done.
   * Returns the number of corners in the list, which is the `first` of the next call.
   */
  private spread(start: Point, { edges, count: size }: EdgeList, first: number): number {
    const { graph, starts, hubs, slopes, distances, lengths, entries, reached } = this;
    let count = this.reachedCount;
    for (let edge = first; edge < size; edge++) {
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
    this.reachedCount = count;
    return size;
  }

  private wayToHub(from: Point, first: number): Point[] {
    const points = [from];
    for (let entry = first; entry !== AT_HUB; entry = this.ways[2 * entry + 1])
      points.push(this.graph.corners.point(this.ways[2 * entry]));
    return points;
  }
}
