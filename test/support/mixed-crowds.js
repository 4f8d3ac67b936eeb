// Small seeded crowds with everything mixed: sizes, steps, frames, costs, lanes, links, views, edits, and orders that change.
import assert from 'node:assert/strict';
import { Grid, Planner, thetaStar } from 'anyangle';
import { Crowd, loadCrowd, saveCrowd } from 'anyangle/crowd';
import { Judge } from './judge.js';
import { addLane, randomLane, randomLanes } from './lanes.js';
import { gap } from './oracle.js';
import { framing } from './random.js';

export function mixedCrowd(random, { hasLanes = false, ...judging } = {}) {
  const frame = random.frame();
  const { toWorld, cellSize } = framing(frame);
  const rows = random.rows(
    random.integer(8, 24),
    random.integer(8, 24),
    random.pick([0.02, 0.1, 0.2]),
    random.pick(['.', '.', '...3']),
  );
  const grid = Grid.fromRows(rows, frame);
  const view = grid.view((_col, _row, cost) => cost);
  const lanes = hasLanes
    ? randomLanes(random, rows).map((lane) => addLane(random.pick([grid, view]), lane, frame))
    : [];
  const point = () => toWorld(random.point(rows));
  for (let links = random.pick([0, 0, 1, 2]); links > 0; links--) {
    const [from, to] = [point(), point()];
    if (gap(from, to) > cellSize)
      grid.addLink(from, to, { cost: random.pick([0, 2]) * cellSize, oneWay: random.next() < 0.3 });
  }
  const planners = Array.from({ length: random.integer(1, 3) }, () => {
    const radius = cellSize * random.pick([0, 0.25, 0.4, 0.5, 0.1 + 0.6 * random.next()]);
    return new Planner(random.pick([grid, grid, view]), {
      radius,
      algorithm: random.next() < 0.1 ? thetaStar() : undefined,
    });
  });
  const avoid = random.next() < 0.92;
  const crowd = new Crowd({ avoid });
  const budget = random.pick([undefined, undefined, { expansions: 40 }]);
  const judge = new Judge(crowd, {
    step: random.pick([1 / 120, 1 / 60, 1 / 60, 1 / 30, 0.1, 0.25]),
    budget,
    avoid,
    ...judging,
  });
  const speeds = random.pick([[3], [5], [1, 4, 8]]);
  const isVaried = random.next() < 0.5;
  const add = (planner = random.pick(planners)) => {
    const options = { speed: random.pick(speeds) * cellSize };
    if (random.next() < 0.1) options.acceleration = random.pick([4, 1000]) * cellSize;
    if (random.next() < 0.05) options.mass = random.pick([0.01, 20]) * cellSize * cellSize;
    if (isVaried) {
      options.team = random.pick([undefined, undefined, 'red', 2]);
      options.layer = random.pick([undefined, undefined, undefined, 'air']);
      options.turnRate = random.pick([undefined, undefined, 3, 12]);
    }
    if (planner.nearestPoint(point())) crowd.add(planner, point(), options);
  };
  for (let count = random.pick([2, 6, 14]); count > 0; count--) add();

  /** One thing that a game may do, to each of some crowds that are alike. */
  const disturb = (crowds = [crowd]) => {
    const { units } = crowd;
    const [index, other] = [0, 1].map(() => random.integer(0, units.length - 1));
    const chosen = [...units.keys()].filter(() => random.next() < 0.8);
    const goal = point();
    const range = cellSize * (0.5 + random.length(3));
    const options = random.pick([
      {},
      {},
      { nearest: true },
      { within: range },
      { within: range, sight: planners[0].grid },
      { via: [point()] },
    ]);
    const goals = random.pick([goal, goal, [goal, point()]]);
    const shape = { formation: random.pick([undefined, undefined, 'keep']), together: random.next() < 0.2 };
    if (random.next() < 0.2) shape.via = [point()];
    const planner = random.pick(planners);
    const velocity = { x: cellSize * random.integer(-3, 3), y: cellSize * random.integer(-3, 3) };
    const each = (act) => () => crowds.forEach((one) => one.units.length > 0 && act(one.units[index], one.units, one));
    random.pick([
      each((unit) => unit.moveTo(goals, options)),
      each((unit) => unit.moveTo(goals, options)),
      each((_, all) => chosen.forEach((at) => all[at].moveTo(goals, options))),
      each((_, all, one) =>
        one.moveGroup(
          chosen.map((at) => all[at]),
          goal,
          shape,
        ),
      ),
      each((_, all, one) =>
        one.moveGroup(
          chosen.map((at) => all[at]),
          goal,
          shape,
        ),
      ),
      each((_, all) => chosen.forEach((at) => at !== other && all[at].moveTo(all[other], options))),
      each((unit) =>
        [() => unit.stop(), () => unit.hold(), () => unit.steer(velocity), () => unit.remove()][other % 4](),
      ),
      each((unit) => unit.push(velocity)),
      each((unit) => planner.nearestPoint(goal) && (unit.planner = planner)),
      each((unit) => unit.planner.nearestPoint(goal) && unit.teleport(goal)),
      () => grid.setBlocked(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), random.next() < 0.6),
      () =>
        grid.setCost(random.integer(0, grid.width - 1), random.integer(0, grid.height - 1), random.pick([0.5, 1, 4])),
    ])();
    if (hasLanes && random.next() < 0.1) lanes.pop()?.remove();
    if (hasLanes && random.next() < 0.1) lanes.push(addLane(grid, randomLane(random, grid.width, grid.height), frame));
    judge.edited();
  };
  return { crowd, judge, planners, disturb, cellSize };
}

export function playMixed(random, judging) {
  const { crowd, judge, disturb, cellSize } = mixedCrowd(random, judging);
  judging?.onStart?.(judge);
  for (let turn = random.integer(2, 12); turn > 0; turn--) {
    disturb();
    const end = judge.seconds + random.pick([0, 0.2, 1.5]);
    judge.until(
      () => judge.seconds >= end,
      2,
      () => {
        for (const [index, { planner, path }] of random.next() < 0.05 ? crowd.units.entries() : [])
          assert.ok(planner.isClear(path), `unit ${index} has a blocked path at ${judge.seconds} s`);
      },
    );
  }
  for (const unit of crowd.units) if (unit.state === 'steered') unit.stop();
  judge.rest(240);
  for (const unit of crowd.units) assertTruthful(unit, crowd.units, judge.going.orders.get(unit), cellSize);
}

/** At rest, a state that blames others needs others nearby, and one that blames the map needs a map that is to blame. */
function assertTruthful(unit, units, order, cellSize) {
  const { state, position, planner, goal, radius } = unit;
  const where = `unit ${units.indexOf(unit)} is ${state} at ${JSON.stringify(position)}`;
  if (state === 'waiting')
    assert.ok(
      unit.crossing ||
        units.some((other) => other !== unit && gap(other.position, position) < 3 * (radius + other.radius)),
      `${where}, with nobody near`,
    );
  if (state === 'blocked' && !order.via && planner.isClear([position]))
    for (const point of [goal.position ?? goal].flat())
      assert.ok(!planner.connected(position, point), `${where}, and has a way`);
  if (state === 'arrived' && goal.x !== undefined && planner.isClear([goal]) && !goal.position) {
    const heap = units.reduce((sum, other) => sum + 2.2 * other.radius, 0);
    assert.ok(
      gap(position, goal) <= (order.within || heap) + 1e-9 * cellSize || planner.grid.links.length > 0,
      `${where}, far from its goal`,
    );
  }
}

/** Saves a crowd in mid-move. Then both get the same orders and edits, and only the copy's planners are asked other things. */
export function playSaved(random, options) {
  const { crowd, judge, planners, disturb } = mixedCrowd(random, options);
  for (let turn = 0; turn < 5; turn++) {
    disturb();
    for (let frames = random.pick([0, 3, 30]); frames > 0; frames--) crowd.update(judge.step, judge.budget);
  }
  const copy = loadCrowd(saveCrowd(crowd, planners), planners);
  const facts = (one) =>
    one.units.map(({ position, velocity, state, crossing, goalIndex }) => [
      position,
      velocity,
      state,
      crossing,
      goalIndex,
    ]);
  for (let frame = 0; frame < 150; frame++) {
    assert.deepEqual(facts(copy), facts(crowd), `frame ${frame}`);
    if (frame % 40 === 39) disturb([copy, crowd]);
    if (frame % 7 === 0)
      for (const { path } of copy.units) planners[0].findPath(path[0] ?? { x: 0, y: 0 }, path.at(-1) ?? { x: 1, y: 1 });
    for (const one of [crowd, copy]) one.update(judge.step);
  }
}
