// The places at which a robot may turn or wait: a lattice over its free space, the ends of links, and the turns of its own path.
import type { AgentMap } from '../geometry/agent-map.ts';
import { findEntry, movesStraight } from '../geometry/endpoint.ts';
import { locate } from '../geometry/free-space.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import { distance, norm, type Point, TOLERANCE } from '../grid/point.ts';
import type { Task } from '../search/budget.ts';
import type { Course } from './course.ts';
import { effortOf, piecesAlong } from './pace.ts';

/** A search gives up once a roadmap has this many vertices, which take some hundreds of megabytes. */
export const MOST_VERTICES = 400_000;

/** In world units. */
export interface Vertex extends Point {
  readonly id: number;
  /** The same point in the coordinates of the free space. */
  readonly inSpace: Point;
  /** The vertices that it has a straight way to. Call `joined` before reading this list, or the three that match it. */
  readonly neighbours: Vertex[];
  /** The cost of the way to each neighbour. */
  readonly costs: number[];
  /** The cost of the way back from each neighbour. */
  readonly costsBack: number[];
  /** The seconds that the way to each neighbour takes at a speed of 1. It is the same both ways. */
  readonly efforts: number[];
  /** The links that begin or end here. */
  readonly hops: Hop[];
  /** The number of its square in the lattice. It is -1 once its edges are made, and for a vertex off the lattice. */
  square: number;
  /** It is a turn of one robot's course, and is removed when that robot's search ends. */
  isOfCourse: boolean;
}

/**
 * The same as `distance`, but only ever called with vertices.
 * The engine makes a function several times slower once it has seen points of many kinds.
 */
export function gapBetween(a: Vertex, b: Vertex): number {
  return norm(a.x - b.x, a.y - b.y);
}

/** A link in one direction. */
export interface Hop {
  readonly from: Vertex;
  readonly to: Vertex;
  readonly cost: number;
}

/** Vertices and edges are made when they are first asked for, and serve all robots of one kind. */
export class Roadmap {
  readonly map: AgentMap;
  /** The side of the lattice's squares, in cells. */
  readonly spacing: number;
  readonly vertices: Vertex[] = [];
  /** The coordinate of the first square's middle. It is chosen so that a finer lattice still has the cells' centres. */
  private readonly offset: number;
  private readonly across: number;
  private readonly down: number;
  private readonly lattice = new Map<number, Vertex | null>();
  /** The ids of removed vertices. New vertices take them, so that a roadmap does not grow with use. */
  private readonly spareIds: number[] = [];

  constructor(map: AgentMap, spacing: number) {
    this.map = map;
    this.spacing = spacing;
    this.offset = 0.5 % spacing;
    this.across = this.indexOf(map.space.walls.width) + 1;
    this.down = this.indexOf(map.space.walls.height) + 1;
    for (const { from, to, cost, oneWay } of map.cells.links) {
      if (![from, to].every((end) => findEntry(map, map.toSpace(end)))) continue;
      const a = this.place(from);
      const b = this.place(to);
      addHop(a, b, cost);
      if (!oneWay) addHop(b, a, cost);
    }
  }

  /** Adds a robot's own path while `work` runs, which keeps open the gaps that the lattice misses. */
  *withCourse<T>(course: Course, work: (turns: readonly Vertex[]) => Task<T>): Task<T> {
    const turns = course.map((point) => this.place(point));
    for (const turn of turns) turn.isOfCourse = true;
    for (const [index, { cost, pieces, byLink }] of course.entries()) {
      if (byLink) addHop(turns[index - 1], turns[index], cost);
      else if (index > 0) this.addEdge(turns[index - 1], turns[index], cost, effortOf(pieces));
    }
    try {
      return yield* work(turns);
    } finally {
      for (const turn of turns) this.remove(turn);
    }
  }

  /** The vertex, with all its edges. */
  joined(vertex: Vertex): Vertex {
    const { square } = vertex;
    if (square < 0) return vertex;
    vertex.square = -1;
    // A neighbour that has been joined has already tried this edge.
    for (const other of this.around(square % this.across, Math.floor(square / this.across)))
      if (other.square >= 0) this.join(vertex, other);
    return vertex;
  }

  /**
   * The cost of the straight way between two vertices.
   * It is Infinity through a wall, and where it would be read as a link.
   */
  costBetween(from: Vertex, to: Vertex): number {
    const { map } = this;
    const a = from.inSpace;
    const b = to.inSpace;
    if (map.cells.links.length > 0 && (linkBetween(map, from, to) ?? linkBetween(map, to, from))) return Infinity;
    return movesStraight(map, a, b) ? map.price(a, b) * map.costUnit : Infinity;
  }

  private join(a: Vertex, b: Vertex): void {
    const cost = distance(a.inSpace, b.inSpace) > TOLERANCE ? this.costBetween(a, b) : Infinity;
    if (cost < Infinity) this.addEdge(a, b, cost, effortOf(piecesAlong(this.map, a.inSpace, b.inSpace)));
  }

  private addEdge(a: Vertex, b: Vertex, cost: number, effort: number): void {
    const { map } = this;
    const back = map.cells.lanes ? map.price(b.inSpace, a.inSpace) * map.costUnit : cost;
    addNeighbour(a, b, cost, back, effort);
    addNeighbour(b, a, back, cost, effort);
  }

  /** A vertex at a legal point, joined to the lattice round it. */
  private place(point: Point): Vertex {
    const given = this.map.toSpace(point);
    const inSpace = findEntry(this.map, given)?.endpoint ?? given;
    const vertex = this.addVertex(point, inSpace, -1);
    for (const other of this.around(this.indexOf(inSpace.x), this.indexOf(inSpace.y))) this.join(vertex, other);
    return vertex;
  }

  private remove(vertex: Vertex): void {
    for (const { neighbours, costs, costsBack, efforts } of vertex.neighbours) {
      const at = neighbours.indexOf(vertex);
      neighbours.splice(at, 1);
      costs.splice(at, 1);
      costsBack.splice(at, 1);
      efforts.splice(at, 1);
    }
    this.spareIds.push(vertex.id);
  }

  private indexOf(coordinate: number): number {
    return Math.round((coordinate - this.offset) / this.spacing);
  }

  /** The vertices of a square and of the eight round it. */
  private around(col: number, row: number): Vertex[] {
    const found: Vertex[] = [];
    for (let y = Math.max(0, row - 1); y <= Math.min(this.down - 1, row + 1); y++) {
      for (let x = Math.max(0, col - 1); x <= Math.min(this.across - 1, col + 1); x++) {
        let vertex = this.lattice.get(y * this.across + x);
        if (vertex === undefined) this.lattice.set(y * this.across + x, (vertex = this.makeVertex(x, y)));
        if (vertex) found.push(vertex);
      }
    }
    return found;
  }

  /** A square's vertex is at its middle, or as near to that as the robot fits, so that narrow aisles get some too. */
  private makeVertex(col: number, row: number): Vertex | null {
    const { map, spacing, offset } = this;
    const middle = { x: offset + col * spacing, y: offset + row * spacing };
    const free = locate(map.space, middle.x, middle.y) ?? nearestFreePoints(map.space, middle, spacing / 2, {}).at(0);
    return free ? this.addVertex(map.toWorld(free), free, row * this.across + col) : null;
  }

  private addVertex({ x, y }: Point, free: Point, square: number): Vertex {
    const inSpace = { x: free.x, y: free.y };
    const vertex = {
      x,
      y,
      id: this.spareIds.pop() ?? this.vertices.length,
      inSpace,
      neighbours: [],
      costs: [],
      costsBack: [],
      efforts: [],
      hops: [],
      square,
      isOfCourse: false,
    };
    this.vertices[vertex.id] = vertex;
    return vertex;
  }
}

/** The roadmaps of all kinds of robot. Each is kept until its grid is edited. */
export class Roadmaps {
  private readonly kept = new WeakMap<AgentMap, { version: number; bySpacing: Map<number, Roadmap> }>();

  /**
   * `fineness` sets how far apart the vertices are:
   * - 0: about a radius, and at least a cell.
   * - 1: half of that.
   * - 2: as for 1, but at most a cell.
   */
  for(map: AgentMap, fineness: number): Roadmap {
    const coarse = Math.max(1, Math.floor(map.radius));
    const spacing = [coarse, coarse / 2, Math.min(1, coarse / 2)][fineness];
    let entry = this.kept.get(map);
    if (entry?.version !== map.version) this.kept.set(map, (entry = { version: map.version, bySpacing: new Map() }));
    const known = entry.bySpacing.get(spacing);
    const roadmap = known && known.vertices.length <= MOST_VERTICES ? known : new Roadmap(map, spacing);
    entry.bySpacing.set(spacing, roadmap);
    return roadmap;
  }
}

function addNeighbour(vertex: Vertex, neighbour: Vertex, cost: number, costBack: number, effort: number): void {
  vertex.neighbours.push(neighbour);
  vertex.costs.push(cost);
  vertex.costsBack.push(costBack);
  vertex.efforts.push(effort);
}

function addHop(from: Vertex, to: Vertex, cost: number): void {
  const hop = { from, to, cost };
  from.hops.push(hop);
  to.hops.push(hop);
}
