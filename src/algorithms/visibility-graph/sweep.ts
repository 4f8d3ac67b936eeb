import { bestFirst, Work } from '../../search/best-first.ts';
import { finish } from '../../search/budget.ts';
import type { CornerGraph } from './graph.ts';
import { CornerSearch } from './search.ts';

/** Searches outward from one corner after another, as the building of an index does. */
export class Sweep {
  readonly graph: CornerGraph;
  readonly search = new CornerSearch();
  private readonly work = new Work();

  constructor(graph: CornerGraph) {
    this.graph = graph;
  }

  /** `goOn` is told of each corner as it closes, and says whether to expand it. Unless `taut`, every edge is followed. */
  run(root: number, taut: boolean, goOn: (corner: number) => boolean): void {
    const { search } = this;
    search.begin(this.graph);
    search.makeRoom();
    search.frontier.open(root, root, 0, 0);
    const visit = (corner: number): boolean => {
      // Once the graph has outgrown its cache, every sweep would scan all of it again. The index is then given up.
      if (this.graph.hasOverflowed) return true;
      if (!goOn(corner)) return false;
      if (taut && corner !== root) {
        search.expand(corner);
      } else {
        search.follow(2 * corner, Infinity);
        search.follow(2 * corner + 1, Infinity);
      }
      return false;
    };
    finish(bestFirst(search.frontier, visit, this.work));
  }
}
