// Robots on real maps.
import { Grid, Planner, smooth } from 'anyangle';
import { withKeepoutMask, withSpeedMask } from 'anyangle/formats';
import { loadMap } from 'anyangle/node';
import { expect, test } from 'vitest';
import { seeded } from '../support/random.js';
import { at } from '../support/routes.js';
import { corpus } from './folder.js';

// A robot of 0.3 m only just passes the doors of the Willow Garage offices.
test.each([
  [at(15.7, 29.25), at(18.75, 34.85), 11.4],
  [at(36, 35.15), at(24.45, 26.2), 22],
])('from %o to %o it needs at most %d m', async (start, goal, most) => {
  const { grid } = await loadMap(corpus('formats/ros/willow/willow-2010-02-18-0.10.yaml'));
  const planner = new Planner(grid, { radius: 0.3 });
  const { path, length } = planner.findPath(start, goal);
  expect(length).toBeLessThanOrEqual(most);
  expect(planner.isClear(path)).toBe(true);
});

test.each(['willow/willow-2010-02-18-0.10', 'stata-basement/stata_basement'])(
  'on %s, nine paths in ten keep a turning radius of 0.3 m, and none is 3% longer',
  async (name) => {
    const { grid } = await loadMap(corpus(`formats/ros/${name}.yaml`));
    const planner = new Planner(grid, { radius: 0.2, margin: { distance: 0.4, cost: 3 } });
    const random = seeded(1);
    const place = () => grid.center(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1));
    const tightest = [];
    while (tightest.length < 40) {
      const route = planner.findPath(place(), place());
      if (route.status !== 'found') continue;
      const { path, length, tightestTurn } = smooth(planner, route, { turnRadius: 0.3 });
      expect([planner.isClear(path), length <= 1.03 * route.length]).toEqual([true, true]);
      tightest.push(tightestTurn);
    }
    expect(tightest.filter((radius) => radius >= 0.3).length).toBeGreaterThanOrEqual(36);
  },
);

test.each(['willow/willow-2010-02-18-0.10', 'stata-basement/stata_basement'])(
  'on %s, nine paths in ten keep that radius between poses that have room to drive on',
  async (name) => {
    const { grid } = await loadMap(corpus(`formats/ros/${name}.yaml`));
    const planner = new Planner(grid, { radius: 0.2, margin: { distance: 0.4, cost: 3 } });
    const random = seeded(1);
    const place = () => grid.center(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1));
    // A pose that faces a wall close by cannot keep the radius, whatever the path. This tries all runs of eight arcs, 0.6 m in all.
    const hasRoom = (from, yaw, arcs = 8) =>
      arcs === 0 ||
      [-0.25, 0, 0.25].some((turn) => {
        const to = { x: from.x + 0.075 * Math.cos(yaw + turn / 2), y: from.y + 0.075 * Math.sin(yaw + turn / 2) };
        return planner.isClear([from, to]) && hasRoom(to, yaw + turn, arcs - 1);
      });
    const tightest = [];
    while (tightest.length < 40) {
      const route = planner.findPath(place(), place());
      if (route.status !== 'found') continue;
      const [startYaw, goalYaw] = [0, 1].map(() => 2 * Math.PI * random.next());
      if (!hasRoom(route.path[0], startYaw) || !hasRoom(route.path.at(-1), goalYaw + Math.PI)) continue;
      const { path, tightestTurn } = smooth(planner, route, { turnRadius: 0.3, startYaw, goalYaw });
      expect(planner.isClear(path)).toBe(true);
      tightest.push(tightestTurn);
    }
    expect(tightest.filter((radius) => radius >= 0.3).length).toBeGreaterThanOrEqual(36);
  },
);

test(`the depot's speed mask slows its marked zones, and a keep-out mask walls off its own`, async () => {
  const load = (name) => loadMap(corpus(`formats/ros/${name}.yaml`));
  const costsIn = (grid) =>
    new Set(
      Array.from({ length: grid.width * grid.height }, (_, cell) =>
        grid.getCost(cell % grid.width, Math.floor(cell / grid.width)),
      ),
    );
  const { grid } = await load('depot/depot');
  const slowed = [
    ...costsIn(withSpeedMask(grid, await load('depot-speed/depot_speed'), { base: 100, multiplier: -1 })),
  ];
  expect(slowed.filter((cost) => cost > 1 && cost < Infinity).length).toBeGreaterThan(0);
  expect(Math.min(...slowed)).toBe(1);

  const mask = await load('fetch-keepout/3_1_16_keepout');
  const floor = withKeepoutMask(new Grid(mask.grid.width, mask.grid.height, { cellSize: 0.05 }), mask);
  const isAsMasked = (unknown, cell) => {
    const [col, row] = [cell % floor.width, Math.floor(cell / floor.width)];
    return floor.isBlocked(col, row) === (!unknown && mask.grid.isBlocked(col, row));
  };
  expect([mask.unknown.every(isAsMasked), costsIn(floor).size]).toEqual([true, 2]);
});

test('under a speed mask, smoothing keeps half of the distance from the walls', async () => {
  const [map, mask] = await Promise.all(
    ['depot/depot', 'depot-speed/depot_speed'].map((name) => loadMap(corpus(`formats/ros/${name}.yaml`))),
  );
  const grid = withSpeedMask(map.grid, mask, { base: 100, multiplier: -1 });
  const planner = new Planner(grid, { radius: 0.3, margin: { distance: 0.4, cost: 3 } });
  const route = planner.findPath(at(22.3055, 6.2594), at(4.9425, 3.1881));
  const keeps = (spare, { path }) => new Planner(grid, { radius: 0.3 + spare }).isClear(path);
  expect([keeps(0.2, route), keeps(0.1, smooth(planner, route, { turnRadius: 1 }))]).toEqual([true, true]);
});
