// The heuristic of a vehicle's search: about what it costs to get to some places, if the vehicle were only its core and could
// turn anywhere. It is a flood over the coarse map, which spreads only as far as the search needs.
import { CellFlood, VERTICES_PER_EXPANSION } from '../algorithms/flood/cell-flood.ts';
import type { Mesh } from '../algorithms/flood/mesh.ts';
import { forCellsInCircle } from '../geometry/circle.ts';
import type { Stance } from '../geometry/moves.ts';
import type { Direction } from '../geometry/terrain.ts';
import { clamp, norm, type Point, TOLERANCE } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import type { Driver } from './driver.ts';
import type { Circle } from './footprint.ts';

export class Guide {
  private readonly core: Point;
  private readonly side: number;
  private readonly mesh: Mesh;
  private readonly flood: CellFlood;
  /** What one unit of the flood's costs comes to. */
  private readonly unit: number;
  /** In the flood's units: how far it must have gone beyond a stance, for the stance's next steps to be known too. */
  private readonly lookAhead: number;

  /** The flood sets out from all of the circles `sources`. If there is a `focus`, it makes for that. */
  constructor({ coarse, vehicle }: Driver, direction: Direction, sources: readonly Circle[], focus: Point | undefined) {
    this.core = vehicle.body.core;
    this.side = coarse.side;
    this.mesh = coarse.meshFor(direction);
    this.flood = new CellFlood(this.mesh, { neighbors: 8, focus: focus ? this.vertexBefore(focus.x, focus.y) : -1 });
    this.unit = this.side * this.mesh.map.cells.cheapest;
    this.lookAhead = 1 + (2 * vehicle.stride) / this.side;
    for (const source of sources) this.addSource(source);
  }

  /** Beyond the flood's reach, it is a bound from below. It is Infinity where the flood has ended and not come. */
  costFrom({ x, y, cos, sin }: Stance): number {
    const { core, flood, side } = this;
    const { stride } = this.mesh;
    const coreX = x + cos * core.x - sin * core.y;
    const coreY = y + sin * core.x + cos * core.y;
    const vertex = this.vertexBefore(coreX, coreY);
    const northWest = flood.leastCostOf(vertex);
    const northEast = flood.leastCostOf(vertex + 1);
    const southWest = flood.leastCostOf(vertex + stride);
    const southEast = flood.leastCostOf(vertex + stride + 1);
    const right = coreX / side - Math.floor(coreX / side);
    const down = coreY / side - Math.floor(coreY / side);
    const north = northWest + right * (northEast - northWest);
    const between = north + down * (southWest + right * (southEast - southWest) - north);
    return between < Infinity ? this.unit * Math.max(0, between) : Infinity;
  }

  /** Has the flood gone well past a stance? */
  knows({ x, y, cos, sin }: Stance): boolean {
    const { core, flood } = this;
    const { stride } = this.mesh;
    const vertex = this.vertexBefore(x + cos * core.x - sin * core.y, y + sin * core.x + cos * core.y);
    const north = Math.min(flood.costOf(vertex), flood.costOf(vertex + 1));
    const least = Math.min(north, flood.costOf(vertex + stride), flood.costOf(vertex + stride + 1));
    return least + this.lookAhead <= flood.reachAt(vertex);
  }

  /** Spreads until it knows any one of some stances. */
  *spreadTo(stances: readonly Stance[], context: SearchContext): Task<void> {
    while (!stances.some((stance) => this.knows(stance))) if (this.spread(context)) yield;
  }

  /** Spreads until it has found every way to its focus that costs less than this. */
  *spreadUpTo(cost: number, context: SearchContext): Task<void> {
    while (this.flood.reach * this.unit < cost) if (this.spread(context)) yield;
  }

  /** Returns whether the budget is spent. */
  private spread(context: SearchContext): boolean {
    this.flood.spread(VERTICES_PER_EXPANSION, Infinity);
    return context.mustPauseAfter(1);
  }

  private addSource({ x, y, radius }: Circle): void {
    const { mesh, side, flood } = this;
    const { cells } = mesh.map;
    forCellsInCircle(cells, { x: x / side, y: y / side }, radius / side + TOLERANCE, (col, row) => {
      for (let corner = 0; corner < 4 && !cells.walls.bit(col, row); corner++) {
        const cornerX = col + (corner & 1);
        const cornerY = row + (corner >> 1);
        const vertex = mesh.vertexAt(cornerX, cornerY);
        flood.offer(vertex, Math.max(0, norm(side * cornerX - x, side * cornerY - y) - radius) / side, vertex);
      }
    });
  }

  /** The top-left corner of the block that holds a point, or of the nearest block on the map. */
  private vertexBefore(x: number, y: number): number {
    const { mesh, side } = this;
    const { width, height } = mesh.map.cells;
    return mesh.vertexAt(clamp(x / side, 0, width - 1) | 0, clamp(y / side, 0, height - 1) | 0);
  }
}
