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
  const near = Math.max(NEAR_TARGET, map.radius) * map.cellSize;
  if (distance(from, target) > near || !areApart(map, from, target) || linkBetween(map, from, target)) return target;
  let best = target;
  const way = [from, target];
  for (let turn = target; way.length - 1 <= MOST_NEAR_TARGETS && distance(from, turn) <= near;) {
    const after = targetAt(turn);
    if (!after || distance(turn, after) === 0 || linkBetween(map, turn, after)) break;
    way.push(after);
    best = shortCutToLastLeg(map, way) ?? best;
    turn = after;
  }
  return best;
}

/** Where a unit at the start of a way should head, if the way's last leg leads back past it. */
function shortCutToLastLeg(map: AgentMap, way: readonly Point[]): Point | undefined {
  const [from] = way;
  const [turn, after] = way.slice(-2);
  const share = shareAlong(from, turn, after);
  if (share === 0 && areApart(map, from, turn)) return undefined;
  const nearest = lerp(turn, after, share);
  const mayHeadFor = (point: Point): boolean =>
    areApart(map, from, point) &&
    movesStraight(map, map.toSpace(from), map.toSpace(point)) &&
    !linkBetween(map, from, point);
  // A unit that is on the leg follows it, though rounding may have put it on the dear side of a border.
  if (!areApart(map, from, nearest) && mayHeadFor(after)) return after;
  const costOf = (points: readonly Point[]): number => map.pricePath(points.map((point) => map.toSpace(point)));
  const toBeat = costOf(way);
  return [after, nearest].find((join) => costOf([from, join, after]) < toBeat && mayHeadFor(join));
}

function areApart(map: AgentMap, a: Point, b: Point): boolean {
  return distance(a, b) >= SAME_PLACE * map.cellSize;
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
