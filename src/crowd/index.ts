/**
 * Units that follow paths, avoid each other and arrive. It runs anywhere, and imports nothing.
 *
 * @module anyangle/crowd
 */
export { Crowd, type CrowdOptions, type GroupOptions, type UnitOptions } from './crowd.ts';
export { loadCrowd, saveCrowd } from './saved/saved.ts';
export { spread } from './spread.ts';
export type { Crossing, UnitState } from './orders/model.ts';
export type { Unit } from './unit.ts';
