// Decides what counts as a wall, from the options or else from map makers' conventions. The rule for the
// conventions is that what may be a wall either blocks, or the map is refused with the candidates.
import { checkArray, checkBoolean, checkInteger, refuse } from '../../grid/check.ts';
import { isNamed } from '../names.ts';
import { listed, quoted, type TiledOptions } from '../reading.ts';
import {
  isCollisionLayer,
  isForGridEngine,
  isOverhead,
  isPlayer,
  isWallLayer,
  judge,
  mayBeWallLayer,
  type Verdict,
} from './conventions.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { isTrue, leavesOf, matches, optionFor, type Property } from './properties.ts';
import type { Shape } from './schema.ts';
import { type Catalog, tileIdOf, type Traits } from './tiles.ts';

/** How much of a tile or an object is a wall: all of it, or some of its tile's collision shapes, which may be none. */
export type Part = 'whole' | Shape[];

/** The walls on one layer. */
export interface WallRule {
  layer: FlatLayer;
  /** `'square'` is the tile's place on the map, however large its picture is. */
  ofTile(id: number): Part | 'square';
  ofObject(object: Shape): Part;
}

export interface WallChoice {
  rules: WallRule[];
  notes: string[];
  /** Whether a cell is a wall if no layer has a tile there. */
  needsGround?: boolean;
}

const pathsOf = (layers: FlatLayer[]): string => listed(layers.map((layer) => quoted(layer.path)));
const layersOf = (rules: WallRule[]): FlatLayer[] => rules.map((rule) => rule.layer);
const everything = (layer: FlatLayer): WallRule => ({ layer, ofTile: () => 'square', ofObject: () => 'whole' });
const isSomething = (part: Part | 'square'): boolean => part.length > 0;

function findsWalls(rule: WallRule): boolean {
  const { used, objects } = rule.layer;
  return (
    [...used.keys()].some((id) => isSomething(rule.ofTile(id))) ||
    objects.some((object) => isSomething(rule.ofObject(object)))
  );
}

export function chooseWalls(all: FlatLayer[], catalog: Catalog, options: TiledOptions): WallChoice {
  const { property, tiles, shapes = false } = options;
  const drawn = all.filter((layer) => layer.kind !== 'image');
  const named =
    options.layer === undefined ? undefined : [options.layer].flat().flatMap((name) => layersCalled(drawn, name));
  if (tiles !== undefined) checkArray('tiles', tiles, 'an array of tile ids');
  if (property !== undefined && typeof property !== 'string')
    refuse('property', 'the name of a tile property', property);
  if (checkBoolean('shapes', shapes) || property !== undefined || tiles)
    return byOptions(drawn, named, catalog, options);
  if (!named) return byConvention(all, catalog, options.costProperty !== undefined);
  return { rules: named.map(everything), notes: [`Walls are everything on these layers: ${pathsOf(named)}.`] };
}

function byOptions(
  all: FlatLayer[],
  named: FlatLayer[] | undefined,
  catalog: Catalog,
  options: TiledOptions,
): WallChoice {
  const { property, tiles, shapes = false } = options;
  const ids = new Set(tiles?.map((id) => checkInteger('A tile id', id, 1, TILE_ID)));
  const hasProperty = (layer: FlatLayer): boolean =>
    catalog.contentsOf(layer).some(({ properties }) => matches(properties, property ?? '') !== undefined);
  if (property !== undefined && !(named?.some(hasProperty) === true || all.some(hasProperty)))
    throw new Error(`No tile on the map has the property ${quoted(property)}. ${candidates(all, catalog)}`);

  // A list of ids needs no tileset, so the traits are looked up only if another option asks for them.
  const partOf = (id: number, traits: () => Traits): Part => {
    if (ids.has(id & TILE_ID) || (property !== undefined && matches(traits().properties, property))) return 'whole';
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
  const { rules, notes } = named || tiles ? { rules: found, notes: [] } : withoutOverhead(found);
  const kinds = [
    property !== undefined &&
      `tiles whose property ${quoted(property)} ${property.includes('=') ? 'holds' : 'is true'}`,
    tiles && 'the listed tiles',
    shapes && `the tiles' collision shapes`,
  ];
  notes.unshift(`Walls are ${kinds.filter(Boolean).join(' and ')}, on these layers: ${pathsOf(layersOf(rules))}.`);
  const objectLayers = named?.filter((layer) => layer.kind === 'objects') ?? [];
  if (objectLayers.length > 0) notes.push(`So is every object on ${pathsOf(objectLayers)}.`);
  else if (!rules.some(findsWalls)) notes.push('No tile matches, so the map has no walls.');
  const hasOtherShapes = (traits: Traits): boolean => traits.shapes.length > 0 && !isSomething(partOf(0, () => traits));
  if (!named && property !== undefined && all.some((layer) => catalog.contentsOf(layer).some(hasOtherShapes)))
    notes.push('Other tiles have collision shapes, which do not block (option: shapes).');
  const unused = named ? [] : all.filter((layer) => isWallLayer(layer, catalog) && !layersOf(rules).includes(layer));
  if (unused.length > 0) notes.push(`Nothing blocks on ${pathsOf(unused)}, which may be walls too (option: layer).`);
  return { rules, notes };
}

/** Overhead layers do not block, unless the map has walls nowhere else. */
function withoutOverhead(found: WallRule[]): WallChoice {
  const overhead = found.filter((rule) => isOverhead(rule.layer));
  if (overhead.length === 0 || overhead.length === found.length) return { rules: found, notes: [] };
  return {
    rules: found.filter((rule) => !overhead.includes(rule)),
    notes: [`Those on ${pathsOf(layersOf(overhead))} are taken to be overhead, and do not block (option: layer).`],
  };
}

function byConvention(all: FlatLayer[], catalog: Catalog, hasCosts: boolean): WallChoice {
  const doubt = (reason: string): Error => notEvident(all, catalog, reason);
  const wallLayers = all.filter((layer) => isWallLayer(layer, catalog));
  const picture = wallLayers.find((layer) => layer.kind === 'image');
  if (picture) throw doubt(`The layer ${quoted(picture.path)} is an image, which is not read.`);
  // Beside a layer called Collisions, one called Walls is decoration.
  const isDecoration = (layer: FlatLayer): boolean =>
    wallLayers.some(isCollisionLayer) && layer.kind !== 'objects' && isNamed(layer.path, /^walls?$/);
  const others = all.filter(
    (layer) => !wallLayers.includes(layer) && !isDecoration(layer) && !(wallLayers.length > 0 && isOverhead(layer)),
  );

  /** What has marked something as a wall so far, in words. */
  const marks = new Set<string>();
  const partOf = (traits: Traits): Part => {
    const verdict = judge(traits);
    if (verdict?.is === 'wall') marks.add(`tiles ${describe(verdict)}`);
    if (verdict && verdict.is !== 'unclear') return verdict.is === 'wall' ? 'whole' : [];
    if (traits.shapes.length > 0) marks.add(`the tiles' collision shapes`);
    return traits.shapes;
  };
  const ruleFor = (layer: FlatLayer): WallRule => ({
    layer,
    ofTile: (id) => partOf(catalog.tile(id)),
    ofObject: (object) => (isPlayer(catalog.object(object), layer) ? [] : partOf(catalog.object(object))),
  });
  const { rules, notes } = withoutOverhead(others.map(ruleFor).filter(findsWalls));

  for (const layer of others.filter((other) => !isOverhead(other) || layersOf(rules).includes(other))) {
    const unmarked = catalog
      .contentsOf(layer)
      .filter((traits) => !isPlayer(traits, layer) && !isSomething(partOf(traits)));
    const unclear = unmarked.map(judge).find((verdict) => verdict?.is === 'unclear');
    if (unclear) throw doubt(`Something on ${quoted(layer.path)} ${mayBlock(unclear.by as Property)}`);
    if (mayBeWallLayer(layer, catalog) && (layer.kind === 'image' || unmarked.some((traits) => !judge(traits))))
      throw doubt(`The layer ${quoted(layer.path)} may be walls, or only a picture of them.`);
    const tilesets = Array.from(layer.used.keys(), (id) => catalog.tile(id)).filter(
      (tile) => unmarked.includes(tile) && !judge(tile),
    );
    if (tilesets.some(({ tileset }) => isNamed(tileset?.name ?? '', /^colli[sd]/)))
      throw doubt(`The layer ${quoted(layer.path)} has tiles from a tileset that is named for collisions.`);
  }
  // A layer of walls is often drawn in order to overrule the tiles, as for a bridge over water.
  if (wallLayers.length > 0 && rules.some((rule) => rule.layer.kind === 'tiles'))
    throw doubt('It has a layer of walls, and tiles on other layers that are marked as walls too.');

  const where = pathsOf(layersOf(rules));
  const needsGround = all.some(({ used }) => used.size > 0) && isForGridEngine(all, catalog);
  if (wallLayers.length > 0) {
    notes.push(`Walls are everything on these layers: ${pathsOf(wallLayers)}.`);
    if (rules.length > 0)
      notes.push(`So are the objects that are marked as walls, or have collision shapes, on ${where}.`);
  } else if (rules.length > 0)
    notes.unshift(`Walls are ${[...marks].slice(0, 6).join(' and ')}, on these layers: ${where}.`);
  else if (hasCosts) notes.push('Nothing marks a wall, so the map has costs only.');
  else if (!needsGround) throw doubt('Nothing marks one.');
  if (needsGround) notes.push('Walls are also the cells with no tile, as in Grid Engine (option: property).');
  return { rules: [...wallLayers.map(everything), ...rules], notes, needsGround };
}

function describe({ by }: Verdict): string {
  return typeof by === 'string' ? `called ${quoted(by)}` : `whose property ${quoted(by.path)} is ${isTrue(by.value)}`;
}

function mayBlock(property: Property): string {
  const doubt = `has the property ${quoted(property.path)}, which may make it a wall.`;
  if (!property.parts) return `${doubt} If it does, pass ${JSON.stringify(optionFor(property))} as property.`;
  return property.type ? `${doubt} Its class may have defaults (option: project).` : doubt;
}

export function notEvident(all: FlatLayer[], catalog: Catalog, reason: string): Error {
  const drawn = all.filter((layer) => layer.kind !== 'image');
  return new Error(`It is not evident what counts as a wall. ${reason} ${candidates(drawn, catalog)}`);
}

function candidates(all: FlatLayer[], catalog: Catalog): string {
  const contents = all.flatMap((layer) => catalog.contentsOf(layer));
  const marks = contents.flatMap((traits) => leavesOf(traits.properties)).filter(({ value }) => isTrue(value));
  const properties = new Set(marks.map((mark) => quoted(optionFor(mark))));
  const choices = [
    `layer (${pathsOf(all)})`,
    ...(properties.size > 0 ? [`property (${listed([...properties])})`] : []),
    ...(contents.some(({ shapes }) => shapes.length > 0) ? [`shapes (the tiles' collision shapes)`] : []),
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
