import type { BitGrid } from './bit-grid.ts';
import { type Cell, distance, lerp, type Point, TOLERANCE } from './point.ts';

/**
 * The fractions of the way from `a` to `b`, in order and with both ends, at which a grid line of the map is crossed.
 */
export function crossings(walls: BitGrid, a: Point, b: Point): number[] {
  const cuts = [0, 1];
  const cut = (from: number, to: number, lastLine: number): void => {
    const end = Math.min(lastLine, Math.ceil(Math.max(from, to)) - 1);
    for (let line = Math.max(0, Math.floor(Math.min(from, to)) + 1); line <= end; line++) {
      cuts.push((line - from) / (to - from));
    }
  };
  cut(a.x, b.x, walls.width);
  cut(a.y, b.y, walls.height);
  return cuts.sort((p, q) => p - q);
}

/** The free cells whose closed squares hold a point, the +row and +col side first. */
export function freeCellsAt(walls: BitGrid, { x, y }: Point): Cell[] {
  const cells: Cell[] = [];
  for (let row = Math.floor(y); row >= Math.ceil(y) - 1; row--) {
    for (let col = Math.floor(x); col >= Math.ceil(x) - 1; col--) {
      if (!walls.isWall(col, row)) cells.push({ col, row });
    }
  }
  return cells;
}

/** Snaps a coordinate to a grid line within the tolerance, since a path may lie a rounding error deep in a wall. */
function ontoLine(value: number): number {
  return Math.abs(value - Math.round(value)) <= TOLERANCE ? Math.round(value) : value;
}

/**
 * The free cells that a path in cell units runs through, each a neighbour of the one before. Along
 * an edge the cheaper side is taken, as it is when the path is priced.
 */
export function walkCells(walls: BitGrid, path: readonly Point[], cost: (cell: Cell) => number): Cell[] {
  const walked: Cell[] = [];
  const enter = (point: Point): void => {
    const last = walked.at(-1);
    const steps = (cell: Cell): number => (last ? Math.abs(cell.col - last.col) + Math.abs(cell.row - last.row) : 0);
    const holding = freeCellsAt(walls, point);
    const cell = (holding.length > 0 ? holding : freeCellsAt(walls, { x: ontoLine(point.x), y: ontoLine(point.y) }))
      .sort((p, q) => cost(p) - cost(q) || steps(p) - steps(q))
      .at(0);
    if (!cell || (last && steps(cell) === 0)) return;
    // A diagonal step past one wall goes round by the free cell, so that a tile-by-tile walker cuts no corner.
    if (last && Math.abs(cell.col - last.col) === 1 && Math.abs(cell.row - last.row) === 1) {
      const ways = [
        { col: cell.col, row: last.row },
        { col: last.col, row: cell.row },
      ].filter((way) => !walls.isWall(way.col, way.row));
      if (ways.length === 1) walked.push(ways[0]);
    }
    walked.push(cell);
  };
  for (let index = 1; index < path.length; index++) {
    const a = path[index - 1];
    const b = path[index];
    const cuts = crossings(walls, a, b);
    const length = distance(a, b);
    for (let cut = 1; cut < cuts.length; cut++) {
      if ((cuts[cut] - cuts[cut - 1]) * length > TOLERANCE) enter(lerp(a, b, (cuts[cut] + cuts[cut - 1]) / 2));
    }
  }
  if (walked.length === 0 && path.length > 0) enter(path[0]);
  return walked;
}
