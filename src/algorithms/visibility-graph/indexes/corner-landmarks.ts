import { type IndexData, NO_INDEX } from '../../algorithm.ts';
import { buildLandmarks, landmarksThatFit, roundingOf } from '../../landmarks.ts';
import { FIRST_CORNER } from '../graph/corners.ts';
import { SLOPE_OUT, type CornerGraph } from '../graph/corner-graph.ts';
import type { CornerDijkstra } from './dijkstra.ts';

const WANTED = 16;
const SEED_SAMPLES = 8;

/** What guides the search where hub labels would be too large. */
export interface CornerLandmarks {
  /** The distances are those of the graph itself, taut or not, so they obey the triangle inequality on its edges. */
  table: Float32Array;
  count: number;
  /** What the table's rounding may have added to a bound. */
  rounding: number;
  /** For each turn, the least bend of its edges. A path that comes in with no more than that is at a dead end. */
  leastSlopes: Float32Array;
}

export function readCornerLandmarks(
  { corners }: CornerGraph,
  { kind, arrays: [table, leastSlopes, rounding] }: IndexData,
): CornerLandmarks | undefined {
  const fits = kind === 'corner-landmarks' && table instanceof Float32Array && leastSlopes instanceof Float32Array;
  if (!fits || leastSlopes.length !== 2 * corners.count) return undefined;
  const count = table.length / corners.count;
  return Number.isInteger(count) ? { table, count, rounding: rounding[0], leastSlopes } : undefined;
}

export function buildCornerLandmarks(
  dijkstra: CornerDijkstra,
  maxBytes: number,
  onProgress: (fraction: number) => void,
): IndexData {
  const { graph, search } = dijkstra;
  const nodes = graph.corners.count;
  const leastSlopes = new Float32Array(2 * nodes);
  const count = landmarksThatFit(nodes, WANTED, maxBytes - leastSlopes.byteLength - Float64Array.BYTES_PER_ELEMENT);
  if (count < 1 || nodes === FIRST_CORNER) return NO_INDEX;
  let [seed, most] = [FIRST_CORNER, 0];
  for (const corner of graph.corners.sample(SEED_SAMPLES)) {
    if (2 * most >= nodes) break;
    let reached = 0;
    dijkstra.run(corner, false, () => ++reached > 0);
    if (reached > most) [seed, most] = [corner, reached];
  }
  const measure = (from: number): ((corner: number) => number) => {
    dijkstra.run(from, false, () => true);
    return (corner) => search.frontier.costTo(corner);
  };
  const table = buildLandmarks(nodes, count, seed, measure, onProgress);
  for (let directed = 2 * FIRST_CORNER; directed < 2 * nodes; directed++) {
    const first = graph.edgesOf(directed);
    const slope = first < graph.end ? graph.edges[first + SLOPE_OUT] : Infinity;
    // Never rounded up, which would lose paths.
    leastSlopes[directed] = Math.fround(slope) <= slope ? slope : slope * (1 - 2 ** -22);
  }
  return { kind: 'corner-landmarks', arrays: [table, leastSlopes, Float64Array.of(roundingOf(table))] };
}
