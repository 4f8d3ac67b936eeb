// Draws a map in two layers. Whatever is shaded goes between them, and so never covers a wall.
import type { Grid, Point } from 'anyangle';
import { toCells } from '../model/scenario.ts';
import { brief } from '../model/words.ts';
import { imagesOf } from './map-image.ts';
import type { Pen } from './pen.ts';

export const GRID_LINE_SCALE = 9;
/** A cost's number needs a square of this many pixels. */
const LABEL_SIDE = 15;
const MOST_LABELLED = 100;

export function drawGround(pen: Pen, grid: Grid): void {
  pen.cells(imagesOf(grid, pen.palette).ground.canvas);
}

export function drawWalls(pen: Pen, grid: Grid): void {
  const { viewport, palette } = pen;
  const { width, height } = grid;
  pen.cells(imagesOf(grid, palette).walls.canvas);
  pen.lines(rulings(grid, [0, width], [0, height]), palette.pointer, 1);
  const [first, last] = [viewport.toCells({ x: 0, y: 0 }), viewport.toCells({ x: viewport.width, y: viewport.height })];
  const range = (a: number, b: number, size: number): number[] => {
    const from = Math.max(0, Math.floor(Math.min(a, b)));
    return Array.from({ length: Math.min(size, Math.ceil(Math.max(a, b))) - from }, (_, index) => from + index);
  };
  const [cols, rows] = [range(first.x, last.x, width), range(first.y, last.y, height)];
  if (viewport.scale >= GRID_LINE_SCALE) pen.lines(rulings(grid, cols, rows), palette.line, 1, [], 0.35);
  drawCosts(pen, grid, cols, rows);

  // A band of paper under each link keeps it in sight over walls.
  const links = grid.links.map(({ from, to }) => [toCells(grid, from), toCells(grid, to)]);
  pen.lines(links, palette.paper, 6);
  pen.lines(links, palette.ink, 2, [1, 5]);
  pen.discs(
    links.map(([from]) => from),
    pen.sized(0.25, 3.5, 7),
    palette.paper,
    palette.ink,
    2,
  );
  for (const [index, [, to]] of links.entries())
    pen.discs([to], pen.sized(0.25, 3.5, 7), grid.links[index].oneWay ? palette.ink : palette.paper, palette.ink, 2);
}

/** Each cost stands beside the middle of its link, so that it hides none of a short one. */
export function drawLinkCosts({ context, viewport, palette }: Pen, grid: Grid): void {
  Object.assign(context, {
    font: '700 12px system-ui, sans-serif',
    fillStyle: palette.ink,
    strokeStyle: palette.paper,
    lineWidth: 5,
  });
  for (const { from, to, cost } of grid.links.slice(-MOST_LABELLED)) {
    const [a, b] = [from, to].map((end) => viewport.toScreen(toCells(grid, end)));
    const isLevel = Math.abs(b.x - a.x) >= Math.abs(b.y - a.y);
    const [x, y] = [(a.x + b.x) / 2 + (isLevel ? 0 : 16), (a.y + b.y) / 2 - (isLevel ? 13 : 0)];
    context.strokeText(brief(cost), x, y);
    context.fillText(brief(cost), x, y);
  }
}

/** Lines right across the map. */
export function rulings({ width, height }: Grid, xs: number[], ys: number[]): Point[][] {
  return [
    ...xs.map((x) => [
      { x, y: 0 },
      { x, y: height },
    ]),
    ...ys.map((y) => [
      { x: 0, y },
      { x: width, y },
    ]),
  ];
}

/** Cells say their cost, so that the tint is not the only sign of it. Where they are small, one in each square of several does. */
function drawCosts({ context, viewport, palette }: Pen, grid: Grid, cols: number[], rows: number[]): void {
  const every = viewport.scale >= LABEL_SIDE ? 1 : Math.ceil((2 * LABEL_SIDE) / viewport.scale);
  const isRoomy = viewport.scale >= 24;
  const size = Math.max(9, 0.34 * viewport.scale);
  Object.assign(context, { fillStyle: palette.ink, globalAlpha: 0.6, font: `${size}px system-ui, sans-serif` });
  // A square is sampled along its diagonal, which meets any stroke that crosses it.
  const steps = Array.from({ length: every }, (_, step) => (step + (every >> 1)) % every);
  for (const top of rows.filter((row) => row % every === 0)) {
    for (const left of cols.filter((col) => col % every === 0)) {
      const step = steps.find((each) => ![1, Infinity].includes(grid.getCost(left + each, top + each)));
      if (step === undefined) continue;
      const [col, row] = [left + step, top + step];
      const { x, y } = viewport.toScreen({
        x: col + (isRoomy ? 0.74 : 0.5),
        y: row + 0.5 - (isRoomy ? 0.22 * viewport.flip : 0),
      });
      context.fillText(brief(grid.getCost(col, row)), x, y, (isRoomy ? 0.5 : 0.95) * every * viewport.scale);
    }
  }
  context.globalAlpha = 1;
}
