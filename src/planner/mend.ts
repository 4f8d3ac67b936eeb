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

/** A way round may cost this many times as much as the stretch that it replaces. */
const DETOUR_FACTOR = 1.25;
/** In cells. It may cost this much more again, so that a short stretch can get round a small obstacle. */
const DETOUR_CELLS = 4;
/**
 * After this many stretches, edits must be blocking the route as fast as the budget mends it.
 * The rest is then mended at once, with no budget.
 */
const MOST_IN_SLICES = 128;

/**
 * Returns the attempt with its route made clear again.
 * Returns nothing if that would take as much work as a new search, or if a detour is not enough.
 */
export function* mend(trip: Trip, attempt: Attempt): Task<Attempt | undefined> {
  const { state, query, context } = trip;
  let { route } = attempt;
  if (route.path.length < 2) return undefined;
  const turns: Turn[] = pointsOf(route);
  turns[0].isOutdated = turns[turns.length - 1].isOutdated = attempt.endsMoved;

  let { meter } = context;
  let count = 0;
  for (let blocked = firstBlocked(state, turns); blocked; blocked = firstBlocked(state, turns)) {
    if (++count === MOST_IN_SLICES) {
      meter = context.meter;
      context.meter = new Meter();
    }
    let [from, to] = blocked;
    let detour = yield* planStretch(trip, turns, from, to);
    for (let step = 1; detour.status === 'no-path'; step *= 2) {
      const widerFrom = anchorFrom(state, turns, from, -step);
      const widerTo = anchorFrom(state, turns, to, step);
      if (widerFrom === from && widerTo === to) break;
      from = widerFrom;
      to = widerTo;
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

/**
 * An anchor is a turn at which a stretch may begin or end.
 * It is not in a wall, and not on a pinch, where two clear stretches could meet from opposite sides.
 */
function isAnchor({ map }: PlannerState, turn: Turn): boolean {
  const { x, y } = map.toSpace(turn);
  return isWalkable(map, [turn]) && closedPinch(map.space, x, y) === 0;
}

/**
 * The first anchor that is at least `step` turns from `index`. A negative `step` looks backwards.
 * A stop or an end of the route is returned instead if it comes first. With `leavesStop`, a stop at `index` is passed.
 */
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

/** Plans a way round for one stretch. Options such as `escape` and `within` apply only at the route's own ends. */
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

/**
 * Drops the turns that serve no purpose: those round walls that have gone, and those left between two stretches.
 * A grid path keeps to its steps, so it loses only turns whose removal saves nothing.
 */
function withoutIdleTurns(state: PlannerState, turns: Turn[]): Turn[] {
  const { map } = state;
  const price = (...points: Point[]): number => map.pricePath(points.map((point) => map.toSpace(point)));
  const isIdle = (before: Turn, turn: Turn, after: Turn): boolean => {
    const mustStay = turn.stops > 0 || turn.byLink || after.byLink;
    if (mustStay || !isAnchor(state, before) || !isAnchor(state, after)) return false;
    const saving = price(before, turn, after) - price(before, after);
    const isNoDearer = saving >= -1e-9;
    return isNoDearer && (state.algorithm.paths !== 'grid' || saving <= 1e-9) && isWalkable(map, [before, after]);
  };
  const kept: Turn[] = [];
  for (const turn of turns) {
    while (kept.length > 1 && isIdle(kept[kept.length - 2], kept[kept.length - 1], turn)) kept.pop();
    kept.push(turn);
  }
  return kept;
}
