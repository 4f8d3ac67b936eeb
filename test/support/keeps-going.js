// The rules that say that a crowd keeps going: no freeze, no stale way and no false arrival. A crowd that stands still keeps
// the judge's other five. That there is no deadlock is for each scene to show.
import assert from 'node:assert/strict';
import { gap, gapToSegment } from './oracle.js';

/** In seconds: how long a unit may stand or be falsely arrived, and how often ways and arrivals are checked. */
const GRACE = 0.5;
const EVERY = 0.25;
/** Two bodies of a heap are joined up to this many times their summed radii apart. */
const JOINED = 1.5;

const isPoint = (goal) => goal?.x !== undefined;
const gapToPath = (point, path) => Math.min(...path.map((to, at) => gapToSegment(point, path[at - 1] ?? to, to)));

export class KeepsGoing {
  /** The options of each unit's last order. */
  orders = new WeakMap();
  #records = new WeakMap();
  #editedAt = 0;
  #checkedAt = 0;
  #pushedAt = -Infinity;

  /** It listens to the orders that are given, since a unit does not show their options. */
  constructor(judge) {
    const { crowd } = (this.judge = judge);
    const [add, moveGroup] = [crowd.add.bind(crowd), crowd.moveGroup.bind(crowd)];
    for (const unit of crowd.units) this.#listenTo(unit);
    crowd.add = (planner, position, options) => {
      const unit = this.#listenTo(add(planner, position, options));
      this.#recordOf(unit).turnRate = options.turnRate;
      return unit;
    };
    crowd.moveGroup = (units, goal, options) => {
      moveGroup(units, goal, options);
      for (const unit of units) this.orders.set(unit, { ...options, nearest: true, centre: goal });
    };
  }

  edited() {
    this.#editedAt = this.judge.seconds;
  }

  /** A knock-back may be faster than any unit walks. */
  get isAnyPushed() {
    return this.judge.seconds < this.#pushedAt + 1 + this.judge.step;
  }

  /** A unit with a turn rate keeps to it. With nobody near, it moves only where it faces. */
  checkYaw(unit, before, units) {
    const { turnRate } = this.#recordOf(unit);
    if (!turnRate) return;
    const { yaw, velocity, position, radius, speed } = unit;
    const { step } = this.judge;
    const offBy = (angle) => Math.abs(Math.atan2(Math.sin(angle - yaw), Math.cos(angle - yaw)));
    if (offBy(before) > turnRate * step + 1e-9) this.#fail(unit, 'and turns too fast');
    const isNear = (other) =>
      other !== unit && gap(other.position, position) < 2.5 * (radius + other.radius) + 2 * speed * step;
    const slips =
      (velocity.x !== 0 || velocity.y !== 0) && offBy(Math.atan2(velocity.y, velocity.x)) > turnRate * step + 1e-6;
    if (slips && !this.isAnyPushed && !units.some(isNear)) this.#fail(unit, 'and moves sideways');
  }

  /** Call it after each frame. */
  check(units) {
    const { seconds } = this.judge;
    for (const unit of units) this.#checkFreeze(unit, units);
    if (seconds < this.#checkedAt + EVERY) return;
    this.#checkedAt = seconds;
    this.#checkArrivals(units);
    if (seconds > this.#editedAt + 1 && !this.judge.budget && units.length <= 30)
      for (const unit of units) this.#checkWay(unit, units);
  }

  #listenTo(unit) {
    const moveTo = unit.moveTo.bind(unit);
    unit.moveTo = (goal, options = {}) => {
      moveTo(goal, options);
      this.orders.set(unit, { ...options });
    };
    const push = unit.push.bind(unit);
    unit.push = (velocity) => {
      push(velocity);
      this.#pushedAt = this.judge.seconds;
    };
    return unit;
  }

  #fail(unit, what) {
    const { crowd, seconds } = this.judge;
    const where = JSON.stringify(unit.position);
    assert.fail(`unit ${crowd.units.indexOf(unit)} is ${unit.state} at ${where} at ${seconds.toFixed(2)} s, ${what}`);
  }

  /** Fails if something has been so for longer than its grace. */
  #mayNotLast(unit, what, isSo) {
    const record = this.#recordOf(unit);
    const { seconds, step } = this.judge;
    record[what] = isSo ? (record[what] ?? seconds) : undefined;
    if (seconds - record[what] > GRACE + step) this.#fail(unit, what);
  }

  #recordOf(unit) {
    return this.#records.get(unit) ?? this.#records.set(unit, {}).get(unit);
  }

  #checkFreeze(unit, units) {
    const { state, velocity, radius } = unit;
    const record = this.#recordOf(unit);
    const isToGo = state === 'moving' || state === 'waiting' || (state === 'planning' && !this.judge.budget);
    const stands = isToGo && velocity.x === 0 && velocity.y === 0 && unit.yaw === record.yaw;
    if (isToGo) record.yaw = unit.yaw;
    const isNear = (other) => other !== unit && gap(other.position, unit.position) <= 4 * radius + other.radius;
    const isFrozen =
      stands && unit.speed > 0 && !unit.crossing && !letsOnePass(unit) && !(unit.waitsFor && isNear(unit.waitsFor));
    this.#mayNotLast(unit, 'and stands with nobody near', isFrozen && !units.some(isNear));
  }

  #checkWay(unit, units) {
    const { state, goal, planner, position, radius } = unit;
    const { via, within, centre } = this.orders.get(unit) ?? { via: [] };
    let isStale = false;
    if (state === 'moving' && isPoint(goal) && !via && !within && !unit.crossing && !unit.waitsFor) {
      const best = planner.findPath(position, goal);
      const { cellSize } = planner.grid;
      const isOnIt = (other) =>
        other.waitsFor === unit ||
        (other !== unit && gapToPath(other.position, best.path) < 2 * (radius + other.radius) + cellSize);
      // A step beside the best line may be on dear ground, and a group's way leads to its middle first.
      const slack = cellSize * Math.max(1, planner.grid.costAt(position)) + (centre ? 2 * gap(centre, goal) : 0);
      isStale = best.status === 'found' && !units.some(isOnIt) && planner.costOf(unit.path) > 1.1 * best.cost + slack;
    }
    this.#mayNotLast(unit, 'on a way that is much dearer than the best', isStale);
  }

  #checkArrivals(units) {
    const arrived = units
      .filter(({ state }) => state === 'arrived')
      .map((unit) => ({ unit, ...unit.position, radius: unit.radius, goal: unit.goal, index: unit.goalIndex }));
    const goalOf = ({ goal, index }) => goal.position ?? [goal].flat()[index];
    const heap = new Set(arrived.filter((body) => gap(body, goalOf(body)) <= 2 * body.radius));
    const rest = arrived.filter((body) => !heap.has(body));
    for (const a of heap) for (const b of rest) if (gap(a, b) <= JOINED * (a.radius + b.radius)) heap.add(b);

    const falsely = new Set();
    for (const body of arrived) {
      const { unit, radius } = body;
      const { within = 0, nearest } = this.orders.get(unit) ?? { within: Infinity };
      const goal = goalOf(body);
      const quarry = body.goal.position && body.goal;
      const touching = quarry ? 1.1 * Math.max(radius + quarry.radius, unit.planner.grid.cellSize / 4) : radius;
      if (gap(body, goal) <= Math.max(within, touching) + 1e-6 * unit.planner.grid.cellSize) continue;
      if (nearest && !unit.planner.isClear([goal])) continue;
      const hasCompany = arrived.some(
        (other) => other !== body && gap(other, body) <= JOINED * (radius + other.radius),
      );
      if (quarry || within > 0 || !heap.has(body) || !hasCompany) falsely.add(unit);
    }
    for (const unit of units) this.#mayNotLast(unit, 'short of its goal and in no heap', falsely.has(unit));
  }
}

/** Does the chain of those that it waits for end at one that is on its way? */
function letsOnePass(unit) {
  const chain = new Set([unit]);
  for (const { waitsFor } of chain) if (waitsFor) chain.add(waitsFor);
  const isUnderWay = ({ velocity, crossing, state }) =>
    velocity.x !== 0 || velocity.y !== 0 || !!crossing || state === 'moving' || state === 'planning';
  return [...chain].slice(1).some(isUnderWay);
}
