/**
 * Fleets: robots that are planned in time, so that no two ever touch.
 *
 * @module anyangle/fleet
 */
export { planFleet } from './plan.ts';
export { type Obstacle, positionAt, type Schedule, type TimedPoint } from './schedule.ts';
export type { FleetOptions, FleetTrip } from './trips.ts';
export { Fleet, type RobotOptions, type ShiftOptions } from './shift/fleet.ts';
export type { RobotState } from './shift/member.ts';
export type { Robot, RobotPose } from './shift/robot.ts';
export type { FleetStop } from './shift/stops.ts';
