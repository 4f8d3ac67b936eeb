import { Cells } from './cells.ts';
import { checkArray, checkBoolean, checkInteger, checkPath, checkPoint, refuse } from './check.ts';
import { type Frame, Transform } from './frame.ts';
import type { Cell, Point } from './point.ts';
import { walkCells } from './walk.ts';

export const LONGEST_SIDE = 16384;
export const MOST_CELLS = 2 ** 27;

/** Throws unless a grid of this size can be made. Readers call it before they take any memory. */
export function checkSize(width: number, height: number): void {
  checkInteger('The width', width, 1, LONGEST_SIDE);
  checkInteger('The height', height, 1, LONGEST_SIDE);
  if (width * height > MOST_CELLS) refuse('width × height', `at most ${MOST_CELLS} cells`, width * height);
}

/**
 * A map of square cells, each a wall or free at some cost. Cell (`col`, `row`) is the square from
 * (`col`, `row`) to (`col + 1`, `row + 1`), scaled by `cellSize`, turned by `rotation` and moved to
 * `origin`. Everything outside the map is wall.
 */
export class Grid {
  readonly width: number;
  readonly height: number;
  readonly cellSize: number;
  readonly origin: Point;
  readonly rotation: number;
  readonly yUp: boolean;
  /** @internal */
  readonly cells: Cells;
  /** @internal */
  readonly transform: Transform;

  /** A grid with every cell free. The limits are 16,384 cells a side and 2^27 cells. */
  constructor(width: number, height: number, frame: Frame = {}) {
    checkSize(width, height);
    this.transform = new Transform(frame);
    this.width = width;
    this.height = height;
    this.cellSize = this.transform.cellSize;
    this.origin = this.transform.origin;
    this.rotation = this.transform.rotation;
    this.yUp = checkBoolean('yUp', frame.yUp ?? false);
    this.cells = new Cells(width, height);
  }

  /** One string a row: `.` is free, `#` is a wall, and `1` to `9` are free cells of that cost. */
  static fromRows(rows: readonly string[], frame?: Frame): Grid {
    const width = commonLength(rows, 'a string', (row) => typeof row === 'string');
    const cost = (col: number, row: number): number => {
      const letter = rows[row][col];
      if (letter === '.') return 1;
      if (letter === '#') return Infinity;
      if (letter >= '1' && letter <= '9') return Number(letter);
      return refuse(`The letter at col ${col}, row ${row}`, '".", "#" or a cost from "1" to "9"', letter);
    };
    return Grid.fromCosts(width, rows.length, cost, frame);
  }

  /** `rows[row][col]` is a wall when it is `true` or above 0. */
  static fromMatrix(rows: readonly ArrayLike<number | boolean>[], frame?: Frame): Grid {
    const width = commonLength(rows, 'an array', (row) => Array.isArray(row) || ArrayBuffer.isView(row));
    const cost = (col: number, row: number): number => {
      const value = rows[row][col];
      if (typeof value === 'boolean' || (typeof value === 'number' && value >= 0)) return value ? Infinity : 1;
      const expected = 'true, false or a number from 0 up (Grid.fromCosts takes any other meaning)';
      return refuse(`rows[${row}][${col}]`, expected, value);
    };
    return Grid.fromCosts(width, rows.length, cost, frame);
  }

  /** Asks `cost` once for every cell. `Infinity` makes a wall. */
  static fromCosts(width: number, height: number, cost: (col: number, row: number) => number, frame?: Frame): Grid {
    if (typeof cost !== 'function') refuse('cost', 'a function of (col, row)', cost);
    const grid = new Grid(width, height, frame);
    const { cells } = grid;
    for (let row = 0; row < height; row++) {
      for (let col = 0; col < width; col++) {
        const value = cost(col, row);
        if (value === Infinity) cells.walls.set(col, row);
        else if (value !== 1) cells.setGroundCost(col, row, checkCost(col, row, value));
      }
    }
    cells.measureCosts();
    return grid;
  }

  /** True for a wall, and for every cell off the map. */
  isBlocked(col: number, row: number): boolean {
    checkWhole(col, row);
    return this.cells.walls.isWall(col, row);
  }

  /** Builds or removes a wall. A freed cell has its earlier cost again. */
  setBlocked(col: number, row: number, blocked: boolean): void {
    this.checkOnMap(col, row);
    this.cells.setWall(col, row, checkBoolean('blocked', blocked));
  }

  /** The cost of one unit of length in this cell, or `Infinity` for a wall. */
  getCost(col: number, row: number): number {
    return this.isBlocked(col, row) ? Infinity : this.cells.groundCost(col, row);
  }

  /** `Infinity` builds a wall. Any other cost frees the cell. */
  setCost(col: number, row: number, cost: number): void {
    this.checkOnMap(col, row);
    if (cost !== Infinity) this.cells.setGroundCost(col, row, checkCost(col, row, cost));
    this.cells.setWall(col, row, cost === Infinity);
  }

  /** The middle of a cell, in world units. */
  center(col: number, row: number): Point {
    checkWhole(col, row);
    return this.transform.toWorld(col + 0.5, row + 0.5);
  }

  /** The cell that holds a point. It may lie off the map. */
  cellAt(point: Point): Cell {
    const { x, y } = this.transform.toCells(checkPoint('point', point));
    return { col: Math.floor(x), row: Math.floor(y) };
  }

  /** The free cells that a path walks through, in order. */
  cellsAlong(path: readonly Point[]): Cell[] {
    const points = checkPath(path).map((point) => this.transform.toCells(point));
    return walkCells(this.cells.walls, points, ({ col, row }) => this.cells.groundCost(col, row));
  }

  private checkOnMap(col: number, row: number): void {
    checkInteger('col', col, 0, this.width - 1);
    checkInteger('row', row, 0, this.height - 1);
  }
}

function checkWhole(col: number, row: number): void {
  const expected = 'a whole number (grid.cellAt finds the cell of a point)';
  if (!Number.isInteger(col)) refuse('col', expected, col);
  if (!Number.isInteger(row)) refuse('row', expected, row);
}

/** The bounds keep every sum and ratio of costs finite. */
export function checkCost(col: number, row: number, cost: number): number {
  if (typeof cost === 'number' && cost >= 1e-100 && cost <= 1e100) return cost;
  return refuse(`The cost at col ${col}, row ${row}`, 'positive (1e-100 to 1e100), or Infinity for a wall', cost);
}

function commonLength(rows: readonly ArrayLike<unknown>[], kind: string, isRow: (row: unknown) => boolean): number {
  checkArray('rows', rows, 'an array of rows');
  if (rows.length === 0) refuse('rows', 'an array of at least one row', rows);
  for (const [index, row] of rows.entries()) {
    if (!isRow(row)) refuse(`Row ${index}`, kind, row);
    if (row.length !== rows[0].length) refuse(`The length of row ${index}`, `${rows[0].length} like row 0`, row.length);
  }
  return rows[0].length;
}
