import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { type Block, type Point3, Voxels } from './voxels.ts';

/** Stamping this many rows takes about as long as an expansion. */
const ROWS_PER_EXPANSION = 64;

/** The distance along one axis from a voxel's centre to the cube that is `steps` away, squared. */
const gapSquared = (steps: number): number => (steps === 0 ? 0 : (Math.abs(steps) - 0.5) * (Math.abs(steps) - 0.5));

/** Marks the voxels at whose centres a sphere does not fit, and follows the edits of the walls. */
export class VoxelErosion {
  readonly eroded: Voxels;
  /** How many voxels away a wall can rule out a centre. */
  readonly reach: number;
  private readonly walls: Voxels;
  private readonly radius: number;
  private version = -Infinity;
  /**
   * The work that is still to be done, which any search may take up.
   * Each part returns the rows that it has stamped.
   */
  private readonly waiting: (() => number)[] = [];

  constructor(walls: Voxels, radius: number) {
    const { width, height, depth } = walls;
    this.walls = walls;
    this.eroded = new Voxels(width, height, depth);
    // A sphere that is wider than the volume fits nowhere, however much wider it is.
    this.radius = Math.min(radius, Math.min(width, height, depth) / 2 + 1);
    this.reach = this.stepsWithin(0);
  }

  *update(context: SearchContext): Task<void> {
    this.noteEdits();
    while (this.waiting.length > 0) {
      const rows = this.waiting.pop()?.() ?? 0;
      if (context.mustPauseAfter(rows / ROWS_PER_EXPANSION)) yield;
      this.noteEdits();
    }
  }

  private noteEdits(): void {
    const { walls, reach, waiting } = this;
    if (this.version === walls.version) return;
    const edits = walls.editsSince(this.version);
    this.version = walls.version;
    // Mending one edit reads `side` × `side` rows. With many edits it is quicker to do the whole volume again.
    const side = 4 * reach + 1;
    const wholeEffort = 4 * walls.height * walls.depth * (walls.width / 8 + 1);
    if (edits && (edits.length + waiting.length) * side * side < wholeEffort) {
      for (const voxel of edits) waiting.push(() => this.mend(voxel));
      return;
    }
    // `waiting` is a stack, so all layers are cleared first, and then the walls of each are stamped.
    const whole = walls.blockRound({ x: 0, y: 0, z: 0 }, Infinity);
    const layer = (z: number): Block => [
      { ...whole[0], z },
      { ...whole[1], z },
    ];
    waiting.length = 0;
    for (let z = 0; z < walls.depth; z++) waiting.push(() => this.stampAll(layer(z), whole));
    for (let z = 0; z < walls.depth; z++) waiting.push(() => this.clear(layer(z)));
  }

  private mend(voxel: Point3): number {
    const { walls, reach } = this;
    const block = walls.blockRound(voxel, reach);
    if (walls.isWall(voxel.x, voxel.y, voxel.z)) return this.stamp(voxel.x, voxel.y, voxel.z, block);
    return this.clear(block) + this.stampAll(walls.blockRound(voxel, 2 * reach), block);
  }

  /** Frees a block, except for the centres that are too near the outside of the volume. */
  private clear([least, greatest]: Block): number {
    const { eroded, reach } = this;
    const { width, height, depth } = eroded;
    for (let z = least.z; z <= greatest.z; z++) {
      for (let y = least.y; y <= greatest.y; y++) {
        const start = eroded.indexOf(0, y, z);
        eroded.fill(start + least.x, start + greatest.x, true);
        if (Math.min(y, z, height - 1 - y, depth - 1 - z) < reach) continue;
        eroded.fill(start + Math.max(least.x, reach), start + Math.min(greatest.x, width - 1 - reach), false);
      }
    }
    return (greatest.z - least.z + 1) * (greatest.y - least.y + 1);
  }

  private stampAll([least, greatest]: Block, clip: Block): number {
    const { walls } = this;
    let rows = 0;
    for (let z = least.z; z <= greatest.z; z++) {
      for (let y = least.y; y <= greatest.y; y++, rows++) {
        const start = walls.indexOf(0, y, z);
        const end = start + greatest.x + 1;
        for (let at = walls.next(start + least.x, true, end); at < end; at = walls.next(at + 1, true, end))
          rows += this.stamp(at - start, y, z, clip);
      }
    }
    return rows;
  }

  /**
   * Stamps a wall: marks the centres that are too near it, within a block. Returns the number of rows.
   * If another wall touches it along y or z, that side is left to the other wall.
   */
  private stamp(x: number, y: number, z: number, [least, greatest]: Block): number {
    const { walls, eroded, reach } = this;
    const index = walls.indexOf(x, y, z);
    const reachTowards = (step: number): number => (walls.bit(index + step) ? 0 : reach);
    const lastLayer = Math.min(greatest.z, z + reachTowards(walls.layerStride));
    const lastRow = Math.min(greatest.y, y + reachTowards(walls.rowStride));
    let rows = 0;
    for (let layer = Math.max(least.z, z - reachTowards(-walls.layerStride)); layer <= lastLayer; layer++) {
      for (let row = Math.max(least.y, y - reachTowards(-walls.rowStride)); row <= lastRow; row++, rows++) {
        const steps = this.stepsWithin(gapSquared(row - y) + gapSquared(layer - z));
        const start = eroded.indexOf(0, row, layer);
        eroded.fill(start + Math.max(least.x, x - steps), start + Math.min(greatest.x, x + steps), true);
      }
    }
    return rows;
  }

  /**
   * The most steps along a row at which a centre is still too near a wall, or -1 if no centre of the row is.
   * `taken` is the squared gap between the row and the wall on the other two axes.
   */
  private stepsWithin(taken: number): number {
    const left = this.radius * this.radius - taken;
    return left > 0 ? Math.ceil(Math.sqrt(left) + 0.5) - 1 : -1;
  }
}
