import type { AgentMap } from '../../geometry/agent-map.ts';
import { towardsCentre } from '../../geometry/circle.ts';
import { type Entry, entryAt } from '../../geometry/free-space.ts';
import { withRoom } from '../../grid/layer.ts';
import { norm, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import type { Job } from '../algorithm.ts';
import { GoalSet, roughLimit } from '../goal-set.ts';
import type { DirectWay } from '../graph/exits.ts';
import { GraphSearch, type Part, type RoughLeg, TARGET } from '../graph/search.ts';
import type { LandmarkBound } from '../landmarks.ts';
import { CornerAccess, directWay, lineCostFrom } from './access.ts';
import type { CornerGraph } from './graph/corner-graph.ts';
import { FREE_LOOKS, LOOKS_PER_DEAD_END } from './graph/dead-ends.ts';
import { slopeAt } from './graph/directed-corners.ts';
import { END, START, STEPS_PER_SLOPE, WEDGE, WHOLE } from './graph/edge-cache.ts';
import { BOTTOM, CHECKED, LEFT, RECORD_SIZE, RIGHT, TOP } from './graph/scan-records.ts';
import { EdgeList } from './graph/edge-list.ts';

/**
 * Once a sliced search has met this many corners whose walls have gone, it goes on in a frozen copy of the map.
 * Walls that keep moving keep making new corners in the part that has been searched, and would hold it back for ever.
 * A door or a building has fewer corners than this.
 */
const MOST_GONE = 16;
/** A query asks only this many of an index's landmarks. With half or twice as many, it was slower. */
const ACTIVE_LANDMARKS = 8;
/** A limit that lets every slope pass: `slope >= NaN` is false, even for Infinity. */
const ANY_SLOPE = NaN;

/** What an index can tell a search. */
export interface CornerGuide {
  bound: LandmarkBound;
  /**
   * For each directed corner, the least slope of its edges.
   * A path that comes in with no more than that slope is at a dead end.
   */
  leastSlopes: Float32Array;
}

/** The search over corners, which follows only taut edges. It is also its own scratch memory. */
export class CornerSearch extends GraphSearch<CornerAccess> {
  graph!: CornerGraph;
  /** For each reached corner, the directed corner as which its path wraps it. */
  directedCorners = new Int32Array(256);
  /** For each reached corner, the slope that its path comes in with. */
  slopes = new Float64Array(256);
  private readonly map: AgentMap;
  private guide: CornerGuide | undefined;
  /** How many more times it may look for a dead end in vain. */
  private credit = -1;
  private readonly seen = new EdgeList();
  /**
   * Arguments for `offerAndRun`, passed in an array because V8 would otherwise box them.
   * They are x, y and g of the point whose edges are offered, and the slope that those edges must stay below.
   */
  private readonly from = new Float64Array(4);
  /**
   * The goal, if it is a single point and no landmarks are used.
   * Each corner that is expanded looks for the aim. In the open, that is much quicker than a scan from the aim.
   */
  private aim: Entry | undefined;
  /** x and y of the aim, or a point far off the map if there is no aim. */
  private readonly aimAt = new Float64Array(2);
  /** Whether the job has no links. */
  private isOnFoot = true;
  /** Whether the heuristic is just the straight line to the aim, and no trace is being made. */
  private isPlain = false;
  private editsAtStart = 0;
  /** How many of the expanded corners had lost their wall. See MOST_GONE. */
  private goneCount = 0;

  constructor(map: AgentMap) {
    super();
    this.map = map;
  }

  begin(graph: CornerGraph, context: SearchContext): this {
    this.reset(context);
    this.graph = graph;
    this.guide = this.aim = undefined;
    this.editsAtStart = graph.cache.history.count;
    this.aimAt.fill(-1e6);
    this.goneCount = 0;
    this.credit = -1;
    this.isPlain = false;
    this.makeRoom();
    return this;
  }

  search(job: Job, guide?: CornerGuide): Task<RoughLeg[] | undefined> {
    const goals = this.placeOf(job.goals);
    this.guide = guide;
    this.isOnFoot = job.links.hops.length === 0;
    // Landmarks need all exits for their bound.
    this.aim = guide ? undefined : goals.only;
    if (this.aim) {
      this.aimAt[0] = this.aim.x;
      this.aimAt[1] = this.aim.y;
      this.credit = FREE_LOOKS;
    }
    return this.route(this.placeOf(new GoalSet([job.start])), goals, job, guide !== undefined);
  }

  point(corner: number): Point {
    return this.graph.corners.point(corner);
  }

  /**
   * Looks for the target from a corner, and offers the corner's edges.
   * With `isTaut`, it offers only those that go out with a smaller slope than the path came in with.
   */
  expand(corner: number, more = 0, isTaut = true): number {
    const { from, target } = this;
    const directed = this.directedCorners[corner];
    const isEdited = this.graph.cache.history.count !== this.editsAtStart;
    if (isEdited && this.graph.corners.hasGone(corner) && ++this.goneCount === MOST_GONE)
      this.graph = this.graph.frozen();
    const { cache, corners } = this.graph;
    // No edge can beat a straight line to the aim, unless a link is a short cut.
    if (this.goToAim(directed) && this.heuristic === target) return 0;
    if (target && target.range > 0) this.comeIntoRange(corner, target);
    if (!cache.has(directed, this.slopes[corner])) this.graph.scanEdges(directed, this.slopes[corner]);
    if (corners.count > this.slopes.length) this.makeRoom();
    from[0] = corners.positions[2 * corner];
    from[1] = corners.positions[2 * corner + 1];
    from[2] = this.frontier.g[corner];
    from[3] = isTaut ? this.slopes[corner] : ANY_SLOPE;
    const goesOn = !isEdited && !target?.range;
    return this.offerAndRun(cache.edges, cache.startOf(directed), cache.endOf(directed), corner, goesOn ? more : 0);
  }

  protected get key(): object {
    return this.graph;
  }

  protected limitFor(goals: GoalSet): number {
    return this.map.disc ? roughLimit(this.map, goals, 1) : goals.maxCost;
  }

  protected override placeOf(place: GoalSet): GoalSet {
    return this.graph.placeOf(place);
  }

  /**
   * Sight is symmetric, so a scan from a goal finds the corners that lead straight to it.
   * A* needs no part for its aim or for circles, because it tries those from each corner that it expands.
   */
  protected partsOf(place: GoalSet, isGoal = false): Iterable<Part<CornerAccess>> {
    if (isGoal && this.aim) return [];
    const parts = place.entries.map((at) => ({ at, access: (isKept = false) => this.look(at, isKept) }));
    return !isGoal && place.centres.length > 0 ? this.withCircles(parts, place) : parts;
  }

  protected directWay(from: GoalSet, to: GoalSet, limit: number): DirectWay | undefined {
    return directWay(this.graph, from, to, limit, this.context);
  }

  protected setOut({ entry, range, edges, size }: CornerAccess, g: number, parent: number): void {
    const { from, guide, graph } = this;
    if (guide && size > 0) guide.bound.focus(graph.corners.nearestOf(edges.subarray(0, size), entry), ACTIVE_LANDMARKS);
    this.isPlain = this.aim !== undefined && this.heuristic === this.target && !this.context.watch;
    from[0] = entry.x;
    from[1] = entry.y;
    from[2] = g + entry.leadCost - range;
    from[3] = ANY_SLOPE;
    this.makeRoom();
    this.offerAndRun(edges, 0, size, parent, 0);
  }

  protected override addExits(access: CornerAccess): void {
    for (let index = 0; this.guide && index < access.size; index++)
      this.guide.bound.addExit(access.nodeAt(index), access.costOf(access.nodeAt(index)));
    super.addExits(access);
  }

  protected estimate(corner: number): number {
    const { positions } = this.graph.corners;
    const h = this.heuristic?.lowerBound(positions[2 * corner], positions[2 * corner + 1]) ?? 0;
    return this.guide ? Math.max(h, this.guide.bound.from(corner)) : h;
  }

  protected addChain(points: Point[], corners: number[]): void {
    for (let index = 1; index < corners.length; index++) points.push(this.point(corners[index]));
  }

  /**
   * The kernel, in which a warm query spends most of its time.
   *
   * It offers the edges from `first` up to `last`, which leave the point in `from`. `root` becomes their parent.
   * It then expands up to `more` further corners, as long as they need nothing but their cached edges.
   * It returns how many further corners it expanded.
   *
   * A closed corner is reopened if it can still improve, which only rounding can cause.
   * The caches' arrays are read directly: V8 inlines only so much code into one function, and the heap needs all of that.
   */
  private offerAndRun(edges: Int32Array, first: number, last: number, root: number, more: number): number {
    const { frontier, from, aimAt, directedCorners, slopes, isPlain, horizon } = this;
    const { corners, deadEnds, cache } = this.graph;
    const { positions } = corners;
    const { records } = cache;
    const stamp = deadEnds.history.count + 1;
    let x = from[0];
    let y = from[1];
    let parentG = from[2];
    let slopeIn = from[3];
    const aimX = aimAt[0];
    const aimY = aimAt[1];
    const col = aimX | 0;
    const row = aimY | 0;
    const hasExits = this.exits.accesses.length > 0 || this.linkExits !== undefined;
    const notchDepth = this.linkExits === undefined ? deadEnds.depth : Infinity;
    // A trace shows the offers that lose, too.
    const slack = this.context.watch ? -Infinity : TIE;
    let { credit } = this;
    let edge = first | 0;
    let end = last | 0;
    let parent = root | 0;
    let directedParent = parent < 0 ? 0 : directedCorners[parent];
    let count = 0;
    for (; ; count++) {
      for (; edge < end; edge++) {
        const directed = edges[edge];
        const corner = directed >> 1;
        const toX = positions[2 * corner];
        const toY = positions[2 * corner + 1];
        if (slopeAt(directedParent, toX - x, toY - y) >= slopeIn) break;
        const g = parentG + norm(toX - x, toY - y);
        if (g >= frontier.costTo(corner) - slack) continue;
        const slope = slopeAt(directed, toX - x, toY - y);
        if (credit >= 0 && (slack > 0 || g < frontier.costTo(corner) - TIE)) {
          if (2 * directed >= deadEnds.slopes.length || deadEnds.slopes[2 * directed] !== stamp)
            deadEnds.update(directed);
          const isDead =
            slope <= deadEnds.slopes[2 * directed + 1] &&
            (Math.abs(toY - aimY) > notchDepth || !this.mayEndInNotch(directed, slope));
          credit += isDead ? LOOKS_PER_DEAD_END : -1;
          if (isDead) continue;
        }
        const h = isPlain ? norm(toX - aimX, toY - aimY) : this.lookCloser(directed, parent, slope, g);
        if (h < 0) continue;
        frontier.open(corner, parent, g, h);
        directedCorners[corner] = directed;
        slopes[corner] = slope;
      }
      // Nearly always the next corner's edges are in the cache, and the scan that found them came nowhere near the aim.
      if (count >= more || frontier.size === 0 || frontier.leastF > horizon) break;
      parent = frontier.best;
      if (hasExits && this.hasExit(parent)) break;
      directedParent = directedCorners[parent];
      slopeIn = slopes[parent];
      const at = directedParent * RECORD_SIZE;
      if (at >= records.length || records[at + CHECKED] !== stamp) break;
      if (records[at + WEDGE] !== WHOLE && slopeIn * STEPS_PER_SLOPE > records[at + WEDGE]) break;
      // One test of the sign bits takes the place of four branches that nothing could predict.
      // It stops if the aim's cell lies inside the scan's bounds, where none of the four differences is negative.
      const across = (col - records[at + LEFT]) | (records[at + RIGHT] - col);
      if ((across | (row - records[at + TOP]) | (records[at + BOTTOM] - row)) >= 0) break;
      frontier.pop();
      x = positions[2 * parent];
      y = positions[2 * parent + 1];
      parentG = frontier.g[parent];
      edge = records[at + START];
      end = records[at + END];
    }
    this.credit = credit;
    return count;
  }

  /** The h of an offer, or -1 if it loses or the index shows a dead end. */
  private lookCloser(directed: number, parent: number, slope: number, g: number): number {
    const { guide, exits, context } = this;
    if (guide !== undefined && slope <= guide.leastSlopes[directed] && exits.first(directed >> 1) === 0) return -1;
    const h = this.estimate(directed >> 1);
    const previous = this.frontier.costTo(directed >> 1);
    if (context.watch) this.report('offer', this.point(directed >> 1), this.parentPoint(parent), g, h, previous);
    return g < previous - TIE ? h : -1;
  }

  /** May the aim, or the near end of a link, lie in the notch of this dead end? */
  private mayEndInNotch(directed: number, slope: number): boolean {
    const { linkExits: exits, graph } = this;
    const mayHold = graph.deadEnds.mayHold(directed, slope, this.aim as Point);
    if (mayHold || !exits) return mayHold;
    for (const corner of graph.siblingsOf(directed >> 1))
      for (let exit = exits.first(corner); exit > 0; exit = exits.next(exit))
        if (graph.deadEnds.mayHold(directed, slope, exits.accesses[exits.numberOf(exit)].entry)) return true;
    return false;
  }

  /**
   * Offers the target the straight line from a corner to the aim, if that is taut and clear.
   * Returns whether it was.
   */
  private goToAim(directed: number): boolean {
    const { graph, aim } = this;
    const node = directed >> 1;
    if (!aim || !graph.canTurnTo(directed, this.slopes[node], aim) || !graph.sees(this.point(node), aim)) return false;
    const access = new CornerAccess(graph.corners, aim);
    this.arrive(TARGET, this.frontier.g[node] + access.costOf(node), { node, access });
    return true;
  }

  private comeIntoRange(node: number, goals: GoalSet): void {
    const from = this.point(node);
    const g = this.frontier.g[node];
    const line = goals.directLine(from, this.least - g, lineCostFrom(this.graph, from, this.context), []);
    if (line) this.arrive(TARGET, g + line.cost, { node, access: new CornerAccess(this.graph.corners, line.goal) });
  }

  /** No scan starts from a circle, so each corner is asked whether it can walk straight in. */
  private *withCircles(parts: Part<CornerAccess>[], { centres, range }: GoalSet): Generator<Part<CornerAccess>> {
    const { graph, frontier } = this;
    yield* parts;
    for (const strip of graph.byStrip()) {
      this.makeRoom();
      for (const centre of strip.length > 0 ? centres : []) {
        const edges = strip.flatMap((corner) => {
          const point = this.point(corner);
          const beyond = graph.corners.distanceTo(corner, centre) - range;
          const mayImprove = beyond > 0 && beyond < Math.min(this.limit, frontier.costTo(corner));
          const directed = mayImprove ? graph.wrapFrom(centre, corner) : -1;
          const end = directed >= 0 && towardsCentre(point, centre, range);
          return end && graph.sees(point, end) && graph.standsAt(end) ? directed : [];
        });
        yield {
          access: () => new CornerAccess(graph.corners, entryAt(centre), range, Int32Array.from(edges)),
        };
      }
    }
  }

  /** Joins an entry to the corners that it sees. Without `isKept`, the access is valid only until the next look. */
  private look(entry: Entry, isKept: boolean): CornerAccess {
    const { edges, count } = this.graph.look(entry, this.seen, this.isOnFoot ? this.aim : undefined);
    this.makeRoom();
    return new CornerAccess(this.graph.corners, entry, 0, isKept ? edges.slice(0, count) : edges, count);
  }

  /** Makes room in every array for new corners. Any scan may number some, even a scan by another search. */
  private makeRoom(): void {
    this.directedCorners = withRoom(this.directedCorners, this.graph.corners.count);
    this.slopes = withRoom(this.slopes, this.graph.corners.count);
    this.frontier.reserve(this.slopes.length);
  }
}
