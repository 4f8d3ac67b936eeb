import { checkSize } from '../../grid/grid.ts';
import type { GreyImage } from './image.ts';

// ASCII codes.
const HASH = 0x23;
const ZERO = 0x30;
const NINE = 0x39;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;

/** Netpbm grey maps, as text (P2) or binary (P5). */
export function decodePgm(bytes: Uint8Array): GreyImage {
  const binary = bytes[1] === ZERO + 5;
  if (!binary && bytes[1] !== ZERO + 2) {
    const kind = ['PBM', 'PGM', 'PPM', 'PBM', 'PGM', 'PPM', 'PAM'][bytes[1] - ZERO - 1];
    throw new Error(`This is a ${kind} image, which cannot be read. Save it as PGM or PNG.`);
  }
  let at = 2;
  const nextNumber = (what: string): number => {
    for (; bytes[at] <= SPACE || bytes[at] === HASH; at++) {
      if (bytes[at] === HASH) while (at < bytes.length && bytes[at] !== LINE_FEED && bytes[at] !== RETURN) at++;
    }
    if (at >= bytes.length) throw new Error(`The PGM image is truncated: ${what} is missing.`);
    const start = at;
    let value = 0;
    for (; bytes[at] >= ZERO && bytes[at] <= NINE; at++) value = value * 10 + bytes[at] - ZERO;
    if (at === start) throw new Error(`The PGM image has no number at byte ${at}, where ${what} should be.`);
    return value;
  };
  const width = nextNumber('the width');
  const height = nextNumber('the height');
  const white = nextNumber('the greatest value');
  checkSize(width, height);
  if (white < 1 || white > 65535)
    throw new Error(`The PGM image's greatest value must be from 1 to 65535, but is ${white}.`);
  // In a binary file exactly one blank follows the header: the pixels after it may look like blanks too.
  if (bytes[at] === HASH) while (at < bytes.length && bytes[at] !== LINE_FEED) at++;
  const first = at + 1;
  const pixelBytes = binary && white > 255 ? 2 : 1;
  if (bytes.length - first < width * height * pixelBytes)
    throw new Error(`The PGM image is truncated: it is too short for ${width} × ${height} pixels.`);
  const headerEndsInCrLf = bytes[at] === RETURN && bytes[first] === LINE_FEED;
  const hasSpareBytes = bytes.length - first > width * height * pixelBytes;
  if (binary && headerEndsInCrLf && hasSpareBytes) {
    throw new Error(
      'The binary PGM image has had its line ends changed to CRLF, which damages its pixels. Copy it again as binary.',
    );
  }

  const grey = new Uint8Array(width * height);
  for (let pixel = 0; pixel < grey.length; pixel++) {
    const offset = first + pixel * pixelBytes;
    let value: number;
    if (!binary) value = nextNumber('a pixel');
    else if (pixelBytes === 1) value = bytes[offset];
    else value = 256 * bytes[offset] + bytes[offset + 1];
    if (value > white)
      throw new Error(`The PGM image has a pixel of ${value}, above its stated greatest value of ${white}.`);
    grey[pixel] = Math.floor((value * 255) / white);
  }
  return { width, height, grey };
}
