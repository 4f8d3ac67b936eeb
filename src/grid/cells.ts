import { BitGrid } from './bit-grid.ts';
import { refuse } from './check.ts';
import { CostRange } from './cost-range.ts';
import { EditLog } from './edit-log.ts';
import { type Drift, Lanes, NO_DRIFT } from './lanes.ts';
import { DirtyRows } from './layer.ts';
import type { LinkData } from './link.ts';
import { type Box, norm } from './point.ts';

/** These bounds keep every sum and ratio of costs finite. */
export const LEAST_COST = 1e-100;
export const MOST_COST = 1e100;

/** What a grid stores: walls, costs, lanes, links and recent edits. Nothing here checks its arguments. */
export class Cells {
  readonly width: number;
  readonly height: number;
  readonly walls: BitGrid;
  readonly log: EditLog;
  /**
   * The cost of each cell, row by row. It is absent while every cost is 1.
   * Under a wall it holds 1, so that no path depends on what was there before the wall.
   */
  costs: Float64Array | undefined;
  /** Absent while no cell has a lane. A grid with lanes has `costs` too. A lane stays when a wall is built on it. */
  lanes: Lanes | undefined;
  /** The log's version after the last edit of a lane. It is needed because `listChanges` reports only costs. */
  lanesVersion = 0;
  /** The list is replaced at each change, so comparing two lists by identity shows whether the links have changed. */
  links: readonly LinkData[] = [];
  /** The costs that walls stand on, for when they are removed. Absent while those are all 1. */
  buried: Float64Array | undefined;
  /** The least cost of a free cell. This and the next six fields are as of the last `measureCosts`. */
  cheapest = 1;
  /** The least cost above `cheapest`, or `cheapest` itself if all free cells cost the same. */
  secondCheapest = 1;
  /** The greatest cost of a free cell. */
  dearest = 1;
  /** The greatest `against` of any lane. */
  mostAgainst = 1;
  /** How many free cells cost `cheapest`. All three counts stay 0 while the grid has no `costs`. */
  cheapestCount = 0;
  /** How many free cells have the next cost above `cheapest`. */
  secondCount = 0;
  /** How many cells are free. */
  freeCount = 0;
  /** The range of costs in each row, so that an edit needs only its own row to be measured again. */
  private rows: { dirty: DirtyRows; ranges: CostRange[]; changed: boolean } | undefined;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.walls = new BitGrid(width, height);
    this.log = new EditLog(width, height);
  }

  /** The same cells, with no history of edits. */
  copy(into = new Cells(this.width, this.height)): Cells {
    into.walls.words.set(this.walls.words);
    into.costs = this.costs?.slice();
    into.lanes = this.lanes?.copy();
    into.buried = this.buried?.slice();
    return into;
  }

  /** The cost of a cell on the map, whether or not a wall stands on it. */
  groundCost(col: number, row: number): number {
    return (this.walls.bit(col, row) ? this.buried : this.costs)?.[row * this.width + col] ?? 1;
  }

  /** The cost of a cell on the map, or Infinity for a wall. */
  costOf(col: number, row: number): number {
    return this.walls.bit(col, row) ? Infinity : (this.costs?.[row * this.width + col] ?? 1);
  }

  setWall(col: number, row: number, wall: boolean): void {
    if (this.walls.isWall(col, row) === wall) return;
    this.noteEdit(col, row, true);
    const cost = this.groundCost(col, row);
    this.store(col, row, 1);
    this.walls.fill(row, col, col, wall);
    this.store(col, row, cost);
  }

  setGroundCost(col: number, row: number, cost: number): void {
    if (this.groundCost(col, row) === cost) return;
    this.noteEdit(col, row, false);
    this.store(col, row, cost);
  }

  /** `Infinity` builds a wall, and leaves the cost under it. Any other cost frees the cell. */
  setCost(col: number, row: number, cost: number): void {
    if (cost !== Infinity) this.setGroundCost(col, row, cost);
    this.setWall(col, row, cost === Infinity);
  }

  driftOf(col: number, row: number): Drift {
    return this.lanes?.get(row * this.width + col) ?? NO_DRIFT;
  }

  setDrift(col: number, row: number, drift: Drift): void {
    const { x, y } = this.driftOf(col, row);
    if (x === drift.x && y === drift.y) return;
    this.noteEdit(col, row, false);
    this.lanesVersion = this.log.version;
    this.useCosts();
    const lanes = this.lanes ?? new Lanes(this.width, this.height);
    lanes.set(row * this.width + col, drift);
    this.lanes = lanes.count > 0 ? lanes : undefined;
  }

  /** This counts as an edit that changes no cell. */
  setLinks(links: readonly LinkData[]): void {
    this.links = links;
    this.log.record(0, 0, false, this.costOf(0, 0));
  }

  /**
   * Updates `changes`, which maps each cell that differs from some earlier state to what it cost in that state.
   * On entry, `changes` must be right for the grid as it was at `version`.
   * Returns false if the log no longer reaches back that far.
   */
  listChanges(version: number, changes: Map<number, number>): boolean {
    const edited: number[] = [];
    const isKnown = this.log.replay(version, (col, row, _wall, earlierCost) => {
      const cell = row * this.width + col;
      if (!changes.has(cell)) changes.set(cell, earlierCost);
      edited.push(cell);
    });
    for (const cell of edited)
      if (changes.get(cell) === this.costOf(cell % this.width, Math.floor(cell / this.width))) changes.delete(cell);
    return isKnown;
  }

  /** Brings the range of costs up to date, reading only the rows that were edited. */
  measureCosts(): void {
    while (this.measureNextRow() > 0);
  }

  /** One step of `measureCosts`. Returns the number of cells read, or 0 once it is done. */
  measureNextRow(): number {
    const { costs, width, height, walls } = this;
    if (!costs) return 0;
    const rows = (this.rows ??= {
      dirty: new DirtyRows(width, height),
      ranges: new Array<CostRange>(height),
      changed: false,
    });
    const isMended = rows.dirty.mendNext((row) => {
      const range = (rows.ranges[row] = new CostRange());
      for (let col = walls.next(row, 0, false, width); col < width; col = walls.next(row, col, false, width)) {
        const end = walls.next(row, col, true, width);
        for (let first = col; col < end; first = col) {
          const cost = costs[row * width + first];
          while (col < end && costs[row * width + col] === cost) col++;
          range.add(cost, col - first);
        }
      }
      if (this.lanes) range.mostAgainst = this.mostAgainstIn(row);
      rows.changed = true;
    });
    if (isMended) return width;
    if (rows.changed) {
      const all = new CostRange();
      for (const range of rows.ranges) all.merge(range);
      this.dearest = all.dearest || 1;
      this.cheapest = Math.min(all.cheapest, this.dearest);
      this.secondCheapest = Math.min(all.second, this.dearest);
      this.mostAgainst = all.mostAgainst;
      this.cheapestCount = all.cheapestCount;
      this.secondCount = all.secondCount;
      this.freeCount = all.count;
      rows.changed = false;
    }
    return 0;
  }

  /** How many cells in a box, whose sides may be any real numbers, had the least cost at the last `measureCosts`. */
  countCheapestIn({ left, top, right, bottom }: Box): number {
    let count = 0;
    for (let row = Math.max(0, Math.floor(top)); row <= Math.min(this.height - 1, bottom); row++) {
      if (this.rows?.ranges[row].cheapest !== this.cheapest) continue;
      for (let col = Math.max(0, Math.floor(left)); col <= Math.min(this.width - 1, right); col++)
        if (this.costOf(col, row) === this.cheapest) count++;
    }
    return count;
  }

  /**
   * Returns `costs`, and creates it if need be.
   * Writes to it bypass the edit log, so they are safe only on a grid that nobody has read yet.
   */
  useCosts(): Float64Array {
    return (this.costs ??= this.allOnes());
  }

  private mostAgainstIn(row: number): number {
    let most = 1;
    for (let col = 0; col < this.width; col++) {
      const { x, y } = this.driftOf(col, row);
      most = Math.max(most, 1 + norm(x, y));
    }
    return most;
  }

  private allOnes(): Float64Array {
    return new Float64Array(this.width * this.height).fill(1);
  }

  private store(col: number, row: number, cost: number): void {
    const layer = this.walls.bit(col, row) ? 'buried' : 'costs';
    if (cost === 1 && !this[layer]) return;
    (this[layer] ??= this.allOnes())[row * this.width + col] = cost;
  }

  /** Call it before the cell changes. */
  private noteEdit(col: number, row: number, wall: boolean): void {
    this.log.record(col, row, wall, this.costOf(col, row));
    this.rows?.dirty.mark({ left: col, top: row, right: col, bottom: row }, 0);
  }
}

/** Fills new cells, which nobody has read yet, by asking `cost` once for each. `Infinity` makes a wall. */
export function fillCells(cells: Cells, cost: (col: number, row: number) => number): void {
  if (typeof cost !== 'function') refuse('cost', 'a function of (col, row)', cost);
  const { width, height } = cells;
  for (let row = 0; row < height; row++) {
    for (let col = 0; col < width; col++) {
      const value = cost(col, row);
      if (value === Infinity) cells.walls.set(col, row);
      else if (value !== 1) cells.useCosts()[row * width + col] = checkCost(col, row, value);
    }
  }
  cells.measureCosts();
}

/** `groundCost` for every cell, row by row, or nothing if no cost was ever set. */
export function groundCosts({ costs, buried }: Cells): Float64Array | undefined {
  return buried ? buried.map((cost, cell) => cost * (costs?.[cell] ?? 1)) : costs;
}

/** For error messages: what a cost may be. */
export const COSTS = 'positive (1e-100 to 1e100), or Infinity for a wall';

export function isCost(cost: number): boolean {
  return typeof cost === 'number' && cost >= LEAST_COST && cost <= MOST_COST;
}

export function checkCost(col: number, row: number, cost: number): number {
  return isCost(cost) ? cost : refuse(`The cost at col ${col}, row ${row}`, COSTS, cost);
}
