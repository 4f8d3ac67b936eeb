// All that a crowd knows, as plain data. Saving writes it as it is, so a field that is renamed or changes its meaning needs a new format.
import { checkAtLeast, checkPoint } from '../../grid/check.ts';
import { distance, norm, type Point } from '../../grid/point.ts';
import { STATE } from '../../grid/state.ts';
import type { Planner } from '../../planner/planner.ts';
import { type Goal, type QueryOptions, readQuery } from '../../planner/query.ts';
import type { Chart } from '../guidance/chart.ts';
import { Walker } from '../guidance/walker.ts';
import { listOf, type Waypoint } from '../guidance/way.ts';
import type { Body } from '../motion/body.ts';
import type { Crossing, Unit, UnitState } from '../unit.ts';

/** A goal that has moved by up to this share of the way to it is still much the same. */
export const DRIFT = 0.2;
/** An order that is given again within this many seconds comes from a button that is held down. */
const HELD_FOR = 0.3;
/** This many units with one aim share a chart. */
const SHARED_FROM = 8;

export interface World {
  readonly avoid: boolean;
  /** In the order in which they were added. */
  readonly members: Set<Member>;
  /** By their goals, as text. */
  readonly aims: Map<string, Aim[]>;
  readonly shared: Set<Aim>;
  /** Those who are in a link, those who hold, those who need a way, and those whose state has changed in this update, each with the one before. */
  readonly crossers: Set<Member>;
  readonly holders: Set<Member>;
  readonly needy: Set<Member>;
  readonly changed: Map<Member, UnitState>;
  /** How many units each planner has. */
  readonly planners: Map<Planner, number>;
  /** How many steps a second its units need, or NaN if that must be measured again; the greatest speed of any body, and the least radius. */
  stepsPerSecond: number;
  fastest: number;
  smallest: number;
  /** Nobody has moved or wanted to since the last order or edit. */
  isAsleep: boolean;
  /** The seconds that have been played. */
  clock: number;
  /** How many units, and how many aims, there have been. */
  added: number;
  ordered: number;
  /** It rises whenever something happens that may make room for one who waits. Without new orders and edits, that ends. */
  epoch: number;
  /** When it last rose, and when it last did for something other than a chase. */
  epochAt: number;
  stirredAt: number;
}

export function note(world: World, stirs = true): void {
  world.epoch++;
  world.epochAt = world.clock;
  world.isAsleep = false;
  if (stirs) world.stirredAt = world.clock;
}

/** What the units of one planner that are sent to one goal have in common. */
export interface Aim {
  readonly key: string;
  readonly planner: Planner;
  readonly target: Point[] | Member;
  /** Without `via`. */
  readonly options: QueryOptions;
  readonly members: Set<Member>;
  readonly seniority: number;
  /** The sum of the squared radii of those who rest there, and whether any has read the chart since it was drawn. */
  settledArea: number;
  wantsChart: boolean;
  /** Once it has had enough members, they share ways that some of them have searched for, and a chart. */
  isShared: boolean;
  ways: Waypoint[];
  chart: Chart | undefined;
  /** How many charts it has had, when the next is due, and how many members may search at once for what the last one lacks. */
  charts: number;
  chartDue: number;
  scouts: number;
}

/** The units of one `moveGroup`. */
export interface Group {
  readonly goal: Point;
  readonly size: number;
  /** Its options as text. */
  readonly shape: string;
  readonly isFormation: boolean;
  /** How far its places reach from the goal, and the speed that none exceeds. */
  readonly reach: number;
  readonly speed: number;
}

export interface Order {
  readonly aim: Aim;
  /** Orders that go on from each other have the same number. */
  readonly number: number;
  readonly isList: boolean;
  /** All its stops, and how many it has made. */
  readonly via: readonly Point[];
  stopsMade: number;
  readonly group: Group | undefined;
  /** Its own place in a group. One that a wall has moved keeps the `original`, to go back to. */
  place: (Point & { original?: Point }) | undefined;
  givenAt: number;
  goalIndex: number | undefined;
  /** Whether it needs a way, and since which chart. */
  needsWay: boolean;
  chartsSeen: number;
  /** Until then it follows a way of its own, and reads no chart. */
  aloneUntil: number;
  /** Where it was a while ago, and how far it could have walked since. */
  anchor: Point | undefined;
  adrift: number;
  /** Where its quarry was when it last asked for a way, and when it last measured its progress. */
  plannedFor: Point | undefined;
  measuredFor: Point | undefined;
  /** The share of its range that it makes for. It shrinks while others fill the rim. */
  depth: number;
  isDeepest: boolean;
  /** The least that it has had left to walk: ever, and since it last set off. For `futileFor` it has not bettered the second. */
  record: number;
  best: number;
  futileFor: number;
  /** How often it has set off in vain in the epoch `triedIn`, and when it may again. */
  tries: number;
  triedIn: number;
  retryAt: number;
  pardons: number;
  waitedAt: number;
  membersSeen: number;
  /** Where it came to rest, if it is as near as it can get. */
  settledAt: Point | undefined;
  /** Whether an edit or a holder has made it leave a better way. At rest: whether it has stopped short of its goal. */
  isDetoured: boolean;
  /** How often a wall has blocked its way. */
  obstructions: number;
  trades: number;
}

export function aimFor(
  world: World,
  planner: Planner,
  target: Point[] | Member,
  options: QueryOptions,
  seniority?: number,
): Aim {
  const { nearest = false, within = 0, escape = 0, maxCost = Infinity, sight } = options;
  const key =
    target instanceof Member ? String(target.id) : `${seniority ?? ''}/${target.map(({ x, y }) => `${x} ${y}`).join()}`;
  const isAlike = (other: QueryOptions): boolean =>
    other.nearest === nearest &&
    other.within === within &&
    other.escape === escape &&
    other.maxCost === maxCost &&
    other.sight === sight;
  const known = world.aims.get(key)?.find((aim) => aim.planner === planner && isAlike(aim.options));
  if (known) return known;
  const aim: Aim = {
    key,
    planner,
    target,
    options: { nearest, within, escape, maxCost, sight },
    members: new Set(),
    seniority: seniority ?? world.ordered++,
    settledArea: 0,
    wantsChart: false,
    isShared: false,
    ways: [],
    chart: undefined,
    charts: 0,
    chartDue: 0,
    scouts: 1,
  };
  world.aims.set(key, [...(world.aims.get(key) ?? []), aim]);
  return aim;
}

export class Member extends Walker implements Unit {
  readonly world: World;
  readonly velocity = { x: 0, y: 0 };
  order: Order | undefined = undefined;
  crossing: (Crossing & { progress: number; cost: number }) | undefined = undefined;
  steering: Point = { x: 0, y: 0 };
  /** Nothing means full speed in an eighth of a second. */
  acceleration: number | undefined = undefined;
  /** An edit has left it nowhere to stand. */
  isBuried = false;
  /** When it next looks round for a better line, and until when it pushes on and does not veer. */
  lookAt = 0;
  pushUntil = 0;
  /** Until then it steps towards the goal that it has in range, to make room for others. */
  movesUpUntil = 0;
  /** When it last measured its progress. */
  watchedAt = 0;
  /** It cannot catch its quarry before it next does. */
  isFarOff = false;
  private ownSpeed = 0;
  private ownState: UnitState = 'idle';

  constructor(world: World, id: number, planner: Planner, position: Point) {
    super(id, planner, position);
    this.world = world;
  }

  get state(): UnitState {
    return this.ownState;
  }

  set state(state: UnitState) {
    if (state === this.ownState) return;
    const { changed, holders } = this.world;
    if (!changed.has(this)) changed.set(this, this.ownState);
    if (state === 'holding') holders.add(this);
    else holders.delete(this);
    this.ownState = state;
    this.world.isAsleep = false;
  }

  get speed(): number {
    return this.ownSpeed;
  }

  set speed(speed: number) {
    this.checkPresent();
    if (checkAtLeast('speed', speed, 0) === this.ownSpeed) return;
    this.ownSpeed = speed;
    this.world.stepsPerSecond = NaN;
    note(this.world);
  }

  get position(): Point {
    return { x: this.x, y: this.y };
  }

  get goal(): Goal | Unit | undefined {
    const { order } = this;
    const target = order?.place ? [order.place] : order?.aim.target;
    if (!Array.isArray(target)) return target;
    const points = target.map(({ x, y }) => ({ x, y }));
    return order?.isList ? points : points[0];
  }

  get goalIndex(): number | undefined {
    return this.order?.goalIndex;
  }

  get path(): Point[] {
    const { order, way, lead, planner } = this;
    if (!order || !way) return [];
    const [from, onward] = [this.position, listOf(way).map(({ x, y }) => ({ x, y }))];
    // A chart gives only the next few steps. The rest is the route that the unit would take alone.
    const isWhole = !lead && way.end.kind !== 'open' && !(order.place && distance(order.place, way.end) > 0);
    if (!isWhole || !planner.isClear([this.crossing?.to ?? from, ...onward]))
      return planner.findPath(from, ...this.query()).path;
    const path = [from, ...(this.crossing ? [{ ...this.crossing.from }] : []), ...onward].filter(
      (point, index, all) => index === 0 || distance(point, all[index - 1]) > 0,
    );
    return path.length > 1 ? path : [];
  }

  moveTo(goal: Goal | Unit, options: QueryOptions = {}): void {
    const { world, planner } = this;
    this.checkPresent();
    const quarry = goal instanceof Member ? goal : undefined;
    if (quarry === this) throw new Error('A unit can only chase another unit, not itself.');
    if (quarry && quarry.world !== world) throw new Error('A unit can only chase another unit of the same crowd.');
    if (quarry && !world.members.has(quarry)) throw new Error('The unit that is to be chased has been removed.');
    const { given, via = [], isList } = readQuery(planner[STATE], quarry?.position ?? (goal as Goal), options);
    if (quarry) planner[STATE].require('within');
    this.give(aimFor(world, planner, quarry ?? [...given], options), isList, via);
  }

  stop(): void {
    this.checkPresent();
    this.dismiss('idle');
  }

  hold(): void {
    this.checkPresent();
    this.dismiss('holding');
  }

  steer(velocity: Point): void {
    this.checkPresent();
    this.steering = checkPoint('velocity', velocity);
    this.dismiss('steered');
    this.world.isAsleep = false;
    if (norm(this.steering.x, this.steering.y) > this.topSpeed) this.world.stepsPerSecond = NaN;
  }

  teleport(point: Point): void {
    this.checkPresent();
    const { x, y } = placeFor(this.planner, checkPoint('point', point));
    this.crossing = undefined;
    this.putAt({ x, y });
  }

  remove(): void {
    if (!this.world.members.has(this)) return;
    this.dismiss('idle');
    const { members, planners, aims, needy } = this.world;
    members.delete(this);
    needy.delete(this);
    if (planners.set(this.planner, (planners.get(this.planner) ?? 0) - 1).get(this.planner) === 0)
      planners.delete(this.planner);
    for (const { members: chasers } of aims.get(String(this.id)) ?? []) for (const chaser of chasers) chaser.stop();
    note(this.world);
    this.crossing = undefined;
    this.velocity.x = this.velocity.y = 0;
  }

  /** The goal and options of its own search. */
  query(): [Goal, QueryOptions] {
    const { aim, via, stopsMade, place, depth } = this.order as Order;
    const { target, options } = aim;
    const within =
      target instanceof Member
        ? Math.max(0.9 * depth * (options.within ?? 0), this.touchingRange(target))
        : depth * (options.within ?? 0);
    return [
      place ?? (target instanceof Member ? target.position : target),
      { ...options, within, via: stopsMade < via.length ? via.slice(stopsMade) : undefined },
    ];
  }

  /** How near the two middles are when it has caught a quarry. */
  touchingRange(quarry: Body): number {
    return Math.max(this.radius + quarry.radius, this.planner.grid.cellSize / 4);
  }

  /** A held button repeats an order in every frame. So one that differs little from the last goes on from it. */
  give(aim: Aim, isList: boolean, via: readonly Point[], group?: Group, place?: Point): void {
    const { world, order: old, state } = this;
    const isGoing = state === 'moving' || state === 'planning';
    const sameStops =
      old?.via.length === via.length && via.every((stop, index) => distance(stop, old.via[index]) === 0);
    if (old?.aim === aim && sameStops && (state !== 'arrived' || world.clock - old.givenAt <= HELD_FOR)) {
      old.givenAt = world.clock;
      return;
    }
    const [from, to] = [old?.place ?? old?.aim.target, place ?? aim.target].map((target) =>
      Array.isArray(target) ? target.at(0) : target,
    );
    const goesOn = isGoing && sameStops && !!from && !!to && distance(from, to) <= DRIFT * distance(this, to);
    const [{ way, lead, restFromLead, seniority }, stopsMade] = [this, goesOn ? old.stopsMade : 0];
    aim.members.add(this);
    this.restAt(undefined);
    if (old?.aim === aim) this.order = undefined;
    this.dismiss(goesOn ? state : this.isBuried ? 'blocked' : 'planning');
    note(world);
    world.needy.add(this);
    aim.isShared ||= aim.members.size >= SHARED_FROM && aim.options.maxCost === Infinity;
    if (aim.isShared) world.shared.add(aim);
    if (goesOn) this.setWay(way, lead, restFromLead);
    this.seniority = goesOn ? seniority : aim.seniority;
    this.quarry = aim.target instanceof Member ? aim.target : undefined;
    this.order = {
      aim,
      number: goesOn ? old.number : world.epoch,
      isList,
      via,
      stopsMade,
      group,
      place,
      givenAt: world.clock,
      goalIndex: undefined,
      needsWay: true,
      chartsSeen: aim.charts,
      // A goal that moves on before its chart is drawn would never get one. A unit's own search outlasts that.
      aloneUntil: goesOn && old.needsWay && old.givenAt < world.clock ? world.clock + HELD_FOR : 0,
      anchor: undefined,
      adrift: 0,
      plannedFor: undefined,
      measuredFor: undefined,
      depth: 1,
      isDeepest: false,
      record: Infinity,
      best: Infinity,
      futileFor: 0,
      tries: 0,
      triedIn: -1,
      retryAt: 0,
      pardons: 0,
      waitedAt: Infinity,
      membersSeen: 0,
      settledAt: undefined,
      isDetoured: false,
      obstructions: 0,
      trades: 0,
    };
  }

  /** Asks for a new way. It walks on along the old one meanwhile, if it `keepsWay`. */
  replan(keepsWay = true): void {
    const { order, state } = this;
    if (!order) return;
    if (!order.needsWay) order.chartsSeen = order.aim.charts;
    order.needsWay = true;
    this.world.needy.add(this);
    this.restAt(undefined);
    if (!keepsWay) this.setWay(undefined);
    if (state !== 'blocked' && !this.way) this.state = 'planning';
  }

  /** Notes where it has come to rest, or that it has set off. */
  restAt(point: Point | undefined): void {
    const { order, radius } = this;
    if (!order) return;
    order.aim.settledArea += (+!!point - +!!order.settledAt) * radius * radius;
    order.settledAt = point;
  }

  /** Puts it at a point that it has not walked to. */
  putAt({ x, y }: Point): void {
    const { order } = this;
    [this.x, this.y, this.vx, this.vy, this.restlessFor, this.isBuried] = [x, y, 0, 0, 0, false];
    this.world.stepsPerSecond = NaN;
    note(this.world);
    if (order) order.record = order.best = Infinity;
    this.replan(false);
  }

  /** It has nowhere to stand, and so stays where it is. */
  bury(): void {
    this.isBuried = true;
    this.setWay(undefined);
    if (this.order) this.state = 'blocked';
  }

  private dismiss(state: UnitState): void {
    const { world, order } = this;
    this.restAt(undefined);
    if (order?.aim.members.delete(this) && order.aim.members.size === 0) {
      const others = world.aims.get(order.aim.key)?.filter((aim) => aim !== order.aim) ?? [];
      world.shared.delete(order.aim);
      if (others.length > 0) world.aims.set(order.aim.key, others);
      else world.aims.delete(order.aim.key);
    }
    if (order || state !== this.state) note(world);
    this.state = state;
    this.order = this.quarry = undefined;
    this.isFarOff = false;
    this.seniority = Infinity;
    this.veer = this.stalledFor = this.movesUpUntil = 0;
    this.setWay(undefined);
  }

  private checkPresent(): void {
    if (!this.world.members.has(this)) throw new Error('This unit has been removed. Add a new one.');
  }
}

/** The point itself, or the nearest at which the planner's agent fits. */
export function placeFor(planner: Planner, point: Point): Point {
  const place = planner.isClear([point]) ? point : planner.nearestPoint(point);
  if (!place) throw new RangeError('There is no place on the grid where this unit fits.');
  return place;
}
