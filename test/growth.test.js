// Work grows no faster than the job, and a slice keeps to its budget. Nothing is timed: the work is counted.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { afterEach, expect, test, vi } from 'vitest';
import { at } from './support/routes.js';
import { counted } from './support/steps.js';

afterEach(() => vi.restoreAllMocks());

test('ten times the zones take about ten times the work', () => {
  const scene = ({ Grid, seeded, steps }, count) => {
    const [grid, random] = [new Grid(512, 512), seeded(1)];
    return steps(() => {
      for (let zone = 0; zone < count; zone++)
        grid.addZone({ circle: { x: 512 * random.next(), y: 512 * random.next(), radius: 1 } });
    });
  };
  expect(counted(scene, 10_000) / counted(scene, 1000)).toBeLessThan(13);
});

test('a star with ten times the points takes at most ten times the work', () => {
  const scene = ({ Grid, steps }, count) => {
    const polygon = Array.from({ length: count }, (_, index) => {
      const [angle, reach] = [(2 * Math.PI * index) / count, index % 2 ? 250 : 200];
      return { x: 256 + reach * Math.cos(angle), y: 256 + reach * Math.sin(angle) };
    });
    return steps(() => new Grid(512, 512).addZone({ polygon }));
  };
  expect(counted(scene, 10_000) / counted(scene, 1000)).toBeLessThan(10);
});

test(`a view reads its parent's vast edit in slices`, () => {
  // The clock stands still but for the view's function, which takes a tenth of a microsecond.
  let now = 1;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const grid = new Grid(1024, 1024);
  const view = grid.view((_, __, cost) => ((now += 1e-4), cost));
  const planner = new Planner(view.view((_, __, cost) => cost));
  planner.findPath(at(1, 1), at(9, 9));
  grid.addZone({ rect: { x: 50, y: 50, width: 900, height: 900 } });
  const search = planner.search(at(10, 500), at(1000, 500));
  let route;
  while (!route) {
    const before = now;
    route = search.run({ ms: 2 });
    assert.ok(now - before < 2.2, `a slice of ${now - before} ms`);
  }
  expect(route.path).toEqual(new Planner(grid).findPath(at(10, 500), at(1000, 500)).path);
});
