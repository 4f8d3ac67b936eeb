import { checkFinite, checkPoint } from '../grid/check.ts';
import { clamp, type Point } from '../grid/point.ts';
import { checkRoute, type Route } from '../planner/route.ts';
import { between, checkPathInSpace, lengthBetween, type PathPoint } from './resample.ts';

/**
 * What is left of a route in 2D or 3D, from its point nearest to `position`, with the links and stops that are still to
 * come. Of points that are equally near, the first counts. `cost` is cut in proportion to the length: among costs or
 * links, `planner.costOf` gives the true one.
 */
export function restOf<P extends Point, R extends Route<P>>(route: R & Route<P>, position: P): R {
  const path = checkPathInSpace(checkRoute(route).path);
  const here = {
    ...checkPoint('position', position),
    z: path.at(0)?.z === undefined ? 0 : checkFinite('position.z', (position as PathPoint).z as number),
  };
  if (path.length === 0) return { ...route };
  const jumps = new Set(route.links.map(({ index }) => index));
  let [nearest, passed] = [path[0], 0];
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
  const cost = route.cost * (route.length > 0 ? Math.min(1, length / route.length) : +(links.length > 0));
  return { ...route, path: rest, length, cost, turns: Math.max(0, rest.length - 2), links, ...(stops && { stops }) };
}
