// Faithfulness to "Theta*: Any-Angle Path Planning on Grids" (JAIR 39, 2010).
import { apThetaStar, aStar, fieldDStar, Grid, lazyThetaStar, Planner, thetaStar, visibilityGraph } from 'anyangle';
import { expect, test } from 'vitest';
import { gap, gapToSegment, isLegalSegment, turningPoints } from './support/oracle.js';
import { forSeeds, seeded } from './support/random.js';
import { at, RULES, runTrace } from './support/routes.js';

/** Vertex rows are lettered from the top and columns numbered from 1. A cell is named by its top-left vertex. */
const vertex = (name) => at(Number(name.slice(1)) - 1, name.charCodeAt(0) - 65);

function example(width, height, walls) {
  const grid = new Grid(width, height);
  for (const { x, y } of walls.split(' ').map(vertex)) grid.setBlocked(x, y, true);
  return (algorithm) => new Planner(grid, { rule: 'squeeze', algorithm });
}

const TRACE = example(4, 2, 'A2 B4');
const MISSED_LINE = example(8, 4, 'B5 D4');
const WRONG_SIDE = example(9, 4, 'C7');
const OPEN_SPACE = example(5, 3, 'B4');
const TIE_ORDER = example(4, 4, 'C3');
const AP_WORSE = example(7, 3, 'B6 C6');

test.each([
  ['the trace', TRACE, thetaStar(), 'A4 B3 C1', 3.6503],
  ['the trace, by AP', TRACE, apThetaStar(), 'A4 B3 C1', 3.6503],
  ['the trace, with ties to larger g', TRACE, thetaStar({ tieBreak: 'larger-g' }), 'A4 C2 C1', 3.8284],
  ['a missed straight line', MISSED_LINE, thetaStar(), 'E1 C7 B9', 8.5606],
  ['that line itself', MISSED_LINE, visibilityGraph(), 'E1 B9', 8.544],
  ['the wrong side', WRONG_SIDE, thetaStar(), 'E1 C7 C10', 9.3246],
  ['the right side', WRONG_SIDE, visibilityGraph(), 'E1 D8 C10', 9.3071],
  ['a turn in open space', OPEN_SPACE, thetaStar(), 'A1 D5 D6', 6],
  ['the turn at the corner', OPEN_SPACE, visibilityGraph(), 'A1 C4 D6', 5.8416],
  ['ties to larger g', TIE_ORDER, thetaStar({ tieBreak: 'larger-g' }), 'E1 B4 B5', 5.2426],
  ['ties to smaller g', TIE_ORDER, thetaStar(), 'E1 C3 B5', 5.0645],
  ['AP worse than Basic', AP_WORSE, apThetaStar(), 'A1 B5 B7 D8', 8.3592],
  ['Basic better than AP', AP_WORSE, thetaStar(), 'A1 B7 D8', 8.3188],
])('%s', (_, plannerWith, algorithm, names, length) => {
  const path = names.split(' ').map(vertex);
  expect(plannerWith(algorithm).findPath(path[0], path.at(-1))).toMatchObject({
    path,
    length: expect.closeTo(length, 4),
  });
});

test('even a weight of 0 misses the straight line', () => {
  expect(MISSED_LINE(thetaStar({ heuristicWeight: 0 })).findPath(vertex('E1'), vertex('B9')).length).toBeCloseTo(
    8.5474,
    4,
  );
});

test(`AP Theta* has the published windows, and asks for no sight checks`, () => {
  const { steps, route } = runTrace(TRACE(apThetaStar()).trace(vertex('A4'), vertex('C1')));
  const degrees = (name) => {
    const {
      at: own,
      parent,
      low,
      high,
    } = steps.find((step) => step.type === 'window' && gap(step.at, vertex(name)) === 0);
    const heading = (point) => Math.atan2(point.y - parent.y, point.x - parent.x);
    // The paper counts anticlockwise as drawn.
    return [high, low].map((bound) =>
      bound ? Math.round(((((heading(own) - heading(bound)) * 180) / Math.PI + 540) % 360) - 180) + 0 : Infinity,
    );
  };
  expect([degrees('B3'), degrees('B2')]).toEqual([
    [0, 45],
    [0, Infinity],
  ]);
  expect(route.stats.sightChecks).toBe(0);
});

/** Basic Theta* as the paper prints it, on the oracle's sight test. */
function textbookThetaStar(rows, rule, start, goal) {
  const nodes = new Map(turningPoints(rows, rule).map((point) => [`${point.x} ${point.y}`, { ...point, g: Infinity }]));
  const root = Object.assign(nodes.get(`${start.x} ${start.y}`), { g: 0 });
  const open = [Object.assign(root, { parent: root })];
  const differs = (difference) => (Math.abs(difference) > 1e-9 ? difference : 0);
  const stats = { expansions: 0, sightChecks: 0 };
  while (open.length > 0) {
    const s = open.reduce((a, b) =>
      (differs(b.g + gap(b, goal) - a.g - gap(a, goal)) || differs(b.g - a.g)) < 0 ? b : a,
    );
    open.splice(open.indexOf(s), 1);
    s.closed = true;
    stats.expansions++;
    if (gap(s, goal) === 0) {
      const chain = [s];
      while (chain[0] !== root) chain.unshift(chain[0].parent);
      const isTurn = (node, index) =>
        !chain[index - 1] || !chain[index + 1] || gapToSegment(node, chain[index - 1], chain[index + 1]) > 1e-9;
      return { path: chain.filter(isTurn).map(({ x, y }) => at(x, y)), stats };
    }
    for (const [dx, dy] of [
      [1, 0],
      [1, 1],
      [0, 1],
      [-1, 1],
      [-1, 0],
      [-1, -1],
      [0, -1],
      [1, -1],
    ]) {
      const n = nodes.get(`${s.x + dx} ${s.y + dy}`);
      if (!n || n.closed || !isLegalSegment(rows, rule, s, n)) continue;
      if (s !== root) stats.sightChecks++;
      const parent = isLegalSegment(rows, rule, s.parent, n) ? s.parent : s;
      if (parent.g + gap(parent, n) >= n.g - 1e-9) continue;
      if (open.includes(n)) open.splice(open.indexOf(n), 1);
      open.push(Object.assign(n, { parent, g: parent.g + gap(parent, n) }));
    }
  }
  return { path: [] };
}

test.each(RULES)('under %s, tuned Theta* returns the paths and counts of a textbook one', (rule) => {
  forSeeds(120, (random) => {
    const rows = random.rows(random.integer(5, 28), random.integer(5, 28), random.pick([0.03, 0.1, 0.2, 0.3]));
    const points = turningPoints(rows, rule);
    const [start, goal] = [random.pick(points), random.pick(points)];
    if (start === goal) return;
    expect(new Planner(Grid.fromRows(rows), { rule, algorithm: thetaStar() }).findPath(start, goal)).toMatchObject(
      textbookThetaStar(rows, rule, start, goal),
    );
  });
});

test('over open ground with patches of wall and mud, and across edits, tuned Theta* does what the traced one does', () => {
  forSeeds(60, (random) => {
    const rows = random.rows(random.integer(20, 50), random.integer(20, 50), random.pick([0, 0.005, 0.03]));
    const grid = Grid.fromRows(rows);
    const agent = random.pick([...RULES.map((rule) => ({ rule })), { radius: 0.3 }, { radius: 0.8 }, { radius: 1.2 }]);
    const margin = random.pick([undefined, undefined, { distance: 1.5, cost: 2 }]);
    const planner = new Planner(grid, { algorithm: thetaStar(), ...agent, margin });
    for (let round = 0; round < 4; round++) {
      const [start, goal] = [random.point(rows), random.point(rows)];
      const { path, stats } = planner.findPath(start, goal);
      if (path.length > 0) expect(runTrace(planner.trace(start, goal)).route).toMatchObject({ path, stats });
      for (let patch = 0; patch < 4; patch++) {
        const [side, cost] = [random.integer(1, 6), random.pick([Infinity, Infinity, 3, 3, 3, 1.1, 1, 0.5])];
        const [left, top] = [random.integer(0, grid.width - side), random.integer(0, grid.height - side)];
        for (let cell = 0; cell < side * side; cell++)
          grid.setCost(left + (cell % side), top + Math.floor(cell / side), cost);
      }
    }
  });
});

test('Lazy Theta* asks one sight check for each expansion after the start', () => {
  const { stats } = MISSED_LINE(lazyThetaStar()).findPath(vertex('E1'), vertex('B9'));
  expect(stats.sightChecks).toBe(stats.expansions - 1);
});

test('at 100 × 100 and 20% blocked, mean lengths stand to the optimum as in the paper', () => {
  const random = seeded(0);
  const algorithms = [visibilityGraph(), thetaStar(), apThetaStar(), fieldDStar(), aStar()];
  const sums = algorithms.map(() => 0);
  for (let instance = 0; instance < 200; instance++) {
    const grid = Grid.fromCosts(100, 100, (col, row) => (col % 99 && row % 99 && random.next() < 0.2 ? Infinity : 1));
    const goal = at(99, random.integer(0, 99));
    algorithms.forEach(
      (algorithm, index) =>
        (sums[index] += new Planner(grid, { rule: 'squeeze', algorithm }).findPath(at(0, 0), goal).length),
    );
  }
  for (const [index, published, tolerance] of [
    [1, 1.0021, 0.002],
    [2, 1.0023, 0.002],
    [3, 1.0044, 0.002],
    [4, 1.049, 0.005],
  ]) {
    expect(Math.abs(sums[index] / sums[0] - published)).toBeLessThan(tolerance);
  }
});
