import type { Entry } from '../../../geometry/free-space.ts';
import { sees } from '../../../geometry/sight.ts';
import { withRoom } from '../../../grid/layer.ts';
import { norm, type Point } from '../../../grid/point.ts';
import type { SearchContext } from '../../../search/best-first.ts';
import { Frontier, TIE } from '../../../search/frontier.ts';
import { ScratchPool } from '../../../search/scratch-pool.ts';
import type { Step } from '../../../search/step.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { LandmarkBound } from '../../landmarks.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { FREE_LOOKS, LOOKS_PER_DEAD_END, notchMayHold } from '../graph/dead-ends.ts';
import { canTurnTo, slopeAt } from '../graph/directed-corners.ts';
import { EdgeList } from '../graph/edge-list.ts';
import { expandCached } from './cached-loop.ts';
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
  /** The heuristic. Without it, that is the straight line to the aim, and with no aim either the search is Dijkstra's. */
  goals: Pick<GoalSet, 'lowerBound'> | undefined;
  guide: CornerGuide | undefined;
  /** How many more times it may look for a dead end in vain. */
  credit = -1;
  /** For a trace: who watches, and where the root lies. */
  watch: ((step: Step) => void) | undefined;
  root: Point = { x: 0, y: 0 };
  private readonly seen = new EdgeList();
  /** The x, y and g of the point whose edges are being offered, and the slope that they must stay below. V8 would box them as arguments. */
  private readonly from = new Float64Array(4);
  /** These are set by `headFor`. The *aim* is the only goal. */
  private aim: Entry | undefined;
  private readonly aimAt = new Float64Array(2);
  private looksForAim = false;
  private exceptions: ReadonlySet<number> | undefined;
  private editsAtStart = 0;
  private goneCount = 0;

  begin(graph: CornerGraph): this {
    this.graph = graph;
    this.goals = this.guide = this.watch = this.aim = undefined;
    this.editsAtStart = graph.cache.history.count;
    this.goneCount = 0;
    this.looksForAim = false;
    this.credit = -1;
    this.exits.clear();
    this.frontier.reset('larger-g');
    this.makeRoom();
    return this;
  }

  /**
   * With a single goal, dead ends can be skipped, but for the corners in `exceptions`. Returns true if the search will
   * also look for the goal from each corner that it expands, which is much quicker in the open than `addExits`.
   */
  headFor(goal: Entry, exceptions?: ReadonlySet<number>): boolean {
    this.exceptions = exceptions;
    this.aim = goal;
    this.aimAt[0] = goal.x;
    this.aimAt[1] = goal.y;
    // Landmarks need all exits for their bound.
    this.looksForAim = !this.guide && this.graph.deadEnds !== undefined;
    if (this.looksForAim) this.credit = FREE_LOOKS;
    return this.looksForAim;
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
    const { edges, count } = this.look(goal);
    for (let index = 0; index < count; index++) {
      const corner = edges[index] >> 1;
      const cost = this.graph.corners.distanceTo(corner, goal) + goal.leadCost;
      if (!this.exits.offer(corner, cost, goal)) continue;
      this.guide?.bound.addExit(corner, cost);
      if (onClosed && this.frontier.isClosed(corner)) onClosed(corner);
    }
  }

  point(corner: number): Point {
    return corner === ROOT ? this.root : this.graph.corners.point(corner);
  }

  /** Offers some edges from a point that has been reached at the cost `g`, as children of `parent`. */
  offerFrom(point: Point, g: number, parent: number, edges: Int32Array, count: number): void {
    const { from } = this;
    from[0] = point.x;
    from[1] = point.y;
    from[2] = g;
    from[3] = Infinity;
    this.makeRoom();
    this.offer(edges, 0, count, 2 * parent);
  }

  expand(corner: number): void {
    const { cache, corners } = this.graph;
    if (cache.history.count !== this.editsAtStart && corners.hasGone(corner) && ++this.goneCount === MOST_GONE)
      this.graph = this.graph.frozen();
    this.follow(this.directedCorners[corner]);
  }

  /** Offers the edges of a directed corner that go out with less than the corner's slope. One that sees the aim gets an exit. */
  follow(directed: number): void {
    const { graph, from, aimAt } = this;
    const { cache, corners } = graph;
    const corner = directed >> 1;
    const slope = this.slopes[corner];
    const isCached = cache.has(directed, slope);
    const maySeeAim = this.looksForAim && (!isCached || cache.mayHaveSeen(directed, aimAt[0] | 0, aimAt[1] | 0));
    // No edge can beat a straight line to the aim, unless a link is a short cut. The search then has its own heuristic, in `goals`.
    if (maySeeAim && this.exitToAim(directed) && !this.goals) return;
    if (!isCached) graph.scanEdges(directed, slope);
    from[0] = corners.positions[2 * corner];
    from[1] = corners.positions[2 * corner + 1];
    from[2] = this.frontier.g[corner];
    from[3] = slope;
    this.makeRoom();
    this.offer(cache.edges, cache.startOf(directed), cache.endOf(directed), directed);
  }

  /** Goes on with the corners that need nothing but their cached edges, if this is a plain search with no budget. */
  runOn(context: SearchContext, limit: number): void {
    const { graph, aim } = this;
    if (!aim || !this.looksForAim || this.goals || this.watch || context.meter.isLimited) return;
    if (graph.cache.history.count !== this.editsAtStart || !graph.deadEnds) return;
    this.makeRoom();
    context.expansions += expandCached(this, graph.deadEnds, aim, limit);
  }

  /** Scans, also those of other searches, number new corners, which need room in every array. */
  makeRoom(): void {
    const { count } = this.graph.corners;
    if (count <= this.slopes.length) return;
    this.directedCorners = withRoom(this.directedCorners, count);
    this.slopes = withRoom(this.slopes, count);
    this.exits.reserve(this.slopes.length);
    this.frontier.reserve(this.slopes.length);
  }

  /** Offers a stretch of a list, from the point in `from`. A closed corner is reopened if it can still improve, which only the landmarks' rounding can cause. */
  private offer(edges: Int32Array, first: number, end: number, directedParent: number): void {
    const { frontier, from, aimAt, guide, watch, directedCorners, slopes, exits } = this;
    const { corners, passages, deadEnds } = this.graph;
    const { positions } = corners;
    const x = from[0];
    const y = from[1];
    const parentG = from[2];
    const slopeIn = from[3];
    const isStraight = this.looksForAim && this.goals === undefined;
    for (let edge = first; edge < end; edge++) {
      const directed = edges[edge];
      const corner = directed >> 1;
      const dx = positions[2 * corner] - x;
      const dy = positions[2 * corner + 1] - y;
      if (slopeIn < Infinity && slopeAt(directedParent, dx, dy) >= slopeIn) break;
      const g = parentG + norm(dx, dy);
      const previous = frontier.costTo(corner);
      const accepted = g < previous - TIE;
      if (accepted) {
        const slope = passages !== undefined && corners.isWaypoint(corner) ? Infinity : slopeAt(directed, dx, dy);
        if (guide !== undefined && slope <= guide.leastSlopes[directed] && !exits.has(corner)) continue;
        if (this.credit >= 0 && deadEnds !== undefined) {
          const isDead =
            slope <= deadEnds.leastSlope(directed) &&
            !notchMayHold(corners, directed, slope, this.aim as Point) &&
            this.exceptions?.has(corner) !== true;
          this.credit += isDead ? LOOKS_PER_DEAD_END : -1;
          if (isDead) continue;
        }
        const h = isStraight
          ? norm(positions[2 * corner] - aimAt[0], positions[2 * corner + 1] - aimAt[1])
          : this.estimate(corner);
        frontier.open(corner, directedParent >> 1, g, h);
        directedCorners[corner] = directed;
        slopes[corner] = slope;
      }
      if (watch !== undefined) this.report(corner, directedParent >> 1, g, previous, accepted);
    }
  }

  private exitToAim(directed: number): boolean {
    const { corners, scan } = this.graph;
    const { aim } = this;
    const corner = directed >> 1;
    if (!aim || !canTurnTo(corners, directed, this.slopes[corner], aim)) return false;
    if (!sees(scan.runs.space, corners.positions[2 * corner], corners.positions[2 * corner + 1], aim.x, aim.y))
      return false;
    this.exits.offer(corner, corners.distanceTo(corner, aim) + aim.leadCost, aim);
    return true;
  }

  private estimate(corner: number): number {
    const { goals, guide, aimAt } = this;
    if (!goals && !this.aim) return 0;
    const { positions } = this.graph.corners;
    const x = positions[2 * corner];
    const y = positions[2 * corner + 1];
    const h = goals ? goals.lowerBound(x, y, false) : norm(x - aimAt[0], y - aimAt[1]);
    return guide ? Math.max(h, guide.bound.from(corner) - guide.rounding) : h;
  }

  private report(corner: number, parent: number, g: number, previous: number, accepted: boolean): void {
    const [at, h] = [this.point(corner), this.estimate(corner)];
    this.watch?.({ type: 'offer', at, parent: this.point(parent), g, h, previous, accepted });
  }
}

export const makeSearchPool = (): ScratchPool<CornerSearch> => new ScratchPool(() => new CornerSearch());
