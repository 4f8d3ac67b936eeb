// Which algorithms work with which settings. The algorithms themselves are asked, so that this cannot fall out of step.
import type { Grid, Supports } from 'anyangle';
import { plugIns } from './plug-ins.ts';
import { type AlgorithmOptions, costsOf, type Entrant, labelOf, makeAlgorithm, type Scenario } from './scenario.ts';
import { whole } from './words.ts';

export const OPTION_VALUES: Record<string, { label: string; values: AlgorithmOptions[string][] }> = {
  heuristic: { label: 'Heuristic', values: ['octile', 'euclidean'] },
  heuristicWeight: { label: 'Heuristic weight', values: [0, 0.5, 0.75, 1, 1.1, 1.5, 2, 5] },
  tieBreak: { label: 'Ties go to', values: ['smaller-g', 'larger-g'] },
  neighbors: { label: 'Neighbours', values: [4, 8, 16] },
  reexpand: { label: 'Re-expand', values: [false, true] },
  parents: { label: 'Also try as parent', values: ['parent', 'grandparent', 'key-vertices'] },
};

/** What decides which algorithms can run on a map. */
export interface MapFacts {
  free: number;
  hasCosts: boolean;
}

export function factsOf(grid: Grid): MapFacts {
  let free = 0;
  let first = 0;
  let hasCosts = false;
  for (const cost of costsOf(grid)) {
    if (cost === Infinity) continue;
    if (free++ === 0) first = cost;
    hasCosts ||= cost !== first;
  }
  return { free, hasCosts };
}

/** Why an entrant cannot run in a scenario, or nothing if it can. */
export function whyNot(
  { rule, radius, margin, query, lanes }: Scenario,
  runner: Entrant,
  map: MapFacts,
): string | undefined {
  const algorithm = makeAlgorithm(runner);
  if (!algorithm) return undefined;
  const needs: [keyof Supports, unknown, string][] = [
    ['centers', rule === 'centers', 'the rule centers'],
    ['radius', radius, 'a radius'],
    ['margin', margin, 'a wall margin'],
    ['nearest', query.nearest, '“go as near as possible”'],
    ['within', query.within, '“Stop within”'],
    ['escape', query.escape, '“Escape up to”'],
    ['lanes', lanes?.length, 'lanes'],
    ['costs', map.hasCosts, 'cells of different costs'],
  ];
  const lack = needs.find(([feature, isNeeded]) => isNeeded && !algorithm.supports[feature]);
  if (lack) return `does not work with ${lack[2]}`;
  const { mostCenters = Infinity } = algorithm;
  return rule === 'centers' && map.free > mostCenters
    ? `takes only up to ${whole(mostCenters)} free cells under the rule centers`
    : undefined;
}

export function whyNotOption(runner: Entrant, options: AlgorithmOptions): string | undefined {
  if (runner.algorithm === 'default') return 'The default planner has no options.';
  if (plugIns.has(runner.algorithm)) return `A plug-in's options are set in its file.`;
  try {
    makeAlgorithm({ ...runner, options });
    return undefined;
  } catch {
    return `${labelOf(runner.algorithm)} does not have this option.`;
  }
}
