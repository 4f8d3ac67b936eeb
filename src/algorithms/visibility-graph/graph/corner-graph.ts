import type { AgentMap } from '../../../geometry/agent-map.ts';
import type { PassageGraph } from '../../../geometry/disc/passage-graph.ts';
import { locate } from '../../../geometry/free-space.ts';
import type { Pockets } from '../../../geometry/pockets.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { cornerLine, Scan, wallSideY } from '../../../geometry/scan.ts';
import { sees } from '../../../geometry/sight.ts';
import { withRoom } from '../../../grid/layer.ts';
import { distance, norm, type Point } from '../../../grid/point.ts';
import { Corners } from './corners.ts';
import { DeadEnds } from './dead-ends.ts';
import { EdgeCache } from './edge-cache.ts';
import { EditHistory } from './views.ts';

/**
 * A path can wrap round a corner in two ways. Each is a *directed corner*, numbered 2 × corner + way.
 *
 *        way 0: it leaves along the wall's level face        way 1: it leaves along the upright face
 *
 *                    .-' out                                    in ..__
 *                 .-'                                                  ''--..
 *               c#########                                       #########c
 *              / #########                                       ######### \
 *          in /                                                  #########  \ out
 *
 * A line's *slope* is the tangent of its angle with that face. The path is taut, and so can be part of a
 * shortest one, only if it goes out with a smaller slope than it came in with.
 *
 * An edge is four numbers: the directed corner that it leads to, its length, its slope there, and its slope
 * where it starts.
 *
 * A disc's waypoints count as corners, with way 0 alone. A path may turn there as it likes, so every edge comes in
 * with an infinite slope, and goes out with none.
 */
export const TARGET = 0;
export const LENGTH = 1;
export const SLOPE_IN = 2;
export const SLOPE_OUT = 3;
export const EDGE_SIZE = 4;

/** At this many numbers (64 MB) the cache is emptied. Scattered pillars would otherwise fill it quadratically. */
const CACHE_LIMIT = 2 ** 23;
const SIZE_SAMPLES = 128;

/** The edges from a point that is no corner. They have no SLOPE_OUT. */
export class EdgeList {
  edges = new Float64Array(1024);
  end = 0;
}

const makeHistory = (map: AgentMap): EditHistory => map.addLayer(new EditHistory());

/** The taut visibility graph. A directed corner's edges are scanned when first needed, and kept until an edit comes into their view. */
export class CornerGraph {
  readonly corners: Corners;
  readonly scan: Scan;
  /** Each directed corner's edges, sorted by SLOPE_OUT. */
  readonly cache: EdgeCache;
  /** Nothing for a disc with passages, since a notch may be the mouth of one. */
  readonly deadEnds: DeadEnds | undefined;
  private readonly passages: PassageGraph | undefined;
  private readonly scanned = new EdgeList();

  private constructor(runs: Runs, passages: PassageGraph | undefined, corners: Corners, cache: EdgeCache) {
    this.passages = passages;
    this.scan = new Scan(runs);
    this.corners = corners;
    this.cache = cache;
    this.deadEnds = passages ? undefined : new DeadEnds(runs, corners, cache.history);
  }

  static of(map: AgentMap, cacheLimit = CACHE_LIMIT): CornerGraph {
    const [runs, passages] = [map.useRuns(), map.passages?.graph];
    return new CornerGraph(
      runs,
      passages,
      new Corners(runs, passages),
      new EdgeCache(map.shared(makeHistory), cacheLimit),
    );
  }

  /** A graph of the walls as they are now, which later edits leave alone. Its corners have the same numbers. */
  frozen(): CornerGraph {
    return new CornerGraph(
      this.scan.runs.copy(),
      this.passages,
      this.corners,
      new EdgeCache(new EditHistory(), CACHE_LIMIT),
    );
  }

  /** Lists an edge to each directed corner that a path from this point could wrap round first. */
  look(point: Point, list: EdgeList, pockets?: Pockets): EdgeList {
    const { scan, passages } = this;
    const { x, y } = point;
    const hasPassages = passages !== undefined && !passages.isEmpty;
    if (hasPassages && !locate(scan.runs.space, x, y)) {
      scan.clear(x, y);
      list.end = 0;
      return this.listWaypoints(point, passages.waypointsAt(point), list);
    }
    // A dead end of the free space may have a passage in it.
    scan.pockets = hasPassages ? undefined : pockets;
    scan.around(x, y);
    scan.pockets = undefined;
    this.listFound(x, y, list);
    return hasPassages ? this.listWaypoints(point, this.gatesInSight(point, 0, 0), list) : list;
  }

  /** The page of the cache that holds a directed corner's edges. The cache then also knows where they lie on it. */
  edgesOf(directed: number): Float64Array {
    if (!this.cache.has(directed)) this.scanEdges(directed);
    return this.cache.pageOf(directed);
  }

  /** Does a sample of the corners show that the edges of all would overflow the cache? */
  seemsTooLarge(): boolean {
    const { cache, corners } = this;
    let size = 0;
    for (const directed of corners.sample(SIZE_SAMPLES).flatMap((corner) => [2 * corner, 2 * corner + 1])) {
      this.edgesOf(directed);
      size += cache.endOf(directed) - cache.startOf(directed);
    }
    return (size / SIZE_SAMPLES) * corners.count > cache.limit;
  }

  private scanEdges(directed: number): void {
    const { cache, corners } = this;
    const { edges: seen, end: size } = corners.isWaypoint(directed >> 1)
      ? this.lookFromWaypoint(directed)
      : this.lookFromCorner(directed);

    const order: number[] = [];
    for (let edge = 0; edge < size; edge += EDGE_SIZE) if (seen[edge + SLOPE_OUT] < Infinity) order.push(edge);
    order.sort((a, b) => seen[a + SLOPE_OUT] - seen[b + SLOPE_OUT]);
    cache.allocate(directed, order.length * EDGE_SIZE, this.scan);
    const page = cache.pageOf(directed);
    let at = cache.startOf(directed);
    for (const edge of order) for (let field = 0; field < EDGE_SIZE; field++) page[at++] = seen[edge + field];
  }

  private lookFromCorner(directed: number): EdgeList {
    const { scan, corners } = this;
    const key = corners.keys[directed >> 1];
    const x = corners.positions[directed & ~1];
    const y = corners.positions[directed | 1];
    const upright = (directed & 1) === 1;
    const towardsX = corners.leavesTowardsX(directed);
    const towardsY = corners.leavesTowardsY(directed);
    scan.clear(x, y);
    scan.cone(x, y, towardsY, towardsX > 0 ? 0 : -Infinity, towardsX > 0 ? Infinity : 0);
    if (!upright) scan.ray(x, cornerLine(scan.runs, key), towardsX);
    const list = this.listFound(x, y, this.scanned);
    if (this.passages) this.listWaypoints({ x, y }, this.gatesInSight({ x, y }, towardsX, towardsY), list);
    const { edges, end } = list;
    for (let edge = 0; edge < end; edge += EDGE_SIZE) {
      const dx = Math.abs(corners.positions[edges[edge + TARGET] & ~1] - x);
      const dy = Math.abs(corners.positions[edges[edge + TARGET] | 1] - y);
      edges[edge + SLOPE_OUT] = upright ? dx / dy : dy / dx;
    }
    return list;
  }

  private lookFromWaypoint(directed: number): EdgeList {
    const { corners } = this;
    const point = corners.point(directed >> 1);
    const list = this.listWaypoints(point, this.passages?.neighborsOf(point) ?? [], this.look(point, this.scanned));
    for (let edge = 0; edge < list.end; edge += EDGE_SIZE)
      list.edges[edge + SLOPE_OUT] = directed & 1 || list.edges[edge + TARGET] === directed ? Infinity : 0;
    return list;
  }

  /** The gates that the last scan has passed over. They lie towards these signs from the point; 0 stands for either. */
  private gatesInSight({ x, y }: Point, towardsX: number, towardsY: number): Point[] {
    const { scan } = this;
    return (this.passages?.gatesIn(scan) ?? []).filter(
      (gate) =>
        (gate.x - x) * towardsX >= 0 && (gate.y - y) * towardsY >= 0 && sees(scan.runs.space, x, y, gate.x, gate.y),
    );
  }

  /** Adds an edge to each waypoint to a list. */
  private listWaypoints(from: Point, waypoints: Point[], list: EdgeList): EdgeList {
    const edges = (list.edges = withRoom(list.edges, list.end + waypoints.length * EDGE_SIZE));
    for (const waypoint of waypoints) {
      edges[list.end + TARGET] = 2 * this.corners.numberOfWaypoint(waypoint);
      edges[list.end + LENGTH] = distance(from, waypoint);
      edges[list.end + SLOPE_IN] = Infinity;
      list.end += EDGE_SIZE;
    }
    return list;
  }

  private listFound(x: number, y: number, list: EdgeList): EdgeList {
    const { corners } = this;
    const { found, count } = this.scan;
    const seen = (list.edges = withRoom(list.edges, count * EDGE_SIZE));
    for (let index = 0; index < count; index++) {
      const corner = corners.numberOf(found[index]);
      const dx = corners.positions[2 * corner] - x;
      const dy = corners.positions[2 * corner + 1] - y;
      const level = dy * wallSideY(found[index]) < 0;
      seen[index * EDGE_SIZE + TARGET] = level ? 2 * corner : 2 * corner + 1;
      seen[index * EDGE_SIZE + LENGTH] = norm(dx, dy);
      seen[index * EDGE_SIZE + SLOPE_IN] = Math.abs(level ? dy / dx : dx / dy);
    }
    list.end = count * EDGE_SIZE;
    return list;
  }
}
