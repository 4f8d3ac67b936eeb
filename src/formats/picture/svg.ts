import type { Grid } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import type { Route } from '../../planner/route.ts';
import type { MapReading } from '../reading.ts';
import { BAND_OPACITY, GROUND, LANE, LINK, type PictureOptions, ROUTE_COLORS, Scene, START } from './scene.ts';

export const short = (value: number): number => Number(value.toFixed(4));

/**
 * Draws a map with routes on it, as SVG. A vehicle's route also shows its footprint along the way.
 * Pass a reader's whole result to get unknown space, and ROS maps the right way up.
 */
export function toSvg(
  map: Grid | MapReading,
  routes: Route | readonly Route[] = [],
  options: PictureOptions = {},
): string {
  const scene = new Scene(map, routes, options);
  return svgOf(
    scene,
    scene.routes.flatMap((_, index) => drawRoute(scene, index)),
  );
}

/** The map with its lanes and links, with some elements on top. */
export function svgOf(scene: Scene, elements: string[]): string {
  const { width, height } = scene.grid;
  const { arrows } = scene;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width * scene.scale}" height="${height * scene.scale}">`,
    `<rect width="${width}" height="${height}" fill="${GROUND}"/>`,
    ...drawCells(scene),
    ...(arrows.length > 0 ? [drawDashes(arrows, LANE, scene.lineWidth / 2)] : []),
    ...scene.links.map(({ ends, oneWay }) => drawDashes(scene.dashes(ends, oneWay), LINK, scene.lineWidth / 2)),
    ...elements,
    '</svg>\n',
  ].join('\n');
}

/** One path for each colour, made of the runs of cells that have it. */
function drawCells(scene: Scene): string[] {
  const { width, height } = scene.grid;
  const runs = new Map<string, string[]>();
  for (let line = 0; line < height; line++) {
    for (let col = 0, end = 0; col < width; col = end) {
      const color = scene.colorAt(col, line);
      while (end < width && scene.colorAt(end, line) === color) end++;
      if (color === GROUND) continue;
      if (!runs.has(color)) runs.set(color, []);
      runs.get(color)?.push(`M${col} ${line}h${end - col}v1H${col}z`);
    }
  }
  return [...runs].map(
    ([color, outlines]) => `<path fill="${color}" shape-rendering="crispEdges" d="${outlines.join('')}"/>`,
  );
}

export function listed(points: Point[]): string {
  return points.map(({ x, y }) => `${short(x)},${short(y)}`).join(' ');
}

function drawDashes(strokes: Point[][], color: string, thickness: number): string {
  const outline = strokes.map((stroke) => `M${listed(stroke)}`).join('');
  return `<path d="${outline}" fill="none" stroke="${color}" stroke-width="${short(thickness)}" stroke-linecap="round"/>`;
}

function drawRoute(scene: Scene, index: number): string[] {
  const { radius, lineWidth } = scene;
  const stretches = scene.routes[index];
  const color = ROUTE_COLORS[index % ROUTE_COLORS.length];
  const path = stretches.flat();
  const line = (points: Point[], thickness: number, opacity: number): string =>
    `<polyline points="${listed(points)}" fill="none" stroke="${color}" stroke-width="${short(thickness)}" stroke-opacity="${opacity}" stroke-linejoin="round" stroke-linecap="round"/>`;
  const lines = (thickness: number, opacity: number): string[] =>
    stretches.map((stretch) => line([stretch[0], ...stretch], thickness, opacity));
  const dot = ({ x, y }: Point, fill: string, outline: string): string =>
    `<circle cx="${short(x)}" cy="${short(y)}" r="${short(2.2 * lineWidth)}" fill="${fill}" stroke="${outline}" stroke-width="${short(lineWidth)}"/>`;
  return [
    ...(radius > 0 ? lines(2 * radius, BAND_OPACITY) : []),
    ...scene.outlinesOf(index).map(({ points, thickness, opacity }) => line(points, thickness, opacity)),
    ...lines(lineWidth, 1),
    ...scene.linksOf(stretches).map((ends) => drawDashes(scene.dashes(ends, false), color, lineWidth)),
    dot(path[0], GROUND, START),
    dot(path[path.length - 1], color, color),
  ];
}
