// Stands in for a laser scanner and for SLAM. Its map is just large enough for what has been seen.
import { type Cell, type Grid, Planner, type Point } from 'anyangle';
import type { OccupancyGrid } from 'anyangle/formats';

/** In metres. */
const RANGE = 5;
const BEAMS = 720;

export class Slam {
  private readonly truth: Grid;
  private readonly laser: Planner;
  /** The occupancy of each cell of the true map, as far as it has been seen. */
  private readonly values: Int8Array;
  private readonly least = { col: Infinity, row: Infinity };
  private readonly most = { col: -Infinity, row: -Infinity };

  constructor(truth: Grid) {
    this.truth = truth;
    this.laser = new Planner(truth);
    this.values = new Int8Array(truth.width * truth.height).fill(-1);
  }

  scanFrom(from: Point): OccupancyGrid {
    for (let beam = 0; beam < BEAMS; beam++) {
      const angle = (2 * Math.PI * (beam + 0.5)) / BEAMS;
      const to = { x: from.x + RANGE * Math.cos(angle), y: from.y + RANGE * Math.sin(angle) };
      const hit = this.laser.raycast(from, to);
      for (const cell of this.truth.cellsAlong([from, hit?.point ?? to])) this.note(cell, 0);
      if (hit) this.note(hit.cell, 100);
    }
    return this.message();
  }

  private note(cell: Cell, value: number): void {
    const { width, height } = this.truth;
    if (cell.col < 0 || cell.col >= width || cell.row < 0 || cell.row >= height) return;
    this.values[cell.row * width + cell.col] = value;
    // A rim of unknown cells lets the frontier show at the map's edge.
    for (const axis of ['col', 'row'] as const) {
      this.least[axis] = Math.min(this.least[axis], Math.max(0, cell[axis] - 2));
      this.most[axis] = Math.max(this.most[axis], Math.min((axis === 'col' ? width : height) - 1, cell[axis] + 2));
    }
  }

  private message(): OccupancyGrid {
    const { truth, least, most, values } = this;
    const width = most.col - least.col + 1;
    const height = most.row - least.row + 1;
    const data = new Int8Array(width * height).map(
      (_, cell) => values[(least.row + Math.floor(cell / width)) * truth.width + least.col + (cell % width)],
    );
    // A cell's corner lies halfway between its centre and that of its diagonal neighbour.
    const inner = truth.center(least.col, least.row);
    const outer = truth.center(least.col - 1, least.row - 1);
    const position = { x: (inner.x + outer.x) / 2, y: (inner.y + outer.y) / 2 };
    const orientation = { x: 0, y: 0, z: Math.sin(truth.rotation / 2), w: Math.cos(truth.rotation / 2) };
    return { info: { width, height, resolution: truth.cellSize, origin: { position, orientation } }, data };
  }
}
