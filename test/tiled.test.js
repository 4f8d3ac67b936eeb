import { deflateSync, gzipSync } from 'node:zlib';
import { fromTiled } from 'anyangle/formats';
import { describe, expect, test } from 'vitest';
import { CELLS, jsonLayer, read, ROWS, rowsOf, tileBytes, tiledJson, tmx, tmxLayer } from './support/files.js';
import { at } from './support/routes.js';

/** A zstd frame of one block that is stored as it is. */
const zstd = (bytes) =>
  Buffer.concat([
    Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, (bytes.length << 3) | 1, bytes.length >> 5, 0),
    bytes,
  ]);
const FLAGGED = CELLS.map((wall) => (wall ? 0xe0000001 : 0));
const EMPTY = CELLS.map(() => 0);
const tileset = (tiles, fields) => ({ tilesets: [{ firstgid: 1, tilewidth: 16, tileheight: 16, tiles, ...fields }] });
const having = (id, name, value) => ({ id, properties: [{ name, value }] });
const objects = (list) => ({ type: 'objectgroup', name: 'Things', objects: list });
const wallsOf = (json, options) => rowsOf(fromTiled(json, options).grid);

test.each([
  ['', (bytes) => bytes],
  ['zlib', deflateSync],
  ['gzip', gzipSync],
  ['zstd', zstd],
])('base64 with compression "%s"', async (compression, pack) => {
  const data = pack(tileBytes(FLAGGED)).toString('base64');
  expect(wallsOf(tiledJson([jsonLayer('Solid', data, { encoding: 'base64', compression })]))).toEqual(ROWS);
  const layer = `<layer name="Solid" width="4" height="3"><data encoding="base64" compression="${compression}">\n  ${data}\n</data></layer>`;
  expect(rowsOf((await read({ a: tmx(layer) })).grid)).toEqual(ROWS);
});

test('one element a tile, after a DOCTYPE that is not fetched', async () => {
  const layer = `<layer name="a &amp; b"><data>${CELLS.map((wall) => (wall ? '<tile gid="7"/>' : '<tile/>')).join('')}</data></layer>`;
  const text = tmx(layer).replace('<map', '<!DOCTYPE map SYSTEM "http://example.com/map.dtd">\n<map');
  expect(rowsOf((await read({ a: text }, { layer: 'a & b' })).grid)).toEqual(ROWS);
});

test.each([
  ['zlib', deflateSync],
  ['zstd', zstd],
])('%s data that unpacks past the layer is refused', (compression, pack) => {
  const data = pack(Buffer.alloc(200)).toString('base64');
  expect(() => fromTiled(tiledJson([jsonLayer('Solid', data, { compression })]))).toThrow(
    /"Solid": .* past its stated size of 48/,
  );
});

test('an infinite map keeps its own coordinates', () => {
  const chunks = [
    { x: -16, y: 32, width: 4, height: 3, data: CELLS },
    { x: -12, y: 32, width: 1, height: 1, data: [1] },
  ];
  const { grid } = fromTiled(
    tiledJson([{ type: 'tilelayer', name: 'Collisions', chunks }], { infinite: true, width: 1, height: 1 }),
  );
  expect([grid.origin, rowsOf(grid)]).toEqual([at(-256, 512), ['.#..#', '..#..', '#....']]);
});

test('groups add their offsets, hidden layers count, and a path tells equal names apart', () => {
  const group = (name, layers, offsetx) => ({ type: 'group', name, layers, offsetx });
  const json = tiledJson([
    group('Up', [jsonLayer('Walls', EMPTY)]),
    group('Down', [jsonLayer('Walls', CELLS, { offsetx: 2, visible: false })], 3),
  ]);
  expect(() => fromTiled(json)).toThrow('option layer ("Up/Walls", "Down/Walls")');
  expect(() => fromTiled(json, { layer: 'Walls' })).toThrow(/Several layers/);
  const { grid } = fromTiled(json, { layer: 'Down/Walls' });
  expect([grid.origin, rowsOf(grid)]).toEqual([at(5, 0), ROWS]);
  expect(() => fromTiled(tiledJson(Array.from({ length: 70 }).reduce((layers) => [group('g', layers)], [])))).toThrow(
    /nested more than 64/,
  );
});

test('a property is read by its value, from a linked tileset, and not on overhead layers', async () => {
  const tiles = ['false', 'true'].map(
    (value, id) =>
      `<tile id="${id}"><properties><property name="collides" type="bool" value="${value}"/></properties></tile>`,
  );
  const map = tmx(
    `<tileset firstgid="5" source="../sets/a.tsx"/>${tmxLayer(
      'World',
      CELLS.map((wall) => 5 + wall),
    )}${tmxLayer('Above Player', EMPTY.with(0, 6))}`,
  );
  const files = { 'maps/a.tmx': map, 'sets/a.tsx': `<tileset>${tiles.join('')}</tileset>` };
  const { grid, notes } = await read(files);
  expect([rowsOf(grid), notes.join(' ')]).toEqual([
    ROWS,
    expect.stringMatching(/"collides".*"World".*"Above Player" are taken to be overhead/),
  ]);
  expect(rowsOf((await read(files, { property: 'collides', layer: ['World', 'Above Player'] })).grid)[0]).toBe('##..');
  await expect(read({ 'maps/a.tmx': map })).rejects.toThrow('Cannot read sets/a.tsx');
  expect(rowsOf((await read({ 'maps/a.tmx': map }, { tiles: [6], layer: 'World' })).grid)).toEqual(ROWS);
  await expect(read(files, { property: 'colides' })).rejects.toThrow(/No tile .* property \("collides"\)/);
});

test('older files keep tile properties apart', () => {
  expect(
    wallsOf(tiledJson([jsonLayer('World')], tileset(undefined, { tileproperties: { 0: { collides: true } } }))),
  ).toEqual(ROWS);
});

test('two conventions at once are not guessed between', () => {
  const json = tiledJson([jsonLayer('Collisions', EMPTY), jsonLayer('World')], tileset([having(0, 'collides', true)]));
  expect(() => fromTiled(json)).toThrow(/not evident .* layer \("Collisions", "World"\), property \("collides"\)/);
});

test('the upper layer sets the cost, and walls stand on it', () => {
  const layers = [
    jsonLayer(
      'Ground',
      EMPTY.map(() => 2),
    ),
    jsonLayer('Road', EMPTY.with(0, 3)),
    jsonLayer('Collisions'),
  ];
  expect(
    wallsOf(tiledJson(layers, tileset([having(1, 'cost', 4), having(2, 'cost', '2')])), { costProperty: 'cost' }),
  ).toEqual(['2#44', '44#4', '#444']);
});

test('tiles that are not square are split, and their shapes are flipped with them', () => {
  const json = tiledJson([{ ...jsonLayer('World', [1, 0x80000001]), width: 2, height: 1 }], {
    width: 2,
    height: 1,
    tilewidth: 32,
    ...tileset([{ id: 0, objectgroup: { objects: [{ x: 0, y: 0, width: 16, height: 16 }] } }], { tilewidth: 32 }),
  });
  expect([fromTiled(json).grid.cellSize, wallsOf(json), wallsOf(json, { layer: 'World' })]).toEqual([
    16,
    ['#..#'],
    ['####'],
  ]);
});

test.each([
  ['a rectangle', { x: 16, y: 0, width: 17, height: 16 }, ['.##.', '....', '....']],
  ['a turned rectangle', { x: 32, y: 16, width: 32, height: 16, rotation: 90 }, ['....', '.#..', '.#..']],
  ['a tile, which stands on its corner', { x: 0, y: 32, width: 16, height: 16, gid: 1 }, ['....', '#...', '....']],
  ['an ellipse', { x: 16, y: 16, width: 16, height: 32, ellipse: true }, ['....', '.#..', '.#..']],
  ['a polygon', { x: 0, y: 0, polygon: [at(0, 0), at(48, 0), at(0, 48)] }, ['###.', '##..', '#...']],
  ['a line along the grid', { x: 32, y: 0, polyline: [at(0, 0), at(0, 32)] }, ['..#.', '..#.', '....']],
  ['a point', { x: 8, y: 8, point: true }, ['....', '....', '....']],
])('%s blocks the cells that it overlaps', (_, object, rows) => {
  expect(wallsOf(tiledJson([objects([object])]), { layer: 'Things', subdivide: 1 })).toEqual(rows);
});

test(`an object overrides its template's fields`, async () => {
  const files = {
    'a.tmj': JSON.stringify(tiledJson([objects([{ template: 'crate.tx', x: 16, y: 16, width: 32 }])])),
    'crate.tx': '<template><object width="16" height="16"/></template>',
  };
  expect(rowsOf((await read(files, { layer: 'Things' })).grid)).toEqual(['....', '.##.', '....']);
  expect(() => fromTiled(JSON.parse(files['a.tmj']), { layer: 'Things' })).toThrow(/use readMap/);
});

test('isometric maps are planned on in tiles, and hexagonal ones are refused', () => {
  const json = tiledJson([jsonLayer('Walls'), objects([{ x: 24, y: 0, width: 8, height: 8 }])], {
    orientation: 'isometric',
    tileheight: 8,
  });
  expect([fromTiled(json, { layer: 'Walls' }).grid.cellSize, wallsOf(json, { layer: ['Walls', 'Things'] })[0]]).toEqual(
    [1, '.#.#'],
  );
  for (const orientation of ['hexagonal', 'staggered'])
    expect(() => fromTiled({ ...json, orientation })).toThrow(orientation);
});

test(`a layer counts by the words of its name or its group's, unless its properties say otherwise`, () => {
  const full = EMPTY.map(() => 1);
  const decoys = [jsonLayer('NoCollision', full), jsonLayer('Obstacles', full, { properties: { collides: false } })];
  expect(wallsOf(tiledJson([...decoys, { type: 'group', name: 'Collisions', layers: [jsonLayer('a')] }]))).toEqual(
    ROWS,
  );
  expect(
    wallsOf(
      tiledJson(
        [jsonLayer('Waterproof'), jsonLayer('World', EMPTY.with(1, 1))],
        tileset([having(0, 'collides', true)]),
      ),
    ),
  ).toEqual(ROWS);
});

test(`a property also marks objects, by their own or their tile's`, () => {
  const box = { width: 16, height: 16 };
  const things = objects([
    { ...box, gid: 1, x: 0, y: 16 },
    { ...box, x: 48, y: 0, properties: { collides: true } },
    { ...box, x: 32, y: 0 },
  ]);
  expect(wallsOf(tiledJson([jsonLayer('World'), things], tileset([having(0, 'collides', true)])))[0]).toBe('##.#');
});

test('an infinite map reaches as far as its offset layers', () => {
  const layer = {
    type: 'tilelayer',
    name: 'Collision',
    offsetx: 32,
    chunks: [{ x: 0, y: 0, width: 4, height: 3, data: CELLS }],
  };
  const { grid } = fromTiled(tiledJson([layer], { infinite: true }));
  expect([grid.origin, rowsOf(grid)]).toEqual([at(32, 0), ['.#.', '..#', '#..']]);
});

test('a collision layer needs no tileset, and may be named with entities', async () => {
  const map = (other) => ({
    a: tmx(`<tileset firstgid="1" source="gone.tsx"/>${other}${tmxLayer('Collision &#233;')}`),
  });
  const { grid, notes } = await read(map(''));
  expect([rowsOf(grid), notes.join()]).toEqual([ROWS, expect.stringMatching(/"Collision é"/)]);
  expect(rowsOf((await read(map(tmxLayer('Ground')), { layer: 'Collision é' })).grid)).toEqual(ROWS);
});

describe('walls that are placed as objects', () => {
  const COLLIDES = [{ name: 'collides', value: true }];
  const LEFT_HALF = { objectgroup: { objects: [{ x: 0, y: 0, width: 8, height: 16 }] } };
  const crate = { gid: 2, x: 32, y: 16, width: 16, height: 16 };
  const FILES = {
    'box.tj': { object: { width: 16, height: 16, properties: COLLIDES } },
    'crate.tj': { tileset: { firstgid: 5, source: 'crates.tsj' }, object: { gid: 6, width: 16, height: 16 } },
    'crates.tsj': { tilewidth: 16, tileheight: 16, tiles: [{ id: 1, properties: COLLIDES }] },
  };
  /** One row of four tiles, of which the first is tile 2. */
  const topRow = async (tile, list, options, layer = 'Ground') => {
    const map = tiledJson([jsonLayer(layer, [2, ...EMPTY.slice(1)]), objects(list)], tileset([{ id: 1, ...tile }]));
    const files = Object.entries({ 'a.tmj': map, ...FILES }).map(([name, json]) => [name, JSON.stringify(json)]);
    return rowsOf((await read(Object.fromEntries(files), { subdivide: 1, ...options })).grid)[0];
  };

  test.each([
    [`its tile's shapes`, LEFT_HALF, crate, '#.#.'],
    ['those shapes, stretched', LEFT_HALF, { ...crate, width: 32 }, '#.#.'],
    ['those shapes, stretched and flipped', LEFT_HALF, { ...crate, width: 32, gid: 0x80000002 }, '#..#'],
    ['its own word against its tile', { properties: COLLIDES }, { ...crate, ...having(0, 'collides', false) }, '#...'],
    [`its template's properties beside its own`, {}, { template: 'box.tj', x: 32, ...having(0, 'hp', 3) }, '..#.'],
    [`its template's tile`, {}, { template: 'crate.tj', x: 32, y: 16 }, '..#.'],
  ])('an object goes by %s', async (_, tile, object, row) => {
    expect(await topRow(tile, [object])).toBe(row);
  });

  test('marked objects count beside a layer of walls', async () => {
    const list = [{ template: 'box.tj', x: 48 }, crate, { x: 16, width: 16, height: 16 }];
    expect(await topRow(LEFT_HALF, list, {}, 'Collisions')).toBe('#.##');
  });

  test('a template that cannot be read could be a wall', async () => {
    await expect(topRow({ properties: COLLIDES }, [{ template: 'gone.tj' }])).rejects.toThrow(/Cannot read gone.tj/);
  });
});

test('objects come with their middles, classes and typed properties, from JSON and XML alike', async () => {
  const properties =
    '<properties><property name="hp" type="int" value="3"/><property name="open" type="bool" value="false"/></properties>';
  const xml = `<group name="Things" offsetx="2"><objectgroup name="Doors"><object id="1" name="north" type="Door" x="4" y="6" width="8" height="4">${properties}</object></objectgroup></group>`;
  const door = { id: 1, name: 'north', type: 'Door', x: 4, y: 6, width: 8, height: 4 };
  const objects = [
    {
      ...door,
      properties: [
        { name: 'hp', value: 3 },
        { name: 'open', value: false },
      ],
    },
  ];
  const group = {
    type: 'group',
    name: 'Things',
    offsetx: 2,
    layers: [{ type: 'objectgroup', name: 'Doors', objects }],
  };
  const files = [
    { 'a.tmx': tmx(tmxLayer('Collision') + xml) },
    { 'a.json': JSON.stringify(tiledJson([jsonLayer('Collision'), group])) },
  ];
  for (const file of files) {
    const reading = await read(file);
    expect(reading.objects).toEqual([
      {
        id: 1,
        name: 'north',
        type: 'Door',
        layer: 'Things/Doors',
        point: { x: 10, y: 8 },
        properties: { hp: 3, open: false },
      },
    ]);
    expect(reading.toScreen).toBeUndefined();
  }
});

test('an isometric map converts between its tiles and the screen', async () => {
  const spawn = { type: 'objectgroup', name: 'Spawns', objects: [{ point: true, x: 48, y: 16 }] };
  const map = tiledJson([jsonLayer('Collision'), spawn], { orientation: 'isometric', tilewidth: 64, tileheight: 32 });
  const { objects, toScreen, fromScreen } = await read({ 'a.json': JSON.stringify(map) });
  // The map is 3 tiles high, so the top of its diamond lies at 3 × 32 pixels.
  expect([objects[0].point, toScreen(objects[0].point), fromScreen({ x: 128, y: 32 })]).toEqual([
    { x: 1.5, y: 0.5 },
    { x: 128, y: 32 },
    { x: 1.5, y: 0.5 },
  ]);
});
