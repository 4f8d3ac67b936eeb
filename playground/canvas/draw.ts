import type { Cell, Point, Route } from 'anyangle';
import type { Recording } from '../model/recording.ts';
import { type Scenario, toCells } from '../model/scenario.ts';
import { drawCosts, drawGround, drawLanes, drawLinkCosts, drawWalls, GRID_LINE_SCALE } from './draw-map.ts';
import { drawBlocks, drawEvents, drawVertices, shadeEvents, shadeVertices } from './draw-search.ts';
import { marginImage } from './margin-image.ts';
import { type Pen, square } from './pen.ts';

/** All that one canvas shows. */
export interface Picture {
  scenario: Scenario;
  recording?: Recording;
  /** Null for the finished search. */
  frame: number | null;
  route?: Route;
  /** Drawn with the route, for comparison. */
  shortest?: Route;
  rival?: Route;
  /** One sight check between the endpoints, with the cells that it meets. */
  sight?: { clear: boolean; cells: Cell[] };
  /** Draws anything else. It goes under the markers of the start and the goal. */
  overlay?: (pen: Pen) => void;
}

/** These planners reach only a few vertices, far apart. */
const SPARSE = ['visibility-graph', 'anya', 'jps', 'portal-graph'];

export function handleRadius(scale: number): number {
  return Math.max(9, Math.min(13, 0.45 * scale));
}

export function draw(pen: Pen, picture: Picture): void {
  const { scenario, recording, frame, route, shortest, rival, sight } = picture;
  const { grid } = scenario;
  const { palette, viewport } = pen;
  const inCells = (path: Point[]): Point[] => path.map((point) => toCells(grid, point));
  const ends = inCells([scenario.start, scenario.goal]);
  const bold = pen.sized(0.15, 2.5, 4.5);
  const events = frame !== null && recording ? recording.eventsOf(frame) : [];
  const isSparse = route !== undefined && scenario.rule !== 'centers' && SPARSE.includes(route.algorithm);
  const margin = marginImage(scenario, palette);
  drawGround(pen, grid);
  if (margin) pen.cells(margin);
  drawLanes(pen, grid, scenario.lanes ?? []);
  if (recording) shadeVertices(pen, grid, recording, frame ?? recording.frameCount);
  shadeEvents(pen, events);
  drawWalls(pen, grid);
  if (recording && route?.algorithm === 'portal-graph') drawBlocks(pen, grid, recording);
  if (recording) drawVertices(pen, recording, frame ?? recording.frameCount, isSparse);
  drawCosts(pen, grid);

  if (frame !== null && recording) {
    pen.lines([recording.trailAt(recording.lastExpansion(frame))], palette.path, bold / 1.6, [], 0.55);
    const kept = events.at(0)?.polish?.path ?? smoothedSoFar(recording, frame);
    pen.lines([kept], palette.path, bold);
    if (events.at(0)?.polish) pen.discs(kept.slice(1, -1), bold * 0.9, palette.ground, palette.path, bold / 2);
    drawEvents(pen, events);
  } else {
    const path = inCells(route?.path ?? []);
    const starts = [0, ...(route?.links ?? []).map(({ index }) => index + 1)];
    const onFoot = starts.map((start, at) => path.slice(start, starts.at(at + 1)));
    if (scenario.radius > 0)
      pen.lines(onFoot, palette.path, (2 * scenario.radius * viewport.scale) / grid.cellSize, [], 0.18);
    pen.lines(onFoot, palette.path, bold);
    pen.lines(
      starts.slice(1).map((start) => path.slice(start - 1, start + 1)),
      palette.path,
      bold / 1.5,
      [2, 5],
    );
    if (rival) pen.lines([inCells(rival.path)], palette.rival, bold / 1.3, [0.1, 1.6 * bold]);
    if (shortest) pen.lines([inCells(shortest.path)], palette.shortest, bold / 1.7, [1.6 * bold, 1.4 * bold]);
    // A disc's turns lie close together, round the corners.
    if (viewport.scale >= GRID_LINE_SCALE && path.length < 80 && scenario.radius === 0)
      pen.discs(path.slice(1, -1), bold * 0.9, palette.ground, palette.path, bold / 2);
  }
  drawLinkCosts(pen, grid);
  if (sight) {
    const color = sight.clear ? palette.clear : palette.blocked;
    const squares = (cells: Cell[], side: number): Point[][] =>
      cells.map(({ col, row }) => square({ x: col + 0.5, y: row + 0.5 }, side));
    pen.areas(squares(sight.cells, 1), palette.open, 0.25);
    pen.lines(
      squares(
        sight.cells.filter(({ col, row }) => grid.isBlocked(col, row)),
        0.9,
      ),
      palette.blocked,
      3,
    );
    pen.lines([ends], color, bold / 1.5, sight.clear ? [] : [6, 6]);
    pen.badge(
      { x: 0.25 * ends[0].x + 0.75 * ends[1].x, y: 0.25 * ends[0].y + 0.75 * ends[1].y },
      10,
      color,
      sight.clear ? '✓' : '✗',
    );
  }
  picture.overlay?.(pen);
  if (scenario.radius > 0)
    pen.discs(ends, (scenario.radius * viewport.scale) / grid.cellSize, undefined, palette.ink, 1);
  pen.badge(ends[0], handleRadius(viewport.scale), palette.ink, 'S');
  pen.badge(ends[1], handleRadius(viewport.scale), palette.ink, 'G');
}

/** The start, and the vertices that smoothing has decided to keep. */
function smoothedSoFar(recording: Recording, frame: number): Point[] {
  const kept: Point[] = [];
  for (let index = recording.lastExpansion(frame) + 1; index <= frame; index++) {
    for (const { type, yes, from, third } of recording.eventsOf(index))
      if (type === 'smooth' && !yes) kept.push(...(kept.length === 0 ? [from, third] : [third]));
  }
  return kept;
}
