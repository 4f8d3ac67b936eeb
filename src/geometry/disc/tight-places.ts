// The places outside the free space where a disc fits, for `nearest`, `within` and `escape`.
import type { AgentMap } from '../agent-map.ts';
import { restsIn } from './rests.ts';
import { cornersIn } from './wall-corners.ts';
import { type Entry, EPSILON, locate } from '../free-space.ts';
import { nearestFreePoints, type Reachable } from '../nearest.ts';
import { distance, gapSquared, type Point } from '../../grid/point.ts';
import { findEntry, isReachable, movesStraight, onGrid } from '../endpoint.ts';

/** In cells: places are looked for in squares of this side. */
export const SQUARE = 8;

export interface TightOptions {
  reachable?: Reachable;
  accept?: (point: Point) => boolean;
  /** Places that are at most this much further than the nearest are listed too. */
  slack?: number;
  /** Looks only in one square, given by its corner with the least x and y. */
  square?: Point;
}

/**
 * The tight places nearest to a target, at most `limit` away.
 * If the caller has found a nearer point of the free space, it passes that distance as `limit`.
 */
export function nearestTightPlaces(map: AgentMap, target: Point, limit: number, options: TightOptions): Entry[] {
  const { disc, space } = map;
  const { reachable, accept, slack = 0, square } = options;
  if (!disc || 2 * disc.radius > Math.min(map.cells.width, map.cells.height)) return [];
  // A disc that is at most a cell wide leaves the free space only beside a corner that it overlaps at the target.
  const reach = map.passages ? limit : Math.min(limit, disc.radius);
  let squares: Point[];
  if (square) squares = [square];
  else if (reachable && reach > SQUARE) squares = squaresInReach(map, target, reach, reachable);
  else squares = squaresRound(map, target, reach);
  const places = squares
    .filter(({ x, y }) => gapSquared(onGrid(map, target), x, y, SQUARE) <= (reach + EPSILON) * (reach + EPSILON))
    .flatMap(({ x: left, y: top }) => {
      const box = { left, top, right: left + SQUARE, bottom: top + SQUARE };
      return restsIn(disc.walls, map.radius, box, onGrid(map, target), reach + EPSILON);
    })
    .map(({ x, y }) => ({ x: x - space.shift, y: y - space.shift }))
    .sort((a, b) => distance(a, target) - distance(b, target));

  const found: Entry[] = [];
  for (const place of places) {
    if (found.length > 0 && distance(place, target) > distance(found[0].endpoint, target) + slack + EPSILON) break;
    if (found.some(({ endpoint }) => distance(endpoint, place) < EPSILON) || !movesStraight(map, place, place))
      continue;
    const entry = (accept?.(place) ?? true) ? findEntry(map, place) : undefined;
    if (entry && (!reachable || isReachable(reachable, entry))) found.push(entry);
  }
  return found;
}

/**
 * Where a goal's circle meets the circles round the walls' corners.
 * A wide disc may come into range there, outside the free space.
 */
export function tightRimPlaces(map: AgentMap, centre: Point, range: number): Entry[] {
  const { radius, passages, cells, space } = map;
  const { x, y } = onGrid(map, centre);
  const far = range + radius;
  return (passages ? cornersIn(cells.walls, x - far, y - far, x + far, y + far) : []).flatMap((corner) => {
    const dx = corner.x - x;
    const dy = corner.y - y;
    const along = 0.5 + (range * range - radius * radius) / (2 * (dx * dx + dy * dy));
    const across = Math.sqrt((range * range) / (dx * dx + dy * dy) - along * along);
    return (across >= 0 ? [-across, across] : []).flatMap((side) => {
      const point = { x: centre.x + along * dx - side * dy, y: centre.y + along * dy + side * dx };
      return (!locate(space, point.x, point.y) && findEntry(map, point)) || [];
    });
  });
}

/** The squares that come within `reach` of a point. Each is given by its corner with the least x and y, on the grid. */
function squaresRound(map: AgentMap, point: Point, reach: number): Point[] {
  const { x, y } = onGrid(map, point);
  const first = (middle: number): number => Math.max(0, Math.floor((middle - reach) / SQUARE) * SQUARE);
  const squares: Point[] = [];
  for (let top = first(y); top <= Math.min(map.cells.height, y + reach); top += SQUARE)
    for (let left = first(x); left <= Math.min(map.cells.width, x + reach); left += SQUARE)
      squares.push({ x: left, y: top });
  return squares;
}

/**
 * The squares in which the nearest reachable place may lie.
 * Such a place is no more than a short climb from the reachable free space, from a waypoint or from the start.
 */
function squaresInReach(map: AgentMap, target: Point, limit: number, reachable: Reachable): Point[] {
  const climb = 2 + 2 * Math.sqrt(2 * map.radius);
  const near: Point[] = [
    ...reachable.origins,
    ...nearestFreePoints(map.space, target, limit + climb, { reachable, slack: climb }),
  ];
  const graph = map.passages?.graph;
  for (const waypoint of graph?.innerWaypointsWithin(target, limit + climb) ?? []) {
    const gates = graph?.networkOf(waypoint) ?? [];
    const [col, row] = gates.length > 0 ? [gates[0].x - 0.5, gates[0].y - 0.5] : [-1, -1];
    if (isReachable(reachable, { ...waypoint, col, row, endpoint: waypoint, leadCost: 0, gates })) near.push(waypoint);
  }
  const least = near.reduce((best, point) => Math.min(best, distance(point, target)), limit);
  const squares = new Map<number, Point>();
  for (const point of near)
    for (const square of distance(point, target) <= least + climb ? squaresRound(map, point, climb) : [])
      squares.set(square.y * map.cells.width + square.x, square);
  return [...squares.values()];
}
