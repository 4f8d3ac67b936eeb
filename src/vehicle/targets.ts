// Where a leg may end.
import { directionOf, turnBetween } from '../geometry/angles.ts';
import { SAME_PLACE } from '../geometry/curves.ts';
import { after, carried, headingsTo, type Move, partOf, type Pose, type Stance, stanceAt } from '../geometry/moves.ts';
import { clamp, distance, lerp, norm, type Point } from '../grid/point.ts';
import type { Circle } from './footprint.ts';
import { gearsOf, type Vehicle } from './vehicle.ts';

/** A target with a range is sampled at its middle, and on two rings with this many points each. */
const RING_POINTS = 12;
/** A move is looked at in this many places, for where it first meets a target. */
const LOOKS = 16;
/** In radians: headings that are this near are the same. */
const SAME = 1e-9;

/** All poses that are at most `within` from a pose, and are turned from it by at most `yawWithin`. */
export interface Range extends Pose {
  readonly within: number;
  /** It is π if any heading will do. */
  readonly yawWithin: number;
}

export interface Target extends Range {
  /** Some of its poses, from which a search sets out backwards. With a range, the body may not fit at all of them. */
  readonly samples: readonly Stance[];
}

export function exactly(stance: Stance): Target {
  return { x: stance.x, y: stance.y, yaw: stance.yaw, within: 0, yawWithin: 0, samples: [stance] };
}

export function isOnePose({ within, yawWithin }: Range): boolean {
  return within === 0 && yawWithin === 0;
}

/** By how much a pose misses a range, in cells plus radians. */
export function missOf(range: Range, pose: Pose): number {
  const turn = Math.abs(turnBetween(range.yaw, pose.yaw));
  return Math.max(0, distance(range, pose) - range.within) + Math.max(0, turn - range.yawWithin);
}

export function isMet(range: Range, pose: Pose): boolean {
  return (
    distance(range, pose) <= range.within + SAME_PLACE &&
    Math.abs(turnBetween(range.yaw, pose.yaw)) <= range.yawWithin + SAME
  );
}

/** Poses all over a range. Their headings are at most a whole turn divided by `headings` apart. */
export function samplesOf(range: Range, headings: number): Stance[] {
  const { within, yawWithin } = range;
  const points: Point[] = [range];
  for (let index = 0; within > 0 && index < 2 * RING_POINTS; index++) {
    const { x, y } = directionOf((index * Math.PI) / RING_POINTS);
    const radius = index % 2 === 0 ? 0.999 * within : within / 2;
    points.push({ x: range.x + radius * x, y: range.y + radius * y });
  }
  const eachSide = Math.ceil((yawWithin * headings) / (2 * Math.PI) - SAME);
  const yaws = Array.from({ length: Math.min(headings, 2 * eachSide + 1) }, (_, index) =>
    eachSide === 0 ? range.yaw : range.yaw + yawWithin * (index / eachSide - 1),
  );
  return points.flatMap((point) => yaws.map((yaw) => stanceAt(point, yaw)));
}

/**
 * The poses of a range that suit a vehicle which comes from some stance. They lie at its middle, at its nearest point, and
 * as nearly straight ahead of the vehicle as they can.
 */
export function aimsAt(range: Range, from: Stance, vehicle: Vehicle): Stance[] {
  const { yaw, within, yawWithin } = range;
  const towards = (point: Point): Point => lerp(range, point, Math.min(1, within / distance(range, point)));
  const ahead = carried(from, { x: (range.x - from.x) * from.cos + (range.y - from.y) * from.sin, y: 0 });
  const aimAt = (point: Point, heading: number): Stance =>
    stanceAt(point, yaw + clamp(turnBetween(yaw, heading), -yawWithin, yawWithin));
  const aimsFor = (point: Point): Stance[] => {
    const headings =
      yawWithin > 0 ? gearsOf(vehicle).flatMap((gear) => headingsTo(from, point, vehicle.turnRadius, gear)) : [];
    return (headings.length > 0 ? headings : [from.yaw]).map((heading) => aimAt(point, heading));
  };
  return within > 0 ? [...aimsFor(range), ...aimsFor(towards(from)), aimAt(towards(ahead), from.yaw)] : aimsFor(range);
}

/** Where the middle of the vehicle's core can be when a range is met. */
export function circleOfCore(range: Range, core: Point): Circle {
  // The core swings round the origin. Past one radian, a circle round the origin holds it more tightly than one round itself.
  const { x, y } = range.yawWithin > 1 ? range : carried(stanceAt(range, range.yaw), core);
  return { x, y, radius: range.within + norm(core.x, core.y) * Math.min(1, range.yawWithin) };
}

/** The moves up to where they first come into a range. */
export function cutAt(range: Range, start: Stance, moves: readonly Move[]): readonly Move[] {
  if (isMet(range, start)) return [];
  let from = start;
  for (const [index, move] of moves.entries()) {
    const mayMeet = range.within > 0 && distance(from, range) <= Math.abs(move.length) + range.within;
    for (let look = 1; mayMeet && look <= LOOKS; look++) {
      let met = look / LOOKS;
      if (!isMet(range, after(from, move, met))) continue;
      for (let step = 0.5 / LOOKS; step > 1e-6; step /= 2) if (isMet(range, after(from, move, met - step))) met -= step;
      return [...moves.slice(0, index), partOf(move, met)];
    }
    from = after(from, move);
  }
  return moves;
}
