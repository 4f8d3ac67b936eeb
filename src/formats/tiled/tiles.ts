import type { Point } from '../../grid/point.ts';
import { quoted } from '../reading.ts';
import { TILE_ID } from './layers.ts';
import type { Shape, TiledMap, Tileset } from './schema.ts';

/** What can mark a tile or an object as a wall. */
export interface Traits {
  properties: Map<string, unknown>;
  /** In pixels from the top-left of the tile's image. */
  shapes: Shape[];
}

export interface Tile extends Traits {
  width: number;
  height: number;
  offset: Point;
  /** The size at which the image is drawn, if not its own. */
  drawn: Point | undefined;
}

/** A tile belongs to the tileset with the greatest `firstgid` that is not above its id. */
export function tilesetOf(map: TiledMap, id: number): Tileset | undefined {
  const tileset = map.tilesets
    .filter(({ firstgid }) => firstgid <= id)
    .sort((a, b) => a.firstgid - b.firstgid)
    .at(-1);
  if (tileset?.source !== undefined) throw unreadLink('tileset', tileset.source, tileset.problem);
  return tileset;
}

function unreadLink(kind: string, link: string, problem: string | undefined): Error {
  return new Error(
    problem ??
      `The ${kind} ${quoted(link)} is in a file of its own. Embed it in the map, or use readMap, which follows links.`,
  );
}

/** The id of the tile that an object shows, or 0. */
export function tileIdOf({ gid = 0, template, problem }: Shape): number {
  if (template !== undefined) throw unreadLink('template', template, problem);
  return gid & TILE_ID;
}

/** An object has its tile's shapes, and those of its tile's properties that it does not set itself. */
export function traitsOf(object: Shape, tileOf: (id: number) => Tile): Traits {
  const id = tileIdOf(object);
  const { properties = [], shapes = [] } = id > 0 ? tileOf(id) : {};
  return { properties: new Map([...properties, ...object.properties]), shapes };
}

/** Looks tiles up by id, each only once. */
export function tileFinder(map: TiledMap): (id: number) => Tile {
  const found = new Map<number, Tile>();
  const describe = (id: number): Tile => {
    const tileset = tilesetOf(map, id);
    const local = id - (tileset?.firstgid ?? 0);
    const details = tileset?.tiles.get(local);
    return {
      properties: new Map([...(tileset?.tileproperties[local] ?? []), ...(details?.properties ?? [])]),
      shapes: details?.objectgroup?.objects ?? [],
      width: details?.imagewidth ?? (tileset?.tilewidth || map.tilewidth),
      height: details?.imageheight ?? (tileset?.tileheight || map.tileheight),
      drawn: tileset?.tilerendersize === 'grid' ? { x: map.tilewidth, y: map.tileheight } : undefined,
      offset: tileset?.tileoffset ?? { x: 0, y: 0 },
    };
  };
  return (id) => {
    const tile = found.get(id) ?? describe(id);
    found.set(id, tile);
    return tile;
  };
}
