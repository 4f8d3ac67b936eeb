// The cells that an outline overlaps, row by row. Coordinates are in cells.
import { type Box, clamp, lerp } from '../../grid/point.ts';
import type { Outline } from './shapes.ts';

/** A shape must reach this share of a cell into it to block it. The allowance is for Tiled rounding what it saves. */
export const OVERLAP = 1e-3;

/**
 * The cells between two coordinates.
 * A line that runs exactly between two cells must still block one, and takes that with the greater index.
 */
function cellsBetween(a: number, b: number, isLine: boolean): [first: number, last: number] {
  const first = Math.floor(Math.min(a, b) + OVERLAP);
  const last = Math.ceil(Math.max(a, b) - OVERLAP) - 1;
  return [first, isLine ? Math.max(first, last) : last];
}

/** Three numbers a span: its row, and its first and last column. Only those inside `clip` are given. */
export function spansOf({ points, closed }: Outline, clip: Box): number[] {
  const spans: number[] = [];
  const add = (row: number, first: number, last: number): void => {
    const from = Math.max(first, clip.left);
    const to = Math.min(last, clip.right);
    if (from <= to) spans.push(row, from, to);
  };
  /** For each row, where the outline crosses its middle. */
  const crossings = new Map<number, number[]>();
  for (let index = closed ? 0 : 1; index < points.length; index++) {
    const a = points.at(index - 1) ?? points[0];
    const b = points[index];
    const xAt = (y: number): number => lerp(a, b, clamp((y - a.y) / (b.y - a.y), 0, 1)).x;
    const [top, bottom] = cellsBetween(a.y, b.y, !closed);
    const isLevel = Math.abs(b.y - a.y) <= 2 * OVERLAP;
    for (let row = Math.max(top, clip.top); row <= Math.min(bottom, clip.bottom); row++) {
      add(row, ...(isLevel ? cellsBetween(a.x, b.x, !closed) : cellsBetween(xAt(row), xAt(row + 1), !closed)));
      if (!closed || a.y <= row + 0.5 === b.y <= row + 0.5) continue;
      if (crossings.get(row)?.push(xAt(row + 0.5)) === undefined) crossings.set(row, [xAt(row + 0.5)]);
    }
  }
  for (const [row, xs] of crossings) {
    xs.sort((p, q) => p - q);
    for (let pair = 0; pair < xs.length; pair += 2) add(row, ...cellsBetween(xs[pair], xs[pair + 1], false));
  }
  return merged(spans);
}

/** Joins the spans of a row that touch. That saves time, since a tile's spans are stamped many times. */
function merged(spans: number[]): number[] {
  const order = Array.from({ length: spans.length / 3 }, (_, span) => 3 * span);
  const joined: number[] = [];
  for (const at of order.sort((a, b) => spans[a] - spans[b] || spans[a + 1] - spans[b + 1])) {
    const last = joined.length - 1;
    if (joined[last - 2] === spans[at] && joined[last] + 1 >= spans[at + 1])
      joined[last] = Math.max(joined[last], spans[at + 2]);
    else joined.push(spans[at], spans[at + 1], spans[at + 2]);
  }
  return joined;
}

/**
 * Estimates the work of drawing an outline, as the number of spans that `spansOf` goes through.
 * A long span counts once more for each 512 cells.
 */
export function effortOf({ points }: Outline, clip: Box): number {
  let rows = 0;
  let left = Infinity;
  let right = -Infinity;
  for (const [index, { x, y }] of points.entries()) {
    const before = points.at(index - 1) ?? points[0];
    rows += 1 + Math.abs(clamp(y, clip.top, clip.bottom) - clamp(before.y, clip.top, clip.bottom));
    left = Math.min(left, x);
    right = Math.max(right, x);
  }
  return rows * (1 + Math.max(0, Math.min(right, clip.right) - Math.max(left, clip.left)) / 512);
}
