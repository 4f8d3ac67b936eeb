// Which layer of an LDtk level holds the walls, and which of its values they are.
import { checkArray } from '../../grid/check.ts';
import { checkSize } from '../../grid/grid.ts';
import { isCalledAWall, isNamed, WALL_WORD } from '../names.ts';
import { type LdtkOptions, listed, quoted } from '../reading.ts';
import type { Layer, Project } from './schema.ts';

/**
 * The name of an IntGrid layer or value means a wall if any of its words says so.
 * `isCalledAWall` is stricter, and goes by the last word.
 * That one is for things that are often something else, such as a `WallTorch`.
 */
const isWallName = (name: string): boolean => isNamed(name, WALL_WORD) || isNamed(name, /^blocks?$/);

export function chooseLayer(layers: Layer[], wanted: LdtkOptions['layer']): Layer {
  if (layers.length === 0) throw new Error('The level has no IntGrid layer, so nothing says where its walls are.');
  // The option may be a list, as it is for Tiled. Only one layer can be read here.
  const names = wanted === undefined ? undefined : [wanted].flat();
  const isMeant = (name: string): boolean => (names ? names.includes(name) : layers.length === 1 || isWallName(name));
  const matches = layers.filter((layer) => isMeant(layer.__identifier));
  if (matches.length === 1 && (!names || names.length === 1)) return matches[0];
  const problem = names
    ? `There is no single IntGrid layer called ${listed(names.map(quoted))}.`
    : 'It is not evident which IntGrid layer holds the walls.';
  throw new Error(`${problem} Pick one with the option layer: ${listed(layers.map((layer) => layer.__identifier))}.`);
}

/**
 * The name of each value that the layer defines or uses, or '' if it has none.
 * The names are in the project's file, so a level that is opened without its project has none.
 */
export function valueNames({ defs }: Project, layer: Layer, cells: Iterable<number>): Map<number, string> {
  const defined = defs.layers.find(({ uid }) => uid === layer.layerDefUid)?.intGridValues ?? [];
  // Old files do not store the values, which then count from 1.
  const names = new Map(defined.map(({ value, identifier }, position) => [value ?? position + 1, identifier ?? '']));
  for (const value of cells) if (value !== 0 && !names.has(value)) names.set(value, '');
  return names;
}

/**
 * Throws if a layer other than `chosen` may hold walls too, since those would be lost.
 * It is called only when the user has not named the layer.
 */
export function refuseOtherWalls(project: Project, layers: Layer[], chosen: Layer): void {
  const mayHoldWalls = (layer: Layer): boolean => {
    if (layer.__type === 'IntGrid') {
      const used = new Set(valuesOf(layer));
      return [...valueNames(project, layer, used)].some(([value, name]) => used.has(value) && isCalledAWall(name));
    }
    // "Walls" is not among these names. A tile layer called that is usually just the art for the IntGrid's walls.
    if (layer.gridTiles.length > 0) return isNamed(layer.__identifier, /^(colli[sd].*|obstacles?|solids?)$/);
    return layer.entityInstances.some((entity) =>
      [entity, layer].some(({ __identifier }) => isCalledAWall(__identifier)),
    );
  };
  const others = layers
    .filter((layer) => layer !== chosen && mayHoldWalls(layer))
    .map((layer) => quoted(layer.__identifier));
  if (others.length === 0) return;
  throw new Error(
    `Beside ${quoted(chosen.__identifier)}, walls may also lie on ${listed(others)}. Only one IntGrid layer is read, so move those walls onto it. If there are none, name it with the option layer.`,
  );
}

export function chooseValues(
  layer: Layer,
  names: Map<number, string>,
  wanted: LdtkOptions['values'],
  describe: (values: number[]) => string,
): number[] {
  const all = [...names.keys()];
  if (wanted === undefined) {
    // Ladders and floor types share the layer with walls, so a value that is not 0 proves nothing.
    // A layer's only value often has no name. It then goes by the name of the layer.
    const isWall = (name: string): boolean => isWallName(name === '' && all.length === 1 ? layer.__identifier : name);
    if ([...names.values()].every(isWall)) return all;
    throw new Error(
      `It is not evident which IntGrid values are walls. Pick them with the option values: ${describe(all)}.`,
    );
  }
  checkArray('values', wanted, 'an array of IntGrid values');
  return wanted.flatMap((choice) => {
    const matches = [0, ...all].filter(
      (candidate) => String(candidate) === String(choice) || names.get(candidate) === choice,
    );
    if (matches.length === 0)
      throw new Error(`The layer has no IntGrid value ${quoted(String(choice))}. It has ${describe(all)}.`);
    return matches;
  });
}

/** Files from before LDtk 0.8 list only the filled cells, and count their values from 0. */
export function valuesOf({
  __cWid: width,
  __cHei: height,
  intGridCsv,
  intGrid,
}: Layer): Iterable<number> & ArrayLike<number> {
  checkSize(width, height);
  if (!intGridCsv && intGrid) {
    const cells = new Int32Array(width * height);
    for (const { coordId, v: value } of intGrid) {
      if (!(coordId in cells))
        throw new Error(`The IntGrid layer has a cell ${coordId}, outside its ${width} × ${height}.`);
      cells[coordId] = value + 1;
    }
    return cells;
  }
  if (intGridCsv?.length !== width * height)
    throw new Error(`The IntGrid layer is ${width} × ${height}, but has ${intGridCsv?.length ?? 0} values.`);
  return intGridCsv;
}
