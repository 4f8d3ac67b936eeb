import type { MapObject } from '../reading.ts';
import type { FlatLayer } from './layers.ts';
import { valuesOf } from './properties.ts';
import type { Shape } from './schema.ts';
import type { Catalog } from './tiles.ts';
import type { Surveyor } from './walls.ts';

export function listObjects(layers: FlatLayer[], catalog: Catalog, surveyor: Surveyor): MapObject[] {
  return layers.flatMap((layer) =>
    layer.objects.map((given) => {
      const object = withoutUnread(catalog, given);
      const { labels, properties } = catalog.object(object);
      const points = surveyor.pointsOf(layer, object);
      const middle = (values: number[]): number =>
        (values.reduce((a, b) => Math.min(a, b)) + values.reduce((a, b) => Math.max(a, b))) / 2;
      return {
        ...(object.id !== undefined && { id: object.id }),
        name: object.name,
        type: labels[0],
        layer: layer.path,
        point: { x: middle(points.map(({ x }) => x)), y: middle(points.map(({ y }) => y)) },
        properties: valuesOf(properties),
      };
    }),
  );
}

/**
 * Makes a plain point of an object whose template or tileset could not be read. It keeps its own fields and position.
 * Such objects occur because a map opens without the linked files that hold no walls.
 */
function withoutUnread(catalog: Catalog, object: Shape): Shape {
  const isUnread = object.template !== undefined || !catalog.knows(object.gid ?? 0);
  return isUnread ? { ...object, template: undefined, gid: undefined, point: true } : object;
}
