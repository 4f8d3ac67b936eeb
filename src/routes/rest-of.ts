import { turnBetween } from '../geometry/angles.ts';
import { bendsAndCuspsOf, moveBetween, type VehiclePose } from '../geometry/moves.ts';
import { checkBoolean, checkFinite, checkPoint, refuse } from '../grid/check.ts';
import { clamp, distance, norm, type Point } from '../grid/point.ts';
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

/** Where an agent is. On a vehicle's route, `yaw` and `reverse` help to tell apart pieces that lie close together. */
export type Whereabouts = Point & { z?: number; yaw?: number; reverse?: boolean };

/** A piece of a vehicle's route in the other gear counts as further off by this share of the body's reach. */
const OTHER_GEAR = 0.25;

/** A point of a path, which lies at or after its point number `passed`. */
interface Progress {
  readonly point: PathPoint;
  readonly passed: number;
}

/** How badly a point fits what is known of the agent, as a length. The point lies a `share` of the way along a leg. */
type Misfit = (leg: number, share: number) => number;

/**
 * What is left of a route in 2D or 3D, from its point nearest to `position`. It has the links and stops that are still to
 * come. Of points that are equally near, the first counts.
 *
 * Given the `planner` of a 2D route or a vehicle's, `cost` is what the rest costs on the grid as it is now. Without it,
 * `cost` is NaN if the route takes a link, or its cost differs from its length.
 */
export function restOf<R extends Route>(
  route: R,
  position: Whereabouts & Omit<R['path'][number], 'yaw' | 'reverse'>,
  planner?: { costOf(path: R['path']): number },
): R {
  const path = checkPathInSpace(checkRoute(route).path);
  checkPlanner(route, planner);
  const here = {
    ...checkPoint('position', position),
    z: path.at(0)?.z === undefined ? 0 : checkFinite('position.z', position.z as number),
  };
  if (path.length === 0) return { ...route };

  const jumps = new Set(route.links.map(({ index }) => index));
  const misfit = isVehicleRoute(route) ? misfitOfDrive(route, position) : undefined;
  const { point, passed } = progressAlong(path, jumps, here, misfit);
  const isAtTurn = lengthBetween(point, path[passed]) === 0;
  const links = route.links
    .filter(({ index }) => index >= passed)
    .map((link) => ({ ...link, index: link.index - passed }));
  const stops = route.stops
    ?.filter((stop) => stop > passed || (stop === passed && isAtTurn))
    .map((stop) => stop - passed);
  const rest = isVehicleRoute(route) ? restOfDrive(route, passed, point) : restOfWalk(path, jumps, passed, point);
  const isWhole = passed === 0 && isAtTurn;
  const cost = planner?.costOf(rest.path) ?? (isWhole ? route.cost : costWithoutMap(route, rest));
  return { ...route, ...rest, cost, links, ...(stops && { stops }) };
}

function checkPlanner(route: Route, planner: { costOf: unknown } | undefined): void {
  if (planner === undefined) return;
  const canPrice = typeof planner?.costOf === 'function';
  if (isVehicleRoute(route)) {
    if (!canPrice || planner instanceof Planner) refuse('planner', "the route's VehiclePlanner", planner);
    return;
  }
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner (a 3D route takes none)', planner);
  checkFlat('restOf with a planner', route.path);
}

/** The point that fits best. Of a link, only the far end counts. */
function progressAlong(
  path: readonly PathPoint[],
  jumps: ReadonlySet<number>,
  here: PathPoint,
  misfit: Misfit = () => 0,
): Progress {
  let best: Progress = { point: path[0], passed: 0 };
  let least = lengthBetween(path[0], here) + (path.length > 1 ? misfit(0, 0) : 0);
  for (const [leg, to] of path.slice(1).entries()) {
    const from = path[leg];
    const dot = ({ x, y, z = 0 }: PathPoint): number =>
      (x - from.x) * (to.x - from.x) +
      (y - from.y) * (to.y - from.y) +
      (z - (from.z ?? 0)) * ((to.z ?? 0) - (from.z ?? 0));
    const isAllAtOnce = jumps.has(leg) || dot(to) === 0;
    const share = isAllAtOnce ? 1 : clamp(dot(here) / dot(to), 0, 1);
    const point = share < 1 ? between(from, to, share) : to;
    const gap = lengthBetween(point, here) + misfit(leg, share);
    if (gap >= (1 - 1e-12) * least) continue;
    least = gap;
    best = { point, passed: lengthBetween(point, to) === 0 ? leg + 1 : leg };
  }
  return best;
}

/**
 * At a cusp, the way out lies almost on the way in, so a position that is a little off cannot tell them apart.
 * The heading can: an error in it counts as the distance by which it moves the body's furthest corner.
 * So can the gear: a piece that is driven in the other one counts as a little further off.
 */
function misfitOfDrive(route: Route<VehiclePose> & { footprint?: Point[] }, { yaw, reverse }: Whereabouts): Misfit {
  if (yaw !== undefined) checkFinite('position.yaw', yaw);
  if (reverse !== undefined) checkBoolean('position.reverse', reverse);
  const path = checkPoses(route.path);
  const reach = Math.max(0, ...(route.footprint ?? []).map(({ x, y }) => norm(x, y)));
  return (leg, share) => {
    const from = path[leg];
    const to = path[leg + 1];
    const heading = from.yaw + share * turnBetween(from.yaw, to.yaw);
    const byHeading = yaw === undefined ? 0 : Math.abs(turnBetween(heading, yaw));
    const byGear = reverse === undefined || reverse === to.reverse ? 0 : OTHER_GEAR;
    return reach * (byHeading + byGear);
  };
}

type Rest = Pick<Route, 'path' | 'length' | 'turns'>;

function restOfWalk(whole: readonly PathPoint[], jumps: ReadonlySet<number>, passed: number, point: PathPoint): Rest {
  const path = [point, ...whole.slice(passed + 1)];
  const lengths = path.slice(1).map((to, leg) => (jumps.has(leg + passed) ? 0 : lengthBetween(path[leg], to)));
  return { path, length: lengths.reduce((sum, length) => sum + length, 0), turns: Math.max(0, path.length - 2) };
}

/** `point` lies on the chord after the vehicle's pose number `passed`. The rest begins on the arc beside it. */
function restOfDrive(route: Route<VehiclePose>, passed: number, point: Point): Rest & { cusps: number } {
  const path = checkPoses(route.path).slice(passed);
  const share = path.length > 1 ? distance(path[0], point) / distance(path[0], path[1]) : 0;
  if (share > 0) path[0] = poseBetween(path[0], path[1], share);
  path[0].reverse = path.at(1)?.reverse ?? false;
  const moves = path.slice(1).map((to, index) => moveBetween(path[index], to));
  const length = moves.reduce((sum, move) => sum + Math.abs(move.length), 0);
  return { path, length, ...bendsAndCuspsOf(path) };
}

/** The cost of a part of a route, if the route's own figures tell it. */
function costWithoutMap(route: Route, rest: Rest): number {
  if (rest.path.length === 1) return 0;
  const isOnPlainGround = route.links.length === 0 && Math.abs(route.cost - route.length) <= 1e-9 * route.length;
  return isOnPlainGround ? rest.length : NaN;
}
