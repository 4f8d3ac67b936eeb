// A flow field for thousands of units, beside a route for each.
import { Grid, Planner, type Point } from 'anyangle';
import { medianMs } from '../measure.ts';
import { seeded } from '../random.ts';
import { printByMap } from '../report.ts';
import { mud } from '../terrains.ts';

const POINTS = 5000;

/** 128 × 128 cells, with 250 blocks of up to 3 × 3. */
export function blocks(): Grid {
  const [grid, random] = [new Grid(128, 128), seeded(3)];
  const whole = (count: number): number => Math.floor(count * random());
  for (let block = 0; block < 250; block++) {
    const [left, top, width, height] = [whole(126), whole(126), 1 + whole(3), 1 + whole(3)];
    for (let at = 0; at < width * height; at++)
      grid.setBlocked(left + (at % width), top + Math.floor(at / width), true);
  }
  return grid;
}

export function flow(): void {
  const rows = { 'even ground': measure(blocks()), 'with mud': measure(mud(blocks())) };
  printByMap(`Milliseconds for ${POINTS} points, with a radius of 0.4`, new Map(Object.entries(rows)), 'Ground');
}

function measure(grid: Grid): Record<string, number> {
  const [planner, random] = [new Planner(grid, { radius: 0.4 }), seeded(4)];
  const legal = (point: Point): Point => planner.nearestPoint(point) ?? point;
  const points = Array.from({ length: POINTS }, () => legal({ x: 128 * random(), y: 128 * random() }));
  const goal = legal({ x: 64, y: 64 });
  const grown = planner.field(goal);
  return {
    'a new field, and route': medianMs((field = planner.field(goal)) => points.map((point) => field.route(point)), 5),
    'a new field, and next': medianMs((field = planner.field(goal)) => points.map((point) => field.next(point)), 41),
    'next again': medianMs(() => points.map((point) => grown.next(point)), 41),
    'cells() to cost 25': medianMs(() => [...planner.field(goal, { maxCost: 25 }).cells()], 41),
  };
}
