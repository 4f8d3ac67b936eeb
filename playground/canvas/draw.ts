import type { Cell, Point, Route } from 'anyangle';
import type { Recording } from '../model/recording.ts';
import { type Scenario, toCells } from '../model/scenario.ts';
import { drawEvents, drawVertices } from './draw-search.ts';
import { imageOf } from './map-image.ts';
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
}

/** These planners reach only a few vertices, far apart. */
const SPARSE = ['visibility-graph', 'anya', 'jps'];
const GRID_LINE_SCALE = 9;

export function handleRadius(scale: number): number {
  return Math.max(9, Math.min(13, 0.45 * scale));
}

export function draw(pen: Pen, picture: Picture, cursor: Cell | undefined): void {
  const { scenario, recording, frame, route, shortest, rival, sight } = picture;
  const { grid } = scenario;
  const { palette, viewport } = pen;
  const inCells = (path: Point[]): Point[] => path.map((point) => toCells(grid, point));
  const ends = inCells([scenario.start, scenario.goal]);
  const bold = pen.sized(0.15, 2.5, 4.5);
  drawMap(pen, scenario);
  if (recording)
    drawVertices(
      pen,
      grid,
      recording,
      frame ?? recording.frameCount,
      route !== undefined && scenario.rule !== 'centers' && SPARSE.includes(route.algorithm),
    );

  if (frame !== null && recording) {
    pen.lines([recording.trailAt(Math.min(frame, recording.lastExpansion))], palette.path, bold / 1.6, [], 0.55);
    const kept = smoothedSoFar(recording, frame);
    if (kept.length > 0) pen.lines([[ends[0], ...kept]], palette.path, bold);
    drawEvents(pen, recording.eventsOf(frame));
  } else {
    const path = inCells(route?.path ?? []);
    if (scenario.radius > 0)
      pen.lines([path], palette.path, (2 * scenario.radius * viewport.scale) / grid.cellSize, [], 0.18);
    pen.lines([path], palette.path, bold);
    if (rival) pen.lines([inCells(rival.path)], palette.rival, bold / 1.3, [0.1, 1.6 * bold]);
    if (shortest) pen.lines([inCells(shortest.path)], palette.shortest, bold / 1.7, [1.6 * bold, 1.4 * bold]);
    if (viewport.scale >= GRID_LINE_SCALE && path.length < 80)
      pen.discs(path.slice(1, -1), bold * 0.9, palette.ground, palette.path, bold / 2);
  }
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
  if (scenario.radius > 0)
    pen.discs(ends, (scenario.radius * viewport.scale) / grid.cellSize, undefined, palette.ink, 1);
  pen.badge(ends[0], handleRadius(viewport.scale), palette.ink, 'S');
  pen.badge(ends[1], handleRadius(viewport.scale), palette.ink, 'G');
  if (cursor)
    pen.lines(
      [square({ x: cursor.col + 0.5, y: cursor.row + 0.5 }, Math.max(1, 8 / viewport.scale))],
      palette.rival,
      3,
    );
}

function drawMap(pen: Pen, { grid }: Scenario): void {
  const { viewport, palette, context } = pen;
  const { width, height } = grid;
  pen.cells(imageOf(grid, palette));
  pen.lines(
    [
      [
        [0, 0],
        [width, 0],
        [width, height],
        [0, height],
        [0, 0],
      ].map(([x, y]) => ({ x, y })),
    ],
    palette.pointer,
    1,
  );
  if (viewport.scale < GRID_LINE_SCALE) return;
  const [first, last] = [viewport.toCells({ x: 0, y: 0 }), viewport.toCells({ x: viewport.width, y: viewport.height })];
  const range = (a: number, b: number, size: number): number[] => {
    const from = Math.max(0, Math.floor(Math.min(a, b)));
    return Array.from({ length: Math.min(size, Math.ceil(Math.max(a, b))) - from }, (_, index) => from + index);
  };
  const [cols, rows] = [range(first.x, last.x, width), range(first.y, last.y, height)];
  pen.lines(
    [
      ...cols.map((x) => [
        { x, y: 0 },
        { x, y: height },
      ]),
      ...rows.map((y) => [
        { x: 0, y },
        { x: width, y },
      ]),
    ],
    palette.line,
    1,
    [],
    0.35,
  );
  // Where there is room, a cell says its cost, so that the tint is not the only sign of it.
  if (viewport.scale < 2 * GRID_LINE_SCALE) return;
  Object.assign(context, {
    fillStyle: palette.ink,
    globalAlpha: 0.55,
    font: `${0.34 * viewport.scale}px system-ui, sans-serif`,
  });
  for (const row of rows) {
    for (const col of cols) {
      const cost = grid.getCost(col, row);
      const { x, y } = viewport.toScreen({ x: col + 0.74, y: row + 0.5 - 0.22 * viewport.flip });
      if (cost !== 1 && cost < Infinity) context.fillText(String(Number(cost.toPrecision(2))), x, y);
    }
  }
  context.globalAlpha = 1;
}

/** The vertices that smoothing has decided to keep. */
function smoothedSoFar(recording: Recording, frame: number): Point[] {
  const kept: Point[] = [];
  for (let index = recording.lastExpansion + 1; index <= frame; index++) {
    for (const { type, yes, third } of recording.eventsOf(index)) if (type === 'smooth' && !yes) kept.push(third);
  }
  return kept;
}
