// The playground in Firefox. Playwright cannot drive Firefox ESR, so Puppeteer does, over WebDriver BiDi.
import { resolve } from 'node:path';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { executable, play } from './browser.js';

test('Firefox runs a race, steps through it, reads a map, and shows the lesson and the crowd', async () => {
  const [browser, server] = await Promise.all([
    launch({ browser: 'firefox', executablePath: executable('FIREFOX', ['firefox-esr', 'firefox']) }),
    play(),
  ]);
  onTestFinished(() => Promise.all([browser.close(), server.stop()]));
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  const press = (name) => page.locator(`::-p-xpath(//button[.="${name}" or @aria-label="${name}"])`).click();
  const text = (selector) =>
    expect.poll(() => page.$$eval(selector, (all) => all.at(-1)?.textContent), { timeout: 30_000 });

  await page.goto(server.url);
  await press('Open field');
  await text('[data-figure=length]').toBe('16.55');
  await page.waitForSelector('.transport[data-ready=true]');
  await press('Reset');
  await press('Step');
  await text('.sentence').toMatch(/^Expanded/);
  await (await page.$('[aria-label="Open map files"]')).uploadFile(resolve('examples/maps/keep.txt'));
  await text('h1').toBe('keep.txt');
  await press('Learn');
  await text('.finding').toMatch(/Lazy Theta\*/);
  await press('Crowd');
  await press('Swap sides');
  await text('[data-figure="on their way"]').toMatch(/^[1-9]/);
  expect(errors).toEqual([]);
});
