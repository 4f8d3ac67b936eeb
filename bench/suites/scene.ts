// A strategy game: units of two sizes walk to random places while buildings go up, inside a frame budget.
import { type Grid, PathQueue, Planner, type Point } from 'anyangle';
import { caves, centred, freeCorner } from '../maps.ts';
import { mean, quantile, timed } from '../measure.ts';
import { seeded } from '../random.ts';
import { printByMap } from '../report.ts';
import { mud, roads } from '../terrains.ts';

const SIDE = 256;
const UNITS = 200;
const RUSH = 300;
const RADII = [0.4, 0.9];
const FRAMES = 3000;
const FRAMES_PER_BUILDING = 10;
const BUDGET_MS = 2;
/** Cells a frame. */
const SPEED = 0.5;

interface Unit {
  planner: Planner;
  at: Point;
  goal: Point;
  path: Point[];
  waiting: boolean;
}

export async function scene(): Promise<void> {
  const rows = new Map<string, Record<string, number>>();
  // Every game has a new map and new planners. Only the engine's compiled code is kept from the first to the second.
  for (const game of ['first game', 'second game']) {
    rows.set(`even ground, ${game}`, await play(caves(SIDE)));
    rows.set(`with mud, ${game}`, await play(mud(caves(SIDE))));
  }
  printByMap(
    `${UNITS} units on ${SIDE} × ${SIDE} cells, with update({ ms: ${BUDGET_MS} }); only calls that had work count`,
    rows,
  );
  const rushes = new Map<string, Record<string, number>>();
  for (const game of ['first game', 'second game']) {
    const grid = roads(caves(SIDE));
    const planners = RADII.map((radius) => new Planner(grid, { radius }));
    rushes.set(`${game}, on new planners`, rush(grid, planners, 8));
    rushes.set(`${game}, their next orders`, rush(grid, planners, 9));
  }
  printByMap(`${RUSH} units ordered at once, among roads and forest`, rushes);
}

/** Every unit is sent to a place of its own in the same frame. */
function rush(grid: Grid, planners: Planner[], seed: number): Record<string, number> {
  const random = seeded(seed);
  const queue = new PathQueue();
  const updates: number[] = [];
  const waits: number[] = [];
  for (let index = 0; index < RUSH; index++) {
    const [from, to] = [centred(freeCorner(grid, random)), centred(freeCorner(grid, random))];
    const search = planners[index % 2].search(from, to, { nearest: true, escape: 4 });
    void queue.add(search, { onDone: () => waits.push(updates.length + 1) });
  }
  while (queue.size > 0) updates.push(timedUpdate(queue));
  return {
    'frames until all have paths': updates.length,
    'until half have': quantile(waits, 0.5),
    'worst frame, ms': quantile(updates, 1),
  };
}

function timedUpdate(queue: PathQueue): number {
  return timed(() => {
    queue.update({ ms: BUDGET_MS });
  }).ms;
}

async function play(grid: Grid): Promise<Record<string, number>> {
  const random = seeded(7);
  const somewhere = (): Point => centred(freeCorner(grid, random));
  const planners = RADII.map((radius) => new Planner(grid, { radius }));
  const units = Array.from({ length: UNITS }, (_, index): Unit => ({
    planner: planners[index % 2],
    at: somewhere(),
    goal: somewhere(),
    path: [],
    waiting: false,
  }));
  const queue = new PathQueue();
  const [updates, waits]: number[][] = [[], []];
  let [orders, frame] = [0, 0];
  const order = async (unit: Unit): Promise<void> => {
    const given = frame;
    orders++;
    unit.waiting = true;
    const route = await queue.add(unit.planner.search(unit.at, unit.goal, { nearest: true, escape: 4 }));
    if (!unit.planner.isClear(route.path)) throw new Error('A route crosses a wall.');
    [unit.path, unit.waiting] = [route.path, false];
    waits.push(frame - given);
  };

  for (; frame < FRAMES || queue.size > 0; frame++) {
    const building = frame % FRAMES_PER_BUILDING === 0;
    if (building) {
      const site = somewhere();
      for (let cell = 0; cell < 9; cell++)
        grid.setBlocked(
          Math.min(SIDE - 1, Math.floor(site.x) + (cell % 3)),
          Math.min(SIDE - 1, Math.floor(site.y + cell / 3 - 0.5)),
          true,
        );
    }
    for (const unit of frame < FRAMES ? units.filter(({ waiting }) => !waiting) : []) {
      if (unit.path.length === 0) unit.goal = somewhere();
      if (unit.path.length === 0 || (building && !unit.planner.isClear([unit.at, ...unit.path]))) void order(unit);
      else walk(unit);
    }
    if (queue.size > 0) updates.push(timedUpdate(queue));
    await new Promise(setImmediate);
  }
  return {
    orders,
    answered: waits.length,
    'mean wait, frames': mean(waits),
    calls: updates.length,
    [`% under ${1.25 * BUDGET_MS} ms`]: 100 * mean(updates.map((ms) => Number(ms < 1.25 * BUDGET_MS))),
    '99th percentile, ms': quantile(updates, 0.99),
    'worst, ms': quantile(updates, 1),
  };
}

function walk(unit: Unit): void {
  const [next] = unit.path;
  const share = SPEED / Math.hypot(next.x - unit.at.x, next.y - unit.at.y);
  unit.at =
    share >= 1 ? next : { x: unit.at.x + (next.x - unit.at.x) * share, y: unit.at.y + (next.y - unit.at.y) * share };
  if (share >= 1) unit.path.shift();
}
