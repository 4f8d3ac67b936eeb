// The playground by finger, by key, and with a project's folders.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../support/cli.js';
import { rowsOf, tmx, tmxLayer } from '../support/files.js';
import {
  drag,
  drop,
  eventually,
  figure,
  fingers,
  linked,
  messages,
  open,
  page,
  pane,
  PHONE,
  press,
  ready,
  sentence,
  server,
  spot,
  title,
} from './page.js';

const tileset = (solid) =>
  `<tileset name="t" tilewidth="16" tileheight="16" tilecount="1"><tile id="0"><properties><property name="solid" type="bool" value="${solid}"/></properties></tile></tileset>`;
const TILES = [1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 2, 1];
const twoTilesets = tmx(
  `<tileset firstgid="1" source="../rock/t.tsx"/><tileset firstgid="2" source="../grass/t.tsx"/>${tmxLayer('Ground', TILES)}`,
);
const folder = folderWith({
  'game/maps/tileset-demo.tmx': twoTilesets,
  'game/rock/t.tsx': tileset(true),
  'game/grass/t.tsx': tileset(false),
});

test('a folder is read with tilesets of one name, which are never taken for each other', async () => {
  await open();
  await drop({ 'tileset-demo.tmx': twoTilesets, 't.tsx': tileset(true) });
  await eventually(messages).toMatch(/several files are called t.tsx/);
  await page.getByLabel('Choose a folder').setInputFiles(join(folder, 'game'));
  await eventually(title).toBe('tileset-demo.tmx');
  expect(rowsOf((await linked()).grid)).toEqual(['#...', '....', '...#']);
});

test('a dropped folder is read, and a second drop completes the first', async () => {
  await open();
  const session = await page.context().newCDPSession(page);
  const dropPaths = async (...paths) => {
    const data = { items: [], files: paths.map((path) => join(folder, path)), dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await session.send('Input.dispatchDragEvent', { type, x: 300, y: 300, data });
  };
  await dropPaths('game/maps');
  await eventually(messages).toMatch(/drop it now/);
  await dropPaths('game/rock', 'game/grass');
  await eventually(title).toBe('tileset-demo.tmx');
  expect(rowsOf((await linked()).grid)).toEqual(['#...', '....', '...#']);
});

test('on a phone the map stays under the finger, and a pinch paints nothing', async () => {
  await open(server.url, PHONE);
  await press('Open field');
  await press('Wall');
  const touch = await fingers();
  const canvas = pane(1).locator('canvas');
  await canvas.evaluate((element) => element.scrollIntoView({ block: 'center' }));
  const box = await canvas.boundingBox();
  const on = (x, y) => spot(x, y, undefined, pane(1));
  await touch('touchStart', await on(7.5, 0.5));
  for (const row of [4.5, 8.5, 11.5]) {
    await touch('touchMove', await on(7.5, row));
    expect(await canvas.boundingBox()).toEqual(box);
  }
  await touch('touchEnd');
  await eventually(() => sentence(0)).toMatch(/^No path/);
  expect(await canvas.boundingBox()).toEqual(box);
  const [first, second] = [await on(11.5, 6.5), await on(14.5, 6.5)];
  await touch('touchStart', first);
  await touch('touchStart', first, second);
  await touch('touchMove', await on(9.5, 6.5), await on(17.5, 6.5));
  await touch('touchEnd');
  expect(rowsOf((await linked()).grid)).toEqual(Array(12).fill('.......#............'));

  await press('Learn');
  const stage = page.locator('.stage');
  await stage.scrollIntoViewIfNeeded();
  await page.waitForSelector('.stage[data-ready=true]');
  expect(await stage.locator('canvas').evaluate((element) => getComputedStyle(element).touchAction)).toBe('pan-y');
});

test('the keys step after a choice in a drop-down, capitals place the ends, and the bar hides nothing', async () => {
  await open(server.url, { viewport: { width: 1280, height: 800 } });
  const select = pane(0).getByLabel('Algorithm');
  await select.focus();
  await select.selectOption({ label: 'Lazy Theta*' });
  await ready();
  await press('Reset');
  await select.focus();
  await page.keyboard.press('ArrowRight');
  await eventually(async () => [
    await select.locator('option:checked').textContent(),
    await figure(0, 'expansions'),
  ]).toEqual(['Lazy Theta*', '1']);
  await pane(0).locator('canvas').focus();
  for (const key of ['ArrowRight', 'ArrowRight', 'Shift+G']) await page.keyboard.press(key);
  expect(Number(await page.getByLabel('Goal x').inputValue())).toBeLessThan(5);

  const isHidden = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return (
      !element.matches('.transport *') &&
      Boolean(document.elementFromPoint(x + width / 2, y + height / 2)?.closest('.transport'))
    );
  };
  await page.evaluate(() => scrollTo(0, 0));
  expect(await pane(0).locator('.figures').evaluate(isHidden)).toBe(false);
  for (const key of [...Array(25).fill('Tab'), ...Array(25).fill('Shift+Tab')]) {
    await page.keyboard.press(key);
    expect(await (await page.evaluateHandle(() => document.activeElement)).evaluate(isHidden)).toBe(false);
  }
});

test('the ends can be typed, and Copy link does without a clipboard and says where the link works', async () => {
  await open();
  await press('Open field');
  await page.getByLabel('Goal x').fill('12.5');
  await page.getByLabel('Goal y').fill('9.5');
  await page.keyboard.press('Tab');
  await eventually(() => figure(1, 'length')).toBe('10.00');
  await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: undefined }));
  await press('Copy link');
  await eventually(messages).toMatch(/address bar holds the link.*only on this machine/);
});

test('a link is drawn through a wall, taken, kept in the address, and undone', async () => {
  await open();
  await press('Closed door');
  await press('Link');
  await drag(await spot(10.5, 8.5), await spot(14.5, 8.5));
  await eventually(() => sentence(1)).toMatch(/takes 1 link/);
  expect([(await linked()).links.length, page.url()]).toEqual([1, expect.stringContaining('#v2.')]);
  await press('Undo');
  await eventually(() => sentence(1)).toMatch(/^No path/);
});
