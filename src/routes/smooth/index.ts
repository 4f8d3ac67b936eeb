import type { AgentMap } from '../../geometry/agent-map.ts';
import { checkFinite, checkOptions, checkPositive, refuse } from '../../grid/check.ts';
import { distance, type Point, TOLERANCE } from '../../grid/point.ts';
import { Meter } from '../../search/budget.ts';
import { findEntry } from '../../geometry/endpoint.ts';
import { canFollow, isWalkable } from '../../geometry/is-clear.ts';
import { STATE } from '../../grid/state.ts';
import { along, splitWalksAtLinks } from '../../planner/measure.ts';
import { Planner } from '../../planner/planner.ts';
import { checkRoute, pointsOf, type Route, type RoutePoint } from '../../planner/route.ts';
import { checkFlat } from '../resample.ts';
import { chainOfBends } from './chain.ts';
import { poseOn, poseTowards } from './dubins.ts';
import { leaving, type PathPose, reversed, WIDEST_TURN } from './headings.ts';
import { withLoopsAtStops } from './stops.ts';

export interface SmoothOptions {
  /** The radius of the turns, in world units. */
  turnRadius: number;
  /**
   * The heading at which the agent leaves, in radians from +x towards +y. By default any will do.
   * The agent only drives forwards, so the path makes a loop if it needs one.
   */
  startYaw?: number;
  /** The heading at which the agent arrives, given like `startYaw`. By default any will do. */
  goalYaw?: number;
}

export type SmoothRoute = Route & {
  /**
   * The least radius of any turn.
   * It is `Infinity` if the path has no turn, and 0 if the agent must turn on the spot somewhere.
   */
  tightestTurn: number;
};

/**
 * The route with arcs in place of its corners. Each arc is drawn as chords of under 6°.
 * The result is still clear, and keeps the route's ends, stops and links.
 *
 * Apart from what a yaw or a stop needs, it costs at most 5% more, and keeps at least half of the route's distance from
 * the walls. Where that leaves no room for `turnRadius`, the turn is tighter.
 */
export function smooth(planner: Planner, route: Route, options: SmoothOptions): SmoothRoute {
  const path = checkFlat('smooth', checkRoute(route).path);
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
  checkOptions('smooth', options, ['turnRadius', 'startYaw', 'goalYaw']);
  const turnRadius = checkPositive('turnRadius', options.turnRadius);
  const [startHeading, goalHeading] = (['startYaw', 'goalYaw'] as const).map((name) => {
    const yaw = options[name];
    if (yaw === undefined) return undefined;
    if (turnRadius > WIDEST_TURN * planner.grid.cellSize)
      refuse('turnRadius', `at most ${WIDEST_TURN} cells with a yaw`, turnRadius);
    const onGrid = checkFinite(name, yaw) - planner.grid.rotation;
    // eslint-disable-next-line no-restricted-properties -- An angle is given, so there is no other way. The manual says so.
    return { x: Math.cos(onGrid), y: Math.sin(onGrid) };
  });
  if (path.length < (startHeading && goalHeading ? 1 : 2)) return { ...route, path, tightestTurn: Infinity };
  const { map, keeper } = planner[STATE];
  keeper.update(new Meter());
  const points = pointsOf(route);
  if (!canFollow(map, points))
    throw new Error('The route is not clear for this planner on the grid as it is now. Plan it again.');

  const starts = [0, ...points.flatMap(({ byLink }, index) => (byLink ? index : []))];
  const stretches = starts.map((first, count) =>
    smoothStretch(map, points.slice(first, starts[count + 1]), turnRadius, [
      count === 0 ? startHeading : undefined,
      count === starts.length - 1 ? goalHeading : undefined,
    ]),
  );
  const smoothed = along(
    map,
    route,
    stretches.flatMap((stretch) => stretch.points),
  );
  splitWalksAtLinks(map, smoothed);
  return { ...smoothed, tightestTurn: stretches.reduce((least, { tightest }) => Math.min(least, tightest), Infinity) };
}

/** A stretch on foot, and its tightest turn. */
interface Stretch {
  readonly points: RoutePoint[];
  readonly tightest: number;
}

function smoothStretch(
  map: AgentMap,
  stretch: RoutePoint[],
  turnRadius: number,
  [start, goal]: (Point | undefined)[],
): Stretch {
  const given = withoutRepeats(stretch, map.cellSize);
  const isPoint = given.length < 3 && distance(given[0], given[given.length - 1]) === 0;
  // A single point needs a curve only to turn from one heading to another. A line needs one for either heading.
  const hasNoTurn = isPoint ? !(start && goal) : given.length < 3 && !start && !goal;
  if (hasNoTurn) return { points: given, tightest: Infinity };
  const radius = turnRadius / map.cellSize;
  const turns = given.map((point) => findEntry(map, map.toSpace(point))?.endpoint ?? map.toSpace(point));
  let poses: PathPose[] =
    isPoint && goal
      ? [{ ...turns[0], dx: goal.x, dy: goal.y, radius: Infinity, given: given[0] }]
      : withLoopsAtStops(map, posesAlong(map, turns, given, radius), radius);
  if (start) poses = leaving({ map, direction: 'forwards' }, poses, start, radius, !!goal && isPoint);
  if (goal && !isPoint) {
    const back = { x: -goal.x, y: -goal.y };
    poses = reversed(leaving({ map, direction: 'backwards' }, reversed(poses), back, radius, !!start));
  }
  const onArcs = poses.map((pose) => inWorld(map, pose));
  const points = withoutRepeats(onArcs, map.cellSize);
  const tightest = poses.reduce((least, pose) => Math.min(least, (pose.radius / radius) * turnRadius), Infinity);
  // Should rounding have spoilt the arcs, the stretch stays as it was.
  const isSound = isWalkable(map, points) && given.every((point) => point.stops === 0 || onArcs.includes(point));
  return isSound ? { points, tightest } : { points: given, tightest: 0 };
}

const KINK = { dx: NaN, dy: NaN, radius: 0 };

function inWorld(map: AgentMap, pose: PathPose): RoutePoint {
  const { x, y } = map.toWorld(pose);
  return pose.given ?? { x, y, stops: 0, byLink: false };
}

/** The points of the best chain of arcs, each with its heading. */
function posesAlong(map: AgentMap, turns: Point[], given: RoutePoint[], radius: number): PathPose[] {
  const stops = new Set(given.flatMap((point, index) => (point.stops > 0 ? index : [])));
  const chain = chainOfBends(map, turns, stops, radius);
  const poses = chain.flatMap(({ turn, bend }, index) =>
    (chain.at(index + 1)?.arc ?? [turns[turn]]).map((point): PathPose => {
      const { dx, dy, radius } = bend.radius === 0 ? KINK : poseOn(bend, point);
      return { x: point.x, y: point.y, dx, dy, radius, given: point === turns[turn] ? given[turn] : undefined };
    }),
  );
  // The ends are no kinks. Each has the heading of its line, or of the arc that begins right there.
  const headed = (end: PathPose, other: PathPose, from: Point, to: Point): PathPose => ({
    ...end,
    ...(distance(end, other) > 1e-9 ? poseTowards(from, to, end) : { dx: other.dx, dy: other.dy, radius: Infinity }),
  });
  const first = poses[0];
  const second = poses[1];
  const penultimate = poses[poses.length - 2];
  const last = poses[poses.length - 1];
  return [headed(first, second, first, second), ...poses.slice(1, -1), headed(last, penultimate, penultimate, last)];
}

/**
 * Merges points that only rounding keeps apart, since there is no direction between them.
 * The ends and the stops keep their places.
 */
function withoutRepeats(points: RoutePoint[], cellSize: number): RoutePoint[] {
  const kept = [points[0]];
  for (const [index, point] of points.slice(1).entries()) {
    const last = kept[kept.length - 1];
    const isEnd = index === points.length - 2;
    const isFixed = kept.length === 1 || last.stops > 0;
    if (distance(last, point) >= (TOLERANCE / 100) * cellSize || (isEnd && kept.length === 1)) kept.push(point);
    else kept[kept.length - 1] = { ...(isFixed && !isEnd ? last : point), stops: last.stops + point.stops };
  }
  return kept;
}
