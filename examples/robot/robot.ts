// Stands in for a robot and its controller, which follows a path by pure pursuit (Coulter, 1992).
import { type Point, resample, restOf, type Route } from 'anyangle';

/** In metres: how far ahead on the path it aims, and how far it drives in a tick. */
const [LOOK_AHEAD, STEP] = [0.2, 0.025];

export interface Pose extends Point {
  readonly yaw: number;
}

/** One tick along the arc that leads to a point a little further on. */
export function pursue({ x, y, yaw }: Pose, route: Route): Pose {
  const ahead = resample(restOf(route, { x, y }), STEP);
  const aim = ahead.find((point) => Math.hypot(point.x - x, point.y - y) >= LOOK_AHEAD) ?? ahead[ahead.length - 1];
  const [dx, dy] = [aim.x - x, aim.y - y];
  const curvature = (2 * Math.sin(Math.atan2(dy, dx) - yaw)) / Math.hypot(dx, dy);
  const midway = yaw + (curvature * STEP) / 2;
  return { x: x + STEP * Math.cos(midway), y: y + STEP * Math.sin(midway), yaw: yaw + curvature * STEP };
}
