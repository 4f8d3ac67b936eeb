import { withRoom } from '../grid/layer.ts';
import { closedPinch, EPSILON } from './floor.ts';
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

export function cornerX({ floor }: Runs, key: number): number {
  return ((key >> 2) % (floor.walls.width + 1)) - wallSideX(key) * floor.margin;
}

/** The index in `runs.lines` of the line that a corner lies on. */
export function cornerLine({ floor }: Runs, key: number): number {
  return (((key >> 2) / (floor.walls.width + 1)) | 0) + (key & 2 ? 0 : 1);
}

const NEVER_PAUSE = -1;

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
  /** Cones that wait their turn: band and run, and the two slopes in x per unit of depth. */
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

  /** Scans in every direction from a point of the floor. */
  around(x: number, y: number, onSpan?: SpanWatcher): void {
    const pinchSide = closedPinch(this.runs.floor, x, y);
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
    const { margin, squeeze, walls } = runs.floor;
    const near = direction > 0 ? LEFT : RIGHT;
    const far = direction > 0 ? RIGHT : LEFT;
    const step = direction * RUN_SIZE;
    // Columns are multiplied by `direction`, so that further is always greater.
    let reach = -Infinity;
    let above = runs.runFrom(line - 1, x);
    let below = runs.runFrom(line, x);
    if (table[above + LEFT] + margin <= x) reach = direction * table[above + far];
    if (table[below + LEFT] + margin <= x) reach = Math.max(reach, direction * table[below + far]);
    if (direction < 0 || table[above + LEFT] + margin <= x) above += step;
    if (direction < 0 || table[below + LEFT] + margin <= x) below += step;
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
    const end = reach === -Infinity ? x : direction * (reach - margin);
    this.left = Math.min(this.left, end);
    this.right = Math.max(this.right, end);
    return end;
  }

  /** Scans the rays that go up (-1) or down (1) and move between `fromSlope` and `toSlope` in x for each unit of y. */
  cone(x: number, y: number, direction: number, fromSlope: number, toSlope: number, onSpan?: SpanWatcher): void {
    const band = this.runs.bandFrom(y, direction);
    const run = this.runs.runAt(band, x);
    if (run < 0) return;
    this.postpone(0, band, run, fromSlope, toSlope);
    this.project(x, y, direction, NEVER_PAUSE, onSpan);
  }

  /**
   * Pushes onward the cone that waits at index 0. Given a `pauseBand`, it stops as soon as the cone splits,
   * finds a corner or comes to that band, and returns the index after the last cone left waiting.
   */
  project(x: number, y: number, direction: number, pauseBand: number, onSpan?: SpanWatcher): number {
    const { runs } = this;
    const { table, starts, lines } = runs;
    const { margin, squeeze, walls } = runs.floor;
    const { width } = walls;
    const down = direction > 0;
    const link = down ? BELOW : ABOVE;
    const farLine = down ? 1 : 0;
    // Runs in neighbouring bands must share this many columns for a ray to pass.
    const shared = squeeze ? 0 : 1;
    let band = this.places[0];
    let run = this.places[1];
    let low = this.slopes[0];
    let high = this.slopes[1];
    let { left: leftmost, right: rightmost } = this;
    let deepest = 0;
    let waiting = 0;

    for (;;) {
      const depth = (lines[band + farLine] - y) * direction;
      const runLeft = table[run + LEFT];
      const runRight = table[run + RIGHT];
      let left = x + low * depth;
      let right = x + high * depth;
      const atLeftWall = left <= runLeft + margin + EPSILON;
      const atRightWall = right >= runRight - margin - EPSILON;
      if (atLeftWall) low = ((left = runLeft + margin) - x) / depth;
      if (atRightWall) high = ((right = runRight - margin) - x) / depth;
      if (left < leftmost) leftmost = left;
      if (right > rightmost) rightmost = right;
      if (depth > deepest) deepest = depth;

      let onward = -1;
      let onwardLow = low;
      let onwardHigh = high;
      if (left <= right + EPSILON) {
        onSpan?.(band + farLine, left, right);
        const nextBand = band + direction;
        for (let next = starts[nextBand] + table[run + link]; ; next += RUN_SIZE) {
          const nextLeft = table[next + LEFT];
          if (nextLeft + margin > right + EPSILON || nextLeft + shared > runRight) break;
          const nextRight = table[next + RIGHT];
          if (nextRight - margin < left - EPSILON || nextRight - shared < runLeft) continue;

          if (atLeftWall && nextLeft < runLeft && left <= x) this.add(cornerKey(band, runLeft, false, !down, width));
          if (atRightWall && nextRight > runRight && right >= x) this.add(cornerKey(band, runRight, true, !down, width));
          let nextLow = low;
          let nextHigh = high;
          if (nextLeft > runLeft && nextLeft + margin >= left - EPSILON) {
            nextLow = (nextLeft + margin - x) / depth;
            if (nextLow > 0) this.add(cornerKey(nextBand, nextLeft, false, down, width));
          }
          if (nextRight < runRight && nextRight - margin <= right + EPSILON) {
            nextHigh = (nextRight - margin - x) / depth;
            if (nextHigh < 0) this.add(cornerKey(nextBand, nextRight, true, down, width));
          }
          if (onward >= 0) waiting = this.postpone(waiting, nextBand, onward, onwardLow, onwardHigh);
          onward = next;
          onwardLow = nextLow;
          onwardHigh = nextHigh;
        }
      }

      if (onward >= 0) {
        band += direction;
        run = onward;
        low = onwardLow;
        high = onwardHigh;
        if (pauseBand !== NEVER_PAUSE && (waiting > 0 || this.count > 0 || band === pauseBand)) {
          return this.postpone(waiting, band, run, low, high);
        }
      } else if (waiting > 0) {
        waiting -= 2;
        band = this.places[waiting];
        run = this.places[waiting + 1];
        low = this.slopes[waiting];
        high = this.slopes[waiting + 1];
      } else {
        break;
      }
    }
    this.left = leftmost;
    this.right = rightmost;
    if (down) this.bottom = Math.max(this.bottom, y + deepest);
    else this.top = Math.min(this.top, y - deepest);
    return 0;
  }

  /** Puts a cone at index `waiting`, and returns the next index. */
  postpone(waiting: number, band: number, run: number, low: number, high: number): number {
    if (waiting === this.places.length) {
      this.places = withRoom(this.places, waiting + 2);
      this.slopes = withRoom(this.slopes, waiting + 2);
    }
    this.places[waiting] = band;
    this.places[waiting + 1] = run;
    this.slopes[waiting] = low;
    this.slopes[waiting + 1] = high;
    return waiting + 2;
  }

  private add(key: number): void {
    if (this.count === this.found.length) this.found = withRoom(this.found, this.count + 1);
    this.found[this.count++] = key;
  }
}
