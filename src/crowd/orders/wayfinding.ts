// How each unit gets a way: from a straight line, from its aim's chart, or from a search of its own.
import { distance, lerp, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import { PathQueue } from '../../planner/path-queue.ts';
import type { Planner } from '../../planner/planner.ts';
import type { Route } from '../../planner/route.ts';
import { SlicedSearch } from '../../planner/search.ts';
import { SearchContext } from '../../search/best-first.ts';
import { type Budget, Meter } from '../../search/budget.ts';
import { drawChart, FIELDS } from '../guidance/chart.ts';
import { leadFrom, readChart } from '../guidance/reading.ts';
import { lastPoint, listOf, type Waypoint, wayOf } from '../guidance/way.ts';
import { canWalk } from '../../planner/can-walk.ts';
import { Holders } from './holders.ts';
import { isInWrongLane } from './lanes.ts';
import { type Aim, DRIFT, Member, type Order, type World } from './member.ts';

/** In seconds: how often a unit looks round for a better line, and how often a small chart is drawn again. */
const LOOK_EVERY = 0.25;
const CHART_EVERY = 0.3;
/** A large chart is drawn so seldom that it takes about this many vertices a second. */
const VERTICES_A_SECOND = 40_000;
/** A unit goes straight if crowding would cost it less than this many of its radii, to a point at most this many cells away. */
const NO_DELAY = 4;
const IN_SIGHT = 24;
/** An aim keeps this many ways, and a unit that a chart has failed keeps to its own for this many seconds. */
const MOST_WAYS = 32;
const ALONE_FOR = 2;

export class Wayfinder {
  readonly holders = new Holders();
  private readonly world: World;
  private readonly queue = new PathQueue();
  /** The searches and charts under way, each with the order that it is for. */
  private readonly jobs = new Map<Member | Aim, { cancel: () => void; order: Order | undefined }>();

  constructor(world: World) {
    this.world = world;
  }

  /** Works within the budget, or with none until every unit has its answer. */
  update(budget: Budget): void {
    const isLimited = new Meter(budget).isLimited;
    do {
      this.askAll();
      if (this.jobs.size === 0) return;
      this.queue.update(budget);
    } while (!isLimited);
    // A chart that has just come serves its units at once.
    this.askAll();
  }

  /** Gives up the work under way. It begins again in the next update. */
  cancel(): void {
    for (const [owner, { cancel }] of this.jobs) {
      cancel();
      if (owner instanceof Member) owner.replan();
      else owner.chartDue = 0;
    }
    this.jobs.clear();
  }

  /** A chart numbers the vertices of one frame of the grid, so it cannot be finished in another. */
  cancelCharts(): void {
    for (const [owner, { cancel }] of this.jobs) {
      if (owner instanceof Member) continue;
      cancel();
      owner.chartDue = 0;
      this.jobs.delete(owner);
    }
  }

  /** Has a unit that is on its way look for a better line, or find back to the old one. */
  look(member: Member, order: Order): void {
    const { world } = this;
    const { quarry, planner } = member;
    member.lookAt =
      world.clock +
      LOOK_EVERY * (member.state === 'waiting' || member.isFarOff ? 1.6 : 1) * (0.8 + (member.id % 17) / 40);
    if (this.takeShortWay(member, order)) return;
    if (
      quarry &&
      distance(order.plannedFor ?? quarry, quarry) > DRIFT * distance(member, quarry) &&
      !this.jobs.has(member)
    )
      member.replan();
    if (planner[STATE].map.cells.lanes && !this.jobs.has(member) && isInWrongLane(member)) member.replan();
    if (member.isOnCourse && !member.lead) return;
    if (!member.lead) member.cutCorners(!planner[STATE].map.terrain && !order.isDetoured);
    if (member.lead || !member.keepInSight()) {
      // It has lost its way. A chart that has led it here would only do so again.
      order.aloneUntil = Math.max(order.aloneUntil, world.clock + ALONE_FOR);
      if (!this.jobs.has(member)) member.replan();
    }
  }

  private askAll(): void {
    const { world, jobs } = this;
    for (const [owner, { cancel, order }] of jobs) {
      if (owner instanceof Member ? owner.order?.number === order?.number : owner.members.size > 0) continue;
      cancel();
      jobs.delete(owner);
    }
    const scouts = new Map<Aim, number>();
    for (const owner of jobs.keys())
      if (owner instanceof Member && owner.order && !isNearPlace(owner, owner.order))
        scouts.set(owner.order.aim, Infinity);
    const charted = new Set<Aim>();
    for (const aim of world.shared) if (aim.wantsChart && world.clock >= aim.chartDue) charted.add(aim);
    for (const member of world.needy) {
      const { order, state } = member;
      if (!order?.needsWay) world.needy.delete(member);
      if (!order?.needsWay || member.crossing || member.isBuried || jobs.has(member)) continue;
      if (state === 'waiting' && world.clock < order.retryAt) continue;
      const { aim } = order;
      const isSharing = this.isSharing(order);
      if (isSharing && world.clock >= aim.chartDue) charted.add(aim);
      if (isSharing && this.takeShortWay(member, order)) continue;
      if (!isSharing || isNearPlace(member, order)) this.search(member, order, false);
      else if (order.chartsSeen === aim.charts) charted.add(aim);
      else if (!jobs.has(aim) && !charted.has(aim) && (scouts.get(aim) ?? 0) < aim.scouts) {
        scouts.set(aim, (scouts.get(aim) ?? 0) + 1);
        this.search(member, order, true);
      }
    }
    // Each round of scouts is twice as large as the last, in case their ways serve nobody else.
    for (const [aim, count] of scouts) if (count < Infinity) aim.scouts = 2 * count;
    for (const aim of charted) if (!jobs.has(aim)) this.chart(aim);
  }

  /** A chart knows no directions, so on a map with lanes each unit searches for itself. */
  private isSharing({ aim, via, stopsMade, aloneUntil }: Order): boolean {
    return (
      aim.isShared && !aim.planner[STATE].map.cells.lanes && stopsMade === via.length && this.world.clock >= aloneUntil
    );
  }

  /** Takes a straight line to its place or its quarry, or else what its aim's chart says. Returns whether it could. */
  private takeShortWay(member: Member, order: Order): boolean {
    const { aim, place, group } = order;
    const { planner, radius, quarry, way, lead } = member;
    const { map } = planner[STATE];
    const reading = aim.chart && this.isSharing(order) ? readChart(map, aim.chart, member) : undefined;
    aim.wantsChart ||= member.state !== 'waiting' || order.triedIn !== this.world.epoch;
    const isCrowded = reading !== undefined && reading.delay > NO_DELAY * radius;
    const far = IN_SIGHT * map.cellSize;
    if (place && reading && (!isCrowded || group?.isFormation || isNearPlace(member, order, reading.length))) {
      if (this.isWorthALine(member, place)) return this.take(member, order, lastPoint(place, 'goal', 0));
    }
    if (place && isNearPlace(member, order, reading?.length)) {
      // The chart leads only to the middle of the group.
      if (way && (lead || distance(way.end, place) > 0) && way.end.kind !== 'nearest' && !this.jobs.has(member))
        member.replan();
      if (!lead) return false;
    }
    if (quarry && !isCrowded && order.stopsMade === order.via.length && distance(member, quarry) < far / 3) {
      const short = lerp(quarry, member, Math.min(1, (0.9 * member.touchingRange(quarry)) / distance(member, quarry)));
      if (canWalk(planner, short, short) && canWalk(quarry.planner, quarry, short) && this.isWorthALine(member, short))
        return this.take(member, order, lastPoint(short, 'goal', 0));
    }
    if (!reading || !aim.chart || (place && order.needsWay && isNearPlace(member, order, reading.length))) return false;
    // Where the chart would send it back to a point that it has passed, it knows better.
    if (way && !lead && !order.needsWay && !quarry && reading.way.rest > way.rest && way.next) return false;
    const gap = distance(member, reading.way);
    const isThere = gap < 1.5 * map.cellSize;
    if ((isThere || (!isCrowded && gap < far)) && this.isWorthALine(member, reading.way, isThere))
      return this.take(member, order, reading.way);
    const steps = Math.ceil(2 + (radius + 2.5 * LOOK_EVERY * (member.topSpeed / member.ground)) / map.cellSize);
    const next = leadFrom(map, aim.chart, member, reading, steps);
    // Where the chart can only offer a step back to a vertex, the old lead is better.
    const isShort = next && distance(member, next) < 0.75 * map.cellSize;
    if (
      isShort &&
      lead &&
      !order.needsWay &&
      distance(member, lead) > Math.max(radius, 0.3 * map.cellSize) &&
      canWalk(planner, member, lead)
    )
      return true;
    return (
      next !== undefined &&
      this.take(member, order, reading.way, next, Math.max(0, reading.length - distance(member, next)))
    );
  }

  /** Is a straight line clear, and no dearer than the ground at its ends suggests? */
  private isWorthALine(member: Member, to: Point, atAnyPrice = false): boolean {
    const { planner } = member;
    const { map } = planner[STATE];
    if (!canWalk(planner, member, to)) return false;
    if (atAnyPrice) return true;
    if (this.holders.bar(member, [member, to])) return false;
    const length = distance(member, to) / map.cellSize;
    const price = map.terrain ? map.price(map.toSpace(member), map.toSpace(to)) : length;
    return (
      price <= 1.001 * length ||
      (length < IN_SIGHT / 4 && price <= (1.001 * length * member.ground) / map.cells.cheapest)
    );
  }

  private take(member: Member, order: Order, way: Waypoint, lead?: Point, restFromLead?: number): true {
    const isSame =
      !lead && !member.lead && !way.next && !member.way?.next && member.way && distance(way, member.way) === 0;
    if (!isSame) member.setWay(way, lead, restFromLead);
    if (member.state !== 'waiting') member.state = 'moving';
    order.needsWay = false;
    member.restAt(undefined);
    order.goalIndex = way.end.goalIndex;
    order.plannedFor = member.quarry && { x: member.quarry.x, y: member.quarry.y };
    order.aim.scouts = 1;
    return true;
  }

  /** A scout searches for the aim itself, and shares what it finds. */
  private search(member: Member, order: Order, isScout: boolean, planner: Planner = member.planner): void {
    const [own, options] = member.query();
    const { aim, stopsMade } = order;
    const isRound = planner !== member.planner;
    const goal = isScout && Array.isArray(aim.target) ? aim.target : own;
    order.needsWay = false;
    order.plannedFor = member.quarry && { x: member.quarry.x, y: member.quarry.y };
    // The limit is on the trip as it was ordered. A detour round other units does not end it.
    const maxCost = isRound || (order.goalIndex !== undefined && !member.quarry) ? undefined : options.maxCost;
    const search = planner.search(member.position, goal, { ...options, maxCost });
    const onDone = (route: Route): void => {
      this.jobs.delete(member);
      const now = member.order;
      if (!now || member.crossing || now.stopsMade !== stopsMade) member.replan();
      else if (route.status === 'no-path') this.refuse(member, order);
      else if (now === order && !isRound && this.holders.bar(member, listOf(wayOf(route)))) {
        order.isDetoured = true;
        order.goalIndex = route.goalIndex;
        this.search(member, order, isScout, this.holders.around(planner));
      } else this.follow(member, now, wayOf(route), isScout && now === order);
    };
    this.enqueue(member, search, onDone);
  }

  private refuse(member: Member, order: Order): void {
    if (member.order !== order) return;
    if (order.depth < 1) {
      // There is no way any deeper in.
      [order.depth, order.isDeepest] = [1, true];
      if (!member.way) member.replan();
      return;
    }
    member.state = 'blocked';
    member.setWay(undefined);
    order.goalIndex = undefined;
    member.restAt(member.position);
  }

  private follow(member: Member, order: Order, way: Waypoint, isScout: boolean): void {
    const { aim, needsWay, plannedFor } = order;
    const { scouts } = aim;
    // It may have walked on since it asked.
    const isAtStart = distance(member, way) === 0;
    const first =
      way.next && !way.next.byLink && way.stops === 0 && (isAtStart || canWalk(member.planner, member, way.next))
        ? way.next
        : way;
    if (first === way && !isAtStart && !canWalk(member.planner, member, way)) {
      member.replan(false);
      return;
    }
    this.take(member, order, first);
    [order.needsWay, order.plannedFor, aim.scouts] = [needsWay, plannedFor, scouts];
    order.isDetoured ||= way.end.kind === 'nearest';
    if (!isScout) return;
    aim.ways = [...aim.ways.slice(1 - MOST_WAYS), way];
    aim.chartDue = 0;
  }

  private chart(aim: Aim): void {
    const { world } = this;
    const { planner, target } = aim;
    const state = planner[STATE];
    const context = new SearchContext();
    const goals = target instanceof Member ? [target.position] : target;
    if (target instanceof Member)
      aim.ways = aim.ways.filter(
        (way) =>
          distance(way.end, target) <=
          DRIFT * way.rest + (aim.options.within ?? 0) + 2 * target.radius + planner.radius,
      );
    const units = [...aim.members].filter(({ order }) => order && (!order.settledAt || order.needsWay));
    const ways = [...goals.map((goal, index) => lastPoint(goal, 'goal', index)), ...aim.ways];
    const bodies = world.avoid && state.map.radius > 0 ? [...world.members].filter((member) => member !== target) : [];
    // Its lattice must be among the layers before they are brought up to date.
    state.map.useLattice();
    [aim.chartDue, aim.wantsChart] = [Infinity, false];
    const search = new SlicedSearch(
      drawChart(state.map, units, ways, bodies, context),
      context,
      Infinity,
      state.keeper.beforeEachSlice(context),
    );
    this.enqueue(aim, search, (chart) => {
      this.jobs.delete(aim);
      aim.chart = chart;
      aim.charts++;
      aim.chartDue = Math.min(
        aim.chartDue,
        world.clock + Math.max(CHART_EVERY, chart.values.length / FIELDS / VERTICES_A_SECOND),
      );
    });
  }

  private enqueue<R>(
    owner: Member | Aim,
    search: { run(budget?: Budget): R | undefined; cancel(): void },
    onDone: (result: R) => void,
  ): void {
    const onError = (error: unknown): never => {
      this.jobs.delete(owner);
      if (owner instanceof Member) owner.replan();
      else owner.chartDue = 0;
      throw error;
    };
    this.jobs.set(owner, {
      cancel: this.queue.enqueue(search, 0, onDone, onError),
      order: owner instanceof Member ? owner.order : undefined,
    });
  }
}

/** Is it so near its group's goal that it should make for its own place? `length` is that of its way to the goal. */
function isNearPlace(member: Member, { group, goalIndex }: Order, length?: number): boolean {
  const reach = group ? group.reach + 4 * member.radius + 2 * member.planner.grid.cellSize : -1;
  return (
    group !== undefined &&
    distance(member, group.goal) < reach &&
    (length === undefined ? goalIndex !== undefined : length < 1.5 * reach)
  );
}
