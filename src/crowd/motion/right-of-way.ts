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

/** A body claims its right of way once it has stalled for this many seconds. */
const PATIENCE = 0.03;
/** It waits this many seconds instead if the other body has the same order, or over twice its mass. */
const LONG_PATIENCE = 0.8;
/** A borrowed rank lasts this many seconds. */
const LOAN_TIME = 0.35;
/** Each loan weakens a rank by this much, so that a ring of bodies cannot keep one alive. */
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

/**
 * Call it for two bodies that all but touch, of which `a` has the better rank.
 * If `b` holds `a` up, `b` borrows that rank. It also backs off, unless it is already walking away from `a`.
 */
export function press(records: Float64Array, a: number, b: number): void {
  if (records[a + TEAM] !== records[b + TEAM] || records[b + FLAGS] & IS_LED) return;
  const mustMakeRoom = records[b + FLAGS] & GIVES_WAY || records[a + FLAGS] & IS_IN_PASS || isYielding(records, a);
  const movesUp = records[b + MODE] < HOLDING && mustMakeRoom;
  const isFellow = Math.floor(records[a + RANK]) === records[b + SENIORITY] && !movesUp;
  const patience = isFellow || records[b + MASS] > 2 * records[a + MASS] ? LONG_PATIENCE : PATIENCE;
  const isPassedOn = isYielding(records, a);
  if (records[a + STALLED_FOR] < patience && !isPassedOn && !isYielding(records, b)) return;
  const mode = records[b + MODE];
  if (mode === HOLDING || mode === STEERED || records[a + QUARRY] === records[b + ID]) return;
  const hasEitherBorrowed = records[a + BORROWED_FOR] > 0 || records[b + BORROWED_FOR] > 0;
  if (isFellow && (mode !== WALKING || hasEitherBorrowed)) return;
  const gap = norm(records[b + X] - records[a + X], records[b + Y] - records[a + Y]) || 1;
  const dx = (records[b + X] - records[a + X]) / gap;
  const dy = (records[b + Y] - records[a + Y]) / gap;
  // Where `a` is trying to go.
  const x = records[a + (isPassedOn ? YIELD_X : WISH_X)];
  const y = records[a + (isPassedOn ? YIELD_Y : WISH_Y)];
  const otherX = records[b + WISH_X];
  const otherY = records[b + WISH_Y];
  if (x * dx + y * dy <= 0.3 * norm(x, y)) return;
  if (isFellow && x * otherX + y * otherY > -0.5 * norm(x, y) * norm(otherX, otherY)) return;
  const opposes = mode !== WALKING || otherX * dx + otherY * dy < 0;
  records[b + RANK] = records[a + RANK] + LOAN;
  records[b + BORROWED_FOR] = LOAN_TIME;
  records[b + YIELD_X] = opposes ? dx : 0;
  records[b + YIELD_Y] = opposes ? dy : 0;
}
