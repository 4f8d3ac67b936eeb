/** A position. In the public interface it is always in world units. */
export interface Point {
  x: number;
  y: number;
}

/** The indices of one cell. */
export interface Cell {
  col: number;
  row: number;
}

/** A block of cells, both ends included. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function grown({ left, top, right, bottom }: Box, by: number): Box {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/** The number of cells in some boxes. Where they overlap, a cell counts for each. */
export function cellsIn(boxes: readonly Box[]): number {
  return boxes.reduce((sum, box) => sum + (box.right - box.left + 1) * (box.bottom - box.top + 1), 0);
}

/** How far, in cells, rounding may carry a point into a wall before it counts as being there. */
export const TOLERANCE = 1e-6;

/** A point this close to a grid line, in cells, is taken to lie on it. */
export const SNAP = 4e-9;

/** Snaps to half cells, which takes in centres as well as corners. Adding 0 turns -0 into 0. */
export function snap(value: number, reach = SNAP): number {
  const nearest = Math.round(2 * value) / 2;
  return (Math.abs(value - nearest) <= reach ? nearest : value) + 0;
}

/** The length of a vector. It avoids `Math.hypot`, whose last bit differs between engines. */
export function norm(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

export function distance(a: Point, b: Point): number {
  return norm(a.x - b.x, a.y - b.y);
}

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

/** The point that lies the fraction `t` of the way from `a` to `b`. */
export function lerp(a: Point, b: Point, t: number): Point {
  return { x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t };
}

/** The squared distance from a point to the square of the given side whose least corner is (left, top). */
export function gapSquared(point: Point, left: number, top: number, side: number): number {
  const dx = point.x - clamp(point.x, left, left + side);
  const dy = point.y - clamp(point.y, top, top + side);
  return dx * dx + dy * dy;
}
