// What the edits of one grid mean for the units on it.
import { linkBetween } from '../../geometry/is-clear.ts';
import { gapToSegment } from '../../geometry/polyline.ts';
import type { Grid } from '../../grid/grid.ts';
import { type Box, clamp, distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import { listOf, type Waypoint } from '../guidance/way.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isInFrame } from '../motion/walls.ts';
import type { Aim, Member, Order } from './model.ts';
import { type Seen, unseenIn } from './grid-watch.ts';
import { goalInRange, KEPT } from './range.ts';

/** Changed cells are gathered by squares of this side, so that a way far from them is passed over quickly. */
const SQUARE = 16;
/**
 * A unit that has a way looks for a better one this many seconds after an edit may have opened one. It leaves a blocked way
 * at once. So a door that keeps opening and shutting calls it back for less time than it sends it away, and it arrives.
 */
const REVIEW_AFTER = 0.75;
/** A way is worth a search if it may be this much cheaper. */
const CLEARLY_CHEAPER = 0.97;

/** The box round the changed cells of one square. */
interface Patch extends Box {
  /** Whether any has become a wall, and whether any has become cheaper. */
  hasWalls: boolean;
  hasEased: boolean;
  /** The centres of those that have become dearer. */
  readonly dearer: Point[];
}

/** What edits have done to a way. The worse has the higher number. */
const UNTOUCHED = 0;
const DEARER = 1;
const BLOCKED = 2;

/** How a grid differs from what the crowd last saw. */
export class Edits {
  readonly isEmpty: boolean;
  readonly isReframed: boolean;
  private readonly grid: Grid;
  private readonly changes: ReadonlyMap<number, number>;
  private readonly patches: Patch[];
  private readonly mustCheckAll: boolean;
  private readonly isLost: boolean;
  /** A way may have opened. */
  private hasEased: boolean;
  private readonly verdicts = new Map<Planner, Map<Waypoint, number>>();

  constructor(grid: Grid, seen: Seen) {
    const { width } = grid;
    const { cells } = grid[STATE];
    const { changes, isLost, hasOtherLinks } = unseenIn(grid, seen);
    this.grid = grid;
    this.changes = changes;
    this.isReframed = cells !== seen.cells;
    this.isLost = isLost;
    this.hasEased = this.mustCheckAll = isLost || hasOtherLinks;
    this.isEmpty = !this.mustCheckAll && this.changes.size === 0;
    const patches = new Map<number, Patch>();
    for (const [cell, before] of this.changes) {
      const col = cell % width;
      const row = Math.floor(cell / width);
      const cost = cells.costOf(col, row);
      this.hasEased ||= cost < before;
      const square = Math.floor(row / SQUARE) * width + Math.floor(col / SQUARE);
      const patch = patches.get(square) ?? {
        left: col,
        top: row,
        right: col,
        bottom: row,
        hasWalls: false,
        hasEased: false,
        dearer: [],
      };
      patches.set(square, patch);
      patch.left = Math.min(patch.left, col);
      patch.right = Math.max(patch.right, col);
      patch.top = Math.min(patch.top, row);
      patch.bottom = Math.max(patch.bottom, row);
      if (cost < before) patch.hasEased = true;
      else if (cost === Infinity) patch.hasWalls = true;
      else patch.dearer.push({ x: col + 0.5, y: row + 0.5 });
    }
    this.patches = [...patches.values()];
  }

  /**
   * Drops the ways that are blocked or dearer.
   * Those that may no longer be the best go when a unit looks for a better one.
   */
  applyToAim(aim: Aim): void {
    const isGood = (way: Waypoint): boolean =>
      this.verdictOn(aim.planner, way) === UNTOUCHED && !(this.hasEased && way.end.kind === 'nearest');
    const isReviewed = [...aim.members].some(({ order }) => order && order.reviewAt < Infinity);
    aim.ways = this.hasEased && !isReviewed ? [] : aim.ways.filter(isGood);
  }

  /**
   * Moves a unit out of a new wall, and has it plan again if its way is blocked or dearer, or a better one may have
   * opened.
   */
  applyTo(member: Member): void {
    const { planner, order, way, state } = member;
    member.feelGround();
    member.forgetWalls();
    if (order) this.applyToPlace(member, order);
    if (member.crossing) {
      if (way && this.verdictOn(planner, way) > UNTOUCHED) member.replan();
      return;
    }
    if (member.isBuried || this.verdictOnLeg(planner, member, member) === BLOCKED) {
      const place = isInFrame(planner, member) ? this.wayOut(planner, member.position) : undefined;
      if (place) member.putAt(place);
      else if (!member.isBuried) member.bury();
      return;
    }
    const verdict = way ? Math.max(this.verdictOnLeg(planner, member, way), this.verdictOn(planner, way)) : UNTOUCHED;
    if (member.isLed && verdict === BLOCKED) member.release();
    if (!order || (member.isLed && state !== 'blocked')) return;
    const hasNoWay = state === 'blocked' || state === 'waiting' || way?.end.kind === 'nearest';
    if (verdict > UNTOUCHED || (this.hasEased && hasNoWay)) {
      order.record = Infinity;
      member.replan();
    } else if (way && this.mayShorten(member, order, way)) {
      order.reviewAt = Math.min(order.reviewAt, member.world.clock + REVIEW_AFTER);
    }
  }

  /** For edits of the grid on which an aim's goal must be in sight. */
  applyToSight(aim: Aim): void {
    aim.ways = [];
    for (const member of aim.members) {
      const { order, way, state } = member;
      if (!order) continue;
      const isShort = state === 'blocked' || (state === 'arrived' && order.isShort) || way?.end.kind === 'nearest';
      const end = state === 'arrived' ? member : member.isLed ? undefined : way?.end;
      if (isShort ? this.hasEased : end && goalInRange(member, order, KEPT, end) < 0) member.replan();
    }
  }

  /** Could a way by any cell that has become cheaper beat the one that a unit has? */
  private mayShorten(member: Member, { aim }: Order, way: Waypoint): boolean {
    const { cells, transform } = this.grid[STATE];
    const { map } = member.planner[STATE];
    if (!this.hasEased) return false;
    if (cells.costs || map.terrain || cells.links.length > 0 || aim.goals.length > 1) return true;
    const from = transform.toCells(member);
    const to = transform.toCells(way.end);
    const toBeat = (CLEARLY_CHEAPER * member.remaining) / map.cellSize;
    if (this.mustCheckAll) return distance(from, to) < toBeat;
    return this.patches.some(({ left, top, right, bottom, hasEased }) => {
      const middle = { x: (left + right + 1) / 2, y: (top + bottom + 1) / 2 };
      const reach = distance(middle, { x: left, y: top }) + 2 * map.radius + aim.options.within / map.cellSize;
      return (
        hasEased && Math.max(distance(from, to), distance(from, middle) + distance(middle, to) - 2 * reach) < toBeat
      );
    });
  }

  private applyToPlace(member: Member, order: Order): void {
    const { planner } = member;
    const { place, homePlace } = order;
    if (!place || !isInFrame(planner, place)) return;
    if (homePlace && this.hasEased && canWalk(planner, homePlace, homePlace)) {
      order.place = homePlace;
      order.homePlace = undefined;
    } else if (this.verdictOnLeg(planner, place, place) === BLOCKED) {
      order.homePlace ??= place;
      order.place = this.wayOut(planner, place) ?? place;
    } else return;
    order.record = Infinity;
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
    const a = this.grid[STATE].transform.toCells(from);
    const b = this.grid[STATE].transform.toCells(to);
    const left = Math.min(a.x, b.x) - radius - 1;
    const right = Math.max(a.x, b.x) + radius;
    const top = Math.min(a.y, b.y) - radius - 1;
    const bottom = Math.max(a.y, b.y) + radius;
    let mayBeBlocked = this.isLost;
    let isDearer = this.isLost && this.grid[STATE].cells.costs !== undefined;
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
      const col = cell % width;
      const row = Math.floor(cell / width);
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
