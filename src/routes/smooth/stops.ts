// Where a route turns back at a stop, no arc between its two legs is wide enough. The path then passes the stop at a
// heading of its own, and is joined to both legs as it would be to a yaw.
//
//                              .--.
//     ==========o      ====<==     o
//                              `--'
import type { AgentMap } from '../../geometry/agent-map.ts';
import { lengthOf } from '../../geometry/polyline.ts';
import { norm, type Point } from '../../grid/point.ts';
import { SHARES } from './chain.ts';
import { poseTowards } from './dubins.ts';
import { leavingByCurve, type PathPose, reversed, WIDEST_TURN } from './headings.ts';

/** What a loop adds to a path may be this many times as dear as the path's own ground. */
const DEARER_GROUND = 2;

const isStop = ({ given }: PathPose): boolean => given !== undefined && given.stops > 0;

/** Widens the turn at each stop that is tighter than `turnRadius`, as far as there is room. */
export function withLoopsAtStops(map: AgentMap, given: PathPose[], turnRadius: number): PathPose[] {
  let path = given;
  for (const stop of turnRadius <= WIDEST_TURN ? given.slice(1, -1).filter(isStop) : []) {
    const at = path.findIndex((pose) => pose.given === stop.given);
    if (path[at].radius < turnRadius) path = withLoopAt(map, path, at, turnRadius);
  }
  return path;
}

/** Of the ways through the stop, the one with the widest turn there, and of those the cheapest. */
function withLoopAt(map: AgentMap, path: PathPose[], at: number, turnRadius: number): PathPose[] {
  const backwards = reversed(path.slice(0, at + 1));
  const onwards = path.slice(at);
  const headings = headingsAt(path[at - 1], path[at], path[at + 1]);
  const isAffordable = allowanceFor(map, path, at);
  for (const radius of SHARES.map((share) => share * turnRadius).filter((each) => each > path[at].radius)) {
    const loops = headings.flatMap(({ x, y }) => {
      const before = leavingByCurve({ map, direction: 'backwards' }, backwards, { x: -x, y: -y }, radius);
      const after = before && leavingByCurve({ map, direction: 'forwards' }, onwards, { x, y }, radius);
      if (!after) return [];
      const poses = [...reversed(before.slice(1)), { ...after[0], radius }, ...after.slice(1)];
      return [{ poses, cost: map.pricePath(poses) }];
    });
    const best = loops
      .filter(isAffordable)
      .sort((a, b) => a.cost - b.cost)
      .at(0);
    if (best) return best.poses;
  }
  return path;
}

/**
 * Returns a test of whether a loop is cheap enough.
 * A loop makes the path longer, but must not lead it over much dearer ground than the path has anyway.
 * The measure is the path's cost per unit of length, on average or beside the stop, whichever is higher.
 */
function allowanceFor(
  map: AgentMap,
  path: PathPose[],
  at: number,
): (loop: { poses: PathPose[]; cost: number }) => boolean {
  const cost = map.pricePath(path);
  const length = lengthOf(path);
  const near = path.slice(at - 1, at + 2);
  const rate = Math.max(cost / length, map.pricePath(near) / lengthOf(near));
  return (loop) => loop.cost <= cost + DEARER_GROUND * rate * Math.max(0, lengthOf(loop.poses) - length) + 1e-9 * cost;
}

/**
 * The headings that are tried: that of either leg, and both ways across the line that halves the angle between them.
 */
function headingsAt(before: Point, stop: Point, after: Point): Point[] {
  const coming = poseTowards(before, stop);
  const going = poseTowards(stop, after);
  const inwards = { x: going.dx - coming.dx, y: going.dy - coming.dy };
  const length = norm(inwards.x, inwards.y);
  const across =
    length > 0 ? [1, -1].map((side) => ({ x: (side * inwards.y) / length, y: (-side * inwards.x) / length })) : [];
  return [...across, { x: coming.dx, y: coming.dy }, { x: going.dx, y: going.dy }];
}
