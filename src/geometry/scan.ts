import { withRoom } from '../grid/layer.ts';
import { closedPinch, EPSILON } from './free-space.ts';
import type { Pockets } from './pockets.ts';
import { ABOVE, BELOW, LEFT, RIGHT, RUN_SIZE, type Runs } from './runs.ts';

/**
 * A convex corner of a wall, as one integer: the band that the wall lies in, the grid line of the corner,
 * and the sides of the corner on which the wall lies. A pinch that may be crossed is two corners.
 */
export function cornerKey(band: number, col: number, wallOnRight: boolean, wallBelow: boolean, width: number): number {
  return ((band * (width + 1) + col) << 2) | (wallBelow ? 2 : 0) | (wallOnRight ? 1 : 0);
}

/** The direction, -1 or 1, in which a corner's wall lies. */
export const wallSideX = (key: number): number => 2 * (key & 1) - 1;
export const wallSideY = (key: number): number => (key & 2) - 1;

export function cornerX({ space }: Runs, key: number): number {
  return ((key >> 2) % (space.walls.width + 1)) - wallSideX(key) * space.inflation;
}

/** The index in `runs.lines` of the line that a corner lies on. */
export function cornerLine({ space }: Runs, key: number): number {
  return (((key >> 2) / (space.walls.width + 1)) | 0) + (key & 2 ? 0 : 1);
}

/** Told of each stretch of a line that the scan's source sees. */
export type SpanWatcher = (line: number, left: number, right: number) => void;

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
  /** The bounds of all that was seen. An edit outside them leaves the result as it is. */
  left = 0;
  right = 0;
  top = 0;
  bottom = 0;
  /** While this is set, cones stay out of the pockets that it rules out. */
  pockets: Pockets | undefined;
  /** A stack of cones, two entries each: the band and run about to be crossed, and the two slopes in x per unit of depth. */
  places = new Int32Array(128);
  slopes = new Float64Array(128);

  constructor(runs: Runs) {
    this.runs = runs;
  }

  clear(x: number, y: number): void {
    this.count = 0;
    this.left = this.right = x;
    this.top = this.bottom = y;
  }

  /** Scans in every direction from a point of the free space. */
  around(x: number, y: number, onSpan?: SpanWatcher): void {
    const pinchSide = closedPinch(this.runs.space, x, y);
    this.clear(x, y);
    this.cone(x, y, 1, -Infinity, Infinity, onSpan);
    if (pinchSide === 0) this.cone(x, y, -1, -Infinity, Infinity, onSpan);
    const line = this.runs.bandAt(y);
    if (this.runs.lines[line] !== y) return;
    const left = pinchSide > 0 ? x : this.ray(x, line, -1);
    const right = pinchSide < 0 ? x : this.ray(x, line, 1);
    onSpan?.(line, left, right);
  }

  /** Follows a line to the left (-1) or right (1), finds the corners where a wall beside it ends, and says where it stops. */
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

  /** Scans the rays that go up (-1) or down (1) and move between `fromSlope` and `toSlope` in x for each unit of y. */
  cone(x: number, y: number, direction: number, fromSlope: number, toSlope: number, onSpan?: SpanWatcher): void {
    const band = this.runs.bandFrom(y, direction);
    const run = this.runs.runAt(band, x);
    let top = run < 0 ? 0 : this.push(0, band, run, fromSlope, toSlope);
    while (top > 0) {
      const survives = onSpan !== undefined || this.glide(x, y, direction, top - 2);
      top = survives ? this.cross(x, y, direction, top - 2, onSpan) : top - 2;
    }
  }

  /** Puts a cone at index `top` of the stack, and returns the next index. */
  push(top: number, band: number, run: number, low: number, high: number): number {
    if (top === this.places.length) {
      this.places = withRoom(this.places, top + 2);
      this.slopes = withRoom(this.slopes, top + 2);
    }
    this.places[top] = band;
    this.places[top + 1] = run;
    this.slopes[top] = low;
    this.slopes[top + 1] = high;
    return top + 2;
  }

  /** Takes the cone at index `at` across its band, and replaces it by those that go on. Returns the new top of the stack. */
  cross(x: number, y: number, direction: number, at: number, onSpan?: SpanWatcher): number {
    const { table, lines, shared, space } = this.runs;
    const { inflation } = space;
    const { width } = space.walls;
    const down = direction > 0;
    const band = this.places[at];
    const run = this.places[at + 1];
    const line = down ? band + 1 : band;
    const depth = (lines[line] - y) * direction;
    const runLeft = table[run + LEFT];
    const runRight = table[run + RIGHT];
    let low = this.slopes[at];
    let high = this.slopes[at + 1];
    let left = x + low * depth;
    let right = x + high * depth;
    const atLeftWall = left <= runLeft + inflation + EPSILON;
    const atRightWall = right >= runRight - inflation - EPSILON;
    if (atLeftWall) low = ((left = runLeft + inflation) - x) / depth;
    if (atRightWall) high = ((right = runRight - inflation) - x) / depth;
    this.include(left, right, lines[line]);
    if (left > right + EPSILON) return at;
    onSpan?.(line, left, right);

    let top = at;
    const link = table[run + (down ? BELOW : ABOVE)];
    for (let next = link < 0 ? ~link : link; ; next += RUN_SIZE) {
      const nextLeft = table[next + LEFT];
      const nextRight = table[next + RIGHT];
      if (nextLeft + inflation > right + EPSILON || nextLeft + shared > runRight) return top;
      if (nextRight - inflation < left - EPSILON || this.pockets?.leadsNowhere(run, next)) continue;
      if (atLeftWall && nextLeft < runLeft && left <= x) this.add(cornerKey(band, runLeft, false, !down, width));
      if (atRightWall && nextRight > runRight && right >= x) this.add(cornerKey(band, runRight, true, !down, width));
      let nextLow = low;
      let nextHigh = high;
      if (nextLeft > runLeft && nextLeft + inflation >= left - EPSILON) {
        nextLow = (nextLeft + inflation - x) / depth;
        if (nextLow > 0) this.add(cornerKey(band + direction, nextLeft, false, down, width));
      }
      if (nextRight < runRight && nextRight - inflation <= right + EPSILON) {
        nextHigh = (nextRight - inflation - x) / depth;
        if (nextHigh < 0) this.add(cornerKey(band + direction, nextRight, true, down, width));
      }
      top = this.push(top, band + direction, next, nextLow, nextHigh);
    }
  }

  /**
   * Does what `cross` does, but faster, for as long as each run leads to just one other, which is nineteen times out of twenty. Only the
   * narrower of the two runs' ends matters then. Returns false if the cone has run into a wall.
   */
  private glide(x: number, y: number, direction: number, at: number): boolean {
    const { table, lines, space } = this.runs;
    const { inflation } = space;
    const { width } = space.walls;
    const down = direction > 0;
    const link = down ? BELOW : ABOVE;
    const farLine = down ? 1 : 0;
    const found = (this.found = withRoom(this.found, this.count + 2 * lines.length));
    let { count } = this;
    let band = this.places[at];
    let run = this.places[at + 1];
    let low = this.slopes[at];
    let high = this.slopes[at + 1];
    // In the loop, x is measured from the source, and the walls' inflation is folded into the source's position.
    const fromLeft = x - inflation;
    const fromRight = x + inflation;
    let runLeft = table[run + LEFT];
    let runRight = table[run + RIGHT];
    let leftmost = runLeft;
    let rightmost = runRight;
    let survives = true;
    for (let next = table[run + link], steps = 0; next >= 0; next = table[run + link]) {
      // Whether the cone is in a dead-end pocket seldom changes from run to run, so that is asked only at every sixteenth.
      if ((steps++ & 15) === 0 && !(survives = !this.pockets?.leadsNowhere(run, next))) break;
      const nextLeft = table[next + LEFT];
      const nextRight = table[next + RIGHT];
      const depth = Math.abs(lines[band + farLine] - y);
      const left = low * depth;
      const right = high * depth;
      if (runLeft < leftmost) leftmost = runLeft;
      if (runRight > rightmost) rightmost = runRight;
      const leftWall = (nextLeft > runLeft ? nextLeft : runLeft) - fromLeft;
      if (left <= leftWall + EPSILON) {
        if (!(survives = leftWall <= right + EPSILON)) break;
        low = leftWall / depth;
        if (leftWall <= 0 ? nextLeft < runLeft : nextLeft > runLeft) {
          found[count++] =
            leftWall <= 0
              ? cornerKey(band, runLeft, false, !down, width)
              : cornerKey(band + direction, nextLeft, false, down, width);
        }
      }
      const rightWall = (nextRight < runRight ? nextRight : runRight) - fromRight;
      if (right >= rightWall - EPSILON) {
        if (!(survives = rightWall >= left - EPSILON)) break;
        high = rightWall / depth;
        if (rightWall >= 0 ? nextRight > runRight : nextRight < runRight) {
          found[count++] =
            rightWall >= 0
              ? cornerKey(band, runRight, true, !down, width)
              : cornerKey(band + direction, nextRight, true, down, width);
        }
      }
      band += direction;
      run = next;
      runLeft = nextLeft;
      runRight = nextRight;
    }
    // The rays stayed inside the runs, and inside the cone that they began as.
    const depth = Math.abs(lines[band + farLine] - y);
    this.include(
      Math.max(leftmost, x + Math.min(0, this.slopes[at]) * depth),
      Math.min(rightmost, x + Math.max(0, this.slopes[at + 1]) * depth),
      lines[band + farLine],
    );
    this.count = count;
    this.push(at, band, run, low, high);
    return survives;
  }

  private include(left: number, right: number, y: number): void {
    this.left = Math.min(this.left, left);
    this.right = Math.max(this.right, right);
    this.top = Math.min(this.top, y);
    this.bottom = Math.max(this.bottom, y);
  }

  private add(key: number): void {
    if (this.count === this.found.length) this.found = withRoom(this.found, this.count + 1);
    this.found[this.count++] = key;
  }
}
