// Maps that come as several files, and scenes that come as links: each is shown as it is, with the user's settings.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPlanner } from 'anyangle';
import { readMap } from 'anyangle/formats';
import { expect, onTestFinished, test } from 'vitest';
import { folderWith } from '../support/cli.js';
import { ldtk, ldtkLayer, ldtkLevel, pgm, rosYaml, rowsOf, tmx, tmxLayer } from '../support/files.js';
import { play } from './browser.js';
import {
  drag,
  drop,
  eventually,
  figure,
  linked,
  messages,
  open,
  page,
  pane,
  press,
  ready,
  sentence,
  spot,
  title,
} from './page.js';

const ONE = [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
const TWO = [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0];
const town = (trees) => tmx(tmxLayer('Houses', ONE) + tmxLayer('Trees', trees));
const level = (identifier, intGridCsv) => ldtkLevel({ identifier, layerInstances: [ldtkLayer({ intGridCsv })] });
const LONG = 'maps/the_second_level_of_the_old_town_by_the_river.tmx';
const folder = folderWith({
  'game/dist/bundle.js.map': '{"version":3,"sources":[]}',
  'game/.github/ci.yml': 'image: node\nresolution: x',
  'game/compose.yaml': 'services:\n  web:\n    image: node',
  'game/node_modules/demo/demo.tmx': town(TWO),
  'game/art/hero.json': '{"frames":[],"meta":{"layers":[]}}',
  'game/maps/first.tmx': town(TWO),
  [`game/${LONG}`]: town([0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]),
  'town/town.tmx': town(TWO),
  'package.json': '{ "type": "module" }',
  'fails.js': `
    import { defineAlgorithm } from 'anyangle';
    export const fails = defineAlgorithm({ name: 'fails', expand() { throw new Error('Not today.'); } });`,
});
mkdirSync(join(folder, 'node_modules'));
symlinkSync(process.cwd(), join(folder, 'node_modules/anyangle'), 'junction');
const rows = async () => rowsOf((await linked()).grid);
const chooseFolder = () => page.getByLabel('Choose a folder').setInputFiles(join(folder, 'game'));
const algorithmOf = (side) => pane(side).getByLabel('Algorithm');

async function reload() {
  await page.reload();
  await ready();
}

test('a map that brings its own image or tileset does not complete the one that waits', async () => {
  await open();
  await drop({ 'lab.yaml': rosYaml({ resolution: 0.25 }) });
  await eventually(messages).toMatch(/drop it now/);
  await drop({ 'hall.yaml': rosYaml(), 'map.pgm': pgm(Array(12).fill(254), 4) });
  await eventually(title).toBe('hall.yaml');
  expect((await linked()).grid.cellSize).toBe(0.5);

  const using = (cells) => tmx(`<tileset firstgid="1" source="t.tsx"/>${tmxLayer('Ground', cells)}`);
  await drop({ 'a.tmx': using(ONE) });
  await eventually(messages).toMatch(/drop it now/);
  await drop({
    'b.tmx': using(TWO),
    't.tsx': '<tileset name="t" tilewidth="16" tileheight="16" tilecount="1"><tile id="0" type="Wall"/></tileset>',
  });
  await eventually(title).toBe('b.tmx');
});

test.each([false, true])('Back and Forward go between two links, with a reload between: %s', async (reloads) => {
  await open();
  const links = [];
  for (const name of ['Pillars', 'Closed door']) {
    await press(name);
    await press('Copy link');
    links.push(page.url());
  }
  await open(links[0]);
  await page.goto(links[1]);
  await eventually(title).toBe('Closed door');
  if (reloads) await reload();
  await page.goBack();
  await eventually(title).toBe('Pillars');
  await reload();
  expect(await title()).toBe('Pillars');
  await page.goForward();
  await eventually(title).toBe('Closed door');
});

test('another level keeps the settings and the wall layers, and so do a second drop and a reload', async () => {
  await open();
  await chooseFolder();
  await page.getByLabel('Trees').check();
  await eventually(title).toBe('first.tmx');
  await algorithmOf(0).selectOption({ label: 'Lazy Theta*' });
  await page.getByLabel('Radius').fill('2');
  await page.getByLabel('Wall margin').fill('4');
  const expectSettings = async (name, cells) => {
    await eventually(title).toBe(name.replace('maps/', ''));
    await eventually(rows).toEqual(cells);
    expect(await linked()).toMatchObject({
      radius: 2,
      margin: { distance: 4 },
      entrants: [{ algorithm: 'lazy-theta' }, {}],
    });
  };
  await page.keyboard.press('Tab');
  await page.getByLabel('Map file', { exact: true }).selectOption({ label: `game/${LONG}` });
  await expectSettings(LONG, ['....', '.#..', '....']);
  await chooseFolder();
  await expectSettings(LONG, ['....', '.#..', '....']);
  await reload();
  await page.getByLabel('Map file', { exact: true }).selectOption({ label: 'game/maps/first.tmx' });
  await expectSettings('first.tmx', ['....', '....', '#...']);
});

test('an LDtk project opens at its first level, and its wall values hold for the next', async () => {
  await open();
  const levels = [level('Cave', ONE), level('Yard', TWO)];
  await drop({ 'plain.ldtk': ldtk({ levels }) });
  await eventually(title).toBe('plain.ldtk');
  expect(await messages()).not.toMatch(/did not work/);

  await drop({
    'odd.ldtk': ldtk(
      { levels },
      ['moss', 'ladder'].map((identifier, index) => ({ value: index + 1, identifier })),
    ),
  });
  await eventually(messages).toMatch(/^odd.ldtk.*Pick them with “Values that are walls”/);
  await page.getByLabel('moss').check();
  await eventually(title).toBe('odd.ldtk');
  await page.getByLabel('Level').selectOption({ label: 'Yard' });
  await eventually(rows).toEqual(['....', '....', '#...']);
});

test('ticking a layer keeps what was drawn, and the bar describes the map that is shown', async () => {
  await open();
  await drop({ 'town.tmx': town(TWO) });
  await page.getByLabel('Houses').check();
  await eventually(title).toBe('town.tmx');
  const on = (x, y) => spot(x, y, [4, 3]);
  await press('Wall');
  await page.mouse.click(...(await on(1.5, 1.5)));
  await press('Link');
  await drag(await on(1, 0), await on(3, 2));
  await page.getByLabel('Trees').check();
  await eventually(rows).toEqual(['...#', '.#..', '#...']);
  expect((await linked()).links).toHaveLength(1);
  await press('Undo');
  await eventually(() => page.getByLabel('Trees').isChecked()).toBe(false);
  await press('Pillars');
  await eventually(() => page.locator('.reader').count()).toBe(0);
  await press('Undo');
  expect(await page.getByLabel('Houses').isChecked()).toBe(true);
});

test('a ROS map that is exported after a reload keeps its unknown space', async () => {
  await open();
  await drop({ 'map.yaml': rosYaml({ origin: '[-1, 2, 0.5]' }), 'map.pgm': pgm([254, 205, 0, 254, 254, 254], 3) });
  await eventually(title).toBe('map.yaml');
  const before = (await linked()).grid;
  await reload();
  const [download] = await Promise.all([page.waitForEvent('download'), press('Export this map')]);
  const bytes = readFileSync(await download.path());
  const { unknown } = await readMap('map.anyangle', async () => bytes);
  const { grid } = loadPlanner(bytes);
  expect([[...(unknown ?? [])], rowsOf(grid), grid.origin]).toEqual([
    [0, 0, 0, 0, 1, 0],
    rowsOf(before),
    before.origin,
  ]);
  expect(grid.rotation).toBeCloseTo(0.5, 12);
});

test('a plug-in that throws shows its error, and no figures', async () => {
  const served = await play(['--plugin', join(folder, 'fails.js')]);
  onTestFinished(served.stop);
  await open(served.url);
  await press('Closed door');
  await algorithmOf(1).selectOption({ label: 'fails' });
  await eventually(() => sentence(1)).toBe('fails failed. Not today.');
  await ready();
  expect([await figure(1, 'expansions'), await figure(1, 'time')]).toEqual(['–', '–']);
});

test(`a web game's folder lists only its maps, with their whole names`, async () => {
  await open();
  await chooseFolder();
  const select = page.getByLabel('Map file', { exact: true });
  await eventually(() => select.locator('option').allTextContents()).toEqual(['game/maps/first.tmx', `game/${LONG}`]);
  expect(await messages()).not.toMatch(/did not work|option/);
  expect((await select.boundingBox()).width).toBeGreaterThan(6 * LONG.length);
});

test('a drawing outlives a layer that covers it, a long way back, a second tab and a change on the disk', async () => {
  const choose = (tab = page) => tab.getByLabel('Choose a folder').setInputFiles(join(folder, 'town'));
  await open();
  await press('Learn');
  await press('Race');
  await press('Copy link');
  const link = page.url();
  await choose();
  await page.getByLabel('Houses').check();
  await eventually(title).toBe('town.tmx');
  await press('Wall');
  await page.mouse.click(...(await spot(0.7, 2.3, [4, 3])));
  await page.getByLabel('Trees').check();
  await eventually(messages).toMatch(/What you drew is kept.*Trees/);
  await page.getByLabel('Trees').uncheck();
  await eventually(messages).not.toMatch(/Trees/);
  expect(await rows()).toEqual(['...#', '....', '#...']);

  await page.goto(link);
  await eventually(title).toBe('Rooms with doors');
  await page.evaluate(() => history.go(-3));
  await eventually(rows).toEqual(['...#', '....', '#...']);
  expect(await page.getByLabel('Houses').isChecked()).toBe(true);

  const [tab] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void window.open(location.pathname)),
  ]);
  await choose(tab);
  await tab.getByLabel('Trees').check();
  await tab.getByText('Walls are everything').waitFor();
  await tab.close();
  writeFileSync(join(folder, 'town/town.tmx'), tmx(tmxLayer('Houses', [0, 1, ...ONE.slice(2)])));
  await reload();
  await choose();
  await eventually(rows).toEqual(['.#.#', '....', '#...']);
});

test('another map that is also called map.yaml gets nothing of the last, and an image may come first', async () => {
  await open();
  await drop({ 'map.pgm': pgm(Array(12).fill(254), 4) });
  await eventually(title).toBe('map.pgm');
  await drop({ 'map.yaml': rosYaml() });
  await eventually(title).toBe('map.yaml');
  await press('Wall');
  await page.mouse.click(...(await spot(1.5, 1.5, [4, 3])));
  await page.getByLabel('It is a Nav2 costmap').check();
  await drop({ 'map.yaml': rosYaml({ origin: '[-1.5, 2, 0]' }), 'map.pgm': pgm(Array(12).fill(254), 4) });
  await eventually(rows).toEqual(['....', '....', '....']);
  expect(await page.getByLabel('It is a Nav2 costmap').isChecked()).toBe(false);
});
