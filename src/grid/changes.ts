import { BitGrid } from './bit-grid.ts';
import type { Cells } from './cells.ts';
import { type Clock, DirtyRows } from './layer.ts';

/** The side of a tile, in cells. */
export const TILE = 16;
// The ways in which a tile can differ. Each is an index into `counts`, and the number of a bit in `kinds`.
/** A wall has been built in the tile, or within `reach` cells of it. */
const WALLED = 0;
/** A wall has been removed in the tile, or within `reach` cells of it. */
const FREED = 1;
/** A cell of the tile costs less than it did, or has another lane. */
const CHEAPER = 2;

/**
 * How a grid differs from what it once was. That depends on the two states alone: not on the edits between them, nor
 * on when it was asked.
 */
export class Changes {
  /** The grid as it was. */
  readonly before: Cells;
  /** A coarse map, with a rim of one tile. Its walls are the tiles that have a new wall within `reach` cells. */
  readonly nearNewWalls: BitGrid;
  private readonly cells: Cells;
  private readonly reach: number;
  private readonly dirty: DirtyRows;
  /** For each tile, one bit for each way in which it differs. */
  private readonly kinds: Uint8Array;
  /** For each way of differing, how many tiles differ in that way. */
  private readonly counts = [0, 0, 0];
  private version: number;

  constructor(cells: Cells, reach: number) {
    const across = Math.ceil(cells.width / TILE);
    const down = Math.ceil(cells.height / TILE);
    this.cells = cells;
    this.before = cells.copy();
    this.reach = reach;
    this.version = cells.log.version;
    this.nearNewWalls = new BitGrid(across + 2, down + 2);
    this.kinds = new Uint8Array(across * down);
    this.dirty = new DirtyRows(across, down);
    // `DirtyRows` begins with every row marked, but nothing differs yet.
    while (this.dirty.mendNext(() => undefined) > 0);
  }

  get hasNewWalls(): boolean {
    return this.counts[WALLED] > 0;
  }

  get hasFreedCells(): boolean {
    return this.counts[FREED] > 0;
  }

  get hasCheaperCells(): boolean {
    return this.counts[CHEAPER] > 0;
  }

  /** Takes in the latest edits. Call it before reading any other member. It may throw at a checkpoint. */
  follow(clock: Clock): void {
    const { log } = this.cells;
    if (this.version !== log.version) {
      const inTiles = (cells: number): number => Math.floor(cells / TILE);
      for (const { left, top, right, bottom } of log.since(this.version)) {
        const box = { left: inTiles(left), top: inTiles(top), right: inTiles(right), bottom: inTiles(bottom) };
        this.dirty.mark(box, Math.ceil(this.reach / TILE));
      }
      this.version = log.version;
    }
    for (let tiles; (tiles = this.dirty.mendNext(this.compareRow)) > 0;) clock.checkClock(tiles * TILE * TILE);
  }

  private readonly compareRow = (row: number, from: number, to: number): void => {
    for (let col = from; col <= to; col++) {
      const tile = row * (this.nearNewWalls.width - 2) + col;
      const kinds = this.kindsIn(col * TILE, row * TILE);
      for (const kind of [WALLED, FREED, CHEAPER])
        this.counts[kind] += ((kinds >> kind) & 1) - ((this.kinds[tile] >> kind) & 1);
      this.kinds[tile] = kinds;
      this.nearNewWalls.fill(row + 1, col + 1, col + 1, (kinds & (1 << WALLED)) !== 0);
    }
  };

  private kindsIn(left: number, top: number): number {
    const { cells, before, reach } = this;
    const from = Math.max(0, left - reach);
    const to = Math.min(cells.width, left + TILE + reach) - 1;
    let kinds = 0;
    for (let row = Math.max(0, top - reach); row < Math.min(cells.height, top + TILE + reach); row++) {
      for (let col = from; col <= to; col = (col | 31) + 1) {
        const at = cells.walls.wordAt(col, row);
        const mask = (-1 << col) & (to < (col | 31) ? -1 >>> (31 - (to & 31)) : -1);
        const now = cells.walls.words[at] & mask;
        const then = before.walls.words[at] & mask;
        kinds |= (+((now & ~then) !== 0) << WALLED) | (+((then & ~now) !== 0) << FREED);
      }
      const hasCosts = (cells.costs ?? before.costs) && row >= top && row < top + TILE;
      for (let col = left; hasCosts && col < Math.min(cells.width, left + TILE); col++)
        if (cells.costOf(col, row) < before.costOf(col, row) || this.hasOtherLane(col, row)) kinds |= 1 << CHEAPER;
    }
    return kinds;
  }

  /** A changed lane counts as cheaper, since the cell may have become cheaper in some direction. */
  private hasOtherLane(col: number, row: number): boolean {
    const now = this.cells.driftOf(col, row);
    const then = this.before.driftOf(col, row);
    return now.x !== then.x || now.y !== then.y;
  }
}
