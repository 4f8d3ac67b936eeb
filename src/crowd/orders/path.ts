import { distance, type Point } from '../../grid/point.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Member } from './model.ts';

/** The way that a unit is following, as a game sees it. It never leads through a wall. */
export function pathOf(member: Member): Point[] {
  const { crossing, order, planner, way, world } = member;
  if (!way) return [];
  const path = [member.position];
  const add = ({ x, y }: Point): void => {
    const last = path[path.length - 1];
    if (x !== last.x || y !== last.y) path.push({ x, y });
  };
  if (crossing) add(crossing.from);
  for (let point: typeof member.way = way; point; point = point.next) {
    // A way that a group shares leads to its middle, and the unit will turn off it for its own place.
    const place = point.next || member.isLed || point.end.kind !== 'goal' ? undefined : order?.place;
    const turnsOff = place && distance(place, point) > 0 && canWalk(planner, path[path.length - 1], place);
    add(turnsOff ? place : point);
  }
  if (path.length < 2) return [];
  if ((order?.needsWay || world.edits.hasNews(planner.grid)) && !planner.isClear(path))
    return order ? planner.findPath(path[0], ...member.query()).path : [];
  if (crossing || canWalk(planner, path[0], path[1])) return path;
  // It has just been pushed round a corner, and will find back.
  return [...planner.findPath(path[0], path[1]).path, ...path.slice(2)];
}
