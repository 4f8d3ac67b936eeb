import type { AgentMap } from '../../../geometry/agent-map.ts';
import { wallSideY } from '../../../geometry/corner-keys.ts';
import type { PassageGraph } from '../../../geometry/disc/passage-graph.ts';
import { locate } from '../../../geometry/free-space.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { Scan } from '../../../geometry/scan.ts';
import { sees } from '../../../geometry/sight.ts';
import type { Point } from '../../../grid/point.ts';
import { Corners } from './corners.ts';
import { DeadEnds } from './dead-ends.ts';
import { beginScan, canTurnTo, leavesTowardsX, scanWedge, slopeOut } from './directed-corners.ts';
import { EdgeCache } from './edge-cache.ts';
import { EdgeList } from './edge-list.ts';
import { EditHistory } from './views.ts';

/** At this many edges (64 MB) the cache is emptied. Scattered pillars would otherwise fill it quadratically. */
const CACHE_LIMIT = 2 ** 24;
const SIZE_SAMPLES = 128;

const makeHistory = (map: AgentMap): EditHistory => map.addLayer(new EditHistory());

/**
 * The taut visibility graph. A directed corner's edges are scanned when first needed, and kept until an edit comes into their view.
 *
 * An edge is only the directed corner that it leads to. Its length and slopes follow from the two positions, and
 * working them out is faster than fetching them from a cache that is eight times as large.
 */
export class CornerGraph {
  readonly corners: Corners;
  readonly scan: Scan;
  /** Each directed corner's edges, sorted by the slope that they go out with. */
  readonly cache: EdgeCache;
  /** Nothing for a disc with passages, since a notch may be the mouth of one. */
  readonly deadEnds: DeadEnds | undefined;
  readonly passages: PassageGraph | undefined;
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
  look(point: Point, list: EdgeList): EdgeList {
    const { scan, passages } = this;
    const { x, y } = point;
    const hasPassages = passages !== undefined && !passages.isEmpty;
    list.count = 0;
    if (hasPassages && !locate(scan.runs.space, x, y)) {
      scan.clear(x, y);
      return this.addWaypoints(passages.waypointsAt(point), list);
    }
    scan.around(x, y);
    this.addFound(list);
    return hasPassages ? this.addWaypoints(this.gatesInSight(point), list) : list;
  }

  /** Adds the corners of the last scan to a list, each wrapped the way in which its source would. */
  addFound(list: EdgeList): EdgeList {
    const { corners } = this;
    const { found, count, y } = this.scan;
    const edges = list.reserve(count);
    for (let index = 0; index < count; index++) {
      const corner = corners.numberOf(found[index]);
      edges[list.count++] = 2 * corner + +((corners.positions[2 * corner + 1] - y) * wallSideY(found[index]) >= 0);
    }
    return list;
  }

  /** Makes sure that the cache holds all of a directed corner's edges. */
  scanIfNew(directed: number): void {
    if (!this.cache.has(directed, Infinity)) this.scanEdges(directed, Infinity);
  }

  /** Puts a directed corner's edges in the cache: at least those that go out with less than `slope`. */
  scanEdges(directed: number, slope: number): void {
    const { cache, corners, scan, scanned } = this;
    if (corners.isWaypoint(directed >> 1)) {
      const point = corners.point(directed >> 1);
      // A waypoint has edges for way 0 alone.
      scan.clear(point.x, point.y);
      scanned.count = 0;
      if ((directed & 1) === 0) this.addWaypoints(this.passages?.neighborsOf(point) ?? [], this.look(point, scanned));
      cache.store(directed, Infinity, scanned, scan);
      return;
    }
    const limit = cache.limitFor(directed, slope);
    beginScan(scan, corners, directed);
    const alongFace = scan.count;
    scanWedge(scan, corners, directed, limit);
    scanned.count = 0;
    this.addFound(scanned);
    // The scan lists corners from left to right. Slopes rise away from the wall's face, so where that is on the right, the order is reversed.
    const isFaceOnRight = directed & 1 ? leavesTowardsX(corners, directed) < 0 : leavesTowardsX(corners, directed) > 0;
    if (isFaceOnRight) scanned.reverseFrom(alongFace);
    if (this.passages) {
      const gates = this.gatesInSight(corners.point(directed >> 1), (gate) =>
        canTurnTo(corners, directed, limit, gate),
      );
      this.addWaypoints(gates, scanned);
    }
    this.sortBySlope(directed, limit, scanned);
    cache.store(directed, limit, scanned, scan);
  }

  /** Does a sample of the corners show that the edges of all would overflow the cache? */
  seemsTooLarge(): boolean {
    const { cache, corners } = this;
    let size = 0;
    for (const directed of corners.sample(SIZE_SAMPLES).flatMap((corner) => [2 * corner, 2 * corner + 1])) {
      this.scanIfNew(directed);
      size += cache.endOf(directed) - cache.startOf(directed);
    }
    return (size / SIZE_SAMPLES) * corners.count > cache.limit;
  }

  /** Keeps the edges whose slope is below the limit. Only waypoints and rounding upset their order, so insertion is quick. */
  private sortBySlope(directed: number, limit: number, list: EdgeList): void {
    const { edges, count } = list;
    let steepest = 0;
    list.count = 0;
    for (let index = 0; index < count; index++) {
      const target = edges[index];
      const slope = slopeOut(this.corners, directed, target);
      if (!(slope < limit)) continue;
      let at = list.count++;
      if (slope >= steepest) steepest = slope;
      else for (; at > 0 && slopeOut(this.corners, directed, edges[at - 1]) > slope; at--) edges[at] = edges[at - 1];
      edges[at] = target;
    }
  }

  /** The gates that the last scan has passed over. */
  private gatesInSight({ x, y }: Point, isAhead?: (gate: Point) => boolean): Point[] {
    const { scan } = this;
    return (this.passages?.gatesIn(scan) ?? []).filter(
      (gate) => isAhead?.(gate) !== false && sees(scan.runs.space, x, y, gate.x, gate.y),
    );
  }

  private addWaypoints(waypoints: Point[], list: EdgeList): EdgeList {
    const edges = list.reserve(waypoints.length);
    for (const waypoint of waypoints) edges[list.count++] = 2 * this.corners.numberOfWaypoint(waypoint);
    return list;
  }
}
