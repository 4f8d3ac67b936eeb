/**
 * Vehicles: paths for a footprint that has a turning circle, and may reverse.
 *
 * @module anyangle/vehicle
 */
export type { Pose, VehiclePose } from '../geometry/moves.ts';
export type { VehicleGoal, VehicleOptions, VehicleQueryOptions } from './options.ts';
export type { VehicleRoute } from './route.ts';
export { VehiclePlanner } from './vehicle-planner.ts';
