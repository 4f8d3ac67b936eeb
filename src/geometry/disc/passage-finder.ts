// Finds the ways that a disc can take and the eroded free space lacks.
//
// From every legal point, a climb (see `climb.ts`) leads to a summit or to roomy ground. The free space covers the
// roomy ground. Summits and roomy ground are joined to each other through the narrowest points of gaps.
//
// So the free space connects all that a disc connects, once these climbs are added to it:
// - the two climbs from each narrow point;
// - one climb from each of its own connected parts.
//
// A climb adds a passage only where it leaves the free space.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { type Box, distance, lerp, type Point } from '../../grid/point.ts';
import { type FreeSpace, locate } from '../free-space.ts';
import { sees } from '../sight.ts';
import type { Disc } from './belt.ts';
import { climb, type ClimbLimits } from './climb.ts';
import { type Narrow, narrowsAt } from './narrows.ts';
import { discSweeps } from './sweep.ts';
import { cornersIn } from './wall-corners.ts';

/** In cells: a climb is sampled in steps of this length, so that it skips no cell. */
const SAMPLE = 0.5;
/**
 * In cells: a summit this near to the centre of a cell of the free space is joined to it.
 * The figure is not round, so that no summit at round coordinates lies exactly this far off.
 */
const ANCHOR_REACH = 1.31;
/** A passage is left out if the free space has a way that is at most this many cells longer. */
const SHORT_CUT = 1;
/**
 * Each connected part of the free space needs a climb, which begins at its top.
 * A run of free cells is taken for a top if there is wall above this many of its first cells, or above all of it.
 */
const TOP_RUN = 6;
/**
 * In cells: a climb depends on the free space up to this far from it.
 * A wall that is further off can matter too, but then it also changes the free space within this reach.
 */
export const CLIMB_REACH = 5;
const EAST: Point = { x: 1, y: 0 };

/** All points that it takes and returns are in the coordinates of the free space. */
export class PassageFinder {
  /** In cells: which passages begin in a box depends on the free space up to this far from the box. */
  readonly gapReach: number;
  private readonly walls: BitGrid;
  private readonly space: FreeSpace;
  private readonly radius: number;
  private readonly clearance: number;
  private readonly limits: ClimbLimits;

  constructor({ walls, radius, clearance }: Disc, space: FreeSpace) {
    this.walls = walls;
    this.space = space;
    this.radius = radius;
    this.clearance = clearance;
    // With this much room, the disc fits all over the square of the cell that the point lies in.
    const room = radius + Math.SQRT2 * (1 - space.inflation) + 1e-3;
    this.limits = { room, plateau: Math.ceil(2 * radius) + 4 };
    this.gapReach = Math.max(TOP_RUN, Math.ceil(2 * room - radius) + 3);
  }

  /** The passages that begin in a box of cells. `visit` is told of every climb, even if it gives no passage. */
  passagesIn({ left, top, right, bottom }: Box, visit: (way: Point[]) => void): Point[][] {
    const narrows: Narrow[] = [];
    for (const corner of cornersIn(this.walls, left, top, right, bottom))
      narrowsAt(this.walls, corner, 2 * this.radius, 2 * this.limits.room, narrows);
    const passages: Point[][] = [];
    const follow = (way: Point[]): void => {
      visit(way);
      this.addExcursions(way, passages);
    };
    for (const { x, y, through } of narrows) {
      const middle = { x: x - this.space.shift, y: y - this.space.shift };
      const back = this.wayUp(middle, { x: -through.x, y: -through.y });
      follow(back.reverse().concat(this.wayUp(middle, through).slice(1)));
    }
    const { walls } = this.space;
    for (let row = top; row <= bottom; row++) {
      for (let col = walls.next(row, left, false, right + 1); col <= right;) {
        const end = walls.next(row, col, true, Math.min(walls.width, col + TOP_RUN));
        if (walls.bit(col - 1, row) && walls.next(row - 1, col, false, end) === end)
          follow(this.wayUp({ x: col + 0.5, y: row + 0.5 }, EAST));
        col = walls.next(row, walls.next(row, col, true, right + 1), false, right + 1);
      }
    }
    return passages;
  }

  /** The lead-in from a legal point: to the centre of a cell of the free space or, failing that, to a summit. */
  leadFrom(point: Point): { points: Point[]; isSummit: boolean } {
    const points: Point[] = [];
    for (const sample of sampled(this.wayUp(point, EAST))) {
      const gate = this.gateAt(sample);
      points.push(sample);
      if (gate) return { points: this.shortened([...points, gate]), isSummit: false };
    }
    return { points: this.shortened(points), isSummit: true };
  }

  private wayUp(from: Point, heading: Point): Point[] {
    const { shift } = this.space;
    const { points, isSummit } = climb(this.walls, this.onGrid(from), heading, this.limits);
    const way = points.map(({ x, y }) => ({ x: x - shift, y: y - shift }));
    const anchor = isSummit ? this.anchorOf(way[way.length - 1]) : undefined;
    return anchor ? [...way, anchor] : way;
  }

  /**
   * The centre of the cell of the free space that a summit is joined to, if one is in reach.
   * All climbs to one summit must choose the same cell, though rounding sets their ends a little apart.
   */
  private anchorOf(summit: Point): Point | undefined {
    let anchor: Point | undefined;
    let least = ANCHOR_REACH;
    for (let row = Math.ceil(summit.y - 0.5 - least); row + 0.5 < summit.y + ANCHOR_REACH; row++) {
      for (let col = Math.ceil(summit.x - 0.5 - ANCHOR_REACH); col + 0.5 < summit.x + ANCHOR_REACH; col++) {
        if (this.space.walls.isWall(col, row)) continue;
        const centre = { x: col + 0.5, y: row + 0.5 };
        const gap = distance(centre, summit);
        if (gap < least - 1.1e-5 && this.isClear(summit, centre)) {
          anchor = centre;
          least = gap;
        }
      }
    }
    return anchor;
  }

  /** The centre of a point's cell, if that is in the free space and the disc can move straight to it. */
  private gateAt(point: Point): Point | undefined {
    const col = Math.floor(point.x);
    const row = Math.floor(point.y);
    if (this.space.walls.isWall(col, row)) return undefined;
    const centre = { x: col + 0.5, y: row + 0.5 };
    return locate(this.space, point.x, point.y) || this.isClear(point, centre) ? centre : undefined;
  }

  /** Adds each stretch of a way that leaves the free space, from the cell before it to the cell after. */
  private addExcursions(way: Point[], passages: Point[][]): void {
    let stretch: Point[] = [];
    let lastGate: Point | undefined;
    for (const sample of sampled(way)) {
      const gate = this.gateAt(sample);
      stretch.push(sample);
      if (!gate) continue;
      if (lastGate ? distance(lastGate, gate) > 1 : stretch.length > 1) {
        const passage = this.shortened([...stretch, gate]);
        if (!lastGate || !this.hasShortWay(passage)) passages.push(passage);
      }
      stretch = [(lastGate = gate), sample];
    }
    if (stretch.length > (lastGate ? 2 : 1)) passages.push(this.shortened(stretch));
  }

  /** Does the free space join the ends of a passage nearly as well, with one turn at most? */
  private hasShortWay(passage: Point[]): boolean {
    const { space } = this;
    const a = passage[0];
    const b = passage[passage.length - 1];
    const limit = passage.reduce((sum, point, index) => sum + distance(passage[index - 1] ?? a, point), SHORT_CUT);
    for (let y = Math.min(a.y, b.y) - 1; y <= Math.max(a.y, b.y) + 1; y++) {
      for (let x = Math.min(a.x, b.x) - 1; x <= Math.max(a.x, b.x) + 1; x++) {
        if (space.walls.isWall(x - 0.5, y - 0.5) || distance(a, { x, y }) + distance({ x, y }, b) > limit) continue;
        if (sees(space, a.x, a.y, x, y) && sees(space, x, y, b.x, b.y)) return true;
      }
    }
    return false;
  }

  /** Goes from each point to the furthest that the disc can reach in a straight line. */
  private shortened(points: Point[]): Point[] {
    const kept = [points[0]];
    for (let from = 0; from < points.length - 1;) {
      let to = points.length - 1;
      while (to > from + 1 && !this.isClear(points[from], points[to])) to--;
      kept.push(points[(from = to)]);
    }
    return kept;
  }

  private isClear(a: Point, b: Point): boolean {
    return discSweeps(this.walls, this.onGrid(a), this.onGrid(b), this.clearance);
  }

  private onGrid({ x, y }: Point): Point {
    return { x: x + this.space.shift, y: y + this.space.shift };
  }
}

function sampled(way: Point[]): Point[] {
  const samples = [way[0]];
  for (let index = 1; index < way.length; index++) {
    const parts = Math.ceil(distance(way[index - 1], way[index]) / SAMPLE);
    for (let part = 1; part < parts; part++) samples.push(lerp(way[index - 1], way[index], part / parts));
    if (parts > 0) samples.push(way[index]);
  }
  return samples;
}
