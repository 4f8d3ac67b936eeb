// What one robot is going to drive, cut into short steps. Robots take turns step by step.
//
//     passed          cleared: the robot's own        planned: others may have to pass first
//   . . . . o====o====R====o====o====o----o----o----o----o----o    where it can stay for ever
import { type Box, distance, lerp, type Point } from '../../grid/point.ts';
import type { Planner } from '../../planner/planner.ts';
import { comesWithin } from '../encounter.ts';
import type { Mover } from '../mover.ts';
import type { TimedPoint } from '../schedule.ts';
import type { Stop } from './stops.ts';
import { Withdrawn } from './withdrawn.ts';

/**
 * Plans keep robots this many seconds apart, and no step that moves takes longer. So of two steps that share ground,
 * the one that begins first has it first, and robots that wait for earlier steps can never wait in a ring.
 */
export const HEADWAY = 0.5;
/** The controller of a real robot may stop short by this share of its radius. */
const NEAR_ENOUGH = 0.1;

/** An `'escape'` leads out of a wall or a neighbour. */
export type StepKind = 'drive' | 'escape' | 'link' | 'dwell';

export class Step {
  readonly track: Track;
  readonly kind: StepKind;
  /** It counts along the track from the robot's first step ever. */
  readonly number: number;
  readonly a: Point;
  readonly b: Point;
  readonly length: number;
  /** The boxes round its ground and its body, by which it is found. */
  readonly bounds: readonly Bounds[];
  /** When it is expected to begin, and how many seconds it takes. */
  from = 0;
  duration = 0;
  /** Where the robot faces on it. */
  heading = 0;
  /** The seconds that the bend before it costs. */
  pause = 0;
  /** The most speed that its ground allows, and what it costs. */
  topSpeed = 0;
  cost = 0;
  /** Only a dwell has one. */
  stop: Stop | undefined = undefined;
  /** Of each other robot that has its ground first, the last step that does. */
  after: Step[] = [];
  status: 'ahead' | 'passed' | 'dropped' = 'ahead';

  constructor(track: Track, kind: StepKind, a: Point, b: Point) {
    this.track = track;
    this.kind = kind;
    this.number = track.passed + track.steps.length;
    this.a = a;
    this.b = b;
    this.length = distance(a, b);
    this.bounds = kind === 'link' ? [boundsOf(this, a, a), boundsOf(this, b, b)] : [boundsOf(this, a, b)];
  }

  get to(): number {
    return this.from + this.duration;
  }

  /** Its place in `track.steps`. */
  get index(): number {
    return this.number - this.track.passed;
  }

  get isDriven(): boolean {
    return this.kind === 'drive' || this.kind === 'escape';
  }

  /**
   * Does its ground come within `reach` of a point?
   * A link takes both its ends.
   * An escape takes only its end, since its start is not free.
   */
  comesNear({ x, y }: Point, reach: number): boolean {
    const { a, b, kind } = this;
    if (reach <= 0) return false;
    if (kind === 'drive') return comesWithin(a.x - x, a.y - y, b.x - a.x, b.y - a.y, reach);
    return (
      comesWithin(b.x - x, b.y - y, 0, 0, reach) || (kind === 'link' && comesWithin(a.x - x, a.y - y, 0, 0, reach))
    );
  }
}

export interface Bounds extends Box {
  readonly step: Step;
}

function boundsOf(step: Step, a: Point, b: Point): Bounds {
  const { radius } = step.track;
  return {
    left: Math.min(a.x, b.x) - radius,
    top: Math.min(a.y, b.y) - radius,
    right: Math.max(a.x, b.x) + radius,
    bottom: Math.max(a.y, b.y) + radius,
    step,
  };
}

/** A point of a timed path that is on the track already. */
export interface BookedPoint extends TimedPoint {
  /** The number of the step that begins there. */
  readonly next: number;
}

export interface Limits {
  readonly speed: number;
  readonly acceleration: number;
  readonly turnRate: number;
  /** If not, it is a real robot, which only its reports move. */
  readonly isSimulated: boolean;
}

export class Track implements Mover {
  readonly planner: Planner;
  /** With half of the fleet's gap. */
  readonly radius: number;
  readonly speed: number;
  readonly acceleration: number;
  readonly turnRate: number;
  readonly isSimulated: boolean;
  readonly withdrawn: Withdrawn<Step>;
  /** Where the robot really is. A real one may be a little beside its track. */
  position: Point;
  yaw: number;
  /** The steps that it has not finished. */
  readonly steps: Step[] = [];
  /** How many it has finished, and how many of `steps` it may drive. */
  passed = 0;
  cleared = 0;
  /** The share of its first step that it has done. */
  share = 0;
  /** Where the track begins, and when the robot was expected there. */
  anchor: Point;
  anchoredAt = -Infinity;
  /** It has been put where it is without a plan, and may overlap a wall or a neighbour. */
  isUnsettled = true;

  constructor(planner: Planner, radius: number, limits: Limits, position: Point, yaw: number) {
    this.planner = planner;
    this.radius = radius;
    this.speed = limits.speed;
    this.acceleration = limits.acceleration;
    this.turnRate = limits.turnRate;
    this.isSimulated = limits.isSimulated;
    this.withdrawn = new Withdrawn(radius, limits.speed, limits.acceleration);
    this.position = this.anchor = position;
    this.yaw = yaw;
  }

  /** The length by which errors in its pose are judged. */
  get size(): number {
    return this.planner.radius || this.planner.grid.cellSize;
  }

  /** How far before the end of its stretch it may come to rest. */
  get shortfall(): number {
    return this.isSimulated ? 0 : NEAR_ENOUGH * this.size;
  }

  /** Where it stays in the end. */
  get end(): Point {
    return this.steps.at(-1)?.b ?? this.anchor;
  }

  /** The point of the track that it has come to. */
  get place(): Point {
    const step = this.steps.at(0);
    return step?.isDriven && this.share > 0 ? lerp(step.a, step.b, this.share) : this.anchor;
  }

  get isEscaping(): boolean {
    return this.steps.at(0)?.kind === 'escape';
  }

  /** Some steps as a timed path. Those that follow each other in one line, at one speed, become one leg. */
  pathOver(first: number, end: number, now: number): BookedPoint[] {
    const { steps } = this;
    const before = steps[first - 1] as Step | undefined;
    const next = steps.at(first);
    // One that is not yet under way stands until now, unless it should have left already.
    const time = before?.to ?? Math.min(Math.max(this.anchoredAt, now), next?.from ?? Infinity);
    const { x, y } = before?.b ?? (next?.kind === 'escape' ? next.b : this.anchor);
    const points: BookedPoint[] = [{ x, y, time, next: this.passed + first }];
    for (let index = first; index < end; index++) {
      const step = steps[index];
      const last = points[points.length - 1];
      if (step.from > last.time + 1e-9) points.push({ x: last.x, y: last.y, time: step.from, next: step.number });
      else if (index > first && goesOn(steps[index - 1], step)) points.pop();
      const point = { x: step.b.x, y: step.b.y, time: Math.max(step.to, last.time), next: step.number + 1 };
      points.push(step.kind === 'link' ? { ...point, byLink: true } : point);
    }
    return points;
  }
}

/** Steps of one leg have the very same heading and duration. */
export function goesOn(before: Step, step: Step): boolean {
  const areDriven = before.kind === 'drive' && step.kind === 'drive';
  return areDriven && before.heading === step.heading && before.duration === step.duration;
}
