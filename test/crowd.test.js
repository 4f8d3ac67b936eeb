import assert from 'node:assert/strict';
import * as core from 'anyangle';
import { Grid, jumpPoint, Planner, thetaStar } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { describe, expect, test } from 'vitest';
import { clearance, gap, isLegalPath } from './support/oracle.js';
import { forSeeds, framing } from './support/random.js';
import { assertClose, at, plannerOn } from './support/routes.js';
import { makeScene, SCENE_NAMES } from './support/scenes.js';

const FRAME = 1 / 60;
const isStill = ({ velocity, state }) =>
  velocity.x === 0 && velocity.y === 0 && !['moving', 'planning'].includes(state);

function rowsOf(grid) {
  const letter = (col, row) => (grid.isBlocked(col, row) ? '#' : '.');
  return Array.from({ length: grid.height }, (_, row) =>
    Array.from({ length: grid.width }, (_, col) => letter(col, row)).join(''),
  );
}

function worstOverlap(units) {
  const discs = units.map(({ position, radius }) => ({ ...position, radius }));
  const overlaps = discs.map((a, index) =>
    Math.max(0, ...discs.slice(0, index).map((b) => 1 - gap(a, b) / (a.radius + b.radius))),
  );
  return Math.max(...overlaps);
}

/** Plays until all stand still, and returns the seconds that took. */
function settle(crowd, most = 100) {
  for (let frames = 1; frames * FRAME < most; frames++) {
    crowd.update(FRAME);
    if (crowd.units.every(isStill)) return frames * FRAME;
  }
  return Infinity;
}

test.each(SCENE_NAMES)('in the scene of %s, all arrive and come to rest apart, and none is ever in a wall', (name) => {
  forSeeds(1, (_, seed) => {
    const { crowd, step, isThere } = makeScene({ ...core, Crowd }, name, seed);
    const { units } = crowd;
    const { grid } = units[0].planner;
    for (let frame = 0; frame === 0 || !units.every(isStill); frame++) {
      assert.ok(frame < 90 * 60, 'They never come to rest.');
      step();
      const rows = rowsOf(grid);
      for (const { position, radius } of units) assert.ok(clearance(rows, position, position, radius) >= radius - 1e-6);
    }
    const resting = units.map(({ position }) => position);
    for (let frame = 0; frame < 120; frame++) step();
    assert.deepEqual(
      units.map(({ position }) => position),
      resting,
    );
    assert.ok(units.filter((unit) => unit.state === 'arrived' && isThere(unit)).length >= 0.99 * units.length);
    assert.ok(worstOverlap(units) <= 0.1);
  });
});

test('whatever the sizes, frames, orders and edits, no unit enters or crosses a wall, and all come to rest', () => {
  forSeeds(60, (random) => {
    const frame = random.frame();
    const { toWorld, toCells, cellSize } = framing(frame);
    const rows = random.rows(
      random.integer(10, 24),
      random.integer(10, 24),
      random.pick([0.03, 0.1]),
      random.pick(['.', '...3']),
    );
    const grid = Grid.fromRows(rows, frame);
    const view = grid.view((_col, _row, cost) => cost);
    const point = () => toWorld(random.point(rows));
    if (random.next() < 0.3) grid.addLink(point(), toWorld(at(0.7, 0.6)), { cost: random.pick([0, cellSize]) });
    const planners = [0, 0.25, 0.5, 0.1 + 0.6 * random.next()].map(
      (radius) =>
        new Planner(random.pick([grid, view]), {
          radius: radius * cellSize,
          algorithm: random.pick([undefined, undefined, thetaStar()]),
        }),
    );
    const crowd = new Crowd({ avoid: random.next() < 0.9 });
    const add = () => crowd.add(random.pick(planners), point(), { speed: random.pick([2, 5, 9]) * cellSize });
    Array.from({ length: 12 }, add);
    for (let turn = 0; turn < 200; turn++) {
      const { units } = crowd;
      const unit = random.pick(units);
      const chance = random.next();
      if (chance < 0.1)
        unit.moveTo(point(), random.pick([{}, { nearest: true }, { within: cellSize }, { via: [point()] }]));
      else if (chance < 0.12)
        crowd.moveGroup(
          units.filter(() => random.next() < 0.5),
          point(),
        );
      else if (chance < 0.14 && unit !== units[0]) unit.moveTo(units[0]);
      else if (chance < 0.15) unit.stop();
      else if (chance < 0.16) add(unit.remove());
      else if (chance < 0.2)
        grid.setBlocked(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), random.next() < 0.6);
      crowd.update(0, { expansions: 0 });
      const before = crowd.units.map(({ position }) => position);
      crowd.update(0.004, { expansions: 30 });
      const now = rowsOf(grid);
      for (const [index, { position, radius, planner, path }] of crowd.units.entries()) {
        const way = [gap(before[index], position) < 0.2 * cellSize ? before[index] : position, position].map(toCells);
        // The line between two positions may cut a little off a turn.
        assert.ok(clearance(now, ...way, 1) >= radius / cellSize - 0.02, 'through a wall');
        assert.ok(clearance(now, way[1], way[1], 1) >= radius / cellSize - 1e-6, 'in a wall');
        assert.ok(planner.isClear([position]) && planner.isClear(path), 'blocked path');
      }
      crowd.update(random.pick([FRAME, 0.1]), { expansions: 30 });
    }
    assert.ok(settle(crowd, 200) < Infinity, crowd.units.map(({ state }) => state).join());
  });
});

describe('a unit alone', () => {
  test.each([0, 0.5])('of radius %s follows its route exactly, at its speed divided by the cost', (radius) => {
    const rows = ['..#....', '..#.##.', '3333#..'];
    const planner = new Planner(Grid.fromRows(rows), { radius });
    const [start, goal] = [at(0.5, 0.5), at(5.5, 2.5)];
    const route = planner.findPath(start, goal);
    const crowd = new Crowd();
    const unit = crowd.add(planner, start, { speed: 2 });
    expect([unit.state, unit.path]).toEqual(['idle', []]);
    unit.moveTo(goal);
    expect(unit.state).toBe('planning');
    crowd.update(0);
    expect([unit.state, unit.path]).toEqual(['moving', route.path]);
    assertClose(settle(crowd), route.cost / 2, 0.15);
    expect([unit.state, unit.position, unit.path]).toEqual(['arrived', goal, []]);
    expect(isLegalPath(rows, 'touch', route.path)).toBe(true);
  });

  test('covers a long update, and reports its velocity', () => {
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(new Grid(100, 3), { radius: 0.4 }), at(1, 1), { speed: 4 });
    unit.moveTo(at(99, 1));
    crowd.update(10);
    assertClose(unit.position.x, 41, 1e-9);
    assertClose(unit.velocity.x, 4, 1e-9);
  });

  test('waits at a shut door, and goes on when it opens', () => {
    const planner = plannerOn('...#.../......./...#...', { radius: 0.4 });
    const crowd = new Crowd();
    const unit = crowd.add(planner, at(0.5, 1.5), { speed: 3 });
    unit.moveTo(at(6.5, 1.5));
    crowd.update(0.1);
    const door = planner.grid.addZone({ rect: { x: 3, y: 1, width: 1, height: 1 } });
    settle(crowd);
    expect(unit.state).toBe('blocked');
    door.remove();
    settle(crowd);
    expect([unit.state, unit.position]).toEqual(['arrived', at(6.5, 1.5)]);
  });

  test('goes round ground that turns dear, without stopping', () => {
    const grid = new Grid(30, 9);
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(grid, { radius: 0.4 }), at(1, 4.5), { speed: 3 });
    unit.moveTo(at(29, 4.5));
    crowd.update(1);
    grid.addZone({ rect: { x: 12, y: 3, width: 5, height: 3 } }, { cost: 9 });
    crowd.update(FRAME, { expansions: 1 });
    assertClose(unit.velocity.x, 3, 1e-9);
    expect(settle(crowd)).toBeLessThan(9);
  });

  test('makes its stops, even across a new route', () => {
    const grid = new Grid(20, 20);
    const crowd = new Crowd();
    const unit = crowd.add(new Planner(grid, { radius: 0.4 }), at(1, 1), { speed: 6 });
    unit.moveTo(at(1, 2), { via: [at(18, 1), at(18, 18)] });
    crowd.update(3.5);
    grid.setBlocked(18, 12, true);
    crowd.update(0);
    expect(unit.path).toContainEqual(at(18, 18));
    expect(unit.path).not.toContainEqual(at(18, 1));
  });

  test('takes a link in the time that it costs', () => {
    const planner = plannerOn('..#..', { radius: 0.4 });
    planner.grid.addLink(at(1.5, 0.5), at(3.5, 0.5), { cost: 4, id: 'stairs' });
    const crowd = new Crowd();
    const unit = crowd.add(planner, at(0.5, 0.5), { speed: 2 });
    unit.moveTo(at(4.5, 0.5));
    for (let frame = 0; frame < 90; frame++) crowd.update(FRAME);
    expect(unit.crossing).toMatchObject({ id: 'stairs', to: at(3.5, 0.5), progress: expect.closeTo(0.5, 1) });
    assertClose(settle(crowd), 1.5, 0.1);
    expect(unit.position).toEqual(at(4.5, 0.5));
  });
});

test('idle units make way in a corridor, unless avoidance is off', () => {
  for (const avoid of [true, false]) {
    const planner = plannerOn('....####..../............/....####....', { radius: 0.45 });
    const crowd = new Crowd({ avoid });
    const [walker, idler] = [1, 5.5].map((x) => crowd.add(planner, at(x, 1.5), { speed: 3 }));
    walker.moveTo(at(11, 1.5));
    expect(settle(crowd)).toBeLessThan(12);
    expect([walker.position, idler.state, idler.position.x === 5.5]).toEqual([at(11, 1.5), 'idle', !avoid]);
  }
});

test('two who meet head on pass each other without touching or stopping', () => {
  const planner = new Planner(new Grid(20, 10), { radius: 0.5 });
  const crowd = new Crowd();
  const units = [2, 18].map((x) => crowd.add(planner, at(x, 5), { speed: 4 }));
  for (const unit of units) unit.moveTo(at(20 - unit.position.x, 5));
  for (let frame = 0; frame < 4.5 * 60; frame++) {
    crowd.update(FRAME);
    expect(worstOverlap(units)).toBeLessThan(0.03);
  }
  expect(units.map(({ position }) => position.x)).toEqual([18, 2]);
});

test('units that are added on one spot part', () => {
  const planner = new Planner(new Grid(30, 30), { radius: 0.4 });
  const crowd = new Crowd();
  for (let count = 0; count < 100; count++) crowd.add(planner, at(1, 15), { speed: 3 });
  expect(settle(crowd)).toBeLessThan(20);
  expect(worstOverlap(crowd.units)).toBeLessThan(0.1);
});

test('a chaser sets off again when its quarry does, and stops when that is removed', () => {
  const planner = new Planner(new Grid(30, 9), { radius: 0.4 });
  const crowd = new Crowd();
  const [cat, mouse] = [1, 9].map((x) => crowd.add(planner, at(x, 4), { speed: 3 }));
  cat.moveTo(mouse, { within: 2 });
  for (const x of [9, 25]) {
    mouse.moveTo(at(x, 4));
    settle(crowd);
    expect([cat.state, mouse.position]).toEqual(['arrived', at(x, 4)]);
    assertClose(gap(cat.position, mouse.position), 1.85, 0.16);
  }
  mouse.remove();
  crowd.update(FRAME);
  expect([cat.state, crowd.units]).toEqual(['idle', [cat]]);
});

test('bodies that fill a gap exactly still get through it among others', () => {
  forSeeds(150, (random) => {
    const planner = new Planner(Grid.fromRows(random.rows(8, 8, 0.2)), { radius: 0.5 });
    const place = () => planner.grid.center(random.integer(0, 7), random.integer(0, 7));
    const crowd = new Crowd();
    for (let count = random.integer(3, 8); count > 0; count--)
      crowd.add(planner, place(), { speed: 3 }).moveTo(place(), { nearest: true });
    assert.ok(settle(crowd, 200) < Infinity);
  });
});

test.each([0, 0.01])('an order that is repeated in every frame, %s further on, works like a single one', (drift) => {
  const planner = plannerOn('......#......./............../......#.......', { radius: 0.4 });
  const crowd = new Crowd();
  const [, ...units] = [6.5, 1, 2, 3, 4].map((x) => crowd.add(planner, at(x, 1.5), { speed: 3 }));
  for (let frame = 0; frame < 900; frame++) {
    const goal = at(11.5 + drift * (frame % 50), 1.5);
    units[0].moveTo(goal);
    crowd.moveGroup(units.slice(1), goal);
    crowd.update(FRAME, { expansions: 4 });
  }
  expect(Math.min(...units.map(({ position }) => position.x))).toBeGreaterThan(9);
});

test('a group whose goal is just past a door moves up to let the rest in', () => {
  const grid = Grid.fromCosts(40, 21, (col, row) => (col === 20 && row !== 10 ? Infinity : 1));
  const planner = new Planner(grid, { radius: 0.4 });
  const crowd = new Crowd();
  const units = spread(planner, at(8, 10), 30).map((place) => crowd.add(planner, place, { speed: 3 }));
  crowd.moveGroup(units, at(22.5, 10.5));
  settle(crowd);
  expect(units.filter(({ position }) => position.x > 20).length).toBeGreaterThanOrEqual(25);
});

test('a stranded unit does not draw its group away from a goal in a wall', () => {
  const planner = plannerOn('..#..........#', { radius: 0.3 });
  const crowd = new Crowd();
  const units = [0.5, 6].map((x) => crowd.add(planner, at(x, 0.5), { speed: 3 }));
  crowd.moveGroup(units, at(13.5, 0.5));
  settle(crowd);
  expect(units.map(({ position }) => position.x)).toEqual([1.7, 12.7].map((x) => expect.closeTo(x)));
});

test('a room that is too small for all who are sent there comes to rest', () => {
  const grid = Grid.fromCosts(24, 11, (col, row) =>
    col < 16 || (row === 5 && col < 19) || (col > 18 && col < 22 && Math.abs(row - 5) < 2) ? 1 : Infinity,
  );
  const planner = new Planner(grid, { radius: 0.4 });
  const crowd = new Crowd();
  for (const place of spread(planner, at(6, 5), 30)) crowd.add(planner, place, { speed: 3 }).moveTo(at(20.5, 5.5));
  expect(settle(crowd)).toBeLessThan(Infinity);
});

test('chasers go on when a door opens, and do not pass each other on the stairs', () => {
  const planner = plannerOn('.....#.....', { radius: 0.3 });
  const crowd = new Crowd();
  const units = [1, 10].map((x) => crowd.add(planner, at(x, 0.5), { speed: 3 }));
  for (const index of [0, 1]) units[index].moveTo(units[1 - index], { nearest: true });
  settle(crowd);
  planner.grid.addLink(at(3.5, 0.5), at(7.5, 0.5));
  expect(settle(crowd)).toBeLessThan(5);
  expect(gap(units[0].position, units[1].position)).toBeLessThan(1);
});

test('spread gives places that fit, are connected to the goal, and do not overlap', () => {
  forSeeds(100, (random) => {
    const rows = random.rows(random.integer(4, 20), random.integer(4, 20));
    const radius = random.pick([0, 0.25, 0.5, random.next()]);
    const planner = new Planner(Grid.fromRows(rows), { radius });
    const [goal, count] = [random.point(rows), random.integer(0, 30)];
    const places = spread(planner, goal, count);
    assert.ok(places.length <= count);
    if (count > 0) assert.deepEqual(places[0], planner.nearestPoint(goal));
    for (const place of places) assert.equal(planner.findPath(places[0], place).status, 'found');
    if (places.length > 0)
      assert.equal(worstOverlap(places.map((position) => ({ position, radius: radius || 0.1 }))), 0);
  });
  const corridor = spread(plannerOn('########/......../########', { radius: 0.5 }), at(0.5, 1.5), 9);
  expect(corridor.map(({ x }) => x)).toEqual([0.5, 2, 3.5, 5, 6.5]);
});

test('mistakes are named, and leave the old order standing', () => {
  const planner = plannerOn('..../....', { radius: 0.3 });
  const crowd = new Crowd();
  const unit = crowd.add(planner, at(1, 1), { speed: 1 });
  const stranger = new Crowd().add(planner, at(1, 1), { speed: 1 });
  unit.moveTo(at(3, 1));
  expect(() => new Crowd({ avoidance: true })).toThrow(/no option "avoidance"/);
  expect(() => crowd.add(planner, at(1, 1))).toThrow(/speed/);
  expect(() => crowd.add(planner.grid, at(1, 1), { speed: 1 })).toThrow(/a Planner/);
  expect(() => crowd.add(plannerOn('#'), at(0, 0), { speed: 1 })).toThrow(/no place/);
  expect(() => (unit.speed = NaN)).toThrow(/speed/);
  expect(() => unit.moveTo(at(1, NaN))).toThrow(/goal.y/);
  expect(() => unit.moveTo(at(1, 1), { near: true })).toThrow(/no option "near"/);
  expect(() => unit.moveTo(stranger)).toThrow(/same crowd/);
  expect(() => crowd.moveGroup([unit, stranger], at(1, 1))).toThrow(/units\[1\]/);
  expect(() => crowd.update(-1)).toThrow(/seconds/);
  crowd.update(5);
  expect(unit.position).toEqual(at(3, 1));
  unit.remove();
  expect(() => unit.moveTo(at(1, 1))).toThrow(/removed/);

  crowd.add(plannerOn('.2', { algorithm: jumpPoint() }), at(0, 0), { speed: 1 }).moveTo(at(1, 1));
  expect(() => crowd.update(FRAME)).toThrow(/different costs/);
});
