// The default planner beside that of an earlier commit: over its first queries, warm, and prepared.
import { Grid, Planner } from 'anyangle';
import { type Library, libraryAt } from '../commit.ts';
import type { BenchMap } from '../maps.ts';
import { asking, checkLengths, firstTime, race, warm } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';
import { toMatrix } from '../rivals.ts';

export async function commit(maps: BenchMap[], name: string): Promise<void> {
  const earlier = await libraryAt(name);
  printByMap(
    `Microseconds a query, and times faster than ${name}`,
    byMap(maps, (map) => measure(map, earlier)),
  );
}

function measure({ name, grid, queries }: BenchMap, earlier: Library): Record<string, number> {
  const matrix = toMatrix(grid);
  const makers = [{ Grid, Planner }, earlier].map(
    (library) => () => new library.Planner(library.Grid.fromMatrix(matrix)),
  );
  const states = {
    first: (make: () => Planner) => firstTime(make, queries),
    warm: (make: () => Planner) => warm(make(), queries),
    prepared(make: () => Planner) {
      const planner = make();
      planner.prepare();
      return asking(planner);
    },
  };
  const figures: Record<string, number> = {};
  for (const [state, contender] of Object.entries(states)) {
    const { now, then } = race({ now: contender(makers[0]), then: contender(makers[1]) }, queries);
    const shortest = queries.map((query, index) => query.shortest ?? then.lengths[index]);
    checkLengths(`${name}, ${state}`, now.lengths, shortest, 1e-6);
    figures[state] = 1000 * now.ms;
    figures[`${state} ×`] = then.ms / now.ms;
  }
  return figures;
}
