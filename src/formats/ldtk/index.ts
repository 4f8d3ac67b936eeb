// LDtk projects and levels. Walls come from one IntGrid layer of one level, or of several that lie in one world.
import { checkOptions } from '../../grid/check.ts';
import type { Point } from '../../grid/point.ts';
import { offering } from '../choices.ts';
import { naming, parseJson, readLinked, toText } from '../files.ts';
import { type LdtkOptions, listed, type MapObject, type MapReading, parse, quoted, type Read } from '../reading.ts';
import { join, type Piece } from './join.ts';
import { chooseLevels, levelsOf, loneLevel, type PlacedLevel } from './levels.ts';
import { type Layer, Level, Project } from './schema.ts';
import { chooseLayer, chooseValues, refuseOtherWalls, valueNames, valuesOf } from './walls.ts';

/** A level with its layers, which may have come from a file of its own. */
interface OpenLevel extends PlacedLevel {
  layers: Layer[];
}

export async function readLdtk(name: string, json: object, read: Read, options: LdtkOptions): Promise<MapReading> {
  checkOptions('An LDtk map', options, ['level', 'layer', 'values']);
  const project =
    'layerInstances' in json
      ? loneLevel(parse(Level, json, 'The LDtk level'))
      : parse(Project, json, 'The LDtk project');
  const all = levelsOf(project);
  const choices = { level: all.map(({ path }) => path) };
  const levels: OpenLevel[] = [];
  for (const chosen of offering(choices, () => chooseLevels(all, options.level)))
    levels.push({ ...chosen, layers: await layersOf(chosen.level, name, read) });
  const layerNames = intGridsOf(levels[0]).map((layer) => layer.__identifier);
  return offering({ ...choices, layer: layerNames }, () => readLevels(project, levels, options));
}

async function layersOf({ layerInstances, externalRelPath }: Level, name: string, read: Read): Promise<Layer[]> {
  if (layerInstances || !externalRelPath) return layerInstances ?? [];
  const { path, bytes } = await readLinked(name, externalRelPath, read);
  return naming(path, () => parse(Level, parseJson(toText(bytes)), 'The LDtk level').layerInstances) ?? [];
}

function intGridsOf({ layers }: OpenLevel): Layer[] {
  return layers.filter((layer) => layer.__type === 'IntGrid');
}

function readLevels(project: Project, levels: OpenLevel[], options: LdtkOptions): MapReading {
  const pieces = levels.map((level) => pieceOf(project, level, options));
  const [{ layer }] = pieces;
  const used = pieces.flatMap(({ values }) => [...new Set(values)]);
  const names = valueNames(project, layer, used);
  const describe = (values: number[]): string =>
    listed(values.map((value) => (names.get(value) ? `${value} (${names.get(value)})` : String(value))));
  const choices = { values: [...names].map(([value, name]) => name || String(value)) };
  return offering(choices, () => {
    const walls = chooseValues(layer, names, options.values, describe);
    const grid = join(pieces, walls);
    const which = `${pieces.length === 1 ? 'level' : 'levels'} ${listed(pieces.map(({ name }) => quoted(name)))}`;
    const notes = [
      `Walls are the IntGrid values ${describe(walls)} in the layer ${quoted(layer.__identifier)} of the ${which}. Coordinates are pixels of the ${levels[0].placed ? 'world' : 'level'}.`,
    ];
    if (pieces.length > 1) notes.push('What no level covers is wall.');
    if (grid.cellSize < layer.__gridSize)
      notes.push(`The levels' cells do not line up, so they are split into cells of ${grid.cellSize} pixels.`);
    for (const { width, height } of pieces)
      if (width % grid.cellSize !== 0 || height % grid.cellSize !== 0)
        notes.push(`The cells that reach out of the level's ${width} × ${height} pixels are walls too.`);
    const objects = levels.flatMap((level) => level.layers.flatMap((each) => entitiesOf(each, originOf(level, each))));
    return { grid, objects, notes };
  });
}

function pieceOf(project: Project, open: OpenLevel, options: LdtkOptions): Piece {
  const { level, layers, placed } = open;
  const layer = chooseLayer(intGridsOf(open), options.layer);
  if (options.layer === undefined) refuseOtherWalls(project, layers, layer);
  // A layer may reach beyond its level. In a world that part lies on the next level, so it is cut off.
  return {
    name: level.identifier,
    layer,
    values: valuesOf(layer),
    origin: originOf(open, layer),
    width: Math.min(layer.__cWid * layer.__gridSize, placed ? level.pxWid : Infinity),
    height: Math.min(layer.__cHei * layer.__gridSize, placed ? level.pxHei : Infinity),
  };
}

function originOf({ level, placed }: PlacedLevel, { __pxTotalOffsetX: x, __pxTotalOffsetY: y }: Layer): Point {
  return placed ? { x: x + level.worldX, y: y + level.worldY } : { x, y };
}

/** An entity has no name of its own, so it goes by its unique id. */
function entitiesOf({ __identifier: layer, entityInstances }: Layer, origin: Point): MapObject[] {
  return entityInstances.map(({ __identifier: type, iid, px: [x, y], fieldInstances }) => ({
    name: iid,
    type,
    layer,
    point: { x: origin.x + x, y: origin.y + y },
    properties: Object.fromEntries(fieldInstances.map((field) => [field.__identifier, field.__value])),
  }));
}
