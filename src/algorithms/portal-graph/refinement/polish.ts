// Local improvement of a path on ground with costs. Every change keeps the path clear, and makes it cheaper or simpler.
import type { AgentMap } from '../../../geometry/agent-map.ts';
import { towardsCentre } from '../../../geometry/circle.ts';
import { closedPinch, type FreeSpace, locate } from '../../../geometry/free-space.ts';
import { STEP_X, STEP_Y } from '../../../geometry/lattice.ts';
import { sees } from '../../../geometry/sight.ts';
import { isTaut, pullTaut } from '../../../geometry/taut.ts';
import type { Terrain } from '../../../geometry/terrain.ts';
import { distance, norm, type Point } from '../../../grid/point.ts';

/** A point of the path, in a list that is linked both ways. */
interface Turn extends Point {
  /** The cost of the leg that ends here. */
  cost: number;
  before: Turn | undefined;
  after: Turn | undefined;
  /** Whether pulling has been tried since the turn or a neighbour last changed. */
  pulled: boolean;
  /** The same for nudging. */
  nudged: boolean;
}

/** The circle on which the last point may slide. */
export interface Range {
  centre: Point;
  radius: number;
}

/** A turn must save this share of the cost of its two legs, or the path is better without it. */
const WORTH_A_TURN = 5e-4;

export class Polisher {
  private readonly space: FreeSpace;
  private readonly terrain: Terrain;
  private readonly cheapest: number;
  private readonly first: Turn;
  private readonly range: Range | undefined;

  constructor(map: AgentMap, terrain: Terrain, points: readonly Point[], range: Range | undefined) {
    this.space = map.space;
    this.terrain = terrain;
    this.cheapest = map.cells.cheapest;
    this.range = range;
    let last = (this.first = makeTurn(points[0], 0));
    for (const point of points) {
      if (point.x !== last.x || point.y !== last.y)
        last = insertAfter(last, point, terrain.along(last.x, last.y, point.x, point.y, Infinity));
    }
  }

  get points(): Point[] {
    const points: Point[] = [];
    for (let turn: Turn | undefined = this.first; turn; turn = turn.after) points.push({ x: turn.x, y: turn.y });
    return points;
  }

  get cost(): number {
    let sum = 0;
    for (let turn = this.first.after; turn; turn = turn.after) sum += turn.cost;
    return sum;
  }

  /**
   * Drops turns or pulls them taut, until no turn changes.
   * After a change, a pass skips the next turn, so that long legs are seldom priced.
   */
  pull(): void {
    for (let changed = true, passes = 0; changed && passes < 32; passes++) {
      changed = false;
      for (let turn = this.first.after; turn?.after; turn = turn.after) {
        if (turn.pulled) continue;
        turn.pulled = true;
        if (!this.pullTurn(turn.before as Turn, turn, turn.after)) continue;
        changed = true;
        turn = turn.after;
      }
    }
  }

  /**
   * Moves turns wherever that is cheaper, in steps that halve from `longest` down to `shortest`.
   * With `all`, every turn is tried in eight directions.
   * Without it, only turns beside dear ground are tried, and only across the path.
   */
  nudge(longest: number, shortest: number, all: boolean): void {
    for (let turn = this.first.after; turn; turn = turn.after) {
      const { before, after } = turn;
      if (turn.nudged || !before) continue;
      turn.nudged = true;
      if (!after) this.slideEnd(before, turn, longest, shortest);
      else if (all || !this.isPlain(before, turn) || !this.isPlain(turn, after))
        this.nudgeTurn(before, turn, after, longest, shortest, all);
    }
  }

  /** Puts a turn in the middle of each leg that crosses dear ground and is at least this long. */
  split(length: number): void {
    for (let turn = this.first.after; turn; turn = turn.after) {
      const before = turn.before as Turn;
      if (this.isPlain(before, turn) || distance(before, turn) < length) continue;
      this.cutLeg(before, turn, 0.5);
    }
  }

  /** Puts a turn wherever the path crosses into ground of another cost, since that is where the cheapest path bends. */
  splitAtBorders(): void {
    for (let turn = this.first.after; turn; turn = turn.after) {
      let before = turn.before as Turn;
      let done = 0;
      for (const share of this.terrain.changesAlong(before, turn)) {
        before = this.cutLeg(before, turn, (share - done) / (1 - done));
        done = share;
      }
    }
  }

  private cutLeg(before: Turn, end: Turn, share: number): Turn {
    const point = {
      x: snapped(before.x + (end.x - before.x) * share),
      y: snapped(before.y + (end.y - before.y) * share),
    };
    if (!this.canTurnAt(point.x, point.y)) return before;
    const cost = this.terrain.along(before.x, before.y, point.x, point.y, Infinity);
    end.cost = this.terrain.along(point.x, point.y, end.x, end.y, Infinity);
    return insertAfter(before, point, cost);
  }

  private isPlain(before: Turn, turn: Turn): boolean {
    return turn.cost <= this.cheapest * distance(before, turn) * (1 + 1e-12);
  }

  private canTurnAt(x: number, y: number): boolean {
    return locate(this.space, x, y) !== undefined && closedPinch(this.space, x, y) === 0;
  }

  /** The cost of a leg, or Infinity if it is blocked or costs more than `limit`. */
  private legCost(a: Point, b: Point, limit: number): number {
    const cost = this.terrain.along(a.x, a.y, b.x, b.y, limit);
    return cost <= limit && sees(this.space, a.x, a.y, b.x, b.y) ? cost : Infinity;
  }

  private pullTurn(before: Turn, turn: Turn, after: Turn): boolean {
    const old = turn.cost + after.cost;
    const end = !after.after && this.range ? this.headOn(before, after, old) : after;
    const straight = this.legCost(before, end, old * (1 + WORTH_A_TURN));
    if (straight < Infinity) {
      after.x = end.x;
      after.y = end.y;
      return replace(turn, [], [straight]);
    }
    // Legs on the cheapest ground are pulled taut round dear ground, as if it were wall.
    const isPlain = this.isPlain(before, turn) && this.isPlain(turn, after);
    const space = isPlain ? this.terrain.plain : this.space;
    if (isTaut(space, before, turn, after) || (!isPlain && sees(space, before.x, before.y, after.x, after.y)))
      return false;
    const corners = pullTaut(space, before, turn, after);
    if (corners.length === 0) return false;
    if (corners.some(({ x, y }) => (x === turn.x && y === turn.y) || !this.canTurnAt(x, y))) return false;
    const costs: number[] = [];
    let left = old * (1 - 1e-9);
    for (let leg = 0; leg <= corners.length && left >= 0; leg++) {
      costs.push(this.legCost(corners[leg - 1] ?? before, corners[leg] ?? after, left));
      left -= costs[leg];
    }
    return left >= 0 && replace(turn, corners, costs);
  }

  /**
   * Where a line from `from` towards the centre would come into range.
   * Returns `end` instead if that leg is blocked, costs more than `limit`, or is dearer than the leg to `end`.
   */
  private headOn(from: Point, end: Point, limit: number): Point {
    const point = this.range ? towardsCentre(from, this.range.centre, this.range.radius) : end;
    const isBetter =
      locate(this.space, point.x, point.y) && this.legCost(from, point, limit) <= this.legCost(from, end, limit);
    return isBetter && this.legCost(from, point, limit) < Infinity ? point : end;
  }

  private slideEnd(before: Turn, end: Turn, longest: number, shortest: number): void {
    if (!this.range) return;
    const { centre, radius } = this.range;
    const moveTo = (point: Point): boolean => {
      const cost = locate(this.space, point.x, point.y) ? this.legCost(before, point, end.cost * (1 - 1e-9)) : Infinity;
      if (cost < Infinity) {
        end.x = point.x;
        end.y = point.y;
        end.cost = cost;
        before.nudged = false;
        before.pulled = false;
      }
      return cost < Infinity;
    };
    moveTo(towardsCentre(before, centre, radius));
    for (let step = longest, tries = 0; step >= shortest && tries < 32; tries++) {
      const dx = ((centre.y - end.y) * step) / radius;
      const dy = ((end.x - centre.x) * step) / radius;
      if (![1, -1].some((way) => moveTo(towardsCentre({ x: end.x + way * dx, y: end.y + way * dy }, centre, radius))))
        step /= 2;
    }
  }

  private nudgeTurn(before: Turn, turn: Turn, after: Turn, longest: number, shortest: number, all: boolean): void {
    // Of the eight directions, the one that runs most nearly across the path comes first.
    const across = stepAcross(after.x - before.x, after.y - before.y);
    const lines = all ? 4 : 1;
    for (let step = longest; step >= shortest; step /= 2) {
      for (let line = 0; line < lines; line++) {
        const direction = (across + [0, 2, 1, 3][line]) & 3;
        const stepX = STEP_X[direction] * step;
        const stepY = STEP_Y[direction] * step;
        if (!this.push(before, turn, after, stepX, stepY)) this.push(before, turn, after, -stepX, -stepY);
      }
    }
  }

  /** Moves a turn by a step, and on by twice as far for as long as that gains. Returns whether it moved. */
  private push(before: Turn, turn: Turn, after: Turn, dx: number, dy: number): boolean {
    const { terrain, space } = this;
    for (let scale = 1; ; scale *= 2) {
      const x = turn.x + scale * dx;
      const y = turn.y + scale * dy;
      if (!this.canTurnAt(x, y)) return scale > 1;
      const limit = (turn.cost + after.cost) * (1 - 1e-7);
      const first = terrain.along(before.x, before.y, x, y, limit - this.cheapest * norm(after.x - x, after.y - y));
      const second = first < limit ? terrain.along(x, y, after.x, after.y, limit - first) : Infinity;
      if (!(first + second < limit && sees(space, before.x, before.y, x, y) && sees(space, x, y, after.x, after.y)))
        return scale > 1;
      turn.x = x;
      turn.y = y;
      turn.cost = first;
      after.cost = second;
      turn.pulled = before.pulled = before.nudged = after.pulled = after.nudged = false;
    }
  }
}

/** Of the lattice's steps 0 to 3, the one that runs most nearly at a right angle to (dx, dy). */
function stepAcross(dx: number, dy: number): number {
  // 2.4 is about the tangent of 67.5°, which is half way between a diagonal and an axis.
  if (Math.abs(dx) > 2.4 * Math.abs(dy)) return 2;
  if (Math.abs(dy) > 2.4 * Math.abs(dx)) return 0;
  return dx * dy > 0 ? 3 : 1;
}

function snapped(value: number): number {
  return Math.abs(value - Math.round(2 * value) / 2) < 1e-12 ? Math.round(2 * value) / 2 : value;
}

function makeTurn({ x, y }: Point, cost: number): Turn {
  return { x, y, cost, before: undefined, after: undefined, pulled: false, nudged: false };
}

function insertAfter(before: Turn, point: Point, cost: number): Turn {
  const turn = makeTurn(point, cost);
  turn.before = before;
  turn.after = before.after;
  if (before.after) before.after.before = turn;
  return (before.after = turn);
}

/** Puts `points` in the place of a turn. `costs` are those of the legs from its one neighbour to the other. */
function replace(turn: Turn, points: Point[], costs: number[]): true {
  const before = turn.before as Turn;
  const after = turn.after as Turn;
  before.after = after;
  after.before = before;
  points.reduce<Turn>((last, point, index) => insertAfter(last, point, costs[index]), before);
  after.cost = costs[points.length];
  before.pulled = before.nudged = after.pulled = after.nudged = false;
  return true;
}
