import { type Grid, loadPlanner, Planner, savePlanner } from 'anyangle';
import type { BenchMap, Query } from '../maps.ts';
import { checkLengths, medianMs, race, warm } from '../measure.ts';
import { below, seeded } from '../random.ts';
import { byMap, column, printByMap } from '../report.ts';
import { l1PathFinder, toMatrix, toWallArray } from '../rivals.ts';

const BUILDINGS = 20;

export function prepared(maps: BenchMap[]): void {
  const results = byMap(maps, measure);
  printByMap('Prepared queries, in microseconds', column(results, 'queries'));
  printByMap('Preparing and loading', column(results, 'setUp'));
  printByMap(`Microseconds a query after ${BUILDINGS} buildings of 3 × 3 cells`, byMap(maps, afterBuilding));
}

function afterBuilding({ name, grid: original, queries }: BenchMap): Record<string, number> {
  const grid = original.clone();
  const planner = new Planner(grid);
  planner.prepare();
  build(grid, queries);
  const scores = race({ never: warm(new Planner(grid.clone()), queries), once: warm(planner, queries) }, queries);
  checkLengths(name, scores.once.lengths, scores.never.lengths, 1e-6);
  return {
    'never prepared': 1000 * scores.never.ms,
    'prepared before': 1000 * scores.once.ms,
    'faster ×': scores.never.ms / scores.once.ms,
  };
}

/** Each stands round a free cell, clear of the queries' ends. */
function build(grid: Grid, queries: Query[]): void {
  const random = seeded(1);
  const ends = queries.flatMap(({ start, goal }) => [start, goal]);
  for (let built = 0, tries = 0; built < BUILDINGS && tries < 1000 * BUILDINGS; tries++) {
    const [col, row] = [1 + below(random, grid.width - 2), 1 + below(random, grid.height - 2)];
    if (grid.isBlocked(col, row) || ends.some(({ x, y }) => Math.abs(x - col) < 2 && Math.abs(y - row) < 2)) continue;
    for (let cell = 0; cell < 9; cell++) grid.setBlocked(col - 1 + (cell % 3), row - 1 + Math.floor(cell / 3), true);
    built++;
  }
}

function measure({ name, grid, queries }: BenchMap): Record<'queries' | 'setUp', Record<string, number>> {
  const walls = toWallArray(toMatrix(grid));
  const planner = new Planner(grid);
  const prepareMs = medianMs(() => {
    planner.prepare();
  });
  const rivalMs = medianMs(() => l1PathFinder(walls));
  const saved = savePlanner(planner);
  const loadMs = medianMs(() => loadPlanner(saved), 5);
  const scores = race(
    {
      unprepared: warm(new Planner(grid), queries),
      prepared: warm(loadPlanner(saved), queries),
      l1: l1PathFinder(walls),
    },
    queries,
  );
  checkLengths(
    name,
    scores.prepared.lengths,
    queries.map((query, index) => query.shortest ?? scores.unprepared.lengths[index]),
    1e-6,
  );
  return {
    queries: {
      unprepared: 1000 * scores.unprepared.ms,
      prepared: 1000 * scores.prepared.ms,
      'l1-path-finder': 1000 * scores.l1.ms,
      'faster than l1 ×': scores.l1.ms / scores.prepared.ms,
    },
    setUp: {
      'prepare ms': prepareMs,
      'l1 set-up ms': rivalMs,
      'slower than l1 ×': prepareMs / rivalMs,
      'file MB': saved.length / 1e6,
      'load ms': loadMs,
      'load is faster ×': prepareMs / loadMs,
    },
  };
}
