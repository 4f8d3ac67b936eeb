// Reads the lanes of a saved map back as strips, which the page can draw, share and rub out.
import type { Grid } from 'anyangle';
import { type Lane, toWorld } from './scenario.ts';

/** In cells. A strip of one cell needs two different ends, and must still keep out of the cells round it. */
const HAIR = 1e-3;

/** One strip for each run of cells in a row that have the same lane. */
export function lanesOf(grid: Grid): Lane[] {
  const lanes: Lane[] = [];
  for (let row = 0; row < grid.height; row++) {
    for (let col = 0; col < grid.width; col++) {
      const flow = grid.getLane(col, row);
      if (!flow) continue;
      const from = toWorld(grid, { x: col + 0.5 - HAIR, y: row + 0.5 });
      while (areAlike(flow, grid.getLane(col + 1, row))) col++;
      const to = toWorld(grid, { x: col + 0.5 + HAIR, y: row + 0.5 });
      lanes.push({ from, to, width: (1 - 4 * HAIR) * grid.cellSize, flow });
    }
  }
  return lanes;
}

function areAlike(flow: NonNullable<Lane['flow']>, other: Lane['flow']): boolean {
  return (
    flow.against === other?.against && flow.direction.x === other.direction.x && flow.direction.y === other.direction.y
  );
}
