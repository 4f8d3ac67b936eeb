import { Grid } from '../../grid/grid.ts';
import type { MapReading } from '../reading.ts';
import { decodeBmp } from './bmp.ts';
import type { GreyImage } from './image.ts';
import { decodePgm } from './pgm.ts';
import { decodePng } from './png.ts';

/** Tells the type from the first bytes, not from the name. Returns nothing if they are not those of an image. */
export function decodeImage(bytes: Uint8Array): GreyImage | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 10));
  if (start.startsWith('\x89PNG')) return decodePng(bytes);
  if (start.startsWith('BM') && start.includes('\0')) return decodeBmp(bytes);
  if (/^P[1-7](#|\s+([\d#]|$|WIDTH))/.test(start)) return decodePgm(bytes);
  if (start.startsWith('\xef\xbb\xbfP2')) return decodePgm(bytes.subarray(3));
  if (/^(\xff\xd8\xff|GIF8|RIFF|II\*|MM.\*)/.test(start))
    throw new Error('JPEG, GIF, WebP and TIFF images cannot be read. Save it as PNG.');
  return undefined;
}

/** A bare image, laid on white paper: dark is wall. */
export function fromImage({ width, height, grey, alpha }: GreyImage): MapReading {
  const darkness = (pixel: number): number => ((255 - grey[pixel]) * (alpha?.[pixel] ?? 255)) / 255;
  const grid = Grid.fromCosts(width, height, (col, row) => (darkness(row * width + col) > 127.5 ? Infinity : 1));
  const notes = ['Dark pixels are walls, and light or transparent ones are free. One pixel is one unit.'];
  // ROS's map savers write 205 for unexplored space, and 254 for free space.
  if (grey.includes(205) && grey.includes(254))
    notes.push(
      'This looks like the image of a ROS map. Open its YAML file instead, to get its scale and its unknown space.',
    );
  return { grid, notes };
}
