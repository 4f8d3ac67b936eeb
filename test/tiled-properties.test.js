// Tiled's custom properties: classes, members, lists and enums, and what they say about walls.
import assert from 'node:assert/strict';
import { choicesOf, fromTiled } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { jsonLayer, read, ROWS, rowsOf, tiledJson, tmx, tmxLayer } from './support/files.js';
import { forSeeds } from './support/random.js';

const load = (name, options) => loadMap(`test/fixtures/maps/${name}`, options);
const project = 'classes.tiled-project';

test.each([
  ['class-property.tmx', {}, '..#.#'],
  ['member-default.tmj', { project }, '..#.#'],
  ['member-default.tmj', { project, property: 'physics.solid' }, '..#.#'],
  ['member-default.tmj', { project, property: 'solid' }, '..#.#'],
  ['object-class.tmx', { project }, '..#.#'],
  ['wide-tile.tmj', {}, '.###.'],
  ['wide-tile.tmj', { property: 'collides' }, '.###.'],
  ['no-entry.tmj', { property: 'enter_from=' }, '..#'],
  ['no-entry.tmj', { property: 'enter_from=', layer: ['ground', 'Collisions'] }, '#.#'],
  ['void.tmj', {}, '#.#'],
  ['trigger.tmj', {}, '#..'],
])('%s with %j is %s', async (name, options, row) => expect(rowsOf((await load(name, options)).grid)).toEqual([row]));

test('a property about entering by a side is refused, with the option that blocks by its value', async () => {
  const refusal = await load('no-entry.tmj').catch((error) => error);
  expect(refusal.message).toMatch(/the property "enter_from".* pass "enter_from=" as property/);
  expect(choicesOf(refusal).property).toEqual(['enter_from=']);
  expect((await load('no-entry.tmj', { property: 'enter_from=' })).notes.join()).toMatch(
    /Nothing blocks on "Collisions"/,
  );
});

test('a class that may hold a wall is refused without its project', () =>
  expect(load('member-default.tmj')).rejects.toThrow(/"physics".*option: project/));

test('objects have their ids, lists their items, and texts their spaces', async () => {
  expect((await load('references.tmx')).objects).toMatchObject([
    { id: 1, properties: { route: [2, 3], say: ' a &lt; b &amp; c ', next: 2 } },
    { id: 2 },
  ]);
});

const withTile = (properties) =>
  tiledJson([jsonLayer('Ground'), { type: 'objectgroup', name: 'Things', objects: [{ type: 'Wall' }] }], {
    tilesets: [{ firstgid: 1, tiles: [{ id: 0, properties }] }],
  });

test.each([
  { exit_from: 'up,left' },
  { enter: 'down' },
  { canEnterFromLeft: false },
  { one_way: true },
  { blocked: '' },
  { tags: ['wet', 'wall'] },
  { collision: { group: 2 } },
])('a tile with %j may be a wall', (properties) =>
  expect(() => fromTiled(withTile(properties))).toThrow(`property "${Object.keys(properties)[0]}"`),
);

test('what only sounds like a side, or like a trigger, changes nothing', () => {
  const sounds = { exit: 'cave.tmx', exit_north: 'cave.tmx', onEnter: 'heal', oneWay: false };
  expect(rowsOf(fromTiled(withTile(sounds)).grid)).toEqual(['....', '....', '....']);
  const thing = (x, name, type) => ({ x, width: 16, height: 16, name, type });
  const objects = [thing(0, 'wall', 'static'), thing(16, 'event', 'Wall'), thing(32, 'wall', 'CollisionSensor')];
  expect(rowsOf(fromTiled(tiledJson([{ type: 'objectgroup', name: 'Things', objects }])).grid)[0]).toBe('##..');
});

test('an enum that is saved as a number goes by its name', () => {
  const propertyTypes = [{ name: 'Kind', type: 'enum', storageType: 'int', values: ['Solid', 'None'] }];
  const tile = (value) => withTile([{ name: 'collision', type: 'int', propertytype: 'Kind', value }]);
  const options = { project: { propertyTypes } };
  expect(() => fromTiled(tile(0))).toThrow(/"collision=0"/);
  expect(() => fromTiled(tile(0), options)).toThrow(/"collision=Solid"/);
  expect(rowsOf(fromTiled(tile(0), { ...options, property: 'collision=Solid' }).grid)).toEqual(ROWS);
  expect(rowsOf(fromTiled(tile(1), options).grid)[0]).toBe('....');
});

test('classes that multiply without end are refused at once', () => {
  const member = (name) => ({ name, type: 'class', propertytype: 'Twin', value: {} });
  const propertyTypes = [{ name: 'Twin', members: [member('a'), member('b')] }];
  expect(() => fromTiled(withTile([member('twin')]), { project: { propertyTypes } })).toThrow(/nested more than 64/);
});

test('TMX and JSON give the same walls and values for every kind of property', async () => {
  const CLASSES = { Body: { solid: true, mass: 2 }, Ghost: { solid: false }, Loot: { gold: 0 } };
  const members = (name) => Object.entries(CLASSES[name]).map(([name, value]) => ({ name, value }));
  const project = { propertyTypes: Object.keys(CLASSES).map((name) => ({ name, members: members(name) })) };
  const NAMES = ['solid', 'collision', 'walkable', 'physics', 'tags', 'gold'];

  function anyProperty(random, depth) {
    const type = random.pick(['bool', 'int', 'float', 'string', 'color', 'file', 'object', 'class', 'class', 'list']);
    const parts = (count) => Array.from({ length: depth < 2 ? count : 0 }, () => anyProperty(random, depth + 1));
    const name = random.pick(NAMES);
    if (type === 'list') return { name, type, parts: parts(random.integer(0, 2)) };
    if (type === 'class')
      return {
        name,
        type,
        propertytype: depth === 0 && random.pick(Object.keys(CLASSES)),
        parts: parts(random.integer(0, 1)),
      };
    const texts = ['', 'true', ' false ', 'wall', 'two\nlines'];
    const values = { bool: [true, false], int: [0, 1, 7], float: [0.5], object: [0, 3], color: ['#ff00ff00'] };
    return { name, type, value: random.pick(values[type] ?? texts) };
  }
  const jsonValue = ({ type, value, parts }) =>
    type === 'list'
      ? parts.map((item) => ({ type: item.type, value: jsonValue(item) }))
      : parts
        ? Object.fromEntries(parts.map((member) => [member.name, jsonValue(member)]))
        : value;
  const plainValue = ({ type, value, parts, propertytype }) =>
    type === 'list'
      ? parts.map(plainValue)
      : parts
        ? { ...CLASSES[propertytype], ...Object.fromEntries(parts.map((each) => [each.name, plainValue(each)])) }
        : value;
  function xml({ name, type, propertytype, value, parts }, tag = 'property') {
    const head = `${tag}${tag === 'item' ? '' : ` name="${name}"`} type="${type}"${propertytype ? ` propertytype="${propertytype}"` : ''}`;
    if (!parts) return /\n/.test(value) ? `<${head}>${value}</${tag}>` : `<${head} value="${value}"/>`;
    if (parts.length === 0) return `<${head}/>`;
    const inside = parts.map((part) => xml(part, type === 'list' ? 'item' : 'property')).join('\n ');
    return `<${head}>\n ${type === 'list' ? inside : `<properties>${inside}</properties>`}\n</${tag}>`;
  }

  const cases = [];
  forSeeds(400, (random, seed) => cases.push([anyProperty(random, 0), seed % 2 ? project : undefined]));
  const outcomes = new Set();
  for (const [property, project] of cases) {
    const { name, type, propertytype } = property;
    const properties = [{ name, type, ...(propertytype && { propertytype }), value: jsonValue(property) }];
    const json = withTile(properties);
    json.layers[1].objects.push({ point: true, properties });
    const inXml = `<properties>${xml(property)}</properties>`;
    const text = tmx(
      `<tileset firstgid="1"><tile id="0">${inXml}</tile></tileset>${tmxLayer('Ground')}
       <objectgroup name="Things"><object type="Wall"/><object>${inXml}<point/></object></objectgroup>`,
    );
    const [fromJson, fromXml] = await Promise.all(
      [JSON.stringify(json), text].map(async (a) => ({
        walls: await read({ a }, { project }).then(({ grid }) => rowsOf(grid).join(), String),
        values: (await read({ a }, { project, layer: 'Ground' })).objects[1].properties,
      })),
    );
    assert.deepEqual(fromXml, fromJson, text);
    if (project) assert.deepEqual(fromJson.values, { [name]: plainValue(property) });
    outcomes.add(fromJson.walls.slice(0, 4));
  }
  expect([...outcomes].sort()).toEqual(['.#..', '....', 'Erro']);
});

/** A row of floor, the tile under test, and a known wall. */
function rowWith(tile, options) {
  const properties = Object.entries(tile.properties ?? {}).map(([name, value]) => ({ name, value }));
  const tiles = [
    { id: 1, ...tile, properties },
    { id: 2, properties: [{ name: 'collides', value: true }] },
  ];
  const layers = [{ type: 'tilelayer', name: 'Ground', width: 4, height: 1, data: [1, 2, 1, 3] }];
  const size = { tilewidth: 16, tileheight: 16 };
  const map = {
    orientation: 'orthogonal',
    width: 4,
    height: 1,
    ...size,
    layers,
    tilesets: [{ firstgid: 1, name: 't', ...size, tiles }],
  };
  return rowsOf(fromTiled(map, options).grid)[0];
}

test.each([
  [{ properties: { notWalkable: true } }, '.#.#'],
  [{ properties: { canWalk: false } }, '.#.#'],
  [{ properties: { blocksMovement: true } }, '.#.#'],
  [{ type: 'Wall', properties: { light: { blocked: false } } }, '.#.#'],
  [{ properties: { sight: { blocked: true } } }, '...#'],
  [{ imagewidth: 17, imageheight: 16, properties: { solid: true } }, '.#.#'],
  [{ imagewidth: 32, imageheight: 16, properties: { ge_collide: true } }, '.#.#'],
])('the tile %j gives %s', (tile, row) => expect(rowWith(tile)).toBe(row));

test.each([{ passable: { up: false } }, { tags: 'solid,opaque' }, { tileType: 'wall' }, { enter_from: [] }])(
  'a tile with %j is refused',
  (properties) => expect(() => rowWith({ properties })).toThrow(/not evident/),
);

test('a project names the class of a member as propertyType', () => {
  const propertyTypes = [
    { name: 'Rock', type: 'class', members: [{ name: 'body', type: 'class', propertyType: 'Body', value: {} }] },
    { name: 'Body', type: 'class', members: [{ name: 'solid', type: 'bool', value: true }] },
  ];
  expect(rowWith({ type: 'Rock' }, { project: { propertyTypes } })).toBe('.#.#');
});
