import { checkArray, checkFinite, checkObject, checkOptions, refuse } from '../../grid/check.ts';
import type { Point } from '../../grid/point.ts';
import { checkPathInSpace, isVehicleRoute, lengthBetween, type PathPoint, resample } from '../../routes/resample.ts';
import type { Route } from '../../planner/route.ts';

/** A ROS 2 time, or a ROS 1 time in either of its spellings. */
export type Stamp = { sec: number; nanosec: number } | { secs: number; nsecs: number } | { sec: number; nsec: number };

export interface NavPathOptions {
  /** The TF frame of the map, usually `'map'`. */
  frameId: string;
  /**
   * The greatest distance between poses, in metres. Default 0.05.
   * That is small because Nav2's MPPI controller aligns to a path only once a rollout reaches its twentieth pose.
   */
  spacing?: number;
  /** The heading of the last pose, in radians from +x towards +y. By default it faces the way that it came. */
  goalYaw?: number;
  /** Default: time zero, which TF takes as "the latest". */
  stamp?: Stamp;
}

/** A `nav_msgs/Path` message. */
export interface NavPath {
  header: { frame_id: string; stamp: Stamp };
  poses: {
    header: NavPath['header'];
    pose: {
      position: { x: number; y: number; z: number };
      orientation: { x: number; y: number; z: number; w: number };
    };
  }[];
}

const STAMP = 'whole numbers { sec, nanosec }, or { secs, nsecs } or { sec, nsec } for ROS 1';

/** A point of a robot's `cleared`, or of a schedule. */
export type FleetPoint = Point & { byLink?: boolean; yaw?: number };

/**
 * Makes a `nav_msgs/Path` from a route in 2D or 3D, a fleet robot's `cleared`, or a schedule.
 *
 * - Each pose faces the way ahead. But if the first point has a `yaw`, as that of `cleared` does, its pose keeps that.
 * - The last pose has `goalYaw`, or else keeps the heading that it arrived with.
 * - On a vehicle's route, poses have the vehicle's own yaw, so they face backwards where it reverses.
 * - A route with no path gives a message with no poses.
 */
export function toNavPath(
  way: Route | readonly FleetPoint[] | { points: readonly FleetPoint[] },
  options: NavPathOptions,
): NavPath {
  const route = routeOf(way);
  checkOptions('toNavPath', options, ['frameId', 'spacing', 'goalYaw', 'stamp']);
  const { frameId, spacing = 0.05, goalYaw, stamp = { sec: 0, nanosec: 0 } } = options;
  if (typeof frameId !== 'string') refuse('frameId', 'the name of a frame, such as "map"', frameId);
  checkObject('stamp', stamp, STAMP);
  const parts = partsOf(stamp);
  if (!parts.every(Number.isInteger)) refuse('stamp', STAMP, stamp);
  const header = (): NavPath['header'] => ({ frame_id: frameId, stamp: { ...stamp } });
  const driven = isVehicleRoute(route) ? resample(route, spacing) : undefined;
  const points: PathPoint[] = driven ?? resample(route.path, spacing, route.links);
  const yaws = driven?.map(({ yaw }) => yaw) ?? headings(points);
  const first: FleetPoint | undefined = route.path.at(0);
  const startYaw = first?.yaw;
  if (startYaw !== undefined) yaws[0] = checkFinite('path[0].yaw', startYaw);
  if (goalYaw !== undefined) yaws.fill(checkFinite('goalYaw', goalYaw), -1);
  const poses = yaws.map((yaw, index) => {
    const { x, y, z = 0 } = points[index];
    return {
      header: header(),
      pose: { position: { x, y, z }, orientation: { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) } },
    };
  });
  return { header: header(), poses };
}

/** A time's seconds and nanoseconds, however it spells them. */
function partsOf(stamp: Stamp): number[] {
  if ('secs' in stamp) return [stamp.secs, stamp.nsecs];
  return [stamp.sec, 'nsec' in stamp ? stamp.nsec : stamp.nanosec];
}

function routeOf(
  way: Route | readonly FleetPoint[] | { points: readonly FleetPoint[] },
): Pick<Route, 'path' | 'links'> {
  const given = Array.isArray(way) ? { points: way } : (Object(way) as Route | { points: readonly FleetPoint[] });
  if ('path' in given && Array.isArray(given.path)) return given;
  const { points } = given as { points: readonly FleetPoint[] };
  checkArray(
    'route.path',
    points,
    'an array of points (pass the whole result of findPath, a schedule, or robot.cleared)',
  );
  checkPathInSpace(points);
  // A schedule repeats a point where its robot waits.
  const path = points.filter((point, index) => index === 0 || lengthBetween(points[index - 1], point) > 0);
  return { path, links: path.flatMap(({ byLink }, index) => (byLink ? { index: index - 1 } : [])) };
}

/**
 * The yaw from each point to the next.
 * A repeated point, or a climb straight up, has no heading of its own.
 * It takes the next heading along the path, or the one before if none follows.
 */
function headings(points: readonly PathPoint[]): number[] {
  const yaws: number[] = [];
  for (let index = 1; index < points.length; index++) {
    const dx = points[index].x - points[index - 1].x;
    const dy = points[index].y - points[index - 1].y;
    if (dx !== 0 || dy !== 0) while (yaws.length < index) yaws.push(Math.atan2(dy, dx));
  }
  while (yaws.length < points.length) yaws.push(yaws.at(-1) ?? 0);
  return yaws;
}
