// How a crowd's units find and follow their ways.
import { Grid, Planner } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { describe, expect, test } from 'vitest';
import { FRAME, play, settle } from './support/crowds.js';
import { Judge } from './support/judge.js';
import { rooms } from './support/maps.js';
import { gap, isLegalPath } from './support/oracle.js';
import { seeded } from './support/random.js';
import { assertClose, at, plannerOn } from './support/routes.js';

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
    const unit = crowd.add(new Planner(new Grid(100, 3), { radius: 0.4 }), at(1, 1), {
      speed: 4,
      acceleration: Infinity,
    });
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
    const unit = crowd.add(planner, at(0.5, 0.5), { speed: 2, acceleration: Infinity });
    unit.moveTo(at(4.5, 0.5));
    for (let frame = 0; frame < 90; frame++) crowd.update(FRAME);
    expect(unit.crossing).toMatchObject({ id: 'stairs', to: at(3.5, 0.5), progress: expect.closeTo(0.5, 1) });
    assertClose(settle(crowd), 1.5, 0.1);
    expect(unit.position).toEqual(at(4.5, 0.5));
  });
});

test('a view that throws once makes no unit miss an edit', () => {
  const grid = new Grid(12, 3);
  let fails = false;
  const view = grid.view((_col, _row, cost) => {
    if (fails && !(fails = false)) throw new Error('Once.');
    return cost;
  });
  const crowd = new Crowd();
  const units = [grid, view].map((each) => crowd.add(new Planner(each), at(1, 1.5), { speed: 3 }));
  for (const unit of units) unit.moveTo(at(11, 1.5));
  crowd.update(0.1);
  fails = true;
  for (let row = 0; row < 3; row++) grid.setBlocked(6, row, true);
  expect(() => crowd.update(FRAME)).toThrow('Once.');
  settle(crowd);
  expect(units.map(({ state, position }) => [state, position.x <= 6])).toEqual(units.map(() => ['blocked', true]));
});

test('a cost that is set and set back changes no position', () => {
  const positionsIf = (isTouched) => {
    const grid = Grid.fromCosts(40, 20, (col, row) => (col === 20 && row % 9 > 1 ? Infinity : 1));
    if (isTouched) for (const cost of [5, 1]) grid.setCost(3, 3, cost);
    const [planner, crowd] = [new Planner(grid, { radius: 0.4 }), new Crowd()];
    const teams = [8, 32].map((x) =>
      spread(planner, at(x, 10), 40).map((place) => crowd.add(planner, place, { speed: 3 })),
    );
    for (const [index, team] of teams.entries()) crowd.moveGroup(team, at(index ? 8 : 32, 10));
    for (let frame = 0; frame < 500; frame++) crowd.update(FRAME);
    return crowd.units.map(({ position }) => position);
  };
  expect(positionsIf(true)).toEqual(positionsIf(false));
});

test('an army sets off within five frames of when one of it would, and a horde holds nobody up', () => {
  const framesUntilAllMove = (count) => {
    const grid = rooms(256);
    for (let col = 1; col < 256; col++) for (const row of [50, 140, 200]) if (col % 32) grid.setCost(col, row, 0.5);
    const [planner, crowd] = [new Planner(grid, { radius: 0.4 }), new Crowd()];
    const units = spread(planner, at(48, 48), count).map((place) => crowd.add(planner, place, { speed: 3 }));
    crowd.moveGroup(units, at(208, 208));
    let frames = 0;
    for (; units.some(({ state }) => state !== 'moving'); frames++) crowd.update(FRAME, { expansions: 100 });
    return frames;
  };
  expect(framesUntilAllMove(300)).toBeLessThanOrEqual(framesUntilAllMove(1) + 5);

  const random = seeded(1);
  const [planner, crowd] = [new Planner(Grid.fromRows(random.rows(128, 128, 0.04)), { radius: 0.3 }), new Crowd()];
  const [hero, ...horde] = Array.from({ length: 5001 }, () =>
    crowd.add(planner, at(128 * random.next(), 128 * random.next()), { speed: 3 }),
  );
  for (const unit of horde) unit.moveTo(hero);
  hero.moveTo(at(64, 64), { nearest: true });
  for (let frame = 0; frame < 10; frame++) crowd.update(FRAME, { expansions: 200 });
  expect(crowd.units.filter(({ state }) => state === 'planning')).toEqual([]);
  const judge = new Judge(crowd, { overlap: 0.5, budget: { expansions: 200 } });
  judge.until(() => judge.seconds > 1, 2);
});

test.each([1, 200])(
  'the paths of %d in a group on mud are clear, lead to their places, and are what they walk',
  (count) => {
    const grid = Grid.fromCosts(90, 50, (col, row) =>
      col === 45 && row > 8 ? Infinity : (col + row) % 17 < 5 ? 2 : 1,
    );
    const [planner, crowd] = [new Planner(grid, { radius: 0.3 }), new Crowd()];
    const units = spread(planner, at(15, 35), count).map((place) => crowd.add(planner, place, { speed: 3 }));
    crowd.moveGroup(units, at(75, 35));
    play(crowd, 1);
    const paths = units.map(({ path }) => path);
    crowd.update(FRAME);
    for (const [index, { goal, velocity }] of units.entries()) {
      const path = paths[index];
      expect([planner.isClear(path), gap(path.at(-1), goal) < 6]).toEqual([true, true]);
      if (count === 1)
        expect(velocity.x * (path[1].y - path[0].y) - velocity.y * (path[1].x - path[0].x)).toBeCloseTo(0);
    }
  },
);

test('many with one goal take a second door when the first is full', () => {
  const grid = Grid.fromCosts(40, 21, (col, row) => (col === 20 && row !== 10 && row !== 15 ? Infinity : 1));
  const [planner, crowd] = [new Planner(grid, { radius: 0.4 }), new Crowd()];
  const units = spread(planner, at(10, 10), 80).map((place) => crowd.add(planner, place, { speed: 3 }));
  const byOtherDoor = new Set();
  for (const unit of units) unit.moveTo(at(32, 10));
  play(crowd, 20, () => {
    for (const unit of units) if (gap(unit.position, at(20.5, 15.5)) < 0.5) byOtherDoor.add(unit);
  });
  expect(byOtherDoor.size).toBeGreaterThan(20);
});
