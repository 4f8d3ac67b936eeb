import { withRoom } from '../../../grid/layer.ts';
import type { Point } from '../../../grid/point.ts';
import { Frontier, TIE } from '../../../search/frontier.ts';
import type { Step } from '../../../search/step.ts';
import type { Aim } from '../../goal-set.ts';
import { LandmarkBound } from '../../landmarks.ts';
import type { CornerLandmarks } from '../indexes/corner-landmarks.ts';
import { SLOPE_IN, SLOPE_OUT, type CornerGraph, EDGE_SIZE, LENGTH, TARGET } from '../graph/corner-graph.ts';

/** The two nodes that are not corners. */
export const ROOT = 0;
export const GOAL = 1;

/** A best-first search over corners that follows only taut edges. It is also its own scratch memory. */
export class CornerSearch {
  readonly frontier = new Frontier(256);
  graph!: CornerGraph;
  aim: Aim | undefined;
  private bound: LandmarkBound | undefined;
  /** 1 for the corners that see a goal. */
  private leadsOut = new Uint8Array(256);
  private readonly exitCorners: number[] = [];
  private landmarks: CornerLandmarks | undefined;
  watch: ((step: Step) => void) | undefined;
  /** Where the root lies, for a trace. */
  root: Point = { x: 0, y: 0 };
  /** How each reached corner is wrapped: the turn, and the bend that the path comes in with. */
  directedCorners = new Int32Array(256);
  slopes = new Float64Array(256);

  begin(graph: CornerGraph): void {
    this.graph = graph;
    this.aim = this.landmarks = this.bound = this.watch = undefined;
    for (const corner of this.exitCorners.splice(0)) this.leadsOut[corner] = 0;
    this.frontier.reset('larger-g');
  }

  guideBy(landmarks: CornerLandmarks): void {
    this.landmarks = landmarks;
    this.bound = new LandmarkBound(landmarks.table, landmarks.count);
  }

  /** A goal lies `cost` beyond this corner. */
  addExit(corner: number, cost: number): void {
    this.makeRoom();
    this.leadsOut[corner] = 1;
    this.exitCorners.push(corner);
    this.bound?.addExit(corner, cost);
  }

  isExit(corner: number): boolean {
    return this.leadsOut[corner] === 1;
  }

  point(corner: number): Point {
    return corner === ROOT ? this.root : this.graph.corners.point(corner);
  }

  /** Offers the corners that a point sees, as children of ROOT, and tells `onTaken` of those that accept. */
  offerFrom(point: Point, g: number, onTaken?: (corner: number) => void): void {
    const size = this.graph.look(point.x, point.y);
    this.makeRoom();
    for (let edge = 0; edge < size; edge += EDGE_SIZE) {
      if (this.offer(this.graph.seen, edge, ROOT, g)) onTaken?.(this.graph.seen[edge + TARGET] >> 1);
    }
  }

  expand(corner: number): void {
    this.follow(this.directedCorners[corner], this.slopes[corner]);
  }

  /** Offers the edges of a turn that bend less than `slope`. */
  follow(directed: number, slope: number): void {
    const { graph } = this;
    const first = graph.edgesOf(directed);
    const { edges, end } = graph;
    this.makeRoom();
    const g = this.frontier.g[directed >> 1];
    for (let edge = first; edge < end && edges[edge + SLOPE_OUT] < slope; edge += EDGE_SIZE)
      this.offer(edges, edge, directed >> 1, g);
  }

  /** A closed corner is reopened if it can still improve, which only the landmarks' rounding can cause. */
  offer(edges: Float64Array, edge: number, parent: number, parentG: number): boolean {
    const { frontier } = this;
    const directed = edges[edge + TARGET] | 0;
    const corner = directed >> 1;
    if (this.landmarks && edges[edge + SLOPE_IN] <= this.landmarks.leastSlopes[directed] && !this.isExit(corner))
      return false;
    const g = parentG + edges[edge + LENGTH];
    const previous = frontier.costTo(corner);
    const accepted = g < previous - TIE;
    if (accepted) {
      frontier.open(corner, parent, g, this.estimate(corner));
      this.directedCorners[corner] = directed;
      this.slopes[corner] = edges[edge + SLOPE_IN];
    }
    if (this.watch) this.report(corner, parent, g, previous, accepted);
    return accepted;
  }

  estimate(corner: number): number {
    if (!this.aim) return 0;
    const { positions } = this.graph.corners;
    const h = this.aim.from(positions[2 * corner], positions[2 * corner + 1], false);
    return this.bound && this.landmarks ? Math.max(h, this.bound.from(corner) - this.landmarks.rounding) : h;
  }

  /** Scans number new corners, which need room in every array. */
  makeRoom(): void {
    const { count } = this.graph.corners;
    if (count <= this.directedCorners.length) return;
    this.directedCorners = withRoom(this.directedCorners, count);
    this.slopes = withRoom(this.slopes, count);
    this.leadsOut = withRoom(this.leadsOut, count);
    this.frontier.reserve(this.directedCorners.length);
  }

  private report(corner: number, parent: number, g: number, previous: number, accepted: boolean): void {
    this.watch?.({
      type: 'offer',
      at: this.point(corner),
      parent: this.point(parent),
      g,
      h: this.estimate(corner),
      previous,
      accepted,
    });
  }
}
