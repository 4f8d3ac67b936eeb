// Where an agent may stand, and how it gets from there into the free space.
import type { AgentMap } from './agent-map.ts';
import { SAME_SUMMIT } from './disc/passage-graph.ts';
import { discSweeps } from './disc/sweep.ts';
import { type Entry, entryAt, locate } from './free-space.ts';
import { nearestFreePoints, type Reachable } from './nearest.ts';
import { sees } from './sight.ts';
import { type Box, distance, type Point, TOLERANCE } from '../grid/point.ts';

/**
 * A lead-in is one straight line if the free space is within this many cells.
 * That is enough to cross the gap between any corner and the free space.
 */
const STRAIGHT_LEAD = 2;

export function isOutside(map: AgentMap, point: Point): boolean {
  const { x, y } = onGrid(map, point);
  return Math.max(-x, -y, x - map.cells.width, y - map.cells.height) > TOLERANCE;
}

/** Can the agent move straight between two legal points? */
export function movesStraight(map: AgentMap, a: Point, b: Point): boolean {
  if (map.radius === 0) return sees(map.space, a.x, a.y, b.x, b.y);
  return discSweeps(map.cells.walls, onGrid(map, a), onGrid(map, b), map.clearance);
}

/**
 * Can the agent move straight to a point from anywhere in a box?
 * The box lies in the free space, and is no larger than a cell.
 * It is enough to test the two outermost lines, since they are too close together for a wall to fit between them.
 */
export function seesFromBox(map: AgentMap, { left, top, right, bottom }: Box, to: Point): boolean {
  const isLevel = to.y >= top && to.y <= bottom;
  const isPlumb = to.x >= left && to.x <= right;
  const [nearX, farX] = to.x > right ? [right, left] : [left, right];
  const [nearY, farY] = to.y > bottom ? [bottom, top] : [top, bottom];
  return (
    movesStraight(map, { x: nearX, y: isPlumb ? nearY : farY }, to) &&
    movesStraight(map, { x: isLevel ? nearX : farX, y: nearY }, to)
  );
}

/**
 * Where a start or a goal joins the free space or a waypoint, or nothing if the agent cannot stand there.
 * A point that only rounding has put inside a wall is moved onto the wall's face.
 */
export function findEntry(map: AgentMap, point: Point): Entry | undefined {
  const { space } = map;
  if (isOutside(map, point)) return undefined;
  const mayNudge = map.radius === 0 && map.rule !== 'centers';
  const free =
    locate(space, point.x, point.y) ?? (mayNudge ? nearestFreePoints(space, point, TOLERANCE, {}).at(0) : undefined);
  if (free) return entryAt(free);
  if (map.radius === 0 || !movesStraight(map, point, point)) return undefined;
  const near = nearestFreePoints(space, point, STRAIGHT_LEAD, { accept: (to) => movesStraight(map, point, to) }).at(0);
  return near ? { ...near, endpoint: point, leadCost: map.price(point, near) } : climbingEntry(map, point);
}

/** The entry of a disc with no straight lead-in. It climbs away from the walls, to the free space or to a summit. */
function climbingEntry(map: AgentMap, endpoint: Point): Entry {
  const { passages } = map;
  const { points, isSummit } = passages?.finder.leadFrom(endpoint) ?? { points: [endpoint], isSummit: true };
  const top = points[points.length - 1];
  const waypoint = isSummit ? passages?.graph.waypointsAt(top).at(0) : undefined;
  const gates = waypoint && passages?.graph.networkOf(waypoint);
  const gate = isSummit ? gates?.at(0) : top;
  const { x, y } = waypoint ?? top;
  const leadTurns = points.slice(1, -1);
  const leadCost = map.pricePath([endpoint, ...leadTurns, { x, y }]);
  const entry = { x, y, col: gate ? gate.x - 0.5 : -1, row: gate ? gate.y - 0.5 : -1, endpoint, leadTurns, leadCost };
  if (!isSummit) return entry;
  return gates ? { ...entry, gates } : { ...entry, isLone: true };
}

/**
 * An entry is priced for leaving its endpoint.
 * This is the same entry, priced for arriving there, which differs on a lane.
 */
export function arriving(map: AgentMap, entry: Entry): Entry {
  if (entry.leadCost === 0 || !map.cells.lanes) return entry;
  return { ...entry, leadCost: map.pricePath([entry.endpoint, ...(entry.leadTurns ?? []), entry].reverse()) };
}

/** True if both entries lie in the same pocket with no way out, or if neither lies in such a pocket. */
export function sharePocket(a: Entry, b: Entry): boolean {
  return a.isLone === b.isLone && (!a.isLone || distance(a, b) < SAME_SUMMIT);
}

/** Without a `reachable`, every entry counts as reachable unless it lies in a pocket with no way out. */
export function isReachable(reachable: Reachable | undefined, entry: Entry): boolean {
  return reachable ? reachable.has(entry) : !entry.isLone;
}

/** A path between two entries, with their lead-ins. */
export function withLeads(start: Entry, points: Point[], goal: Entry | undefined): Point[] {
  if (points.length === 1) points.push(points[0]);
  if (start.leadCost === 0 && !goal?.leadCost) return points;
  const leadOf = (entry: Entry | undefined): Point[] =>
    entry && entry.leadCost > 0 ? [entry.endpoint, ...(entry.leadTurns ?? [])] : [];
  const whole = [...leadOf(start), ...points, ...leadOf(goal).reverse()];
  // Points that only rounding has set apart count as one.
  const isApart = (a: Point, b: Point): boolean => distance(a, b) >= TOLERANCE / 10;
  const last = whole[whole.length - 1];
  const turns = whole.filter((point, index) => index > 0 && isApart(point, whole[index - 1]) && isApart(point, last));
  return [whole[0], ...turns, last];
}

/** From the coordinates of the free space to those of the grid's own cells. */
export function onGrid({ space: { shift } }: AgentMap, { x, y }: Point): Point {
  return { x: x + shift, y: y + shift };
}
