// Saving and loading a crowd.
import { readFileSync } from 'node:fs';
import { Grid, Planner } from 'anyangle';
import { Crowd, loadCrowd, saveCrowd } from 'anyangle/crowd';
import { describe, expect, test } from 'vitest';
import { FRAME, play } from './support/crowds.js';
import { Judge } from './support/judge.js';
import { playSaved } from './support/mixed-crowds.js';
import { forSeeds, seeded } from './support/random.js';
import { at, plannerOn } from './support/routes.js';
import { savedScene } from './support/scenes.js';

const library = { Grid, Planner, Crowd };

describe('a saved crowd', () => {
  test('goes on bit for bit', () => forSeeds(400, playSaved));

  test('of format 1 opens, with its links, chases, groups and holders', () => {
    const { planners } = savedScene(library);
    const crowd = loadCrowd(readFileSync(new URL('fixtures/v1.crowd', import.meta.url)), planners);
    const states = () => [...new Set(crowd.units.map(({ state }) => state))].sort();
    expect([crowd.units.length, crowd.units.some(({ crossing }) => crossing), states()]).toEqual([
      32,
      true,
      expect.arrayContaining(['holding', 'moving']),
    ]);
    expect(crowd.units[20].goal).toBe(crowd.units[0]);
    crowd.units[31].stop();
    new Judge(crowd).rest(90);
    expect(crowd.units.slice(0, 20).every(({ state, position }) => state === 'arrived' && position.x > 20)).toBe(true);
  });

  test('is refused if it is damaged, or with the wrong planners', () => {
    const { crowd, planners } = savedScene(library);
    const bytes = saveCrowd(crowd, planners);
    expect(() => saveCrowd(crowd, planners.slice(1))).toThrow('planners lacks the planner of a unit');
    expect(() => loadCrowd(bytes.subarray(0, 500), planners)).toThrow('damaged or cut short');
    expect(() => loadCrowd(bytes.with(300, bytes[300] ^ 1), planners)).toThrow('damaged');
    expect(() => loadCrowd(bytes.with(15, 0x39), planners)).toThrow('Upgrade');
    expect(() => loadCrowd(new Uint8Array(40), planners)).toThrow('not a saved crowd');
    expect(() => loadCrowd('text', planners)).toThrow('the result of saveCrowd');
    expect(() => loadCrowd(bytes, planners.slice(0, 1))).toThrow('needs planners[1]');
    expect(() => loadCrowd(bytes, planners.toReversed())).toThrow('differs in its radius');
    planners[0].grid.setBlocked(0, 0, true);
    expect(() => loadCrowd(bytes, planners)).toThrow('walls or costs');
  });
});

test('a crowd of format 2 opens, and goes on to its end', () => {
  const { planners } = savedScene(library);
  const crowd = loadCrowd(readFileSync(new URL('fixtures/v2.crowd', import.meta.url)), planners);
  const [tank, bird] = crowd.units.slice(32);
  expect([crowd.units.length, crowd.units[20].goal, tank.team, bird.layer, bird.goal]).toEqual([
    34,
    crowd.units[0],
    'red',
    7,
    [at(30, 1), at(1, 1)],
  ]);
  expect(crowd.units.slice(29, 32).map(({ state }) => state)).toEqual(['moving', 'holding', 'steered']);
  crowd.units[31].stop();
  new Judge(crowd).rest(90);
  expect(
    [...crowd.units.slice(0, 20), tank].every(({ state, position }) => state === 'arrived' && position.x > 20),
  ).toBe(true);
});

test('a loaded crowd makes way at a door just as the saved one does', () => {
  const costAt = (col, row) => (col === 12 && row !== 7 ? Infinity : 1);
  forSeeds(100, (random) => {
    const planner = new Planner(Grid.fromCosts(24, 16, costAt), { radius: 0.3 });
    const anywhere = () => at(1 + 22 * random.next(), 1 + 14 * random.next());
    const crowds = [new Crowd()];
    for (let count = 0; count < 12; count++) crowds[0].add(planner, anywhere(), { speed: 3 });
    for (let turn = 0; turn < 12; turn++) {
      const [goal, chosen] = [anywhere(), crowds[0].units.map(() => random.next() < 0.5)];
      if (turn === 4) crowds.push(loadCrowd(saveCrowd(crowds[0], [planner]), [planner]));
      for (const crowd of crowds) {
        for (const unit of crowd.units.filter((_, index) => chosen[index])) unit.moveTo(goal);
        crowd.update(1.5);
      }
    }
    const [saved, loaded] = crowds.map(({ units }) => units.map(({ position }) => position));
    expect(loaded).toEqual(saved);
  });
});

test('saving changes nothing in a crowd that plans under a budget', () => {
  const games = [0, 1].map(() => savedScene(library));
  for (let frame = 0; frame < 300; frame++) {
    for (const { crowd, planners } of games) {
      if (frame % 50 === 0) planners[0].grid.setBlocked(25, 2 + frame / 50, true);
      if (frame % 70 === 0) crowd.moveGroup(crowd.units.slice(0, 20), at(frame % 140 ? 30 : 5, 12));
    }
    saveCrowd(games[0].crowd, games[0].planners);
    for (const { crowd } of games) crowd.update(FRAME, { expansions: 30 });
  }
  const [saved, other] = games.map(({ crowd }) => crowd.units.map(({ position }) => position));
  expect(saved).toEqual(other);
});

test.each(['a group', 'goals of their own', 'a quarry'])(
  '600 units with %s take under 1 kB each, and go on bit for bit',
  (kind) => {
    const random = seeded(2);
    const [planner, crowd] = [new Planner(Grid.fromRows(random.rows(64, 64, 0.05)), { radius: 0.3 }), new Crowd()];
    const anywhere = () => at(64 * random.next(), 64 * random.next());
    const [first, ...units] = Array.from({ length: 600 }, () => crowd.add(planner, anywhere(), { speed: 3 }));
    if (kind === 'a group') crowd.moveGroup(units, at(32, 32));
    else for (const unit of units) unit.moveTo(kind === 'a quarry' ? first : anywhere(), { nearest: true });
    play(crowd, 1.5);
    const bytes = saveCrowd(crowd, [planner]);
    expect(bytes.length / 600).toBeLessThan(1000);
    const copy = loadCrowd(bytes, [planner]);
    for (const each of [crowd, copy]) play(each, 1.5);
    expect(copy.units.map(({ position }) => position)).toEqual(crowd.units.map(({ position }) => position));
  },
);

test('a grid is known again after edits, however it came to be as it is', () => {
  const [edited, built] = [plannerOn('.....'), plannerOn('.3.#.')];
  const crowd = new Crowd();
  crowd.add(edited, at(0.5, 0.5), { speed: 1 });
  saveCrowd(crowd, [edited]);
  edited.grid.setCost(1, 0, 3);
  edited.grid.setBlocked(3, 0, true);
  const bytes = saveCrowd(crowd, [edited]);
  expect(loadCrowd(bytes, [built]).units).toHaveLength(1);
  expect(() => loadCrowd(bytes, [plannerOn('.#.3.')])).toThrow('walls or costs');
});

test('a grid is known again though its links were added in another order', () => {
  const ends = [1, 2, 3].map((y) => [at(1, y), at(8, y)]);
  const [saved, rebuilt] = [ends, ends.toReversed()].map((links) => {
    const grid = new Grid(10, 5);
    for (const [from, to] of links) grid.addLink(from, to);
    return new Planner(grid, { radius: 0.3 });
  });
  const crowd = new Crowd();
  crowd.add(saved, at(2, 2), { speed: 1 });
  expect(loadCrowd(saveCrowd(crowd, [saved]), [rebuilt]).units).toHaveLength(1);
});

test('the next update tells of the chasers of a removed unit, also after loading', () => {
  const planner = new Planner(new Grid(20, 10), { radius: 0.3 });
  const crowd = new Crowd();
  const [quarry, chaser, holder] = [2, 9, 12].map((x) => crowd.add(planner, at(x, 5), { speed: 1 }));
  for (const unit of [chaser, holder]) unit.moveTo(quarry);
  crowd.update(0.1);
  quarry.remove();
  holder.hold();
  for (const game of [loadCrowd(saveCrowd(crowd, [planner]), [planner]), crowd]) {
    const told = () => game.update(0.1).map((unit) => [game.units.indexOf(unit), unit.state]);
    expect([told(), told()]).toEqual([[[0, 'idle']], []]);
  }
});
