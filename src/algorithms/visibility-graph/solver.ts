import { Scan } from '../../geometry/scan.ts';
import type { World } from '../../geometry/world.ts';
import type { Layer } from '../../grid/layer.ts';
import type { Box } from '../../grid/point.ts';
import type { Work } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Spare } from '../../search/spare.ts';
import {
  type Flood,
  type Goals,
  type Index,
  NO_INDEX,
  type PathAlgorithm,
  type Place,
  type Solver,
  type Trail,
} from '../algorithm.ts';
import { buildCornerLandmarks, type CornerLandmarks, readCornerLandmarks } from './corner-landmarks.ts';
import { CornerFlood } from './flood.ts';
import { CornerGraph } from './graph.ts';
import { buildHubLabels } from './hub-building.ts';
import { HubLabels } from './hub-labels.ts';
import { findTrail } from './query.ts';
import { CornerSearch } from './search.ts';
import { Sweep } from './sweep.ts';

/** Building an index searches the whole graph many times, so for that while it may cache up to 256 MB of it. */
const BUILDING_CACHE = 2 ** 25;
/** Corners that edits removed keep their numbers. After this many edits the graph starts afresh, which frees them. */
const EDITS_PER_GRAPH = 4096;
/** Joining labels cannot be sliced, so with more goals than this the search is used. */
const MOST_JOINED_GOALS = 16;

/** The visibility graph without `'centers'`, which is all that the default planner brings into a bundle. */
export const CORNER_GRAPH: PathAlgorithm = {
  name: 'visibility-graph',
  options: {},
  abilities: { agents: true, field: true, anyAngle: true, shortest: true },
  solver: (world) => new CornerSolver(world),
};

/** Shortest paths over the corner graph: searched, guided by landmarks, or read from hub labels. */
class CornerSolver implements Solver, Layer {
  private readonly scan: Scan;
  private readonly spare = new Spare(() => new CornerSearch());
  private graph: CornerGraph;
  private labels: HubLabels | undefined;
  private landmarks: CornerLandmarks | undefined;

  constructor(world: World) {
    this.scan = new Scan(world.runs);
    this.graph = new CornerGraph(this.scan);
    world.add(this);
  }

  /** Searches under way keep the graph that they began with. Their answers are checked when they end. */
  invalidate(box: Box): void {
    this.labels = this.landmarks = undefined;
    this.graph.noteEdit(box);
    if (this.graph.editCount > EDITS_PER_GRAPH) this.graph = new CornerGraph(this.scan);
  }

  *solve(start: Place, goals: Goals, work: Work): Task<Trail | undefined> {
    const indexed = !work.watch && goals.centres.length === 0;
    if (indexed && this.labels && goals.places.length <= MOST_JOINED_GOALS)
      return this.labels.trail(start, goals, work);
    const search = this.spare.take();
    search.begin(this.graph);
    if (indexed && this.landmarks) search.guideBy(this.landmarks);
    try {
      return yield* findTrail(search, start, goals, work);
    } finally {
      this.spare.giveBack(search);
    }
  }

  flood(goals: Goals, limit: number, work: Work): Flood {
    return new CornerFlood(this.graph, goals, limit, work);
  }

  buildIndex(maxBytes: number, onProgress: (fraction: number) => void): Index {
    const sweep = new Sweep(this.wholeGraph(BUILDING_CACHE));
    if (sweep.graph.seemsTooLarge()) return NO_INDEX;
    let shown = 0;
    const labels = buildHubLabels(sweep, maxBytes, (fraction) => {
      onProgress((shown = fraction));
    });
    const rest = (fraction: number): void => {
      onProgress(shown + (1 - shown) * fraction);
    };
    const index = labels ?? buildCornerLandmarks(sweep, maxBytes, rest);
    return sweep.graph.hasOverflowed ? NO_INDEX : index;
  }

  useIndex(index: Index): boolean {
    if (index.kind !== 'none') this.graph = this.wholeGraph();
    this.labels = HubLabels.from(this.graph, index);
    this.landmarks = readCornerLandmarks(this.graph, index);
    return index.kind === 'none' || this.labels !== undefined || this.landmarks !== undefined;
  }

  private wholeGraph(cacheLimit?: number): CornerGraph {
    const graph = new CornerGraph(this.scan, cacheLimit);
    graph.corners.listAll();
    return graph;
  }
}
