import { towardsCentre } from '../geometry/circle.ts';
import { type Entry, entryAt, type FreeSpace, locate } from '../geometry/free-space.ts';
import { sees } from '../geometry/sight.ts';
import { distance, norm, type Point } from '../grid/point.ts';
import type { SearchContext } from '../search/best-first.ts';
import { TIE } from '../search/frontier.ts';

/** With more goals than this, the heuristic aims at the box round them, so that its cost stays constant. */
const MOST_BOXES = 32;
/** The most by which the octile distance exceeds the straight one, as a factor: 1 / cos 22.5°. */
const OCTILE_EXCESS = 1.0824;

/** The last leg of a path: a straight line to a goal. */
export interface Exit {
  cost: number;
  goal: Entry;
}

/** Where a path may end: at any of `entries`, or anywhere within `range` of one of `centres`. */
export class GoalSet {
  readonly entries: readonly Entry[];
  readonly centres: readonly Point[];
  readonly range: number;
  /** A search may give up on paths that cost more. */
  readonly limit: number;
  /** Left, top, right and bottom of each box that the heuristic aims at. A single goal is a box with no area. */
  private readonly boxes: number[] = [];

  /** If there are centres, every entry must lie in range of one. */
  constructor(entries: readonly Entry[], centres: readonly Point[] = [], range = 0, limit = Infinity) {
    this.limit = limit;
    this.entries = entries;
    this.centres = centres;
    this.range = range;
    const { boxes } = this;
    const points = centres.length > 0 ? centres : entries;
    for (const { x, y } of points) {
      if (boxes.length === 0 || points.length <= MOST_BOXES) boxes.push(x, y, x, y);
      else
        boxes.splice(0, 4, Math.min(boxes[0], x), Math.min(boxes[1], y), Math.max(boxes[2], x), Math.max(boxes[3], y));
    }
  }

  /** The goal, if it is a single point. */
  get only(): Entry | undefined {
    return this.entries.length === 1 && this.range === 0 ? this.entries[0] : undefined;
  }

  /** The heuristic: no path from here to a goal is shorter. With `octile`, that holds in the eight grid directions only. */
  lowerBound(x: number, y: number, octile: boolean): number {
    const { boxes } = this;
    let least = Infinity;
    for (let at = 0; at < boxes.length; at += 4) {
      const dx = x < boxes[at] ? boxes[at] - x : x > boxes[at + 2] ? x - boxes[at + 2] : 0;
      const dy = y < boxes[at + 1] ? boxes[at + 1] - y : y > boxes[at + 3] ? y - boxes[at + 3] : 0;
      const length = octile ? (dx > dy ? dx + (Math.SQRT2 - 1) * dy : dy + (Math.SQRT2 - 1) * dx) : norm(dx, dy);
      if (length < least) least = length;
    }
    return this.range === 0 ? least : Math.max(0, least - this.range * (octile ? OCTILE_EXCESS : 1));
  }

  /** Where the line from a point to a centre comes into range, if that is in the free space. The line may be blocked. */
  rangeEntry(space: FreeSpace, from: Point, centre: Point): Entry | undefined {
    const { x, y } = towardsCentre(from, centre, this.range);
    const point = locate(space, x, y);
    return point && entryAt(point);
  }

  /** On even ground, the shortest clear line from a point to one of `entries` or into range, if one is shorter than `limit`. */
  directExit(
    space: FreeSpace,
    from: Point,
    limit: number,
    context: SearchContext,
    entries = this.entries,
  ): Exit | undefined {
    let best: Exit | undefined;
    const consider = (goal: Entry | undefined): void => {
      const cost = goal ? distance(from, goal) + goal.leadCost : Infinity;
      if (!goal || cost >= (best?.cost ?? limit) - TIE) return;
      const clear = sees(space, from.x, from.y, goal.x, goal.y);
      context.sightChecks++;
      context.watch?.({ type: 'sight', from, to: goal, clear });
      if (clear) best = { cost, goal };
    };
    for (const entry of entries) consider(entry);
    for (const centre of this.centres)
      if (distance(from, centre) - this.range < (best?.cost ?? limit)) consider(this.rangeEntry(space, from, centre));
    return best;
  }
}
