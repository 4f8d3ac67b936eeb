import { type Edit, withRoom } from './layer.ts';
import type { Box } from './point.ts';

/** Even on a small map, the log holds this many edits. */
const LEAST_CAPACITY = 8192;
/** Once one cell in this many has been edited, repairing the whole map takes no longer than following the edits. */
const CELLS_PER_EDIT = 32;
/** An edit within this many cells of the box of the edits before it is reported as part of that box. */
const NEARBY = 2;
/** Such a box grows to at most this many cells a side. */
const LONGEST_SIDE = 32;
/** An edit is one integer: its row in the high half, its column in the low, and this bit if a wall changed. */
const WALL_CHANGED = 0x8000;

/**
 * The latest edited cells, in a ring whose size is in proportion to the map's. Planners read it when they are next
 * asked, so a grid holds no reference to them and a long run of edits takes no more memory.
 */
export class EditLog {
  /** It rises by one with each edit. */
  version = 0;
  /** The box of the whole map. */
  readonly whole: Box;
  /** The version at which the log begins. Of anything earlier it knows nothing. */
  private first = 0;
  private readonly capacity: number;
  private ring = new Int32Array(0);
  /** For each edit, what the cell cost before it. */
  private earlierCosts = new Float64Array(0);

  constructor(width: number, height: number) {
    this.whole = { left: 0, top: 0, right: width - 1, bottom: height - 1 };
    // The ring grows by doubling, which lands exactly on a power of two.
    this.capacity = Math.max(LEAST_CAPACITY, 1 << (31 - Math.clz32((width * height) / CELLS_PER_EDIT + 1)));
  }

  /**
   * Starts the log after the end of another, so that whoever has read that one finds that the whole map has changed.
   */
  succeed(earlier: EditLog): void {
    this.version = this.first = earlier.version + 1;
  }

  record(col: number, row: number, wall: boolean, earlierCost: number): void {
    const at = (this.version++ - this.first) % this.capacity;
    this.ring = withRoom(this.ring, at + 1);
    this.earlierCosts = withRoom(this.earlierCosts, at + 1);
    this.ring[at] = (row << 16) | col | (wall ? WALL_CHANGED : 0);
    this.earlierCosts[at] = earlierCost;
  }

  /**
   * Calls `onEdit` for every edit after `version`, in order.
   * If the ring no longer reaches back that far, it makes no call and returns false.
   */
  replay(version: number, onEdit: (col: number, row: number, wall: boolean, earlierCost: number) => void): boolean {
    if (version < this.first || this.version - version > this.capacity) return false;
    for (let edit = version; edit < this.version; edit++) {
      const at = (edit - this.first) % this.capacity;
      const entry = this.ring[at];
      onEdit(entry & (WALL_CHANGED - 1), entry >> 16, (entry & WALL_CHANGED) !== 0, this.earlierCosts[at]);
    }
    return true;
  }

  /** Boxes that cover every edit after `version`: the whole map if the ring no longer reaches back that far. */
  since(version: number): Edit[] {
    const boxes: Edit[] = [];
    const isKnown = this.replay(version, (col, row, walls) => {
      const last = boxes.at(-1);
      if (last && absorb(last, col, row)) last.walls ||= walls;
      else boxes.push({ left: col, top: row, right: col, bottom: row, walls });
    });
    return isKnown ? boxes : [{ ...this.whole, walls: true }];
  }
}

/**
 * Grows a box to take in a cell, unless the cell is too far off or the box would get too long.
 * Returns whether it did.
 */
function absorb(box: Box, col: number, row: number): boolean {
  const gap = Math.max(box.left - col, col - box.right, box.top - row, row - box.bottom);
  const side = Math.max(col - box.left, box.right - col, row - box.top, box.bottom - row);
  if (gap > NEARBY || side >= LONGEST_SIDE) return false;
  box.left = Math.min(box.left, col);
  box.right = Math.max(box.right, col);
  box.top = Math.min(box.top, row);
  box.bottom = Math.max(box.bottom, row);
  return true;
}
