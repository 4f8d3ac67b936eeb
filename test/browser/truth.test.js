// What the playground shows and says is so.
import { Grid } from 'anyangle';
import { expect, test } from 'vitest';
import { DEMOS } from '../../playground/model/demos.ts';
import { GENERATORS, seeded } from '../../playground/model/generators.ts';
import { toLink } from '../../playground/model/link.ts';
import { onMap } from '../../playground/model/maps.ts';
import { entrant } from '../../playground/model/scenario.ts';
import { pgm, rosYaml } from '../support/files.js';
import {
  drag,
  drop,
  eventually,
  figure,
  open,
  page,
  pane,
  PHONE,
  picture,
  press,
  ready,
  sentence,
  server,
  spot,
  title,
} from './page.js';

const show = (scenario, frame = null) =>
  open(server.url + toLink({ view: 'race', frame, camera: null, scenario }), { deviceScaleFactor: 2 });
const rooms = (changes) => ({ ...DEMOS.rooms.make(), rule: 'touch', ...changes });

/** The colours at the centres of some cells of the left map. */
function colorsAt(cells, { width, height }) {
  return pane(0)
    .locator('canvas')
    .evaluate(
      (canvas, [list, across, down]) => {
        const ratio = canvas.width / canvas.clientWidth;
        const scale = Math.min((canvas.width - 28 * ratio) / across, (canvas.height - 28 * ratio) / down);
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return list.map(([col, row]) => {
          const [x, y] = [
            canvas.width / 2 + (col + 0.5 - across / 2) * scale,
            canvas.height / 2 + (row + 0.5 - down / 2) * scale,
          ];
          const at = 4 * (Math.floor(y) * canvas.width + Math.floor(x));
          return data.slice(at, at + 3).join();
        });
      },
      [cells, width, height],
    );
}

async function shareOfWallsPaintedOver(scenario, frame) {
  const { grid } = scenario;
  const walls = Array.from({ length: grid.width * grid.height }, (_, cell) => [
    cell % grid.width,
    Math.floor(cell / grid.width),
  ]).filter((cell) => grid.isBlocked(...cell));
  await show(scenario, 0);
  const [bare, before] = [await colorsAt(walls, grid), await picture(0)];
  await page.getByLabel('Progress').fill(String(frame));
  await eventually(() => picture(0)).not.toBe(before);
  return (await colorsAt(walls, grid)).filter((color, index) => color !== bare[index]).length / walls.length;
}

test('neither shading nor a window is painted over the walls', async () => {
  const maze = onMap(rooms(), { name: 'Maze', grid: GENERATORS.Maze(200, 125, seeded(1)), notes: [] });
  // The marks of the vertex that is being expanded may cross a few.
  expect(await shareOfWallsPaintedOver(maze, 3000)).toBeLessThan(0.02);
  expect(await shareOfWallsPaintedOver(rooms({ entrants: [entrant('ap-theta'), entrant('theta')] }), 12)).toBe(0);
});

test('with a radius, no path is called the shortest, or 0.00% longer', async () => {
  await show(rooms({ radius: 0.3, entrants: [entrant('default'), entrant('visibility-graph')] }));
  for (const side of [0, 1]) expect(await sentence(side)).toMatch(/^Found a path, at a cost of [\d.]+\.$/);
});

test('the 3D view shows its weights, and they can be set', async () => {
  await open();
  await press('3D');
  const card = (name) => page.getByLabel(name, { exact: true });
  const expansions = async (name) => Number(await card(name).locator('[data-figure=expansions]').textContent());
  const weight = card('Lazy Theta*').getByLabel('Heuristic weight');
  expect([await weight.inputValue(), (await expansions('Lazy Theta*')) < (await expansions('A*'))]).toEqual([
    '1.1',
    true,
  ]);
  await weight.fill('1');
  await page.keyboard.press('Tab');
  await eventually(() => expansions('Lazy Theta*')).toBeGreaterThan(await expansions('A*'));
});

test(`the last step counts what the result does, and the open list's top is expanded next`, async () => {
  await show(
    rooms({ start: { x: 1, y: 10 }, goal: { x: 18, y: 1 }, entrants: [entrant('anya'), entrant('accelerated-astar')] }),
  );
  const [checks, steps] = [await figure(1, 'sight checks'), await figure(1, 'expansions')];
  await page.getByLabel('Progress').fill(steps);
  await eventually(() => sentence(1)).toMatch(/^Expanded/);
  expect(await figure(1, 'sight checks')).toBe(checks);
  await pane(0).getByText('Open list').click();
  await page.getByLabel('Progress').fill('5');
  const top = await pane(0).locator('tbody td').first().textContent();
  await press('Step');
  await eventually(() => sentence(0)).toContain(`Expanded the interval ${top},`);
});

test('captions go when they stop being true, and sentences stay whole', async () => {
  await open(server.url, PHONE);
  await press('Open field');
  const lead = () => page.locator('.lead p').textContent();
  expect(await lead()).toBe(DEMOS.openField.moral);
  await press('Wall');
  await drag(await spot(7.5, 3.5), await spot(7.5, 8.5));
  await eventually(lead).toBe('20 × 12 cells.');

  await press('Learn');
  expect(Number(/with (\d+) turns/.exec(await page.locator('.finding').first().textContent())[1])).toBeGreaterThan(8);
  for (const canvas of await page.locator('.lesson canvas[aria-label*="Arrow keys move a cursor"]').all()) {
    await canvas.focus();
    const box = await canvas.boundingBox();
    for (const key of ['Shift+ArrowLeft', 'ArrowUp', 'ArrowRight', 'g']) await page.keyboard.press(key);
    expect(await canvas.boundingBox()).toEqual(box);
  }
  expect(await page.locator('.learn').textContent()).not.toMatch(
    /\d\.\d{5}|NaN|undefined|Infinity|– under|Step or play/,
  );
});

test('unknown space is not drawn as a wall, and lengths have their unit', async () => {
  await open();
  await drop({ 'lab.yaml': rosYaml(), 'map.pgm': pgm([0, 205, 254, 254, 254, 254, 254, 254, 254, 254, 0, 205], 2) });
  await eventually(title).toBe('lab.yaml');
  await ready();
  const [wall, unknown] = await colorsAt(
    [
      [0, 0],
      [1, 0],
    ],
    { width: 2, height: 6 },
  );
  expect([wall === unknown, await pane(0).locator('dt').first().textContent()]).toEqual([false, 'length, m']);
});

test('the default planner shows its portals and its polishing, and a margin and a body are drawn', async () => {
  const grid = Grid.fromCosts(60, 40, (col, row) => (Math.hypot(col - 30, row - 20) < 12 ? 3 : 1));
  const scenario = rooms({
    grid,
    start: { x: 3, y: 18 },
    goal: { x: 57, y: 24 },
    entrants: [entrant('default'), entrant('default')],
  });
  await show(scenario);
  await page.keyboard.press('ArrowLeft');
  await eventually(() => sentence(0)).toMatch(/^Polishing/);
  const pictures = new Set();
  for (const changes of [{}, { margin: { distance: 2, cost: 3 } }, { radius: 0.4 }]) {
    await show(rooms({ ...changes, entrants: scenario.entrants }), changes.margin ? 0 : null);
    pictures.add(await picture(0));
  }
  expect(pictures.size).toBe(3);
});
