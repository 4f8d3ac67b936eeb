import type { BitGrid } from '../../grid/bit-grid.ts';
import { type Box, type Cell, distance, type Point } from '../../grid/point.ts';
import { TILE } from '../../grid/regions.ts';

/** A straight line that the disc can take, in one direction. */
export interface PassageEdge {
  readonly from: Point;
  readonly to: Point;
  /** Whether `from` is a gate. */
  readonly isFromGate: boolean;
}

/**
 * Waypoints that are not gates form connected clusters. A network lists the gates round one cluster, in a fixed order.
 * All waypoints of the cluster share the same array.
 */
export type Network = readonly Point[];

/** Climbs to one summit end within this distance of each other. */
export const SAME_SUMMIT = 1e-5;

const byPosition = (a: Point, b: Point): number => a.y - b.y || a.x - b.x;
export const keyOf = ({ x, y }: Point): string => `${x} ${y}`;

/**
 * The edges that solvers take besides those of the free space. Their ends are *waypoints*, and a waypoint on the
 * centre of a cell of the free space is a *gate*. No answer depends on the order in which the edges came.
 *
 *      ....########           o  gate
 *      ..o--+######           +  waypoint outside the free space
 *      ###### \ ###
 *      ########o...
 */
export class PassageGraph {
  private readonly width: number;
  private readonly tilesAcross: number;
  private readonly edgesByCell = new Map<number, PassageEdge[]>();
  private readonly gatesByTile: (Point[] | undefined)[];
  private readonly networks = new Map<string, Network>();

  constructor({ width, height }: BitGrid) {
    this.width = width + 1;
    this.tilesAcross = Math.ceil(width / TILE);
    this.gatesByTile = new Array<Point[] | undefined>(this.tilesAcross * Math.ceil(height / TILE)).fill(undefined);
  }

  get isEmpty(): boolean {
    return this.edgesByCell.size === 0;
  }

  add(edge: PassageEdge): void {
    this.setEdges(edge.from, [...this.edgesIn(edge.from), edge]);
  }

  remove(edge: PassageEdge): void {
    this.setEdges(
      edge.from,
      this.edgesIn(edge.from).filter((other) => other !== edge),
    );
  }

  /** The waypoints that an edge leads to from this point. */
  neighborsOf(point: Point): Point[] {
    const found = this.waypointsAt(point).filter((other) => byPosition(other, point) !== 0);
    for (const { from, to } of this.edgesIn(point)) if (byPosition(from, point) === 0) found.push(to);
    return distinct(found);
  }

  /** The waypoints at a point. One that is within `SAME_SUMMIT` of it counts too. */
  waypointsAt(point: Point): Point[] {
    const found: Point[] = [];
    for (let y = Math.floor(point.y - SAME_SUMMIT); y <= point.y + SAME_SUMMIT; y++)
      for (let x = Math.floor(point.x - SAME_SUMMIT); x <= point.x + SAME_SUMMIT; x++)
        for (const { from } of this.edgesIn({ x, y })) if (distance(from, point) < SAME_SUMMIT) found.push(from);
    return distinct(found);
  }

  hasGate(col: number, row: number): boolean {
    return (
      this.gatesByTile[(row >> 5) * this.tilesAcross + (col >> 5)] !== undefined &&
      this.edgesIn({ x: col, y: row }).some((edge) => edge.isFromGate)
    );
  }

  /** The gates in a box, whose sides may be any real numbers. */
  gatesIn({ left, top, right, bottom }: Box): Point[] {
    const { gatesByTile, tilesAcross } = this;
    const found: Point[] = [];
    if (this.isEmpty) return found;
    const lastRow = Math.min(gatesByTile.length / tilesAcross - 1, bottom / TILE);
    const lastCol = Math.min(tilesAcross - 1, right / TILE);
    for (let row = Math.max(0, Math.floor(top / TILE)); row <= lastRow; row++) {
      for (let col = Math.max(0, Math.floor(left / TILE)); col <= lastCol; col++) {
        const gates = gatesByTile[row * tilesAcross + col];
        if (!gates) continue;
        for (const gate of gates)
          if (gate.x >= left && gate.x <= right && gate.y >= top && gate.y <= bottom) found.push(gate);
      }
    }
    return found;
  }

  allWaypoints(): Point[] {
    return distinct([...this.edgesByCell.values()].flat().map(({ from }) => from));
  }

  /** The gates round the cluster that a waypoint belongs to. The waypoint must not be a gate itself. */
  networkOf(waypoint: Point): Network {
    const known = this.networks.get(keyOf(waypoint));
    if (known) return known;
    const network: Point[] = [];
    const gates: Point[] = [];
    this.networks.set(keyOf(waypoint), network);
    for (let stack = [waypoint], at = stack.pop(); at; at = stack.pop()) {
      for (const next of this.neighborsOf(at)) {
        if (this.isGate(next)) gates.push(next);
        else if (!this.networks.has(keyOf(next))) {
          this.networks.set(keyOf(next), network);
          stack.push(next);
        }
      }
    }
    for (const gate of distinct(gates)) network.push(gate);
    return network;
  }

  /**
   * The cells that the gates of a tile lead to, for the connected regions.
   * Through a network, a gate leads only to the next gate in the list.
   * The gates then form a ring, which connects them all.
   */
  bridgesFrom(left: number, top: number, includes: (col: number, row: number) => boolean): Cell[] {
    const cells: Cell[] = [];
    for (const gate of this.gatesIn({ left, top, right: left + TILE - 0.5, bottom: top + TILE - 0.5 })) {
      for (const next of includes(gate.x - 0.5, gate.y - 0.5) ? this.neighborsOf(gate) : []) {
        const ring = this.isGate(next) ? [next] : this.networkOf(next);
        const { x, y } = ring.find((other) => byPosition(other, gate) > 0) ?? ring[0];
        cells.push({ col: x - 0.5, row: y - 0.5 });
      }
    }
    return cells;
  }

  /** The waypoints within a range that are not gates. Some come more than once. It reads every edge of the graph. */
  *innerWaypointsWithin(centre: Point, range: number): Generator<Point> {
    for (const edges of this.edgesByCell.values())
      for (const { from, isFromGate } of edges) if (!isFromGate && distance(from, centre) <= range) yield from;
  }

  private isGate(point: Point): boolean {
    return this.edgesIn(point).some((edge) => edge.isFromGate && byPosition(edge.from, point) === 0);
  }

  private cellOf({ x, y }: Point): number {
    return Math.floor(y) * this.width + Math.floor(x);
  }

  private edgesIn(point: Point): PassageEdge[] {
    return this.edgesByCell.get(this.cellOf(point)) ?? [];
  }

  private setEdges(point: Point, edges: PassageEdge[]): void {
    const cell = this.cellOf(point);
    if (edges.length > 0) this.edgesByCell.set(cell, edges);
    else this.edgesByCell.delete(cell);
    const tile = (point.y >> 5) * this.tilesAcross + (point.x >> 5);
    const others = this.gatesByTile[tile]?.filter((gate) => this.cellOf(gate) !== cell) ?? [];
    const gate = edges.find((edge) => edge.isFromGate)?.from;
    const gates = gate ? [...others, gate].sort(byPosition) : others;
    this.gatesByTile[tile] = gates.length > 0 ? gates : undefined;
    if (this.networks.size > 0) this.networks.clear();
  }
}

function distinct(points: Point[]): Point[] {
  return points.sort(byPosition).filter((point, index) => index === 0 || byPosition(point, points[index - 1]) !== 0);
}
