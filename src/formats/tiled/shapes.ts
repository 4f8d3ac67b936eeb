// Turns Tiled's objects into outlines on the screen, just where Tiled draws them.
import type { Point } from '../../grid/point.ts';
import { type Projection, projectionOf } from './projection.ts';
import type { Shape } from './schema.ts';
import type { Tile } from './tiles.ts';

export interface Outline {
  points: Point[];
  /** A polyline has no inside. */
  closed: boolean;
}

/** Takes a point of a tile's picture to the screen. */
export type Placement = (point: Point) => Point;

/** A curve becomes a polygon that lies outside it by at most this many pixels. */
const CURVE_ERROR = 0.05;
/** A quarter of a curve gets no more sides than this, even if its error is then greater. */
const MOST_SIDES_A_QUARTER = 256;

// The flags in the top bits of a tile's number.
const FLIPPED_ACROSS = 0x80000000;
const FLIPPED_UP = 0x40000000;
const TRANSPOSED = 0x20000000;

export function mapOutline({ points, closed }: Outline, move: (point: Point) => Point): Outline {
  return { points: points.map(move), closed };
}

export function rectangle(width: number, height: number): Outline {
  const points = [
    { x: 0, y: 0 },
    { x: width, y: 0 },
    { x: width, y: height },
    { x: 0, y: height },
  ];
  return { points, closed: true };
}

/** The outline of an object that shows no tile. Points, text and shapes of no size have none. */
export function outlineOf(shape: Shape, toScreen: Projection['objectToScreen']): Outline[] {
  const { width, height, polygon, polyline } = shape;
  const hasNoSize = !polygon && !polyline && width === 0 && height === 0;
  if (shape.point || shape.text || hasNoSize) return [];
  const capRadius = Math.min(Math.abs(width), Math.abs(height)) / 2;
  let points = polygon ?? polyline ?? rectangle(width, height).points;
  if (shape.ellipse) points = roundedBox(width, height, Math.abs(width) / 2, Math.abs(height) / 2);
  else if (shape.capsule) points = roundedBox(width, height, capRadius, capRadius);
  const closed = polygon ? polygon.length > 2 : !polyline && width * height !== 0;
  const turn = rotation(toScreen(shape), shape.rotation);
  return [{ points: points.map(({ x, y }) => turn(toScreen({ x: shape.x + x, y: shape.y + y }))), closed }];
}

/** A box whose corners are quarters of an ellipse, as a polygon of tangents that stays inside the box. */
function roundedBox(width: number, height: number, radiusX: number, radiusY: number): Point[] {
  const needed = (Math.PI / 4) * Math.sqrt(Math.max(radiusX, radiusY) / (2 * CURVE_ERROR));
  const sides = 4 * Math.min(MOST_SIDES_A_QUARTER, Math.ceil(needed) + 1);
  const grown = 1 / Math.cos(Math.PI / sides);
  return Array.from({ length: sides }, (_, side) => {
    const angle = (2 * Math.PI * (side + 0.5)) / sides;
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    return {
      x: width / 2 + Math.sign(cos) * (Math.abs(width) / 2 - radiusX) + grown * radiusX * cos,
      y: height / 2 + Math.sign(sin) * (Math.abs(height) / 2 - radiusY) + grown * radiusY * sin,
    };
  });
}

/** Objects turn clockwise about their position, and do so on the screen. */
function rotation(pivot: Point, degrees: number): Placement {
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  return ({ x, y }) => ({
    x: pivot.x + (x - pivot.x) * cos - (y - pivot.y) * sin,
    y: pivot.y + (x - pivot.x) * sin + (y - pivot.y) * cos,
  });
}

/**
 * Collision shapes in the pixels of a tile's picture.
 * An isometric tileset has them on a diamond at the picture's foot.
 */
export function shapesOnPicture({ size, tileset }: Tile, shapes: Shape[]): Outline[] {
  const { orientation, width = 0, height = 0 } = tileset?.grid ?? {};
  if (orientation !== 'isometric' || width * height === 0)
    return shapes.flatMap((shape) => outlineOf(shape, ({ x, y }) => ({ x, y })));
  const diamond = projectionOf({ orientation, height: 1, tilewidth: width, tileheight: height, skewx: 0, skewy: 0 });
  const outlines = shapes.flatMap((shape) => outlineOf(shape, (point) => diamond.objectToScreen(point)));
  return outlines.map((outline) => mapOutline(outline, ({ x, y }) => ({ x, y: y + size.y - height })));
}

/**
 * Places a tile's picture in a box whose bottom-left corner is `foot` and whose size is `box`.
 * The picture is scaled, flipped, and moved by its tileset's offset.
 */
function placeInBox({ size, tileset }: Tile, flags: number, foot: Point, box: Point): Placement {
  let scaleX = box.x / size.x;
  let scaleY = box.y / size.y;
  if (tileset?.fillmode === 'preserve-aspect-fit') scaleX = scaleY = Math.min(scaleX, scaleY);
  // A transposed picture keeps its bottom-left corner, and swaps its width and height.
  const drawn = flags & TRANSPOSED ? { x: box.y, y: box.x } : box;
  const middleX = foot.x + drawn.x / 2 + scaleX * (tileset?.tileoffset.x ?? 0);
  const middleY = foot.y - drawn.y / 2 + scaleY * (tileset?.tileoffset.y ?? 0);
  return (point) => {
    const scaled = [scaleX * (point.x - size.x / 2), scaleY * (point.y - size.y / 2)];
    const [x, y] = flags & TRANSPOSED ? scaled.reverse() : scaled;
    return { x: middleX + (flags & FLIPPED_ACROSS ? -x : x), y: middleY + (flags & FLIPPED_UP ? -y : y) };
  };
}

/** For the tile at (0, 0) of a tile layer. `cell` is the size of the map's tiles. */
export function placeOnLayer(tile: Tile, flags: number, { tileFoot }: Projection, cell: Point): Placement {
  return placeInBox(tile, flags, tileFoot, tile.tileset?.tilerendersize === 'grid' ? cell : tile.size);
}

/** For an object that shows a tile. */
export function placeOnObject(tile: Tile, object: Shape, projection: Projection, isometric: boolean): Placement {
  const { foot, box, turn } = boxOf(tile, object, projection, isometric);
  const place = placeInBox(tile, object.gid ?? 0, foot, box);
  return (point) => turn(place(point));
}

/**
 * Where an object that shows a tile stands on an isometric map: the middle of its picture's lower edge, on the screen.
 */
export function feetOf(tile: Tile, object: Shape, projection: Projection): Point {
  const { foot, box, turn } = boxOf(tile, object, projection, true);
  return turn({ x: foot.x + box.x / 2, y: foot.y });
}

/**
 * The bottom-left corner and the size of an object's picture, before it is turned.
 * Old files give it no size of its own.
 */
function boxOf(
  tile: Tile,
  object: Shape,
  projection: Projection,
  isometric: boolean,
): { foot: Point; box: Point; turn: Placement } {
  const box = { x: object.width || tile.size.x, y: object.height || tile.size.y };
  const stated = tile.tileset?.objectalignment ?? 'unspecified';
  const usual = isometric ? 'bottom' : 'bottomleft';
  const alignment = stated !== 'unspecified' ? stated : usual;
  const pivot = projection.objectToScreen(object);
  const foot = {
    x: pivot.x - distanceFromLeft(alignment, box.x),
    y: pivot.y + distanceFromBottom(alignment, box.y),
  };
  return { foot, box, turn: rotation(pivot, object.rotation) };
}

/** How far an object's position lies from the left edge of its picture, under an alignment such as `topright`. */
function distanceFromLeft(alignment: string, width: number): number {
  if (alignment.endsWith('left')) return 0;
  return alignment.endsWith('right') ? width : width / 2;
}

/** How far an object's position lies from the bottom edge of its picture. */
function distanceFromBottom(alignment: string, height: number): number {
  if (alignment.startsWith('bottom')) return 0;
  return alignment.startsWith('top') ? height : height / 2;
}
