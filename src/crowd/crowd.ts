import {
  checkArray,
  checkAtLeast,
  checkBoolean,
  checkFinite,
  checkLimit,
  checkOptions,
  checkPoint,
  checkPositive,
  checkRate,
  refuse,
} from '../grid/check.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { type Budget, Meter } from '../search/budget.ts';
import { catchUp } from './orders/edit-watch.ts';
import { give, isRepeatable } from './orders/giving.ts';
import { paceGroups } from './orders/groups.ts';
import { aimFor } from './orders/aims.ts';
import { type Group, type Label, Member, numberIn, placeFor, World } from './orders/model.ts';
import { Stepper } from './orders/stepping.ts';
import { Wayfinder } from './orders/wayfinding.ts';
import { areaOf, Unit, unitOf } from './unit.ts';

export interface CrowdOptions {
  /** With `false`, units pass through each other. Default `true`. */
  avoid?: boolean;
}

export interface UnitOptions {
  /** In world units a second, on ground of cost 1. */
  speed: number;
  /** In world units a second, each second. By default it takes an eighth of a second to reach full speed. */
  acceleration?: number;
  /** Heavy units part light ones, and light ones go round heavy ones. By default it is the body's area. */
  mass?: number;
  /** Units of different teams never push each other. By default all are of one team. */
  team?: number | string;
  /** Units on different layers pass through each other. By default all are on one layer. */
  layer?: number | string;
  /** In radians a second. With it the unit moves only where it faces, unless it is pushed. */
  turnRate?: number;
  /** Where it faces at first, in radians from +x towards +y. Default 0. */
  yaw?: number;
}

export interface GroupOptions {
  /**
   * Offsets from the goal, one for each unit, which units of one planner share out so that their ways do not cross. With
   * `'keep'`, each keeps its offset from the middle of the group. By default they gather in a heap.
   */
  formation?: 'keep' | readonly Point[];
  /** None goes faster than the slowest. Default `false`. */
  together?: boolean;
  /** Points that the group passes on its way, in order. */
  via?: readonly Point[];
}

/** An update takes at most this many steps. Whatever time is left after them is dropped. */
const MOST_STEPS = 4096;

/** Moves units of any sizes and planners along their paths, round each other, and never into a wall. */
export class Crowd {
  /** @internal */
  readonly [STATE]: { readonly world: World; readonly wayfinder: Wayfinder; readonly stepper: Stepper };

  constructor(options: CrowdOptions = {}) {
    checkOptions('Crowd', options, ['avoid']);
    const world = new World(checkBoolean('avoid', options.avoid ?? true));
    this[STATE] = { world, wayfinder: new Wayfinder(world), stepper: new Stepper(world) };
  }

  /** In the order in which they were added. */
  get units(): Unit[] {
    return this[STATE].world.all.map(unitOf);
  }

  /**
   * If the unit does not fit at `position`, it is put at the nearest point where it does.
   * Outside a grid that has been reframed, it stays at `position` and waits until the grid covers it.
   */
  add(planner: Planner, position: Point, options: UnitOptions): Unit {
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    checkOptions('crowd.add', options, ['speed', 'acceleration', 'mass', 'team', 'layer', 'turnRate', 'yaw']);
    const { world } = this[STATE];
    const { acceleration, mass, turnRate = Infinity, yaw = 0 } = options;
    const traits = {
      speed: checkAtLeast('speed', options.speed, 0),
      acceleration: acceleration === undefined ? undefined : checkRate('acceleration', acceleration),
      givenMass: mass === undefined ? undefined : checkPositive('mass', mass),
      team: checkLabel('team', options.team),
      layer: checkLabel('layer', options.layer),
      turnRate: checkRate('turnRate', turnRate),
    };
    checkFinite('yaw', yaw);
    const place = placeFor(planner, checkPoint('position', position));
    const member = enrol(world, world.added++, planner, place, traits);
    member.putAt(place);
    const unit = unitOf(member);
    unit.yaw = yaw;
    return unit;
  }

  /** The units whose bodies come within some distance of a point, the nearest body first. They may be on any layer. */
  near(point: Point, distance: number): Unit[] {
    const centre = checkPoint('point', point);
    const found = this[STATE].world.neighbours.near(centre, checkLimit('distance', distance));
    return found.sort((a, b) => gapTo(centre, a) - gapTo(centre, b) || a.id - b.id).map(unitOf);
  }

  /** Sends each unit to a place of its own round the goal, or as near to that as it can get. */
  moveGroup(units: readonly Unit[], goal: Point, options: GroupOptions = {}): void {
    const { world } = this[STATE];
    checkArray('units', units, 'an array of units');
    if (goal instanceof Unit) throw new TypeError('A group cannot chase a unit. Call moveTo on each of its units.');
    const centre = checkPoint('goal', goal);
    const listed = Array.from(units, (unit, index) => checkMember(world, `units[${index}]`, unit));
    const members = [...new Set(listed)];
    checkOptions('moveGroup', options, ['formation', 'together', 'via']);
    const { formation, via: stops = [] } = options;
    const together = checkBoolean('together', options.together ?? false);
    const offsets = offsetsOf(listed, formation);
    checkArray('via', stops, 'an array of points');
    const via = Array.from(stops, (stop, index) => checkPoint(`via[${index}]`, stop));
    const shape = JSON.stringify([together, via, formation === 'keep' || [...(offsets?.values() ?? [])]]);
    if (members.length === 0 || repeatLastOrder(members, centre, shape)) return;

    const group: Group = {
      goal: centre,
      size: members.length,
      shape,
      formation: formation === undefined ? 'none' : formation === 'keep' ? 'kept' : 'given',
      speed: together ? Number.MAX_VALUE : Infinity,
      reach: undefined,
    };
    const seniority = world.ordered++;
    for (const member of members) {
      const nearest = member.planner[STATE].options.algorithm?.supports.nearest ?? true;
      const aim = aimFor(world, member.planner, [centre], { nearest }, seniority);
      give(member, { aim, isList: false, via, group, offset: offsets?.get(member) });
    }
  }

  /**
   * Plans within the budget, or to the end if there is none, and then moves every unit on by some seconds.
   * Returns those whose state has changed.
   */
  update(seconds: number, budget: Budget = {}): Unit[] {
    checkAtLeast('seconds', seconds, 0);
    const { isLimited } = new Meter(budget);
    const { world, wayfinder, stepper } = this[STATE];
    world.changed.clear();
    if (catchUp(world)) wayfinder.forgetFrames();
    // These went idle between two updates, and count as having changed in this one.
    for (const chaser of world.bereft) world.changed.set(chaser, 'moving');
    world.bereft.clear();
    // Units read what their planners last worked out about the ground. That must not depend on who else has asked them.
    if (!isLimited) for (const planner of world.planners) planner[STATE].keeper.update(new Meter());
    paceGroups(world);
    wayfinder.update(budget);
    if (world.isAsleep || seconds === 0) for (const member of world.all) member.forgetVelocity();
    let left = seconds;
    for (let steps = 0; left > 0 && steps < MOST_STEPS && !world.isAsleep; steps++) {
      if (steps > 0 && !isLimited) wayfinder.update(budget);
      left -= stepper.step(left, seconds);
    }
    world.clock += left;
    const changed = [...world.changed].filter(
      ([member, before]) => member.state !== before && world.members.has(member),
    );
    world.changed.clear();
    return changed.sort(([a], [b]) => a.id - b.id).map(([member]) => unitOf(member));
  }
}

/** What a unit is given when it is added. */
export type Traits = Pick<Member, 'speed' | 'acceleration' | 'givenMass' | 'team' | 'layer' | 'turnRate'>;

export function enrol(world: World, id: number, planner: Planner, position: Point, traits: Traits): Member {
  const member = Object.assign(new Member(world, id, planner, position), traits);
  member.mass = traits.givenMass ?? areaOf(planner);
  member.teamNumber = numberIn(world.teams, traits.team);
  world.members.add(member);
  world.forgetRoll();
  world.edits.watch(planner.grid);
  return member;
}

function gapTo(point: Point, member: Member): number {
  return distance(point, member) - member.radius;
}

function checkLabel(name: string, label: Label): Label {
  const isValid = label === undefined || typeof label === 'string' || Number.isFinite(label);
  return isValid ? label : refuse(name, 'a number or a string', label);
}

function checkMember(world: World, name: string, unit: Unit): Member {
  if (!(unit instanceof Unit)) refuse(name, 'a unit of this crowd', unit);
  if (world.members.has(unit[STATE])) return unit[STATE];
  throw new TypeError(`${name} must be a unit of this crowd, but has been removed or is of another.`);
}

/** If these units are a group with this very order, and that is still to be kept, returns true. */
function repeatLastOrder(members: readonly Member[], goal: Point, shape: string): boolean {
  const last = members[0].order?.group;
  const isSame = last?.size === members.length && last.shape === shape && distance(last.goal, goal) === 0;
  if (!isSame || !members.every(({ order }) => order?.group === last)) return false;
  if (!members.some((member) => member.order && isRepeatable(member, member.order))) return false;
  for (const { order, world } of members) if (order) order.givenAt = world.clock;
  return true;
}

function offsetsOf(members: readonly Member[], formation: GroupOptions['formation']): Map<Member, Point> | undefined {
  if (formation === undefined) return undefined;
  if (formation === 'keep') {
    const [x, y] = (['x', 'y'] as const).map(
      (axis) => members.reduce((sum, member) => sum + member[axis], 0) / members.length,
    );
    return new Map(members.map((member) => [member, { x: member.x - x, y: member.y - y }]));
  }
  if (!Array.isArray(formation) || formation.length !== members.length)
    refuse('formation', `"keep" or an array of ${members.length} offsets, one for each unit`, formation);
  return new Map(
    members.map((member, index) => [member, checkPoint(`formation[${index}]`, (formation as readonly Point[])[index])]),
  );
}
