/**
 * Fleets: robots that are planned in time, so that no two ever touch.
 *
 * @module anyangle/fleet
 */
export { planFleet } from './plan.ts';
export { type Obstacle, positionAt, type Schedule, type TimedPoint } from './schedule.ts';
export type { FleetOptions, FleetTrip } from './trips.ts';
