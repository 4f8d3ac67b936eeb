// The BMP libraries on npm either need Node's Buffer or misread palettes, and the readers must run in browsers.
import { lowestBit } from '../../grid/bit-grid.ts';
import { checkSize } from '../../grid/grid.ts';
import { type GreyImage, luminance, packedSample, viewOf } from './image.ts';

/** The bytes of the header that every BMP file begins with. */
const FILE_HEADER = 14;
/** The bytes of the next header, in the oldest Windows form that is read. Later forms are longer. */
const INFO_HEADER = 40;
/** The "compression" that stores plain pixels, with a bit mask for each channel in the header. */
const BIT_FIELDS = 3;

/** Uncompressed Windows bitmaps of 1 to 32 bits. */
export function decodeBmp(bytes: Uint8Array): GreyImage {
  const view = viewOf(bytes);
  const word = (at: number): number => {
    if (at + 4 > bytes.length) throw new Error('The BMP image is truncated.');
    return view.getInt32(at, true);
  };
  const pixelsAt = word(10);
  const headerSize = word(14);
  const width = word(18);
  const rows = word(22);
  const depth = word(26) >> 16;
  const compression = word(30);
  if (headerSize < INFO_HEADER || ![0, BIT_FIELDS].includes(compression) || ![1, 4, 8, 16, 24, 32].includes(depth)) {
    throw new Error('Only uncompressed Windows BMP images can be read. Save it as PNG.');
  }
  const height = Math.abs(rows);
  checkSize(width, height);
  const rowBytes = 4 * Math.ceil((width * depth) / 32);
  if (pixelsAt < FILE_HEADER || pixelsAt + rowBytes * height > bytes.length)
    throw new Error(`The BMP image is truncated: it is too short for ${width} × ${height} pixels.`);

  const usual = depth === 16 ? [0x7c00, 0x3e0, 0x1f] : [0xff0000, 0xff00, 0xff];
  const [red, green, blue] = compression === BIT_FIELDS ? [word(54), word(58), word(62)] : usual;
  const opacity = compression === BIT_FIELDS && headerSize > 52 ? word(66) : 0;
  const channel = (color: number, mask: number): number =>
    mask === 0 ? 0 : Math.round((255 * ((color & mask) >>> lowestBit(mask))) / (mask >>> lowestBit(mask)));
  const grey = new Uint8Array(width * height);
  const alpha = opacity === 0 ? undefined : new Uint8Array(width * height);
  for (let row = 0; row < height; row++) {
    // Rows are stored bottom-up unless the height is negative.
    const start = pixelsAt + (rows > 0 ? height - 1 - row : row) * rowBytes;
    for (let col = 0; col < width; col++) {
      let color = depth <= 8 ? word(FILE_HEADER + headerSize + 4 * packedSample(bytes, start, col, depth)) : 0;
      for (let byte = 0; depth > 8 && byte < depth / 8; byte++)
        color |= bytes[start + (col * depth) / 8 + byte] << (8 * byte);
      grey[row * width + col] = luminance(channel(color, red), channel(color, green), channel(color, blue));
      if (alpha) alpha[row * width + col] = channel(color, opacity);
    }
  }
  return { width, height, grey, alpha };
}
