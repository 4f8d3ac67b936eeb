import { decode } from 'fast-png';
import { checkSize } from '../../grid/grid.ts';
import { messageOf } from '../reading.ts';
import { joinBytes, unpack } from '../unpack.ts';
import { type GreyImage, luminance, packedSample, viewOf } from './image.ts';

/**
 * The chunks that decide what the pixels are.
 * Others are dropped unread, since some hold compressed data of any size.
 */
const NEEDED = ['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND'];
/** The samples in a pixel, by PNG's colour type. */
const CHANNELS: Partial<Record<number, number>> = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** The colour type whose pixels are indices into a palette. */
const PALETTE = 3;

export function decodePng(bytes: Uint8Array): GreyImage {
  const chunks = listChunks(bytes);
  const header = chunks[0].data;
  if (chunks[0].type !== 'IHDR' || header.length !== 13 || chunks.findLastIndex((chunk) => chunk.type === 'IHDR') > 0)
    throw new Error('The PNG image has a damaged header.');
  const width = viewOf(header).getUint32(0);
  const height = viewOf(header).getUint32(4);
  const [depth, colorType, , , interlaced] = header.subarray(8);
  checkSize(width, height);
  if (interlaced && depth < 8)
    throw new Error('Interlaced PNG images of under 8 bits cannot be read. Save it without interlacing.');
  const channels = CHANNELS[colorType] ?? 4;
  const rowBytes = Math.ceil((width * channels * depth) / 8);
  // The decoder unpacks data of any size, so the size is checked first.
  // Each row has one filter byte, or at most two if the image is interlaced.
  const size = (rowBytes + 1) * height;
  const pixelData = joinBytes(chunks.filter((chunk) => chunk.type === 'IDAT').map((chunk) => chunk.data));
  if (unpack('zlib', pixelData, size + (interlaced ? height + 8 : 0)).length < size)
    throw new Error('The PNG image is truncated: it has too few pixels.');

  const { data, palette } = decodeChunks(
    bytes,
    chunks.filter((chunk) => chunk.type !== 'tRNS' || colorType === PALETTE),
  );
  // Without a palette, tRNS holds the key: the one colour that stands for a transparent pixel.
  const keyChunk = colorType === PALETTE ? undefined : chunks.find((chunk) => chunk.type === 'tRNS')?.data;
  const key =
    keyChunk &&
    Array.from({ length: channels }, (_, channel) => 256 * keyChunk[2 * channel] + keyChunk[2 * channel + 1]);
  const white = 2 ** depth - 1;
  const toByte = (sample: number): number => Math.floor((sample * 255) / white);
  const grey = new Uint8Array(width * height);
  const alpha = new Uint8Array(width * height).fill(255);
  for (let pixel = 0, at = 0; pixel < grey.length; pixel++, at += channels) {
    const first = depth < 8 ? packedSample(data, Math.floor(pixel / width) * rowBytes, pixel % width, depth) : data[at];
    if (colorType === PALETTE) {
      const color = palette?.[first];
      if (!color) throw new Error(`The PNG image uses colour ${first}, which its palette does not have.`);
      grey[pixel] = luminance(color[0], color[1], color[2]);
      alpha[pixel] = color[3] ?? 255;
      continue;
    }
    grey[pixel] = channels < 3 ? toByte(first) : luminance(toByte(first), toByte(data[at + 1]), toByte(data[at + 2]));
    if (channels % 2 === 0) alpha[pixel] = toByte(data[at + channels - 1]);
    else if (key?.every((value, channel) => value === (channel === 0 ? first : data[at + channel]))) alpha[pixel] = 0;
  }
  return { width, height, grey, alpha };
}

interface Chunk {
  type: string;
  data: Uint8Array;
  whole: Uint8Array;
}

function listChunks(bytes: Uint8Array): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = 8; chunks.at(-1)?.type !== 'IEND';) {
    const end = at + 12 > bytes.length ? Infinity : at + 12 + viewOf(bytes).getUint32(at);
    if (end > bytes.length) throw new Error('The PNG image is truncated.');
    const type = String.fromCharCode(...bytes.subarray(at + 4, at + 8));
    if (NEEDED.includes(type))
      chunks.push({ type, data: bytes.subarray(at + 8, end - 4), whole: bytes.subarray(at, end) });
    at = end;
  }
  return chunks;
}

function decodeChunks(bytes: Uint8Array, chunks: Chunk[]): ReturnType<typeof decode> {
  try {
    return decode(joinBytes([bytes.subarray(0, 8), ...chunks.map((chunk) => chunk.whole)]), { checkCrc: true });
  } catch (cause) {
    throw new Error(`The PNG image is damaged: ${messageOf(cause)}`, { cause });
  }
}
