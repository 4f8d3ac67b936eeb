import type { AgentMap } from './agent-map.ts';
import { closedPinch, EPSILON, leavesOnPlusSide } from './free-space.ts';
import { isOpen } from './sight.ts';
import { type LinkData, linkJoining, stretchesOf } from '../grid/link.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';
import { findEntry, movesStraight } from './endpoint.ts';

/**
 * Can the agent follow this path, on foot and by links?
 * It reads only the grid's own walls, so no cache needs to be up to date.
 */
export function isClear(map: AgentMap, path: readonly Point[]): boolean {
  if (map.cells.links.length === 0) return isWalkable(map, path);
  return stretchesOf(path, map.cells.links, map.cellSize).every((stretch) => isWalkable(map, stretch));
}

/** Like `isClear`, for a path whose points say by `byLink` which of them are reached by a link. */
export function canFollow(map: AgentMap, points: readonly (Point & { byLink?: boolean })[]): boolean {
  const stretches: Point[][] = [[]];
  for (const [index, point] of points.entries()) {
    if (index > 0 && point.byLink) {
      if (!linkBetween(map, points[index - 1], point)) return false;
      stretches.push([]);
    }
    stretches[stretches.length - 1].push(point);
  }
  return stretches.every((stretch) => isWalkable(map, stretch));
}

/** The cheapest link that leads from one point to the other. Points are in world units. */
export function linkBetween(map: AgentMap, a: Point, b: Point): LinkData | undefined {
  return linkJoining(map.cells.links, map.cellSize, a, b);
}

export function isWalkable(map: AgentMap, path: readonly Point[]): boolean {
  const { space } = map;
  const given = path.map((point) => map.toSpace(point));
  if (map.radius > 0) return given.every((point, index) => movesStraight(map, given[index - 1] ?? point, point));

  const points: Point[] = [];
  for (const point of given) {
    const legal = findEntry(map, point)?.endpoint;
    if (!legal) return false;
    if (points.length === 0 || distance(legal, points[points.length - 1]) > 0) points.push(legal);
  }
  return points.every((point, index) => {
    const before = points[index - 1] ?? point;
    const after = points[index + 1] ?? point;
    // A path may touch a pinch if it stays on one side. At the path's ends that is the +row side.
    const side = closedPinch(space, point.x, point.y);
    const onPlusSide = (other: Point): boolean => leavesOnPlusSide(side, other.x - point.x, other.y - point.y);
    if (side !== 0 && onPlusSide(before) !== onPlusSide(after)) return false;
    // `isOpen` measures its slack along x, so a shallow line needs more of it for the same distance from a wall.
    const steepness = Math.abs(after.y - point.y) / distance(point, after) || 1;
    const slack = space.inflation > 0 ? space.inflation - EPSILON / 10 : Math.min(0.25, TOLERANCE / 2 / steepness);
    return after === point || isOpen(space, point.x, point.y, after.x, after.y, slack);
  });
}
