// Drives the built playground in Chromium.
import { cpSync, readFileSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import sirv from 'sirv';
import { expect, onTestFinished, test } from 'vitest';
import { DEMOS } from '../../playground/model/demos.ts';
import { Run } from '../../playground/model/run.ts';
import { corpus } from '../corpus/folder.js';
import { commandIn, folderWith } from '../support/cli.js';
import { CELLS, pgm, rosYaml, tmx, tmxLayer } from '../support/files.js';
import { play } from './browser.js';
import {
  drag,
  drop,
  eventually,
  figure,
  fingers,
  open,
  page,
  pane,
  picture,
  press,
  ready,
  server,
  spot,
} from './page.js';

const folder = folderWith();

test('each demo shows its figures', async () => {
  await open();
  for (const demo of Object.values(DEMOS)) {
    await press(demo.title);
    await ready();
    const scenario = demo.make();
    for (const [side, runner] of scenario.entrants.entries()) {
      const run = new Run(scenario, runner);
      run.solve(Infinity);
      run.record(Infinity);
      const { length, stats } = run.recording.route;
      const shown = await Promise.all(['length', 'expansions', 'sight checks'].map((name) => figure(side, name)));
      expect(shown).toEqual([
        length < Infinity ? length.toFixed(2) : '–',
        String(stats.expansions),
        String(stats.sightChecks),
      ]);
    }
  }
});

test('stepping back shows exactly what was there, and a finished pane waits', async () => {
  await open();
  await press('Open field');
  await press('Reset');
  for (let step = 0; step < 3; step++) await press('Step');
  const third = [await picture(1), await pane(1).locator('.sentence').textContent()];
  expect([await figure(1, 'expansions'), third[1]]).toEqual(['3', expect.stringMatching(/Path 2 wins/)]);
  await page.keyboard.press('ArrowRight');
  await eventually(() => picture(1)).not.toBe(third[0]);
  await press('Step back');
  await eventually(async () => [await picture(1), await pane(1).locator('.sentence').textContent()]).toEqual(third);
  await pane(1).getByText('Open list').click();
  await eventually(() => pane(1).locator('tbody tr').count()).toBeGreaterThan(5);

  await page.getByLabel('Progress').fill('20');
  await eventually(async () => [
    await figure(0, 'length'),
    await figure(1, 'length'),
    await figure(1, 'expansions'),
  ]).toEqual(['17.90', '–', '20']);
  await press('Play');
  await eventually(() => figure(1, 'length')).toBe('16.55');
});

test('the path follows a drag and a brush, by mouse or keyboard, and both can be undone', async () => {
  await open();
  await press('Open field');
  await drag(await spot(17.5, 2.5), await spot(12.5, 9.5), () => eventually(() => figure(1, 'length')).toBe('10.00'));
  await press('Wall');
  await drag(await spot(7.5, 0.5), await spot(7.5, 11.5));
  await eventually(() => pane(0).locator('.sentence').textContent()).toMatch(/No path/);
  await press('Erase');
  await pane(0).locator('canvas').focus();
  for (const key of [...Array(5).fill('ArrowRight'), 'Enter']) await page.keyboard.press(key);
  await eventually(() => figure(1, 'length')).toBe('10.00');
  for (const length of ['–', '10.00', '16.55']) {
    await page.keyboard.press('Control+z');
    await eventually(() => figure(1, 'length')).toBe(length);
  }
  await press('Redo');
  await eventually(() => figure(1, 'length')).toBe('10.00');
});

test('a finger drags an end on a phone, where nothing is wider than the screen', async () => {
  await open(server.url, {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
    colorScheme: 'dark',
  });
  await press('Open field');
  const touch = await fingers();
  await touch('touchStart', await spot(17.5, 2.5));
  await touch('touchMove', await spot(15, 6));
  await touch('touchMove', await spot(12.5, 9.5));
  await touch('touchEnd');
  await eventually(() => figure(1, 'length')).toBe('10.00');
  for (const view of ['Learn', 'Crowd', 'Robots', '3D', 'Race']) {
    await press(view);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

test('what does not apply is disabled with its reason, and the rest runs', async () => {
  await open();
  const select = pane(0).getByLabel('Algorithm');
  expect(await select.locator('option:disabled').allTextContents()).toContain(
    'Anya (does not work with the rule centers)',
  );
  await press('touch');
  for (const label of await select.locator('option').allTextContents()) {
    await select.selectOption({ label });
    await ready();
    await page.getByLabel('Progress').fill('2');
    await eventually(() => pane(0).locator('.sentence').textContent()).toMatch(/^Expanded/);
  }
  await page.getByLabel('Radius').fill('0.4');
  await page.keyboard.press('Tab');
  await eventually(() => pane(0).locator('.problem').textContent()).toMatch(/does not work with a radius/);
});

test('dropped files are read with their links, a bad one keeps the map, and names stay text', async () => {
  await open();
  const name = '<img src=x onerror=alert(1)>.yaml';
  await drop({
    'map.pgm': pgm(
      CELLS.map((wall) => (wall ? 0 : 254)),
      4,
    ),
    [name]: rosYaml(),
  });
  await eventually(() => page.locator('h1').textContent()).toBe(name);
  await drop({ 'lonely.yaml': rosYaml() });
  await eventually(() => page.locator('.messages').textContent()).toMatch(/Cannot read map.pgm: drop it now/);
  await drop({ 'town.tmx': tmx(tmxLayer('Houses')) });
  await eventually(() => page.locator('.messages').textContent()).toMatch(/Pick the walls below/);
  expect([await page.locator('h1').textContent(), await page.locator('img').count()]).toEqual([name, 0]);
  await page.getByLabel('Houses').check();
  await eventually(() => page.locator('h1').textContent()).toBe('town.tmx');
});

test('a link reproduces the view, and a damaged one keeps the map', async () => {
  await open();
  await press('Generate');
  await press('Cost');
  await drag(await spot(20, 2, [41, 26]), await spot(20, 24, [41, 26]));
  await ready();
  await press('Zoom in');
  await page.getByLabel('Progress').fill('40');
  await press('Copy link');
  const [link, before] = [page.url(), await pane(1).locator('.sentence').textContent()];
  await open(link);
  expect([
    await pane(1).locator('.sentence').textContent(),
    await page.getByRole('button', { name: 'Fit' }).first().isEnabled(),
  ]).toEqual([before, true]);
  await page.evaluate((hash) => (location.hash = hash), new URL(link).hash.slice(0, -20));
  await eventually(() => page.locator('.messages').textContent()).toMatch(/damaged/);
  expect(await pane(1).locator('.sentence').textContent()).toBe(before);
});

test('the exports hold the map, the path, a picture and a program that gives the same length', async () => {
  await open();
  await pane(1).getByText('Export').click();
  const save = async (name) => {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name }).last().click(),
    ]);
    return readFileSync(await download.path(), 'utf8');
  };
  const { length } = JSON.parse(await save('Path (JSON)'));
  expect([await save('Export this map'), await save('Picture (SVG)')]).toEqual([
    expect.stringMatching(/^([.#]{20}\n){12}$/),
    expect.stringMatching(/^<svg/),
  ]);
  const program = (await save('Query (TypeScript)'))
    .replace(/^import (.*) from .*/, 'const $1 = library;')
    .replace(/console.log.*/, 'return route.length;');
  expect(new Function('library', program)(await import('anyangle'))).toBe(length);
});

test('the lesson computes its numbers, opens in Race, and loads 3D on demand', async () => {
  await open();
  const loaded = () =>
    page.evaluate(() => performance.getEntriesByType('resource').some(({ name }) => name.includes('renderer')));
  await press('Learn');
  const first = page.locator('.lesson').first();
  expect([
    await page.locator('.finding').count(),
    await first.locator('.finding').textContent(),
    await loaded(),
  ]).toEqual([17, expect.stringMatching(/17.90 .* 16.55, .* 8.1%/), false]);
  await first.locator('canvas').focus();
  for (const key of ['Shift+ArrowRight', 'g']) await page.keyboard.press(key);
  await eventually(() => first.locator('.finding').textContent()).toMatch(/10.00 with 0 turns/);
  await press('Open in Race');
  await eventually(() => figure(1, 'length')).toBe('10.00');

  await press('3D');
  await page.waitForSelector('.stage[data-ready=true]');
  const lengthOf = async (name) =>
    Number(await page.getByLabel(name, { exact: true }).locator('[data-figure=length]').textContent());
  const before = await lengthOf('Lazy Theta*');
  expect(before).toBeLessThan(0.97 * (await lengthOf('A*')));
  await page.getByLabel('goal z').fill('0');
  await eventually(() => lengthOf('Lazy Theta*')).not.toBe(before);
});

test('the build works from any folder', async () => {
  cpSync('dist/playground', join(folder, 'some/where'), { recursive: true });
  const host = createServer(sirv(folder)).listen(0, '127.0.0.1');
  await once(host, 'listening');
  await open(`http://127.0.0.1:${host.address().port}/some/where/`);
  await drop({ 'a.txt': '...\n' });
  await eventually(() => page.locator('h1').textContent()).toBe('a.txt');
  host.close();
});

test('play serves the app and its map, and nothing else', async () => {
  const own = await play(['examples/maps/keep.txt']);
  const statusOf = async (path, headers) =>
    (await once(get({ host: '127.0.0.1', port: new URL(own.url).port, path, headers }), 'response'))[0].resume()
      .statusCode;
  await open(own.url);
  await eventually(() => page.locator('h1').textContent()).toBe('keep.txt');
  const statuses = await Promise.all([
    statusOf('/../cli.js'),
    statusOf('/package.json'),
    statusOf('/examples/maps/keep.txt'),
    statusOf('/map.json', { host: 'example.com' }),
  ]);
  own.stop();
  expect(statuses).toEqual([404, 404, 404, 403]);
});

test.runIf(process.env.CORPUS)('a 768 × 768 map zooms, pans, plays and scrubs', async () => {
  await open();
  await page.getByLabel('Open map files').setInputFiles(corpus('benchmark/AcrosstheCape.map'));
  await eventually(() => page.locator('h1').textContent()).toBe('AcrosstheCape.map');
  await ready();
  const pictures = new Set([await picture(1)]);
  const changes = [
    () => page.getByLabel('Progress').fill('9000'),
    () => press('Zoom in'),
    async () => drag(await spot(384, 384, [768, 768]), await spot(200, 300, [768, 768])),
    () => Promise.all([press('Fit'), page.getByLabel('Progress').fill('20000')]),
    () => press('Play'),
  ];
  for (const change of changes) {
    await change();
    await eventually(async () => pictures.has(await picture(1))).toBe(false);
    pictures.add(await picture(1));
  }
});

test('Back returns to the place in the lesson, and Space plays after a click', async () => {
  await open();
  await press('Learn');
  const button = page.getByRole('button', { name: 'Open in Race' }).nth(5);
  await button.scrollIntoViewIfNeeded();
  const place = await page.evaluate(() => scrollY);
  await button.click();
  await ready();
  await page.getByRole('button', { name: /^Reset/ }).click();
  await page.keyboard.press('Space');
  await eventually(() => figure(0, 'expansions')).not.toBe('0');
  await page.goBack();
  await page.waitForSelector('.learn');
  await eventually(() => page.evaluate(() => scrollY)).toBe(place);
  expect(place).toBeGreaterThan(1000);
});

test('a saved planner is served with its radius, and the ends make room for a larger one', async () => {
  commandIn(folder)(`prepare ${resolve('examples/maps/office.yaml')} --radius 0.1 --out office.anyangle`);
  const served = await play([join(folder, 'office.anyangle')]);
  onTestFinished(() => served.stop());
  await open(served.url);
  await eventually(() => page.getByLabel('Radius').inputValue()).toBe('0.1');
  await page.getByLabel('Radius').fill('0.22');
  await page.keyboard.press('Tab');
  await ready();
  await eventually(() => pane(0).locator('.sentence').textContent()).toMatch(/^Found a path/);
});

test('a plug-in races a built-in, with its whole trace, and its link says what it needs', async () => {
  const withPlugIn = await play(['--plugin', 'examples/plugins/my-theta.js']);
  onTestFinished(withPlugIn.stop);
  await open(withPlugIn.url);
  const chosen = page.locator('.pane').nth(1).locator('select').first().locator('option:checked');
  expect(await chosen.textContent()).toBe('my-lazy-theta');
  expect(await pane(1).locator('.sentence').textContent()).toMatch(/^Found a path/);
  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowRight');
  await eventually(() => pane(1).locator('.sentence').textContent()).toMatch(/^Expanded/);
  await expect.poll(() => page.url()).toContain('#v1.');
  await open(server.url + new URL(page.url()).hash);
  await page.getByText('This link needs the plug-in my-lazy-theta').waitFor();
});
