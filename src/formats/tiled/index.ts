import { checkOptions } from '../../grid/check.ts';
import { Grid } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import { naming } from '../files.ts';
import { type MapReading, parse, quoted, type TiledOptions } from '../reading.ts';
import { chooseWalls, notEvident, type WallChoice } from './choice.ts';
import { extentOf, type FlatLayer, flattenLayers, forEachTile, TILE_ID } from './layers.ts';
import { TiledMap } from './schema.ts';
import { coverCells, type Outline, outlineOf, placeOnObject, placeOnTile } from './shapes.ts';
import { type Tile, tileFinder, tileIdOf, tilesetOf, traitsOf } from './tiles.ts';

/** A grid in pixels from a Tiled map in JSON. Its tilesets must be embedded if the walls depend on them; `readMap` follows links. */
export function fromTiled(json: unknown, options: TiledOptions = {}): MapReading {
  checkOptions('A Tiled map', options, ['layer', 'property', 'tiles', 'shapes', 'costProperty']);
  const map = parse(TiledMap, json, 'The Tiled map');
  if (!['orthogonal', 'isometric', 'oblique'].includes(map.orientation)) {
    throw new Error(
      `The map is ${quoted(map.orientation)}, so its tiles do not form a square grid. Only orthogonal, isometric and oblique maps can be planned on.`,
    );
  }
  const layers = flattenLayers(map);
  const tileOf = tileFinder(map);
  const choice = chooseWalls(layers, tileOf, options);
  const painter = new Painter(map, layers, choice, tileOf);
  if (options.costProperty !== undefined) painter.paintCosts(layers, options.costProperty);
  for (const layer of choice.layers) painter.paintWalls(layer, choice);
  const { grid, notes } = painter;
  const guessed = options.layer === undefined && options.property === undefined && !options.tiles && !options.shapes;
  if (guessed && grid.cells.walls.countFree() === 0) throw notEvident(layers, tileOf);
  return { grid, notes: [...choice.notes, ...notes, ...(options.costProperty === undefined ? unusedCosts(map) : [])] };
}

function unusedCosts({ tilesets }: TiledMap): string[] {
  const names = tilesets.flatMap(({ tiles }) =>
    [...tiles.values()].flatMap(({ properties }) => [...properties.keys()]),
  );
  const name = names.find((candidate) => /cost/i.test(candidate));
  return name ? [`Some tiles have the property ${quoted(name)}, but every cell costs 1 (option: costProperty).`] : [];
}

const greatestDivisor = (a: number, b: number): number => (b === 0 ? a : greatestDivisor(b, a % b));

/** Draws layers onto a grid of square cells. */
class Painter {
  readonly grid: Grid;
  readonly notes: string[] = [];
  private readonly map: TiledMap;
  private readonly tileOf: (id: number) => Tile;
  private readonly isometric: boolean;
  /** The size of a tile in world units. */
  private readonly tile: Point;

  constructor(map: TiledMap, layers: FlatLayer[], choice: WallChoice, tileOf: (id: number) => Tile) {
    this.map = map;
    this.tileOf = tileOf;
    this.isometric = map.orientation === 'isometric';
    this.tile = this.isometric ? { x: 1, y: 1 } : { x: map.tilewidth, y: map.tileheight };
    const cellSize = greatestDivisor(this.tile.x, this.tile.y);
    // If the wall layers are shifted by part of a cell, the grid goes with them.
    const offsets = choice.layers.filter((layer) => layer.holdsTiles).map((layer) => this.offsetOf(layer));
    const shifts = offsets.map(({ x, y }) => ({ x: x % cellSize, y: y % cellSize }));
    const agree = shifts.every(({ x, y }) => x === shifts[0].x && y === shifts[0].y);
    const shift = (agree && shifts.at(0)) || { x: 0, y: 0 };
    const { left, top, right, bottom } = extentOf(map, layers);
    const origin = { x: left * this.tile.x + shift.x, y: top * this.tile.y + shift.y };
    const [width, height] = [
      ((right - left + 1) * this.tile.x) / cellSize,
      ((bottom - top + 1) * this.tile.y) / cellSize,
    ];
    this.grid = naming(`In cells of ${cellSize} px`, () => new Grid(width, height, { cellSize, origin }));

    if (this.isometric)
      this.notes.push('The map is isometric, so coordinates and lengths are in tiles, and layer offsets are ignored.');
    else if (this.tile.x !== this.tile.y)
      this.notes.push(`Tiles of ${this.tile.x} × ${this.tile.y} px are split into square cells of ${cellSize} px.`);
    if (map.orientation === 'oblique')
      this.notes.push('The map is oblique. Coordinates are its pixels before the skew.');
    if (!map.infinite && offsets.some(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) >= cellSize)) {
      this.notes.push(`A wall layer is offset, and whatever that moves past the map's edge is left out.`);
    }
    if (!agree)
      this.notes.push(
        'The wall layers are offset by different parts of a cell. Every cell that a wall overlaps is blocked.',
      );
  }

  paintWalls(layer: FlatLayer, choice: WallChoice): void {
    const { map, isometric } = this;
    const hasShapes = choice.hasShapes(layer);
    const block = (col: number, row: number): void => {
      this.grid.cells.setWall(col, row, true);
    };
    forEachTile(layer, (flagged, x, y) => {
      const id = flagged & TILE_ID;
      const shapes = hasShapes ? this.tileOf(id).shapes : [];
      // An isometric tile's shapes are drawn in screen space, so there any shape blocks the whole tile.
      if (choice.blocks(id) || (isometric && shapes.length > 0)) this.coverTile(layer, x, y, block);
      for (const shape of isometric ? [] : shapes) {
        const bottomLeft = { x: x * this.tile.x, y: (y + 1) * this.tile.y };
        this.cover(layer, outlineOf(shape), (point) => placeOnTile(point, this.tileOf(id), flagged, bottomLeft), block);
      }
    });
    for (const object of layer.objects) {
      const id = tileIdOf(object);
      const { shapes = [] } = hasShapes ? traitsOf(object, this.tileOf) : {};
      const isWhole = choice.blocksObject(object, layer) || (isometric && shapes.length > 0);
      if (!isWhole && shapes.length === 0) continue;
      const stated = id > 0 ? tilesetOf(map, id)?.objectalignment : 'topleft';
      const alignment = stated && stated !== 'unspecified' ? stated : isometric ? 'bottom' : 'bottomleft';
      const box = outlineOf(object, alignment);
      const unit = isometric ? map.tileheight : 1;
      if (isWhole) this.cover(layer, box, ({ x, y }) => ({ x: x / unit, y: y / unit }), block);
      else if (box)
        for (const shape of shapes)
          this.cover(layer, outlineOf(shape), (point) => placeOnObject(point, this.tileOf(id), object, box), block);
    }
  }

  /** Where layers overlap, the upper one's cost holds. */
  paintCosts(layers: FlatLayer[], property: string): void {
    let painted = 0;
    for (const layer of layers) {
      forEachTile(layer, (flagged, x, y) => {
        const value = this.tileOf(flagged & TILE_ID).properties.get(property);
        if (value === undefined) return;
        const cost = typeof value === 'boolean' ? NaN : Number(value);
        if (!(cost > 0))
          throw new Error(
            `The ${quoted(property)} of tile ${flagged & TILE_ID} must be a number above 0, but is ${JSON.stringify(value)}.`,
          );
        this.coverTile(layer, x, y, (col, row) => {
          this.grid.setCost(col, row, cost);
        });
        painted++;
      });
    }
    if (painted === 0)
      throw new Error(`No tile on the map has the property ${JSON.stringify(property)} to take costs from.`);
    this.notes.push(`${painted} tiles take their cost from the property ${quoted(property)}. The others cost 1.`);
  }

  private offsetOf(layer: FlatLayer): Point {
    return this.isometric ? { x: 0, y: 0 } : layer.offset;
  }

  private toCells(layer: FlatLayer, x: number, y: number): Point {
    const offset = this.offsetOf(layer);
    return this.grid.transform.toCells({ x: x + offset.x, y: y + offset.y });
  }

  private coverTile(layer: FlatLayer, x: number, y: number, visit: (col: number, row: number) => void): void {
    const { grid, tile } = this;
    const from = this.toCells(layer, x * tile.x, y * tile.y);
    const to = this.toCells(layer, (x + 1) * tile.x, (y + 1) * tile.y);
    for (let row = Math.max(0, Math.floor(from.y)); row < Math.min(grid.height, to.y); row++) {
      for (let col = Math.max(0, Math.floor(from.x)); col < Math.min(grid.width, to.x); col++) visit(col, row);
    }
  }

  private cover(
    layer: FlatLayer,
    outline: Outline | undefined,
    place: (point: Point) => Point,
    visit: (col: number, row: number) => void,
  ): void {
    if (outline)
      coverCells(
        this.grid,
        { ...outline, points: outline.points.map(place).map(({ x, y }) => this.toCells(layer, x, y)) },
        visit,
      );
  }
}
