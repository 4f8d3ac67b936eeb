import {
  checkArray,
  checkAtLeast,
  checkBoolean,
  checkLimit,
  checkOptions,
  checkPoint,
  checkPositive,
  refuse,
} from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import { distance, type Point } from '../grid/point.ts';
import { STATE } from '../grid/state.ts';
import { Planner } from '../planner/planner.ts';
import { type Budget, Meter } from '../search/budget.ts';
import { listOf } from './guidance/way.ts';
import { HOLDING, RESTING, STEERED } from './motion/body.ts';
import { Motion } from './motion/motion.ts';
import { Edits, type Seen } from './orders/edits.ts';
import { postsFor } from './orders/groups.ts';
import { cross } from './orders/links.ts';
import { aimFor, type Group, Member, note, placeFor, type World } from './orders/member.ts';
import { afterStep } from './orders/progress.ts';
import { Wayfinder } from './orders/wayfinding.ts';
import { forgetMeasures, measure, setWish } from './orders/wishes.ts';
import { radiusOf } from './spread.ts';
import type { Unit } from './unit.ts';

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
}

export interface GroupOptions {
  /** Each unit's offset from the goal, or `'keep'` to take those from where the units stand. By default they gather in a heap. */
  formation?: 'keep' | readonly Point[];
  /** None goes faster than the slowest. Default `false`. */
  together?: boolean;
}

/** An update takes at most this many steps. Whatever time is left after them is dropped. */
const MOST_STEPS = 4096;

/** Moves units of any sizes and planners along their paths, round each other, and never into a wall. */
export class Crowd {
  /** @internal */
  readonly world: World;
  private readonly wayfinder: Wayfinder;
  private readonly motion = new Motion();
  /** Each grid as the crowd last saw it. */
  private readonly seen = new WeakMap<Grid, Seen>();

  constructor(options: CrowdOptions = {}) {
    checkOptions('Crowd', options, ['avoid']);
    const avoid = checkBoolean('avoid', options.avoid ?? true);
    this.world = {
      avoid,
      members: new Set(),
      aims: new Map(),
      shared: new Set(),
      holders: new Set(),
      needy: new Set(),
      changed: new Map(),
      crossers: new Set(),
      planners: new Map(),
      stepsPerSecond: NaN,
      fastest: 0,
      smallest: 0,
      isAsleep: false,
      clock: 0,
      added: 0,
      ordered: 0,
      epoch: 0,
      epochAt: 0,
      stirredAt: 0,
    };
    this.wayfinder = new Wayfinder(this.world);
  }

  /** In the order in which they were added. */
  get units(): Unit[] {
    return [...this.world.members];
  }

  /** If the unit does not fit at `position`, it is put at the nearest point where it does. */
  add(planner: Planner, position: Point, options: UnitOptions): Unit {
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    checkOptions('crowd.add', options, ['speed', 'acceleration', 'mass']);
    const { world } = this;
    const radius = radiusOf(planner);
    const { speed, acceleration, mass = Math.PI * radius * radius } = options;
    checkAtLeast('speed', speed, 0);
    checkPositive('mass', mass);
    if (acceleration !== undefined && checkLimit('acceleration', acceleration) === 0)
      refuse('acceleration', 'above 0', acceleration);
    const place = placeFor(planner, checkPoint('position', position));
    const member = new Member(world, world.added++, planner, place);
    world.members.add(member);
    world.planners.set(planner, (world.planners.get(planner) ?? 0) + 1);
    member.putAt(place);
    [member.speed, member.acceleration, member.mass] = [speed, acceleration, mass];
    if (!this.seen.has(planner.grid)) this.see(planner.grid);
    return member;
  }

  /** Sends each unit to a place of its own round the goal, or as near to that as it can get. */
  moveGroup(units: readonly Unit[], goal: Point, options: GroupOptions = {}): void {
    const { world } = this;
    checkArray('units', units, 'an array of units');
    if (goal instanceof Member) throw new TypeError('A group cannot chase a unit. Call moveTo on each of its units.');
    const centre = checkPoint('goal', goal);
    const own = (unit: Unit, index: number): Member => {
      if (!(unit instanceof Member)) return refuse(`units[${index}]`, 'a unit of this crowd', unit);
      if (world.members.has(unit)) return unit;
      throw new TypeError(`units[${index}] must be a unit of this crowd, but has been removed or is of another.`);
    };
    const listed = Array.from(units, own);
    const members = [...new Set(listed)];
    checkOptions('moveGroup', options, ['formation', 'together']);
    const together = checkBoolean('together', options.together ?? false);
    const offsets = offsetsOf(listed, options.formation);
    const shape = JSON.stringify([together, options.formation === 'keep' || [...(offsets?.values() ?? [])]]);
    const last = members.at(0)?.order?.group;
    const isRepeated =
      last?.size === members.length &&
      last.shape === shape &&
      distance(last.goal, centre) === 0 &&
      members.every(({ order }) => order?.group === last);
    if (members.length === 0) return;
    if (
      isRepeated &&
      members.some(
        ({ state, order }) => state === 'moving' || state === 'planning' || world.clock - (order?.givenAt ?? 0) < 0.3,
      )
    ) {
      for (const { order } of members) if (order) order.givenAt = world.clock;
      return;
    }

    const posts = postsFor(members, centre, offsets);
    const group: Group = {
      goal: centre,
      size: members.length,
      shape,
      isFormation: offsets !== undefined,
      reach: [...posts.values()].reduce((most, { place }) => Math.max(most, distance(place, centre)), 0),
      speed: together ? members.reduce((least, { speed }) => Math.min(least, speed || Infinity), Infinity) : Infinity,
    };
    const seniority = world.ordered++;
    for (const [member, post] of posts) {
      const nearest = member.planner[STATE].options.algorithm?.supports.nearest ?? true;
      member.give(aimFor(world, member.planner, [post.centre], { nearest }, seniority), false, [], group, post.place);
    }
  }

  /** Plans within the budget, or to the end if there is none, and then moves every unit on by some seconds. Returns those whose state has changed. */
  update(seconds: number, budget: Budget = {}): Unit[] {
    checkAtLeast('seconds', seconds, 0);
    const { isLimited } = new Meter(budget);
    const { world, wayfinder } = this;
    world.changed.clear();
    this.catchUp();
    wayfinder.update(budget);
    const members = [...world.members];
    if (world.isAsleep || seconds === 0) for (const { velocity } of members) velocity.x = velocity.y = 0;
    if (Number.isNaN(world.stepsPerSecond)) {
      forgetMeasures(world);
      for (const member of members) measure(member, true);
    }
    let left = seconds;
    for (let steps = 0; left > 0 && steps < MOST_STEPS && !world.isAsleep; steps++) {
      if (steps > 0 && !isLimited) wayfinder.update(budget);
      const step = left / Math.max(1, Math.ceil(left * world.stepsPerSecond - 1e-9));
      this.step(members, step, step / seconds, steps === 0);
      left -= step;
    }
    world.clock += left;
    const changed = [...world.changed].filter(
      ([member, before]) => member.state !== before && world.members.has(member),
    );
    world.changed.clear();
    return changed.map(([member]) => member).sort((a, b) => a.id - b.id);
  }

  /** @internal Leaves nothing half done, so that `world` is all there is to know. */
  pause(): void {
    this.catchUp();
    this.wayfinder.cancel();
    this.updatePlanners();
  }

  /** @internal Takes `world` as it has been filled in, and the grids as they are. */
  resume(): void {
    for (const grid of this.grids()) this.see(grid);
    this.updatePlanners();
    this.wayfinder.holders.catchUp(this.world);
  }

  /** `share` is the step's part of the whole update. */
  private step(members: readonly Member[], seconds: number, share: number, isFirst: boolean): void {
    const { world, wayfinder, motion } = this;
    motion.begin(members.length, seconds, world.fastest);
    for (const member of members) {
      setWish(member, wayfinder, seconds);
      if (world.avoid && member.hasSize) motion.add(member);
    }
    motion.solve();
    world.clock += seconds;
    world.isAsleep = world.needy.size === 0;
    forgetMeasures(world);
    for (const member of members) {
      motion.move(member);
      const { velocity, crossing, order, vx, vy, mode } = member;
      velocity.x = (isFirst ? 0 : velocity.x) + share * vx;
      velocity.y = (isFirst ? 0 : velocity.y) + share * vy;
      if (vx !== 0 || vy !== 0 || (mode !== RESTING && mode !== HOLDING)) world.isAsleep = false;
      if (mode === STEERED && !order && (vx !== 0 || vy !== 0)) note(world);
      if (order && !crossing) afterStep(member, order);
      measure(member, false);
    }
    // Those who come out of a link look for room among the others as they now stand.
    for (const member of world.crossers)
      if (member.crossing) cross(member, member.crossing, seconds);
      else world.crossers.delete(member);
  }

  /** Guidance reads what a planner last worked out about the ground, so a saved crowd and its copy must start from the same. */
  private updatePlanners(): void {
    for (const planner of this.world.planners.keys()) planner[STATE].keeper.update(new Meter());
  }

  /** Those that its units walk on, and those that they look through. */
  private grids(): Set<Grid> {
    const grids = new Set([...this.world.planners.keys()].map(({ grid }) => grid));
    for (const aims of this.world.aims.values())
      for (const { options } of aims) if (options.sight) grids.add(options.sight);
    return grids;
  }

  private see(grid: Grid): void {
    const { cells } = grid[STATE];
    this.seen.set(grid, { cells, version: cells.log.version, links: cells.links });
  }

  /** Acts on edits, and on units that have begun or ceased to hold. */
  private catchUp(): void {
    const { world, wayfinder } = this;
    // A view may throw as it is read. So all grids are read before any is marked as seen.
    const edited = new Map<Grid, Edits | undefined>();
    for (const grid of this.grids()) {
      const { cells } = grid[STATE];
      const seen = this.seen.get(grid) ?? { cells, version: 0, links: [] };
      edited.set(grid, cells.log.version === seen.version ? undefined : new Edits(grid, seen));
    }
    for (const [grid, edits] of edited) {
      if (!edits) continue;
      this.see(grid);
      if (edits.isEmpty) continue;
      if (edits.isReframed) {
        wayfinder.cancelCharts();
        this.updatePlanners();
      }
      note(world);
      world.stepsPerSecond = NaN;
      for (const aim of world.shared) if (aim.planner.grid === grid) edits.applyToAim(aim, world.clock);
      for (const member of world.members) if (member.planner.grid === grid) edits.applyTo(member);
      for (const aim of [...world.aims.values()].flat()) if (aim.options.sight === grid) edits.applyToSight(aim);
    }

    const { come, hasFewer } = wayfinder.holders.catchUp(world);
    if (come.length === 0 && !hasFewer) return;
    for (const aim of world.shared) [aim.ways, aim.chartDue] = [[], 0];
    for (const member of world.members) {
      const { order, way } = member;
      if (
        order &&
        way &&
        ((hasFewer && order.isDetoured) || wayfinder.holders.bar(member, [member, ...listOf(way)], come))
      )
        member.replan();
    }
  }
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
