// The default planner on ground with costs, against Theta* on the same ground.
import { Grid, Planner, thetaStar } from 'anyangle';
import { type BenchMap, caves, freeCorner, type Query, randomQueries, spread } from '../maps.ts';
import { type Contender, geometricMean, mean, pricing, race, timed, weighed } from '../measure.ts';
import { seeded } from '../random.ts';
import { byMap, printByMap } from '../report.ts';
import { easyStarWithCosts } from '../rivals.ts';
import { roads, TERRAINS } from '../terrains.ts';

const QUERIES = 40;

type Row = Record<string, number>;

export function costs(maps: BenchMap[]): void {
  const terrains = Object.entries(TERRAINS).map(
    ([name, lay]) => [name, [...byMap(maps, (map) => onTerrain(lay(map.grid), map.queries)).values()]] as const,
  );
  printByMap('Four terrains, over all maps', new Map(terrains.map(([name, rows]) => [name, summary(rows)])), 'Terrain');
  printByMap('Roads and forests, in microseconds a query', byMap(maps, besideEasyStar));
  printByMap('Caves with roads and forests', new Map([512, 1620].map((side) => [`${side}²`, atSize(side)])));
}

function summary(rows: readonly Row[]): Row {
  const combine = (column: string, values: number[]): number =>
    column.startsWith('worst') ? Math.max(...values) : column.endsWith('%') ? mean(values) : geometricMean(values);
  return Object.fromEntries(
    Object.keys(rows[0]).map((column) => [
      column,
      combine(
        column,
        rows.map((row) => row[column]),
      ),
    ]),
  );
}

/** Like planners on one grid share what they learn, so each contender has a copy. */
function onTerrain(grid: Grid, all: Query[]): Row {
  const queries = spread(all, QUERIES);
  const [theta, plain] = [thetaStar(), undefined].map((algorithm) => {
    const copy = grid.clone();
    const { result, ms } = timed(() => {
      const ask = pricing(new Planner(copy, { algorithm }));
      queries.forEach(ask);
      return ask;
    });
    return { ask: result, firstMs: ms };
  });
  const prepared = new Planner(grid.clone());
  prepared.prepare();
  const scores = race(
    { theta: theta.ask, warm: plain.ask, prepared: pricing(prepared), edit: editing(grid, queries) },
    queries,
  );
  const excess = [scores.warm, scores.prepared].flatMap(({ lengths }) =>
    lengths.map((cost, index) => (cost > 0 ? 100 * (cost / scores.theta.lengths[index] - 1) : 0)),
  );
  return {
    'Theta* µs': 1000 * scores.theta.ms,
    'default µs': 1000 * scores.warm.ms,
    'prepared µs': 1000 * scores.prepared.ms,
    'warm ×': scores.theta.ms / scores.warm.ms,
    'prepared ×': scores.theta.ms / scores.prepared.ms,
    'first 40 ×': theta.firstMs / plain.firstMs,
    'after an edit ×': scores.theta.ms / scores.edit.ms,
    'dearer, %': mean(excess),
    'worst, %': Math.max(...excess),
  };
}

/** Before each query a 3 × 3 building is put up, or the last one is taken down. */
function editing(original: Grid, queries: Query[]): Contender {
  const grid = original.clone();
  const ask = pricing(new Planner(grid));
  const random = seeded(6);
  let [site, isBuilt] = [{ x: 0, y: 0 }, false];
  queries.forEach(ask);
  return (query) => {
    isBuilt = !isBuilt;
    if (isBuilt) site = freeCorner(grid, random);
    for (let row = site.y; row < Math.min(grid.height, site.y + 3); row++)
      for (let col = site.x; col < Math.min(grid.width, site.x + 3); col++)
        grid.setBlocked(col, row, isBuilt || original.isBlocked(col, row));
    return ask(query);
  };
}

function besideEasyStar(map: BenchMap): Row {
  const [grid, queries] = [roads(map.grid), spread(map.queries, QUERIES)];
  const [plain, prepared] = [new Planner(grid), new Planner(grid.clone())];
  prepared.prepare();
  queries.forEach(pricing(plain));
  const scores = race({ plain: pricing(plain), prepared: pricing(prepared), rival: easyStarWithCosts(grid) }, queries);
  return {
    default: 1000 * scores.plain.ms,
    prepared: 1000 * scores.prepared.ms,
    easystarjs: 1000 * scores.rival.ms,
    'faster than easystarjs ×': scores.rival.ms / scores.plain.ms,
    'easystarjs is dearer, %': 100 * (mean(scores.rival.lengths) / mean(scores.plain.lengths) - 1),
  };
}

function atSize(side: number): Row {
  const grid = roads(caves(side));
  const queries = randomQueries(caves(side), 100);
  const warmed = (copy: Grid, count: number): Contender[] =>
    Array.from({ length: count }, (_, index) => {
      const ask = pricing(new Planner(copy));
      (index === 0 ? queries : spread(queries, 10)).forEach(ask);
      return ask;
    });
  const [forOne, forFifty] = [grid.clone(), grid.clone()];
  const one = weighed(() => warmed(forOne, 1));
  const fifty = weighed(() => warmed(forFifty, 50));
  const open = Grid.fromCosts(side, side, (col, row) => (col === 0 && row === side - 1 ? 0.5 : 1));
  const prepared = new Planner(grid.clone());
  prepared.prepare();
  const [goal, planner] = [queries[0].goal, new Planner(forOne)];
  return {
    'query µs': 1000 * race({ ask: one.result[0] }, queries).ask.ms,
    'prepared µs': 1000 * race({ ask: pricing(prepared) }, queries).ask.ms,
    'planner MB': one.bytes / 1e6,
    'fifty planners MB': fifty.bytes / 1e6,
    'field to cost 30, µs': 1000 * race({ grow: () => +planner.field(goal, { maxCost: 30 }).run() }, [0]).grow.ms,
    'open, one cheap cell: first line across, ms': timed(() =>
      new Planner(open).findPath({ x: 0.5, y: 0.5 }, { x: side - 0.5, y: side - 20.5 }),
    ).ms,
  };
}
