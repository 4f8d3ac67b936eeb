// Where an agent may stand, and how it gets from there onto the floor. Points are in the floor's coordinates.
import type { Place } from '../algorithms/algorithm.ts';
import { discSweeps, pushedOffWalls } from '../geometry/disc.ts';
import { locate, type Spot } from '../geometry/floor.ts';
import { nearestSpots } from '../geometry/nearest.ts';
import { sees } from '../geometry/sight.ts';
import type { World } from '../geometry/world.ts';
import { distance, type Point, TOLERANCE } from '../grid/point.ts';

/** A legal endpoint. With a radius it may lie off the floor, in the rounded gap beside a corner. */
export interface Footing {
  readonly tip: Point;
  /** Where it joins the floor, unless it is in a pocket with no way onto it. */
  readonly anchor: Anchor | undefined;
}

export interface Anchor extends Place {
  /** The endpoint itself. The path runs straight between it and the anchor. */
  readonly tip: Point;
}

/** An endpoint off the floor is linked to it over at most this many cells. */
const LONGEST_LINK = 2;

export function isOutside({ floor, cells }: World, { x, y }: Point): boolean {
  const beyond = Math.max(
    -x - floor.shift,
    -y - floor.shift,
    x + floor.shift - cells.width,
    y + floor.shift - cells.height,
  );
  return beyond > TOLERANCE;
}

/** Can the agent move straight between two legal points? */
export function movesStraight(world: World, a: Point, b: Point): boolean {
  if (world.radius === 0) return sees(world.floor, a.x, a.y, b.x, b.y);
  return discSweeps(world.cells.walls, onGrid(world, a), onGrid(world, b), world.clearance);
}

export function onFloor({ x, y, col, row }: Spot): Anchor {
  return { x, y, col, row, tail: 0, tip: { x, y } };
}

/** Nothing if the agent cannot stand there. */
export function findFooting(world: World, point: Point): Footing | undefined {
  const { floor } = world;
  if (isOutside(world, point)) return undefined;
  const spot = locate(floor, point.x, point.y);
  if (spot) return { tip: point, anchor: onFloor(spot) };
  if (world.rule === 'centers') return undefined;
  if (world.radius === 0) {
    const nudged = nearestSpots(floor, point, TOLERANCE, {}).at(0);
    return nudged && { tip: { x: nudged.x, y: nudged.y }, anchor: onFloor(nudged) };
  }
  if (!movesStraight(world, point, point)) return undefined;
  // One link only: with several, a point on the path could choose a pocket that the path never entered.
  const link = nearestSpots(floor, point, LONGEST_LINK, { accept: (to) => movesStraight(world, point, to) }).at(0);
  return { tip: point, anchor: link && { ...onFloor(link), tail: world.price(point, link), tip: point } };
}

/** The cell centres that a legal point sees round it, the nearest first. If it lies on one, that is the point itself. */
export function centresRound({ lattice }: World, point: Point): Point[] {
  if (lattice.vertexOn(point) >= 0) return [point];
  const centres = lattice.verticesNear(point).map((vertex) => ({ x: lattice.x(vertex), y: lattice.y(vertex) }));
  return centres.sort((a, b) => distance(a, point) - distance(b, point));
}

/** The legal points at which a disc comes to rest when it is pushed off a wall that it overlaps at `point`. */
export function restingPlaces(world: World, point: Point): Anchor[] {
  const { shift } = world.floor;
  if (world.radius === 0 || isOutside(world, point)) return [];
  return pushedOffWalls(world.cells.walls, onGrid(world, point), world.radius).flatMap(({ x, y }) => {
    return findFooting(world, { x: x - shift, y: y - shift })?.anchor ?? [];
  });
}

export function onGrid({ floor: { shift } }: World, { x, y }: Point): Point {
  return { x: x + shift, y: y + shift };
}
