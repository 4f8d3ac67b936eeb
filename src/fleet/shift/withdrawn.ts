// A real robot cannot stop at once. So ground that is taken back from it, by a halt, a new wall or a pose off its course,
// is given to nobody until it has had time to brake and has said where it is.
import type { Point } from '../../grid/point.ts';

/** The seconds that a robot may take to begin braking. */
const REACTION = 1;

export class Withdrawn<Step extends { comesNear(point: Point, reach: number): boolean }> {
  private readonly radius: number;
  private readonly secondsToStop: number;
  /** For each step, for how many more seconds the robot may still be driving there. */
  private readonly secondsLeft = new Map<Step, number>();

  constructor(radius: number, speed: number, acceleration: number) {
    this.radius = radius;
    this.secondsToStop = REACTION + speed / acceleration;
  }

  add(steps: Iterable<Step>): void {
    for (const step of steps) this.secondsLeft.set(step, this.secondsToStop);
  }

  some(test: (step: Step) => boolean): boolean {
    return this.secondsLeft.size > 0 && [...this.secondsLeft.keys()].some(test);
  }

  wait(seconds: number): void {
    for (const [step, left] of this.secondsLeft) this.secondsLeft.set(step, left - seconds);
  }

  /** One that has strayed from its new course, and is on the old ground, is still driving there. */
  noteReport(position: Point, isOffCourse: boolean): void {
    if (isOffCourse && this.some((step) => step.comesNear(position, this.radius))) this.add(this.secondsLeft.keys());
    for (const [step, left] of this.secondsLeft) if (left <= 0) this.secondsLeft.delete(step);
  }
}
