// Why a crowd's unit stands, and what is done about it. Each test is as small as its rule allows.
import { expect, test } from 'vitest';
import { Stage } from './support/stage.js';

const hasArrived = ({ state }) => state === 'arrived';
const run = (judge, seconds, end = judge.seconds + seconds) => judge.until(() => judge.seconds >= end, seconds + 1);

test('one that is knocked away from the body that it waits for comes back', () => {
  const stage = new Stage();
  const judge = stage.rows('............');
  const [guard, unit] = [stage.add(8.5, 0.5), stage.add(0.5, 0.5)];
  guard.hold();
  unit.moveTo(stage.at(11.5, 0.5));
  judge.rest();
  expect([unit.state, unit.waitsFor]).toEqual(['waiting', guard]);
  unit.push({ x: -35, y: 0 });
  judge.rest();
  expect([unit.state, unit.position.x]).toEqual(['waiting', expect.closeTo(7.7, 1)]);
});

test('one that only touches another goes past its stop, and does not fight for the very point', () => {
  const stage = new Stage();
  const judge = stage.map(30, 20);
  const units = stage.heap(4, 10, 20);
  for (const [index, unit] of units.entries()) unit.moveTo(stage.at(27, 0.5 + index), { via: [stage.at(14, 10)] });
  expect(judge.until(() => units.every((unit) => unit.position.x > 16), 30)).toBeLessThan(9);
});

test('a stop on which another holds is made from beside it', () => {
  const stage = new Stage();
  const judge = stage.map(20, 9);
  stage.add(10, 4.5, { radius: 1.2 }).hold();
  const unit = stage.add(2, 4.5);
  unit.moveTo(stage.at(18, 4.5), { via: [stage.at(10, 4.5)] });
  judge.until(() => hasArrived(unit), 12);
});

test('a place of a formation counts as reached by one that a neighbour keeps a little off it', () => {
  const stage = new Stage();
  const judge = stage.map(12, 5);
  stage.add(8.72, 2.5).hold();
  const unit = stage.add(2, 2.5);
  stage.crowd.moveGroup([unit], stage.at(8, 2.5), { formation: 'keep' });
  expect(judge.until(() => hasArrived(unit), 5)).toBeLessThan(2.3);
});

test('a chaser that is nudged stays arrived', () => {
  const stage = new Stage();
  const judge = stage.map(12, 5);
  const [quarry, chaser] = [stage.add(8, 2.5), stage.add(2, 2.5)];
  chaser.moveTo(quarry);
  judge.rest();
  chaser.push({ x: -0.35, y: 0 });
  for (let frame = 0; frame < 40; frame++) expect(judge.play()).toEqual([]);
});

test('a chaser makes good the lag that it has from setting off', () => {
  const stage = new Stage();
  const judge = stage.map(40, 5);
  const [quarry, chaser] = [stage.add(6, 2.5), stage.add(2, 2.5, { speed: 5 })];
  chaser.moveTo(quarry, { within: 2 });
  judge.rest();
  quarry.moveTo(stage.at(38, 2.5));
  run(judge, 3);
  expect(quarry.position.x - chaser.position.x).toBeCloseTo(1.8, 1);
});

test('a chaser in the open heads for where its quarry is now', () => {
  const stage = new Stage();
  const judge = stage.map(30, 30);
  const [quarry, chaser] = [stage.add(10, 4, { speed: 1 }), stage.add(3, 4, { speed: 0.2 })];
  quarry.moveTo(stage.at(10, 28));
  chaser.moveTo(quarry);
  run(judge, 1.2);
  expect(chaser.path.at(-1).y).toBeGreaterThan(4.8);
});

test('one that is held up names the one in front before its patience has run out', () => {
  const stage = new Stage();
  const judge = stage.rows('............');
  const [guard, unit] = [stage.add(4.5, 0.5), stage.add(0.5, 0.5)];
  guard.hold();
  unit.moveTo(stage.at(11.5, 0.5));
  const stopped = judge.until(() => unit.position.x > 3.69, 5);
  expect(judge.until(() => unit.waitsFor === guard, 5) - stopped).toBeLessThan(0.27);
});

test('those far back in a queue turn round as soon as those at the wall do', () => {
  const stage = new Stage();
  const judge = stage.rows('................/.##############./................');
  stage.add(10.5, 0.5).hold();
  const units = [6.5, 5.5, 4.5, 3.5].map((x) => stage.add(x, 0.5));
  for (const [index, unit] of units.entries()) unit.moveTo(stage.at(14.5 - index, 0.5));
  const isTurning = ({ path }) => path.some(({ y }) => y > 2);
  const first = judge.until(() => units.some(isTurning), 5);
  expect(judge.until(() => units.every(isTurning), 5) - first).toBeLessThan(0.5);
});

test('many with one goal take another door without first walking up to the one that is held', () => {
  const stage = new Stage();
  const judge = stage.map(24, 16, (col, row) => (col === 12 && row !== 2 && row !== 12 ? Infinity : 1));
  stage.add(12.5, 2.5).hold();
  const units = stage.heap(4, 4, 12);
  for (const unit of units) unit.moveTo(stage.at(20, 3));
  judge.until(
    () => units.every(hasArrived),
    20,
    () => {
      for (const { position } of units) expect(Math.hypot(position.x - 12.5, position.y - 2.5)).toBeGreaterThan(2);
    },
  );
});

test('one that is knocked off its goal goes back, though all else stands', () => {
  const stage = new Stage();
  const judge = stage.map(12, 5);
  const unit = stage.add(2, 2.5);
  unit.moveTo(stage.at(6, 2.5));
  judge.rest();
  for (let delay = 0; delay < 6; delay++) {
    unit.push({ x: 0, y: 2.7 });
    run(judge, 1.5 + delay / 60);
    expect([unit.state, unit.position]).toEqual(['arrived', stage.at(6, 2.5)]);
  }
});

test('one that has only just begun to wait notices that the way is free, though all else stands', () => {
  for (let frames = 0; frames < 8; frames++) {
    const stage = new Stage();
    const judge = stage.rows('............/############/............');
    const [guard, unit] = [stage.add(4.5, 0.5), stage.add(0.5, 0.5)];
    guard.hold();
    unit.moveTo(stage.at(11.5, 0.5));
    judge.until(() => unit.state === 'waiting', 5);
    run(judge, frames / 60);
    guard.teleport(stage.at(4.5, 2.5));
    judge.until(() => hasArrived(unit), 5);
  }
});
