// Chooses the index for even ground: hub labels where they fit, and landmarks where they do not.
import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { Indexing } from '../../algorithm.ts';
import { CornerGraph } from '../graph/corner-graph.ts';
import { buildCornerLandmarks, loadCornerLandmarks } from './corner-landmarks.ts';
import { CornerDijkstra } from './dijkstra.ts';
import { buildHubLabels } from './hub-building.ts';
import { HubLabels } from './hub-labels.ts';

/** Building an index searches the whole graph many times, which takes too long with more edges than this. */
const MOST_EDGES = 2 ** 23;

/** A graph whose corners are all numbered, in an order that depends on the map alone. */
function wholeGraph(map: AgentMap, cacheLimit?: number): CornerGraph {
  const graph = CornerGraph.of(map, cacheLimit);
  graph.corners.listAll();
  return graph;
}

export const CORNER_INDEXING: Indexing = {
  build(map, maxBytes, onProgress) {
    if (map.rule === 'centers') return undefined;
    const dijkstra = new CornerDijkstra(wholeGraph(map, MOST_EDGES));
    if (dijkstra.graph.seemsTooLarge()) return undefined;
    let shown = 0;
    const labels = buildHubLabels(dijkstra, maxBytes, (fraction) => {
      onProgress((shown = fraction));
    });
    const rest = (fraction: number): void => {
      onProgress(shown + (1 - shown) * fraction);
    };
    const index = labels ?? buildCornerLandmarks(dijkstra, maxBytes, rest);
    return dijkstra.graph.cache.hasOverflowed ? undefined : index;
  },
  load(map, data) {
    // A disc's passages follow every edit, so an index that uses them cannot be frozen.
    const graph = map.passages ? wholeGraph(map) : wholeGraph(map).frozen();
    const index = HubLabels.load(graph, data) ?? loadCornerLandmarks(map, graph, data);
    return index && Object.assign(index, { space: map.passages ? undefined : graph.scan.runs.space });
  },
};
