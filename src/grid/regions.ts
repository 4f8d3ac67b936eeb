import { type BitGrid, lowestBit } from './bit-grid.ts';
import type { Layer, Pacer } from './layer.ts';
import type { Box, Cell } from './point.ts';

/** The side of a tile: one word of a bit row. */
export const TILE = 32;
/** The work of flooding a patch and finding its neighbours, in cell visits. */
const PATCH_EFFORT = 2 * TILE * TILE;

/** The cells of one tile that are connected inside it. */
export interface Patch {
  readonly left: number;
  readonly top: number;
  /** One word a row. */
  readonly rows: Int32Array;
  neighbors: Patch[] | undefined;
  flood: Flood | undefined;
}

/**
 * Connections other than those between neighbouring cells. `includes` picks some cells of the tile at (`left`, `top`).
 * The result lists the cells that those are connected to.
 */
export type Bridges = (left: number, top: number, includes: (col: number, row: number) => boolean) => Cell[];

/** Patches known to be connected. Floods that meet are merged, and one with nothing left to visit is a whole region. */
interface Flood {
  /** A flood is valid only while this equals the `epoch` of its `Regions`, which rises with each edit. */
  readonly epoch: number;
  mergedInto: Flood | undefined;
  queue: Patch[];
  /** The index in `queue` of the next patch to spread from. */
  head: number;
}

/**
 * Answers "can this cell reach that one?" without a search. Two floods spread from patch to patch
 * until they meet or one runs dry, and are kept for later questions. Nothing is built ahead, and an
 * edit drops only its own tile's patches. It drops all floods too, but one patch stands for up to 1,024 cells,
 * so they are quick to spread again.
 */
export class Regions implements Layer {
  private readonly walls: BitGrid;
  private readonly diagonal: boolean;
  private readonly across: number;
  private readonly tiles: (Patch[] | undefined)[];
  private readonly bridges: Bridges | undefined;
  private epoch = 0;

  /** With `diagonal`, cells that share only a corner are connected. Wherever bridges lead, some must lead back. */
  constructor(walls: BitGrid, diagonal: boolean, bridges?: Bridges) {
    this.bridges = bridges;
    this.walls = walls;
    this.diagonal = diagonal;
    this.across = Math.ceil(walls.width / TILE);
    this.tiles = new Array<Patch[] | undefined>(this.across * Math.ceil(walls.height / TILE)).fill(undefined);
  }

  invalidate(box: Box): void {
    this.epoch++;
    const left = box.left >> 5;
    const top = box.top >> 5;
    const right = box.right >> 5;
    const bottom = box.bottom >> 5;
    for (let y = Math.max(0, top - 1); y <= Math.min(bottom + 1, (this.walls.height - 1) >> 5); y++) {
      for (let x = Math.max(0, left - 1); x <= Math.min(right + 1, this.across - 1); x++) {
        for (const patch of this.tiles[y * this.across + x] ?? []) patch.neighbors = patch.flood = undefined;
        const isEdited = x >= left && x <= right && y >= top && y <= bottom;
        if (isEdited) this.tiles[y * this.across + x] = undefined;
      }
    }
  }

  /** Both cells must be free. */
  connected(a: Cell, b: Cell, pacer: Pacer): boolean {
    return this.joined(this.patchAt(a.col, a.row), this.patchAt(b.col, b.row), pacer);
  }

  /**
   * Returns an object that identifies a free cell's region until the next edit.
   * It floods the whole region to do so.
   */
  regionOf({ col, row }: Cell, pacer: Pacer): object {
    for (const patch = this.patchAt(col, row); ;) {
      const flood = this.floodOf(patch);
      if (flood.head === flood.queue.length) return flood;
      this.spread(flood, pacer);
    }
  }

  /** The patches of the tile at (`left`, `top`) that lie in some results of `regionOf`. */
  patchesOf(regions: ReadonlySet<object>, left: number, top: number): Patch[] {
    return (
      this.tiles[(top >> 5) * this.across + (left >> 5)]?.filter((patch) => regions.has(this.floodOf(patch))) ?? []
    );
  }

  /** The patches of the tile at (`left`, `top`) that can be reached from a free cell. */
  reachableIn(left: number, top: number, from: Cell, pacer: Pacer): Patch[] {
    const home = this.patchAt(from.col, from.row);
    const known = (this.tiles[(top >> 5) * this.across + (left >> 5)] ??= []);
    const flood = this.floodOf(home);
    if (flood.head === flood.queue.length) return known.filter((patch) => this.floodOf(patch) === flood);
    for (let y = 0; y < TILE; y++) {
      const unclaimed = (): number =>
        known.reduce((word, patch) => word & ~patch.rows[y], this.freeWord(left, top + y));
      for (let word = unclaimed(); word !== 0; word = unclaimed()) {
        pacer.checkpoint(PATCH_EFFORT);
        this.patchAt(left + lowestBit(word), top + y);
      }
    }
    return known.filter((patch) => this.joined(home, patch, pacer));
  }

  private joined(a: Patch, b: Patch, pacer: Pacer): boolean {
    for (let turn = 0; ; turn++) {
      const first = this.floodOf(a);
      const second = this.floodOf(b);
      if (first === second) return true;
      if (first.head === first.queue.length || second.head === second.queue.length) return false;
      this.spread(turn & 1 ? second : first, pacer);
    }
  }

  private floodOf(patch: Patch): Flood {
    if (patch.flood?.epoch !== this.epoch) {
      patch.flood = { epoch: this.epoch, mergedInto: undefined, queue: [patch], head: 0 };
    }
    while (patch.flood.mergedInto) patch.flood = patch.flood.mergedInto;
    return patch.flood;
  }

  private spread(flood: Flood, pacer: Pacer): void {
    const patch = flood.queue[flood.head];
    pacer.checkpoint(patch.neighbors && !this.bridges ? TILE : PATCH_EFFORT);
    patch.neighbors ??= this.findNeighbors(patch);
    flood.head++;
    for (const neighbor of this.bridges ? this.withBridges(patch, patch.neighbors, this.bridges) : patch.neighbors) {
      const own = this.floodOf(patch);
      if (neighbor.flood?.epoch === this.epoch) {
        merge(own, this.floodOf(neighbor));
      } else {
        neighbor.flood = own;
        own.queue.push(neighbor);
      }
    }
  }

  private withBridges({ left, top, rows }: Patch, neighbors: Patch[], bridges: Bridges): Patch[] {
    const beyond = bridges(left, top, (col, row) => ((rows[row - top] >>> col) & 1) === 1);
    return neighbors.concat(beyond.map(({ col, row }) => this.patchAt(col, row)));
  }

  private findNeighbors({ left, top, rows }: Patch): Patch[] {
    const found: Patch[] = [];
    const look = (col: number, row: number): void => {
      const patch = this.walls.isWall(col, row) ? undefined : this.patchAt(col, row);
      if (patch && !found.includes(patch)) found.push(patch);
    };
    const sideways = this.diagonal ? 1 : 0;
    for (let along = 0; along < TILE; along++) {
      for (let to = along - sideways; to <= along + sideways; to++) {
        if ((rows[0] >>> along) & 1) look(left + to, top - 1);
        if ((rows[TILE - 1] >>> along) & 1) look(left + to, top + TILE);
        if (rows[along] & 1) look(left - 1, top + to);
        if (rows[along] < 0) look(left + TILE, top + to);
      }
    }
    return found;
  }

  private patchAt(col: number, row: number): Patch {
    const known = (this.tiles[(row >> 5) * this.across + (col >> 5)] ??= []);
    for (const patch of known) if ((patch.rows[row & 31] >>> col) & 1) return patch;
    const patch = this.growPatch(col, row);
    known.push(patch);
    return patch;
  }

  /** Sweeps down and up the tile until the patch stops growing. */
  private growPatch(col: number, row: number): Patch {
    const left = col & ~31;
    const top = row & ~31;
    const rows = new Int32Array(TILE);
    rows[row - top] = fillRuns(1 << col, this.freeWord(left, row));
    for (let grown = true; grown;) {
      grown = false;
      for (let step = 0; step < 2 * TILE; step++) {
        const y = step < TILE ? step : 2 * TILE - 1 - step;
        const free = this.freeWord(left, top + y);
        let touching = (y > 0 ? rows[y - 1] : 0) | (y < TILE - 1 ? rows[y + 1] : 0);
        if (this.diagonal) touching |= (touching << 1) | (touching >>> 1);
        const seeds = touching & free & ~rows[y];
        if (seeds === 0) continue;
        rows[y] |= fillRuns(seeds, free);
        grown = true;
      }
    }
    return { left, top, rows, neighbors: undefined, flood: undefined };
  }

  private freeWord(left: number, row: number): number {
    return row < this.walls.height ? ~this.walls.words[this.walls.wordAt(left, row)] : 0;
  }
}

function merge(a: Flood, b: Flood): void {
  if (a === b) return;
  const [small, large] = a.queue.length < b.queue.length ? [a, b] : [b, a];
  for (let index = small.head; index < small.queue.length; index++) large.queue.push(small.queue[index]);
  small.queue = [];
  small.mergedInto = large;
}

/** The runs of set bits in `free` that hold a seed, found by doubling the reach five times. */
function fillRuns(seeds: number, free: number): number {
  let filled = seeds;
  for (let shift = 1, up = free, down = free; shift < 32; shift *= 2) {
    filled |= (up & (filled << shift)) | (down & (filled >>> shift));
    up &= up << shift;
    down &= down >>> shift;
  }
  return filled;
}
