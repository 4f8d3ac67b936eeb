import type { AgentMap } from '../../../geometry/agent-map.ts';
import { SearchContext } from '../../../search/best-first.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { CornerSearch } from '../search.ts';

/** Searches outward from one corner after another, as the building of an index does. */
export class CornerDijkstra {
  readonly graph: CornerGraph;
  readonly search: CornerSearch;

  constructor(map: AgentMap, graph: CornerGraph) {
    this.search = new CornerSearch(map);
    this.graph = graph;
  }

  /**
   * Searches from the corner `root`.
   * `goOn` is told of each corner as it closes, and says whether to expand it.
   * With `taut`, only the edges that keep a path taut are followed. Without it, every edge is.
   */
  run(root: number, taut: boolean, goOn: (corner: number) => boolean): void {
    const { search, graph } = this;
    const { frontier } = search;
    search.begin(graph, new SearchContext());
    frontier.open(root, root, 0, 0);
    // Once the graph has outgrown its cache, every run would scan all of it again. The index is then given up.
    while (frontier.size > 0 && !graph.cache.hasOverflowed) {
      const corner = frontier.pop();
      if (!goOn(corner)) continue;
      if (taut && corner !== root) {
        search.expand(corner);
      } else {
        search.slopes[corner] = Infinity;
        for (const directed of [2 * corner, 2 * corner + 1]) {
          search.directedCorners[corner] = directed;
          search.expand(corner, 0, taut);
        }
      }
    }
  }
}
