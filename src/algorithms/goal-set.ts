import type { AgentMap } from '../geometry/agent-map.ts';
import { towardsCentre } from '../geometry/circle.ts';
import { type Entry, entryAt, type FreeSpace, locate } from '../geometry/free-space.ts';
import { distance, norm, type Point } from '../grid/point.ts';
import { TIE } from '../search/frontier.ts';

/** With more goals than this, the heuristic aims at the box round them, so that its cost stays constant. */
const MOST_BOXES = 32;

/** A straight line to a goal. */
export interface Line {
  cost: number;
  goal: Entry;
}

/**
 * Where a path may end: at any of `entries`, or anywhere within `range` of one of `centres`.
 * A start, or a link's end, is also kept as a `GoalSet`, of one point.
 */
export class GoalSet {
  readonly entries: readonly Entry[];
  readonly centres: readonly Point[];
  readonly range: number;
  /** No route that costs more is of use. */
  readonly maxCost: number;
  /** True for a start or a link's far end, which the agent leaves. It arrives at all other places. */
  isOrigin = false;
  private knownBoxes: number[] | undefined;

  /** If there are centres, every entry must lie in range of one. */
  constructor(entries: readonly Entry[], centres: readonly Point[] = [], range = 0, maxCost = Infinity) {
    this.maxCost = maxCost;
    this.entries = entries;
    this.centres = centres;
    this.range = range;
  }

  static origin(entry: Entry): GoalSet {
    const place = new GoalSet([entry]);
    place.isOrigin = true;
    return place;
  }

  /** The goal, if it is a single point. */
  get only(): Entry | undefined {
    return this.entries.length === 1 && this.range === 0 ? this.entries[0] : undefined;
  }

  /** The same goals, reached by other entries. */
  by(entries: readonly Entry[]): GoalSet {
    return new GoalSet(entries, this.centres, this.range, this.maxCost);
  }

  /** Left, top, right and bottom of each box that a heuristic aims at. A single goal is a box with no area. */
  get boxes(): number[] {
    return (this.knownBoxes ??= boxesRound(this.centres.length > 0 ? this.centres : this.entries));
  }

  /** The heuristic: no path from here to a goal is shorter. */
  lowerBound(x: number, y: number): number {
    const { boxes } = this;
    let least = Infinity;
    for (let at = 0; at < boxes.length; at += 4) {
      let dx = 0;
      if (x < boxes[at]) dx = boxes[at] - x;
      else if (x > boxes[at + 2]) dx = x - boxes[at + 2];
      let dy = 0;
      if (y < boxes[at + 1]) dy = boxes[at + 1] - y;
      else if (y > boxes[at + 3]) dy = y - boxes[at + 3];
      const length = norm(dx, dy);
      if (length < least) least = length;
    }
    return this.range === 0 ? least : Math.max(0, least - this.range);
  }

  /**
   * Where the line from a point to a centre comes into range, if that is in the free space.
   * The line may be blocked.
   */
  rangeEntry(space: FreeSpace, from: Point, centre: Point): Entry | undefined {
    const { x, y } = towardsCentre(from, centre, this.range);
    const point = locate(space, x, y);
    return point && entryAt(point);
  }

  /**
   * The cheapest line from a point to one of `entries` or into range, if it costs less than `limit`.
   * `costTo` prices a line, and gives Infinity for one that is blocked.
   */
  directLine(from: Point, limit: number, costTo: (to: Point) => number, entries = this.entries): Line | undefined {
    let best: Line | undefined;
    const consider = (goal: Entry): void => {
      const toBeat = (best?.cost ?? limit) - TIE - goal.leadCost;
      const cost = distance(from, goal) < toBeat ? costTo(goal) : Infinity;
      if (cost < toBeat) best = { cost: cost + goal.leadCost, goal };
    };
    for (const entry of entries) consider(entry);
    for (const centre of this.centres)
      if (distance(from, centre) - this.range < limit) consider(entryAt(towardsCentre(from, centre, this.range)));
    return best;
  }
}

function boxesRound(points: readonly Point[]): number[] {
  const boxes: number[] = [];
  for (const { x, y } of points) {
    if (boxes.length === 0 || points.length <= MOST_BOXES) boxes.push(x, y, x, y);
    else boxes.splice(0, 4, Math.min(boxes[0], x), Math.min(boxes[1], y), Math.max(boxes[2], x), Math.max(boxes[3], y));
  }
  return boxes;
}

/**
 * The cost at which a search gives up, if it measures ways only roughly.
 * That is above the goals' `maxCost`, because the search's way can cost more than the route that is made from it:
 *
 * - It can cost `factor` times as much.
 * - It can cost a quarter more again, where a disc's round corners are taken for square ones.
 * - At each end it makes a detour to the search's nodes, which are `spacing` cells apart.
 */
export function roughLimit({ radius, cells }: AgentMap, { maxCost }: GoalSet, factor = 1.5, spacing = 1): number {
  return (
    factor * maxCost * (radius > 0 ? 1.25 : 1) +
    4 * radius +
    (2 * spacing * cells.dearest * cells.mostAgainst) / cells.cheapest
  );
}
