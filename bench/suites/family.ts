import { anya, defineAlgorithm, lazyThetaStar, Planner, thetaStar } from 'anyangle';
import { type BenchMap, spread } from '../maps.ts';
import { asking, checkLengths, race } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';

const PLUG_IN = defineAlgorithm({
  name: 'my-theta',
  expand(search, vertex) {
    const parent = search.parent(vertex);
    for (const next of search.neighbors(vertex)) search.offer(next, search.sees(parent, next) ? parent : vertex);
  },
});

export function family(maps: BenchMap[]): void {
  printByMap('Planners with no cache, in microseconds a query', byMap(maps, measure));
}

function measure({ name, grid, queries: all }: BenchMap): Record<string, number> {
  const queries = spread(all, 40);
  const scores = race(
    {
      theta: asking(new Planner(grid, { algorithm: thetaStar() })),
      lazy: asking(new Planner(grid, { algorithm: lazyThetaStar() })),
      anya: asking(new Planner(grid, { algorithm: anya() })),
      plugIn: asking(new Planner(grid, { algorithm: PLUG_IN })),
    },
    queries,
  );
  checkLengths(
    `${name}, Anya`,
    scores.anya.lengths,
    queries.map((query) => query.shortest),
    1e-6,
  );
  return {
    'Theta*': 1000 * scores.theta.ms,
    'Lazy Theta*': 1000 * scores.lazy.ms,
    Anya: 1000 * scores.anya.ms,
    'Anya faster than Theta* ×': scores.theta.ms / scores.anya.ms,
    'plug-in Theta* is slower ×': scores.plugIn.ms / scores.theta.ms,
  };
}
