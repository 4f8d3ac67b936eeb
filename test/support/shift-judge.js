// Runs a Fleet, and checks every rule after every update. It shares no code with the library.
import assert from 'node:assert/strict';
import { Fleet } from 'anyangle/fleet';
import { between, gap, gapToSegment } from './oracle.js';

const ROUNDING = 1e-6;
const turn = (from, to) => Math.atan2(Math.sin(to - from), Math.cos(to - from));
const headingOf = (a, b) => Math.atan2(b.y - a.y, b.x - a.x);

/** The ground of a stretch, as segments. Of a link, only the ends count. */
const legsOf = (points) => points.map((to, index) => [to.byLink || index === 0 ? to : points[index - 1], to]);
const gapToLegs = (point, legs) => Math.min(...legs.map((leg) => gapToSegment(point, ...leg)));

function gapBetween([a, b], [c, d]) {
  const side = (p, q, r) => (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
  const tiny = -1e-18 * (gap(a, b) * gap(c, d)) ** 2;
  if (side(a, b, c) * side(a, b, d) < tiny && side(c, d, a) * side(c, d, b) < tiny) return 0;
  return Math.min(gapToSegment(a, c, d), gapToSegment(b, c, d), gapToSegment(c, a, b), gapToSegment(d, a, b));
}

/** A real robot: it drives what it was last cleared for, stops at each bend, and may stall or be slow to report. */
class Driver {
  way = [];
  velocity = 0;
  stalledUntil = 0;
  silentUntil = 0;
  /** It stops this far before the last point of its way. */
  shortBy = 0;

  constructor(pose, { speed, acceleration = Infinity, turnRate = Infinity }) {
    Object.assign(this, { position: pose, yaw: pose.yaw ?? 0, speed, acceleration, turnRate });
  }

  drive(seconds, slowness) {
    const [next] = this.way;
    if (!next) return;
    const length = gap(this.position, next);
    const spare = this.way.length === 1 && !next.byLink ? this.shortBy : 0;
    if (spare > 0 && length <= spare + 1e-9) return;
    if (!next.byLink && length > 1e-9) {
      const needed = turn(this.yaw, headingOf(this.position, next));
      this.yaw += Math.max(-this.turnRate * seconds, Math.min(this.turnRate * seconds, needed));
      if (Math.abs(needed) > this.turnRate * seconds) return;
      const { speed, acceleration } = this;
      this.velocity = Math.min(
        speed / slowness,
        this.velocity + acceleration * seconds,
        Math.sqrt(2 * acceleration * length),
      );
      const driven = Math.min(this.velocity * seconds, length - spare);
      if (driven < length) {
        this.position = between(this.position, next, driven / length);
        return;
      }
    }
    this.position = { x: next.x, y: next.y };
    this.velocity = 0;
    this.way.shift();
  }
}

export class ShiftJudge {
  seconds = 0;
  /** For each robot, what it was added with and what was last seen of it. */
  records = new Map();

  constructor({ step = 0.1, budget, ...options } = {}) {
    Object.assign(this, { step, budget, gap: options.gap ?? 0, isReal: options.simulate === false });
    this.fleet = new Fleet(options);
  }

  add(planner, pose, options = { speed: 1 }) {
    const robot = this.fleet.add(planner, pose, options);
    const driver = this.isReal ? new Driver(pose, options) : undefined;
    this.records.set(robot, { planner, driver, acceleration: Infinity, turnRate: Infinity, ...options, stoodFor: 0 });
    return robot;
  }

  remove(robot) {
    robot.remove();
    this.records.delete(robot);
  }

  /** Call it after a halt, a new wall or a robot off its course, which may take back what was cleared. */
  excuse() {
    this.isExcused = true;
  }

  /** Returns the robots that have changed. */
  update() {
    const { fleet, records, step } = this;
    for (const [robot, record] of records) {
      if (this.isReal) this.driveReal(robot, record);
      record.before = { position: robot.position, yaw: robot.yaw, state: robot.state, stopsMade: robot.stopsMade };
    }
    const changed = fleet.update(step, this.budget);
    this.seconds += step;
    const hasChanged = (robot, { before }) => robot.state !== before.state || robot.stopsMade !== before.stopsMade;
    assert.ok(fleet.robots.every((robot) => changed.includes(robot) === hasChanged(robot, records.get(robot))));
    for (const [index, robot] of fleet.robots.entries()) {
      try {
        this.check(robot, records.get(robot));
      } catch (error) {
        error.message = `at ${this.seconds.toFixed(1)} s, robot ${index} (${robot.state}): ${error.message}`;
        throw error;
      }
    }
    this.checkApart();
    this.isExcused = false;
    return changed;
  }

  /** Runs until a condition holds, and fails if that takes too long. */
  until(isDone, seconds) {
    const end = this.seconds + seconds;
    do {
      const describe = (robot) => `${robot.state} at ${robot.position.x.toFixed(2)}, ${robot.position.y.toFixed(2)}`;
      if (this.seconds > end) assert.fail(`not done after ${seconds} s: ${this.fleet.robots.map(describe).join('; ')}`);
      this.update();
    } while (!isDone());
  }

  run(seconds) {
    const end = this.seconds + seconds;
    this.until(() => this.seconds >= end - 1e-9, seconds + this.step);
  }

  driveReal(robot, { driver, planner }) {
    if (robot.state === 'halted') driver.way = [];
    if (this.seconds < driver.stalledUntil || driver.way.length === 0) driver.velocity = 0;
    else if (!this.isExcused) driver.drive(this.step, Math.max(1, Math.min(20, planner.grid.costAt(driver.position))));
    driver.hasReported = this.seconds >= driver.silentUntil || this.isExcused || robot.state === 'halted';
    if (driver.hasReported) robot.report({ ...driver.position, yaw: driver.yaw });
  }

  check(robot, record) {
    const { planner, driver, before } = record;
    const { cleared, position, state } = robot;
    const { cellSize } = planner.grid;
    assert.deepEqual(cleared[0], { ...position, yaw: robot.yaw });
    const legs = legsOf(cleared);
    const oldEnd = record.legs?.at(-1)[1];
    const isKept =
      !oldEnd ||
      gapToLegs(oldEnd, legs) < ROUNDING * cellSize ||
      gapToLegs(position, record.legs) > ROUNDING * cellSize;
    const hasPassed =
      oldEnd && gap(oldEnd, position) <= Math.max(this.step * record.speed * 1.001, 0.1 * (planner.radius + this.gap));
    assert.ok(isKept || hasPassed || this.isExcused || state === 'halted', 'its clearance was taken back');
    record.legs = legs;
    if (planner.isClear([position])) assert.ok(planner.isClear(cleared), 'it is cleared through a wall');
    else assert.ok(this.isExcused || !record.wasClear, 'it has driven into a wall');
    record.wasClear = planner.isClear([position]);

    if (state === 'waiting') assert.ok(this.records.has(robot.waitsFor), 'it waits for nobody');
    if (state === 'driving' && !driver) {
      const isInLink = cleared[1]?.byLink;
      const hasMoved = gap(position, before.position) > 0 || robot.yaw !== before.yaw || isInLink;
      record.stoodFor = hasMoved ? 0 : record.stoodFor + 1;
      assert.ok(record.stoodFor < 4, 'it stands');
    }
    if (state === 'planning' && !this.budget) assert.ok(++record.plannedFor < 4, 'it is planning with no budget');
    else record.plannedFor = 0;
    record.plannedFor ??= 0;
    if (!driver) this.checkMotion(robot, record);
    else if (driver.hasReported) driver.way = cleared.slice(1);
  }

  checkMotion({ position, yaw }, record) {
    const { step } = this;
    const { planner, before, speed, acceleration, turnRate } = record;
    const isByLink = planner.grid.links.some(({ from, to }) =>
      [from, to].some((end) => gap(end, position) <= speed * step && gap(end, before.position) > 0),
    );
    const velocity = gap(position, before.position) / step;
    if (isByLink) {
      record.velocity = undefined;
      return;
    }
    const costs = [0, 0.25, 0.5, 0.75, 1].map((share) =>
      planner.grid.costAt(between(before.position, position, share)),
    );
    const slowness = Math.max(1, Math.min(...costs));
    assert.ok(velocity <= (1.001 * speed) / (slowness < Infinity ? slowness : 1), `it drives at ${velocity}`);
    assert.ok(Math.abs(turn(before.yaw, yaw)) <= turnRate * step + 1e-5, 'it turns too fast');
    if (turnRate * step < 0.2 && velocity > 0.01 * speed) {
      const offBy = Math.abs(turn(yaw, headingOf(before.position, position)));
      assert.ok(offBy <= turnRate * step + 1e-5, `it slips sideways by ${offBy}`);
    }
    if (this.isExcused) record.velocity = undefined;
    else {
      const change = Math.abs(velocity - (record.velocity ?? velocity));
      assert.ok(change <= 1.001 * acceleration * step, `its speed jumps by ${change}`);
      record.velocity = velocity;
    }
  }

  /** Two that overlapped when one was put there may only get further apart. */
  checkApart() {
    const all = [...this.records].map(([robot, { planner, driver, legs }]) => {
      const position = driver?.position ?? robot.position;
      const reach = Math.max(...legs.map(([, to]) => gap(to, position)));
      return {
        position,
        legs,
        reach,
        // One that stops short strays by that much, which is what the gap is for.
        radius: planner.radius + Math.max(0, this.gap / 2 - (driver?.shortBy ?? 0)),
        rounding: ROUNDING * planner.grid.cellSize,
      };
    });
    for (const [index, a] of all.entries()) {
      for (const [other, b] of all.slice(0, index).entries()) {
        const needed = a.radius + b.radius - a.rounding - (this.overlap ?? 0);
        if (Math.abs(a.position.x - b.position.x) > needed + a.reach + b.reach) continue;
        const when = `at ${this.seconds.toFixed(1)} s, robots ${other} and ${index}`;
        if (gap(a.position, b.position) < needed) assert.fail(`${when} touch`);
        if (a.legs.some((one) => b.legs.some((leg) => gapBetween(one, leg) < needed)))
          assert.fail(`${when} are cleared for the same ground`);
      }
    }
  }
}
