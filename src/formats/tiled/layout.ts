// Lays a grid over a map: where it lies, and how fine its cells must be for the walls.
import { checkInteger } from '../../grid/check.ts';
import { Grid, LONGEST_SIDE, MOST_CELLS } from '../../grid/grid.ts';
import type { Box, Point } from '../../grid/point.ts';
import { naming } from '../files.ts';
import { type FlatLayer, forEachTile } from './layers.ts';
import type { Projection } from './projection.ts';
import type { TiledMap } from './schema.ts';
import type { Outline } from './shapes.ts';
import { OVERLAP } from './spans.ts';
import type { LayerWalls, Surveyor } from './walls.ts';

/**
 * A wall blocks every cell that it overlaps, so a passage loses up to a cell's diagonal on either side. With this
 * many cells to a tile, that leaves a passage of half a tile open at any angle.
 */
const FINE_CELLS = 8;

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/**
 * The box that the map covers, in tiles.
 * The size in an infinite map's header means nothing. Its box is that round its tiles, or if it has none, its objects.
 */
export function extentOf(map: TiledMap, layers: FlatLayer[], projection: Projection, surveyor: Surveyor): Box {
  if (!map.infinite) return { left: 0, top: 0, right: map.width - 1, bottom: map.height - 1 };
  const { tile } = projection;
  const box: Box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  const include = (left: number, top: number, right: number, bottom: number): void => {
    box.left = Math.min(box.left, left);
    box.top = Math.min(box.top, top);
    box.right = Math.max(box.right, right);
    box.bottom = Math.max(box.bottom, bottom);
  };
  for (const layer of layers) {
    const shift = projection.tileShift(layer.offset);
    const across = Math.trunc(shift.x / tile.x);
    const down = Math.trunc(shift.y / tile.y);
    forEachTile(layer, (_, x, y) => {
      include(x + across, y + down, x + across, y + down);
    });
  }
  if (box.left <= box.right) return box;
  for (const { x, y } of layers.flatMap((layer) =>
    layer.objects.flatMap((object) => surveyor.pointsOf(layer, object)),
  )) {
    const col = x / tile.x;
    const row = y / tile.y;
    include(
      Math.floor(col + OVERLAP),
      Math.floor(row + OVERLAP),
      Math.ceil(col - OVERLAP) - 1,
      Math.ceil(row - OVERLAP) - 1,
    );
  }
  if (box.left === Infinity) throw new Error('The map is infinite and has no tiles or objects, so it has no size.');
  return { ...box, right: Math.max(box.left, box.right), bottom: Math.max(box.top, box.bottom) };
}

/** An empty grid for these walls, and notes on how its cells differ from the tiles. */
export function layOutGrid(
  extent: Box,
  projection: Projection,
  walls: LayerWalls[],
  subdivide: number | undefined,
): { grid: Grid; notes: string[] } {
  const { tile } = projection;
  const square = greatestDivisor(tile.x, tile.y);
  // If all the layers of wall tiles are shifted by the same part of a cell, the grid goes with them.
  const shifts = walls
    .filter(({ layer }) => layer.kind === 'tiles')
    .map(({ layer }) => projection.tileShift(layer.offset))
    .map(({ x, y }) => ({ x: x % square, y: y % square }));
  const shift = (shifts.every(({ x, y }) => x === shifts[0].x && y === shifts[0].y) && shifts.at(0)) || { x: 0, y: 0 };
  const origin = { x: extent.left * tile.x + shift.x, y: extent.top * tile.y + shift.y };

  const outlines = walls.flatMap(({ ofTiles, ofObjects }) => [...ofTiles.values(), ofObjects].flat());
  let parts = subdivide === undefined ? 1 : checkInteger('subdivide', subdivide, 1, 64);
  const isFineEnough = (): boolean =>
    square / parts <= Math.min(tile.x, tile.y) / FINE_CELLS ||
    outlines.every((outline) => followsCells(outline, origin, square / parts));
  while (subdivide === undefined && !isFineEnough()) parts *= 2;

  const cellSize = square / parts;
  const width = (((extent.right - extent.left + 1) * tile.x) / square) * parts;
  const height = (((extent.bottom - extent.top + 1) * tile.y) / square) * parts;
  const isSplitForWalls = subdivide === undefined && parts > 1;
  const isTooLarge = Math.max(width, height) > LONGEST_SIDE || width * height > MOST_CELLS;
  if (isSplitForWalls && isTooLarge) {
    throw new Error(
      `Its walls lie off the tile grid, and cells fine enough for them, ${width} × ${height}, are more than a grid may have. Choose coarser cells with the option subdivide, such as 1, at the risk of closing narrow passages.`,
    );
  }
  const grid = naming(`In cells of ${cellSize}`, () => new Grid(width, height, { cellSize, origin }));
  const split = `Each tile is split into ${tile.x / cellSize} × ${tile.y / cellSize} square cells`;
  if (isSplitForWalls) return { grid, notes: [`${split}, because walls lie off the tile grid (option: subdivide).`] };
  return { grid, notes: tile.x === tile.y && parts === 1 ? [] : [`${split}.`] };
}

/** Is an outline made of whole cells of this size? */
function followsCells({ points, closed }: Outline, origin: Point, cellSize: number): boolean {
  const isZero = (cells: number): boolean => Math.abs(cells) < OVERLAP;
  const isOnLine = (length: number): boolean => isZero(length / cellSize - Math.round(length / cellSize));
  return (
    closed &&
    points.every(({ x, y }, index) => {
      const before = points.at(index - 1) ?? points[0];
      const isUprightOrLevel = isZero((x - before.x) / cellSize) || isZero((y - before.y) / cellSize);
      return isUprightOrLevel && isOnLine(x - origin.x) && isOnLine(y - origin.y);
    })
  );
}
