// What a pane says at each step is what the search did, and it can be read on any screen.
import { defineAlgorithm, Grid, Planner } from 'anyangle';
import { expect, onTestFinished, test } from 'vitest';
import { DEMOS } from '../../playground/model/demos.ts';
import { toLink } from '../../playground/model/link.ts';
import { entrant } from '../../playground/model/scenario.ts';
import { ldtk, ldtkLevel, rowsOf } from '../support/files.js';
import { play } from './browser.js';
import {
  drag,
  drop,
  eventually,
  figure,
  linked,
  open,
  page,
  pane,
  PHONE,
  picture,
  press,
  sentence,
  server,
  spot,
  title,
} from './page.js';

const linkTo = (scenario) => server.url + toLink({ view: 'race', frame: null, camera: null, scenario });
const both = (name) => [entrant(name), entrant(name)];
const pageWidth = () => page.evaluate(() => document.documentElement.scrollWidth);

/** Steps through a race, and returns what a function makes of the page at each step. */
async function atEachStep(side, read = () => sentence(side)) {
  const steps = Number((await figure(side, 'expansions')).replace(',', ''));
  const results = [];
  await page.keyboard.press('Home');
  for (let step = 0; step < steps; step++) {
    await page.keyboard.press('ArrowRight');
    results.push(await read());
  }
  return results;
}

test(`a plug-in's repair is told with the g that it ends with`, async () => {
  const served = await play(['--plugin', 'examples/plugins/my-theta.js']);
  onTestFinished(served.stop);
  await open(served.url);
  const { grid, rule, start, goal } = DEMOS.rooms.make();
  const repaired = [];
  const algorithm = defineAlgorithm({
    name: 'watched',
    expand(search, vertex) {
      for (const next of search.neighbors(vertex)) search.offer(next, search.parent(vertex));
    },
    settle(search, vertex) {
      if (search.sees(search.parent(vertex), vertex)) return;
      for (const next of search.neighbors(vertex)) if (search.isClosed(next)) search.offer(vertex, next);
      repaired.push(search.g(vertex).toFixed(2));
    },
  });
  new Planner(grid, { rule, algorithm }).findPath(start, goal);
  const told = (await atEachStep(1)).flatMap((text) => /g becomes ([\d.]+\d)/.exec(text)?.[1] ?? []);
  expect(told.length).toBeGreaterThan(10);
  expect(told).toEqual(repaired);
});

test('the default planner offers the far end of a link before it expands it, and a one-way link has an arrow', async () => {
  const grid = Grid.fromRows(Array(12).fill('.........##.........'));
  const link = { from: { x: 7, y: 3 }, to: { x: 13, y: 3 }, cost: 2, oneWay: false };
  const ends = { start: { x: 2, y: 9 }, goal: { x: 18, y: 9 } };
  await open(linkTo({ ...DEMOS.rooms.make(), grid, ...ends, rule: 'touch', links: [link], entrants: both('default') }));
  const story = await atEachStep(0);
  const offered = story.findIndex((text) => /The link at \(7, 3\) leads on to \(13, 3\)/.test(text));
  expect(offered).toBeGreaterThanOrEqual(0);
  expect(story.findIndex((text) => text.includes('Expanded (13, 3)'))).toBeGreaterThan(offered);

  // An arrowhead's barbs reach back from the link's end, where a disc has nothing.
  await page.keyboard.press('Home');
  const isInked = async () =>
    pane(0)
      .locator('canvas')
      .evaluate(
        (canvas, [x, y]) => {
          const box = canvas.getBoundingClientRect();
          return canvas.getContext('2d').getImageData(x - box.x - 15, y - box.y - 5, 1, 1).data[1] < 100;
        },
        await spot(13, 3),
      );
  await eventually(isInked).toBe(false);
  await page.getByLabel('One way').check();
  await eventually(isInked).toBe(true);
});

test('Strict Theta* tells of its penalty, in sums that add up', async () => {
  await open(linkTo({ ...DEMOS.rooms.make(), rule: 'touch', entrants: both('strict-theta') }));
  const story = await atEachStep(0);
  const sums = story.flatMap((text) => {
    const terms = /bears a penalty: ([\d.]+) \+ ([\d.]+) = ([\d.]+\d)/.exec(text);
    return terms ? [terms.slice(1).map(Number)] : [];
  });
  expect(sums.length).toBeGreaterThan(0);
  for (const [way, penalty, g] of sums) {
    expect(way + penalty).toBeCloseTo(g, 1);
    expect(penalty).toBeCloseTo(Math.SQRT2 - 1, 1);
  }
  expect(story.join()).toMatch(/is taut, so it bears no penalty/);
});

test('Ctrl+Z in the middle of a stroke leaves the history whole', async () => {
  await open();
  await press('Open field');
  await press('Wall');
  const maps = [rowsOf((await linked()).grid)];
  await drag(await spot(5.5, 1.5), await spot(8.5, 1.5));
  maps.push(rowsOf((await linked()).grid));
  await drag(await spot(5.5, 4.5), await spot(8.5, 4.5), async () => {
    await page.keyboard.press('Control+z');
    await page.mouse.move(...(await spot(11.5, 4.5)), { steps: 3 });
  });
  expect(rowsOf((await linked()).grid)[4]).toBe('.....#######........');
  for (const map of maps.toReversed()) {
    await press('Undo');
    expect(rowsOf((await linked()).grid)).toEqual(map);
  }
});

test(`a slow first run does not stay as a pane's time`, async () => {
  await open();
  // The clock gains a minute at each of its next few readings, as on a machine that stalls. Then it is right again.
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    let jumps = 0;
    performance.now = () => now() + 60_000 * Math.min(++jumps, 12);
    document.evaluate('//button[.="Pillars"]', document).iterateNext().click();
  });
  await eventually(title).toBe('Pillars');
  for (const side of [0, 1]) await eventually(() => figure(side, 'time')).toMatch(/^([\d.]+ µs|[\d.]{1,3} ms)$/);
});

test('on a phone, the numbers of costs are drawn after the markers of a search', async () => {
  const grid = Grid.fromCosts(20, 12, (col) => (col === 10 ? 125 : 1));
  await open(linkTo({ ...DEMOS.rooms.make(), grid, entrants: both('theta') }), PHONE);
  await page.evaluate(() => {
    globalThis.deeds = [];
    for (const name of ['arc', 'fillText']) {
      const deed = CanvasRenderingContext2D.prototype[name];
      CanvasRenderingContext2D.prototype[name] = function (...given) {
        if (this.canvas === document.querySelector('.pane canvas')) globalThis.deeds.push(name === 'arc' || given[0]);
        deed.apply(this, given);
      };
    }
  });
  const before = await picture(0);
  await press('Use the dark theme');
  await eventually(async () => (await picture(0)) === before).toBe(false);
  const deeds = await page.evaluate(() => globalThis.deeds);
  // Only the path's turns and its two ends come later.
  expect(deeds.filter((deed) => deed === true).length).toBeGreaterThan(20);
  expect(deeds.slice(deeds.lastIndexOf('125')).length).toBeLessThan(12);
});

test('a long name of a level does not widen the page', async () => {
  await open(server.url, PHONE);
  const levels = ['Cave', 'A_very_long_name_'.repeat(7)].map((identifier) => ldtkLevel({ identifier }));
  await drop({ 'world.ldtk': ldtk({ levels }) });
  await eventually(title).toBe('world.ldtk');
  expect(await pageWidth()).toBe(390);
});

test.each([320, 844])('at %d px, no sentence is cut off and no view is wider than the screen', async (width) => {
  await open(server.url, { viewport: { width, height: 700 } });
  const hidden = () =>
    pane(1)
      .locator('.sentence')
      .evaluate((text) => text.scrollHeight - text.clientHeight);
  expect(Math.max(...(await atEachStep(1, hidden)))).toBe(0);
  for (const view of ['Learn', 'Crowd', 'Robots', 'Race']) {
    await press(view);
    expect(await pageWidth()).toBe(width);
  }
});

test('two taps make a link', async () => {
  await open(server.url, PHONE);
  await press('Open field');
  await press('Link');
  await page.touchscreen.tap(...(await spot(4.5, 4.5)));
  await page.touchscreen.tap(...(await spot(14.5, 7.5)));
  expect((await linked()).links).toMatchObject([{ from: { x: 4.5, y: 4.5 }, to: { x: 14.5, y: 7.5 } }]);
});

test('a lane is dear against its way, lasts in a link, and is rubbed out after a wall that stands on it', async () => {
  await open();
  await press('Open field');
  const plain = await figure(1, 'length');
  await press('Lane');
  await page.getByLabel('Width, in cells').fill('4');
  await drag(await spot(19, 6), await spot(1, 6));
  await eventually(async () => Number(await figure(1, 'cost'))).toBeGreaterThan(Number(plain) + 1);
  const cost = await figure(1, 'cost');
  await press('Copy link');
  await open(page.url());
  expect(await figure(1, 'cost')).toBe(cost);
  for (const tool of ['Wall', 'Erase']) {
    await press(tool);
    await page.mouse.click(...(await spot(10.5, 6.5)));
  }
  const { grid, lanes } = await linked();
  expect([grid.getCost(10, 6), lanes.length]).toEqual([1, 1]);
  await page.mouse.click(...(await spot(10.5, 6.5)));
  await eventually(() => figure(1, 'length')).toBe(plain);
});
