// The heuristic of a timed search: the cost from each vertex to the goal, were nobody else moving. It comes from an A*
// that runs from the goal, and goes on whenever it is asked about a vertex that it has not closed (Silver,
// "Cooperative Pathfinding", 2005: reverse resumable A*). Bodies that stand for ever count as walls.
import { STATE } from '../grid/state.ts';
import type { Frontier } from '../search/frontier.ts';
import type { Mover } from './mover.ts';
import { gapBetween, MOST_VERTICES, type Roadmap, type Vertex } from './roadmap.ts';
import type { TimedPoint } from './schedule.ts';
import type { Traffic } from './traffic.ts';

/** The parts of a robot's trip that the heuristic reads. */
export interface Outset {
  readonly roadmap: Roadmap;
  readonly traffic: Traffic;
  readonly mover: Mover;
  /** Where the robot sets out, and when at the earliest. */
  readonly start: TimedPoint;
}

export class CostToGo {
  private readonly outset: Outset;
  private readonly frontier: Frontier;
  private readonly start: Vertex;
  private readonly ownCost: number | undefined;
  /** The least that a unit of straight distance can cost. A link may cover any distance for nothing. */
  private readonly cheapest: number;
  /** The most that a second of driving can cost. A margin or a lane raises the cost, and not the time. */
  private readonly mostCostASecond: number;

  /**
   * `ownCost` is what the trip would cost the robot alone.
   * If it is given, the robot may pass a place before another body parks there. If not, every parked body is a wall.
   */
  constructor(outset: Outset, frontier: Frontier, start: Vertex, goal: Vertex, ownCost?: number) {
    const { roadmap, mover } = outset;
    const { cells } = roadmap.map;
    this.outset = outset;
    this.frontier = frontier;
    this.start = start;
    this.ownCost = ownCost;
    this.cheapest = cells.links.length > 0 ? 0 : cells.cheapest;
    this.mostCostASecond = mover.speed * (mover.planner[STATE].options.margin?.cost ?? 1) * cells.mostAgainst;
    frontier.reset('larger-g');
    frontier.reserve(roadmap.vertices.length);
    frontier.open(goal.id, goal.id, 0, 0);
  }

  /** The cost from a vertex to the goal. It is Infinity if there is no way, and may be if the cost is above `most`. */
  from(vertex: Vertex, most = Infinity): number {
    while (this.stepTowards(vertex, most));
    const { frontier } = this;
    return frontier.isClosed(vertex.id) ? frontier.g[vertex.id] * this.outset.roadmap.map.costUnit : Infinity;
  }

  /** One expansion of the work that `from` would do. Returns false if there is none left. */
  stepTowards(vertex: Vertex, most: number): boolean {
    const { frontier } = this;
    const { roadmap } = this.outset;
    if (frontier.isClosed(vertex.id) || frontier.size === 0 || roadmap.vertices.length > MOST_VERTICES) return false;
    const mostF = (most + this.cheapest * gapBetween(this.start, vertex)) / roadmap.map.costUnit;
    if (frontier.leastF > mostF * (1 + 1e-6) + 1e-6) return false;
    this.expand(roadmap.vertices[frontier.pop()]);
    return true;
  }

  private expand(vertex: Vertex): void {
    const { frontier } = this;
    const { roadmap, traffic, mover } = this.outset;
    const cost = frontier.g[vertex.id] * roadmap.map.costUnit;
    const { neighbours, costsBack, efforts, hops } = roadmap.joined(vertex);
    // Most edges are too short to reach any parked body, and need no test. No edge is longer than its effort.
    const room = traffic.roomAt(vertex, mover.radius);
    frontier.reserve(roadmap.vertices.length);
    for (let index = 0; index < neighbours.length; index++) {
      const from = neighbours[index];
      const through = cost + costsBack[index];
      if (!this.isBetter(from, through)) continue;
      if (efforts[index] <= room || traffic.closingTime(from, vertex, mover.radius) >= this.earliestAt(from, through))
        this.open(from, through);
    }
    for (const hop of hops)
      if (hop.to === vertex && this.isBetter(hop.from, cost + hop.cost)) this.open(hop.from, cost + hop.cost);
  }

  /**
   * A lower bound on the time at which the robot can be at a vertex. A body is a wall only if it parks before then.
   * The way to the vertex costs at least as much as the straight line.
   * It also costs at least `ownCost - costToGo`, or else a way through the vertex would beat the robot's own path.
   */
  private earliestAt(vertex: Vertex, costToGo: number): number {
    const { start } = this.outset;
    if (this.ownCost === undefined) return Infinity;
    return (
      start.time +
      Math.max(this.cheapest * gapBetween(this.start, vertex), this.ownCost - costToGo) / this.mostCostASecond
    );
  }

  private isBetter({ id }: Vertex, cost: number): boolean {
    const { frontier } = this;
    return !frontier.isClosed(id) && cost / this.outset.roadmap.map.costUnit < frontier.costTo(id);
  }

  private open(vertex: Vertex, cost: number): void {
    const { roadmap } = this.outset;
    const { costUnit } = roadmap.map;
    this.frontier.open(
      vertex.id,
      vertex.id,
      cost / costUnit,
      (this.cheapest * gapBetween(this.start, vertex)) / costUnit,
    );
  }
}
