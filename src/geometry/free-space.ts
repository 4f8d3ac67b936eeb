import type { BitGrid } from '../grid/bit-grid.ts';
import { type Cell, clamp, type Point, SNAP } from '../grid/point.ts';

/**
 * What a path may do.
 *
 * - `'touch'`: it turns at cell corners and may touch walls, but not pass where two walls meet diagonally.
 * - `'squeeze'`: the same, and it may pass there.
 * - `'centers'`: it turns at cell centres and touches no wall at all.
 */
export type Rule = 'touch' | 'squeeze' | 'centers';

/**
 * The slack of every geometric test, in cells.
 * Tests are exact for a line between two cell corners or centres. Such a line either hits a corner or misses it by
 * over 1e-5, and rounding errs by under 1e-10.
 */
export const EPSILON = 1e-9;

/**
 * The inflation that turns "may touch a wall" into "may not".
 * It exceeds SNAP, so that no legal point is snapped onto a wall.
 */
export const NO_TOUCHING = SNAP + 2 * EPSILON;

/** In cells: a path that may not end on a pinch, because that belongs to another cell, stops this far short of it. */
const SHORT_OF = 1e-3;

/**
 * Where the middle of the agent may be: anywhere outside `walls`, once each wall has grown by `inflation`
 * on all four sides. Every rule and every radius comes down to this, so algorithms plan for a point.
 */
export interface FreeSpace {
  readonly walls: BitGrid;
  /** From 0 to just under half a cell. Above 0, grown walls overlap, and there are no pinches or seams. */
  readonly inflation: number;
  /** Add this to both coordinates in the free space to get those on the grid: 0 or 0.5. */
  readonly shift: number;
  /** May a path cross a pinch? */
  readonly squeeze: boolean;
}

/** A point in the free space, and a free cell that it belongs to. */
export interface FreePoint extends Point, Cell {}

/**
 * Where a start or a goal joins the solvers' graph. A disc can also stand outside the free space: beside a corner,
 * or in a tight passage. It then has a lead-in, to the free space or to a waypoint.
 */
export interface Entry extends FreePoint {
  /** The start or goal itself. */
  readonly endpoint: Point;
  /** The turns of the lead-in, in order from `endpoint` to here. */
  readonly leadTurns?: readonly Point[];
  /** The cost of the lead-in. */
  readonly leadCost: number;
  /** If the entry is a waypoint: the gates that it is connected to. Its cell is then that of the first gate, if any. */
  readonly gates?: readonly Point[];
  /** Set if the entry is the summit of a pocket that has no way out on foot. */
  readonly isLone?: true;
}

/** The entry of an endpoint that needs no lead-in. The cell may be left out, as only the connected regions read it. */
export function entryAt({ x, y, col = -1, row = -1 }: Point & Partial<Cell>): Entry {
  return { x, y, col, row, endpoint: { x, y }, leadCost: 0 };
}

/**
 * 0 unless the point is a pinch that paths may not cross.
 * Otherwise the side in x, -1 or 1, of the pinch's *+row cell*: of its two free cells, the one in the later row.
 */
export function closedPinch(space: FreeSpace, x: number, y: number): number {
  if (space.squeeze || space.inflation > 0 || !Number.isInteger(x) || !Number.isInteger(y)) return 0;
  return space.walls.pinch(x, y);
}

/** Does the direction (dx, dy) leave a pinch on its +row side, which lies towards `side` in x? */
export function leavesOnPlusSide(side: number, dx: number, dy: number): boolean {
  return dy > 0 || (dy === 0 && dx * side >= 0);
}

/** Along one axis: the neighbouring cell that a coordinate is within `inflation` of, or else its own `cell`. */
function neighbourWithin(inflation: number, coordinate: number, cell: number): number {
  // The inflation is added to whole numbers only, where it causes no rounding.
  if (coordinate < cell + inflation) return cell - 1;
  return coordinate > cell + 1 - inflation ? cell + 1 : cell;
}

/** The point with a free cell that it belongs to, or nothing if it is outside the free space. */
export function locate(space: FreeSpace, x: number, y: number): FreePoint | undefined {
  const { walls, inflation } = space;
  if (inflation > 0) {
    const col = Math.floor(x);
    const row = Math.floor(y);
    const otherCol = neighbourWithin(inflation, x, col);
    const otherRow = neighbourWithin(inflation, y, row);
    if (walls.isWall(col, row) || walls.bit(otherCol, row) | walls.bit(col, otherRow) | walls.bit(otherCol, otherRow))
      return undefined;
  }
  // The +row side comes first, which is where a point on a pinch belongs.
  for (let row = Math.floor(y); row >= y - 1; row--) {
    for (let col = Math.floor(x); col >= x - 1; col--) if (!walls.isWall(col, row)) return { x, y, col, row };
  }
  return undefined;
}

/**
 * The point of a free cell nearest to `point` at which a path may end. Beside a grown corner there are two
 * candidates, and under `'centers'` it is the cell's centre.
 */
export function nearestInCell(space: FreeSpace, col: number, row: number, point: Point): FreePoint[] {
  const { walls, inflation } = space;
  if (inflation === NO_TOUCHING) return [{ x: col + 0.5, y: row + 0.5, col, row }];
  const x = clamp(point.x, col + inflation * walls.bit(col - 1, row), col + 1 - inflation * walls.bit(col + 1, row));
  const y = clamp(point.y, row + inflation * walls.bit(col, row - 1), row + 1 - inflation * walls.bit(col, row + 1));
  if (y === row + 1 && closedPinch(space, x, y) !== 0) {
    // This pinch belongs to the cell on its other side.
    const back = SHORT_OF * Math.SQRT1_2;
    return [{ x: x === col ? x + back : x - back, y: y - back, col, row }];
  }
  const innerX = clamp(x, col + inflation, col + 1 - inflation);
  const innerY = clamp(y, row + inflation, row + 1 - inflation);
  if (innerX === x || innerY === y || !walls.bit(col + Math.sign(x - innerX), row + Math.sign(y - innerY))) {
    return [{ x, y, col, row }];
  }
  return [
    { x: innerX, y, col, row },
    { x, y: innerY, col, row },
  ];
}
