// Turns Tiled's objects into outlines, and outlines into cells.
import type { Grid } from '../../grid/grid.ts';
import { lerp, type Point } from '../../grid/point.ts';
import { crossings } from '../../grid/walk.ts';
import type { Shape } from './schema.ts';
import type { Tile } from './tiles.ts';

export interface Outline {
  points: Point[];
  /** A polyline has no inside. */
  closed: boolean;
}

const ELLIPSE_SIDES = 32;
/** A shape must reach this far into a cell to block it. Tiled rounds what it saves. */
const OVERLAP = 1e-4;
const [FLIPPED_ACROSS, FLIPPED_UP, TRANSPOSED] = [0x80000000, 0x40000000, 0x20000000];

function rectangle(left: number, top: number, width: number, height: number): Point[] {
  return [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ].map(([across, down]) => ({ x: left + across * width, y: top + down * height }));
}

/** In the pixels that the shape is placed in. Points and text have none. A tile object hangs from its `alignment`. */
export function outlineOf(shape: Shape, alignment = 'topleft'): Outline | undefined {
  const { width, height, polygon, polyline } = shape;
  if (shape.point || shape.text || (!polygon && !polyline && width === 0 && height === 0)) return undefined;
  const left = alignment.endsWith('left') ? 0 : alignment.endsWith('right') ? -width : -width / 2;
  const top = alignment.startsWith('top') ? 0 : alignment.startsWith('bottom') ? -height : -height / 2;
  const points = polygon ?? polyline ?? (shape.ellipse ? ellipse(width, height) : rectangle(left, top, width, height));
  const [cos, sin] = [Math.cos((shape.rotation * Math.PI) / 180), Math.sin((shape.rotation * Math.PI) / 180)];
  const closed = !polyline && (polygon !== undefined || width * height !== 0);
  return {
    points: points.map(({ x, y }) => ({ x: shape.x + x * cos - y * sin, y: shape.y + x * sin + y * cos })),
    closed,
  };
}

/** A polygon just outside the ellipse, which touches its bounding box and does not pass it. */
function ellipse(width: number, height: number): Point[] {
  const grown = 1 / Math.cos(Math.PI / ELLIPSE_SIDES);
  return Array.from({ length: ELLIPSE_SIDES }, (_, side) => {
    const angle = (2 * Math.PI * (side + 0.5)) / ELLIPSE_SIDES;
    return { x: (width / 2) * (1 + grown * Math.cos(angle)), y: (height / 2) * (1 + grown * Math.sin(angle)) };
  });
}

/** Moves a point of a tile's image to where it is drawn. The image stands on the bottom-left corner of its place. */
export function placeOnTile(point: Point, tile: Tile, flags: number, bottomLeft: Point): Point {
  const [x, y, width, height] =
    flags & TRANSPOSED ? [point.y, point.x, tile.height, tile.width] : [point.x, point.y, tile.width, tile.height];
  const drawn = tile.drawn ?? { x: width, y: height };
  return {
    x: bottomLeft.x + tile.offset.x + (drawn.x / width) * (flags & FLIPPED_ACROSS ? width - x : x),
    y: bottomLeft.y + tile.offset.y - (drawn.y / height) * (flags & FLIPPED_UP ? y : height - y),
  };
}

/** Moves a point of a tile's image into the box of an object that shows it, however that is stretched and turned. */
export function placeOnObject(point: Point, tile: Tile, { gid = 0 }: Shape, box: Outline): Point {
  const [topLeft, topRight, bottomRight, bottomLeft] = box.points;
  const across = ((gid & FLIPPED_ACROSS ? tile.width - point.x : point.x) + tile.offset.x) / tile.width;
  const down = ((gid & FLIPPED_UP ? tile.height - point.y : point.y) + tile.offset.y) / tile.height;
  return lerp(lerp(topLeft, topRight, across), lerp(bottomLeft, bottomRight, across), down);
}

/** Visits every cell that an outline in cell units overlaps. Cells may come twice. */
export function coverCells(grid: Grid, { points, closed }: Outline, visit: (col: number, row: number) => void): void {
  const edges = points.map((point, index) => [points.at(index - 1) ?? point, point]).slice(closed ? 0 : 1);
  const isOnLine = (value: number): boolean => Math.abs(value - Math.round(value)) < OVERLAP;
  for (const [a, b] of edges) {
    const cuts = crossings(grid.cells.walls, a, b);
    for (let cut = 1; cut < cuts.length; cut++) {
      const { x, y } = lerp(a, b, (cuts[cut - 1] + cuts[cut]) / 2);
      // The side of a filled shape that follows a grid line only touches the cell beyond. A line must block something.
      const touchesOnly = closed && (isOnLine(x) || isOnLine(y));
      if (!touchesOnly && x >= 0 && y >= 0 && x < grid.width && y < grid.height) visit(Math.floor(x), Math.floor(y));
    }
  }
  if (!closed) return;
  const top = points.reduce((least, { y }) => Math.min(least, y), Infinity);
  const bottom = points.reduce((most, { y }) => Math.max(most, y), -Infinity);
  for (let row = Math.max(0, Math.floor(top)); row < Math.min(grid.height, bottom); row++) {
    const middle = row + 0.5;
    const crossed = edges.filter(([a, b]) => a.y <= middle !== b.y <= middle);
    const xs = crossed.map(([a, b]) => lerp(a, b, (middle - a.y) / (b.y - a.y)).x).sort((p, q) => p - q);
    for (let pair = 0; pair < xs.length; pair += 2) {
      for (let col = Math.max(0, Math.ceil(xs[pair] - 0.5)); col + 0.5 < Math.min(grid.width, xs[pair + 1]); col++)
        visit(col, row);
    }
  }
}
