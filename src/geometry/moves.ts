// How a vehicle gets from one pose to the next: at a steady speed, and at a steady rate of turn.
import { checkFinite, checkPoint } from '../grid/check.ts';
import { distance, norm, type Point } from '../grid/point.ts';
import { angleOf, directionOf, turnBetween } from './angles.ts';

/** In radians: two headings of a path that are nearer than this differ by rounding. */
const SAME_HEADING = 1e-7;

/** A position with a heading. */
export interface Pose extends Point {
  /** In radians, from +x towards +y. */
  yaw: number;
}

/** A pose of a vehicle's path. */
export interface VehiclePose extends Pose {
  /** Whether the vehicle backs up to this pose from the one before. The first pose has the same value as the second. */
  reverse: boolean;
}

/** A pose that also has its heading as a unit vector, which saves working that out again and again. */
export interface Stance extends Readonly<Pose> {
  readonly cos: number;
  readonly sin: number;
}

/** A line has no `turn`, a turn on the spot has no `length`, and an arc has both. */
export interface Move {
  /** Negative if the vehicle backs up. */
  readonly length: number;
  /** What the move adds to the yaw. */
  readonly turn: number;
  /**
   * How far the vehicle slips sideways, towards its own +y.
   * No planned move slips, but `moveBetween` may give one that does.
   */
  readonly slip?: number;
}

/** Returns a copy, so that the caller may go on moving its own pose. */
export function checkPose(name: string, pose: Pose): Pose {
  const { x, y } = checkPoint(name, pose);
  return { x, y, yaw: checkFinite(`${name}.yaw`, pose.yaw) };
}

export function stanceAt({ x, y }: Point, yaw: number): Stance {
  const heading = directionOf(yaw);
  return { x, y, yaw, cos: heading.x, sin: heading.y };
}

/** Takes a point from the vehicle's own frame to where it lies when the vehicle has this stance. */
export function carried({ x, y, cos, sin }: Stance, point: Point): Point {
  return { x: x + cos * point.x - sin * point.y, y: y + sin * point.x + cos * point.y };
}

/** The stance after a share of a move. With a share of -1, it is the one from which the move leads here. */
export function after(from: Stance, move: Move, share = 1): Stance {
  const turn = share * move.turn;
  const half = directionOf(turn / 2);
  // The chord of an arc is shorter than the arc, and runs at the heading that the vehicle has half way.
  const shortening = turn === 0 ? share : (2 * half.y * share) / turn;
  const ahead = shortening * move.length;
  const aside = shortening * (move.slip ?? 0);
  const cos = from.cos * half.x - from.sin * half.y;
  const sin = from.sin * half.x + from.cos * half.y;
  return {
    x: from.x + cos * ahead - sin * aside,
    y: from.y + sin * ahead + cos * aside,
    yaw: from.yaw + turn,
    cos: cos * half.x - sin * half.y,
    sin: sin * half.x + cos * half.y,
  };
}

export function afterAll(from: Stance, moves: readonly Move[]): Stance {
  return moves.reduce((stance, move) => after(stance, move), from);
}

export function partOf({ length, turn }: Move, share: number): Move {
  return { length: share * length, turn: share * turn };
}

/** The one steady move of at most half a turn that leads from one pose to another. */
export function moveBetween(from: Pose, to: Pose): Move {
  const turn = turnBetween(from.yaw, to.yaw);
  const heading = directionOf(from.yaw + turn / 2);
  const lengthening = turn === 0 ? 1 : turn / (2 * directionOf(turn / 2).y);
  const dx = lengthening * (to.x - from.x);
  const dy = lengthening * (to.y - from.y);
  return { length: heading.x * dx + heading.y * dy, turn, slip: heading.x * dy - heading.y * dx };
}

/**
 * Counts a path's bends, as `turns`, and its changes of gear, as `cusps`.
 * A bend is a run of poses that turn the same way in the same gear.
 * A turn on the spot has no gear, so it is never a change of gear.
 */
export function bendsAndCuspsOf(path: readonly VehiclePose[]): { turns: number; cusps: number } {
  let turns = 0;
  let cusps = 0;
  let lastSide = 0;
  let lastDriven: VehiclePose | undefined;
  for (let index = 1; index < path.length; index++) {
    const pose = path[index];
    const turn = turnBetween(path[index - 1].yaw, pose.yaw);
    const side = Math.abs(turn) < SAME_HEADING ? 0 : Math.sign(turn) * (pose.reverse ? 2 : 1);
    if (side !== 0 && side !== lastSide) turns++;
    lastSide = side;
    const isOnSpot = distance(path[index - 1], pose) <= 1e-13 * norm(pose.x, pose.y);
    if (isOnSpot) continue;
    if (lastDriven && lastDriven.reverse !== pose.reverse) cusps++;
    lastDriven = pose;
  }
  return { turns, cusps };
}

/** The fewest equal parts of a move such that none is longer than `longest`, or turns by more than `widest`. */
export function partsIn({ length, turn, slip = 0 }: Move, longest: number, widest: number): number {
  return Math.max(1, Math.ceil(Math.max(norm(length, slip) / longest, Math.abs(turn) / widest) - 1e-9));
}

/**
 * The headings at which a vehicle comes to a point if it first turns as tightly as it can, and then drives straight.
 * `gear` is -1 if it drives the straight part backwards.
 */
export function headingsTo(from: Stance, point: Point, radius: number, gear: number): number[] {
  return [1, -1].flatMap((side) => {
    const centre = carried(from, { x: 0, y: side * radius });
    const gap = distance(centre, point);
    if (gap < radius || gap === 0) return [];
    const line = gear * Math.sqrt(gap * gap - radius * radius);
    return [angleOf(point.x - centre.x, point.y - centre.y) + angleOf(line, side * radius)];
  });
}
