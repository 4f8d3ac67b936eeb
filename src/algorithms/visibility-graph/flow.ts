// The flow on even ground is a shortest path map. Each corner that the flood has closed lights the wedge that its way
// wraps into, and a point heads for the cheapest corner that lights it.
//
//      goal -------- c . . . . . . . . .
//              ######  ` .       p          c lights p, and its way costs |pc| + g(c).
//              ######      ` .
import { distance, norm, type Point } from '../../grid/point.ts';
import type { Task } from '../../search/budget.ts';
import type { Turn } from '../algorithm.ts';
import { Flow, SAME_PLACE, turnOf } from '../graph/flow.ts';
import { lineCostFrom } from './access.ts';
import { EdgeList } from './graph/edge-list.ts';
import { buildSightLists, SightLists } from './graph/sight-lists.ts';
import type { CornerSearch } from './search.ts';

/** With more cones than fit in this, each point scans for its corners instead. */
const MOST_BYTES = 2 ** 26;

export class CornerFlow extends Flow<CornerSearch> {
  private lists: SightLists | undefined;
  private readonly seen = new EdgeList();

  protected *survey(): Task<void> {
    const { graph, frontier, directedCorners, slopes } = this.search;
    const wedgeOf = (directed: number, corner = directed >> 1): number =>
      directedCorners[corner] === directed && frontier.costTo(corner) < this.reach ? slopes[corner] : -1;
    this.lists = SightLists.load(graph, yield* buildSightLists(graph, MOST_BYTES, wedgeOf, this.job.context));
  }

  protected read(point: Point): Turn | undefined {
    const { graph, frontier, sources } = this.search;
    const { x, y } = point;
    if (!graph.holds(point)) return undefined;
    const { edges, count } = graph.look(point, this.seen, undefined, this.lists);
    const { positions, keys } = graph.corners;
    let cost = Infinity;
    let first = 0;
    for (let index = 0; index < count; index++) {
      const corner = edges[index] >> 1;
      const length = norm(positions[2 * corner] - x, positions[2 * corner + 1] - y);
      const total = frontier.isClosed(corner) && length > SAME_PLACE ? length + frontier.g[corner] : Infinity;
      // Corners are numbered as they are met, so a tie goes by their keys.
      if (total > cost || (total === cost && keys[corner] >= keys[first >> 1])) continue;
      cost = total;
      first = edges[index];
    }
    let end: Turn | undefined;
    for (const { place, g, hop } of sources) {
      if (g + place.lowerBound(x, y) > cost) continue;
      const line = place.directLine(point, cost - g, lineCostFrom(graph, point, this.job.context));
      if (!line) continue;
      const { goal } = line;
      if (goal.leadCost > 0 && distance(point, goal) < SAME_PLACE) return undefined;
      cost = g + line.cost;
      end = turnOf(goal, g + goal.leadCost, undefined, goal.leadCost > 0 ? undefined : hop);
    }
    if (cost > this.reach || cost === Infinity) return turnOf(point, cost);
    const to = graph.headFor(point, end ?? graph.corners.point(first >> 1), end ? 0 : first);
    return to && turnOf(point, cost, to === end ? end : turnOf(to, cost));
  }
}
