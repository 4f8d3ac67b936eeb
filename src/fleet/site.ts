import type { Box } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import type { Mover } from './mover.ts';

/** Traffic is filed in buckets, of which there are at most this many along a side. */
const MOST_BUCKETS = 256;

/** What is the same for all traffic of one fleet, in world units and seconds. */
export interface Site {
  /** No robot leaves it. */
  readonly bounds: Box;
  /** The side of a bucket. */
  readonly side: number;
  readonly largestRadius: number;
  /** Bodies may overlap by this much, so that rounding spoils no exact fit. */
  readonly tolerance: number;
  /** No two bodies touch even if one runs this many seconds late. */
  readonly slack: number;
}

export function siteFor(robots: Iterable<Mover>, slack: number): Site {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  let largestRadius = 0;
  let cellSize = Infinity;
  for (const { planner, radius } of robots) {
    const { width, height } = planner.grid;
    const { transform } = planner.grid[STATE];
    for (let corner = 0; corner < 4; corner++) {
      const { x, y } = transform.toWorld(corner & 1 ? width + 1 : -1, corner & 2 ? height + 1 : -1);
      bounds.left = Math.min(bounds.left, x);
      bounds.right = Math.max(bounds.right, x);
      bounds.top = Math.min(bounds.top, y);
      bounds.bottom = Math.max(bounds.bottom, y);
    }
    largestRadius = Math.max(largestRadius, radius);
    cellSize = Math.min(cellSize, transform.cellSize);
  }
  const { left, top, right, bottom } = bounds;
  const side = Math.max(4 * cellSize, 4 * largestRadius, Math.max(right - left, bottom - top) / MOST_BUCKETS);
  const tolerance = 1e-9 * cellSize + 8 * Number.EPSILON * Math.max(-left, -top, right, bottom);
  return { bounds, side, largestRadius, tolerance, slack };
}
