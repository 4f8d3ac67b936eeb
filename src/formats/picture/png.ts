import { encode } from 'fast-png';
import type { Grid } from '../../grid/grid.ts';
import { clamp, distance, lerp, type Point } from '../../grid/point.ts';
import type { Route } from '../../planner/route.ts';
import type { MapReading } from '../reading.ts';
import { BAND_OPACITY, GROUND, LANE, LINK, type PictureOptions, ROUTE_COLORS, Scene, START } from './scene.ts';

const channelsOf = (color: string): number[] => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/** The picture of `toSvg`, as the bytes of a PNG file. */
export function toPng(
  map: Grid | MapReading,
  routes: Route | readonly Route[] = [],
  options: PictureOptions = {},
): Uint8Array {
  const scene = new Scene(map, routes, options);
  const { scale, radius, lineWidth } = scene;
  const width = scene.grid.width * scale;
  const height = scene.grid.height * scale;
  const data = new Uint8Array(3 * width * height);
  const palette = new Map<string, number[]>();
  for (let pixel = 0; pixel < width * height; pixel++) {
    const color = scene.colorAt(Math.floor((pixel % width) / scale), Math.floor(pixel / width / scale));
    const channels = palette.get(color) ?? channelsOf(color);
    palette.set(color, channels);
    for (let channel = 0; channel < 3; channel++) data[3 * pixel + channel] = channels[channel];
  }

  const stroke = (path: Point[], halfWidth: number, color: string, opacity = 1): void => {
    const channels = channelsOf(color);
    const points = path.map(({ x, y }) => ({ x: x * scale, y: y * scale }));
    for (const [pixel, share] of coverage(points, halfWidth * scale, width, height)) {
      for (const [channel, value] of channels.entries())
        data[3 * pixel + channel] += (value - data[3 * pixel + channel]) * share * opacity;
    }
  };
  for (const arrow of scene.arrows) stroke(arrow, lineWidth / 4, LANE);
  for (const { ends, oneWay } of scene.links)
    for (const dash of scene.dashes(ends, oneWay)) stroke(dash, lineWidth / 4, LINK);
  for (const [index, stretches] of scene.routes.entries()) {
    const color = ROUTE_COLORS[index % ROUTE_COLORS.length];
    const path = stretches.flat();
    for (const stretch of radius > 0 ? stretches : []) stroke(stretch, radius, color, BAND_OPACITY);
    for (const { points, thickness, opacity } of scene.outlinesOf(index)) stroke(points, thickness / 2, color, opacity);
    const dashes = scene.linksOf(stretches).flatMap((ends) => scene.dashes(ends, false));
    for (const line of [...stretches, ...dashes]) stroke(line, lineWidth / 2, color);
    stroke(path.slice(0, 1), 2.7 * lineWidth, START);
    stroke(path.slice(0, 1), 1.7 * lineWidth, GROUND);
    stroke(path.slice(-1), 2.7 * lineWidth, color);
  }
  return encode({ width, height, data, channels: 3 });
}

/** How much of each pixel lies within `reach` of a path. */
function coverage(path: Point[], reach: number, width: number, height: number): Map<number, number> {
  const shares = new Map<number, number>();
  for (const [index, b] of path.entries()) {
    const a = path[index - 1] ?? b;
    const squared = distance(a, b) ** 2 || 1;
    for (
      let row = Math.max(0, Math.floor(Math.min(a.y, b.y) - reach - 1));
      row < Math.min(height, Math.max(a.y, b.y) + reach + 1);
      row++
    ) {
      // Only the stretch of the segment that is about level with this row can come near it.
      const ends = [-1, 1].map(
        (side) =>
          lerp(a, b, a.y === b.y ? (side + 1) / 2 : clamp((row + side * (reach + 2) - a.y) / (b.y - a.y), 0, 1)).x,
      );
      for (
        let col = Math.max(0, Math.floor(Math.min(...ends) - reach - 1));
        col < Math.min(width, Math.max(...ends) + reach + 1);
        col++
      ) {
        const centre = { x: col + 0.5, y: row + 0.5 };
        const along = clamp(((centre.x - a.x) * (b.x - a.x) + (centre.y - a.y) * (b.y - a.y)) / squared, 0, 1);
        const share = Math.min(1, reach + 0.5 - distance(centre, lerp(a, b, along)));
        if (share > (shares.get(row * width + col) ?? 0)) shares.set(row * width + col, share);
      }
    }
  }
  return shares;
}
