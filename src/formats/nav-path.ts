import { checkObject, checkOptions, checkPath, refuse } from '../grid/check.ts';
import { resample } from '../planner/resample.ts';
import { checkRoute, type Route } from '../planner/route.ts';

/** A ROS 2 time, or a ROS 1 time. */
export type Stamp = { sec: number; nanosec: number } | { secs: number; nsecs: number };

export interface NavPathOptions {
  /** The TF frame of the map, usually `'map'`. */
  frameId: string;
  /** The greatest distance between poses, in metres. By default there is a pose at each turn only. */
  spacing?: number;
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

const STAMP = 'whole numbers { sec, nanosec }, or { secs, nsecs } for ROS 1';

/** Each pose faces the next, and the last keeps its heading. A route with no path gives no poses. */
export function toNavPath(route: Route, options: NavPathOptions): NavPath {
  checkRoute(route);
  checkOptions('toNavPath', options, ['frameId', 'spacing', 'stamp']);
  const { frameId, spacing, stamp = { sec: 0, nanosec: 0 } } = options;
  if (typeof frameId !== 'string') refuse('frameId', 'the name of a frame, such as "map"', frameId);
  checkObject('stamp', stamp, STAMP);
  const parts = 'secs' in stamp ? [stamp.secs, stamp.nsecs] : [stamp.sec, stamp.nanosec];
  if (!parts.every(Number.isInteger)) refuse('stamp', STAMP, stamp);
  const header = (): NavPath['header'] => ({ frame_id: frameId, stamp: { ...stamp } });
  const points = spacing === undefined ? checkPath(route.path) : resample(route.path, spacing);
  const poses = points.map(({ x, y }, index) => {
    const leg = Math.max(0, Math.min(index, points.length - 2));
    const [from, to = from] = points.slice(leg, leg + 2);
    const yaw = Math.atan2(to.y - from.y, to.x - from.x);
    return {
      header: header(),
      pose: { position: { x, y, z: 0 }, orientation: { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) } },
    };
  });
  return { header: header(), poses };
}
