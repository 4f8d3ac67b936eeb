import { anya, aStar, defineAlgorithm, lazyThetaStar, Planner, thetaStar } from 'anyangle';
import { type BenchMap, spread, withMud } from '../maps.ts';
import { asking, checkLengths, type Contender, race, sum } from '../measure.ts';
import { byMap, column, printByMap } from '../report.ts';

const PLUG_IN = defineAlgorithm({
  name: 'my-theta',
  expand(search, vertex) {
    const parent = search.parent(vertex);
    for (const next of search.neighbors(vertex)) search.offer(next, search.sees(parent, next) ? parent : vertex);
  },
});

export function family(maps: BenchMap[]): void {
  const results = byMap(maps, measure);
  printByMap('Planners with no cache, in microseconds a query', column(results, 'even'));
  printByMap('With 15% of the ground at cost 3', column(results, 'muddy'));
}

function measure({ name, grid, queries: all }: BenchMap): Record<'even' | 'muddy', Record<string, number>> {
  const queries = spread(all, 40);
  const muddy = withMud(grid);
  const prepared = new Planner(muddy);
  prepared.prepare();
  const pricing =
    (planner: Planner): Contender =>
    (query) =>
      planner.findPath(query.start, query.goal).cost;
  const scores = race(
    {
      theta: asking(new Planner(grid, { algorithm: thetaStar() })),
      lazy: asking(new Planner(grid, { algorithm: lazyThetaStar() })),
      anya: asking(new Planner(grid, { algorithm: anya() })),
      plugIn: asking(new Planner(grid, { algorithm: PLUG_IN })),
      mud: pricing(new Planner(muddy)),
      prepared: pricing(prepared),
    },
    queries,
  );
  checkLengths(
    `${name}, Anya`,
    scores.anya.lengths,
    queries.map((query) => query.shortest),
    1e-6,
  );
  const onGrid = new Planner(muddy, { algorithm: aStar() });
  const gridCosts = queries.map((query) => onGrid.findPath(query.start, query.goal).cost);
  for (const { lengths } of [scores.mud, scores.prepared]) {
    if (lengths.some((cost, index) => cost > gridCosts[index] + 1e-6))
      throw new Error(`${name}: Theta* is dearer than grid A*.`);
  }
  const expansionsOn = (planner: Planner): number =>
    sum(queries.map(({ start, goal }) => planner.findPath(start, goal).stats.expansions));
  return {
    even: {
      'Theta*': 1000 * scores.theta.ms,
      'Lazy Theta*': 1000 * scores.lazy.ms,
      Anya: 1000 * scores.anya.ms,
      'Anya faster than Theta* ×': scores.theta.ms / scores.anya.ms,
      'plug-in Theta* is slower ×': scores.plugIn.ms / scores.theta.ms,
    },
    muddy: {
      'Theta* µs': 1000 * scores.mud.ms,
      'slower than on even ground ×': scores.mud.ms / scores.theta.ms,
      'more expansions ×':
        expansionsOn(new Planner(muddy)) / expansionsOn(new Planner(grid, { algorithm: thetaStar() })),
      'prepared µs': 1000 * scores.prepared.ms,
      'prepared is faster ×': scores.mud.ms / scores.prepared.ms,
      'prepared is dearer, %': 100 * (sum(scores.prepared.lengths) / sum(scores.mud.lengths) - 1),
      'grid A* is dearer, %': 100 * (sum(gridCosts) / sum(scores.mud.lengths) - 1),
    },
  };
}
