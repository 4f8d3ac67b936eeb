// What the user has made is not lost: to a click, to Back, to a reload, or to a wrong file.
import { expect, test } from 'vitest';
import { png, tmx, tmxLayer } from '../support/files.js';
import { seeded } from '../support/random.js';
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
  PHONE,
  press,
  ready,
  server,
  spot,
  title,
} from './page.js';

async function reload(selector) {
  await page.reload();
  await page.waitForSelector(selector);
}

async function wallOffTheField() {
  await press('Open field');
  await press('Wall');
  await drag(await spot(7.5, 0.5), await spot(7.5, 10.5));
  await eventually(() => figure(1, 'length')).not.toBe('16.55');
  return figure(1, 'length');
}

test('a typed number counts without Enter', async () => {
  await open();
  await press('Open field');
  await press('touch');
  await press('Cost');
  await page.getByLabel('Cost to paint').fill('9');
  await drag(await spot(7.5, 0.5), await spot(7.5, 3.5));
  await page.getByLabel('Radius').fill('0.3');
  await pane(0).locator('canvas').click();
  const { grid, radius } = await linked();
  expect([grid.getCost(7, 2), radius, await page.getByLabel('Cost to paint').inputValue()]).toEqual([9, 0.3, '9']);
});

test('the lesson outlives a visit to Race and a reload, and so do the theme and the 3D scene', async () => {
  await open(server.url, PHONE);
  await press('Use the dark theme');
  await press('Learn');
  const lesson = page.locator('.lesson').nth(4);
  await lesson.locator('canvas').focus();
  for (const key of ['ArrowDown', 'ArrowRight', 'g']) await page.keyboard.press(key);
  await lesson.getByLabel('Progress').fill('1');
  const button = lesson.getByRole('button', { name: 'Open in Race' });
  await button.scrollIntoViewIfNeeded();
  const look = async () => [await lesson.textContent(), Math.round(await page.evaluate(() => scrollY))];
  const before = await look();
  await button.click();
  await ready();
  expect(await page.getByLabel('Progress').inputValue()).toBe('1');
  await page.goBack();
  await eventually(look).toEqual(before);
  await reload('.learn');
  await eventually(look).toEqual(before);

  await press('3D');
  await page.getByLabel('goal z').fill('0');
  await reload('.space');
  expect([await page.getByLabel('goal z').inputValue(), await page.locator('html').getAttribute('data-theme')]).toEqual(
    ['0', 'dark'],
  );
});

test('Back changes the view and never the scene, and Undo after a reload brings no demo', async () => {
  await open();
  await press('Learn');
  await press('Race');
  const length = await wallOffTheField();
  await page.goBack();
  await page.waitForSelector('.learn');
  await press('Race');
  await eventually(() => figure(1, 'length')).toBe(length);
  await reload('.race');
  await page.keyboard.press('Control+z');
  await ready();
  expect([await title(), await figure(1, 'length')]).toEqual(['Open field', length]);
});

test('the map outlives a damaged link and a reload', async () => {
  await open();
  const length = await wallOffTheField();
  await page.evaluate(() => (location.hash = '#v1.AAAA'));
  await eventually(messages).toMatch(/damaged/);
  await reload('.race');
  await eventually(() => figure(1, 'length')).toBe(length);
});

test('a map that is too detailed for a link says so, and outlives a reload', async () => {
  await open();
  const random = seeded(1);
  const rows = Array.from({ length: 2400 }, () =>
    Array.from({ length: 2400 }, () => (random.integer(0, 2) ? '.' : '#')).join(''),
  );
  await page
    .getByLabel('Open map files')
    .setInputFiles({ name: 'noise.txt', mimeType: 'text/plain', buffer: Buffer.from(rows.join('\n')) });
  await eventually(messages).toMatch(/too detailed for a link/);
  await reload('.race');
  expect(await title()).toBe('noise.txt');
});

test('files that are no map leave the map, and another reading leaves the settings', async () => {
  await open();
  await drop({
    'sheet.tsx':
      '<tileset name="sheet" tilewidth="16" tileheight="16" tilecount="1"><image source="sheet.png"/></tileset>',
    'sheet.png': png({ colorType: 0, depth: 8, wall: [0], free: [255] }),
  });
  await eventually(messages).toMatch(/only a tileset/);
  await drop({ 'grades.csv': '71,85,90\n64,77,82\n' });
  await eventually(messages).toMatch(/no free cell/);
  expect(await title()).toBe('Rooms with doors');

  await drop({ 'town.tmx': tmx(tmxLayer('Walls') + tmxLayer('Trees', [0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0])) });
  await page.getByRole('checkbox', { name: 'Walls', exact: true }).check();
  await eventually(title).toBe('town.tmx');
  await pane(0).getByLabel('Algorithm').selectOption({ label: 'Lazy Theta*' });
  await page.getByLabel('Radius').fill('2');
  await page.getByLabel('Trees').check();
  const { grid, radius, entrants } = await linked();
  expect([grid.isBlocked(3, 0), radius, entrants[0].algorithm]).toEqual([true, 2, 'lazy-theta']);
});
