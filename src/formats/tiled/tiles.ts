// Looks up what tiles and objects are, with all that they inherit from tilesets and classes.
import type { Point } from '../../grid/point.ts';
import { quoted } from '../reading.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { type Property, PropertyTypes } from './properties.ts';
import type { SavedProperty, Shape, TiledMap, Tileset } from './schema.ts';

/** What can mark a tile, an object or a layer as a wall. */
export interface Traits {
  /** The names of its classes. An object's own name follows them. */
  labels: string[];
  properties: Property[];
  /** The collision shapes, measured from the top-left of the tile's picture. */
  shapes: Shape[];
}

export interface Tile extends Traits {
  /** The size of its picture. */
  size: Point;
  tileset: Tileset | undefined;
  /** The tile's class. An object that shows the tile inherits it. */
  className: string | undefined;
  /** The properties that are set on the tile itself. An object that shows the tile inherits these too. */
  own: SavedProperty[];
}

export class Catalog {
  private readonly map: TiledMap;
  private readonly tilesets: Tileset[];
  private readonly types: PropertyTypes;
  private readonly tiles = new Map<number, Tile>();
  private readonly objects = new Map<Shape, Traits>();

  constructor(map: TiledMap, project: string | object | undefined) {
    this.map = map;
    this.tilesets = map.tilesets.toSorted((a, b) => a.firstgid - b.firstgid);
    this.types = new PropertyTypes(project);
  }

  /** False if the tile's tileset is in a file that could not be read. */
  knows(flaggedId: number): boolean {
    return this.tilesetOf(flaggedId & TILE_ID)?.source === undefined;
  }

  /** The id may have flip flags. It throws if the tileset's file could not be read. */
  tile(flaggedId: number): Tile {
    const id = flaggedId & TILE_ID;
    const tile = this.tiles.get(id) ?? this.describe(id);
    this.tiles.set(id, tile);
    return tile;
  }

  /** The tile that an object shows, if any. It throws if the object's template could not be read. */
  tileOf(object: Shape): Tile | undefined {
    const id = tileIdOf(object);
    return id > 0 ? this.tile(id) : undefined;
  }

  /** An object has its tile's shapes, and its tile's class unless it has one of its own. */
  object(object: Shape): Traits {
    const tile = this.tileOf(object);
    const ownClass = object.class || object.type;
    const traits = this.objects.get(object) ?? {
      labels: [...(ownClass ? [ownClass] : (tile?.labels ?? [''])), object.name],
      properties: this.inherit(tile?.tileset, ownClass || tile?.className, [
        ...(tile?.own ?? []),
        ...object.properties,
      ]),
      shapes: tile?.shapes ?? [],
    };
    this.objects.set(object, traits);
    return traits;
  }

  layer({ classes, properties }: FlatLayer): Traits {
    const defaults = classes.flatMap((name) => this.types.defaultsOf(name));
    return { labels: classes, properties: this.types.resolve([...defaults, ...properties]), shapes: [] };
  }

  /**
   * The properties of the tiles that the tilesets describe, whether or not the map uses them.
   * It needs no linked file.
   */
  tileProperties(): Property[] {
    return this.tilesets.flatMap((tileset) =>
      [...new Set([...tileset.tiles.keys(), ...Object.keys(tileset.tileproperties).map(Number)])].flatMap((local) => {
        const { className, own } = detailsOf(tileset, local);
        return this.inherit(tileset, className, own);
      }),
    );
  }

  /** Each kind of tile on a layer, and each object. */
  contentsOf({ used, objects }: FlatLayer): Traits[] {
    return [...Array.from(used.keys(), (id) => this.tile(id)), ...objects.map((object) => this.object(object))];
  }

  /** From the weakest to the strongest: the tileset's class, the tileset, the class, and what is set by hand. */
  private inherit(tileset: Tileset | undefined, className: string | undefined, own: SavedProperty[]): Property[] {
    const { types } = this;
    const ofTileset = [...types.defaultsOf(tileset?.class), ...(tileset?.properties ?? [])];
    return types.resolve([...ofTileset, ...types.defaultsOf(className), ...own]);
  }

  /** A tile belongs to the tileset with the greatest `firstgid` that is not above its id. */
  private tilesetOf(id: number): Tileset | undefined {
    return this.tilesets.findLast(({ firstgid }) => firstgid <= id);
  }

  private describe(id: number): Tile {
    const tileset = this.tilesetOf(id);
    if (tileset?.source !== undefined) throw unreadLink('tileset', tileset.source, tileset.problem);
    const local = id - (tileset?.firstgid ?? 0);
    const details = tileset?.tiles.get(local);
    const { className, own } = detailsOf(tileset, local);
    const shapes = details?.objectgroup?.objects ?? [];
    // This throws if a shape's template could not be read.
    for (const shape of shapes) tileIdOf(shape);
    return {
      labels: [className ?? '', tileset?.class ?? ''],
      properties: this.inherit(tileset, className, own),
      className,
      own,
      shapes,
      size: {
        x: details?.width || details?.imagewidth || tileset?.tilewidth || this.map.tilewidth,
        y: details?.height || details?.imageheight || tileset?.tileheight || this.map.tileheight,
      },
      tileset,
    };
  }
}

function detailsOf(tileset: Tileset | undefined, local: number): Pick<Tile, 'className' | 'own'> {
  const details = tileset?.tiles.get(local);
  const own = [...(tileset?.tileproperties[local] ?? []), ...(details?.properties ?? [])];
  return { className: details?.class || details?.type, own };
}

/** The id of the tile that an object shows, or 0. It throws if the object's template could not be read. */
export function tileIdOf({ gid = 0, template, problem }: Shape): number {
  if (template !== undefined) throw unreadLink('template', template, problem);
  return gid & TILE_ID;
}

function unreadLink(kind: string, link: string, problem: string | undefined): Error {
  const cause =
    problem ??
    `The ${kind} ${quoted(link)} is in a file of its own. Embed it in the map, or use readMap, which follows links.`;
  return new Error(
    `${cause} That ${kind} could hold walls. If they are all on other layers, name those with the option layer.`,
  );
}
