// The vehicle planner's interface: reasons, errors, slices, messages and pictures.
import { Grid, PathQueue, resample, restOf } from 'anyangle';
import { toNavPath, toPng, toSvg } from 'anyangle/formats';
import { VehiclePlanner } from 'anyangle/vehicle';
import { describe, expect, test } from 'vitest';
import { seeded } from './support/random.js';
import { box, CAR, CART, turnOf, VehicleJudge } from './support/vehicle-judge.js';
import { bay, door, room } from './support/vehicle-scenes.js';

const points = (...pairs) => pairs.map(([x, y]) => ({ x, y }));
const at = (x, y, yaw = 0) => ({ x, y, yaw });

describe('with no path, the reason is', () => {
  const { grid } = room(8, 4, (x, y) => x > 4 && x < 4.5 && !(y > 1 && y < 1.4));
  const reason = (...query) => new VehiclePlanner(grid, CAR).findPath(...query).reason;

  test('what is wrong with an end', () => {
    expect(reason(at(-1, 1), at(2, 2))).toBe('start-outside');
    expect(reason(at(3.6, 2), at(2, 2))).toBe('start-blocked');
    expect(reason(at(2, 2), at(9, 2))).toBe('goal-outside');
    expect(reason(at(2, 2), at(3.6, 2))).toBe('goal-blocked');
    expect(reason(at(2, 2), { x: 3.9, y: 2 })).toBe('goal-blocked');
    expect(reason(at(2, 2), at(1, 1), { via: [at(3.6, 2)] })).toBe('goal-blocked');
    expect(reason(at(2, 2), [at(3.6, 2), at(1, 1)])).toBe(undefined);
    expect(reason(at(2, 2), [at(3.6, 2)])).toBe('unreachable');
  });

  test(`'unreachable' with no search, if the largest circle in the body does not get there. No link helps.`, () => {
    const linked = grid.clone();
    linked.addLink({ x: 3, y: 2 }, { x: 5, y: 2 });
    expect(new VehiclePlanner(linked, CAR).findPath(at(2, 2), at(6, 2))).toMatchObject({
      reason: 'unreachable',
      path: [],
      stats: { expansions: 0 },
    });
    expect(reason(at(2, 2), [])).toBe('unreachable');
  });

  test(`'too-far' beyond maxCost`, () => {
    expect([1, 2].map((maxCost) => reason(at(1, 2), at(3, 2), { maxCost }))).toEqual(['too-far', undefined]);
    expect(reason(at(1, 2), at(1, 2.5), { maxCost: 0.6 })).toBe('too-far');
  });

  test(`'no-room' soon if an end is shut in, and within the limit otherwise`, () => {
    const forwards = new VehiclePlanner(grid, { ...CAR, reverse: false });
    const facingWall = forwards.findPath(at(3.3, 2), at(1, 1));
    expect(facingWall.reason).toBe('no-room');
    // Two halls, and a passage between them whose bend is too sharp.
    const isOpen = (x, y) =>
      (x < 21 && y > 2 && y < 2.5) || (x > 20.5 && x < 21 && y > 2 && y < 4) || (x > 20.5 && y > 3.5 && y < 4);
    const halls = room(42, 20, (x, y) => x > 20 && x < 22 && !isOpen(x, y));
    const { reason: why, stats } = new VehiclePlanner(halls.grid, CAR).findPath(at(10, 10), at(30, 10));
    expect(why).toBe('no-room');
    expect(stats.expansions).toBeLessThan(25_000);
    expect(facingWall.stats.expansions).toBeLessThan(stats.expansions / 10);
  });
});

test('escape moves a start out of a wall, on its own side of it', () => {
  const { grid } = room(8, 4, (x) => x > 4 && x < 4.05);
  const planner = new VehiclePlanner(grid, CAR);
  const start = at(3.5, 2);
  const route = planner.findPath(start, at(1, 1), { escape: 0.2 });
  new VehicleJudge(grid, CAR).check(route, start, at(1, 1), { escape: 0.2 });
  expect(planner.findPath(start, at(1, 1), { escape: 0.02 }).reason).toBe('start-blocked');
  expect(planner.findPath(at(3.9, 2), at(6, 2), { escape: Infinity }).reason).toBe('unreachable');
});

test('of several goals, the cheapest to drive to wins', () => {
  const { grid } = room(8, 4, () => false);
  const planner = new VehiclePlanner(grid, { ...CAR, reverse: false });
  expect(planner.findPath(at(3, 2), [at(2.5, 2), at(5, 2), at(3, 2.5)])).toMatchObject({
    goalIndex: 1,
    length: expect.closeTo(2),
  });
});

test.each([
  [{ footprint: points([0, 0], [1, 1], [1, 0], [0, 1]) }, /crosses itself: its edge from \(0, 0\) to \(1, 1\) meets/],
  [{ footprint: points([0, 0], [2, 0], [2, 2], [1, 0], [0, 2]) }, /crosses itself/],
  [{ footprint: points([0, 0], [2, 0], [1, 0], [1, 1]) }, /crosses itself/],
  [{ footprint: points([0, 0], [1, 1], [2, 2]) }, /has no area/],
  [{ footprint: points([0, 0], [1, 1]) }, /has no area/],
  [{ footprint: [] }, /has no area/],
  [{ footprint: box(0, 1, 1e-6) }, /almost no area/],
  [{ footprint: box(0, 1e300, 1e300) }, /footprint/],
  [
    {
      footprint: [
        [0, 0],
        [1, 0],
        [0, 1],
      ],
    },
    /footprint\[0\] must be a point/,
  ],
  [{ footprint: points([0, 0], [1, 0], [0, NaN]) }, /footprint\[2\].y must be a finite number/],
  [{ footprint: undefined }, /either a footprint or a radius/],
  [{ radius: 1 }, /either a footprint or a radius/],
  [{ footprint: undefined, radius: -1 }, /^radius must be a finite number from 0 up/],
  [{ turnRadius: -1 }, /^turnRadius must be a finite number from 0 up/],
  [{ turnRadius: undefined }, /^turnRadius must be/],
  [{ turnRadius: 1e7 }, /^turnRadius must be at most/],
  [{ reverse: 0.5 }, /^reverse must be true, false or a cost from 1/],
  [{ margin: { distance: 1 } }, /^margin.cost must be/],
  [{ padding: 1 }, /has no option "padding"/],
])('the options %j are refused', (options, message) => {
  expect(() => new VehiclePlanner(new Grid(5, 5), { ...CAR, ...options })).toThrow(message);
});

test('a footprint may end with its first point again', () => {
  const footprint = [...CAR.footprint, CAR.footprint[0]];
  expect(new VehiclePlanner(new Grid(5, 5), { ...CAR, footprint }).findPath(at(1, 1), at(3, 1)).footprint).toEqual(
    CAR.footprint,
  );
});

test('a bad query is refused', () => {
  const planner = new VehiclePlanner(new Grid(5, 5), CAR);
  expect(() => planner.findPath({ x: 1, y: 1 }, at(2, 2))).toThrow(
    'start.yaw must be a finite number, but is undefined.',
  );
  expect(() => planner.findPath(at(1, 1), [at(2, 2, NaN)])).toThrow('goal[0].yaw must be a finite number');
  expect(() => planner.search(at(1, 1), at(2, 2), { via: [at(1, 2, Infinity)] })).toThrow('via[0].yaw must be');
  expect(() => planner.findPath(at(1, 1), at(2, 2), { yawWithin: -1 })).toThrow('yawWithin must be');
  expect(() => planner.findPath(at(1, 1), at(2, 2), { nearest: true })).toThrow('has no option "nearest"');
  expect(() => planner.findPath(at(1, 1), { x: 2, y: 2, theta: 1 })).toThrow('goal has theta but no yaw');
  expect(() => planner.isClear(planner.findPath(at(1, 1), at(2, 1)))).toThrow('such as route.path');
  expect(() => planner.isClear([at(1, 1), { x: 1, y: 2 }])).toThrow('poses[1].yaw must be');
});

describe('a search in slices', () => {
  const scene = () => door(seeded(1), { width: 0.7 });
  const finish = (search, between = () => undefined) => {
    for (let slices = 1; ; slices++) {
      const route = search.run({ expansions: 10 });
      if (route) return { route, slices };
      between(slices);
    }
  };

  test('keeps to its budget, in a queue too', async () => {
    const { grid, start, goal } = scene();
    const planner = new VehiclePlanner(grid, CART);
    const whole = planner.findPath(start, goal);
    expect(finish(planner.search(start, goal)).slices).toBeGreaterThan(whole.stats.expansions / 10);
    const queue = new PathQueue();
    const answer = queue.add(planner.search(start, goal));
    while (queue.size > 0) queue.update({ ms: 0.05 });
    expect(await answer).toEqual(whole);
  });

  test('sees a door shut, and one open, in whichever slice that happens', () => {
    const { grid, start, goal } = scene();
    const planner = new VehiclePlanner(grid, CART);
    planner.findPath(start, goal);
    const { slices } = finish(planner.search(start, goal));
    const shut = () => grid.addZone({ rect: { x: 4, y: 2, width: 0.1, height: 0.7 } });
    for (let when = 1; when < slices; when++) {
      let zone;
      expect(finish(planner.search(start, goal), (slice) => slice === when && (zone = shut())).route.status).toBe(
        'no-path',
      );
      zone.remove();
      planner.findPath(start, goal);
    }
    const zone = shut();
    const search = planner.search(start, goal);
    expect(search.run({ expansions: 0 })).toBe(undefined);
    zone.remove();
    expect(finish(search).route.status).toBe('found');
  });

  test('goes on when the grid is reframed', () => {
    const { grid, start, goal } = scene();
    const planner = new VehiclePlanner(grid, CART);
    const reframe = () =>
      grid.reframe(200, 120, (col, row) => (col === 100 && row < 90 ? Infinity : 1), { origin: { x: -1, y: 0 } });
    const { route } = finish(planner.search(start, goal), (slice) => slice === 3 && reframe());
    new VehicleJudge(grid, CART).check(route, start, goal);
  });
});

describe('a route out of a bay', () => {
  const { grid, vehicle, start, goal } = bay(0);
  const ends = [goal, { ...start, yaw: Math.PI }];
  const route = new VehiclePlanner(grid, vehicle).findPath(...ends);

  test('is resampled along its arcs', () => {
    const path = resample(route, 0.02);
    new VehicleJudge(grid, vehicle).check({ ...route, path }, ...ends);
    expect(path.length).toBeGreaterThan(route.length / 0.02);
  });

  test('has a rest, which begins at a pose on its arcs', () => {
    expect(restOf(route, route.path[0])).toMatchObject({
      path: route.path,
      turns: route.turns,
      cusps: 1,
      cost: route.cost,
    });
    const here = resample(route, 0.02).findLast(({ yaw, reverse }) => !reverse && Math.abs(yaw - 2.5) < 0.1);
    const rest = restOf(route, { x: here.x, y: here.y });
    new VehicleJudge(grid, vehicle).check(rest, rest.path[0], ends[1]);
    expect(rest).toMatchObject({ cusps: 0, path: { 0: { yaw: expect.closeTo(here.yaw, 3) } } });
  });

  test('is not cut short at its cusp by a pose that is a little off', () => {
    const poses = resample(route, 0.02);
    const cusp = poses.findIndex(({ reverse }) => !reverse) - 1;
    for (const [index, { x, y, yaw, reverse }] of poses.entries()) {
      const off = { x: x + 0.01 * Math.sin(7 * index), y: y + 0.01 * Math.cos(7 * index) };
      const cusps = index < cusp ? 1 : 0;
      if (Math.abs(index - cusp) > 2) expect(restOf(route, { ...off, yaw }).cusps).toBe(cusps);
      if (index !== cusp) expect(restOf(route, { ...off, reverse }).cusps).toBe(cusps);
    }
  });

  test('has a rest that its planner can price', () => {
    const planner = new VehiclePlanner(grid, vehicle);
    const rest = restOf(route, resample(route, 0.5)[1], planner);
    const driven = route.length - rest.length;
    expect([driven > 0.01, rest.cost]).toEqual([true, expect.closeTo(route.cost - 2 * driven, 4)]);
    expect(planner.costOf([route.path[0], { ...route.path[0], y: 100 }])).toBe(Infinity);
  });

  test(`gives Nav2 the vehicle's own yaw, also where it reverses`, () => {
    const { poses } = toNavPath(route, { frameId: 'map' });
    const yaws = poses.map(({ pose: { orientation } }) => 2 * Math.atan2(orientation.z, orientation.w));
    expect([yaws[0], yaws.at(-1)]).toEqual([expect.closeTo(Math.PI / 2), expect.closeTo(Math.PI)]);
    expect(poses[3].pose.position.y).toBeLessThan(goal.y);
    expect(Math.max(...yaws.slice(1).map((yaw, index) => Math.abs(turnOf(yaws[index], yaw))))).toBeLessThan(0.05);
  });

  test('is drawn with its footprints, also after a trip through JSON', () => {
    const { cusps, ...plain } = route;
    const outlines = (drawn) => toSvg(grid, drawn).match(/<polyline/g).length - 1;
    expect([cusps, outlines(plain)]).toEqual([1, 0]);
    expect(outlines(JSON.parse(JSON.stringify(route)))).toBeGreaterThan(5);
    // The forklift in its bay, in cells.
    expect(toSvg(grid, route)).toContain('points="162,76 162,116 144,116 144,76 162,76"');
    expect(toPng(grid, route)).not.toEqual(toPng(grid, plain));
  });
});

test('a margin of many cells costs nothing where no wall is within it', () => {
  const grid = new Grid(400, 400, { cellSize: 0.05 });
  const planner = new VehiclePlanner(grid, { radius: 0.2, turnRadius: 0.5, margin: { distance: 2, cost: 3 } });
  expect(planner.findPath(at(5, 10), at(15, 10)).cost).toBeCloseTo(10, 6);
});

test('a planner prices its own routes as it planned them, with turns on the spot, and a slip by its length', () => {
  const grid = new Grid(40, 40, { cellSize: 0.25 });
  grid.addZone({ rect: { x: 4, y: 4, width: 2, height: 2 } });
  const planner = new VehiclePlanner(grid, {
    footprint: points([0.6, 0.3], [0.6, -0.3], [-0.3, -0.3], [-0.3, 0.3]),
    turnRadius: 0,
  });
  for (let y = 4; y < 6; y += 0.1) {
    const { path, cost } = planner.findPath(at(1, 2), at(9, y, 1));
    expect(planner.costOf(path)).toBeCloseTo(cost, 6);
  }
  expect(planner.costOf([at(1, 1), at(1, 4)])).toBeCloseTo(3);
});

test('the gear decides only between pieces of a route that lie close together', () => {
  const planner = new VehiclePlanner(new Grid(20, 20), { radius: 0.5, turnRadius: 1, reverse: true });
  const route = planner.findPath(at(5, 5), at(5, 6));
  const [first, last] = [route.path[0], route.path.at(-1)];
  expect(first.reverse).not.toBe(last.reverse);
  expect(restOf(route, { ...first, reverse: last.reverse }).length).toBeCloseTo(route.length);
  expect(restOf(route, { ...last, reverse: first.reverse }).length).toBeCloseTo(0);
});
