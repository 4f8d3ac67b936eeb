import { withRoom } from '../grid/layer.ts';
import { cornerKey } from './corner-keys.ts';
import { closedPinch, EPSILON } from './free-space.ts';
import { ABOVE, BELOW, LEFT, RIGHT, RUN_SIZE } from './runs.ts';
import { Scan } from './scan.ts';

/** Told of each stretch of a line that the scan's source sees. */
export type SpanWatcher = (line: number, left: number, right: number) => void;

/** A scan whose caller takes each cone across one band at a time. */
export class SteppedScan extends Scan {
  // A stack of cones. Each cone takes two entries in both arrays.
  /** The band and the run that the cone is about to cross. */
  places = new Int32Array(128);
  /** The cone's two slopes, in x for each unit of depth. */
  slopes = new Float64Array(128);

  /** Reports all that a point of the free space sees. */
  spansAround(x: number, y: number, onSpan: SpanWatcher): void {
    const { runs } = this;
    const pinchSide = closedPinch(runs.space, x, y);
    this.clear(x, y);
    for (const direction of pinchSide === 0 ? [1, -1] : [1]) {
      const band = runs.bandFrom(y, direction);
      const run = runs.runAt(band, x);
      let top = run < 0 ? 0 : this.push(0, band, run, -Infinity, Infinity);
      while (top > 0) top = this.cross(x, y, direction, top - 2, onSpan);
    }
    const line = runs.bandAt(y);
    if (runs.lines[line] === y)
      onSpan(line, pinchSide > 0 ? x : this.ray(x, line, -1), pinchSide < 0 ? x : this.ray(x, line, 1));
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

  /**
   * Takes the cone at index `at` across its band, and replaces it by those that go on.
   * Returns the new top of the stack.
   */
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
    if (left > right + EPSILON) return at;
    onSpan?.(line, left, right);

    let top = at;
    const ahead = table[run + (down ? BELOW : ABOVE)];
    for (let next = ahead < 0 ? ~ahead : ahead; ; next += RUN_SIZE) {
      const nextLeft = table[next + LEFT];
      const nextRight = table[next + RIGHT];
      if (nextLeft + inflation > right + EPSILON || nextLeft + shared > runRight) return top;
      if (nextRight - inflation < left - EPSILON) continue;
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
}
