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

const FREED_KEPT = 8192;

/** One bit a voxel, set for a wall, inside a shell of wall one voxel thick. Nothing here checks its arguments. */
export class Voxels {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** What a step along y, and along z, adds to a voxel's index. */
  readonly rowStride: number;
  readonly layerStride: number;
  /** The number of edits so far, and of blocked voxels. */
  version = 0;
  blocked = 0;
  /** How many edits have freed a voxel. The latest are kept in a ring. */
  freedCount = 0;
  private readonly freed: Point3[] = [];
  private readonly bytes: Uint8Array;

  constructor(width: number, height: number, depth: number) {
    this.width = width;
    this.height = height;
    this.depth = depth;
    this.rowStride = width + 2;
    this.layerStride = this.rowStride * (height + 2);
    this.bytes = new Uint8Array(Math.ceil((this.layerStride * (depth + 2)) / 8) + 1);
    for (let layer = -1; layer <= depth; layer++) {
      for (let row = -1; row <= height; row++) {
        const inside = layer >= 0 && layer < depth && row >= 0 && row < height;
        for (let col = -1; col <= width; col += inside ? width + 1 : 1) this.flip(this.indexOf(col, row, layer));
      }
    }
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
    this.flip(this.indexOf(col, row, layer));
    this.blocked += wall ? 1 : -1;
    this.version++;
    if (!wall) this.freed[this.freedCount++ % FREED_KEPT] = { x: col, y: row, z: layer };
  }

  /** The voxels freed since `freedCount` was `count`, or nothing if the ring no longer reaches back that far. */
  freedSince(count: number): Point3[] | undefined {
    const length = this.freedCount - count;
    if (length > FREED_KEPT) return undefined;
    return Array.from({ length }, (_, index) => this.freed[(count + index) % FREED_KEPT]);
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

  private flip(index: number): void {
    this.bytes[index >> 3] ^= 1 << (index & 7);
  }
}
