import { checkArray, checkAtLeast, checkBoolean, checkOptions, checkPoint, refuse } from '../grid/check.ts';
import type { Grid } from '../grid/grid.ts';
import { distance, type Point } from '../grid/point.ts';
import { PathQueue } from '../planner/path-queue.ts';
import { Planner } from '../planner/planner.ts';
import type { Budget } from '../search/budget.ts';
import { Body } from './body.ts';
import { EditWatcher } from './edits.ts';
import { placesFor, tradePlaces } from './groups.ts';
import { type Host, Member } from './member.ts';
import { NeighborFinder } from './neighbors.ts';
import { LONGEST_MOVE } from './separation.ts';
import type { Unit } from './unit.ts';
import { walk } from './walking.ts';

export interface CrowdOptions {
  /** With `false`, units pass through each other. Default `true`. */
  avoid?: boolean;
}

export interface UnitOptions {
  /** In world units a second, on ground of cost 1. */
  speed: number;
}

/** An update takes at most this many steps. Whatever time is left after them is dropped. */
const MOST_STEPS = 4096;
/** A unit with no body reads the ground's cost this often, in cells. */
const LONGEST_STRIDE = 0.25;

/** Moves units of any sizes and planners along their paths, round each other, and never into a wall. */
export class Crowd {
  private readonly members = new Map<Body, Member>();
  private readonly host: Host;
  private readonly finder: NeighborFinder | undefined;
  private readonly watchers = new WeakMap<Grid, EditWatcher>();
  private added = 0;

  constructor(options: CrowdOptions = {}) {
    checkOptions('Crowd', options, ['avoid']);
    this.finder = checkBoolean('avoid', options.avoid ?? true) ? new NeighborFinder() : undefined;
    let orders = 0;
    this.host = { queue: new PathQueue(), members: this.members, nextOrderNumber: () => orders++ };
  }

  /** In the order in which they were added. */
  get units(): Unit[] {
    return [...this.members.values()];
  }

  /** If the unit does not fit at `position`, it is put at the nearest point where it does. */
  add(planner: Planner, position: Point, options: UnitOptions): Unit {
    if (!(planner instanceof Planner)) refuse('planner', 'a Planner', planner);
    checkOptions('crowd.add', options, ['speed']);
    const given = checkPoint('position', position);
    const point = planner.isClear([given]) ? given : planner.nearestPoint(given);
    if (!point) throw new RangeError('There is no place on the grid where this unit fits.');
    const member = new Member(this.host, new Body(this.added++, planner, point), options.speed);
    if (!this.watchers.has(planner.grid)) this.watchers.set(planner.grid, new EditWatcher(planner.grid));
    this.members.set(member.body, member);
    return member;
  }

  /** Sends each unit to a place of its own round the goal, or as near to that as it can get. */
  moveGroup(units: readonly Unit[], goal: Point): void {
    checkArray('units', units, 'an array of units');
    if (goal instanceof Member) throw new TypeError('A group cannot chase a unit. Call moveTo on each of its units.');
    const centre = checkPoint('goal', goal);
    const own = (unit: Unit, index: number): Member =>
      unit instanceof Member && this.members.has(unit.body)
        ? unit
        : refuse(`units[${index}]`, 'a unit of this crowd', unit);
    const members = [...new Set(Array.from(units, own))];
    const last = members.at(0)?.order?.group;
    const isRepeated =
      last?.size === members.length &&
      distance(last.goal, centre) === 0 &&
      members.every(({ order }) => order?.group === last);
    if (members.length === 0 || (isRepeated && members.some(({ state }) => state === 'moving' || state === 'planning')))
      return;
    const group = { goal: centre, size: members.length };
    const orders = [...placesFor(members, centre)].map(([member, place]) => {
      const nearest = member.planner.state.options.algorithm?.supports.nearest ?? true;
      return { member, order: { ...member.orderFor(place, { nearest }), group } };
    });
    const seniority = this.host.nextOrderNumber();
    for (const { member, order } of orders) member.give(order, seniority);
  }

  /** Plans within the budget, or to the end if there is none, and then moves every unit on by some seconds. */
  update(seconds: number, budget: Budget = {}): void {
    checkAtLeast('seconds', seconds, 0);
    const members = [...this.members.values()];
    this.followEdits(members);
    for (const member of members) {
      member.watchQuarry();
      member.velocity.x = member.velocity.y = 0;
    }
    this.host.queue.update(budget);

    const bodies = members.map(({ body }) => body);
    for (let steps = 0, left = seconds; left > 0 && steps < MOST_STEPS; steps++) {
      for (const member of members) member.setPace();
      if (!bodies.some(({ isWalking, isAwake, isAway }) => isWalking || isAwake || isAway)) break;
      const step = left / Math.max(1, Math.ceil(left * this.stepsPerSecond(bodies)));
      walk(bodies, step, this.finder);
      for (const member of members) {
        member.velocity.x += (member.body.velocity.x * step) / seconds;
        member.velocity.y += (member.body.velocity.y * step) / seconds;
        member.react(step);
      }
      for (const member of members) tradePlaces(member, this.members);
      left -= step;
    }
  }

  private followEdits(members: Member[]): void {
    const edited = new Map<Grid, EditWatcher | undefined>();
    for (const member of members) {
      const { grid } = member.planner;
      if (!edited.has(grid)) {
        const watcher = this.watchers.get(grid);
        edited.set(grid, watcher?.catchUp() ? watcher : undefined);
      }
      edited.get(grid)?.apply(member);
    }
  }

  /** Enough that no unit outruns what a step allows. */
  private stepsPerSecond(bodies: readonly Body[]): number {
    return bodies.reduce((most, { pace, hasSize, radius, planner }) => {
      const stride = this.finder && hasSize ? LONGEST_MOVE * radius : LONGEST_STRIDE * planner.grid.cellSize;
      return Math.max(most, pace / stride);
    }, 0);
  }
}
