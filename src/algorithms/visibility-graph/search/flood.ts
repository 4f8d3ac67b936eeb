import { wallSideX, wallSideY } from '../../../geometry/corner-keys.ts';
import type { Entry } from '../../../geometry/free-space.ts';
import { bestFirst, type SearchContext } from '../../../search/best-first.ts';
import { afreshEachSlice, type Task } from '../../../search/budget.ts';
import { TIE } from '../../../search/frontier.ts';
import type { Flood, Solution } from '../../algorithm.ts';
import type { GoalSet } from '../../goal-set.ts';
import type { CornerGraph } from '../graph/corner-graph.ts';
import { CornerSearch, ROOT } from './corner-search.ts';

/** Trying this many circles from a corner takes about as long as an expansion. */
const CENTRES_PER_EXPANSION = 32;

/** Dijkstra's search over the corners, outward from the goals. */
export class CornerFlood implements Flood {
  private readonly search = new CornerSearch();
  private readonly goals: GoalSet;
  private readonly limit: number;
  private readonly context: SearchContext;
  /** The goal of each corner whose parent is ROOT. */
  private readonly exits = new Map<number, Entry>();
  /** Shared by all callers, so that set-up which one budget left half done is taken up by the next. */
  private readonly rooting: Task<void>;

  constructor(graph: CornerGraph, goals: GoalSet, limit: number, context: SearchContext) {
    this.goals = goals;
    this.limit = limit;
    this.context = context;
    this.search.begin(graph);
    this.rooting = this.offerFirstCorners();
  }

  *complete(): Task<void> {
    yield* this.growTo(() => this.limit);
  }

  *solveFrom(start: Entry): Task<Solution | undefined> {
    const { search, goals } = this;
    const { frontier, graph } = search;
    const direct = goals.directExit(graph.scan.runs.space, start, Infinity, this.context);
    const { edges, count } = search.look(start);
    const legs = new Map<number, number>();
    for (let index = 0; index < count; index++)
      legs.set(edges[index] >> 1, graph.corners.distanceTo(edges[index] >> 1, start));

    // No corner that is still open can beat the best path through those that are closed.
    const through = (corner: number): number =>
      frontier.isClosed(corner) ? frontier.g[corner] + (legs.get(corner) ?? Infinity) : Infinity;
    let least = direct?.cost ?? Infinity;
    yield* afreshEachSlice(() => {
      for (const corner of legs.keys()) least = Math.min(least, through(corner));
      return this.growTo((closed) => Math.min(this.limit, (least = Math.min(least, through(closed)))));
    });

    if (direct && direct.cost <= least + TIE) return { points: [start, direct.goal], goal: direct.goal };
    const first = [...legs.keys()].find((corner) => through(corner) <= least + TIE);
    if (first === undefined || least === Infinity) return undefined;
    const corners = frontier.chain(first).slice(1).reverse();
    const goal = this.exits.get(corners[corners.length - 1]);
    return goal && { points: [start, ...corners.map((corner) => search.point(corner)), goal], goal };
  }

  private *offerFirstCorners(): Task<void> {
    const { search, goals, context } = this;
    const { frontier, graph } = search;
    frontier.open(ROOT, ROOT, 0, 0);
    frontier.pop();
    for (const entry of goals.entries) {
      const { edges, count } = search.look(entry);
      this.offerFrom(entry, edges, count);
      if (goals.entries.length > 1 && context.mustPauseAfter(1)) yield;
    }
    if (goals.centres.length === 0) return;

    // No scan starts from a circle, so each corner is asked whether it can walk straight in.
    for (const strip of graph.corners.byStrip()) {
      for (const corner of strip) {
        this.offerWayIn(corner);
        if (context.mustPauseAfter(goals.centres.length / CENTRES_PER_EXPANSION)) yield;
      }
      if (context.mustPauseAfter(1)) yield;
    }
  }

  private offerWayIn(corner: number): void {
    const { search, goals, context } = this;
    const { frontier, graph } = search;
    search.makeRoom();
    const from = search.point(corner);
    const limit = Math.min(this.limit + 1, frontier.costTo(corner));
    const exit = goals.directExit(graph.scan.runs.space, from, limit, context, []);
    if (!exit || exit.cost === 0) return;
    let level = true;
    if (!graph.corners.isWaypoint(corner)) {
      // The line out of the circle must be able to wrap round the corner, one way or the other.
      const key = graph.corners.keys[corner];
      const inX = (from.x - exit.goal.x) * wallSideX(key);
      const inY = (from.y - exit.goal.y) * wallSideY(key);
      level = inX >= 0 && inY < 0;
      if (!level && !(inX < 0 && inY >= 0)) return;
    }
    this.offerFrom(exit.goal, Int32Array.of(level ? 2 * corner : 2 * corner + 1), 1);
  }

  private offerFrom(goal: Entry, edges: Int32Array, count: number): void {
    const { frontier } = this.search;
    const firstStamp = frontier.nextStamp;
    this.search.offerFrom(goal, goal.leadCost, ROOT, edges, count);
    for (let index = 0; index < count; index++)
      if (frontier.stamp(edges[index] >> 1) >= firstStamp) this.exits.set(edges[index] >> 1, goal);
  }

  /** Grows until every open corner costs more than `bound`, which is asked again as each corner closes. */
  private *growTo(bound: (closed: number) => number): Task<void> {
    const { search } = this;
    while (!this.rooting.next().done) yield;
    const done = (closed: number): boolean => search.frontier.leastF > bound(closed) + 2 * TIE;
    const visit = (corner: number): boolean => {
      search.expand(corner);
      return done(corner);
    };
    if (!done(ROOT)) yield* bestFirst(search.frontier, visit, this.context);
  }
}
