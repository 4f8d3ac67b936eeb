import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { expect, test } from 'vitest';
import { gap } from './support/oracle.js';
import { forSeeds } from './support/random.js';
import { at, plannerOn } from './support/routes.js';

const moved = (point, way, by) => at(point.x + by * way.x, point.y + by * way.y);
const heading = (angle) => at(Math.cos(angle), Math.sin(angle));

test('a body that is pushed down onto a slope slides along it', () => {
  const grid = new Grid(80, 80, { cellSize: 8 });
  grid.addZone({ polygon: [at(0, 100), at(640, 450), at(640, 470), at(0, 120)] });
  const planner = new Planner(grid, { radius: 12 });
  let point = at(100, 110);
  for (let frame = 0; frame < 200; frame++) point = planner.slide(point, at(point.x, point.y + 2));
  expect(point.x).toBeGreaterThan(200);
});

test('along a wall at any angle, an agent of any size makes at least half the way that it would on a smooth one', () => {
  forSeeds(150, (random) => {
    const degrees = 90 * random.integer(0, 3) + random.pick([0, 45, 26.565, 5 + 80 * random.next()]);
    const [along, into] = [degrees, degrees + 90].map((angle) => heading((angle * Math.PI) / 180));
    const middle = at(60 + random.length(1), 60 + random.length(1));
    const [a, b] = [-200, 200].map((by) => moved(middle, along, by));
    const thickness = random.pick([0.2, 1, 30]);
    const grid = new Grid(120, 120);
    grid.addZone({ polygon: [a, b, moved(b, into, thickness), moved(a, into, thickness)] });
    const agent = random.pick([{}, { rule: 'centers' }, { radius: 0.5 }, { radius: 0.1 + random.length(3) }]);
    const planner = new Planner(grid, agent);
    const slant = random.pick([-1, 1]) * (0.35 + random.next());
    const push = heading(((degrees + 90) * Math.PI) / 180 - slant);
    const step = random.pick([0.1, 0.25, 1, 3]);
    const start = moved(middle, into, -2 - (agent.radius ?? 0));
    let point = start;
    for (let gone = 0; gone < 36; gone += step) {
      const next = planner.slide(point, moved(point, push, step));
      assert.ok(planner.isClear([next]) && gap(next, point) <= step + 1e-5);
      point = next;
    }
    const share = ((point.x - start.x) * along.x + (point.y - start.y) * along.y) / (36 * Math.sin(slant));
    assert.ok(share > 0.5, `${share} ${JSON.stringify({ degrees, agent, slant, step })}`);
  });
});

test('under a steady push, it comes to rest', () => {
  forSeeds(300, (random) => {
    const rows = random.rows(14, 14, random.pick([0, 0.1, 0.25]));
    const grid = Grid.fromRows(rows);
    grid.addZone({ polygon: [0, 1, 2].map(() => random.point(rows)) });
    const planner = new Planner(grid, { radius: random.pick([0, 0.3, 0.5, 1.2]) });
    const push = heading(random.pick([(random.integer(0, 7) * Math.PI) / 4, 7 * random.next()]));
    const step = random.pick([0.25, 1]);
    const points = [random.point(rows)];
    for (let gone = 0; gone < 100; gone += step)
      points.push(planner.slide(points.at(-1), moved(points.at(-1), push, step)));
    // It may still creep on, but not to and fro.
    const last = points.slice(-9);
    const walked = last.slice(1).reduce((sum, point, index) => sum + gap(point, last[index]), 0);
    assert.ok(walked <= 1.5 * gap(last[0], last[8]) + 1e-4, JSON.stringify(last));
  });
});

test('a flat wall with one step in it is no slope', () => {
  const planner = plannerOn('......../......../####..../########', { radius: 0.4 });
  for (const point of [at(3.5, 1.6), at(5, 2.6)]) expect(planner.slide(point, at(point.x, 9))).toEqual(point);
});

function pushed(planner, start, push, frames) {
  const points = [start];
  while (points.length <= frames) points.push(planner.slide(points.at(-1), moved(points.at(-1), push, 1)));
  return points;
}

test('it comes to rest in a hollow between two stairs', () => {
  const map =
    '......#..../......##.../.....###.../.....####../.....###.../.....##..../....###..../.#####...../#####....../####.......';
  const points = pushed(plannerOn(map, { radius: 0.5 }), at(5.5, 0.5), at(0.25, 0.25), 100);
  expect(gap(points[99], points[100])).toBeLessThan(1e-5);
});

test('it goes round a circle, and along a wall that slants by 2°', () => {
  const grid = new Grid(200, 90);
  grid.addZone({ circle: { x: 30, y: 30, radius: 10 } });
  grid.addZone({ polygon: [at(0, 70), at(200, 77), at(200, 90), at(0, 90)] });
  const planner = new Planner(grid, { radius: 0.5 });
  expect(pushed(planner, at(22.5, 2), at(0, 0.25), 300).at(-1).y).toBeGreaterThan(40);
  expect(pushed(planner, at(190, 72), at(-0.25, 0.25), 600).at(-1).x).toBeLessThan(100);
});
