// What vehicles are for: doors, bays and gaps.
import { Grid, restOf } from 'anyangle';
import { VehiclePlanner } from 'anyangle/vehicle';
import { describe, expect, test } from 'vitest';
import { forSeeds } from '../support/random.js';
import { box, CAR, CART, FORKLIFT, turnOf, VehicleJudge } from '../support/vehicle-judge.js';
import { bay, door, parking, room } from '../support/vehicle-scenes.js';

const FORWARDS = { ...CAR, reverse: false };

function drive({ grid, vehicle, start, goal }, options) {
  const route = new VehiclePlanner(grid, vehicle).findPath(start, goal, options);
  new VehicleJudge(grid, vehicle).check(route, start, goal, options);
  return route;
}

test.each([0.8, 0.7, 0.6])('a cart 0.6 wide gets through a door of %d', (width) => {
  forSeeds(100, (random) => drive(door(random, { width })));
});

test.each([
  ['a cart', CART, 0.7],
  ['a car', CAR, 0.55],
])('%s gets through a long passage with a cell to spare, at any angle to the grid', (_, vehicle, width) => {
  forSeeds(40, (random) =>
    drive(door(random, { width, depth: 3, vehicle, angle: random.pick([0, 1.5 * random.next()]) })),
  );
});

describe.each([0, 0.3, Math.PI / 4, 1.2])('in a room that is turned by %d', (angle) => {
  test('a forklift drives into its bay, and reverses out', () => {
    const scene = bay(angle);
    expect(drive(scene).path.at(-1).reverse).toBe(false);
    const out = drive({ ...scene, start: scene.goal, goal: { ...scene.start, yaw: angle + Math.PI } });
    expect([out.path[0].reverse, out.path.at(-1).reverse, out.cusps]).toEqual([true, false, 1]);
  });

  test('a car parks between two others, and gets out again', () => {
    const scene = parking(angle);
    expect(drive(scene).cusps).toBeLessThanOrEqual(4);
    drive({ ...scene, start: scene.goal, goal: scene.start });
  });
});

test('a vehicle that is within range of its goal stays where it is', () => {
  const { grid, pose } = room(4, 4, () => false);
  const scene = { grid, vehicle: FORWARDS, start: pose(2, 2, 0), goal: pose(2, 2.001, 0) };
  expect(drive(scene, { within: 0.05 })).toMatchObject({ path: [scene.start], length: 0 });
  expect(drive({ ...scene, goal: pose(2, 2.001, 0.01) }, { within: 0.05, yawWithin: 0.02 }).length).toBe(0);
  expect(drive(scene).length).toBeGreaterThan(3);
});

test('it stops where it comes into range, also of a goal in a wall', () => {
  const { grid, pose } = room(8, 4, (x) => x > 6);
  expect(
    drive({ grid, vehicle: FORWARDS, start: pose(1, 2, 0), goal: { x: 4, y: 2 } }, { within: 1 }).length,
  ).toBeCloseTo(2, 3);
  expect(
    drive({ grid, vehicle: FORWARDS, start: pose(1, 2, 0), goal: { x: 7, y: 2 } }, { within: 2 }).length,
  ).toBeLessThan(4.2);
});

test('it goes round a pillar of one cell that would pass under its body', () => {
  const { grid, pose } = room(8, 3, () => false);
  grid.setBlocked(80, 32, true);
  const { length } = drive({ grid, vehicle: FORWARDS, start: pose(1, 1.5, 0), goal: pose(7, 1.5, 0) });
  expect(length).toBeGreaterThan(6);
  expect(length).toBeLessThan(6.05);
});

test('a gap that is too narrow does not lure the search, however short it is', () => {
  for (let shift = 0; shift < 5; shift++) {
    const isWall = (x, y) => x > 6 + shift / 20 && x < 6.05 + shift / 20 && y < 10 && !(y > 2 && y < 2.4);
    const { grid, pose } = room(12, 12, isWall);
    expect(drive({ grid, vehicle: CAR, start: pose(2, 2, 0), goal: pose(10, 2, 0) }).stats.expansions).toBeLessThan(
      1000,
    );
  }
});

test('a margin keeps the whole body off the walls, nose and all', () => {
  const { grid, pose } = room(10, 10, (x, y) => x < 5 && y > 3);
  const scene = {
    grid,
    vehicle: { footprint: box(-0.4, 1.6, 0.45), turnRadius: 1.2 },
    start: pose(1, 1.5, 0),
    goal: pose(6.5, 7.5, Math.PI / 2),
  };
  const comesNear = (margin) =>
    new VehicleJudge(grid, scene.vehicle).sweepHits(
      drive({ ...scene, vehicle: { ...scene.vehicle, margin } }).path,
      -5,
      1,
    );
  expect([comesNear(undefined), comesNear({ distance: 0.5, cost: 5 })]).toEqual([true, false]);
});

test('it takes a road, and the aisle that runs its way', () => {
  const { grid, pose } = room(20, 6, () => false);
  const scene = { grid, vehicle: FORWARDS, start: pose(1, 1, 0), goal: pose(19, 1, 0) };
  const road = grid.addZone({ rect: { x: 0, y: 4, width: 20, height: 1 } }, { cost: 0.3 });
  expect(drive(scene).cost).toBeLessThan(13);
  road.remove();
  grid.addZone({ rect: { x: 4, y: 2.5, width: 12, height: 1 } });
  grid.addZone({ rect: { x: 4, y: 0, width: 12, height: 2.5 } }, { direction: { x: -1, y: 0 } });
  expect(drive(scene).cost).toBeLessThan(21);
  expect(drive({ ...scene, start: pose(19, 1, Math.PI), goal: pose(1, 1, Math.PI) }).cost).toBeCloseTo(18);
});

test('it comes to a stop at a heading from which it can drive on', () => {
  const { grid, pose } = room(8, 4, () => false);
  // Head on, there is no room to turn at this stop.
  drive({ grid, vehicle: FORWARDS, start: pose(1, 2, 0), goal: pose(1, 3, Math.PI) }, { via: [{ x: 7.4, y: 2 }] });
});

test('a goal with no yaw is found in a tight place that lies at an odd angle', () => {
  const { grid, pose } = room(6, 3, (x, y) => x > 3 && !(y > 1.2 && y < 1.75), 0.13);
  const { x, y } = pose(5, 1.475, 0);
  drive({ grid, vehicle: CAR, start: pose(1, 1, 0), goal: { x, y } });
});

test('a small car crosses a long maze, which takes far more expansions than a hopeless trip gets', () => {
  const isWall = (col, row) => row % 5 === 4 && (row % 10 === 4 ? col < 395 : col > 4);
  const grid = Grid.fromCosts(400, 399, (col, row) => (isWall(col, row) ? Infinity : 1));
  const car = new VehiclePlanner(grid, { footprint: box(-0.3, 0.7, 0.3), turnRadius: 1 });
  const route = car.findPath({ x: 2, y: 2, yaw: 0 }, { x: 2, y: 397 });
  expect(route.stats.expansions).toBeGreaterThan(25_000);
  expect(route.length).toBeLessThan(80 * 400);
});

test.each([0.005, 0.02])('a forklift leaves a wall that is %d from its side, and comes back to it', (gap) => {
  const { grid, pose } = room(20, 10, () => false);
  const [start, goal] = [pose(5, 0.45 + gap, 0), pose(15, 5, 0)];
  const vehicle = { ...FORKLIFT, reverse: false };
  drive({ grid, vehicle, start, goal });
  expect(drive({ grid, vehicle, start: pose(2, 5, 0), goal: { ...start, x: 18.3 } }).length).toBeLessThan(20);
});

test.each([6.2, 5.6])('a car of 4.5 m parks in a gap of %d by going to and fro', (gap) => {
  const isWall = (col, row) => row < 20 && (col < 120 || col >= 120 + 10 * gap);
  const grid = Grid.fromCosts(300, 70, (col, row) => (isWall(col, row) ? Infinity : 1), { cellSize: 0.1 });
  const vehicle = { footprint: box(-0.9, 3.6, 0.9), turnRadius: 5, reverse: true };
  drive({ grid, vehicle, start: { x: 3, y: 3.6, yaw: 0 }, goal: { x: 10.65 + gap / 2, y: 1.1, yaw: 0 } });
});

test.each([4, 10, 16])(
  'a disc that all but fills a corridor of tiles gets round its corner, with a turnRadius of %d',
  (turnRadius) => {
    const grid = Grid.fromRows(['.....', '####.', '####.', '####.'], { cellSize: 32 });
    drive({
      grid,
      vehicle: { radius: 15, turnRadius },
      start: { x: 16, y: 16, yaw: 0 },
      goal: { x: 144, y: 112, yaw: Math.PI / 2 },
    });
  },
);

test('it drives no further than a range needs, and no loop where going straight on ends in it', () => {
  const { grid, pose } = room(20, 10, () => false);
  const vehicle = { ...FORKLIFT, reverse: false };
  expect(drive({ grid, vehicle, start: pose(5, 5, 0), goal: pose(15, 7, 0) }, { within: 3 }).length).toBeLessThan(7.3);
  forSeeds(500, (random) => {
    const start = pose(9.85 - 0.2 * random.next(), 5.07 - 0.14 * random.next(), 0.14 * random.next() - 0.07);
    expect(drive({ grid, vehicle, start, goal: pose(10, 5, 0) }, { within: 0.1, yawWithin: 0.1 }).length).toBeLessThan(
      0.5,
    );
  });
});

test('from a pose of its own path it drives the rest and no loop, also in UTM coordinates', () => {
  const origin = { x: 5e5, y: 5e6 };
  const planner = new VehiclePlanner(new Grid(400, 200, { cellSize: 0.05, origin }), FORWARDS);
  for (let yaw = 0.1; yaw < 6; yaw += 0.6) {
    const goal = { x: origin.x + 12, y: origin.y + 6, yaw };
    const route = planner.findPath({ x: origin.x + 5, y: origin.y + 5, yaw: 0 }, goal);
    for (const pose of route.path)
      expect(planner.findPath(pose, goal).length).toBeLessThan(restOf(route, pose).length + 1e-3);
  }
});

test('it would rather drive a little further than change gear, and a cart turns on the spot no more than it must', () => {
  const { grid, pose } = room(10, 10, () => false);
  const vehicle = { ...CAR, reverse: 1 };
  // A turn in three points is shorter than this one, by less than two turning radii.
  expect(drive({ grid, vehicle, start: pose(5, 5, 0), goal: pose(5, 6, Math.PI) }).cusps).toBe(0);
  forSeeds(100, (random) => {
    const { path } = drive({
      grid,
      vehicle: CART,
      start: pose(2, 5, 6 * random.next() - 3),
      goal: pose(8, 5, 6 * random.next() - 3),
    });
    const turned = path.slice(1).reduce((sum, to, index) => sum + Math.abs(turnOf(path[index].yaw, to.yaw)), 0);
    expect(turned).toBeCloseTo(Math.abs(path[0].yaw) + Math.abs(path.at(-1).yaw));
  });
});

test('one that has strayed into a wall beside it escapes far enough to turn away', () => {
  const { grid, pose } = room(3, 3, () => false);
  drive({ grid, vehicle: FORWARDS, start: pose(1.2, 0.22 - 0.0125, 0), goal: pose(1, 2, Math.PI) }, { escape: 0.1 });
});

test('on a ring of one-way aisles, both halves of the search go the way of the lanes', () => {
  const { grid, pose } = room(20, 30, (x, y) => x > 3 && x < 17 && y > 3 && y < 27);
  grid.addZone({ rect: { x: 3, y: 0, width: 14, height: 3 } }, { direction: { x: -1, y: 0 } });
  grid.addZone({ rect: { x: 0, y: 5, width: 3, height: 22 } }, { direction: { x: 0, y: 1 } });
  const { length, cost } = drive({ grid, vehicle: CAR, start: pose(1.5, 2, 0), goal: pose(18.5, 2, 0) });
  expect(cost).toBeLessThan(1.2 * length);
});
