// Plays a crowd, and checks in every frame the rules that hold in every scene. It shares no code with the library.
import assert from 'node:assert/strict';
import { KeepsGoing } from './keeps-going.js';
import { clearance, gap } from './oracle.js';
import { framing } from './random.js';

/** A turn counts in a frame where the unit moves at this share of its speed or more, as it did in the one before. */
const MOVING = 0.1;
const isStill = ({ velocity: { x, y }, state }) => x === 0 && y === 0 && state !== 'moving' && state !== 'planning';

/** The message is made only on failure, since this runs for every unit in every frame. */
function check(holds, message) {
  if (!holds) assert.fail(message());
}

export class Judge {
  seconds = 0;
  /** The deepest overlap, as a share of two summed radii, and how many moving frames there were, and with a sharp turn. */
  deepest = 0;
  frames = 0;
  sharpTurns = 0;
  /** For each unit, where it has been. */
  trails = new Map();
  #maps = new Map();
  /** The pairs that were put too deep in each other, until they have parted. */
  #excused = new Set();
  #ids = new Map();

  constructor(crowd, { step = 1 / 60, budget, overlap = 0.35, avoid = true, keepsTrails = false } = {}) {
    Object.assign(this, { crowd, step, budget, overlap, avoid, keepsTrails });
    this.going = new KeepsGoing(this);
  }

  /** Call it after an edit. */
  edited() {
    this.#maps.clear();
    this.going.edited();
  }

  /** One frame. Returns the units whose state has changed. */
  play() {
    const { crowd, step } = this;
    const { units } = crowd;
    const yaws = units.map(({ yaw }) => yaw);
    const states = units.map(({ state }) => state);
    const velocities = units.map(({ velocity }) => ({ ...velocity }));
    // Edits and orders may put units elsewhere, which is no move.
    const moved = this.#maps.size === 0 ? crowd.update(0, { expansions: 0 }) : [];
    const before = units.map(({ position, crossing }) => ({ ...position, crossing }));
    const overlapsBefore = this.#overlaps(units);
    for (const { key, depth } of overlapsBefore) if (depth > 0.27) this.#excused.add(key);
    const changed = crowd.update(step, this.budget);
    this.seconds += step;
    if (moved.length === 0)
      assert.deepEqual(this.#idsOf(changed), this.#idsOf(units.filter(({ state }, index) => state !== states[index])));

    const oneSpeed =
      units.every(({ speed, state }) => speed === units[0].speed && state !== 'steered') && !this.going.isAnyPushed;
    const jumped = new Set();
    for (const [index, unit] of units.entries()) {
      const { position, velocity, planner, radius } = unit;
      const where = () => `unit ${index} at ${this.seconds.toFixed(3)} s, ${JSON.stringify([before[index], position])}`;
      check([position.x, position.y, velocity.x, velocity.y].every(Number.isFinite), () => `not finite: ${where()}`);
      if (this.keepsTrails)
        this.trails
          .set(unit, this.trails.get(unit) ?? [])
          .get(unit)
          .push(position);
      const { rows, toCells, cellSize, cheapestNear } = this.#mapOf(planner.grid);
      const [from, to, size] = [toCells(before[index]), toCells(position), radius / cellSize];
      const walked = { x: before[index].x + velocity.x * step, y: before[index].y + velocity.y * step };
      if (gap(walked, position) > 1e-6 * cellSize) {
        check(planner.grid.links.length > 0, () => `it jumped: ${where()}`);
        jumped.add(unit);
      }
      if (gap(from, to) === 0) continue;
      check(
        clearance(rows, to, to, size) >= size - 1.01e-6 && planner.isClear([position]),
        () => `in a wall: ${where()}`,
      );
      if (jumped.has(unit)) continue;
      // The line between two positions may cut a little off a turn.
      check(
        clearance(rows, from, to, size) >= size - 0.5 * gap(from, to) - 1.01e-6,
        () => `through a wall: ${where()}`,
      );
      const pace = unit.speed / cheapestNear(from, to, (1.25 * unit.speed * step) / cellSize);
      const [speed, was] = [velocity, velocities[index]].map(({ x, y }) => Math.hypot(x, y));
      check(!oneSpeed || speed <= 1.25 * pace, () => `${speed / pace} times too fast: ${where()}`);
      if (Math.min(speed, was) < MOVING * pace) continue;
      this.frames++;
      if (velocity.x * velocities[index].x + velocity.y * velocities[index].y < Math.SQRT1_2 * speed * was)
        this.sharpTurns++;
    }

    // One that has come through a link may have pushed another on its way in.
    if (jumped.size === 0) for (const [index, unit] of units.entries()) this.going.checkYaw(unit, yaws[index], units);

    const overlaps = this.#overlaps(units);
    for (const { a, b, key, depth } of overlaps) {
      if (this.#excused.has(key)) continue;
      this.deepest = Math.max(this.deepest, depth);
      check(depth <= this.overlap, () => `units ${key} overlap by ${depth} at ${this.seconds} s`);
      if (jumped.has(units[a]) || jumped.has(units[b]) || step > 1 / 29) continue;
      const [now, then] = [
        [units[a].position, units[b].position],
        [before[a], before[b]],
      ].map(([p, q]) => ({ x: p.x - q.x, y: p.y - q.y }));
      check(
        before[a].crossing || before[b].crossing || now.x * then.x + now.y * then.y > 0,
        () => `units ${key} pass through each other`,
      );
    }
    this.#excused = new Set(
      overlaps.filter(({ key, depth }) => depth > 0.27 && this.#excused.has(key)).map(({ key }) => key),
    );
    this.going.check(units);
    return changed;
  }

  /** Plays until a condition holds, and returns the time then. */
  until(isDone, most, eachFrame) {
    for (const end = this.seconds + most; !isDone(); this.play()) {
      check(this.seconds < end, () => `not done after ${most} s: ${this.census()}`);
      eachFrame?.(this.seconds);
    }
    return this.seconds;
  }

  /** Plays until all have stood still for some seconds. Returns the time when they stopped. */
  rest(most = 120, stillFor = 2.5) {
    let since = this.seconds;
    const hasRested = () => {
      if (!this.crowd.units.every(isStill)) since = this.seconds;
      return this.seconds - since >= stillFor;
    };
    this.until(hasRested, most + stillFor);
    return since;
  }

  /** The deepest overlap now. */
  get restingOverlap() {
    return Math.max(0, ...this.#overlaps(this.crowd.units).map(({ depth }) => depth));
  }

  get turnShare() {
    return this.sharpTurns / Math.max(1, this.frames);
  }

  census() {
    const counts = {};
    for (const { state } of this.crowd.units) counts[state] = (counts[state] ?? 0) + 1;
    return JSON.stringify(counts);
  }

  /** The walls, the trails and the units as they stand, as an SVG. */
  picture() {
    const { grid } = this.crowd.units[0].planner;
    const { toCells, cellSize } = this.#mapOf(grid);
    const colours = { arrived: '#2a2', waiting: '#e90', blocked: '#d22', holding: '#000', idle: '#888' };
    const parts = [];
    for (let row = 0; row < grid.height; row++) {
      for (let col = 0; col < grid.width; col++) {
        const cost = grid.getCost(col, row);
        if (cost !== 1)
          parts.push(
            `<rect x="${col}" y="${row}" width="1" height="1" fill="${cost === Infinity ? '#445' : cost < 1 ? '#ffd' : '#cba'}"/>`,
          );
      }
    }
    for (const [unit, trail] of this.trails) {
      const points = trail.map(toCells).map(({ x, y }) => `${x.toFixed(2)},${y.toFixed(2)}`);
      const hue = (47 * this.#idsOf([unit])[0]) % 360;
      parts.push(
        `<polyline points="${points.join(' ')}" fill="none" stroke="hsl(${hue},70%,45%)" stroke-width="0.05" opacity="0.6"/>`,
      );
    }
    for (const { position, radius, state } of this.crowd.units) {
      const { x, y } = toCells(position);
      parts.push(
        `<circle cx="${x}" cy="${y}" r="${radius / cellSize || 0.1}" fill="${colours[state] ?? '#26d'}" opacity="0.7"/>`,
      );
    }
    return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${grid.width} ${grid.height}" style="background:#fff">${parts.join('')}</svg>`;
  }

  #idsOf(units) {
    return units.map((unit) => this.#ids.get(unit) ?? this.#ids.set(unit, this.#ids.size).size - 1);
  }

  #overlaps(units) {
    const ids = this.#idsOf(units);
    const discs = units
      .map(({ position: { x, y }, radius, crossing }, index) => ({
        x,
        y,
        radius: crossing || !this.avoid ? 0 : radius,
        index,
      }))
      .filter(({ radius }) => radius > 0)
      .sort((p, q) => p.x - p.radius - (q.x - q.radius));
    const found = [];
    const buried = new Map();
    const isBuried = (unit) => buried.get(unit) ?? buried.set(unit, !unit.planner.isClear([unit.position])).get(unit);
    for (const [at, p] of discs.entries()) {
      for (let next = at + 1, q = discs[next]; q && q.x - q.radius < p.x + p.radius; q = discs[++next]) {
        const depth = Math.abs(p.y - q.y) < p.radius + q.radius ? 1 - gap(p, q) / (p.radius + q.radius) : 0;
        if (
          !(depth > 0) ||
          units[p.index].layer !== units[q.index].layer ||
          isBuried(units[p.index]) ||
          isBuried(units[q.index])
        )
          continue;
        const key = `${Math.min(ids[p.index], ids[q.index])},${Math.max(ids[p.index], ids[q.index])}`;
        found.push({ a: p.index, b: q.index, key, depth });
      }
    }
    return found;
  }

  #mapOf(grid) {
    if (this.#maps.has(grid)) return this.#maps.get(grid);
    const costs = Array.from({ length: grid.height }, (_, row) =>
      Array.from({ length: grid.width }, (_, col) => grid.getCost(col, row)),
    );
    const rows = costs.map((line) => line.map((cost) => (cost === Infinity ? '#' : '.')).join(''));
    const cheapest = Math.min(...costs.map((line) => Math.min(...line)));
    /** The least cost that a frame from one point to the other can have met. */
    const cheapestNear = (a, b, stride) => {
      const reach = this.step > 1 / 29 ? stride / cheapest / 2 : 0.01;
      let least = Infinity;
      for (let row = Math.floor(Math.min(a.y, b.y) - reach); row <= Math.max(a.y, b.y) + reach; row++)
        for (let col = Math.floor(Math.min(a.x, b.x) - reach); col <= Math.max(a.x, b.x) + reach; col++)
          least = Math.min(least, costs[row]?.[col] ?? Infinity);
      return least;
    };
    return this.#maps.set(grid, { rows, cheapestNear, ...framing(grid) }).get(grid);
  }
}
