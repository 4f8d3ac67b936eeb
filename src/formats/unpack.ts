// Decompression that stops as soon as the output passes its stated size.
import { Gunzip, Unzlib } from 'fflate';
import { Decompress } from 'fzstd';
import { messageOf } from './reading.ts';

export type Compression = 'gzip' | 'zlib' | 'zstd';

/** Input is fed in pieces this small, so that no piece can unpack to more than a few megabytes. */
const PIECE = { gzip: 8192, zlib: 8192, zstd: 256 };
const STREAMS = { gzip: Gunzip, zlib: Unzlib, zstd: Decompress };
/**
 * The largest window, in bytes, that a zstd header may ask for.
 * A single segment is held to its stated size instead.
 */
const MOST_ZSTD_WINDOW = 2 ** 27;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A gzip file states its size in its last four bytes. */
export function gunzip(bytes: Uint8Array, limit: number): Uint8Array {
  const stated = bytes.subarray(-4).reduceRight((size, byte) => size * 256 + byte, 0);
  if (stated > limit)
    throw new Error(`The gzip data is cut short, or unpacks to ${stated} bytes, which is past the limit of ${limit}.`);
  return unpack('gzip', bytes, stated);
}

export function unpack(compression: Compression, bytes: Uint8Array, limit: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  try {
    if (compression === 'zstd') checkZstdWindow(bytes, limit);
    const stream = new STREAMS[compression]((piece) => {
      size += piece.length;
      if (size > limit) throw new Error(`it unpacks past its stated size of ${limit} bytes`);
      pieces.push(piece.slice());
    });
    const step = PIECE[compression];
    for (let at = 0; at < bytes.length; at += step)
      stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
    const output = joinBytes(pieces);
    if (compression !== 'zstd' && !checksumMatches(compression, bytes, output))
      throw new Error('its checksum does not match');
    return output;
  } catch (cause) {
    throw new Error(`The ${compression} data is damaged: ${messageOf(cause)}.`, { cause });
  }
}

export function joinBytes(pieces: readonly Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/**
 * fflate does not check checksums, so they are computed here.
 * Having fflate compute them would bring all of its compressor into a bundle.
 */
function checksumMatches(compression: 'gzip' | 'zlib', packed: Uint8Array, output: Uint8Array): boolean {
  if (packed.length < 8) return false;
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (compression === 'zlib') return view.getInt32(packed.length - 4) === adler32(output);
  return (
    view.getInt32(packed.length - 8, true) === crc32(output) &&
    view.getUint32(packed.length - 4, true) === output.length
  );
}

/** RFC 1950, section 8.2. */
function adler32(bytes: Uint8Array): number {
  let low = 1;
  let high = 0;
  for (let at = 0; at < bytes.length; at++) {
    low = (low + bytes[at]) % 65521;
    high = (high + low) % 65521;
  }
  return (high << 16) | low;
}

/** RFC 1952, section 8. */
function crc32(bytes: Uint8Array): number {
  const table = new Int32Array(256).map((_, byte) => {
    let remainder = byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
    return remainder;
  });
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}

/**
 * Refuses a frame whose header asks for too large a window, since the decoder would allocate it.
 * The header is described in RFC 8878, section 3.1.1.1.
 */
function checkZstdWindow(bytes: Uint8Array, limit: number): void {
  const descriptor = bytes[4];
  const sizeAt = 5 + [0, 1, 2, 4][descriptor & 3];
  // A frame of a single segment states the size of its content, and that is its window.
  const isSingleSegment = descriptor & 0x20;
  const window = isSingleSegment
    ? bytes.subarray(sizeAt, sizeAt + (1 << (descriptor >> 6))).reduceRight((size, byte) => size * 256 + byte, 0)
    : 2 ** (10 + (bytes[5] >> 3));
  if (isSingleSegment && window > limit) throw new Error(`it unpacks past its stated size of ${limit} bytes`);
  if (!isSingleSegment && window > MOST_ZSTD_WINDOW)
    throw new Error(`it asks for a window of ${window} bytes, and at most ${MOST_ZSTD_WINDOW} are allowed`);
}
