// Which combinations apply. The library is asked, on a stand-in map, so that nothing here can fall out of step with it.
import { Grid, Planner } from 'anyangle';
import {
  type AlgorithmOptions,
  costsOf,
  type Entrant,
  makeAlgorithm,
  plannerOptions,
  type Scenario,
} from './scenario.ts';
import { messageOf } from './words.ts';

export const OPTION_VALUES: Record<string, { label: string; values: AlgorithmOptions[string][] }> = {
  heuristic: { label: 'Heuristic', values: ['octile', 'euclidean'] },
  heuristicWeight: { label: 'Heuristic weight', values: [0, 0.5, 0.75, 1, 1.1, 1.5, 2, 5] },
  tieBreak: { label: 'Ties go to', values: ['smaller-g', 'larger-g'] },
  neighbors: { label: 'Neighbours', values: [4, 8, 16] },
  reexpand: { label: 'Re-expand', values: [false, true] },
  parents: { label: 'Also try as parent', values: ['parent', 'grandparent', 'key-vertices'] },
};

/** Far more than any limit on free cells, and still quick to make. */
const MOST_STAND_IN_CELLS = 16384;

/** One row with as many free cells as the map, and with two costs if the map has them. */
export function standInFor(grid: Grid): Grid {
  let [free, first, uneven] = [0, 0, false];
  for (const cost of costsOf(grid)) {
    if (cost === Infinity) continue;
    if (free++ === 0) first = cost;
    uneven ||= cost !== first;
  }
  return Grid.fromCosts(Math.max(1, Math.min(free, MOST_STAND_IN_CELLS)), 1, (col) => (uneven && col === 0 ? 2 : 1));
}

function complaint(attempt: () => unknown): string | undefined {
  try {
    attempt();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why an entrant cannot run in a scenario, or nothing if it can. */
export function whyNot(scenario: Scenario, runner: Entrant, standIn: Grid): string | undefined {
  const point = standIn.center(0, 0);
  const message = complaint(() =>
    new Planner(standIn, plannerOptions(scenario, runner)).findPath(point, point, scenario.query),
  );
  return message
    ?.replace(/^The algorithm \S+ /, '')
    .replace(/^Under the rule.* takes (up to \d+ free cells).*/, `takes only $1 under 'centers'`)
    .replace(/\.( Use .*)?$/, '');
}

export function whyNotOption(runner: Entrant, options: AlgorithmOptions): string | undefined {
  return runner.algorithm === 'default'
    ? 'The default planner has no options.'
    : complaint(() => makeAlgorithm({ ...runner, options }));
}
