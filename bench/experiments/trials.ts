// The set-up of Daniel, Nash, Koenig and Felner (JAIR 39, 2010): corner vertices, and paths that may cross pinches.
import { Grid, type PathAlgorithm, Planner } from 'anyangle';
import { type BenchMap, type Query, randomQueries } from '../maps.ts';
import { mean, timed } from '../measure.ts';
import { below, type Random, seeded } from '../random.ts';
import { progress } from '../report.ts';

export interface Instance extends Query {
  grid: Grid;
}

/** Instances are made one at a time, and the next may reuse the grid of the last. */
export interface Trials {
  name: string;
  count: number;
  instances(): Iterable<Instance>;
}

export interface Means {
  length: number;
  cost: number;
  turns: number;
  expansions: number;
  ms: number;
  /** Of each instance. */
  lengths: number[];
}

/** A border one cell wide stays free. The start is a corner of the map, and the goal a random cell of the far column. */
export function randomGrids(name: string, side: number, count: number, drawCost: (random: Random) => number): Trials {
  return {
    name,
    count,
    *instances() {
      const random = seeded(side);
      const grid = new Grid(side, side);
      for (let instance = 0; instance < count; instance++) {
        for (let row = 0; row < side; row++) {
          for (let col = 0; col < side; col++) {
            let cost = drawCost(random);
            while (cost === Infinity && Math.min(col, row, side - 1 - col, side - 1 - row) === 0)
              cost = drawCost(random);
            grid.setCost(col, row, cost);
          }
        }
        yield { grid, start: { x: 0, y: 0 }, goal: { x: side - 1, y: below(random, side) } };
      }
    },
  };
}

export function blocked(side: number, percent: number, count: number): Trials {
  return randomGrids(`${side}, ${percent}%`, side, count, (random) => (100 * random() < percent ? Infinity : 1));
}

export function gameMaps(maps: BenchMap[], each: number): Trials {
  const instances = maps.flatMap(({ grid }) => randomQueries(grid, each).map((query) => ({ ...query, grid })));
  return { name: 'game maps', count: instances.length, instances: () => instances };
}

/** Every algorithm takes each instance in turn. With `singleSource`, the time and expansions are those of a whole field. */
export function run<K extends string>(
  trials: Trials,
  entrants: Record<K, PathAlgorithm>,
  singleSource = false,
): Record<K, Means> {
  const entries = Object.entries<PathAlgorithm>(entrants).map(([name, algorithm]) => ({
    name,
    algorithm,
    planner: undefined as Planner | undefined,
    samples: [] as Omit<Means, 'lengths'>[],
  }));
  for (const { grid, start, goal } of trials.instances()) {
    progress(`${trials.name}: ${entries[0].samples.length + 1} of ${trials.count}`);
    for (const entry of entries) {
      const planner =
        entry.planner?.grid === grid
          ? entry.planner
          : (entry.planner = new Planner(grid, { rule: 'squeeze', algorithm: entry.algorithm }));
      // This takes in the new cells, which is no part of the search.
      planner.findPath(start, start);
      const field = singleSource ? planner.field(start) : undefined;
      const { result, ms } = timed(() => field?.run() ?? planner.findPath(start, goal));
      const route = typeof result === 'boolean' ? field?.route(goal) : result;
      if (route?.status !== 'found' || !planner.isClear(route.path))
        throw new Error(`${entry.name} failed on ${trials.name}.`);
      // The paper does not count the goal as an expansion.
      entry.samples.push({ ...route, expansions: route.stats.expansions - Number(!singleSource), ms });
    }
  }
  progress('');
  const summary = ({ samples }: (typeof entries)[number]): Means => {
    const [length, cost, turns, expansions, ms] = (['length', 'cost', 'turns', 'expansions', 'ms'] as const).map(
      (key) => mean(samples.map((sample) => sample[key])),
    );
    return { length, cost, turns, expansions, ms, lengths: samples.map((sample) => sample.length) };
  };
  return Object.fromEntries(entries.map((entry) => [entry.name, summary(entry)])) as Record<K, Means>;
}
