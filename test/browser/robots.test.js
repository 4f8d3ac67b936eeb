// The forklift, the warehouse, and the lesson's figures on what drives.
import { expect, test } from 'vitest';
import { drag, eventually, figure, open, page, pane, press, spot } from './page.js';

const count = async (name) => Number(await figure(0, name));
const inYard = (x, y) => spot(x, y, [190, 104]);
const inWarehouse = (x, y) => spot(x, y, [34, 16]);

test('the forklift is moved by its body and turned by its knob, and says when it does not fit', async () => {
  await open();
  await press('Robots');
  await eventually(() => count('changes of gear')).toBeGreaterThan(0);
  await drag(await inYard(85.5, 25), await inYard(20, 45));
  await drag(await inYard(20, 22), await inYard(60, 45));
  await drag(await inYard(162, 90), await inYard(120, 45));
  await eventually(() => count('length')).toBeCloseTo(10, 1);
  expect(await count('changes of gear')).toBe(0);
  await drag(await inYard(120, 45), await inYard(66, 72));
  await eventually(() => pane(0).locator('.problem').textContent()).toMatch(/goal/i);
  await drag(await inYard(66, 72), await inYard(230, 45));
  await drag(await inYard(190, 45), await inYard(120, 45));
  await eventually(() => count('length')).toBeCloseTo(10, 1);
});

test('the warehouse works on round a shut aisle and a broken robot, and takes both back', async () => {
  await open();
  await press('Robots');
  await press('Warehouse');
  await press('Break a robot down');
  await page.mouse.click(...(await inWarehouse(28, 7.9)));
  await eventually(async () => [await count('broken down'), await count('aisles shut')]).toEqual([1, 1]);
  await eventually(() => count('jobs done')).toBeGreaterThan(1);
  await press('Mend them all');
  await page.mouse.click(...(await inWarehouse(28, 7.9)));
  await eventually(async () => [await count('broken down'), await count('aisles shut')]).toEqual([0, 0]);
});

test(`in the lesson, an end that is dragged onto another robot's keeps that robot`, async () => {
  await open();
  await press('Learn');
  const lesson = page.getByRole('region', { name: 'A fleet is planned in time' });
  const finding = () => lesson.locator('.finding').textContent();
  await lesson.locator('canvas').scrollIntoViewIfNeeded();
  const before = await finding();
  await drag(await spot(12.5, 2.5, [13, 5], lesson), await spot(6.5, 4.5, [13, 5], lesson));
  await eventually(finding).not.toBe(before);
  expect(await finding()).toMatch(/the 4 robots/);
});

test(`the lesson's car drives farther than a point walks, and follows its goal`, async () => {
  await open();
  await press('Learn');
  const lesson = page.getByRole('region', { name: 'A car has a heading' });
  const lengths = async () => (await lesson.locator('.finding').textContent()).match(/\d+\.\d+/g).map(Number);
  await lesson.locator('canvas').scrollIntoViewIfNeeded();
  const [walked, driven] = await lengths();
  expect(driven).toBeGreaterThan(walked);
  await drag(await spot(8, 9, [20, 11], lesson), await spot(4, 2, [20, 11], lesson));
  await eventually(lengths).toEqual([10, 10]);
});
