// Finds the ways of many units with one aim at once, from a chart. That saves time, and spreads them out where it is crowded.
import { distance } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { resultOf } from '../../planner/search.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { drawChart, FIELDS } from '../guidance/chart.ts';
import { Descents } from '../guidance/descents.ts';
import { lastPoint, type Waypoint, wayOf } from '../guidance/way.ts';
import { WALKING } from '../motion/records.ts';
import { isWallFor } from '../standstill/obstacles.ts';
import { DRIFT } from './giving.ts';
import { isGoodLine, takeLineToQuarry } from './looking.ts';
import type { Aim, Member, Order, World } from './model.ts';
import { takeRoute } from './routes.ts';

/**
 * A small chart is drawn again after this many seconds.
 * A large one takes about this many vertices a second, where each reader counts as some.
 */
export const CHART_EVERY = 0.3;
const VERTICES_A_SECOND = 40_000;
const VERTICES_A_READER = 3;
/** The first leg of a way is for this many seconds of walking, and two cells more. */
const LEAD = 0.65;
/**
 * A unit goes straight if crowding would cost it less than this many of its radii, to a point at most this many cells
 * away.
 */
const NO_DELAY = 4;
const IN_SIGHT = 24;
/** An aim keeps this many ways. */
const MOST_WAYS = 32;
/** Reading the chart for this many units takes about as long as an expansion. */
const READERS_PER_EXPANSION = 16;

/** A unit, and the order that it had when the work began. */
export interface Reader {
  readonly member: Member;
  readonly order: Order;
}

/** A chart knows no directions and no limit on cost. The places of a formation may lie on any side of a wall. */
export function readsChart(member: Member, order: Order): boolean {
  const { planner, options } = order.aim;
  const isSpecial = order.isAlone || order.hasStopsLeft || options.maxCost < Infinity || order.offset !== undefined;
  return !isSpecial && member.isFree && order.obstacles.length === 0 && !planner[STATE].map.cells.lanes;
}

export function* shareWays(world: World, aim: Aim, readers: readonly Reader[], context: SearchContext): Task<void> {
  const { map } = aim.planner[STATE];
  const startedAt = world.clock;
  let period = CHART_EVERY;
  let unserved = readers;
  // Those whom the chart does not reach send scouts: twice as many each time, in case their ways serve nobody else.
  for (let scouts = 1, hasNews = true; unserved.length > 0; scouts *= 2) {
    if (hasNews) {
      const { version } = map;
      const members = unserved.map(({ member }) => member);
      const [first] = members;
      const bodies = first.isSolid
        ? world.all.filter((other) => other !== aim.quarry && (other === first || first.canMeet(other)))
        : [];
      const isWall = (other: Member): boolean =>
        other.mode !== WALKING && other.order?.aim !== aim && isWallFor(first, other);
      const chart = yield* drawChart(map, members, waysOf(aim), bodies, isWall, context);
      period = Math.max(
        period,
        (chart.values.length / FIELDS + VERTICES_A_READER * members.length) / VERTICES_A_SECOND,
      );
      unserved = yield* serveAll(aim, unserved, new Descents(map, chart, version), context);
    }
    hasNews = false;
    for (const reader of unserved.slice(0, scouts)) if (yield* scout(aim, reader, context)) hasNews = true;
    unserved = unserved.slice(scouts);
  }
  aim.chartDue = Math.max(world.clock, startedAt + period);
}

/** The goals themselves, and the ways that scouts have found. A way to where a quarry was long ago is dropped. */
function waysOf(aim: Aim): Waypoint[] {
  const { quarry, goals, options, planner } = aim;
  if (quarry) {
    const slack = options.within + 2 * quarry.radius + planner.radius;
    aim.ways = aim.ways.filter((way) => distance(way.end, quarry) <= DRIFT * way.rest + slack);
  }
  return [...(quarry ? [quarry] : goals).map((goal, index) => lastPoint(goal, 'goal', index)), ...aim.ways];
}

function isStillReading({ member, order }: Reader): boolean {
  return member.order === order && readsChart(member, order) && (order.needsWay || member.state === 'moving');
}

/** Returns those for whom the chart has no way. */
function* serveAll(aim: Aim, readers: readonly Reader[], descents: Descents, context: SearchContext): Task<Reader[]> {
  const unserved: Reader[] = [];
  for (let index = 0; index < readers.length; index++) {
    const reader = readers[index];
    if (index % READERS_PER_EXPANSION === 0 && index > 0 && context.mustPauseAfter(1)) yield;
    if (!isStillReading(reader)) continue;
    if (!serve(reader, descents)) unserved.push(reader);
    else if (reader.order.aim !== aim) reader.member.replan();
  }
  return unserved;
}

function serve({ member, order }: Reader, descents: Descents): boolean {
  const { planner, radius } = member;
  const { place, group } = order;
  const { cellSize } = planner.grid;
  const reading = descents.read(member);
  if (!reading) return false;
  order.isJammed = reading.delay > NO_DELAY * radius;
  // The chart leads only to the middle of a group.
  const isNearPlace = place && reading.length < 1.5 * ((group?.reach ?? 0) + 4 * radius + 2 * cellSize);
  if (place && (isNearPlace || !order.isJammed) && isGoodLine(member, place))
    member.follow(lastPoint(place, 'goal', 0));
  else if (isNearPlace) {
    order.isAlone = true;
    member.replan();
  } else if (order.isJammed || !takeLineToQuarry(member, order)) {
    const gap = distance(member, reading.seed);
    const isThere = gap < 1.5 * cellSize && canWalk(planner, member, reading.seed);
    const isStraight = isThere || (!order.isJammed && gap < IN_SIGHT * cellSize && isGoodLine(member, reading.seed));
    const steps = Math.ceil(2 + (radius + (LEAD * member.speed) / member.ground) / cellSize);
    const way = isStraight ? descents.wayAt(reading.seed) : descents.wayFrom(member, reading, steps);
    if (!way) return false;
    member.follow(way);
  }
  return true;
}

/** Searches for one unit, and keeps its way for the others. Returns whether there is one. */
function* scout(aim: Aim, reader: Reader, context: SearchContext): Task<boolean> {
  const { member, order } = reader;
  if (!isStillReading(reader)) return false;
  const [, options] = member.query();
  const quarryAt = aim.quarry?.position;
  const route = yield* resultOf(aim.planner.search(member.position, quarryAt ?? aim.goals, options), context);
  if (isStillReading(reader)) takeRoute(member, order, route, { aim, quarryAt, stopsMade: order.stopsMade });
  if (route.status === 'no-path') return false;
  keepWay(aim, wayOf(route));
  return true;
}

/** The next charts of an aim will lead to this way too. */
export function keepWay(aim: Aim, way: Waypoint): void {
  aim.ways = [...aim.ways.slice(1 - MOST_WAYS), way];
}
