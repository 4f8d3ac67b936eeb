import type { Entry } from '../../../geometry/free-space.ts';
import { withRoom } from '../../../grid/layer.ts';
import { norm, type Point } from '../../../grid/point.ts';
import { Frontier, TIE } from '../../../search/frontier.ts';
import { ScratchPool } from '../../../search/scratch-pool.ts';
import type { Step } from '../../../search/step.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { LandmarkBound } from '../../landmarks.ts';
import { type CornerGraph, EDGE_SIZE, EdgeList, LENGTH, SLOPE_IN, SLOPE_OUT, TARGET } from '../graph/corner-graph.ts';
import type { DeadEnds } from '../graph/dead-ends.ts';
import { Exits } from './exits.ts';

/** The two nodes that are not corners. */
export const ROOT = 0;
export const GOAL = 1;

/**
 * Walls that keep moving keep making new corners in the part of the map that has been searched, which would hold a
 * sliced search back for ever. So once it has met this many corners that have gone, it goes on in a copy of the map
 * that stands still. A door or a building has fewer.
 */
const MOST_GONE = 16;

/**
 * Among square rooms or in noise few corners are dead ends, and looking for them costs more than it saves. So a search
 * may look this often in vain, and so much more often for each that it finds.
 */
const FREE_LOOKS = 48;
const LOOKS_PER_DEAD_END = 4;

/** What an index can tell a search. */
export interface CornerGuide {
  bound: LandmarkBound;
  /** What rounding may have added to that bound. */
  rounding: number;
  /** For each directed corner, the least slope of its edges. A path that comes in with no more than that is at a dead end. */
  leastSlopes: Float32Array;
}

/** A best-first search over corners that follows only taut edges. It is also its own scratch memory. */
export class CornerSearch {
  readonly frontier = new Frontier(256);
  readonly exits = new Exits();
  graph!: CornerGraph;
  /** How each reached corner is wrapped: its direction, and the slope that the path comes in with. */
  directedCorners = new Int32Array(256);
  slopes = new Float64Array(256);
  /** Without goals, the search is Dijkstra's. */
  goals: Pick<GoalSet, 'lowerBound'> | undefined;
  guide: CornerGuide | undefined;
  /** For a trace: who watches, and where the root lies. */
  watch: ((step: Step) => void) | undefined;
  root: Point = { x: 0, y: 0 };
  private readonly seen = new EdgeList();
  /** Set by `headFor`. */
  private deadEnds: DeadEnds | undefined;
  private credit = 0;
  private hasAim = false;
  private readonly aim = new Float64Array(2);
  private editsAtStart = 0;
  private goneCount = 0;

  begin(graph: CornerGraph): this {
    this.graph = graph;
    this.goals = this.guide = this.deadEnds = this.watch = undefined;
    this.editsAtStart = graph.cache.history.count;
    this.goneCount = 0;
    this.hasAim = false;
    this.exits.clear();
    this.frontier.reset('larger-g');
    this.makeRoom();
    return this;
  }

  /** With a single goal, the heuristic is one distance. All exits are then known from the start, so other dead ends can be skipped. */
  headFor({ x, y }: Point): void {
    this.hasAim = true;
    this.aim[0] = x;
    this.aim[1] = y;
    this.credit = FREE_LOOKS;
    if (!this.guide) this.deadEnds = this.graph.deadEnds;
  }

  /** The edges from a point. They hold until the next call. */
  look(point: Point): EdgeList {
    this.graph.look(point, this.seen);
    this.makeRoom();
    return this.seen;
  }

  /**
   * Sight is symmetric, so a scan from a goal finds the corners that lead straight to it. `onClosed` is told of those
   * that have gained an exit too late for their expansion.
   */
  addExits(goal: Entry, onClosed?: (corner: number) => void): void {
    const { edges, end } = this.look(goal);
    for (let edge = 0; edge < end; edge += EDGE_SIZE) {
      const corner = edges[edge + TARGET] >> 1;
      const cost = edges[edge + LENGTH] + goal.leadCost;
      if (!this.exits.offer(corner, cost, goal)) continue;
      this.guide?.bound.addExit(corner, cost);
      if (onClosed && this.frontier.isClosed(corner)) onClosed(corner);
    }
  }

  point(corner: number): Point {
    return corner === ROOT ? this.root : this.graph.corners.point(corner);
  }

  /** Offers the corners that a point sees, as children of ROOT, and tells `onTaken` of those that accept. */
  offerFrom(point: Point, g: number, onTaken?: (corner: number) => void): void {
    const { edges, end } = this.look(point);
    for (let edge = 0; edge < end; edge += EDGE_SIZE)
      if (this.offer(edges, edge, ROOT, g)) onTaken?.(edges[edge + TARGET] >> 1);
  }

  expand(corner: number): void {
    const { cache, corners } = this.graph;
    if (cache.history.count !== this.editsAtStart && corners.hasGone(corner) && ++this.goneCount === MOST_GONE)
      this.freeze();
    this.follow(this.directedCorners[corner], this.slopes[corner]);
  }

  /** Offers the edges of a directed corner that go out with less than `slope`. */
  follow(directed: number, slope: number): void {
    const { graph } = this;
    const edges = graph.edgesOf(directed);
    const first = graph.cache.startOf(directed);
    const end = graph.cache.endOf(directed);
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
    if (this.guide && edges[edge + SLOPE_IN] <= this.guide.leastSlopes[directed] && !this.exits.has(corner))
      return false;
    const g = parentG + edges[edge + LENGTH];
    const previous = frontier.costTo(corner);
    const accepted = g < previous - TIE;
    if (accepted) {
      if (this.deadEnds && this.isDeadEnd(this.deadEnds, directed, edges[edge + SLOPE_IN])) return false;
      frontier.open(corner, parent, g, this.estimate(corner));
      this.directedCorners[corner] = directed;
      this.slopes[corner] = edges[edge + SLOPE_IN];
    }
    if (this.watch) this.report(corner, parent, g, previous, accepted);
    return accepted;
  }

  /** Scans number new corners, which need room in every array. */
  makeRoom(): void {
    const { count } = this.graph.corners;
    if (count <= this.slopes.length) return;
    this.directedCorners = withRoom(this.directedCorners, count);
    this.slopes = withRoom(this.slopes, count);
    this.exits.reserve(count);
    this.frontier.reserve(this.slopes.length);
  }

  private isDeadEnd(deadEnds: DeadEnds, directed: number, slope: number): boolean {
    const isDead = slope <= deadEnds.leastSlope(directed) && !this.exits.has(directed >> 1);
    this.credit += isDead ? LOOKS_PER_DEAD_END : -1;
    if (this.credit < 0) this.deadEnds = undefined;
    return isDead;
  }

  private freeze(): void {
    this.graph = this.graph.frozen();
    this.deadEnds &&= this.graph.deadEnds;
  }

  private estimate(corner: number): number {
    const { goals, guide, aim } = this;
    if (!goals) return 0;
    const { positions } = this.graph.corners;
    const x = positions[2 * corner];
    const y = positions[2 * corner + 1];
    const h = this.hasAim ? norm(x - aim[0], y - aim[1]) : goals.lowerBound(x, y, false);
    return guide ? Math.max(h, guide.bound.from(corner) - guide.rounding) : h;
  }

  private report(corner: number, parent: number, g: number, previous: number, accepted: boolean): void {
    const [at, h] = [this.point(corner), this.estimate(corner)];
    this.watch?.({ type: 'offer', at, parent: this.point(parent), g, h, previous, accepted });
  }
}

export const makeSearchPool = (): ScratchPool<CornerSearch> => new ScratchPool(() => new CornerSearch());
