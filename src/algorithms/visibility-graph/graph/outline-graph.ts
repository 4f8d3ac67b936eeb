// The visibility graph of a disc that is more than a cell wide. Its corners are the vertices of the outlines round the
// walls' corners, so it measures a way just as the disc will walk it.
//
//                j########          A scan of the bare walls finds the corner j. The edge leads to the vertex w of
//      p ------w                    its outline, unless another corner that the scan has found, such as k,
//           k                       is nearer to that line than the radius.
//      ######
import { cornerKey, cornerLine, cornerX, wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import type { Disc } from '../../../geometry/disc/belt.ts';
import { OUTLINE_REACH, waysOut } from '../../../geometry/disc/outline.ts';
import { pulled } from '../../../geometry/disc/round-corners.ts';
import { discSweeps } from '../../../geometry/disc/sweep.ts';
import { cornersIn, type WallCorner } from '../../../geometry/disc/wall-corners.ts';
import { type Entry, entryAt } from '../../../geometry/free-space.ts';
import { lengthOf } from '../../../geometry/polyline.ts';
import type { Runs } from '../../../geometry/runs.ts';
import { type ConeWatcher, Scan } from '../../../geometry/scan.ts';
import { withRoom } from '../../../grid/layer.ts';
import { distance, grown, norm, type Point } from '../../../grid/point.ts';
import type { GoalSet } from '../../goal-set.ts';
import { CornerGraph, type Listed } from './corner-graph.ts';
import { Corners } from './corners.ts';
import { DeadEnds } from './dead-ends.ts';
import { slopeAt } from './directed-corners.ts';
import type { EdgeList } from './edge-list.ts';
import { Outlines, Vertices } from './outlines.ts';
import { EditHistory } from './scan-records.ts';

/**
 * The scan from a vertex is wider than the turn there, on each side by the angle with this sine.
 * It can still miss a corner that is very near, so near corners are added without a scan.
 */
const WIDENING = 0.25;
/** With more corners in sight than this, only those beside an edge are tried, and the disc is then swept along it. */
const MOST_TRIED = 256;

export class OutlineGraph extends CornerGraph {
  private readonly disc: Disc;
  private readonly shift: number;
  private readonly reach: number;
  private readonly vertices: Vertices;
  private readonly outlines: Outlines;
  /** For each directed vertex that sight lists have named, the `offsets` of the corners that may block a line to it. */
  private blockers: (Float64Array | undefined)[] = [];
  /** How many edits the map had had when `blockers` was begun. */
  private blockersAfter = 0;
  /** The keys of the walls' corners round `origin`. */
  private nearby = new Int32Array(256);
  /** x and y of each of those corners, measured from `origin`. */
  private offsets = new Float64Array(512);
  /** How many corners `nearby` holds. */
  private count = 0;
  /** x and y, on the grid, of the point whose edges are being listed. */
  private readonly origin = new Float64Array(2);

  /** The graph's points are in the coordinates of the agent's free space. Adding `shift` gives those on the grid. */
  constructor(runs: Runs, history: EditHistory, disc: Disc, shift: number, cacheLimit?: number, vertices?: Vertices) {
    super(runs, history, cacheLimit, vertices?.corners);
    this.disc = { ...disc, walls: runs.space.walls };
    this.shift = shift;
    this.reach = OUTLINE_REACH * disc.radius;
    this.scan = new Scan(runs, this.reach + 0.01);
    this.vertices = vertices ?? new Vertices(this.corners, new Corners(runs));
    this.outlines = new Outlines(history);
    this.deadEnds = new DeadEnds(runs, this.corners, history, this.vertices.walls, disc.radius);
  }

  override frozen(): CornerGraph {
    return new OutlineGraph(this.scan.runs.copy(), new EditHistory(), this.disc, this.shift, undefined, this.vertices);
  }

  override placeOf(place: GoalSet): GoalSet {
    const entries: Entry[] = [];
    for (const own of place.entries) {
      const { endpoint } = own;
      entries.push(entryAt(endpoint));
      for (const out of waysOut(this.disc, this.onGrid(endpoint))) {
        const way = out && { x: out.x - this.shift, y: out.y - this.shift };
        // In the tightest places, its own lead-in gets it away from the walls.
        entries.push(way ? { ...entryAt(way), endpoint, leadCost: distance(way, endpoint) } : own);
      }
    }
    return place.by(entries);
  }

  override sees(a: Point, b: Point): boolean {
    return discSweeps(this.disc.walls, this.onGrid(a), this.onGrid(b), this.disc.clearance);
  }

  override holds(point: Point): boolean {
    const at = this.onGrid(point);
    const { walls } = this.disc;
    return discSweeps(walls, at, at, this.reach) || (this.sees(point, point) && waysOut(this.disc, at).length === 0);
  }

  /**
   * A very short path is pulled tight, since between two points on one circle the ways out to the outline overshoot.
   */
  override pathOf(points: Point[]): Point[] {
    return lengthOf(points) < this.disc.radius ? pulled(this.disc, this.shift, points) : points;
  }

  override *byStrip(): Generator<number[]> {
    const { vertices, disc, shift } = this;
    for (const strip of vertices.walls.byStrip())
      yield strip.flatMap((wall) => this.outlines.of(wall, vertices, disc, shift).vertices);
  }

  override siblingsOf(vertex: number): readonly number[] {
    const wall = this.vertices.walls.numberOf(this.corners.keys[vertex]);
    return this.outlines.of(wall, this.vertices, this.disc, this.shift).vertices;
  }

  override canTurnTo(directed: number, slope: number, point: Point): boolean {
    const { positions } = this.corners;
    const dx = point.x - positions[directed & ~1];
    const dy = point.y - positions[directed | 1];
    return this.vertices.wrap(directed >> 1, dx, dy) === directed && slopeAt(directed, dx, dy) <= slope;
  }

  override wrapFrom({ x, y }: Point, vertex: number): number {
    const { positions } = this.corners;
    return this.vertices.wrap(vertex, positions[2 * vertex] - x, positions[2 * vertex + 1] - y);
  }

  override look(point: Point, list: EdgeList, aim?: Point, lists?: Listed): EdgeList {
    const { scan, shift, corners } = this;
    const at = this.onGrid(point);
    list.count = 0;
    // A point that touches an outline may lie a rounding error outside every cone in the lists.
    if (!lists || !discSweeps(this.disc.walls, at, at, this.reach)) {
      // Off the grid's lines, the cones find every corner.
      scan.around(at.x, Number.isInteger(at.y) ? at.y + 2 ** -10 : at.y);
      return this.listEdges(point, -1, list, aim);
    }
    const edits = this.cache.history.count;
    if (edits !== this.blockersAfter) {
      this.blockers = [];
      this.blockersAfter = edits;
    }
    // No cone holds a point that is exactly level with its tip.
    const { edges, count } = lists.gather({ x: point.x, y: point.y + 2 ** -36 }, shift, list);
    list.count = 0;
    for (let index = 0; index < count; index++) {
      const target = edges[index];
      const dx = corners.positions[target & ~1] - point.x;
      const dy = corners.positions[target | 1] - point.y;
      if (this.vertices.wrap(target >> 1, dx, dy) !== target) continue;
      const blockers = (this.blockers[target] ??= this.blockersOf(target ^ 1));
      if (this.passesAll(blockers, blockers.length, -dx, -dy, 0)) edges[list.count++] = target;
    }
    return list;
  }

  override scanEdges(directed: number): void {
    const { scan, scanned, reach } = this;
    this.scanTurn(directed, Infinity, undefined, WIDENING);
    scanned.count = 0;
    this.sortBySlope(directed, Infinity, this.listEdges(this.corners.point(directed >> 1), directed, scanned));
    this.cache.store(directed, Infinity, scanned, grown(scan, reach / WIDENING + 2 * reach));
  }

  /**
   * Scans between the directions of a vertex's two sides.
   * Each direction is first turned away from the other, by the angle whose sine is `widening`.
   */
  override scanTurn(directed: number, _slope: number, watch?: ConeWatcher, widening = 0): void {
    const { scan, shift, corners } = this;
    const { normals } = this.vertices;
    const x = corners.positions[directed & ~1] + shift;
    const y = corners.positions[directed | 1] + shift;
    const spin = wallSideX(corners.keys[directed >> 1]) * wallSideY(corners.keys[directed >> 1]);
    const sign = directed & 1 ? -spin : spin;
    const cos = Math.sqrt(1 - widening * widening);
    const [a, b] = [-1, 1].map((side) => {
      const at = 2 * (directed & ~1) + 1 + side;
      const sin = side * spin * widening;
      return {
        x: -sign * (normals[at] * sin + normals[at + 1] * cos),
        y: sign * (normals[at] * cos - normals[at + 1] * sin),
      };
    });
    scan.clear(x, y);
    for (let direction = -1; direction <= 1; direction += 2) {
      const first = a.x / Math.max(0, a.y * direction);
      const second = b.x / Math.max(0, b.y * direction);
      if (a.y * direction > 0 || b.y * direction > 0)
        scan.cone(x, y, direction, Math.min(first, second), Math.max(first, second), watch);
    }
  }

  private keyOf({ x, y, towardsX, towardsY }: WallCorner): number {
    return cornerKey(y + +(towardsY < 0), x, towardsX < 0, towardsY < 0, this.disc.walls.width);
  }

  private onGrid({ x, y }: Point): Point {
    return { x: x + this.shift, y: y + this.shift };
  }

  private blockersOf(directed: number): Float64Array {
    this.scanTurn(directed, Infinity, undefined, WIDENING);
    this.gatherCorners(this.corners.point(directed >> 1), directed);
    return this.offsets.slice(0, 2 * this.count);
  }

  /**
   * Fills `nearby` with the corners of the last scan. For a vertex, it then adds all near corners, seen or not.
   * `directed` is -1 if `from` is no vertex.
   * Returns how many of the corners came from the scan.
   */
  private gatherCorners(from: Point, directed: number): number {
    const { scan, origin } = this;
    const near = directed < 0 ? 0 : this.reach / WIDENING;
    origin[0] = from.x + this.shift;
    origin[1] = from.y + this.shift;
    this.count = 0;
    for (let index = 0; index < scan.count; index++) this.addCorner(scan.found[index], directed, near);
    const seen = this.count;
    if (near > 0) this.addCornersRound(origin[0], origin[1], near, directed);
    return seen;
  }

  /** Lists the edges from a point, which must just have been scanned from. `directed` is the vertex there, or -1. */
  private listEdges(from: Point, directed: number, list: EdgeList, aim?: Point): EdgeList {
    const { vertices, deadEnds, disc, shift, origin } = this;
    const seen = this.gatherCorners(from, directed);
    for (let index = 0; index < this.count; index++) {
      const outline = this.outlines.of(vertices.walls.numberOf(this.nearby[index]), vertices, disc, shift);
      // An outline with more sides is smaller.
      // So its corner can hide another from the scan, and still leave the edge to that other one clear.
      if (!outline.isPlain && index < seen) {
        const [across, down] = this.offsets.subarray(2 * index);
        this.addCornersRound(origin[0] + across, origin[1] + down, 0.02 * norm(across, down), directed);
      }
      for (const vertex of outline.vertices) {
        const dx = this.corners.positions[2 * vertex] - from.x;
        const dy = this.corners.positions[2 * vertex + 1] - from.y;
        const target = vertices.wrap(vertex, dx, dy);
        if (target < 0 || (directed >= 0 && vertices.wrap(directed >> 1, dx, dy) !== directed)) continue;
        const slope = slopeAt(target, dx, dy);
        if (aim && slope <= deadEnds.leastSlope(target) && !deadEnds.mayHold(target, slope, aim)) continue;
        const isMany = this.count > MOST_TRIED;
        // Both count numbers in `offsets`, which has two for each corner.
        const first = 2 * Math.max(0, index - (isMany ? 8 : 2));
        const most = isMany ? 32 : undefined;
        if (!this.passesAll(this.offsets, 2 * this.count, dx, dy, first, most)) continue;
        const needsNoSweep = index < seen && !isMany;
        if (needsNoSweep || this.sees(from, this.corners.point(vertex))) list.reserve(1)[list.count++] = target;
      }
    }
    return list;
  }

  /**
   * Does the line to (dx, dy) keep clear of the corners in `offsets`, up to the index `end`?
   * The corners are in order of direction, so the test begins at the index `first`, beside the line's own direction.
   * It reads at most `most` numbers, two for each corner.
   */
  private passesAll(offsets: Float64Array, end: number, dx: number, dy: number, first: number, most = end): boolean {
    const squared = dx * dx + dy * dy;
    const limit = this.disc.clearance * this.disc.clearance * squared;
    for (let tried = 0, at = first; tried < end && tried < most; tried += 2, at = at + 2 < end ? at + 2 : 0) {
      const across = offsets[at] * dy - offsets[at + 1] * dx;
      if (across * across >= limit) continue;
      const along = offsets[at] * dx + offsets[at + 1] * dy;
      if (along > 0 && along < squared) return false;
    }
    return true;
  }

  private addCornersRound(x: number, y: number, reach: number, directed: number): void {
    for (const corner of cornersIn(this.disc.walls, x - reach, y - reach, x + reach, y + reach))
      if (corner.x !== x || corner.y !== y) this.addCorner(this.keyOf(corner), directed, 0);
  }

  /**
   * Adds a corner to `nearby`, unless it lies within `near` on both axes, or out of reach of the directed vertex's
   * edges.
   */
  private addCorner(key: number, directed: number, near: number): void {
    const { runs } = this.scan;
    const dx = cornerX(runs, key) - this.origin[0];
    const dy = runs.lines[cornerLine(runs, key)] - this.origin[1];
    if (Math.abs(dx) <= near && Math.abs(dy) <= near) return;
    if (directed >= 0 && this.vertices.wrap(directed >> 1, dx, dy, 1.01 * this.reach) < 0) return;
    if (this.count === this.nearby.length) {
      this.nearby = withRoom(this.nearby, this.count + 1);
      this.offsets = withRoom(this.offsets, 2 * this.nearby.length);
    }
    this.offsets[2 * this.count] = dx;
    this.offsets[2 * this.count + 1] = dy;
    this.nearby[this.count++] = key;
  }
}
