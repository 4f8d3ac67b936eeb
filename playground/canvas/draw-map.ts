// Draws a map in two layers. Whatever is shaded goes between them, and so never covers a wall.
import type { Grid, Point } from 'anyangle';
import { type Lane, toCells, zoneOf } from '../model/scenario.ts';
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
  pen.cells(imagesOf(grid, palette).walls.canvas);
  pen.lines(rulings(grid, [0, grid.width], [0, grid.height]), palette.pointer, 1);
  if (viewport.scale >= GRID_LINE_SCALE) pen.lines(rulings(grid, ...inView(pen, grid)), palette.line, 1, [], 0.35);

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
  for (const [index, [from, to]] of links.entries()) {
    if (grid.links[index].oneWay) pen.areas([arrowhead(pen, from, to, pen.sized(0.7, 12, 18))], palette.ink, 1);
    else pen.discs([to], pen.sized(0.25, 3.5, 7), palette.paper, palette.ink, 2);
  }
}

/** The columns and the rows that the canvas shows. */
function inView({ viewport }: Pen, { width, height }: Grid): [cols: number[], rows: number[]] {
  const first = viewport.toCells({ x: 0, y: 0 });
  const last = viewport.toCells({ x: viewport.width, y: viewport.height });
  const range = (a: number, b: number, size: number): number[] => {
    const from = Math.max(0, Math.floor(Math.min(a, b)));
    return Array.from({ length: Math.min(size, Math.ceil(Math.max(a, b))) - from }, (_, index) => from + index);
  };
  return [range(first.x, last.x, width), range(first.y, last.y, height)];
}

/** The three points of an arrowhead: a barb, the tip at `to`, and the other barb. `length` is in pixels. */
export function arrowhead({ viewport }: Pen, from: Point, to: Point, length: number): Point[] {
  const share = length / viewport.scale / Math.hypot(to.x - from.x, to.y - from.y);
  const dx = share * (from.x - to.x);
  const dy = share * (from.y - to.y);
  return [
    { x: to.x + dx + 0.45 * dy, y: to.y + dy - 0.45 * dx },
    to,
    { x: to.x + dx - 0.45 * dy, y: to.y + dy + 0.45 * dx },
  ];
}

/** A tinted strip with chevrons along it. */
export function drawLanes(pen: Pen, grid: Grid, lanes: readonly Lane[]): void {
  for (const lane of lanes) {
    const [from, to] = [lane.from, lane.to].map((end) => toCells(grid, end));
    const [shape, { direction }] = zoneOf(lane);
    const ahead = toCells(grid, { x: lane.from.x + direction.x, y: lane.from.y + direction.y });
    const count = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / Math.max(1.5, 24 / pen.viewport.scale));
    const chevrons = Array.from({ length: count + 1 }, (_, index) => {
      const tip = { x: from.x + ((to.x - from.x) * index) / count, y: from.y + ((to.y - from.y) * index) / count };
      return arrowhead(pen, { x: tip.x + from.x - ahead.x, y: tip.y + from.y - ahead.y }, tip, pen.sized(0.4, 6, 12));
    });
    pen.areas([shape.polygon.map((corner) => toCells(grid, corner))], pen.palette.rival, 0.14);
    pen.lines(chevrons, pen.palette.rival, 1.5);
  }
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
    const x = (a.x + b.x) / 2 + (isLevel ? 0 : 16);
    const y = (a.y + b.y) / 2 - (isLevel ? 13 : 0);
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

/**
 * Writes each cell's cost on it, so that the tint is not the only sign of the cost.
 * Where cells are small, only one cell in each square of several gets a label.
 * Labels go over a search's markers, and have a rim of the ground's colour to keep them legible.
 */
export function drawCosts(pen: Pen, grid: Grid): void {
  const { context, viewport, palette } = pen;
  const [cols, rows] = inView(pen, grid);
  const every = viewport.scale >= LABEL_SIDE ? 1 : Math.ceil((2 * LABEL_SIDE) / viewport.scale);
  const isRoomy = viewport.scale >= 24;
  const size = Math.max(9, 0.34 * viewport.scale);
  Object.assign(context, {
    fillStyle: palette.ink,
    strokeStyle: palette.ground,
    lineWidth: 3,
    font: `${size}px system-ui, sans-serif`,
  });
  // A square is sampled along its diagonal, which meets any stroke that crosses it.
  const steps = Array.from({ length: every }, (_, step) => (step + (every >> 1)) % every);
  for (const top of rows.filter((row) => row % every === 0)) {
    for (const left of cols.filter((col) => col % every === 0)) {
      const step = steps.find((each) => ![1, Infinity].includes(grid.getCost(left + each, top + each)));
      if (step === undefined) continue;
      const col = left + step;
      const row = top + step;
      const { x, y } = viewport.toScreen({
        x: col + (isRoomy ? 0.74 : 0.5),
        y: row + 0.5 - (isRoomy ? 0.22 * viewport.flip : 0),
      });
      const label = [brief(grid.getCost(col, row)), x, y, (isRoomy ? 0.5 : 0.95) * every * viewport.scale] as const;
      context.globalAlpha = 0.85;
      context.strokeText(...label);
      context.globalAlpha = 0.75;
      context.fillText(...label);
    }
  }
  context.globalAlpha = 1;
}
