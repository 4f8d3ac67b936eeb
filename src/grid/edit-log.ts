import type { Edit } from './layer.ts';
import type { Box } from './point.ts';

const CAPACITY = 8192;
/** Edits this close to the ones before them are reported as one box. */
const NEARBY = 2;
const LONGEST_SIDE = 32;
/** An edit is one integer: its row in the high half, its column in the low, and this bit if a wall changed. */
const WALL_CHANGED = 0x8000;

/**
 * The latest edited cells, in a ring of fixed size. Planners read it when they are next asked, so a
 * grid holds no reference to them and a long run of edits takes no memory.
 */
export class EditLog {
  /** The number of edits so far. */
  version = 0;
  /** The box of the whole map. */
  readonly whole: Box;
  private ring: Int32Array | undefined;

  constructor(width: number, height: number) {
    this.whole = { left: 0, top: 0, right: width - 1, bottom: height - 1 };
  }

  record(col: number, row: number, wall: boolean): void {
    this.ring ??= new Int32Array(CAPACITY);
    this.ring[this.version++ % CAPACITY] = (row << 16) | col | (wall ? WALL_CHANGED : 0);
  }

  /** Boxes that cover every edit after `version`: the whole map if the ring no longer reaches back that far. */
  since(version: number): Edit[] {
    if (!this.ring) return [];
    if (this.version - version > CAPACITY) return [{ ...this.whole, walls: true }];
    const boxes: Edit[] = [];
    for (let edit = version; edit < this.version; edit++) {
      const col = this.ring[edit % CAPACITY] & (WALL_CHANGED - 1);
      const walls = (this.ring[edit % CAPACITY] & WALL_CHANGED) !== 0;
      const row = this.ring[edit % CAPACITY] >> 16;
      const last = boxes.at(-1);
      if (last && absorb(last, col, row)) last.walls ||= walls;
      else boxes.push({ left: col, top: row, right: col, bottom: row, walls });
    }
    return boxes;
  }
}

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
