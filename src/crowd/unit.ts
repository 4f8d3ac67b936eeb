import { angleOf, directionOf } from '../geometry/angles.ts';
import { checkAtLeast, checkFinite, checkPoint, refuse } from '../grid/check.ts';
import type { Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { type Goal, type Query, type QueryOptions, readQuery } from '../planner/query.ts';
import { FACE_X, FACE_Y, IS_STALE, MEAN_X, MEAN_Y } from './motion/records.ts';
import { dismiss, give, reaim } from './orders/giving.ts';
import { placeOf } from './orders/groups.ts';
import { aimFor } from './orders/aims.ts';
import { type Crossing, Member, placeFor, type UnitState } from './orders/model.ts';
import { pathOf } from './orders/path.ts';
import { radiusOf } from './spread.ts';

/** A knock-back fades within this many seconds. */
const KNOCK_TIME = 0.3;

/**
 * One member of a crowd, made by `crowd.add`.
 * Points and lengths are in world units.
 * You may add fields of your own to it.
 */
export class Unit {
  /** @internal */
  readonly [STATE]: Member;

  /** @internal */
  constructor(member: Member) {
    this[STATE] = member;
  }

  /** It gives the unit's radius, map and costs. With another one the unit keeps its order, and is put where it fits. */
  get planner(): Planner {
    return this[STATE].planner;
  }

  set planner(planner: Planner) {
    const member = present(this);
    const { order, world } = member;
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    if (planner === member.planner) return;
    if (order) checkOrder(planner, order.aim.quarry ?? order.aim.goals, { ...order.aim.options, via: order.via });
    const place = placeFor(planner, member.position);
    member.setPlanner(planner);
    member.mass = member.givenMass ?? areaOf(planner);
    world.forgetRoll();
    world.edits.watch(planner.grid);
    if (order) {
      const target = order.aim.quarry ?? order.aim.goals;
      reaim(member, order, aimFor(world, planner, target, order.aim.options, order.group && order.aim.seniority));
      order.place &&= placeFor(planner, order.place);
    }
    member.putAt(place);
  }

  /** The planner's. A unit with none has no body: it neither avoids nor is avoided. */
  get radius(): number {
    return this[STATE].radius;
  }

  /** In world units a second, on ground of cost 1. It may be changed at any time. */
  get speed(): number {
    return this[STATE].speed;
  }

  set speed(speed: number) {
    const member = present(this);
    if (checkAtLeast('speed', speed, 0) === member.speed) return;
    member.speed = speed;
    member.world.hasRegrouped = true;
    member.mark(IS_STALE);
    if (speed === 0 && member.isLed) member.release();
    member.world.stir();
  }

  get team(): number | string | undefined {
    return this[STATE].team;
  }

  get layer(): number | string | undefined {
    return this[STATE].layer;
  }

  get position(): Point {
    return this[STATE].position;
  }

  /** Over the last update. Links, teleports and escapes from walls do not count. */
  get velocity(): Point {
    return { x: this[STATE].get(MEAN_X), y: this[STATE].get(MEAN_Y) };
  }

  /**
   * Where it faces, in radians from +x towards +y, from -π to π. With no `turnRate`, that is the way that it last
   * walked.
   * It may be set.
   */
  get yaw(): number {
    return angleOf(this[STATE].get(FACE_X), this[STATE].get(FACE_Y));
  }

  set yaw(yaw: number) {
    const member = present(this);
    const { x, y } = directionOf(checkFinite('yaw', yaw));
    member.set(FACE_X, x);
    member.set(FACE_Y, y);
  }

  /** From its position, the way that it is following. It is empty if the unit is going nowhere. */
  get path(): Point[] {
    return pathOf(this[STATE]);
  }

  get state(): UnitState {
    return this[STATE].state;
  }

  /** The unit that holds it up, or that it makes way for. */
  get waitsFor(): Unit | undefined {
    const { waitsFor } = this[STATE];
    return waitsFor && unitOf(waitsFor);
  }

  /** What its order names: a point, several, or a unit. In a group it is the unit's own place. */
  get goal(): Goal | Unit | undefined {
    const member = this[STATE];
    const { order } = member;
    if (!order) return undefined;
    if (order.aim.quarry) return unitOf(order.aim.quarry);
    const place = placeOf(member, order);
    const points = (place ? [place] : order.aim.goals).map(({ x, y }) => ({ x, y }));
    return order.isList ? points : points[0];
  }

  /** Which of its goals it makes for, or has reached. Nothing while it has found no way. */
  get goalIndex(): number | undefined {
    return this[STATE].order?.goalIndex;
  }

  /** Set while it takes a link, which lasts the link's cost divided by `speed`. It stays at the near end until then. */
  get crossing(): Crossing | undefined {
    const { crossing } = this[STATE];
    return (
      crossing && { from: { ...crossing.from }, to: { ...crossing.to }, id: crossing.id, progress: crossing.progress }
    );
  }

  /** Sends it to a goal, or after another unit of the crowd until it gets a new order. */
  moveTo(goal: Goal | Unit, options: QueryOptions = {}): void {
    const member = present(this);
    const { world, planner } = member;
    const quarry = goal instanceof Unit ? goal[STATE] : undefined;
    if (quarry === member) throw new Error('A unit can only chase another unit, not itself.');
    if (quarry && quarry.world !== world) throw new Error('A unit can only chase another unit of the same crowd.');
    if (quarry && !world.members.has(quarry)) throw new Error('The unit that is to be chased has been removed.');
    const { given, via = [], isList } = checkOrder(planner, quarry ?? (goal as Goal), options);
    if (options.sight) world.edits.watch(options.sight);
    give(member, { aim: aimFor(world, planner, quarry ?? given, options), isList, via });
  }

  /** Drops its order. */
  stop(): void {
    dismiss(present(this), 'idle');
  }

  /** It stands until its next order, and no other unit moves it. */
  hold(): void {
    dismiss(present(this), 'holding');
  }

  /**
   * It moves at this velocity, divided by the cost of the ground, until its next order.
   * It still meets walls and bodies.
   */
  steer(velocity: Point): void {
    const member = present(this);
    const steering = checkPoint('velocity', velocity);
    dismiss(member, 'steered');
    member.steering = steering;
    member.world.activeAt = member.world.clock;
  }

  /**
   * A knock-back, which adds to any that it has.
   * It fades within 0.3 s, whatever the ground, and the unit then goes on with its order.
   */
  push(velocity: Point): void {
    const member = present(this);
    const { x, y } = checkPoint('velocity', velocity);
    if (member.crossing || member.isBuried || (x === 0 && y === 0)) return;
    member.setVelocity(x + (member.knock?.x ?? 0), y + (member.knock?.y ?? 0));
    member.mark(IS_STALE);
    member.knock = { x: member.vx, y: member.vy, secondsLeft: KNOCK_TIME };
    member.world.stir();
  }

  /** Puts it at a point, or the nearest at which it fits. It keeps its order. */
  teleport(point: Point): void {
    const member = present(this);
    const place = placeFor(member.planner, checkPoint('point', point));
    member.crossing = member.knock = undefined;
    member.putAt(place);
  }

  /** Takes it out of the crowd for good. */
  remove(): void {
    const member = this[STATE];
    const { world } = member;
    if (!world.members.has(member)) return;
    dismiss(member, 'idle');
    for (const knot of world.knots) if (knot.members.includes(member)) knot.dissolve();
    world.members.delete(member);
    world.needy.delete(member);
    for (const other of world.members) if (other.waitsFor === member) other.waitsFor = other.asksFor = undefined;
    world.forgetRoll();
    world.stir();
    for (const chaser of (world.aims.get(String(member.id)) ?? []).flatMap(({ members }) => [...members])) {
      dismiss(chaser, 'idle');
      world.bereft.add(chaser);
    }
    member.crossing = undefined;
    member.forgetVelocity();
    world.throng.remove(member);
  }
}

const units = new WeakMap<Member, Unit>();

/** The one handle of a member. */
export function unitOf(member: Member): Unit {
  let unit = units.get(member);
  if (!unit) units.set(member, (unit = new Unit(member)));
  return unit;
}

export function areaOf(planner: Planner): number {
  return Math.PI * radiusOf(planner) * radiusOf(planner);
}

function present(unit: Unit): Member {
  const member = unit[STATE];
  if (!member.world.members.has(member)) throw new Error('This unit has been removed. Add a new one.');
  return member;
}

/** Throws if the order is wrong, or the planner's algorithm cannot serve it. */
function checkOrder(planner: Planner, target: Goal | Member, options: QueryOptions): Query {
  const query = readQuery(planner[STATE], target instanceof Member ? target.position : target, options);
  if (target instanceof Member) planner[STATE].require('within');
  return query;
}
