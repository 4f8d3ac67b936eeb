// The playground's model, which needs no browser.
import { readFileSync } from 'node:fs';
import { aStar, Grid, Planner, smoothedAStar, thetaStar } from 'anyangle';
import { expect, test } from 'vitest';
import { DEMOS } from '../playground/model/demos.ts';
import { GENERATORS, seeded } from '../playground/model/generators.ts';
import { fromLink, toLink } from '../playground/model/link.ts';
import { onMap } from '../playground/model/maps.ts';
import { narrate } from '../playground/model/narration.ts';
import { Run } from '../playground/model/run.ts';
import { entrant, LABELS, layOut, SHORTEST, unknownOf } from '../playground/model/scenario.ts';
import { rowsOf } from './support/files.js';
import { forSeeds } from './support/random.js';
import { at, legalPoint } from './support/routes.js';

function finished(scenario, runner) {
  const run = new Run(scenario, runner);
  run.solve(Infinity);
  run.record(Infinity);
  return run;
}

function outcome(demo) {
  const scenario = demo.make();
  const [left, right, shortest] = [...scenario.entrants, SHORTEST]
    .map((runner) => finished(scenario, runner).recording.route)
    .map((route) => ({ ...route, ...route.stats }));
  expect([scenario.grid.width, scenario.grid.height, scenario.rule]).toEqual([20, 12, 'centers']);
  return { left, right, shortest };
}
const about = (length) => expect.closeTo(length, 2);

test('Open field has the published figures', () => {
  expect(outcome(DEMOS.openField)).toMatchObject({
    left: { length: about(17.9), turns: 1, expansions: 16 },
    right: { length: about(16.55), turns: 0, expansions: 24, sightChecks: 135 },
    shortest: { length: about(16.55) },
  });
});

test('Theta* is not optimal has the published figures', () => {
  const { left, right, shortest } = outcome(DEMOS.notOptimal);
  expect([left.length, left.path.slice(1, -1), shortest.length]).toEqual([
    about(17.11),
    [at(7.5, 7.5), at(8.5, 5.5)],
    about(16.55),
  ]);
  expect(right.length).toBeGreaterThan(left.length);
});

test.each(['pillars', 'rooms', 'scattered'])(
  'in the demo %s, Theta* is far shorter than A*, turns less, and is near the shortest',
  (name) => {
    const { left, right, shortest } = outcome(DEMOS[name]);
    expect([
      left.length / right.length > 1.06,
      left.turns - right.turns >= 3,
      right.length / shortest.length < 1.012,
    ]).toEqual([true, true, true]);
  },
);

test('in the rooms, the price is the checks, and Lazy Theta* does not pay it', () => {
  const { left, right } = outcome(DEMOS.rooms);
  const lazy = outcome(DEMOS.lazy).right;
  expect([right.expansions, left.sightChecks, right.sightChecks > 3 * right.expansions, lazy.sightChecks]).toEqual([
    left.expansions,
    0,
    true,
    lazy.expansions - 1,
  ]);
});

test('smoothing stays on the wrong side of the obstacle', () => {
  const { left, right, shortest } = outcome(DEMOS.smoothing);
  expect([left.path.some(({ y }) => y < 3), right.path.some(({ y }) => y < 3), right.turns, right.length]).toEqual([
    true,
    false,
    1,
    about(shortest.length),
  ]);
  expect(left.length).toBeGreaterThan(right.length + 0.25);
});

test('behind the closed door, both exhaust the room', () => {
  const exhausted = { reason: 'unreachable', expansions: 140 };
  expect(outcome(DEMOS.closedDoor)).toMatchObject({ left: exhausted, right: exhausted });
});

test('on 300 random maps, neither Theta* nor smoothed A* is longer than grid A*', () => {
  forSeeds(300, (random) => {
    const rows = random.rows(20, 12, 0.2);
    const ends = [legalPoint(random, rows, 'centers'), legalPoint(random, rows, 'centers')];
    const lengthBy = (algorithm) =>
      new Planner(Grid.fromRows(rows), { rule: 'centers', algorithm }).findPath(...ends).length;
    expect(Math.max(lengthBy(thetaStar()), lengthBy(smoothedAStar({ heuristic: 'octile' })))).toBeLessThanOrEqual(
      lengthBy(aStar()) + 1e-9,
    );
  });
});

test.each(Object.keys(LABELS))(
  'a recording of %s has a frame for each expansion, and a sentence for each frame',
  (name) => {
    const scenario = { ...DEMOS.pillars.make(), rule: 'touch', start: at(1, 10) };
    const { recording, route } = finished(scenario, entrant(name));
    expect([recording.lastExpansion(), recording.trailAt(recording.lastExpansion()).at(-1)]).toEqual([
      route.stats.expansions,
      scenario.start,
    ]);
    for (let frame = 1; frame <= recording.frameCount; frame++)
      expect(narrate(recording, frame, scenario, entrant(name))).toMatch(
        /^(Expanded|Smoothing)(?!.*(NaN|undefined|–))/,
      );
  },
);

test.each(Object.keys(GENERATORS))('%s is seeded, and comes with a path', (name) => {
  const [grid, again] = [0, 1].map(() => GENERATORS[name](41, 26, seeded(5)));
  const { start, goal } = onMap(DEMOS.rooms.make(), { name, grid });
  expect(rowsOf(grid)).toEqual(rowsOf(again));
  expect(new Planner(grid, { rule: 'centers' }).findPath(start, goal).length).toSatisfy(
    (length) => length > 25 && length < Infinity,
  );
});

const LINKED = {
  view: 'race',
  frame: 7,
  camera: { x: 2, y: 1, zoom: 3 },
  scenario: {
    title: 'Büro <b>',
    start: at(5.25, 0.25),
    goal: at(6.75, 0.75),
    rule: 'touch',
    radius: 0.1,
    margin: { distance: 1, cost: 2 },
    query: { nearest: true },
    entrants: [entrant('theta', { neighbors: 16 }), entrant('default')],
  },
};
const VERSION_1 = readFileSync(new URL('fixtures/v1-link.txt', import.meta.url), 'utf8').trim();

test('a link holds the whole state, and one of format 1 still opens', () => {
  const grid = Grid.fromRows(['.#3.', '....'], { cellSize: 0.5, origin: at(5, 0), yUp: true });
  for (const link of [toLink({ ...LINKED, scenario: { ...LINKED.scenario, grid } }), VERSION_1]) {
    const state = fromLink(link);
    expect(state).toMatchObject({
      ...LINKED,
      scenario: { ...LINKED.scenario, grid: { cellSize: 0.5, origin: at(5, 0), yUp: true } },
    });
    expect(rowsOf(state.scenario.grid)).toEqual(['.#3.', '....']);
  }
});

test('a link of format 2 opens with its links and its unknown space', () => {
  const state = fromLink(readFileSync(new URL('fixtures/v2-link.txt', import.meta.url), 'utf8').trim());
  const { grid } = state.scenario;
  expect(state).toMatchObject(LINKED);
  expect([rowsOf(grid), [...unknownOf.get(grid)].indexOf(1)]).toEqual([['.#3.', '....'], 1]);
  expect(grid.links).toMatchObject([{ from: at(5.25, 0.75), to: at(6.75, 0.75), cost: 0.25, oneWay: true }]);
});

test('a link of format 3 opens with its lanes and its view', () => {
  const state = fromLink(readFileSync(new URL('fixtures/v3-link.txt', import.meta.url), 'utf8').trim());
  const { grid, lanes } = state.scenario;
  expect(state).toMatchObject({ ...LINKED, view: 'robots' });
  expect(lanes).toEqual([{ from: at(6.75, 0.25), to: at(5.25, 0.25), width: 0.5 }]);
  const [west, east] = [at(5.25, 0.25), at(6.75, 0.25)];
  const planner = new Planner(grid);
  expect(planner.findPath(west, east).cost).toBeGreaterThan(1.1 * planner.findPath(east, west).cost);
});

test.each([0.25, 0.4, 0.5, 1])('with radius %d, the top of the open list is expanded next', (radius) => {
  for (const algorithm of ['default', 'theta', 'lazy-theta', 'astar']) {
    const { recording } = finished(
      { ...DEMOS.smoothing.make(), start: at(2.2, 10.3), goal: at(18.7, 1.4), rule: 'touch', radius },
      entrant(algorithm),
    );
    expect(recording.route.status).toBe('found');
    for (let frame = 2; frame <= recording.frameCount; frame++) {
      const expanded = recording.eventsOf(frame).find(({ type }) => type === 'expand');
      const top = expanded && recording.event(recording.openAt(frame - 1)[0]);
      expect([algorithm, frame, top?.at]).toEqual([algorithm, frame, expanded?.at]);
    }
  }
});

test('a damaged link is refused', () => {
  for (let index = 8; index < VERSION_1.length - 2; index++) {
    expect(() => fromLink(VERSION_1.slice(0, index))).toThrow(/damaged/);
    expect(() =>
      fromLink(VERSION_1.slice(0, index) + (VERSION_1[index] === 'w' ? 'A' : 'w') + VERSION_1.slice(index + 1)),
    ).toThrow(/damaged/);
  }
  expect(() => fromLink('#v4.abc')).toThrow(/newer playground/);
});

test.each(['astar', 'theta'])('the open list of %s has the next vertex at its top', (name) => {
  const run = new Run(DEMOS.pillars.make(), entrant(name));
  run.solve(Infinity);
  run.record(Infinity);
  const { recording } = run;
  for (let frame = 1; frame < recording.frameCount; frame++)
    expect(recording.event(recording.openAt(frame)[0]).at).toEqual(recording.eventsOf(frame + 1)[0].at);
});

test(`a saved map's lanes are kept on the page and in its link, at their prices`, () => {
  const grid = new Grid(12, 8, { cellSize: 0.5, origin: at(3, -2), rotation: 0.3 });
  grid.addZone({ circle: { ...grid.center(6, 4), radius: 1.2 } }, { direction: at(1, 2), against: 4, cost: 0.5 });
  grid.addZone({ circle: { ...grid.center(1, 1), radius: 0.1 } }, { direction: at(-1, 0) });
  const scenario = onMap(Object.values(DEMOS)[0].make(), { name: 'lanes', grid: grid.clone(), notes: [] });
  const linked = fromLink(toLink({ view: 'race', frame: null, camera: null, scenario })).scenario;
  for (const shown of [scenario, linked]) {
    layOut(shown);
    forSeeds(50, (random) => {
      const path = [0, 1].map(() => grid.center(random.integer(0, 11), random.integer(0, 7)));
      expect(new Planner(shown.grid).costOf(path)).toBeCloseTo(new Planner(grid).costOf(path), 9);
    });
  }
});
