import { Cells, checkCost, fillCells } from './cells.ts';
import { checkArray, checkBoolean, checkInteger, checkOptions, checkPath, checkPoint, refuse } from './check.ts';
import { Follower, type ViewFunction } from './follower.ts';
import { type Frame, Transform } from './frame.ts';
import { checkLink, type Link, type LinkData, type LinkOptions, stretchesOf } from './link.ts';
import { type Cell, norm, type Point } from './point.ts';
import type { Shape } from './shape.ts';
import { GridState, STATE } from './state.ts';
import { freeCellsAt, walkCells } from './walk.ts';
import { readZoneOptions, type Zone, type ZoneOptions } from './zones.ts';

export const LONGEST_SIDE = 16384;
export const MOST_CELLS = 2 ** 27;

/**
 * The key under which a grid stores its state.
 * Read it through `[STATE]`, which first brings a view to its parent's frame.
 */
const LATEST = Symbol('anyangle latest state');

export interface ReframeOptions {
  /** The world position of the outer corner of cell (0, 0). By default it stays. */
  origin?: Point;
}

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
  readonly cellSize: number;
  readonly rotation: number;
  readonly yUp: boolean;
  /** @internal */
  protected [LATEST]: GridState;

  /** A grid with every cell free. The limits are 16,384 cells a side and 2^27 cells. */
  constructor(width: number, height: number, frame: Frame = {}) {
    checkSize(width, height);
    const transform = new Transform(frame);
    this.cellSize = transform.cellSize;
    this.rotation = transform.rotation;
    this.yUp = checkBoolean('yUp', frame.yUp ?? false);
    this[LATEST] = new GridState(new Cells(width, height), transform);
  }

  /** @internal */
  get [STATE](): GridState {
    return this[LATEST];
  }

  get width(): number {
    return this[STATE].stored.width;
  }

  get height(): number {
    return this[STATE].stored.height;
  }

  get origin(): Point {
    return this[STATE].transform.origin;
  }

  /** The links that have both ends on the map. A view lists its parent's links too. */
  get links(): readonly LinkData[] {
    return this[STATE].cells.links;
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
    const grid = new Grid(width, height, frame);
    fillCells(grid[STATE].cells, cost);
    return grid;
  }

  /**
   * Makes this grid cover another part of the world, with new cells as from `fromCosts`.
   * Zones and links stay where they are in the world. Planners, views and all else that uses the grid keep working.
   * The grid changes only after the last call of `cost`, so that function can still read the old cells.
   */
  reframe(
    width: number,
    height: number,
    cost: (col: number, row: number) => number,
    options: ReframeOptions = {},
  ): void {
    checkSize(width, height);
    checkOptions('reframe', options, ['origin']);
    const { origin = this.origin } = options;
    const state = new GridState(new Cells(width, height), new Transform({ ...frameOf(this), origin }));
    fillCells(state.cells, cost);
    state.succeed(this[STATE]);
    this[LATEST] = state;
  }

  /** True for a wall, and for every cell off the map. */
  isBlocked(col: number, row: number): boolean {
    checkWhole(col, row);
    return this[STATE].cells.walls.isWall(col, row);
  }

  /** Builds or removes a wall. A freed cell has its earlier cost again. */
  setBlocked(col: number, row: number, blocked: boolean): void {
    const { ground, zones } = this[STATE];
    checkOnMap(this, col, row);
    ground.setWall(col, row, checkBoolean('blocked', blocked));
    zones?.compose([{ left: col, top: row, right: col, bottom: row }]);
  }

  /** The cost of one unit of length in this cell, or `Infinity` for a wall. */
  getCost(col: number, row: number): number {
    return this.isBlocked(col, row) ? Infinity : this[STATE].cells.groundCost(col, row);
  }

  /**
   * The lane of a cell, if it has one. `direction` is a unit vector in the world's axes.
   * A lane whose `against` is 1 is plain ground, and so is not given.
   */
  getLane(col: number, row: number): { direction: Point; against: number } | undefined {
    checkWhole(col, row);
    const { cells, transform } = this[STATE];
    const isOnMap = col >= 0 && row >= 0 && col < this.width && row < this.height;
    const cell = row * this.width + col;
    if (!isOnMap || !cells.lanes?.has(cell)) return undefined;
    const { x, y } = cells.lanes.get(cell);
    const strength = norm(x, y);
    return { direction: transform.turn({ x: x / strength, y: y / strength }), against: strength + 1 };
  }

  /** `Infinity` builds a wall. Any other cost frees the cell. */
  setCost(col: number, row: number, cost: number): void {
    const { ground, zones } = this[STATE];
    checkOnMap(this, col, row);
    ground.setCost(col, row, cost === Infinity ? cost : checkCost(col, row, cost));
    zones?.compose([{ left: col, top: row, right: col, bottom: row }]);
  }

  /**
   * The cost at a point.
   * Between two cells it is the lower of their costs.
   * In a wall or off the map it is `Infinity`.
   */
  costAt(point: Point): number {
    const { cells } = this[STATE];
    const holding = freeCellsAt(cells.walls, this[STATE].transform.toCells(checkPoint('point', point)));
    return Math.min(...holding.map(({ col, row }) => cells.groundCost(col, row)));
  }

  /** Lays a wall, a factor on the cost or a lane over every cell that a shape overlaps with some area. Zones stack. */
  addZone(shape: Shape, options: ZoneOptions = {}): Zone {
    const overlay = readZoneOptions(options, this[STATE].transform);
    this[STATE].placeZone(overlay, shape);
    return {
      move: (to) => {
        if (!overlay.footprint) throw new Error('This zone has been removed. Add a new one.');
        this[STATE].placeZone(overlay, to);
      },
      remove: () => {
        this[STATE].zones?.place(overlay);
      },
    };
  }

  /**
   * Lets agents go straight from one point to another, whatever lies between.
   * An agent uses it if it fits at both ends.
   */
  addLink(from: Point, to: Point, options: LinkOptions = {}): Link {
    const state = this[STATE];
    const link = checkLink([from, to], options, state.transform, state.isWindow ? undefined : state.stored.log.whole);
    state.listLinks([...state.ownLinks, link]);
    return {
      remove: () => {
        const { ownLinks } = this[STATE];
        if (ownLinks.includes(link)) this[STATE].listLinks(ownLinks.filter((other) => other !== link));
      },
    };
  }

  /**
   * The same map as another kind of agent finds it. `cost` is given each cell with its cost here, which is
   * `Infinity` for a wall, and returns its cost in the view. Edits, zones and links of this grid show through.
   */
  view(cost: ViewFunction): GridView {
    if (typeof cost !== 'function') refuse('cost', 'a function of (col, row, cost)', cost);
    return new GridView(this, cost);
  }

  /**
   * An independent grid with the same frame, cells and links.
   * The effects of zones, and of a view's function, are copied as plain cells.
   */
  clone(): Grid {
    const clone = new Grid(this.width, this.height, frameOf(this));
    const { cells, unknown } = this[STATE];
    cells.copy(clone[STATE].stored);
    clone[STATE].listLinks(cells.links);
    clone[STATE].unknown = unknown?.slice();
    return clone;
  }

  /** The middle of a cell, in world units. */
  center(col: number, row: number): Point {
    checkWhole(col, row);
    return this[STATE].transform.toWorld(col + 0.5, row + 0.5);
  }

  /** The cell that holds a point. It may lie off the map. */
  cellAt(point: Point): Cell {
    const { x, y } = this[STATE].transform.toCells(checkPoint('point', point));
    return { col: Math.floor(x), row: Math.floor(y) };
  }

  /** The free cells that a path walks through, in order. At a link they jump from its near end to its far end. */
  cellsAlong(path: readonly Point[]): Cell[] {
    const { cells, transform } = this[STATE];
    return stretchesOf(checkPath(path), cells.links, this.cellSize).flatMap((stretch) => {
      const points = stretch.map((point) => transform.toCells(point));
      return walkCells(cells.walls, points, ({ col, row }) => cells.groundCost(col, row));
    });
  }
}

/**
 * A grid that follows another through a function, made by `grid.view`. It reads its parent's edits when it is next
 * used, so the parent holds no reference to it. It takes zones and links of its own.
 */
export class GridView extends Grid {
  readonly parent: Grid;

  /** @internal */
  constructor(parent: Grid, cost: ViewFunction) {
    super(parent.width, parent.height, frameOf(parent));
    this.parent = parent;
    follow(this[LATEST], parent[STATE], cost);
    this[STATE].catchUp();
  }

  /** @internal A view takes its parent's new frame when it is next used. */
  override get [STATE](): GridState {
    const parent = this.parent[STATE];
    const earlier = this[LATEST];
    if (!earlier.follower || earlier.follower.parent === parent) return earlier;
    const state = new GridState(new Cells(parent.stored.width, parent.stored.height), parent.transform);
    state.succeed(earlier);
    follow(state, parent, earlier.follower.costOf);
    return (this[LATEST] = state);
  }

  /**
   * Asks the view's function again, for an area or for the whole map.
   * Call it when data that the function reads has changed.
   */
  refresh(area?: Shape): void {
    const state = this[STATE];
    state.follower?.read(area === undefined ? [state.stored.log.whole] : state.footprintOf(area).boxes);
  }

  /** A view cannot be edited. It throws. */
  override setBlocked(): never {
    throw new TypeError('A view cannot be edited. Edit view.parent, or add a zone to the view.');
  }

  /** A view cannot be edited. It throws. */
  override setCost(): never {
    return this.setBlocked();
  }

  /** A view has the frame of its parent. It throws. */
  override reframe(): never {
    throw new TypeError('A view cannot be reframed. Reframe view.parent, and the view will follow.');
  }
}

function follow(view: GridState, parent: GridState, cost: ViewFunction): void {
  view.unknown = parent.unknown;
  view.follower = new Follower(parent, view, cost);
}

export function frameOf({ cellSize, origin, rotation, yUp }: Grid): Frame {
  return { cellSize, origin, rotation, yUp };
}

function checkOnMap({ width, height }: Grid, col: number, row: number): void {
  checkInteger('col', col, 0, width - 1);
  checkInteger('row', row, 0, height - 1);
}

function checkWhole(col: number, row: number): void {
  const expected = 'a whole number (grid.cellAt finds the cell of a point)';
  if (!Number.isInteger(col)) refuse('col', expected, col);
  if (!Number.isInteger(row)) refuse('row', expected, row);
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
