// The walls that the options property, tiles and shapes pick.
import { checkInteger } from '../../grid/check.ts';
import { quoted, type TiledOptions } from '../reading.ts';
import { isPlayer } from './conventions.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { matches } from './properties.ts';
import {
  findsWalls,
  isSomething,
  layersOf,
  type Part,
  pathsOf,
  type WallChoice,
  type WallRule,
  withoutScenery,
} from './rules.ts';
import { type Catalog, tileIdOf, type Traits } from './tiles.ts';

/** The options that pick walls tile by tile. `properties` is the option `property`, as a list. */
export type Marks = Pick<TiledOptions, 'tiles' | 'shapes'> & { properties: readonly string[] };

/**
 * In Grid Engine, tiles with `ge_collide` and cells with no tile always block.
 * A property such as `ge_collide_down` adds to those walls, and does not replace them.
 */
const addsToGridEngine = (property: string): boolean => property.startsWith('ge_collide_');

/** `named` are the layers of the option `layer`, if it is given. */
export function byOptions(
  all: FlatLayer[],
  named: FlatLayer[] | undefined,
  catalog: Catalog,
  marks: Marks,
): WallChoice {
  const { tiles, shapes = false } = marks;
  const ids = new Set(tiles?.map((id) => checkInteger('A tile id', id, 1, TILE_ID)));
  const needsGround = marks.properties.some(addsToGridEngine) && all.some(({ used }) => used.size > 0);
  const properties = [...new Set([...marks.properties, ...(needsGround ? ['ge_collide'] : [])])];

  // A list of ids needs no tileset, so the traits are looked up only if another option asks for them.
  const partOf = (id: number, traits: () => Traits): Part => {
    if (ids.has(id & TILE_ID) || properties.some((property) => matches(traits().properties, property))) return 'whole';
    return shapes ? traits().shapes : [];
  };
  const ruleFor = (layer: FlatLayer): WallRule => ({
    layer,
    ofTile: (id) => (ids.has(id & TILE_ID) ? 'square' : partOf(id, () => catalog.tile(id))),
    ofObject(object) {
      if (named) return 'whole';
      const part = partOf(tileIdOf(object), () => catalog.object(object));
      return isSomething(part) && !tiles && isPlayer(catalog.object(object), layer) ? [] : part;
    },
  });
  const found = (named ?? all).map(ruleFor).filter((rule) => named !== undefined || findsWalls(rule));
  const { rules, notes } = named || tiles ? { rules: found, notes: [] } : withoutScenery(found);
  const kinds = [
    ...properties.map((each) => `tiles whose property ${quoted(each)} ${each.includes('=') ? 'holds' : 'is true'}`),
    ...(tiles ? ['the listed tiles'] : []),
    ...(shapes ? [`the tiles' collision shapes`] : []),
  ];
  notes.unshift(`Walls are ${kinds.join(' and ')}, on these layers: ${pathsOf(layersOf(rules))}.`);
  const objectLayers = named?.filter((layer) => layer.kind === 'objects') ?? [];
  if (objectLayers.length > 0) notes.push(`So is every object on ${pathsOf(objectLayers)}.`);
  else if (!rules.some((rule) => findsWalls(rule))) notes.push('No tile matches the options.');
  const hasOtherShapes = (traits: Traits): boolean => traits.shapes.length > 0 && !isSomething(partOf(0, () => traits));
  if (!named && properties.length > 0 && all.some((layer) => catalog.contentsOf(layer).some(hasOtherShapes)))
    notes.push('Other tiles have collision shapes, which do not block (option: shapes).');
  return { rules, notes, needsGround };
}
