import { loadPlanner, Planner, savePlanner } from 'anyangle';
import type { BenchMap } from '../maps.ts';
import { checkLengths, medianMs, race, warm } from '../measure.ts';
import { byMap, column, printByMap } from '../report.ts';
import { l1PathFinder, toMatrix, toWallArray } from '../rivals.ts';

export function prepared(maps: BenchMap[]): void {
  const results = byMap(maps, measure);
  printByMap('Prepared queries, in microseconds', column(results, 'queries'));
  printByMap('Preparing and loading', column(results, 'setUp'));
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
