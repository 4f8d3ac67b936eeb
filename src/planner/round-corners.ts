// Turns a solver's path for a disc, which goes round square corners, into one that follows the circles.
import { shortestBelt } from '../algorithms/tangent-search.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { cutInRange, towardsCentre } from '../geometry/circle.ts';
import { type Disc, followBelt, type Pivot, pivotAt } from '../geometry/disc/belt.ts';
import { pullBelt } from '../geometry/disc/pull.ts';
import { EPSILON, locate } from '../geometry/free-space.ts';
import { lengthOf } from '../geometry/polyline.ts';
import { isTaut } from '../geometry/taut.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';
import { movesStraight, onGrid } from './endpoint.ts';
import { closestGoal, type Query } from './query.ts';

/** On a trip of more cells than this, what a solver may misjudge is a small share. */
const SHORT_TRIP = 48;
/** A path may be this many times the shortest, plus one radius. The second search looks only for one that shows it is not. */
const PROMISE = 1.02;
/** Of several goals, this many of the nearest are tried by that search. */
const MOST_RIVALS = 4;
/** The last leg into range is aimed afresh from this many of the last points, which span a corner. */
const LAST_POINTS = 6;

/** `ends` are the points at which the path could as well have ended. */
export function roundCorners(map: AgentMap, disc: Disc, given: Point[], ends: readonly Point[]): Point[] {
  if (map.terrain) return pullAtWalls(map, disc, given);
  let points = pulled(map, disc, given);
  let length = lengthOf(points);
  const start = points[0];
  if (length > SHORT_TRIP) return points;
  for (const end of [...ends].sort((a, b) => distance(start, a) - distance(start, b)).slice(0, MOST_RIVALS)) {
    const limit = (length - disc.radius) / PROMISE;
    const belt = distance(start, end) < limit && shortestBelt(disc, onGrid(map, start), onGrid(map, end), limit);
    const other = belt && inSpace(map, followBelt(disc, belt), start, end);
    if (other && lengthOf(other) < length) [points, length] = [other, lengthOf(other)];
  }
  return points;
}

/** Ends a path that has been rounded where it now comes into range, and heads for the goal sooner if it can. */
export function aimIntoRange(map: AgentMap, points: Point[], query: Query): Point[] {
  cutInRange(points, query.goals, query.within);
  const centre = query.goals[closestGoal(query, points[points.length - 1])];
  let best = points;
  for (let kept = Math.max(1, points.length - LAST_POINTS); kept < points.length; kept++) {
    const other = [...points.slice(0, kept), towardsCentre(points[kept - 1], centre, query.within)];
    if (movesStraight(map, other[kept - 1], other[kept]) && map.pricePath(other) < map.pricePath(best) - EPSILON)
      best = other;
  }
  return best;
}

/** Should rounding errors spoil the belt, the path stays as it is. */
function pulled(map: AgentMap, disc: Disc, points: Point[]): Point[] {
  const pivots = pivotsOf(map, disc, points);
  if (pivots.length < 3) return points;
  return inSpace(map, followBelt(disc, pullBelt(disc, pivots)), points[0], points[points.length - 1]) ?? points;
}

/**
 * Most points become pivots of no radius. But for a disc that is at most a cell wide, each corner of the free space
 * is the square round one of the walls' circles. When those squares shrink to their circles, the lines that touch
 * them only move away from every other corner. So such pivots are numbered, and their tangents need no test.
 */
function pivotsOf({ space, terrain }: AgentMap, { walls, radius }: Disc, points: Point[]): Pivot[] {
  const hasSquares = space.walls === walls && !terrain;
  const pivots: Pivot[] = [];
  for (let index = 0; index < points.length; index++) {
    const x = points[index].x + space.shift;
    const y = points[index].y + space.shift;
    const last = index > 0 ? pivots[pivots.length - 1] : undefined;
    if (last && Math.abs(x - last.x) + Math.abs(y - last.y) < TOLERANCE / 10) pivots.pop();
    const isEnd = index === 0 || index === points.length - 1;
    const side = hasSquares && !isEnd ? sideOfSquare(points[index - 1], points[index], points[index + 1], radius) : 0;
    if (side !== 0 && walls.isCorner(Math.round(x), Math.round(y)))
      pivots.push(pivotAt(Math.round(x), Math.round(y), side * radius, index));
    else pivots.push(pivotAt(x, y, 0, hasSquares && isEnd && locate(space, x, y) ? index : NaN));
  }
  return pivots;
}

/** If both legs touch the square round the nearest vertex at its corner, the side that it lies on. Otherwise 0. */
function sideOfSquare(before: Point, { x, y }: Point, after: Point, radius: number): number {
  const inX = Math.round(x) - x;
  const inY = Math.round(y) - y;
  if (Math.abs(inX) !== radius || Math.abs(inY) !== radius) return 0;
  const sideOf = (dx: number, dy: number): number => (dx * inX * dy * inY > 0 ? 0 : Math.sign(dx * inY - dy * inX));
  const side = sideOf(x - before.x, y - before.y);
  return side === sideOf(after.x - x, after.y - y) ? side : 0;
}

/** With costs, the turns that the ground calls for stay. Each run of turns at walls is pulled taut, if that is cheaper. */
function pullAtWalls(map: AgentMap, disc: Disc, points: Point[]): Point[] {
  const { space } = map;
  const isAtWall = (index: number): boolean =>
    !locate(space, points[index].x, points[index].y) ||
    (map.passages?.graph.waypointsAt(points[index]).length ?? 0) > 0 ||
    isTaut(space, points[index - 1], points[index], points[index + 1]);
  const result = [points[0]];
  for (let from = 0, to = 1; to < points.length; to++) {
    if (to < points.length - 1 && isAtWall(to)) continue;
    const run = points.slice(from, to + 1);
    const taut = pulled(map, disc, run);
    result.push(...(map.pricePath(taut) < map.pricePath(run) ? taut : run).slice(1));
    from = to;
  }
  return result;
}

/** Moves a belt's points to the free space, in place, and gives them their exact ends. */
function inSpace({ space }: AgentMap, points: Point[] | undefined, start: Point, end: Point): Point[] | undefined {
  if (!points) return undefined;
  for (const point of space.shift > 0 ? points : []) {
    point.x -= space.shift;
    point.y -= space.shift;
  }
  points[0] = { x: start.x, y: start.y };
  points[points.length - 1] = { x: end.x, y: end.y };
  return points;
}
