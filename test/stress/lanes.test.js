// Paths among lanes, against a slow oracle. The bounds are on a whole sample, so it cannot be cut short.
import assert from 'node:assert/strict';
import { Planner } from 'anyangle';
import { expect, test } from 'vitest';
import { gridWithLanes, randomLanes, ratesOf } from '../support/lanes.js';
import { cheapestFrom } from '../support/oracle.js';
import { forAllSeeds } from '../support/random.js';
import { legalPoint } from '../support/routes.js';

test.each([
  ['small', 150, 2, 10, 12],
  ['wider', 12, 18, 40, 6],
])('on %s maps, paths are near the cheapest in both directions, prepared or not', (_, seeds, least, most, parts) => {
  const excess = [];
  forAllSeeds(seeds, (random) => {
    const ground = random.pick(['.', '.', '..3', '...9']);
    const rows = random.rows(
      random.integer(least, most),
      random.integer(least, most),
      random.pick([0, 0.1, 0.25]),
      ground,
    );
    const lanes = randomLanes(random, rows);
    const rule = random.pick(['touch', 'squeeze']);
    const planner = new Planner(gridWithLanes(rows, lanes), { rule });
    if (random.next() < 0.3) planner.prepare();
    const points = Array.from({ length: 4 }, () => legalPoint(random, rows, rule));
    for (const start of points) {
      const cheapestTo = cheapestFrom(rows, rule, start, parts, ratesOf(rows, lanes));
      for (const goal of points) {
        const [route, cheapest] = [planner.findPath(start, goal), cheapestTo(goal)];
        if (cheapest > 0) assert.equal(route.status === 'found', cheapest < Infinity);
        if (cheapest > 0 && cheapest < Infinity) excess.push(route.cost / cheapest - 1);
      }
    }
  });
  excess.sort((a, b) => a - b);
  expect(excess.reduce((sum, value) => sum + value) / excess.length).toBeLessThan(0.003);
  expect(excess[Math.floor(0.99 * excess.length)]).toBeLessThan(0.03);
  expect(excess.at(-1)).toBeLessThan(0.1);
});
