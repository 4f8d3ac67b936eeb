// Work grows no faster than the job, and a slice keeps to its budget. Nothing is timed: the work is counted.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { afterEach, expect, test, vi } from 'vitest';
import { at } from '../support/routes.js';
import { counted } from '../support/steps.js';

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

test('among 2,000 linked rooms, a search to the next one after an edit keeps each slice small', () => {
  const scene = ({ Grid, Planner, steps }) => {
    const grid = Grid.fromCosts(300, 240, (col, row) => (col % 6 === 5 || row % 6 === 5 ? Infinity : 1));
    const room = (index) => ({ x: 6 * (index % 50) + 2.5, y: 6 * Math.floor(index / 50) + 2.5 });
    for (let index = 1; index < 2000; index++) grid.addLink(room(index - 1), { ...room(index), y: room(index).y + 1 });
    const planner = new Planner(grid);
    planner.findPath(room(0), room(1));
    grid.setBlocked(0, 0, true);
    const search = planner.search(room(700), room(701));
    const slices = [];
    for (let route; !route;) slices.push(steps(() => (route = search.run({ expansions: 50 }))));
    return { most: Math.max(...slices), all: slices.reduce((sum, each) => sum + each) };
  };
  const { most, all } = counted(scene);
  // A step takes a few nanoseconds.
  expect([most < 400_000, all < 4_000_000]).toEqual([true, true]);
});

test('with costs, a link does not make a search look beyond maxCost', () => {
  const grid = Grid.fromCosts(400, 400, (col, row) => (col === 200 && row > 3 ? Infinity : 1 + ((col + row) % 2)));
  const planner = new Planner(grid);
  const ask = () => planner.findPath(at(195, 390), at(205, 390), { maxCost: 20 });
  const { expansions } = ask().stats;
  grid.addLink(at(10, 10), at(20, 20));
  expect(ask().reason).toBe('too-far');
  expect(ask().stats.expansions).toBeLessThanOrEqual(2 * expansions);
});

test('300 goals that must be seen take about the work of the nearest', () => {
  const scene = ({ Grid, Planner, steps }, count) => {
    const planner = new Planner(new Grid(300, 300, { cellSize: 0.05 }), { radius: 0.25 });
    const goals = Array.from({ length: count }, (_, index) => ({ x: 3 + 0.035 * index, y: 7 }));
    const ask = () => planner.findPath({ x: 1, y: 7 }, goals, { within: 1.5, sight: planner.grid });
    ask();
    return steps(ask);
  };
  expect(counted(scene, 300) / counted(scene, 1)).toBeLessThan(3);
});
