// Where an agent may stand, and how it gets from there onto the floor. Points are in the floor's coordinates.
import type { Entry } from '../algorithms/algorithm.ts';
import { discSweeps, pushedOffWalls } from '../geometry/disc.ts';
import { locate, type FreePoint } from '../geometry/free-space.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import { sees } from '../geometry/sight.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';

/** A legal endpoint. With a radius it may lie off the floor, in the rounded gap beside a corner. */
export interface Footing {
  readonly tip: Point;
  /** Where it joins the floor, unless it is in a pocket with no way onto it. */
  readonly anchor: Anchor | undefined;
}

export interface Anchor extends Entry {
  /** The endpoint itself. The path runs straight between it and the anchor. */
  readonly tip: Point;
}

/** An endpoint off the floor is linked to it over at most this many cells. */
const LONGEST_LINK = 2;

export function isOutside({ space, cells }: AgentMap, { x, y }: Point): boolean {
  const beyond = Math.max(
    -x - space.shift,
    -y - space.shift,
    x + space.shift - cells.width,
    y + space.shift - cells.height,
  );
  return beyond > TOLERANCE;
}

/** Can the agent move straight between two legal points? */
export function movesStraight(map: AgentMap, a: Point, b: Point): boolean {
  if (map.radius === 0) return sees(map.space, a.x, a.y, b.x, b.y);
  return discSweeps(map.cells.walls, onGrid(map, a), onGrid(map, b), map.clearance);
}

export function onFloor({ x, y, col, row }: FreePoint): Anchor {
  return { x, y, col, row, linkCost: 0, tip: { x, y } };
}

/** Nothing if the agent cannot stand there. */
export function findFooting(map: AgentMap, point: Point): Footing | undefined {
  const { space } = map;
  if (isOutside(map, point)) return undefined;
  const located = locate(space, point.x, point.y);
  if (located) return { tip: point, anchor: onFloor(located) };
  if (map.rule === 'centers') return undefined;
  if (map.radius === 0) {
    const nudged = nearestFreePoints(space, point, TOLERANCE, {}).at(0);
    return nudged && { tip: { x: nudged.x, y: nudged.y }, anchor: onFloor(nudged) };
  }
  if (!movesStraight(map, point, point)) return undefined;
  // One link only: with several, a point on the path could choose a pocket that the path never entered.
  const link = nearestFreePoints(space, point, LONGEST_LINK, { accept: (to) => movesStraight(map, point, to) }).at(0);
  return { tip: point, anchor: link && { ...onFloor(link), linkCost: map.price(point, link), tip: point } };
}

/** The cell centres that a legal point sees round it, the nearest first. If it lies on one, that is the point itself. */
export function centresRound({ lattice }: AgentMap, point: Point): Point[] {
  if (lattice.vertexOn(point) >= 0) return [point];
  const centres = lattice.verticesNear(point).map((vertex) => ({ x: lattice.x(vertex), y: lattice.y(vertex) }));
  return centres.sort((a, b) => distance(a, point) - distance(b, point));
}

/** The legal points at which a disc comes to rest when it is pushed off a wall that it overlaps at `point`. */
export function restingPlaces(map: AgentMap, point: Point): Anchor[] {
  const { shift } = map.space;
  if (map.radius === 0 || isOutside(map, point)) return [];
  return pushedOffWalls(map.cells.walls, onGrid(map, point), map.radius).flatMap(({ x, y }) => {
    return findFooting(map, { x: x - shift, y: y - shift })?.anchor ?? [];
  });
}

export function onGrid({ space: { shift } }: AgentMap, { x, y }: Point): Point {
  return { x: x + shift, y: y + shift };
}
