// A unit's way through a link. Meanwhile it stays at the near end, out of everyone's way.
import { linkBetween } from '../../geometry/is-clear.ts';
import { STEP_LENGTH, STEP_X, STEP_Y } from '../../geometry/lattice.ts';
import { distance, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Waypoint } from '../guidance/way.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { isInFrame } from '../motion/walls.ts';
import type { Member } from './model.ts';

/**
 * It comes out where it keeps this share of the summed radii from everybody, up to this many radii from the far end.
 */
const ROOM = 0.85;
const FURTHEST = 8;

export function enterLink(member: Member, from: Waypoint, to: Waypoint): void {
  // Two who chase each other would change ends for ever.
  const coming = member.quarry?.crossing;
  const link = linkBetween(member.planner[STATE].map, from, to);
  const isStale =
    member.quarry && distance(member.order?.plannedFor ?? member.quarry, member.quarry) > distance(from, to) / 2;
  if (!link || isStale) member.replan(false);
  else if (coming && distance(coming.to, from) === 0) member.setWay(from);
  else {
    member.setWay({ ...to, byLink: false });
    member.setVelocity(0, 0);
    member.waitsFor = member.asksFor = member.knock = undefined;
    member.crossing = {
      from: { x: from.x, y: from.y },
      to: { x: to.x, y: to.y },
      id: link.id,
      progress: 0,
      cost: link.cost,
    };
  }
}

export function cross(member: Member, crossing: NonNullable<Member['crossing']>, seconds: number): void {
  const { planner, order, way } = member;
  crossing.progress = Math.min(
    1,
    crossing.progress + (crossing.cost > 0 ? (member.speed * seconds) / crossing.cost : 1),
  );
  if (crossing.progress < 1) return;
  // If the far end has been built over meanwhile, it comes out where it went in.
  const ends = [crossing.to, member.position].filter((end) => canWalk(planner, end, end));
  if (ends.length === 0 && !isInFrame(planner, member)) {
    member.crossing = undefined;
    member.bury();
    return;
  }
  const exit = ends.length > 0 ? roomNear(member, ends[0]) : member.position;
  if (order && (member.state === 'moving' || member.state === 'waiting')) member.state = exit ? 'moving' : 'waiting';
  member.waitsFor = exit ? undefined : member.world.neighbours.meeting(member, ends[0], member.radius).at(0);
  if (!exit) return;
  member.crossing = undefined;
  member.placeAt(exit);
  member.world.neighbours.forget();
  if (way && ends[0] === crossing.to && !order?.needsWay) {
    member.setWay(way);
    member.cutCorners(false);
  } else member.replan(false);
}

function roomNear(member: Member, end: Point): Point | undefined {
  const { world, radius, planner } = member;
  const others = world.neighbours.meeting(member, end, (FURTHEST + 1) * radius);
  for (let ring = 0; ring <= FURTHEST; ring++) {
    for (let step = 0; step < (ring > 0 ? STEP_X.length : 1); step++) {
      const scale = (ring * radius) / STEP_LENGTH[step];
      const way = planner.grid[STATE].transform.turn({ x: scale * STEP_X[step], y: scale * STEP_Y[step] });
      const point = { x: end.x + way.x, y: end.y + way.y };
      if (
        others.every((other) => distance(other, point) >= ROOM * (radius + other.radius)) &&
        canWalk(planner, end, point)
      )
        return point;
    }
  }
  return undefined;
}
