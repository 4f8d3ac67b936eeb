// Reads a Tiled map in five steps:
// 1. layers.ts flattens the groups and decodes the tiles.
// 2. choice.ts decides which tiles and objects are walls.
// 3. walls.ts works out their outlines on the ground.
// 4. layout.ts makes a grid that is fine enough for those outlines.
// 5. painting.ts draws the walls and the costs on it.
import { countFree } from '../../grid/bit-grid.ts';
import { checkOptions, checkPoint } from '../../grid/check.ts';
import type { Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { type MapChoices, offering } from '../choices.ts';
import { type MapReading, parse, quoted, TILED_OPTIONS, type TiledOptions } from '../reading.ts';
import { notEvident } from './advice.ts';
import { bridgesFor } from './bridges.ts';
import { chooseWalls } from './choice.ts';
import { isCalledWalkable, judge } from './conventions.ts';
import { type FlatLayer, flattenLayers } from './layers.ts';
import { extentOf, layOutGrid } from './layout.ts';
import { listObjects } from './objects.ts';
import { Painter } from './painting.ts';
import { projectionOf } from './projection.ts';
import { isTrue, leavesOf, optionFor } from './properties.ts';
import { TiledMap } from './schema.ts';
import { Catalog } from './tiles.ts';
import { Surveyor } from './walls.ts';

const ORIENTATION_NOTES: Partial<Record<string, string[]>> = {
  orthogonal: [],
  isometric: ['The map is isometric, so coordinates and lengths are in tiles.'],
  oblique: ['The map is oblique. Coordinates are its pixels before the skew.'],
};

/**
 * A grid in pixels from a Tiled map in JSON.
 * Tilesets that the walls depend on must be embedded in the map. To follow links to other files, use `readMap`.
 */
export function fromTiled(json: unknown, options: TiledOptions = {}): MapReading {
  checkOptions('A Tiled map', options, TILED_OPTIONS);
  const map = parse(TiledMap, json, 'The Tiled map');
  if (!Object.hasOwn(ORIENTATION_NOTES, map.orientation)) {
    throw new Error(
      `The map is ${quoted(map.orientation)}, so its tiles do not form a square grid. Only orthogonal, isometric and oblique maps can be planned on.`,
    );
  }
  const layers = flattenLayers(map);
  const catalog = new Catalog(map, options.project);
  return offering(choicesFor(layers, catalog), () => readLayers(map, layers, catalog, options));
}

/** The values to suggest for each option. Only embedded tilesets are asked, so a missing file cannot make this fail. */
function choicesFor(layers: FlatLayer[], catalog: Catalog): MapChoices {
  const properties = leavesOf(catalog.tileProperties());
  const marks = properties.filter(
    (property) => isTrue(property.value) || (judge({ labels: [], properties: [property] })?.is ?? 'free') !== 'free',
  );
  const numbers = properties.filter(({ value }) => typeof value !== 'boolean' && Number(value) > 0);
  return {
    layer: layers.flatMap(({ kind, path }) => (kind === 'image' ? [] : path)),
    property: [...new Set(marks.map(optionFor))],
    shapes: [],
    tiles: [],
    conventions: [],
    overlap: properties.some((property) => isCalledWalkable({ labels: [], properties: [property] }))
      ? ['top', 'any']
      : [],
    costProperty: [...new Set(numbers.map(({ path }) => path))],
    subdivide: [],
  };
}

function readLayers(map: TiledMap, layers: FlatLayer[], catalog: Catalog, options: TiledOptions): MapReading {
  const { costProperty, subdivide } = options;
  const choice = chooseWalls(layers, catalog, options);

  const projection = projectionOf(map);
  const surveyor = new Surveyor(map, catalog, projection);
  // An isometric tile's picture rises over the tiles behind it.
  // With one cell to a tile, its shapes would block all of those, so it blocks only its own square.
  const walls = choice.rules.map((rule) => surveyor.wallsOf(rule, map.orientation === 'isometric' && subdivide === 1));
  const layout = layOutGrid(extentOf(map, layers, projection, surveyor), projection, walls, subdivide);
  const { grid } = layout;
  const painter = new Painter(grid, projection.tile);
  // A layer that scrolls with parallax is not ground, unless all the tile layers do.
  const isGround = ({ kind, hasParallax }: FlatLayer): boolean => kind === 'tiles' && !hasParallax;
  const ground = choice.layers.some(isGround) ? choice.layers.filter(isGround) : choice.layers;
  if (choice.needsGround) painter.paintVoid(ground, surveyor);
  painter.paintWalls(walls, choice.layers, surveyor, bridgesFor(choice, catalog, options));
  if (choice.isGuessed && walls.some(({ layer }) => layer.kind === 'tiles') && countFree(grid[STATE].cells.walls) === 0)
    throw notEvident(layers, catalog, 'By the usual conventions, all of the map would be.');

  const notes = [...choice.notes, ...(ORIENTATION_NOTES[map.orientation] ?? []), ...layout.notes];
  const shifts = walls
    .filter(({ layer }) => layer.kind === 'tiles')
    .map(({ layer }) => projection.tileShift(layer.offset));
  if (!map.infinite && shifts.some(({ x, y }) => Math.max(Math.abs(x), Math.abs(y)) >= grid.cellSize))
    notes.push(`A wall layer is offset, and whatever that moves past the map's edge is left out.`);
  const reading = {
    grid,
    objects: listObjects(layers, catalog, surveyor),
    ...(map.orientation !== 'orthogonal' && {
      toScreen: (point: Point) => projection.toScreen(checkPoint('point', point)),
      fromScreen: (point: Point) => projection.toGround(checkPoint('point', point)),
    }),
  };
  if (costProperty === undefined) return { ...reading, notes: [...notes, ...unusedCosts(catalog)] };
  const painted = painter.paintCosts(ground, costProperty, options.overlap === 'any', catalog, surveyor);
  if (painted === 0)
    throw new Error(`No tile on the map has the property ${JSON.stringify(costProperty)} to take costs from.`);
  return {
    ...reading,
    notes: [...notes, `${painted} tiles take their cost from the property ${quoted(costProperty)}. The others cost 1.`],
  };
}

function unusedCosts(catalog: Catalog): string[] {
  const name = leavesOf(catalog.tileProperties()).find((property) => /cost/i.test(property.name))?.path;
  return name ? [`Some tiles have the property ${quoted(name)}, but every cell costs 1 (option: costProperty).`] : [];
}
