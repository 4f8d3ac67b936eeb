// How a unit keeps its way good between two searches.
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { lastPoint, type Waypoint } from '../guidance/way.ts';
import { groundCost, VERGE } from '../motion/walls.ts';
import { isStuck } from '../standstill/obstacles.ts';
import { DRIFT } from './giving.ts';
import type { Member, Order } from './model.ts';

/** A chaser makes straight for a quarry that it sees within this many cells. */
const CLOSE = 8;
/** One that is jostled on the rim of its range makes for a point this many radii further in. */
const DEEPER = 3;
/**
 * A way counts as clearly cheaper than another if it costs less than this share of it.
 * It must also save the cost of one cell of the cheapest ground.
 */
const CLEARLY_CHEAPER = 0.9;

export function keepWayGood(member: Member, order: Order): void {
  const { planner, quarry, world } = member;
  const { map } = planner[STATE];
  if (world.clock >= order.reviewAt) {
    order.reviewAt = Infinity;
    order.aim.ways = [];
    member.replan();
  }
  if (quarry && !member.isTight && !order.isJammed && takeLineToQuarry(member, order)) return;
  const hasDrifted = quarry && distance(order.plannedFor ?? quarry, quarry) > DRIFT * distance(member, quarry);
  // Where many chase one, the next chart sees to that.
  if (hasDrifted && !(order.aim.isCharted && !order.isAlone && order.obstacles.length === 0)) member.replan();
  if (map.terrain && !member.isTight && isOnDearLine(member)) member.replan();
  if (member.isOnCourse || !member.way) return;
  if (member.isCrowded) aimDeeper(member, order, member.way);
  member.cutCorners(!map.terrain && !member.isTight && !order.isJammed);
  if (isStuck(member)) member.rejoin();
  if (!member.keepInSight()) member.findWayAgain();
}

/**
 * With `within`, every unit's way ends on the rim of the range, so the units jostle there.
 * This gives a unit that is near the rim a new end, a little further in.
 */
function aimDeeper(member: Member, { aim }: Order, { end }: Waypoint): void {
  const { planner, radius } = member;
  const goal = aim.goals.at(end.goalIndex);
  if (!goal || aim.options.within === 0 || end.kind !== 'goal' || member.remaining > DEEPER * radius) return;
  const deeper = lerp(end, goal, Math.min(1, (DEEPER * radius) / distance(end, goal)));
  if (!member.order?.hasStopsLeft && canWalk(planner, member, deeper))
    member.follow(lastPoint(deeper, 'goal', end.goalIndex));
}

/** Returns whether there is a good one. */
export function takeLineToQuarry(member: Member, order: Order): boolean {
  const { planner, quarry } = member;
  if (!quarry || order.hasStopsLeft) return false;
  const gap = distance(member, quarry);
  if (gap > CLOSE * planner.grid.cellSize + order.aim.options.within) return false;
  const short = lerp(quarry, member, Math.min(1, (0.9 * member.touchingRange(quarry)) / gap));
  if (!isGoodLine(member, short) || !canWalk(quarry.planner, quarry, short)) return false;
  member.follow(lastPoint(short, 'goal', 0));
  return true;
}

/** Is a straight line clear, and no dearer than the ground that the unit stands on suggests? */
export function isGoodLine(member: Member, to: Point): boolean {
  const { planner } = member;
  const { map } = planner[STATE];
  if (!canWalk(planner, member, to)) return false;
  if (!map.terrain) return true;
  const length = distance(member, to) / map.cellSize;
  const usual = length < CLOSE ? Math.max(1, member.ground / map.cells.cheapest) : 1;
  return map.price(map.toSpace(member), map.toSpace(to)) <= 1.001 * usual * length;
}

/** Is it about to step onto much dearer ground for no good reason? Once there, it would be slow to get out again. */
export function entersDearLine(member: Member): boolean {
  const { planner, wishX, wishY } = member;
  if (!planner[STATE].map.terrain || member.isTight) return false;
  const ahead = groundCost(planner, { x: member.x + 2 * wishX, y: member.y + 2 * wishY }, wishX, wishY);
  return ahead >= VERGE * member.ground && isOnDearLine(member);
}

/**
 * A unit that others have pushed off a road, or onto a lane that runs against it, still heads for the next point of its way.
 * Would it get there clearly cheaper if it first stepped a cell to one side?
 */
function isOnDearLine({ planner, position, way }: Member): boolean {
  if (!way || way.byLink) return false;
  const { map } = planner[STATE];
  const price = (...points: Point[]): number => map.pricePath(points.map((point) => map.toSpace(point)));
  const share = map.cellSize / distance(position, way);
  const direct = price(position, way);
  const toBeat = Math.min(CLEARLY_CHEAPER * direct, direct - 1);
  if (!(toBeat > 1 / share)) return false;
  return [share, -share].some((side) => {
    const aside = { x: position.x + side * (way.y - position.y), y: position.y - side * (way.x - position.x) };
    return canWalk(planner, position, aside) && price(position, aside, way) < toBeat && canWalk(planner, aside, way);
  });
}
