// A way round bodies that count as walls. The search runs backwards, so that a goal which they hem in is given up at once.
import { directionOf } from '../../geometry/angles.ts';
import { passagesOf } from '../../grid/link.ts';
import { distance, type Point } from '../../grid/point.ts';
import type { SearchContext } from '../../search/best-first.ts';
import type { Task } from '../../search/budget.ts';
import { before, lastPoint, listOf, type Waypoint, wayThrough } from '../guidance/way.ts';
import { WALKING } from '../motion/records.ts';
import type { Member, Order } from '../orders/model.ts';
import { CAUGHT, goalInRange } from '../orders/range.ts';
import { keepWay } from '../orders/sharing.ts';
import { explore, Ground } from './ground.ts';
import { isWallFor, sightingOf } from './obstacles.ts';

/** With more spots than this to search, the unit waits. */
const MOST_SPOTS = 2 ** 16;
/** The estimate counts this many times, which saves most of the search for a few percent of the length. */
const GREED = 1.1;

/** A detour counts as a fresh start if it is this many radii longer than any before. */
const MUCH_LONGER = 24;

/** The directions in which a way into range may end. */
const RIM = Array.from({ length: 32 }, (_, index) => directionOf((index * Math.PI) / 16));

export interface Detour {
  readonly way: Waypoint | undefined;
  /** The bodies that the search has met. */
  readonly walls: Member[];
}

export function* findDetour(
  member: Member,
  order: Order,
  isWall: (other: Member) => boolean,
  context: SearchContext,
): Task<Detour> {
  const ground = new Ground(member, isWall);
  const { cellSize, cells, costUnit } = ground.map;
  const start = member.position;
  const isNear = (a: Point, b: Point): boolean => distance(a, b) <= 1.5 * cellSize && ground.isClear(a, b);
  // The search tells points apart by identity, so each direction of a link gets ends of its own.
  const hops = passagesOf(cells.links).map(({ from, to, cost }) => ({
    from: { ...from },
    to: { ...to },
    cost: cost / costUnit,
  }));
  function* stepsTo(point: Point): Generator<[Point, number]> {
    for (const spot of ground.spotsFrom(point)) yield [spot, ground.price(spot, point)];
    for (const { from, to, cost } of hops) {
      if (to === point && ground.isClear(from, from)) yield [from, cost];
      else if (isNear(to, point)) yield [to, ground.price(to, point)];
    }
  }
  const ends = endsOf(member, order).filter((end) => ground.isClear(end, end));
  const backwards = yield* explore<Point>(
    {
      starts: ends,
      stepsFrom: stepsTo,
      isEnd: (point) => isNear(start, point),
      estimate: (point) => (GREED * distance(start, point)) / cellSize,
      most: MOST_SPOTS,
    },
    context,
  );
  if (!backwards) return { way: undefined, walls: [...ground.touched] };

  // Each part between two links is straightened by itself.
  let way = backwards[0] as Waypoint;
  let part: Point[] = [];
  for (const [index, point] of [...backwards, start].entries()) {
    if (index === 0) continue;
    if (!hops.some(({ from, to }) => from === point && to === backwards[index - 1])) part.push(point);
    else {
      way = wayThrough(ground.straighten([...part.reverse(), way]).slice(0, -1), way);
      way = before({ ...way, byLink: true }, point);
      part = [];
    }
  }
  way = wayThrough(ground.straighten([...part.reverse(), way]).slice(1, -1), way);
  return { way, walls: [...ground.touched] };
}

export function takeDetour(member: Member, order: Order, way: Waypoint, walls: readonly Member[]): void {
  const { aim } = order;
  member.follow(way, true);
  // A foe that is only stuck will follow the unit as it turns back. That must not call the unit back again.
  order.obstacles = walls.filter(({ mode }) => mode !== WALKING).map(sightingOf);
  order.isAlone = true;
  if (member.world.sharedAims.has(aim) && !order.hasStopsLeft && !aim.quarry) keepWay(aim, before(way, member));
  // It must beat its record to count as getting anywhere, unless this is much longer than any detour so far.
  if (member.remaining > order.longestDetour + MUCH_LONGER * member.radius)
    order.record = order.longestDetour = member.remaining;
}

/** For one that has lost its detour. If there is none any more, it plans as if there were no bodies. */
export function* renewDetour(member: Member, order: Order, context: SearchContext): Task<void> {
  const { obstacles } = order;
  if (order.hasStopsLeft) {
    order.obstacles = [];
    return;
  }
  const isWall = (other: Member): boolean =>
    isWallFor(member, other) || obstacles.some((each) => each.member === other);
  const { way, walls } = yield* findDetour(member, order, isWall, context);
  if (member.order !== order || order.obstacles !== obstacles || member.isLed) return;
  if (way) takeDetour(member, order, way, walls);
  else order.obstacles = [];
}

/**
 * Where the way may end: at the unit's next stop, or else at any of its goals, or anywhere on the rim of their range.
 */
function endsOf(member: Member, order: Order): Waypoint[] {
  const { way } = member;
  const stop = listOf(way).find(({ stops }) => stops > 0);
  if (stop) return [{ ...stop, byLink: false }];
  if (way?.end.kind === 'nearest') return [lastPoint(way.end, 'nearest', way.end.goalIndex)];
  const { quarry, goals, options } = order.aim;
  if (!order.hasRange)
    return (order.place ? [order.place] : goals).map((goal, index) => lastPoint(goal, 'goal', index));
  const range = Math.max(0.9 * options.within, quarry ? member.touchingRange(quarry) : 0);
  const rim = (quarry ? [quarry] : goals).flatMap(({ x, y }) =>
    RIM.map((direction) => ({ x: x + range * direction.x, y: y + range * direction.y })),
  );
  return [...rim, ...(way ? [way.end] : [])]
    .map((point) => lastPoint(point, 'goal', goalInRange(member, order, CAUGHT, point)))
    .filter(({ end }) => end.goalIndex >= 0);
}
