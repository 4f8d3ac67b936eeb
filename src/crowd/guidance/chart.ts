// A chart lets many units with one goal share the work of finding the way, and spread out where it is crowded.
//
// A chart covers only the tiles round those units. Fast marching spreads the time to the goal over it, from the goal and
// from any ways that searches have found. Ground is dearer where bodies are held up (after Treuille, Cooper and Popović,
// "Continuum Crowds", 2006), so a crowd takes the whole width of a gap, and another door when one is full.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { findEntry } from '../../geometry/endpoint.ts';
import { linkBetween } from '../../geometry/is-clear.ts';
import { STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { passagesOf } from '../../grid/link.ts';
import { distance, lerp, norm, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { Frontier } from '../../search/frontier.ts';
import type { Body } from '../motion/body.ts';
import { WALKING } from '../motion/records.ts';
import { before, listOf, type Waypoint } from './way.ts';

/** A tile has 2 to this power vertices a side. */
const TILE = 4;
const SIDE = 1 << TILE;
/** Ground that is covered by bodies who do not get on costs this many times more. */
const CROWDING = 3.5;
/** Ground under a body that is as good as a wall costs this many times more. */
const HELD = 1e4;
/** On a known way, what is left to walk counts this many times. So units join it as far on as they can. */
const JOINING = 8;
/** This many vertices take about as long as an expansion. */
const VERTICES_PER_EXPANSION = 64;
/** A slice takes this many vertices at least, so that a horde sets off within a few frames. */
const SLICE = 4096;

// The fields of a vertex in `Chart.values`.
/** Its time to the goal. */
export const TIME = 0;
/** The length of its way. */
export const LENGTH = 1;
/** How much of its time is due to crowding. */
export const DELAY = 2;
/** The index in `Chart.seeds` of the seed at which its slope ends. */
export const SEED = 3;
export const FIELDS = 4;

/** Times and lengths are in cells. */
export interface Chart {
  /** For each tile of the map, row by row, its place among the chart's own, or -1. */
  readonly tiles: number[];
  readonly across: number;
  readonly values: Float64Array;
  readonly seeds: Seed[];
}

/** Where the slope of a chart ends: on a known way, or at a link that leads to one of the chart's own vertices. */
export type Seed = Waypoint | Hop;

export interface Hop extends Point {
  readonly to: Point;
  readonly col: number;
  readonly row: number;
}

/** The chart's number for the vertex with these indices, or -1. */
export function nodeAt({ tiles, across }: Chart, col: number, row: number): number {
  const isOutside = col < 0 || row < 0 || col >> TILE >= across;
  const tile = isOutside ? -1 : (tiles[(row >> TILE) * across + (col >> TILE)] ?? -1);
  return tile < 0 ? -1 : (((tile << TILE) + (row & (SIDE - 1))) << TILE) + (col & (SIDE - 1));
}

/** Draws a chart round some units, in slices. The map must be up to date whenever a slice runs. */
export function* drawChart<B extends Body>(
  map: AgentMap,
  units: readonly Point[],
  ways: readonly Waypoint[],
  bodies: readonly B[],
  isWall: (body: B) => boolean,
  context: SearchContext,
): Task<Chart> {
  const { chart, corners } = blankChart(map, units);
  const march = new March(map, chart);
  for (const [index, { x, y }] of corners.entries()) {
    march.readTile(x, y);
    if (index % 64 === 63 && context.mustPauseAfter(SLICE / VERTICES_PER_EXPANSION)) yield;
  }
  for (const body of bodies) march.addCrowding(body, isWall(body));
  for (const way of ways) march.seedAlong(way);
  march.addLinks();
  while (!march.advance(SLICE)) if (context.mustPauseAfter(SLICE / VERTICES_PER_EXPANSION)) yield;
  return chart;
}

function blankChart(map: AgentMap, units: readonly Point[]): { chart: Chart; corners: Point[] } {
  const lattice = map.useLattice();
  const across = Math.ceil(lattice.across / SIDE);
  const down = Math.ceil(lattice.down / SIDE);
  const tiles = new Array<number>(across * down).fill(-1);
  const corners: Point[] = [];
  const margin = Math.ceil((8 * map.radius + 1) / SIDE);
  const seen = new Set<number>();
  for (const unit of units) {
    const { x, y } = map.toSpace(unit);
    const col = x >> TILE;
    const row = y >> TILE;
    if (seen.has(row * across + col)) continue;
    seen.add(row * across + col);
    for (let top = Math.max(0, row - margin); top <= Math.min(down - 1, row + margin); top++)
      for (let left = Math.max(0, col - margin); left <= Math.min(across - 1, col + margin); left++)
        if (tiles[top * across + left] < 0)
          tiles[top * across + left] = corners.push({ x: left * SIDE, y: top * SIDE }) - 1;
  }
  const values = new Float64Array(FIELDS * SIDE * SIDE * corners.length).fill(Infinity);
  return { chart: { tiles, across, values, seeds: [] }, corners };
}

class March {
  private readonly map: AgentMap;
  private readonly chart: Chart;
  private readonly frontier: Frontier;
  /** Four entries for each vertex: its neighbours to the east, south, west and north, or -1 where there is no step. */
  private readonly neighbors: Int32Array;
  private readonly ground: Float64Array;
  private readonly crowding: Float64Array;
  /** The links that lead to a vertex, each with the point that it comes from. */
  private readonly arrivals = new Map<number, (Hop & { cost: number })[]>();

  constructor(map: AgentMap, chart: Chart) {
    const size = chart.values.length / FIELDS;
    this.map = map;
    this.chart = chart;
    this.frontier = new Frontier(size);
    this.frontier.reset('smaller-g');
    this.neighbors = new Int32Array(4 * size).fill(-1);
    this.ground = new Float64Array(size);
    this.crowding = new Float64Array(size);
  }

  readTile(left: number, top: number): void {
    const { map, chart, neighbors, ground } = this;
    const { terrain, space, cells } = map;
    const lattice = map.useLattice();
    // A vertex at a cell's corner has the cheapest of the four cells round it.
    const back = lattice.offset === space.shift ? 1 : 0;
    const on = space.shift > 0 && lattice.offset > 0 ? 1 : 0;
    for (let row = top; row < Math.min(top + SIDE, lattice.down); row++) {
      for (
        let col = left, node = nodeAt(chart, left, row);
        col < Math.min(left + SIDE, lattice.across);
        col++, node++
      ) {
        const moves = lattice.movesAt(col, row);
        for (let side = 0; side < 4; side++)
          if ((moves >> (2 * side)) & 1)
            neighbors[4 * node + side] = nodeAt(chart, col + STEP_X[2 * side], row + STEP_Y[2 * side]);
        let cost = terrain && moves ? Infinity : cells.cheapest;
        for (let y = row + on - back; terrain && moves && y <= row + on; y++)
          for (let x = col + on - back; x <= col + on; x++) cost = Math.min(cost, terrain.costOf(x, y));
        ground[node] = cost / cells.cheapest;
      }
    }
  }

  addCrowding(body: Body, isWall: boolean): void {
    const { map, chart, crowding } = this;
    const { offset } = map.useLattice();
    const at = map.toSpace(body);
    const x = at.x - offset;
    const y = at.y - offset;
    const radius = body.radius / map.cellSize;
    // Its area is spread over the vertices near it, as a cone.
    const reach = radius + Math.max(0.8, map.radius);
    const peak =
      (CROWDING * (body.mode === WALKING ? 0.45 + body.slowness : 1) * 3 * radius * radius) / (reach * reach);
    for (let row = Math.ceil(y - reach); row <= y + reach; row++) {
      for (let col = Math.ceil(x - reach); col <= x + reach; col++) {
        const node = nodeAt(chart, col, row);
        const gap = norm(col - x, row - y);
        if (node < 0 || gap >= reach) continue;
        crowding[node] += isWall && gap < radius + map.radius ? HELD : peak * (1 - gap / reach);
      }
    }
  }

  /** Seeds each point of a way, and more points on its long legs. */
  seedAlong(way: Waypoint): void {
    const { map } = this;
    let time = 0;
    for (const point of listOf(way).reverse()) {
      const { next } = point;
      const legTime = next ? this.timeOfLeg(point, next) : 0;
      const parts = next && !next.byLink ? Math.ceil(distance(point, next) / (4 * map.cellSize)) : 1;
      for (let part = 1; next && part < parts; part++)
        this.seedWay(before(next, lerp(next, point, part / parts)), time + (legTime * part) / parts);
      time += legTime;
      this.seedWay(point.byLink ? { ...point, byLink: false } : point, time);
    }
  }

  addLinks(): void {
    for (const { from, to, cost } of passagesOf(this.map.cells.links)) {
      for (const { node, col, row } of this.nodesNear(to).slice(0, 1))
        this.arrivals.set(node, [...(this.arrivals.get(node) ?? []), { ...from, to, col, row, cost }]);
    }
  }

  /** Settles some vertices. Returns true once all are. */
  advance(count: number): boolean {
    const { frontier, neighbors, ground, crowding, arrivals } = this;
    const { values } = this.chart;
    const timeAt = (node: number): number => (node >= 0 && frontier.isClosed(node) ? frontier.g[node] : Infinity);
    for (let left = count; left > 0 && frontier.size > 0; left--) {
      const from = frontier.pop();
      const known = (values[FIELDS * from + TIME] = frontier.g[from]);
      if (arrivals.size > 0) this.followLinks(from);
      for (let side = 0; side < 4; side++) {
        const node = neighbors[4 * from + side];
        if (node < 0 || frontier.isClosed(node)) continue;
        // The front comes in along this axis, and perhaps along the other too.
        const lag =
          known - Math.min(timeAt(neighbors[4 * node + (side ^ 1)]), timeAt(neighbors[4 * node + (side ^ 3)]));
        const cost = ground[node] * (1 + crowding[node]);
        let step = cost;
        if (lag > 0 && lag < cost) step = (Math.sqrt(2 * cost * cost - lag * lag) - lag) / 2;
        else if (lag === 0) step = cost * Math.SQRT1_2;
        if (!(known + step < frontier.costTo(node))) continue;
        frontier.open(node, from, known + step, 0);
        values[FIELDS * node + LENGTH] = values[FIELDS * from + LENGTH] + step / cost;
        values[FIELDS * node + DELAY] = values[FIELDS * from + DELAY] + (step / cost) * crowding[node];
        values[FIELDS * node + SEED] = values[FIELDS * from + SEED];
      }
    }
    return frontier.size === 0;
  }

  private followLinks(node: number): void {
    const { map } = this;
    const { values } = this.chart;
    for (const hop of this.arrivals.get(node) ?? []) {
      // A chart is too rough to tell whether a link that saves less than a step saves anything.
      const fare = hop.cost / map.costUnit + 2 * this.ground[node] * (1 + this.crowding[node]);
      this.seed(hop, values[FIELDS * node + TIME] + fare, values[FIELDS * node + LENGTH]);
    }
  }

  /** The time that a leg of a known way counts for. */
  private timeOfLeg(from: Point, to: Waypoint): number {
    const { map } = this;
    return to.byLink ? this.fareOf(from, to) : JOINING * map.price(map.toSpace(from), map.toSpace(to));
  }

  private fareOf(from: Point, to: Point): number {
    return (linkBetween(this.map, from, to)?.cost ?? Infinity) / this.map.costUnit;
  }

  private seedWay(way: Waypoint, time: number): void {
    this.seed(way, time, way.rest / this.map.cellSize);
  }

  private seed(point: Seed, time: number, length: number): void {
    const { frontier, chart } = this;
    for (const { node, gap } of this.nodesNear(point)) {
      const total = time + gap * this.ground[node] * (1 + this.crowding[node]);
      if (frontier.isClosed(node) || !(total < frontier.costTo(node))) continue;
      if (chart.seeds.at(-1) !== point) chart.seeds.push(point);
      frontier.open(node, node, total, 0);
      chart.values.set([gap + length, 0, chart.seeds.length - 1], FIELDS * node + LENGTH);
    }
  }

  /** The chart's vertices round a legal point, each with its distance. */
  private nodesNear(point: Point): { node: number; col: number; row: number; gap: number }[] {
    const { map, chart } = this;
    const lattice = map.useLattice();
    const at = map.toSpace(point);
    const entry =
      nodeAt(chart, Math.floor(Math.max(0, at.x)), Math.floor(Math.max(0, at.y))) < 0 ? undefined : findEntry(map, at);
    return (entry && !entry.gates && !entry.isLone ? lattice.verticesNear(entry) : [])
      .map((vertex) => {
        const col = vertex % lattice.across;
        const row = Math.floor(vertex / lattice.across);
        return {
          node: nodeAt(chart, col, row),
          col,
          row,
          gap: norm(lattice.x(vertex) - at.x, lattice.y(vertex) - at.y),
        };
      })
      .filter(({ node }) => node >= 0);
  }
}
