// Shapes in world units, and the cells that they cover.
import { checkArray, checkAtLeast, checkOptions, checkPoint, refuse } from './check.ts';
import type { Transform } from './frame.ts';
import { type Box, clamp, type Point, TOLERANCE } from './point.ts';

/** An area in world units. A polygon may be concave. Where it crosses itself, what is enclosed twice is outside. */
export type Shape =
  | { rect: { x: number; y: number; width: number; height: number } }
  | { circle: { x: number; y: number; radius: number } }
  | { polygon: readonly Point[] };

/** Cells of one row, both ends included. */
export type Span = readonly [from: number, to: number];

/** The cells of a map that a shape overlaps with some area. */
export class Footprint {
  /** The spans of each row from `top` on. They may overlap. */
  private readonly rows: Span[][] = [];
  private readonly top: number;

  constructor(shape: Shape, transform: Transform, map: Box) {
    const outline = outlineOf(shape, transform);
    this.top = Math.max(0, Math.floor(outline.top + TOLERANCE));
    for (let row = this.top; row <= map.bottom && row < outline.bottom - TOLERANCE; row++) {
      const spans = outline
        .stretchesIn(row)
        .map(([left, right]): Span => [
          Math.max(0, Math.floor(left + TOLERANCE)),
          Math.min(map.right, Math.ceil(right - TOLERANCE) - 1),
        ]);
      this.rows.push(spans.filter(([from, to]) => from <= to));
    }
  }

  spansIn(row: number): readonly Span[] {
    return row >= this.top && row < this.top + this.rows.length ? this.rows[row - this.top] : [];
  }

  /** One box for each span. */
  get boxes(): Box[] {
    return this.rows.flatMap((spans, index) =>
      spans.map(([left, right]) => ({ left, right, top: this.top + index, bottom: this.top + index })),
    );
  }
}

/** A shape in cells: how far it reaches up and down, and the stretches of x that it takes up in a row. */
interface Outline {
  top: number;
  bottom: number;
  stretchesIn(row: number): [left: number, right: number][];
}

const NOTHING: Outline = { top: 0, bottom: 0, stretchesIn: () => [] };
const KINDS = ['rect', 'circle', 'polygon'];

function outlineOf(shape: Shape, transform: Transform): Outline {
  checkOptions('A shape', shape, KINDS);
  if (Object.keys(shape).length !== 1) refuse('A shape', 'one of { rect }, { circle } and { polygon }', shape);
  if ('circle' in shape) {
    const centre = transform.toCells(checkPoint('circle', shape.circle));
    return circleOutline(centre, checkAtLeast('circle.radius', shape.circle.radius, 0) / transform.cellSize);
  }
  const points = 'rect' in shape ? cornersOf(shape.rect) : checkPolygon(shape.polygon);
  return polygonOutline(points.map((point) => transform.toCells(point)));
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
    stretchesIn(row) {
      const gap = y - clamp(y, row, row + 1);
      const reach = Math.sqrt((radius - gap) * (radius + gap));
      return [[x - reach, x + reach]];
    },
  };
}

/** A cell is overlapped if an edge runs through it, or else if the middle of its row is inside there. */
function polygonOutline(points: Point[]): Outline {
  const edges = points.map((point, index) => [points.at(index - 1) as Point, point]);
  const [first] = points;
  const isFlat = edges.every(
    ([a, b]) => Math.abs((a.x - first.x) * (b.y - first.y) - (a.y - first.y) * (b.x - first.x)) < 1e-9,
  );
  if (isFlat) return NOTHING;
  return {
    top: points.reduce((least, { y }) => Math.min(least, y), Infinity),
    bottom: points.reduce((most, { y }) => Math.max(most, y), -Infinity),
    stretchesIn(row) {
      const stretches: [number, number][] = [];
      const crossings: number[] = [];
      for (const [a, b] of edges) {
        if (Math.max(a.y, b.y) <= row + TOLERANCE || Math.min(a.y, b.y) >= row + 1 - TOLERANCE) continue;
        const xAt = (y: number): number => a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y);
        const ends = [a, b].map(({ x, y }) => (y >= row && y <= row + 1 ? x : xAt(clamp(y, row, row + 1))));
        stretches.push([Math.min(...ends), Math.max(...ends)]);
        if (a.y < row + 0.5 !== b.y < row + 0.5) crossings.push(xAt(row + 0.5));
      }
      crossings.sort((p, q) => p - q);
      for (let index = 0; index < crossings.length; index += 2)
        stretches.push([crossings[index], crossings[index + 1]]);
      return stretches;
    },
  };
}
