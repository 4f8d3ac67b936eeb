// Grids that move and grow.
import assert from 'node:assert/strict';
import { Grid, PathQueue, Planner } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { PlannerPool } from 'anyangle/workers';
import { describe, expect, test } from 'vitest';
import { forSeeds, framing } from './support/random.js';
import { at } from './support/routes.js';

const SIDE = 24;
const open = () => 1;
const answerOf = ({ status, reason, path, cost, links }) => ({ status, reason, path, cost, links });

/** A world larger than its grid, kept apart from the library as plain lists. */
class World {
  zones = [];
  links = [];

  constructor(random) {
    this.random = random;
    this.frame = random.frame();
    this.toWorld = framing(this.frame).toWorld;
    const rows = random.rows(SIDE, SIDE, random.pick([0.05, 0.2]), random.pick(['.', '.', '....3']));
    this.costs = rows.map((row) => [...row].map((letter) => (letter === '#' ? Infinity : Number(letter) || 1)));
    this.drawWindow();
    this.grid = this.plainGrid();
  }

  drawWindow() {
    const { integer } = this.random;
    const [width, height] = [integer(4, 16), integer(4, 16)];
    this.window = { width, height, left: integer(0, SIDE - width), top: integer(0, SIDE - height) };
    this.origin = this.toWorld(at(this.window.left, this.window.top));
  }

  costIn = (col, row) => this.costs[this.window.top + row][this.window.left + col];

  plainGrid() {
    return Grid.fromCosts(this.window.width, this.window.height, this.costIn, { ...this.frame, origin: this.origin });
  }

  /** In cells of the world. Most are in the window. */
  spot(isInside = this.random.next() < 0.9) {
    const { left, top, width, height } = isInside ? this.window : { left: 0, top: 0, width: SIDE, height: SIDE };
    return at(left + this.random.length(width), top + this.random.length(height));
  }

  shape() {
    const radius = this.random.length(3) * this.grid.cellSize;
    return { circle: { ...this.toWorld(this.spot(false)), radius } };
  }

  holds({ x, y }) {
    const { left, top, width, height } = this.window;
    return x >= left && x <= left + width && y >= top && y <= top + height;
  }

  reframe() {
    this.drawWindow();
    this.grid.reframe(this.window.width, this.window.height, this.costIn, { origin: this.origin });
  }

  change(view) {
    const { random, grid, zones, links, window } = this;
    const takeOne = (list) => list.splice(random.integer(0, list.length - 1), 1)[0];
    random.pick([
      () => this.reframe(),
      () => this.reframe(),
      () => {
        const [col, row] = [random.integer(0, window.width - 1), random.integer(0, window.height - 1)];
        grid.setCost(col, row, (this.costs[window.top + row][window.left + col] = random.pick([1, 2, Infinity])));
      },
      () => {
        const options = random.pick([{}, { cost: 2 }, { direction: at(1, random.integer(-1, 1)), against: 3 }]);
        const [shape, isOfView] = [this.shape(), random.next() < 0.3];
        const given = structuredClone(shape);
        zones.push({ shape, options, isOfView, zone: (isOfView ? view : grid).addZone(given, options) });
        given.circle.x += 5;
      },
      () => {
        const zone = random.pick(zones);
        zone?.zone.move((zone.shape = this.shape()));
      },
      () => takeOne(zones)?.zone.remove(),
      () => {
        const ends = [this.spot(true), this.spot(true)];
        if (ends[0].x !== ends[1].x) links.push({ ends, link: grid.addLink(...ends.map(this.toWorld), { cost: 0 }) });
      },
      () => random.next() < 0.3 && takeOne(links)?.link.remove(),
    ])();
  }

  /** The grid and its view, made afresh. */
  fresh() {
    const grid = this.plainGrid();
    const view = viewOf(grid);
    for (const { shape, options, isOfView } of this.zones) (isOfView ? view : grid).addZone(shape, options);
    for (const { ends } of this.links)
      if (ends.every((end) => this.holds(end))) grid.addLink(...ends.map(this.toWorld), { cost: 0 });
    return [grid, view];
  }
}

const viewOf = (grid) => grid.view((_col, _row, cost) => cost).view((_col, _row, cost) => (cost === 3 ? 1 : cost));

test('after any run of reframes, edits, zones and links, every answer is that of a fresh planner', () => {
  forSeeds(600, (random) => {
    const world = new World(random);
    const view = viewOf(world.grid);
    const side = random.integer(0, 1);
    const agent = { radius: random.pick([0, 0, 0.3, 0.5, 0.8]) * world.grid.cellSize };
    const planner = new Planner([world.grid, view][side], agent);
    const goal = world.toWorld(world.spot());
    const options = random.pick([
      {},
      { nearest: true, escape: 3 * world.grid.cellSize },
      { within: world.grid.cellSize },
    ]);
    const field = planner.field(goal, options);
    for (let turn = 0; turn < 12; turn++) {
      const start = world.toWorld(world.spot());
      const searches = [planner.search(start, goal, options), field.search(start)];
      const underWay = searches.map((search) => !search.run({ expansions: random.integer(0, 3) }));
      if (random.next() < 0.1) planner.prepare();
      field.run({ expansions: 5 });
      for (let count = random.integer(1, 3); count > 0; count--) world.change(view);
      const isReframed = random.next() < 0.5;
      if (isReframed) world.reframe();

      const fresh = new Planner(world.fresh()[side], agent);
      if (!isReframed) continue;
      const wanted = [fresh.findPath(start, goal, options), fresh.field(goal, options).route(start)].map(answerOf);
      assert.deepEqual([planner.findPath(start, goal, options), field.route(start)].map(answerOf), wanted);
      for (const [index, search] of searches.entries()) {
        let route;
        while (underWay[index] && !route) route = search.run({ expansions: 20 });
        if (route) assert.deepEqual(answerOf(route), wanted[index]);
      }
      const other = world.toWorld(world.spot());
      assert.deepEqual(field.next(other), fresh.field(goal, options).next(other));
      assert.equal(planner.connected(other, goal), fresh.connected(other, goal));
      assert.deepEqual(planner.grid.links, fresh.grid.links);
    }
  });
});

test('a search ends though the window rolls in every frame', () => {
  const cost = (col, row) => (col % 4 === 2 && (row + 5 * col) % 9 > 1 ? Infinity : 1);
  const grid = Grid.fromCosts(200, 200, cost);
  const queue = new PathQueue();
  const planner = new Planner(grid);
  let route;
  void queue.add(planner.search(at(50.5, 50.5), at(151.5, 150.5)), { onDone: (found) => (route = found) });
  for (let frame = 1; frame <= 5 && !route; frame++) {
    grid.reframe(200, 200, (col, row) => cost(col + frame, row), { origin: at(frame, 0) });
    queue.update({ expansions: 1 });
  }
  expect(route.path).toEqual(planner.findPath(at(50.5, 50.5), at(151.5, 150.5)).path);
});

test('a field is completed though the window rolls in every frame', () => {
  const cost = (col, row) => 1 + ((col * row) % 3);
  const grid = Grid.fromCosts(200, 200, cost);
  const field = new Planner(grid).field(at(100, 100));
  const outcomes = [1, 2, 3].map((x) => {
    grid.reframe(200, 200, cost, { origin: at(x, 0) });
    return field.run({ expansions: 1 });
  });
  expect(outcomes).toEqual([false, false, true]);
});

test('a pool follows', async () => {
  const grid = new Grid(8, 8);
  grid.addZone({ rect: { x: 12, y: 0, width: 1, height: 6 } });
  const planner = new Planner(grid);
  const pool = await PlannerPool.create(planner, { workers: 1 });
  for (const x of [8, 0, 9]) {
    grid.reframe(8, 8, open, { origin: at(x, 0) });
    const query = [at(10, 1), at(15, 1)];
    expect(answerOf(await pool.findPath(...query))).toEqual(answerOf(planner.findPath(...query)));
  }
  await pool.close();
});

test('the cost function can read the grid as it was', () => {
  const grid = Grid.fromRows(['.#3']);
  grid.reframe(3, 1, (col, row) => grid.getCost(col + 1, row), { origin: at(1, 0) });
  expect([0, 1, 2].map((col) => grid.getCost(col, 0))).toEqual([Infinity, 3, Infinity]);
});

test.each([
  [[4, 4, (col) => (col < 2 ? 1 : assert.fail('no such chunk'))], /no such chunk/],
  [[4, 4, () => undefined], /cost at col 0, row 0/],
  [[4, 4], /cost must be a function/],
  [[20000, 1, open], /width must be a whole number from 1 to 16384/],
  [[16384, 16384, open], /at most 134217728 cells/],
  [[4, 4, open, { origin: at(NaN, 0) }], /origin.x/],
  [[4, 4, open, { cellSize: 2 }], /no option "cellSize"/],
])('a bad reframe is refused, and changes nothing: %#', (args, error) => {
  const grid = Grid.fromRows(['.#.', '...']);
  const planner = new Planner(grid);
  planner.prepare();
  expect(() => grid.reframe(...args)).toThrow(error);
  expect([grid.width, grid.isBlocked(1, 0), planner.prepared]).toEqual([3, true, true]);
});

test('a view cannot be reframed, and a list of cells cannot outlast a frame', () => {
  const grid = new Grid(3, 3);
  expect(() => viewOf(grid).reframe(2, 2, open)).toThrow(/Reframe view.parent/);
  const cells = new Planner(grid).field(at(1, 1)).cells();
  cells.next();
  grid.reframe(2, 2, open);
  expect(() => cells.next()).toThrow(/reframed/);
});

describe('a crowd', () => {
  const costAt = (x, y) => (x % 10 === 5 && y % 8 > 2 ? Infinity : y > 18 ? 2 : 1);
  const moveTo = (grid, x) => grid.reframe(40, 24, (col, row) => costAt(x + col, row), { origin: at(x, 0) });

  const play = (crowd, seconds, budget) => {
    for (let frame = 0; frame < 30 * seconds; frame++) crowd.update(1 / 30, budget);
  };

  test('keeps a goal that lies outside the frame, and goes there when the frame does', () => {
    const grid = Grid.fromCosts(40, 24, costAt);
    const crowd = new Crowd();
    const planner = new Planner(grid, { radius: 0.3 });
    const [lone, ...group] = [2, 8, 9].map((y) => crowd.add(planner, at(32, y), { speed: 4 }));
    lone.moveTo(at(52, 2), { nearest: true });
    crowd.moveGroup(group, at(52, 9));
    play(crowd, 8);
    expect(crowd.units.map(({ state }) => state)).not.toContain('arrived');
    moveTo(grid, 20);
    play(crowd, 12);
    expect(crowd.units.map(({ state, position }) => [state, position.x > 51])).toEqual(
      Array(3).fill(['arrived', true]),
    );
  });

  test('leaves a unit blocked whose link has left the frame, whatever it is then told', () => {
    const grid = Grid.fromCosts(40, 24, costAt);
    grid.addLink(at(2, 10), at(18, 10), { cost: 8 });
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(grid, { radius: 0.3 }), at(2, 10), { speed: 4 });
    unit.moveTo(at(19, 10), { escape: 30 });
    play(crowd, 1);
    moveTo(grid, 26);
    play(crowd, 3);
    unit.moveTo(at(30, 1));
    play(crowd, 1);
    expect([unit.state, unit.position]).toEqual(['blocked', at(2, 10)]);
  });

  test.each([
    ['added', (crowd, planner) => crowd.add(planner, at(72, 2), { speed: 4 })],
    [
      'teleported',
      (crowd, planner) => {
        const unit = crowd.add(planner, at(2, 2), { speed: 4 });
        unit.teleport(at(72, 2));
        return unit;
      },
    ],
    [
      'given another planner',
      (crowd, planner) => {
        moveTo(planner.grid, 60);
        const unit = crowd.add(planner, at(72, 2), { speed: 4 });
        moveTo(planner.grid, 0);
        crowd.update(0);
        unit.planner = new Planner(
          planner.grid.view((_col, _row, cost) => cost),
          { radius: 0.4 },
        );
        return unit;
      },
    ],
  ])('leaves a unit outside the frame when it is %s there', (_, place) => {
    const grid = new Grid(1, 1);
    moveTo(grid, 0);
    const crowd = new Crowd();
    const unit = place(crowd, new Planner(grid, { radius: 0.3 }));
    unit.moveTo(at(88, 2));
    play(crowd, 1);
    expect([unit.state, unit.position]).toEqual(['blocked', at(72, 2)]);
    moveTo(grid, 60);
    play(crowd, 6);
    expect([unit.state, unit.position.x > 87]).toEqual(['arrived', true]);
  });

  test('keeps the places of a formation that lie beyond the frame, also for a unit that gets another planner', () => {
    const grid = new Grid(1, 1);
    grid.reframe(30, 20, open);
    const crowd = new Crowd();
    const planner = new Planner(grid, { radius: 0.4 });
    const units = [5, 7, 9].map((x) => crowd.add(planner, at(x, 5), { speed: 3 }));
    crowd.moveGroup(units, at(28, 10), { formation: [0, 4, 8].map((x) => at(x, 0)) });
    play(crowd, 1);
    units[2].planner = new Planner(grid, { radius: 0.3 });
    grid.reframe(60, 20, open);
    play(crowd, 20);
    expect(units.map(({ position }) => Math.round(position.x)).sort()).toEqual([28, 32, 36]);
  });

  test('is spread round a point that lies beyond the frame', () => {
    const grid = new Grid(1, 1);
    moveTo(grid, 0);
    const places = spread(new Planner(grid, { radius: 0.4 }), at(100, 10), 5);
    expect(places.map(({ x, y }) => Math.hypot(x - 100, y - 10) < 2)).toEqual(Array(5).fill(true));
  });

  test('takes a link that was added while one end was outside the frame', () => {
    const grid = new Grid(1, 1);
    moveTo(grid, 0);
    grid.addLink(at(32, 10), at(58, 10), { cost: 1, id: 'tunnel' });
    expect(grid.links).toEqual([]);
    moveTo(grid, 20);
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(grid, { radius: 0.3 }), at(31, 10), { speed: 4 });
    unit.moveTo(at(59, 10));
    play(crowd, 2);
    expect(unit.state).toBe('arrived');
  });

  test.each([1, 12])('of %d waits outside the frame with its orders, and goes on when that returns', (count) => {
    const grid = Grid.fromCosts(40, 24, costAt);
    const planner = new Planner(grid, { radius: 0.3 });
    const crowd = new Crowd();
    const units = Array.from({ length: count }, (_, index) => crowd.add(planner, at(1.5, 2 + index), { speed: 4 }));
    for (const unit of units) unit.moveTo(at(38, 12));
    const budget = { expansions: 200 };
    play(crowd, 0.5, budget);
    const before = units.map(({ position }) => position);
    moveTo(grid, 20);
    play(crowd, 2, budget);
    expect(units.map(({ position, state }) => [position, state])).toEqual(before.map((point) => [point, 'blocked']));
    for (let second = 0; second < 25; second++) {
      moveTo(grid, second % 2);
      play(crowd, 1, budget);
      for (const { position } of units) assert.ok(position.x < 1.3 || planner.isClear([position]));
    }
    expect(units.map(({ state }) => state)).toEqual(units.map(() => 'arrived'));
  });
});
