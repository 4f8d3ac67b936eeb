// Fills in a unit's record with what its order asks of motion.
import { norm, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { isFixed } from '../guidance/way.ts';
import * as R from '../motion/records.ts';
import type { Member } from './model.ts';

/** By default a unit gains this many times its speed in a second. */
const BRISK = 8;
/** A chaser that has caught up makes good any lag within this many seconds. */
const CATCHING_UP = 0.25;
/** A step takes no unit further than this many cells, or half as many if it has no body. */
const STRIDE = 0.5;
/** No goal, stop or link counts as reached from more than this many radii, besides the reach of a group. */
const FIXED_POINT = 6;

/** Call it before a step, for a record that `IS_STALE`. A unit whose wish changes in every step leaves it so. */
export function fillIn(member: Member): void {
  const { state, speed, order, way, quarry, steering, knock, isLed, world } = member;
  const { map } = member.planner[STATE];
  const isAway = member.crossing !== undefined || member.isBuried;
  const walks = !isAway && !knock && way !== undefined && speed > 0 && (state === 'moving' || isLed);
  const isSolid = member.isSolid && !isAway;
  const resting = state === 'holding' ? R.HOLDING : state === 'waiting' ? R.WAITING : R.RESTING;
  const mode = isAway ? R.AWAY : walks ? R.WALKING : (knock ?? steering) ? R.STEERED : resting;
  const leader = member.isMakingWay ? member.waitsFor : member.knot?.members[0];
  const hasOwnWish = mode === R.STEERED || (state === 'arrived' && quarry !== undefined);
  const flags =
    (isSolid ? R.IS_SOLID : 0) |
    (map.cells.costs ? R.HAS_COSTS : 0) |
    (isLed ? R.IS_LED : 0) |
    // Those who have arrived at a range move up for their fellows, as they would for strangers.
    (state === 'arrived' && order && order.aim.options.within > 0 ? R.GIVES_WAY : 0) |
    (member.isInPass ? R.IS_IN_PASS : 0) |
    (member.turnRate < Infinity && !knock ? R.MUST_TURN : 0) |
    (knock ? R.IS_THROWN : 0) |
    (walks ? R.FOLLOWS_WAY : 0) |
    (walks && !member.isFarOff ? R.MINDS_BLOCKER : 0) |
    (hasOwnWish || isAway || isLed ? R.IS_STALE : 0);
  const { records } = world.throng;
  const { at } = member;
  records[at + R.FLAGS] = (records[at + R.FLAGS] & R.OF_STEP & ~(R.IS_EXACT | R.IS_TRACED)) | flags;
  records[at + R.MODE] = mode;
  records[at + R.WISH_X] = records[at + R.WISH_Y] = 0;
  records[at + R.MASS] = member.mass;
  records[at + R.TEAM] = member.teamNumber;
  records[at + R.LAYER] = member.layerNumber;
  records[at + R.QUARRY] = quarry ? quarry.id : -1;
  records[at + R.SENIORITY] = member.seniority;
  // Of two with the same order, the one that was added first wins.
  records[at + R.OWN_RANK] = walks ? (leader ?? member).seniority + 1e-9 * member.id : Infinity;
  records[at + R.SPEED] = member.topSpeed;
  records[at + R.AGILITY] = member.acceleration ?? BRISK * speed;
  records[at + R.PACE] = Math.max(speed, lengthOf(steering), lengthOf(knock) * records[at + R.GROUND]);
  records[at + R.STRIDE] = (member.isSolid ? STRIDE : STRIDE / 2) * map.cellSize;
  records[at + R.LOOK_AT] = member.isOnItsWay || member.isMakingWay ? member.lookAt : Infinity;
  records[at + R.LOOK_WITHIN] = -1;
  if (way) {
    records[at + R.TARGET_X] = way.x;
    records[at + R.TARGET_Y] = way.y;
    records[at + R.REST] = way.rest;
    records[at + R.END_X] = way.end.x;
    records[at + R.END_Y] = way.end.y;
    const nearFixed = FIXED_POINT * member.radius + (way.stops > 0 ? (order?.group?.reach ?? 0) : 0);
    if (walks) records[at + R.LOOK_WITHIN] = isFixed(way) ? nearFixed : member.nearTurn;
  }
  const watchesRange = order?.hasRange && (walks ? !member.isFarOff : quarry && order.restsAt);
  if (watchesRange || isAway) records[at + R.LOOK_AT] = -Infinity;
}

/** For those whose records stay stale, once the length of the step is known. */
export function setOwnWish(member: Member, seconds: number): void {
  const { knock, steering, quarry, mode } = member;
  if (mode === R.STEERED && knock) wishKnocked(member, knock, seconds);
  else if (mode === R.STEERED && steering) wishSteered(member, steering, seconds);
  else if (mode === R.RESTING && quarry && member.state === 'arrived') keepPace(member, quarry, seconds);
}

const lengthOf = (vector: Point | undefined): number => (vector ? norm(vector.x, vector.y) : 0);

function wishSteered(member: Member, { x, y }: Point, seconds: number): void {
  const fastest = Math.max(member.speed, norm(x, y), norm(member.vx, member.vy));
  member.set(R.SPEED, fastest);
  member.set(R.AGILITY, member.acceleration ?? BRISK * fastest);
  member.setWish((x * seconds) / member.ground, (y * seconds) / member.ground);
}

/** A knock-back slows down evenly. */
function wishKnocked(member: Member, knock: NonNullable<Member['knock']>, seconds: number): void {
  const time = Math.min(seconds, knock.secondsLeft);
  const kept = 1 - time / knock.secondsLeft;
  member.set(R.SPEED, lengthOf(knock) * member.ground);
  member.set(R.AGILITY, Infinity);
  member.setWish((knock.x * time * (1 + kept)) / 2, (knock.y * time * (1 + kept)) / 2);
  member.knock = kept > 0 ? { x: kept * knock.x, y: kept * knock.y, secondsLeft: knock.secondsLeft - time } : undefined;
}

/** A chaser that has its quarry in range walks on as fast as that draws away. */
function keepPace(member: Member, quarry: Member, seconds: number): void {
  if (member.world.hasGivenUp) return;
  if (!quarry.steering && quarry.state !== 'moving' && !quarry.quarry) return;
  const dx = quarry.x - member.x;
  const dy = quarry.y - member.y;
  const gap = norm(dx, dy);
  const drawsAway = (quarry.vx * dx + quarry.vy * dy) / gap;
  const lag = gap - Math.max(0.9 * (member.order?.aim.options.within ?? 0), member.touchingRange(quarry));
  const pace = Math.min(member.topSpeed / member.ground, drawsAway + lag / CATCHING_UP);
  if (!(drawsAway > 0 && pace > 0)) return;
  member.set(R.MODE, R.WALKING);
  member.set(R.END_X, quarry.x);
  member.set(R.END_Y, quarry.y);
  member.setWish((pace * seconds * dx) / gap, (pace * seconds * dy) / gap);
}
