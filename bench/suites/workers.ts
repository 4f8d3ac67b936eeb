import { Planner, thetaStar } from 'anyangle';
import { PlannerPool } from 'anyangle/workers';
import type { BenchMap } from '../maps.ts';
import { checkLengths, quantile, timed } from '../measure.ts';
import { printByMap } from '../report.ts';

export async function workers([{ name, grid, queries }]: BenchMap[]): Promise<void> {
  const planner = new Planner(grid, { algorithm: thetaStar() });
  const pool = await PlannerPool.create(planner, { workers: 2 });
  const batch = [...queries, ...queries].map(({ start, goal }) => ({ start, goal }));
  const [alone, pooled]: number[][] = [[], []];
  for (let round = 0; round < 4; round++) {
    const single = timed(() => batch.map(({ start, goal }) => planner.findPath(start, goal).length));
    const began = performance.now();
    const routes = await pool.findPaths(batch);
    // The first round warms up.
    if (round > 0) [alone[round - 1], pooled[round - 1]] = [single.ms, performance.now() - began];
    checkLengths(
      name,
      routes.map((route) => route.length),
      single.result,
      0,
    );
  }
  await pool.close();
  const [one, two] = [quantile(alone, 0.5), quantile(pooled, 0.5)];
  printByMap(
    `A batch of ${batch.length} Theta* queries`,
    new Map([[name, { 'one thread, ms': one, 'two workers, ms': two, 'throughput ×': one / two }]]),
  );
}
