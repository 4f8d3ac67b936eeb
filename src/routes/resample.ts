import { turnBetween } from '../geometry/angles.ts';
import { after, checkPose, moveBetween, stanceAt, type VehiclePose } from '../geometry/moves.ts';
import { checkArray, checkFinite, checkPath, checkPositive, refuse } from '../grid/check.ts';
import { lerp, type Point } from '../grid/point.ts';
import { checkRoute, type Route } from '../planner/route.ts';

const MOST_POINTS = 1e7;

/** A point of a path in two dimensions or in three. */
export type PathPoint = Point & { z?: number };

/** A checked copy of a path, which keeps `z` if its points have one. */
export function checkPathInSpace(path: readonly PathPoint[]): PathPoint[] {
  const flat = checkPath(path);
  if (path.every(({ z }) => z === undefined)) return flat;
  return flat.map((point, index) => ({ ...point, z: checkFinite(`path[${index}].z`, path[index].z as number) }));
}

/** A checked copy of a path that must be 2D. */
export function checkFlat(user: string, path: readonly PathPoint[]): Point[] {
  const flat = checkPath(path);
  if (path.some(({ z }) => z !== undefined)) throw new TypeError(`${user} takes only 2D routes, but this one has z.`);
  return flat;
}

/**
 * Adds points to a path in 2D or 3D, evenly along each segment, until none is further than `spacing` from the
 * next. Every turn is kept. Given a whole route, or a path and its `links`, it adds no points along those.
 * Given a vehicle's whole route, it adds poses along its arcs.
 */
export function resample(route: Route<VehiclePose> & { cusps: number }, spacing: number): VehiclePose[];
export function resample(
  route: Route<Point & { z: number }> | readonly (Point & { z: number })[],
  spacing: number,
  links?: Route['links'],
): (Point & { z: number })[];
export function resample(route: Route | readonly Point[], spacing: number, links?: Route['links']): Point[];
export function resample(
  route: Route | readonly PathPoint[],
  spacing: number,
  links: Route['links'] = [],
): PathPoint[] {
  if (typeof route === 'object' && route && 'path' in route)
    return isVehicleRoute(checkRoute(route))
      ? resamplePoses(route.path as VehiclePose[], spacing)
      : resample(route.path, spacing, route.links);
  checkArray('links', links, 'an array, such as route.links');
  const jumps = new Set(links.map(({ index }) => index));
  const turns = checkPathInSpace(route);
  const lengths = turns.slice(1).map((to, leg) => (jumps.has(leg) ? 0 : lengthBetween(turns[leg], to)));
  return filledIn(turns, lengths, spacing, between);
}

export function isVehicleRoute(route: object): route is Route<VehiclePose> & { cusps: number } {
  return 'cusps' in route;
}

export function checkPoses(path: readonly VehiclePose[]): VehiclePose[] {
  return path.map((pose, index) => ({ ...checkPose(`path[${index}]`, pose), reverse: pose.reverse }));
}

function resamplePoses(path: readonly VehiclePose[], spacing: number): VehiclePose[] {
  const poses = checkPoses(path);
  const lengths = poses.slice(1).map((to, leg) => Math.abs(moveBetween(poses[leg], to).length));
  return filledIn(poses, lengths, spacing, poseBetween);
}

/** On the line or arc from one pose of a vehicle's path to the next. */
export function poseBetween(from: VehiclePose, to: VehiclePose, share: number): VehiclePose {
  const { x, y, yaw } = after(stanceAt(from, from.yaw), moveBetween(from, to), share);
  return { x, y, yaw: turnBetween(0, yaw), reverse: to.reverse };
}

/** The turns, with points added evenly between each two. `lengths` has the length of each leg between them. */
function filledIn<P>(turns: P[], lengths: number[], spacing: number, along: (from: P, to: P, share: number) => P): P[] {
  const least = lengths.reduce((sum, length) => sum + length, 0) / MOST_POINTS;
  if (checkPositive('spacing', spacing) < least)
    refuse('spacing', `at least ${least}, which gives ten million points`, spacing);
  const points = turns.slice(0, 1);
  for (const [leg, length] of lengths.entries()) {
    const pieces = Math.ceil(length / spacing - 1e-9);
    for (let piece = 1; piece < pieces; piece++) points.push(along(turns[leg], turns[leg + 1], piece / pieces));
    points.push(turns[leg + 1]);
  }
  return points;
}

export function lengthBetween(a: PathPoint, b: PathPoint): number {
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const dz = (b.z ?? 0) - (a.z ?? 0);
  return Math.sqrt(dx * dx + dy * dy + dz * dz);
}

export function between(a: PathPoint, b: PathPoint, t: number): PathPoint {
  return a.z === undefined || b.z === undefined ? lerp(a, b, t) : { ...lerp(a, b, t), z: a.z + (b.z - a.z) * t };
}
