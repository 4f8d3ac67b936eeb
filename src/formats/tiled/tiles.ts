// Looks up what tiles and objects are, with all that they inherit from tilesets and classes.
import type { Point } from '../../grid/point.ts';
import { parse, quoted } from '../reading.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { type Properties, type Shape, type TiledMap, TiledProject, type Tileset } from './schema.ts';

/** What can mark a tile, an object or a layer as a wall. */
export interface Traits {
  /** Its classes, and for an object its name. */
  labels: string[];
  properties: Properties;
  /** The collision shapes, measured from the top-left of the tile's picture. */
  shapes: Shape[];
}

export interface Tile extends Traits {
  /** The size of its picture. */
  size: Point;
  tileset: Tileset | undefined;
}

export class Catalog {
  private readonly map: TiledMap;
  private readonly tilesets: Tileset[];
  /** The default properties of each class. */
  private readonly classes: Map<string, Properties>;
  private readonly tiles = new Map<number, Tile>();

  constructor(map: TiledMap, project: string | object | undefined) {
    if (typeof project === 'string')
      throw new Error('fromTiled reads no files. Pass the parsed JSON as project, or use readMap.');
    const types = project === undefined ? [] : parse(TiledProject, project, 'The Tiled project').propertyTypes;
    this.map = map;
    this.tilesets = map.tilesets.toSorted((a, b) => a.firstgid - b.firstgid);
    this.classes = new Map(types.map(({ name, members }) => [name, members]));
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

  /** An object has its tile's class and shapes, and those of its tile's properties that it does not set itself. */
  object(object: Shape): Traits {
    const tile = this.tileOf(object);
    const ownClass = object.class || object.type;
    return {
      labels: [object.name, ...(ownClass ? [ownClass] : (tile?.labels ?? []))],
      properties: new Map([...this.defaults(ownClass), ...(tile?.properties ?? []), ...object.properties]),
      shapes: tile?.shapes ?? [],
    };
  }

  layer({ classes, properties }: FlatLayer): Traits {
    const defaults = classes.flatMap((name) => [...this.defaults(name)]);
    return { labels: classes, properties: new Map([...defaults, ...properties]), shapes: [] };
  }

  /** Each kind of tile on a layer, and each object. */
  contentsOf({ used, objects }: FlatLayer): Traits[] {
    return [...Array.from(used.keys(), (id) => this.tile(id)), ...objects.map((object) => this.object(object))];
  }

  private defaults(className: string | undefined): Properties {
    return this.classes.get(className ?? '') ?? new Map();
  }

  /** A tile belongs to the tileset with the greatest `firstgid` that is not above its id. */
  private describe(id: number): Tile {
    const tileset = this.tilesets.findLast(({ firstgid }) => firstgid <= id);
    if (tileset?.source !== undefined) throw unreadLink('tileset', tileset.source, tileset.problem);
    const local = id - (tileset?.firstgid ?? 0);
    const details = tileset?.tiles.get(local);
    const ownClass = details?.class || details?.type;
    const shapes = details?.objectgroup?.objects ?? [];
    for (const shape of shapes) tileIdOf(shape);
    return {
      labels: [ownClass ?? '', tileset?.class ?? ''],
      properties: new Map([
        ...this.defaults(tileset?.class),
        ...(tileset?.properties ?? []),
        ...this.defaults(ownClass),
        ...(tileset?.tileproperties[local] ?? []),
        ...(details?.properties ?? []),
      ]),
      shapes,
      size: {
        x: details?.width || details?.imagewidth || tileset?.tilewidth || this.map.tilewidth,
        y: details?.height || details?.imageheight || tileset?.tileheight || this.map.tileheight,
      },
      tileset,
    };
  }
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
