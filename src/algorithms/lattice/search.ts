import { keyOf, type PassageGraph } from '../../geometry/disc/passage-graph.ts';
import { type Entry, entryAt, type FreeSpace } from '../../geometry/free-space.ts';
import { type Lattice, STEP_LENGTH, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { sees } from '../../geometry/sight.ts';
import type { Direction, Terrain } from '../../geometry/terrain.ts';
import type { AgentMap } from '../../geometry/agent-map.ts';
import { lowestBit } from '../../grid/bit-grid.ts';
import { withRoom } from '../../grid/layer.ts';
import { norm, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier, TIE, type TieBreak } from '../../search/frontier.ts';
import type { GoalSet } from '../goal-set.ts';

/** What sets one grid planner apart from another. */
export interface Strategy {
  /** Runs before the first node is taken off the queue. A field starts at its goals, and has none to aim at. */
  begin?(start: number, goals: number[]): void;
  /** Runs on each node taken off the queue, before the goal test. Returning false discards the node. */
  settle?(node: number): boolean;
  /** Makes the node's offers. */
  expand(node: number): void;
  /** Turns the chain of parents, from the root on, into the final path. */
  extractPath?(chain: Point[]): Task<Point[]>;
  /** Runs when the search is over, to hand back scratch memory. */
  release?(): void;
}

export interface LatticeSettings {
  /** The factor on the heuristic. */
  readonly weight: number;
  readonly tieBreak: TieBreak;
  /** One bit for each legal step from a vertex. By default those are the eight short ones. */
  readonly moves?: ((lattice: Lattice, vertex: number) => number) | undefined;
  /** The heuristic, before its weight. By default it is the straight line. */
  readonly estimate?:
    ((search: LatticeSearch, goals: GoalSet, x: number, y: number, node: number) => number) | undefined;
  /** The most by which the weighted heuristic may be too high, as a factor. By default that is its weight. */
  readonly overestimate?: number | undefined;
  /** Closed vertices take offers too. */
  readonly reexpand?: boolean;
  /** An endpoint between vertices may take a vertex's parent for its own. */
  readonly skipsVertices?: boolean;
  /**
   * The vertices that an endpoint between vertices is joined to. By default those are only the ones round it.
   * If this is given, the endpoint is also joined to every other endpoint that it sees.
   */
  readonly farVertices?: (lattice: Lattice, point: Point) => number[];
  strategy(search: LatticeSearch): Strategy;
}

/** A flag on a node: it has joins besides its lattice steps. */
export const JOINED = 1;
/** A flag on a node: the search ends there. */
export const GOAL = 2;

/** The memory of one search, reused by the next. */
export class LatticeScratch {
  readonly frontier: Frontier;
  /** All zero between searches. */
  flags: Uint8Array;
  /** See theta-star/witnesses.ts. */
  witness: Int32Array;

  constructor(vertices: number) {
    const nodes = vertices + 16;
    this.frontier = new Frontier(nodes);
    this.flags = new Uint8Array(nodes);
    this.witness = new Int32Array(nodes);
  }
}

/** The open neighbours of one node. */
export class Neighbors {
  nodes = new Int32Array(24);
  xs = new Float64Array(24);
  ys = new Float64Array(24);
  lengths = new Float64Array(24);
}

/**
 * One search over the lattice.
 *
 * Its first nodes are the lattice's vertices.
 * After them come the *extras*: the endpoints that lie between vertices, and a disc's waypoints.
 * An extra has no lattice steps, so it has *joins* instead. An endpoint is joined to the vertices round it.
 *
 * A g-value is the length that would cost the same on the cheapest ground, so plain distances stay lower bounds.
 */
export class LatticeSearch {
  readonly map: AgentMap;
  readonly space: FreeSpace;
  readonly lattice: Lattice;
  readonly terrain: Terrain | undefined;
  /** A cost divided by this is a g-value. */
  readonly cheapest: number;
  readonly settings: LatticeSettings;
  readonly scratch: LatticeScratch;
  readonly frontier: Frontier;
  readonly context: SearchContext;
  readonly near = new Neighbors();
  /** The endpoint that a node stands for. */
  readonly entries = new Map<number, Entry>();
  /** For each node, the nodes that it is joined to besides its lattice steps. */
  readonly joins = new Map<number, number[]>();
  /** A field's search runs backwards. */
  readonly direction: Direction;
  /**
   * In a field, a g above this is ignored.
   * Otherwise a path would depend on how far earlier questions had made the field grow.
   */
  ceiling = Infinity;
  /** Whether a goal lies between vertices. */
  endsOffLattice = false;
  /** The nodes that come after the lattice's vertices. */
  readonly extras: Entry[] = [];
  /** The node of each waypoint outside the free space, by the waypoint's key. */
  private readonly waypoints = new Map<string, number>();
  /** The nodes whose passages have been added to the joins. */
  private readonly passed = new Set<number>();
  private readonly flagged: number[] = [];
  private goals: GoalSet | undefined;
  /** Set if the heuristic is just the straight line to one point, as it mostly is. */
  private target: Point | undefined;

  constructor(
    map: AgentMap,
    settings: LatticeSettings,
    scratch: LatticeScratch,
    context: SearchContext,
    direction: Direction = 'forwards',
  ) {
    this.direction = direction;
    this.map = map;
    this.space = map.space;
    this.lattice = map.useLattice();
    this.terrain = map.terrain;
    this.cheapest = map.cells.cheapest;
    this.settings = settings;
    this.scratch = scratch;
    this.frontier = scratch.frontier;
    this.context = context;
    this.frontier.reset(settings.tieBreak);
    if (this.frontier.firstStamp === 1) scratch.witness = new Int32Array(scratch.witness.length);
  }

  x(node: number): number {
    return node < this.lattice.size ? this.lattice.x(node) : this.extras[node - this.lattice.size].x;
  }

  y(node: number): number {
    return node < this.lattice.size ? this.lattice.y(node) : this.extras[node - this.lattice.size].y;
  }

  point(node: number): Point {
    return { x: this.x(node), y: this.y(node) };
  }

  /** The node for an endpoint: the vertex that it lies on, or a new node joined to `vertices`. */
  addEntry(entry: Entry, vertices: () => number[]): number {
    let node = entry.leadCost === 0 ? this.lattice.vertexOn(entry) : -1;
    if (node < 0) {
      node = this.addNode(entry);
      for (const vertex of vertices()) this.join(node, vertex);
    }
    if (!this.entries.has(node)) this.entries.set(node, entry);
    return node;
  }

  /** The node of one of a disc's waypoints. A gate is a vertex. */
  waypointNode(point: Point): number {
    const vertex = this.lattice.vertexOn(point);
    if (vertex >= 0) return vertex;
    const node = this.waypoints.get(keyOf(point)) ?? this.addNode(entryAt({ ...point, col: -1, row: -1 }));
    this.waypoints.set(keyOf(point), node);
    return node;
  }

  /** Joins a waypoint to its neighbours. Call it for each node that comes off the queue. */
  joinPassages(node: number, graph: PassageGraph): void {
    const { size, across } = this.lattice;
    const isWaypoint =
      node < size
        ? graph.hasGate(node % across, (node / across) | 0)
        : this.waypoints.get(keyOf(this.point(node))) === node;
    if (!isWaypoint || this.passed.has(node)) return;
    this.passed.add(node);
    for (const point of graph.neighborsOf(this.point(node))) {
      const other = this.waypointNode(point);
      if (!this.passed.has(other)) this.join(node, other);
    }
  }

  join(a: number, b: number): void {
    for (const [from, to] of [
      [a, b],
      [b, a],
    ]) {
      if (this.joins.get(from)?.push(to) === undefined) this.joins.set(from, [to]);
      this.flag(from, JOINED);
    }
  }

  flag(node: number, flag: number): void {
    this.scratch.flags[node] |= flag;
    this.flagged.push(node);
    if (flag === GOAL && node >= this.lattice.size) this.endsOffLattice = true;
  }

  clearFlags(): void {
    for (const node of this.flagged) this.scratch.flags[node] = 0;
  }

  /** One bit for each legal step from a vertex of the lattice, among the 4, 8 or 16 that the search takes. */
  movesFrom(vertex: number): number {
    const { lattice, settings } = this;
    return settings.moves ? settings.moves(lattice, vertex) : lattice.moves(vertex);
  }

  /**
   * Lists in `near` the visible neighbours that may take offers, and returns their number.
   * With `closed`, it lists the closed neighbours instead.
   */
  neighbors(node: number, x: number, y: number, closed = false): number {
    const { lattice, frontier, near, settings } = this;
    const all = settings.reexpand === true;
    let count = 0;
    if (node < lattice.size) {
      const { nodes, xs, ys, lengths } = near;
      for (let moves = this.movesFrom(node); moves !== 0; moves &= moves - 1) {
        const step = lowestBit(moves);
        const neighbor = node + lattice.deltas[step];
        if (frontier.isClosed(neighbor) !== closed && !all) continue;
        nodes[count] = neighbor;
        xs[count] = x + STEP_X[step];
        ys[count] = y + STEP_Y[step];
        lengths[count++] = STEP_LENGTH[step];
      }
    }
    return this.scratch.flags[node] & JOINED ? this.listJoined(node, count, closed) : count;
  }

  /** Like `neighbors`, for a node's joins alone. It writes from index `first` on. */
  listJoined(node: number, first: number, closed: boolean): number {
    const { near } = this;
    let count = first;
    for (const other of this.joins.get(node) ?? []) {
      if (this.frontier.isClosed(other) !== closed) continue;
      near.nodes = withRoom(near.nodes, count + 1);
      near.xs = withRoom(near.xs, count + 1);
      near.ys = withRoom(near.ys, count + 1);
      near.lengths = withRoom(near.lengths, count + 1);
      near.nodes[count] = other;
      near.xs[count] = this.x(other);
      near.ys[count] = this.y(other);
      near.lengths[count] = norm(near.xs[count] - this.x(node), near.ys[count] - this.y(node));
      count++;
    }
    return count;
  }

  /** The cost of the step from (x, y) to the neighbour at `index` in `near`. */
  stepCost(x: number, y: number, index: number): number {
    const { near, terrain } = this;
    return terrain ? this.price(terrain, x, y, near.xs[index], near.ys[index]) : near.lengths[index];
  }

  /** One sight check: the cost of the straight line from a node to (x, y), or Infinity if it is blocked. */
  lineCost(from: number, x: number, y: number): number {
    const { terrain, context } = this;
    const fromX = this.x(from);
    const fromY = this.y(from);
    const clear = sees(this.space, fromX, fromY, x, y);
    context.sightChecks++;
    context.watch?.({ type: 'sight', from: { x: fromX, y: fromY }, to: { x, y }, clear });
    if (!clear) return Infinity;
    return terrain ? this.price(terrain, fromX, fromY, x, y) : norm(x - fromX, y - fromY);
  }

  /** Offers the first `count` neighbours in `near` the plain step from `node`: all of grid A*, and Theta*'s Path 1. */
  offerSteps(node: number, x: number, y: number, count: number): void {
    const { near, frontier } = this;
    const g = frontier.g[node];
    for (let index = 0; index < count; index++) {
      if (this.terrain && !this.context.watch && g + near.lengths[index] >= frontier.costTo(near.nodes[index]))
        continue;
      this.offer(near.nodes[index], near.xs[index], near.ys[index], node, g + this.stepCost(x, y, index));
    }
  }

  /** The node at (x, y) takes `parent` if `g` is below what it has. */
  offer(node: number, x: number, y: number, parent: number, g: number): boolean {
    const previous = this.frontier.costTo(node);
    const accepted = g < previous - TIE;
    if (accepted) this.frontier.open(node, parent, g, this.estimate(node, x, y));
    if (this.context.watch) {
      const h = this.estimate(node, x, y);
      this.context.watch({ type: 'offer', at: { x, y }, parent: this.point(parent), g, h, previous, accepted });
    }
    return accepted;
  }

  /** Until this is called there is no heuristic. */
  aimAt(goals: GoalSet): void {
    this.goals = goals;
    const only = this.settings.estimate || this.settings.weight !== 1 ? undefined : goals.only;
    this.target = only && { x: only.x, y: only.y };
  }

  estimate(node: number, x: number, y: number): number {
    const { size } = this.lattice;
    return node >= size && this.scratch.flags[node] & GOAL
      ? this.extras[node - size].leadCost
      : this.estimateVertex(node, x, y);
  }

  estimateVertex(node: number, x: number, y: number): number {
    const { target } = this;
    return target ? norm(x - target.x, y - target.y) : this.estimateInFull(node, x, y);
  }

  private price(terrain: Terrain, fromX: number, fromY: number, x: number, y: number): number {
    const isForwards = this.direction === 'forwards';
    const cost = isForwards ? terrain.along(fromX, fromY, x, y, Infinity) : terrain.along(x, y, fromX, fromY, Infinity);
    return cost / this.cheapest;
  }

  private addNode(entry: Entry): number {
    const node = this.lattice.size + this.extras.push(entry) - 1;
    this.frontier.reserve(node + 1);
    this.scratch.flags = withRoom(this.scratch.flags, node + 1);
    this.scratch.witness = withRoom(this.scratch.witness, node + 1);
    return node;
  }

  private estimateInFull(node: number, x: number, y: number): number {
    const { goals, settings } = this;
    if (!goals) return 0;
    return settings.weight * (settings.estimate ? settings.estimate(this, goals, x, y, node) : goals.lowerBound(x, y));
  }
}
