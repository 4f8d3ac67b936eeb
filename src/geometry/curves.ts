// The curves between two poses for a vehicle that turns no tighter than a radius. Each begins on one of the start's two
// turning circles, and ends on one of the goal's. Between them lies a line, or a third circle that touches both.
//
//       ,--.________,--.            ,--.,--.,--.
//      (    )      (    )          (    X   X   )
//       `--'        `--'            `--'`--'`--'
//
// Driven forwards, these are the six curves of Dubins (1957), and the shortest way is always among them. If each piece may
// also be driven backwards, they include those of Reeds and Shepp (1990) that have three pieces. Theirs with four or five
// are left out: they seldom win once reversing and changing gear have a price.
import { norm, TOLERANCE } from '../grid/point.ts';
import { angleOf } from './angles.ts';
import type { Stance } from './moves.ts';

const WHOLE_TURN = 2 * Math.PI;
/** An angle that is smaller than this comes from rounding. */
const ROUNDING = 1e-10;
/**
 * In cells: a distance that is smaller than this comes from rounding.
 * A pose that has been through world coordinates far from zero may be off by a fifth of it.
 */
export const SAME_PLACE = TOLERANCE / 2;

/**
 * Receives the three pieces of a curve: an arc, a middle piece, and another arc.
 *
 * - An arc is given by what it adds to the yaw when it is driven forwards. That is less than a whole turn.
 * - The middle piece is a line or an arc, so one of `line` and `middleTurn` is 0.
 * - A line that is driven backwards has a negative length.
 *
 * Most curves are of no use, and passing numbers spares an object for each of them.
 */
export type CurveVisitor = (firstTurn: number, line: number, middleTurn: number, lastTurn: number) => void;

/** Visits each curve from one pose to another. With a radius of 0, the arcs are turns on the spot. */
export function forEachCurve(from: Stance, to: Stance, radius: number, mayReverse: boolean, visit: CurveVisitor): void {
  for (let first = 1; first >= -1; first -= 2) {
    for (let last = 1; last >= -1; last -= 2) {
      // From the centre of the first circle to that of the last.
      const dx = to.x - last * radius * to.sin - (from.x - first * radius * from.sin);
      const dy = to.y + last * radius * to.cos - (from.y + first * radius * from.cos);
      const gap = norm(dx, dy);
      if (gap <= SAME_PLACE) {
        if (first === last) visit(turnOn(first, from.yaw, to.yaw), 0, 0, 0);
        continue;
      }
      const bearing = angleOf(dx, dy);

      // A line between circles that turn opposite ways crosses between them, and so is slanted.
      const across = first === last ? 0 : 2 * radius;
      if (gap >= across - SAME_PLACE) {
        const line = Math.sqrt(Math.max(0, gap * gap - across * across));
        const slant = first * angleOf(line, across);
        const forwards = bearing + slant;
        const backwards = bearing + Math.PI - slant;
        visit(turnOn(first, from.yaw, forwards), line, 0, turnOn(last, forwards, to.yaw));
        if (mayReverse) visit(turnOn(first, from.yaw, backwards), -line, 0, turnOn(last, backwards, to.yaw));
      }

      // The third circle can lie on either side of the line between the two centres.
      if (first !== last || gap > 4 * radius) continue;
      const spread = angleOf(gap, Math.sqrt(16 * radius * radius - gap * gap));
      for (let side = 1; side >= -1; side -= 2) {
        const entering = bearing + side * spread + (first * Math.PI) / 2;
        const leaving = bearing - side * spread - (first * Math.PI) / 2;
        visit(turnOn(first, from.yaw, entering), 0, turnOn(-first, entering, leaving), turnOn(last, leaving, to.yaw));
      }
    }
  }
}

/** The turn to one side, of less than a whole turn, that leads from one heading to another. */
function turnOn(side: number, from: number, to: number): number {
  const angle = side * (to - from);
  const turn = angle - WHOLE_TURN * Math.floor((angle + ROUNDING) / WHOLE_TURN);
  return turn < ROUNDING ? 0 : side * turn;
}

/** The turn that ends at the same pose on the same circle, but is driven backwards. */
export function otherWayRound(turn: number): number {
  return turn - Math.sign(turn) * WHOLE_TURN;
}
