// The arrows that show a grid's lanes. Coordinates are those of the grid's cells.
import type { Cells } from '../../grid/cells.ts';
import type { Drift } from '../../grid/lanes.ts';
import { distance, norm, type Point } from '../../grid/point.ts';

/** How far an arrow reaches from its middle, as a share of the spacing between arrows. */
const REACH = 0.2;

/**
 * Each arrow is a chevron of three points.
 * The grid is cut into squares of `spacing` cells a side.
 * A square gets one arrow for each lane in it, so that no narrow lane is missed.
 */
export function arrowsOf(cells: Cells, spacing: number): Point[][] {
  const arrows: Point[][] = [];
  for (let top = 0; cells.lanes && top < cells.height; top += spacing)
    for (let left = 0; left < cells.width; left += spacing)
      for (const { drift, centres } of lanesInSquare(cells, left, top, spacing))
        arrows.push(chevron(middleOf(centres), drift, REACH * spacing));
  return arrows;
}

function lanesInSquare(
  cells: Cells,
  left: number,
  top: number,
  side: number,
): Iterable<{ drift: Drift; centres: Point[] }> {
  const lanes = new Map<string, { drift: Drift; centres: Point[] }>();
  for (let row = top; row < Math.min(cells.height, top + side); row++) {
    for (let col = left; col < Math.min(cells.width, left + side); col++) {
      if (!cells.lanes?.has(row * cells.width + col) || cells.walls.bit(col, row)) continue;
      const drift = cells.driftOf(col, row);
      const key = `${drift.x},${drift.y}`;
      const lane = lanes.get(key) ?? { drift, centres: [] };
      lane.centres.push({ x: col + 0.5, y: row + 0.5 });
      lanes.set(key, lane);
    }
  }
  return lanes.values();
}

/** The point that is nearest to the mean of them all. The mean itself may lie off the lane. */
function middleOf(points: Point[]): Point {
  const meanOf = (axis: 'x' | 'y'): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  const mean = { x: meanOf('x'), y: meanOf('y') };
  return points.reduce((best, point) => (distance(point, mean) < distance(best, mean) ? point : best));
}

function chevron({ x, y }: Point, drift: Drift, reach: number): Point[] {
  const dx = (reach * drift.x) / norm(drift.x, drift.y);
  const dy = (reach * drift.y) / norm(drift.x, drift.y);
  const barb = (side: number): Point => ({ x: x - dx / 2 + side * dy, y: y - dy / 2 - side * dx });
  return [barb(-1), { x: x + dx / 2, y: y + dy / 2 }, barb(1)];
}
