import { Scan } from '../../geometry/scan.ts';
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Layer } from '../../grid/layer.ts';
import type { Box } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { ScratchPool } from '../../search/scratch-pool.ts';
import {
  type Flood,
  type GoalSet,
  type IndexData,
  NO_INDEX,
  type PathAlgorithm,
  type Entry,
  type Solver,
  type Solution,
} from '../algorithm.ts';
import { buildCornerLandmarks, type CornerLandmarks, readCornerLandmarks } from './indexes/corner-landmarks.ts';
import { CornerFlood } from './search/flood.ts';
import { CornerGraph } from './graph/corner-graph.ts';
import { buildHubLabels } from './indexes/hub-building.ts';
import { HubLabels } from './indexes/hub-labels.ts';
import { findTrail } from './search/a-star.ts';
import { CornerSearch } from './search/corner-search.ts';
import { CornerDijkstra } from './indexes/dijkstra.ts';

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
  solver: (map) => new CornerSolver(map),
};

/** Shortest paths over the corner graph: searched, guided by landmarks, or read from hub labels. */
class CornerSolver implements Solver, Layer {
  private readonly scan: Scan;
  private readonly pool = new ScratchPool(() => new CornerSearch());
  private graph: CornerGraph;
  private labels: HubLabels | undefined;
  private landmarks: CornerLandmarks | undefined;

  constructor(map: AgentMap) {
    this.scan = new Scan(map.runs);
    this.graph = new CornerGraph(this.scan);
    map.add(this);
  }

  /** Searches under way keep the graph that they began with. Their answers are checked when they end. */
  invalidate(box: Box): void {
    this.labels = this.landmarks = undefined;
    this.graph.noteEdit(box);
    if (this.graph.editCount > EDITS_PER_GRAPH) this.graph = new CornerGraph(this.scan);
  }

  *solve(start: Entry, goals: GoalSet, context: SearchContext): Task<Solution | undefined> {
    const indexed = !context.watch && goals.centres.length === 0;
    if (indexed && this.labels && goals.entries.length <= MOST_JOINED_GOALS)
      return this.labels.trail(start, goals, context);
    const search = this.pool.take();
    search.begin(this.graph);
    if (indexed && this.landmarks) search.guideBy(this.landmarks);
    try {
      return yield* findTrail(search, start, goals, context);
    } finally {
      this.pool.giveBack(search);
    }
  }

  flood(goals: GoalSet, limit: number, context: SearchContext): Flood {
    return new CornerFlood(this.graph, goals, limit, context);
  }

  buildIndex(maxBytes: number, onProgress: (fraction: number) => void): IndexData {
    const dijkstra = new CornerDijkstra(this.wholeGraph(BUILDING_CACHE));
    if (dijkstra.graph.seemsTooLarge()) return NO_INDEX;
    let shown = 0;
    const labels = buildHubLabels(dijkstra, maxBytes, (fraction) => {
      onProgress((shown = fraction));
    });
    const rest = (fraction: number): void => {
      onProgress(shown + (1 - shown) * fraction);
    };
    const index = labels ?? buildCornerLandmarks(dijkstra, maxBytes, rest);
    return dijkstra.graph.hasOverflowed ? NO_INDEX : index;
  }

  useIndex(index: IndexData): boolean {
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
