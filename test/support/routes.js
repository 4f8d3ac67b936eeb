import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { clearance, gap, gapToSegment, isLegalPath, isLegalPoint, pathLength } from './oracle.js';

export const RULES = ['touch', 'squeeze', 'centers'];
export const at = (x, y) => ({ x, y });
export const plannerOn = (map, options) => new Planner(Grid.fromRows(map.split('/')), options);

export function assertClose(actual, expected, tolerance, context = '') {
  assert.ok(
    actual === expected || Math.abs(actual - expected) <= tolerance,
    `${actual} is not ${expected}. ${context}`,
  );
}

export function legalPoint(random, rows, rule) {
  for (let tries = 0; ; tries++) {
    const point = random.point(rows);
    if (tries === 20 || isLegalPoint(rows, rule, point)) return point;
  }
}

/** What every route with a path promises, on a grid whose world units are cells. */
export function assertSound(planner, rows, rule, route, start, goal) {
  const { path } = route;
  const context = `${route.algorithm} under ${rule} on ${rows.join('/')}: ${JSON.stringify(path)}`;
  if (start) assert.deepEqual(path[0], start, context);
  if (goal) assert.deepEqual(path.at(-1), goal, context);
  assert.ok(isLegalPath(rows, rule, path), `illegal path. ${context}`);
  assert.ok(planner.isClear(path), `isClear rejects it. ${context}`);
  assertClose(route.length, pathLength(path), 1e-9, context);
  assert.equal(route.turns, Math.max(0, path.length - 2));
  for (let index = 1; index < path.length; index++) {
    assert.ok(gap(path[index - 1], path[index]) > 0, `repeated point. ${context}`);
    assert.ok(
      !path[index + 1] || gapToSegment(path[index], path[index - 1], path[index + 1]) > 1e-10,
      `collinear point. ${context}`,
    );
  }
}

export function assertKeepsClear(rows, path, radius, context = '') {
  for (const [index, point] of path.entries()) {
    const room = clearance(rows, path[index - 1] ?? point, point, radius);
    assert.ok(room >= radius - 1e-6, `clearance ${room} of ${radius}: ${JSON.stringify(path)} ${context}`);
  }
}

export function runTrace(trace) {
  const steps = [];
  for (let next = trace.next(); ; next = trace.next()) {
    if (next.done) return { steps, route: next.value };
    steps.push(next.value);
  }
}

/** How far two of the default planner's lengths may differ. Of two ways that tie round squares, a small disc finds one a little shorter. */
export const tieFor = (radius) => 1e-7 + radius / (radius > 0.5 ? 100 : 2);
