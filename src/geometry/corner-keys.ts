import type { Runs } from './runs.ts';

/**
 * A convex corner of a wall, as one integer: the band that the wall lies in, the grid line of the corner,
 * and the sides of the corner on which the wall lies. A pinch that may be crossed is two corners.
 */
export function cornerKey(band: number, col: number, wallOnRight: boolean, wallBelow: boolean, width: number): number {
  return ((band * (width + 1) + col) << 2) | (wallBelow ? 2 : 0) | (wallOnRight ? 1 : 0);
}

/** The direction, -1 or 1, in which a corner's wall lies. */
export const wallSideX = (key: number): number => 2 * (key & 1) - 1;
export const wallSideY = (key: number): number => (key & 2) - 1;

export function cornerX({ space }: Runs, key: number): number {
  return ((key >> 2) % (space.walls.width + 1)) - wallSideX(key) * space.inflation;
}

/** The index in `runs.lines` of the line that a corner lies on. */
export function cornerLine({ space }: Runs, key: number): number {
  return (((key >> 2) / (space.walls.width + 1)) | 0) + (key & 2 ? 0 : 1);
}
