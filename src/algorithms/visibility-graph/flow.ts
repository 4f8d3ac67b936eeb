// The flow on even ground is a shortest path map. Each corner that the flood has closed lights the wedge that its way
// wraps into, and a point heads for the cheapest corner that lights it.
//
//      goal -------- c . . . . . . . . .
//              ######  ` .       p          c lights p, and its way costs |pc| + g(c).
//              ######      ` .
import type { AgentMap } from '../../geometry/agent-map.ts';
import { movesStraight, seesFromBox } from '../../geometry/endpoint.ts';
import { type Box, distance, norm, type Point } from '../../grid/point.ts';
import { afreshEachSlice, runToEnd, type Task } from '../../search/budget.ts';
import { type Flow, type Job, SAME_PLACE, type Signpost, type Turn, turnOf } from '../algorithm.ts';
import { lineCostFrom } from './access.ts';
import { EdgeList } from './graph/edge-list.ts';
import { buildSightLists, SightLists } from './graph/sight-lists.ts';
import type { CornerSearch } from './search.ts';

/** With more cones than fit in this, each point scans for its corners instead. */
const MOST_BYTES = 2 ** 26;
/** A flow first takes in this cost, and then twice as much each time. */
const FIRST_REACH = 48;
/** In cells. A corner that is nearer than this may lie behind some points of a cell, and so is no target for all. */
const NEAREST_TARGET = 1.5;
/**
 * In cells. Where two ways tie, one target for a whole cell can waste a diagonal.
 * That is too much for a way that is shorter than this.
 */
const SHORTEST_WAY = 5;

/**
 * The flow reads only ways that cost no more than `reach`, and those are final.
 * So an answer does not depend on how far the flood has grown.
 */
export class CornerFlow implements Flow {
  private readonly map: AgentMap;
  private readonly search: CornerSearch;
  private readonly job: Omit<Job, 'start'>;
  /** The cost up to which the flood has grown. It is Infinity once the flood is complete. */
  private reach = 0;
  private surveying: Task<void> | undefined;
  private lists: SightLists | undefined;
  private readonly seen = new EdgeList();

  constructor(map: AgentMap, search: CornerSearch, job: Omit<Job, 'start'>) {
    this.map = map;
    this.search = search;
    this.job = job;
  }

  /**
   * With `isRoomy`, a disc keeps further off the corner that it heads for, so that its neighbours can head there too.
   */
  turnAt(point: Point, isRoomy = false): Turn | undefined {
    for (let reach = this.reach || FIRST_REACH; ; reach = 2 * this.reach) {
      if (reach > this.reach || this.surveying) runToEnd(this.growTo(reach));
      const turn = this.read(point, isRoomy);
      if (!turn || turn.cost <= this.reach) return turn;
    }
  }

  /**
   * It first tries the target of the box's middle.
   * If a corner of the box cannot go straight there, it tries that corner's own target instead.
   */
  signpostFor(_col: number, _row: number, box: Box): Signpost | undefined {
    const { map } = this;
    const { goals, links } = this.job;
    const middle = { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
    for (let from: Point | undefined = middle, tries = 0; from && tries < 3; tries++) {
      const turn = this.turnAt(from, true);
      const target: Turn | undefined = turn?.next;
      if (!turn || !target) return undefined;
      const isOnlyWay = target.cost === 0 && goals.only && links.hops.length === 0;
      if (!isOnlyWay && (turn.cost < SHORTEST_WAY || distance(middle, target) < NEAREST_TARGET)) return undefined;
      if (seesFromBox(map, box, target)) return { target, cost: turn.cost + Math.SQRT2 };
      const corners = [box.top, box.bottom].flatMap((y) => [box.left, box.right].map((x) => ({ x, y })));
      from = corners.find((corner) => !movesStraight(map, corner, target));
    }
    return undefined;
  }

  /** The graph measures a small disc's turns a little short. */
  routeCostAtMost(cost: number): number {
    const { radius } = this.map;
    return radius > 0 && radius < 0.6 ? 1.35 * cost + 2 * radius : cost + 1e-6;
  }

  /** Grows the flood up to a cost. Work that one budget leaves half done is taken up by the next. */
  growTo(reach: number): Task<void> {
    return afreshEachSlice(() => {
      if (reach > this.reach) {
        const reached = this.search.floodTo(reach);
        if (!reached) return false;
        this.reach = reached;
        this.surveying = this.survey();
      }
      if (this.surveying?.next().done) this.surveying = undefined;
      return !this.surveying;
    });
  }

  /** Builds the sight lists of the corners that have come within reach. */
  private *survey(): Task<void> {
    const { graph, frontier, directedCorners, slopes } = this.search;
    const wedgeOf = (directed: number, corner = directed >> 1): number =>
      directedCorners[corner] === directed && frontier.costTo(corner) < this.reach ? slopes[corner] : -1;
    this.lists = SightLists.load(graph, yield* buildSightLists(graph, MOST_BYTES, wedgeOf, this.job.context));
  }

  /** The turn at a point, from the flood as it is. The answer is right only if its cost is within `reach`. */
  private read(point: Point, isRoomy: boolean): Turn | undefined {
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
    let to: Point | undefined;
    if (end) to = graph.headFor(point, end, 0);
    else if (isRoomy) to = graph.outside(first >> 1);
    else to = graph.headFor(point, graph.corners.point(first >> 1), first);
    return to && turnOf(point, cost, to === end ? end : turnOf(to, cost));
  }
}
