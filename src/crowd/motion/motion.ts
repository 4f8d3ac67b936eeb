// Moves all bodies by one step. Each body has a "wish": the move that it would make if it were alone.
// This file bends those wishes round other bodies and walls, and knows nothing of the orders behind them.
import { norm } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { anticipate } from './anticipation.ts';
import { Contacts } from './contacts.ts';
import type { Body } from './body.ts';
import { makeMove } from './moving.ts';
import { Pairs } from './pairs.ts';
import { ageRank, isYielding } from './right-of-way.ts';
import {
  AGILITY,
  ASIDE_X,
  ASIDE_Y,
  BLOCKER,
  CLEAR_FOR,
  FIRST_LIMIT,
  FLAGS,
  GROUND,
  HAS_COSTS,
  HOLDING,
  IS_AT_WALL,
  IS_BENT,
  IS_EXACT,
  IS_SOLID,
  LAST_LIMIT,
  LIMIT,
  LONGEST_MOVE,
  MODE,
  MOVE_X,
  MOVE_Y,
  MUST_TURN,
  NEAREST,
  RADIUS,
  RECORD,
  RESTLESS_FOR,
  SPEED,
  STEERED,
  THROTTLE,
  TOUCHES,
  VELOCITY_X,
  VELOCITY_Y,
  VX,
  VY,
  WALKING,
  WAS_AT_WALL,
  WISH_X,
  WISH_Y,
  X,
  Y,
  YIELD_X,
  YIELD_Y,
} from './records.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Throng } from './throng.ts';
import { turnAndGo } from './turning.ts';
import { groundCost, VERGE, WallLimits } from './walls.ts';

/**
 * The most passes over the contacts, indexed by the result of `Contacts.separate`.
 * A heap at rest needs many to spread.
 */
const PASSES = [0, 4, 16];
/** A resting body keeps this share of its velocity after a push, which evens out a run of pushes. */
const GLIDE = 0.5;
/** The cosine of the widest turn in one step, 37°. */
const TURN_COS = 0.8;
/** The sine of that turn. */
const TURN_SIN = 0.6;
/** Below this share of its speed, a body may turn on the spot. */
const CREEPING = 0.05;
/** A push may make a body this much faster than its speed. */
const PUSHED = 1.2;
/** One that gives way backs off at this share of its speed. */
const BACKING_OFF = 0.7;
/** Once in this many steps, the records are sorted so that neighbours lie close in memory. */
const ARRANGED_EVERY = 64;
/** With fewer bodies than this, they are never sorted. */
const WORTH_ARRANGING = 512;

export class Motion {
  private readonly throng: Throng<Body>;
  private readonly pairs = new Pairs();
  private readonly contacts = new Contacts();
  private readonly walls = new WallLimits();
  /** The records that have a wall near. */
  private nearWalls: number[] = [];
  private seconds = 0;
  private steps = 0;

  constructor(throng: Throng<Body>) {
    this.throng = throng;
  }

  /** Moves all bodies by their wishes. `fastest` is the greatest speed that any has on its ground. */
  step(seconds: number, fastest: number, layers: number): void {
    const { throng, pairs, contacts } = this;
    const { records, end } = throng;
    this.seconds = seconds;
    this.walls.end = pairs.end = 0;
    this.nearWalls = [];
    for (let at = 0; at < end; at += RECORD) if (records[at + FLAGS] & IS_SOLID) this.prepare(at);
    for (let layer = 0; layer < layers; layer++) pairs.find(throng, layer);
    anticipate(records, pairs, seconds);
    contacts.find(records, pairs, PUSHED * fastest * seconds);
    for (let at = 0; at < end; at += RECORD) if (records[at + FLAGS] & IS_SOLID) this.propose(at);
    for (let pass = 1; pass < PASSES[contacts.separate(records)]; pass++)
      for (const at of this.nearWalls) if (records[at + TOUCHES] > 0 && !isExact(records, at)) this.slide(at);
    for (let at = 0; at < end; at += RECORD) {
      if (records[at + FLAGS] & IS_SOLID) this.restrict(at);
      else moveAlone(throng.bodies[at / RECORD], seconds);
    }
    contacts.forbidDeepOverlaps(records);
    for (let at = 0; at < end; at += RECORD) makeMove(records, at, seconds);
  }

  /** Call it after each step, once nobody needs to know who blocked whom. */
  tidy(): void {
    if (++this.steps % ARRANGED_EVERY === 1 && this.throng.bodies.length >= WORTH_ARRANGING)
      this.throng.arrange(this.pairs.order);
  }

  private prepare(at: number): void {
    const { walls, seconds } = this;
    const { records, bodies } = this.throng;
    const flags = records[at + FLAGS];
    records[at + FLAGS] = (flags & ~(WAS_AT_WALL | IS_AT_WALL | IS_BENT)) | (flags & IS_AT_WALL ? WAS_AT_WALL : 0);
    records[at + MOVE_X] = records[at + MOVE_Y] = records[at + ASIDE_X] = records[at + ASIDE_Y] = 0;
    records[at + VX] = records[at + VELOCITY_X] * seconds;
    records[at + VY] = records[at + VELOCITY_Y] * seconds;
    records[at + THROTTLE] = 1;
    records[at + BLOCKER] = -1;
    records[at + NEAREST] = 0.5 * records[at + RADIUS];
    records[at + LIMIT] = records[at + SPEED];
    ageRank(records, at, seconds);
    records[at + FIRST_LIMIT] = walls.end;
    if (records[at + CLEAR_FOR] <= 0) {
      const position = { x: records[at + X], y: records[at + Y] };
      records[at + CLEAR_FOR] = walls.add(bodies[at / RECORD].planner, position, LONGEST_MOVE * records[at + RADIUS]);
      if (walls.end > records[at + FIRST_LIMIT]) this.nearWalls.push(at);
    }
    records[at + LAST_LIMIT] = walls.end;
  }

  /** Eases a velocity towards its wish, as bent by the bodies ahead. */
  private propose(at: number): void {
    const { records } = this.throng;
    const perSpeed = this.seconds / records[at + GROUND];
    const mode = records[at + MODE];
    const vx = records[at + VX];
    const vy = records[at + VY];
    // One with no speed at all can still be pushed out of an overlap.
    const fastest = records[at + LIMIT] || 4 * records[at + RADIUS];
    records[at + LIMIT] = Math.min(LONGEST_MOVE * records[at + RADIUS], PUSHED * fastest * perSpeed);
    if (mode <= HOLDING) {
      const glides = mode < HOLDING && records[at + RESTLESS_FOR] > 0 && norm(vx, vy) > 0.05 * fastest * perSpeed;
      records[at + MOVE_X] = glides ? GLIDE * vx : 0;
      records[at + MOVE_Y] = glides ? GLIDE * vy : 0;
      return;
    }
    let x = records[at + WISH_X];
    let y = records[at + WISH_Y];
    if (isYielding(records, at)) {
      x = BACKING_OFF * records[at + SPEED] * perSpeed * records[at + YIELD_X];
      y = BACKING_OFF * records[at + SPEED] * perSpeed * records[at + YIELD_Y];
      records[at + FLAGS] |= IS_BENT;
    } else if (mode === WALKING && isHindered(records, at)) {
      const wished = norm(x, y);
      const aside = Math.min(1, (1.5 * wished) / norm(records[at + ASIDE_X], records[at + ASIDE_Y]));
      x = x * records[at + THROTTLE] + aside * records[at + ASIDE_X];
      y = y * records[at + THROTTLE] + aside * records[at + ASIDE_Y];
      const share = Math.min(1, wished / norm(x, y));
      x *= share;
      y *= share;
      records[at + FLAGS] |= IS_BENT;
    }
    if (records[at + FLAGS] & MUST_TURN && !(isYielding(records, at) && records[at + TOUCHES] > 0)) {
      this.proposeAlongYaw(at, x, y);
      return;
    }
    const easing = this.agilityAt(at) / norm(x - vx, y - vy);
    const isEased = easing < 1 && (records[at + FLAGS] & (IS_BENT | IS_EXACT)) !== IS_EXACT;
    records[at + MOVE_X] = isEased ? vx + easing * (x - vx) : x;
    records[at + MOVE_Y] = isEased ? vy + easing * (y - vy) : y;
  }

  /**
   * For a body with a turn rate.
   * It turns towards as much of a move as the walls allow, and goes only where it faces.
   */
  private proposeAlongYaw(at: number, x: number, y: number): void {
    const { records, bodies } = this.throng;
    const body = bodies[at / RECORD];
    records[at + MOVE_X] = x;
    records[at + MOVE_Y] = y;
    if (!isExact(records, at) && !canMove(body, x, y)) {
      // Where there is no room to step aside, it keeps to its way.
      const isWishClear = canMove(body, body.wishX, body.wishY);
      records[at + MOVE_X] = isWishClear ? body.wishX : x;
      records[at + MOVE_Y] = isWishClear ? body.wishY : y;
      if (!isWishClear) this.slide(at);
    }
    const most = isExact(records, at) ? Infinity : norm(records[at + VX], records[at + VY]) + this.agilityAt(at);
    const move = turnAndGo(body, records[at + MOVE_X], records[at + MOVE_Y], most, this.seconds);
    records[at + MOVE_X] = move.x;
    records[at + MOVE_Y] = move.y;
  }

  /** By how much a body's move may differ from its last move. */
  private agilityAt(at: number): number {
    return this.throng.records[at + AGILITY] * this.seconds * this.seconds;
  }

  /** Makes a body's move obey the walls near it. Returns whether that changed the move. */
  private slide(at: number): boolean {
    const { walls } = this;
    const { records } = this.throng;
    const first = records[at + FIRST_LIMIT] | 0;
    return (
      first < records[at + LAST_LIMIT] && walls.restrict(first, records[at + LAST_LIMIT] | 0, records, at + MOVE_X)
    );
  }

  /** Keeps a move within the body's speed, off dear ground, and out of the walls. */
  private restrict(at: number): void {
    const { records, bodies } = this.throng;
    const length = norm(records[at + MOVE_X], records[at + MOVE_Y]);
    if (length === 0 || isExact(records, at)) return;
    if (length > records[at + LIMIT]) {
      records[at + MOVE_X] *= records[at + LIMIT] / length;
      records[at + MOVE_Y] *= records[at + LIMIT] / length;
    }
    if (records[at + FLAGS] & MUST_TURN && records[at + TOUCHES] === 0) {
      // It may not slide along a wall, so it stops and turns.
      if (canMove(bodies[at / RECORD], records[at + MOVE_X], records[at + MOVE_Y]) || !this.slide(at)) return;
      const kept = norm(records[at + MOVE_X], records[at + MOVE_Y]);
      if (kept < (1 - 1e-12) * length) records[at + MOVE_X] = records[at + MOVE_Y] = 0;
      records[at + FLAGS] |= IS_AT_WALL;
      return;
    }
    limitTurn(records, at, (CREEPING * records[at + SPEED] * this.seconds) / records[at + GROUND]);
    if (records[at + FLAGS] & HAS_COSTS && records[at + MODE] === WALKING)
      keepOffVerge(bodies[at / RECORD], records, at);
    const wishX = records[at + WISH_X];
    const wishY = records[at + WISH_Y];
    const meant = records[at + MOVE_X] * wishX + records[at + MOVE_Y] * wishY;
    if (!this.slide(at)) return;
    records[at + FLAGS] |= IS_AT_WALL;
    const headway = records[at + MOVE_X] * wishX + records[at + MOVE_Y] * wishY;
    if (records[at + MODE] !== WALKING || !(meant > 0 && headway < meant / 2)) return;
    // Only the way itself leads through a gap that is just as wide as the body.
    const wished = norm(wishX, wishY);
    const part = Math.min(1, Math.max(meant / wished, this.agilityAt(at)) / wished);
    const body = bodies[at / RECORD];
    if (!canMove(body, part * wishX, part * wishY)) return;
    records[at + MOVE_X] = part * wishX;
    records[at + MOVE_Y] = part * wishY;
  }
}

/** Have the bodies ahead made this one step aside or slow down? */
function isHindered(records: Float64Array, at: number): boolean {
  return records[at + ASIDE_X] !== 0 || records[at + ASIDE_Y] !== 0 || records[at + THROTTLE] < 1;
}

/**
 * Cuts a move down to its part that lies within the widest turn from the last move.
 * So a body stops before it turns back.
 * There is no limit if the last move was at most `creeping` long.
 */
function limitTurn(records: Float64Array, at: number, creeping: number): void {
  const last = norm(records[at + VX], records[at + VY]);
  if (last <= creeping) return;
  const dx = records[at + VX] / last;
  const dy = records[at + VY] / last;
  const ahead = records[at + MOVE_X] * dx + records[at + MOVE_Y] * dy;
  const aside = records[at + MOVE_Y] * dx - records[at + MOVE_X] * dy;
  if (Math.abs(aside) * TURN_COS <= ahead * TURN_SIN) return;
  const length = Math.max(0, ahead * TURN_COS + Math.abs(aside) * TURN_SIN);
  const sin = Math.sign(aside) * TURN_SIN;
  records[at + MOVE_X] = length * (TURN_COS * dx - sin * dy);
  records[at + MOVE_Y] = length * (TURN_COS * dy + sin * dx);
}

function canMove(body: Body, x: number, y: number): boolean {
  return canWalk(body.planner, body.position, { x: body.x + x, y: body.y + y });
}

/** Is the body's move exactly its wish, and that wish known to be clear of walls? */
const isExact = (records: Float64Array, at: number): boolean =>
  (records[at + FLAGS] & IS_EXACT) !== 0 &&
  records[at + MOVE_X] === records[at + WISH_X] &&
  records[at + MOVE_Y] === records[at + WISH_Y];

/**
 * Keeps a body from being crowded onto ground that is much dearer than where it is and where its wish ends.
 * Such a move keeps only its part along one of the grid's axes, or along the wish.
 */
function keepOffVerge(body: Body, records: Float64Array, at: number): void {
  const { planner, wishX, wishY } = body;
  const x = records[at + MOVE_X];
  const y = records[at + MOVE_Y];
  const costAfter = (dx: number, dy: number): number =>
    groundCost(planner, { x: body.x + dx, y: body.y + dy }, wishX, wishY);
  const cost = costAfter(x, y);
  if (cost < VERGE * body.ground || cost < VERGE * costAfter(wishX, wishY)) return;
  const axis = planner.grid[STATE].transform.turn({ x: 1, y: 0 });
  const length = norm(wishX, wishY) || 1;
  records[at + MOVE_X] = records[at + MOVE_Y] = 0;
  let longest = 0;
  for (const [dx, dy] of [
    [axis.x, axis.y],
    [-axis.y, axis.x],
    [wishX / length, wishY / length],
  ]) {
    const along = x * dx + y * dy;
    if (Math.abs(along) <= longest || costAfter(along * dx, along * dy) >= cost) continue;
    records[at + MOVE_X] = along * dx;
    records[at + MOVE_Y] = along * dy;
    longest = Math.abs(along);
  }
}

/** Sets the move of a body that is not solid, and so meets no others. */
function moveAlone(body: Body, seconds: number): void {
  const { planner, wishX, wishY, mode, position: from } = body;
  let move = { x: 0, y: 0 };
  if (mode === WALKING || mode === STEERED) {
    const to = body.has(IS_EXACT) ? undefined : planner.slide(from, { x: from.x + wishX, y: from.y + wishY });
    const wanted = to ? { x: to.x - from.x, y: to.y - from.y } : { x: wishX, y: wishY };
    const turned = body.has(MUST_TURN) ? turnAndGo(body, wanted.x, wanted.y, Infinity, seconds) : wanted;
    if ((turned.x === wanted.x && turned.y === wanted.y) || canMove(body, turned.x, turned.y)) move = turned;
  }
  body.set(MOVE_X, move.x);
  body.set(MOVE_Y, move.y);
  body.set(BLOCKER, -1);
  body.set(TOUCHES, 0);
  body.mark(IS_BENT | IS_AT_WALL, false);
}
