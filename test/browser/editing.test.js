// A body, links and costs in the race: what is drawn can be seen, changed and taken back.
import { Grid } from 'anyangle';
import { expect, test } from 'vitest';
import { DEMOS } from '../../playground/model/demos.ts';
import { toLink } from '../../playground/model/link.ts';
import { rowsOf } from '../support/files.js';
import { at } from '../support/routes.js';
import {
  drag,
  eventually,
  linked,
  open,
  page,
  pane,
  press,
  ready,
  sentence,
  server,
  spot,
  type,
  written,
} from './page.js';

const show = (changes, options) =>
  open(
    server.url +
      toLink({ view: 'race', frame: null, camera: null, scenario: { ...DEMOS.closedDoor.make(), ...changes } }),
    options,
  );
const ACROSS = { from: at(9.5, 8.5), to: at(15.5, 8.5), cost: 2, oneWay: false };

async function setRadius(radius) {
  await page.getByLabel('Radius').fill(radius);
  await page.keyboard.press('Enter');
}

test('Ctrl+Z in a field takes back the radius, and an end that made room stays in its room and goes back', async () => {
  const grid = Grid.fromRows(
    ['........#.#.', '........#.#.', '........#.#.', '........#.#.'].map((row) => row + '......'),
  );
  await show({ grid, rule: 'touch', start: at(0, 0), goal: at(9.5, 2.5) });
  await setRadius('0.4');
  await page.keyboard.press('Control+z');
  expect([await page.getByLabel('Radius').inputValue(), (await linked()).radius]).toEqual(['0', 0]);
  await setRadius('1.2');
  const { start, goal } = await linked();
  expect([start.x >= 1.2, goal]).toEqual([true, at(9.5, 2.5)]);
  await setRadius('0');
  expect((await linked()).start).toEqual(at(0, 0));
});

test(`a link's ends move to where the body fits, and the page says so if they cannot`, async () => {
  await show({ rule: 'touch' });
  await press('Link');
  await drag(await spot(12, 8), await spot(13, 9));
  await eventually(() => sentence(1)).toMatch(/takes 1 link/);
  await setRadius('0.1');
  await ready();
  expect(await sentence(1)).toMatch(/takes 1 link/);
  await show({ rule: 'touch', radius: 0.3, links: [{ ...ACROSS, to: at(12.5, 8.5) }] });
  expect(await sentence(1)).toMatch(/does not fit at the end of a link/);
});

test('a link is seen over a wall with its cost, which can be changed, and the eraser takes it before the wall', async () => {
  await show({ links: [{ ...ACROSS, cost: 7.5 }], goal: at(1.5, 1.5) });
  const [x, y] = await spot(12.5, 8.5);
  const lightest = await pane(0)
    .locator('canvas')
    .evaluate(
      (canvas, [left, top]) => {
        const box = canvas.getBoundingClientRect();
        return Math.max(
          ...canvas
            .getContext('2d')
            .getImageData(left - box.x - 5, top - box.y - 3, 10, 6)
            .data.filter((_, index) => index % 4 === 0),
        );
      },
      [x, y],
    );
  expect(lightest).toBeGreaterThan(240);
  expect(
    await written(() =>
      page
        .getByLabel('Cost from')
        .fill('4.25')
        .then(() => page.keyboard.press('Enter')),
    ),
  ).toContain('4.25');
  expect((await linked()).links).toMatchObject([{ cost: 4.25 }]);

  await press('Erase');
  await page.mouse.click(...(await spot(12.5, 8.5)));
  const { links, grid } = await linked();
  expect([links, rowsOf(grid)]).toEqual([[], rowsOf(DEMOS.closedDoor.make().grid)]);
});

test('a link can start at S, and be drawn with the keyboard', async () => {
  await show({});
  await press('Link');
  await drag(await spot(2.5, 9.5), await spot(14.5, 9.5));
  await pane(0).locator('canvas').focus();
  await type('ArrowUp', 'Enter', 'Shift+ArrowRight', 'ArrowRight', 'Enter');
  expect(await linked()).toMatchObject({
    start: at(2.5, 9.5),
    links: [
      { from: at(2.5, 9.5), to: at(14.5, 9.5) },
      { from: at(2.5, 8.5), to: at(13.5, 8.5) },
    ],
  });
});

test('with a link, step 1 is at the start, and a sentence says when a new leg begins', async () => {
  await show({ links: [ACROSS] });
  const said = [];
  await press('Reset');
  for (let step = 0; step < 40; step++) {
    await press('Step');
    said.push(await sentence(1));
  }
  expect(said[0]).toMatch(/Expanded \(2.5, 9.5\)/);
  expect(said.filter((text) => /g 0.00/.test(text)).slice(1)).toEqual([
    expect.stringMatching(/^A new leg begins.*\(15.5, 8.5\)/),
  ]);
});

test(`a cost is labelled as it is, cheap ground has a legend, and refusals use the page's names`, async () => {
  await show({});
  await press('Cost');
  await page.getByLabel('Cost to paint').fill('125');
  expect(await written(async () => page.mouse.click(...(await spot(3.5, 1.5))))).toContain('125');
  expect(await page.getByLabel('Legend').textContent()).toMatch(/cheaper ground/);
  await show({
    rule: 'touch',
    query: { within: 1 },
    entrants: [
      { algorithm: 'anya', options: {} },
      { algorithm: 'theta', options: {} },
    ],
  });
  expect(await sentence(0)).toBe('Anya does not work with “Stop within”.');
});

test.each([390, 844, 1024, 1280])('at %d pixels no figure overprints the next', async (width) => {
  await show({ goal: at(1.5, 1.5) }, { viewport: { width, height: 800 } });
  const overflows = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth).length;
  expect(await page.locator('.figures dt, .figures dd').evaluateAll(overflows)).toBe(0);
});
