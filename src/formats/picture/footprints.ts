// The outlines of a vehicle along its route.
import { turnBetween } from '../../geometry/angles.ts';
import { carried, stanceAt } from '../../geometry/moves.ts';
import { checkPath } from '../../grid/check.ts';
import { distance, norm, type Point } from '../../grid/point.ts';
import type { Route } from '../../planner/route.ts';
import { isVehicleRoute, resample } from '../../routes/resample.ts';

/** How far the body moves between two outlines, as a share of its reach: the distance to its furthest corner. */
const SPACING = 0.6;

/**
 * A vehicle's outlines as closed lines, in world units. A route that is not a vehicle's has none.
 * There is one at each end, one at each change of gear, and others at even steps of at least `leastGap` between.
 */
export function footprintsOf(route: Route & { footprint?: readonly Point[] }, leastGap: number): Point[][] {
  const footprint = checkPath(route.footprint ?? []);
  if (!isVehicleRoute(route) || footprint.length === 0) return [];
  const reach = Math.max(...footprint.map(({ x, y }) => norm(x, y)));
  const gap = Math.max(leastGap, SPACING * reach);
  const poses = resample(route, gap / 4);
  let travelled = 0;
  const shown = poses.filter((pose, index) => {
    const before = poses[index - 1] ?? pose;
    travelled += distance(before, pose) + (reach * Math.abs(turnBetween(before.yaw, pose.yaw))) / 2;
    if (index > 0 && travelled < gap && poses.at(index + 1)?.reverse === pose.reverse) return false;
    travelled = 0;
    return true;
  });
  return shown.map((pose) => [...footprint, footprint[0]].map((corner) => carried(stanceAt(pose, pose.yaw), corner)));
}
