// The crowd, and the lesson's figures, by pointer, key and finger.
import { expect, test } from 'vitest';
import {
  drag,
  eventually,
  figure,
  fingers,
  open,
  page,
  pane,
  PHONE,
  picture,
  press,
  server,
  spot,
  type,
} from './page.js';

const count = async (name) => Number(await figure(0, name));
const on = (x, y) => spot(x, y, [48, 26]);
const atRest = () => eventually(() => count('on their way')).toBe(0);

async function openCrowd(options) {
  await open(server.url, options);
  await press('Crowd');
  await eventually(() => count('selected')).toBe(50);
}

/** Whether the map is dark at a point, once the pointer has left it. */
async function isWall(x, y) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  return pane(0)
    .locator('canvas')
    .evaluate(
      (canvas, [left, top]) => {
        const box = canvas.getBoundingClientRect();
        return canvas.getContext('2d').getImageData(left - box.x, top - box.y, 1, 1).data[1] < 80;
      },
      await on(x, y),
    );
}

test('a box or a click selects, a click that slips still sends, and units arrive in formation and hold', async () => {
  await openCrowd();
  await page.mouse.click(...(await on(40, 13)));
  await eventually(() => count('selected')).toBe(1);
  await drag(await on(1, 1), await on(8, 25));
  const selected = await count('selected');
  expect(selected).toBeGreaterThan(10);
  await page.getByLabel('Formation').selectOption({ label: 'Ranks' });
  await drag(await on(18, 14), await on(18.6, 14.3));
  await eventually(() => count('on their way')).toBeGreaterThan(0);
  await atRest();
  expect([await count('selected'), await count('arrived')]).toEqual([selected, selected]);
  await press('Hold ground');
  await eventually(() => count('holding')).toBe(selected);
});

test('the keyboard selects, sends and builds', async () => {
  await openCrowd();
  await pane(0).locator('canvas').focus();
  await type('Shift+ArrowUp', 'Space', 'Shift+ArrowDown', 'Shift+ArrowLeft', 'ArrowLeft', 'Space');
  const selected = await count('selected');
  expect([selected > 0, selected < 50]).toEqual([true, true]);
  await type('Shift+ArrowRight', 'Enter');
  await eventually(() => count('arrived')).toBe(selected);
  await press('Build');
  await pane(0).locator('canvas').focus();
  await type('Shift+ArrowUp', 'Shift+ArrowRight', 'Shift+ArrowRight', 'Enter');
  await pane(0).locator('canvas').blur();
  expect(await isWall(36.5, 3.5)).toBe(true);
});

test('on a phone the crowd zooms, by button and by pinch', async () => {
  await openCrowd(PHONE);
  const fit = page.getByRole('button', { name: 'Fit' });
  await press('Zoom in');
  await fit.click();
  const touch = await fingers();
  await touch('touchStart', await on(20, 13), await on(28, 13));
  await touch('touchMove', await on(10, 13), await on(38, 13));
  await touch('touchEnd');
  expect([await fit.isEnabled(), await count('selected'), await count('on their way')]).toEqual([true, 50, 0]);
});

test('a block has a preview, outlives a change of avoidance, and goes whole, with no hole in the wall', async () => {
  await openCrowd();
  await press('Build');
  const before = await picture(0);
  await page.mouse.move(...(await on(30, 5)));
  await eventually(() => picture(0)).not.toBe(before);
  await page.mouse.click(...(await on(30, 5)));
  await page.getByLabel('Avoid each other').uncheck();
  expect([await isWall(29.5, 4.5), await isWall(30.5, 5.5)]).toEqual([true, true]);
  await page.mouse.click(...(await on(30.9, 5.9)));
  for (let click = 0; click < 2; click++) {
    await page.mouse.click(...(await on(24, 8)));
    expect(await isWall(23.5, 7.5)).toBe(true);
  }
  expect([await isWall(29.5, 4.5), await isWall(30.5, 5.5), await isWall(31.5, 6.5)]).toEqual([false, false, false]);
});

test('a horde chases the pointer, and its frame time is shown', async () => {
  await openCrowd();
  await press('Horde');
  await page.getByLabel('Units').selectOption({ label: '1,000' });
  await page.mouse.move(...(await spot(100, 12, [144, 78])));
  const meanPlace = (canvas) => {
    const { data, width, height } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    const own = [...Array(width * height).keys()].filter((pixel) => data[4 * pixel] > 200 && data[4 * pixel + 2] < 60);
    return (
      own.reduce((sum, pixel) => sum + Math.hypot((pixel % width) / width - 0.68, pixel / width / height - 0.17), 0) /
      own.length
    );
  };
  await eventually(() => pane(0).locator('canvas').evaluate(meanPlace)).toBeLessThan(0.2);
  expect(await figure(0, 'update, each frame')).toMatch(/^\d+\.\d ms$/);
});

test('a figure can be reset, opens in 3D as it is, and is not tilted by a finger that scrolls', async () => {
  await open(server.url, PHONE);
  await press('3D');
  await page.getByLabel('goal z').fill('0');
  await press('Learn');
  for (const name of ['One field for a thousand units', 'A fleet is planned in time']) {
    const lesson = page.getByRole('region', { name });
    const before = await lesson.locator('.finding').textContent();
    await lesson.locator('canvas').focus();
    await type('ArrowUp', 'ArrowUp', 'g');
    await eventually(() => lesson.locator('.finding').textContent()).not.toBe(before);
    await lesson.getByRole('button', { name: 'Reset' }).click();
    await eventually(() => lesson.locator('.finding').textContent()).toBe(before);
  }

  const stage = page.locator('.stage');
  const look = async () => {
    await stage.evaluate((element) => element.scrollIntoView({ block: 'center' }));
    return (await stage.screenshot()).toString('base64');
  };
  await look();
  await page.waitForSelector('.stage[data-ready=true]');
  const before = await look();
  const { x, y, width, height } = await stage.boundingBox();
  const touch = await fingers();
  await touch('touchStart', [x + width / 2, y + height / 2]);
  for (const down of [4, 8, 12, 40]) await touch('touchMove', [x + width / 2, y + height / 2 + down]);
  await touch('touchEnd');
  await eventually(async () => (await look()) === before).toBe(true);
  await press('Open in 3D');
  expect(await page.getByLabel('goal z').inputValue()).toBe('7');
});

test('a box of a few pixels round a unit selects it, and a laptop shows all the figures', async () => {
  await openCrowd({ viewport: { width: 1366, height: 680 } });
  const { y, height } = await pane(0).locator('.figures').boundingBox();
  expect(y + height).toBeLessThanOrEqual(680);
  await openCrowd(PHONE);
  await pane(0).scrollIntoViewIfNeeded();
  await drag(await on(7, 12), await on(9, 14));
  await eventually(() => count('selected')).toBeLessThan(10);
  expect(await count('on their way')).toBe(0);
});

test('those who hold their ground stay when the sides swap, and the others wait until their home is free', async () => {
  await openCrowd();
  await press('Hold ground');
  await press('Swap sides');
  await eventually(() => count('waiting')).toBeGreaterThan(25);
  expect(await count('holding')).toBe(50);
  await page.mouse.click(...(await on(8, 2)));
  await eventually(() => count('arrived')).toBeGreaterThan(60);
});

test('units that a foe keeps from their goal are counted as waiting, and go on when it leaves', async () => {
  await openCrowd();
  await page.mouse.click(...(await on(8, 13)));
  await page.mouse.click(...(await on(24, 13)));
  await eventually(() => count('waiting')).toBe(1);
  await page.getByLabel('A foe holds the gate').uncheck();
  await eventually(async () => [await count('waiting'), await count('arrived')]).toEqual([0, 1]);
});

test('a horde of 6,000 sets off towards what it chases', async () => {
  await openCrowd();
  await press('Horde');
  await page.getByLabel('Units').selectOption({ label: '6,000' });
  await eventually(() => figure(0, 'units')).toBe('6,000');
  /** The mean x of the orange pixels after some more frames, as a share of the canvas. */
  const middleAfter = (frames) =>
    pane(0)
      .locator('canvas')
      .evaluate(async (canvas, left) => {
        while (left-- > 0) await new Promise(requestAnimationFrame);
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        let [sum, orange] = [0, 0];
        for (let at = 0; at < data.length; at += 4)
          if (data[at] > data[at + 2] + 100) [sum, orange] = [sum + ((at / 4) % canvas.width), orange + 1];
        return sum / orange / canvas.width;
      }, frames);
  const before = await middleAfter(2);
  expect((await middleAfter(240)) - before).toBeGreaterThan(0.03);
});
