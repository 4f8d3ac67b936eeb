// Who gives way where there is no room to pass. The older order wins, and lends its rank to whoever it presses on
// (after Okumura and others' priority inheritance, 2019).
//
//      ##########################        c is the oldest. It lends its rank to b, who goes its way, and so b beats y.
//        c -> b -> <- y <- z             y backs off, and with the same rank makes z back off too.
//      ##########################
import { norm } from '../../grid/point.ts';
import {
  BORROWED_FOR,
  FLAGS,
  GIVES_WAY,
  HOLDING,
  ID,
  IS_IN_PASS,
  IS_LED,
  MASS,
  MODE,
  OWN_RANK,
  QUARRY,
  RANK,
  SENIORITY,
  STALLED_FOR,
  STEERED,
  TEAM,
  WALKING,
  WISH_X,
  WISH_Y,
  X,
  Y,
  YIELD_X,
  YIELD_Y,
} from './records.ts';

/** A body presses its claim once it has stalled for this many seconds, or for longer against one with the same order or twice its mass. */
const PATIENCE = 0.03;
const LONG_PATIENCE = 0.8;
/** A borrowed rank lasts this long. Each loan weakens it by `LOAN`, so that a ring of bodies cannot keep one alive. */
const LOAN_TIME = 0.35;
const LOAN = 0.01;

export const isYielding = (records: Float64Array, at: number): boolean =>
  records[at + YIELD_X] !== 0 || records[at + YIELD_Y] !== 0;

/** Call it at the start of a step. A body has its own rank again once a loan has run out. */
export function ageRank(records: Float64Array, at: number, seconds: number): void {
  if (records[at + BORROWED_FOR] > seconds && !(records[at + FLAGS] & IS_LED)) {
    records[at + BORROWED_FOR] -= seconds;
    return;
  }
  records[at + RANK] = records[at + OWN_RANK];
  records[at + BORROWED_FOR] = records[at + YIELD_X] = records[at + YIELD_Y] = 0;
}

/** For two bodies that all but touch, of which `a` has the better rank. */
export function press(records: Float64Array, a: number, b: number): void {
  if (records[a + TEAM] !== records[b + TEAM] || records[b + FLAGS] & IS_LED) return;
  const movesUp =
    records[b + MODE] < HOLDING &&
    (records[b + FLAGS] & GIVES_WAY || records[a + FLAGS] & IS_IN_PASS || isYielding(records, a));
  const isFellow = Math.floor(records[a + RANK]) === records[b + SENIORITY] && !movesUp;
  const patience = isFellow || records[b + MASS] > 2 * records[a + MASS] ? LONG_PATIENCE : PATIENCE;
  const isPassedOn = isYielding(records, a);
  if (records[a + STALLED_FOR] < patience && !isPassedOn && !isYielding(records, b)) return;
  const mode = records[b + MODE];
  if (mode === HOLDING || mode === STEERED || records[a + QUARRY] === records[b + ID]) return;
  if (isFellow && (mode !== WALKING || records[a + BORROWED_FOR] > 0 || records[b + BORROWED_FOR] > 0)) return;
  const gap = norm(records[b + X] - records[a + X], records[b + Y] - records[a + Y]) || 1;
  const [dx, dy] = [(records[b + X] - records[a + X]) / gap, (records[b + Y] - records[a + Y]) / gap];
  const [x, y] = [records[a + (isPassedOn ? YIELD_X : WISH_X)], records[a + (isPassedOn ? YIELD_Y : WISH_Y)]];
  const [otherX, otherY] = [records[b + WISH_X], records[b + WISH_Y]];
  if (x * dx + y * dy <= 0.3 * norm(x, y)) return;
  if (isFellow && x * otherX + y * otherY > -0.5 * norm(x, y) * norm(otherX, otherY)) return;
  const opposes = mode !== WALKING || otherX * dx + otherY * dy < 0;
  records[b + RANK] = records[a + RANK] + LOAN;
  records[b + BORROWED_FOR] = LOAN_TIME;
  records[b + YIELD_X] = opposes ? dx : 0;
  records[b + YIELD_Y] = opposes ? dy : 0;
}
