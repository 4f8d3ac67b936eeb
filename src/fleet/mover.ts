import { turnBetween } from '../geometry/angles.ts';
import type { Planner } from '../planner/planner.ts';

/** What a timed search needs to know of a robot. */
export interface Mover {
  readonly planner: Planner;
  /** The room that it needs among other bodies. Among walls it has its planner's radius. */
  readonly radius: number;
  readonly speed: number;
  /** In world units a second squared. Without it, the robot starts and stops at once. */
  readonly acceleration?: number;
  /** In radians a second. Without it, the robot turns at once. */
  readonly turnRate?: number;
  /** Where it faces before it has moved. */
  readonly yaw?: number;
}

/** A smaller change of direction, in radians, is only rounding. */
const STRAIGHT = 1e-6;

/** Must it come to rest wherever its way bends? */
export function stopsAtBends({ acceleration = Infinity, turnRate = Infinity }: Mover): boolean {
  return acceleration < Infinity || turnRate < Infinity;
}

export function isBend(from: number, to: number): boolean {
  return Math.abs(turnBetween(from, to)) > STRAIGHT;
}

/** The seconds that a bend costs: those of turning on the spot, and those lost by braking and speeding up again. */
export function pauseAt(
  { speed, acceleration = Infinity, turnRate = Infinity }: Mover,
  from: number,
  to: number,
): number {
  return isBend(from, to) ? Math.abs(turnBetween(from, to)) / turnRate + speed / acceleration : 0;
}
