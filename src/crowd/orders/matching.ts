// Pairs units with places.
import { distance, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';

/** Comparing this many pairs takes about as long as an expansion. */
const PAIRS_PER_EXPANSION = 1024;

/**
 * Cuts both lists in half across x or y, again and again, so that each unit keeps its part of the whole.
 * Units beyond the number of places get none.
 */
export function matched<U extends Point>(units: readonly U[], places: readonly Point[]): Map<U, Point> {
  const pairs = new Map<U, Point>();
  const match = (some: U[], theirs: Point[], axis: 'x' | 'y'): void => {
    if (some.length === 1) pairs.set(some[0], theirs[0]);
    if (some.length < 2) return;
    some.sort((a, b) => a[axis] - b[axis]);
    theirs.sort((a, b) => a[axis] - b[axis]);
    const half = some.length >> 1;
    match(some.slice(0, half), theirs.slice(0, half), axis === 'x' ? 'y' : 'x');
    match(some.slice(half), theirs.slice(half), axis === 'x' ? 'y' : 'x');
  };
  match(units.slice(0, places.length), [...places], 'x');
  return pairs;
}

/**
 * Deals the units' places out anew, so that no two straight ways cross. Two that do cross are shorter in sum once they are
 * swapped, so swapping ends.
 */
export function* uncross<U extends Point>(
  units: readonly U[],
  places: Map<U, Point>,
  context: SearchContext,
): Task<void> {
  const dealt = matched(
    units,
    units.map((unit) => places.get(unit) ?? unit),
  );
  const ways = [...dealt].map(([unit, to]) => ({ unit, from: { x: unit.x, y: unit.y }, to }));
  const side = (a: Point, b: Point, point: Point): number =>
    (b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x);
  for (let hasSwapped = true; hasSwapped;) {
    hasSwapped = false;
    for (const [index, a] of ways.entries()) {
      for (let other = 0; other < index; other++) {
        const b = ways[other];
        if (side(a.from, a.to, b.from) * side(a.from, a.to, b.to) >= 0) continue;
        if (side(b.from, b.to, a.from) * side(b.from, b.to, a.to) >= 0) continue;
        const swapped = distance(a.from, b.to) + distance(b.from, a.to);
        if (swapped >= (1 - 1e-12) * (distance(a.from, a.to) + distance(b.from, b.to))) continue;
        [a.to, b.to] = [b.to, a.to];
        hasSwapped = true;
      }
      if (context.mustPauseAfter(index / PAIRS_PER_EXPANSION)) yield;
    }
  }
  for (const { unit, to } of ways) places.set(unit, to);
}
