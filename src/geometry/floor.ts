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
 * The slack of every geometric test, in cells. A line between two cell corners or centres either hits
 * a corner or misses it by over 1e-5, and rounding errs by under 1e-10, so for such lines tests are exact.
 */
export const EPSILON = 1e-9;

/** The margin that turns "may touch a wall" into "may not". No point outside it is snapped onto the wall. */
export const NO_TOUCHING = SNAP + 2 * EPSILON;

/** How far short of a pinch that belongs to another cell a path stops, in cells. */
const SHORT_OF = 1e-3;

/**
 * Where the middle of the agent may be: anywhere outside `walls`, once each wall has grown by `margin`
 * on all four sides. Every rule and every radius comes down to this, so algorithms plan for a point.
 */
export interface Floor {
  readonly walls: BitGrid;
  /** From 0 to just under half a cell. Above 0, grown walls overlap, and there are no pinches or seams. */
  readonly margin: number;
  /** Add this to both coordinates on the floor to get those on the grid: 0 or 0.5. */
  readonly shift: number;
  /** May a path cross a pinch? */
  readonly squeeze: boolean;
}

/** A point on the floor, and a free cell that it belongs to. */
export interface Spot extends Point, Cell {}

/** 0 unless the point is a pinch that paths may not cross. Then the side in x on which its +row cell lies. */
export function closedPinch(floor: Floor, x: number, y: number): number {
  if (floor.squeeze || floor.margin > 0 || !Number.isInteger(x) || !Number.isInteger(y)) return 0;
  return floor.walls.pinch(x, y);
}

/** Does the direction (dx, dy) leave a pinch on its +row side, which lies towards `side` in x? */
export function leavesOnPlusSide(side: number, dx: number, dy: number): boolean {
  return dy > 0 || (dy === 0 && dx * side >= 0);
}

/** The point with a free cell that it belongs to, or nothing if it is off the floor. */
export function locate(floor: Floor, x: number, y: number): Spot | undefined {
  const { walls, margin } = floor;
  if (margin > 0) {
    // The margin is added to whole numbers only, where it causes no rounding.
    const [col, row] = [Math.floor(x), Math.floor(y)];
    const otherCol = x < col + margin ? col - 1 : x > col + 1 - margin ? col + 1 : col;
    const otherRow = y < row + margin ? row - 1 : y > row + 1 - margin ? row + 1 : row;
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
export function nearestInCell(floor: Floor, col: number, row: number, point: Point): Spot[] {
  const { walls, margin: inset } = floor;
  if (inset === NO_TOUCHING) return [{ x: col + 0.5, y: row + 0.5, col, row }];
  const x = clamp(point.x, col + inset * walls.bit(col - 1, row), col + 1 - inset * walls.bit(col + 1, row));
  const y = clamp(point.y, row + inset * walls.bit(col, row - 1), row + 1 - inset * walls.bit(col, row + 1));
  if (y === row + 1 && closedPinch(floor, x, y) !== 0) {
    // This pinch belongs to the cell on its other side.
    const back = SHORT_OF * Math.SQRT1_2;
    return [{ x: x === col ? x + back : x - back, y: y - back, col, row }];
  }
  const innerX = clamp(x, col + inset, col + 1 - inset);
  const innerY = clamp(y, row + inset, row + 1 - inset);
  if (innerX === x || innerY === y || !walls.bit(col + Math.sign(x - innerX), row + Math.sign(y - innerY))) {
    return [{ x, y, col, row }];
  }
  return [
    { x: innerX, y, col, row },
    { x, y: innerY, col, row },
  ];
}
