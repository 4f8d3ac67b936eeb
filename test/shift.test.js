// What a Fleet promises, one scene at a time. The judge checks all its rules in each.
import { Grid, Planner } from 'anyangle';
import { Fleet, planFleet } from 'anyangle/fleet';
import { toNavPath } from 'anyangle/formats';
import { describe, expect, test } from 'vitest';
import { gap } from './support/oracle.js';
import { at } from './support/routes.js';
import { ShiftJudge } from './support/shift-judge.js';

const cell = (col, row) => at(col + 0.5, row + 0.5);
const open = (width, height) => Array(height).fill('.'.repeat(width)).join('/');
const areIdle =
  (...robots) =>
  () =>
    robots.every(({ state }) => state === 'idle');

function site(map, options) {
  const grid = typeof map === 'string' ? Grid.fromRows(map.split('/')) : map;
  const planner = new Planner(grid, { radius: 0.4 });
  const judge = new ShiftJudge(options);
  const add = (pose, stops, limits) => {
    const robot = judge.add(planner, pose, { speed: 1, ...limits });
    if (stops) robot.go(stops);
    return robot;
  };
  return { grid, planner, judge, add };
}

/** Two aisles between two halls. The upper one is 6 shorter for those that drive along it. */
const AISLES = [open(20, 1), ...Array(3).fill(`..${'#'.repeat(16)}..`), open(20, 1)].join('/');

test('a robot alone takes its own path, at its speed, and tells of each stop', () => {
  const { judge, add } = site('....44....');
  const robot = add(cell(0, 0), [{ at: cell(9, 0), dwell: 2 }, cell(7, 0)]);
  const log = [robot.state];
  while (robot.state !== 'idle')
    for (const { state, stopsMade } of judge.update()) log.push(`${Math.round(judge.seconds)} ${state} ${stopsMade}`);
  expect(log.filter((line) => !line.includes('planning 1'))).toEqual([
    'planning',
    '0 driving 0',
    '15 dwelling 1',
    '17 driving 1',
    '19 idle 2',
  ]);
});

test('a robot with limits turns on the spot, speeds up and brakes', () => {
  const { judge, add } = site(open(12, 1), { step: 0.05 });
  const robot = add({ ...cell(0, 0), yaw: Math.PI }, [cell(10, 0)], { acceleration: 0.5, turnRate: 1 });
  judge.until(areIdle(robot), 20);
  expect(judge.seconds).toBeCloseTo(Math.PI + 10 + 2, 0);
});

test('a robot visits a stop at once, though another will pass there much later', () => {
  const { judge, add } = site(open(30, 3));
  add(cell(25, 1), [{ at: cell(25, 1), dwell: 600 }, cell(0, 1)]);
  const robot = add(cell(0, 1), [{ at: cell(5, 1), dwell: 8 }]);
  judge.until(() => robot.stopsMade === 1, 5.2);
});

test.each([true, false])(
  'eight take turns at the end of a dead end, while a ninth passes by (simulate: %s)',
  (simulate) => {
    const { judge, add } = site(`${open(12, 4)}/#####.######/#####.######/#####.######`, { simulate });
    const robots = [1, 2, 3, 4, 6, 7, 8, 9].map((col) => add(cell(col, 0), [{ at: cell(5, 6), dwell: 4 }]));
    judge.run(10);
    const passer = add(cell(11, 0), [cell(0, 2)]);
    judge.until(areIdle(passer), 25);
    judge.until(areIdle(...robots), 150);
  },
);

test('of several places, the soonest wins', () => {
  const { judge, add } = site(open(20, 3));
  const places = [cell(6, 1), cell(12, 1), cell(19, 1)];
  add(places[0], [{ at: places[0], dwell: 30 }]);
  const robot = add(cell(0, 1), [{ at: places }]);
  judge.until(areIdle(robot), 13);
  expect(robot.position).toEqual(places[1]);
});

test('idle robots in a pass make way and stay idle, but one in the open is left alone', () => {
  const { judge, add } = site('....######....../................/....######......');
  const idlers = [4, 5, 6, 7, 8, 9].map((col) => add(cell(col, 1)));
  const loner = add(cell(2, 1));
  const robot = add(cell(0, 1), [cell(15, 1)]);
  judge.until(() => expect(idlers.every(({ state }) => state === 'idle')).toBe(true) && robot.state === 'idle', 60);
  const other = site(open(10, 3));
  const stander = other.add(cell(5, 1));
  other.judge.until(areIdle(other.add(cell(0, 1), [cell(9, 1)])), 10);
  expect([stander.position, loner.state]).toEqual([cell(5, 1), 'idle']);
});

test('a robot stays at its last stop if nobody needs it, and else goes to its park', () => {
  const { judge, add } = site(open(10, 3));
  const [plain, parking] = [add(cell(0, 0), [cell(9, 0)]), add(cell(0, 2), [cell(9, 2)], { park: cell(3, 2) })];
  judge.run(20);
  expect([plain, parking].map(({ state, position }) => [state, position])).toEqual([
    ['idle', cell(9, 0)],
    ['idle', cell(3, 2)],
  ]);
});

test('a robot that stays is not moved, and the next gets its place when it has left', () => {
  const { judge, add } = site(open(10, 3));
  const charger = { at: cell(9, 1), dwell: Infinity };
  const [first, second] = [add(cell(5, 1), [charger]), add(cell(0, 1), [charger])];
  judge.run(60);
  expect([first.state, first.position, second.state, second.waitsFor]).toEqual([
    'dwelling',
    cell(9, 1),
    'waiting',
    first,
  ]);
  first.go([cell(0, 0)]);
  judge.until(() => second.state === 'dwelling', 12);
});

describe.each([true, false])('with simulate: %s', (simulate) => {
  const convoy = () => {
    const all = site(AISLES, { simulate });
    const robots = [all.add(cell(5, 0), [cell(19, 0)], { acceleration: 1 }), all.add(cell(0, 0), [cell(18, 0)])];
    all.judge.run(1);
    return { ...all, robots };
  };

  test('others go round a halted robot, which goes on when it is resumed', () => {
    const { judge, robots } = convoy();
    robots[0].halt();
    judge.until(areIdle(robots[1]), 40);
    expect(robots[0].state).toBe('halted');
    robots[0].resume();
    judge.until(areIdle(robots[0]), 30);
  });

  test('robots go round a new wall, are blocked by a second, and go on when one opens', () => {
    const { grid, judge, robots } = convoy();
    const walls = [0, 4].map((y) => {
      judge.excuse();
      const wall = grid.addZone({ rect: { x: 12, y, width: 1, height: 1 } });
      judge.run(2);
      expect(robots.some(({ state }) => state === 'blocked')).toBe(y === 4);
      return wall;
    });
    judge.run(10);
    expect(robots.map(({ state, schedule }) => [state, schedule.reason])).toEqual(
      Array(2).fill(['blocked', 'unreachable']),
    );
    walls[1].remove();
    judge.until(areIdle(...robots), 60);
  });

  test('a robot on a detour turns back when the short way opens', () => {
    const { grid, judge, add } = site([open(9, 1), ...Array(30).fill('..#####..'), open(9, 1)].join('/'), { simulate });
    const door = grid.addZone({ rect: { x: 4, y: 0, width: 1, height: 1 } });
    const robot = add(cell(0, 0), [cell(8, 0)]);
    judge.run(2);
    door.remove();
    judge.until(areIdle(robot), 20);
  });

  test('a robot outside the frame stays where it is, and goes on when that returns', () => {
    const { grid, judge, add } = site(open(20, 3), { simulate });
    const robot = add(cell(0, 1), [cell(19, 1)]);
    judge.run(2);
    grid.reframe(20, 3, () => 1, { origin: at(10, 0) });
    judge.excuse();
    judge.run(0.1);
    const { position } = robot;
    judge.run(5);
    expect([robot.state, robot.position]).toEqual(['blocked', position]);
    grid.reframe(30, 3, () => 1, { origin: at(-5, 0) });
    judge.until(areIdle(robot), 20);
  });

  test('a robot that starts a little inside a wall or a neighbour drives away from it', () => {
    const { judge, add } = site(`${'#'.repeat(10)}/${open(10, 3)}`, { simulate });
    judge.overlap = 0.01;
    const parked = add(cell(2, 3));
    const robots = [add(at(0.5, 1.39), [cell(9, 1)]), add(at(1.71, 3.5), [cell(9, 3)], { turnRate: 1 })];
    judge.until(areIdle(...robots), 25);
    expect(gap(parked.position, cell(2, 3))).toBeLessThan(0.02);
  });
});

test.each([
  [4, 0.5],
  [300, 4.5],
])('behind a robot that stalls for %d s, the next drives along y = %d', (seconds, y) => {
  const { judge, add } = site(AISLES, { simulate: false });
  const [late, next] = [add(cell(5, 0), [cell(19, 0)]), add(cell(0, 0), [cell(18, 0)])];
  judge.records.get(late).driver.stalledUntil = seconds;
  judge.until(() => next.position.x > 10, 50);
  expect(Math.abs(next.position.y - y)).toBeLessThan(0.2);
});

test('a robot that is reported off its course takes the ground from those that were cleared for it', () => {
  const { judge, add } = site(open(20, 5), { simulate: false });
  const [lost, other] = [add(cell(0, 4), [cell(19, 4)]), add(cell(0, 1), [cell(19, 1)])];
  judge.run(3);
  Object.assign(judge.records.get(lost).driver, { position: at(5.5, 1.5), way: [] });
  judge.excuse();
  judge.until(areIdle(lost, other), 30);
});

describe('ground that is taken back from a real robot is given to nobody while it brakes', () => {
  test.each([
    ['a halt', 0.1, ({ robot }) => robot.halt()],
    ['a halt, at 100 reports a second', 0.01, ({ robot }) => robot.halt()],
    ['one wild report', 0.1, ({ robot, x }) => robot.report(at(x, 5.9))],
    ['a new wall', 0.1, ({ grid }) => grid.addZone({ rect: { x: 9, y: 0, width: 1, height: 11 } })],
  ])('after %s', (_name, step, disturb) => {
    const grid = new Grid(30, 11);
    const planner = new Planner(grid, { radius: 0.4 });
    const fleet = new Fleet({ simulate: false });
    const robot = fleet.add(planner, cell(0, 5), { speed: 2, acceleration: 0.4 });
    const crosser = fleet.add(planner, cell(10, 4), { speed: 1 });
    robot.go([cell(29, 5)]);
    let [x, speed] = [0.5, 2];
    const drive = () => {
      x += speed * step;
      robot.report(at(x, 5.5));
      robot.report(at(x, 5.5));
      fleet.update(step);
    };
    fleet.update(0);
    while (x < 6.4) drive();
    disturb({ robot, grid, x });
    fleet.update(0);
    robot.halt();
    crosser.go([cell(10, 10)]);
    // It slides 5 further, through the crossing.
    for (; x < 10.5; speed -= 0.4 * step) {
      drive();
      expect(crosser.cleared.at(-1).y).toBeLessThanOrEqual(4.7 + 1e-6);
    }
    [x, speed] = [11.4, 0];
    for (let time = 0; time < 10; time += step) {
      crosser.report(crosser.cleared.at(-1));
      drive();
    }
    expect(crosser.position).toEqual(cell(10, 10));
  });
});

test.each([0.01, 0.03])('two swap at a bay, though their controllers stop %d short', (shortBy) => {
  const { judge, add } = site('........./####.####', { simulate: false });
  const robots = [add(cell(0, 0), [cell(8, 0)]), add(cell(8, 0), [cell(0, 0)], { turnRate: 2 })];
  for (const { driver } of judge.records.values()) driver.shortBy = shortBy;
  judge.until(areIdle(...robots), 40);
});

test.each([at(6.65, 1.5), at(6.5, 0.6), at(8.5, 1.5)])('a robot that a link sets down at %o goes on', (position) => {
  const { grid, judge, add } = site(Array(3).fill('.....#.....').join('/'), { simulate: false });
  grid.addLink(cell(4, 1), cell(6, 1));
  const robot = add(cell(0, 1), [cell(10, 1)]);
  judge.until(() => robot.cleared.at(-1).byLink, 6);
  robot.report(cell(5, 1));
  expect(robot.cleared).toMatchObject([cell(5, 1), { ...cell(6, 1), byLink: true }]);
  Object.assign(judge.records.get(robot).driver, { position, way: [] });
  judge.excuse();
  judge.update();
  expect(robot.cleared.every(({ x }) => x > 6)).toBe(true);
  judge.until(areIdle(robot), 6);
});

test.each([true, false])('a robot that is pushed off its charger goes back (simulate: %s)', (simulate) => {
  const { judge, add } = site(open(10, 3), { simulate });
  const robot = add(cell(7, 1), [{ at: cell(9, 1), dwell: Infinity }]);
  judge.run(5);
  Object.assign(judge.records.get(robot).driver ?? {}, { position: cell(6, 1) });
  robot.report(cell(6, 1));
  judge.excuse();
  judge.run(5);
  expect([robot.state, robot.stopsMade]).toEqual(['dwelling', 1]);
  expect(gap(robot.position, cell(9, 1))).toBeCloseTo(0);
});

test.each([Infinity, 20])('a robot that dwells for %d s is not disturbed by one added too close', (dwell) => {
  const { judge, add } = site(open(10, 3));
  judge.overlap = 0.05;
  const robot = add(cell(4, 1), [{ at: cell(5, 1), dwell }]);
  judge.run(3);
  const other = add(at(4.75, 1.5), [cell(0, 1)]);
  judge.until(areIdle(other), 6);
  expect([robot.state, robot.position]).toEqual(['dwelling', cell(5, 1)]);
});

test('ground that is taken back is kept for a second, and then for the time that braking takes', () => {
  const planner = new Planner(new Grid(20, 9), { radius: 0.4 });
  const fleet = new Fleet({ simulate: false });
  const robot = fleet.add(planner, cell(0, 4), { speed: 1, acceleration: 1 });
  const crosser = fleet.add(planner, cell(3, 3), { speed: 1 });
  robot.go([cell(19, 4)]);
  fleet.update(0);
  robot.halt();
  crosser.go([cell(3, 8)]);
  const mayCrossAfter = (seconds) => {
    for (let tick = 0; tick < 10 * seconds; tick++) {
      robot.report(cell(0, 4));
      fleet.update(0.1);
    }
    return crosser.cleared.at(-1).y > 4;
  };
  expect([mayCrossAfter(1.8), mayCrossAfter(0.5)]).toEqual([false, true]);
});

test('nobody waits for a robot that has been removed', () => {
  const { judge, add } = site('..........');
  const [gone, robot] = [add(cell(5, 0)), add(cell(0, 0), [cell(9, 0)])];
  gone.halt();
  judge.until(() => robot.waitsFor === gone, 10);
  robot.halt();
  judge.run(1);
  judge.remove(gone);
  robot.resume();
  expect(robot.state).toBe('planning');
});

test('a robot speeds up again when slow ground is gone', () => {
  const { grid, judge, add } = site(open(20, 1));
  const robot = add(cell(0, 0), [cell(19, 0)]);
  judge.run(1);
  const spill = grid.addZone({ rect: { x: 0, y: 0, width: 20, height: 1 } }, { cost: 20 });
  judge.excuse();
  judge.run(1);
  spill.remove();
  judge.until(areIdle(robot), 19);
});

test('robots whose reports are noisy keep working', () => {
  const planner = new Planner(Grid.fromRows(AISLES.split('/')), { radius: 0.35 });
  const fleet = new Fleet({ simulate: false, gap: 0.1 });
  const trips = [0, 1, 18, 19].map((col) => ({ position: cell(col, 2), goal: cell(19 - col, 3) }));
  const robots = trips.map(({ position, goal }) => {
    const robot = fleet.add(planner, position, { speed: 1 });
    robot.go([goal, position]);
    return robot;
  });
  for (let tick = 0; tick < 900; tick++) {
    for (const [index, trip] of trips.entries()) {
      const next = robots[index].cleared.slice(1).find((point) => gap(point, trip.position) > 1e-9) ?? trip.position;
      const share = Math.min(1, 0.1 / gap(next, trip.position));
      const { x, y } = trip.position;
      trip.position = at(x + share * (next.x - x), y + share * (next.y - y));
      robots[index].report(
        at(trip.position.x + 0.02 * Math.sin(7 * tick), trip.position.y + 0.02 * Math.cos(11 * tick)),
      );
      for (const other of trips.slice(0, index)) expect(gap(trip.position, other.position)).toBeGreaterThan(0.7);
    }
    fleet.update(0.1);
  }
  expect(robots.map(({ stopsMade }) => stopsMade)).toEqual([2, 2, 2, 2]);
});

test.each([true, false])('a robot that is halted at a stop finishes its dwell afterwards: simulate %s', (simulate) => {
  const fleet = new Fleet({ simulate });
  const robot = fleet.add(new Planner(new Grid(10, 3), { radius: 0.4 }), cell(1, 1), { speed: 1 });
  const statesIn = (seconds) => Array.from({ length: 10 * seconds }, () => fleet.update(0.1).map(({ state }) => state));
  robot.go([{ at: cell(1, 1), dwell: 8 }]);
  expect(statesIn(2).flat()).toEqual(['dwelling']);
  robot.halt();
  statesIn(30);
  robot.resume();
  expect([statesIn(5).flat(), statesIn(2).flat()]).toEqual([[], ['idle']]);
});

test.each([
  ['is pushed aside', (robot) => robot.report(cell(2, 1))],
  ['is roped off', (_robot, grid) => grid.addZone({ circle: { ...cell(1, 1), radius: 1 } })],
])('a robot that %s while it is halted at a stop makes that stop again', (_, disturb) => {
  const grid = new Grid(10, 3);
  const fleet = new Fleet();
  const robot = fleet.add(new Planner(grid, { radius: 0.4 }), cell(1, 1), { speed: 1 });
  robot.go([{ at: cell(1, 1), dwell: 8 }]);
  fleet.update(2);
  robot.halt();
  const zone = disturb(robot, grid);
  fleet.update(1);
  zone?.remove();
  robot.resume();
  fleet.update(5);
  expect([robot.state, robot.position]).toEqual(['dwelling', cell(1, 1)]);
  expect(fleet.update(5).map(({ state, stopsMade }) => [state, stopsMade])).toEqual([['idle', 1]]);
});

test('the poses that a real robot is sent face its way, though it is reported beside its line', () => {
  const fleet = new Fleet({ simulate: false, gap: 0.2 });
  const planner = new Planner(new Grid(40, 12, { cellSize: 0.5 }), { radius: 0.35 });
  const robot = fleet.add(planner, { x: 1, y: 3, yaw: 2 }, { speed: 1, acceleration: 0.5 });
  const firstYaw = () => {
    const { z, w } = toNavPath(robot.cleared, { frameId: 'map' }).poses[0].pose.orientation;
    return 2 * Math.atan2(z, w);
  };
  expect(firstYaw()).toBeCloseTo(2);
  robot.go([at(19, 3)]);
  for (let x = 1; x < 18; x += 0.047) {
    robot.report({ x, y: 3.02, yaw: 0 });
    fleet.update(0.1);
    expect(Math.abs(firstYaw())).toBeLessThan(0.1);
  }
});

test.each([
  ['goal-blocked', cell(5, 0), cell(0, 0)],
  ['goal-outside', cell(50, 0), cell(0, 0)],
  ['unreachable', cell(7, 0), cell(0, 0)],
  ['start-blocked', cell(0, 0), cell(5, 0)],
])(`a blocked robot's schedule has the planner's reason, %s`, (reason, stop, start) => {
  const fleet = new Fleet();
  const robot = fleet.add(new Planner(Grid.fromRows(['....###..']), { radius: 0.4 }), start, { speed: 1 });
  robot.go([stop]);
  fleet.update(1);
  expect([robot.state, robot.schedule.reason]).toEqual(['blocked', reason]);
});

test('a link is a stretch of its own, and toNavPath takes what is cleared and a schedule', () => {
  const { grid, judge, add } = site('.....#.....');
  grid.addLink(cell(4, 0), cell(6, 0), { cost: 3 });
  const robot = add(cell(0, 0), [cell(10, 0)]);
  judge.run(0.1);
  const xsOf = (way) =>
    toNavPath(way, { frameId: 'map', spacing: 1 }).poses.map(({ pose }) => +pose.position.x.toFixed(1));
  expect([xsOf(robot.cleared), xsOf(robot.schedule)]).toEqual([
    [0.6, 1.6, 2.5, 3.5],
    [3.5, 4.5, 6.5, 7.5, 8.5, 9.5, 10.5],
  ]);
  judge.run(5);
  expect(robot.cleared).toMatchObject([cell(4, 0), { ...cell(6, 0), byLink: true }]);
  judge.until(areIdle(robot), 7);
});

describe('a body that is parked', () => {
  const byBoth = (planner, start, goal, body) => {
    const obstacles = [{ radius: planner.radius, points: [{ ...body, time: 0 }] }];
    const fleet = new Fleet();
    fleet.add(planner, body, { speed: 1 }).halt();
    const robot = fleet.add(planner, start, { speed: 1 });
    robot.go([goal]);
    fleet.update(0);
    return [planFleet([{ planner, start, goal, speed: 1 }], { obstacles })[0], robot.schedule].map(
      ({ status, reason }) => reason ?? status,
    );
  };

  test('in the near door sends a robot to the far one', () => {
    const grid = Grid.fromCosts(400, 400, (col, row) => (col === 200 && row !== 2 && row !== 200 ? Infinity : 1));
    expect(byBoth(new Planner(grid, { radius: 0.4 }), cell(190, 2), cell(210, 2), cell(200, 2))).toEqual([
      'found',
      'found',
    ]);
  });

  test('in the mouth of a bay shuts it', () => {
    const grid = Grid.fromCosts(600, 300, (col, row) => (col >= 560 && (row < 140 || row >= 156) ? Infinity : 1), {
      cellSize: 0.05,
    });
    expect(byBoth(new Planner(grid, { radius: 0.3 }), at(1, 1), at(29.6, 7.4), at(28.3, 7.4))).toEqual([
      'crowded',
      'crowded',
    ]);
  });
});

describe('bad input is refused, and changes nothing', () => {
  const add = (pose, options) => (_robot, fleet, planner) => fleet.add(planner, pose, { speed: 1, ...options });

  test.each([
    [(robot) => robot.go(cell(1, 1)), /stops must be an array/],
    [(robot) => robot.go([cell(1, 1), null]), /stops\[1\] must be a point, or/],
    [(robot) => robot.go([{ at: [] }]), /stops\[0\].at must be/],
    [(robot) => robot.go([{ at: [at(1, NaN)] }]), /stops\[0\].at\[0\].y must be/],
    [(robot) => robot.go([{ at: cell(1, 1), dwell: -1 }]), /dwell must be a number from 0 up/],
    [(robot) => robot.go([{ at: cell(1, 1), wait: 1 }]), /no option "wait"/],
    [(robot) => robot.go([{ ...cell(1, 1), dwell: 1 }]), /stops\[0\] has a dwell/],
    [(robot) => robot.go([{ at: { ...cell(1, 1), dwell: 1 } }]), /stops\[0\].at has a dwell/],
    [(robot) => robot.go([{ at: cell(1, 1), dwell: Infinity }, cell(2, 1)]), /would never be made/],
    [(robot) => robot.report(at(NaN, 1)), /pose.x must be/],
    [(robot) => robot.report({ ...cell(5, 0), yaw: NaN }), /pose.yaw must be/],
    [add(at(1.2, 1.7)), /overlaps robots\[0\]/],
    [add(cell(3, 1)), /ground that robots\[0\] is cleared for/],
    [add(cell(9, 0), { speed: 0 }), /speed must be/],
    [add(cell(9, 0), { turnRate: 0 }), /turnRate must be above 0/],
    [add(cell(9, 0), { mass: 1 }), /no option "mass"/],
    [(_robot, fleet) => fleet.update(-1), /seconds must be/],
    [(_robot, fleet) => fleet.update(1, { time: 5 }), /no option "time"/],
    [() => new Fleet({ gap: -1 }), /gap must be/],
  ])('%#', (call, error) => {
    const { judge, planner, add: addRobot } = site(open(10, 3));
    const robot = addRobot(cell(0, 1), [cell(8, 1)]);
    judge.run(1);
    expect(() => call(robot, judge.fleet, planner)).toThrow(error);
    judge.until(areIdle(robot), 7.2);
    expect([robot.position, judge.fleet.robots]).toEqual([cell(8, 1), [robot]]);
  });

  test('to a robot that has been removed', () => {
    const { judge, add: addRobot } = site('..........');
    const [gone, robot] = [addRobot(cell(5, 0)), addRobot(cell(0, 0), [cell(9, 0)])];
    gone.halt();
    judge.run(30);
    judge.remove(gone);
    for (const call of ['go', 'report', 'halt', 'resume']) expect(() => gone[call]([])).toThrow(/has been removed/);
    judge.until(areIdle(robot), 9.2);
  });
});
