/**
 * One bit a cell, set for a wall. A wall one cell thick surrounds the map, so columns -1 to `width`
 * and rows -1 to `height` can be read without a test. Column 0 is the lowest bit of a row's second word.
 */
export class BitGrid {
  readonly width: number;
  readonly height: number;
  /** How many 32-bit words each row takes. */
  readonly stride: number;
  readonly words: Int32Array;

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.stride = (width >> 5) + 2;
    this.words = new Int32Array(this.stride * (height + 2)).fill(-1);
    for (let row = 0; row < height; row++) this.fill(row, 0, width - 1, false);
  }

  /** The index of the word that holds a cell. `imul` and `| 0` keep engines from working it out in floating point. */
  wordAt(col: number, row: number): number {
    return (Math.imul(row + 1, this.stride) + 1 + (col >> 5)) | 0;
  }

  /** 1 for a wall. The cell must lie on the map or its border. */
  bit(col: number, row: number): number {
    return (this.words[this.wordAt(col, row)] >>> col) & 1;
  }

  /** Safe for any cell, however far off the map. */
  isWall(col: number, row: number): boolean {
    return col < 0 || row < 0 || col >= this.width || row >= this.height || this.bit(col, row) === 1;
  }

  /** The cells round a vertex as four bits: 1 north-west, 2 north-east, 4 south-west, 8 south-east. */
  around(x: number, y: number): number {
    return this.bit(x - 1, y - 1) | (this.bit(x, y - 1) << 1) | (this.bit(x - 1, y) << 2) | (this.bit(x, y) << 3);
  }

  /**
   * A pinch is a vertex at which two walls touch only diagonally. For any other vertex this returns 0.
   * For a pinch it returns the side, -1 or 1 in x, on which the free cell of row `y` lies.
   */
  pinch(x: number, y: number): number {
    const walls = this.around(x, y);
    return walls === 0b0110 ? 1 : walls === 0b1001 ? -1 : 0;
  }

  /** Is any of the columns `from` to `to`, both included, a wall? */
  anyWall(row: number, from: number, to: number): boolean {
    const { words } = this;
    const last = this.wordAt(to, row);
    let index = this.wordAt(from, row);
    let word = words[index] & (-1 << from);
    while (index < last) {
      if (word !== 0) return true;
      word = words[++index];
    }
    return word << (31 - (to & 31)) !== 0;
  }

  /** `anyWall` for `count` rows at once. */
  anyWallInRows(row: number, count: number, from: number, to: number): boolean {
    const { words, stride } = this;
    const last = this.wordAt(to, row);
    for (let index = this.wordAt(from, row), mask = -1 << from; index <= last; index++, mask = -1) {
      let union = 0;
      for (let at = index, end = index + count * stride; at < end; at += stride) union |= words[at];
      if ((union & mask) << (index === last ? 31 - (to & 31) : 0) !== 0) return true;
    }
    return false;
  }

  /** The first column from `col` on that is a wall (or is free), or `limit` if there is none before it. */
  next(row: number, col: number, wall: boolean, limit: number): number {
    const flip = wall ? 0 : -1;
    for (let at = col; at < limit; at = (at | 31) + 1) {
      const word = (this.words[this.wordAt(at, row)] ^ flip) & (-1 << at);
      if (word !== 0) return Math.min(limit, (at & ~31) + lowestBit(word));
    }
    return limit;
  }

  set(col: number, row: number): void {
    this.words[this.wordAt(col, row)] |= 1 << col;
  }

  fill(row: number, from: number, to: number, wall: boolean): void {
    for (let at = from; at <= to; at = (at | 31) + 1) {
      const mask = (-1 << at) & (to < (at | 31) ? -1 >>> (31 - (to & 31)) : -1);
      const index = this.wordAt(at, row);
      this.words[index] = wall ? this.words[index] | mask : this.words[index] & ~mask;
    }
  }
}

export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

export function countFree({ words }: BitGrid): number {
  let count = 0;
  for (const word of words) for (let free = ~word; free !== 0; free &= free - 1) count++;
  return count;
}
