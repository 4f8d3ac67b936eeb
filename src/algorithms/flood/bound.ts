// A lower bound on the cost of the way to a goal, from a flood over eight neighbours. Between two corners of weighted
// cells, the cheapest such way costs at most 1.0824 times the cheapest at any angle (Bose, Esteban, Orden and Silveira,
// "Approximating shortest paths in weighted square and hexagonal meshes"). No such factor is known for sixteen.
import type { AgentMap } from '../../geometry/agent-map.ts';
import { forCellsInCircle } from '../../geometry/circle.ts';
import { onGrid } from '../../geometry/endpoint.ts';
import type { Terrain } from '../../geometry/terrain.ts';
import { norm, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { GoalSet } from '../goal-set.ts';
import { CellFlood, VERTICES_PER_EXPANSION } from './cell-flood.ts';
import { Mesh } from './mesh.ts';

/** 1 / cos 22.5°, rounded up. */
const MOST_DETOUR = 1.0824;
/** The flood goes on until its ways cost this many times that to the start. Beyond, its bound is weaker. */
const OVERSHOOT = 1.04;

/**
 * The bound must never be too high, so the flood solves an easier problem than the agent's.
 * It moves a point that may squeeze between corners, which fits wherever any agent does.
 * It ignores lanes, which only add cost.
 * It does not follow edits, so make a new one for each search.
 */
export class FloodBound {
  private readonly map: AgentMap;
  private readonly mesh: Mesh;
  private readonly flood: CellFlood;
  /** The most that it costs from a goal to the corner that stands in for it. */
  private slack = 0;

  /** The bound is tightest along the way from `start`. Points are in the coordinates of the free space. */
  constructor(map: AgentMap, start: Point, goals: GoalSet, context: SearchContext) {
    this.map = map;
    this.mesh = new Mesh(map, { walls: map.cells.walls, inflation: 0, shift: 0, squeeze: true }, 'ignored');
    const focus = this.cornerOf(start);
    const flood = (this.flood = new CellFlood(this.mesh, { neighbors: 8, focus }));
    for (const entry of goals.entries) this.addGoal(this.cornerOf(entry), this.costToCorner(entry));
    for (const centre of goals.centres) this.addCircle(onGrid(map, centre), goals.range);
    for (; flood.reach < OVERSHOOT * flood.costOf(focus); context.expansions++)
      flood.spread(VERTICES_PER_EXPANSION, Infinity);
  }

  from(point: Point): number {
    const slack = this.slack + this.costToCorner(point);
    return slack < Infinity ? this.flood.leastCostOf(this.cornerOf(point)) / MOST_DETOUR - slack : 0;
  }

  private addGoal(corner: number, slack: number): void {
    this.flood.offer(corner, 0, corner);
    this.slack = Math.max(this.slack, slack);
  }

  /** A path may come into range in any free cell that the circle overlaps. */
  private addCircle(centre: Point, range: number): void {
    const { terrain, cells } = this.map;
    forCellsInCircle(cells, centre, range, (col, row) => {
      const cost = (terrain as Terrain).costOf(col, row) / cells.cheapest;
      if (cost < Infinity) this.addGoal(this.mesh.vertexAt(col, row), Math.SQRT2 * cost);
    });
  }

  /** The top-left corner of the cell that holds a point. */
  private cornerOf(point: Point): number {
    const { x, y } = onGrid(this.map, point);
    return this.mesh.vertexAt(Math.floor(x), Math.floor(y));
  }

  private costToCorner(point: Point): number {
    const { terrain, cells } = this.map;
    const { x, y } = onGrid(this.map, point);
    const col = Math.floor(x);
    const row = Math.floor(y);
    if (col === x && row === y) return 0;
    return (norm(x - col, y - row) * (terrain as Terrain).costOf(col, row)) / cells.cheapest;
  }
}
