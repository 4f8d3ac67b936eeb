// What a crowd's units do with their orders.
import assert from 'node:assert/strict';
import { Grid, jumpPoint, Planner } from 'anyangle';
import { Crowd, loadCrowd, saveCrowd, spread } from 'anyangle/crowd';
import { describe, expect, test } from 'vitest';
import { FRAME, play, settle, worstOverlap } from './support/crowds.js';
import { Judge } from './support/judge.js';
import { rooms } from './support/maps.js';
import { gap } from './support/oracle.js';
import { forSeeds } from './support/random.js';
import { assertClose, at, plannerOn } from './support/routes.js';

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

test('a unit keeps its order across a teleport, and tells which goal it makes for', () => {
  const planner = plannerOn('.....#.....', { radius: 0.4 });
  const crowd = new Crowd();
  const [unit, goals] = [crowd.add(planner, at(3, 0.5), { speed: 3 }), [at(10, 0.5), at(1, 0.5)]];
  unit.moveTo(goals);
  expect([unit.goal, unit.goalIndex, crowd.update(0.1), unit.goalIndex]).toEqual([goals, undefined, [unit], 1]);
  unit.teleport(at(5.9, 0.5));
  expect([unit.position.x, crowd.update(5), crowd.update(1)]).toEqual([expect.closeTo(6.4), [unit], []]);
  expect([unit.state, unit.position, unit.goalIndex]).toEqual(['arrived', goals[0], 0]);
});

test('a place of a formation that does not fit becomes the nearest that does', () => {
  const planner = plannerOn('........../........#./..........', { radius: 0.4 });
  const crowd = new Crowd();
  const units = [0.5, 1.5, 2.5].map((y) => crowd.add(planner, at(0.5, y), { speed: 3 }));
  crowd.moveGroup(units, at(6.5, 1.5), { formation: [at(0, -1), at(1.6, 0), at(0, 1)] });
  settle(crowd);
  expect(units.map(({ position }) => position)).toEqual([at(6.5, 0.5), at(expect.closeTo(7.6), 1.5), at(6.5, 2.5)]);
  expect(units.map(({ goal }) => goal)).toEqual(units.map(({ position }) => position));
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
  expect(() => crowd.update(1, { frames: 1 })).toThrow(/no option "frames"/);
  for (const option of ['mass', 'acceleration'])
    for (const value of [0, NaN, '1'])
      expect(() => crowd.add(planner, at(1, 1), { speed: 1, [option]: value })).toThrow(option);
  for (const formation of ['line', [], [at(NaN, 0)]])
    expect(() => crowd.moveGroup([unit], at(1, 1), { formation })).toThrow(/formation/);
  expect(() => crowd.moveGroup([unit], at(1, 1), { together: 1 })).toThrow(/together/);
  expect(() => unit.steer(at(NaN, 0))).toThrow(/velocity.x/);
  expect(() => unit.teleport(at(0, Infinity))).toThrow(/point.y/);
  expect(crowd.units).toEqual([unit]);
  crowd.update(5);
  expect(unit.position).toEqual(at(3, 1));
  unit.remove();
  for (const order of ['moveTo', 'stop', 'hold', 'steer', 'teleport'])
    expect(() => unit[order](at(1, 1))).toThrow(/removed/);
  expect(() => crowd.moveGroup([unit], at(1, 1))).toThrow(/units\[0\].*removed/);

  crowd.add(plannerOn('.2', { algorithm: jumpPoint() }), at(0, 0), { speed: 1 }).moveTo(at(1, 1));
  expect(() => crowd.update(FRAME)).toThrow(/different costs/);
});

describe('orders in a world that changes', () => {
  const squad = (grid, radius, centre, count, speed = 3) => {
    const [planner, crowd] = [new Planner(grid, { radius }), new Crowd()];
    return {
      planner,
      crowd,
      units: spread(planner, centre, count).map((point) => crowd.add(planner, point, { speed })),
    };
  };
  const wall = (grid, col, doors) => {
    for (let row = 0; row < grid.height; row++) grid.setBlocked(col, row, !doors.includes(row));
  };
  const states = (units) => [...new Set(units.map(({ state }) => state))];

  test('under a budget, many follow a goal that is dragged', () => {
    const grid = new Grid(40, 20);
    wall(grid, 20, [2, 3]);
    const { crowd, units } = squad(grid, 0.4, at(6, 12), 20);
    play(crowd, 3, (frame) => units.forEach((unit) => unit.moveTo(at(35, 12 + frame / 100))), { expansions: 1000 });
    expect(states(units)).toEqual(['moving']);
    expect(Math.min(...units.map(({ position }) => position.x))).toBeGreaterThan(8);
  });

  test.each([
    [0.5, [9]],
    [1, [9, 10]],
  ])('many of radius %s pass a corridor that they fit exactly', (radius, doors) => {
    const grid = new Grid(50, 24);
    for (let col = 22; col < 26; col++) wall(grid, col, doors);
    const { crowd, units } = squad(grid, radius, at(9, 12), 14);
    for (const unit of units) unit.moveTo(at(40, 12));
    settle(crowd, 90);
    expect(states(units)).toEqual(['arrived']);
  });

  test('a crowd that is loaded onto a new planner with costs goes on alike', () => {
    const scene = () => {
      const grid = new Grid(24, 24);
      wall(grid, 12, [5, 6]);
      grid.addZone({ rect: { x: 8, y: 8, width: 2, height: 2 } }, { cost: 3 });
      return squad(grid, 0.3, at(6, 12), 14);
    };
    const { planner, crowd, units } = scene();
    crowd.moveGroup(units, at(18, 12));
    crowd.update(FRAME);
    const copy = loadCrowd(saveCrowd(crowd, [planner]), [scene().planner]);
    for (const each of [crowd, copy]) play(each, 2);
    expect(copy.units.map(({ position }) => position)).toEqual(units.map(({ position }) => position));
  });

  test('a group gathers at its goal after a wall has stood there for a moment', () => {
    const grid = new Grid(60, 30);
    const { crowd, units } = squad(grid, 0.4, at(5, 15), 5);
    crowd.moveGroup(units, at(30, 15));
    play(crowd, 1);
    const zone = grid.addZone({ rect: { x: 22, y: 7, width: 16, height: 16 } });
    play(crowd, 0.1);
    zone.remove();
    settle(crowd);
    expect(Math.max(...units.map(({ position }) => gap(position, at(30, 15))))).toBeLessThan(1.5);
  });

  test.each([0.5, 8])('a wall that hides the goal after %s s sends a unit round it', (seconds) => {
    const [grid, goal] = [new Grid(30, 30), at(20, 15)];
    const { crowd, units } = squad(grid, 0.4, at(5, 15), 1);
    units[0].moveTo(goal, { within: 8, sight: grid });
    play(crowd, seconds);
    wall(grid, 16, [28]);
    settle(crowd);
    expect([units[0].state, new Planner(grid).raycast(units[0].position, goal)]).toEqual(['arrived', undefined]);
  });

  test('a blocked unit sets off when the grid that it looks through clears', () => {
    const grid = new Grid(30, 30);
    wall(grid, 15, []);
    const sight = grid.view(() => 1);
    const smoke = sight.addZone({ rect: { x: 16, y: 0, width: 1, height: 30 } });
    const { crowd, units } = squad(grid, 0.4, at(5, 15), 1);
    units[0].moveTo(at(20, 15), { within: 8, sight });
    settle(crowd);
    expect(states(units)).toEqual(['blocked']);
    smoke.remove();
    settle(crowd);
    expect(states(units)).toEqual(['arrived']);
  });

  test('the last of a heap walks in when the others have gone', () => {
    const goal = at(28, 15);
    const { crowd, units } = squad(new Grid(40, 30), 0.4, at(8, 15), 40);
    for (const unit of units) unit.moveTo(goal);
    settle(crowd);
    const [furthest, ...others] = units.sort((a, b) => gap(b.position, goal) - gap(a.position, goal));
    for (const unit of others) unit.remove();
    settle(crowd);
    expect([furthest.state, furthest.position]).toEqual(['arrived', goal]);
  });

  test('very slow units do not give up', () => {
    const { crowd, units } = squad(new Grid(20, 20), 0.4, at(5, 8), 10, 0.02);
    for (const unit of units) unit.moveTo(at(12, 8));
    for (let second = 0; second < 1000; second++) crowd.update(1);
    expect(states(units)).toEqual(['arrived']);
  });
});

test('a unit shows only its documented names, so a game may add its own', () => {
  const crowd = new Crowd();
  const unit = crowd.add(plannerOn('.....', { radius: 0.4 }), at(0.5, 0.5), { speed: 3, team: 'red' });
  expect(Object.keys(unit)).toEqual([]);
  Object.assign(unit, { order: 'attack', id: 7, world: null, x: 0 });
  unit.moveTo(at(4, 0.5));
  settle(crowd);
  expect([unit.position, unit.order, unit.team, unit.layer]).toEqual([at(4, 0.5), 'attack', 'red', undefined]);
});

test('near lists the bodies that reach that near, nearest first', () => {
  forSeeds(100, (random) => {
    const grid = new Grid(30, 30);
    const planners = [0, 0.25, 1.5].map((radius) => new Planner(grid, { radius }));
    const point = () => at(random.length(30), random.length(30));
    const crowd = new Crowd();
    for (let count = random.pick([0, 5, 80]); count > 0; count--)
      crowd.add(random.pick(planners), point(), { speed: 3, layer: random.pick([1, 2]) }).moveTo(point());
    for (const change of [
      () => crowd.update(0.1),
      () => crowd.units[0]?.remove(),
      () => crowd.units[1]?.teleport(point()),
    ]) {
      const [centre, distance] = [point(), random.pick([0, 1, 3, 50, Infinity])];
      change();
      const gapTo = (unit) => gap(unit.position, centre) - unit.radius;
      const gaps = crowd.units.map(gapTo).filter((each) => each <= distance);
      expect(crowd.near(centre, distance).map(gapTo)).toEqual(
        gaps.sort((a, b) => a - b).map((each) => expect.closeTo(each, 9)),
      );
    }
  });
});

test('a unit keeps its order when it gets another planner', () => {
  const grid = Grid.fromRows(['.....#.....', '...........', '.....#.....']);
  const [large, small] = [0.7, 0.3].map((radius) => new Planner(grid, { radius }));
  const crowd = new Crowd();
  const unit = crowd.add(small, at(0.3, 0.3), { speed: 3 });
  unit.moveTo(at(9, 1.5));
  unit.planner = large;
  settle(crowd);
  expect([unit.state, unit.radius, large.isClear([unit.position])]).toEqual(['blocked', 0.7, true]);
  unit.planner = small;
  settle(crowd);
  expect([unit.state, unit.position]).toEqual(['arrived', at(9, 1.5)]);
});

test('the places of a formation go to the units so that their ways do not cross', () => {
  forSeeds(100, (random) => {
    const [planner, crowd] = [new Planner(new Grid(60, 60), { radius: 0.3 }), new Crowd()];
    const units = Array.from({ length: 12 }, () =>
      crowd.add(planner, at(1 + 58 * random.next(), 1 + 58 * random.next()), { speed: 3 }),
    );
    const formation = units.map((_, index) => at(2 * (index % 4), 2 * (index >> 2)));
    crowd.moveGroup(units, at(30, 30), { formation });
    const ways = units.map(({ position, goal }) => [position, goal]);
    expect(new Set(ways.map(([, { x, y }]) => `${x - 30} ${y - 30}`))).toEqual(
      new Set(formation.map(({ x, y }) => `${x} ${y}`)),
    );
    const side = (a, b, p) => (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
    const splits = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < -1e-9;
    expect(ways.some((one) => ways.some((other) => splits(one, other) && splits(other, one)))).toBe(false);
    crowd.update(0);
    expect(units.map(({ goal }) => goal)).toEqual(ways.map(([, goal]) => goal));
  });
});

test('a group passes its stops together, and does not squeeze through each', () => {
  const [planner, crowd] = [new Planner(new Grid(40, 40), { radius: 0.4 }), new Crowd()];
  const units = spread(planner, at(6, 6), 60).map((place) => crowd.add(planner, place, { speed: 3 }));
  const nearest = units.map(() => Infinity);
  crowd.moveGroup(units, at(6, 32), { via: [at(32, 20)] });
  play(crowd, 25, () => {
    for (const [index, { position }] of units.entries())
      nearest[index] = Math.min(nearest[index], gap(position, at(32, 20)));
  });
  expect([Math.max(...nearest) < 7, units.every(({ state }) => state === 'arrived')]).toEqual([true, true]);
});

test.each(['remove', 'stop'])('a group that goes together speeds up after its slowest is told to %s', (call) => {
  const [planner, crowd] = [new Planner(new Grid(60, 9), { radius: 0.4 }), new Crowd()];
  const [slow, fast] = [0.5, 3].map((speed, index) => crowd.add(planner, at(2, 2 + 4 * index), { speed }));
  crowd.moveGroup([slow, fast], at(55, 4), { together: true });
  const speedSoon = () => [play(crowd, 1), Math.hypot(fast.velocity.x, fast.velocity.y)][1];
  expect(speedSoon()).toBeCloseTo(0.5);
  slow[call]();
  expect(speedSoon()).toBeCloseTo(3);
});

test('units that only chase each other come to rest', () => {
  forSeeds(20, (random) => {
    const [planner, crowd] = [new Planner(new Grid(40, 30), { radius: 0.4 }), new Crowd()];
    const count = random.pick([5, 10, 25]);
    const teams = [10, 30].map((x) =>
      spread(planner, at(x, 15), count).map((place) => crowd.add(planner, place, { speed: 3, team: x })),
    );
    for (const [index, team] of teams.entries()) for (const unit of team) unit.moveTo(random.pick(teams[1 - index]));
    expect(settle(crowd, 90)).toBeLessThan(90);
  });
});

test('the places of a group are found within the budget', () => {
  const [planner, crowd] = [new Planner(new Grid(80, 80), { radius: 0.4 }), new Crowd()];
  const units = spread(planner, at(15, 40), 400).map((place) => crowd.add(planner, place, { speed: 3 }));
  crowd.moveGroup(units, at(60, 40));
  crowd.update(FRAME, { expansions: 5 });
  expect(units.every(({ state }) => state === 'planning')).toBe(true);
  play(crowd, 3, undefined, { expansions: 5 });
  expect(units.every(({ state }) => state === 'moving')).toBe(true);
});

test('a unit with no way is served before those that only look for a better one', () => {
  const grid = rooms(128);
  const [planner, crowd] = [new Planner(grid, { radius: 0.4 }), new Crowd()];
  const [late, ...others] = spread(planner, at(16, 16), 60).map((place) => crowd.add(planner, place, { speed: 0.01 }));
  for (const [index, unit] of others.entries()) unit.moveTo(at(100 + (index % 10), 100 + index / 10));
  crowd.update(0);
  for (let frame = 0; frame < 12; frame++) {
    if (frame === 0) late.moveTo(at(112, 16));
    for (const [index, unit] of others.entries())
      unit.moveTo(at(100 + (index % 10), 100.01 + index / 10 + frame / 100));
    crowd.update(FRAME, { expansions: 30 });
  }
  expect(late.state).toBe('moving');
});

test('an order that is given again after a pause tells of its arrival again', () => {
  const crowd = new Crowd();
  const unit = crowd.add(plannerOn('.....', { radius: 0.4 }), at(0.5, 0.5), { speed: 3 });
  unit.moveTo(at(4, 0.5));
  settle(crowd);
  unit.moveTo(at(4, 0.5));
  expect([unit.state, crowd.update(FRAME), unit.state]).toEqual(['planning', [unit], 'arrived']);
});

test('two who can never pass each other give up, and go on when there is room', () => {
  const planner = plannerOn('......../####.###', { radius: 0.4 });
  planner.grid.setBlocked(4, 1, true);
  const crowd = new Crowd();
  const units = [0.5, 7.5].map((x) => crowd.add(planner, at(x, 0.5), { speed: 3 }));
  for (const unit of units) unit.moveTo(at(8 - unit.position.x, 0.5));
  new Judge(crowd).rest(60);
  expect(units.some(({ state, waitsFor }) => state === 'waiting' && units.includes(waitsFor))).toBe(true);
  planner.grid.setBlocked(4, 1, false);
  new Judge(crowd).rest(30);
  expect(units.map(({ state }) => state)).toEqual(['arrived', 'arrived']);
});

test.each([
  [(_unit, add) => add({ team: {} }), /team must be a number or a string/],
  [(_unit, add) => add({ layer: NaN }), /layer must be a number or a string/],
  [(_unit, add) => add({ turnRate: 0 }), /turnRate must be above 0/],
  [(_unit, add) => add({ yaw: Infinity }), /yaw must be/],
  [(unit) => unit.push(at(NaN, 0)), /velocity.x/],
  [(unit) => (unit.yaw = '1'), /yaw must be/],
  [(unit) => (unit.planner = unit.planner.grid), /a Planner/],
  [(unit) => (unit.planner = new Planner(unit.planner.grid, { radius: 9 })), /no place/],
  [(_unit, _add, crowd) => crowd.near(at(0, 0), -1), /distance must be/],
  [(unit, _add, crowd) => crowd.moveGroup([unit], at(1, 1), { via: [null] }), /via\[0\]/],
])('a bad option is refused, and changes nothing: %#', (call, error) => {
  const [planner, crowd] = [plannerOn('..../....', { radius: 0.3 }), new Crowd()];
  const unit = crowd.add(planner, at(1, 1), { speed: 1 });
  unit.moveTo(at(3, 1));
  const before = saveCrowd(crowd, [planner]);
  expect(() => call(unit, (options) => crowd.add(planner, at(2, 1), { speed: 1, ...options }), crowd)).toThrow(error);
  expect(saveCrowd(crowd, [planner])).toEqual(before);
  unit.remove();
  for (const use of [() => unit.push(at(1, 0)), () => (unit.planner = planner), () => (unit.yaw = 1)])
    expect(use).toThrow(/removed/);
});
