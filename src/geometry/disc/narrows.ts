// Finds the narrowest point of each gap between walls. It lies midway between a convex corner and the wall opposite.
import type { BitGrid } from '../../grid/bit-grid.ts';
import { norm, type Point } from '../../grid/point.ts';
import { discSweeps } from './sweep.ts';
import type { WallCorner } from './wall-corners.ts';

export interface Narrow extends Point {
  /** One of the two directions through the gap. */
  readonly through: Point;
}

/**
 * Adds to `narrows` the gaps at a corner that are from `least` up to `most` wide, and in which no third wall is nearer.
 * A gap that runs aslant has a corner at both ends. It is listed only for the upper one.
 */
export function narrowsAt(walls: BitGrid, corner: WallCorner, least: number, most: number, narrows: Narrow[]): void {
  const { x, y, towardsX, towardsY } = corner;
  const consider = (across: number, down: number): void => {
    const width = norm(across, down);
    if (width < least || width >= most) return;
    const dx = across * towardsX;
    const dy = down * towardsY;
    const middle = { x: x + dx / 2, y: y + dy / 2, through: { x: -dy / width, y: dx / width } };
    if (discSweeps(walls, middle, middle, width / 2 - 1e-9)) narrows.push(middle);
  };
  // Cells are counted from the corner, in the direction that it points in. Its own wall is (-1, -1).
  const isWall = (across: number, down: number): boolean =>
    walls.isWall(towardsX > 0 ? x + across : x - 1 - across, towardsY > 0 ? y + down : y - 1 - down);
  const freeRun = (down: number, limit: number): number => {
    let length = 0;
    while (length < limit && !isWall(length, down)) length++;
    return length;
  };

  // The rectangle between the two ends of a gap is free, so each further gap is less far across than those before.
  let across = freeRun(-1, freeRun(0, Math.ceil(most)));
  consider(across, 0);
  for (let down = 1; down < most; down++) {
    if (isWall(-1, down) || isWall(0, down)) {
      consider(0, down);
      return;
    }
    const length = towardsY > 0 ? freeRun(down, across) : across;
    if (length < across) consider((across = length), down);
  }
}
