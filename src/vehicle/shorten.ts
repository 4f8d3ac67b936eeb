// Takes the wiggles out of a leg. A stretch is replaced by one curve if that is clear and cheaper. If not, it is split in two,
// and each part is tried. A pass keeps the poses at which it has split, so the next pass splits elsewhere.
import { after, type Move, partOf, partsIn } from '../geometry/moves.ts';
import type { SearchContext } from '../search/best-first.ts';
import type { Task } from '../search/budget.ts';
import { connect, type Joint } from './connect.ts';
import type { Driver } from './driver.ts';
import { aimsAt, isOnePose, type Range } from './targets.ts';
import { gearOf, type Leg } from './vehicle.ts';

/** For each pass, the share of a stretch at which it splits. */
const SPLITS = [0.5, 0.38, 0.62, 0.28];
/** Knots are at most a stride apart, and at most this many radians. */
const WIDEST_PIECE = 0.5;
/** A stretch of up to this many pieces is not split. Its parts would be too short for a curve to fit into. */
const UNSPLIT = 4;
/** A curve must save this share of a stretch's price. Any less may be an error of pricing, and would only add bends. */
const LEAST_GAIN = 1e-3;

/** A stance at which a stretch may begin or end. Its gear is the one that leads to it. */
interface Knot extends Joint {
  /** The move that leads here, and the price of all that do. */
  readonly move: Move;
  readonly price: number;
}

/** The leg may end anywhere in `range`. */
export function* shortened(driver: Driver, leg: Leg, range: Range, context: SearchContext): Task<Move[]> {
  let moves = merged(leg.moves);
  for (const split of moves.length > 0 ? SPLITS : []) {
    const knots = yield* knotsOf(driver, { start: leg.start, moves }, context);
    const shorter: Move[] = [];
    const stretches = [[0, knots.length - 1]];
    for (let stretch = stretches.pop(); stretch; stretch = stretches.pop()) {
      const [first, last] = stretch;
      const own = knots.slice(first + 1, last + 1).map(({ move }) => move);
      // On even ground, nothing beats one line or one arc.
      const isPlain = own.length === 0 || (driver.tariff.isEven && own.every((move) => move === own[0]));
      const gear = shorter.length > 0 ? gearOf(shorter[shorter.length - 1]) : leg.start.gear;
      const better = isPlain ? undefined : shortCut(driver, knots, first, last, gear, range);
      const middle = first + Math.round(split * (last - first));
      if (better) shorter.push(...better);
      else if (isPlain || last - first <= UNSPLIT) for (const move of own) shorter.push(move);
      else stretches.push([middle, last], [first, middle]);
      if (context.mustPauseAfter(1 + own.length / 16)) yield;
    }
    moves = merged(shorter);
  }
  return moves;
}

/** A cheaper curve from one knot to another, for a vehicle that comes to the first in some gear. */
function shortCut(
  driver: Driver,
  knots: readonly Knot[],
  first: number,
  last: number,
  gear: number,
  range: Range,
): readonly Move[] | undefined {
  const { tariff, vehicle } = driver;
  const from = { stance: knots[first].stance, gear };
  const nextGear = knots.at(last + 1)?.gear ?? 0;
  // An earlier short cut may have changed the gear in which the stretch is entered.
  const entering =
    tariff.shiftToll(gear, knots[first + 1].gear) - tariff.shiftToll(knots[first].gear, knots[first + 1].gear);
  const price = knots[last].price - knots[first].price + entering + tariff.shiftToll(knots[last].gear, nextGear);
  const mayEndElsewhere = last === knots.length - 1 && !isOnePose(range);
  let best = { moves: undefined as readonly Move[] | undefined, price: (1 - LEAST_GAIN) * price };
  for (const stance of [knots[last].stance, ...(mayEndElsewhere ? aimsAt(range, from.stance, vehicle) : [])])
    best = connect(driver, from, { stance, gear: nextGear }, best.price) ?? best;
  return best.moves;
}

/** The pieces of one move are all the same object. */
function* knotsOf({ tariff, vehicle }: Driver, { start, moves }: Leg, context: SearchContext): Task<Knot[]> {
  const knots: Knot[] = [{ stance: start.stance, gear: start.gear, move: { length: 0, turn: 0 }, price: 0 }];
  for (const whole of moves) {
    const from = knots[knots.length - 1].stance;
    const parts = partsIn(whole, vehicle.stride, WIDEST_PIECE);
    const move = partOf(whole, 1 / parts);
    for (let part = 1; part <= parts; part++) {
      const last = knots[knots.length - 1];
      const price = last.price + tariff.tollOf(last.gear, move) + tariff.costOf(last.stance, move);
      knots.push({ stance: after(from, whole, part / parts), gear: gearOf(move), move, price });
    }
    if (context.mustPauseAfter(parts / 16)) yield;
  }
  return knots;
}

/** Joins moves in a row that lie on one line or one circle. If they go opposite ways along it, they cancel out. */
function merged(moves: readonly Move[]): Move[] {
  const kept: Move[] = [];
  for (const move of moves) {
    const last = kept.at(-1);
    const isAlike =
      last && Math.abs(last.length * move.turn - move.length * last.turn) <= 1e-12 * Math.abs(last.length * move.turn);
    const sum = isAlike ? { length: last.length + move.length, turn: last.turn + move.turn } : move;
    if (isAlike) kept.pop();
    if (Math.abs(sum.length) + Math.abs(sum.turn) > 1e-12) kept.push(sum);
  }
  return kept;
}
