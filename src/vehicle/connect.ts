// Joins two stances by one curve, if there is one that is clear and cheap enough.
import { forEachCurve, otherWayRound } from '../geometry/curves.ts';
import type { Move, Stance } from '../geometry/moves.ts';
import type { Driver } from './driver.ts';
import type { Gear } from './vehicle.ts';

/** Of the curves between two stances, this many of the shortest are swept. */
const TRIES = 2;

/** One end of a curve, and the gear that the vehicle has on the other side of that end. */
export interface Joint {
  readonly stance: Stance;
  readonly gear: Gear;
}

/** Some moves in a row. Their price includes any change of gear at either end. */
export interface Curve {
  readonly moves: readonly Move[];
  readonly price: number;
}

/** A clear curve whose price is below a limit. The body must fit at the start. */
export function connect(driver: Driver, from: Joint, to: Joint, limit: number): Curve | undefined {
  const { sweep, tariff } = driver;
  for (const curve of shortestCurves(driver, from, to, limit)) {
    const { moves } = curve;
    if (!sweep.canDrive(from.stance, moves)) continue;
    const price = tariff.isEven ? curve.price : tariff.priceOf(from.stance, moves, from.gear, to.gear);
    if (price < limit) return { moves, price };
  }
  return undefined;
}

/** With the prices that they would have on the cheapest ground, the least first. */
function shortestCurves({ vehicle, tariff }: Driver, from: Joint, to: Joint, limit: number): Curve[] {
  const { turnRadius, reverse } = vehicle;
  const { leastRate, cuspToll } = tariff;
  const mayReverse = reverse < Infinity;
  const perRadian = turnRadius > 0 ? turnRadius * leastRate : tariff.spinToll;
  const curves: Curve[] = [];
  let toBeat = limit;

  // An arc can be driven either way round its circle. Bit n of a choice says that arc n is driven backwards.
  const choices = mayReverse && turnRadius > 0 ? 8 : 1;
  forEachCurve(from.stance, to.stance, turnRadius, mayReverse, (firstTurn, line, middleTurn, lastTurn) => {
    const linePrice = leastRate * (line < 0 ? -line * reverse : line);
    const arcs = (firstTurn !== 0 ? 1 : 0) | (middleTurn !== 0 ? 2 : 0) | (lastTurn !== 0 ? 4 : 0);
    for (let choice = 0; choice < choices && linePrice < toBeat; choice++) {
      if ((choice & ~arcs) !== 0) continue;
      // Most choices are too dear, so each is priced before any of its moves is made.
      let price = linePrice;
      let gear = from.gear;
      for (let piece = 0; piece < 3; piece++) {
        const turn = piece === 0 ? firstTurn : piece === 1 ? middleTurn : lastTurn;
        if (turn === 0 && (piece !== 1 || line === 0)) continue;
        const isBackwards = ((choice >> piece) & 1) === 1;
        const own = turn === 0 ? line : isBackwards ? -turnRadius : turnRadius;
        price += perRadian * (isBackwards ? reverse * Math.abs(otherWayRound(turn)) : Math.abs(turn));
        if (gear * own < 0) price += cuspToll;
        gear = own;
      }
      if (gear * to.gear < 0) price += cuspToll;
      if (!(price < toBeat)) continue;

      const moves: Move[] = [];
      if (firstTurn !== 0) moves.push(arcOf(firstTurn, turnRadius, choice & 1));
      if (line !== 0) moves.push({ length: line, turn: 0 });
      if (middleTurn !== 0) moves.push(arcOf(middleTurn, turnRadius, choice & 2));
      if (lastTurn !== 0) moves.push(arcOf(lastTurn, turnRadius, choice & 4));
      let at = Math.min(curves.length, TRIES - 1);
      for (; at > 0 && curves[at - 1].price > price; at--) curves[at] = curves[at - 1];
      curves[at] = { moves, price };
      if (curves.length === TRIES) toBeat = curves[TRIES - 1].price;
    }
  });
  return curves;
}

function arcOf(turn: number, radius: number, isBackwards: number): Move {
  const own = isBackwards ? otherWayRound(turn) : turn;
  return { length: (isBackwards ? -radius : radius) * Math.abs(own), turn: own };
}
