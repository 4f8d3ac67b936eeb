// A flood from a query's goals, which knows all that lies between the corners of cells.
//
//     vertex ---- side ---- entry .. lead-in .. goal
//     vertex ---- entry .. near end ==== link ==== far end .. entry ---- vertex
//     vertex ---- gate ---- waypoint ---- gate ---- vertex
//
// Each such point is a *spot*. Like a vertex, it is a node with a cost and a next node. Its number is below 0.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { keyOf } from '../../geometry/disc/passage-graph.ts';
import { movesStraight } from '../../geometry/endpoint.ts';
import type { Entry } from '../../geometry/free-space.ts';
import { sees } from '../../geometry/sight.ts';
import type { Direction } from '../../geometry/terrain.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { Task } from '../../search/budget.ts';
import type { Job } from '../algorithm.ts';
import { roughLimit } from '../goal-set.ts';
import type { Hop } from '../links/links.ts';
import { CellFlood, type Surroundings, VERTICES_PER_EXPANSION } from './cell-flood.ts';
import { leadsFrom } from './leads.ts';
import { HAS_GATE, type Mesh, meshOf } from './mesh.ts';

export interface Spot extends Point {
  cost: number;
  /** Nothing at a goal. */
  next: number | undefined;
  /** The link that is taken here. */
  readonly hop?: Hop | undefined;
  /** What the flood does when the spot comes off the queue. */
  onward?: (() => void) | undefined;
}

/** A way from an entry to a node, with the turn between them if it has one. */
export interface Join {
  readonly node: number;
  readonly turn: Point | undefined;
  readonly cost: number;
}

export class GoalFlood implements Surroundings {
  readonly map: AgentMap;
  readonly mesh: Mesh;
  /** No way that costs more is of use. */
  readonly limit: number;
  /** A goal or a link lies where the flood has no node, so only a search can be trusted. */
  hasGaps: boolean;
  private readonly job: Omit<Job, 'start'>;
  private readonly cells: CellFlood;
  private readonly spots: Spot[] = [];
  /** The spots of a disc's waypoints, by their positions. */
  private readonly waypoints = new Map<string, number>();
  /** For each node: the links whose far ends are joined to it, and the entries of goals and near ends that are. */
  private readonly farEnds = new Map<number, { hop: Hop; join: Join }[]>();
  private readonly exits = new Map<number, number[]>();
  /** The least that the rest of the way from each link's far end has cost. */
  private readonly beyond = new Map<Hop, number>();
  private readonly seeding: Task<void>;

  constructor(map: AgentMap, job: Omit<Job, 'start'>) {
    this.map = map;
    this.job = job;
    this.mesh = meshOf(map);
    this.limit = roughLimit(map, job.goals, 1.1);
    this.cells = new CellFlood(this.mesh, { surroundings: this, rows: rowsInReach(job, this.limit) });
    this.hasGaps = job.links.pockets.length > 0;
    this.seeding = this.seed();
  }

  /** Grows until every cost up to `cost` is final. Returns false if the budget ran out first. */
  growPast(cost: number): boolean {
    return this.growUntil(() => this.cells.reach > cost);
  }

  /**
   * Grows until a node's cost is final, or is known to be past the limit.
   * Returns false if the budget ran out first.
   */
  settle(node: number): boolean {
    return this.costOf(node) < this.cells.reach || this.growUntil(() => this.costOf(node) < this.cells.reach);
  }

  /** The node's cost if it is within the limit, or else Infinity. It must have been settled. */
  finalCostOf(node: number): number {
    const cost = this.costOf(node);
    return cost <= this.limit ? cost : Infinity;
  }

  costOf(node: number): number {
    return node < 0 ? this.spots[~node].cost : this.cells.costOf(node);
  }

  nextOf(node: number): number | undefined {
    return node < 0 ? this.spots[~node].next : this.cells.nextOf(node);
  }

  pointOf(node: number): Point {
    return node < 0 ? this.spots[~node] : this.mesh.pointOf(node);
  }

  spotOf(node: number): Spot | undefined {
    return node < 0 ? this.spots[~node] : undefined;
  }

  /** The entries of goals and links that are joined to a node, so that a point beside it may walk straight to them. */
  exitsAt(node: number): readonly number[] {
    return this.exits.get(node) ?? [];
  }

  /** Does a goal, a link or a passage lie beside this vertex? */
  isBusy(vertex: number): boolean {
    return this.cells.isWatched(vertex) || (this.mesh.flags[vertex] & HAS_GATE) !== 0;
  }

  /** Forwards they are priced for leaving the entry, and backwards for coming to it. */
  joinsOf(entry: Entry, direction: Direction): Join[] {
    if (entry.gates) return [{ node: this.waypointAt(entry), turn: undefined, cost: 0 }];
    if (entry.isLone) return [];
    return leadsFrom(this.mesh, entry, direction).map(({ vertex, turn, cost }) => ({ node: vertex, turn, cost }));
  }

  onVertex(vertex: number, hasGate: boolean): void {
    const { mesh, map } = this;
    this.offerToFarEnds(vertex);
    if (!hasGate) return;
    const x = mesh.colOf(vertex) - map.space.shift;
    const y = mesh.rowOf(vertex) - map.space.shift;
    const from = mesh.pointOf(vertex);
    for (const gate of map.passages?.graph.gatesIn({ left: x - 0.5, top: y - 0.5, right: x + 0.5, bottom: y + 0.5 }) ??
      [])
      if (sees(map.space, from.x, from.y, gate.x, gate.y))
        this.offer(this.waypointAt(gate), this.costOf(vertex) + map.price(gate, from), vertex);
  }

  onOther(node: number): void {
    this.spots[~node].onward?.();
  }

  private growUntil(isDone: () => boolean): boolean {
    const { cells, limit } = this;
    const { context } = this.job;
    if (!this.seeding.next().done) return false;
    while (!isDone() && cells.reach <= limit && cells.reach < Infinity) {
      if (!context.meter.take()) return false;
      context.expansions++;
      cells.spread(VERTICES_PER_EXPANSION, limit);
    }
    return true;
  }

  private *seed(): Task<void> {
    const { goals, links, context } = this.job;
    for (const hop of links.hops) {
      const joins = this.joinsOf(hop.to.entry, 'forwards');
      this.hasGaps ||= joins.length === 0 || this.joinsOf(hop.from.entry, 'backwards').length === 0;
      for (const join of joins) {
        this.farEnds.set(join.node, [...(this.farEnds.get(join.node) ?? []), { hop, join }]);
        if (join.node >= 0) this.cells.watch(join.node);
      }
      if (context.mustPauseAfter(1)) yield;
    }
    for (const entry of goals.entries) {
      this.setOutFrom(entry, this.addSpot({ ...pointOf(entry.endpoint), cost: 0, next: undefined }));
      if (goals.entries.length > 1 && context.mustPauseAfter(1)) yield;
    }
    for (const centre of goals.centres) yield* this.seedRim(centre);
  }

  /** Each vertex just outside a goal's circle goes straight in. One just inside is a goal itself. */
  private *seedRim(centre: Point): Task<void> {
    const { mesh, map } = this;
    const { goals, context } = this.job;
    const { space, cells } = map;
    const x = centre.x + space.shift;
    const y = centre.y + space.shift;
    const inner = Math.max(0, goals.range - 2);
    const outer = goals.range + 2;
    for (let row = Math.max(0, Math.ceil(y - outer)); row <= Math.min(cells.height, y + outer); row++) {
      const halfChord = (radius: number): number => Math.sqrt(Math.max(0, radius * radius - (row - y) * (row - y)));
      const hole = halfChord(inner);
      const end = Math.min(cells.width, x + halfChord(outer));
      for (let col = Math.max(0, Math.ceil(x - halfChord(outer))); col <= end; col++) {
        if (Math.abs(col - x) < hole) col = Math.max(col, Math.floor(x + hole));
        if (!mesh.isVertex(col, row)) continue;
        const at = mesh.pointOf(mesh.vertexAt(col, row));
        const goal = goals.rangeEntry(space, at, centre);
        if (!goal || !sees(space, at.x, at.y, goal.x, goal.y)) continue;
        const spot = this.addSpot({ ...pointOf(goal), cost: 0, next: undefined });
        this.offer(mesh.vertexAt(col, row), map.price(at, goal), spot);
      }
      if (context.mustPauseAfter(1)) yield;
    }
  }

  /** Spreads from a goal or a link's near end, whose own spot is `end`. */
  private setOutFrom(entry: Entry, end: number): void {
    const { map } = this;
    const leadIn = entry.leadCost > 0 ? this.before(end, [...(entry.leadTurns ?? [])].reverse()) : end;
    const cost = this.costOf(end) + entry.leadCost;
    const exit = this.addSpot({ ...pointOf(entry), cost, next: leadIn });
    const joins = this.joinsOf(entry, 'backwards');
    this.hasGaps ||= joins.length === 0;
    for (const { node, turn, cost: price } of joins) {
      this.exits.set(node, [...this.exitsAt(node), exit]);
      if (node >= 0) this.cells.watch(node);
      this.offer(node, cost + price, turn ? this.before(exit, [turn]) : exit);
      // A link that comes out close by needs no vertex between the two.
      for (const { hop } of this.farEnds.get(node) ?? [])
        if (movesStraight(map, hop.to.entry, entry))
          this.takeLink(hop, cost + map.price(hop.to.entry, entry), exit, undefined);
    }
  }

  private offerToFarEnds(node: number): void {
    for (const { hop, join } of this.farEnds.get(node) ?? [])
      this.takeLink(hop, this.costOf(node) + join.cost, node, join.turn);
  }

  /** From the entry of a link's far end, the way by `turn` and `node` costs `rest`. */
  private takeLink(hop: Hop, rest: number, node: number, turn: Point | undefined): void {
    if (!(rest < (this.beyond.get(hop) ?? Infinity))) return;
    this.beyond.set(hop, rest);
    const { entry } = hop.to;
    const leadOut = entry.leadCost > 0 ? [entry.endpoint, ...(entry.leadTurns ?? [])] : [];
    const far = this.before(node, [...leadOut, entry, ...(turn ? [turn] : [])]);
    const cost = rest + entry.leadCost + hop.cost;
    const near = this.addSpot({ ...pointOf(hop.from.entry.endpoint), cost, next: far, hop });
    this.spots[~near].onward = () => {
      if (this.beyond.get(hop) === rest && this.saves(hop, cost)) this.setOutFrom(hop.from.entry, near);
    };
    this.cells.queue.push(near, cost);
  }

  /** Is a link cheaper than walking from its near end? One that saves nothing may lead back to itself. */
  private saves({ from: { entry } }: Hop, cost: number): boolean {
    const leadCost = entry.leadCost > 0 ? this.map.pricePath([entry.endpoint, ...(entry.leadTurns ?? []), entry]) : 0;
    return this.joinsOf(entry, 'forwards').every((join) => cost < leadCost + join.cost + this.costOf(join.node));
  }

  private waypointAt(point: Point): number {
    let node = this.waypoints.get(keyOf(point));
    if (node === undefined) {
      const added = this.addSpot({ ...pointOf(point), cost: Infinity, next: undefined });
      this.waypoints.set(keyOf(point), (node = added));
      this.spots[~added].onward = () => {
        this.followPassages(added);
      };
    }
    return node;
  }

  private followPassages(node: number): void {
    const { map, mesh } = this;
    const spot = this.spots[~node];
    this.offerToFarEnds(node);
    for (const other of map.passages?.graph.neighborsOf(spot) ?? [])
      this.offer(this.waypointAt(other), spot.cost + map.price(other, spot), node);
    const isGate = spot.x % 1 === 0.5 && spot.y % 1 === 0.5 && map.passages?.graph.hasGate(spot.x - 0.5, spot.y - 0.5);
    for (const vertex of isGate ? mesh.cornersRound(spot) : []) {
      const at = mesh.pointOf(vertex);
      if (sees(map.space, at.x, at.y, spot.x, spot.y)) this.offer(vertex, spot.cost + map.price(at, spot), node);
    }
  }

  private offer(node: number, cost: number, next: number): void {
    if (node >= 0) this.cells.offer(node, cost, next);
    // It rounds as a vertex does, or a gate and the vertex at its place could each become the other's next node.
    else if (cost + 1 < this.spots[~node].cost + 1) {
      this.spots[~node].cost = cost;
      this.spots[~node].next = next;
      this.cells.queue.push(node, cost);
    }
  }

  /** Makes a spot of each point of a way that leads on to `node`. Returns the first, or `node` if there are none. */
  private before(node: number, points: readonly Point[]): number {
    return points.reduceRight((next, point) => {
      const to = this.pointOf(next);
      const price = distance(point, to) > 0 ? this.map.price(point, to) : 0;
      return this.addSpot({ ...pointOf(point), cost: this.costOf(next) + price, next });
    }, node);
  }

  private addSpot({ x, y, cost, next, hop }: Spot): number {
    return ~(this.spots.push({ x, y, cost, next, hop, onward: undefined }) - 1);
  }
}

/** A way is no longer than its cost, so a flood with a limit stays near its goals, unless a link leads away. */
function rowsInReach({ goals, links }: Omit<Job, 'start'>, limit: number): [number, number] | undefined {
  if (links.hops.length > 0 || goals.entries.length === 0) return undefined;
  // The last list of the queue holds costs up to 1 above the limit, and a vertex may lie a cell from its corner.
  const reach = limit + 2 * goals.range + 3;
  const top = goals.entries.reduce((least, { y }) => Math.min(least, y), Infinity);
  const bottom = goals.entries.reduce((most, { y }) => Math.max(most, y), 0);
  return [top - reach, bottom + reach];
}

const pointOf = ({ x, y }: Point): Point => ({ x, y });
