// A vehicle that stands close beside a wall cannot turn away sharply, since that swings its other end into the wall.
// It must begin with a very gentle turn. That widens the gap, and so the next turn can be sharper.
//
//                                            _.-'
//      [=====]--------____-------~~~~~~''''
//      #########################################
import { after, type Move, type Stance } from '../geometry/moves.ts';
import type { Driver } from './driver.ts';
import { gearOf } from './vehicle.ts';

/** The gentlest turn is this share of the sharpest. */
const GENTLEST = 1 / 1024;
/** A spiral that has not come to the sharpest turn after this many strides is given up. */
const LONGEST = 64;

export interface Spiral {
  /** In the order in which they are driven. */
  readonly moves: readonly Move[];
  /** The stance at its far end from the wall. */
  readonly end: Stance;
}

/**
 * Strides that each turn as sharply as they can, up to one that turns by as much as `sharpest`. There is nothing if a wall
 * stops them before that. With a `sign` of -1, it is worked out back in time, and the vehicle drives from its `end` to `from`.
 */
export function spiralFrom({ sweep, vehicle }: Driver, from: Stance, sharpest: Move, sign: number): Spiral | undefined {
  // One that turns on the spot has no gear in its turns, and drives a spiral forwards.
  const length = (gearOf(sharpest) || 1) * vehicle.stride;
  const moves: Move[] = [];
  let end = from;
  const isClear = (share: number): boolean => sweep.isClear(end, { length, turn: share * sharpest.turn }, sign);
  while (sharpest.turn !== 0 && moves.length < LONGEST && isClear(GENTLEST)) {
    let share = GENTLEST;
    while (share < 1 && isClear(2 * share)) share *= 2;
    const move = { length, turn: share * sharpest.turn };
    moves.push(move);
    end = after(end, move, sign);
    if (share === 1) return { moves: sign > 0 ? moves : moves.reverse(), end };
  }
  return undefined;
}
