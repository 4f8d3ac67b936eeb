import { Scan } from '../../geometry/scan.ts';
import type { World } from '../../geometry/world.ts';
import type { Layer } from '../../grid/layer.ts';
import type { Box } from '../../grid/point.ts';
import type { Work } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Spare } from '../../search/spare.ts';
import { type Flood, type Goals, type Index, NO_INDEX, type Place, type Solver, type Trail } from '../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf } from '../landmarks.ts';
import { FIRST_CORNER } from './corners.ts';
import { CornerFlood } from './flood.ts';
import { CornerGraph } from './graph.ts';
import { buildHubLabels } from './hub-building.ts';
import { HubLabels } from './hub-labels.ts';
import { findTrail } from './query.ts';
import { CornerSearch } from './search.ts';
import { Sweep } from './sweep.ts';

const LANDMARKS = 16;
const SEED_SAMPLES = 8;
/** Corners that edits removed keep their numbers. After this many edits the graph starts afresh, which frees them. */
const EDITS_PER_GRAPH = 4096;
/** Joining labels cannot be sliced, so with more goals than this the search is used. */
const MOST_JOINED_GOALS = 16;

/** Shortest paths over the corner graph: searched, guided by landmarks, or read from hub labels. */
export class CornerSolver implements Solver, Layer {
  private readonly scan: Scan;
  private readonly spare = new Spare(() => new CornerSearch());
  private graph: CornerGraph;
  private labels: HubLabels | undefined;
  private landmarks: { table: Float32Array; count: number; rounding: number } | undefined;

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
    if (indexed && this.landmarks) {
      search.landmarks = new LandmarkBound(this.landmarks.table, this.landmarks.count);
      search.rounding = this.landmarks.rounding;
    }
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
    const sweep = new Sweep(this.wholeGraph());
    let shown = 0;
    const labels = buildHubLabels(sweep, maxBytes, (fraction) => {
      onProgress((shown = fraction));
    });
    const rest = (fraction: number): void => {
      onProgress(shown + (1 - shown) * fraction);
    };
    return labels ?? buildCornerLandmarks(sweep, maxBytes, rest);
  }

  useIndex(index: Index): boolean {
    if (index.kind === 'none') return true;
    const graph = this.wholeGraph();
    const [table, rounding] = index.arrays;
    const count = table.length / graph.corners.count;
    const guides = index.kind === 'corner-landmarks' && table instanceof Float32Array && Number.isInteger(count);
    this.graph = graph;
    this.labels = HubLabels.from(graph, index);
    this.landmarks = guides ? { table, count, rounding: rounding[0] } : undefined;
    return guides || this.labels !== undefined;
  }

  private wholeGraph(): CornerGraph {
    const graph = new CornerGraph(this.scan);
    graph.corners.listAll();
    return graph;
  }
}

/** The distances are those of the graph itself, taut or not, so they obey the triangle inequality on its edges. */
function buildCornerLandmarks(sweep: Sweep, maxBytes: number, onProgress: (fraction: number) => void): Index {
  const nodes = sweep.graph.corners.count;
  const count = landmarksThatFit(nodes, LANDMARKS, maxBytes - Float64Array.BYTES_PER_ELEMENT);
  if (count < 1 || nodes === FIRST_CORNER) return NO_INDEX;
  const { frontier } = sweep.search;
  let seed = FIRST_CORNER;
  for (let sample = 0, most = 0; sample < SEED_SAMPLES && 2 * most < nodes; sample++) {
    const corner = FIRST_CORNER + Math.floor(((sample + 0.5) / SEED_SAMPLES) * (nodes - FIRST_CORNER));
    let reached = 0;
    sweep.run(corner, false, () => ++reached > 0);
    if (reached > most) [seed, most] = [corner, reached];
  }
  const measure = (from: number): ((corner: number) => number) => {
    sweep.run(from, false, () => true);
    return (corner) => frontier.costTo(corner);
  };
  const table = buildLandmarks(nodes, count, seed, measure, onProgress);
  return { kind: 'corner-landmarks', arrays: [table, Float64Array.of(roundingOf(table))] };
}
