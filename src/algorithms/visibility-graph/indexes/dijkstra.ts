import type { CornerGraph } from '../graph/corner-graph.ts';
import { CornerSearch } from '../search/corner-search.ts';

/** Searches outward from one corner after another, as the building of an index does. */
export class CornerDijkstra {
  readonly graph: CornerGraph;
  readonly search = new CornerSearch();

  constructor(graph: CornerGraph) {
    this.graph = graph;
  }

  /** `goOn` is told of each corner as it closes, and says whether to expand it. Unless `taut`, every edge is followed. */
  run(root: number, taut: boolean, goOn: (corner: number) => boolean): void {
    const { search, graph } = this;
    const { frontier } = search;
    search.begin(graph);
    frontier.open(root, root, 0, 0);
    // Once the graph has outgrown its cache, every run would scan all of it again. The index is then given up.
    while (frontier.size > 0 && !graph.cache.hasOverflowed) {
      const corner = frontier.pop();
      if (!goOn(corner)) continue;
      if (taut && corner !== root) {
        search.expand(corner);
      } else {
        search.slopes[corner] = Infinity;
        search.follow(2 * corner);
        search.follow(2 * corner + 1);
      }
    }
  }
}
