// A unit that others have pushed onto a lane that runs against it, or off one that it was to ride, still heads for the
// next point of its way. That point may be far off, and all of the line to it dear.
import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import type { Member } from './member.ts';

/** A line is clearly cheaper if it costs less than this share of another. */
const CLEARLY_CHEAPER = 0.9;

/** Would it get to the next point of its way clearly cheaper if it first stepped a cell to one side? */
export function isInWrongLane({ planner, position, way }: Member): boolean {
  if (!way || way.byLink || distance(position, way) === 0) return false;
  const { map } = planner[STATE];
  const price = (...points: Point[]): number => map.pricePath(points.map((point) => map.toSpace(point)));
  const toBeat = CLEARLY_CHEAPER * price(position, way);
  const share = map.cellSize / distance(position, way);
  return [share, -share].some((side) => {
    const aside = { x: position.x + side * (way.y - position.y), y: position.y - side * (way.x - position.x) };
    return canWalk(planner, position, aside) && price(position, aside, way) < toBeat && canWalk(planner, aside, way);
  });
}
