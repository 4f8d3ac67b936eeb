import { Grid, Planner, savePlanner } from 'anyangle';
import { caves, randomQueries, rooms } from '../maps.ts';
import { asking, medianMs, race, timed, warm, weighed } from '../measure.ts';
import { byMap, printByMap } from '../report.ts';

export function scale(): void {
  const cases = [caves, rooms].flatMap((make) =>
    [1024, 4096].map((side) => ({ name: `${make.name} ${side}`, make, side })),
  );
  printByMap(
    'Large maps. Set-up is the grid, the planner and a first query between near points',
    byMap(cases, ({ make, side }) => measure(make(side))),
  );
}

function measure(grid: Grid): Record<string, number> {
  const cells = grid.width * grid.height;
  const queries = randomQueries(grid, 20);
  const matrix = Array.from({ length: grid.height }, (_, row) =>
    Uint8Array.from({ length: grid.width }, (_, col) => Number(grid.isBlocked(col, row))),
  );
  const setUpMs = medianMs(() => new Planner(Grid.fromMatrix(matrix)).findPath(queries[0].start, queries[0].start), 5);
  const { result: planner, bytes } = weighed(() => {
    const fresh = new Planner(Grid.fromMatrix(matrix));
    queries.forEach(asking(fresh));
    return fresh;
  });
  const meanQueryMs = (): number => race({ only: warm(planner, queries) }, queries).only.ms;
  const unpreparedMs = meanQueryMs();
  const gridBytes = savePlanner(planner).length;
  const prepareMs = timed(() => {
    planner.prepare();
  }).ms;
  return {
    'set-up ms': setUpMs,
    'set-up ns a cell': (1e6 * setUpMs) / cells,
    'bytes a cell, warm': bytes / cells,
    'query ms': unpreparedMs,
    'prepare ms': prepareMs,
    'index MB': (savePlanner(planner).length - gridBytes) / 1e6,
    'prepared query ms': meanQueryMs(),
  };
}
