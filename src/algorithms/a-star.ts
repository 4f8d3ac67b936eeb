// The baselines of the Theta* paper: A* on the grid, the same with post-smoothing, and their blind relatives.
import { sees } from '../geometry/sight.ts';
import { checkChoice, checkOptions, refuse } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import type { Task } from '../search/budget.ts';
import { TIE } from '../search/frontier.ts';
import { ANY_QUERY, COSTS, type PathAlgorithm, supporting } from './algorithm.ts';
import { gridSteps } from './lattice/grid-steps.ts';
import type { LatticeSearch, LatticeSettings, Strategy } from './lattice/search.ts';
import { latticeAlgorithm } from './lattice/solver.ts';
import { octileDistance } from './lattice/variants.ts';
import { type NeighborOptions, type OrderOptions, readNeighbors, readOrder } from './options.ts';

export interface AStarOptions extends OrderOptions, NeighborOptions {
  /** Default: `'octile'` for `aStar` and `'euclidean'` for `smoothedAStar`. With 16 neighbours, only `'euclidean'`. */
  heuristic?: 'octile' | 'euclidean';
}

const supports = /* @__PURE__ */ supporting('centers', ...ANY_QUERY, ...COSTS, 'lanes');

/** The shortest path along the grid's steps. */
export function aStar(options: AStarOptions = {}): PathAlgorithm {
  const settings = { ...readSettings('aStar', options, 'octile'), strategy: gridSteps };
  return latticeAlgorithm({ name: 'astar', options, supports, paths: 'grid' }, settings);
}

/** A*, followed by one pass that drops every vertex it can. The Euclidean heuristic gives paths that smooth better. */
export function smoothedAStar(options: AStarOptions = {}): PathAlgorithm {
  const strategy = (search: LatticeSearch): Strategy => ({
    ...gridSteps(search),
    extractPath: (chain) => smooth(search, chain),
  });
  const settings = { ...readSettings('smoothedAStar', options, 'euclidean'), strategy };
  return latticeAlgorithm({ name: 'astar-smoothed', options, supports, paths: 'any-angle' }, settings);
}

/** A* with no heuristic. */
export function dijkstra(options: NeighborOptions = {}): PathAlgorithm {
  checkOptions('dijkstra', options, ['neighbors']);
  const settings = { weight: 0, tieBreak: 'larger-g', moves: readNeighbors(options), strategy: gridSteps } as const;
  return latticeAlgorithm({ name: 'dijkstra', options, supports, paths: 'grid' }, settings);
}

function readSettings(
  factory: string,
  options: AStarOptions,
  usual: 'octile' | 'euclidean',
): Omit<LatticeSettings, 'strategy'> {
  checkOptions(factory, options, ['heuristic', 'heuristicWeight', 'tieBreak', 'neighbors']);
  const moves = readNeighbors(options);
  const { neighbors } = options;
  const { heuristic = neighbors === 16 ? 'euclidean' : usual } = options;
  const octile = checkChoice('heuristic', heuristic, ['octile', 'euclidean']) === 'octile';
  if (octile && neighbors === 16)
    refuse('With 16 neighbors, which octile overestimates, heuristic', '"euclidean"', heuristic);
  return { ...readOrder(options, 'larger-g'), moves, estimate: octile ? octileDistance : undefined };
}

/** Drops each vertex if the last one that was kept sees the next, unless that line would cost more. */
function* smooth({ space, map, context, direction }: LatticeSearch, chain: Point[]): Task<Point[]> {
  const price = (a: Point, b: Point): number => map.priceIn(direction, a, b);
  const kept = [chain[0]];
  for (let index = 1; index < chain.length - 1; index++) {
    const from = kept[kept.length - 1];
    const at = chain[index];
    const to = chain[index + 1];
    context.sightChecks++;
    const clear = sees(space, from.x, from.y, to.x, to.y);
    const dropped = clear && price(from, to) <= price(from, at) + price(at, to) + TIE;
    context.watch?.({ type: 'smooth', from, at, to, dropped });
    if (!dropped) kept.push(at);
    if (index % 16 === 0 && context.meter.late) yield;
  }
  return [...kept, chain[chain.length - 1]];
}
