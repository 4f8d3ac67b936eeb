// What the edits of one grid mean for the units on it.
import type { Grid } from '../grid/grid.ts';
import type { LinkData } from '../grid/link.ts';
import { type Box, clamp, distance, lerp, type Point } from '../grid/point.ts';
import { canFollow } from '../geometry/is-clear.ts';
import type { Member, Order } from './member.ts';
import type { UnitState } from './unit.ts';

/** Changed cells are gathered by squares of this side, so that a path far from them is passed over quickly. */
const SQUARE = 16;

/** The changed cells of one square: their bounds, whether any has become a wall, and the centres of those that have become dearer. */
interface Patch extends Box {
  hasWalls: boolean;
  readonly dearer: Point[];
}

export class EditWatcher {
  private readonly grid: Grid;
  private version: number;
  private links: readonly LinkData[];
  private patches: Patch[] = [];
  /** Whether links have changed or the edits were too many to follow, and whether a way may have opened. */
  private mustCheckAll = false;
  private isLost = false;
  private hasEased = false;

  constructor(grid: Grid) {
    this.grid = grid;
    this.version = grid.cells.log.version;
    this.links = grid.cells.links;
  }

  /** Reads the edits since the last call, and says whether there were any. */
  catchUp(): boolean {
    const { cells, width } = this.grid;
    if (cells.log.version === this.version) return false;
    const changes = new Map<number, number>();
    this.isLost = !cells.listChanges(this.version, changes);
    this.hasEased = this.mustCheckAll = this.isLost || cells.links !== this.links;
    [this.version, this.links] = [cells.log.version, cells.links];
    const patches = new Map<number, Patch>();
    for (const [cell, before] of changes) {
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
    return true;
  }

  /** Moves a unit out of a new wall, and has it plan again if its way is blocked or dearer, or if it lacked one. */
  apply(member: Member): void {
    const { body, planner, state, order } = member;
    const path = [body, ...body.course.list()];
    const { mayBeBlocked, isDearer } = this.touches(path, planner.state.map.radius);
    if (mayBeBlocked && !planner.isClear([body])) {
      member.place(planner.nearestPoint(body) ?? body);
      body.course.reset();
      if (state === 'moving' || state === 'planning') member.plan();
    } else if (mayBeBlocked && !canFollow(planner.state.map, path)) member.plan();
    else if (order && member.isSearching) order.hasEased ||= this.hasEased;
    else if (order && ((state === 'moving' && isDearer) || (this.hasEased && lacksWay(state, order)))) member.plan();
  }

  private touches(path: Point[], radius: number): { mayBeBlocked: boolean; isDearer: boolean } {
    const points = path.map((point) => this.grid.transform.toCells(point));
    let [mayBeBlocked, isDearer] = [this.mustCheckAll, this.isLost && this.grid.cells.costs !== undefined];
    for (const [index, b] of points.entries()) {
      const a = index > 0 ? points[index - 1] : b;
      const [left, right] = [Math.min(a.x, b.x) - radius - 1, Math.max(a.x, b.x) + radius];
      const [top, bottom] = [Math.min(a.y, b.y) - radius - 1, Math.max(a.y, b.y) + radius];
      for (const patch of this.patches) {
        if (patch.right < left || patch.left > right || patch.bottom < top || patch.top > bottom) continue;
        mayBeBlocked ||= patch.hasWalls;
        isDearer ||= patch.dearer.some((centre) => passesCell(a, b, centre));
      }
    }
    return { mayBeBlocked, isDearer };
  }
}

/** One that has arrived as near as it could stays there, unless it is after a quarry. */
function lacksWay(state: UnitState, { isPartial = false, quarryWas }: Order): boolean {
  return state === 'blocked' || (isPartial && (state === 'moving' || quarryWas !== undefined));
}

/** Does a segment come into the circle round a cell? */
function passesCell(a: Point, b: Point, centre: Point): boolean {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const along = ((centre.x - a.x) * dx + (centre.y - a.y) * dy) / (dx * dx + dy * dy || 1);
  return distance(lerp(a, b, clamp(along, 0, 1)), centre) < Math.SQRT1_2;
}
