// What games ask of a crowd. The judge checks every frame, and each scene what it must show. Times are simulated.
import assert from 'node:assert/strict';
import { GOING_SCENES } from './going-scenes.js';
import { gap, isLegalSegment } from './oracle.js';
import { seeded } from './random.js';

const WALL = Infinity;
const allAre = (units, state) => () => units.every((unit) => unit.state === state);
const count = (units, state) => units.filter((unit) => unit.state === state).length;
const atMost = (value, most, what) => assert.ok(value <= most, `${what}: ${value} is over ${most}`);

/** The playground's field, with its three doors. */
function swap(stage, block) {
  const ground = (col, row) => {
    if ((col === 23 || col === 24) && ![3, 4, 12, 13, 21, 22].includes(row)) return WALL;
    if (row === 21 || row === 22) return 0.5;
    return Math.hypot(col - 17, row - 5) < 4.5 || Math.hypot(col - 31, row - 15) < 3.5 ? 3 : 1;
  };
  const judge = stage.map(48, 26, ground);
  if (block) stage.wall(20, 12, 2, 2);
  const teams = [8, 40].map((x) => [
    ...stage.heap(x, 13, 4, { radius: 0.7, speed: 4 }),
    ...stage.heap(x, 13, 46, { radius: 0.35, speed: 5 }),
  ]);
  judge.rest();
  for (const [index, team] of teams.entries()) stage.crowd.moveGroup(team, stage.at(index ? 8 : 40, 13));
  const doors = new Set();
  judge.until(allAre(teams.flat(), 'arrived'), 60, () => {
    for (const { x, y } of teams.flat().map((unit) => stage.where(unit)))
      if (Math.abs(x - 24) < 0.5) doors.add(Math.floor(y / 9));
  });
  for (const [index, team] of teams.entries())
    for (const unit of team) atMost(stage.gapTo(unit, index ? 8 : 40, 13), 5, 'gap');
  assert.ok(doors.size > 1, 'All took one door.');
  return { isJam: true };
}

function inLine(stage, mover, goal, idlers, most, furthest) {
  const starts = idlers.map(({ position }) => position);
  mover.moveTo(stage.at(...goal));
  stage.judge.until(allAre([mover], 'arrived'), most);
  atMost(stage.gapTo(mover, ...goal), 1e-9, 'gap');
  for (const [index, { position }] of idlers.entries())
    atMost(gap(position, starts[index]), furthest, 'an idle one was moved');
}

function road(stage, verge) {
  const judge = stage.map(34, 9, (col, row) => (col >= 8 && col < 26 && row !== 4 ? verge : 1));
  const units = stage.heap(4, 4.5, 10);
  stage.crowd.moveGroup(units, stage.at(30.5, 4.5));
  return judge.until(allAre(units, 'arrived'), 200);
}

const roadWith = (verge) => (stage, another) => {
  atMost(road(stage, verge), 1.5 * road(another(), WALL), 'seconds');
  return { isJam: true };
};

/** Two groups of 50 that start at random change sides through a gap. */
const through = (width, length) => (stage) => {
  const judge = stage.map(60, 30, (col, row) =>
    col >= 30 && col < 30 + length && (row < 14 || row >= 14 + width) ? WALL : 1,
  );
  const random = seeded(0);
  const teams = [14, 38].map((left) =>
    Array.from({ length: 50 }, () =>
      stage.add(left + 10 * random.next(), 9 + 12 * random.next(), { speed: 3 + random.next() }),
    ),
  );
  for (const [index, team] of teams.entries()) stage.crowd.moveGroup(team, stage.at(index ? 10 : 50, 15));
  judge.until(allAre(teams.flat(), 'arrived'), 90);
  for (const [index, team] of teams.entries())
    for (const unit of team) atMost(stage.gapTo(unit, index ? 10 : 50, 15), 6, 'gap');
  return { isJam: true };
};

const gathering = (order) => (stage) => {
  const judge = stage.map(90, 60, (col, row) =>
    (col === 40 && (row < 20 || row > 27)) || (col >> 2 === 17 && row >> 2 === 9) ? WALL : 1,
  );
  const random = seeded(0);
  const units = Array.from({ length: 300 }, (_, index) =>
    stage.add(2 + 30 * random.next(), 2 + 56 * random.next(), {
      radius: index % 2 ? 0.55 : 0.3,
      speed: 3 + random.next(),
    }),
  );
  order(stage.crowd, units, stage.at(66, 30));
  judge.until(allAre(units, 'arrived'), 90);
  for (const unit of units) atMost(stage.gapTo(unit, 66, 30), 14, 'gap');
};

export const SCENES = {
  ...GOING_SCENES,

  'Back again'(stage) {
    const judge = stage.map(20, 9);
    const units = [stage.add(8.5, 4.5), stage.add(2.5, 4.5)];
    for (const unit of units) unit.moveTo(stage.at(16.5, 4.5));
    judge.until(allAre(units, 'arrived'), 10);
    units[0].moveTo(stage.at(2.5, 4.5));
    judge.rest(10);
    assert.deepEqual([units[0].state, units[0].position], ['arrived', stage.at(2.5, 4.5)]);
  },

  Workers(stage) {
    const judge = stage.map(30, 15, (col, row) => (col === 15 && (row < 6 || row > 7) ? WALL : 1));
    const ends = [
      [4.5, 7.5],
      [25.5, 7.5],
    ];
    const trips = new Map(stage.heap(8, 7, 24).map((unit) => [unit, 1]));
    for (const unit of trips.keys()) unit.moveTo(stage.at(...ends[1]));
    while (judge.seconds < 300) {
      for (const unit of judge.play().filter(({ state }) => state === 'arrived')) {
        atMost(stage.gapTo(unit, ...ends[trips.get(unit) % 2]), 1, 'gap');
        unit.moveTo(stage.at(...ends[trips.set(unit, trips.get(unit) + 1).get(unit) % 2]));
      }
    }
    assert.ok(Math.min(...trips.values()) > 12, `trips: ${[...trips.values()]}`);
    return { isJam: true };
  },

  Corner(stage) {
    const judge = stage.map(36, 30, (col, row) => (col === 18 && row <= 17 ? WALL : 1));
    const units = stage.heap(11, 7, 300, { radius: 0.25, speed: 2.8 });
    stage.crowd.moveGroup(units, stage.at(26.5, 7));
    judge.until(() => units.every((unit) => stage.where(unit).x > 19), 18);
    judge.until(allAre(units, 'arrived'), 20);
  },

  Swap: (stage) => swap(stage, false),
  'Swap, with a block before a door': (stage) => swap(stage, true),

  Corridor(stage) {
    const judge = stage.map(40, 21, (col, row) => (col >= 16 && col < 24 && row !== 10 ? WALL : 1));
    const teams = [8, 32].map((x) => stage.heap(x, 10.5, 50, { radius: 0.35, speed: 5 }));
    for (const [index, team] of teams.entries()) stage.crowd.moveGroup(team, stage.at(index ? 6 : 34, 10.5));
    judge.until(
      () =>
        teams.every((team, index) =>
          team.every((unit) => (index ? stage.where(unit).x < 16 : stage.where(unit).x > 24)),
        ),
      60,
    );
    return { isJam: true };
  },

  'In line'(stage) {
    stage.map(40, 9);
    inLine(
      stage,
      stage.add(1.5, 4.5),
      [37.5, 4.5],
      [10.5, 11.5, 12.5].map((x) => stage.add(x, 4.5)),
      14,
      1,
    );
  },

  'In line, abreast'(stage) {
    stage.map(40, 9);
    inLine(
      stage,
      stage.add(1.5, 4.5),
      [37.5, 4.5],
      [3.5, 4.5, 5.5].map((y) => stage.add(10.5, y)),
      14,
      1,
    );
  },

  Scout(stage) {
    stage.map(34, 11);
    inLine(stage, stage.add(1.5, 5.5, { radius: 0.25 }), [31.5, 5.5], [stage.add(12.5, 5.5, { radius: 1.5 })], 12, 0);
  },

  Tank(stage) {
    stage.map(40, 17);
    inLine(
      stage,
      stage.add(2.5, 8.5, { radius: 1.5, speed: 2 }),
      [36.5, 8.5],
      stage.heap(18.5, 8.5, 80, { radius: 0.25 }),
      22,
      12,
    );
  },

  Overtake(stage) {
    const judge = stage.map(60, 9);
    const [slow, fast] = [stage.add(5.5, 4.5, { speed: 0.5 }), stage.add(2.5, 4.5, { speed: 5 })];
    slow.moveTo(stage.at(58.5, 4.5));
    fast.moveTo(stage.at(55.5, 4.5));
    const seconds = judge.until(allAre([fast], 'arrived'), 12);
    atMost(stage.gapTo(slow, 5.5 + 0.5 * seconds, 4.5), 0.3, 'the slow one was shoved');
  },

  'Road, with verges of 5': roadWith(5),
  'Road, with verges of 10': roadWith(10),
  'Road, with verges of 50': roadWith(50),

  Surround(stage) {
    const judge = stage.map(30, 20, () => 1, { cellSize: 32 });
    const [boss, units] = [stage.add(20.5, 10.5, { radius: 24 / 32 }), stage.heap(6, 10, 24, { radius: 10 / 32 })];
    for (const unit of units) unit.moveTo(boss);
    judge.rest(40);
    const touching = units.filter(({ state }) => state === 'arrived');
    assert.ok(touching.length >= 8, `${touching.length} touch`);
    for (const { position } of touching) atMost(gap(position, boss.position), 1.1 * 34, 'gap');
    assert.equal(count(units, 'waiting'), 24 - touching.length);
    atMost(stage.gapTo(boss, 20.5, 10.5), 0.1, 'the quarry was shoved');
  },

  Archers(stage) {
    const judge = stage.map(30, 15);
    const units = stage.heap(4, 7, 10);
    for (const unit of units) unit.moveTo(stage.at(24.5, 7.5), { within: 5 });
    judge.rest(20);
    for (const unit of units) assert.ok(unit.state === 'arrived' && stage.gapTo(unit, 24.5, 7.5) <= 5);
  },

  'Archers among rocks'(stage) {
    const isRock = (col, row) => col > 17 && (3 * col + 7 * row) % 13 === 0 && Math.hypot(col - 24, row - 10) > 1.5;
    const rows = Array.from({ length: 21 }, (_, row) =>
      Array.from({ length: 34 }, (_, col) => (isRock(col, row) ? '#' : '.')).join(''),
    );
    const judge = stage.rows(rows.join('/'));
    const [units, goal] = [stage.heap(5, 10, 40), stage.at(24.5, 10.5)];
    for (const unit of units) unit.moveTo(goal, { within: 5, sight: stage.grid });
    judge.rest(60);
    for (const unit of units) {
      assert.ok(unit.state === 'arrived' && gap(unit.position, goal) <= 5, judge.census());
      assert.ok(isLegalSegment(rows, 'touch', stage.where(unit), stage.back(goal)), 'out of sight');
    }
  },

  Guard(stage) {
    const judge = stage.map(30, 25, (col, row) => (col === 15 && row !== 4 && row !== 22 ? WALL : 1));
    const guard = stage.add(15.5, 4.5);
    const post = guard.position;
    guard.hold();
    const [few, many] = [stage.heap(10, 4, 3), stage.heap(4, 5, 16)];
    for (const [index, unit] of few.entries()) unit.moveTo(stage.at(20.5, 1.5 + index));
    stage.crowd.moveGroup(many, stage.at(25.5, 5.5));
    const units = [...few, ...many];
    judge.until(allAre(units, 'arrived'), 40);
    // With the other door shut they wait, until the guard is relieved.
    stage.wall(15, 22, 1, 1);
    stage.crowd.moveGroup(units, stage.at(5.5, 5.5));
    judge.rest(60);
    assert.deepEqual([count(units, 'waiting'), guard.state, guard.position], [19, 'holding', post]);
    guard.moveTo(stage.at(12.5, 14.5));
    judge.until(allAre(units, 'arrived'), 40);
    return { isJam: true };
  },

  Gate(stage) {
    const judge = stage.map(30, 13, (col, row) => (col === 15 && (row < 5 || row > 7) ? WALL : 1));
    const gate = stage.wall(15, 5, 1, 3);
    const units = stage.heap(5, 6, 12);
    stage.crowd.moveGroup(units, stage.at(25.5, 6.5));
    judge.rest(20);
    assert.equal(count(units, 'blocked'), 12, judge.census());
    gate.remove();
    judge.until(allAre(units, 'arrived'), 15);
    for (const unit of units) atMost(stage.gapTo(unit, 25.5, 6.5), 3, 'gap');
  },

  Door(stage) {
    const judge = stage.map(30, 45, (col, row) => (col === 15 && row !== 2 && row !== 43 ? WALL : 1));
    const unit = stage.add(2.5, 2.5);
    unit.moveTo(stage.at(27.5, 2.5));
    judge.until(() => judge.seconds > 2, 3);
    const door = stage.wall(15, 2, 1, 1);
    judge.until(() => judge.seconds > 2.1, 1);
    door.remove();
    atMost(judge.until(allAre([unit], 'arrived'), 40), 25 / 3 + 3, 'seconds');
    return { isBrief: true };
  },

  'Sliding block'(stage) {
    const judge = stage.map(30, 14);
    const [unit, block] = [stage.add(2.5, 7.5), stage.wall(14, 4, 2, 6)];
    unit.moveTo(stage.at(27.5, 7.5));
    judge.until(allAre([unit], 'arrived'), 60, (seconds) => block.move(14, 4 + 4 * Math.sin(1.5 * seconds), 2, 6));
    return { isBrief: true };
  },

  'Built over'(stage) {
    const judge = stage.map(20, 11, (col) => (col === 10 ? WALL : 1));
    const unit = stage.add(9.5, 5.5);
    stage.wall(7, 4, 3, 3);
    judge.play();
    assert.ok(stage.where(unit).x < 10 && stage.gapTo(unit, 9.5, 5.5) < 2.1);
  },

  Pocket(stage) {
    const judge = stage.rows('........../.###....../.#.#....../.###....../..........');
    const unit = stage.add(2.5, 2.5);
    unit.moveTo(stage.at(8.5, 2.5));
    judge.rest(1);
    assert.equal(unit.state, 'blocked');
    stage.wall(2, 2, 1, 1);
    judge.until(allAre([unit], 'arrived'), 6);
    return { isBrief: true };
  },

  'No room'(stage) {
    const judge = stage.map(12, 5);
    const [large, small] = [stage.add(5.5, 2.5, { radius: 2 }), stage.add(0.5, 0.5, { radius: 0.3 })];
    large.moveTo(stage.at(9.5, 2.5));
    const zone = stage.wall(0, 2, 12, 1);
    small.moveTo(stage.at(11.5, 1.5));
    judge.rest(10);
    assert.deepEqual([large.state, small.state], ['blocked', 'arrived']);
    zone.remove();
    judge.rest(20);
    assert.equal(large.state, 'arrived');
    return { isBrief: true };
  },

  'Dead end'(stage) {
    const judge = stage.rows('#########.../............/#########...');
    const units = [9.5, 10.5, 11.5]
      .map((x) => stage.add(x, 1.5, { radius: 0.5 }))
      .concat(stage.add(10.5, 0.5, { radius: 0.5 }));
    for (const unit of units) unit.moveTo(stage.exactly(0.5, 1.5));
    judge.rest(20);
    assert.deepEqual(
      [count(units, 'arrived'), units.map((unit) => Math.floor(stage.where(unit).x)).sort()],
      [4, [0, 1, 2, 3]],
    );
    return { isBrief: true };
  },

  Pinned(stage) {
    const judge = stage.rows('....########/............/............/....########');
    const [, unit] = [stage.add(11, 2, { radius: 0.95 }), stage.add(1.5, 2)];
    unit.moveTo(stage.at(11.3, 2));
    judge.rest(20);
    return { isBrief: true };
  },

  Mud(stage) {
    const judge = stage.map(14, 9, (col, row) => (col === 8 && row === 4 ? 9 : 1), { step: 0.1 });
    const [unit] = [stage.add(1.5, 4.5, { speed: 4 }), stage.add(8.5, 6.1, { speed: 4 })];
    unit.moveTo(stage.at(8.5, 4.5));
    judge.until(allAre([unit], 'arrived'), 6);
    atMost(stage.gapTo(unit, 8.5, 4.5), 1e-9, 'gap');
    return { isBrief: true };
  },

  'Held button'(stage) {
    const judge = stage.map(20, 12);
    const [unit, via] = [stage.add(1.5, 1.5), [stage.at(10.5, 1.5)]];
    const hold = () => unit.moveTo(stage.at(10.5, 9.5), { via });
    hold();
    judge.until(() => unit.state === 'arrived', 7, hold);
    for (let frame = 0; frame < 30; frame++) assert.deepEqual([hold(), judge.play()], [undefined, []]);
    via[0] = stage.at(18.5, 9.5);
    judge.until(() => stage.gapTo(unit, 18.5, 9.5) < 0.1, 4, hold);
    judge.until(() => unit.state === 'arrived', 4, hold);
    return { isBrief: true };
  },

  Formation(stage) {
    const judge = stage.map(44, 24, (col, row) => (col === 20 && (row < 9 || row > 13) ? WALL : 1));
    const offsets = Array.from({ length: 20 }, (_, index) => [
      1.2 * (index % 4) - 1.8,
      1.2 * Math.floor(index / 4) - 2.4,
    ]);
    const units = offsets.map(([x, y], index) => stage.add(6 + x, 6 + y, { speed: index ? 3 : 2 }));
    stage.crowd.moveGroup(units, stage.at(36, 16), { formation: 'keep', together: true });
    judge.until(allAre(units, 'arrived'), 40, () => {
      for (const { velocity } of units) atMost(Math.hypot(velocity.x, velocity.y), 2.5, 'speed');
    });
    judge.rest(10);
    for (const [index, [x, y]] of offsets.entries()) atMost(stage.gapTo(units[index], 36 + x, 16 + y), 0.41, 'gap');
  },

  'A group of 300 of two sizes': gathering((crowd, units, goal) => crowd.moveGroup(units, goal)),
  '300 of two sizes, each sent to one point': gathering((_, units, goal) => units.forEach((unit) => unit.moveTo(goal))),
  'Two groups through a door': through(2, 1),
  'Two groups through a door for one': through(1, 1),
  'Two groups through a tunnel for one': through(1, 6),

  'A circle'(stage) {
    const judge = stage.map(50, 50);
    const rim = (index) => [25 + 20 * Math.cos((Math.PI * index) / 50), 25 + 20 * Math.sin((Math.PI * index) / 50)];
    const units = Array.from({ length: 100 }, (_, index) => stage.add(...rim(index)));
    for (const [index, unit] of units.entries()) unit.moveTo(stage.at(...rim(index + 50)));
    judge.until(allAre(units, 'arrived'), 45);
    for (const [index, unit] of units.entries()) atMost(stage.gapTo(unit, ...rim(index + 50)), 0.41, 'gap');
  },

  'A building dropped on a group'(stage) {
    const judge = stage.map(70, 40, (col, row) => (row >> 1 === 10 ? 0.5 : col >> 3 === 5 && row < 15 ? 2 : 1));
    const random = seeded(0);
    const units = Array.from({ length: 100 }, (_, index) =>
      stage.add(2 + 14 * random.next(), 12 + 16 * random.next(), {
        radius: index % 2 ? 0.6 : 0.35,
        speed: 3 + random.next(),
      }),
    );
    stage.crowd.moveGroup(units, stage.at(58, 20));
    for (const seconds of [2.5, 4.8]) {
      judge.until(() => judge.seconds > seconds, 5);
      const { x, y } = stage.where(units[50]);
      stage.wall(x - 3, y - 3, 6, 6);
    }
    judge.until(allAre(units, 'arrived'), 60);
    for (const unit of units) atMost(stage.gapTo(unit, 58, 20), 9, 'gap');
  },

  'A chase'(stage) {
    const judge = stage.map(60, 40, (col, row) => (col % 12 < 3 && row % 10 < 6 && col > 3 ? WALL : 1));
    const [hounds, fox] = [stage.heap(5, 6, 20), stage.add(18, 18, { speed: 3.5 })];
    fox.moveTo(stage.at(30, 28), { via: [stage.at(55, 8), stage.at(55, 38), stage.at(8, 38)] });
    for (const hound of hounds) hound.moveTo(fox);
    judge.rest(90);
    for (const { position } of hounds) atMost(gap(position, fox.position), 5, 'gap');
  },

  Stairs(stage) {
    const judge = stage.map(61, 24, (col) => (col === 30 ? WALL : 1));
    stage.grid.addLink(stage.exactly(29.5, 0.5), stage.exactly(60.5, 23.5), { cost: 3, id: 'stairs' });
    const teams = [11, 42].map((x) => [
      ...stage.heap(x, 8, 25, { radius: 0.3 }),
      ...stage.heap(x, 15, 25, { radius: 0.45 }),
    ]);
    for (const [index, team] of teams.entries()) stage.crowd.moveGroup(team, stage.at(index ? 12 : 42, 11));
    judge.until(allAre(teams.flat(), 'arrived'), 90);
    for (const [index, team] of teams.entries())
      for (const unit of team) atMost(stage.gapTo(unit, index ? 12 : 42, 11), 6, 'gap');
    return { isJam: true };
  },
};

/** Plays a scene to its end, and checks what holds at the end of all. A scene of a few turns has too few frames for a share of them. */
export function playScene(name, stage, another) {
  const { isJam, isBrief } = SCENES[name](stage, another) ?? {};
  const { judge } = stage;
  const seconds = judge.seconds;
  judge.rest();
  atMost(judge.restingOverlap, 0.02, 'overlap at rest');
  atMost(
    judge.sharpTurns,
    Math.max(isBrief ? 8 : 0, (isJam ? 0.03 : 0.01) * judge.frames),
    `sharp turns in ${judge.frames} frames`,
  );
  return seconds;
}
