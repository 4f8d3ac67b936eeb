/** A picture with its top row first, reduced to what maps need. */
export interface GreyImage {
  width: number;
  height: number;
  /** 0 is black and 255 is white. */
  grey: Uint8Array;
  /** Absent if the format has no transparency. */
  alpha?: Uint8Array;
}

/** The weights that Nav2 uses. */
export function luminance(red: number, green: number, blue: number): number {
  return Math.round((299 * red + 587 * green + 114 * blue) / 1000);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** The sample at `index` in a row that starts at `rowStart` and packs `depth` bits to a sample, highest first. */
export function packedSample(bytes: ArrayLike<number>, rowStart: number, index: number, depth: number): number {
  const bit = index * depth;
  return (bytes[rowStart + (bit >> 3)] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
}
