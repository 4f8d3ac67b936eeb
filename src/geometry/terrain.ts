import { BitGrid } from '../grid/bit-grid.ts';
import type { Cells } from '../grid/cells.ts';
import type { LaneSurvey } from '../grid/lanes.ts';
import { DirtyRows, type Layer } from '../grid/layer.ts';
import { type Box, clamp, distance, lerp, norm, type Point } from '../grid/point.ts';
import { crossings } from '../grid/walk.ts';
import type { FreeSpace } from './free-space.ts';

const TILE = 32;
const NO_HEADING: Point = { x: 0, y: 0 };

/**
 * A search runs forwards from a start, the way that the agent goes, or backwards from a goal.
 * On lanes the two differ in cost.
 */
export type Direction = 'forwards' | 'backwards';

/** Prices segments by exact line integrals over the cells' costs and lanes. It takes coordinates in the free space. */
export class Terrain implements Layer {
  readonly readsCosts = true;
  /** The part of the free space that lies wholly on the cheapest ground, and on no lane. */
  readonly plain: FreeSpace;
  /** Each cell's cost, row by row. The value under a wall means nothing. */
  readonly costs: Float64Array;
  private readonly cells: Cells;
  private readonly space: FreeSpace;
  private readonly reach: number;
  /**
   * For each cell, the side of its *block*: the largest aligned square of one cost and one lane that holds it.
   * It is 0 until the cell's tile is first needed.
   */
  private readonly blocks: Uint8Array;
  private readonly dirty: DirtyRows;
  private cheapest: number;

  /** `reach` is how many cells away an edit can change a cost. */
  constructor(cells: Cells, space: FreeSpace, costs: Float64Array, reach: number) {
    this.cells = cells;
    this.space = space;
    this.costs = costs;
    this.reach = reach;
    this.cheapest = cells.cheapest;
    const { inflation, shift, squeeze } = space;
    this.plain = { walls: new BitGrid(cells.width, cells.height), inflation, shift, squeeze };
    this.blocks = new Uint8Array(costs.length);
    this.dirty = new DirtyRows(cells.width, cells.height);
  }

  invalidate(box: Box): void {
    const { width, height } = this.cells;
    const left = Math.max(0, box.left - this.reach) & -TILE;
    const end = Math.min(width, ((box.right + this.reach) & -TILE) + TILE);
    const endRow = Math.min(height, ((box.bottom + this.reach) & -TILE) + TILE);
    for (let top = Math.max(0, box.top - this.reach) & -TILE; top < endRow; top += TILE) {
      for (let col = left; col < end; col += TILE) {
        if (this.blocks[top * width + col] === 0) continue;
        for (let row = top; row < Math.min(endRow, top + TILE); row++)
          this.blocks.fill(0, row * width + col, row * width + Math.min(end, col + TILE));
      }
    }
    // A shifted cell of the free space lies over the next cells too.
    this.dirty.mark(box, this.reach + 2 * this.space.shift);
  }

  repairRow(): number {
    const { space, plain } = this;
    const { width, cheapest, log } = this.cells;
    if (cheapest !== this.cheapest) this.dirty.mark(log.whole, 0);
    this.cheapest = cheapest;
    return this.dirty.mendNext((row, from, to) => {
      // A word of 32 cells at a time. The bits past the map's edge are walls of the free space too.
      for (let first = from & -32; first <= to; first += 32) {
        const word = plain.walls.wordAt(first, row);
        const walls = space.walls.words[space.walls.wordAt(first, row)];
        plain.walls.words[word] = walls | this.dearAmong(~walls, row * width + first);
      }
    });
  }

  /** The cost of a cell of the grid, or Infinity for a wall. */
  costOf(col: number, row: number): number {
    return this.cells.walls.bit(col, row) ? Infinity : this.costs[row * this.cells.width + col];
  }

  get hasLanes(): boolean {
    return this.cells.lanes !== undefined;
  }

  /** Is this cell of the grid free, and on a lane? */
  isLane(col: number, row: number): boolean {
    const { walls, lanes, width } = this.cells;
    return lanes !== undefined && walls.bit(col, row) === 0 && lanes.has(row * width + col);
  }

  /** Whether a box of the grid's cells has no lane, is all one lane, or is mixed. */
  lanesIn(box: Box): LaneSurvey {
    return this.cells.lanes?.surveyOf(box) ?? 'none';
  }

  /** What a cell of the grid charges for a unit of length along a unit vector, or Infinity for a wall. */
  rateOf(col: number, row: number, x: number, y: number): number {
    const { lanes, width } = this.cells;
    const cost = this.costOf(col, row);
    return lanes === undefined || cost === Infinity ? cost : cost * lanes.factor(row * width + col, x, y);
  }

  /**
   * The mean cost of the ground under a legal step between two neighbouring corners, or two neighbouring centres.
   * Lanes are priced for an agent that heads along the unit vector `heading`. Without a heading they do not count.
   */
  underStep(x: number, y: number, dx: number, dy: number, heading = NO_HEADING): number {
    const { shift } = this.space;
    // In half cells, the middle of the step is a whole number.
    const midX = (2 * (x + shift) + dx) | 0;
    const midY = (2 * (y + shift) + dy) | 0;
    const isOnCorners = ((midX ^ dx) & 1) === 0;
    const first = isOnCorners
      ? this.rateOf(midX >> 1, midY >> 1, heading.x, heading.y)
      : this.rateOf((midX - dx) >> 1, (midY - dy) >> 1, heading.x, heading.y);
    const second = isOnCorners
      ? this.rateOf((midX - 1) >> 1, (midY - 1) >> 1, heading.x, heading.y)
      : this.rateOf((midX + dx) >> 1, (midY + dy) >> 1, heading.x, heading.y);
    return isOnCorners ? Math.min(first, second) : (first + second) / 2;
  }

  /**
   * The cost of a clear segment for a search that goes from `a` to `b`.
   * If the search runs backwards, the agent goes from `b` to `a`.
   */
  alongIn(direction: Direction, a: Point, b: Point, limit = Infinity): number {
    return direction === 'forwards' ? this.along(a.x, a.y, b.x, b.y, limit) : this.along(b.x, b.y, a.x, a.y, limit);
  }

  /** The cost of a segment that is known to be clear. If that is above `limit`, the answer may be Infinity. */
  along(fromX: number, fromY: number, toX: number, toY: number, limit: number): number {
    const { costs, blocks, cheapest } = this;
    const { shift } = this.space;
    const { width, height, lanes } = this.cells;
    const x0 = fromX + shift;
    const y0 = fromY + shift;
    const dx = toX - fromX;
    const dy = toY - fromY;
    if (dy === 0 && Number.isInteger(y0)) return this.alongEdge(x0, x0 + dx, y0, true);
    if (dx === 0 && Number.isInteger(x0)) return this.alongEdge(y0, y0 + dy, x0, false);

    const length = norm(dx, dy);
    const most = limit / length;
    const perX = 1 / dx;
    const perY = 1 / dy;
    let col = clamp(dx < 0 ? Math.ceil(x0) - 1 : x0, 0, width - 1) | 0;
    let row = clamp(dy < 0 ? Math.ceil(y0) - 1 : y0, 0, height - 1) | 0;
    let sum = 0;
    // `done` is the fraction of the segment priced so far. Each round leaps to the far side of a block.
    for (let done = 0; ;) {
      const index = row * width + col;
      const side = blocks[index] || this.findBlocks(col, row);
      const rate = lanes === undefined ? costs[index] : costs[index] * lanes.factor(index, dx / length, dy / length);
      const left = col & -side;
      const top = row & -side;
      const farX = dx > 0 ? left + side : left;
      const farY = dy > 0 ? top + side : top;
      const exitX = dx === 0 ? 2 : (farX - x0) * perX;
      const exitY = dy === 0 ? 2 : (farY - y0) * perY;
      const exit = exitX < exitY ? exitX : exitY;
      if (exit > 1 - 1e-14) return (sum + rate * (1 - done)) * length;
      // Where the segment passes through a corner, rounding must not charge it for the cell beside.
      if (exit - done > 1e-14) sum += rate * (exit - done);
      if (sum + cheapest * (1 - exit) > most) return Infinity;
      done = exit;
      if (exitX < exitY) {
        col = dx > 0 ? left + side : left - 1;
        if (side > 1) row = clamp((y0 + dy * exit) | 0, dy > 0 ? row : top, dy > 0 ? top + side - 1 : row);
      } else {
        row = dy > 0 ? top + side : top - 1;
        if (side > 1) col = clamp((x0 + dx * exit) | 0, dx > 0 ? col : left, dx > 0 ? left + side - 1 : col);
      }
      const isOffMap = col < 0 || row < 0 || col >= width || row >= height;
      if (isOffMap) return (sum + rate * (1 - done)) * length;
    }
  }

  /** The fractions of the way from `a` to `b` at which the cost changes. */
  changesAlong(a: Point, b: Point): number[] {
    const { shift } = this.space;
    const cuts = crossings(this.cells.walls, { x: a.x + shift, y: a.y + shift }, { x: b.x + shift, y: b.y + shift });
    const changes: number[] = [];
    for (let cut = 1, last = 0; cut < cuts.length; cut++) {
      if (cuts[cut] - cuts[cut - 1] < 1e-9) continue;
      const from = lerp(a, b, cuts[cut - 1]);
      const to = lerp(a, b, cuts[cut]);
      const cost = this.along(from.x, from.y, to.x, to.y, Infinity) / distance(from, to);
      if (last > 0 && Math.abs(cost - last) > 1e-6 * last) changes.push(cuts[cut - 1]);
      last = cost;
    }
    return changes;
  }

  /**
   * `cells` has one bit for each of 32 cells of the free space, from the index `first` on.
   * Returns the bits of those that lie over dear ground or a lane.
   */
  private dearAmong(cells: number, first: number): number {
    const { costs, cheapest } = this;
    const { width, lanes } = this.cells;
    const isShifted = this.space.shift > 0;
    let dear = 0;
    for (let bit = 0; bit < 32; bit++) {
      if (((cells >> bit) & 1) === 0) continue;
      const at = first + bit;
      // A cell that is shifted by half lies over four of the grid's.
      const cost = isShifted ? Math.max(costs[at], costs[at + 1], costs[at + width], costs[at + width + 1]) : costs[at];
      let isLane = false;
      if (lanes !== undefined) {
        isLane = lanes.has(at);
        if (isShifted) isLane ||= lanes.has(at + 1) || lanes.has(at + width) || lanes.has(at + width + 1);
      }
      if (cost !== cheapest || isLane) dear |= 1 << bit;
    }
    return dear;
  }

  /**
   * The cost of a segment on a grid line.
   * Of the two cells beside each piece, the one that is cheaper in its direction counts.
   */
  private alongEdge(from: number, to: number, line: number, horizontal: boolean): number {
    const low = Math.min(from, to);
    const high = Math.max(from, to);
    const way = to < from ? -1 : 1;
    let sum = 0;
    for (let at = low | 0; at < high; at++) {
      const before = horizontal ? this.rateOf(at, line - 1, way, 0) : this.rateOf(line - 1, at, 0, way);
      const after = horizontal ? this.rateOf(at, line, way, 0) : this.rateOf(line, at, 0, way);
      const piece = Math.min(high, at + 1) - Math.max(low, at);
      // A sliver between two walls is rounding at the segment's end.
      if (before < Infinity || after < Infinity) sum += piece * Math.min(before, after);
    }
    return sum;
  }

  /** Fills in the tile that holds a cell, by merging four equal blocks at a time, and returns that cell's entry. */
  private findBlocks(col: number, row: number): number {
    const { costs, blocks } = this;
    const { width, height, lanes } = this.cells;
    const endCol = Math.min(width, (col & -TILE) + TILE);
    const endRow = Math.min(height, (row & -TILE) + TILE);
    for (let side = 1; side <= TILE; side *= 2) {
      const half = side >> 1;
      for (let top = row & -TILE; top + side <= endRow; top += side) {
        for (let left = col & -TILE; left + side <= endCol; left += side) {
          const first = top * width + left;
          let even = true;
          for (let quarter = 0; quarter < 4 && side > 1; quarter++) {
            const index = first + (quarter & 1) * half + (quarter >> 1) * half * width;
            even &&= blocks[index] === half && costs[index] === costs[first] && (lanes?.areAlike(index, first) ?? true);
          }
          for (let y = 0; even && y < side; y++) for (let x = 0; x < side; x++) blocks[first + y * width + x] = side;
        }
      }
    }
    return blocks[row * width + col];
  }
}
