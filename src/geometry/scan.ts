import { withRoom } from '../grid/layer.ts';
import { TOLERANCE } from '../grid/point.ts';
import { cornerKey } from './corner-keys.ts';
import { closedPinch, EPSILON } from './free-space.ts';
import { ABOVE, BELOW, LEFT, RIGHT, RUN_SIZE, type Runs } from './runs.ts';

/** Told of each run that a cone is about to enter, with the cone's two slopes. Returning false stops the cone there. */
export type ConeWatcher = (band: number, run: number, low: number, high: number, direction: number) => boolean;

// A *fork* is a place where a cone was split, and which the scan must come back to. These are its fields.
/** The band in which the cone was split. */
const BAND = 0;
/** The run in which it was split. */
const RUN = 1;
/** The first run ahead that is still to be entered, complemented. */
const NEXT = 2;
/** How many corners were held back by then. */
const HELD = 3;
const FORK_SIZE = 4;

/**
 * Finds the corners that a point sees and that a path from it could wrap round. A cone of rays is pushed
 * from band to band, clipped to the run it is in, and split where the next band has several runs.
 *
 *            source
 *            /    \
 *     #####a/      \          a: a wall that the cone has passed, on the side away from the source
 *          /   ###b \         b: a wall that the cone meets, on the side towards the source
 *         /    ###   \
 */
export class Scan {
  readonly runs: Runs;
  /** The keys of the corners found since the last `clear`. */
  found = new Int32Array(256);
  count = 0;
  /** The source's y. */
  y = 0;
  /** The bounds of all that was seen. An edit outside them leaves the result as it is. */
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;
  // Three stacks, each with at most one item for each band.
  /** The forks on the way to the present cone. */
  private readonly forks: Int32Array;
  /** For each fork, the two slopes of its cone. */
  private readonly forkSlopes: Float64Array;
  /** The corners on the right of the present cone, which are held back. */
  private readonly held: Int32Array;

  readonly reach: number;

  /**
   * `reach` is for an agent with a radius, which can also wrap round a corner that faces the source.
   * Such a corner is found if it lies within `reach` of the source's row or column.
   */
  constructor(runs: Runs, reach = 0) {
    this.runs = runs;
    this.reach = reach;
    this.forks = new Int32Array(FORK_SIZE * runs.lines.length);
    this.forkSlopes = new Float64Array(2 * runs.lines.length);
    this.held = new Int32Array(runs.lines.length);
  }

  clear(x: number, y: number): void {
    this.count = 0;
    this.left = this.right = x;
    this.y = this.top = this.bottom = y;
  }

  /** Scans in every direction from a point of the free space. */
  around(x: number, y: number): void {
    const pinchSide = closedPinch(this.runs.space, x, y);
    this.clear(x, y);
    this.cone(x, y, 1, -Infinity, Infinity);
    if (pinchSide === 0) this.cone(x, y, -1, -Infinity, Infinity);
    this.level(x, y, pinchSide);
  }

  /** Scans to the left and the right, where there are corners only if the point lies on a line. */
  level(x: number, y: number, pinchSide: number): void {
    const line = this.runs.bandAt(y);
    if (this.runs.lines[line] !== y) return;
    if (pinchSide <= 0) this.ray(x, line, -1);
    if (pinchSide >= 0) this.ray(x, line, 1);
  }

  /**
   * Follows a line to the left (-1) or right (1), and finds the corners where a wall beside it ends.
   * Returns the x at which it stops.
   */
  ray(x: number, line: number, direction: number): number {
    const { runs } = this;
    const { table, starts } = runs;
    const { inflation, squeeze, walls } = runs.space;
    const near = direction > 0 ? LEFT : RIGHT;
    const far = direction > 0 ? RIGHT : LEFT;
    const step = direction * RUN_SIZE;
    // Columns are multiplied by `direction`, so that further is always greater.
    let reach = -Infinity;
    let above = runs.runFrom(line - 1, x);
    let below = runs.runFrom(line, x);
    if (table[above + LEFT] + inflation <= x) reach = direction * table[above + far];
    if (table[below + LEFT] + inflation <= x) reach = Math.max(reach, direction * table[below + far]);
    if (direction < 0 || table[above + LEFT] + inflation <= x) above += step;
    if (direction < 0 || table[below + LEFT] + inflation <= x) below += step;
    for (;;) {
      const aboveStart = above < starts[line - 1] ? Infinity : direction * table[above + near];
      const belowStart = below < starts[line] ? Infinity : direction * table[below + near];
      const start = Math.min(aboveStart, belowStart);
      if (start > reach || (start === reach && !squeeze)) break;
      const isBelow = belowStart < aboveStart;
      this.add(cornerKey(isBelow ? line : line - 1, direction * start, direction < 0, isBelow, walls.width));
      reach = Math.max(reach, direction * table[(isBelow ? below : above) + far]);
      if (isBelow) below += step;
      else above += step;
    }
    const end = reach === -Infinity ? x : direction * (reach - inflation);
    this.include(end, end, runs.lines[line]);
    return end;
  }

  /**
   * Scans the rays that go up (-1) or down (1) and move between `fromSlope` and `toSlope` in x for each unit of y.
   *
   * It finds the corners in the order of their slopes. The cone's left side only moves right, so a corner there is
   * listed at once. One on the right side is held back until all that lies inside the cone has been listed.
   */
  cone(x: number, y: number, direction: number, fromSlope: number, toSlope: number, watch?: ConeWatcher): void {
    const { runs, forks, forkSlopes, held } = this;
    const hasReach = this.reach > 0;
    const { table, lines, shared, space } = runs;
    const { width } = space.walls;
    const down = direction > 0;
    const ahead = down ? BELOW : ABOVE;
    const farLine = down ? 1 : 0;
    // In the loop, x is measured from the source, and the walls' inflation is folded into the source's position.
    const fromLeft = x - space.inflation;
    const fromRight = x + space.inflation;
    let band = runs.bandFrom(y, direction);
    let run = runs.runAt(band, x);
    if (run < 0 || (watch && !watch(band, run, fromSlope, toSlope, direction))) return;
    let next = table[run + ahead];
    // Adding 0 tells V8 that the slopes are numbers. It would otherwise allocate each new one on the heap.
    let low = fromSlope + 0;
    let high = toSlope + 0;
    let { count, found } = this;
    let forkCount = 0;
    let heldCount = 0;
    let leftmost = 0;
    let rightmost = 0;
    let deepest = 0;
    for (;;) {
      if (found.length < count + 2 * lines.length) found = this.found = withRoom(found, count + 2 * lines.length);
      let runLeft = table[run + LEFT];
      let runRight = table[run + RIGHT];
      let depth: number, left: number, right: number;
      for (;;) {
        depth = Math.abs(lines[band + farLine] - y);
        left = low * depth;
        right = high * depth;
        if (next < 0) {
          // There are several runs ahead, or none.
          // The cone enters the first that it reaches, and a fork keeps the rest.
          if (left > runRight - fromRight + EPSILON) break;
          for (next = ~next; table[next + RIGHT] - fromRight < left - EPSILON;) next += RUN_SIZE;
          const nextStart = table[next + LEFT];
          if (nextStart - fromLeft > right + EPSILON || nextStart + shared > runRight) break;
          const otherStart = table[next + RUN_SIZE + LEFT];
          if (otherStart - fromLeft <= right + EPSILON && otherStart + shared <= runRight) {
            forks[FORK_SIZE * forkCount + BAND] = band;
            forks[FORK_SIZE * forkCount + RUN] = run;
            forks[FORK_SIZE * forkCount + NEXT] = ~(next + RUN_SIZE);
            forks[FORK_SIZE * forkCount + HELD] = heldCount;
            forkSlopes[2 * forkCount] = low;
            forkSlopes[2 * forkCount++ + 1] = high;
          }
        }
        // On each side, only the narrower of the two runs' ends matters.
        const nextLeft = table[next + LEFT];
        const nextRight = table[next + RIGHT];
        const leftWall = (nextLeft > runLeft ? nextLeft : runLeft) - fromLeft;
        const rightWall = (nextRight < runRight ? nextRight : runRight) - fromRight;
        if (left <= leftWall + EPSILON) {
          if (leftWall > right + EPSILON) break;
          low = leftWall / depth;
          if (left < leftmost) leftmost = Math.min(leftmost, Math.max(left, runLeft - fromLeft));
          const wrapsLeft = leftWall <= 0 ? nextLeft < runLeft : nextLeft > runLeft;
          if (wrapsLeft || (hasReach && nextLeft !== runLeft && this.isNearAxis(leftWall, depth))) {
            found[count++] =
              nextLeft < runLeft
                ? cornerKey(band, runLeft, false, !down, width)
                : cornerKey(band + direction, nextLeft, false, down, width);
          }
        }
        if (right >= rightWall - EPSILON) {
          if (rightWall < left - EPSILON) break;
          high = rightWall / depth;
          if (right > rightmost) rightmost = Math.max(rightmost, Math.min(right, runRight - fromRight));
          const wrapsRight = rightWall >= 0 ? nextRight > runRight : nextRight < runRight;
          if (wrapsRight || (hasReach && nextRight !== runRight && this.isNearAxis(rightWall, depth))) {
            held[heldCount++] =
              nextRight > runRight
                ? cornerKey(band, runRight, true, !down, width)
                : cornerKey(band + direction, nextRight, true, down, width);
          }
        }
        if (watch && !watch(band + direction, next, low, high, direction)) break;
        band += direction;
        run = next;
        runLeft = nextLeft;
        runRight = nextRight;
        next = table[run + ahead];
      }
      leftmost = Math.min(leftmost, Math.max(left, runLeft - fromLeft));
      rightmost = Math.max(rightmost, Math.min(right, runRight - fromRight));
      deepest = Math.max(deepest, depth);

      const stillHeld = --forkCount < 0 ? 0 : forks[FORK_SIZE * forkCount + HELD];
      while (heldCount > stillHeld) found[count++] = held[--heldCount];
      if (forkCount < 0) break;
      band = forks[FORK_SIZE * forkCount + BAND];
      run = forks[FORK_SIZE * forkCount + RUN];
      next = forks[FORK_SIZE * forkCount + NEXT];
      low = forkSlopes[2 * forkCount];
      high = forkSlopes[2 * forkCount + 1];
    }
    this.count = count;
    this.include(x + leftmost - TOLERANCE, x + rightmost + TOLERANCE, y + direction * (deepest + TOLERANCE));
  }

  protected add(key: number): void {
    if (this.count === this.found.length) this.found = withRoom(this.found, this.count + 1);
    this.found[this.count++] = key;
  }

  private isNearAxis(across: number, depth: number): boolean {
    return Math.min(Math.abs(across), depth) < this.reach;
  }

  private include(left: number, right: number, y: number): void {
    this.left = Math.min(this.left, left);
    this.right = Math.max(this.right, right);
    this.top = Math.min(this.top, y);
    this.bottom = Math.max(this.bottom, y);
  }
}
