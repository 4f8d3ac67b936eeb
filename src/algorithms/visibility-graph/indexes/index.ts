// Chooses the index for even ground: hub labels where they fit, and landmarks where they do not.
import type { AgentMap } from '../../../geometry/agent-map.ts';
import { isOpen } from '../../../geometry/sight.ts';
import { Changes, TILE } from '../../../grid/changes.ts';
import type { Point } from '../../../grid/point.ts';
import type { Index, IndexData, Indexing } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { graphOf } from '../graph/index.ts';
import type { CornerGuide } from '../search.ts';
import { buildCornerLandmarks, loadCornerLandmarks } from './corner-landmarks.ts';
import { CornerDijkstra } from './dijkstra.ts';
import { buildHubLabels } from './hub-building.ts';
import { HubLabels } from './hub-labels.ts';

/** Building an index searches the whole graph many times, which takes too long with more edges than this. */
const MOST_EDGES = 2 ** 23;
/** Joining labels cannot be sliced, so with more goals than this the search is used. */
const MOST_JOINED_GOALS = 16;
/** Among more hops than this, one search is quicker than joining labels for walk after walk. */
const MOST_HOPS = 512;

/** A graph whose corners are all numbered, in an order that depends on the map alone. */
function wholeGraph(map: AgentMap, cacheLimit?: number): CornerGraph {
  const graph = graphOf(map, cacheLimit);
  Array.from(graph.byStrip());
  return graph;
}

export const CORNER_INDEXING: Indexing = {
  build(map, maxBytes, onProgress) {
    if (map.rule === 'centers') return undefined;
    const dijkstra = new CornerDijkstra(map, wholeGraph(map, MOST_EDGES));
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
    const index = new CornerIndex(map, data);
    return (index.labels ?? index.makeGuide()) && index;
  },
};

/** A loaded index. It keeps its own copy of the walls, and answers for them as they were when it was loaded. */
export class CornerIndex implements Index {
  readonly graph: CornerGraph;
  readonly changes: Changes;
  readonly labels: HubLabels | undefined;
  readonly makeGuide: () => CornerGuide | undefined;

  constructor(map: AgentMap, data: IndexData) {
    this.graph = wholeGraph(map).frozen();
    this.changes = new Changes(map.cells, Math.ceil(map.radius) + 2);
    this.labels = HubLabels.load(this.graph, data);
    this.makeGuide = () => loadCornerLandmarks(this.graph, data);
  }

  /**
   * Can the index answer a query with these goals and this many hops?
   * Landmarks are of no use among links, where each walk would need a search of its own.
   */
  accepts({ range, entries }: GoalSet, hops: number): boolean {
    const isFew = this.labels ? entries.length <= MOST_JOINED_GOALS && hops <= MOST_HOPS : hops === 0;
    return isFew && range === 0 && !this.changes.hasFreedCells;
  }

  /**
   * Is a path from the index still clear on the graph as it is `now`?
   * A new wall may leave two edges clear and still pinch the turn between them shut.
   * So no new wall may stand beside a point of the path.
   */
  isStillClear(points: Point[], now: CornerGraph): boolean {
    const { hasNewWalls, nearNewWalls, before } = this.changes;
    if (!hasNewWalls) return true;
    const tiles = { walls: nearNewWalls, inflation: 0, shift: 0, squeeze: true };
    const isAsBefore = ({ x, y }: Point): boolean => {
      for (let row = Math.floor(y) - 1; row <= y + 1; row++)
        for (let col = Math.floor(x) - 1; col <= x + 1; col++)
          if (now.space.walls.isWall(col, row) !== before.walls.isWall(col, row)) return false;
      return true;
    };
    for (let index = 1; index < points.length; index++) {
      const a = points[index - 1];
      const b = points[index];
      if (isOpen(tiles, 1 + a.x / TILE, 1 + a.y / TILE, 1 + b.x / TILE, 1 + b.y / TILE, 0)) continue;
      if (!isAsBefore(a) || !isAsBefore(b) || !now.sees(a, b)) return false;
    }
    return true;
  }
}
