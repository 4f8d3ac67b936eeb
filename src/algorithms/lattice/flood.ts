import type { Entry } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import { bestFirst } from '../../search/best-first.ts';
import { afreshEachSlice, type Task } from '../../search/budget.ts';
import { TIE } from '../../search/frontier.ts';
import type { Flood, Solution } from '../algorithm.ts';
import { type GoalSet, roughLimit } from '../goal-set.ts';
import { addGoals, areJoined, joinedVertices } from './endpoints.ts';
import type { LatticeSearch, Strategy } from './search.ts';

/** Single-source planning: the same search with no heuristic, rooted at the goals. */
export class LatticeFlood implements Flood<Solution> {
  private readonly search: LatticeSearch;
  private readonly strategy: Strategy;
  private readonly limit: number;
  /** Opens the goals. All callers share this task, so set-up that one budget left half done is taken up by the next. */
  private readonly rooting: Task<void>;
  private roots: number[] = [];

  constructor(search: LatticeSearch, goals: GoalSet) {
    this.search = search;
    this.strategy = search.settings.strategy(search);
    this.limit = roughLimit(search.map, goals, this.strategy.extractPath ? undefined : 1);
    this.rooting = this.openRoots(goals);
  }

  *complete(): Task<void> {
    yield* this.growUntil(() => false);
  }

  *solveFrom(start: Entry): Task<Solution | undefined> {
    const { search, strategy } = this;
    const { frontier, lattice, settings, map, space } = search;
    const own = lattice.vertexOn(start);
    const vertices = own >= 0 ? [own] : joinedVertices(search, start);
    // With re-expansion, no g is final before the end.
    yield* this.growUntil(() => !settings.reexpand && vertices.every((vertex) => frontier.isClosed(vertex)));
    const settled = vertices.filter((vertex) => frontier.isClosed(vertex) && frontier.g[vertex] <= this.limit);
    const ceiling = Math.max(0, ...settled.map((vertex) => frontier.g[vertex]));
    yield* this.growUntil(() => frontier.leastF > ceiling + 2 * TIE);
    search.ceiling = ceiling;

    const parents = settings.skipsVertices && own < 0 ? settled.map((vertex) => frontier.parent[vertex]) : [];
    const candidates = [
      ...(own < 0
        ? this.roots.filter((root) => root >= lattice.size && areJoined(search, start, search.point(root)))
        : []),
      ...parents.filter((parent) => sees(space, start.x, start.y, search.x(parent), search.y(parent))),
      ...settled,
    ];
    let best = -1;
    let least = Infinity;
    for (const node of candidates) {
      const cost = frontier.g[node] + map.price(start, search.point(node));
      if (cost < least - TIE) {
        best = node;
        least = cost;
      }
    }
    if (best < 0) return undefined;
    const nodes = frontier.chain(best);
    const chain = nodes.map((node) => search.point(node));
    if (best !== own) chain.push({ x: start.x, y: start.y });
    const points = strategy.extractPath ? yield* strategy.extractPath(chain) : chain;
    return { points: points.reverse(), goal: search.entries.get(nodes[0]) };
  }

  private *openRoots(goals: GoalSet): Task<void> {
    const { search } = this;
    this.roots = yield* addGoals(search, goals);
    for (const root of this.roots) {
      if (!search.frontier.isReached(root))
        search.frontier.open(root, root, search.entries.get(root)?.leadCost ?? 0, 0);
    }
    this.strategy.begin?.(this.roots[0], []);
  }

  private *growUntil(enough: () => boolean): Task<void> {
    const { search, strategy } = this;
    const { passages } = search.map;
    while (!this.rooting.next().done) yield;
    const done = (): boolean => search.frontier.leastF > this.limit || enough();
    const visit = (node: number): boolean => {
      if (passages) search.joinPassages(node, passages.graph);
      if (strategy.settle?.(node) ?? true) strategy.expand(node);
      return done();
    };
    yield* afreshEachSlice(() => done() || !!bestFirst(search.frontier, visit, search.context).next().done);
  }
}
