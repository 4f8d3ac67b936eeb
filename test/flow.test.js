// `field.next` and `field.cells`, checked by walking.
import assert from 'node:assert/strict';
import { Planner, thetaStar } from 'anyangle';
import { expect, test } from 'vitest';
import { rooms } from './support/maps.js';
import { between, gap } from './support/oracle.js';
import { forSeeds, seeded } from './support/random.js';
import { at, plannerOn } from './support/routes.js';
import { mixedCase, walk, walkInTinySteps } from './support/walks.js';

test('walking by next is clear, reaches the goal, and costs at most 3% more than the route on average', () => {
  const sums = new Map();
  forSeeds(400, (random) => {
    const scene = mixedCase(random);
    const field = scene.planner.field(scene.goals, { within: scene.within });
    const kind = `radius ${scene.radius > 0.5 ? 'wide' : scene.radius > 0}, costs ${/\d/.test(scene.rows.join())}`;
    const sum = sums.get(kind) ?? sums.set(kind, { walked: 0, planned: 0 }).get(kind);
    for (let trip = 0; trip < 6; trip++) {
      const start = scene.point();
      const { status, cost } = field.route(start);
      if (status === 'no-path') assert.equal(field.next(start), undefined);
      if (status === 'no-path') continue;
      sum.walked += walk(scene, field, start, random) / scene.cellSize;
      sum.planned += cost / scene.cellSize;
    }
  });
  expect(sums.size).toBe(6);
  for (const [kind, { walked, planned }] of sums) expect(walked / planned, kind).toBeLessThanOrEqual(1.03);
});

test('next does not depend on what was asked before, on slices, or on edits that came before', () => {
  forSeeds(150, (random) => {
    const { planner, point, goals, within, radius, rule, cellSize } = mixedCase(random);
    const { grid } = planner;
    const used = planner.field(goals, { within });
    for (let round = 0; round < 3; round++) {
      used.route(point());
      used.next(point());
      grid.setBlocked(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), random.next() < 0.5);
      if (random.next() < 0.3) grid.setCost(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), 3);
      for (let slices = random.pick([0, 2, 1e6]); slices > 0 && !used.run({ expansions: 7 }); slices--);
      const from = point();
      const fresh = new Planner(grid.clone(), { radius: radius * cellSize, rule }).field(goals, { within });
      assert.deepEqual(used.next(from), fresh.next(from));
    }
  });
});

test('every cell that is listed has a route within maxCost, and few that have one are left out', () => {
  let [listed, reachable] = [0, 0];
  forSeeds(60, (random) => {
    const { planner, goals, within, cellSize } = mixedCase(random);
    const { grid } = planner;
    const maxCost = random.length(12) * cellSize;
    const field = planner.field(goals, { within, maxCost });
    const cells = new Map([...field.cells()].map(({ col, row, cost }) => [row * grid.width + col, cost]));
    for (let cell = 0; cell < grid.width * grid.height; cell++) {
      const centre = grid.center(cell % grid.width, Math.floor(cell / grid.width));
      if (!cells.has(cell) && random.next() > 0.2) continue;
      const route = field.route(centre);
      reachable += route.status !== 'found' ? 0 : cells.has(cell) ? 1 : 5;
      assert.equal(field.next(centre) !== undefined, route.status === 'found');
      if (!cells.has(cell)) continue;
      listed++;
      assert.ok(route.status === 'found' && planner.isClear(route.path), `cell ${cell}`);
      assert.ok(Math.max(route.cost, cells.get(cell)) <= maxCost * (1 + 1e-12));
    }
  });
  expect(listed / reachable).toBeGreaterThan(0.97);
});

test.each([0, 0.4, 0.9])(
  'with radius %d, a field that has grown answers with no search, with costs or without',
  (radius) => {
    for (const cost of [1, 3]) {
      const grid = rooms(96, { room: 16 });
      for (let col = 20; col < 30; col++) for (let row = 17; row < 31; row++) grid.setCost(col, row, cost);
      const planner = new Planner(grid, { radius });
      const field = planner.field(at(40, 40));
      let slices = 1;
      while (!field.run({ expansions: 4 })) slices++;
      const [{ expansions }, random] = [field.stats, seeded(1)];
      const points = Array.from({ length: 300 }, () => at(96 * random.next(), 96 * random.next()));
      expect(points.filter((point) => field.next(point)).length).toBeGreaterThan(150);
      expect([slices > 5, field.stats.expansions]).toEqual([true, expansions]);
    }
  },
);

test('next is the far end at a link, the goal at the goal, and nothing with no route', () => {
  for (const map of ['..#..#./..#..#.', '.3#..#./..#..#.']) {
    const planner = plannerOn(map);
    planner.grid.addLink(at(0.3, 0.7), at(3.1, 0.2), { cost: 0 });
    const field = planner.field(at(4.7, 1.9));
    const asked = [at(0.5, 1.5), at(0.3, 0.7), at(3.1, 0.2), at(4.7, 1.9), at(6.5, 1), at(2.5, 1), at(-3, 1)];
    const answers = [at(0.3, 0.7), at(3.1, 0.2), at(4.7, 1.9), at(4.7, 1.9), undefined, undefined, undefined];
    expect(asked.map((point) => field.next(point))).toEqual(answers);
  }
});

test('next works with every algorithm that has fields, and with nearest, escape and sight', () => {
  const map = '...#..../...#..#./......#.';
  const walkBy = (field, here) => {
    for (let steps = 0; steps < 200; steps++) {
      const next = field.next(here);
      here = gap(here, next) > 0.3 ? between(here, next, 0.3 / gap(here, next)) : next;
    }
    return here;
  };
  for (const options of [{ algorithm: thetaStar() }, { rule: 'centers' }])
    expect(walkBy(plannerOn(map, options).field(at(7.5, 2.5)), at(0.5, 0.5))).toEqual(at(7.5, 2.5));
  const planner = plannerOn(map);
  expect(walkBy(planner.field(at(3.2, 0.5), { nearest: true }), at(7.5, 2.5))).toEqual(at(3, 0.5));
  expect(walkBy(planner.field(at(7.5, 2.5), { escape: 1 }), at(3.2, 0.5))).toEqual(at(7.5, 2.5));
  const lookout = walkBy(planner.field(at(4.5, 0.5), { within: 5, sight: planner.grid }), at(0.5, 0.5));
  expect([planner.isClear([lookout, at(4.5, 0.5)]), lookout.x < 4.1]).toEqual([true, true]);
});

test.each([140, 440, 765, 1284])(
  'a disc among costs does not go to and fro at a corner or in a passage: seed %d',
  (seed) => {
    const random = seeded(seed);
    const scene = mixedCase(random);
    const field = scene.planner.field(scene.goals, { within: scene.within });
    for (let trip = 0; trip < 6; trip++) {
      const start = scene.point();
      const { cost } = field.route(start);
      if (cost < Infinity) expect(walk(scene, field, start, random)).toBeLessThanOrEqual(1.1 * cost + scene.cellSize);
    }
  },
);

test('a disc walks past dear ground for about what its route costs', () => {
  const rows = '........../........../......3333/........../......3333/......3333/......3333/.#.#..3333'.split('/');
  const planner = plannerOn(rows.join('/'), { radius: 0.3 });
  const scene = { rows, radius: 0.3, planner, goals: [at(6, 3)], within: 0, cellSize: 1, toCells: (point) => point };
  const field = planner.field(scene.goals);
  forSeeds(20, (random) => assert.ok(walk(scene, field, at(7, 1), random) <= 1.1 * 3.29));
});

test('next refuses a bad point, and a field with stops', () => {
  const planner = plannerOn('.../...');
  expect(() => planner.field(at(1, 1)).next(at(NaN, 1))).toThrow('from.x must be a finite number');
  expect(() => planner.field(at(1, 1), { via: [at(2, 2)] }).next(at(0, 0))).toThrow('stops');
});

test('with costs, a walk ends at the nearest point to a goal in a wall, and stays within maxCost', () => {
  forSeeds(25, (random) => {
    const rows = random.rows(24, 24, 0.1, '.2359');
    const radius = random.pick([0, 0.5]);
    const planner = plannerOn(rows.join('/'), { radius });
    const point = () => planner.nearestPoint(random.point(rows));
    const wall = rows.join('').indexOf('#', 200);
    for (let trip = 0; trip < 8; trip++) {
      const [start, goal] = [point(), trip % 2 ? point() : at((wall % 24) + 0.5, Math.floor(wall / 24) + 0.5)];
      const options = trip % 2 ? { maxCost: 1.001 * planner.field(goal).cost(start) } : { nearest: true };
      const field = planner.field(goal, options);
      const { path, status } = field.route(start);
      if (status === 'no-path') continue;
      const end = {
        rows,
        radius,
        rule: 'touch',
        planner,
        goals: [goal],
        within: gap(path.at(-1), goal) + 1e-6,
        cellSize: 1,
        toCells: (p) => p,
      };
      walk(end, field, start, random);
    }
  });
});

test('with costs, a disc walks a winding corridor for what its route costs', () => {
  const rows = Array.from({ length: 9 }, (_, row) => (row % 2 ? (row % 4 === 1 ? '####.' : '.####') : '..2..'));
  const planner = plannerOn(rows.join('/'), { radius: 0.5 });
  const scene = {
    rows,
    radius: 0.5,
    rule: 'touch',
    planner,
    goals: [at(4.5, 8.5)],
    within: 0,
    cellSize: 1,
    toCells: (p) => p,
  };
  const field = planner.field(scene.goals);
  expect(walk(scene, field, at(0.5, 0.5), seeded(0)) / field.cost(at(0.5, 0.5))).toBeLessThan(1.015);
});

test.each([0.02, 0.05])(
  'with steps of %d, next does not send a unit back to the corner that it has just left',
  (stride) => {
    const field = plannerOn('1111131/3133331/1111131/3311133/1111311/1113313/1333331').field(at(1.5, 6.5));
    let here = at(4, 1);
    for (let steps = 0; steps < 20 / stride; steps++) {
      const next = field.next(here);
      here = gap(here, next) > stride ? between(here, next, stride / gap(here, next)) : next;
    }
    expect(here).toEqual(at(1.5, 6.5));
  },
);

// Each of these can go round for ever: beside a border between costs, where two ways tie, or at the edge of a disc's free space.
test.each([353, 504, 1678, 5116, 5966, 6859, 8263, 16485, 20221, 20388, 22598, 30241, 30552])(
  'a unit that takes tiny steps arrives: seed %d',
  (seed) => {
    walkInTinySteps(seeded(seed));
  },
);

test('units that take tiny steps arrive', () => {
  forSeeds(300, walkInTinySteps);
});

test('next is the same before and after a field has grown to a link that starts between two walls that touch', () => {
  // The near end lies in a cell that has a wall on every side and a pinch at every corner.
  const makeField = () => {
    const rows = ['....', '.#..', '#.#.', '.#..', '....'].map(
      (end, row) => `.${row > 1 ? 3 : '.'}`.padEnd(60, '.') + end,
    );
    const planner = plannerOn(rows.join('/'));
    planner.grid.addLink(at(61.5, 2.5), at(55.5, 2.5), { oneWay: true });
    return planner.field(at(0.5, 2.5));
  };
  const grown = makeField();
  grown.run();
  for (const from of [at(2.5, 2.5), at(1.3, 2.2), at(3.5, 3.5)])
    expect(makeField().next(from)).toEqual(grown.next(from));
});
