// npm run experiments -- [folder of game maps] [--full] [--only main,plots] [--out folder for the plots]
import { parseArgs } from 'node:util';
import {
  algorithms,
  apThetaStar,
  aStar,
  fieldDStar,
  smoothedAStar,
  strictThetaStar,
  thetaStar,
  visibilityGraph,
} from 'anyangle';
import { loadMaps } from '../maps.ts';
import { mean } from '../measure.ts';
import { below, type Random } from '../random.ts';
import { chosen, figure, printTable } from '../report.ts';
import { type Dot, writePlot } from './plots.ts';
import { blocked, gameMaps, type Means, randomGrids, run } from './trials.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { full: { type: 'boolean' }, only: { type: 'string' }, out: { type: 'string', default: 'plots' } },
});
/** How many instances each experiment takes. The full main experiment has the paper's 500. */
const COUNTS = values.full
  ? { small: 500, large: 500, game: 30, variants: 100, singleSource: 20, costs: 15, everyAlgorithm: 10 }
  : { small: 150, large: 12, game: 4, variants: 8, singleSource: 2, costs: 1, everyAlgorithm: 2 };

const PAPER = {
  'Field D*': fieldDStar(),
  Basic: thetaStar(),
  AP: apThetaStar(),
  Shortest: visibilityGraph(),
  'Grid A*': aStar(),
  'Smoothed A*': smoothedAStar(),
};
const DENSITIES = [0, 5, 10, 20, 30];
const standard = blocked(500, 20, COUNTS.variants);
const maps = await loadMaps(positionals.at(0));
const excess = (own: Means, shortest: Means): number => 100 * (own.length / shortest.length - 1);

function mainTables(): void {
  const trials = [
    ...DENSITIES.map((percent) => blocked(100, percent, COUNTS.small)),
    ...DENSITIES.map((percent) => blocked(500, percent, COUNTS.large)),
    gameMaps(maps, COUNTS.game),
  ];
  const results = new Map(trials.map((trial) => [trial.name, run(trial, PAPER)]));
  const print = (title: string, show: (own: Means, all: Record<keyof typeof PAPER, Means>) => string): void => {
    printTable(
      title,
      ['Grid', ...Object.keys(PAPER)],
      [...results].map(([name, all]) => [name, ...Object.values(all).map((own) => show(own, all))]),
    );
  };
  print('Mean length (Table 1)', ({ length }) => length.toFixed(2));
  print('Mean length over the shortest', ({ length }, all) => (length / all.Shortest.length).toFixed(4));
  print('Milliseconds (Table 2)', ({ ms }) => figure(ms));
  print('Expansions (Table 3)', ({ expansions }) => expansions.toFixed(0));
  print('Turns (Table 4)', ({ turns }) => turns.toFixed(1));
  print('Percent of instances in which Basic Theta* is shorter', ({ lengths }, all) =>
    (100 * mean(lengths.map((length, index) => Number(all.Basic.lengths[index] < length - 1e-9)))).toFixed(0),
  );
}

function singleSource(): void {
  const entrants = {
    'Field D*': PAPER['Field D*'],
    Basic: PAPER.Basic,
    AP: PAPER.AP,
    'Smoothed A*': PAPER['Smoothed A*'],
  };
  const rows = Object.entries(run(blocked(500, 20, COUNTS.singleSource), entrants, true));
  printTable(
    'Single source at 500, 20% (Table 5)',
    ['Algorithm', 'ms', 'ns an expansion'],
    rows.map(([name, { ms, expansions }]) => [name, figure(ms), figure((1e6 * ms) / expansions)]),
  );
}

function costs(): void {
  const from = (least: number, random: Random): number =>
    [least + below(random, 17 - least)].map((cost) => (cost === 16 ? Infinity : cost))[0];
  const draws = {
    '(a) all equally likely': (random: Random): number => from(1, random),
    '(b) half cost 1': (random: Random): number => (random() < 0.5 ? 1 : from(2, random)),
  };
  const entrants = { 'Grid A*': PAPER['Grid A*'], 'Field D*': PAPER['Field D*'], Basic: PAPER.Basic };
  const rows = Object.entries(draws).map(([name, draw]) => {
    const all = run(randomGrids(name, 1000, COUNTS.costs, draw), entrants);
    return [
      name,
      ...Object.values(all).map(
        ({ cost, ms }) => `${cost.toFixed(1)} (${(cost / all['Grid A*'].cost).toFixed(4)}, ${figure(ms)} ms)`,
      ),
    ];
  });
  printTable(
    'Costs from 1 to 15 or a wall, at 1000 (Table 6): mean cost, its ratio to grid A*, and time',
    ['Costs', ...Object.keys(entrants)],
    rows,
  );
}

function variants(): void {
  const all = run(standard, {
    Shortest: PAPER.Shortest,
    'Basic, ties to smaller g': PAPER.Basic,
    'Basic, ties to larger g': thetaStar({ tieBreak: 'larger-g' }),
    'AP, ties to smaller g': PAPER.AP,
    'AP, ties to larger g': apThetaStar({ tieBreak: 'larger-g' }),
    'Basic with re-expansion': thetaStar({ reexpand: true }),
    'Basic with three paths': thetaStar({ parents: 'grandparent' }),
    'Basic with key vertices': thetaStar({ parents: 'key-vertices' }),
    Strict: strictThetaStar(),
    'Recursive Strict': strictThetaStar({ recursive: true }),
  });
  const rows = Object.entries(all).map(([name, own]) => [
    name,
    own.length.toFixed(2),
    (own.length / all.Shortest.length).toFixed(4),
    own.expansions.toFixed(0),
    figure(own.ms),
  ]);
  printTable(
    'Variants at 500, 20% (Tables 7 and 8)',
    ['Variant', 'Length', 'Over the shortest', 'Expansions', 'ms'],
    rows,
  );
}

function plot(
  file: string,
  title: string,
  trials: typeof standard,
  settings: (Omit<Dot, 'ms' | 'excess'> & { algorithm: typeof PAPER.Basic })[],
): void {
  const all = run(
    trials,
    Object.fromEntries([PAPER.Shortest, ...settings.map(({ algorithm }) => algorithm)].entries()),
  );
  const dots = settings.map((setting, index) => ({
    ...setting,
    ms: all[index + 1].ms,
    excess: Math.max(0, excess(all[index + 1], all[0])),
  }));
  printTable(
    title,
    ['Setting', 'ms', '% longer'],
    dots.map((dot) => [dot.label, figure(dot.ms), dot.excess.toFixed(3)]),
  );
  writePlot(values.out, file, title, dots, trials === standard ? 'linear' : 'log');
}

function plots(): void {
  const weights = [1, 0.9, 0.75, 0.5, 0];
  plot('weights.svg', 'Heuristic weights at 500, 20%', standard, [
    ...weights.map((heuristicWeight) => ({
      series: 'Basic',
      label: `Basic ${heuristicWeight}`,
      side: 'below' as const,
      algorithm: thetaStar({ heuristicWeight }),
    })),
    ...weights.map((heuristicWeight) => ({
      series: 'AP',
      label: `AP ${heuristicWeight}`,
      algorithm: apThetaStar({ heuristicWeight }),
    })),
  ]);
  plot(
    'branching.svg',
    'Branching factors at 500, 20%',
    standard,
    ([4, 8, 16] as const).map((neighbors) => ({
      series: 'Basic',
      label: `${neighbors} neighbours`,
      algorithm: thetaStar({ neighbors }),
    })),
  );
}

function everyAlgorithm(): void {
  const sides: Partial<Record<string, Dot['side']>> = {
    theta: 'below',
    anya: 'below',
    'ap-theta': 'right',
    'accelerated-astar': 'below',
    'field-d': 'right',
    'lazy-theta': 'right',
    'recursive-strict-theta': 'right',
    'strict-theta': 'below',
    dijkstra: 'right',
  };
  plot(
    'time-and-length.svg',
    'Game maps',
    gameMaps(maps, COUNTS.everyAlgorithm),
    // On even ground the portal graph is the visibility graph.
    Object.entries(algorithms)
      .filter(([name]) => name !== 'portal-graph')
      .map(([name, factory]) => ({
        series: name,
        label: name,
        side: sides[name],
        algorithm: factory(),
      })),
  );
}

console.log(`Instances: ${JSON.stringify(COUNTS)}`);
for (const experiment of chosen(
  { main: mainTables, 'single-source': singleSource, costs, variants, plots, 'every-algorithm': everyAlgorithm },
  values.only,
))
  experiment();
