// The walls that map makers' conventions mark, and the doubts about what else may be one.
import { isNamed } from '../names.ts';
import { quoted } from '../reading.ts';
import {
  isCollisionLayer,
  isForGridEngine,
  isPlayer,
  isWallLayer,
  judge,
  mayBeWallLayer,
  type Verdict,
} from './conventions.ts';
import { type FlatLayer, TILE_ID } from './layers.ts';
import { isTrue, optionFor, type Property } from './properties.ts';
import {
  everything,
  findsWalls,
  isScenery,
  isSomething,
  layersOf,
  type Part,
  pathsOf,
  type WallChoice,
  type WallRule,
  withoutScenery,
} from './rules.ts';
import type { Catalog, Traits } from './tiles.ts';

/** Something that may be a wall. If an option would make it one, the field of that name holds the value to pass. */
export interface Doubt {
  reason: string;
  property?: string;
  layer?: string;
  tiles?: number[];
}

export interface Conventions extends WallChoice {
  doubts: Doubt[];
  /** The properties that have marked a wall, as the option `property` spells them. */
  properties: string[];
}

export function byConvention(all: FlatLayer[], catalog: Catalog): Conventions {
  const named = all.filter((layer) => isWallLayer(layer, catalog));
  const wallLayers = named.filter(({ kind }) => kind !== 'image');
  // Beside a layer called Collisions, one called Walls is decoration.
  const isDecoration = (layer: FlatLayer): boolean =>
    named.some(isCollisionLayer) && layer.kind !== 'objects' && isNamed(layer.path, /^walls?$/);
  const others = all.filter((layer) => !named.includes(layer) && !isDecoration(layer));
  const isFree = (layer: FlatLayer): boolean => judge(catalog.layer(layer))?.is === 'free';

  const partOf = (traits: Traits): Part => {
    const verdict = judge(traits);
    if (verdict && verdict.is !== 'unclear') return verdict.is === 'wall' ? 'whole' : [];
    return traits.shapes;
  };
  const ruleFor = (layer: FlatLayer): WallRule => ({
    layer,
    ofTile: (id) => partOf(catalog.tile(id)),
    ofObject: (object) => (isPlayer(catalog.object(object), layer) ? [] : partOf(catalog.object(object))),
  });
  const found = others
    .filter((layer) => wallLayers.length === 0 || !isScenery(layer))
    .map(ruleFor)
    .filter((rule) => findsWalls(rule));
  const { rules, notes } = withoutScenery(found.filter(({ layer }) => !isFree(layer)));
  const freed = layersOf(found).filter(isFree);
  if (freed.length > 0) notes.push(`A property of the layer frees all that is on ${pathsOf(freed)}.`);

  const doubts: Doubt[] = named
    .filter(({ kind }) => kind === 'image')
    .map(({ path }) => ({ reason: `The layer ${quoted(path)} is an image, which is not read.` }));
  for (const layer of others) {
    if (isFree(layer) || (isScenery(layer) && !layersOf(rules).includes(layer))) continue;
    doubts.push(...doubtsOn(layer, catalog, (traits) => !isPlayer(traits, layer) && !isSomething(partOf(traits))));
  }
  // A layer of walls is often drawn in order to overrule the tiles, as for a bridge over water.
  if (wallLayers.length > 0 && rules.some((rule) => rule.layer.kind === 'tiles'))
    doubts.push({ reason: 'It has a layer of walls, and tiles on other layers that are marked as walls too.' });

  const walls = rules.flatMap(({ layer }) =>
    catalog.contentsOf(layer).filter((traits) => !isPlayer(traits, layer) && isSomething(partOf(traits))),
  );
  const verdicts = walls.map(judge);
  const marks = [...new Set(verdicts.map(describe))].slice(0, 6).join(' and ');
  const where = pathsOf(layersOf(rules));
  if (wallLayers.length > 0) {
    notes.push(`Walls are everything on these layers: ${pathsOf(wallLayers)}.`);
    if (rules.length > 0)
      notes.push(`So are the things that are marked as walls, or have collision shapes, on ${where}.`);
  } else if (rules.length > 0) notes.unshift(`Walls are ${marks}, on these layers: ${where}.`);
  return {
    rules: [...wallLayers.map(everything), ...rules],
    notes,
    needsGround: all.some(({ used }) => used.size > 0) && isForGridEngine(all, catalog),
    doubts,
    properties: verdicts.flatMap((verdict) =>
      verdict?.is === 'wall' && typeof verdict.by !== 'string' ? optionFor(verdict.by) : [],
    ),
  };
}

/** The doubts about one layer. `isUnmarked` is true of a tile or an object that the conventions do not make a wall. */
function doubtsOn(layer: FlatLayer, catalog: Catalog, isUnmarked: (traits: Traits) => boolean): Doubt[] {
  const name = quoted(layer.path);
  const unmarked = catalog.contentsOf(layer).filter(isUnmarked);
  const doubts = unmarked
    .map(judge)
    .flatMap((verdict) => (verdict?.is === 'unclear' ? doubtAbout(verdict.by as Property, name) : []));
  if (mayBeWallLayer(layer, catalog) && (layer.kind === 'image' || unmarked.some((traits) => !judge(traits)))) {
    const reason = `The layer ${name} may be walls, or only a picture of them.`;
    doubts.push(layer.kind === 'image' ? { reason } : { reason, layer: layer.path });
  }
  const tiles = [...layer.used.keys()].filter((id) => {
    const tile = catalog.tile(id);
    return isUnmarked(tile) && !judge(tile) && isNamed(tile.tileset?.name ?? '', /^colli[sd]/);
  });
  if (tiles.length > 0)
    doubts.push({
      reason: `The layer ${name} has tiles from a tileset that is named for collisions.`,
      tiles: tiles.map((id) => id & TILE_ID),
    });
  return doubts;
}

function doubtAbout(property: Property, layerName: string): Doubt {
  const reason = `Something on ${layerName} has the property ${quoted(property.path)}, which may make it a wall.`;
  if (!property.parts) return { reason, property: optionFor(property) };
  return { reason: property.type ? `${reason} Its class may have defaults (option: project).` : reason };
}

/** Words for what made something a wall. If its verdict is not `'wall'`, its collision shapes did. */
function describe(verdict: Verdict | undefined): string {
  if (verdict?.is !== 'wall') return `the tiles' collision shapes`;
  const { by } = verdict;
  return typeof by === 'string'
    ? `tiles called ${quoted(by)}`
    : `tiles whose property ${quoted(by.path)} is ${isTrue(by.value)}`;
}
