// Work for a fleet: small puzzles, seeded shifts with every feature mixed, and a day's jobs in a warehouse.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { framing, seeded } from './random.js';
import { gap } from './oracle.js';
import { ShiftJudge } from './shift-judge.js';

export const shuffled = (random, list) =>
  list
    .map((item) => [random.next(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** Can bodies that each take one cell reach their goals, by stepping one at a time to a cell beside them? */
export function isSolvable(rows, starts, goals) {
  const width = rows[0].length + 1;
  const cellOf = ({ x, y }) => Math.floor(y) * width + Math.floor(x);
  const isFree = (cell) => rows[Math.floor(cell / width)]?.[cell % width] === '.';
  const keyOf = (cells) => cells.reduce((key, cell) => key * 128 + cell, 0);
  const wanted = keyOf(goals.map(cellOf));
  const positions = [starts.map(cellOf)];
  const seen = new Set([keyOf(positions[0])]);
  for (const cells of positions) {
    if (seen.has(wanted)) return true;
    for (const [body, cell] of cells.entries()) {
      for (const next of [cell - 1, cell + 1, cell - width, cell + width]) {
        const moved = isFree(next) && !cells.includes(next) && cells.with(body, next);
        if (moved && seen.size < seen.add(keyOf(moved)).size) positions.push(moved);
      }
    }
  }
  return seen.has(wanted);
}

/** A small map with many walls, and trips for two to four between its cells' centres. Nothing if they cannot all be made. */
export function puzzle(random) {
  const rows = random.rows(random.integer(3, 8), random.integer(2, 6), random.pick([0.25, 0.35, 0.45]));
  const planner = new Planner(Grid.fromRows(rows));
  const free = rows.flatMap((line, y) =>
    [...line].flatMap((cell, x) => (cell === '.' ? { x: x + 0.5, y: y + 0.5 } : [])),
  );
  const first = random.pick(free);
  const region = free.filter((cell) => planner.connected(first, cell));
  const count = random.integer(2, 4);
  const [starts, goals] = [0, 1].map(() => shuffled(random, region).slice(0, count));
  const radius = random.pick([0.3, 0.4, 0.45, 0.5]);
  return region.length > count && isSolvable(rows, starts, goals) ? { rows, starts, goals, radius } : undefined;
}

/** Plays a shift in which anything may happen, then clears the site of all that cannot move, and waits for every job to end. */
export function mixedShift(random, seconds = 60) {
  const [width, height] = [random.integer(12, 24), random.integer(10, 18)];
  const frame = random.frame();
  const { cellSize, toWorld } = framing(frame);
  // Pillars and shelves with wide ways round them, so that there is always room to pass.
  const ground = random.rows(width, height, 0, random.pick(['.', '.', '......2']));
  const shelf = random.integer(1, 3);
  const isShelf = (col, row) => row % 5 === 4 && col % (shelf + 4) >= 4 && row < height - 4 && col < width - 4;
  const grid = Grid.fromCosts(
    width,
    height,
    (col, row) => (isShelf(col, row) ? Infinity : Number(ground[row][col]) || 1),
    frame,
  );
  const anywhere = () => toWorld({ x: random.length(width), y: random.length(height) });
  const disc = (most) => ({ circle: { ...anywhere(), radius: cellSize * (0.2 + random.length(most)) } });
  for (let lanes = random.pick([0, 0, 2]); lanes > 0; lanes--)
    grid.addZone(disc(4), { direction: { x: random.pick([-1, 1]), y: random.integer(-1, 1) }, against: 3 });
  if (random.next() < 0.3) {
    const options = { cost: cellSize * random.pick([0, 2]), oneWay: random.next() < 0.3 };
    grid.addLink(grid.center(1, 1), grid.center(width - 2, height - 2), options);
  }
  const planners = [0, 1].map(() => {
    const margin = random.pick([undefined, undefined, undefined, { distance: cellSize, cost: 2 }]);
    return new Planner(grid, {
      radius: cellSize * random.pick([0.25, 0.4, 0.5, 0.75, 0.2 + 0.5 * random.next()]),
      margin,
    });
  });
  const judge = new ShiftJudge({
    gap: cellSize * random.pick([0, 0, 0.1]),
    simulate: random.next() < 0.6,
    step: random.pick([0.1, 0.1, 0.05, 0.25]),
    budget: random.pick([undefined, undefined, { expansions: 300 }]),
  });
  const { fleet, records } = judge;
  const stations = [anywhere(), anywhere()];
  const placeFor = (planner) => planner.nearestPoint(random.next() < 0.4 ? random.pick(stations) : anywhere());
  const giveJob = (robot) => {
    const { planner } = records.get(robot);
    const stop = () => ({
      at: random.next() < 0.2 ? [placeFor(planner), placeFor(planner)] : placeFor(planner),
      dwell: random.pick([0, 1, 3]),
    });
    const stops = Array.from({ length: random.integer(0, 3) }, stop);
    robot.go(stops);
    records.get(robot).stops = stops;
  };
  const addRobot = () => {
    const planner = random.pick(planners);
    const pose = { ...planner.nearestPoint(anywhere()), yaw: random.length(6) - 3 };
    const isFree = fleet.robots.every(({ cleared }) => cleared.length === 1 && gap(cleared[0], pose) >= 1.7 * cellSize);
    const limits = random.pick([
      {},
      { acceleration: cellSize },
      { acceleration: 2 * cellSize, turnRate: 1.5 },
      { turnRate: 3 },
    ]);
    const park = random.next() < 0.2 ? planner.nearestPoint(anywhere()) : undefined;
    if (!isFree) return;
    const speed = cellSize * random.pick([1, 2, 0.7 + random.next()]);
    const robot = judge.add(planner, pose, { speed, ...limits, park });
    const shortBy = judge.gap > 0 ? random.pick([0, 0.05 * planner.radius]) : 0;
    Object.assign(records.get(robot).driver ?? {}, { shortBy });
    giveJob(robot);
  };
  for (let count = random.integer(2, 10); count > 0; count--) addRobot();

  const zones = [];
  const events = [
    giveJob,
    giveJob,
    (robot) => robot.halt(),
    (robot) => robot.resume(),
    (robot) => fleet.robots.length > 2 && random.next() < 0.3 && judge.remove(robot),
    () => {
      zones.push(grid.addZone(disc(1.5), random.pick([{}, {}, { cost: 3 }])));
      judge.excuse();
    },
    () => {
      zones.shift()?.remove();
      judge.excuse();
    },
    (robot) => Object.assign(records.get(robot).driver ?? {}, { stalledUntil: judge.seconds + random.length(12) }),
    (robot) => Object.assign(records.get(robot).driver ?? {}, { silentUntil: judge.seconds + random.length(4) }),
  ];
  const update = () => {
    for (const robot of judge.update()) {
      const { stops, before } = records.get(robot);
      if (robot.stopsMade <= before.stopsMade) continue;
      const isThere = (place) => gap(place, robot.position) <= Math.max(2 * judge.step, 0.1) * cellSize;
      assert.ok([stops[robot.stopsMade - 1].at].flat().some(isThere), 'a stop is made where it is');
    }
  };
  while (judge.seconds < seconds) {
    if (random.next() < judge.step / 2) random.pick(events)(random.pick(fleet.robots));
    for (const robot of fleet.robots) if (robot.state === 'idle' && random.next() < judge.step) giveJob(robot);
    update();
  }
  for (const zone of zones) zone.remove();
  judge.excuse();
  for (const robot of fleet.robots) robot.resume();
  judge.until(() => fleet.robots.every(({ state }) => state === 'idle'), 600);
}

/** Each robot has its own list of jobs: a shelf, and then a station. */
function jobsFor({ shelves, stations }, index) {
  const random = seeded(100 + index);
  return () => [
    { at: random.pick(shelves), dwell: 5 },
    { at: random.pick(stations), dwell: 8 },
  ];
}

/** The jobs that the robots would do at speed 1, if they met nobody. */
export function jobsAlone({ fleet }, site, seconds) {
  let jobs = 0;
  for (const [index, { position }] of fleet.robots.entries()) {
    const nextJob = jobsFor(site, index);
    for (let time = 0, from = position; ; jobs++) {
      for (const { at, dwell } of nextJob()) {
        time += site.planner.findPath(from, at).cost + dwell;
        from = at;
      }
      if (time > seconds) break;
    }
  }
  return jobs;
}

/** Keeps every robot busy. Returns the jobs that were done. */
export function playJobs(judge, site, seconds, beforeUpdate = () => undefined) {
  const lists = new Map(judge.fleet.robots.map((robot, index) => [robot, jobsFor(site, index)]));
  let jobs = 0;
  for (const [robot, nextJob] of lists) robot.go(nextJob());
  for (let tick = 0; judge.seconds < seconds; tick++) {
    beforeUpdate(tick);
    for (const robot of judge.update().filter(({ state }) => state === 'idle')) {
      jobs++;
      robot.go(lists.get(robot)());
    }
  }
  return jobs;
}
