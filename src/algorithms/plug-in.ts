// Other people's algorithms, on the same lattice search as the built-in ones.
import { lowestBit } from '../grid/bit-grid.ts';
import { checkAtLeast, checkBoolean, checkOptions, refuse } from '../grid/check.ts';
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
   * accepts if that is below its own g and it is not closed. In `settle`, the vertex accepts the first offer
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
  /** Pass `false` if its paths keep to the grid's steps, so that no straight line is put in their place. Default `true`. */
  anyAngle?: boolean;
}

/** Makes an algorithm from its expansion rule. Endpoints, rules, radius, costs, budgets, traces and fields come with it. */
export function defineAlgorithm(definition: AlgorithmDefinition): PathAlgorithm {
  const known = ['name', 'expand', 'settle', 'anyAngle', 'heuristicWeight', 'tieBreak', 'neighbors'];
  checkOptions('defineAlgorithm', definition, known);
  const hooks = { ...definition };
  const { name, anyAngle = true } = hooks;
  if (typeof name !== 'string' || !/^[\p{L}\d][\p{L}\d_.*-]*$/u.test(name))
    refuse('name', 'one word, such as "my-theta"', name);
  for (const [hook, value] of Object.entries({ expand: hooks.expand, settle: hooks.settle ?? hooks.expand }))
    if (typeof value !== 'function') refuse(hook, 'a function of (search, vertex)', value);
  const supports = Object.freeze({ ...supporting('centers', ...ANY_QUERY, ...COSTS), save: false });
  return latticeAlgorithm(
    { name, options: {}, supports, paths: checkBoolean('anyAngle', anyAngle) ? 'any-angle' : 'grid', checkRoute },
    {
      ...readOrder(definition, 'smaller-g'),
      moves: readNeighbors(definition),
      skipsVertices: anyAngle,
      strategy: (search) => new PlugInSearch(search, hooks).strategy(),
    },
  );
}

const NONE = -1;

class PlugInSearch implements VertexSearch {
  private readonly search: LatticeSearch;
  private readonly hooks: AlgorithmDefinition;
  /** The vertex that `settle` is running on, and the g that an offer to it must beat. */
  private settling = NONE;
  private settledG = Infinity;
  /** Until the plug-in gives a g of its own, a vertex's g follows from its parent. */
  private hasGivenG = false;

  constructor(search: LatticeSearch, hooks: AlgorithmDefinition) {
    this.search = search;
    this.hooks = hooks;
  }

  strategy(): Strategy {
    const { hooks } = this;
    const expand = (vertex: number): void => {
      hooks.expand(this, vertex);
    };
    const settle = (vertex: number): boolean => {
      this.settling = vertex;
      this.settledG = Infinity;
      hooks.settle?.(this, vertex);
      this.settling = NONE;
      return true;
    };
    return hooks.settle ? { expand, settle } : { expand };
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
    if (context.watch || this.checked(b) >= lattice.size || a === b || !frontier.isClosed(a))
      return search.lineCost(this.checked(a), search.x(this.checked(b)), search.y(b)) < Infinity;
    context.sightChecks++;
    return judge(search, a, b) !== BLOCKED;
  }

  cost(a: number, b: number): number {
    return this.price(this.checked(a), this.checked(b), Infinity) * this.search.map.costUnit;
  }

  offer(vertex: number, parent: number, g?: number): boolean {
    const { search } = this;
    const { frontier } = search;
    if (this.isClosed(vertex)) return false;
    // Parents are closed before their children, so the chain of parents cannot run in a circle.
    if (!this.isClosed(parent)) this.fail('offered a parent that is not closed');
    const isPlain = g === undefined && !this.hasGivenG && vertex !== this.settling && !search.context.watch;
    // Most offers repeat the one that the vertex has already taken.
    if (isPlain && frontier.parent[vertex] === parent && frontier.isReached(vertex)) return false;
    this.hasGivenG ||= g !== undefined;
    const toBeat = vertex === this.settling ? this.settledG : frontier.costTo(vertex);
    const limit = search.context.watch ? Infinity : toBeat - frontier.g[parent];
    const offered =
      g === undefined
        ? frontier.g[parent] + this.price(parent, vertex, limit)
        : checkAtLeast('g', g, 0) / search.map.costUnit;
    if (offered >= toBeat - TIE && !search.context.watch) return false;
    if (vertex !== this.settling) return search.offer(vertex, search.x(vertex), search.y(vertex), parent, offered);
    if (offered >= toBeat - TIE) return false;
    frontier.parent[vertex] = parent;
    frontier.g[vertex] = this.settledG = offered;
    search.context.watch?.({ type: 'repair', at: search.point(vertex), parent: search.point(parent), g: offered });
    return true;
  }

  /** If the price is above `limit`, the answer may be any that is. */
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
    if (vertex >>> 0 !== vertex || vertex >= this.search.nodeCount) this.fail(`passed ${String(vertex)} for a vertex`);
    return vertex;
  }

  private fail(deed: string): never {
    throw new Error(`The algorithm ${this.hooks.name} ${deed}.`);
  }
}
