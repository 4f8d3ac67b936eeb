import { lowestBit } from '../grid/bit-grid.ts';

export interface Point3 {
  x: number;
  y: number;
  z: number;
}

export function norm3(dx: number, dy: number, dz: number): number {
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

export function distance3(a: Point3, b: Point3): number {
  return norm3(a.x - b.x, a.y - b.y, a.z - b.z);
}

/** The least and the greatest indices of a block of voxels. */
export type Block = readonly [least: Point3, greatest: Point3];

const EDITS_KEPT = 8192;

/** One bit a voxel, set for a wall, inside a shell of wall one voxel thick. Nothing here checks its arguments. */
export class Voxels {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** What a step along y, and along z, adds to a voxel's index. */
  readonly rowStride: number;
  readonly layerStride: number;
  /** The number of edits so far. */
  version = 0;
  /** The number of voxels that are walls. */
  blocked = 0;
  /** The latest edited voxels, in a ring. */
  private readonly edits: Point3[] = [];
  private readonly bytes: Uint8Array;

  constructor(width: number, height: number, depth: number) {
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.rowStride = width + 2;
    this.layerStride = this.rowStride * (height + 2);
    this.bytes = new Uint8Array(Math.ceil((this.layerStride * (depth + 2)) / 8) + 1);
    this.bytes.fill(0xff);
    for (let layer = 0; layer < depth; layer++)
      for (let row = 0; row < height; row++)
        this.fill(this.indexOf(0, row, layer), this.indexOf(width - 1, row, layer), false);
  }

  indexOf(col: number, row: number, layer: number): number {
    return (layer + 1) * this.layerStride + (row + 1) * this.rowStride + col + 1;
  }

  bit(index: number): number {
    return (this.bytes[index >> 3] >> (index & 7)) & 1;
  }

  holds(col: number, row: number, layer: number): boolean {
    return col >= 0 && row >= 0 && layer >= 0 && col < this.width && row < this.height && layer < this.depth;
  }

  /** Safe for any voxel, however far outside. */
  isWall(col: number, row: number, layer: number): boolean {
    return !this.holds(col, row, layer) || this.bit(this.indexOf(col, row, layer)) === 1;
  }

  setWall(col: number, row: number, layer: number, wall: boolean): void {
    if (this.isWall(col, row, layer) === wall) return;
    const index = this.indexOf(col, row, layer);
    this.fill(index, index, wall);
    this.blocked += wall ? 1 : -1;
    this.edits[this.version++ % EDITS_KEPT] = { x: col, y: row, z: layer };
  }

  /** The voxels edited after a version, or nothing if the ring no longer reaches back that far. */
  editsSince(version: number): Point3[] | undefined {
    const length = this.version - version;
    if (length > EDITS_KEPT) return undefined;
    return Array.from({ length }, (_, index) => this.edits[(version + index) % EDITS_KEPT]);
  }

  /** The voxels of the volume that are up to `reach` from one along each axis. */
  blockRound({ x, y, z }: Point3, reach: number): Block {
    const { width, height, depth } = this;
    return [
      { x: Math.max(0, x - reach), y: Math.max(0, y - reach), z: Math.max(0, z - reach) },
      { x: Math.min(width - 1, x + reach), y: Math.min(height - 1, y + reach), z: Math.min(depth - 1, z + reach) },
    ];
  }

  /** The first index from `from` on that is a wall (or is free), or `limit` if there is none before it. */
  next(from: number, wall: boolean, limit: number): number {
    const flip = wall ? 0 : 0xff;
    for (let at = from; at < limit; at = (at | 7) + 1) {
      const bits = (this.bytes[at >> 3] ^ flip) & (0xff << (at & 7));
      if (bits !== 0) return Math.min(limit, (at & ~7) + lowestBit(bits));
    }
    return limit;
  }

  /** Sets the indices `from` to `to`, both included. It counts as no edit. */
  fill(from: number, to: number, wall: boolean): void {
    fillBits(this.bytes, from, to, wall);
  }

  /** The walls among the 27 voxels round one. The bit for (dx, dy, dz) is 13 + dx + 3 dy + 9 dz. */
  around(col: number, row: number, layer: number): number {
    const { bytes } = this;
    let walls = 0;
    for (let dz = 0; dz < 3; dz++) {
      for (let dy = 0; dy < 3; dy++) {
        const index = (layer + dz) * this.layerStride + (row + dy) * this.rowStride + col;
        walls |= (((bytes[index >> 3] | (bytes[(index >> 3) + 1] << 8)) >> (index & 7)) & 7) << (3 * dy + 9 * dz);
      }
    }
    return walls;
  }
}

export function fillBits(bytes: Uint8Array, from: number, to: number, isSet: boolean): void {
  for (let at = from; at <= to; at = (at | 7) + 1) {
    const mask = (0xff << (at & 7)) & (to < (at | 7) ? 0xff >> (7 - (to & 7)) : 0xff);
    bytes[at >> 3] = isSet ? bytes[at >> 3] | mask : bytes[at >> 3] & ~mask;
  }
}
