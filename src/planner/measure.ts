// Measures a route's length and cost, and makes sure that its path alone shows which legs are links.
import type { AgentMap } from '../geometry/agent-map.ts';
import { distance, lerp, type Point, TOLERANCE } from '../grid/point.ts';
import { findEntry } from '../geometry/endpoint.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import type { Route, RoutePoint } from './route.ts';

/** What it costs to walk a clear segment. Points are in world units, and the map must be up to date. */
export function costOfWalk(map: AgentMap, a: Point, b: Point): number {
  if (!map.terrain) return distance(a, b) * map.cells.cheapest;
  const [from, to] = [map.toSpace(a), map.toSpace(b)].map((at) => (!map.disc && findEntry(map, at)?.endpoint) || at);
  return map.price(from, to) * map.costUnit;
}

/**
 * A copy of the route with these points as its path, measured on the map as it is.
 * The points must make a clear path.
 */
export function along<R extends Route>(map: AgentMap, route: R, points: readonly RoutePoint[]): R {
  const links: Route['links'] = [];
  let length = 0;
  let cost = 0;
  for (const [index, point] of points.slice(1).entries()) {
    const link = point.byLink ? linkBetween(map, points[index], point) : undefined;
    if (link) links.push({ index, ...(link.id !== undefined && { id: link.id }) });
    else length += distance(points[index], point);
    cost += link?.cost ?? costOfWalk(map, points[index], point);
  }
  const stops = points.flatMap((point, index) => new Array<number>(point.stops).fill(index));
  const path = points.map(({ x, y }) => ({ x, y }));
  return { ...route, path, length, cost, turns: Math.max(0, path.length - 2), links, ...(route.stops && { stops }) };
}

/**
 * In a path, two points in a row that are the ends of a link stand for that link.
 * So where the route walks between two such points, this adds a third point half way.
 * The path then keeps its meaning when it is cut, copied or sent as JSON.
 */
export function splitWalksAtLinks(map: AgentMap, route: Route): void {
  const { path, links, stops } = route;
  for (let index = 1; index < path.length && map.cells.links.length > 0; index++) {
    const a = path[index - 1];
    const b = path[index];
    if (!linkBetween(map, a, b) || links.some((link) => link.index === index - 1)) continue;
    if (distance(a, b) < TOLERANCE * map.cellSize) continue;
    path.splice(index, 0, lerp(a, b, 0.5));
    route.turns++;
    for (const link of links) if (link.index >= index) link.index++;
    for (const [count, stop] of stops?.entries() ?? []) if (stops && stop >= index) stops[count]++;
    index--;
  }
}
