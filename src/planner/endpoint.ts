// Where an agent may stand, and how it gets from there into the free space.
import type { AgentMap } from '../geometry/agent-map.ts';
import { discSweeps, pushedOffWalls } from '../geometry/disc/sweep.ts';
import { type Entry, entryAt, locate } from '../geometry/free-space.ts';
import { nearestFreePoints } from '../geometry/nearest.ts';
import { sees } from '../geometry/sight.ts';
import { type Point, TOLERANCE } from '../grid/point.ts';

/** A legal start or goal, and its ways into the free space. A disc that stands in a tight pocket has none. */
export interface Endpoint {
  readonly point: Point;
  readonly entries: readonly Entry[];
}

/** An endpoint outside the free space is linked to it over at most this many cells, which spans the gap beside any corner. */
const LONGEST_LINK = 2;

export function isOutside(map: AgentMap, point: Point): boolean {
  const { x, y } = onGrid(map, point);
  return Math.max(-x, -y, x - map.cells.width, y - map.cells.height) > TOLERANCE;
}

/** Can the agent move straight between two legal points? */
export function movesStraight(map: AgentMap, a: Point, b: Point): boolean {
  if (map.radius === 0) return sees(map.space, a.x, a.y, b.x, b.y);
  return discSweeps(map.cells.walls, onGrid(map, a), onGrid(map, b), map.clearance);
}

export function endpointOf(entry: Entry): Endpoint {
  return { point: entry.endpoint, entries: [entry] };
}

/** Nothing if the agent cannot stand there. A point that only rounding has put inside a wall is moved onto its face. */
export function findEndpoint(map: AgentMap, point: Point): Endpoint | undefined {
  const { space } = map;
  if (isOutside(map, point)) return undefined;
  const mayNudge = map.radius === 0 && map.rule !== 'centers';
  const free =
    locate(space, point.x, point.y) ?? (mayNudge ? nearestFreePoints(space, point, TOLERANCE, {}).at(0) : undefined);
  if (free) return endpointOf(entryAt(free));
  if (map.radius === 0 || !movesStraight(map, point, point)) return undefined;
  // One link only: with several, a point on the path could choose a pocket that the path never entered.
  const links = nearestFreePoints(space, point, LONGEST_LINK, { accept: (to) => movesStraight(map, point, to) });
  return {
    point,
    entries: links.slice(0, 1).map((link) => ({ ...link, endpoint: point, leadCost: map.price(point, link) })),
  };
}

/** The legal points at which a disc comes to rest when it is pushed off a wall that it overlaps at `point`. */
export function restingPlaces(map: AgentMap, point: Point): Entry[] {
  const { shift } = map.space;
  if (map.radius === 0 || isOutside(map, point)) return [];
  const rests = pushedOffWalls(map.cells.walls, onGrid(map, point), map.radius);
  return rests.flatMap(({ x, y }) => findEndpoint(map, { x: x - shift, y: y - shift })?.entries ?? []);
}

/** From the coordinates of the free space to those of the grid's own cells. */
export function onGrid({ space: { shift } }: AgentMap, { x, y }: Point): Point {
  return { x: x + shift, y: y + shift };
}
