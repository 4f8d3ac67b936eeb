// Seeded work for a crowd that must never stop for good: puzzles for a few, and long days of shuttling on maps that change.
import assert from 'node:assert/strict';
import { Grid, Planner } from 'anyangle';
import { Crowd } from 'anyangle/crowd';
import { Judge } from './judge.js';
import { gap } from './oracle.js';
import { framing } from './random.js';
import { puzzle, shuffled } from './shifts.js';

const hasArrived = ({ state }) => state === 'arrived';

/** Two to four must reach their goals, if a search of their joint positions says that they can. */
export function playPuzzle(random, judging) {
  const { rows, starts, goals, radius } = puzzle(random) ?? {};
  if (!rows) return;
  const [planner, crowd] = [new Planner(Grid.fromRows(rows), { radius }), new Crowd()];
  const judge = new Judge(crowd, { step: random.pick([1 / 60, 1 / 30]), ...judging });
  judging?.onStart?.(judge);
  for (const [index, start] of starts.entries()) crowd.add(planner, start, { speed: 3 }).moveTo(goals[index]);
  judge.rest(120, 0.5);
  const isThere = (unit, index) => hasArrived(unit) && gap(unit.position, goals[index]) <= radius;
  assert.ok(crowd.units.every(isThere), `${rows.join('/')}, radius ${radius}: ${judge.census()}`);
}

/**
 * Three halls in a row, with narrow doors between them and docks in their outer walls. Workers shuttle between a dock and
 * a home of their own, while doors open and shut, guards hold some, and orders change. Every worker must keep working.
 */
export function playShuttles(random, judging) {
  const [width, height] = [random.integer(26, 34), random.integer(11, 16)];
  const frame = random.frame();
  const { toWorld, cellSize } = framing(frame);
  const centre = (col, row) => toWorld({ x: col + 0.5, y: row + 0.5 });
  const someRows = (count) => shuffled(random, [1, 4, 7, height - 1]).slice(0, count);
  const [depth, thickness] = [random.integer(1, 3), random.integer(1, 3)];
  const docks = someRows(random.integer(1, 2));
  const walls = [10, 18].map((col) => ({ col, doors: someRows(random.integer(2, 3)) }));
  const isWall = (col, row) =>
    (col < depth && !docks.includes(row)) ||
    walls.some((wall) => col >= wall.col && col < wall.col + thickness && !wall.doors.includes(row));
  const ground = random.rows(width, height, 0, random.pick(['.', '.', '.....2']));
  const grid = Grid.fromCosts(
    width,
    height,
    (col, row) => (isWall(col, row) ? Infinity : Number(ground[row][col]) || 1),
    frame,
  );
  const planners = [0, 1].map(
    () => new Planner(grid, { radius: cellSize * random.pick([0.3, 0.4, 0.45, 0.5, 0.25 + 0.2 * random.next()]) }),
  );
  const crowd = new Crowd();
  const judge = new Judge(crowd, {
    step: 1 / 30,
    budget: random.pick([undefined, undefined, { expansions: 200 }]),
    ...judging,
  });
  judging?.onStart?.(judge);

  const workers = Array.from({ length: random.pick([2, 3, 5, 8, 10]) }, (_, index) => {
    const home = centre(width - 1, index);
    const options = { speed: 3 * cellSize, turnRate: random.pick([undefined, undefined, undefined, 6]) };
    return { unit: crowd.add(random.pick(planners), home, options), home, trips: 0, lastTrip: Infinity };
  });
  const send = (worker) => worker.unit.moveTo(worker.trips % 2 ? worker.home : centre(0, random.pick(docks)));
  workers.forEach(send);

  // At most one door of each wall is shut, so there is always a way.
  const openers = walls.map(() => () => undefined);
  const shutDoor = (index) => {
    const { col, doors } = walls[index];
    const row = random.pick(doors);
    openers[index]();
    const isFree = crowd.units.every(({ position }) => gap(position, centre(col, row)) > (1 + thickness) * cellSize);
    if (!isFree) openers[index] = () => undefined;
    else if (random.next() < 0.5) {
      const guard = crowd.add(planners[0], centre(col, row), { speed: 3 * cellSize, team: 'guards' });
      if (random.next() < 0.5) guard.hold();
      openers[index] = () => guard.remove();
    } else {
      grid.setBlocked(col, row, true);
      openers[index] = () => grid.setBlocked(col, row, false);
    }
    judge.edited();
  };
  const work = (seconds) => {
    for (const worker of workers) {
      if (worker.unit.state === 'holding' && seconds >= worker.leavesAt && worker.trips < worker.lastTrip) send(worker);
      if (!hasArrived(worker.unit)) continue;
      worker.trips++;
      worker.leavesAt = seconds + random.pick([0, 1]);
      worker.unit.hold();
    }
  };
  judge.until(
    () => judge.seconds > 60,
    61,
    (seconds) => {
      work(seconds);
      if (random.next() < judge.step / 5) shutDoor(random.integer(0, 1));
      if (random.next() < judge.step / 10) send(random.pick(workers));
    },
  );
  // Each then fetches one more load at least, and ends its day at home, where it is in nobody's way.
  for (const worker of workers) worker.lastTrip = worker.trips + 2 + (worker.trips % 2);
  judge.until(() => workers.every(({ trips, lastTrip }) => trips === lastTrip), 240, work);
}
