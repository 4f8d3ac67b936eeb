// One Chromium and one playground for a file of tests, and the ways to use its page. A complaint in the console fails the test.
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { fromLink } from '../../playground/model/link.ts';
import { launch, play } from './browser.js';

export let server, page;
let browser, complaints;

beforeAll(async () => {
  [browser, server] = await Promise.all([launch(), play()]);
});
afterAll(async () => {
  server.stop();
  await browser.close();
});
afterEach(async () => {
  await page.close();
  expect(complaints).toEqual([]);
});

export async function open(url = server.url, options = {}) {
  await page?.close();
  complaints = [];
  page = await browser.newPage({ viewport: { width: 1360, height: 1000 }, ...options });
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on(
    'request',
    (request) => /^(http:\/\/127\.0\.0\.1|blob:|data:)/.test(request.url()) || complaints.push(request.url()),
  );
  await page.goto(url);
  await ready();
}

export const ready = () => page.waitForSelector('.transport[data-ready=true]', { timeout: 120_000 });
export const press = (name) => page.getByRole('button', { name, exact: true }).first().click();
export const pane = (side) => page.locator('.pane').nth(side);
export const figure = (side, name) => pane(side).locator(`[data-figure="${name}"]`).textContent();
export const eventually = (read) => expect.poll(read, { timeout: 30_000 });
export const picture = (side) =>
  pane(side)
    .locator('canvas')
    .evaluate((canvas) => canvas.toDataURL());

/** Where a point of an unzoomed map is on the page. */
export async function spot(x, y, [width, height] = [20, 12], holder = pane(0)) {
  const box = await holder.locator('canvas').boundingBox();
  const scale = Math.min((box.width - 28) / width, (box.height - 28) / height);
  return [box.x + box.width / 2 + (x - width / 2) * scale, box.y + box.height / 2 + (y - height / 2) * scale];
}

export async function drag(from, to, meanwhile) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 6 });
  await meanwhile?.();
  await page.mouse.up();
}

export async function drop(files) {
  const entries = Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]);
  const dataTransfer = await page.evaluateHandle((list) => {
    const transfer = new DataTransfer();
    for (const [name, bytes] of list) transfer.items.add(new File([Uint8Array.from(bytes)], name));
    return transfer;
  }, entries);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
}

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
export const title = () => page.locator('h1').textContent();
export const messages = () => page.locator('.messages').textContent();
export const sentence = (side) => pane(side).locator('.sentence').textContent();

/** Returns the function that touches the screen with any number of fingers. */
export async function fingers() {
  const session = await page.context().newCDPSession(page);
  return (type, ...points) =>
    session.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
}

/** The scenario that Copy link hands out. */
export async function linked() {
  await press('Copy link');
  return fromLink(new URL(page.url()).hash).scenario;
}

export async function type(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The texts that are written on canvases after some deed. */
export async function written(deed) {
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    globalThis.texts = [];
    CanvasRenderingContext2D.prototype.fillText = function (...given) {
      globalThis.texts.push(given[0]);
      fillText.apply(this, given);
    };
  });
  await deed();
  await ready();
  return page.evaluate(() => globalThis.texts);
}
