// Landmarks guide the search where hub labels would be too large. Their distances are those of the graph
// itself, taut or not, so they obey the triangle inequality on its edges.
import type { IndexData } from '../../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf } from '../../landmarks.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { FIRST_CORNER } from '../graph/corners.ts';
import { slopeOut } from '../graph/directed-corners.ts';
import type { CornerGuide } from '../search.ts';
import type { CornerDijkstra } from './dijkstra.ts';

const KIND = 'corner-landmarks';
/**
 * How many landmarks to build. In noise, twice as many would save another tenth of a query's time.
 * They would also take twice as long to build.
 */
const WANTED = 32;

export function loadCornerLandmarks(graph: CornerGraph, { kind, arrays }: IndexData): CornerGuide | undefined {
  const [table, leastSlopes, rounding] = arrays;
  const { count } = graph.corners;
  if (kind !== KIND || !(table instanceof Float32Array) || !(leastSlopes instanceof Float32Array)) return undefined;
  if (leastSlopes.length !== 2 * count || table.length % count !== 0) return undefined;
  return { bound: new LandmarkBound(table, table.length / count, rounding[0]), leastSlopes };
}

export function buildCornerLandmarks(
  dijkstra: CornerDijkstra,
  maxBytes: number,
  onProgress: (fraction: number) => void,
): IndexData | undefined {
  const { graph, search } = dijkstra;
  const nodes = graph.corners.count;
  const leastSlopes = new Float32Array(2 * nodes);
  const count = landmarksThatFit(nodes, WANTED, maxBytes - leastSlopes.byteLength - Float64Array.BYTES_PER_ELEMENT);
  if (count < 1 || nodes === FIRST_CORNER) return undefined;
  const measure = (from: number): ((corner: number) => number) => {
    dijkstra.run(from, false, () => true);
    return (corner) => search.frontier.costTo(corner);
  };
  const table = buildLandmarks([...graph.byStrip()].flat(), nodes, count, measure, onProgress);
  for (let directed = 2 * FIRST_CORNER; directed < 2 * nodes; directed++) {
    graph.scanIfNew(directed);
    const first = graph.cache.startOf(directed);
    const hasEdges = first < graph.cache.endOf(directed);
    const slope = hasEdges ? slopeOut(graph.corners, directed, graph.cache.edges[first]) : Infinity;
    // The slope is stored in 32 bits. It must never be rounded up, which would lose paths.
    leastSlopes[directed] = Math.fround(slope) <= slope ? slope : slope * (1 - 2 ** -22);
  }
  return { kind: KIND, arrays: [table, leastSlopes, Float64Array.of(roundingOf(table))] };
}
