// A robot with a body and a margin, on the ROS maps that --ros names.
import { basename } from 'node:path';
import { Planner, thetaStar } from 'anyangle';
import { loadMap } from 'anyangle/node';
import { robotQueries } from '../maps.ts';
import { mean, pricing, race, timed } from '../measure.ts';
import { printByMap } from '../report.ts';

const ROBOT = { radius: 0.3, margin: { distance: 0.4, cost: 3 } };
const QUERIES = 25;

export async function robots(files: string[]): Promise<void> {
  const rows = new Map<string, Record<string, number>>();
  for (const file of files) {
    const { grid } = await loadMap(file);
    const queries = robotQueries(grid, ROBOT.radius, QUERIES);
    const ask = pricing(new Planner(grid, ROBOT));
    const first = timed(() => queries.map(ask));
    const { plain, theta } = race(
      { plain: ask, theta: pricing(new Planner(grid, { ...ROBOT, algorithm: thetaStar() })) },
      queries,
    );
    rows.set(basename(file, '.yaml'), {
      'Theta* ms': theta.ms,
      'default, first time, ms': first.ms / QUERIES,
      'default, warm, ms': plain.ms,
      'faster ×': theta.ms / plain.ms,
      'dearer, %': 100 * (mean(plain.lengths) / mean(theta.lengths) - 1),
    });
  }
  if (rows.size > 0) printByMap('A radius of 0.3 m, and a margin of 0.4 m at cost 3', rows);
}
