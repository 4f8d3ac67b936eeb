import { lowestBit } from '../grid/bit-grid.ts';
import { clamp, distance, gapSquared, norm, type Point } from '../grid/point.ts';
import { type Patch, TILE } from '../grid/regions.ts';
import { type Entry, EPSILON, type FreeSpace, nearestInCell, type FreePoint } from './free-space.ts';

/** What can be reached from a start. */
export interface Reachable {
  has(entry: Entry): boolean;
  /** The parts of the free space in the tile at (`left`, `top`). */
  patchesIn(left: number, top: number): Patch[];
  /** The start, and the far ends of links that lead into a disc's pockets. */
  readonly origins: Entry[];
}

/** Narrows the choice of points. */
export interface NearestOptions {
  reachable?: Reachable;
  accept?: (located: FreePoint) => boolean;
  /** Each cell's nearest point counts as a tie if it is at most this much further than the nearest of all. */
  slack?: number;
}

/**
 * The point of the free space nearest to `point` and at most `limit` away, or all that tie for it. Tiles are
 * searched in growing rings, until a ring lies further off than the best point so far.
 */
export function nearestFreePoints(
  space: FreeSpace,
  point: Point,
  limit: number,
  { reachable, accept, slack = 0 }: NearestOptions,
): FreePoint[] {
  const { walls } = space;
  const onMap = { x: clamp(point.x, 0, walls.width), y: clamp(point.y, 0, walls.height) };
  const offMap = distance(point, onMap);
  let best: FreePoint[] = [];
  let bound = limit + EPSILON;

  const searchRow = (left: number, row: number, free: number): void => {
    for (let word = free; word !== 0; word &= word - 1) {
      const col = left + lowestBit(word);
      if (gapSquared(point, col, row, 1) > bound * bound) continue;
      for (const located of nearestInCell(space, col, row, point)) {
        const gap = distance(located, point);
        if (gap > bound || best.some((other) => other.x === located.x && other.y === located.y)) continue;
        if (accept && !accept(located)) continue;
        best.push(located);
        if (gap + slack + EPSILON >= bound) continue;
        bound = gap + slack + EPSILON;
        best = best.filter((other) => distance(other, point) <= bound);
      }
    }
  };

  const searchTile = (left: number, top: number): void => {
    const isOffMap = left < 0 || top < 0 || left >= walls.width || top >= walls.height;
    if (isOffMap) return;
    if (gapSquared(point, left, top, TILE) > bound * bound) return;
    const patches = reachable?.patchesIn(left, top);
    if (patches?.length === 0) return;
    // Rows nearest the point go first, so that the bound soon rules the others out.
    const rows = Math.min(TILE, walls.height - top);
    const middle = clamp(Math.floor(point.y) - top, 0, rows - 1);
    for (let turn = 0; turn < rows; turn++) {
      const y = turn <= middle ? middle - turn : turn;
      if (Math.abs(top + y + 0.5 - point.y) - 0.5 > bound) continue;
      const free =
        patches?.reduce((word, patch) => word | patch.rows[y], 0) ?? ~walls.words[walls.wordAt(left, top + y)];
      searchRow(left, top + y, free);
    }
  };

  const left = Math.floor(onMap.x) & -TILE;
  const top = Math.floor(onMap.y) & -TILE;
  const widest = Math.max(walls.width, walls.height);
  searchTile(left, top);
  for (let ring = TILE; ring <= widest && norm(offMap, ring - TILE) <= bound; ring += TILE) {
    for (let along = -ring; along < ring; along += TILE) {
      searchTile(left + along, top - ring);
      searchTile(left + ring, top + along);
      searchTile(left - along, top + ring);
      searchTile(left - ring, top - along);
    }
  }
  return best;
}
