// Makes a route clear again after edits have blocked it, by planning only the stretches that they block.
//
//     a ------ b --####-- c ------ d         First b to c is planned again. If the way round is much longer than the
//               \______/                     stretch, the route had better leave earlier: a to d is next, and so on.
import { closedPinch } from '../geometry/free-space.ts';
import { clamp, type Point } from '../grid/point.ts';
import { Meter, type Task } from '../search/budget.ts';
import { canFollow, isWalkable } from '../geometry/is-clear.ts';
import { planTrip } from './leg.ts';
import { along } from './measure.ts';
import { isTooFar, queryTo, type Trip } from './query.ts';
import type { Attempt } from './review.ts';
import { pointsOf, type Route, type RoutePoint } from './route.ts';
import type { PlannerState } from './state.ts';

interface Turn extends RoutePoint {
  /** Set on an end that the query no longer resolves to. */
  isOutdated?: boolean;
}

/** A way round may cost this many times the stretch that it replaces, and this many cells more, for a small obstacle. */
const DETOUR_FACTOR = 1.25;
const DETOUR_CELLS = 4;
/** After this many stretches, edits must be blocking the route as fast as the budget mends it. The rest is then done at once. */
const MOST_IN_SLICES = 128;

/** Nothing if it would take as much as a new search, or if the route must change more than a detour does. */
export function* mend(trip: Trip, attempt: Attempt): Task<Attempt | undefined> {
  const { state, query, context } = trip;
  let { route } = attempt;
  if (route.path.length < 2) return undefined;
  const turns: Turn[] = pointsOf(route);
  turns[0].isOutdated = turns[turns.length - 1].isOutdated = attempt.endsMoved;

  let { meter } = context;
  let count = 0;
  for (let blocked = firstBlocked(state, turns); blocked; blocked = firstBlocked(state, turns)) {
    if (++count === MOST_IN_SLICES) [meter, context.meter] = [context.meter, new Meter()];
    let [from, to] = blocked;
    let detour = yield* planStretch(trip, turns, from, to);
    for (let step = 1; detour.status === 'no-path'; step *= 2) {
      const wider = [anchorFrom(state, turns, from, -step), anchorFrom(state, turns, to, step)];
      if (wider[0] === from && wider[1] === to) break;
      [from, to] = wider;
      detour = yield* planStretch(trip, turns, from, to);
    }
    if (endsTrip(turns, to) || detour.status === 'no-path') route = detour;
    if (detour.status === 'no-path') break;
    const replacement = pointsOf(detour);
    replacement[0].stops += turns[from].stops;
    replacement[0].byLink = turns[from].byLink;
    replacement[replacement.length - 1].stops += turns[to].stops;
    turns.splice(from, to - from + 1, ...replacement);
    if (context.mustPauseAfter(1)) yield;
  }
  if (count >= MOST_IN_SLICES) context.meter = meter;
  if (route.status === 'no-path') return undefined;
  const mended = along(state.map, { ...route, ...(query.via && { stops: [] }) }, withoutIdleTurns(state, turns));
  return isTooFar(mended, query) ? undefined : { ...attempt, route: mended, endsMoved: false };
}

function endsTrip(turns: Turn[], index: number): boolean {
  return index === turns.length - 1 && turns[index].stops === 0;
}

/** Can a stretch end here? Not in a wall, and not on a pinch, where two clear stretches could meet from opposite sides. */
function isAnchor({ map }: PlannerState, turn: Turn): boolean {
  const { x, y } = map.toSpace(turn);
  return isWalkable(map, [turn]) && closedPinch(map.space, x, y) === 0;
}

/** The anchor that is at least `step` turns from `index`, or else the end of the route or the stop that comes first. */
function anchorFrom(state: PlannerState, turns: Turn[], index: number, step: number, leavesStop = false): number {
  for (let at = index; ; at += Math.sign(step)) {
    if (clamp(at + Math.sign(step), 0, turns.length - 1) === at) return at;
    if (turns[at].stops > 0 && !(leavesStop && at === index)) return at;
    if (Math.abs(at - index) >= Math.abs(step) && isAnchor(state, turns[at])) return at;
  }
}

/** The first stretch between two anchors that cannot be followed. */
function firstBlocked(state: PlannerState, turns: Turn[]): [from: number, to: number] | undefined {
  const { map } = state;
  for (let from = 0, to; from < turns.length - 1; from = to) {
    to = anchorFrom(state, turns, from, 1, true);
    const stretch = turns.slice(from, to + 1);
    if (stretch.some((turn) => turn.isOutdated) || !canFollow(map, stretch)) return [from, to];
  }
  return undefined;
}

/** At the route's own ends, the trip's options apply. */
function planStretch({ state, start, query, context }: Trip, turns: Turn[], from: number, to: number): Task<Route> {
  const { map } = state;
  const beginsTrip = from === 0 && turns[0].stops === 0;
  const points = turns.slice(from, to + 1).map((turn) => map.toSpace(turn));
  const maxCost = (DETOUR_FACTOR * map.pricePath(points) + DETOUR_CELLS) * map.costUnit;
  const own = { ...query, maxCost, escape: beginsTrip ? query.escape : 0 };
  const [first, last] = [turns[from], turns[to]].map(({ x, y }) => ({ x, y }));
  const part = endsTrip(turns, to) ? own : queryTo(state, last, own);
  return planTrip({ state, start: beginsTrip ? start : first, query: part, context });
}

/** Drops the turns round walls that have gone, and those that only a joint has left. Grid paths keep to their steps. */
function withoutIdleTurns(state: PlannerState, turns: Turn[]): Turn[] {
  const { map } = state;
  const price = (...points: Point[]): number => map.pricePath(points.map((point) => map.toSpace(point)));
  const isIdle = (before: Turn, turn: Turn, after: Turn): boolean => {
    if (turn.stops > 0 || turn.byLink || after.byLink || !isAnchor(state, before) || !isAnchor(state, after))
      return false;
    const saving = price(before, turn, after) - price(before, after);
    return saving >= -1e-9 && (state.algorithm.paths !== 'grid' || saving <= 1e-9) && isWalkable(map, [before, after]);
  };
  const kept: Turn[] = [];
  for (const turn of turns) {
    while (kept.length > 1 && isIdle(kept[kept.length - 2], kept[kept.length - 1], turn)) kept.pop();
    kept.push(turn);
  }
  return kept;
}
