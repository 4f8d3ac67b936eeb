// A unit as its crowd knows it. `Unit` is the handle that a game holds.
import type { Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import type { Goal, QueryOptions } from '../../planner/query.ts';
import { Walker } from '../guidance/walker.ts';
import type { Waypoint } from '../guidance/way.ts';
import type { Body } from '../motion/body.ts';
import { BLOCKER, IS_STALE, RECORD } from '../motion/records.ts';
import type { Knot } from '../standstill/knots.ts';
import type { Unit } from '../unit.ts';
import type { Order } from './order.ts';
import type { World } from './world.ts';

/**
 * - `'idle'`: it has no order.
 * - `'planning'`: it waits for a path.
 * - `'moving'`: it is on its way, however slowly the others let it go.
 * - `'arrived'`: it is at its goal; or in range and in sight, if the order asks that; or in a heap of those who have arrived there.
 * - `'waiting'`: other bodies keep it from its goal, or it lets one pass. It stands still, and goes on when there is room.
 * - `'blocked'`: no path leads to its goal. It goes on when an edit opens one.
 * - `'holding'` and `'steered'`: after `hold` and `steer`.
 */
export type UnitState = 'idle' | 'planning' | 'moving' | 'arrived' | 'waiting' | 'blocked' | 'holding' | 'steered';

/** A unit's way through a link, for a game to animate. */
export interface Crossing {
  readonly from: Point;
  readonly to: Point;
  readonly id: string | undefined;
  /** From 0 to 1. */
  readonly progress: number;
}

export type Label = number | string | undefined;

export class Member extends Walker {
  readonly world: World;
  readonly unit: Unit;
  speed = 0;
  /** Nothing means full speed in an eighth of a second. */
  acceleration: number | undefined = undefined;
  /** Nothing means its area. */
  givenMass: number | undefined = undefined;
  team: Label = undefined;
  layer: Label = undefined;
  mass = 1;
  teamNumber = 0;
  layerNumber = 0;

  order: Order | undefined = undefined;
  /** The one that its order chases. */
  quarry: Member | undefined = undefined;
  /** The number of its order. The lower has the right of way. */
  seniority = Infinity;
  steering: Point | undefined = undefined;
  /** The velocity of a knock-back, and the seconds in which that fades. */
  knock: (Point & { secondsLeft: number }) | undefined = undefined;
  crossing: (Crossing & { progress: number; cost: number }) | undefined = undefined;
  /** An edit has left it nowhere to stand. */
  isBuried = false;
  /** When it next looks round. */
  lookAt = 0;
  /** It cannot catch its quarry before then. */
  isFarOff = false;

  /** The body that holds it up. */
  waitsFor: Member | undefined = undefined;
  /** It wants a search that will get it past that body: round it, or by having it make way. */
  asksFor: 'detour' | 'room' | undefined = undefined;
  /** It has left its way to let that body pass. */
  isMakingWay = false;
  knot: Knot | undefined = undefined;
  /** Its way is not its order's, but makes room for another or is a move of a knot. */
  isLed = false;
  /** Walls leave no room to walk past it. */
  isInPass = false;
  private ownState: UnitState = 'idle';

  constructor(world: World, id: number, planner: Planner, position: Point, makeUnit: (member: Member) => Unit) {
    super(world.throng, id, planner, position);
    this.world = world;
    this.unit = makeUnit(this);
  }

  get state(): UnitState {
    return this.ownState;
  }

  set state(state: UnitState) {
    if (state === this.ownState) return;
    const { world } = this;
    if (!world.changed.has(this)) world.changed.set(this, this.ownState);
    this.ownState = state;
    this.mark(IS_STALE);
    world.activeAt = world.clock;
  }

  /** On ground of cost 1. */
  get topSpeed(): number {
    return Math.min(this.speed, this.order?.group?.speed ?? Infinity);
  }

  /** It has an order, and has not come to rest. */
  get isOnItsWay(): boolean {
    const { ownState } = this;
    return ownState === 'moving' || ownState === 'waiting' || ownState === 'planning';
  }

  /** The nearest body that stands right in front of it. This holds only until the step is over. */
  get blocker(): Member | undefined {
    const at = this.get(BLOCKER);
    return at < 0 ? undefined : this.world.throng.bodies[at / RECORD];
  }

  get isSolid(): boolean {
    return this.hasSize && this.world.avoid;
  }

  canMeet(other: Member): boolean {
    const isThere = other.isSolid && !other.crossing && !other.isBuried;
    return other !== this && isThere && this.isSolid && other.layer === this.layer;
  }

  /** The goal and options of its own search. */
  query(): [Goal, QueryOptions] {
    const { aim, via, stopsMade, place, goalIndex } = this.order as Order;
    const { quarry, goals, options } = aim;
    const within = quarry ? Math.max(0.9 * options.within, this.touchingRange(quarry)) : options.within;
    // The limit is on the trip as it was ordered. A detour does not end it.
    const maxCost = goalIndex !== undefined && !quarry ? undefined : options.maxCost;
    const stops = stopsMade < via.length ? via.slice(stopsMade) : undefined;
    return [place ?? quarry?.position ?? goals, { ...options, within, maxCost, via: stops }];
  }

  /** How near the two middles are when it has caught a quarry. */
  touchingRange(quarry: Body): number {
    return Math.max(this.radius + quarry.radius, this.planner.grid.cellSize / 4);
  }

  /** Takes a way to its goal. */
  follow(way: Waypoint, isTight = false): void {
    const order = this.order as Order;
    this.setWay(way, isTight);
    if (this.state !== 'waiting') this.state = 'moving';
    order.needsWay = false;
    order.restsAt = undefined;
    order.goalIndex = way.end.goalIndex;
    order.plannedFor = order.aim.quarry?.position;
  }

  /** Asks for a new way. It walks on along the old one meanwhile, if it `keepsWay`. */
  replan(keepsWay = true): void {
    if (this.order) this.order.obstacles = [];
    this.findWayAgain(keepsWay);
  }

  /** The same, but the bodies that it was going round are still in its way. */
  findWayAgain(keepsWay = true): void {
    const { order } = this;
    if (!order) return;
    order.needsWay = true;
    order.restsAt = undefined;
    this.world.needy.add(this);
    this.mark(IS_STALE);
    if (this.isLed) return;
    if (!keepsWay) this.setWay(undefined);
    if (this.isMakingWay || this.state === 'blocked') return;
    this.waitsFor = this.asksFor = undefined;
    this.state = this.way ? 'moving' : 'planning';
  }

  /** Sends it along a way that is not its order's, to make room for another or as a move of a knot. */
  lead(way: Waypoint): void {
    const { order, world } = this;
    const isOnDetour = this.state === 'moving' && this.isTight;
    this.isLed = true;
    this.setWay(way, true);
    this.asksFor = undefined;
    this.forgetStall();
    world.activeAt = world.clock;
    if (!order || this.state === 'blocked') return;
    if (!isOnDetour) order.obstacles = [];
    this.findWayAgain();
    this.state = 'moving';
  }

  /** It keeps off its own way until another has passed. */
  makeWayFor(passer: Member): void {
    this.isMakingWay = true;
    this.mark(IS_STALE);
    this.waitsFor = passer;
    if (this.isOnItsWay && !this.isLed) this.state = 'waiting';
  }

  /** It is led no further, and goes back to its order. */
  endLead(): void {
    if (!this.isLed) return;
    this.isLed = false;
    this.setWay(undefined);
    this.forgetStall();
    if (!this.isOnItsWay) return;
    this.state = 'waiting';
    this.findWayAgain();
  }

  /** It no longer makes way, waits, or is part of a knot. */
  release(): void {
    if (this.knot) this.knot.dissolve();
    this.isMakingWay = false;
    this.mark(IS_STALE);
    this.waitsFor = this.asksFor = undefined;
    this.endLead();
    if (this.state === 'waiting') this.state = this.way ? 'moving' : 'planning';
  }

  /** Puts it at a point that it has not walked to. */
  putAt(point: Point): void {
    const { order, world } = this;
    this.placeAt(point);
    this.isBuried = false;
    world.neighbours.forget();
    world.stir();
    this.release();
    if (order) order.record = Infinity;
    this.replan(false);
  }

  /** It has nowhere to stand, and so stays where it is. */
  bury(): void {
    this.release();
    this.isBuried = true;
    this.knock = undefined;
    this.setWay(undefined);
    if (this.order) this.state = 'blocked';
  }
}

/** The point itself, or the nearest at which the planner's agent fits. */
export function placeFor(planner: Planner, point: Point): Point {
  const place = planner.isClear([point]) ? point : planner.nearestPoint(point);
  if (!place) throw new RangeError('There is no place on the grid where this unit fits.');
  return place;
}
