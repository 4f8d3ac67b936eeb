import { Pockets } from '../../geometry/pockets.ts';
import type { Point } from '../../grid/point.ts';
import type { Work } from '../../search/best-first.ts';
import type { Goals, Index, Place, Trail } from '../algorithm.ts';
import { BEND_IN, type CornerGraph, EDGE_SIZE, LENGTH, TURN } from './graph.ts';
import { straightExit } from './query.ts';

/** Stands for an entry when the corner in sight is itself the hub. */
const AT_HUB = -1;

/**
 * Shortest paths with no search. Every corner lists a few hubs with its distance to each, such that any two
 * corners share a hub on their shortest path. A query joins the labels of the corners that its two ends see.
 *
 * Entries are grouped by turn and sorted by the bend of their first edge, so that a query reads only those
 * that continue its own line tautly. Most corners in sight have none.
 */
export class HubLabels {
  private readonly graph: CornerGraph;
  private readonly pockets: Pockets;
  /** Where each turn's entries start. */
  private readonly starts: Int32Array;
  private readonly hubs: Int32Array;
  private readonly bends: Float32Array;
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
    this.pockets = new Pockets(graph.scan.runs);
    [this.starts, this.hubs, this.bends, this.distances, this.ways] = arrays;
    this.lengths = new Float64Array(count).fill(Infinity);
    this.entries = new Int32Array(count);
    this.reached = new Int32Array(count);
  }

  static from(
    graph: CornerGraph,
    { kind, arrays: [starts, hubs, bends, distances, ways] }: Index,
  ): HubLabels | undefined {
    if (kind !== 'hub-labels' || !(starts instanceof Int32Array) || starts.length !== 2 * graph.corners.count + 1)
      return undefined;
    const fits =
      hubs instanceof Int32Array &&
      bends instanceof Float32Array &&
      distances instanceof Float64Array &&
      ways instanceof Int32Array;
    return fits ? new HubLabels(graph, [starts, hubs, bends, distances, ways]) : undefined;
  }

  trail(start: Place, goals: Goals, work: Work): Trail | undefined {
    const { graph, starts, hubs, bends, distances, lengths } = this;
    const direct = straightExit(graph.scan.runs.floor, start, goals.places, goals, Infinity, work);
    if (direct && goals.places.length === 1) return { points: [start, direct.end], place: direct.place };

    const reachedCount = this.spreadFrom(
      start,
      goals.places.length === 1 ? this.pockets.headFor(goals.places[0]) : undefined,
    );
    let least = direct?.cost ?? Infinity;
    let bestHub = -1;
    let bestEntry = AT_HUB;
    let bestPlace = direct?.place;
    for (const place of goals.places) {
      const size = graph.look(place.x, place.y, this.pockets.headFor(start));
      const { seen } = graph;
      for (let edge = 0; edge < size; edge += EDGE_SIZE) {
        const turn = seen[edge + TURN] | 0;
        const leg = seen[edge + LENGTH] + place.tail;
        const bend = seen[edge + BEND_IN];
        if (leg + lengths[turn >> 1] < least) {
          least = leg + lengths[turn >> 1];
          bestHub = turn >> 1;
          bestEntry = AT_HUB;
          bestPlace = place;
        }
        for (let entry = starts[turn], end = starts[turn + 1]; entry < end && bends[entry] < bend; entry++) {
          const length = leg + distances[entry] + lengths[hubs[entry]];
          if (length >= least) continue;
          least = length;
          bestHub = hubs[entry];
          bestEntry = entry;
          bestPlace = place;
        }
      }
    }
    for (let index = 0; index < reachedCount; index++) lengths[this.reached[index]] = Infinity;
    if (!bestPlace) return undefined;
    if (bestHub < 0) return { points: [start, bestPlace], place: bestPlace };

    const points = this.wayToHub(start, this.entries[bestHub]);
    points.push(graph.corners.point(bestHub));
    const back = this.wayToHub(bestPlace, bestEntry);
    for (let index = back.length - 1; index >= 0; index--) points.push(back[index]);
    return { points, place: bestPlace };
  }

  /** Fills `lengths` and `entries` for the hubs of the corners that the start sees. Returns how many it lists in `reached`. */
  private spreadFrom(start: Point, pockets: Pockets | undefined): number {
    const { graph, starts, hubs, bends, distances, lengths, entries, reached } = this;
    const size = graph.look(start.x, start.y, pockets);
    const { seen } = graph;
    let count = 0;
    for (let edge = 0; edge < size; edge += EDGE_SIZE) {
      const turn = seen[edge + TURN] | 0;
      const leg = seen[edge + LENGTH];
      const bend = seen[edge + BEND_IN];
      if (lengths[turn >> 1] === Infinity) reached[count++] = turn >> 1;
      lengths[turn >> 1] = leg;
      entries[turn >> 1] = AT_HUB;
      for (let entry = starts[turn], end = starts[turn + 1]; entry < end && bends[entry] < bend; entry++) {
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
