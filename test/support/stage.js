// Sets a crowd's scene in one of several ways: mirrored or turned, and on the cells' centres or off them.
import { Grid, Planner } from 'anyangle';
import { Crowd, spread } from 'anyangle/crowd';
import { Judge } from './judge.js';

export const SETTINGS = {
  plain: {},
  mirrored: { isMirrored: true },
  turned: { isTurned: true },
  'off centre': { offset: 0.0737 },
  'mirrored, turned and off centre': { isMirrored: true, isTurned: true, offset: -0.0419 },
};

/** A scene speaks in its own cells, whatever the setting. */
export class Stage {
  crowd = new Crowd();
  #planners = new Map();

  constructor({ isMirrored = false, isTurned = false, offset = 0, keepsTrails = false, step } = {}) {
    Object.assign(this, { isMirrored, isTurned, offset, keepsTrails, step });
  }

  map(width, height, costAt = () => 1, { cellSize = 1, ...judging } = {}) {
    Object.assign(this, { width, height, cellSize });
    const own = (col, row, { x, y } = this.back({ x: (col + 0.5) * cellSize, y: (row + 0.5) * cellSize })) =>
      costAt(Math.floor(x), Math.floor(y));
    this.grid = Grid.fromCosts(...(this.isTurned ? [height, width] : [width, height]), own, { cellSize });
    return (this.judge = new Judge(this.crowd, { keepsTrails: this.keepsTrails, step: this.step, ...judging }));
  }

  rows(text, options) {
    const rows = text.split('/');
    return this.map(
      rows[0].length,
      rows.length,
      (col, row) => (rows[row][col] === '#' ? Infinity : Number(rows[row][col]) || 1),
      options,
    );
  }

  exactly(x, y) {
    const across = this.isMirrored ? this.width - x : x;
    const [a, b] = this.isTurned ? [this.height - y, across] : [across, y];
    return { x: a * this.cellSize, y: b * this.cellSize };
  }

  at(x, y) {
    return this.exactly(x + this.offset, y + 0.6 * this.offset);
  }

  back(point) {
    const [a, b] = [point.x / this.cellSize, point.y / this.cellSize];
    const [across, y] = this.isTurned ? [b, this.height - a] : [a, b];
    return { x: this.isMirrored ? this.width - across : across, y };
  }

  rect(x, y, width, height) {
    const [a, b] = [this.exactly(x, y), this.exactly(x + width, y + height)];
    return {
      rect: { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) },
    };
  }

  /** A zone, whose coming and going the judge is told of. */
  wall(...rect) {
    const zone = this.grid.addZone(this.rect(...rect));
    this.judge.edited();
    return {
      move: (...other) => [zone.move(this.rect(...other)), this.judge.edited()],
      remove: () => [zone.remove(), this.judge.edited()],
    };
  }

  planner(radius) {
    return (
      this.#planners.get(radius) ??
      this.#planners.set(radius, new Planner(this.grid, { radius: radius * this.cellSize })).get(radius)
    );
  }

  add(x, y, { radius = 0.4, speed = 3, ...rest } = {}) {
    return this.crowd.add(this.planner(radius), this.at(x, y), { speed: speed * this.cellSize, ...rest });
  }

  heap(x, y, count, { radius = 0.4, speed = 3 } = {}) {
    const planner = this.planner(radius);
    return spread(planner, this.at(x, y), count).map((place) =>
      this.crowd.add(planner, place, { speed: speed * this.cellSize }),
    );
  }

  where(unit) {
    return this.back(unit.position);
  }

  /** In cells. */
  gapTo(unit, x, y) {
    const point = this.at(x, y);
    return Math.hypot(unit.position.x - point.x, unit.position.y - point.y) / this.cellSize;
  }
}
