// Makes a smoothed path leave at a given heading. A Dubins curve joins the start's pose to one further along the path.
// Where none fits, a few short arcs first take the vehicle to where one does, as in Hybrid A* (Dolgov and others, 2008).
import type { AgentMap } from '../../geometry/agent-map.ts';
import { STEP_LENGTH, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import type { Direction } from '../../geometry/terrain.ts';
import { distance, lerp, type Point } from '../../grid/point.ts';
import type { RoutePoint } from '../../planner/route.ts';
import { isClear, SHARES } from './chain.ts';
import { arcFrom, circleOf, curvesBetween, type Pose, poseTowards, turned } from './dubins.ts';

export interface PathPose extends Pose {
  /** The route's own point, if the pose stands for one. */
  readonly given?: RoutePoint | undefined;
}

/** In cells. On wider circles, rounding spoils the curves between poses. */
export const WIDEST_TURN = 1e6;
/** The path may be joined every half radius, for this many radii, and at its end. */
const FURTHEST_JOIN = 12;
/** Of the curves that are clear, this many of the shortest are priced. */
const MOST_PRICED = 6;
/** The search by short arcs tries this many poses. */
const MOST_POSES = 120;
/** The cosine of 30°, the angle by which each short arc turns. */
const STEP_COS = Math.sqrt(3) / 2;
/** The sine of that angle. */
const STEP_SIN = 0.5;

/** A place at which a curve may join the path. */
interface Join {
  readonly pose: PathPose;
  /** The index of the path's next pose. */
  readonly next: number;
  /** The length of the path from here on. */
  readonly length: number;
  /** The cost of the path from here on. */
  readonly cost: number;
  /** The radius of the tightest turn from here on. */
  readonly tightest: number;
}

/**
 * Which way a path is really driven. To give a path a heading at its end, it is reversed and given one at its start.
 * On a lane, its curves must still be priced in the direction in which they are driven.
 */
export interface Driving {
  readonly map: AgentMap;
  readonly direction: Direction;
}

function priceOf({ map, direction }: Driving, poses: readonly Point[]): number {
  return map.pricePath(direction === 'forwards' ? poses : [...poses].reverse());
}

export const reversed = (path: readonly PathPose[]): PathPose[] =>
  path.map((pose) => ({ ...pose, dx: -pose.dx, dy: -pose.dy })).reverse();

/**
 * The path as it leaves at `heading`, by the widest turn that fits. If none fits, the path begins with a kink.
 * The heading at the path's end may change too, unless `isFixed` is set.
 */
export function leaving(
  driving: Driving,
  path: PathPose[],
  heading: Point,
  turnRadius: number,
  isFixed: boolean,
): PathPose[] {
  const start = { ...path[0], dx: heading.x, dy: heading.y };
  const joins = joinsOn(driving, path, turnRadius, isFixed);
  for (const share of SHARES) {
    const radius = share * turnRadius;
    const way =
      joined(driving, start, joins, radius) ?? (share === 1 ? afterArcs(driving, start, joins, radius) : undefined);
    if (way) return spliced(start, way, path);
  }
  return [{ ...start, radius: 0 }, ...path.slice(1)];
}

/** The path as it leaves at a heading, by one curve of just this radius. Nothing if there is no room for that. */
export function leavingByCurve(
  driving: Driving,
  path: PathPose[],
  heading: Point,
  radius: number,
): PathPose[] | undefined {
  const start = { ...path[0], dx: heading.x, dy: heading.y };
  const way = joined(driving, start, joinsOn(driving, path, radius, false), radius);
  return way && spliced(start, way, path);
}

function spliced(start: PathPose, way: Way, path: PathPose[]): PathPose[] {
  const first = { ...start, radius: way.poses[0]?.radius ?? path[0].radius };
  return [first, ...way.poses.slice(1), ...path.slice(way.next)];
}

/** The places at which a curve from the start may join the path. None lies beyond the first stop. */
function joinsOn(driving: Driving, path: PathPose[], turnRadius: number, isFixed: boolean): Join[] {
  const rests = [{ length: 0, cost: 0, tightest: Math.min(turnRadius, path[path.length - 1].radius) }];
  for (let index = path.length - 2; index >= 0; index--) {
    const { length, cost, tightest } = rests[rests.length - 1];
    const a = path[index];
    const b = path[index + 1];
    rests.push({
      length: length + distance(a, b),
      cost: cost + priceOf(driving, [a, b]),
      tightest: Math.min(tightest, a.radius),
    });
  }
  rests.reverse();
  const joins: Join[] = [];
  let due = 0;
  // A path that begins on a tight turn is joined only after it, or that turn would stay.
  let isPastFirstTurn = false;
  for (const [index, pose] of path.entries()) {
    const rest = rests[index];
    const next = path.at(index + 1);
    const walked = rests[0].length - rest.length;
    const isLast = !next || (index > 0 && !!pose.given?.stops);
    isPastFirstTurn ||= pose.radius >= turnRadius;
    const isDue = isPastFirstTurn && walked >= due && due < FURTHEST_JOIN * turnRadius;
    if (pose.radius > 0 && (isLast || isDue)) {
      // A loop back to the path's first point does not make that point's stop a second time.
      joins.push({ pose: index > 0 ? pose : { ...pose, given: undefined }, next: index + 1, ...rest });
      due = walked + turnRadius / 2;
    }
    // A free end may be reached at any heading. So may a stop at which the path has a kink anyway.
    const takesAnyHeading = next ? isLast && pose.radius === 0 : !isFixed;
    for (let step = 0; takesAnyHeading && step < 16; step++) {
      const dx = STEP_X[step] / STEP_LENGTH[step];
      const dy = STEP_Y[step] / STEP_LENGTH[step];
      joins.push({ pose: { ...pose, dx, dy }, next: index + 1, ...rest, tightest: next ? 0 : turnRadius });
    }
    if (isLast) break;
    // A chord of an arc is short, and has no heading of its own.
    const length = distance(pose, next);
    const isLine = length > turnRadius / 2;
    const dueBefore = Math.min(walked + length - turnRadius / 8, FURTHEST_JOIN * turnRadius);
    for (; isLine && due < dueBefore; due += turnRadius / 2) {
      const share = Math.max(due - walked, turnRadius / 8) / length;
      const point = lerp(pose, next, share);
      const after = rests[index + 1];
      joins.push({
        pose: poseTowards(pose, next, point),
        next: index + 1,
        length: rest.length - share * length,
        cost: after.cost + priceOf(driving, [point, next]),
        tightest: after.tightest,
      });
    }
  }
  return joins;
}

interface Way {
  readonly poses: PathPose[];
  readonly next: number;
}

/** The cheapest clear curve, of those that leave the widest turns in the rest of the path. */
function joined(driving: Driving, from: Pose, joins: readonly Join[], radius: number): Way | undefined {
  const options = joins.flatMap((join) => curvesBetween(from, join.pose, radius).map((curve) => ({ join, curve })));
  options.sort(
    (a, b) => b.join.tightest - a.join.tightest || a.curve.length + a.join.length - (b.curve.length + b.join.length),
  );
  const priced: (Way & { cost: number; tightest: number })[] = [];
  for (const { join, curve } of options) {
    if (priced.length === MOST_PRICED || join.tightest < (priced.at(0)?.tightest ?? 0)) break;
    if (!curve.marks().every((mark) => isClear(driving.map, [mark, mark], 0))) continue;
    const all = curve.poses();
    // An arc of no length is no turn, and its ends are one point.
    const poses: PathPose[] = all.filter(
      (pose, index) => index === 0 || distance(pose, all[index - 1]) > 1e-7 * radius,
    );
    const turns = (index: number): boolean =>
      index >= 0 && index + 1 < poses.length && distance(poses[index], poses[index + 1]) < 0.11 * radius;
    poses[poses.length - 1] = {
      ...join.pose,
      radius: Math.min(join.pose.radius, turns(poses.length - 2) ? radius : Infinity),
    };
    if (poses.length > 1 && !turns(0)) poses[0] = { ...poses[0], radius: Infinity };
    if (isClear(driving.map, poses, 0))
      priced.push({ poses, next: join.next, cost: priceOf(driving, poses) + join.cost, tightest: join.tightest });
  }
  return priced.sort((a, b) => (Math.abs(a.cost - b.cost) < 1e-9 * a.cost ? 0 : a.cost - b.cost)).at(0);
}

/** Searches breadth first, by short arcs and lines, for a pose from which a curve can join the path. */
function afterArcs(driving: Driving, start: Pose, joins: readonly Join[], radius: number): Way | undefined {
  const few = joins.filter((_, index) => index % 3 === 1);
  const keyOf = ({ x, y, dx, dy }: Pose): string =>
    [(3 * x) / radius, (3 * y) / radius, 2 * dx, 2 * dy].map(Math.round).join();
  const seen = new Set([keyOf(start)]);
  const ways: Pose[][] = [[start]];
  for (const way of ways) {
    const last = way[way.length - 1];
    const rest = way.length > 1 ? joined(driving, last, few, radius) : undefined;
    if (rest)
      return {
        poses: [...way, ...rest.poses.slice(1)].map((pose, index) => (index > 0 ? pose : { ...pose, radius })),
        next: rest.next,
      };
    const ahead = { ...last, x: last.x + (last.dx * radius) / 2, y: last.y + (last.dy * radius) / 2, radius: Infinity };
    const arcs = [radius, -radius].map((signed) => {
      const circle = circleOf(last, signed);
      return arcFrom(circle, last, turned(circle, last, STEP_COS, STEP_SIN));
    });
    for (const step of [[last, ahead], ...arcs]) {
      const key = keyOf(step[step.length - 1]);
      if (ways.length === MOST_POSES || seen.has(key) || !isClear(driving.map, step, 0)) continue;
      seen.add(key);
      ways.push([...way, ...step.slice(1).map(({ x, y, dx, dy, radius }) => ({ x, y, dx, dy, radius }))]);
    }
  }
  return undefined;
}
