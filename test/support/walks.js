// Walks by `field.next`, with every step checked by the oracle.
import assert from 'node:assert/strict';
import { Planner } from 'anyangle';
import { discCase } from './disc-cases.js';
import { gridWithLanes, randomLanes, ratesOf } from './lanes.js';
import { between, clearance, gap, isLegalSegment, pathCost } from './oracle.js';
import { framing } from './random.js';
import { legalPoint } from './routes.js';

/** A seeded map with any mix of a radius, exact fits, costs, links, a frame, several goals and a range, and lanes on request. */
export function mixedCase(random, { hasLanes = false } = {}) {
  const side = random.pick([6, 12, 24, 44]);
  const isTight = random.next() < 0.35;
  const base = isTight
    ? discCase(random, random.pick([1, 2]))
    : {
        rows: random.rows(side, random.integer(5, side), random.pick([0.03, 0.1, 0.25])),
        radius: random.pick([0, 0, 0.25, 0.5, 0.5 * random.next()]),
      };
  const [ground, patch] = [random.pick(['.', '.', '...2', '.25', '..9']), random.pick([1, 3, 6])];
  const patches = random.rows(99, 99, 0, ground);
  const rows = base.rows.map((line, row) =>
    line.replace(/\./g, (_, col) => patches[Math.floor(row / patch) % 99][Math.floor(col / patch) % 99]),
  );
  const { radius } = base;
  const rule = radius > 0 ? 'touch' : random.pick(['touch', 'touch', 'squeeze']);
  const frame = random.frame();
  const { cellSize, toWorld, toCells } = framing(frame);
  const lanes = hasLanes ? randomLanes(random, rows) : [];
  const grid = gridWithLanes(rows, lanes, frame);
  const planner = new Planner(grid, { radius: radius * cellSize, rule });
  const point = () => {
    const drawn = toWorld(legalPoint(random, rows, rule));
    return planner.nearestPoint(drawn) ?? drawn;
  };
  for (let links = random.pick([0, 0, 1, 4]); links > 0; links--) {
    const [from, to] = [point(), point()];
    const cost = random.pick([0, 1, 3.5]) * cellSize;
    if (gap(from, to) > 0.01 * cellSize) grid.addLink(from, to, { cost, oneWay: random.next() < 0.3 });
  }
  const goals = Array.from({ length: random.pick([1, 1, 3]) }, point);
  const within = random.pick([0, 0, random.length(4)]) * cellSize;
  return { rows, lanes, frame, radius, rule, planner, point, goals, within, cellSize, toCells };
}

/** Walks four trips on a mixed map by steps of one size, as a game's units do. Steps that vary would break out of a loop by chance. */
export function walkInTinySteps(random) {
  const scene = mixedCase(random);
  const field = scene.planner.field(scene.goals, { within: scene.within });
  for (let trip = 0; trip < 4; trip++) {
    const start = scene.point();
    const stride = random.pick([0.02, 0.05, 0.1, 0.3]);
    if (field.cost(start) < Infinity) walk(scene, field, start, random, () => stride);
  }
}

/** Follows a field by random steps, checks each, and returns the cost. */
export function walk(
  { rows, lanes = [], radius, rule, planner, goals, within, cellSize, toCells },
  field,
  start,
  random,
  nextStride = unevenStrides(random),
) {
  let [here, cost] = [start, 0];
  for (let steps = 0; steps < 20_000; steps++) {
    const next = field.next(here);
    assert.ok(next, `lost at ${JSON.stringify(toCells(here))}`);
    if (gap(next, here) === 0) {
      assert.ok(
        goals.some((goal) => gap(goal, here) <= within),
        `stuck at ${JSON.stringify(toCells(here))}`,
      );
      return cost;
    }
    const isNear = (a, b) => gap(a, b) < 1e-6 * cellSize;
    const fares = planner.grid.links
      .filter(
        ({ from, to, oneWay }) =>
          (isNear(from, here) && isNear(to, next)) || (!oneWay && isNear(to, here) && isNear(from, next)),
      )
      .map((link) => link.cost);
    const [a, b] = [toCells(here), toCells(next)];
    const isClear = radius > 0 ? clearance(rows, a, b, radius) >= radius - 1.01e-6 : isLegalSegment(rows, rule, a, b);
    assert.ok(isClear || fares.length > 0, `blocked from ${JSON.stringify(a)} to ${JSON.stringify(b)}`);
    const share = fares.length > 0 ? 1 : (nextStride() * cellSize) / gap(here, next);
    here = share < 1 ? between(here, next, share) : next;
    cost += Math.min(...fares, isClear ? pathCost(ratesOf(rows, lanes), [a, toCells(here)]) * cellSize : Infinity);
  }
  assert.fail(`it goes round for ever near ${JSON.stringify(toCells(here))}`);
}

/** Gives the length of each step, in cells. */
function unevenStrides(random) {
  const usual = random.pick([0.1, 0.5, 1, 3, Infinity]);
  return () => usual * random.pick([1, 0.2 + random.next()]);
}
