/**
 * Answers queries on Web Workers or Node's worker threads.
 *
 * @module anyangle/workers
 */
export type { PathQuery } from './messages.ts';
export { PlannerPool, type PoolOptions } from './pool.ts';
