import { wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import { closedPinch, type FreeSpace, locate } from '../../../geometry/free-space.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { type ConeWatcher, Scan } from '../../../geometry/scan.ts';
import { sees } from '../../../geometry/sight.ts';
import type { Point } from '../../../grid/point.ts';
import type { GoalSet } from '../../goal-set.ts';
import { Corners } from './corners.ts';
import { DeadEnds } from './dead-ends.ts';
import { beginScan, canTurnTo, leavesTowardsX, scanWedge, slopeOut } from './directed-corners.ts';
import { EdgeCache } from './edge-cache.ts';
import { EdgeList } from './edge-list.ts';
import { EditHistory } from './scan-records.ts';

/** At this many edges (64 MB) the cache is emptied. Scattered pillars would otherwise fill it quadratically. */
const CACHE_LIMIT = 2 ** 24;
/** How many corners `seemsTooLarge` scans. */
const SIZE_SAMPLES = 128;

/** The part of `SightLists` that `look` uses in place of a scan. */
export interface Listed {
  gather(point: Point, shift: number, list: EdgeList, pinchSide?: number): EdgeList;
}

/**
 * The taut visibility graph.
 * A directed corner's edges are scanned when first needed, and kept until an edit comes near them.
 *
 * An edge is only the directed corner that it leads to. Its length and slopes follow from the two positions, and
 * working them out is faster than fetching them from a cache that is eight times as large.
 */
export class CornerGraph {
  readonly corners: Corners;
  readonly space: FreeSpace;
  scan: Scan;
  /** Each directed corner's edges, sorted by the slope that they go out with. */
  readonly cache: EdgeCache;
  deadEnds: DeadEnds;
  protected readonly scanned = new EdgeList();

  constructor(runs: Runs, history: EditHistory, cacheLimit = CACHE_LIMIT, corners = new Corners(runs)) {
    this.space = runs.space;
    this.scan = new Scan(runs);
    this.corners = corners;
    this.cache = new EdgeCache(history, cacheLimit);
    this.deadEnds = new DeadEnds(runs, corners, history);
  }

  /** A graph of the walls as they are now, which later edits leave alone. Its corners have the same numbers. */
  frozen(): CornerGraph {
    return new CornerGraph(this.scan.runs.copy(), new EditHistory(), CACHE_LIMIT, this.corners);
  }

  /** The same place, by the entries at which it joins this graph. */
  placeOf(place: GoalSet): GoalSet {
    return place;
  }

  /** Is the line from a point of the graph's space to any point an edge? */
  sees(a: Point, b: Point): boolean {
    return locate(this.space, b.x, b.y) !== undefined && sees(this.space, a.x, a.y, b.x, b.y);
  }

  /** May a path end at a point that the graph sees? */
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a point stands wherever it gets to
  standsAt(_point: Point): boolean {
    return true;
  }

  /** Can a way along the edges begin at this very point, with no lead-in? */
  holds({ x, y }: Point): boolean {
    return locate(this.space, x, y) !== undefined;
  }

  /**
   * Where the agent heads for, to follow an edge that ends at `to`.
   * `_directed` is the directed corner that the way wraps there, or 0 if there is none.
   * Returns nothing if only `pathOf` can tell.
   */
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a point follows the edge itself
  headFor(_from: Point, to: Point, _directed: number): Point | undefined {
    return to;
  }

  /** A point at a corner that the agent can head for, from wherever a way wraps round that corner. */
  outside(corner: number): Point {
    return this.corners.point(corner);
  }

  /** Turns a path along the graph's edges into the path that the agent takes. */
  pathOf(points: Point[]): Point[] {
    return points;
  }

  /** All corners, in the order of the map. */
  byStrip(): Iterable<number[]> {
    return this.corners.byStrip();
  }

  canTurnTo(directed: number, slope: number, point: Point): boolean {
    return canTurnTo(this.corners, directed, slope, point);
  }

  /**
   * The directed corner that the line from a point comes in to.
   * Returns -1 if a path could not wrap round the corner from there.
   */
  wrapFrom({ x, y }: Point, corner: number): number {
    const { keys, positions } = this.corners;
    const inX = (positions[2 * corner] - x) * wallSideX(keys[corner]);
    const inY = (positions[2 * corner + 1] - y) * wallSideY(keys[corner]);
    return inX < 0 === inY < 0 ? -1 : 2 * corner + +(inY >= 0);
  }

  /**
   * Lists an edge to each directed corner that a path from this point could wrap round first.
   * It may leave out those that cannot lead to `_aim`.
   */
  look(point: Point, list: EdgeList, _aim?: Point, lists?: Listed): EdgeList {
    const { x, y } = point;
    list.count = 0;
    if (!lists) {
      this.scan.around(x, y);
      return this.addFound(list);
    }
    const pinchSide = closedPinch(this.space, x, y);
    this.scan.clear(x, y);
    this.scan.level(x, y, pinchSide);
    return lists.gather(point, 0, this.addFound(list), pinchSide);
  }

  /** Scans the rays that leave a directed corner, at least up to a slope. */
  scanTurn(directed: number, slope: number, watch: ConeWatcher): void {
    scanWedge(this.scan, this.corners, directed, slope, watch);
  }

  /** All the graph's corners that stand for the same corner of a wall as this one. */
  siblingsOf(corner: number): readonly number[] {
    return [corner];
  }

  /** Adds the corners of the last scan to a list, each directed as a path from the scan's source would wrap it. */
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
    const limit = cache.limitFor(directed, slope);
    beginScan(scan, corners, directed);
    const alongFace = scan.count;
    scanWedge(scan, corners, directed, limit);
    scanned.count = 0;
    this.addFound(scanned);
    // The scan lists corners from left to right, and slopes rise away from the wall's face.
    // So if that face is on the right, the order is reversed.
    const isFaceOnRight = directed & 1 ? leavesTowardsX(corners, directed) < 0 : leavesTowardsX(corners, directed) > 0;
    if (isFaceOnRight) scanned.reverseFrom(alongFace);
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

  /**
   * Sorts a list's edges by slope, and drops those above the limit.
   * They are nearly in order, so insertion is quick.
   */
  protected sortBySlope(directed: number, limit: number, list: EdgeList): void {
    const { edges, count } = list;
    let steepest = 0;
    list.count = 0;
    for (let index = 0; index < count; index++) {
      const target = edges[index];
      const slope = slopeOut(this.corners, directed, target);
      if (!(slope <= limit)) continue;
      let at = list.count++;
      if (slope >= steepest) steepest = slope;
      else for (; at > 0 && slopeOut(this.corners, directed, edges[at - 1]) > slope; at--) edges[at] = edges[at - 1];
      edges[at] = target;
    }
  }
}
