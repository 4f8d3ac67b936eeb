// Who gives way where there is no room to pass. The older order wins, and lends its rank to whoever it presses on
// (after Okumura and others' priority inheritance, 2019).
//
//      ##########################        c is the oldest. It lends its rank to b, who goes its way, and so b beats y.
//        c -> b -> <- y <- z             y backs off, and with the same rank makes z back off too.
//      ##########################
import { norm } from '../../grid/point.ts';
import { type Body, HOLDING, STEERED, WALKING } from './body.ts';
import {
  BORROWED_FOR,
  ID,
  MASS,
  MODE,
  QUARRY,
  RANK,
  SENIORITY,
  STALLED_FOR,
  WISH_X,
  WISH_Y,
  X,
  Y,
  YIELD_X,
  YIELD_Y,
} from './throng.ts';

/** A body presses its claim once it has stalled for this many seconds, or for longer against one with the same order or twice its mass. */
const PATIENCE = 0.03;
const LONG_PATIENCE = 0.8;
/** A borrowed rank lasts this long. Each loan weakens it by `LOAN`, so that a ring of bodies cannot keep one alive. */
const LOAN_TIME = 0.35;
const LOAN = 0.01;

export const isYielding = (records: Float64Array, at: number): boolean =>
  records[at + YIELD_X] !== 0 || records[at + YIELD_Y] !== 0;

/** Of two with the same order, the one that was added first wins. */
export function loadRank(records: Float64Array, at: number, body: Body, seconds: number): void {
  const isBorrowed = body.borrowedFor > seconds;
  records[at + BORROWED_FOR] = isBorrowed ? body.borrowedFor - seconds : 0;
  records[at + RANK] = isBorrowed ? body.rank : body.mode === WALKING ? body.seniority + 1e-9 * body.id : Infinity;
  records[at + YIELD_X] = isBorrowed ? body.yieldX : 0;
  records[at + YIELD_Y] = isBorrowed ? body.yieldY : 0;
}

export function unloadRank(records: Float64Array, at: number, body: Body): void {
  if (body.borrowedFor === 0 && records[at + BORROWED_FOR] === 0) return;
  body.borrowedFor = records[at + BORROWED_FOR];
  body.rank = records[at + RANK];
  body.yieldX = records[at + YIELD_X];
  body.yieldY = records[at + YIELD_Y];
}

/** For two bodies that all but touch, of which `a` has the better rank. */
export function press(records: Float64Array, a: number, b: number): void {
  const isFellow = Math.floor(records[a + RANK]) === records[b + SENIORITY];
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
