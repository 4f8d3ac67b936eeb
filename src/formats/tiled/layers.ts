// Flattens a map's groups, and decodes the tiles of its layers.
import { checkSize } from '../../grid/grid.ts';
import type { Point } from '../../grid/point.ts';
import { naming } from '../files.ts';
import { viewOf } from '../images/image.ts';
import { parse, quoted } from '../reading.ts';
import { unpack } from '../unpack.ts';
import { Layer, type SavedProperty, type TiledMap } from './schema.ts';

export const MOST_NESTING = 64;
/**
 * The limit on the tiles of all layers together.
 * It is needed because a few compressed bytes can stand for a whole layer.
 */
const MOST_TILES = 2 ** 28;
/** The mask for a tile's id. The top four bits of its number say how it is flipped. */
export const TILE_ID = 0x0fffffff;

interface Chunk extends Point {
  width: number;
  tiles: Uint32Array;
}

export interface FlatLayer extends Pick<Layer, 'name' | 'objects'> {
  /** The names of its groups and its own, joined by slashes. */
  path: string;
  kind: 'tiles' | 'objects' | 'image';
  /** The classes of its groups, and then its own. */
  classes: string[];
  /** The properties of its groups, and then its own. */
  properties: SavedProperty[];
  /** In pixels on the screen, with the offsets of its groups added. */
  offset: Point;
  /** It or one of its groups scrolls at another speed than the map. */
  hasParallax: boolean;
  chunks: Chunk[];
  /** How often each tile is on it, by its id with its flip flags. */
  used: Map<number, number>;
}

const KINDS: Partial<Record<string, FlatLayer['kind']>> = {
  tilelayer: 'tiles',
  objectgroup: 'objects',
  imagelayer: 'image',
};

/** The layers from the bottom up. Hidden ones count: collision layers often are. */
export function flattenLayers(map: TiledMap): FlatLayer[] {
  let tileCount = 0;
  const flatten = (
    layers: unknown[],
    parents: string[],
    group: Pick<FlatLayer, 'offset' | 'classes' | 'properties' | 'hasParallax'>,
  ): FlatLayer[] => {
    if (parents.length > MOST_NESTING) throw new Error(`Groups are nested more than ${MOST_NESTING} deep.`);
    return layers.flatMap((json, index): FlatLayer[] => {
      const layer = parse(Layer, json, `Layer ${[...parents, index + 1].join('/')}`);
      const names = [...parents, layer.name];
      const offset = { x: group.offset.x + layer.offsetx, y: group.offset.y + layer.offsety };
      const properties = [...group.properties, ...layer.properties];
      const classes = [...group.classes, layer.class];
      const hasParallax = group.hasParallax || layer.parallaxx !== 1 || layer.parallaxy !== 1;
      if (layer.type === 'group') return flatten(layer.layers, names, { offset, classes, properties, hasParallax });
      const kind = KINDS[layer.type];
      if (!kind) return [];
      const whole = {
        x: 0,
        y: 0,
        width: layer.width ?? map.width,
        height: layer.height ?? map.height,
        data: layer.data ?? [],
      };
      const isEmptyInfinite = map.infinite && whole.data.length === 0;
      const stored = layer.chunks ?? (isEmptyInfinite ? [] : [whole]);
      const pieces = kind === 'tiles' ? stored : [];
      const chunks = naming(`The layer ${quoted(layer.name)}`, () =>
        pieces.map(({ x, y, width, height, data }) => {
          checkSize(width, height);
          if ((tileCount += width * height) > MOST_TILES)
            throw new Error(`The layers hold more than ${MOST_TILES} tiles.`);
          return {
            x: x + Math.trunc(layer.x),
            y: y + Math.trunc(layer.y),
            width,
            tiles: decodeTiles(data, layer.compression, width * height),
          };
        }),
      );
      const used = new Map<number, number>();
      forEachTile({ chunks }, (tile) => used.set(tile, (used.get(tile) ?? 0) + 1));
      return [
        {
          name: layer.name,
          path: names.join('/'),
          properties,
          objects: layer.objects,
          kind,
          classes,
          offset,
          hasParallax,
          chunks,
          used,
        },
      ];
    });
  };
  return flatten(map.layers, [], { offset: { x: 0, y: 0 }, classes: [], properties: [], hasParallax: false });
}

/** Visits the tiles that are not empty. `tile` still has its flip flags. */
export function forEachTile(
  { chunks }: Pick<FlatLayer, 'chunks'>,
  visit: (tile: number, x: number, y: number) => void,
): void {
  for (const { x, y, width, tiles } of chunks) {
    for (let index = 0; index < tiles.length; index++) {
      if (tiles[index] & TILE_ID) visit(tiles[index], x + (index % width), y + Math.floor(index / width));
    }
  }
}

function decodeTiles(data: string | unknown[], compression: Layer['compression'], count: number): Uint32Array {
  if (typeof data !== 'string') {
    if (data.length !== count) throw new Error(`It has ${data.length} tiles, but its size calls for ${count}.`);
    const stray = data.findIndex((tile) => typeof tile !== 'number' || tile !== tile >>> 0);
    if (stray >= 0) throw new Error(`Its tile number ${stray + 1} is not a tile id.`);
    return Uint32Array.from(data as number[]);
  }
  const packed = Uint8Array.from(
    naming('Its base64 data is damaged', () => atob(data)),
    (letter) => letter.charCodeAt(0),
  );
  const bytes = compression ? unpack(compression, packed, 4 * count) : packed;
  if (bytes.length !== 4 * count)
    throw new Error(`It has ${Math.floor(bytes.length / 4)} tiles, but its size calls for ${count}.`);
  const view = viewOf(bytes);
  return new Uint32Array(count).map((_, index) => view.getUint32(4 * index, true));
}
