// Two ways in which a field's `next` improves on the point that its flow names.
import { type Flow, SAME_PLACE, type Turn } from '../algorithms/algorithm.ts';
import type { AgentMap } from '../geometry/agent-map.ts';
import { roundCorners } from '../geometry/disc/round-corners.ts';
import { movesStraight } from '../geometry/endpoint.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import { shareAlong } from '../geometry/polyline.ts';
import { distance, lerp, type Point } from '../grid/point.ts';

/**
 * In cells.
 * From further away than this plus the body's width, rounding a corner makes no difference to the heading.
 */
const NEAR_TURN = 1;
/** In cells. A flow sends no unit further back than this, or than its radius if that is more. */
const NEAR_TARGET = 1.5;
/** A flow leads a unit back by at most this many near targets in a row. */
const MOST_NEAR_TARGETS = 3;

/**
 * A field's answers are not exact: a whole cell shares one target, and among costs a point sees only the ways near it.
 * So a unit that has just left a turn could be sent back there, and then sent on again, for ever.
 * Therefore, if the way from a near target leads back past the unit, the unit does not go to that target.
 * It heads straight for the end of that leg, or else joins the leg where it is nearest.
 *
 *     target o------- join ------------> after
 *                      ^
 *                     from
 *
 * Points are in world units. `targetAt` says where a unit at a point would be sent.
 */
export function withoutGoingBack(
  map: AgentMap,
  from: Point,
  target: Point,
  targetAt: (point: Point) => Point | undefined,
): Point {
  const isNear = (point: Point): boolean => distance(from, point) <= Math.max(NEAR_TARGET, map.radius) * map.cellSize;
  const isApart = (point: Point): boolean => distance(from, point) >= SAME_PLACE * map.cellSize;
  if (!isNear(target) || !isApart(target) || linkBetween(map, from, target)) return target;

  const price = (a: Point, b: Point): number => map.price(map.toSpace(a), map.toSpace(b));
  const mayHeadFor = (point: Point): boolean =>
    isApart(point) && movesStraight(map, map.toSpace(from), map.toSpace(point)) && !linkBetween(map, from, point);
  let best = target;
  let turn = target;
  let costOfWay = price(from, target);
  for (let turns = 0; turns < MOST_NEAR_TARGETS && isNear(turn); turns++) {
    const after = targetAt(turn);
    if (!after || distance(turn, after) === 0 || linkBetween(map, turn, after)) break;
    costOfWay += price(turn, after);
    const share = shareAlong(from, turn, after);
    const nearest = lerp(turn, after, share);
    const isShortCut = (join: Point): boolean => price(from, join) + price(join, after) < costOfWay && mayHeadFor(join);
    // A unit that is on the leg follows it, though rounding may have put it on the dear side of a border.
    if (!isApart(nearest) && mayHeadFor(after)) best = after;
    else if (share > 0) best = [after, nearest].find(isShortCut) ?? best;
    turn = after;
  }
  return best;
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
