// What the edits of one grid mean for the units on it.
import { linkBetween } from '../../geometry/is-clear.ts';
import { gapToSegment } from '../../geometry/polyline.ts';
import type { Cells } from '../../grid/cells.ts';
import type { Grid } from '../../grid/grid.ts';
import type { LinkData } from '../../grid/link.ts';
import { type Box, clamp, distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import { listOf, type Waypoint } from '../guidance/way.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isInFrame } from '../motion/walls.ts';
import type { Aim, Member, Order } from './member.ts';
import { goalInRange, KEPT } from './progress.ts';

/** Changed cells are gathered by squares of this side, so that a way far from them is passed over quickly. */
const SQUARE = 16;
/** After this many obstructions a unit keeps to its detour. A door that opens and shuts would call it back for ever. */
const MOST_TURNS_BACK = 2;

/** The changed cells of one square: their bounds, whether any has become a wall, and the centres of those that have become dearer. */
interface Patch extends Box {
  hasWalls: boolean;
  readonly dearer: Point[];
}

/** What edits have done to a way. The worse has the higher number. */
const [UNTOUCHED, DEARER, BLOCKED] = [0, 1, 2];

/** A grid as the crowd last saw it. */
export interface Seen {
  readonly cells: Cells;
  readonly version: number;
  readonly links: readonly LinkData[];
}

/** How a grid differs from what the crowd last saw. An edit that has been undone is none. */
export class Edits {
  readonly isEmpty: boolean;
  readonly isReframed: boolean;
  private readonly grid: Grid;
  /** What each changed cell cost before. */
  private readonly changes = new Map<number, number>();
  private readonly patches: Patch[];
  /** Whether links have changed or the edits cannot be followed cell by cell, as those of lanes cannot, and whether a way may have opened. */
  private readonly mustCheckAll: boolean;
  private readonly isLost: boolean;
  private hasEased: boolean;
  private readonly verdicts = new Map<Planner, Map<Waypoint, number>>();

  constructor(grid: Grid, { cells: seenCells, version, links }: Seen) {
    const { width } = grid;
    const { cells } = grid[STATE];
    this.grid = grid;
    this.isReframed = cells !== seenCells;
    this.isLost = !cells.listChanges(version, this.changes) || cells.lanesVersion > version;
    this.hasEased = this.mustCheckAll =
      this.isLost || cells.links.length !== links.length || cells.links.some((link, index) => link !== links[index]);
    this.isEmpty = !this.mustCheckAll && this.changes.size === 0;
    const patches = new Map<number, Patch>();
    for (const [cell, before] of this.changes) {
      const [col, row] = [cell % width, Math.floor(cell / width)];
      const cost = cells.costOf(col, row);
      this.hasEased ||= cost < before;
      if (cost < before) continue;
      const square = Math.floor(row / SQUARE) * width + Math.floor(col / SQUARE);
      const patch = patches.get(square) ?? {
        left: col,
        top: row,
        right: col,
        bottom: row,
        hasWalls: false,
        dearer: [],
      };
      patches.set(square, patch);
      [patch.left, patch.right] = [Math.min(patch.left, col), Math.max(patch.right, col)];
      [patch.top, patch.bottom] = [Math.min(patch.top, row), Math.max(patch.bottom, row)];
      if (cost === Infinity) patch.hasWalls = true;
      else patch.dearer.push({ x: col + 0.5, y: row + 0.5 });
    }
    this.patches = [...patches.values()];
  }

  /** Drops the ways that are no longer the best, and has the chart drawn again. */
  applyToAim(aim: Aim, clock: number): void {
    if (this.isReframed) aim.chart = undefined;
    const ways = this.hasEased ? [] : aim.ways.filter((way) => this.verdictOn(aim.planner, way) === UNTOUCHED);
    aim.chartDue = Math.min(aim.chartDue, ways.length < aim.ways.length || !aim.chart ? 0 : clock + 0.1);
    if (aim.chart?.seeds.some((seed) => this.verdictOn(aim.planner, seed) === BLOCKED || seed.end.kind === 'nearest'))
      aim.chart = undefined;
    aim.ways = ways;
  }

  /** Moves a unit out of a new wall, and has it plan again if its way is blocked or dearer, or a better one may have opened. */
  applyTo(member: Member): void {
    const { planner, order, way, lead } = member;
    if (order) this.applyToPlace(member, order);
    if (member.crossing) {
      if (way && this.verdictOn(planner, way) > UNTOUCHED) member.replan();
      return;
    }
    if (member.isBuried || this.verdictOnLeg(planner, member, member) === BLOCKED) {
      const place = isInFrame(planner, member) ? this.wayOut(planner, member.position) : undefined;
      if (place) member.putAt(place);
      else member.bury();
      return;
    }
    if (!order) return;
    const verdict = way
      ? Math.max(this.verdictOnLeg(planner, member, lead ?? way), this.verdictOn(planner, way))
      : UNTOUCHED;
    if (verdict === BLOCKED) {
      order.isDetoured = true;
      order.obstructions++;
    }
    const mayGain =
      member.state === 'blocked' ||
      (order.isDetoured && member.state !== 'arrived' && order.obstructions <= MOST_TURNS_BACK) ||
      member.state === 'waiting' ||
      way?.end.kind === 'nearest';
    if (verdict === UNTOUCHED && !(this.hasEased && (mayGain || (!way && !order.settledAt)))) return;
    order.record = order.best = Infinity;
    member.replan();
  }

  /** For edits of the grid on which an aim's goal must be in sight. */
  applyToSight(aim: Aim): void {
    [aim.ways, aim.chartDue] = [[], 0];
    for (const member of aim.members) {
      const { order, way, state } = member;
      if (!order) continue;
      const isShort = state === 'blocked' || (state === 'arrived' && order.isDetoured) || way?.end.kind === 'nearest';
      const end = state === 'arrived' ? member : way?.end;
      if (isShort ? this.hasEased : end && goalInRange(member, order, KEPT, end) < 0) member.replan();
    }
  }

  private applyToPlace(member: Member, order: Order): void {
    const { planner } = member;
    const { place } = order;
    if (!place || !isInFrame(planner, place)) return;
    const { original = place } = place;
    if (original !== place && this.hasEased && canWalk(planner, original, original)) order.place = original;
    else if (this.verdictOnLeg(planner, place, place) === BLOCKED)
      order.place = { ...(this.wayOut(planner, place) ?? place), original };
    else return;
    order.record = order.best = Infinity;
    member.replan();
  }

  private verdictOn(planner: Planner, way: Waypoint): number {
    const verdicts = this.verdicts.get(planner) ?? new Map<Waypoint, number>();
    this.verdicts.set(planner, verdicts);
    for (const point of verdicts.has(way) ? [] : listOf(way).reverse()) {
      const { next } = point;
      if (verdicts.has(point)) continue;
      const isGone = next?.byLink && this.mustCheckAll && !linkBetween(planner[STATE].map, point, next);
      const own = isGone ? BLOCKED : this.verdictOnLeg(planner, point, !next || next.byLink ? point : next);
      verdicts.set(point, Math.max(own, (next && verdicts.get(next)) ?? UNTOUCHED));
    }
    return verdicts.get(way) ?? UNTOUCHED;
  }

  private verdictOnLeg(planner: Planner, from: Point, to: Point): number {
    const { radius } = planner[STATE].map;
    const [a, b] = [this.grid[STATE].transform.toCells(from), this.grid[STATE].transform.toCells(to)];
    const [left, right] = [Math.min(a.x, b.x) - radius - 1, Math.max(a.x, b.x) + radius];
    const [top, bottom] = [Math.min(a.y, b.y) - radius - 1, Math.max(a.y, b.y) + radius];
    let [mayBeBlocked, isDearer] = [this.isLost, this.isLost && this.grid[STATE].cells.costs !== undefined];
    for (const patch of this.patches) {
      if (patch.right < left || patch.left > right || patch.bottom < top || patch.top > bottom) continue;
      mayBeBlocked ||= patch.hasWalls;
      isDearer ||= patch.dearer.some((centre) => gapToSegment(centre, a, b) < Math.SQRT1_2);
    }
    return mayBeBlocked && !canWalk(planner, from, to) ? BLOCKED : isDearer ? DEARER : UNTOUCHED;
  }

  /** The nearest legal point that no old wall parts from a point. If there is none, the nearest of all. */
  private wayOut(planner: Planner, point: Point): Point | undefined {
    const { grid, changes } = this;
    const { width, height, cellSize } = grid;
    const { cells, transform } = grid[STATE];
    const at = transform.toCells(point);
    const wasFree = (col: number, row: number): boolean =>
      col >= 0 &&
      row >= 0 &&
      col < width &&
      row < height &&
      (changes.get(row * width + col) ?? cells.costOf(col, row)) < Infinity;
    const first = [0, 1, 2, 3]
      .map((side) => ({ col: Math.floor(at.x - (side & 1) * 1e-6), row: Math.floor(at.y - (side >> 1) * 1e-6) }))
      .filter(({ col, row }) => wasFree(col, row));
    const reached = new Set(first.map(({ col, row }) => row * width + col));
    const nearest = planner.nearestPoint(point);
    let best: Point | undefined;
    for (const cell of nearest ? reached : []) {
      const [col, row] = [cell % width, Math.floor(cell / width)];
      const inside = transform.toWorld(clamp(at.x, col + 1e-3, col + 0.999), clamp(at.y, row + 1e-3, row + 0.999));
      if (best && distance(inside, point) >= distance(best, point)) continue;
      for (const [x, y] of [
        [col + 1, row],
        [col - 1, row],
        [col, row + 1],
        [col, row - 1],
      ])
        if (wasFree(x, y)) reached.add(y * width + x);
      for (const near of cells.walls.bit(col, row)
        ? []
        : [nearest, planner.nearestPoint(inside, { within: 1.5 * cellSize }), grid.center(col, row)]) {
        const { x, y } = transform.toCells(near ?? point);
        const isHere = Math.abs(x - col - 0.5) <= 0.5 && Math.abs(y - row - 0.5) <= 0.5;
        if (near && isHere && (!best || distance(near, point) < distance(best, point)) && canWalk(planner, near, near))
          best = near;
      }
    }
    return best ?? nearest;
  }
}
