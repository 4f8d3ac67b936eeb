// The chosen walls as outlines on the ground, before there is a grid to draw them on.
import type { Point } from '../../grid/point.ts';
import type { FlatLayer } from './layers.ts';
import type { Projection } from './projection.ts';
import type { Part, WallRule } from './rules.ts';
import type { Shape, TiledMap } from './schema.ts';
import {
  feetOf,
  mapOutline,
  type Outline,
  outlineOf,
  type Placement,
  placeOnLayer,
  placeOnObject,
  rectangle,
  shapesOnPicture,
} from './shapes.ts';
import type { Catalog, Tile } from './tiles.ts';

/** The walls of one layer. */
export interface LayerWalls {
  layer: FlatLayer;
  /** For each tile with its flip flags, the outlines that it would have at (0, 0). */
  ofTiles: Map<number, Outline[]>;
  ofObjects: Outline[];
}

/** Works out where on the ground the things on a map lie. */
export class Surveyor {
  private readonly map: TiledMap;
  private readonly catalog: Catalog;
  private readonly projection: Projection;

  constructor(map: TiledMap, catalog: Catalog, projection: Projection) {
    this.map = map;
    this.catalog = catalog;
    this.projection = projection;
  }

  /** With `wholeTiles`, a tile with any shape blocks its own square and no other. */
  wallsOf(rule: WallRule, wholeTiles: boolean): LayerWalls {
    const { layer } = rule;
    const cell = { x: this.map.tilewidth, y: this.map.tileheight };
    const ofTile = (id: number): Outline[] => {
      const part = rule.ofTile(id);
      if (part.length === 0) return [];
      if (part === 'square' || wholeTiles) return [this.squareOf(layer)];
      const tile = this.catalog.tile(id);
      if (part === 'whole' && !this.outgrowsSquare(tile)) return [this.squareOf(layer)];
      const drawn = this.drawTile(layer, tile, part, placeOnLayer(tile, id, this.projection, cell));
      return part === 'whole' ? [this.squareOf(layer), ...drawn] : drawn;
    };
    return {
      layer,
      ofTiles: new Map(Array.from(layer.used.keys(), (id) => [id, ofTile(id)])),
      ofObjects: layer.objects.flatMap((object) => this.outlinesOf(layer, object, rule.ofObject(object))),
    };
  }

  /** The place of a layer's tile (0, 0). */
  squareOf(layer: FlatLayer): Outline {
    const { tile } = this.projection;
    const shift = this.projection.tileShift(layer.offset);
    return mapOutline(rectangle(tile.x, tile.y), ({ x, y }) => ({ x: x + shift.x, y: y + shift.y }));
  }

  /** The points that an object covers. One with no outline, such as a spawn point, still has a position. */
  pointsOf(layer: FlatLayer, object: Shape): Point[] {
    const feet = this.isometricFeet(layer, object);
    if (feet) return [feet];
    const points = this.outlinesOf(layer, object, 'whole').flatMap((outline) => outline.points);
    return points.length > 0 ? points : [this.toGround(layer, this.projection.objectToScreen(object))];
  }

  /**
   * Is a tile's picture so large that it covers half of another square, and so blocks more than its own?
   * On an isometric map it never is, since what rises above its square is height.
   * Nor is it for a tile with `ge_collide`, since Grid Engine asks only which tile a square holds.
   */
  private outgrowsSquare({ size, tileset, properties }: Tile): boolean {
    const { orientation, tilewidth, tileheight } = this.map;
    if (orientation === 'isometric' || tileset?.tilerendersize === 'grid') return false;
    return (
      (size.x >= 1.5 * tilewidth || size.y >= 1.5 * tileheight) && !properties.some(({ name }) => name === 'ge_collide')
    );
  }

  private outlinesOf(layer: FlatLayer, object: Shape, part: Part): Outline[] {
    const { projection } = this;
    if (part.length === 0) return [];
    // On an isometric map, the picture above an object's feet is height, and blocks nothing.
    // The object blocks one tile's square, whose lowest corner is at its feet, as it would on a tile layer.
    const feet = part === 'whole' ? this.isometricFeet(layer, object) : undefined;
    if (feet) return [mapOutline(rectangle(1, 1), ({ x, y }) => ({ x: feet.x - x, y: feet.y - y }))];
    const tile = this.catalog.tileOf(object);
    if (tile)
      return this.drawTile(
        layer,
        tile,
        part,
        placeOnObject(tile, object, projection, this.map.orientation === 'isometric'),
      );
    const outlines = outlineOf(object, (point) => projection.objectToScreen(point));
    return outlines.map((outline) => mapOutline(outline, (point) => this.toGround(layer, point)));
  }

  /** On the ground. Nothing unless the map is isometric, and the object shows a tile. */
  private isometricFeet(layer: FlatLayer, object: Shape): Point | undefined {
    const tile = this.map.orientation === 'isometric' ? this.catalog.tileOf(object) : undefined;
    return tile && this.toGround(layer, feetOf(tile, object, this.projection));
  }

  private drawTile(layer: FlatLayer, tile: Tile, part: Part, place: Placement): Outline[] {
    const outlines = part === 'whole' ? [rectangle(tile.size.x, tile.size.y)] : shapesOnPicture(tile, part);
    return outlines.map((outline) => mapOutline(outline, (point) => this.toGround(layer, place(point))));
  }

  private toGround({ offset }: FlatLayer, { x, y }: Point): Point {
    return this.projection.toGround({ x: x + offset.x, y: y + offset.y });
  }
}
