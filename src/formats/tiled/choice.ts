// Decides what counts as a wall, from the options or else from map makers' conventions.
// The conventions never leave a possible wall open in silence.
// Either it blocks, or the map is refused with an error that lists the candidates.
import { checkArray, checkBoolean, refuse } from '../../grid/check.ts';
import { quoted, type TiledOptions } from '../reading.ts';
import { candidates, notesOnLostWalls, notEvident, reasonsOf, refusalOf } from './advice.ts';
import { byConvention, type Conventions, type Doubt } from './by-convention.ts';
import { byOptions, type Marks } from './by-options.ts';
import { pickFloor } from './floors.ts';
import type { FlatLayer } from './layers.ts';
import { matches } from './properties.ts';
import { everything, pathsOf, type WallChoice } from './rules.ts';
import type { Catalog } from './tiles.ts';

export interface Chosen extends WallChoice {
  /** The layers that are read: all of them, or those of one floor. */
  layers: FlatLayer[];
  /** No option has said what a wall is. */
  isGuessed: boolean;
}

export function chooseWalls(all: FlatLayer[], catalog: Catalog, options: TiledOptions): Chosen {
  const drawn = all.filter((layer) => layer.kind !== 'image');
  const wanted =
    options.layer === undefined ? undefined : [options.layer].flat().flatMap((name) => layersCalled(drawn, name));
  const { layers, named, notes } = pickFloor(all, wanted);
  const marks = readMarks(options, [...(named ?? []), ...drawn], catalog);
  const keepsConventions = checkBoolean('conventions', options.conventions ?? false);
  const isGuessed = !keepsConventions && !marks && !named;
  let choice: WallChoice;
  if (isGuessed) choice = guessed(layers, catalog, options.costProperty !== undefined);
  else if (keepsConventions) choice = addedToConventions(layers, named, catalog, marks);
  else choice = insteadOfConventions(layers, named, catalog, marks);
  // If one floor of several was picked, a cell where it has no tile is a hole, and blocks.
  choice.needsGround ||= layers !== all;
  if (choice.needsGround) choice.notes.push('Walls are also the cells with no tile, as in Grid Engine.');
  return { ...choice, layers, isGuessed, notes: [...notes, ...choice.notes] };
}

/** Nothing if none of the options property, tiles and shapes is given. */
function readMarks(
  { property, tiles, shapes = false }: TiledOptions,
  layers: FlatLayer[],
  catalog: Catalog,
): Marks | undefined {
  if (tiles !== undefined) checkArray('tiles', tiles, 'an array of tile ids');
  const properties = property === undefined ? [] : [property].flat();
  if (properties.some((each) => typeof each !== 'string') || (property !== undefined && properties.length === 0))
    refuse('property', 'the name of a tile property, or a list of such names', property);
  for (const each of properties) {
    const hasIt = (layer: FlatLayer): boolean =>
      catalog.contentsOf(layer).some((traits) => matches(traits.properties, each) !== undefined);
    if (!layers.some(hasIt))
      throw new Error(
        `No tile on the map has the property ${quoted(each)}. ${candidates([...new Set(layers)], catalog)}`,
      );
  }
  return checkBoolean('shapes', shapes) || properties.length > 0 || tiles ? { properties, tiles, shapes } : undefined;
}

function guessed(layers: FlatLayer[], catalog: Catalog, hasCosts: boolean): WallChoice {
  const conventions = byConvention(layers, catalog);
  const { doubts, rules, notes, needsGround } = conventions;
  if (doubts.length > 0) throw refusalOf(conventions, layers, catalog);
  if (rules.length === 0 && hasCosts) notes.push('Nothing marks a wall, so the map has costs only.');
  else if (rules.length === 0 && !needsGround)
    throw notEvident(layers, catalog, [...notes, 'Nothing marks one.'].join(' '));
  return conventions;
}

function addedToConventions(
  layers: FlatLayer[],
  named: FlatLayer[] | undefined,
  catalog: Catalog,
  marks: Marks | undefined,
): WallChoice {
  const conventions = byConvention(layers, catalog);
  const choices = [
    conventions,
    ...(named ? [wholeLayers(named)] : []),
    ...(marks ? [byOptions(layers, undefined, catalog, marks)] : []),
  ];
  const isSettled = ({ property, layer, tiles }: Doubt): boolean =>
    marks?.properties.some((each) => each === property) === true ||
    named?.some(({ path }) => path === layer) === true ||
    tiles?.every((id) => marks?.tiles?.includes(id)) === true;
  const open = conventions.doubts.filter((doubt) => !isSettled(doubt));
  return {
    rules: choices.flatMap(({ rules }) => rules),
    notes: [...choices.flatMap(({ notes }) => notes), ...(open.length > 0 ? [reasonsOf(open)] : [])],
    needsGround: choices.some(({ needsGround }) => needsGround),
  };
}

function insteadOfConventions(
  layers: FlatLayer[],
  named: FlatLayer[] | undefined,
  catalog: Catalog,
  marks: Marks | undefined,
): WallChoice {
  const choice = marks ? byOptions(layers, named, catalog, marks) : wholeLayers(named ?? []);
  let conventions: Conventions;
  try {
    conventions = byConvention(layers, catalog);
  } catch {
    // These options are also the way to open a map whose tilesets cannot be read.
    return choice;
  }
  return { ...choice, notes: [...choice.notes, ...notesOnLostWalls(conventions, choice)] };
}

function wholeLayers(layers: FlatLayer[]): WallChoice {
  return { rules: layers.map(everything), notes: [`Walls are everything on these layers: ${pathsOf(layers)}.`] };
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
