import { bendsAndCuspsOf, moveBetween, type VehiclePose } from '../geometry/moves.ts';
import { checkFinite, checkPoint, refuse } from '../grid/check.ts';
import { clamp, distance, type Point } from '../grid/point.ts';
import { Planner } from '../planner/planner.ts';
import { checkRoute, type Route } from '../planner/route.ts';
import {
  between,
  checkFlat,
  checkPathInSpace,
  checkPoses,
  isVehicleRoute,
  lengthBetween,
  type PathPoint,
  poseBetween,
} from './resample.ts';

/**
 * What is left of a route in 2D or 3D, from its point nearest to `position`, with the links and stops that are still to
 * come. Of points that are equally near, the first counts.
 *
 * Given the `planner` of a 2D route, `cost` is what the rest costs on the grid as it is now. Without it, the rest of a
 * route that takes a link, or whose cost differs from its length, cannot be priced, and `cost` is NaN.
 */
export function restOf<P extends Point, R extends Route<P>>(
  route: R & Route<P>,
  position: Omit<P, 'yaw' | 'reverse'> & Point,
  planner?: Planner,
): R {
  if (planner !== undefined && !(planner instanceof Planner))
    refuse('planner', "a Planner (a 3D route or a vehicle's takes none)", planner);
  if (planner) checkFlat('restOf with a planner', checkRoute(route).path);
  const path = checkPathInSpace(checkRoute(route).path);
  const here = {
    ...checkPoint('position', position),
    z: path.at(0)?.z === undefined ? 0 : checkFinite('position.z', (position as PathPoint).z as number),
  };
  if (path.length === 0) return { ...route };
  const jumps = new Set(route.links.map(({ index }) => index));
  let nearest = path[0];
  let passed = 0;
  for (const [leg, to] of path.slice(1).entries()) {
    const from = path[leg];
    const dot = ({ x, y, z = 0 }: PathPoint): number =>
      (x - from.x) * (to.x - from.x) +
      (y - from.y) * (to.y - from.y) +
      (z - (from.z ?? 0)) * ((to.z ?? 0) - (from.z ?? 0));
    const share = jumps.has(leg) ? 1 : clamp(dot(here) / dot(to) || 0, 0, 1);
    const point = share < 1 ? between(from, to, share) : to;
    if (lengthBetween(point, here) < (1 - 1e-12) * lengthBetween(nearest, here))
      [nearest, passed] = [point, leg + +(lengthBetween(point, to) === 0)];
  }
  const rest = [nearest, ...path.slice(passed + 1)];
  const links = route.links
    .filter(({ index }) => index >= passed)
    .map((link) => ({ ...link, index: link.index - passed }));
  const isAtTurn = lengthBetween(nearest, path[passed]) === 0;
  const stops = route.stops
    ?.filter((stop) => stop > passed || (stop === passed && isAtTurn))
    .map((stop) => stop - passed);
  const length = rest
    .slice(1)
    .reduce((sum, to, leg) => sum + (jumps.has(leg + passed) ? 0 : lengthBetween(rest[leg], to)), 0);
  const isWhole = passed === 0 && isAtTurn;
  const cost = planner?.costOf(rest) ?? (isWhole ? route.cost : costWithoutMap(route, rest, length));
  const result = {
    ...route,
    path: rest,
    length,
    cost,
    turns: Math.max(0, rest.length - 2),
    links,
    ...(stops && { stops }),
  };
  return isVehicleRoute(route) ? { ...result, ...restOfDrive(route, passed, nearest) } : result;
}

/** What differs for a vehicle, which has come to a point of the chord after its pose number `passed`. */
function restOfDrive(
  route: Route<VehiclePose>,
  passed: number,
  point: Point,
): Pick<Route<VehiclePose>, 'path' | 'length' | 'cost' | 'turns'> & { cusps: number } {
  const path = checkPoses(route.path).slice(passed);
  const share = path.length > 1 ? distance(path[0], point) / distance(path[0], path[1]) : 0;
  if (share > 0) path[0] = poseBetween(path[0], path[1], share);
  path[0].reverse = path.at(1)?.reverse ?? false;
  const moves = path.slice(1).map((to, index) => moveBetween(path[index], to));
  const length = moves.reduce((sum, move) => sum + Math.abs(move.length), 0);
  const cost = passed === 0 && !(share > 0) ? route.cost : costWithoutMap(route, path, length);
  return { path, length, cost, ...bendsAndCuspsOf(path) };
}

/** The cost of a part of a route, if the route's own figures tell it. */
function costWithoutMap(route: Route, rest: PathPoint[], length: number): number {
  if (rest.length === 1) return 0;
  const isOnPlainGround = route.links.length === 0 && Math.abs(route.cost - route.length) <= 1e-9 * route.length;
  return isOnPlainGround ? length : NaN;
}
