// Scenes in which a crowd could stop for good. Times are simulated.
import assert from 'node:assert/strict';
import { Planner } from 'anyangle';
import { gap } from './oracle.js';

const WALL = Infinity;
const allAre = (units, state) => () => units.every((unit) => unit.state === state);
const atMost = (value, most, what) => assert.ok(value <= most, `${what}: ${value} is over ${most}`);
const run = (judge, seconds, eachFrame) => {
  const end = judge.seconds + seconds;
  judge.until(() => judge.seconds >= end, seconds + 1, eachFrame);
};
const withCounts = (name, counts, scene) =>
  Object.fromEntries(counts.map((count) => [`${name}, with ${count}`, (...stages) => scene(count, ...stages)]));

const bay = (stage) => stage.map(20, 9, (col, row) => (col <= 2 && row !== 4 ? WALL : 1));

/** Each shuttles between a place of its own and the end of a dead end, where it holds for a second. */
function dock(count, stage) {
  const judge = bay(stage);
  const radius = 0.4;
  const workers = Array.from({ length: count }, (_, index) => {
    const home = [17.5 + Math.floor(index / 9) * (count > 18 ? -1.5 : 1.5), 0.5 + (index % 9)];
    return { unit: stage.add(...home, { radius }), home, loads: 0, isLoaded: false };
  });
  for (const { unit } of workers) unit.moveTo(stage.at(0.5, 4.5));
  run(judge, 600, (seconds) => {
    for (const worker of workers) {
      const { unit, home, isLoaded } = worker;
      if (unit.state === 'holding' && seconds >= worker.leavesAt) {
        Object.assign(worker, { loads: worker.loads + 1, isLoaded: true });
        unit.moveTo(stage.at(...home));
      } else if (unit.state === 'arrived' && isLoaded) {
        worker.isLoaded = false;
        unit.moveTo(stage.at(0.5, 4.5));
      } else if (unit.state === 'arrived') {
        atMost(stage.gapTo(unit, 0.5, 4.5), radius, 'gap to the dock');
        worker.leavesAt = seconds + 1;
        unit.hold();
      }
    }
  });
  const loads = workers.map((worker) => worker.loads);
  atMost(
    count > 1 ? 130 : 45,
    loads.reduce((sum, each) => sum + each),
    `loads of ${loads}`,
  );
  for (const { unit } of workers) unit.stop();
  return { isJam: true };
}

function parked(count, stage) {
  const length = Math.max(6, count);
  const judge = stage.map(length + 16, 9, (col, row) => (col >= 8 && col < 8 + length && row !== 4 ? WALL : 1));
  const places = Array.from({ length: count }, (_, index) => [8.5 + index, 4.5]);
  const units = places.map((place) => stage.add(...place, { radius: 0.45 }));
  for (const unit of units) unit.moveTo(unit.position);
  judge.rest();
  const friend = stage.add(2.5, 4.5, { radius: 0.45 });
  friend.moveTo(stage.at(length + 14.5, 4.5));
  judge.until(allAre([friend], 'arrived'), 10 + length);
  judge.until(allAre(units, 'arrived'), 10 + 3 * count);
  for (const [index, place] of places.entries()) atMost(stage.gapTo(units[index], ...place), 0.5, 'gap');
  return { isJam: true, isBrief: true };
}

/** The playground's field, with doors of these rows. */
function field(stage, doors) {
  return stage.map(48, 26, (col, row) => {
    if ((col === 23 || col === 24) && !doors.includes(row)) return WALL;
    if (row === 21 || row === 22) return 0.5;
    return Math.hypot(col - 17, row - 5) < 4.5 || Math.hypot(col - 31, row - 15) < 3.5 ? 3 : 1;
  });
}
const WIDE_DOORS = [3, 4, 12, 13, 21, 22];
const SMALL = { radius: 0.35, speed: 5 };

/** One that holds the very middle of a wide door, so that 0.65 is left on either side. */
const guard = (stage, y) => stage.crowd.add(stage.planner(SMALL.radius), stage.exactly(24, y), { speed: 5 }).hold();

const plug = (homes) => (stage) => {
  const judge = field(stage, [3, 12, 21]);
  const teams = homes.map((x) => ({
    x,
    large: stage.heap(x, 13, 4, { radius: 0.7, speed: 4 }),
    small: stage.heap(x, 13, 46, SMALL),
  }));
  judge.rest();
  for (const { x, large, small } of teams) stage.crowd.moveGroup([...large, ...small], stage.at(48 - x, 13));
  judge.until(() => teams.every(({ small }) => allAre(small, 'arrived')()), 120);
  judge.rest();
  for (const { x, large, small } of teams) {
    assert.ok(allAre(large, 'blocked')(), judge.census());
    for (const unit of small) atMost(stage.gapTo(unit, 48 - x, 13), 6, 'gap');
  }
  return { isJam: true };
};

function wedge(count, stage) {
  const judge = field(stage, WIDE_DOORS);
  guard(stage, 13);
  const units = stage.heap(14, 13, count, SMALL);
  stage.crowd.moveGroup(units, stage.at(34, 13));
  judge.until(allAre(units, 'arrived'), 40);
  return { isJam: true, isBrief: true };
}

function siege(count, stage) {
  const judge = field(stage, WIDE_DOORS);
  for (const y of [4, 13, 22]) guard(stage, y);
  const units = stage.heap(8, 13, count, SMALL);
  stage.crowd.moveGroup(units, stage.at(40, 13));
  const there = judge.until(() => units.some((unit) => stage.where(unit).x > 22.5), 20);
  atMost(judge.rest() - there, 10, 'seconds until all stand');
  assert.ok(allAre(units, 'waiting')(), judge.census());
  return { isJam: true, isBrief: true };
}

function formation(count, stage) {
  const judge = stage.map(60, 20, (col, row) => (row === 8 && col >= 20 && col < 40 ? WALL : 1));
  const units = Array.from({ length: count }, (_, index) =>
    stage.add(26 + 2 * (index % 3), 13 + 2 * Math.floor(index / 3), { radius: 0.35 }),
  );
  stage.crowd.moveGroup(units, stage.at(30, 9.4), { formation: 'keep' });
  judge.until(allAre(units, 'arrived'), 10);
  return { isBrief: true };
}

function breach(count, stage) {
  const judge = stage.map(40, 40);
  const gate = stage.wall(20, 4, 1, 3);
  stage.wall(20, 0, 1, 4);
  stage.wall(20, 7, 1, 30);
  const units = stage.heap(5, 5.5, count);
  for (const unit of units) unit.moveTo(stage.at(35, 5.5));
  run(judge, 1);
  gate.remove();
  judge.until(allAre(units, 'arrived'), 20, () => {
    for (const unit of units) atMost(stage.where(unit).y, 15, 'how far it went round');
  });
  return { isBrief: true };
}

/** How many of 300 get through a gap and past a maze in 45 s. */
function maze(stage, isBuilt) {
  const judge = stage.map(90, 30, (col, row) => (col === 20 && row !== 15 ? WALL : 1));
  const towers = Array.from({ length: 45 }, (_, index) => [
    66 + 4 * (index % 3),
    (index % 3 === 1 ? 12 : 3) + Math.floor(index / 3),
  ]);
  if (isBuilt) for (const [x, y] of towers.splice(0)) stage.wall(x, y, 1, 1);
  const units = stage.heap(10, 15, 300, { radius: 0.3 });
  for (const unit of units) unit.moveTo(stage.at(86, 15));
  for (let second = 0; second < 45; second++) {
    run(judge, 1);
    if (towers.length > 0) stage.wall(...towers.shift(), 1, 1);
  }
  return units.filter((unit) => stage.where(unit).x > 21).length;
}

export const GOING_SCENES = {
  Two(stage) {
    const judge = stage.rows('....#.#/..#..#./..###../......./.#.#.##/.#.....');
    const ends = [stage.exactly(1.5, 3.5), stage.exactly(5.5, 3.5)];
    const units = ends.map((end) => stage.crowd.add(stage.planner(0.5), end, { speed: 3 }));
    for (const [index, unit] of units.entries()) unit.moveTo(ends[1 - index]);
    judge.until(allAre(units, 'arrived'), 15);
    return { isBrief: true };
  },

  ...withCounts('Dock', [1, 4, 7, 8, 9, 16, 30], dock),

  Rally(stage) {
    const judge = bay(stage);
    const units = [];
    while (units.length < 20) {
      units.push(stage.add(0.5, 4.5));
      units.at(-1).moveTo(stage.at(4.5, 4.5));
      run(judge, 1);
    }
    judge.rest();
    for (const unit of units)
      assert.ok(unit.state === 'arrived' && stage.where(unit).x > 3, 'One has stayed in the bay.');
    return { isJam: true };
  },

  ...withCounts('Parked', [1, 6, 7, 8, 9], parked),

  ...withCounts('Giant', [1, 7, 8, 9, 30], (count, stage) => {
    const judge = stage.map(30, 20, (col, row) => (col === 15 && ![4, 5, 16].includes(row) ? WALL : 1));
    const giant = stage.add(15.5, 5, { radius: 0.75 });
    const [post, units] = [giant.position, stage.heap(8, 5, count, { radius: 0.3 })];
    for (const unit of units) unit.moveTo(stage.at(24, 5));
    judge.until(allAre(units, 'arrived'), 40);
    atMost(gap(giant.position, post), 0.2, 'the giant was moved');
    return { isJam: true, isBrief: true };
  }),

  Plug: plug([8]),
  'Plug, swapped': plug([8, 40]),
  ...withCounts('Wedge', [1, 7, 8, 9, 30], wedge),
  ...withCounts('Siege', [1, 7, 8, 9, 47], siege),
  ...withCounts('Formation at a wall', [1, 7, 8, 9], formation),
  ...withCounts('Breach', [1, 7, 8, 9, 30], breach),

  'A gap between holders that is just wide enough'(stage) {
    const judge = stage.map(20, 9);
    for (const y of [0.6, 1.8, 3, 4.2, 5.4, 6.6]) stage.add(10.3, y, { radius: 0.55 }).hold();
    stage.add(10.3, 8.4, { radius: 0.55 }).hold();
    const unit = stage.add(3, 2.4, { radius: 0.3 });
    unit.moveTo(stage.at(17, 2.4));
    judge.until(allAre([unit], 'arrived'), 12);
    return { isBrief: true };
  },

  ...withCounts('Fog', [1, 8], (count, stage) => {
    // Houses whose yards open towards the scout, so that it walks into one after another.
    const isHouse = (col, row) =>
      col > 8 && col < 56 && ((col % 8 === 7 && row % 9 < 7) || (col % 8 > 3 && row % 9 === 6));
    const judge = stage.map(64, 36, (col, row) => (isHouse(col, row) ? WALL : 1));
    const seen = new Set();
    const fog = stage.grid.view((col, row, cost) => (seen.has(`${col} ${row}`) ? cost : 1));
    const planner = new Planner(fog, { radius: 0.4 });
    const scouts = Array.from({ length: count }, (_, index) =>
      stage.crowd.add(planner, stage.at(2, 2 + index), { speed: 3 }),
    );
    for (const scout of scouts) scout.moveTo(stage.at(61, 30));
    judge.until(allAre(scouts, 'arrived'), 50, () => {
      const known = seen.size;
      for (const { position } of scouts) {
        const [col, row] = [position.x, position.y].map(Math.floor);
        for (let near = 0; near < 49; near++) seen.add(`${col - 3 + (near % 7)} ${row - 3 + Math.floor(near / 7)}`);
      }
      if (seen.size === known) return;
      fog.refresh();
      judge.edited();
    });
    return { isBrief: true, isJam: true };
  }),

  Maze(stage, another) {
    // Moving the start by a tenth of a cell changes either count by up to a twentieth.
    atMost(0.9 * maze(another(), true), maze(stage, false), 'those who pass a built maze, less a tenth');
    return { isJam: true };
  },

  Follower(stage) {
    const judge = stage.map(70, 9);
    const [follower, leader] = [stage.add(2, 4.5, { speed: 5 }), stage.add(5, 4.5, { speed: 4 })];
    leader.moveTo(stage.at(68, 4.5));
    follower.moveTo(leader, { within: 1.5 });
    run(judge, 3);
    run(judge, 10, () => {
      atMost(Math.abs(Math.hypot(follower.velocity.x, follower.velocity.y) - 4), 0.2, 'change of pace');
      assert.equal(follower.state, 'arrived');
    });
  },
};
