import type { IndexData } from '../algorithms/algorithm.ts';
import { checkLimit, checkOptions, refuse } from '../grid/check.ts';
import { STATE } from '../grid/state.ts';
import { Meter } from '../search/budget.ts';
import type { PlannerState } from './state.ts';

export interface PrepareOptions {
  /** The most memory that the index may take, in bytes. Default 64 MB. */
  maxBytes?: number;
  /** Called with the fraction of the work that is done. The last call is with 1. */
  onProgress?: (fraction: number) => void;
}

const NO_INDEX: IndexData = { kind: 'none', arrays: [] };

export function prepare(state: PlannerState, options: PrepareOptions): void {
  checkOptions('prepare', options, ['maxBytes', 'onProgress']);
  const { maxBytes = 64_000_000, onProgress = (): void => undefined } = options;
  checkLimit('maxBytes', maxBytes);
  if (typeof onProgress !== 'function') refuse('onProgress', 'a function', onProgress);
  state.require('prepare');
  const { version } = state.grid[STATE].cells.log;
  const data = state.engine(new Meter()).algorithm.indexing?.build(state.map, maxBytes, (fraction) => {
    if (fraction < 1) onProgress(fraction);
    if (version !== state.grid[STATE].cells.log.version)
      throw new Error('The grid was edited during prepare(). Edit it before or after.');
  });
  useIndex(state, data ?? NO_INDEX);
  onProgress(1);
}

/**
 * Gives a planner an index that was built or loaded.
 * If the data does not fit its map, the planner is left unprepared.
 */
export function useIndex(state: PlannerState, data: IndexData): void {
  const { indexing } = state.engine(new Meter()).algorithm;
  const index = data.kind === NO_INDEX.kind ? undefined : indexing?.load(state.map, data);
  state.forgetLinks();
  state.lastPreparation =
    index || data.kind === NO_INDEX.kind ? { data, index, version: state.map.version } : undefined;
}
