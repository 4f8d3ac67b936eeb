// Tiled has no notion of a wall. This decides what counts as one, from the options or from common conventions.
import { checkArray, checkBoolean, checkInteger, refuse } from '../../grid/check.ts';
import { isNamed } from '../names.ts';
import { listed, messageOf, quoted, type TiledOptions } from '../reading.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { isTrue, type Shape } from './schema.ts';
import { type Tile, tileIdOf, type Traits, traitsOf } from './tiles.ts';

export interface WallChoice {
  layers: FlatLayer[];
  /** Is the whole of this tile a wall? */
  blocks(id: number): boolean;
  /** Are the shapes drawn on this layer's tiles walls? */
  hasShapes(layer: FlatLayer): boolean;
  /** Is the whole of this object a wall? */
  blocksObject(object: Shape, layer: FlatLayer): boolean;
  notes: string[];
}

const WALL_PROPERTY = /^(collides?|collisions?|collidable|ge_collide|solid)$/i;
/** One word of a layer's name, or the whole of it. */
const WALL_WORD = /^(colli[sd].*|obstacles?)$/;
const WALL_LAYER = /^(solids?|block(ed|ers?|ing))$/i;
/** Games draw such layers over the player, who walks under their tiles whatever those tiles' properties say. */
const OVERHEAD_LAYER = /^(above|overhead|foreground|roofs?|canopy)(?![a-z])/i;

const pathsOf = (layers: FlatLayer[]): string => listed(layers.map((layer) => quoted(layer.path)));

export function chooseWalls(all: FlatLayer[], tileOf: (id: number) => Tile, options: TiledOptions): WallChoice {
  const { property, tiles, shapes = false } = options;
  const named =
    options.layer === undefined ? undefined : [options.layer].flat().flatMap((name) => layersCalled(all, name));
  if (tiles !== undefined) checkArray('tiles', tiles, 'an array of tile ids');
  if (property !== undefined && typeof property !== 'string')
    refuse('property', 'the name of a tile property', property);
  const ids = new Set(tiles?.map((id) => checkInteger('A tile id', id, 1, TILE_ID)));
  if (!checkBoolean('shapes', shapes) && property === undefined && !tiles) {
    return named ? wholeLayers(named) : evidentWalls(all, tileOf, options.costProperty !== undefined);
  }

  const hasProperty = (layer: FlatLayer): boolean =>
    contentsOf([layer], tileOf).some(({ properties }) => properties.has(property ?? ''));
  if (property !== undefined && !(named?.some(hasProperty) === true || all.some(hasProperty))) {
    throw new Error(`No tile on the map has the property ${quoted(property)}. ${candidates(all, tileOf)}`);
  }
  const blocks = (id: number): boolean =>
    ids.has(id) || (property !== undefined && isTrue(tileOf(id).properties.get(property)));
  const isMarked = (object: Shape): boolean =>
    ids.has(tileIdOf(object)) || (property !== undefined && isTrue(traitsOf(object, tileOf).properties.get(property)));
  const holds = (layer: FlatLayer): boolean =>
    layer.objects.some(isMarked) || [...layer.used].some(blocks) || (shapes && hasShapes([layer], tileOf));
  const holding = (named ?? all).filter(holds);
  const overhead =
    named || tiles
      ? []
      : holding.filter(({ path }) =>
          path.split('/').some((name) => OVERHEAD_LAYER.test(name.replace(/([a-z])([A-Z])/, '$1 $2'))),
        );
  const layers =
    named ?? (overhead.length < holding.length ? holding.filter((layer) => !overhead.includes(layer)) : holding);
  const kinds = [
    property !== undefined && `tiles whose property ${quoted(property)} is true`,
    tiles && 'the listed tiles',
    shapes && `the tiles' collision shapes`,
  ];
  const notes = [`Walls are ${kinds.filter(Boolean).join(' and ')}, on these layers: ${pathsOf(layers)}.`];
  if (layers.length < holding.length)
    notes.push(`Those on ${pathsOf(overhead)} are taken to be overhead, and do not block (option: layer).`);
  const objectLayers = named?.filter((layer) => !layer.holdsTiles) ?? [];
  if (objectLayers.length > 0) notes.push(`So is every object on ${pathsOf(objectLayers)}.`);
  else if (holding.length === 0) notes.push('No tile matches, so the map has no walls.');
  if (
    !shapes &&
    !named &&
    all.some(
      ({ used }) => property !== undefined && [...used].some((id) => !blocks(id) && tileOf(id).shapes.length > 0),
    )
  ) {
    notes.push('Other tiles have collision shapes, which do not block (option: shapes).');
  }
  return { layers, blocks, hasShapes: () => shapes, blocksObject: named ? () => true : isMarked, notes };
}

function wholeLayers(layers: FlatLayer[]): WallChoice {
  return {
    layers,
    blocks: () => true,
    hasShapes: () => false,
    blocksObject: () => true,
    notes: [`Walls are everything on these layers: ${pathsOf(layers)}.`],
  };
}

const hasWallProperty = ({ properties }: Traits): boolean =>
  [...properties].some(([name, value]) => WALL_PROPERTY.test(name) && isTrue(value));
const isMarkedAsWall = (traits: Traits): boolean => hasWallProperty(traits) || traits.shapes.length > 0;

/** Whole layers, and the objects on other layers that say themselves that they are in the way. */
function withObjects(whole: FlatLayer[], others: FlatLayer[], tileOf: (id: number) => Tile): WallChoice {
  const { notes } = wholeLayers(whole);
  if (others.length > 0)
    notes.push(`So are the objects with a wall property or collision shapes on ${pathsOf(others)}.`);
  return {
    layers: [...whole, ...others],
    blocks: () => true,
    hasShapes: (layer) => others.includes(layer),
    blocksObject: (object, layer) => whole.includes(layer) || hasWallProperty(traitsOf(object, tileOf)),
    notes,
  };
}

/** A layer's own word on the matter outweighs its name. */
function isWallLayer({ path, properties }: FlatLayer): boolean {
  const stated = [...properties].filter(([key]) => WALL_PROPERTY.test(key));
  return stated.length > 0
    ? stated.some(([, value]) => isTrue(value))
    : path.split('/').some((name) => isNamed(name, WALL_WORD) || WALL_LAYER.test(name));
}

function evidentWalls(all: FlatLayer[], tileOf: (id: number) => Tile, hasCosts: boolean): WallChoice {
  const flagged = all.filter(isWallLayer);
  const others = all.filter((layer) => !flagged.includes(layer));
  let properties: string[];
  try {
    properties = trueProperties(others, tileOf).filter((name) => WALL_PROPERTY.test(name));
  } catch (cause) {
    if (flagged.length === 0) throw cause;
    const choice = wholeLayers(flagged);
    return {
      ...choice,
      notes: [...choice.notes, `A linked file could not be checked for other walls. ${messageOf(cause)}`],
    };
  }
  if (flagged.length > 0) {
    const marked = others.filter((layer) => contentsOf([layer], tileOf).some(isMarkedAsWall));
    if (marked.some((layer) => layer.holdsTiles)) throw notEvident(all, tileOf);
    return withObjects(flagged, marked, tileOf);
  }
  if (properties.length > 1) throw notEvident(all, tileOf);
  if (properties.length === 1) return chooseWalls(all, tileOf, { property: properties[0] });
  if (hasShapes(all, tileOf)) return chooseWalls(all, tileOf, { shapes: true });
  if (!hasCosts || all.some(({ name }) => /wall/i.test(name))) throw notEvident(all, tileOf);
  return { ...wholeLayers([]), notes: ['Nothing marks a wall, so the map has costs only.'] };
}

export function notEvident(all: FlatLayer[], tileOf: (id: number) => Tile): Error {
  return new Error(`It is not evident what counts as a wall. ${candidates(all, tileOf)}`);
}

function candidates(all: FlatLayer[], tileOf: (id: number) => Tile): string {
  const properties = trueProperties(all, tileOf);
  const choices = [
    `layer (${pathsOf(all)})`,
    ...(properties.length > 0 ? [`property (${listed(properties.map(quoted))})`] : []),
    ...(hasShapes(all, tileOf) ? [`shapes (the tiles' collision shapes)`] : []),
  ];
  return `Pick the walls with the option ${choices.join(', ')} or tiles (a list of tile ids).`;
}

function layersCalled(all: FlatLayer[], name: string): FlatLayer[] {
  const exact = all.filter(({ path }) => path === name || path.startsWith(`${name}/`));
  const matches = exact.length > 0 ? exact : all.filter((layer) => layer.name === name);
  if (matches.length === 0)
    throw new Error(`There is no layer ${JSON.stringify(name)}. The layers are ${pathsOf(all)}.`);
  if (exact.length === 0 && matches.length > 1)
    throw new Error(`Several layers are called ${quoted(name)}. Give the path of one: ${pathsOf(matches)}.`);
  return matches;
}

/** Each kind of tile on the layers, and each object. */
function contentsOf(layers: FlatLayer[], tileOf: (id: number) => Tile): Traits[] {
  return layers.flatMap(({ used, objects }) => [
    ...Array.from(used, tileOf),
    ...objects.map((object) => traitsOf(object, tileOf)),
  ]);
}

function trueProperties(layers: FlatLayer[], tileOf: (id: number) => Tile): string[] {
  const entries = contentsOf(layers, tileOf).flatMap(({ properties }) => [...properties]);
  return [...new Set(entries.filter(([, value]) => isTrue(value)).map(([name]) => name))];
}

function hasShapes(layers: FlatLayer[], tileOf: (id: number) => Tile): boolean {
  return contentsOf(layers, tileOf).some(({ shapes }) => shapes.length > 0);
}
