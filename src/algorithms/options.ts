import { checkAtLeast, checkChoice } from '../grid/check.ts';
import type { TieBreak } from '../search/frontier.ts';
import type { LatticeSettings } from './lattice/search.ts';
import { fourMoves, sixteenMoves } from './lattice/variants.ts';

export interface OrderOptions {
  /** The factor on the heuristic. Above 1 is faster and longer; below 1 is slower and shorter. Default 1. */
  heuristicWeight?: number;
  /** Which of two vertices with equal f goes first. Default: `'smaller-g'` in the Theta* family, else `'larger-g'`. */
  tieBreak?: TieBreak;
}

export interface NeighborOptions {
  /** The branching factor: 8 (the default), 4 or 16. */
  neighbors?: 4 | 8 | 16;
}

export function readOrder(options: OrderOptions, usual: TieBreak): { weight: number; tieBreak: TieBreak } {
  const { heuristicWeight = 1, tieBreak = usual } = options;
  return {
    weight: checkAtLeast('heuristicWeight', heuristicWeight, 0),
    tieBreak: checkChoice<TieBreak>('tieBreak', tieBreak, ['smaller-g', 'larger-g']),
  };
}

export function readNeighbors({ neighbors = 8 }: NeighborOptions): LatticeSettings['moves'] {
  if (checkChoice('neighbors', neighbors, [8, 4, 16]) === 8) return undefined;
  return neighbors === 4 ? fourMoves : sixteenMoves;
}
