// Two ways in which a field's `next` improves on the point that its flow names.
import { type Flow, SAME_PLACE, type Turn } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { roundCorners } from '../geometry/disc/round-corners.ts';
import { movesStraight } from '../geometry/endpoint.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import { distance, type Point } from '../grid/point.ts';

/**
 * In cells.
 * From further away than this plus the body's width, rounding a corner makes no difference to the heading.
 */
const NEAR_TURN = 1;
/** In cells. A flow sends no unit further back than this. */
const NEAR_TARGET = 1.5;

/**
 * Among costs, each point sees only the ways near it. A unit that has just left a turn could be sent back there, and
 * then sent on again, for ever. So where a near target would send it back the way it came, it goes straight on instead.
 *
 *     target o<---o from ------> after
 *
 * Points are in world units. `targetAt` says where a unit at a point would be sent.
 */
export function withoutGoingBack(
  map: AgentMap,
  from: Point,
  target: Point,
  targetAt: (point: Point) => Point | undefined,
): Point {
  const gap = distance(from, target) / map.cellSize;
  if (!map.terrain || gap === 0) return target;
  if (gap > NEAR_TARGET || linkBetween(map, from, target)) return target;
  const after = targetAt(target);
  if (!after || distance(from, after) < SAME_PLACE * map.cellSize || linkBetween(map, target, after)) return target;
  const [a, b, c] = [from, target, after].map((point) => map.toSpace(point));
  const turnsBack = (a.x - b.x) * (c.x - b.x) + (a.y - b.y) * (c.y - b.y) > 0;
  const isWorthIt = turnsBack && map.price(a, c) < map.price(a, b) + map.price(b, c);
  return isWorthIt && movesStraight(map, a, c) && !linkBetween(map, from, after) ? after : target;
}

/**
 * Among costs, a flow turns at the square corners of the free space, and a disc can take a wall's corner more closely.
 * This gives the point to head for then, in world units. Among lanes it gives none, since getting back into the free
 * space might be dear.
 */
export function roundedTarget(map: AgentMap, flow: Flow | undefined, turn: Turn, next: Turn): Point | undefined {
  if (!map.disc || map.cells.lanes) return undefined;
  const isNear = distance(turn, next) <= NEAR_TURN + 2 * map.radius;
  const after = isNear && !next.hop && next.cost > 0 ? next.next : undefined;
  if (!after) return undefined;
  const [, rounded = next] = roundCorners(map, [turn, next, after], { centres: [], range: 0 });
  if (distance(turn, rounded) <= 1e-3 || distance(rounded, next) >= 1 + map.radius) return undefined;
  // From there the flow must not lead back.
  const onward = flow?.turnAt(rounded);
  return onward && onward.cost < turn.cost ? map.toWorld(rounded) : undefined;
}
