// How far each corner of the grid's cells is from the nearest wall: an exact distance transform, which follows edits.
import type { BitGrid } from '../grid/bit-grid.ts';
import type { Layer } from '../grid/layer.ts';
import { type Box, clamp, norm, type Point } from '../grid/point.ts';

/** Corners are measured in squares of this side. */
const TILE = 32;
/** The square of this still fits in 16 bits. */
const FURTHEST = 255;

export class Room implements Layer {
  /** Any greater distance is stored as this one. So an edit changes nothing further away. */
  readonly limit: number;
  /**
   * For each corner, row by row, the square of its distance.
   * That is a whole number, since the nearest point of a wall is a corner too.
   */
  readonly squares: Uint16Array;
  readonly stride: number;
  private readonly walls: BitGrid;
  private readonly tilesAcross: number;
  private readonly dirty = new Set<number>();
  /**
   * Scratch memory: for each row of cells near a tile, the squared distance along that row from each of the tile's
   * columns to a wall.
   */
  private readonly level: Int32Array;

  constructor(walls: BitGrid, limit: number) {
    this.walls = walls;
    this.limit = Math.min(FURTHEST, Math.ceil(limit));
    this.stride = walls.width + 1;
    this.squares = new Uint16Array(this.stride * (walls.height + 1));
    this.tilesAcross = Math.ceil(walls.width / TILE);
    this.level = new Int32Array(TILE * (TILE + 2 * this.limit));
    this.invalidate({ left: 0, top: 0, right: walls.width - 1, bottom: walls.height - 1 });
  }

  /** No wall is nearer to a point than this. It is at most one and a half cells too little, up to the limit. */
  atLeast(x: number, y: number): number {
    if (!(x > 0 && y > 0 && x < this.walls.width && y < this.walls.height)) return 0;
    const col = (x + 0.5) | 0;
    const row = (y + 0.5) | 0;
    return Math.sqrt(this.squares[row * this.stride + col]) - norm(x - col, y - row);
  }

  /** An estimate that changes smoothly, and is exact beside a straight wall. */
  about(x: number, y: number): number {
    const { squares, stride, walls } = this;
    if (!(x > 0 && y > 0 && x < walls.width && y < walls.height)) return 0;
    const col = x | 0;
    const row = y | 0;
    const at = row * stride + col;
    const right = x - col;
    const upper = (1 - right) * Math.sqrt(squares[at]) + right * Math.sqrt(squares[at + 1]);
    const lower = (1 - right) * Math.sqrt(squares[at + stride]) + right * Math.sqrt(squares[at + stride + 1]);
    return upper + (y - row) * (lower - upper);
  }

  /** The nearest point of any wall, if there is one within a distance. */
  nearestWall({ x, y }: Point, within: number): Point | undefined {
    const { walls } = this;
    if (!(x > 0 && y > 0 && x < walls.width && y < walls.height)) return { x, y };
    const known = this.atLeast(x, y);
    let least = known + 1.5 < this.limit ? Math.min(within, known + 1.5) : within;
    let nearest: Point | undefined;
    for (let row = Math.max(-1, Math.floor(y - least)); row <= Math.min(walls.height, y + least); row++) {
      const end = Math.min(walls.width, Math.floor(x + least)) + 1;
      const wallY = clamp(y, row, row + 1);
      for (let col = walls.next(row, Math.max(-1, Math.floor(x - least)), true, end); col < end;) {
        const past = walls.next(row, col, false, end);
        const wallX = clamp(x, col, past);
        const gap = norm(wallX - x, wallY - y);
        if (gap < least) {
          least = gap;
          nearest = { x: wallX, y: wallY };
        }
        col = walls.next(row, past, true, end);
      }
    }
    return nearest;
  }

  invalidate({ left, top, right, bottom }: Box): void {
    const { limit, walls } = this;
    const tileOf = (place: number, size: number): number => Math.floor(clamp(place, 0, size - 1) / TILE);
    for (let row = tileOf(top - limit, walls.height); row <= tileOf(bottom + limit, walls.height); row++)
      for (let col = tileOf(left - limit, walls.width); col <= tileOf(right + limit, walls.width); col++)
        this.dirty.add(row * this.tilesAcross + col);
  }

  /** It repairs a tile at a time. The corners on the map's far edges belong to none, and always have no room. */
  repairRow(): number {
    const { walls, limit, dirty } = this;
    const { value: tile } = dirty.values().next();
    if (tile === undefined) return 0;
    dirty.delete(tile);
    const left = TILE * (tile % this.tilesAcross);
    const top = TILE * Math.floor(tile / this.tilesAcross);
    const columns = Math.min(TILE, walls.width - left);
    const rows = Math.min(TILE, walls.height - top);
    const firstRow = Math.max(-1, top - limit);
    const lastRow = Math.min(walls.height, top + rows - 2 + limit);
    for (let row = firstRow; row <= lastRow; row++) this.measureAlong(row, left, columns, TILE * (row - firstRow));
    for (let y = top; y < top + rows; y++) this.measureAcross(y, left, columns, TILE * (y - firstRow));
    return TILE * TILE * limit;
  }

  /** Fills in one row of `level`, from the index `first` on. */
  private measureAlong(row: number, left: number, columns: number, first: number): void {
    const { walls, limit, level } = this;
    const end = Math.min(walls.width + 1, left + columns + limit);
    // From x = `open` to x = `shut`, the row has no wall.
    let open = Math.max(-1, left - limit);
    for (let x = left; x < left + columns;) {
      const shut = walls.next(row, open, true, end);
      const nextOpen = walls.next(row, shut, false, end);
      for (; x <= nextOpen && x < left + columns; x++) {
        const gap = Math.max(0, Math.min(x - open, shut - x));
        level[first + x - left] = gap * gap;
      }
      open = nextOpen;
    }
  }

  /** Fills in one row of corners. `below` is the index in `level` of the row of cells just below them. */
  private measureAcross(y: number, left: number, columns: number, below: number): void {
    const { squares, level, limit } = this;
    for (let col = 0; col < columns; col++) {
      let least = limit * limit;
      // The map's border is a wall, so this ends before it leaves the rows that were measured.
      for (let rise = 0; rise * rise < least; rise++) {
        const along = Math.min(level[below + col + TILE * rise], level[below + col - TILE * (rise + 1)]);
        least = Math.min(least, rise * rise + along);
      }
      squares[y * this.stride + left + col] = least;
    }
  }
}
