// Zones, views and clones, against grids that are built by hand.
import assert from 'node:assert/strict';
import { Grid, loadPlanner, Planner, savePlanner } from 'anyangle';
import { expect, test } from 'vitest';
import { forSeeds, framing } from './support/random.js';
import { at } from './support/routes.js';

const costsOf = (grid) =>
  Array.from({ length: grid.height }, (_, row) =>
    Array.from({ length: grid.width }, (_, col) => grid.getCost(col, row)),
  );
const rect = (x, y, width, height) => ({ rect: { x, y, width, height } });

/** The area of a simple polygon inside a cell, by cutting off what lies beyond each side. */
function areaIn(polygon, col, row) {
  const sides = [(p) => p.x - col, (p) => col + 1 - p.x, (p) => p.y - row, (p) => row + 1 - p.y];
  const cut = sides.reduce(
    (points, depth) =>
      points.flatMap((b, index) => {
        const a = points.at(index - 1);
        const t = depth(a) / (depth(a) - depth(b));
        const crossing = depth(a) < 0 === depth(b) < 0 ? [] : [at(a.x + t * (b.x - a.x), a.y + t * (b.y - a.y))];
        return depth(b) < 0 ? crossing : [...crossing, b];
      }),
    polygon,
  );
  return Math.abs(cut.reduce((sum, b, index) => sum + cut.at(index - 1).x * b.y - cut.at(index - 1).y * b.x, 0)) / 2;
}

/** A shape in world units, and the test of whether it covers a cell. */
function anyShape(random, rows, frame) {
  const { toWorld, toCells, cellSize } = framing(frame);
  const middle = random.point(rows);
  const { x, y } = toWorld(middle);
  const [a, b] = [random.length(5), random.length(5)];
  const covering = (polygon) => (col, row) => areaIn(polygon, col, row) > 1e-11;
  const [right, bottom] = [x + a * cellSize, y + b * cellSize];
  const dart = [at(-a - 1, 0), at(0, -b - 1), at(-0.5, 0), at(a + 1, b + 1)].map((p) =>
    at(middle.x + p.x, middle.y + p.y),
  );
  const outside = (value, cell) => Math.max(cell - value, value - cell - 1, 0);
  return random.pick([
    [
      rect(x, y, a * cellSize, b * cellSize),
      covering([at(x, y), at(right, y), at(right, bottom), at(x, bottom)].map(toCells)),
    ],
    [
      { circle: { x, y, radius: a * cellSize } },
      (col, row) => Math.hypot(outside(middle.x, col), outside(middle.y, row)) < a - 1e-9,
    ],
    [{ polygon: dart.map(toWorld) }, covering(dart)],
  ]);
}

test('after any zones and edits, a grid and its view have the cells and paths of fresh grids', () => {
  forSeeds(150, (random) => {
    const rows = random.rows(random.integer(3, 20), random.integer(3, 20), 0.15, random.pick(['.', '...3']));
    const frame = random.frame();
    const { toWorld, cellSize } = framing(frame);
    const [grid, ground] = [Grid.fromRows(rows, frame), Grid.fromRows(rows, frame)];
    const asBoat = (col, row, cost) => (cost === 3 ? Infinity : cost === Infinity && row % 2 === 0 ? 2 : cost);
    const view = grid.view(asBoat);
    const options = { radius: random.pick([0, 0.6]) * cellSize };
    const planners = [grid, view].map((each) => new Planner(each, options));
    const zones = new Set();
    const byHand = (owner, base) => {
      const own = [...zones].filter((zone) => zone.owner === owner).sort((a, b) => a.cost - b.cost);
      const cost = (col, row) =>
        own.reduce((sum, zone) => (zone.covers(col, row) ? sum * zone.cost : sum), base(col, row));
      return Grid.fromCosts(grid.width, grid.height, cost, frame);
    };
    for (let turn = 0; turn < 20; turn++) {
      const [shape, covers] = anyShape(random, rows, frame);
      const [old, deed] = [random.pick([...zones]), random.pick(['add', 'add', 'move', 'remove', 'edit'])];
      const [owner, cost] = [random.pick([grid, view]), random.pick([Infinity, Infinity, 0.3, 3, 1.1])];
      const cell = [random.integer(0, grid.width - 1), random.integer(0, grid.height - 1)];
      if (deed === 'add') zones.add({ owner, cost, covers, zone: owner.addZone(shape, { cost }) });
      else if (deed === 'edit') for (const each of [grid, ground]) each.setCost(...cell, cost);
      else if (old && deed === 'move') Object.assign(old, { covers }).zone.move(shape);
      else if (zones.delete(old)) old.zone.remove();
      if (random.next() < 0.5) continue;

      const fresh = [byHand(grid, (col, row) => ground.getCost(col, row))];
      fresh.push(byHand(view, (col, row) => asBoat(col, row, fresh[0].getCost(col, row))));
      const query = [toWorld(random.point(rows)), toWorld(random.point(rows)), { nearest: true, escape: 3 * cellSize }];
      for (const [index, planner] of planners.entries()) {
        const { path } = planner.findPath(...query);
        assert.deepEqual(costsOf(planner.grid), costsOf(fresh[index]));
        assert.deepEqual(path, new Planner(fresh[index], options).findPath(...query).path);
      }
    }
  });
});

test('a zone never frees a wall, and an edit under it shows once it is gone', () => {
  const grid = Grid.fromRows(['.#3.']);
  const [lane, door] = [grid.addZone(rect(0, 0, 3, 1), { cost: 0.5 }), grid.addZone(rect(3, 0, 1, 1))];
  grid.setCost(3, 0, 7);
  expect(costsOf(grid)).toEqual([[0.5, Infinity, 1.5, Infinity]]);
  for (const zone of [lane, door, door]) zone.remove();
  expect(costsOf(grid)).toEqual([[1, Infinity, 3, 7]]);
  expect(() => door.move(rect(0, 0, 1, 1))).toThrow('has been removed');
});

test('a zone that moves within its cells keeps the index', () => {
  const planner = new Planner(new Grid(9, 9));
  const zone = planner.grid.addZone(rect(3.1, 3.1, 1.5, 1.5));
  planner.prepare();
  zone.move(rect(3.3, 3.2, 1.5, 1.5));
  expect(planner.prepared).toBe(true);
});

test.each([
  [{}, /one of \{ rect \}/],
  [{ x: 1, y: 1, width: 1, height: 1 }, /no option "x"/],
  [rect(0, NaN, 1, 1), /rect\.y/],
  [rect(0, 0, -1, 1), /rect\.width/],
  [{ circle: { x: 1, y: 1 } }, /circle\.radius/],
  [{ polygon: [at(0, 0), at(1, 1)] }, /at least 3/],
  [{ polygon: [at(0, 0), at(1, 1), [2, 0]] }, /polygon\[2\]/],
])('the shape %j is refused, and nothing changes', (shape, message) => {
  const grid = new Grid(2, 1);
  const zone = grid.addZone(rect(0, 0, 1, 1));
  expect(() => grid.addZone(shape)).toThrow(message);
  expect(() => zone.move(shape)).toThrow(message);
  expect(costsOf(grid)).toEqual([[Infinity, 1]]);
});

test('a vast shape covers the map, and one off the map nothing', () => {
  const grid = new Grid(2, 2);
  grid.addZone(rect(-9, 5, 1e300, 1e300));
  grid.addZone({ circle: { x: 0, y: 0, radius: 1e300 } }, { cost: 2 });
  expect(costsOf(grid).flat()).toEqual([2, 2, 2, 2]);
  expect(() => grid.addZone(rect(0, 0, 1, 1), { cost: 0 })).toThrow(`A zone's cost`);
});

test('a view asks its function again where it is told to, and a bad cost changes nothing', () => {
  const grid = new Grid(3, 1);
  const tolls = [1, 1, 1];
  const view = grid.view((col, _, cost) => cost * tolls[col]);
  const inner = view.view((_, __, cost) => 2 * cost);
  tolls.fill(4);
  view.refresh(rect(1, 0, 1, 1));
  expect([costsOf(view), costsOf(inner)]).toEqual([[[1, 4, 1]], [[2, 8, 2]]]);
  tolls[2] = NaN;
  expect(() => view.refresh()).toThrow(/view's cost at col 2, row 0 .* NaN/);
  expect(costsOf(view)).toEqual([[1, 4, 1]]);
  expect(() => view.setBlocked(0, 0, true)).toThrow('view.parent');
  expect(() => view.setCost(0, 0, 2)).toThrow('view.parent');
});

test(`isClear, an index, a search under way and a saved planner follow a view's parent`, () => {
  const grid = Grid.fromRows(['.....', '..#..', '.....']);
  const planner = new Planner(grid.view((_, __, cost) => cost));
  const [start, goal] = [at(0.5, 1.5), at(4.5, 1.5)];
  const { path } = planner.findPath(start, goal);
  planner.prepare();
  const gate = grid.addZone(rect(2, 0, 1, 3));
  expect([planner.isClear(path), planner.prepared]).toEqual([false, false]);
  expect(loadPlanner(savePlanner(planner)).findPath(start, goal).status).toBe('no-path');
  gate.remove();
  expect(planner.findPath(start, goal).stats.expansions).toBe(0);
  const search = new Planner(planner.grid).search(start, goal);
  expect(search.run({ expansions: 1 })).toBeUndefined();
  grid.addZone(rect(2, 0, 1, 3));
  expect(search.run().status).toBe('no-path');
});

test('a clone has the same frame and cells, and a life of its own', () => {
  const grid = Grid.fromRows(['.3', '5.'], { cellSize: 2, origin: at(1, 1), rotation: 1, yUp: true });
  grid.setBlocked(0, 1, true);
  const clone = grid.clone();
  clone.setBlocked(0, 1, false);
  grid.setCost(0, 0, 9);
  expect([costsOf(clone).flat(), costsOf(grid).flat()]).toEqual([
    [1, 3, 5, 1],
    [9, 3, Infinity, 1],
  ]);
  expect([clone.center(1, 1), clone.yUp]).toEqual([grid.center(1, 1), true]);
});

test('costAt takes the cheaper side of a border', () => {
  const grid = Grid.fromRows(['3#', '25'], { cellSize: 10 });
  const points = [at(5, 5), at(10, 5), at(15, 5), at(10, 10), at(20, 20), at(21, 20)];
  expect(points.map((point) => grid.costAt(point))).toEqual([3, 3, Infinity, 2, 5, Infinity]);
});
