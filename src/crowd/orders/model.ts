// What a crowd is made of: its world, its members and their orders. They refer to each other, and so are declared together.
import type { Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import type { Goal, QueryOptions } from '../../planner/query.ts';
import { Walker } from '../guidance/walker.ts';
import { lastPoint, type Waypoint, wayThrough } from '../guidance/way.ts';
import type { Body } from '../motion/body.ts';
import { BLOCKER, IS_STALE, RECORD } from '../motion/records.ts';
import { Throng } from '../motion/throng.ts';
import { isBeyondWindow } from '../motion/walls.ts';
import { GridWatch } from './grid-watch.ts';
import { Neighbours } from './neighbours.ts';

/** Once nobody has got anywhere for this many seconds, nothing more is tried, and those who are held up wait. */
const GIVES_UP_AFTER = 15;
/**
 * A crowd sleeps once nobody has moved for this many seconds.
 * By then every unit has looked round since the last change.
 */
const FALLS_ASLEEP_AFTER = 0.5;

/** All that the units of one crowd share. */
export class World {
  readonly avoid: boolean;
  /** The seconds that have been played. */
  clock = 0;
  /** How many units, and how many orders, there have been. */
  added = 0;
  ordered = 0;
  /**
   * When something last happened that was not a chase: an order, an edit, or a unit getting further than ever before.
   */
  stirredAt = 0;
  /** When a chaser last got nearer than it had been since then. */
  chasedAt = 0;
  /** When anything last moved or changed. */
  activeAt = 0;
  /** When the heaps are next worked out. */
  heapsDue = 0;
  /** A group that goes together may have lost its slowest unit. */
  hasRegrouped = true;
  readonly knots = new Set<Tie>();
  readonly edits = new GridWatch();
  /** Those who are idle because their quarry was removed. The next update tells the game so. */
  readonly bereft = new Set<Member>();

  // The rest follows from the units.
  /** In the order in which they were added. */
  readonly members = new Set<Member>();
  readonly throng: Throng<Member> = new Throng<Member>();
  readonly neighbours: Neighbours<Member> = new Neighbours<Member>(this.throng);
  /** By their goals, as text. */
  readonly aims = new Map<string, Aim[]>();
  /** Those whose goals must be in sight. */
  readonly sightedAims = new Set<Aim>();
  /** Those with enough members for a chart. */
  readonly sharedAims = new Set<Aim>();
  /** Those who need a way, or have a question. */
  readonly needy = new Set<Member>();
  /** Those whose state has changed in this update, each with the one before. */
  readonly changed = new Map<Member, UnitState>();
  /** A number for each team, which motion can compare. */
  readonly teams = new Map<Label, number>();
  private roll: { all: Member[]; planners: Planner[]; layerCount: number } | undefined;

  constructor(avoid: boolean) {
    this.avoid = avoid;
  }

  get all(): readonly Member[] {
    return this.callRoll().all;
  }

  get layerCount(): number {
    return this.callRoll().layerCount;
  }

  get planners(): readonly Planner[] {
    return this.callRoll().planners;
  }

  get hasGivenUp(): boolean {
    return this.clock > Math.max(this.stirredAt, this.chasedAt) + GIVES_UP_AFTER;
  }

  get isAsleep(): boolean {
    return this.clock > this.activeAt + FALLS_ASLEEP_AFTER && this.needy.size === 0;
  }

  stir(): void {
    this.stirredAt = this.activeAt = this.clock;
  }

  /** Call it when a unit has come, gone, or got another planner. */
  forgetRoll(): void {
    this.roll = undefined;
    this.neighbours.forget();
  }

  private callRoll(): NonNullable<World['roll']> {
    if (this.roll) return this.roll;
    const all = [...this.members];
    const layers = new Map<Label, number>();
    for (const member of all) {
      const number = numberIn(layers, member.layer);
      if (number !== member.layerNumber) member.mark(IS_STALE);
      member.layerNumber = number;
    }
    return (this.roll = { all, planners: [...new Set(all.map(({ planner }) => planner))], layerCount: layers.size });
  }
}

/** Numbers labels in the order in which they come. */
export function numberIn(numbers: Map<Label, number>, label: Label): number {
  const number = numbers.get(label) ?? numbers.size;
  numbers.set(label, number);
  return number;
}

/** The options of a query without `via`, with their defaults filled in. */
export type AimOptions = Record<'nearest' | 'within' | 'escape' | 'maxCost', number> & Pick<QueryOptions, 'sight'>;

/** What the units of one planner that are sent to one goal have in common. */
export interface Aim {
  readonly key: string;
  readonly planner: Planner;
  /** A chase has none. */
  readonly goals: readonly Point[];
  readonly quarry: Member | undefined;
  readonly options: AimOptions;
  /** The number of the first order to it. Where there is no room to pass, the older order goes first. */
  readonly seniority: number;
  readonly members: Set<Member>;
  /** Ways that some of them have searched for, which a chart leads the others to, and when the next chart is due. */
  ways: Waypoint[];
  chartDue: number;
  /** Enough of them were on their way for the last chart that was due. */
  isCharted: boolean;
}

/** The units of one `moveGroup`. */
export interface Group {
  readonly goal: Point;
  readonly size: number;
  /** Its options as text, by which a repeated order is known. */
  readonly shape: string;
  readonly formation: 'none' | 'kept' | 'given';
  /** The speed that none exceeds. It is finite only if they go `together`. */
  speed: number;
  /** How far its places reach from the goal. Nothing until they have been given out. */
  reach: number | undefined;
}

/** A body that was in a unit's way, as it was then. */
export interface Sighting extends Point {
  /** Nothing once it has been removed and the crowd has been loaded again. */
  readonly member: Member | undefined;
  readonly state: UnitState;
}

export class Order {
  aim: Aim;
  /** Whether its goals were given as a list. */
  isList = false;
  /** All its stops, and how many it has made. */
  via: readonly Point[] = [];
  stopsMade = 0;
  givenAt = 0;
  goalIndex: number | undefined = undefined;

  group: Group | undefined = undefined;
  /** Its offset in a formation. */
  offset: Point | undefined = undefined;
  /** Its own place in a group. If a wall has moved that, `homePlace` is where it goes back to. */
  place: Point | undefined = undefined;
  homePlace: Point | undefined = undefined;

  needsWay = true;
  /** It searches for itself, and reads no chart. */
  isAlone = false;
  /** The last chart showed a jam ahead of it. */
  isJammed = false;
  /** Where its quarry was when its way was found. */
  plannedFor: Point | undefined = undefined;
  /** When it looks for a better way, since an edit may have opened one. */
  reviewAt = Infinity;
  /** The bodies that it goes round, or waits for. It plans again when one of them has gone. */
  obstacles: readonly Sighting[] = [];

  /** The least that it has had left to walk, and since when; and the most that a detour has left it. */
  record = Infinity;
  recordSince = 0;
  longestDetour = 0;

  /** Once it has come to rest: the point that it was making for, and whether that is short of its goal. */
  restsAt: Point | undefined = undefined;
  isShort = false;
  /** How far the heap that it rests in would reach if it were round. */
  heapRadius = 0;

  constructor(aim: Aim) {
    this.aim = aim;
  }

  get hasStopsLeft(): boolean {
    return this.stopsMade < this.via.length;
  }

  /** It ends at some distance from its goal, and so makes no heap. */
  get hasRange(): boolean {
    return this.aim.quarry !== undefined || this.aim.options.within > 0;
  }
}

export interface KnotMove {
  readonly member: Member;
  readonly way: readonly Point[];
  hasBegun: boolean;
}

/** A knot that is being undone. */
export interface Tie {
  readonly members: readonly Member[];
  readonly goalless: readonly Member[];
  readonly moves: readonly KnotMove[];
  advance(): void;
  dissolve(): void;
}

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

/** A unit as its crowd knows it. `Unit` is the handle that a game holds. */
export class Member extends Walker {
  readonly world: World;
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
  /** The one that its order chases. It is kept here too, since a horde asks for it in every frame. */
  quarry: Member | undefined = undefined;
  /** The number of its order. The lower has the right of way. */
  seniority = Infinity;
  steering: Point | undefined = undefined;
  /** The velocity of a knock-back, and the seconds in which that fades. */
  knock: (Point & { secondsLeft: number }) | undefined = undefined;
  crossing: (Crossing & { progress: number; cost: number }) | undefined = undefined;
  /** An edit has left it nowhere to stand, or it is outside the frame. */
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
  knot: Tie | undefined = undefined;
  /** Its way is not its order's, but makes room for another or is a move of a knot. */
  isLed = false;
  /** Walls leave no room to walk past it. */
  isInPass = false;
  private ownState: UnitState = 'idle';

  constructor(world: World, id: number, planner: Planner, position: Point) {
    super(world.throng, id, planner, position);
    this.world = world;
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

  /** May it be given a way now? */
  get isFree(): boolean {
    return !this.isLed && !this.crossing && !this.isBuried;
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
  lead(points: readonly Point[]): void {
    const { order, world } = this;
    const isOnDetour = this.state === 'moving' && this.isTight;
    this.isLed = true;
    this.setWay(wayThrough(points.slice(0, -1), lastPoint(points[points.length - 1], 'goal', 0)), true);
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
    if (isBeyondWindow(this.planner, point)) this.bury();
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

/**
 * The point itself, or the nearest at which the planner's agent fits.
 * Beyond a window, nobody can tell yet where that is.
 */
export function placeFor(planner: Planner, point: Point): Point {
  const place = isBeyondWindow(planner, point) || planner.isClear([point]) ? point : planner.nearestPoint(point);
  if (!place) throw new RangeError('There is no place on the grid where this unit fits.');
  return place;
}
