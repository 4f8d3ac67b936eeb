// How a crowd's bodies move, and what they do to each other.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { expect, test } from 'vitest';
import { FRAME, play, settle, worstOverlap } from './support/crowds.js';
import { Judge } from './support/judge.js';
import { forSeeds } from './support/random.js';
import { at, plannerOn } from './support/routes.js';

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

test('a unit gathers speed at its acceleration, brakes for its goal, and takes time to turn back', () => {
  const planner = new Planner(new Grid(40, 5), { radius: 0.4 });
  const crowd = new Crowd();
  const [brisk, heavy] = [undefined, 2].map((acceleration, row) =>
    crowd.add(planner, at(5, 1 + 3 * row), { speed: 4, acceleration }),
  );
  for (const unit of [brisk, heavy]) unit.moveTo(at(35, unit.position.y));
  const speedsAfter = (seconds) => {
    for (let frame = 0; frame < Math.round(seconds / FRAME); frame++) crowd.update(FRAME);
    return [brisk, heavy].map(({ velocity }) => Math.round(10 * velocity.x) / 10);
  };
  expect([speedsAfter(0.05), speedsAfter(0.95), speedsAfter(2)]).toEqual([
    [1.6, 0.1],
    [4, 2],
    [4, 4],
  ]);
  for (const unit of [brisk, heavy]) unit.moveTo(at(1, unit.position.y));
  expect(speedsAfter(1)).toEqual([-4, 2]);
  let last = 0;
  for (; heavy.state !== 'arrived'; crowd.update(FRAME)) last = heavy.velocity.x;
  expect([heavy.position, Math.abs(last) < 0.5]).toEqual([at(1, 4), true]);
});

test('mass decides who is pushed aside', () => {
  const shiftOf = (mass) => {
    const planner = plannerOn('............', { radius: 0.4 });
    const crowd = new Crowd();
    const [walker, idler] = [
      crowd.add(planner, at(0.5, 0.5), { speed: 3 }),
      crowd.add(planner, at(4, 0.5), { speed: 3, mass }),
    ];
    walker.moveTo(at(8, 0.5));
    settle(crowd);
    return [walker.state, idler.position.x > 8];
  };
  expect([shiftOf(undefined), shiftOf(50)]).toEqual([
    ['arrived', true],
    ['waiting', false],
  ]);
});

test.each([0, 0.4])('a unit of radius %s that is steered slides along walls, until its next order', (radius) => {
  const planner = plannerOn('........../........../##########', { radius });
  const crowd = new Crowd();
  const unit = crowd.add(planner, at(1, 1), { speed: 1 });
  unit.steer(at(3, 3));
  crowd.update(2);
  expect([unit.state, unit.goal, unit.position.y]).toEqual(['steered', undefined, expect.closeTo(2 - radius)]);
  expect(unit.position.x).toBeGreaterThan(6);
  unit.stop();
  crowd.update(FRAME);
  crowd.update(1);
  expect([unit.state, unit.velocity]).toEqual(['idle', at(0, 0)]);
});

test('a steered unit does not get past one that holds', () => {
  const planner = plannerOn('..........', { radius: 0.4 });
  const crowd = new Crowd();
  const [hero, guard] = [1, 5].map((x) => crowd.add(planner, at(x, 0.5), { speed: 3 }));
  guard.hold();
  hero.steer(at(20, 0));
  crowd.update(3);
  expect([hero.position.x, guard.position]).toEqual([expect.closeTo(4.2, 1), at(5, 0.5)]);
});

test.each([
  ['red', 'arrived'],
  ['blue', 'waiting'],
])('one of team red that stands in a pass leaves one of team %s %s', (team, state) => {
  const planner = plannerOn('....####..../............/....####....', { radius: 0.4 });
  const crowd = new Crowd();
  const stander = crowd.add(planner, at(6, 1.5), { speed: 3, team: 'red' });
  const walker = crowd.add(planner, at(1, 1.5), { speed: 3, team, mass: 100 });
  walker.moveTo(at(11, 1.5));
  settle(crowd);
  expect([walker.state, stander.position.x === 6]).toEqual([state, team === 'blue']);
});

test('a throng does not move a foe that stands in it, nor one that walks through it', () => {
  const [planner, crowd] = [new Planner(new Grid(40, 20), { radius: 0.4 }), new Crowd()];
  const [stander, walker] = [at(20, 10), at(30, 11)].map((place) => crowd.add(planner, place, { speed: 0.5, team: 1 }));
  walker.moveTo(at(2, 11));
  for (const place of spread(planner, at(8, 10), 80))
    crowd.add(planner, place, { speed: 4, team: 2 }).moveTo(at(36, 10));
  play(crowd, 10, () => expect(walker.velocity.x).toBeLessThan(0.6));
  expect(stander.position).toEqual(at(20, 10));
});

test('a throng of chasers does not carry off a foe that stands', () => {
  const [planner, crowd] = [new Planner(new Grid(40, 30), { radius: 0.4 }), new Crowd()];
  const foe = crowd.add(planner, at(20, 15), { speed: 3, team: 1 });
  for (const place of spread(planner, at(8, 15), 40)) crowd.add(planner, place, { speed: 3, team: 2 }).moveTo(foe);
  settle(crowd);
  expect(foe.position).toEqual(at(20, 15));
});

test('a slow tank does not circle a goal just beside it', () => {
  const crowd = new Crowd();
  const tank = crowd.add(new Planner(new Grid(9, 9), { radius: 0.4 }), at(4, 4), { speed: 3, turnRate: 1 });
  tank.moveTo(at(4, 4.5));
  expect(settle(crowd)).toBeLessThan(2.5);
});

test('units on different layers pass through each other, and can chase each other', () => {
  const planner = plannerOn('..........', { radius: 0.4 });
  const crowd = new Crowd();
  const guard = crowd.add(planner, at(5, 0.5), { speed: 3 });
  const bird = crowd.add(planner, at(1, 0.5), { speed: 3, layer: 'air' });
  guard.hold();
  bird.moveTo(at(9, 0.5));
  expect([settle(crowd) < 3, bird.position]).toEqual([true, at(9, 0.5)]);
  guard.moveTo(bird);
  settle(crowd);
  expect([guard.state, guard.position.x]).toEqual(['arrived', expect.closeTo(8.2, 1)]);
});

test.each([0, 0.4])('a tank of radius %s turns on the spot, and then drives where it faces', (radius) => {
  const planner = plannerOn('......../.#####../........', { radius });
  const crowd = new Crowd();
  const judge = new Judge(crowd);
  const tank = crowd.add(planner, at(1, 0.5), { speed: 2, turnRate: 1, yaw: Math.PI });
  tank.moveTo(at(5.5, 2.5), { via: [at(7, 0.5)] });
  judge.until(() => judge.seconds > 2.5, 3);
  expect([tank.position, Math.abs(tank.yaw)]).toEqual([at(1, 0.5), expect.closeTo(Math.PI - 2.5, 1)]);
  judge.until(() => tank.state === 'arrived', 12);
});

test.each([1 / 120, 0.25])('a knock-back goes as far on any ground in steps of %s s, and keeps the order', (step) => {
  const planner = plannerOn('........../##########/9999999999', { radius: 0.4 });
  const crowd = new Crowd();
  const units = [0.5, 2.5].map((y) => crowd.add(planner, at(2, y), { speed: 3 }));
  for (const unit of units) {
    unit.hold();
    unit.push(at(20, 0));
  }
  for (let time = 0; time < 1; time += step) crowd.update(step);
  expect(units.map(({ position, state }) => [position.x, state])).toEqual(
    Array(2).fill([expect.closeTo(5), 'holding']),
  );
  units[0].moveTo(at(9, 0.5));
  units[0].push(at(-200, 0));
  crowd.update(0.25);
  expect(units[0].position.x).toBeCloseTo(0.4);
  settle(crowd);
  expect(units[0].position).toEqual(at(9, 0.5));
});
