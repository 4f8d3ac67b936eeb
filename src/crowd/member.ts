// A unit's orders: it asks for routes, takes links, and decides when it has arrived.
import { checkAtLeast } from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import { linkBetween } from '../geometry/is-clear.ts';
import type { PathQueue } from '../planner/path-queue.ts';
import type { Planner } from '../planner/planner.ts';
import { type Goal, type QueryOptions, readQuery } from '../planner/query.ts';
import type { Route } from '../planner/route.ts';
import type { Body } from './body.ts';
import type { Waypoint } from './course.ts';
import { areInTouch } from './right-of-way.ts';
import type { Crossing, Unit, UnitState } from './unit.ts';
import { canWalk, groundCost } from './walls.ts';

/** A unit that plans again walks on meanwhile, for up to this many cells. */
const WALKS_ON = 3;
/** A goal or a quarry that has moved by up to this share of the way to it is still much the same. */
const DRIFT = 0.2;
/** A chase aims at this share of its range, so that the quarry is still in range when the chaser gets there. */
const CHASE_AIM = 0.85;
/** In a crowd, a stop or a link counts as reached from this many radii. */
const NEAR_ENOUGH = 2;
/** The delay at which a unit settles for where it is, among others who were sent to the same place. */
const SETTLES_AFTER = 2;

/** Bodies are squeezed when they are this share of their summed radii apart. */
const SQUEEZED = 0.8;
/** A unit of a group asks this many others at most to move up. */
const MOST_HANDOVERS = 12;

/** What a unit needs of its crowd. */
export interface Host {
  readonly queue: PathQueue;
  readonly members: Map<Body, Member>;
  nextOrderNumber(): number;
}

export interface Order {
  goal: Point[] | Member;
  readonly options: QueryOptions;
  /** The stops that it has not made yet. */
  readonly via: Point[];
  /** The units of one `moveGroup` share it. */
  readonly group?: { readonly goal: Point; readonly size: number };
  /** Where the last route ends, and where the quarry was when that was asked for. */
  end?: Point;
  quarryWas?: Point;
  isPartial?: boolean;
  /** Since the search under way began: whether edits may have opened a way, and whether the goal has been moved a little. */
  hasEased?: boolean;
  hasMoved?: boolean;
}

export class Member implements Unit {
  readonly body: Body;
  readonly velocity = { x: 0, y: 0 };
  state: UnitState = 'idle';
  order: Order | undefined;
  crossing: (Crossing & { progress: number; cost: number }) | undefined;
  private readonly host: Host;
  private ownSpeed = 0;
  private delayAtGoal = 0;
  private handovers = 0;
  /** Set while a search is in the queue. */
  private withdraw: (() => void) | undefined;

  constructor(host: Host, body: Body, speed: number) {
    this.host = host;
    this.body = body;
    this.speed = speed;
  }

  get planner(): Planner {
    return this.body.planner;
  }

  get radius(): number {
    return this.body.radius;
  }

  get speed(): number {
    return this.ownSpeed;
  }

  set speed(speed: number) {
    this.ownSpeed = checkAtLeast('speed', speed, 0);
  }

  get position(): Point {
    return { x: this.body.x, y: this.body.y };
  }

  get path(): Point[] {
    const points = [this.body, ...this.body.course.list()].map(({ x, y }) => ({ x, y }));
    const path = points.filter((point, index) => index === 0 || distance(point, points[index - 1]) > 0);
    return path.length > 1 ? path : [];
  }

  get isSearching(): boolean {
    return this.withdraw !== undefined;
  }

  moveTo(goal: Goal | Unit, options: QueryOptions = {}): void {
    this.give(this.orderFor(goal, options), this.host.nextOrderNumber());
  }

  stop(): void {
    this.order = this.body.quarry = undefined;
    this.halt('idle');
  }

  remove(): void {
    this.stop();
    this.host.members.delete(this.body);
    this.crossing = undefined;
    this.velocity.x = this.velocity.y = 0;
  }

  /** Checks and copies what the caller gave, and changes nothing. */
  orderFor(goal: Goal | Unit, options: QueryOptions): Order {
    const { members } = this.host;
    if (!members.has(this.body)) throw new Error('This unit has been removed. Add a new one.');
    const quarry = goal instanceof Member ? goal : undefined;
    if (quarry && (quarry === this || !members.has(quarry.body)))
      throw new Error('A unit can only chase another unit of the same crowd.');
    const { given, via = [] } = readQuery(this.planner.state, quarry?.position ?? (goal as Goal), options);
    if (quarry) this.planner.state.require('within');
    return { goal: quarry ?? [...given], options: { ...options }, via: [...via] };
  }

  /** A held mouse button repeats an order in every frame. So one that differs little from the last goes on from it. */
  give(order: Order, seniority: number): void {
    const { body } = this;
    const old = this.state === 'moving' || this.state === 'planning' ? this.order : undefined;
    const shift = old ? shiftBetween(old, order) : Infinity;
    if (shift === 0 && !old?.group && !order.group) return;
    this.order = order;
    this.handovers = 0;
    body.quarry = order.goal instanceof Member ? order.goal.body : undefined;
    if (!Array.isArray(order.goal) || !(shift <= DRIFT * distance(body, order.goal[0] ?? body))) {
      const { delay } = body;
      body.seniority = body.rank = seniority;
      this.halt('planning');
      body.delay = delay;
    }
    if (this.isSearching) order.hasMoved = true;
    else this.plan();
  }

  /** Asks for a new route, from a little way ahead on the old one. In a link, that waits until it comes out. */
  plan(): void {
    const { order, body, planner } = this;
    this.withdraw?.();
    this.withdraw = undefined;
    if (this.crossing) body.course.reset();
    if (!order || this.crossing) return;
    order.hasEased = order.hasMoved = false;
    const start = body.course.cutShort(body, WALKS_ON * planner.grid.cellSize);
    const options = { ...order.options, via: order.via.length > 0 ? order.via : undefined };
    if (order.goal instanceof Member) {
      order.quarryWas = order.goal.position;
      options.within = CHASE_AIM * this.rangeOf(order.goal);
    }
    const goal = order.goal instanceof Member ? order.goal.position : order.goal;
    const search = planner.search(start, goal, options);
    const fail = (error: unknown): never => {
      this.halt('blocked');
      throw error;
    };
    this.withdraw = this.host.queue.enqueue(search, 0, this.follow.bind(this), fail);
  }

  /** Puts it at a point that it has not walked to. */
  place({ x, y }: Point): void {
    const { body } = this;
    [body.x, body.y, body.isAwake] = [x, y, true];
  }

  /** Before the searches of an update. */
  watchQuarry(): void {
    const { order, body } = this;
    if (!(order?.goal instanceof Member) || this.isSearching || this.crossing) return;
    const quarry = order.goal.body;
    if (!this.host.members.has(quarry)) {
      this.stop();
      return;
    }
    const drift = distance(order.quarryWas ?? quarry, quarry);
    if (this.state === 'arrived' && (this.hasCaught(order) || (drift < body.radius && order.end))) return;
    if (
      drift > (this.state === 'blocked' ? quarry.radius : DRIFT * distance(body, quarry)) ||
      (this.state === 'arrived' && !order.end)
    )
      this.plan();
  }

  /** Before a step. */
  setPace(): void {
    const { body } = this;
    body.isWalking = this.state === 'moving' && !this.crossing && this.speed > 0;
    body.pace = body.isWalking ? this.speed / groundCost(body.planner, body) : 0;
  }

  /** After a step. */
  react(seconds: number): void {
    const { body, order, crossing } = this;
    const next = body.course.ahead();
    if (crossing) this.cross(crossing, seconds);
    else if (!order || !next || !body.isWalking) return;
    else if (this.hasCaught(order)) this.arrive(order);
    else if (this.isSearching || !this.isCrowdedOut(order)) this.reach(next, order);
    else if (!this.handOver(order)) this.arrive(order);
  }

  /** Acts on the next waypoint, if the unit has come to it. */
  private reach(next: Waypoint, order: Order): void {
    const { body } = this;
    const after = body.course.ahead(1);
    const gap = distance(body, next);
    const mayStopShort = body.isDeflected && (after ? next.stops > 0 || after.byLink : false);
    if (gap > (mayStopShort ? NEAR_ENOUGH * body.radius : 0)) return;
    order.via.splice(0, next.stops);
    next.stops = 0;
    if (after?.byLink) this.enterLink(next, after);
    else if (after) return;
    else if (this.isSearching) this.state = 'planning';
    else if (order.quarryWas && body.quarry && distance(order.quarryWas, body.quarry) > 0) this.plan();
    else this.arrive(order);
  }

  private follow(route: Route): void {
    const order = this.order as Order;
    this.withdraw = undefined;
    if (route.status === 'no-path') this.halt('blocked');
    else {
      this.body.course.extend(route);
      order.end = route.path[route.path.length - 1];
      order.isPartial = route.status === 'partial';
      this.state = 'moving';
    }
    if (order.hasMoved || (order.hasEased && route.status !== 'found')) this.plan();
  }

  private halt(state: UnitState): void {
    this.withdraw?.();
    this.withdraw = undefined;
    this.state = state;
    this.body.course.reset();
    this.body.delay = 0;
  }

  private arrive(order: Order): void {
    if (this.hasCaught(order)) order.end = undefined;
    this.halt('arrived');
  }

  private rangeOf(quarry: Member): number {
    const touching = Math.max(this.radius + quarry.radius, this.planner.grid.cellSize / 4) / CHASE_AIM;
    return Math.max(this.order?.options.within ?? 0, touching);
  }

  private hasCaught({ goal, via, options }: Order): boolean {
    // Whether it has the quarry in sight, only a route can tell.
    return (
      goal instanceof Member &&
      via.length === 0 &&
      !options.sight &&
      distance(this.body, goal.body) <= this.rangeOf(goal)
    );
  }

  /** A delay in some jam on the way says nothing about the room at the goal, so this one is counted apart. */
  private isCrowdedOut(order: Order): boolean {
    const { body } = this;
    const isHeldUp = body.delay > 0 && order.via.length === 0;
    const rivals = isHeldUp ? this.rivalsInTouch(order) : [];
    const isAllButThere = body.course.size === 1 && body.course.lengthFrom(body) < NEAR_ENOUGH * body.radius;
    const added = rivals.length > 0 || isAllButThere ? body.lastDelay : 0;
    this.delayAtGoal = isHeldUp ? Math.max(0, this.delayAtGoal + added) : 0;
    // To push on would only squeeze more into a place that is full.
    if (rivals.some((rival) => distance(rival, body) < SQUEEZED * (rival.radius + body.radius))) return true;
    return this.delayAtGoal > SETTLES_AFTER;
  }

  /** Those who have arrived at the same place. */
  private rivalsInTouch(order: Order): Body[] {
    const { body } = this;
    return body.neighbors.filter((neighbor) => {
      const { state, order: other } = this.host.members.get(neighbor) as Member;
      return (
        state === 'arrived' &&
        other &&
        areInTouch(body, neighbor) &&
        areRivals(order, other, body.radius + neighbor.radius)
      );
    });
  }

  /** Sends one of its group who stands in the way on to its own place, and takes that one's instead. */
  private handOver(order: Order): boolean {
    const { body } = this;
    const next = body.course.ahead();
    if (
      !order.group ||
      !next ||
      body.course.lengthFrom(body) < NEAR_ENOUGH * body.radius ||
      this.handovers === MOST_HANDOVERS
    )
      return false;
    const other = body.neighbors
      .filter((neighbor) => neighbor.planner === body.planner && areInTouch(body, neighbor))
      .filter(({ x, y }) => (x - body.x) * (next.x - body.x) + (y - body.y) * (next.y - body.y) > 0)
      .map((neighbor) => this.host.members.get(neighbor) as Member)
      .find(({ state, order: its }) => state === 'arrived' && its?.group === order.group);
    if (!other) return false;
    [this.order, other.order] = [other.order, order];
    for (const member of [this, other]) {
      member.handovers++;
      member.delayAtGoal = 0;
      member.halt('planning');
      member.plan();
    }
    return true;
  }

  private enterLink(from: Point, to: Point): void {
    // Two who chase each other would change ends for ever.
    const coming = this.order?.goal instanceof Member ? this.order.goal.crossing : undefined;
    if (coming && distance(coming.to, from) === 0) return;
    const link = linkBetween(this.planner.state.map, from, to);
    if (!link) {
      this.plan();
      return;
    }
    this.body.course.pass();
    this.body.isAway = true;
    const [near, far] = [from, to].map(({ x, y }) => ({ x, y }));
    this.place(near);
    this.crossing = { from: near, to: far, id: link.id, progress: 0, cost: link.cost };
    this.cross(this.crossing, 0);
  }

  private cross(crossing: Crossing & { progress: number; cost: number }, seconds: number): void {
    const { body } = this;
    crossing.progress += crossing.cost > 0 ? (this.speed * seconds) / crossing.cost : 1;
    if (crossing.progress < 1) return;
    crossing.progress = 1;
    this.crossing = undefined;
    body.isAway = false;
    body.delay = 0;
    // If the far end has been built over meanwhile, it stays where it was.
    const fits = canWalk(body.planner, crossing.to, crossing.to);
    if (fits) this.place(crossing.to);
    const next = body.course.ahead();
    if (next) next.byLink = false;
    if (fits && next && body.planner.isClear([body, ...body.course.list()])) return;
    body.course.reset();
    if (this.order) this.state = 'planning';
    this.plan();
  }
}

/** Do two orders lead to one place? */
function areRivals(a: Order, b: Order, reach: number): boolean {
  if (a.goal === b.goal || (a.group && a.group === b.group)) return true;
  const [first, second] = [a, b].map(({ goal }) => (goal instanceof Member || goal.length !== 1 ? undefined : goal[0]));
  const areNear = (p?: Point, q?: Point): boolean => !!p && !!q && distance(p, q) < reach;
  return areNear(a.end, b.end) || areNear(first, second);
}

/** How far the goal of one order lies from that of another, or Infinity if they differ in any other way. */
function shiftBetween(a: Order, b: Order): number {
  const [first, second] = [a, b].map(({ options }) => JSON.stringify({ ...options, sight: undefined }));
  if (first !== second || a.options.sight !== b.options.sight || a.via.length !== b.via.length) return Infinity;
  const [{ goal: from }, { goal: to }] = [a, b];
  if (from instanceof Member || to instanceof Member) return from === to ? 0 : Infinity;
  if (a.group && b.group) return distance(a.group.goal, b.group.goal);
  return from.length === to.length ? Math.max(0, ...from.map((goal, index) => distance(goal, to[index]))) : Infinity;
}
