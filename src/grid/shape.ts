// Shapes in world units, and the cells that they cover.
import { checkArray, checkAtLeast, checkOptions, checkPoint, refuse } from './check.ts';
import type { Transform } from './frame.ts';
import { type Box, clamp, type Point, TOLERANCE } from './point.ts';

/** An area in world units. A polygon may be concave. Where it crosses itself, what is enclosed twice is outside. */
export type Shape =
  | { rect: { x: number; y: number; width: number; height: number } }
  | { circle: { x: number; y: number; radius: number } }
  | { polygon: readonly Point[] };

/** A shape after `checkShape`, which turns a rectangle into a polygon. */
type CheckedShape = Exclude<Shape, { rect: unknown }>;

/** The cells of a map that a shape overlaps with some area. */
export class Footprint {
  /** The shape is kept so that a new footprint can be made from it after a `reframe`. */
  readonly shape: CheckedShape;
  /** One box for each stretch of a row, from the top. None overlaps another. */
  readonly boxes: Box[] = [];
  /** For each row from `top` on, the index of its first box. The last entry is the number of boxes. */
  private readonly starts = [0];
  private readonly top: number;

  constructor(shape: Shape, transform: Transform, map: Box) {
    this.shape = checkShape(shape);
    const outline = outlineOf(this.shape, transform, map);
    this.top = Math.max(0, Math.floor(outline.top + TOLERANCE));
    for (let row = this.top; row <= map.bottom && row < outline.bottom - TOLERANCE; row++) {
      outline.cover(row, (from, to) => {
        const left = Math.max(0, from);
        const right = Math.min(map.right, to);
        if (left <= right) this.boxes.push({ left, right, top: row, bottom: row });
      });
      this.starts.push(this.boxes.length);
    }
  }

  /** Is a cell covered? The footprint must have a box in that row. */
  covers(col: number, row: number): boolean {
    const { boxes, starts, top } = this;
    let low = starts[row - top];
    let high = starts[row - top + 1] - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (boxes[middle].right < col) low = middle + 1;
      else high = middle;
    }
    return col >= boxes[low].left && col <= boxes[low].right;
  }
}

/** A shape in cell units. */
interface Outline {
  /** The least y that it reaches. */
  top: number;
  /** The greatest y that it reaches. */
  bottom: number;
  /** Calls `add` for each stretch of covered columns, from left to right. Rows must be asked in order, from the top. */
  cover(row: number, add: (from: number, to: number) => void): void;
}

/** The first and the last column that a stretch of x overlaps. */
const firstCol = (x: number): number => Math.floor(x + TOLERANCE);
const lastCol = (x: number): number => Math.ceil(x - TOLERANCE) - 1;

const NOTHING: Outline = { top: 0, bottom: 0, cover: () => undefined };
const KINDS = ['rect', 'circle', 'polygon'];

/** Returns a copy, so that the caller may go on changing its own shape. */
function checkShape(shape: Shape): CheckedShape {
  checkOptions('A shape', shape, KINDS);
  if (Object.keys(shape).length !== 1) refuse('A shape', 'one of { rect }, { circle } and { polygon }', shape);
  if ('polygon' in shape) return { polygon: checkPolygon(shape.polygon) };
  if ('rect' in shape) return { polygon: cornersOf(shape.rect) };
  const centre = checkPoint('circle', shape.circle);
  return { circle: { ...centre, radius: checkAtLeast('circle.radius', shape.circle.radius, 0) } };
}

function outlineOf(shape: CheckedShape, transform: Transform, map: Box): Outline {
  if ('circle' in shape)
    return circleOutline(transform.toCells(shape.circle), shape.circle.radius / transform.cellSize);
  const points = shape.polygon.map((point) => transform.toCells(point));
  return liesBeside(points, map) ? NOTHING : polygonOutline(points, map.right);
}

/** Is a polygon wholly beyond one side of the map? In a world that streams, most zones are. */
function liesBeside(points: readonly Point[], map: Box): boolean {
  return (
    points.every(({ x }) => x < 0) ||
    points.every(({ y }) => y < 0) ||
    points.every(({ x }) => x > map.right + 1) ||
    points.every(({ y }) => y > map.bottom + 1)
  );
}

function cornersOf(rect: Point & { width: number; height: number }): Point[] {
  const { x, y } = checkPoint('rect', rect);
  const right = x + checkAtLeast('rect.width', rect.width, 0);
  const bottom = y + checkAtLeast('rect.height', rect.height, 0);
  return [
    { x, y },
    { x: right, y },
    { x: right, y: bottom },
    { x, y: bottom },
  ];
}

function checkPolygon(polygon: readonly Point[]): Point[] {
  checkArray('polygon', polygon, 'an array of points');
  if (polygon.length < 3) refuse(`The polygon's length`, 'at least 3', polygon.length);
  return Array.from(polygon, (point, index) => checkPoint(`polygon[${index}]`, point));
}

function circleOutline({ x, y }: Point, radius: number): Outline {
  if (radius === 0) return NOTHING;
  return {
    top: y - radius,
    bottom: y + radius,
    cover(row, add) {
      const gap = y - clamp(y, row, row + 1);
      const reach = Math.sqrt((radius - gap) * (radius + gap));
      add(firstCol(x - reach), lastCol(x + reach));
    },
  };
}

/**
 * A cell is overlapped if an edge runs through it, or else if its centre is inside. Each row looks only at the edges
 * that reach it, and marks where they begin and end among its columns, so that nothing needs sorting.
 */
function polygonOutline(points: Point[], right: number): Outline {
  const edges = points
    .map((point, index) => [points.at(index - 1) as Point, point])
    .map(([a, b]) => (a.y < b.y ? { a, b } : { a: b, b: a }));
  const [first] = points;
  const isFlat = edges.every(
    ({ a, b }) => Math.abs((a.x - first.x) * (b.y - first.y) - (a.y - first.y) * (b.x - first.x)) < 1e-9,
  );
  if (isFlat) return NOTHING;
  edges.sort((p, q) => q.a.y - p.a.y);
  const least = (axis: 'x' | 'y', sign: number): number =>
    sign * points.reduce((best, point) => Math.min(best, sign * point[axis]), Infinity);
  const from = clamp(Math.floor(least('x', 1)), 0, right);
  const to = clamp(Math.floor(least('x', -1)), 0, right);
  /** For each column: how many more edges run through it than through the column before. */
  const entering = new Int32Array(to - from + 2);
  /** For each column: how many edges cross the row's middle between the centre before and this column's centre. */
  const crossed = new Int32Array(to - from + 2);
  const slot = (col: number): number => (clamp(col, from, to + 1) - from) | 0;
  let active: typeof edges = [];
  return {
    top: least('y', 1),
    bottom: least('y', -1),
    cover(row, add) {
      while (edges.length > 0 && edges[edges.length - 1].a.y < row + 1 - TOLERANCE) active.push(...edges.splice(-1));
      active = active.filter(({ b }) => b.y > row + TOLERANCE);
      let low = to - from;
      let high = 0;
      for (const { a, b } of active) {
        const slope = (b.x - a.x) / (b.y - a.y);
        const upper = a.y >= row ? a.x : a.x + slope * (row - a.y);
        const lower = b.y <= row + 1 ? b.x : a.x + slope * (row + 1 - a.y);
        const begins = slot(firstCol(Math.min(upper, lower)));
        const ends = slot(lastCol(Math.max(upper, lower)) + 1);
        entering[begins]++;
        entering[ends]--;
        if (a.y < row + 0.5 && b.y >= row + 0.5) crossed[slot(Math.round(a.x + slope * (row + 0.5 - a.y)))]++;
        low = Math.min(low, begins);
        high = Math.max(high, ends);
      }
      for (let at = low, through = 0, beyond = 0, begun = -1; at <= high; at++) {
        through += entering[at];
        beyond += crossed[at];
        entering[at] = crossed[at] = 0;
        const isCovered = through > 0 || beyond % 2 === 1;
        if (!isCovered && begun >= 0) add(from + begun, from + at - 1);
        if (isCovered !== begun >= 0) begun = isCovered ? at : -1;
      }
    },
  };
}
