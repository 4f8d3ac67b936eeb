import { aStar, Grid, jumpPoint, Planner, thetaStar } from 'anyangle';
import { type BenchMap, centred, spread } from '../maps.ts';
import { asking, checkLengths, type Contender, mean, medianMs, race, type Score, sum, weighed } from '../measure.ts';
import { byMap, column, printByMap } from '../report.ts';
import { easyStar, l1PathFinder, pathfinding, toMatrix, toWallArray } from '../rivals.ts';

/** The slowest rivals take a tenth of a second a query. */
export const RIVAL_QUERIES = 25;

export function peers(maps: BenchMap[]): void {
  const results = byMap(maps, measure);
  printByMap('Microseconds a query', column(results, 'times'));
  printByMap(
    'Times faster than the same kind of search in pathfinding (its A*, or its jump points)',
    column(results, 'ratios'),
  );
  printByMap('Percent longer than the shortest path between the same cell centres', column(results, 'excess'));
  printByMap('Set-up from a matrix in milliseconds, and memory in megabytes', column(results, 'setUp'));
}

function measure({
  name,
  grid,
  queries: all,
}: BenchMap): Record<'times' | 'ratios' | 'excess' | 'setUp', Record<string, number>> {
  const queries = spread(all, RIVAL_QUERIES);
  const matrix = toMatrix(grid);
  const walls = toWallArray(matrix);
  const onCentres =
    (planner: Planner): Contender =>
    (query) =>
      planner.findPath(centred(query.start), centred(query.goal)).length;
  const copies: number[] = [];
  const ours = weighed(() => {
    const planner = new Planner(Grid.fromMatrix(matrix));
    checkLengths(
      name,
      all.map((query) => planner.findPath(query.start, query.goal).length),
      all.map((query) => query.shortest),
      1e-6,
    );
    return planner;
  });
  const theirs = weighed(() => pathfinding(matrix, 'astar', (ms) => copies.push(ms)));
  const l1 = weighed(() => l1PathFinder(walls));
  const scores = race(
    {
      default: onCentres(ours.result),
      'Theta*': onCentres(new Planner(grid, { algorithm: thetaStar() })),
      'A*': onCentres(new Planner(grid, { algorithm: aStar(), rule: 'centers' })),
      JPS: onCentres(new Planner(grid, { algorithm: jumpPoint(), rule: 'centers' })),
      'pathfinding A*': theirs.result,
      'pathfinding JPS': pathfinding(matrix, 'jps'),
      easystarjs: easyStar(matrix),
      'l1-path-finder': l1.result,
    },
    queries,
  );
  for (const gridSearch of ['A*', 'JPS', 'pathfinding A*', 'pathfinding JPS'] as const) {
    checkLengths(
      `${name}, ${gridSearch}`,
      scores[gridSearch].lengths,
      queries.map((query, index) => query.octile ?? scores['A*'].lengths[index]),
      0.01,
    );
  }
  const each = (value: (score: Score) => number): Record<string, number> =>
    Object.fromEntries(Object.entries(scores).map(([key, score]) => [key, value(score)]));
  const firstAnswer = mean(
    spread(queries, 5).map((query) => medianMs(() => asking(new Planner(Grid.fromMatrix(matrix)))(query))),
  );
  const rivalMs = scores['pathfinding A*'].ms;
  return {
    times: { ...each(({ ms }) => 1000 * ms), 'pathfinding grid copy': 1000 * mean(copies) },
    ratios: {
      'default ×': rivalMs / scores.default.ms,
      'Theta* ×': rivalMs / scores['Theta*'].ms,
      'A* ×': rivalMs / scores['A*'].ms,
      'JPS ×': scores['pathfinding JPS'].ms / scores.JPS.ms,
      'set-up and first query, against a query with its copy ×': (rivalMs + mean(copies)) / firstAnswer,
    },
    excess: each(({ lengths }) => 100 * (sum(lengths) / sum(scores.default.lengths) - 1)),
    setUp: {
      'default, with first query, ms': firstAnswer,
      'pathfinding ms': medianMs(() => pathfinding(matrix, 'astar')),
      'l1 ms': medianMs(() => l1PathFinder(walls), 1),
      'default, warm, MB': ours.bytes / 1e6,
      'pathfinding MB': theirs.bytes / 1e6,
      'l1 MB': l1.bytes / 1e6,
    },
  };
}
