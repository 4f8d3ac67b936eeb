// The words that the parts of the vehicle planner share. All lengths are in cells, and all poses along the grid's own axes.
import type { Move, Stance } from '../geometry/moves.ts';
import type { Margin } from '../geometry/wall-margin.ts';
import type { Body } from './body.ts';

/**
 * An arc is priced by chords, and given to the caller as poses, that are at most this many radians apart: a hair under
 * 5°.
 */
export const WIDEST_ARC = 0.0872;

export interface Vehicle {
  readonly body: Body;
  readonly turnRadius: number;
  /** What a unit of length costs backwards. It is Infinity for one that drives only forwards. */
  readonly reverse: number;
  readonly margin: Margin | undefined;
  /** The length of the search's longest steps. It is the measure of all that is near or far for this vehicle. */
  readonly stride: number;
}

/** 1 is forwards, and -1 backwards. 0 is neither: at the ends of a path, and in a turn on the spot. */
export type Gear = number;

/** Where a leg may begin. */
export interface Start {
  readonly stance: Stance;
  /** The gear in which the vehicle came here. */
  readonly gear: Gear;
  /** Of several starts, this makes some less welcome. */
  readonly price: number;
}

/** The part of a trip between two of its stops. */
export interface Leg {
  readonly start: Start;
  readonly moves: readonly Move[];
}

export function gearOf({ length }: Move): Gear {
  return Math.sign(length);
}

/** The gears that a vehicle has. */
export function gearsOf({ reverse }: Vehicle): Gear[] {
  return reverse < Infinity ? [1, -1] : [1];
}
