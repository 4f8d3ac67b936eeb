import type { MapObject } from '../reading.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import type { Shape, TiledMap } from './schema.ts';
import type { Catalog } from './tiles.ts';
import type { Surveyor } from './walls.ts';

export function listObjects(map: TiledMap, layers: FlatLayer[], catalog: Catalog, surveyor: Surveyor): MapObject[] {
  return layers.flatMap((layer) =>
    layer.objects.map((given) => {
      const object = withoutUnread(map, given);
      const { labels, properties } = catalog.object(object);
      const points = surveyor.pointsOf(layer, object);
      const middle = (values: number[]): number =>
        (values.reduce((a, b) => Math.min(a, b)) + values.reduce((a, b) => Math.max(a, b))) / 2;
      return {
        name: object.name,
        type: labels.at(1) ?? '',
        layer: layer.path,
        point: { x: middle(points.map(({ x }) => x)), y: middle(points.map(({ y }) => y)) },
        properties: Object.fromEntries(properties),
      };
    }),
  );
}

/** A map opens without the templates and tilesets that hold no walls. An object that needs one keeps its own fields, and its position. */
function withoutUnread({ tilesets }: TiledMap, object: Shape): Shape {
  const id = (object.gid ?? 0) & TILE_ID;
  const tileset = tilesets
    .filter(({ firstgid }) => firstgid <= id)
    .sort((a, b) => b.firstgid - a.firstgid)
    .at(0);
  const isUnread = object.template !== undefined || (id > 0 && tileset?.source !== undefined);
  return isUnread ? { ...object, template: undefined, gid: undefined, point: true } : object;
}
