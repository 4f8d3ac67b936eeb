// Other people's algorithms, on the same lattice search as the built-in ones.
import { lowestBit } from '../grid/bit-grid.ts';
import { checkBoolean, checkOptions, refuse, show } from '../grid/check.ts';
import { norm, type Point } from '../grid/point.ts';
import { TIE } from '../search/frontier.ts';
import { ANY_QUERY, COSTS, type PathAlgorithm, supporting } from './algorithm.ts';
import { type LatticeSearch, JOINED, type Strategy } from './lattice/search.ts';
import { checkRoute } from './plug-in-check.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from './options.ts';
import { BLOCKED, judge, PLAIN } from './theta-star/witnesses.ts';

/** One search, as a plug-in sees it. Vertices are opaque numbers. Points and costs are in world units. */
export interface VertexSearch {
  /** Where the search begins. In a field that is a goal. */
  readonly start: number;
  /** The vertices at which it may end. A field has none. */
  readonly goals: readonly number[];
  /** Is this cell of the grid a wall? Cells off the map are. */
  isWall(col: number, row: number): boolean;
  /** The vertices one legal step away, closed ones included. The array is yours. */
  neighbors(vertex: number): number[];
  /** The start is its own parent. */
  parent(vertex: number): number;
  /** The cost from the start so far, or `Infinity` if the vertex has had no offer. */
  g(vertex: number): number;
  /** Has it been expanded? A vertex is not yet closed while `settle` runs on it. */
  isClosed(vertex: number): boolean;
  point(vertex: number): Point;
  /** One sight check: can the agent go straight from `a` to `b`? It is quickest with the parent first. */
  sees(a: number, b: number): boolean;
  /** The cost of the straight line, whether or not it is clear. */
  cost(a: number, b: number): number;
  /**
   * Offers a vertex a closed parent, at the cost `g`, which by default is the parent's plus that of the line. It
   * accepts if that is below its own g, and it is not closed or `reexpand` is set. In `settle`, the vertex accepts the first offer
   * whatever it costs, so that a parent which was only assumed can be replaced. Returns whether it accepted.
   */
  offer(vertex: number, parent: number, g?: number): boolean;
}

export interface AlgorithmDefinition extends OrderOptions, NeighborOptions {
  /** What `route.algorithm` reports: letters, figures, and any of `-`, `_`, `.` and `*`. */
  name: string;
  /** Makes a vertex's offers. The vertex is closed by now. */
  expand: (search: VertexSearch, vertex: number) => void;
  /** Runs when a vertex comes off the queue, before the goal test and `expand`. */
  settle?: (search: VertexSearch, vertex: number) => void;
  /**
   * The cost that is still to come from a vertex, in world units.
   * By default it is the straight distance.
   * A field does not ask.
   */
  heuristic?: (search: VertexSearch, vertex: number) => number;
  /** Runs once before each search. A trip with stops or links takes several. */
  begin?: (search: VertexSearch) => void;
  /** Closed vertices take better offers too, and are expanded again. Default `false`. */
  reexpand?: boolean;
  /**
   * Pass `false` if its paths keep to the grid's steps, so that no straight line is put in their place.
   * Default `true`.
   */
  anyAngle?: boolean;
}

const HOOK_PARAMETERS = {
  expand: 'search, vertex',
  settle: 'search, vertex',
  heuristic: 'search, vertex',
  begin: 'search',
};

/**
 * Makes an algorithm from its expansion rule.
 * Endpoints, rules, radius, costs, budgets, traces and fields come with it.
 */
export function defineAlgorithm(definition: AlgorithmDefinition): PathAlgorithm {
  const known = 'name expand settle heuristic begin reexpand anyAngle heuristicWeight tieBreak neighbors'.split(' ');
  checkOptions('defineAlgorithm', definition, known);
  const hooks = { ...definition };
  const { name, anyAngle = true, reexpand = false, heuristicWeight, tieBreak, neighbors } = hooks;
  if (typeof name !== 'string' || !/^[\p{L}\d][\p{L}\d_.*-]*$/u.test(name))
    refuse('name', 'one word, such as "my-theta"', name);
  for (const [hook, parameters] of Object.entries(HOOK_PARAMETERS)) {
    const value = hooks[hook as keyof typeof HOOK_PARAMETERS];
    const isLeftOut = value === undefined && hook !== 'expand';
    if (typeof value !== 'function' && !isLeftOut) refuse(hook, `a function of (${parameters})`, value);
  }
  const supports = Object.freeze({ ...supporting('centers', ...ANY_QUERY, ...COSTS), save: false });
  const paths = checkBoolean('anyAngle', anyAngle) ? 'any-angle' : 'grid';
  const withOptions = (options: object): PathAlgorithm => defineAlgorithm({ ...hooks, ...options });
  const heuristics = new WeakMap<LatticeSearch, (vertex: number) => number>();
  return latticeAlgorithm(
    { name, options: { heuristicWeight, tieBreak, neighbors }, supports, paths, checkRoute, withOptions },
    {
      ...readOrder(definition, 'smaller-g'),
      moves: readNeighbors(definition),
      reexpand: checkBoolean('reexpand', reexpand),
      skipsVertices: anyAngle,
      overestimate: hooks.heuristic ? Infinity : undefined,
      estimate: hooks.heuristic ? (search, _goals, _x, _y, node) => heuristics.get(search)?.(node) ?? 0 : undefined,
      strategy(search) {
        const own = new PlugInSearch(search, hooks);
        heuristics.set(search, (vertex) => own.estimate(vertex));
        return own.strategy();
      },
    },
  );
}

const NONE = -1;

class PlugInSearch implements VertexSearch {
  start = NONE;
  goals: readonly number[] = [];
  private readonly search: LatticeSearch;
  private readonly hooks: AlgorithmDefinition;
  /** The vertex that `settle` is running on. */
  private settling = NONE;
  /** The g that an offer to that vertex must beat. */
  private settledG = Infinity;
  /** Until the plug-in gives a g of its own, a vertex's g follows from its parent. */
  private hasGivenG = false;
  /** With `reexpand`: the g with which each vertex last came off the queue. */
  private readonly poppedAt = new Map<number, number>();

  constructor(search: LatticeSearch, hooks: AlgorithmDefinition) {
    this.search = search;
    this.hooks = hooks;
  }

  strategy(): Strategy {
    const { hooks, search } = this;
    const begin = (start: number, goals: number[]): void => {
      this.start = start;
      this.goals = Object.freeze([...new Set(goals)]);
      // A field whose goals are all out of bounds has nowhere to start.
      if (start !== undefined) hooks.begin?.(this);
    };
    const expand = (vertex: number): void => {
      hooks.expand(this, vertex);
    };
    const settle = (vertex: number): boolean => {
      if (hooks.reexpand) this.poppedAt.set(vertex, search.frontier.g[vertex]);
      this.settling = vertex;
      this.settledG = Infinity;
      hooks.settle?.(this, vertex);
      this.settling = NONE;
      return true;
    };
    return hooks.settle || hooks.reexpand ? { begin, expand, settle } : { begin, expand };
  }

  /** The plug-in's heuristic, in the units of g. */
  estimate(vertex: number): number {
    const cost = this.hooks.heuristic?.(this, vertex);
    if (typeof cost === 'number' && cost >= 0)
      return Math.min(cost / this.search.map.costUnit, Number.MAX_SAFE_INTEGER);
    const { x, y } = this.point(vertex);
    return this.fail(
      `has a heuristic that gave ${typeof cost === 'string' ? 'a string' : String(cost)} at (${x}, ${y}). It must give a number from 0 up`,
    );
  }

  isWall(col: number, row: number): boolean {
    if (!Number.isInteger(col) || !Number.isInteger(row))
      this.fail(`passed (${show(col)}, ${show(row)}) to isWall, which takes whole numbers`);
    return this.search.map.cells.walls.isWall(col, row);
  }

  neighbors(vertex: number): number[] {
    const { lattice, joins, scratch } = this.search;
    const neighbors: number[] = [];
    if (this.checked(vertex) < lattice.size) {
      for (let moves = this.search.movesFrom(vertex); moves !== 0; moves &= moves - 1)
        neighbors.push(vertex + lattice.deltas[lowestBit(moves)]);
    }
    return scratch.flags[vertex] & JOINED ? neighbors.concat(joins.get(vertex) ?? []) : neighbors;
  }

  parent(vertex: number): number {
    const { frontier } = this.search;
    if (!frontier.isReached(this.checked(vertex))) this.fail('asked for the parent of a vertex that has had no offer');
    return frontier.parent[vertex];
  }

  g(vertex: number): number {
    return this.search.frontier.costTo(this.checked(vertex)) * this.search.map.costUnit;
  }

  isClosed(vertex: number): boolean {
    return this.search.frontier.isClosed(this.checked(vertex)) && vertex !== this.settling;
  }

  point(vertex: number): Point {
    return this.search.map.toWorld(this.search.point(this.checked(vertex)));
  }

  sees(a: number, b: number): boolean {
    const { search } = this;
    const { frontier, context, lattice } = search;
    // Witnesses are kept for the vertices of the lattice, as seen from a parent whose g is final.
    const mayUseWitnesses = !context.watch && this.checked(b) < lattice.size && a !== b && frontier.isClosed(a);
    if (!mayUseWitnesses) return search.lineCost(this.checked(a), search.x(this.checked(b)), search.y(b)) < Infinity;
    context.sightChecks++;
    return judge(search, a, b) !== BLOCKED;
  }

  cost(a: number, b: number): number {
    return this.price(this.checked(a), this.checked(b), Infinity) * this.search.map.costUnit;
  }

  offer(vertex: number, parent: number, g?: number): boolean {
    const { search } = this;
    const { frontier } = search;
    const { watch } = search.context;
    const { reexpand = false } = this.hooks;
    if (this.isClosed(vertex) && !reexpand) return false;
    if (!this.isClosed(parent) && (parent === this.settling || !this.poppedAt.has(parent)))
      this.fail('offered a parent that is not closed');
    if (g !== undefined && !(Number.isFinite(g) && g >= 0))
      this.fail(`offered ${show(g)}, but g must be a finite number from 0 up`);
    // Most offers repeat the one that the vertex has already taken, and can be refused without a price.
    // That is not done in a trace, which shows those offers too, and every offer that loses.
    const gFollowsFromParent = g === undefined && !this.hasGivenG && !reexpand;
    const maySkipRepeat = gFollowsFromParent && vertex !== this.settling && !watch;
    if (maySkipRepeat && frontier.parent[vertex] === parent && frontier.isReached(vertex)) return false;
    this.hasGivenG ||= g !== undefined;
    const toBeat = vertex === this.settling ? this.settledG : frontier.costTo(vertex);
    const limit = watch ? Infinity : toBeat - frontier.g[parent];
    const offered = g === undefined ? frontier.g[parent] + this.price(parent, vertex, limit) : g / search.map.costUnit;
    const wins = offered < toBeat - TIE;
    if (wins && reexpand && !this.mayTakeAgain(vertex, parent, offered)) return false;
    if (vertex !== this.settling)
      return (wins || !!watch) && search.offer(vertex, search.x(vertex), search.y(vertex), parent, offered);
    if (!wins) return false;
    frontier.parent[vertex] = parent;
    frontier.g[vertex] = this.settledG = offered;
    watch?.({ type: 'repair', at: search.point(vertex), parent: search.point(parent), g: offered });
    return true;
  }

  /** A vertex that has been expanded lies on other vertices' paths, so it cannot take just any better offer. */
  private mayTakeAgain(vertex: number, parent: number, g: number): boolean {
    const { search } = this;
    const poppedAt = this.poppedAt.get(vertex);
    if (poppedAt === undefined) return true;
    // The chain of parents must not run in a circle.
    if (search.frontier.chain(parent).includes(vertex)) return false;
    if (vertex === this.settling || !this.hooks.settle) return true;
    // Say that an offer of 9 was settled at 10. The same offer would win again for ever, so a new one must beat 9.
    // The new parent must also see the vertex, since a path may be read before the vertex is settled again.
    return g < poppedAt - TIE && this.sees(parent, vertex);
  }

  /**
   * The cost of the line from `a` to `b`, in the units of g.
   * If that is above `limit`, the answer may be any number above `limit`.
   */
  private price(a: number, b: number, limit: number): number {
    const { search } = this;
    const { terrain, cheapest, frontier } = search;
    const ax = search.x(a);
    const ay = search.y(a);
    const bx = search.x(b);
    const by = search.y(b);
    const length = norm(bx - ax, by - ay);
    if (!terrain || length >= limit || length === 0) return length;
    if (frontier.isClosed(a) && search.scratch.witness[b] === ((frontier.stamp(a) << 2) | PLAIN)) return length;
    // The part of a line that runs through a wall is charged no less than the cheapest ground.
    return Math.max(length, terrain.along(ax, ay, bx, by, limit * cheapest) / cheapest);
  }

  private checked(vertex: number): number {
    const { lattice, extras } = this.search;
    if (vertex >>> 0 !== vertex || vertex >= lattice.size + extras.length)
      this.fail(`passed ${show(vertex)} for a vertex`);
    return vertex;
  }

  private fail(deed: string): never {
    throw new Error(`The algorithm ${this.hooks.name} ${deed}.`);
  }
}
