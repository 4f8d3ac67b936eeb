// A project is a set of files, and a drawing and choices belong to one level of one project.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Grid, Planner } from 'anyangle';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/cli.js';
import { ldtk, ldtkLayer, ldtkLevel, pgm, rosYaml, rowsOf, tmx, tmxLayer } from '../support/files.js';
import { play } from './browser.js';
import { drag, drop, eventually, figure, linked, messages, open, page, press, ready, spot, title } from './page.js';

/** The tiles of a layer, 4 × 3, with one tile at each of some places. */
const tilesAt = (places, tile = 1) => Array.from({ length: 12 }, (_, place) => (places.includes(place) ? tile : 0));
const floor = (wall) =>
  pgm(
    tilesAt([wall]).map((isWall) => (isWall ? 0 : 254)),
    4,
  );
const tileset = (...tiles) =>
  `<tileset name="t" tilewidth="16" tileheight="16" tilecount="2">${tiles.join('')}</tileset>`;
const wallTile = (id) => `<tile id="${id}" type="Wall"/>`;
const MUD_TILE = '<tile id="1"><properties><property name="effort" type="float" value="3"/></properties></tile>';
const tiled = (tiles) => tmx(`<tileset firstgid="1" source="t.tsx"/>${tmxLayer('Ground', tiles)}`);
const TWO_TILES = [1, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0];

const folder = folderWith({
  'site/a/map.yaml': rosYaml(),
  'site/a/map.pgm': floor(0),
  'site/b/map.yaml': rosYaml(),
  'one/maps/map.yaml': rosYaml(),
  'one/maps/map.pgm': floor(8),
  'other/maps/map.yaml': rosYaml(),
  'other/maps/map.pgm': floor(11),
  'layers/level1.tmx': tmx(tmxLayer('Rocks', tilesAt([0])) + tmxLayer('Water', tilesAt([3]))),
  'layers/level2.tmx': tmx(tmxLayer('Rocks', tilesAt([1])) + tmxLayer('Trees', tilesAt([2]))),
  'mud/t.tsx': tileset(wallTile(0), MUD_TILE),
  'mud/level1.tmx': tiled(TWO_TILES),
  'mud/level2.tmx': tiled(tilesAt([5])),
  'edited/t.tsx': tileset(wallTile(0)),
  'edited/level1.tmx': tiled(TWO_TILES),
  'edited/level2.tmx': tiled(tilesAt([5])),
  'web/App.tsx': 'export const App = () => <main />;',
  'web/README.txt': 'Levels of the game.\nEach is a table.',
  'web/level10.csv': '0,0,1\n0,0,0\n',
  'web/level2.csv': '0,1,0\n0,0,0\n',
  'mixed/a.tmx': tiled(tilesAt([0])),
  'mixed/t.tsx': tileset(wallTile(0)),
  'mixed/b.yaml': rosYaml(),
  'mixed/map.pgm': floor(0),
  'first.txt': '.#..\n....\n',
  'second.txt': '....\n..#.\n',
});

const rows = async () => rowsOf((await linked()).grid);
const choose = (name) => page.getByLabel('Choose a folder').setInputFiles(join(folder, name));
const mapFile = () => page.getByLabel('Map file', { exact: true });
const levels = () => mapFile().locator('option').allTextContents();
const goToLevel = (label) => mapFile().selectOption({ label });

/** Draws a wall in the middle row's third cell. */
async function drawWall() {
  await press('Wall');
  await page.mouse.click(...(await spot(2.5, 1.5, [4, 3])));
  await eventually(async () => (await rows())[1]).toBe('..#.');
}

async function enter(label, value) {
  await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.keyboard.press('Tab');
}

test('another floor with the same names gets no drawing of the last, and Undo brings that back', async () => {
  await open();
  await drop({ 'map.yaml': rosYaml(), 'map.pgm': floor(8) });
  await eventually(title).toBe('map.yaml');
  await drawWall();
  await drop({ 'map.yaml': rosYaml(), 'map.pgm': floor(11) });
  await eventually(rows).toEqual(['...#', '....', '....']);
  await press('Undo');
  await eventually(rows).toEqual(['#...', '..#.', '....']);
});

test('another floor in a folder of the same name gets no drawing either, and its note goes with Undo', async () => {
  await open();
  await choose('one/maps');
  await eventually(title).toBe('map.yaml');
  await drawWall();
  await choose('other/maps');
  await eventually(messages).toMatch(/Undo brings back/);
  await press('Undo');
  expect(await messages()).toBe('');
  await press('Redo');
  expect(await rows()).toEqual(['...#', '....', '....']);
});

test.each([
  ['a damaged image', { 'map.pgm': floor(8).subarray(0, 30) }],
  ['a map whose image is missing', { 'map.yaml': rosYaml({ image: 'gone.pgm' }) }],
])('%s changes nothing, even when the right files come again', async (_, bad) => {
  const files = { 'map.yaml': rosYaml(), 'map.pgm': floor(8) };
  await open();
  await drop(files);
  await eventually(title).toBe('map.yaml');
  await drawWall();
  await drop(bad);
  await eventually(messages).toMatch(/did not work/);
  await drop(files);
  await eventually(messages).toMatch(/What you drew is kept/);
  expect(await rows()).toEqual(['#...', '..#.', '....']);
});

test('an LDtk file that is damaged, and then edited, stays at its level and keeps the drawing of another', async () => {
  const level = (identifier, wall) =>
    ldtkLevel({ identifier, layerInstances: [ldtkLayer({ intGridCsv: tilesAt([wall]) })] });
  const world = (yardWall) => ldtk({ levels: [level('Cave', 0), level('Yard', yardWall)] });
  const list = () => page.getByLabel('Level', { exact: true });
  await open();
  await drop({ 'world.ldtk': world(1) });
  await eventually(title).toBe('world.ldtk');
  await drawWall();
  await list().selectOption({ label: 'Yard' });
  await eventually(rows).toEqual(['.#..', '....', '....']);
  await drop({ 'world.ldtk': world(1).slice(0, 200) });
  await eventually(messages).toMatch(/did not work/);
  await drop({ 'world.ldtk': world(2) });
  await eventually(rows).toEqual(['..#.', '....', '....']);
  await list().selectOption({ label: 'Cave' });
  await eventually(rows).toEqual(['#...', '..#.', '....']);
});

test('an export that is dropped back has each link once', async () => {
  await open();
  await press('Link');
  await drag(await spot(4.5, 4.5), await spot(15.5, 4.5));
  for (let round = 0; round < 3; round++) {
    const [download] = await Promise.all([page.waitForEvent('download'), press('Export this map')]);
    await drop({ 'map.anyangle': readFileSync(await download.path()) });
    await eventually(title).toBe('map.anyangle');
    await ready();
    expect((await linked()).grid.links).toHaveLength(round + 1);
    await press('Link');
    await drag(await spot(4.5, 6.5 + round), await spot(15.5, 6.5 + round));
  }
});

test('a map that comes alone says which files it is read with, and the right ones then complete it', async () => {
  await open();
  await drop({ 'map.yaml': rosYaml(), 'map.pgm': floor(8) });
  await eventually(title).toBe('map.yaml');
  await drop({ 'map.yaml': rosYaml({ resolution: 0.25 }) });
  await eventually(messages).toMatch(/read from map.yaml and map.pgm.* drop the right one/);
  await drop({ 'map.pgm': floor(11) });
  await eventually(rows).toEqual(['...#', '....', '....']);
  expect([await title(), (await linked()).grid.cellSize]).toEqual(['map.yaml', 0.25]);

  await drop({ 'level1.tmx': tiled(tilesAt([0])), 't.tsx': tileset(wallTile(0)) });
  await eventually(title).toBe('level1.tmx');
  await drop({ 'level1.tmx': tiled(TWO_TILES) });
  await eventually(messages).toMatch(/read from level1.tmx and t.tsx/);
  await drop({ 't.tsx': tileset(wallTile(1)) });
  await eventually(rows).toEqual(['...#', '....', '....']);
});

test(`a folder's floor that lacks its image asks for it, and does not take another floor's`, async () => {
  await open();
  await choose('site');
  await eventually(rows).toEqual(['....', '....', '#...']);
  await goToLevel('site/b/map.yaml');
  await eventually(messages).toMatch(/drop it now/);
  await drop({ 'map.pgm': floor(11) });
  await eventually(rows).toEqual(['...#', '....', '....']);
  await goToLevel('site/a/map.yaml');
  await eventually(rows).toEqual(['....', '....', '#...']);
});

test('each level keeps its own layers and its own drawing', async () => {
  await open();
  await choose('layers');
  await page.getByLabel('Rocks').check();
  await page.getByLabel('Water').check();
  await eventually(rows).toEqual(['#..#', '....', '....']);
  await drawWall();
  await goToLevel('layers/level2.tmx');
  await page.getByLabel('Trees').check();
  await eventually(rows).toEqual(['.##.', '....', '....']);
  await goToLevel('layers/level1.tmx');
  await eventually(rows).toEqual(['#..#', '..#.', '....']);
  expect(await page.getByLabel('Water').isChecked()).toBe(true);
});

test('a level with no tile that has the cost property opens, and the choice stays for the others', async () => {
  await open();
  await choose('mud');
  await page.getByLabel('Property with costs').selectOption({ label: 'effort' });
  await eventually(rows).toEqual(['#..3', '....', '....']);
  await goToLevel('mud/level2.tmx');
  await eventually(messages).toMatch(/No tile of this level has “effort”/);
  expect(await rows()).toEqual(['....', '.#..', '....']);
  await goToLevel('mud/level1.tmx');
  await eventually(rows).toEqual(['#..3', '....', '....']);
});

test('a tileset or a level that has changed on the disk can be dropped again, and a wrong file changes nothing', async () => {
  await open();
  await choose('edited');
  await eventually(title).toBe('level1.tmx');
  await press('touch');
  await enter('Radius', 2);
  const changes = { 'level2.tmx': tiled(TWO_TILES.toReversed()), 't.tsx': tileset(wallTile(1), wallTile(5)) };
  for (const [name, text] of Object.entries(changes)) writeFileSync(join(folder, 'edited', name), text);
  await goToLevel('edited/level2.tmx');
  for (const [name, text] of Object.entries(changes)) {
    await eventually(messages).toMatch(new RegExp(`${name}.*drop it again`));
    await drop({ [name]: text });
  }
  await eventually(rows).toEqual(['....', '....', '#...']);
  expect((await linked()).radius).toBe(2);

  await drop({ 'notes.pdf': '%PDF-1.4' });
  await eventually(messages).toMatch(/did not work/);
  expect([await title(), await levels()]).toEqual(['level2.tmx', ['edited/level1.tmx', 'edited/level2.tmx']]);
  const fold = page.getByText('How level2.tmx is read');
  await fold.click();
  await fold.click();
  expect(await mapFile().isVisible()).toBe(true);
});

test('a reload shows the map that play now serves, not the one that it served before', async () => {
  const first = await play([join(folder, 'first.txt')]);
  onTestFinished(first.stop);
  await open(first.url);
  await press('Copy link');
  await first.stop();
  const second = await play([join(folder, 'second.txt'), '--port', new URL(first.url).port]);
  onTestFinished(second.stop);
  await page.goto('about:blank');
  await page.goto(second.url);
  await eventually(title).toBe('second.txt');
  await page.reload();
  await ready();
  expect(await title()).toBe('second.txt');
});

test('typed ends stay where they are under a radius at which they fit', async () => {
  await open();
  await press('Open field');
  await press('touch');
  const ends = { 'Start x': 2.2, 'Start y': 9.3, 'Goal x': 17.1, 'Goal y': 2.8 };
  for (const [label, value] of Object.entries({ ...ends, Radius: 0.3 })) await enter(label, value);
  await ready();
  const { start, goal } = await linked();
  expect([start.x, start.y, goal.x, goal.y]).toEqual(Object.values(ends));
  await page.getByLabel('Algorithm').first().selectOption({ index: 0 });
  const { length } = new Planner(new Grid(20, 12), { radius: 0.3 }).findPath(start, goal);
  await eventually(() => figure(0, 'length')).toBe(length.toFixed(2));
});

test('a folder of tables opens among other files, with its levels in the order of their numbers', async () => {
  await open();
  await choose('web');
  await eventually(title).toBe('level2.csv');
  expect(await levels()).toEqual(['web/level2.csv', 'web/level10.csv']);
});

test('one layer of an LDtk level is chosen from a list', async () => {
  await open();
  const layerInstances = ['Land', 'Sea'].map((name, index) =>
    ldtkLayer({ __identifier: name, intGridCsv: tilesAt([index]) }),
  );
  await drop({ 'world.ldtk': ldtk({ levels: [ldtkLevel({ layerInstances })] }) });
  await page.getByLabel('Layers with walls').selectOption({ label: 'Sea' });
  await eventually(rows).toEqual(['.#..', '....', '....']);
});

test('a radius in pixels does not become one in metres', async () => {
  await open();
  await choose('mixed');
  await eventually(title).toBe('a.tmx');
  await press('touch');
  await enter('Radius', 6);
  await goToLevel('mixed/b.yaml');
  await eventually(title).toBe('b.yaml');
  expect((await linked()).radius).toBeLessThan(0.5);
});
