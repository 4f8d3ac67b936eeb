// Takes a robot along what it has been cleared for. A simulated one stops at each bend, unless it has no limits at all.
import { turnBetween } from '../../geometry/angles.ts';
import { lerp } from '../../grid/point.ts';
import { isBend } from '../mover.ts';
import type { Member } from './member.ts';
import type { PassingOrder } from './passing-order.ts';
import type { Step } from './track.ts';

/** Lets some seconds pass. A real robot only dwells here, since its reports move it. */
export function advance(member: Member, seconds: number, order: PassingOrder): void {
  const { isSimulated } = member;
  let left: number | undefined = seconds;
  while (left !== undefined && member.cleared > 0) {
    const [step] = member.steps;
    if (step.kind === 'dwell') left = dwell(member, step, left);
    else if (!isSimulated) left = undefined;
    else if (step.kind === 'link') left = waitOut(member, step, left);
    else left = turnAndDrive(member, step, left);
    if (left === undefined) return;
    order.pass(member);
    if (isSimulated) member.position = step.b;
    if (step.kind === 'dwell') member.leave();
  }
}

// Each of the functions below spends some seconds on a step. It returns those that are left if it has finished the step.

/** A robot that has broken down is not loaded or charged meanwhile, so the time of a halt does not count. */
function dwell(member: Member, step: Step, seconds: number): number | undefined {
  if (member.isHalted) return undefined;
  member.arriveAt(step);
  return member.dwellingAt ? waitOut(member, step, seconds) : seconds;
}

function waitOut(member: Member, { duration }: Step, seconds: number): number | undefined {
  const needed = (1 - member.share) * duration;
  if (needed <= seconds + 1e-9) return Math.max(0, seconds - needed);
  member.share += seconds / duration;
  return undefined;
}

function turnAndDrive(member: Member, step: Step, seconds: number): number | undefined {
  const turn = turnBetween(member.yaw, step.heading);
  const needed = isBend(member.yaw, step.heading) ? Math.abs(turn) / member.turnRate : 0;
  if (needed > seconds) {
    member.yaw = turnBetween(0, member.yaw + Math.sign(turn) * member.turnRate * seconds);
    return undefined;
  }
  member.yaw = step.heading;
  const { length, topSpeed } = step;
  const profile = { length: (1 - member.share) * length, topSpeed, exitSpeed: exitSpeedOf(member) };
  const { driven, velocity, left } = follow(profile, member.velocity, member.acceleration, seconds - needed);
  member.velocity = velocity;
  if (left !== undefined) return left;
  member.share += driven / length;
  member.position = lerp(step.a, step.b, member.share);
  return undefined;
}

/**
 * The most speed at the end of its first step from which it can keep to all the limits ahead, and stop where its
 * clearance ends.
 */
function exitSpeedOf({ steps, cleared, acceleration }: Member): number {
  if (acceleration === Infinity) return 0;
  let speed = 0;
  for (let index = cleared - 1; index > 0; index--) {
    const step = steps[index];
    const mustStop = !step.isDriven || isBend(steps[index - 1].heading, step.heading);
    speed = mustStop ? 0 : Math.min(step.topSpeed, Math.sqrt(speed * speed + 2 * acceleration * step.length));
  }
  return speed;
}

interface Profile {
  readonly length: number;
  readonly topSpeed: number;
  readonly exitSpeed: number;
}

/**
 * Speeds up, cruises and brakes, for as much of that as there is time for.
 *
 *     speed     ________ peak
 *              /        \
 *       entry /          \ exit
 */
function follow(
  { length, topSpeed, exitSpeed }: Profile,
  speed: number,
  acceleration: number,
  seconds: number,
): { driven: number; velocity: number; left: number | undefined } {
  if (acceleration === Infinity) {
    const left = seconds - length / topSpeed;
    return { driven: seconds * topSpeed, velocity: topSpeed, left: left > -1e-12 ? Math.max(0, left) : undefined };
  }
  const gain = 2 * acceleration * length;
  // Only a new wall or a robot off its course can leave it too fast. It then brakes harder than it should.
  const entry = Math.min(speed, topSpeed, Math.sqrt(exitSpeed * exitSpeed + gain));
  const exit = Math.min(exitSpeed, topSpeed, Math.sqrt(entry * entry + gain));
  const peak = Math.max(entry, exit, Math.min(topSpeed, Math.sqrt((gain + entry * entry + exit * exit) / 2)));
  const cruise = length - (2 * peak * peak - entry * entry - exit * exit) / (2 * acceleration);
  const phases = [
    { duration: (peak - entry) / acceleration, change: acceleration },
    { duration: cruise > 0 ? cruise / peak : 0, change: 0 },
    { duration: (peak - exit) / acceleration, change: -acceleration },
  ];
  let driven = 0;
  let velocity = entry;
  let left = seconds;
  for (const { duration, change } of phases) {
    const time = Math.min(left, duration);
    driven += time * (velocity + (change * time) / 2);
    velocity += change * time;
    if (duration > left) return { driven, velocity, left: undefined };
    left -= duration;
  }
  return { driven, velocity: exit, left };
}

/** How many steps a simulated robot needs to come to rest. Any robot keeps a link or a dwell that it may have begun. */
export function stepsToStop(member: Member): number {
  const { steps, cleared, velocity, acceleration, share } = member;
  if (cleared > 0 && !steps[0].isDriven) return share > 0 || member.dwellingAt || !member.isSimulated ? 1 : 0;
  let needed = (velocity * velocity) / (2 * acceleration);
  let count = 0;
  for (; needed > 0 && count < cleared && steps[count].isDriven; count++)
    needed -= (count === 0 ? 1 - share : 1) * steps[count].length;
  return count;
}
