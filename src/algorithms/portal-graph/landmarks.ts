// The index for ground with costs: every block's table, and the distances from a few landmarks to every portal.
import type { AgentMap } from '../../geometry/agent-map.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import type { IndexArray } from '../algorithm.ts';
import { buildLandmarks, LandmarkBound, landmarksThatFit, roundingOf, seedInLargestPart } from '../landmarks.ts';
import { FIRST_PORTAL, PortalGraph } from './graph.ts';
import { PortalTree } from './portal-tree.ts';
import type { PortalGuide } from './search.ts';

/** A portal's distances then fill one cache line. */
const WANTED = 16;
/** The share of the progress bar that goes to the tables. */
const TABLE_SHARE = 0.85;
export const PORTAL_ARRAYS = 4;

/** A graph whose portals are all numbered, in an order that depends on the map alone. */
function wholeGraph(map: AgentMap, terrain: Terrain): PortalGraph {
  const graph = new PortalGraph(map);
  for (const block of graph.tables.keys())
    for (const vertex of graph.blocks.portalsOf(block, terrain)) graph.numberOf(vertex);
  for (const point of map.passages?.graph.allWaypoints() ?? []) graph.numberOfWaypoint(point);
  return graph;
}

/** The landmarks come first, and the tables are kept too if they fit. If not, they are made again as searches need them. */
export function buildPortalIndex(
  map: AgentMap,
  terrain: Terrain,
  maxBytes: number,
  onProgress: (fraction: number) => void,
): IndexArray[] | undefined {
  const graph = wholeGraph(map, terrain);
  const room = maxBytes - Float64Array.BYTES_PER_ELEMENT;
  const count = landmarksThatFit(graph.count, WANTED, room);
  if (count < 1 || graph.count === FIRST_PORTAL) return undefined;
  const starts = new Int32Array(graph.tables.length + 1);
  for (const block of graph.tables.keys()) {
    starts[block + 1] = starts[block] + graph.tableOf(block, terrain).length;
    if (block % 64 === 0) onProgress((TABLE_SHARE * block) / graph.tables.length);
  }

  const measure = (from: number): ((portal: number) => number) => {
    const tree = new PortalTree(graph, terrain);
    tree.seed(from, 0);
    while (tree.frontier.size > 0) tree.expand(tree.frontier.pop());
    return (portal) => tree.costTo(portal);
  };
  const portals = Array.from({ length: graph.count - FIRST_PORTAL }, (_, index) => FIRST_PORTAL + index);
  const distances = buildLandmarks(graph.count, count, seedInLargestPart(portals, measure), measure, (fraction) => {
    onProgress(TABLE_SHARE + (1 - TABLE_SHARE) * fraction);
  });

  const size = starts[graph.tables.length];
  const keepsTables = distances.byteLength + starts.byteLength + size * Float64Array.BYTES_PER_ELEMENT <= room;
  const tables = new Float64Array(keepsTables ? size : 0);
  for (const block of keepsTables ? graph.tables.keys() : []) tables.set(graph.tableOf(block, terrain), starts[block]);
  return [distances, Float64Array.of(roundingOf(distances)), keepsTables ? starts : new Int32Array(0), tables];
}

export function loadPortalIndex(
  map: AgentMap,
  terrain: Terrain,
  [distances, rounding, starts, tables]: readonly IndexArray[],
): { graph: PortalGraph; makeGuide: () => PortalGuide } | undefined {
  const graph = wholeGraph(map, terrain);
  const count = distances.length / graph.count;
  if (!(distances instanceof Float32Array) || !(tables instanceof Float64Array) || !Number.isInteger(count))
    return undefined;
  for (let block = 0; block + 1 < starts.length; block++)
    graph.tables[block] = tables.subarray(starts[block], starts[block + 1]);
  return { graph, makeGuide: () => ({ bound: new LandmarkBound(distances, count), rounding: rounding[0] }) };
}
