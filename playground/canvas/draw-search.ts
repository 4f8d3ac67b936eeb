// Draws what a recording holds: the vertices reached so far, and the events of one frame.
import type { Grid, Point } from 'anyangle';
import type { Event, Recording } from '../model/recording.ts';
import { rulings } from './draw-map.ts';
import { CellImage } from './map-image.ts';
import { pixelOf } from './palette.ts';
import { type Pen, square } from './pen.ts';

/** Below this many pixels to a cell, vertices are single pixels and have no pointers. */
const DETAIL_SCALE = 7;
/** A pointer shows the direction of a parent, not the whole way to it. In cells. */
const POINTER = 0.62;

const MOST_DOTS = 5000;
/** The side of the portal graph's blocks, in cells. */
const BLOCK = 16;

const overlays = new WeakMap<Grid, CellImage>();

/** Where cells are too small for markers, each vertex colours the cell that it lies in. */
export function shadeVertices(pen: Pen, grid: Grid, recording: Recording, frame: number): void {
  const { viewport, palette } = pen;
  if (viewport.scale >= DETAIL_SCALE) return;
  const overlay = overlays.get(grid) ?? new CellImage(grid.width, grid.height);
  const closedPixel = pixelOf(palette.ground, palette.closed, 0.4);
  const openPixel = pixelOf(palette.open);
  overlays.set(grid, overlay);
  overlay.pixels.fill(0);
  recording.forEachVertex(frame, (x, y, closed) => {
    overlay.pixels[Math.min(grid.height - 1, y | 0) * grid.width + Math.min(grid.width - 1, x | 0)] = closed
      ? closedPixel
      : openPixel;
  });
  pen.cells(overlay.show());
}

/**
 * Draws the borders of the blocks, on which the portals lie.
 * For a disc they are shifted off the grid lines. The shift is taken to be the one that most of its portals have.
 */
export function drawBlocks(pen: Pen, grid: Grid, recording: Recording): void {
  const votes = new Map([0, 0.5, 1].map((offset) => [offset, 0]));
  recording.forEachVertex(Math.min(recording.frameCount, 200), (x, y) => {
    for (const offset of [x % BLOCK, y % BLOCK]) if (votes.has(offset)) votes.set(offset, (votes.get(offset) ?? 0) + 1);
  });
  const [[offset]] = [...votes].sort((a, b) => b[1] - a[1]);
  const borders = (size: number): number[] =>
    Array.from({ length: (size - offset - 0.1) / BLOCK }, (_, block) => BLOCK * (block + 1) + offset);
  if (BLOCK * pen.viewport.scale > 12)
    pen.lines(rulings(grid, borders(grid.width), borders(grid.height)), pen.palette.closed, 1, [4, 4], 0.6);
}

/** With `sparse`, there is room to draw each pointer all the way to its parent. */
export function drawVertices(pen: Pen, recording: Recording, frame: number, sparse: boolean): void {
  const { viewport, palette } = pen;
  if (viewport.scale < DETAIL_SCALE) {
    if (!sparse) return;
    const dots: Point[] = [];
    recording.forEachVertex(frame, (x, y, closed) => {
      if (closed && dots.length < MOST_DOTS) dots.push({ x, y });
    });
    pen.discs(dots, 1.5, palette.closed);
    return;
  }

  const first = viewport.toCells({ x: 0, y: 0 });
  const last = viewport.toCells({ x: viewport.width, y: viewport.height });
  const top = Math.min(first.y, last.y) - 1;
  const bottom = Math.max(first.y, last.y) + 1;
  const closedOnes: Point[] = [];
  const openOnes: Point[] = [];
  const pointers: Point[][] = [];
  recording.forEachVertex(frame, (x, y, closed, event) => {
    const isOutOfView = x < first.x - 1 || x > last.x + 1 || y < top || y > bottom;
    if (isOutOfView) return;
    (closed ? closedOnes : openOnes).push({ x, y });
    const { from } = recording.event(event);
    const share = sparse ? 1 : Math.min(1, POINTER / Math.hypot(from.x - x, from.y - y));
    pointers.push([
      { x, y },
      { x: x + (from.x - x) * share, y: y + (from.y - y) * share },
    ]);
  });
  const onCentres =
    !sparse && closedOnes.length > 1 && closedOnes.slice(1, 3).every(({ x, y }) => x % 1 === 0.5 && y % 1 === 0.5);
  if (onCentres)
    pen.areas(
      closedOnes.map((centre) => square(centre, 1)),
      palette.closed,
      0.16,
    );
  pen.lines(pointers, palette.pointer, pen.sized(0.04, 0.8, 1.4));
  pen.discs(closedOnes, pen.sized(onCentres ? 0.08 : 0.12, 1.4, 4), palette.closed);
  pen.discs(openOnes, pen.sized(0.15, 2, 6), palette.ground, palette.open, pen.sized(0.07, 1.2, 2.2));
}

/** Anya's intervals, and AP Theta*'s windows. */
export function shadeEvents(pen: Pen, events: Event[]): void {
  for (const { type, at, from, third, fourth } of events) {
    if (type === 'interval') pen.areas([[from, at, third]], pen.palette.open, 0.28);
    if (type === 'window') drawWindow(pen, from, at, third, fourth);
  }
}

export function drawEvents(pen: Pen, events: Event[]): void {
  const { palette } = pen;
  const width = pen.sized(0.06, 1.5, 2.5);
  for (const { type, at, from, third } of events) {
    if (type === 'interval' || type === 'queue')
      pen.lines([[at, third]], palette.open, type === 'queue' ? width : 2 * width);
    if (type === 'offer') pen.lines([[at, from]], palette.pointer, 1, [], 0.7);
  }
  const checks = events.filter(({ type }) => type === 'sight' || type === 'smooth');
  for (const { at, from, yes } of checks)
    pen.lines([[from, at]], yes ? palette.clear : palette.blocked, width, yes ? [] : [2 * width, 2 * width]);
  for (const { type, at, from } of events) {
    if (type === 'repair') pen.lines([[at, from]], palette.ink, 1.6 * width);
    if (type === 'repair') pen.discs([from], 2 * width, palette.ink);
    if (type === 'expand') pen.discs([at], pen.sized(0.4, 6, 16), undefined, palette.ink, width);
  }
  // A check on the expanded vertex itself is marked halfway, where the mark hides nothing.
  for (const { at, from, yes } of checks) {
    const where = checks.length === 1 ? { x: (at.x + from.x) / 2, y: (at.y + from.y) / 2 } : at;
    pen.badge(where, pen.sized(0.28, 5, 10), yes ? palette.clear : palette.blocked, yes ? '✓' : '✗');
  }
}

/**
 * Draws AP Theta*'s window as a wedge from the parent.
 * A side with no bound gets no edge line, and opens to an eighth of a turn, which is as far as a neighbour can lie.
 */
function drawWindow(pen: Pen, parent: Point, vertex: Point, low: Point, high: Point): void {
  const heading = Math.atan2(vertex.y - parent.y, vertex.x - parent.x);
  const reach = Math.hypot(vertex.x - parent.x, vertex.y - parent.y) + 1.6;
  const [from, to] = [low, high].map((bound, side) => {
    const angle = Math.atan2(bound.y - parent.y, bound.x - parent.x) - heading;
    return Number.isNaN(angle) ? (side - 0.5) * (Math.PI / 2) : Math.atan2(Math.sin(angle), Math.cos(angle));
  });
  const ray = (angle: number): Point => ({
    x: parent.x + reach * Math.cos(heading + angle),
    y: parent.y + reach * Math.sin(heading + angle),
  });
  pen.areas(
    [[parent, ...Array.from({ length: 17 }, (_, index) => ray(from + ((to - from) * index) / 16))]],
    pen.palette.open,
    0.28,
  );
  pen.lines(
    [...(Number.isNaN(low.x) ? [] : [[parent, ray(from)]]), ...(Number.isNaN(high.x) ? [] : [[parent, ray(to)]])],
    pen.palette.open,
    2,
  );
}
