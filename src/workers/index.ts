export type { PathQuery } from './messages.ts';
export { PlannerPool, type PoolOptions } from './pool.ts';
