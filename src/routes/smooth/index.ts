import type { AgentMap } from '../../geometry/agent-map.ts';
import { checkOptions, checkPath, checkPositive, refuse } from '../../grid/check.ts';
import { distance, TOLERANCE } from '../../grid/point.ts';
import { Meter } from '../../search/budget.ts';
import { findEntry } from '../../geometry/endpoint.ts';
import { canFollow, isWalkable } from '../../geometry/is-clear.ts';
import { along, splitWalksAtLinks } from '../../planner/measure.ts';
import { Planner } from '../../planner/planner.ts';
import { checkRoute, pointsOf, type Route, type RoutePoint } from '../../planner/route.ts';
import { chainOfBends } from './chain.ts';

export interface SmoothOptions {
  /** The radius of the turns, in world units. */
  turnRadius: number;
}

export type SmoothRoute = Route & {
  /** The least radius of any turn. It is `Infinity` if there is none, and 0 if the agent must turn on the spot somewhere. */
  tightestTurn: number;
};

/**
 * The route with arcs for its corners, as chords of under 6°. It is still clear, and keeps its ends, stops and links.
 * It is at most 5% dearer, and keeps at least half of its distance from the walls. Where that leaves no room for
 * `turnRadius`, the turn is tighter.
 */
export function smooth(planner: Planner, route: Route, options: SmoothOptions): SmoothRoute {
  if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
  checkOptions('smooth', options, ['turnRadius']);
  const turnRadius = checkPositive('turnRadius', options.turnRadius);
  const path = checkPath(checkRoute(route).path);
  if (path.length < 2) return { ...route, path, tightestTurn: Infinity };
  const { map, keeper } = planner.state;
  keeper.update(new Meter());
  const points = pointsOf(route);
  if (!canFollow(map, points))
    throw new Error('The route is not clear for this planner on the grid as it is now. Plan it again.');

  const starts = [0, ...points.flatMap(({ byLink }, index) => (byLink ? index : []))];
  const stretches = starts.map((first, count) =>
    smoothStretch(map, points.slice(first, starts[count + 1]), turnRadius),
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

function smoothStretch(map: AgentMap, stretch: RoutePoint[], turnRadius: number): Stretch {
  const given = withoutRepeats(stretch, map.cellSize);
  if (given.length < 3) return { points: given, tightest: Infinity };
  const turns = given.map((point) => findEntry(map, map.toSpace(point))?.endpoint ?? map.toSpace(point));
  const stops = new Set(given.flatMap((point, index) => (point.stops > 0 ? index : [])));
  const chain = chainOfBends(map, turns, stops, turnRadius / map.cellSize);
  const onArcs = chain.flatMap(({ turn }, index) =>
    (chain.at(index + 1)?.arc ?? [turns[turn]]).map((point) =>
      point === turns[turn] ? given[turn] : { ...map.toWorld(point), stops: 0, byLink: false },
    ),
  );
  const points = withoutRepeats(onArcs, map.cellSize);
  const shares = chain.slice(1, -1).map(({ bend }) => Math.abs(bend.radius) / (turnRadius / map.cellSize));
  const tightest = shares.reduce((least, share) => Math.min(least, share * turnRadius), Infinity);
  // Should rounding have spoilt the arcs, the stretch stays as it was.
  const isSound = isWalkable(map, points) && [...stops].every((stop) => onArcs.includes(given[stop]));
  return isSound ? { points, tightest } : { points: given, tightest: 0 };
}

/** Points that only rounding keeps apart have no direction between them, and become one. The ends and the stops keep their places. */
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
