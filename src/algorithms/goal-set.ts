import { norm, type Point } from '../grid/point.ts';
import type { GoalSet } from './algorithm.ts';

/** With more goals than this, the heuristic aims at the box round them, so that its cost stays constant. */
const MOST_BOXES = 32;
/** The most by which the octile distance exceeds the straight one, as a factor. */
const OCTILE_EXCESS = 1.0824;

/** Lower bounds on the length from a point to the nearest goal. */
export class Aim {
  /** Left, top, right and bottom of each box. A single goal is a box with no area. */
  private readonly boxes: number[] = [];
  private readonly radius: number;

  constructor({ entries, centres, radius }: GoalSet) {
    const points: readonly Point[] = centres.length > 0 ? centres : entries;
    const { boxes } = this;
    for (const { x, y } of points) {
      if (boxes.length === 0 || points.length <= MOST_BOXES) boxes.push(x, y, x, y);
      else
        boxes.splice(0, 4, Math.min(boxes[0], x), Math.min(boxes[1], y), Math.max(boxes[2], x), Math.max(boxes[3], y));
    }
    this.radius = centres.length > 0 ? radius : 0;
  }

  /** The goal, if it is a single point. */
  get onlyPoint(): Point | undefined {
    const [left, top, right, bottom] = this.boxes;
    return this.boxes.length === 4 && left === right && top === bottom && this.radius === 0
      ? { x: left, y: top }
      : undefined;
  }

  /** With `octile`, the bound holds for paths in the eight grid directions only. */
  from(x: number, y: number, octile: boolean): number {
    const { boxes } = this;
    let least = Infinity;
    for (let at = 0; at < boxes.length; at += 4) {
      const dx = x < boxes[at] ? boxes[at] - x : x > boxes[at + 2] ? x - boxes[at + 2] : 0;
      const dy = y < boxes[at + 1] ? boxes[at + 1] - y : y > boxes[at + 3] ? y - boxes[at + 3] : 0;
      const length = octile ? (dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx) : norm(dx, dy);
      if (length < least) least = length;
    }
    return this.radius === 0 ? least : Math.max(0, least - this.radius * (octile ? OCTILE_EXCESS : 1));
  }
}
